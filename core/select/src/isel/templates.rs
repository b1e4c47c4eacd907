//! Instructions that were chosen when the graph was built, and branches.

use smallvec::SmallVec;
use wavelens_isa::op;
use wavelens_mir::{BlockId, Inst, OpClass, Opcode, Operand, Phys, Sub, inst};

use super::*;

impl<'d> Selector<'d> {
    pub(super) fn instantiate(&self, v: V<'d>, mut template: Template) -> Operand {
        let outputs: SmallVec<[Operand; 2]> = template.outputs.iter().map(|&class| self.temp(class)).collect();
        for inst in &mut template.insts {
            for index in 0..inst.uses.len() {
                let slot = inst.slot(index, &self.env.target).filter(|_| inst.is(OpClass::VALU));
                let argument = inst.uses[index].vreg().and_then(|reg| reg.0.checked_sub(FIRST_ARG));
                if let (Some(slot), Some(argument @ ..FIRST_ARG)) = (slot, argument) {
                    self.fold_modifiers(inst, index, &slot, v.arg(argument as usize));
                }
            }
            for operand in inst.operands_mut() {
                let filled = match operand.vreg().map_or(0, |reg| reg.0) {
                    number @ FIRST_OUT.. => outputs[(number - FIRST_OUT) as usize],
                    number @ FIRST_ARG.. => v.arg((number - FIRST_ARG) as usize).into(),
                    _ => continue,
                };
                filled.reg().into_iter().for_each(|reg| operand.substitute(reg, Sub::WHOLE));
            }
        }
        let role = match v.effect() {
            Effect::Exports => Role::Export,
            _ if template.ends_block => Role::Terminator,
            _ => Role::Plain,
        };
        let exported = template.insts.first().filter(|_| role == Role::Export).map(|copy| copy.uses[0]);
        self.push_effect(Unit::with_role(role), template.insts);
        if let Some(temp) = exported.as_ref().and_then(temp_index) {
            self.units.borrow_mut().temps[temp].wants_vector = template.outputs[0].is_vector();
        }
        if outputs.len() > 1 {
            for user in v.users() {
                if let N::Result(index) = user.op() {
                    self.bind(user, outputs[usize::from(index)]);
                }
            }
        }
        outputs.first().copied().unwrap_or(Operand::ABSENT)
    }

    pub(super) fn branch(&self, condition: V<'d>, taken: u32, other: u32) -> Operand {
        let (taken, jump) = (BlockId(taken), inst!(op::S_BRANCH, [], BlockId(other)));
        let mut unit = Unit::with_role(Role::Terminator);
        let insts = if condition.is_undef() {
            vec![inst!(Opcode::BranchUndef, [], taken), jump]
        } else if condition.single() && self.is_scalar_comparison(condition) {
            unit.condition = Some(condition.into());
            vec![inst!(op::S_CBRANCH_SCC1, [], taken), jump]
        } else if let Some(inverse) = condition.as_not() {
            // This form becomes one scalar instruction once the mask is known to be that of a phi.
            let mask =
                valu!(self, op::V_CMP_NE_U32, valu!(self, op::V_CNDMASK_B32, 0, 1, inverse), self.scalar_constant(1));
            let active = inst!(self.env.by_wave(op::S_AND_B32, op::S_AND_B64), [self.env.vcc()], self.env.exec(), mask);
            vec![active, inst!(op::S_CBRANCH_VCCNZ, [], taken), jump]
        } else {
            let (mask, branch) = self.tested_mask(condition);
            vec![Inst::copy(self.env.vcc(), mask), inst!(branch, [], taken), jump]
        };
        self.push_effect(unit, insts);
        Operand::ABSENT
    }

    /// A mask of active lanes, and the branch that is taken when the condition holds.
    fn tested_mask(&self, condition: V<'d>) -> (Operand, wavelens_isa::Op) {
        if let Some((cc, mask)) = compare::as_ballot_test(condition) {
            return (mask.into(), if cc == Cc::EQ { op::S_CBRANCH_VCCZ } else { op::S_CBRANCH_VCCNZ });
        }
        (salu!(self, self.env.by_wave(op::S_AND_B32, op::S_AND_B64), self.env.exec(), condition), op::S_CBRANCH_VCCNZ)
    }

    /// The stack pointer as one lane's address.
    pub(super) fn stack_top(&self) -> Operand {
        match self.env.target.uses_flat_scratch() {
            true => self.pseudo(inst!(Opcode::Copy, [], Phys::STACK_POINTER), Class::S32),
            false => salu!(self, op::S_LSHR_B32, Phys::STACK_POINTER, self.env.target.wave_size().ilog2()),
        }
    }
}
