//! Quotients and square roots that may be less than exact, from the hardware's approximations.

use crate::Denormals;
use crate::prelude::*;

const LEAST_NORMAL: Value = Value::Float(Scalar::Float, 0x0080_0000);

fn f32(value: f64) -> Value {
    Value::float(Scalar::Float, value)
}

fn ignores_denormals(env: Env, f: &Function, value: Value) -> bool {
    let is_normal = match f.definition(value) {
        Some(inst) if inst.op == Opcode::FpExt => f.type_of(inst.operand(0)).element() == Some(Scalar::Half),
        Some(inst) => {
            matches!(inst.op, Opcode::UiToFp | Opcode::SiToFp)
                || matches!(inst.intrinsic(), Some("sqrt" | "amdgcn.frexp.mant"))
        }
        None => {
            matches!(value, Value::Arg(index) if f.params[index as usize].attributes.text("nofpclass").is_some_and(|classes| classes.split(' ').any(|class| class == "sub")))
        }
    };
    is_normal || env.settings.f32_denormals.1 == Denormals::Flush
}

fn mantissa_and_exponent(env: Env, b: &Builder, value: Value) -> (Value, Value) {
    let parts = b.call("frexp", Type::Pair(Scalar::Float, Scalar::Int(32)), &[value]);
    let mantissa = b.member(parts, 0);
    (
        mantissa,
        if env.target.major() == 6 { b.call("amdgcn.frexp.exp", Type::I32, &[value]) } else { b.member(parts, 1) },
    )
}

fn reciprocal(env: Env, b: &Builder, value: Value) -> Value {
    if env.settings.flushes_f32() || b.math.get().contains(Flags::AFN) {
        return b.apply("amdgcn.rcp", &[value]);
    }
    let (mantissa, exponent) = mantissa_and_exponent(env, b, value);
    let negated = b.sub(Value::i32(0), exponent);
    b.apply("ldexp", &[b.apply("amdgcn.rcp", &[mantissa]), negated])
}

fn inverse_root(env: Env, b: &Builder, value: Value, sign: f64, is_loose: bool) -> Value {
    if is_loose || ignores_denormals(env, &b.f(), value) {
        let root = b.apply("amdgcn.rsq", &[value]);
        return if sign < 0.0 { b.fneg(root) } else { root };
    }
    let is_tiny = b.fcmp(FloatPredicate::Olt, value, LEAST_NORMAL);
    let root = b.apply("amdgcn.rsq", &[b.fmul(value, b.select(is_tiny, f32(16_777_216.0), f32(1.0)))]);
    b.fmul(root, b.select(is_tiny, f32(4096.0 * sign), f32(sign)))
}

/// Refines the approximation with one step of third order.
fn inverse_root_f64(b: &Builder, value: Value, sign: f64) -> Value {
    const ZERO_OR_INFINITY: i64 = 0x260;
    let number = |value| Value::float(Scalar::Double, value);
    let rough = b.apply("amdgcn.rsq", &[value]);
    let is_special = if b.math.get().contains(Flags::NINF) {
        b.fcmp(FloatPredicate::Oeq, value, number(0.0))
    } else {
        b.call("is.fpclass", Type::I1, &[value, Value::i32(ZERO_OR_INFINITY)])
    };
    let product = b.fmul(b.select(is_special, rough, value), b.fneg(rough));
    let error = b.apply("fma", &[product, rough, number(1.0)]);
    let scaled = b.fmul(error, if sign < 0.0 { b.fneg(rough) } else { rough });
    let series = b.apply("fma", &[error, number(0.375), number(0.5)]);
    b.apply("fma", &[scaled, series, if sign < 0.0 { b.fneg(rough) } else { rough }])
}

