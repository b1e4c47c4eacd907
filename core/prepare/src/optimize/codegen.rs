//! Arranges code for a selector that sees one block at a time: merges blocks, and copies cheap instructions into the
//! blocks that can fold them.

mod addresses;
mod blocks;
mod overflow;

use crate::prelude::*;
use Opcode::*;

pub fn prepare(env: Env, f: &mut Function) {
    let size = |f: &Function| (f.inst_capacity(), f.all_insts().count());
    let before = size(f);
    blocks::bypass_wide_divisions(env, f);
    for id in f.insts_where(&|inst| inst.intrinsic() == Some("assume")) {
        let condition = f[id].operand(0);
        f.erase(id);
        dead::erase_if_dead(env, f, condition);
    }
    blocks::remove_empty(f);
    let mut addresses = addresses::Sinker::default();
    for _ in 0..4 {
        let mut changed = false;
        for id in f.inst_list() {
            changed |= f.is_placed(id) && (improve(env, f, id) || addresses.sink(env, f, id));
        }
        changed |= addresses.share_large_offsets(env, f);
        changed |= (changed || size(f) != before) && blocks::merge_straight_lines(f);
        if !changed {
            break;
        }
    }
    blocks::fold_constant_branches(env, f);
}

fn improve(env: Env, f: &mut Function, id: InstId) -> bool {
    let inst = &f[id];
    let replacement = match (inst.op, inst.operands()) {
        (Phi, _) => simplify::simplify(env, f, id, None),
        (op, &[source]) if op.is_cast() => {
            return !source.is_constant()
                && if is_copy(env, op, f.type_of(source), inst.ty) {
                    copy_to_users(f, id, &|_, _| true)
                } else {
                    matches!(op, ZExt | SExt) && (join_load(env, f, id) | reuse_extension(env, f, id))
                };
        }
        (ICmp(_), _) => return overflow::combine(f, id),
        (LShr | AShr, &[_, Value::Int(..)]) => return copy_to_users(f, id, &extracts_bits),
        (GetElementPtr(_), &[base, ref indices @ ..])
            if indices.iter().all(|index| index.is_zero()) && f.type_of(base) == inst.ty =>
        {
            let copy = Inst::new(BitCast, inst.ty, &[base]);
            let copy = Builder::before(f, id).insert(copy);
            f.replace(id, copy.into());
            improve(env, f, copy);
            return true;
        }
        (Switch, _) => return widen_selector(env, f, id),
        (Freeze, &[value]) => freeze_operand(f, id, value),
        _ => None,
    };
    if let Some(value) = replacement {
        f.replace(id, value);
    }
    replacement.is_some() || copy_free_operands(f, id)
}

/// Extends a narrow selector once, rather than in each of the comparisons that the switch becomes.
fn widen_selector(env: Env, f: &mut Function, id: InstId) -> bool {
    let selector = f[id].operand(0);
    let bits = f.type_of(selector).bits();
    let wide = if bits <= 16 && env.target.has(Feature::Insts16Bit) { 16 } else { bits.next_power_of_two().max(32) };
    if bits == 1 || wide <= bits || wide > 64 || selector.is_constant() {
        return false;
    }
    let is_signed = matches!(selector, Value::Arg(index) if f.params[index as usize].attributes.has("signext"));
    for index in 0..f[id].operands().len() {
        let narrow = f[id].operand(index);
        let widened = Builder::before(f, id).resize(narrow, Type::int(wide), is_signed);
        f.set_operand(id, index, widened);
    }
    true
}

/// Whether a cast leaves the register as it is.
fn is_copy(env: Env, op: Opcode, from: Type, to: Type) -> bool {
    let register = |ty: Type| match ty.bits() {
        _ if ty.is_vector() || ty.is_float() => {
            if ty.address_space().is_some() {
                ty.with_element(Scalar::Int(ty.element_bits() as u16))
            } else {
                ty
            }
        }
        1 => Type::I1,
        ..=16 if env.target.has(Feature::Insts16Bit) => Type::I16,
        bits => Type::int(bits.next_power_of_two().max(32)),
    };
    if op == AddrSpaceCast {
        env.is_free_cast(op, from, to)
    } else {
        from.bits() >= to.bits() && register(from) == register(to)
    }
}

/// Whether an instruction takes the low bits of a shift, which together is a bit-field extraction.
fn extracts_bits(f: &Function, user: InstId) -> bool {
    f[user].op == Trunc
        || f[user].op == And && f[user].operand(1).unsigned().is_some_and(|mask| mask & mask.wrapping_add(1) == 0)
}

