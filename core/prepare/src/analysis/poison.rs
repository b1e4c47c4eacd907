//! Whether a program would be undefined if a value were poison, which makes the value's flags facts.

use crate::prelude::*;

const SCAN_LIMIT: usize = 32;

fn passes_poison(inst: &Inst, index: usize) -> bool {
    match inst.op {
        Opcode::Select => index == 0,
        Opcode::Intrinsic => matches!(inst.intrinsic(), Some("smin" | "smax" | "umin" | "umax" | "abs" | "ctpop")),
        op => op.is_binary() || op.is_cast() || op.is_compare() || matches!(op, Opcode::GetElementPtr(_)),
    }
}

fn rejects_poison(inst: &Inst, index: usize) -> bool {
    match inst.op {
        Opcode::Br | Opcode::Switch => true,
        Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem => index == 1,
        _ => inst.address_index() == Some(index) || inst.argument_attributes(index).is_some_and(|a| a.has("noundef")),
    }
}

impl Env<'_> {
    pub fn always_continues(self, f: &Function, id: InstId) -> bool {
        let is_volatile_store = f[id].op == Opcode::Store && f[id].flags.contains(Flags::VOLATILE);
        !is_volatile_store && !self.effects(f, id).contains(Effects::MAY_NOT_RETURN)
    }

    /// Looks at what surely runs soon after the instruction.
    pub fn is_never_poison(self, f: &Function, id: InstId) -> bool {
        let mut tainted: SmallVec<[Value; 8]> = smallvec::smallvec![id.into()];
        let onward = |&at: &InstId| {
            let next_block = || f.only_successor(f.block_of(at)).filter(|&next| next != f.block_of(id));
            f.next(at).or_else(|| f.insts(next_block()?).find(|&first| f[first].op != Opcode::Phi))
        };
        for next in std::iter::successors(Some(id), onward).take(SCAN_LIMIT).skip(1) {
            let inst = &f[next];
            let any = |test: fn(&Inst, usize) -> bool| {
                inst.operands()
                    .iter()
                    .enumerate()
                    .any(|(index, operand)| tainted.contains(operand) && test(inst, index))
            };
            if any(rejects_poison) {
                return true;
            } else if !self.always_continues(f, next) {
                break;
            } else if any(passes_poison) {
                tainted.push(next.into());
            }
        }
        false
    }

    /// The same for a value in a loop whose only exit is taken from `exiting`.
    pub fn is_never_poison_in_loop(
        self,
        f: &Function,
        id: InstId,
        tree: &Dominators,
        inside: &dyn Fn(BlockId) -> bool,
        exiting: BlockId,
    ) -> bool {
        let (mut tainted, mut next) = (vec![id], 0);
        while let Some(&value) = tainted.get(next).filter(|_| next < SCAN_LIMIT) {
            next += 1;
            for (user, index) in f.uses(value.into()).into_iter().filter(|&(user, _)| inside(f.block_of(user))) {
                if rejects_poison(&f[user], index) && tree.dominates(f.block_of(user), exiting) {
                    return true;
                } else if passes_poison(&f[user], index) {
                    push_new(&mut tainted, user);
                }
            }
        }
        false
    }
}
