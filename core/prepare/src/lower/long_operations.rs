//! Operations that take a loop or a long sequence: `frem`, and division and conversion of integers over 64 bits.

use crate::prelude::*;
use Opcode::*;

/// Removes as many bits of the quotient per round as one multiplication gets right.
fn float_remainder(b: &Builder, id: InstId, x: Value, y: Value) -> Value {
    use FloatPredicate::*;
    let (ty, flags) = (b.type_of(x), b.f()[id].flags);
    if flags.contains(Flags::AFN) {
        return b.apply("fma", &[b.fneg(b.apply("trunc", &[b.binary(FDiv, x, y)])), y, x]);
    }
    let (wide, bits) = match ty {
        Type::F64 => (Scalar::Double, 26),
        _ => (Scalar::Float, if ty == Type::F32 { 12 } else { 11 }),
    };
    let [size_x, size_y] = [x, y].map(|value| b.apply("fabs", &[value])).map(|size| b.cast(FpExt, size, wide.into()));
    let is_larger = b.fcmp(Ogt, size_x, size_y);
    let join = b.split(id, "frem.done");
    let [start, small, body, last] =
        ["frem.compute", "frem.else", "frem.loop_body", "frem.loop_exit"].map(|name| b.f().insert_block(name, None));
    b.branch(is_larger, start, small);
    b.go_to(Position::End(start));
    let normalized = |value, scale| {
        let parts = b.call("frexp", Type::Pair(wide, Scalar::Int(32)), &[value]);
        let (mantissa, exponent) = (b.member(parts, 0), b.with_int(Sub, b.member(parts, 1), 1));
        (b.apply("ldexp", &[mantissa, Value::i32(scale)]), exponent)
    };
    let ((top, exponent_x), (bottom, exponent_y)) = (normalized(size_x, bits), normalized(size_y, 1));
    let (count, inverse) = (b.sub(exponent_x, exponent_y), b.binary(FDiv, Value::float(wide, 1.0), bottom));
    let goes_on = |count| b.branch(b.icmp(IntPredicate::Sgt, count, Value::i32(bits)), body, last);
    let reduce = |value| {
        let rest = b.apply("fma", &[b.fneg(b.apply("rint", &[b.fmul(value, inverse)])), bottom, value]);
        b.select(b.fcmp(Olt, rest, Value::float(wide, 0.0)), b.binary(FAdd, rest, bottom), rest)
    };
    goes_on(count);
    b.go_to(Position::End(body));
    let (left, rest) = (b.phi(Type::I32, &[(count, start)]), b.phi(wide.into(), &[(top, start)]));
    for (phi, next) in
        [(rest, b.apply("ldexp", &[reduce(rest.into()), Value::i32(bits)])), (left, b.with_int(Sub, left.into(), bits))]
    {
        b.f().add_incoming(phi, next, body);
    }
    goes_on(left.into());
    b.go_to(Position::End(last));
    let [rest, left] = [(top, rest), (count, left)]
        .map(|(first, phi)| b.phi(b.type_of(first), &[(first, start), (phi.into(), body)]).into());
    let rest = reduce(b.apply("ldexp", &[rest, b.with_int(Add, b.with_int(Sub, left, bits), 1)]));
    let reduced = b.apply("copysign", &[b.cast(FpTrunc, b.apply("ldexp", &[rest, exponent_y]), ty), x]);
    b.jump(join);
    b.go_to(Position::End(small));
    let zero = b.apply("copysign", &[Value::zero(ty), x]);
    let unreduced = b.select(b.fcmp(Oeq, size_x, size_y), zero, x);
    b.jump(join);
    b.go_to(Position::Before(id));
    let (result, nan) = (b.phi(ty, &[(unreduced, small), (reduced, last)]).into(), b.float(ty, f64::NAN));
    let result = b.select(b.fcmp(Ueq, y, Value::zero(ty)), nan, result);
    if flags.contains(Flags::NINF) {
        result
    } else {
        b.select(b.fcmp(Ult, b.apply("fabs", &[x]), b.float(ty, f64::INFINITY)), result, nan)
    }
}

/// The size of a number, and a mask of its sign.
fn magnitude(b: &Builder, value: Value, signed: bool) -> (Value, Value) {
    let ty = b.type_of(value);
    let sign = if signed { b.with_int(AShr, value, i64::from(ty.bits()) - 1) } else { Value::zero(ty) };
    (with_sign(b, value, sign), sign)
}

fn with_sign(b: &Builder, value: Value, sign: Value) -> Value {
    if sign.is_zero() { value } else { b.sub(b.xor(value, sign), sign) }
}

