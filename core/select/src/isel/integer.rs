//! Integer arithmetic.

use wavelens_isa::{Feature, Op, op};
use wavelens_mir::{Early, Inst, Opcode, Operand, Sub, inst};

use super::*;

/// The scalar, the vector and the 16-bit instruction.
fn plain_operation(op: N) -> Option<(Option<Op>, Op, Option<Op>)> {
    Some(match op {
        N::Mul => (Some(op::S_MUL_I32), op::V_MUL_LO_U32, Some(op::V_MUL_LO_U16)),
        N::MulHiU => (Some(op::S_MUL_HI_U32), op::V_MUL_HI_U32, None),
        N::MulHiS => (Some(op::S_MUL_HI_I32), op::V_MUL_HI_I32, None),
        N::SMin => (Some(op::S_MIN_I32), op::V_MIN_I32, Some(op::V_MIN_I16)),
        N::SMax => (Some(op::S_MAX_I32), op::V_MAX_I32, Some(op::V_MAX_I16)),
        N::UMin => (Some(op::S_MIN_U32), op::V_MIN_U32, Some(op::V_MIN_U16)),
        N::UMax => (Some(op::S_MAX_U32), op::V_MAX_U32, Some(op::V_MAX_U16)),
        N::MulU24 => (None, op::V_MUL_U32_U24, None),
        N::MulI24 => (None, op::V_MUL_I32_I24, None),
        N::MulHiU24 => (None, op::V_MUL_HI_U32_U24, None),
        N::MulHiI24 => (None, op::V_MUL_HI_I32_I24, None),
        N::Three(Three::SMin) => (None, op::V_MIN3_I32, Some(op::V_MIN3_I16)),
        N::Three(Three::SMax) => (None, op::V_MAX3_I32, Some(op::V_MAX3_I16)),
        N::Three(Three::SMed) => (None, op::V_MED3_I32, Some(op::V_MED3_I16)),
        N::Three(Three::UMin) => (None, op::V_MIN3_U32, Some(op::V_MIN3_U16)),
        N::Three(Three::UMax) => (None, op::V_MAX3_U32, Some(op::V_MAX3_U16)),
        N::Three(Three::UMed) => (None, op::V_MED3_U32, Some(op::V_MED3_U16)),
        _ => return None,
    })
}

/// `max(min(a, b), min(max(a, b), c))` or its dual, as the three values of which it is the median.
pub fn as_median(v: V) -> Option<[V; 3]> {
    let (outer, inner) = (v.op(), v.op().opposite()?);
    v.either().into_iter().find_map(|(first, second)| {
        let may_go = |x: V| x.ty().is_int() || x.single();
        let (a, b) = first.as2(inner).filter(|_| may_go(first))?;
        second.as2(inner).filter(|_| may_go(second))?;
        let is_same_pair = |x: V| may_go(x) && x.as2(outer).is_some_and(|pair| pair == (a, b) || pair == (b, a));
        second.either().into_iter().find(|&(x, _)| is_same_pair(x)).map(|(_, c)| [a, b, c])
    })
}

/// The operands of a minimum of a maximum, or the other way round.
pub fn as_min_max(v: V) -> Option<[V; 3]> {
    let inner = v.op().opposite()?;
    v.either().into_iter().find(|(x, _)| x.op() == inner && x.single()).map(|(x, c)| [x.arg(0), x.arg(1), c])
}

impl<'d> Selector<'d> {
    pub(super) fn integer(&self, v: V<'d>) -> Option<Operand> {
        let (ty, divergent) = (v.ty(), v.divergent());
        Some(match v.op() {
            N::Add | N::PtrAdd | N::Sub if ty == I64 => self.add_wide(v),
            N::Add | N::PtrAdd => self.fused_add(v).unwrap_or_else(|| self.add(v)),
            N::Sub => self.add(v),
            N::Mul if ty == I64 => self.multiply_wide(v),
            N::Mul
                if ty == I32
                    && divergent
                    && self.env.has_op(op::V_LSHL_ADD_U32)
                    && let Some(k) = v.arg(1).k().filter(|&k| k > 2 && (k - 1).is_power_of_two()) =>
            {
                valu!(self, op::V_LSHL_ADD_U32, v.arg(0), k.ilog2(), v.arg(0))
            }
            N::UAddO | N::USubO | N::AddCarry | N::SubCarry => self.carry(v),
            N::MadU64 | N::MadI64 => {
                let op = if v.op() == N::MadU64 { op::V_MAD_U64_U32 } else { op::V_MAD_I64_I32 };
                let addend = if v.arg(2).is(0) { 0.into() } else { Operand::from(v.arg(2)) };
                valu!(self, op, v.arg(0), v.arg(1), addend)
            }
            N::UAddSat | N::USubSat | N::SAddSat | N::SSubSat => self.saturate(v),
            N::SMax
                if ty == I32
                    && !divergent
                    && let Some(x) = as_absolute(v) =>
            {
                match x.as2(N::Sub).filter(|_| x.uses() == 2) {
                    Some((a, b)) => salu!(self, op::S_ABSDIFF_I32, a, b),
                    None => salu!(self, op::S_ABS_I32, x),
                }
            }
            N::SMin | N::SMax | N::UMin | N::UMax if let Some(fused) = self.fused_extremum(v) => fused,
            op => {
                let (scalar, vector, half) = plain_operation(op)?;
                let scalar = scalar.filter(|&op| !divergent && self.env.has_op(op));
                self.plain(if ty == I16 { half? } else { scalar.unwrap_or(vector) }, &v.args())
            }
        })
    }

