//! The rules that ask for wait states between two instructions.
//!
//! Each is written as a question about one pair. A walk back from the consumer asks it of every instruction that is
//! near enough, on every path, and the largest shortfall becomes `s_nop`s.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelens_isa::{Bank, Class, Encoding, Format, Hwreg, Inst, Reg, Role, SdwaSelect, op};

use crate::code::{Cause, Code, Mode};
use crate::flow::Step;
use crate::node::{Id, Node, Touch, digest};
use crate::{Family, Measure, Rule, matrix};

/// The longest window without matrix instructions, and with them.
const REACH: u32 = 5;
const MATRIX_REACH: u32 = 20;
/// How many memory instructions of a run are looked at.
const MAX_RUN: usize = 64;

pub struct Pair<'a> {
    pub code: &'a Code,
    pub producer: &'a Node,
    pub consumer: &'a Node,
    /// The instruction that follows the producer, unless that is the consumer.
    pub between: Option<&'a Node>,
    /// The most wait states that a rule has asked for.
    need: Option<(u32, Rule, Option<Reg>)>,
}

impl Pair<'_> {
    pub fn need(&mut self, rule: Rule, states: u32, reg: Option<Reg>) {
        if self.code.has(rule) && states > self.need.map_or(0, |need| need.0) {
            self.need = Some((states, rule, reg));
        }
    }

    /// For each register that the producer writes and the consumer touches in a way that `matters`.
    pub fn on_result(&mut self, rule: Rule, states: u32, matters: &dyn Fn(&Touch) -> bool) {
        if self.code.has(rule)
            && let Some(touch) =
                self.consumer.touches.iter().find(|touch| matters(touch) && self.producer.writes_reg(touch.reg))
        {
            self.need(rule, states, Some(touch.reg));
        }
    }

    pub fn on_write_of(&mut self, rule: Rule, states: u32, reg: Reg) {
        if self.code.has(rule) && self.producer.writes_reg(reg) {
            self.need(rule, states, Some(reg));
        }
    }

    fn ask(&mut self) {
        let (producer, consumer) = (self.producer, self.consumer);
        // Most rules are about a register that the producer writes.
        let is_special = producer.is(Class::VMEM | Class::MFMA) || producer.format == Format::Sopk;
        if !is_special && producer.written & (consumer.touched | digest(Reg::EXEC) | digest(Reg::M0)) == 0 {
            return;
        }
        if is_dpp(consumer) {
            self.on_result(Rule::DppVgpr, 2, &|touch| !touch.written && touch.reg.bank == Bank::Vgpr);
        }
        if producer.is(Class::VALU) {
            self.after_valu();
        }
        if producer.is(Class::SALU) {
            self.after_salu();
        }
        if producer.is(Class::VMEM) {
            self.after_vmem();
        }
        if producer.op == op::ASM_START && consumer.is(Class::VALU)
            || consumer.op == op::ASM_START && writes_part(self.code, producer)
        {
            self.on_result(Rule::DstselForward, 1, &|touch| touch.reg.is_vector());
        }
        if self.code.has(Rule::MfmaUse) {
            matrix::ask(self);
        }
    }

    fn after_valu(&mut self) {
        let (producer, consumer) = (self.producer, self.consumer);
        let scalar_read = |touch: &Touch| !touch.written && touch.reg.is_scalar();
        let source = |touch: &Touch| !touch.written && touch.encoded;
        if consumer.is(Class::SMEM) {
            self.on_result(Rule::ValuSgprSmem, 4, &scalar_read);
        }
        if consumer.is(Class::VMEM) {
            self.on_result(Rule::ValuSgprVmem, 5, &scalar_read);
        }
        if !consumer.is(Class::VALU) {
            return;
        }
        if is_dpp(consumer) {
            self.on_write_of(Rule::DppExec, 5, Reg::EXEC);
        }
        match consumer.op {
            op::V_DIV_FMAS_F32 | op::V_DIV_FMAS_F64 => self.on_write_of(Rule::DivFmas, 4, Reg::VCC),
            op::V_READLANE_B32 | op::V_WRITELANE_B32 | op::V_READFIRSTLANE_B32 => {
                self.on_result(Rule::LaneSelect, 4, &|touch| touch.operand == 2);
                self.on_write_of(Rule::ValuExecLane, 4, Reg::EXEC);
                self.on_result(Rule::ValuVgprReadlane, 1, &|touch| touch.operand == 1 && touch.reg.is_vector());
            }
            op::V_PERMLANE16_SWAP_B32 | op::V_PERMLANE32_SWAP_B32 => {
                self.on_result(Rule::PermlaneSwap, 2, &source);
                self.on_write_of(Rule::PermlaneSwap, 4, Reg::EXEC);
            }
            _ => {}
        }
        self.on_result(Rule::ValuSgprValu, 2, &|touch| {
            scalar_read(touch) && (touch.encoded || touch.reg.overlaps(Reg::VCC))
        });
        if producer.is(Class::TRANS) && !consumer.is(Class::TRANS) {
            self.on_result(Rule::TransForward, 1, &source);
        }
        if self.code.has(Rule::DstselForward) && writes_part(self.code, producer) {
            self.on_result(Rule::DstselForward, 1, &|touch| touch.reg.is_vector());
        }
    }

    fn after_salu(&mut self) {
        let (producer, consumer) = (self.producer, self.consumer);
        if consumer.is(Class::SMEM)
            && consumer.inst().operand(Role::Base).and_then(|base| base.reg()).is_some_and(|base| base.width == 4)
        {
            self.on_result(Rule::SaluSgprSbuffer, 4, &|touch| !touch.written);
        }
        if let Some(written) = hardware_register(producer).filter(|_| producer.op != op::S_GETREG_B32) {
            match consumer.op {
                op::S_RFE_B64 if written == Hwreg::TRAPSTS => self.need(Rule::SetregRfe, 1, None),
                _ if hardware_register(consumer) != Some(written) => {}
                op::S_GETREG_B32 => self.need(Rule::SetregGetreg, 2, None),
                _ => self.need(Rule::SetregSetreg, if self.code.target.major() < 8 { 1 } else { 2 }, None),
            }
        }
        if !producer.writes_reg(Reg::M0) {
            return;
        }
        if matches!(consumer.op, op::S_SENDMSG | op::S_SENDMSGHALT | op::S_TTRACEDATA) || consumer.is_gds() {
            self.need(Rule::M0Msg, 1, Some(Reg::M0));
        }
        let is_relative =
            matches!(consumer.op, op::S_MOVRELS_B32 | op::S_MOVRELS_B64 | op::S_MOVRELD_B32 | op::S_MOVRELD_B64);
        let reaches_lds = matches!(consumer.op, op::DS_LOAD_ADDTID_B32 | op::DS_STORE_ADDTID_B32)
            || consumer.inst().is_lds_dma()
            || consumer.reads_reg(Reg::LDS_DIRECT);
        if is_relative || reaches_lds || consumer.format == Format::Vintrp {
            self.need(Rule::M0Read, 1, Some(Reg::M0));
        }
    }

    fn after_vmem(&mut self) {
        let (producer, consumer, target) = (self.producer, self.consumer, &self.code.target);
        if let Some(reg) = overwritten_store_data(producer, consumer).filter(|_| !has_sgpr_offset(producer)) {
            self.need(Rule::WideStore, if self.code.has(Rule::TransForward) { 2 } else { 1 }, Some(reg));
        }
        let is_odd_buffer_access =
            matches!(consumer.format, Format::Mubuf | Format::Mtbuf) && consumer.inst().modifiers.offset & 6 != 0;
        if is_odd_buffer_access && producer.format == Format::Image && producer.inst().size(target) >= 16 {
            self.need(Rule::NsaVmem, 1, None);
        }
        if consumer.op == op::S_DENORM_MODE
            && producer.is(Class::ATOMIC)
            && producer.op.name().rsplit('_').any(|word| word.starts_with('f') && word != "flat")
        {
            self.need(Rule::FpAtomicDenorm, 3, None);
        }
    }
}

