//! Finds a value, constant or existing, that an instruction is equal to.

use crate::{Denormals, prelude::*};
use Opcode::*;

/// The one value that a phi has apart from itself, poison and, if `skip_undef`, `undef`.
pub fn phi_value(f: &Function, phi: InstId, skip_undef: bool, is_available: &dyn Fn(InstId) -> bool) -> Option<Value> {
    let is_skipped = |value: Value| matches!(value, Value::Poison(_)) || skip_undef && value.is_undefined();
    let operands = f[phi].operands();
    let mut values = operands.iter().copied().filter(|&value| value != phi.into() && !is_skipped(value));
    let Some(common) = values.next() else {
        let undef = Value::Undef(f[phi].ty);
        return Some(if operands.contains(&undef) { undef } else { Value::Poison(f[phi].ty) });
    };
    let has_gaps = operands.iter().any(|&value| is_skipped(value));
    // An undefined entry may not be replaced by something that could be poison.
    let may_add_poison = !common.is_constant() && skip_undef && operands.contains(&Value::Undef(f[phi].ty));
    (values.all(|value| value == common) && !may_add_poison && (!has_gaps || common.inst().is_none_or(is_available)))
        .then_some(common)
}

/// What a simplification yields, before a splat is made of it.
enum Simpler {
    Same(Value),
    Int(i64),
}
use Simpler::{Int, Same};

pub fn simplify(env: Env, f: &mut Function, id: InstId, tree: Option<&Dominators>) -> Option<Value> {
    if f[id].ty == Type::Void {
        return None;
    }
    if f[id].operands().iter().all(|operand| operand.is_constant()) && !f[id].operands().is_empty() {
        let inst = f[id].clone();
        if let Some(constant) = fold::fold(&mut f.constants, &inst) {
            return Some(constant);
        }
    }
    let ty = f[id].ty;
    match (f[id].intrinsic(), f[id].operands()) {
        (Some("canonicalize"), &[value]) if value.is_constant() => return canonical(env, f, value),
        (Some("powi"), &[_, exponent]) if exponent.is_zero() => {
            return Some(f.constants.splat(ty, Value::float(ty.element()?, 1.0)));
        }
        _ => {}
    }
    Some(match simpler(env, f, id, tree)? {
        Same(value) => value,
        Int(value) => f.constants.int(ty, value.into()),
    })
    .filter(|&value| value != id.into())
}

/// A constant with its denormals flushed if the mode says so. NaNs are left to the selector.
fn canonical(env: Env, f: &mut Function, value: Value) -> Option<Value> {
    let ty = f.type_of(value);
    let (results, inputs) =
        if ty.element() == Some(Scalar::Float) { env.settings.f32_denormals } else { env.settings.f64_denormals };
    let lane = |index| match if ty.is_vector() { f.constants.member(value, index, ty.scalar_type())? } else { value } {
        Value::Undef(ty) => Some(Value::zero(ty)),
        lane @ Value::Poison(_) => Some(lane),
        lane => match lane.as_f64().filter(|number| !number.is_nan())? {
            number
                if number.abs() >= fold::least_normal(lane)
                    || (results, inputs) == (Denormals::Keep, Denormals::Keep)
                    || number == 0.0 =>
            {
                Some(lane)
            }
            number => (inputs == Denormals::Flush || (results, inputs) == (Denormals::Flush, Denormals::Keep))
                .then_some(Value::float(ty.element()?, 0f64.copysign(number))),
        },
    };
    let lanes: Vec<_> = (0..ty.lanes() as usize).map(lane).collect::<Option<_>>()?;
    Some(if ty.is_vector() { f.constants.members(ty, lanes) } else { lanes[0] })
}

