//! Evaluates instructions whose operands are constants.

use crate::prelude::*;

pub fn compare_ints(predicate: IntPredicate, bits: u32, a: u64, b: u64) -> bool {
    use IntPredicate::*;
    let order = if predicate.is_signed() { sign_extend(a, bits).cmp(&sign_extend(b, bits)) } else { a.cmp(&b) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// `None` is poison.
fn int_binary(op: Opcode, bits: u32, a: u64, b: u64) -> Option<u64> {
    use Opcode::*;
    let (signed_a, signed_b) = (sign_extend(a, bits), sign_extend(b, bits));
    Some(match op {
        Shl | LShr | AShr if b >= bits.into() => return None,
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a.checked_div(b)?,
        URem => a.checked_rem(b)?,
        SDiv => signed_a.checked_div(signed_b)? as u64,
        SRem => signed_a.checked_rem(signed_b)? as u64,
        Shl => a << b,
        LShr => a >> b,
        AShr => (signed_a >> b) as u64,
        And => a & b,
        Or => a | b,
        _ => a ^ b,
    })
}

fn int_intrinsic(name: &str, bits: u32, operands: &[u64]) -> Option<u64> {
    let signed = |value: u64| sign_extend(value, bits);
    Some(match (name, operands) {
        ("umin", &[a, b]) => a.min(b),
        ("umax", &[a, b]) => a.max(b),
        ("smin", &[a, b]) => signed(a).min(signed(b)) as u64,
        ("smax", &[a, b]) => signed(a).max(signed(b)) as u64,
        ("abs", &[a, _]) => signed(a).unsigned_abs(),
        ("ctpop", &[a]) => a.count_ones().into(),
        ("ctlz", &[a, _]) => (a.leading_zeros() + bits - 64).into(),
        ("cttz", &[a, _]) => a.trailing_zeros().min(bits).into(),
        ("bitreverse", &[a]) => a.reverse_bits() >> (64 - bits),
        ("amdgcn.s.bitreplicate", &[a]) => (0..32).map(|bit| (a >> bit & 1) * (3 << (2 * bit))).sum(),
        ("amdgcn.s.quadmask", &[a]) => (0..16).map(|quad| u64::from(a >> (4 * quad) & 15 != 0) << quad).sum(),
        ("amdgcn.s.wqm", &[a]) => (0..16).map(|quad| u64::from(a >> (4 * quad) & 15 != 0) * (15 << (4 * quad))).sum(),
        (_, &[a, _])
            if matches!(
                name.strip_prefix("amdgcn.wave.reduce."),
                Some("and" | "or" | "min" | "max" | "umin" | "umax")
            ) =>
        {
            a
        }
        ("bswap", &[a]) => a.swap_bytes() >> (64 - bits),
        _ => return None,
    })
}

fn float_intrinsic(name: &str, operands: &[f64]) -> Option<f64> {
    Some(match (name, operands) {
        ("fabs", &[a]) => a.abs(),
        ("floor", &[a]) => a.floor(),
        ("ceil", &[a]) => a.ceil(),
        ("trunc", &[a]) => a.trunc(),
        ("round", &[a]) => a.round(),
        ("rint" | "nearbyint" | "roundeven", &[a]) => a.round_ties_even(),
        ("sqrt", &[a]) => a.sqrt(),
        ("copysign", &[a, b]) => a.copysign(b),
        ("minnum" | "minimum", &[a, b]) => std::cmp::min_by(a, b, f64::total_cmp),
        ("maxnum" | "maximum", &[a, b]) => std::cmp::max_by(a, b, f64::total_cmp),
        _ => return None,
    })
}

fn scalar(inst: &Inst, ty: Scalar, operands: &[Value]) -> Option<Value> {
    use Opcode::*;
    let (op, poison) = (inst.op, Value::Poison(ty.into()));
    let int = |value: u64| (ty.bits() <= 64).then(|| Value::int(ty.bits(), value as i64));
    // Denormals and NaNs are left to the hardware, whose modes decide what becomes of them.
    let number = |value: Value| value.as_f64().filter(|&x| x == 0.0 || x.abs() >= least_normal(value));
    let float =
        |value: f64| Some(Value::float(ty, value)).filter(|&result| ty.bits() <= 64 && number(result).is_some());
    if op != Select && op != Intrinsic && operands.iter().any(|operand| matches!(operand, Value::Poison(_))) {
        return Some(poison);
    }
    match (op, operands) {
        (Select, &[Value::Int(_, condition), a, b]) => Some(if condition != 0 { a } else { b }),
        (ICmp(predicate), &[Value::Int(bits, a), Value::Int(_, b)]) => {
            int(compare_ints(predicate, bits.into(), a, b).into())
        }
        (FCmp(predicate), &[a, b]) => {
            let outcome =
                a.as_f64()?.partial_cmp(&b.as_f64()?).map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
            int((predicate as u8 & outcome != 0).into())
        }
        (_, &[Value::Int(bits, a), Value::Int(_, b)]) if op.is_int_binary() => {
            int_binary(op, bits.into(), a, b).map_or(Some(poison), int)
        }
        (FNeg, &[Value::Float(_, bits)]) => Some(Value::Float(ty, bits ^ 1 << (ty.bits() - 1))),
        (FAdd, &[a, b]) => float(number(a)? + number(b)?),
        (FSub, &[a, b]) => float(number(a)? - number(b)?),
        (FMul, &[a, b]) => float(number(a)? * number(b)?),
        (FDiv, &[a, b]) => float(number(a)? / number(b)?),
        (FRem, &[a, b]) => float(number(a)? % number(b)?),
        (ZExt | SExt | UiToFp | SiToFp, [Value::Undef(_)]) => Some(Value::zero(ty.into())),
        (_, [Value::Undef(_)]) if op.is_cast() || op == FNeg => Some(Value::Undef(ty.into())),
        (ZExt | SExt | Trunc | PtrToInt | IntToPtr | BitCast, &[zero]) if zero.is_zero() => {
            Some(Value::zero(ty.into()))
        }
        (Trunc | ZExt, &[Value::Int(_, value)]) => int(value),
        (SExt, &[value]) => int(value.signed()? as u64),
        (FpTrunc | FpExt, &[value]) => {
            Some(Value::float(ty, value.as_f64().filter(|x| !x.is_nan() && ty.bits() <= 64)?))
        }
        (UiToFp, &[value]) => float(value.unsigned().filter(|&value| value < 1 << 53)? as f64),
        (SiToFp, &[value]) => float(value.signed().filter(|value| value.unsigned_abs() < 1 << 53)? as f64),
        (FpToUi, &[value]) => {
            int(Some(value.as_f64()?).filter(|&x| x > -1.0 && x < f64::from(ty.bits()).exp2())? as u64)
        }
        (FpToSi, &[value]) => {
            int(Some(value.as_f64()?).filter(|x| x.abs() < f64::from(ty.bits() - 1).exp2())? as i64 as u64)
        }
        (Intrinsic, _) if ty.is_float() => float(float_intrinsic(
            inst.intrinsic()?,
            &operands.iter().map(|&operand| number(operand)).collect::<Option<Vec<_>>>()?,
        )?),
        (Intrinsic, _) => int(int_intrinsic(
            inst.intrinsic()?,
            ty.bits(),
            &operands.iter().map(|operand| operand.unsigned()).collect::<Option<Vec<_>>>()?,
        )?),
        _ => None,
    }
}

pub fn least_normal(value: Value) -> f64 {
    match value {
        Value::Float(Scalar::Half, _) => 1.0 / 16384.0,
        Value::Float(Scalar::Double, _) => f64::MIN_POSITIVE,
        _ => f32::MIN_POSITIVE.into(),
    }
}

fn lane(constants: &Constants, value: Value, index: u32) -> Option<Value> {
    match constants.type_of(value)? {
        Type::Vector(element, lanes) if index >= lanes => Some(Value::Poison(element.into())),
        Type::Vector(element, _) => constants.member(value, index as usize, element.into()),
        _ => Some(value),
    }
}

fn assemble(constants: &mut Constants, ty: Type, make: &dyn Fn(&Constants, u32) -> Option<Value>) -> Option<Value> {
    if !ty.is_vector() {
        return make(constants, 0);
    }
    let lanes = (0..ty.lanes()).map(|index| make(constants, index)).collect::<Option<_>>()?;
    Some(constants.members(ty, lanes))
}

fn bitcast(constants: &mut Constants, value: Value, ty: Type) -> Option<Value> {
    let from = constants.type_of(value)?;
    let (width, source_width, element) = (ty.element_bits(), from.element_bits(), ty.element()?);
    match value {
        Value::Undef(_) => Some(Value::Undef(ty)),
        Value::Poison(_) => Some(Value::Poison(ty)),
        _ if value.is_zero() => Some(Value::zero(ty)),
        _ if width > 64 || ty.address_space().is_some() => None,
        _ => assemble(constants, ty, &|constants, index| {
            let mut bits = 0;
            for bit in 0..width {
                let at = index * width + bit;
                let (Value::Int(_, source) | Value::Float(_, source)) = lane(constants, value, at / source_width)?
                else {
                    return None;
                };
                bits |= (source >> (at % source_width) & 1) << bit;
            }
            Some(if element.is_float() { Value::Float(element, bits) } else { Value::Int(width as u16, bits) })
        }),
    }
}

pub fn fold(constants: &mut Constants, inst: &Inst) -> Option<Value> {
    use Opcode::*;
    let (operands, ty) = (inst.operands(), inst.ty);
    if operands.is_empty() || !operands.iter().all(|operand| operand.is_constant()) {
        return None;
    }
    let position = |index: Value| index.unsigned().map(|index| index.min(u32::MAX.into()) as u32);
    let folded = match (inst.op, operands) {
        (BitCast, &[value]) => bitcast(constants, value, ty),
        (ExtractElement, &[vector, index]) => lane(constants, vector, position(index)?),
        (InsertElement, &[vector, element, index]) => assemble(constants, ty, &|constants, at| {
            if at == position(index)? { Some(element) } else { lane(constants, vector, at) }
        }),
        (ShuffleVector, &[a, b]) => {
            let count = constants.type_of(a)?.lanes();
            assemble(constants, ty, &|constants, at| match inst.indices()[at as usize] as u32 {
                from if from < count => lane(constants, a, from),
                from => lane(constants, b, from - count),
            })
        }
        (ExtractValue, &[whole]) if inst.indices().len() == 1 => {
            constants.member(whole, inst.indices()[0] as usize, ty)
        }
        (GetElementPtr(_), &[base, ref indices @ ..])
            if !ty.is_vector() && (base.is_undefined() || indices.iter().all(|index| index.is_zero())) =>
        {
            Some(base)
        }
        (Freeze, &[value @ (Value::Int(..) | Value::Float(..) | Value::Zero(_))]) => Some(value),
        (
            Phi | Load | Freeze | Alloca(_) | GetElementPtr(_) | Call | InlineAsm | AtomicRmw(_) | VaArg | ExtractValue,
            _,
        ) => None,
        _ => {
            let element = ty.element()?;
            assemble(constants, ty, &|constants, at| {
                let lanes = operands.iter().map(|&operand| lane(constants, operand, at));
                scalar(inst, element, &lanes.collect::<Option<SmallVec<[_; 4]>>>()?)
            })
        }
    };
    let stays_symbolic = matches!(inst.op, GetElementPtr(_) | IntToPtr | PtrToInt | AddrSpaceCast) && !ty.is_vector();
    folded.or_else(|| {
        stays_symbolic.then(|| {
            constants.intern(ty, ConstantKind::Expr { op: inst.op, flags: inst.flags, operands: operands.to_vec() })
        })
    })
}