/// Gives each other block with a wanted user its own copy of an instruction.
fn copy_to_users(f: &mut Function, id: InstId, wanted: &dyn Fn(&Function, InstId) -> bool) -> bool {
    if f.has_one_block() {
        return false;
    }
    let (home, mut copies) = (f.block_of(id), FxHashMap::default());
    for (user, index) in f.uses(id.into()) {
        let block = f.use_block(user, index);
        if block != home && wanted(f, user) {
            let copy = *copies.entry(block).or_insert_with(|| f.insert(f.after_phis(block), f[id].clone()));
            f.set_operand(user, index, copy.into());
        }
    }
    if f.use_count(id) == 0 {
        f.erase(id);
    }
    !copies.is_empty()
}

/// Moves an extension to its load, with which it is one instruction.
fn join_load(env: Env, f: &mut Function, id: InstId) -> bool {
    let Some(load) = f[id].operand(0).inst().filter(|&load| f[load].op == Load && f.block_of(load) != f.block_of(id))
    else {
        return false;
    };
    let (narrow, wide) = (f[load].ty, f[id].ty);
    let joins = matches!(narrow, Type::I8 | Type::I16)
        && matches!(wide, Type::I16 | Type::I32)
        && (f.use_count(load) == 1 || narrow == Type::I8 || env.is_free_cast(Trunc, wide, narrow));
    if joins {
        f.move_to(id, Position::After(load));
    }
    joins
}

/// Where both a value and its extension leave a block, other blocks truncate the extension.
fn reuse_extension(env: Env, f: &mut Function, id: InstId) -> bool {
    let (home, source) = (f.block_of(id), f[id].operand(0));
    let (ty, is_outside) = (f.type_of(source), |&user: &InstId| f.block_of(user) != home);
    let applies = source.inst().is_some_and(|source| f.block_of(source) == home)
        && env.is_free_cast(Trunc, f[id].ty, ty)
        && f.users(id).any(|user| is_outside(&user))
        && f.users(source).filter(is_outside).all(|user| !matches!(f[user].op, Phi | Load | Store));
    let mut copies = FxHashMap::default();
    for (user, index) in if applies { f.uses(source) } else { Vec::new() } {
        let block = f.block_of(user);
        if block != home {
            let position = f.after_phis(block);
            let copy = *copies.entry(block).or_insert_with(|| Builder::at(f, position).cast(Trunc, id.into(), ty));
            f.set_operand(user, index, copy);
        }
    }
    if !copies.is_empty() {
        f[id].flags -= Flags::NNEG;
    }
    !copies.is_empty()
}

/// Freezes what is compared with a constant rather than the outcome, which a branch can then use.
fn freeze_operand(f: &mut Function, id: InstId, value: Value) -> Option<Value> {
    let compare = value
        .inst()
        .filter(|&compare| f[compare].op.is_compare() && f[compare].flags.is_empty() && f.use_count(compare) == 1)?;
    let is_number =
        |index| matches!(f[compare].operand(index), Value::Int(..) | Value::Float(..) | Value::Zero(Type::Scalar(_)));
    let index = (0..2).find(|&index| is_number(1 - index))?;
    let mut frozen = f[id].clone().with_operands(&[f[compare].operand(index)]);
    frozen.ty = f.type_of(frozen.operand(0));
    let frozen = f.insert(Position::Before(compare), frozen);
    f.set_operand(compare, index, frozen.into());
    Some(value)
}

/// Whether an instruction becomes a modifier of its user.
fn is_free_operand(f: &Function, id: InstId) -> bool {
    let inst = &f[id];
    match inst.op {
        FNeg => true,
        Intrinsic => inst.intrinsic() == Some("fabs"),
        FSub => f
            .float_of(inst.operand(0))
            .is_some_and(|zero| zero == 0.0 && (zero.is_sign_negative() || inst.flags.contains(Flags::NSZ))),

        _ => false,
    }
}

fn copy_free_operands(f: &mut Function, id: InstId) -> bool {
    let mut changed = false;
    for index in (0..if f[id].op == Phi || f.has_one_block() { 0 } else { f[id].operands().len() }).rev() {
        if let Some(operand) = f[id]
            .operand(index)
            .inst()
            .filter(|&operand| f.block_of(operand) != f.block_of(id) && is_free_operand(f, operand))
        {
            let copy = f.insert(Position::Before(id), f[operand].clone());
            f.set_operand(id, index, copy.into());
            if f.use_count(operand) == 0 {
                f.erase(operand);
            }
            changed = true;
        }
    }
    changed
}