    fn fused_extremum(&self, v: V<'d>) -> Option<Operand> {
        let is_signed = usize::from(matches!(v.op(), N::SMin | N::SMax));
        let median =
            if v.ty() == I16 { [op::V_MED3_U16, op::V_MED3_I16] } else { [op::V_MED3_U32, op::V_MED3_I32] }[is_signed];
        if let Some(args) = as_median(v).filter(|_| self.env.has_op(median)) {
            return Some(self.plain(median, &args));
        }
        let ops = match v.op() {
            N::SMin | N::UMin => [op::V_MAXMIN_U32, op::V_MAXMIN_I32],
            _ => [op::V_MINMAX_U32, op::V_MINMAX_I32],
        };
        let args = as_min_max(v).filter(|_| v.ty() == I32 && v.divergent() && self.env.has_op(ops[0]))?;
        Some(self.plain(ops[is_signed], &args))
    }

    /// A 32-bit vector addition or subtraction whose carry nobody reads.
    pub(super) fn vector_add(&self, subtracts: bool) -> Op {
        match self.env.has(Feature::AddNoCarryInsts) {
            true => [op::V_ADD_NC_U32, op::V_SUB_NC_U32][usize::from(subtracts)],
            false => [op::V_ADD_CO_U32, op::V_SUB_CO_U32][usize::from(subtracts)],
        }
    }

    fn add(&self, v: V<'d>) -> Operand {
        let ((a, b), subtracts) = (v.two(), v.op() == N::Sub);
        // Subtracting a small number saves the literal that adding its negation would take.
        let negated = b.signed_k().filter(|k| !subtracts && (-64..-16).contains(k)).map(|k| -k);
        match (v.ty().bits, v.divergent(), negated) {
            (16, _, Some(k)) => valu!(self, op::V_SUB_NC_U16, a, k),
            (16, ..) => valu!(self, if subtracts { op::V_SUB_NC_U16 } else { op::V_ADD_NC_U16 }, a, b),
            (_, false, Some(k)) => salu!(self, op::S_SUB_I32, a, k),
            (_, false, None) => salu!(self, if subtracts { op::S_SUB_I32 } else { op::S_ADD_I32 }, a, b),
            (_, true, Some(k)) => valu!(self, self.vector_add(true), a, k),
            (_, true, None) => valu!(self, self.vector_add(subtracts), a, b),
        }
    }

