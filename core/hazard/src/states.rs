//! Counts wait states. A walk back from the consumer asks the rules about every instruction that is near enough, on
//! every path, and the largest shortfall becomes `s_nop`s.

use smallvec::SmallVec;
use wavelens_isa::{Class, Format, Inst, Reg, op};

use crate::code::{Cause, Code, Mode};
use crate::flow::Step;
use crate::node::{Id, Node};
use crate::pairs::{Pair, has_sgpr_offset, overwritten_store_data};
use crate::sort::sort_by_rank;
use crate::{Family, Measure, Rule};

/// The longest window without matrix instructions, and with them.
const REACH: u32 = 5;
const MATRIX_REACH: u32 = 20;
/// How many memory instructions of a run are looked at.
const MAX_RUN: usize = 64;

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
            // When explaining, a walk goes on past padding that says `Stop`; this ends the path in every mode.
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

/// Gives reasons to the nops and waits that fill a window, and returns by node how many wait states each could lose.
pub fn explain(code: &mut Code) -> Vec<u32> {
    let (reach, mut gaps) = (reach(code), Vec::<Gap>::new());
    // Each nop or wait with the index of a gap that it lies in.
    let mut fillings = Vec::<(Id, usize)>::new();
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
            fillings.extend(padding.iter().filter(|pad| pad.1 < gap.found).map(|pad| (pad.0, gaps.len())));
            gaps.push(gap);
        });
    }
    // A gap's slack is given away only once, and to nops first, so that all the advice can be followed together.
    sort_by_rank(&mut fillings, |&(pad, _)| u32::from(code[pad].op != op::S_NOP) << 31 | pad as u32);
    let mut spare = vec![u32::MAX; code.nodes.len()];
    for filling in fillings.chunk_by(|first, second| first.0 == second.0) {
        let slack = |gap: &Gap| gap.found.saturating_sub(gap.needed);
        let (pad, own) = (filling[0].0, code[filling[0].0].wait_states());
        let Some(tightest) = filling.iter().map(|&(_, gap)| gaps[gap]).min_by_key(slack) else { continue };
        spare[pad] = slack(&tightest).min(own);
        filling.chunk_by(PartialEq::eq).for_each(|same| gaps[same[0].1].found -= spare[pad]);
        if spare[pad] < own {
            code.explain(pad, tightest.cause(tightest.found.saturating_sub(own)));
        }
    }
    code.each(&mut |code, id| {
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
