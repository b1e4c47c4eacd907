//! Simplifications applied whenever a node is made: constants, identities, and casts that cancel.

use super::*;

pub fn fold<'d>(dag: &'d Dag<'d>, op: N, ty: Ty, args: &[V<'d>], flags: Flags) -> Option<V<'d>> {
    match (op, args) {
        (N::Template(_) | N::Load(_) | N::Store(_) | N::Atomic(_) | N::Result(_) | N::Wide, _) | (_, []) => None,
        (
            N::Valu(_)
            | N::Salu(_)
            | N::Buffer(_)
            | N::ScalarBuffer(..)
            | N::Narrowed
            | N::FirstLane
            | N::Ballot
            | N::Permute(_)
            | N::Branch(..),
            _,
        ) => None,
        (N::Build, _) => build(dag, ty, args),
        (_, &[a]) => unary(op, ty, a),
        (_, &[a, b]) if op.commutes() && a.is_const() && !b.is_const() => Some(dag.get_flagged(op, ty, &[b, a], flags)),
        (_, &[a, b]) => binary(op, ty, a, b),
        (N::Select, &[c, a, b]) => match c.splat() {
            Some(holds) => Some(if holds != 0 { a } else { b }),
            None if a == b || b.is_undef() => Some(a),
            None if c.is_undef() => Some(if a.is_const() { a } else { b }),
            None => a.is_undef().then_some(b),
        },
        (N::InsertAt, &[vector, element, index]) => {
            let index = index.k()?;
            Some(dag.build_with(ty.count(), |at| if u64::from(at) == index { element } else { vector.lane(at) }))
        }
        (N::Fma, &[a, b, c]) if ty == F32 || ty == F64 => {
            let (a, b, c) = (a.float_k()?, b.float_k()?, c.float_k()?);
            Some(dag.float(ty, if ty == F64 { a.mul_add(b, c) } else { (a as f32).mul_add(b as f32, c as f32).into() }))
        }
        _ => None,
    }
}

fn build<'d>(dag: &'d Dag<'d>, ty: Ty, lanes: &[V<'d>]) -> Option<V<'d>> {
    let Some(first) = lanes.iter().position(|lane| !lane.is_undef()) else { return Some(dag.undef(ty)) };
    let source = lanes[first].as1(N::Extract(first as u16)).filter(|source| source.ty() == ty)?;
    let same = |(at, lane): (usize, &V)| lane.is_undef() || lane.as1(N::Extract(at as u16)) == Some(source);
    lanes.iter().enumerate().all(same).then_some(source)
}

fn unary(op: N, ty: Ty, a: V) -> Option<V> {
    let dag = a.dag;
    let inner = a.op();
    let is_cast = matches!(op, N::Trunc | N::Bitcast | N::FpExt | N::FpRound) || op.is_extension();
    if is_cast && a.ty() == ty {
        return Some(a);
    }
    if inner == N::Undef {
        return match op {
            N::Zext | N::Sext | N::SextInReg(_) | N::SToFp | N::UToFp | N::Abs => Some(dag.int(ty, 0)),
            N::Canonicalize => Some(dag.int(ty, ty.quiet_nan())),
            N::Extract(_) | N::FNeg | N::FpToS | N::FpToU | N::Bswap | N::Rcp => Some(dag.undef(ty)),
            _ => is_cast.then(|| dag.undef(ty)),
        };
    }
    if let N::Const(bits) = inner
        && !ty.is_vector()
        && ty.bits <= 64
        && let Some(folded) = unary_constant(op, a.ty(), ty, bits)
    {
        return Some(dag.int(ty, folded));
    }
    match (op, inner) {
        (N::Extract(at), N::Build) => Some(a.arg(at.into())),
        (N::Extract(at), N::Bitcast) => {
            let source = a.arg(0);
            match source.k() {
                Some(bits) => Some(dag.int(ty, bits >> (u32::from(at) * ty.width()))),
                None => {
                    (source.op() == N::Build && source.ty().bits == ty.bits).then(|| source.arg(at.into()).cast(ty))
                }
            }
        }
        (N::Bitcast, N::Bitcast) => Some(a.arg(0).cast(ty)),
        (N::Bitcast, N::Build) if !ty.is_vector() && ty.bits <= 64 && a.is_const() => {
            let pack = |packed: u64, lane: &V| packed << a.ty().bits | lane.k().unwrap_or(0);
            Some(dag.int(ty, a.args().iter().rev().fold(0, pack)))
        }
        (N::Bitcast, N::Const(bits)) if a.stage() == Stage::Built || ty.bits == 32 => {
            Some(dag.build_with(ty.count(), |at| dag.int(ty.element(), bits >> (at * ty.width()))))
        }
        (N::Bitcast, _) => None,
        (N::Trunc, N::Trunc) => Some(a.arg(0).to(op, ty)),
        (N::Trunc, _) if inner.is_extension() => Some(a.arg(0).resize(inner, ty)),
        (N::Zext, N::Zext) | (N::Sext, N::Sext | N::Zext) | (N::AnyExt, N::Zext | N::Sext | N::AnyExt) => {
            Some(a.arg(0).to(inner, ty))
        }
        (N::AnyExt, N::Trunc) => Some(a.arg(0).any(ty)),
        (N::SextInReg(bits) | N::AssertZext(bits) | N::AssertSext(bits), _) if u16::from(bits) >= ty.bits => Some(a),
        (N::FNeg, N::FNeg) => Some(a.arg(0)),
        (N::FAbs, N::FNeg | N::FAbs | N::CopySign) => Some(a.arg(0).fabs()),
        (N::FpRound, N::FpExt) if a.arg(0).ty() == ty => Some(a.arg(0)),
        (N::FNeg | N::FAbs | N::FpExt | N::FpRound | N::Trunc | N::Zext | N::Sext, N::Build) if a.is_const() => {
            Some(dag.build_with(ty.count(), |at| a.lane(at).to(op, ty.element())))
        }
        _ => None,
    }
}

