//! Rewrites that need to see more than one block, or that later passes should still improve.

use super::{division, float_division};
use crate::prelude::*;
use Opcode::*;
use std::cell::OnceCell;

pub fn rewrite(env: Env, f: &mut Function) {
    let uniformity = OnceCell::new();
    let mut replaced = Vec::new();
    for id in f.inst_list().into_iter().rev() {
        if f.use_count(id) == 0 && f[id].op != Intrinsic {
            continue;
        }
        let is_divergent = |f: &Function| uniformity.get_or_init(|| Uniformity::of(env, f)).is_divergent(id);
        let (op, bits) = (f[id].op, f[id].ty.element_bits());
        let folded = if op.is_binary() { fold_into_select(f, id) } else { None };
        let value = folded.or_else(|| match (op, f[id].intrinsic()) {
            (Mul, _) => multiply_24(env, f, id, &is_divergent).or_else(|| narrow(env, f, id)),
            (Add, _) => narrow(env, f, id),
            (UDiv | SDiv | URem | SRem, _) if bits <= 64 => division::expand(env, f, id),
            (FDiv, _) => float_division::divide(env, f, id),
            (Select, _) => fraction_unless_nan(env, f, id),
            (Phi, _) if !env.options.global_isel => split_phi(f, id),
            (AddrSpaceCast, _) => cast_without_null(env, f, id),
            (_, Some("sqrt")) if f.use_count(id) > 0 => float_division::square_root(env, f, id),
            (_, Some("minnum" | "minimumnum" | "minimum")) if f[id].flags.contains(Flags::NNAN) => {
                fraction_source(env, f, id.into()).map(|x| fraction(f, id, x))
            }
            _ => None,
        });
        if let Some(value) = value {
            f.replace_all_uses(id, value);
            replaced.push(id);
        }
    }
    replaced.into_iter().for_each(|id| _ = dead::erase_if_dead(env, f, id));
}

/// Applies an operation with a constant to both constants of a select.
fn fold_into_select(f: &mut Function, id: InstId) -> Option<Value> {
    let side = (0..2).find(|&side| f[id].operand(1 - side).is_constant())?;
    let operand = Some(f[id].operand(side)).filter(|&operand| f.use_count(operand) == 1)?;
    let cast = f.definition(operand).filter(|cast| cast.op.is_cast());
    let select = cast.map_or(operand, |cast| cast.operand(0));
    let &[condition, a, b] =
        f.definition(select).filter(|inst| inst.op == Select && f.use_count(select) == 1)?.operands()
    else {
        return None;
    };
    let (cast, inst) = (cast.cloned(), f[id].clone());
    let [a, b] = [a, b].map(|arm| {
        let mut operands = [inst.operand(0), inst.operand(1)];
        operands[side] =
            cast.clone().map_or(Some(arm), |cast| fold::fold(&mut f.constants, &cast.with_operands(&[arm])))?;
        fold::fold(&mut f.constants, &inst.clone().with_operands(&operands))
    });
    let at = Builder::before(f, id);
    at.math.set(inst.flags & Flags::FAST);
    Some(at.select(condition, a?, b?))
}

/// The vector unit multiplies 24 bits four times as fast as 32.
fn multiply_24(env: Env, f: &mut Function, id: InstId, is_divergent: &dyn Fn(&Function) -> bool) -> Option<Value> {
    let (ty, operands) = (f[id].ty, [f[id].operand(0), f[id].operand(1)]);
    if ty.element_bits() <= 16 && env.target.has(Feature::Insts16Bit) {
        return None;
    }
    let signed = !operands.iter().all(|&operand| env.known_bits(f, operand).active_bits() <= 24);
    if signed && operands.iter().any(|&operand| ty.element_bits() - env.sign_bits(f, operand) >= 24) || !is_divergent(f)
    {
        return None;
    }
    let b = Builder::before(f, id);
    let (name, result) = (
        if signed { "amdgcn.mul.i24" } else { "amdgcn.mul.u24" },
        if ty.element_bits() > 32 { Type::I64 } else { Type::I32 },
    );
    let lane = |(x, y)| {
        b.resize(
            b.call(name, result, &[x, y].map(|operand| b.resize(operand, Type::I32, signed))),
            ty.scalar_type(),
            signed,
        )
    };
    let lanes: Vec<_> = b.lanes(operands[0]).into_iter().zip(b.lanes(operands[1])).map(lane).collect();
    Some(b.gather(ty, &lanes))
}