    fn fused_add(&self, v: V<'d>) -> Option<Operand> {
        let with =
            |op: N, accept: &dyn Fn(V<'d>) -> bool| v.either().into_iter().find(|&(x, _)| x.op() == op && accept(x));
        let three = |op: Op, (x, c): (V<'d>, V<'d>)| self.plain(op, &[x.arg(0), x.arg(1), c]);
        if v.ty() == I16 {
            let op = self.env.find_op(["v_mad_legacy_u16", "v_mad_u16"])?;
            return with(N::Mul, &|_| true).map(|found| three(op, found));
        }
        let fusions = [(op::V_LSHL_ADD_U32, N::Shl), (op::V_ADD3_U32, N::Add), (op::V_XAD_U32, N::Xor)];
        for (multiply, op) in [(N::MulU24, op::V_MAD_U32_U24), (N::MulI24, op::V_MAD_I32_I24)] {
            if let Some(found) = with(multiply, &|_| true) {
                // Of two ways to fuse, that of the first operand wins.
                let rival = (v.arg(0) != found.0).then(|| self.fuse(v, &fusions)).flatten();
                return rival.or_else(|| Some(three(op, found)));
            }
        }
        if !v.divergent() {
            let ops = [op::S_LSHL1_ADD_U32, op::S_LSHL2_ADD_U32, op::S_LSHL3_ADD_U32, op::S_LSHL4_ADD_U32];
            let (shift, c) =
                with(N::Shl, &|x| x.single() && matches!(x.arg(1).k(), Some(1..=4)) && self.env.has_op(ops[0]))?;
            return Some(salu!(self, ops[shift.arg(1).k()? as usize - 1], shift.arg(0), c));
        }
        if let Some((count, c)) = with(N::Ctpop, &|x| x.divergent()) {
            return Some(valu!(self, op::V_BCNT_U32_B32, count.arg(0), c));
        }
        let is_distance =
            |x: V<'d>| x.single() && x.arg(0).as2(N::UMax).is_some_and(|pair| x.arg(1).as2(N::UMin) == Some(pair));
        if let Some((distance, c)) = with(N::Sub, &is_distance) {
            return Some(three(op::V_SAD_U32, (distance.arg(0), c)));
        }
        self.fuse(v, &fusions).or_else(|| {
            let (product, c) = with(N::Mul, &|x| x.single() && self.env.generation >= 9)?;
            if !self.fits_constant_bus(&[product.arg(0), product.arg(1), c]) {
                return None;
            }
            let addend = match c.signed_k() {
                Some(k) if self.env.has(Feature::Vop3Literal) || self.is_inline(c) => k.into(),
                _ => self.pair(c.divergent(), c, self.undefined(Class::S32)),
            };
            Some(self.part(
                valu!(self, op::V_MAD_U64_U32, product.arg(0), product.arg(1), addend),
                Sub::SUB0,
                Class::V32,
            ))
        })
    }

    fn add_wide(&self, v: V<'d>) -> Operand {
        let subtracts = usize::from(v.op() == N::Sub);
        if !v.divergent() {
            return match self.env.has_op(op::S_ADD_NC_U64) {
                true => self.plain([op::S_ADD_NC_U64, op::S_SUB_NC_U64][subtracts], &v.args()),
                false => self.early([Early::ScalarAdd64, Early::ScalarSub64][subtracts], &v.args(), Class::S64),
            };
        }
        let is_small_shift = |x: V| x.single() && matches!(x.with_k(N::Shl), Some((_, 0..=4)));
        match v
            .either()
            .into_iter()
            .find(|&(x, _)| subtracts == 0 && is_small_shift(x) && self.env.has(Feature::LshlAddU64Inst))
        {
            Some((shift, c)) => valu!(self, op::V_LSHL_ADD_U64, shift.arg(0), shift.arg(1), c),
            None => self.early([Early::VectorAdd64, Early::VectorSub64][subtracts], &v.args(), Class::V64),
        }
    }

    pub(super) fn early(&self, early: Early, args: &[V<'d>], class: Class) -> Operand {
        let mut inst = inst!(Opcode::Early(early), []);
        inst.uses.extend(args.iter().map(|&arg| Operand::from(arg)));
        self.pseudo(inst, class)
    }

    fn multiply_wide(&self, v: V<'d>) -> Operand {
        let args = v.args();
        if args.iter().all(|arg| arg.active_bits() <= 32) {
            self.early(Early::ScalarMulU32, &args, Class::S64)
        } else if args.iter().all(|arg| arg.significant_bits() <= 32) {
            self.early(Early::ScalarMulI32, &args, Class::S64)
        } else {
            self.plain(op::S_MUL_U64, &args)
        }
    }

    fn carry(&self, v: V<'d>) -> Operand {
        let subtracts = usize::from(matches!(v.op(), N::USubO | N::SubCarry));
        let takes_carry = v.arity() == 3;
        let continues = |user: V| user.op() == [N::AddCarry, N::SubCarry][subtracts] && !user.divergent();
        let carries = v.users().into_iter().filter(|user| user.op() == N::Result(1));
        let stays_scalar = takes_carry || carries.flat_map(V::users).all(continues);
        let mut inst = Inst::build(Opcode::Early([Early::ScalarAddCarry, Early::ScalarSubCarry][subtracts]), &[], &[]);
        inst.uses.extend(v.args().into_iter().map(Operand::from));
        if v.divergent() || !stays_scalar {
            let ops = if takes_carry {
                [op::V_ADD_CO_CI_U32, op::V_SUB_CO_CI_U32]
            } else {
                [op::V_ADD_CO_U32, op::V_SUB_CO_U32]
            };
            inst = Inst { opcode: ops[subtracts].into(), ..inst }.e64();
        } else {
            inst.defs.extend([self.temp(Class::S32), self.temp(self.env.condition_class())]);
        }
        let [sum, carry] = self.put_all(inst);
        self.bind_result(v, 1, carry);
        sum
    }

    fn saturate(&self, v: V<'d>) -> Operand {
        let op = match (v.op(), v.ty().bits) {
            (N::UAddSat, 16) => op::V_ADD_NC_U16,
            (N::USubSat, 16) => op::V_SUB_NC_U16,
            (N::SAddSat, 16) => op::V_ADD_NC_I16,
            (N::SSubSat, 16) => op::V_SUB_NC_I16,
            (N::SAddSat, _) => op::V_ADD_NC_I32,
            (N::SSubSat, _) => op::V_SUB_NC_I32,
            (op, _) => self.vector_add(op == N::USubSat),
        };
        self.put(inst!(op, [], v.arg(0), v.arg(1)).e64().modified(|modifiers| modifiers.clamp = true))
    }
}

fn as_absolute(v: V) -> Option<V> {
    v.either().into_iter().find(|&(x, negated)| negated.as_neg() == Some(x)).map(|(x, _)| x)
}
