//! Branches, and the values that phis take from this block.

use rustc_hash::FxHashMap;
use wavelens_ir::{self as ir, Value};
use wavelens_isa::op;
use wavelens_mir::{self as mir, Operand, Probability, inst};

use super::Builder;
use super::state::Regs;
use crate::Outcome;
use crate::dag::*;

impl<'d> Builder<'_, '_, 'd> {
    pub fn feed_phis(&mut self) -> Outcome {
        let (ir, from) = (self.ir, self.s.machine_block(self.block));
        let successors = ir.successors(self.block);
        let mut constants: FxHashMap<Value, Regs> = FxHashMap::default();
        for (_, &successor) in successors.iter().enumerate().filter(|&(at, to)| !successors[..at].contains(to)) {
            for phi in ir.phis(successor) {
                let (Some(machine_phis), Some(value)) =
                    (self.s.phis.get(&phi).cloned(), ir[phi].incoming_from(self.block))
                else {
                    continue;
                };
                let regs = match self.s.registers.get(&value).or(constants.get(&value)) {
                    Some(regs) => regs.clone(),
                    None => {
                        let regs = self.s.new_registers(
                            ir[phi].ty,
                            self.s.f[machine_phis[0]].result().is_some_and(|reg| !self.s.f[reg].class.is_scalar()),
                        )?;
                        let leaves = self.leaves(value)?;
                        self.write_registers(
                            &regs,
                            &leaves,
                            if value.unsigned().is_some() { N::Zext } else { N::AnyExt },
                        );
                        constants.insert(value, regs.clone());
                        regs
                    }
                };
                for (id, reg) in machine_phis.into_iter().zip(regs) {
                    self.s.f[id].uses.extend([Operand::from(reg), from.into()]);
                }
            }
        }
        Ok(())
    }

    /// Whether it is a control-flow intrinsic, which becomes one instruction with the branch that tests it.
    pub fn is_branch_condition(&self, id: ir::InstId) -> bool {
        matches!(self.ir[id].intrinsic(), Some("amdgcn.if" | "amdgcn.else" | "amdgcn.loop"))
    }

    fn control_intrinsic(&self, condition: Value) -> Option<ir::InstId> {
        let id = condition.inst()?;
        let id = if self.ir[id].op == ir::Opcode::ExtractValue { self.ir[id].operand(0).inst()? } else { id };
        self.is_branch_condition(id).then_some(id)
    }

    pub fn branch(&mut self, branch: &ir::Inst) -> Outcome {
        let from = self.s.machine_block(self.block);
        let targets: smallvec::SmallVec<[_; 2]> = branch.blocks().iter().map(|&to| self.s.machine_block(to)).collect();
        for &to in &targets {
            self.s.f.add_edge(from, to, Probability::ratio(1, targets.len() as u64));
        }
        let next = self.s.f.next_block(from);
        let jump = |to: mir::BlockId| inst!(op::S_BRANCH, [], to);
        let &[mut taken, mut other] = &targets[..] else {
            if next != Some(targets[0]) || self.env.options.opt_level == 0 {
                self.end_block([jump(targets[0])], &[], VOID, &[]);
            }
            return Ok(());
        };
        if let Some(id) = self.control_intrinsic(branch.operand(0)) {
            return self.structured_branch(id, taken, other);
        }
        let mut condition = self.value(branch.operand(0))?;
        if next == Some(taken) {
            (taken, other, condition) = (other, taken, condition.not());
        }
        self.dag.add(N::Branch(taken.0, other.0), VOID, &[condition], Effect::Writes, None);
        Ok(())
    }

    fn structured_branch(&mut self, id: ir::InstId, inside: mir::BlockId, skip: mir::BlockId) -> Outcome {
        let ir = self.ir;
        let operand = self.value(ir[id].operand(0))?;
        let jump = inst!(op::S_BRANCH, [], inside);
        let opcode = match ir[id].intrinsic() {
            Some("amdgcn.if") => mir::Opcode::If,
            Some("amdgcn.else") => mir::Opcode::Else,
            _ => {
                self.end_block([inst!(mir::Opcode::Loop, [], arg(0), skip), jump], &[], VOID, &[operand]);
                return Ok(());
            }
        };
        // The saved mask is written by a terminator, so it goes straight to the register that later blocks read.
        let saved =
            ir.users(id).filter(|&user| ir[user].indices() == [1]).find_map(|user| self.s.registers.get(&user.into()));
        let saved = saved.map(|regs| regs[0]).unwrap_or_else(|| self.s.f.new_vreg(self.env.mask_class()));
        self.end_block([inst!(opcode, [saved], arg(0), skip), jump], &[], VOID, &[operand]);
        Ok(())
    }
}
