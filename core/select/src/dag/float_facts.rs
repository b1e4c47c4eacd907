//! What is certain about a floating-point value.

use super::*;

const MAX_DEPTH: u32 = 5;

impl<'d> V<'d> {
    /// Whether the value comes straight from an instruction that quiets NaNs and honours the denormal mode.
    fn is_arithmetic(self) -> bool {
        use N::*;
        let op = self.op();
        matches!(op, FAdd | FSub | FMul | FDiv | FRem | Fma | Fmad | Canonicalize | FpExt | FpRound | Ldexp | Sqrt)
            || matches!(op, Floor | Ceil | FTrunc | RoundEven | Round | Fract | FrexpMant | SToFp | UToFp)
            || matches!(op, Rcp | Rsq | HwSqrt | HwExp | HwLog | HwSin | HwCos | Sin | Cos | Exp2 | Log2 | Exp | Log)
            || matches!(op, DivScale | DivFmas | DivFixup | ByteToFloat(_) | PackRtz)
    }

    fn is_extremum(self) -> bool {
        let three =
            matches!(self.op(), N::Three(Three::FMin | Three::FMax | Three::FMed | Three::Minimum | Three::Maximum));
        three
            || self.op() == N::Clamp
            || (self.op().opposite().is_some() && !matches!(self.op(), N::MinLegacy | N::MaxLegacy))
    }

    /// Whether `fact` holds of every value that this one merely passes on.
    fn inherits(self, depth: u32, fact: impl Fn(V<'d>, u32) -> bool) -> bool {
        let args = self.args();
        let passed = match self.op() {
            N::FNeg | N::FAbs | N::CopySign | N::Extract(_) | N::ExtractAt => &args[..1],
            N::Select => &args[1..],
            N::Build => &args[..],
            _ if self.is_extremum() => &args[..],
            _ => return false,
        };
        depth < MAX_DEPTH && passed.iter().all(|&arg| fact(arg, depth + 1))
    }

    pub fn never_nan(self, depth: u32) -> bool {
        let either = || depth < MAX_DEPTH && self.args().iter().any(|arg| arg.never_nan(depth + 1));
        match self.op() {
            _ if self.has(Flags::NNAN) || self.env().no_nans => true,
            N::Const(bits) => !self.ty().decode(bits).is_nan(),
            N::SToFp | N::UToFp | N::ByteToFloat(_) => true,
            N::MinNum | N::MaxNum | N::MinimumNum | N::MaximumNum => either(),
            N::Canonicalize | N::FpExt | N::FpRound | N::Floor | N::Ceil | N::FTrunc | N::RoundEven | N::Ldexp => {
                either()
            }
            _ => self.inherits(depth, V::never_nan),
        }
    }

    pub fn never_signalling(self, depth: u32) -> bool {
        let quiets = matches!(self.op(), N::MinIeee | N::MaxIeee | N::Three(_) | N::Clamp);
        self.is_arithmetic() || quiets || self.never_nan(depth) || self.inherits(depth, V::never_signalling)
    }

    pub fn is_canonical(self, depth: u32) -> bool {
        let (env, ty) = (self.env(), self.ty());
        match self.op() {
            _ if self.is_arithmetic() => true,
            N::Const(bits) => {
                let tiny = bits & !ty.sign_bit() != 0 && bits & ty.encode(f64::INFINITY) == 0;
                let signalling = ty.decode(bits).is_nan() && bits & ty.quiet_nan() != ty.quiet_nan();
                !signalling && (!tiny || env.keeps_denormals(ty))
            }
            N::Undef => depth > 0,
            N::Bitcast if depth < MAX_DEPTH && ty.bits == 16 => {
                let source = self.as_high_half().or(self.as_low_half()).unwrap_or(self.arg(0));
                source.ty().element() == ty.element() && source.is_canonical(depth + 1)
            }
            _ if self.is_extremum() && (env.generation >= 9 || env.keeps_denormals(ty)) => true,
            _ => self.inherits(depth, V::is_canonical) || (env.keeps_denormals(ty) && self.never_signalling(depth)),
        }
    }
}