fn simpler(env: Env, f: &Function, id: InstId, tree: Option<&Dominators>) -> Option<Simpler> {
    let inst = &f[id];
    let (op, ty) = (inst.op, inst.ty);
    match (op, inst.operands()) {
        (_, [Value::Poison(_), _] | [_, Value::Poison(_)]) if op.is_binary() || op.is_compare() => {
            Some(Same(Value::Poison(ty)))
        }
        (_, &[a, b]) if op.is_int_binary() => {
            int_binary(env, f, inst, a, b).or_else(|| int_binary(env, f, op.is_commutative().then_some(inst)?, b, a))
        }
        (_, &[a, b]) if op.is_float_binary() => float_binary(f, inst, a, b)
            .or_else(|| float_binary(f, op.is_commutative().then_some(inst)?, b, a))
            .map(Same),
        (ICmp(predicate), &[a, b]) if a.is_constant() => compare(env, f, predicate.swapped(), b, a),
        (ICmp(predicate), &[a, b]) => compare(env, f, predicate, a, b),
        (FCmp(FloatPredicate::False), _) => Some(Int(0)),
        (FCmp(FloatPredicate::True), _) => Some(Int(1)),
        (FCmp(predicate), &[a, b]) if a.is_undefined() || b.is_undefined() => Some(Int(predicate as i64 >> 3)),
        (FCmp(predicate), &[a, b]) if a == b && matches!(predicate as u8 & 9, 0 | 9) => Some(Int(predicate as i64 & 1)),
        (FNeg, &[value]) => f.unary(value, FNeg).map(Same),
        (Select, &[condition, a, b]) => select(f, condition, a, b).map(Same),
        (Phi, _) => {
            let in_entry = |value| f.block_of(value) == f.entry();
            phi_value(f, id, true, &|value| tree.map_or(in_entry(value), |tree| tree.precedes(f, value, id))).map(Same)
        }
        (BitCast, &[value]) if f.type_of(value) == ty => Some(Same(value)),
        (_, &[value]) if op.is_cast() => {
            let inner = f.definition(value).filter(|inner| inner.op.is_cast() && f.type_of(inner.operand(0)) == ty)?;
            let is_lossless = matches!(
                (inner.op, op),
                (BitCast, BitCast) | (ZExt | SExt, Trunc) | (FpExt, FpTrunc) | (AddrSpaceCast, AddrSpaceCast)
            ) || matches!((inner.op, op), (PtrToInt, IntToPtr) | (IntToPtr, PtrToInt))
                && inner.ty.bits() >= ty.bits();
            is_lossless.then_some(Same(inner.operand(0)))
        }
        (GetElementPtr(_), &[base, ref indices @ ..]) if f.type_of(base) == ty => {
            (base.is_undefined() || indices.iter().all(|index| index.is_zero())).then_some(Same(base))
        }
        (ExtractElement, &[_, index]) if index.is_undefined() => Some(Same(Value::Poison(ty))),
        (ExtractElement, &[vector, _]) if vector.is_constant() => f.constants.splat_of(vector).map(Same),
        (ExtractElement, &[vector, index]) => match f.definition(vector).filter(|insert| insert.op == InsertElement) {
            Some(insert) if insert.operand(2) == index => Some(Same(insert.operand(1))),
            _ => lane_value(f, vector, index.unsigned()?).map(Same),
        },
        (InsertElement, &[vector, element, index]) => match index.unsigned() {
            _ if index.is_undefined() => Some(Same(Value::Poison(ty))),
            Some(lane) if lane >= ty.lanes().into() => Some(Same(Value::Poison(ty))),
            _ => (matches!(element, Value::Poison(_)) || f.binary(element, ExtractElement) == Some((vector, index)))
                .then_some(Same(vector)),
        },
        (ShuffleVector, _) if inst.indices().iter().all(|&lane| lane < 0) => Some(Same(Value::Poison(ty))),
        (ShuffleVector, _) => {
            let (root, _) = shuffled_lane(f, id.into(), 0, 3).filter(|&(root, _)| f.type_of(root) == ty)?;
            (0..ty.lanes()).all(|lane| shuffled_lane(f, id.into(), lane, 3) == Some((root, lane))).then_some(Same(root))
        }
        (ExtractValue, &[whole]) => {
            let inserts =
                std::iter::successors(f.definition(whole), |insert| f.definition(*insert.operands().first()?));
            let overlaps = |insert: &&Inst| insert.indices().iter().zip(inst.indices()).all(|(a, b)| a == b);
            let insert = inserts.take_while(|insert| insert.op == InsertValue).find(overlaps)?;
            (insert.indices() == inst.indices()).then_some(Same(insert.operand(1)))
        }
        (InsertValue, &[whole, part]) => {
            let is_own_part = f.definition(part).is_some_and(|part| {
                part.op == ExtractValue && part.operand(0) == whole && part.indices() == inst.indices()
            });
            (matches!(part, Value::Poison(_)) || is_own_part).then_some(Same(whole))
        }
        (Freeze, &[value]) => is_well_defined(f, value).then_some(Same(value)),

        (Intrinsic, arguments) => intrinsic(f, inst.intrinsic()?, arguments).map(Same),
        _ => None,
    }
}