fn is_dpp(node: &Node) -> bool {
    matches!(node.inst().encoding, Encoding::Dpp | Encoding::Vop3Dpp)
}

fn hardware_register(node: &Node) -> Option<u8> {
    let is_access = matches!(node.op, op::S_GETREG_B32 | op::S_SETREG_B32 | op::S_SETREG_IMM32_B32);
    let bits = is_access.then(|| node.inst().operand(Role::Hwreg)?.imm()).flatten()?;
    Some(Hwreg::decode(bits as u16).id)
}

fn has_sgpr_offset(node: &Node) -> bool {
    node.inst().operand(Role::ScalarOffset).is_some_and(|offset| offset.reg().is_some())
}

/// A register that a VALU instruction writes and that a store of more than 64 bits sends.
fn overwritten_store_data(store: &Node, writer: &Node) -> Option<Reg> {
    let is_pair = store.is(Class::STORE)
        && store.format != Format::Image
        && (writer.is(Class::VALU) || writer.op == op::ASM_START);
    let data = store.sources().find(|source| is_pair && source.role == Some(Role::Data) && source.reg.width > 2)?;
    writer
        .writes()
        .find(|result| (result.encoded || writer.op == op::ASM_START) && result.reg.overlaps(data.reg))
        .map(|result| result.reg)
}

