//! Logic, shifts and bit fields.

use wavelens_isa::{Op, op};
use wavelens_mir::{Operand, Sub};

use super::*;

/// A shift amount less a mask that the hardware applies anyway.
pub fn amount_of(shift: V) -> V {
    let (amount, needed) = (shift.arg(1), u64::from(shift.ty().width() - 1));
    let unmasked = amount.with_k(N::And).filter(|(x, mask)| (mask | x.known().zero) & needed == needed);
    unmasked.filter(|_| shift.ty() != I16 || shift.env().true16 && amount.ty() == I16).map_or(amount, |(x, _)| x)
}

/// An `or` of one value in the low half and another in the high half.
fn as_joined_halves(v: V) -> Option<(V, V)> {
    v.as2(N::Or).filter(|_| v.ty() == I32)?;
    v.either().into_iter().find_map(|(low, high)| {
        let (zero, high) = high.as1(N::Bitcast)?.as2(N::Build)?;
        Some((low.as1(N::Zext).filter(|low| low.ty() == I16 && zero.is(0))?, high))
    })
}

/// `(mask & set) | (other & !mask)` as mask, set, other.
fn as_insertion(v: V) -> Option<(V, V, V)> {
    v.either().into_iter().find_map(|(a, b)| match v.op() {
        N::Or if let (Some((set, mask)), Some((other, rest))) = (a.with_k(N::And), b.with_k(N::And)) => {
            (v.ty() == I32 && mask ^ rest == I32.mask()).then(|| (a.arg(1), set, other))
        }
        N::Or => {
            b.as2(N::And)?;
            let (mask, other) = b.either().into_iter().find_map(|(not, other)| Some((not.as_not()?, other)))?;
            a.as2(N::And)?;
            a.either().into_iter().find(|&(x, _)| x == mask).map(|(_, set)| (mask, set, other))
        }
        N::Xor => b.as2(N::And).and_then(|_| {
            b.either().into_iter().find_map(|(mask, both)| {
                both.as2(N::Xor)?;
                both.either().into_iter().find(|&(_, other)| other == a).map(|(set, _)| (mask, set, a))
            })
        }),
        _ => None,
    })
}

/// One argument, and the other one less its inversion.
fn as_masked(v: V) -> Option<(V, V)> {
    v.either().into_iter().find_map(|(x, not)| Some((x, not.as_not().filter(|_| not.single())?)))
}

/// The width of a mask of the low bits.
fn as_low_mask(v: V) -> Option<V> {
    v.by(N::Add, u64::MAX)
        .and_then(|power| power.as2(N::Shl))
        .filter(|(one, _)| one.is(1))
        .map(|(_, width)| width)
        .or_else(|| v.as_not()?.as2(N::Shl).filter(|(ones, _)| ones.is_ones()).map(|(_, width)| width))
}