/// Whether a value is known to be neither `undef` nor poison.
pub fn is_well_defined(f: &Function, value: Value) -> bool {
    match value {
        Value::Arg(index) => f.params[index as usize].attributes.has("noundef"),
        Value::Inst(id) => f[id].op == Freeze || f[id].flags.contains(Flags::NOUNDEF),
        _ => !value.is_undefined() && !matches!(value, Value::Const(_)),
    }
}

/// The vector, no shuffle itself, and the lane from which a shuffle's lane comes.
fn shuffled_lane(f: &Function, vector: Value, lane: u32, depth: u32) -> Option<(Value, u32)> {
    let Some(shuffle) = f.definition(vector).filter(|inst| inst.op == ShuffleVector) else {
        return Some((vector, lane));
    };
    let (from, count) = (u32::try_from(shuffle.indices()[lane as usize]).ok()?, f.type_of(shuffle.operand(0)).lanes());
    shuffled_lane(f, shuffle.operand((from / count) as usize), from % count, depth.checked_sub(1)?)
}

fn lane_value(f: &Function, mut vector: Value, mut lane: u64) -> Option<Value> {
    let element = f.type_of(vector).scalar_type();
    for _ in 0..256 {
        if lane >= f.type_of(vector).lanes().into() {
            return Some(Value::Poison(element));
        }
        let Some(inst) = f.definition(vector) else { return f.constants.member(vector, lane as usize, element) };
        match (inst.op, inst.operands()) {
            (InsertElement, &[_, value, index]) if index.unsigned()? == lane => return Some(value),
            (InsertElement, &[rest, ..]) => vector = rest,
            (ShuffleVector, &[a, b]) => {
                let (from, count) = (inst.indices()[lane as usize] as u64, f.type_of(a).lanes().into());
                (vector, lane) = if from < count { (a, from) } else { (b, from - count) };
            }
            _ => break,
        }
    }
    None
}

fn int_binary(env: Env, f: &Function, inst: &Inst, a: Value, b: Value) -> Option<Simpler> {
    let (op, bits) = (inst.op, inst.ty.element_bits());
    let other_in = |value, op, known: Value| {
        f.binary(value, op).and_then(|(x, y)| if x == known { Some(y) } else { (y == known).then_some(x) })
    };
    let is_complement = f.complement_of(a) == Some(b);
    Some(match (op, f.int_of(b)) {
        (Add | Sub | Xor, _) if b.is_undefined() => Same(b),
        (Mul | And, _) if b.is_undefined() => Int(0),
        (Or, _) if b.is_undefined() => Int(-1),
        (_, _) if b.is_undefined() => Same(Value::Poison(inst.ty)),
        (UDiv | SDiv | URem | SRem, Some(0)) => Same(Value::Poison(inst.ty)),
        (Shl | LShr | AShr, Some(_)) if f.uint_of(b)? >= bits.into() => Same(Value::Poison(inst.ty)),
        (Sub, _) if a.is_undefined() => Same(a),
        (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, _) if a.is_zero() || a.is_undefined() => Int(0),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(0)) | (Mul | UDiv | SDiv, Some(1)) | (And, Some(-1)) => Same(a),
        (Mul | And, Some(0)) | (URem | SRem, Some(1)) | (SRem, Some(-1)) => Int(0),
        (Or, Some(-1)) => Int(-1),
        (And | Or, _) if a == b => Same(a),
        (Sub | Xor | URem | SRem, _) if a == b => Int(0),
        (UDiv | SDiv, _) if a == b => Int(1),
        (And, _) if is_complement => Int(0),
        (Or | Xor | Add, _) if is_complement => Int(-1),
        (And, _) if other_in(a, Or, b).is_some() => Same(b),
        (Or, _) if other_in(a, And, b).is_some() => Same(b),
        (And | Or, _) if other_in(a, op, b).is_some() => Same(a),
        (Xor, _) => Same(other_in(a, Xor, b)?),
        (Sub, _) => Same(other_in(a, Add, b).or_else(|| f.binary(b, Sub).filter(|&(x, _)| x == a).map(|(_, y)| y))?),
        (Add, Some(constant))
            if f.binary(a, Add).is_some_and(|(_, c)| f.int_of(c) == Some(constant.wrapping_neg())) =>
        {
            Same(f.binary(a, Add)?.0)
        }
        (Add, _) => Same(f.binary(a, Sub).filter(|&(_, y)| y == b)?.0),
        (And, Some(mask)) => {
            // llc looks at known bits only behind a shift.
            f.definition(a).filter(|shift| matches!(shift.op, Shl | LShr) && f.int_of(shift.operand(1)).is_some())?;
            let (op, amount) =
                f.definition(a).map(|shift| (shift.op, f.uint_of(shift.operand(1)).unwrap_or(0).min(63)))?;
            let possible = if op == Shl { low_bits(bits) << amount & low_bits(bits) } else { low_bits(bits) >> amount };
            (possible & !(mask as u64) == 0).then_some(Same(a))?
        }
        (AShr, _) if f.int_of(a) == Some(-1) => Same(a),
        (LShr | AShr | Shl, _) => {
            let (inner, needed) = match op {
                Shl => (f.binary(a, LShr).or(f.binary(a, AShr)), Flags::EXACT),
                _ => (f.binary(a, Shl), if op == LShr { Flags::NUW } else { Flags::NSW }),
            };
            Same(inner.filter(|&(_, amount)| amount == b && f.flags_of(a).contains(needed))?.0)
        }
        (UDiv | URem, Some(_)) if env.known_bits(f, a).max() < f.uint_of(b)? => {
            if op == URem {
                Same(a)
            } else {
                Int(0)
            }
        }
        _ => return None,
    })
}