/// Whether the result has to be moved to its place within its register.
fn writes_part(code: &Code, node: &Node) -> bool {
    let (inst, is_named) = (node.inst(), |part| node.op.name().contains(part));
    match node.format {
        _ if node.op == op::ASM_START => true,
        _ if inst.encoding == Encoding::Sdwa => inst.modifiers.sdwa.dst_sel != SdwaSelect::Dword,
        // llc takes the first bit of op_sel_hi for a destination select, and so pads whole results too.
        Format::Vop3p => inst.modifiers.op_sel_hi & 1 != 0 && (code.mode != Mode::Mend || node.is(Class::TIED)),
        _ if !node.is(Class::OP_SEL) || node.is(Class::MFMA) => false,
        _ => inst.modifiers.op_sel & 8 != 0 || is_named("_fp4_") || inst.modifiers.op_sel & 4 != 0 && is_named("_sr_"),
    }
}

/// Nops and waits, each with its distance from the consumer.
type Padding = [(Id, u32)];

/// A rule's demand on one path.
#[derive(Clone, Copy)]
struct Gap {
    cause: Cause,
    needed: u32,
    found: u32,
}

impl Gap {
    fn cause(&self, found: u32) -> Cause {
        self.cause.measuring(Measure::States { needed: self.needed as u8, found: found.min(255) as u8 })
    }
}

/// Calls `report` for each earlier instruction that is too near, with the padding between them. When explaining, what
/// counts is whether it would be too near without that padding.
fn find_gaps(code: &Code, id: Id, reach: u32, report: &mut dyn FnMut(Gap, &Padding)) {
    let consumer = &code[id];
    let mut padding = SmallVec::<[(Id, u32); 4]>::new();
    // The path's state: wait states in the low byte, those without padding in the next, and a flag for a VALU or a wait.
    code.walk_back(id, &mut |state, at| {
        let (found, bare, is_settled) = (*state & 255, *state >> 8 & 255, *state >> 16 != 0);
        if bare >= reach || found > 200 {
            return Step::Found;
        }
        let producer = &code[at];
        let between = (bare == 1)
            .then(|| {
                code.after(at)
                    .find(|&next| code.mode != Mode::Explain || !code[next].is_padding())
                    .or(code.before(id).next())
            })
            .flatten();
        let mut pair = Pair { code, producer, consumer, between: between.map(|id| &code[id]), need: None };
        pair.ask();
        if let Some((needed, rule, reg)) =
            pair.need.filter(|need| need.0 > bare && !(is_settled && need.1 == Rule::FpAtomicDenorm))
        {
            report(Gap { cause: Cause::new(rule, at, id).on(reg), needed, found }, &padding);
        }
        let is_padding = code.mode == Mode::Explain && producer.is_padding();
        if is_padding {
            padding.push((at, found));
        }
        *state += producer.wait_states() * if is_padding { 1 } else { 0x101 };
        *state |=
            u32::from(consumer.op == op::S_DENORM_MODE && !is_padding && producer.is(Class::VALU | Class::WAIT)) << 16;
        Step::Go
    });
    if let Some(cause) = soft_clause(code, id, reach) {
        let padding: SmallVec<[_; 4]> =
            code.before(id).take_while(|&id| code[id].is_padding()).map(|id| (id, 0)).collect();
        report(Gap { cause, needed: 1, found: padding.iter().map(|pad| code[pad.0].wait_states()).sum() }, &padding);
    }
}