impl<'d> Selector<'d> {
    pub(super) fn bitwise(&self, v: V<'d>) -> Option<Operand> {
        let (ty, divergent) = (v.ty(), v.divergent());
        let wide = |narrow, wide| if v.arg(0).ty().bits == 64 { wide } else { narrow };
        let unary = |vector: Op, narrow: Op, long: Op| {
            self.plain(if divergent { vector } else { wide(narrow, long) }, &v.args())
        };
        Some(match v.op() {
            N::Xor
                if ty == I1
                    && let Some(x) = v.as_not().and_then(|bit| bit.as1(N::Trunc))
                    && x.divergent() =>
            {
                self.test_lowest_bit(x, false)
            }
            N::Srl if ty == I32 && divergent && self.env.true16 && v.arg(1).is(16) && self.extraction(v).is_none() => {
                let high = self.part(v.arg(0), Sub::HI16, Class::V16);
                self.sequence(
                    Class::V32,
                    [(high, Sub::LO16), (self.move_of(op::V_MOV_B16.into(), 0.into()), Sub::HI16)],
                )
            }
            N::And | N::Or | N::Xor if ty == I1 => self.scalar_logic(v, self.env.target.is_wave64()),
            N::And | N::Or | N::Xor => self.extraction(v).unwrap_or_else(|| self.logic(v)),
            N::Shl | N::Srl | N::Sra => self.extraction(v).unwrap_or_else(|| self.shift(v)),
            N::Fshr if !divergent => {
                let amount = match v.arg(2).k() {
                    Some(amount) => self.scalar_constant(amount as i64 & 31),
                    None => salu!(self, op::S_AND_B32, v.arg(2), 31),
                };
                self.part(
                    salu!(self, op::S_LSHR_B64, self.pair(false, v.arg(1), v.arg(0)), amount),
                    Sub::SUB0,
                    Class::S32,
                )
            }
            N::Fshr => self.plain(op::V_ALIGNBIT_B32, &v.args()),
            N::BfeU | N::BfeI => match v.arg(1).k().zip(v.arg(2).k()) {
                Some((offset, width)) => self.bit_field(v.op() == N::BfeI, v.arg(0), offset & 31, width & 31),
                None => self.plain(if v.op() == N::BfeI { op::V_BFE_I32 } else { op::V_BFE_U32 }, &v.args()),
            },
            N::Perm => self.plain(op::V_PERM_B32, &v.args()),
            N::Ctpop if divergent => valu!(self, op::V_BCNT_U32_B32, v.arg(0), 0),
            N::Ctpop => unary(op::V_BCNT_U32_B32, op::S_BCNT1_I32_B32, op::S_BCNT1_I32_B64),
            N::FindHigh => unary(op::V_CLZ_I32_U32, op::S_CLZ_I32_U32, op::S_CLZ_I32_U64),
            N::FindLow => unary(op::V_CTZ_I32_B32, op::S_CTZ_I32_B32, op::S_CTZ_I32_B64),
            N::FindSign => unary(op::V_CLS_I32, op::S_CLS_I32, op::S_CLS_I32_I64),
            N::BitReverse if ty == I64 && divergent => {
                let reversed = |at| valu!(self, op::V_BFREV_B32, self.half_of(v.arg(0), at));
                self.pair(true, reversed(1), reversed(0))
            }
            N::BitReverse => unary(op::V_BFREV_B32, op::S_BREV_B32, op::S_BREV_B64),
            N::Bswap => match ty.size() {
                64 => {
                    let swapped = |at| self.swap_bytes(self.half_of(v.arg(0), at), 0x0001_0203);
                    self.pair(true, swapped(1), swapped(0))
                }
                16 if self.env.true16 => {
                    self.part(self.swap_bytes(self.widened(v.arg(0), I32), 0x0c0c_0001), Sub::LO16, Class::V16)
                }
                16 => self.swap_bytes(v.arg(0).into(), 0x0c0c_0001),
                _ => self.swap_bytes(v.arg(0).into(), if ty.is_vector() { 0x0203_0001 } else { 0x0001_0203 }),
            },
            _ => return None,
        })
    }

    fn swap_bytes(&self, x: Operand, selector: i64) -> Operand {
        if self.env.has_op(op::V_PERM_B32) {
            return valu!(self, op::V_PERM_B32, 0, x, self.scalar_constant(selector));
        }
        let rotated = |by: i32| valu!(self, op::V_ALIGNBIT_B32, x, x, by);
        valu!(self, op::V_BFI_B32, self.scalar_constant(0x00ff_00ff), rotated(24), rotated(8))
    }

    /// A shift and a mask, or two shifts, that take a field out of a word.
    fn extraction(&self, v: V<'d>) -> Option<Operand> {
        if v.ty() != I32 {
            return None;
        }
        let (x, y) = v.two();
        match (v.op(), y.k()) {
            (N::And, Some(mask))
                if v.divergent() && is_low_mask(mask) && x.op() == N::Srl && x.arg(1).k().is_none() =>
            {
                Some(valu!(self, op::V_BFE_U32, x.arg(0), x.arg(1), mask.count_ones()))
            }
            (N::And, Some(mask)) => {
                let (whole, offset) = x.with_k(N::Srl).filter(|_| is_low_mask(mask))?;
                Some(self.bit_field(false, whole, offset, mask.count_ones().into()))
            }
            (N::And, None) if v.divergent() => v.either().into_iter().find_map(|(x, mask)| {
                let width = as_low_mask(mask).filter(|width| {
                    mask.single() && width.active_bits() <= 5 || mask.op() == N::Add && mask.single()
                })?;
                Some(match x.as2(N::Srl).filter(|_| x.single()) {
                    Some((whole, offset)) => valu!(self, op::V_BFE_U32, whole, offset, width),
                    None => valu!(self, op::V_BFE_U32, x, 0, width),
                })
            }),
            (N::Srl, Some(by)) if let Some((whole, mask)) = x.with_k(N::And) => {
                is_low_mask(mask >> by).then(|| self.bit_field(false, whole, by, (mask >> by).count_ones().into()))
            }
            (N::Srl | N::Sra, Some(right)) => {
                let (whole, left) = x.with_k(N::Shl).filter(|&(_, left)| left > 0 && left <= right)?;
                Some(self.bit_field(v.op() == N::Sra, whole, right - left, 32 - right))
            }
            (N::Shl, None) if !v.divergent() => Some(salu!(self, op::S_BFM_B32, as_low_mask(x)?, y)),
            _ => None,
        }
    }