fn float_binary(f: &Function, inst: &Inst, a: Value, b: Value) -> Option<Value> {
    let has = |flags| inst.flags.contains(flags);
    match (inst.op, f.float_of(b)) {
        (FAdd, Some(zero @ 0.0)) if zero.is_sign_negative() || has(Flags::NSZ) => Some(a),
        (FSub, Some(zero @ 0.0)) if zero.is_sign_positive() || has(Flags::NSZ) => Some(a),
        (FMul | FDiv, Some(1.0)) => Some(a),
        (FMul, Some(0.0)) if has(Flags::NNAN | Flags::NSZ) => Some(Value::zero(inst.ty)),
        (FSub, _) if a == b && has(Flags::NNAN) => Some(Value::zero(inst.ty)),
        (FSub, _) if f.float_of(a).is_some_and(|zero| zero == 0.0 && zero.is_sign_negative()) => {
            f.unary(b, FNeg).or(f.binary(b, FSub).filter(|&(zero, _)| zero == a).map(|(_, x)| x))
        }
        _ => None,
    }
}

fn compare(env: Env, f: &Function, predicate: IntPredicate, a: Value, b: Value) -> Option<Simpler> {
    use IntPredicate::*;
    let bits = f.type_of(a).element_bits();
    if a == b || b.is_undefined() {
        return Some(Int(fold::compare_ints(predicate, 1, 0, 0).into()));
    }
    let constant = f.uint_of(b)?;
    let truth = f.unary(a, ZExt).filter(|&source| f.type_of(source).element_bits() == 1).or((bits == 1).then_some(a));
    if let Some(truth) = truth.filter(|_| matches!((predicate, constant), (Ne, 0) | (Eq, 1))) {
        return Some(Same(truth));
    }
    // llc reasons from the range of one operation, not from its operands.
    let is_bounded = f.definition(a).is_some_and(|inst| match inst.op {
        And | Or | LShr | URem | UDiv => f.int_of(inst.operand(1)).is_some(),
        op => op == ZExt || op == Intrinsic || inst.range().is_some(),
    });
    let known = if is_bounded { env.known_bits(f, a) } else { Bits { zeros: 0, ones: 0, width: bits } };
    let (low, high) = known.signed_range();
    let (low, high) = if predicate.is_signed() {
        (low as u64 & low_bits(bits), high as u64 & low_bits(bits))
    } else {
        (known.ones, known.max())
    };
    let [at_low, at_high] = [low, high].map(|bound| fold::compare_ints(predicate, bits, bound, constant));
    let is_decided = if matches!(predicate, Eq | Ne) { constant < low || constant > high } else { at_low == at_high };
    is_decided.then_some(Int(at_low.into()))
}

