//! Removes instructions whose results nothing needs.

use crate::prelude::*;

/// Erases a value's instruction if it is dead, and then the operands that this leaves dead.
pub fn erase_if_dead(env: Env, f: &mut Function, value: impl Into<Value>) -> bool {
    let (mut pending, mut changed): (SmallVec<[Value; 8]>, _) = (smallvec::smallvec![value.into()], false);
    while let Some(value) = pending.pop() {
        if let Some(id) = value.inst().filter(|&id| f.is_placed(id) && env.is_dead(f, id)) {
            pending.extend_from_slice(f[id].operands());
            f.erase(id);
            changed = true;
        }
    }
    changed
}

/// Replaces an instruction, and erases what only it needed.
pub fn replace_and_sweep(env: Env, f: &mut Function, id: InstId, value: Value) {
    let operands = SmallVec::<[Value; 4]>::from_slice(f[id].operands());
    f.replace(id, value);
    for operand in operands {
        erase_if_dead(env, f, operand);
    }
}

/// Erases a phi that is unused, or that only feeds a chain which leads back to itself.
pub fn erase_if_dead_cycle(env: Env, f: &mut Function, phi: InstId) {
    let (mut seen, mut id) = (Vec::new(), phi);
    while f.is_placed(id) && !env.has_side_effects(f, id) && !f[id].op.is_terminator() {
        let next = f.users(id).next();
        if f.users(id).any(|other| Some(other) != next) {
            return;
        }
        match next {
            Some(next) if push_new(&mut seen, id) => id = next,
            _ => {
                f.replace_all_uses(id, Value::Poison(f[id].ty));
                erase_if_dead(env, f, id);
            }
        }
    }
}

/// Drops the flags that could make an instruction poison where an equal formula is not, down to the formula's leaves.
pub fn drop_promises(env: Env, f: &mut Function, id: InstId, is_leaf: &dyn Fn(Value) -> bool) {
    const PROMISES: Flags = Flags::NUW.union(Flags::NSW).union(Flags::EXACT).union(Flags::NNEG).union(IN_BOUNDS);
    let (mut seen, mut next) = (vec![id], 0);
    while let Some(&id) = seen.get(next).filter(|_| next < 16) {
        next += 1;
        if !is_leaf(id.into()) && !env.is_never_poison(f, id) {
            f[id].flags -= PROMISES;
            for operand in f[id].operands().iter().filter_map(|operand| operand.inst()) {
                push_new(&mut seen, operand);
            }
        }
    }
}