    fn shift(&self, v: V<'d>) -> Operand {
        const OPS: [[Op; 3]; 6] = [
            [op::S_LSHL_B32, op::S_LSHR_B32, op::S_ASHR_I32],
            [op::S_LSHL_B64, op::S_LSHR_B64, op::S_ASHR_I64],
            [op::V_LSHL_B64, op::V_LSHR_B64, op::V_ASHR_I64],
            [op::V_LSHLREV_B16, op::V_LSHRREV_B16, op::V_ASHRREV_I16],
            [op::V_LSHLREV_B32, op::V_LSHRREV_B32, op::V_ASHRREV_I32],
            [op::V_LSHLREV_B64, op::V_LSHRREV_B64, op::V_ASHRREV_I64],
        ];
        let (x, amount) = (v.arg(0), amount_of(v));
        let kind = usize::from(v.op() == N::Srl) + 2 * usize::from(v.op() == N::Sra);
        if v.op() == N::Shl
            && let Some(fused) = self.three_way(v, op::V_ADD_LSHL_U32, N::Add, x, amount)
        {
            return fused;
        }
        match (v.ty().bits, v.divergent()) {
            (16, _) => valu!(self, OPS[3][kind], amount, x),
            (32, false) => salu!(self, OPS[0][kind], x, amount),
            (_, false) => salu!(self, OPS[1][kind], x, amount),
            (32, true) => valu!(self, OPS[4][kind], amount, x),
            _ if self.env.generation < 8 => valu!(self, OPS[2][kind], x, amount),
            _ => valu!(self, OPS[5][kind], amount, x),
        }
    }

    fn scalar_logic(&self, v: V<'d>, is_wide: bool) -> Operand {
        const OPS: [[[Op; 3]; 2]; 3] = [
            [[op::S_AND_B32, op::S_OR_B32, op::S_XOR_B32], [op::S_AND_B64, op::S_OR_B64, op::S_XOR_B64]],
            [[op::S_NAND_B32, op::S_NOR_B32, op::S_XNOR_B32], [op::S_NAND_B64, op::S_NOR_B64, op::S_XNOR_B64]],
            [
                [op::S_AND_NOT1_B32, op::S_OR_NOT1_B32, op::S_XNOR_B32],
                [op::S_AND_NOT1_B64, op::S_OR_NOT1_B64, op::S_XNOR_B64],
            ],
        ];
        let of = |form: usize, v: V| {
            OPS[form][usize::from(is_wide)][usize::from(v.op() == N::Or) + 2 * usize::from(v.op() == N::Xor)]
        };
        if v.ty() == I1 {
            return match v.as_not() {
                Some(x) if x.op() == N::Or && x.single() => self.plain(of(1, x), &x.args()),
                Some(x) => salu!(self, of(0, v), x, v.arg(1)),
                None => self.plain(of(0, v), &v.args()),
            };
        }
        match v.as_not() {
            Some(x) if x.op().is_logic() && x.single() => self.plain(of(1, x), &x.args()),
            Some(x) => salu!(self, if is_wide { op::S_NOT_B64 } else { op::S_NOT_B32 }, x),
            None => match v
                .either()
                .into_iter()
                .find_map(|(a, b)| Some((a, b.as_not().filter(|_| b.single() && v.op() != N::Xor)?)))
            {
                Some((a, b)) => salu!(self, of(2, v), a, b),
                None => self.plain(of(0, v), &v.args()),
            },
        }
    }