fn select(f: &Function, condition: Value, a: Value, b: Value) -> Option<Value> {
    match (
        f.uint_of(condition),
        f.binary(condition, ICmp(IntPredicate::Eq)),
        f.binary(condition, ICmp(IntPredicate::Ne)),
    ) {
        (Some(bit), ..) => Some(if bit != 0 { a } else { b }),
        _ if matches!(condition, Value::Poison(_)) => Some(Value::Poison(f.type_of(a))),
        _ if condition.is_undefined() => Some(if b.is_constant() { b } else { a }),
        _ if a == b || matches!(b, Value::Poison(_)) => Some(a),
        _ if matches!(a, Value::Poison(_)) => Some(b),
        _ if (a, b) == (Value::TRUE, Value::FALSE) => Some(condition),
        (_, Some(pair), _) if (pair == (a, b) || pair == (b, a)) && f.type_of(a).is_int() => Some(b),
        (_, _, Some(pair)) if (pair == (a, b) || pair == (b, a)) && f.type_of(a).is_int() => Some(a),
        _ => None,
    }
}

const ROUNDINGS: [&str; 7] = ["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"];

/// An integer minimum or maximum whose outcome is plain from `a`.
fn extreme(f: &Function, name: &str, a: Value, b: Value) -> Option<Value> {
    let (bits, is_max, signed) = (f.type_of(a).element_bits(), name.ends_with('x'), name.starts_with('s'));
    let opposite = [["umax", "umin"], ["smax", "smin"]][usize::from(signed)][usize::from(is_max)];
    if a == b || f.call_of(a, name).is_some_and(|inner| inner.contains(&b)) {
        return Some(a);
    }
    if f.call_of(a, opposite).is_some_and(|inner| inner.contains(&b)) {
        return Some(b);
    }
    // In this order, a larger number wins.
    let rank = |value| {
        Some((f.uint_of(value)? ^ u64::from(signed) << (bits - 1) ^ if is_max { 0 } else { u64::MAX }) & low_bits(bits))
    };
    let inner = |name| f.call_of(a, name).and_then(|inner| rank(inner[1]));
    match rank(b)? {
        own if own == 0 || inner(name).is_some_and(|inner| inner >= own) => Some(a),
        own => (own == low_bits(bits) || inner(opposite).is_some_and(|inner| inner <= own)).then_some(b),
    }
}

fn intrinsic(f: &Function, name: &str, arguments: &[Value]) -> Option<Value> {
    match (name, arguments) {
        ("fabs", &[a])
            if f.op_of(a) == Some(UiToFp)
                || f.binary(a, FMul).is_some_and(|(x, y)| x == y) && f.flags_of(a).contains(Flags::NNAN) =>
        {
            Some(a)
        }
        (_, &[a]) if ROUNDINGS.contains(&name) => (matches!(f.op_of(a), Some(UiToFp | SiToFp))
            || ROUNDINGS.iter().any(|inner| f.call_of(a, inner).is_some()))
        .then_some(a),
        ("usub.sat" | "ssub.sat", &[a, b]) if a == b || a.is_zero() && name == "usub.sat" => {
            Some(Value::zero(f.type_of(a)))
        }
        ("umin" | "umax" | "smin" | "smax", &[a, b]) => extreme(f, name, a, b).or_else(|| extreme(f, name, b, a)),
        ("uadd.sat" | "sadd.sat", &[a, b]) if a.is_zero() => Some(b),
        ("fshl" | "fshr", &[a, b, amount])
            if f.uint_of(amount).is_some_and(|amount| amount % u64::from(f.type_of(a).element_bits()) == 0) =>
        {
            Some(if name == "fshl" { a } else { b })
        }
        ("fabs" | "canonicalize", &[a]) | ("abs", &[a, _]) => f.call_of(a, name).map(|_| a),
        ("powi", &[a, Value::Int(_, 1)]) => Some(a),
        ("bswap" | "bitreverse", &[a]) => f.call_of(a, name).map(|inner| inner[0]),
        ("minnum" | "maxnum" | "minimum" | "maximum" | "copysign", &[a, b]) if a == b => Some(a),
        ("minnum" | "maxnum" | "minimum" | "maximum", &[a, b] | &[b, a]) if b.is_undefined() => Some(a),
        ("uadd.sat" | "sadd.sat" | "usub.sat" | "ssub.sat" | "ldexp", &[a, b]) => b.is_zero().then_some(a),
        _ => None,
    }
}
