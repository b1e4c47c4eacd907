//! Integer division of at most 32 significant bits, from a floating-point reciprocal.

use crate::prelude::*;
use Opcode::*;

#[derive(Clone, Copy)]
struct Division {
    signed: bool,
    wants_quotient: bool,
    multiply_add: &'static str,
}

/// Whether the selector has something better: for a constant, or a power of two.
fn is_special(env: Env, f: &Function, divisor: Value) -> bool {
    let is_power = |value: Value| f.uint_of(value).is_some_and(|value| value & value.wrapping_sub(1) == 0);
    let bits = f.type_of(divisor).element_bits();
    if divisor.is_constant() {
        bits <= 32 || is_power(divisor)
    } else {
        f.binary(divisor, Shl).is_some_and(|(base, _)| base.is_constant() && env.is_power_of_two_or_zero(f, base))
    }
}

impl Division {
    fn significant_bits(self, env: Env, f: &Function, operands: [Value; 2]) -> u32 {
        let bits = |value| {
            if self.signed {
                f.type_of(value).bits() + 1 - env.sign_bits(f, value)
            } else {
                env.known_bits(f, value).active_bits()
            }
        };
        bits(operands[0]).max(bits(operands[1]))
    }

    /// A `float` holds the operands exactly, so its quotient is off by one at most.
    fn of_24_bits(self, b: &Builder, operands: [Value; 2], bits: u32) -> Value {
        let [x, y] = operands.map(|operand| b.cast(Trunc, operand, Type::I32));
        let unit = if self.signed { b.with_int(Or, b.with_int(AShr, b.xor(x, y), 30), 1) } else { Value::i32(1) };
        let [float_x, float_y] =
            [x, y].map(|operand| b.cast(if self.signed { SiToFp } else { UiToFp }, operand, Type::F32));
        let estimate = b.apply("trunc", &[b.fmul(float_x, b.apply("amdgcn.rcp", &[float_y]))]);

        let rest = b.apply(self.multiply_add, &[b.fneg(estimate), float_y, float_x]);
        let whole = b.cast(if self.signed { FpToSi } else { FpToUi }, estimate, Type::I32);
        let is_short = b.fcmp(FloatPredicate::Oge, b.apply("fabs", &[rest]), b.apply("fabs", &[float_y]));
        let quotient = b.add(whole, b.select(is_short, unit, Value::i32(0)));
        let result = if self.wants_quotient { quotient } else { b.sub(x, b.mul(quotient, y)) };

        let unused = 32 - i64::from(bits);
        match bits {
            0 => result,
            _ if self.signed => b.with_int(AShr, b.with_int(Shl, result, unused), unused),
            _ => b.with_int(And, result, low_bits(bits) as i64),
        }
    }

    /// One round of Newton's method on the reciprocal leaves a quotient that is at most two too small.
    fn of_32_bits(self, env: Env, b: &Builder, operands: [Value; 2]) -> Value {
        let high_half = |x, y| {
            let product = b.mul(b.cast(ZExt, x, Type::I64), b.cast(ZExt, y, Type::I64));
            b.cast(Trunc, b.with_int(LShr, product, 32), Type::I32)
        };
        let sign_of = |value| {
            let bits = env.known_bits(&b.f(), value);
            if bits.is_negative() || bits.is_non_negative() {
                Value::i32(-i64::from(bits.is_negative()))
            } else {
                b.with_int(AShr, value, 31)
            }
        };
        let ([mut x, mut y], mut sign) = (operands, None);
        if self.signed {
            let (sign_x, sign_y) = (sign_of(x), sign_of(y));
            sign = Some(if self.wants_quotient { b.xor(sign_x, sign_y) } else { sign_x });
            (x, y) = (b.add(x, sign_x), b.add(y, sign_y));
            (x, y) = (b.xor(x, sign_x), b.xor(y, sign_y));
        }
        let below_2_32 = Value::Float(Scalar::Float, 0x4f7f_fffe);
        let inverse =
            b.cast(FpToUi, b.fmul(b.apply("amdgcn.rcp", &[b.cast(UiToFp, y, Type::F32)]), below_2_32), Type::I32);
        let inverse = b.add(inverse, high_half(inverse, b.mul(b.sub(Value::i32(0), y), inverse)));
        let mut quotient = high_half(x, inverse);
        let mut rest = b.sub(x, b.mul(quotient, y));
        for is_last in [false, true] {
            let is_short = b.icmp(IntPredicate::Uge, rest, y);
            if self.wants_quotient {
                quotient = b.select(is_short, b.with_int(Add, quotient, 1), quotient);
            }
            if !(self.wants_quotient && is_last) {
                rest = b.select(is_short, b.sub(rest, y), rest);
            }
        }
        let result = if self.wants_quotient { quotient } else { rest };
        sign.map_or(result, |sign| b.sub(b.xor(result, sign), sign))
    }

    fn expand(self, env: Env, b: &Builder, operands: [Value; 2]) -> Option<Value> {
        let ty = b.type_of(operands[0]);
        if is_special(env, &b.f(), operands[1]) {
            return None;
        }
        let operands =
            if ty.bits() < 32 { operands.map(|operand| b.resize(operand, Type::I32, self.signed)) } else { operands };
        let bits = self.significant_bits(env, &b.f(), operands);
        let result = match bits {
            ..=24 => self.of_24_bits(b, operands, bits),
            // Dividing the most negative 32-bit number by -1 is defined in a wider type.
            _ if ty.bits() > 32 && bits > 32 - u32::from(self.signed) => return None,
            _ => self.of_32_bits(env, b, operands.map(|operand| b.cast(Trunc, operand, Type::I32))),
        };
        Some(b.resize(result, ty, self.signed))
    }
}

pub fn expand(env: Env, f: &mut Function, id: InstId) -> Option<Value> {
    let inst = f[id].clone();
    let multiply_add = if env.target.has(Feature::MadMacF32Insts) { "amdgcn.fmad.ftz" } else { "fma" };
    let division = Division {
        signed: matches!(inst.op, SDiv | SRem),
        wants_quotient: matches!(inst.op, SDiv | UDiv),
        multiply_add,
    };
    let b = Builder::before(f, id);
    b.math.set(Flags::FAST);
    if !inst.ty.is_vector() {
        return division.expand(env, &b, [inst.operand(0), inst.operand(1)]);
    }
    Some((0..inst.ty.lanes().into()).fold(Value::Poison(inst.ty), |vector, lane| {
        let [x, y] = [0, 1].map(|index| b.extract_at(inst.operand(index), Value::i64(lane)));
        let result = division.expand(env, &b, [x, y]).unwrap_or_else(|| b.flagged(inst.op, x, y, inst.flags));
        b.insert_at(vector, result, Value::i64(lane))
    }))
}