    fn logic(&self, v: V<'d>) -> Operand {
        let kind = usize::from(v.op() == N::Or) + 2 * usize::from(v.op() == N::Xor);
        let size = v.ty().size();
        if !v.divergent() {
            return self.scalar_logic(v, size == 64);
        }
        if size == 16 && self.env.true16 {
            return self.plain([op::V_AND_B16, op::V_OR_B16, op::V_XOR_B16][kind], &v.args());
        }
        let by_halves = |op: Op, args: &[V<'d>]| {
            if size != 64 {
                return self.plain(op, args);
            }
            let half = |at| {
                let mut inst = inst!(op, []).e64();
                inst.uses.extend(args.iter().map(|&arg| self.half_of(arg, at)));
                self.put(inst)
            };
            self.pair(true, half(0), half(1))
        };
        if let Some((low, high)) = as_joined_halves(v).filter(|_| self.env.true16) {
            return self.sequence(Class::V32, [(low.into(), Sub::LO16), (high.into(), Sub::HI16)]);
        }
        if let Some((mask, set, other)) = as_insertion(v).filter(|_| v.ty().is_word() && size >= 32) {
            return by_halves(op::V_BFI_B32, &[mask, set, other]);
        }
        if let Some((x, mask)) = as_masked(v).filter(|_| size == 64 && v.op() != N::Xor) {
            let half = |at| match v.op() {
                N::And => valu!(self, op::V_BFI_B32, self.half_of(mask, at), 0, self.half_of(x, at)),
                _ => valu!(self, op::V_BFI_B32, self.half_of(mask, at), self.half_of(x, at), -1),
            };
            return self.pair(true, half(0), half(1));
        }
        if let Some(x) = v.as_not().filter(|_| size >= 32 && v.ty().is_word()) {
            return match x.as2(N::Xor).filter(|_| x.single() && self.env.has_op(op::V_XNOR_B32)) {
                Some((a, b)) => by_halves(op::V_XNOR_B32, &[a, b]),
                None => by_halves(op::V_NOT_B32, &[x]),
            };
        }
        self.fused_logic(v).unwrap_or_else(|| by_halves([op::V_AND_B32, op::V_OR_B32, op::V_XOR_B32][kind], &v.args()))
    }

    fn fused_logic(&self, v: V<'d>) -> Option<Operand> {
        let fusions: &[(Op, N)] = match v.op() {
            N::Or => &[(op::V_LSHL_OR_B32, N::Shl), (op::V_OR3_B32, N::Or), (op::V_AND_OR_B32, N::And)],
            N::Xor => &[(op::V_XOR3_B32, N::Xor)],
            _ => &[],
        };
        let is_inverted = v.op() == N::Xor
            && self.env.has_op(op::V_XNOR_B32)
            && v.args().iter().any(|arg| arg.single() && arg.as_not().is_some());
        self.fuse(v, fusions).filter(|_| !is_inverted).or_else(|| {
            let (x, mask) = as_masked(v).filter(|(_, mask)| mask.divergent() || v.op() == N::Xor)?;
            match v.op() {
                _ if v.ty() != I32 => None,
                N::And => Some(valu!(self, op::V_BFI_B32, mask, 0, x)),
                N::Or => Some(valu!(self, op::V_BFI_B32, mask, x, -1)),
                _ => self.env.has_op(op::V_XNOR_B32).then(|| valu!(self, op::V_XNOR_B32, mask, x)),
            }
        })
    }

    /// The first of the three-operand instructions whose inner operation is an argument of `v`.
    pub(super) fn fuse(&self, v: V<'d>, fusions: &[(Op, N)]) -> Option<Operand> {
        v.either()
            .into_iter()
            .find_map(|(a, b)| fusions.iter().find_map(|&(op, inner)| self.three_way(v, op, inner, a, b)))
    }

    fn three_way(&self, v: V<'d>, op: Op, inner_op: N, inner: V<'d>, last: V<'d>) -> Option<Operand> {
        if inner.op() != inner_op || v.ty() != I32 || !v.divergent() || !inner.single() || !self.env.has_op(op) {
            return None;
        }
        let args = [inner.arg(0), if inner_op == N::Shl { amount_of(inner) } else { inner.arg(1) }, last];
        self.fits_constant_bus(&args).then(|| self.plain(op, &args))
    }

    pub(super) fn fits_constant_bus(&self, args: &[V<'d>]) -> bool {
        let scalars = args.iter().filter(|&&arg| !arg.divergent() && !self.is_inline(arg)).count();
        scalars as u32 <= self.env.target.constant_bus_limit()
    }
}