fn divide_lane(env: Env, b: &Builder, x: Value, y: Value, accuracy: f32) -> Option<Value> {
    let flags = b.math.get();
    if let Some(sign @ (1.0 | -1.0)) = x.as_f64() {
        return Some(reciprocal(env, b, if sign < 0.0 { b.fneg(y) } else { y }));
    } else if flags.contains(Flags::ARCP) {
        return Some(b.fmul(x, reciprocal(env, b, y)));
    } else if accuracy >= 2.5 && env.settings.flushes_f32() {
        return Some(b.apply("amdgcn.fdiv.fast", &[x, y]));
    } else if env.target.major() == 6
        && !env.target.has(Feature::FastFmaf)
        && !flags.contains(Flags::NNAN | Flags::NINF)
    {
        return None;
    }
    let (mantissa_y, exponent_y) = mantissa_and_exponent(env, b, y);
    let inverse = b.apply("amdgcn.rcp", &[mantissa_y]);
    let (mantissa_x, exponent_x) = mantissa_and_exponent(env, b, x);
    Some(b.apply("ldexp", &[b.fmul(mantissa_x, inverse), b.sub(exponent_x, exponent_y)]))
}

pub fn divide(env: Env, f: &mut Function, id: InstId) -> Option<Value> {
    let inst = f[id].clone();
    let (accuracy, is_double) = (inst.fpmath().unwrap_or(0.0), inst.ty.element() == Some(Scalar::Double));
    let root = f.definition(inst.operand(1)).filter(|root| {
        let is_loose = is_double || root.flags.contains(Flags::AFN) || root.fpmath() >= Some(1.0);
        root.intrinsic() == Some("sqrt")
            && f.use_count(inst.operand(1)) == 1
            && (root.flags & inst.flags).contains(Flags::CONTRACT)
            && is_loose
    });
    let root = root.map(|root| (root.operand(0), root.flags));
    let applies = match inst.ty.element()? {
        Scalar::Double => root.is_some() && matches!(f.float_of(inst.operand(0)), Some(1.0 | -1.0)),
        element => element == Scalar::Float && accuracy >= 1.0 && (root.is_some() || !inst.flags.contains(Flags::AFN)),
    };
    let b = applies.then(|| Builder::before(f, id))?;
    let (tops, bottoms, radicands) =
        (b.lanes(inst.operand(0)), b.lanes(inst.operand(1)), root.map(|(radicand, _)| b.lanes(radicand)));
    let lane = |(lane, (x, y)): (usize, (Value, Value))| match (x.as_f64(), &radicands, root) {
        (Some(sign @ (1.0 | -1.0)), Some(radicands), Some((_, flags))) => {
            b.math.set((inst.flags | flags) & Flags::FAST);
            if is_double {
                inverse_root_f64(&b, radicands[lane], sign)
            } else {
                inverse_root(env, &b, radicands[lane], sign, (inst.flags & flags).contains(Flags::AFN))
            }
        }
        _ => {
            b.math.set(inst.flags & Flags::FAST);
            divide_lane(env, &b, x, y, accuracy).unwrap_or_else(|| b.binary(Opcode::FDiv, x, y))
        }
    };
    let lanes: Vec<_> = tops.into_iter().zip(bottoms).enumerate().map(lane).collect();
    Some(b.gather(inst.ty, &lanes))
}

pub fn square_root(env: Env, f: &mut Function, id: InstId) -> Option<Value> {
    let (ty, value, accuracy) = (f[id].ty, f[id].operand(0), f[id].fpmath()?);
    let is_direct = ignores_denormals(env, f, value);
    if ty.element() != Some(Scalar::Float)
        || f[id].flags.contains(Flags::AFN)
        || accuracy < if is_direct { 1.0 } else { 2.0 }
    {
        return None;
    }
    let b = Builder::before(f, id);
    let scaled = |value| {
        let is_tiny = b.fcmp(FloatPredicate::Olt, value, LEAST_NORMAL);
        let scale = |value, by| b.apply("ldexp", &[value, b.select(is_tiny, Value::i32(by), Value::i32(0))]);
        scale(b.apply("amdgcn.sqrt", &[scale(value, 32)]), -16)
    };
    let lanes: Vec<_> = b
        .lanes(value)
        .into_iter()
        .map(|lane| if is_direct { b.apply("amdgcn.sqrt", &[lane]) } else { scaled(lane) })
        .collect();
    Some(b.gather(ty, &lanes))
}
