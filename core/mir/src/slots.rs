//! What may stand in each use of an instruction.

use wavelens_isa::{Accepts, Encoding, Feature, Format, OperandSpec, Role, Target, Type, op};

use crate::{Early, Inst, OpClass, Opcode};

const SOURCE: Accepts = Accepts::SGPR.union(Accepts::VGPR).union(Accepts::CONSTANT);
const SCALAR_SOURCE: Accepts = Accepts::SGPR.union(Accepts::CONSTANT);

const fn slot(role: Role, accepts: Accepts, ty: Type) -> Option<OperandSpec> {
    Some(OperandSpec { role, accepts, ty, width: 0 })
}

const MASK: Option<OperandSpec> = slot(Role::MaskIn, Accepts::SGPR, Type::I32);
const SCALAR: Option<OperandSpec> = slot(Role::Src, Accepts::SGPR, Type::I32);
const VECTOR: Option<OperandSpec> = slot(Role::Src, Accepts::VGPR, Type::I32);

fn pseudo_slot(opcode: Opcode, index: usize) -> Option<OperandSpec> {
    use Opcode::{Call, ChainCall, Demote, Else, EndCf, If, IfBreak, Kill, Loop, TailCall};
    match (opcode, index) {
        (If | Else | Loop | EndCf, 0) | (IfBreak, _) => MASK,
        (Kill | Demote, 0) | (Opcode::SetInactive, 2) => slot(Role::MaskIn, SCALAR_SOURCE, Type::I32),
        (Opcode::KillCompare(_), 0) => slot(Role::Src, SOURCE, Type::F32),
        (Opcode::SetInactive, _) => slot(Role::Src, SOURCE, Type::I32),
        (Opcode::VectorMove64, 0) => slot(Role::Src, SOURCE, Type::I64),
        (Opcode::VectorMove64Dpp, _) => VECTOR,
        (Opcode::InitExecFromInput | Call(_) | TailCall(_), 0) | (ChainCall(_), _) => SCALAR,
        (Opcode::Early(early), _) => match (early, index) {
            (Early::ScalarAdd64 | Early::ScalarSub64 | Early::ScalarMulU32 | Early::ScalarMulI32, _) => {
                slot(Role::Src, SCALAR_SOURCE, Type::I64)
            }
            (Early::ScalarAddCarry | Early::ScalarSubCarry, 0 | 1) => slot(Role::Src, SCALAR_SOURCE, Type::I32),
            (Early::ScalarAddCarry | Early::ScalarSubCarry | Early::VectorSelect64, 2) => MASK,
            (Early::ElementRead | Early::ElementWrite, 0) | (Early::ElementWrite, 3) => VECTOR,
            (Early::InverseBallot, _) => SCALAR,
            _ => None,
        },
        _ => None,
    }
}

impl Inst {
    /// What its `index`-th use accepts in its present encoding; `None` if it accepts any register.
    pub fn slot(&self, index: usize, target: &Target) -> Option<OperandSpec> {
        let Opcode::Isa(op) = self.opcode else { return pseudo_slot(self.opcode, index) };
        let info = op.info();
        if info.format == Format::Image {
            let end = self.uses.len() - usize::from(index != 0 && self.uses.last().is_some_and(|last| last.is_tied()));
            let descriptors = end - 1 - usize::from(op.is(OpClass::SAMPLER) && op != op::IMAGE_MSAA_LOAD)..end;
            let is_descriptor = index != 0 && descriptors.contains(&index);
            return if is_descriptor { slot(Role::Resource, Accepts::SGPR, Type::I32) } else { VECTOR };
        }
        let written = info.operands.iter().take_while(|spec| spec.is_written()).count();
        let Some(mut spec) = info.operands.get(written + index).copied() else {
            return info.operands.first().map(|tied| OperandSpec { role: Role::Src, ..*tied });
        };
        if spec.role == Role::MaskIn {
            spec.accepts = Accepts::SGPR;
        } else if spec.role == Role::Src && op.is(OpClass::VALU) && spec.accepts.contains(Accepts::VGPR) {
            let takes_scalars = match self.encoding {
                Encoding::Native | Encoding::Dual => index == 0,
                Encoding::Vop3 => true,
                Encoding::Dpp => false,
                Encoding::Vop3Dpp => index == 2 || index == 1 && target.has(Feature::DppSrc1Sgpr),
                Encoding::Sdwa => target.has(Feature::SdwaScalar),
            };
            if !takes_scalars {
                spec.accepts -= SCALAR_SOURCE;
            }
        }
        Some(spec)
    }

    /// Whether an operand of this kind names half a register.
    pub fn takes_half(&self, spec: &OperandSpec, target: &Target) -> bool {
        spec.ty.bits() == 16
            && spec.accepts.contains(Accepts::VGPR)
            && self.is(OpClass::VALU)
            && !self.is(OpClass::MIX)
            && target.has(Feature::RealTrue16)
    }
}