/// Does a 64-bit operation in 32 bits if the result fits, and if the casts cost less than that saves.
fn narrow(env: Env, f: &mut Function, id: InstId) -> Option<Value> {
    let inst = Some(&f[id]).filter(|inst| inst.ty.element_bits() == 64)?.clone();
    let [x, y] = [0, 1].map(|index| env.known_bits(f, inst.operand(index)).max());
    let most = if inst.op == Add { x.checked_add(y) } else { x.checked_mul(y) }?;
    let b = (most >> 32 == 0 && (inst.op == Mul || !inst.ty.is_vector())).then(|| Builder::before(f, id))?;
    let [x, y] = [0, 1].map(|index| b.cast(Trunc, inst.operand(index), inst.ty.with_element(Scalar::Int(32))));
    Some(b.cast(ZExt, b.binary(inst.op, x, y), inst.ty))
}

/// `x`, if the value is `min(x - floor(x), the number just below 1)`.
fn fraction_source(env: Env, f: &Function, value: Value) -> Option<Value> {
    let &[difference, limit] =
        ["minnum", "minimumnum", "minimum"].into_iter().find_map(|name| f.call_of(value, name))?
    else {
        return None;
    };
    let is_just_below_one = match f.constants.splat_of(limit)? {
        Value::Float(Scalar::Half, bits) => bits == 0x3bff && env.target.has(Feature::Insts16Bit),
        Value::Float(kind, bits) => kind != Scalar::BFloat && Value::Float(kind, bits + 1).as_f64() == Some(1.0),
        _ => false,
    };
    let (x, floor) = f.binary(difference, FSub)?;
    (is_just_below_one && env.target.major() > 6 && f.call_of(floor, "floor") == Some(&[x])).then_some(x)
}

fn fraction(f: &mut Function, id: InstId, x: Value) -> Value {
    let (ty, flags) = (f[id].ty, f[id].flags & Flags::FAST);
    let b = Builder::before(f, id);
    b.math.set(flags);
    let lanes: Vec<_> = b.lanes(x).into_iter().map(|lane| b.apply("amdgcn.fract", &[lane])).collect();
    b.gather(ty, &lanes)
}

fn fraction_unless_nan(env: Env, f: &mut Function, id: InstId) -> Option<Value> {
    let (test, arms) = (f.definition(f[id].operand(0))?, (f[id].operand(1), f[id].operand(2)));
    let (for_nan, otherwise) = match test.op {
        FCmp(FloatPredicate::Uno) => arms,
        FCmp(FloatPredicate::Ord) => (arms.1, arms.0),
        _ => return None,
    };
    let x = fraction_source(env, f, otherwise).filter(|&x| x == for_nan && x == test.operand(0))?;
    f.float_of(test.operand(1)).is_some_and(|other| !other.is_nan()).then(|| fraction(f, id, x))
}

/// Saves the test for null when a flat pointer is made of the address of an object.
fn cast_without_null(env: Env, f: &mut Function, id: InstId) -> Option<Value> {
    let (source, ty) = (f[id].operand(0), Some(f[id].ty).filter(|ty| !ty.is_vector())?);
    let spaces = [f.type_of(source).address_space()?, ty.address_space()?];
    let is_segment =
        matches!(spaces, [space::FLAT, space::LOCAL | space::PRIVATE] | [space::LOCAL | space::PRIVATE, space::FLAT]);
    let is_valid = match alias::underlying_object(f, source) {
        Value::Global(..) => true,
        Value::Arg(index) if spaces[0] == space::FLAT => f.params[index as usize].attributes.has("nonnull"),
        object => {
            matches!(f.op_of(object), Some(Alloca(_)))
                || spaces[0] != space::FLAT && env.known_bits(f, object).zeros != 0 && object == source
        }
    };
    (is_segment && is_valid).then(|| Builder::before(f, id).call("amdgcn.addrspacecast.nonnull", ty, &[source]))
}