fn unary_constant(op: N, from: Ty, to: Ty, bits: u64) -> Option<u64> {
    let unused = 64 - from.width();
    let float = || from.decode(bits);
    Some(match op {
        N::Trunc | N::Zext | N::AnyExt | N::Bitcast | N::AssertZext(_) | N::AssertSext(_) => bits,
        N::Sext => from.signed(bits) as u64,
        N::SextInReg(width) => sign_extend(bits, width.into()) as u64,
        N::Abs => from.signed(bits).unsigned_abs(),
        N::Ctpop => bits.count_ones().into(),
        N::Ctlz | N::CtlzNonzero => (bits.leading_zeros() - unused).into(),
        N::Cttz | N::CttzNonzero => bits.trailing_zeros().min(from.width()).into(),
        N::Bswap => bits.swap_bytes() >> unused,
        N::BitReverse => bits.reverse_bits() >> unused,
        N::FNeg => bits ^ from.sign_bit(),
        N::FAbs => bits & !from.sign_bit(),
        N::FpExt | N::FpRound => to.encode(float()),
        N::Floor => to.encode(float().floor()),
        N::Ceil => to.encode(float().ceil()),
        N::FTrunc => to.encode(float().trunc()),
        N::Rcp if float().is_normal() => to.encode(1.0 / float()),
        N::FpToS => float() as i64 as u64,
        N::FpToU => float() as u64,
        N::SToFp if to == F32 => (from.signed(bits) as f32).to_bits().into(),
        N::UToFp if to == F32 => (bits as f32).to_bits().into(),
        N::SToFp => to.encode(from.signed(bits) as f64),
        N::UToFp => to.encode(bits as f64),
        _ => return None,
    })
}

