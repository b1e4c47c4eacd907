//! Regroups `(a + b) + c` as `(a + c) + b` when `a + c` has been computed, and the same for products and addresses.

use crate::analysis::evolution::{Evolution, Expr, is_tracked};
use crate::prelude::*;

struct Walk<'a> {
    env: Env<'a>,
    formulas: Evolution<'a>,
    /// The latest instruction and its formula, by that formula's sample.
    seen: FxHashMap<u64, (InstId, Expr)>,
}

/// The inner operation that could be regrouped with an operand's sibling, and its operands.
fn inner_operation(f: &Function, id: InstId, index: usize) -> Option<(Value, Value)> {
    let operand = f[id].operand(index);
    match f[id].op {
        Opcode::GetElementPtr(_) => {
            f.binary(f.unary(operand, Opcode::SExt).or(f.unary(operand, Opcode::ZExt)).unwrap_or(operand), Opcode::Add)
        }
        op => f.binary(operand, op).filter(|_| f.use_count(operand) == 1),
    }
}

impl Walk<'_> {
    fn earlier(&mut self, f: &mut Function, formula: Expr, id: InstId) -> Option<Value> {
        let &(found, _) = self.seen.get(&self.formulas[formula].sample).filter(|&&(other, known)| {
            known == formula && f.is_placed(other) && self.formulas.tree.precedes(f, other, id)
        })?;
        dead::drop_promises(self.env, f, found, &|value| self.formulas.is_leaf(value));
        Some(found.into())
    }

    fn regroup_binary(&mut self, f: &mut Function, id: InstId, index: usize) -> Option<Value> {
        let ((a, b), op) = (inner_operation(f, id, index)?, f[id].op);
        let outer = self.formulas.of(f, f[id].operand(1 - index));
        [(a, b), (b, a)].into_iter().find_map(|(joined, left_over)| {
            let joined = self.formulas.of(f, joined);
            let combine = if op == Opcode::Add { u64::wrapping_add } else { u64::wrapping_mul };
            self.seen.get(
                &(combine(self.formulas[joined].sample, self.formulas[outer].sample) & low_bits(f[id].ty.bits())),
            )?;
            let pair =
                if op == Opcode::Add { self.formulas.add(joined, outer) } else { self.formulas.mul(joined, outer) };
            let found = (self.formulas.of(f, left_over) != outer).then(|| self.earlier(f, pair, id))??;
            Some(Builder::before(f, id).binary(op, found, left_over))
        })
    }

    fn regroup_address(&mut self, f: &mut Function, id: InstId, index: usize) -> Option<Value> {
        let ((a, b), inst) = (inner_operation(f, id, index)?, f[id].clone());
        let (Opcode::GetElementPtr(source), bits, env) = (inst.op, inst.ty.bits(), self.env) else { return None };
        let sum = f
            .definition(inst.operand(index))
            .filter(|cast| cast.op.is_cast())
            .map_or(inst.operand(index), |cast| cast.operand(0));
        let is_small = |value| env.known_bits(f, value).active_bits() + 2 <= f.type_of(value).bits();
        let is_exact =
            f.type_of(sum).bits() >= bits || f.flags_of(sum).contains(Flags::NSW) || is_small(a) && is_small(b);
        if !is_exact
            || env.is_free(f, id)
            || f.op_of(inst.operand(index)) == Some(Opcode::ZExt) && !env.known_bits(f, sum).is_non_negative()
        {
            return None;
        }
        let alias::Step::Stride(stride) = *alias::steps(&env.module.types, f, source, &inst.operands()[1..])
            .last()
            .filter(|_| index + 1 == inst.operands().len())?
        else {
            return None;
        };
        let element = inst.operands().iter().skip(2).fold(source, |ty, index| {
            env.module.types.member(ty, index.unsigned().unwrap_or(0)).map_or(ty, |member| member.0)
        });
        [(a, b), (b, a)].into_iter().filter(|_| stride != 0).find_map(|(joined, left_over)| {
            let mut operands = inst.operands().to_vec();
            operands[index] = joined;
            let formula = self.formulas.address(f, inst.op, &operands, Flags::empty())?;
            let found = self.earlier(f, formula, id)?;
            let b = Builder::before(f, id);
            let operands = [found, b.resize(left_over, Type::int(bits), true)];
            Some(
                b.emit(
                    Inst::new(Opcode::GetElementPtr(element), inst.ty, &operands).with_flags(inst.flags & IN_BOUNDS),
                ),
            )
        })
    }
}

pub fn regroup(env: Env, f: &mut Function) {
    let is_wanted = |f: &Function, id: InstId| {
        matches!(f[id].op, Opcode::Add | Opcode::Mul | Opcode::GetElementPtr(_))
            && f[id].operands().iter().all(|&operand| is_tracked(f.type_of(operand)))
    };
    if !f
        .all_insts()
        .any(|id| is_wanted(f, id) && (0..f[id].operands().len()).any(|index| inner_operation(f, id, index).is_some()))
    {
        return;
    }
    let tree = Dominators::of(f);
    let loops = Loops::of(f, &tree);
    let mut walk = Walk { env, formulas: Evolution::new(env, &tree, &loops), seen: FxHashMap::default() };
    for _ in 0..4 {
        let mut replaced = Vec::new();
        for id in
            tree.preorder().iter().flat_map(|&block| f.insts(block)).filter(|&id| is_wanted(f, id)).collect::<Vec<_>>()
        {
            let formula = walk.formulas.of(f, id.into());
            let regrouped = match f[id].op {
                Opcode::GetElementPtr(_) => {
                    (1..f[id].operands().len()).find_map(|index| walk.regroup_address(f, id, index))
                }
                _ => (0..2).find_map(|index| walk.regroup_binary(f, id, index)),
            };
            if let Some(value) = regrouped {
                f.replace_all_uses(id, value);
                replaced.push(id);
            }
            walk.seen.extend(
                regrouped.map_or(Some(id), Value::inst).map(|id| (walk.formulas[formula].sample, (id, formula))),
            );
        }
        if replaced.is_empty() {
            break;
        }
        for id in replaced {
            dead::erase_if_dead(env, f, id);
        }
        walk.seen.clear();
    }
}