/// Whether a vector is put together from its lanes nearby, so that taking it apart costs nothing.
fn is_assembled(f: &Function, value: Value) -> bool {
    let home = value.inst().map(|id| f.block_of(id));
    let is_near = |value: Value| value.inst().is_none_or(|id| Some(f.block_of(id)) == home);
    let (mut filled, mut at) = (FxHashSet::default(), value);
    while let Some(&[rest, _, Value::Int(_, lane)]) =
        f.definition(at).filter(|inst| inst.op == InsertElement).map(Inst::operands)
    {
        if !is_near(rest) {
            return false;
        }
        filled.insert(lane);
        at = rest;
    }
    let is_shuffled = |(a, b): (Value, Value)| {
        [a, b].into_iter().any(|part| part.is_constant() || part.inst().is_some() && is_near(part))
    };
    filled.len() >= f.type_of(value).lanes() as usize
        || at.is_constant()
        || f.binary(at, ShuffleVector).is_some_and(is_shuffled)
}

/// Splits a phi of a wide vector into phis of at most 32 bits, if most of the phis that it is tied to gain by it.
fn split_phi(f: &mut Function, id: InstId) -> Option<Value> {
    let (Type::Vector(element, lanes @ 2..), 33..) = (f[id].ty, f[id].ty.bits()) else { return None };
    let (mut tied, mut next) = (vec![id], 0);
    while let Some(&phi) = tied.get(next).filter(|_| next < 64) {
        next += 1;
        for other in f[phi]
            .operands()
            .iter()
            .filter_map(|value| value.inst())
            .chain(f.users(phi))
            .filter(|&other| f[other].op == Phi)
        {
            push_new(&mut tied, other);
        }
    }
    let gaining = tied.iter().filter(|&&phi| f[phi].operands().iter().any(|&value| is_assembled(f, value))).count();
    if gaining < (tied.len() * 2).div_ceil(3) {
        return None;
    }
    let per_word = if matches!(element.bits(), 8 | 16) { 32 / element.bits() } else { 1 };
    let packed = lanes / per_word * per_word;
    let slices = (0..packed)
        .step_by(per_word as usize)
        .map(|start| (start, per_word))
        .chain((packed..lanes).map(|start| (start, 1)));
    let (incoming, block, ty): (Vec<_>, _, _) = (f[id].incoming().collect(), f.block_of(id), f[id].ty);
    let mut phis = Vec::new();
    for (start, count) in slices {
        let mut parts: Vec<(Value, BlockId)> = Vec::new();
        for &(value, from) in &incoming {
            let b = {
                let end = f.end_of(from);
                Builder::before(f, end)
            };
            let slice = || {
                if count == 1 {
                    b.extract_at(value, Value::i64(start.into()))
                } else {
                    b.shuffle(value, &(start as i32..).take(count as usize).collect::<Vec<_>>())
                }
            };
            parts.push((parts.iter().find(|part| part.1 == from).map_or_else(slice, |part| part.0), from));
        }
        let slice_type = f.type_of(parts[0].0);
        let position = f.after_phis(block);
        phis.push((start, Builder::at(f, position).phi(slice_type, &parts)));
    }
    let b = {
        let position = f.after_phis(block);
        Builder::at(f, position)
    };
    Some(phis.into_iter().fold(Value::Poison(ty), |vector, (start, phi)| {
        (i64::from(start)..)
            .zip(b.lanes(phi.into()))
            .fold(vector, |vector, (lane, value)| b.insert_at(vector, value, Value::i64(lane)))
    }))
}