fn binary<'d>(op: N, ty: Ty, a: V<'d>, b: V<'d>) -> Option<V<'d>> {
    let dag = a.dag;
    if op == N::ExtractAt {
        return b.k().map(|at| if at < a.ty().count().into() { a.lane(at as u32) } else { dag.undef(ty) });
    }
    if let (Some(x), Some(y)) = (a.k(), b.k())
        && let Some(folded) = binary_constant(op, a.ty(), x, y)
    {
        return Some(dag.int(ty, folded));
    }
    if ty.is_vector() && a.is_const() && b.is_const() {
        let lanes: Option<Values> =
            (0..ty.count()).map(|at| binary(op, ty.element(), a.lane(at), b.lane(at))).collect();
        return lanes.map(|lanes| dag.build(&lanes));
    }
    if a.is_undef() || b.is_undef() {
        return match op {
            N::Add | N::PtrAdd | N::Sub | N::Xor | N::Cmp(Cc::EQ | Cc::NE) => Some(dag.undef(ty)),
            N::Shl | N::Srl | N::Sra if b.is_undef() => Some(dag.undef(ty)),
            N::And | N::Mul | N::Shl | N::Srl | N::Sra => Some(dag.int(ty, 0)),
            N::Or => Some(dag.int(ty, u64::MAX)),
            N::FAdd | N::FSub | N::FMul | N::FDiv if a == b => Some(a),
            N::FAdd | N::FSub | N::FMul | N::FDiv => Some(dag.int(ty, ty.quiet_nan())),
            _ => None,
        };
    }
    if a == b {
        match op {
            N::And | N::Or | N::SMin | N::SMax | N::UMin | N::UMax => return Some(a),
            N::Sub | N::Xor | N::USubSat | N::SSubSat => return Some(a.like(0)),
            N::Cmp(cc) if a.ty().is_int() => return Some(dag.int(ty, (cc.0 & 1).into())),
            _ => {}
        }
    }
    if let N::Cmp(cc) = op {
        let always = if a.ty().is_int() || cc.0 & Cc::NO_NAN != 0 { 7 } else { 15 };
        if cc.0 & always == 0 || cc.0 & always == always {
            return Some(dag.int(ty, (cc.0 & 1).into()));
        }
        return (a.is_const() && !b.is_const()).then(|| b.cmp(cc.swapped(), a));
    }
    if op.is_shift() && a.is(0) {
        return Some(a);
    }
    let k = b.splat()?;
    match op {
        N::Add | N::PtrAdd | N::Sub | N::Or | N::Xor | N::Shl | N::Srl | N::Sra | N::UMax if k == 0 => Some(a),
        N::UAddSat | N::SAddSat | N::USubSat | N::SSubSat if k == 0 => Some(a),
        N::Shl | N::Srl | N::Sra if k >= ty.width().into() => Some(dag.undef(ty)),
        N::And | N::Mul | N::MulHiU | N::MulHiS | N::UMin if k == 0 => Some(b.like(0)),
        N::Mul | N::UDiv | N::SDiv if k == 1 => Some(a),
        N::And | N::UMin if k == ty.mask() => Some(a),
        N::Or | N::UMax if k == ty.mask() => Some(b),
        N::FMul | N::FDiv if b.is_float(1.0) => Some(a),
        N::FAdd if b.is_float(-0.0) => Some(a),
        N::FSub if k == 0 => Some(a),
        _ => None,
    }
}

fn binary_constant(op: N, ty: Ty, x: u64, y: u64) -> Option<u64> {
    if !ty.is_int() {
        let (a, b) = (ty.decode(x), ty.decode(y));
        let result = match op {
            N::FAdd => a + b,
            N::FSub => a - b,
            N::FMul => a * b,
            N::FDiv => a / b,
            N::MinNum | N::MinimumNum => a.min(b),
            N::MaxNum | N::MaximumNum => a.max(b),
            N::Cmp(cc) => return Some(cc.holds(a.partial_cmp(&b)).into()),
            _ => return None,
        };
        return Some(if result.is_nan() { ty.quiet_nan() } else { ty.encode(result) });
    }
    let (a, b) = (ty.signed(x), ty.signed(y));
    let amount = (y < ty.width().into()).then_some(y);
    Some(match op {
        N::Add | N::PtrAdd => x.wrapping_add(y),
        N::Sub => x.wrapping_sub(y),
        N::Mul => x.wrapping_mul(y),
        N::MulHiU => ((u128::from(x) * u128::from(y)) >> ty.bits) as u64,
        N::MulHiS => ((i128::from(a) * i128::from(b)) >> ty.bits) as u64,
        N::UDiv => x.checked_div(y)?,
        N::URem => x.checked_rem(y)?,
        N::SDiv => a.checked_div(b)? as u64,
        N::SRem => a.checked_rem(b)? as u64,
        N::And => x & y,
        N::Or => x | y,
        N::Xor => x ^ y,
        N::Shl => x << amount?,
        N::Srl => x >> amount?,
        N::Sra => (a >> amount?) as u64,
        N::SMin => a.min(b) as u64,
        N::SMax => a.max(b) as u64,
        N::UMin => x.min(y),
        N::UMax => x.max(y),
        N::Cmp(cc) => cc.holds(Some(if cc.is_u() { x.cmp(&y) } else { a.cmp(&b) })).into(),
        _ => return None,
    })
}