/// Long division, a bit per round.
fn divide(b: &Builder, id: InstId, op: Opcode, x: Value, y: Value) -> Value {
    let (ty, head) = (b.type_of(x), b.f().block_of(id));
    let [(x, sign_x), (y, sign_y)] = [x, y].map(|value| magnitude(b, value, matches!(op, SDiv | SRem)));
    let done = b.split(id, "udiv.end");
    let body = b.block("udiv.loop", done);
    b.jump(body);
    b.go_to(Position::End(body));
    let phis =
        [x, Value::zero(ty), Value::i32(ty.bits().into())].map(|first| b.phi(b.type_of(first), &[(first, head)]));
    let [bits, rest, left] = phis.map(Value::from);
    let longer = b.or(b.with_int(Shl, rest, 1), b.with_int(LShr, bits, i64::from(ty.bits()) - 1));
    let fits = b.or(b.icmp(IntPredicate::Slt, rest, Value::zero(ty)), b.icmp(IntPredicate::Uge, longer, y));
    let next = [
        b.or(b.with_int(Shl, bits, 1), b.cast(ZExt, fits, ty)),
        b.select(fits, b.sub(longer, y), longer),
        b.with_int(Add, left, -1),
    ];
    phis.into_iter().zip(next).for_each(|(phi, next)| b.f().add_incoming(phi, next, body));
    b.branch(b.icmp(IntPredicate::Eq, next[2], Value::i32(0)), done, body);
    b.go_to(Position::Before(id));
    match op {
        UDiv => next[0],
        SDiv => with_sign(b, next[0], b.xor(sign_x, sign_y)),
        _ => with_sign(b, next[1], sign_x),
    }
}

/// Converts the top 64 bits, with any bit below them kept as the lowest so that rounding is right.
fn to_float(b: &Builder, value: Value, ty: Type, signed: bool) -> Value {
    let (int, (size, sign)) = (b.type_of(value), magnitude(b, value, signed));
    let zeros = b.cast(Trunc, b.apply("ctlz", &[size, Value::FALSE]), Type::I32);
    let dropped = b.apply("smax", &[b.sub(Value::i32(i64::from(int.bits()) - 64), zeros), Value::i32(0)]);
    let top = b.lshr(size, b.cast(ZExt, dropped, int));
    let is_inexact = b.icmp(IntPredicate::Ne, b.shl(top, b.cast(ZExt, dropped, int)), size);
    let wide = if ty == Type::F64 { ty } else { Type::F32 };
    let rounded = b.cast(UiToFp, b.or(b.cast(Trunc, top, Type::I64), b.cast(ZExt, is_inexact, Type::I64)), wide);
    let result = b.cast(FpTrunc, b.apply("ldexp", &[rounded, dropped]), ty);
    if signed { b.select(b.cast(Trunc, sign, Type::I1), b.fneg(result), result) } else { result }
}

fn to_integer(b: &Builder, value: Value, ty: Type, signed: bool) -> Value {
    let value = b.cast(FpExt, value, Type::F64);
    let size = b.apply("fabs", &[value]);
    let exponent = b.member(b.call("frexp", Type::Pair(Scalar::Double, Scalar::Int(32)), &[size]), 1);
    let shift = b.apply("smax", &[b.with_int(Add, exponent, -64), Value::i32(0)]);
    let top = b.cast(FpToUi, b.apply("ldexp", &[size, b.sub(Value::i32(0), shift)]), Type::I64);
    let result = b.shl(b.cast(ZExt, top, ty), b.cast(ZExt, shift, ty));
    if signed {
        with_sign(b, result, b.cast(SExt, b.fcmp(FloatPredicate::Olt, value, Value::zero(Type::F64)), ty))
    } else {
        result
    }
}

pub fn expand(_: Env, f: &mut Function) {
    let is_long = |&id: &InstId| match f[id].op {
        FRem => f[id].ty.element_bits() <= 64,
        UDiv | SDiv | URem | SRem | FpToUi | FpToSi => f[id].ty.element_bits() > 64,
        UiToFp | SiToFp => f.type_of(f[id].operand(0)).element_bits() > 64,
        _ => false,
    };
    for id in f.all_insts().filter(is_long).collect::<Vec<_>>() {
        let (inst, b) = (f[id].clone(), &Builder::before(f, id));
        let (operands, ty): (Vec<_>, _) =
            (inst.operands().iter().map(|&operand| b.lanes(operand)).collect(), inst.ty.scalar_type());
        let lane = |(lane, &x): (usize, &Value)| match inst.op {
            FRem => float_remainder(b, id, x, operands[1][lane]),
            UiToFp | SiToFp => to_float(b, x, ty, inst.op == SiToFp),
            FpToUi | FpToSi => to_integer(b, x, ty, inst.op == FpToSi),
            op => divide(b, id, op, x, operands[1][lane]),
        };
        let result = b.gather(inst.ty, &operands[0].iter().enumerate().map(lane).collect::<Vec<_>>());
        f.replace(id, result);
    }
}
