//! The forms of accumulating instructions that leave the accumulator alone.

use wavelens_isa::{Encoding, Feature, Op, Type, op};
use wavelens_mir::{Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, inst};

use crate::live::Liveness;

/// The general form, then those with a literal addend and a literal factor.
fn forms(accumulating: Op) -> Option<(Op, Option<(Op, Op)>)> {
    Some(match accumulating {
        op::V_MAC_F32 => (op::V_MAD_F32, Some((op::V_MADAK_F32, op::V_MADMK_F32))),
        op::V_MAC_F16 => (op::V_MAD_F16, Some((op::V_MADAK_F16, op::V_MADMK_F16))),
        op::V_FMAC_F32 => (op::V_FMA_F32, Some((op::V_FMAAK_F32, op::V_FMAMK_F32))),
        op::V_FMAC_F16 => (op::V_FMA_F16, Some((op::V_FMAAK_F16, op::V_FMAMK_F16))),
        op::V_MAC_LEGACY_F32 => (op::V_MAD_LEGACY_F32, None),
        op::V_FMAC_DX9_ZERO_F32 => (op::V_FMA_DX9_ZERO_F32, None),
        op::V_FMAC_F64 => (op::V_FMA_F64, None),
        _ => return None,
    })
}

fn is_matrix(inst: &Inst) -> bool {
    inst.is(OpClass::MFMA | OpClass::WMMA) && !inst.is(OpClass::TIED) && !inst.defs[0].is_tied()
}

pub fn is_convertible(inst: &Inst) -> bool {
    is_matrix(inst)
        || (inst.op().and_then(forms).is_some() && matches!(inst.encoding, Encoding::Native | Encoding::Vop3))
}

pub fn convert(f: &mut Function, id: InstId, live: &Liveness) {
    if is_matrix(&f[id]) {
        f[id].uses.iter_mut().for_each(|source| source.flags.remove(OperandFlags::TIED));
        f[id].defs[0].flags |= OperandFlags::EARLY_CLOBBER;
        return;
    }
    let (Some((general, with_literal)), &[a, b, c]) = (f[id].op().and_then(forms), &f[id].uses[..]) else { return };
    let (c, target) = (c.without(OperandFlags::TIED), f.target);
    let is_half = matches!(general, op::V_MAD_F16 | op::V_FMA_F16);
    let ty = general.info().operands.get(1).map_or(Type::F32, |spec| spec.ty);
    let literal = a.imm().filter(|&value| !ty.is_inline(value, &target));
    let is_scalar = |operand: &Operand| f.operand_class(operand).is_some_and(|class| class.is_scalar());
    let constant = |operand: Operand| {
        let def =
            live.only_def(f, operand.vreg()?).filter(|&def| f[def].is_move_immediate() && operand.sub().is_whole())?;
        Some((f[def].uses[0].imm()?, Some(def)))
    };
    let may_fold = f[id].encoding == Encoding::Native && (target.constant_bus_limit() > 1 || !is_scalar(&a));
    let folded = with_literal.filter(|(addend, _)| may_fold && addend.exists(&target)).and_then(|(addend, factor)| {
        let by_addend = constant(c).map(|(value, def)| (addend, [a, b, value.into()], def));
        let by_second = || constant(b).map(|(value, def)| (factor, [a, value.into(), c], def));
        let first = || literal.map(|value| (value, None)).or_else(|| constant(a));
        let by_first = || first().map(|(value, def)| (factor, [b, value.into(), c], def));
        by_addend.or_else(by_second).filter(|_| literal.is_none()).or_else(by_first)
    });
    let general =
        if is_half && general == op::V_MAD_F16 && target.major() == 9 { op::V_MAD_LEGACY_F16 } else { general };
    let (op, sources, constant_def, encoding) = match folded {
        Some((op, sources, def)) => (op, sources, def, Encoding::Native),
        None if f[id].encoding == Encoding::Native && a.reg().is_none() && a.imm().is_none() => return,
        None if literal.is_some() && !target.has(Feature::Vop3Literal) => return,
        None => (general, [a, b, c], None, Encoding::Vop3),
    };
    let inst = &mut f[id];
    (inst.opcode, inst.encoding) = (op.into(), encoding);
    inst.uses.copy_from_slice(&sources);
    inst.defs[0].flags.remove(OperandFlags::TIED);
    if let Some((def, reg)) = constant_def.and_then(|def| Some((def, f[def].result()?)))
        && live.readers(f, reg).next().is_none()
    {
        f.replace(def, inst!(Opcode::ImplicitDef, [reg]));
    }
}
