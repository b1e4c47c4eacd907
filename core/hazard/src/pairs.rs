//! The rules that ask for wait states, each as a question about one producer and one consumer.

use wavelens_isa::{Bank, Class, Encoding, Format, Hwreg, Reg, Role, SdwaSelect, op};

use crate::code::{Code, Mode};
use crate::node::{Node, Touch, digest};
use crate::{Rule, matrix};

pub struct Pair<'a> {
    pub code: &'a Code,
    pub producer: &'a Node,
    pub consumer: &'a Node,
    /// The instruction that follows the producer, unless that is the consumer.
    pub between: Option<&'a Node>,
    /// The most wait states that a rule has asked for.
    pub need: Option<(u32, Rule, Option<Reg>)>,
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

    pub fn ask(&mut self) {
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

pub fn has_sgpr_offset(node: &Node) -> bool {
    node.inst().operand(Role::ScalarOffset).is_some_and(|offset| offset.reg().is_some())
}

/// A register that a VALU instruction writes and that a store of more than 64 bits sends.
pub fn overwritten_store_data(store: &Node, writer: &Node) -> Option<Reg> {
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
