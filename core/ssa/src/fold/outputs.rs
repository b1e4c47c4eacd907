//! Clamping, and scaling by a half, two or four, as modifiers of the instruction that makes the value.

use wavelens_isa::{Encoding, op};
use wavelens_mir::{Inst, InstFlags, InstId, OpClass, Operand, OperandFlags};

use crate::graph::Graph;

pub fn fold(g: &mut Graph, id: InstId) -> Option<()> {
    let scale = scale_of(g, id);
    let source = scale.map(|(source, _)| source).or_else(|| clamped_source(&g[id]))?;
    let reg = source.vreg().filter(|&reg| g.only_user(reg) == Some(id) && source.sub().is_whole())?;
    let (def, result) = (g.def(reg)?, g[id].result()?);
    let producer = g[def].op().filter(|_| g[def].encoding == Encoding::Vop3 && g[reg].class == g[result].class)?;
    let (made, wanted) = (producer.info().operands[0].ty, g[id].op()?.info().operands[0].ty);
    let is_same_type = made == wanted
        && !matches!(producer, op::V_FMA_MIXLO_F16 | op::V_FMA_MIXHI_F16 | op::V_MAD_MIXLO_F16 | op::V_MAD_MIXHI_F16);
    let modifiers = &mut g[def].modifiers;
    match scale {
        _ if !is_same_type => return None,
        Some((_, omod)) if producer.is(OpClass::OMOD) && modifiers.omod == 0 && !modifiers.clamp => {
            modifiers.omod = omod
        }
        None if producer.is(OpClass::CLAMP) => modifiers.clamp = true,
        _ => return None,
    }
    g.remove(id);
    g.replace_uses(result, reg.into());
    let free = super::untied(producer, g)?;
    g[def].opcode = free.into();
    g[def].uses[2].flags -= OperandFlags::TIED;
    Some(())
}

fn clamped_source(inst: &Inst) -> Option<Operand> {
    let m = &inst.modifiers;
    let is_maximum = match inst.op()? {
        op::V_PK_MAX_F16 => m.op_sel_hi & 3 == 3 && m.neg_lo | m.neg_hi == 0,
        op => matches!(op, op::V_MAX_F16 | op::V_MAX_F32 | op::V_MAX_F64),
    };
    (is_maximum && m.clamp && m.omod | m.op_sel == 0 && inst.uses[0] == inst.uses[1] && inst.uses[0].flags.is_empty())
        .then(|| inst.uses[0])
}

/// Output scaling flushes denormals and loses the sign of zero, and IEEE mode ignores it.
fn scale_of(g: &Graph, id: InstId) -> Option<(Operand, u8)> {
    let (inst, mode) = (&g[id], g.info.mode);
    let (is_product, denormals, factors) = match inst.op()? {
        op @ (op::V_MUL_F32 | op::V_ADD_F32) => {
            (op == op::V_MUL_F32, mode.single, [0x4000_0000, 0x4080_0000, 0x3f00_0000])
        }
        op @ (op::V_MUL_F16 | op::V_ADD_F16) => (op == op::V_MUL_F16, mode.half_and_double, [0x4000, 0x4400, 0x3800]),
        op @ (op::V_MUL_F64 | op::V_ADD_F64) => {
            (op == op::V_MUL_F64, mode.half_and_double, [0x4000 << 48, 0x4010 << 48, 0x3fe0 << 48])
        }
        _ => return None,
    };
    if mode.ieee
        || denormals.outputs
        || !(mode.no_signed_zeros || inst.has(InstFlags::NO_SIGNED_ZEROS))
        || crate::operands::has_modifiers(inst)
    {
        return None;
    }
    let (a, b) = (inst.uses[0], inst.uses[1]);
    if !is_product {
        return (a == b).then_some((a, 1));
    }
    let (source, factor) = a.imm().map(|factor| (b, factor)).or(b.imm().map(|factor| (a, factor)))?;
    Some((source, factors.iter().position(|&known| known == factor)? as u8 + 1))
}
