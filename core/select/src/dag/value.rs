//! Terse ways to make values and to take them apart.

use super::*;

impl<'d> Dag<'d> {
    /// A constant; for a vector type, in every lane.
    pub fn int(&'d self, ty: Ty, bits: u64) -> V<'d> {
        if ty.is_vector() {
            let lanes: Values = std::iter::repeat_n(self.int(ty.element(), bits), ty.count() as usize).collect();
            return self.build(&lanes);
        }
        if ty.bits > 64 {
            let fill = |word| self.int(I64, if word == 0 { bits } else { (bits as i64 >> 63) as u64 });
            return self.get(N::Wide, ty, &(0..ty.width().div_ceil(64)).map(fill).collect::<Values>());
        }
        self.intern(N::Const(bits & ty.mask()), ty, &[], Flags::empty())
    }

    pub fn i32(&'d self, value: u32) -> V<'d> {
        self.int(I32, value.into())
    }

    pub fn bool(&'d self, value: bool) -> V<'d> {
        self.int(I1, value.into())
    }

    pub fn float(&'d self, ty: Ty, value: f64) -> V<'d> {
        self.int(ty, ty.encode(value))
    }

    pub fn undef(&'d self, ty: Ty) -> V<'d> {
        self.intern(N::Undef, ty, &[], Flags::empty())
    }

    /// A vector of `lanes`; one lane is itself.
    pub fn build(&'d self, lanes: &[V<'d>]) -> V<'d> {
        match lanes {
            [only] => *only,
            _ => self.get(N::Build, lanes[0].ty().times(lanes.len() as u32), lanes),
        }
    }

    pub fn build_with(&'d self, count: u32, lane: impl FnMut(u32) -> V<'d>) -> V<'d> {
        self.build(&(0..count).map(lane).collect::<Values>())
    }
}

macro_rules! binary {
    ($($name:ident $op:ident)*) => {
        impl<'d> V<'d> {
            $(pub fn $name(self, other: impl Source<'d>) -> V<'d> { self.bin(N::$op, other) })*
        }
    };
}
binary!(plus Add minus Sub times Mul and And or Or xor Xor umin UMin smin SMin smax SMax fadd FAdd fsub FSub fmul FMul);

/// A value, or a constant that takes the type of the value beside it.
pub trait Source<'d> {
    fn beside(self, like: V<'d>, ty: Ty) -> V<'d>;
}

impl<'d> Source<'d> for V<'d> {
    fn beside(self, _: V<'d>, _: Ty) -> V<'d> {
        self
    }
}

impl<'d> Source<'d> for u64 {
    fn beside(self, like: V<'d>, ty: Ty) -> V<'d> {
        like.dag.int(ty, self)
    }
}

impl<'d> Source<'d> for f64 {
    fn beside(self, like: V<'d>, ty: Ty) -> V<'d> {
        like.dag.float(ty, self)
    }
}

impl<'d> V<'d> {
    pub fn env(self) -> &'d Env {
        self.dag.env
    }

    pub fn stage(self) -> Stage {
        self.dag.stage.get()
    }

    pub fn like(self, bits: u64) -> V<'d> {
        self.dag.int(self.ty(), bits)
    }

    pub fn like_float(self, value: f64) -> V<'d> {
        self.dag.float(self.ty(), value)
    }

    pub fn un(self, op: N) -> V<'d> {
        self.to(op, self.ty())
    }

    pub fn to(self, op: N, ty: Ty) -> V<'d> {
        self.dag.get(op, ty, &[self])
    }

    pub fn bin(self, op: N, other: impl Source<'d>) -> V<'d> {
        let ty = self.ty();
        let other = match op.is_shift() {
            true => other.beside(self, self.amount_ty()).zext(self.amount_ty()),
            false => other.beside(self, ty),
        };
        self.dag.get(op, ty, &[self, other])
    }

    /// The type of the amount by which this is shifted.
    pub fn amount_ty(self) -> Ty {
        match self.ty() {
            ty if ty.is_vector() => ty,
            ty if ty.bits <= 16 && self.env().has16 => I16,
            _ => I32,
        }
    }

    pub fn bin_flagged(self, op: N, other: V<'d>, flags: Flags) -> V<'d> {
        self.dag.get_flagged(op, self.ty(), &[self, other], flags)
    }

    pub fn tern(self, op: N, second: impl Source<'d>, third: impl Source<'d>) -> V<'d> {
        let ty = self.ty();
        self.dag.get(op, ty, &[self, second.beside(self, ty), third.beside(self, ty)])
    }

    pub fn shl(self, amount: impl Into<Amount<'d>>) -> V<'d> {
        self.shift(N::Shl, amount.into())
    }

    pub fn srl(self, amount: impl Into<Amount<'d>>) -> V<'d> {
        self.shift(N::Srl, amount.into())
    }

    pub fn sra(self, amount: impl Into<Amount<'d>>) -> V<'d> {
        self.shift(N::Sra, amount.into())
    }

    fn shift(self, op: N, amount: Amount<'d>) -> V<'d> {
        match amount {
            Amount::Bits(bits) => self.bin(op, u64::from(bits)),
            Amount::Value(value) => self.bin(op, value),
        }
    }

    /// All ones if negative, else zero.
    pub fn sign(self) -> V<'d> {
        self.sra(self.ty().width() - 1)
    }

    pub fn not(self) -> V<'d> {
        self.xor(u64::MAX)
    }

    pub fn neg(self) -> V<'d> {
        self.like(0).minus(self)
    }

    pub fn fneg(self) -> V<'d> {
        self.un(N::FNeg)
    }

    pub fn fabs(self) -> V<'d> {
        self.un(N::FAbs)
    }

