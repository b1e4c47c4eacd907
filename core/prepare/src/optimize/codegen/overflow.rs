//! Joins an addition or subtraction with the comparison that asks whether it wrapped around.

use crate::prelude::*;
use IntPredicate::*;
use Opcode::*;

/// The operation whose carry a comparison computes, the intrinsic for both, and its arguments.
fn find(f: &Function, compare: InstId) -> Option<(InstId, &'static str, [Value; 2])> {
    let (ICmp(predicate), &[a, b]) = (f[compare].op, f[compare].operands()) else { return None };
    let (predicate, a, b) = if predicate == Ugt { (Ult, b, a) } else { (predicate, a, b) };
    let bits = Some(f.type_of(a)).filter(|&ty| ty == Type::I32 || ty == Type::I64)?.bits();
    let user = |op, x: Value, y: Value| {
        f.users(if x.is_constant() { y } else { x })
            .take(32)
            .find(|&user| f.binary(user.into(), op) == Some((x, y)) && f.use_count(user) > 0)
    };
    let carry = match (predicate, f.binary(a, Add), b.signed()) {
        (Ult, Some((x, y)), _) if b == x || b == y => a.inst().filter(|&sum| f.use_count(sum) > 1),
        (Eq, Some((_, Value::Int(_, 1))), Some(0)) => a.inst().filter(|&sum| f.use_count(sum) > 1),
        (Eq, _, Some(-1)) => user(Add, a, Value::int(bits, 1)),
        (Ne, _, Some(0)) => user(Add, a, Value::int(bits, -1)),
        _ => None,
    };
    carry.map(|sum| (sum, "uadd.with.overflow", [f[sum].operand(0), f[sum].operand(1)]))
}

pub fn combine(f: &mut Function, compare: InstId) -> bool {
    let Some((sum, name, arguments)) = find(f, compare).filter(|&(sum, ..)| f.block_of(sum) == f.block_of(compare))
    else {
        return false;
    };
    let (first, ty) = (if f.rank(sum) < f.rank(compare) { sum } else { compare }, Scalar::Int(f[sum].ty.bits() as u16));
    let b = Builder::before(f, first);
    let both = b.call(name, Type::Pair(ty, Scalar::Int(1)), &arguments);
    let (value, carry) = (b.member(both, 0), b.member(both, 1));
    f.replace(sum, value);
    f.replace(compare, carry);
    true
}