fn soft_clause(code: &Code, id: Id, reach: u32) -> Option<Cause> {
    let consumer = &code[id];
    let family = consumer.class & if code.target.major() < 10 { Class::SMEM | Class::VMEM } else { Class::SMEM };
    if family.is_empty() || !code.has(Rule::SoftClause) {
        return None;
    }
    // A run goes on across the start of a block that control falls into.
    let block = consumer.block as usize;
    let above = code.blocks[block]
        .predecessors
        .iter()
        .filter(|edge| code.is_head(edge.branch))
        .flat_map(|edge| code.before(edge.from));
    let earlier = code.before(id).chain(above).skip_while(|&id| code.mode == Mode::Explain && code[id].is_padding());
    let length = if code.schedules { reach as usize } else { MAX_RUN };
    let run: SmallVec<[Id; 8]> = earlier.take_while(|&id| code[id].is(family)).take(length).collect();
    let loaded = run.iter().flat_map(|&id| code[id].writes());
    loaded.clone().next()?;
    let cause = Cause::new(Rule::SoftClause, run[0], id);
    if consumer.is(Class::STORE) {
        return Some(cause);
    }
    let mut read = crate::units::Units::default();
    run.iter().chain([&id]).flat_map(|&id| code[id].reads()).for_each(|touch| read.add(touch.reg));
    loaded.chain(consumer.writes()).find(|touch| read.meets(touch.reg)).map(|touch| cause.on(touch.reg))
}

/// How far back a rule of this function can reach: 0 if none applies.
pub fn reach(code: &Code) -> u32 {
    match code.rules.has_any(Family::WaitStates) {
        true if code.classes.contains(Class::MFMA) => MATRIX_REACH,
        true => REACH,
        false => 0,
    }
}

/// Whether any rule has this kind of instruction as its consumer.
fn may_consume(code: &Code, node: &Node) -> bool {
    match node.format {
        _ if code.target.major() >= 10 => node.is(Class::SMEM | Class::VMEM) || node.op == op::S_DENORM_MODE,
        Format::Sop2 | Format::Sopc => false,
        Format::Sopp => node.reads_reg(Reg::M0),
        _ => true,
    }
}

/// The wait states that an instruction lacks, and why.
pub fn shortfall(code: &Code, id: Id, reach: u32) -> Option<(u32, Cause)> {
    let mut worst: Option<(u32, Cause)> = None;
    if reach > 0 && may_consume(code, &code[id]) {
        find_gaps(code, id, reach, &mut |gap, _| {
            if gap.needed - gap.found > worst.map_or(0, |worst| worst.0) {
                worst = Some((gap.needed - gap.found, gap.cause(gap.found)));
            }
        });
    }
    worst
}

pub fn pad(code: &mut Code, id: Id, mut states: u32, cause: Cause) {
    let most = if code.target.major() < 8 || code[id].item.bundled { 8 } else { 16 };
    while states > 0 {
        code.insert_before(id, Inst::with_imm(op::S_NOP, i64::from(states.min(most)) - 1), cause);
        states = states.saturating_sub(most);
    }
}

/// Gives reasons to the nops and waits that fill a window, and returns for each how many wait states it could lose.
pub fn explain(code: &mut Code) -> FxHashMap<Id, u32> {
    let (reach, mut tightest) = (reach(code), FxHashMap::<Id, Gap>::default());
    // Wait states since the last padding, or since the block's start, where padding may lie just before.
    let (mut since, mut block) = (0, 0);
    for id in code.all().filter(|_| reach > 0) {
        if std::mem::replace(&mut block, code[id].block) != block {
            since = 0;
        }
        let is_near = since < reach;
        since = if code[id].is_padding() { 0 } else { since + code[id].wait_states() };
        if !is_near || !may_consume(code, &code[id]) {
            continue;
        }
        find_gaps(code, id, reach, &mut |gap, padding| {
            for &(pad, _) in padding.iter().filter(|pad| pad.1 < gap.found) {
                let slack = |gap: &Gap| gap.found.saturating_sub(gap.needed);
                let known = tightest.entry(pad).or_insert(gap);
                if slack(&gap) < slack(known) {
                    *known = gap;
                }
            }
        });
    }
    let mut spare = FxHashMap::default();
    code.each(&mut |code, id| {
        if let Some(gap) = tightest.get(&id) {
            let (own, slack) = (code[id].wait_states(), gap.found.saturating_sub(gap.needed));
            if slack < own {
                code.explain(id, gap.cause(gap.found.saturating_sub(own)));
                spare.insert(id, slack);
            }
        }
        let store =
            code.before(id).next().filter(|&store| code[store].is(Class::VMEM) && has_sgpr_offset(&code[store]));
        if let Some(store) = store.filter(|_| code.has(Rule::WideStoreOffset))
            && let Some(reg) = overwritten_store_data(&code[store], &code[id])
        {
            let measure = Measure::States { needed: 1, found: 0 };
            code.warn(id, Cause::new(Rule::WideStoreOffset, store, id).on(reg).measuring(measure));
        }
    });
    spare
}