    pub fn fma(self, factor: impl Source<'d>, addend: impl Source<'d>) -> V<'d> {
        self.tern(N::Fma, factor, addend)
    }

    pub fn cmp(self, cc: Cc, other: impl Source<'d>) -> V<'d> {
        self.dag.get(N::Cmp(cc), self.ty().of(I1), &[self, other.beside(self, self.ty())])
    }

    pub fn select(self, then: V<'d>, otherwise: impl Source<'d>) -> V<'d> {
        self.dag.get(N::Select, then.ty(), &[self, then, otherwise.beside(then, then.ty())])
    }

    pub fn cast(self, ty: Ty) -> V<'d> {
        self.to(N::Bitcast, ty)
    }

    pub fn bits(self) -> V<'d> {
        self.cast(self.ty().as_int())
    }

    /// Extends with `extension` or truncates, as the widths ask.
    pub fn resize(self, extension: N, ty: Ty) -> V<'d> {
        self.to(if ty.bits < self.ty().bits { N::Trunc } else { extension }, ty)
    }

    pub fn zext(self, ty: Ty) -> V<'d> {
        self.resize(N::Zext, ty)
    }

    pub fn sext(self, ty: Ty) -> V<'d> {
        self.resize(N::Sext, ty)
    }

    pub fn any(self, ty: Ty) -> V<'d> {
        self.resize(N::AnyExt, ty)
    }

    pub fn lane(self, index: u32) -> V<'d> {
        if self.ty().is_vector() { self.to(N::Extract(index as u16), self.ty().element()) } else { self }
    }

    pub fn lanes(self) -> Values<'d> {
        (0..self.ty().count()).map(|index| self.lane(index)).collect()
    }

    pub fn dword(self, index: u32) -> V<'d> {
        self.cast(I32.times(self.ty().dwords())).lane(index)
    }

    pub fn halves(self) -> (V<'d>, V<'d>) {
        (self.dword(0), self.dword(1))
    }

    /// The 64-bit integer with `self` as its low half.
    pub fn pair(self, high: V<'d>) -> V<'d> {
        self.dag.build(&[self, high]).cast(I64)
    }

    pub fn result(self, index: u16, ty: Ty) -> V<'d> {
        self.to(N::Result(index), ty)
    }

    pub fn carry(self) -> V<'d> {
        self.result(1, I1)
    }

    /// The bits of a scalar constant.
    pub fn k(self) -> Option<u64> {
        if let N::Const(bits) = self.op() { Some(bits) } else { None }
    }

    /// A scalar constant, or the one in every defined lane of a vector.
    pub fn splat(self) -> Option<u64> {
        if self.op() != N::Build {
            return self.k();
        }
        let lanes = self.args();
        let first = lanes.iter().find(|lane| !lane.is_undef())?;
        lanes.iter().all(|lane| lane == first || lane.is_undef()).then(|| first.k())?
    }

    pub fn signed_k(self) -> Option<i64> {
        self.k().map(|bits| self.ty().signed(bits))
    }

    pub fn float_k(self) -> Option<f64> {
        self.splat().map(|bits| self.ty().decode(bits))
    }

    /// Whether this is exactly `value`, with its sign if it is zero.
    pub fn is_float(self, value: f64) -> bool {
        self.splat().is_some_and(|bits| bits == self.ty().encode(value))
    }

    pub fn is(self, bits: u64) -> bool {
        self.splat() == Some(bits & self.ty().mask())
    }

    pub fn is_ones(self) -> bool {
        self.is(u64::MAX)
    }

    pub fn is_const(self) -> bool {
        match self.op() {
            N::Const(_) => true,
            N::Build => self.args().iter().all(|lane| lane.k().is_some() || lane.is_undef()),
            _ => false,
        }
    }

    pub fn is_undef(self) -> bool {
        self.op() == N::Undef
    }

    pub fn single(self) -> bool {
        self.uses() <= 1
    }

    pub fn has(self, flags: Flags) -> bool {
        self.flags().contains(flags)
    }

    #[inline]
    pub fn two(self) -> (V<'d>, V<'d>) {
        self.read(|node| (self.dag.at(node.args[0]), self.dag.at(node.args[1])))
    }

    pub fn three(self) -> (V<'d>, V<'d>, V<'d>) {
        (self.arg(0), self.arg(1), self.arg(2))
    }

    /// The two arguments, in both orders.
    pub fn either(self) -> [(V<'d>, V<'d>); 2] {
        let (a, b) = self.two();
        [(a, b), (b, a)]
    }

    pub fn as1(self, op: N) -> Option<V<'d>> {
        (self.op() == op).then(|| self.arg(0))
    }

    pub fn as2(self, op: N) -> Option<(V<'d>, V<'d>)> {
        (self.op() == op).then(|| self.two())
    }

    pub fn as3(self, op: N) -> Option<(V<'d>, V<'d>, V<'d>)> {
        (self.op() == op).then(|| self.three())
    }

    /// `op` on a value and a constant.
    pub fn with_k(self, op: N) -> Option<(V<'d>, u64)> {
        let (value, constant) = self.as2(op)?;
        Some((value, constant.splat()?))
    }

    /// `op` on a value and exactly `bits`.
    pub fn by(self, op: N, bits: u64) -> Option<V<'d>> {
        self.as2(op).filter(|(_, constant)| constant.is(bits)).map(|(value, _)| value)
    }

    pub fn as_not(self) -> Option<V<'d>> {
        self.by(N::Xor, u64::MAX)
    }

    pub fn as_neg(self) -> Option<V<'d>> {
        self.as2(N::Sub).filter(|(zero, _)| zero.is(0)).map(|(_, value)| value)
    }

    pub fn as_cmp(self) -> Option<(Cc, V<'d>, V<'d>)> {
        if let N::Cmp(cc) = self.op() { Some((cc, self.arg(0), self.arg(1))) } else { None }
    }

    /// The two terms of anything that adds, including an `or` of disjoint bits.
    pub fn as_sum(self) -> Option<(V<'d>, V<'d>)> {
        match self.op() {
            N::Add | N::PtrAdd => Some(self.two()),
            N::Or if self.has(Flags::DISJOINT) || self.arg(0).disjoint(self.arg(1)) => Some(self.two()),
            _ => None,
        }
    }

    /// A base and the constant added to it.
    pub fn as_offset(self) -> Option<(V<'d>, i64)> {
        let offset = (self.arity() == 2).then(|| self.arg(1).signed_k())??;
        Some((self.as_sum()?.0, offset))
    }

    pub fn split_offset(self) -> (V<'d>, i64) {
        self.as_offset().unwrap_or((self, 0))
    }

    pub fn uncast(self) -> V<'d> {
        self.as1(N::Bitcast).unwrap_or(self)
    }

    /// The halves of a 64-bit value that was put together from two.
    pub fn as_pair(self) -> Option<(V<'d>, V<'d>)> {
        let vector = self.uncast();
        (vector.op() == N::Build && vector.ty().bits == 32 && vector.ty().lanes == 2).then(|| vector.two())
    }

    /// The 32-bit value of which this is the upper 16 bits.
    pub fn as_high_half(self) -> Option<V<'d>> {
        let v = self.uncast();
        let whole = v.as1(N::Extract(1)).or_else(|| v.as1(N::Trunc)?.by(N::Srl, 16))?;
        (whole.ty().size() == 32 && v.ty().bits == 16).then(|| whole.uncast())
    }

    /// The 32-bit value of which this is the lower 16 bits.
    pub fn as_low_half(self) -> Option<V<'d>> {
        let v = self.uncast();
        let whole = v.as1(N::Extract(0)).or_else(|| v.as1(N::Trunc))?;
        (whole.ty().size() == 32 && v.ty().bits == 16).then(|| whole.uncast())
    }
}

pub enum Amount<'d> {
    Bits(u32),
    Value(V<'d>),
}

impl From<u32> for Amount<'_> {
    fn from(bits: u32) -> Self {
        Amount::Bits(bits)
    }
}

impl<'d> From<V<'d>> for Amount<'d> {
    fn from(value: V<'d>) -> Self {
        Amount::Value(value)
    }
}
