//! The values that a formula can take, and from them whether it can wrap around.

use super::*;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Repeats {
    pub most: Option<u64>,
    /// The loop repeats only while this holds.
    pub test: Option<(IntPredicate, Expr, Expr)>,
}

impl Range {
    pub fn all(bits: u32, signed: bool) -> Range {
        let low = if signed { -(1 << (bits - 1)) } else { 0 };
        Range { low, high: low + (1 << bits) - 1 }
    }

    pub fn only(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn fits_times(self, factor: i64, bits: u32) -> bool {
        Range::all(bits, true).contains(self.times(Range { low: factor.into(), high: factor.into() }))
    }

    pub(super) fn within(self, other: Range) -> Range {
        Some(Range { low: self.low.max(other.low), high: self.high.min(other.high) })
            .filter(|both| both.low <= both.high)
            .unwrap_or(other)
    }

    fn plus(self, other: Range) -> Range {
        Range { low: self.low.saturating_add(other.low), high: self.high.saturating_add(other.high) }
    }

    fn times(self, other: Range) -> Range {
        // A check for overflow in 128 bits is slow, and most factors are far too small to need it.
        let product = |a: i128, b: i128| match (i64::try_from(a), i64::try_from(b)) {
            (Ok(a), Ok(b)) => i128::from(a) * i128::from(b),
            _ => a.saturating_mul(b),
        };
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| product(a, b)));
        let corners = corners.as_flattened().iter().copied();
        Range { low: corners.clone().fold(i128::MAX, i128::min), high: corners.fold(i128::MIN, i128::max) }
    }
}

impl Evolution<'_> {
    fn range(&self, expr: Expr, signed: bool) -> Range {
        if signed { self[expr].signed } else { self[expr].unsigned }
    }

    /// What a recurrence reaches if nothing wraps around.
    fn sweep(&self, id: LoopId, start: Range, step: Range) -> Range {
        let most = self.repeats.get(&id).and_then(|repeats| repeats.most).map_or(1 << 64, i128::from);
        start.plus(step.times(Range { low: 0, high: most }))
    }

    /// Whether a recurrence with a signed step never passes from the largest unsigned number to zero, or back.
    pub(super) fn stays_unsigned(&self, expr: Expr) -> bool {
        let all = Range::all(self[expr].ty.bits(), false);
        self.as_recurrence(expr)
            .is_some_and(|(id, start, step)| all.contains(self.sweep(id, self[start].unsigned, self[step].signed)))
    }

    /// Whether the loop stops before a rising recurrence could wrap around.
    fn is_guarded(&self, expr: Expr, signed: bool) -> bool {
        let Some((id, _, step)) = self.as_recurrence(expr) else { return false };
        let Some((predicate, left, limit)) = self.repeats.get(&id).and_then(|repeats| repeats.test) else {
            return false;
        };
        let (step, below) = (self[step].signed, if signed { IntPredicate::Slt } else { IntPredicate::Ult });
        let top = Range::all(self[expr].ty.bits(), signed).high;
        left == expr && predicate == below && step.low > 0 && self.range(limit, signed).high - 1 + step.high <= top
    }

    /// The range of the exact result, which may not fit the type.
    fn exact_range(&self, expr: Expr, signed: bool) -> Option<Range> {
        let (node, range) = (&self[expr], |index: usize| self.range(self[expr].operands[index], signed));
        let ranges = (0..node.operands.len()).map(range);
        match node.kind {
            Kind::Constant(value) => {
                let value = if signed { value.into() } else { (value as u64 & low_bits(node.ty.bits())).into() };
                Some(Range { low: value, high: value })
            }
            Kind::Add => ranges.reduce(Range::plus),
            Kind::Mul => ranges.reduce(Range::times),
            Kind::Trunc | Kind::PtrToInt => Some(range(0)),
            Kind::ZExt | Kind::SExt => Some(self.range(node.operands[0], node.kind == Kind::SExt)),
            Kind::UDiv if !signed => {
                Some(Range { low: range(0).low / range(1).high.max(1), high: range(0).high / range(1).low.max(1) })
            }
            Kind::Recurrence(id) => Some(self.sweep(id, range(0), range(1))),
            Kind::Extreme(name) if name.starts_with('s') == signed => {
                let pick = if name.ends_with('n') { i128::min } else { i128::max };
                ranges.reduce(|a, b| Range { low: pick(a.low, b.low), high: pick(a.high, b.high) })
            }
            _ => None,
        }
    }

    /// The flags that ranges alone prove.
    pub fn proven_flags(&self, expr: Expr) -> Flags {
        let fits = |signed| {
            self.exact_range(expr, signed).is_some_and(|exact| Range::all(self[expr].ty.bits(), signed).contains(exact))
        };
        [(true, Flags::NSW), (false, Flags::NUW)]
            .into_iter()
            .filter(|&(signed, _)| fits(signed))
            .map(|(_, flag)| flag)
            .collect()
    }

    /// Narrows a node's ranges by those of its operands, and sets the flags that follow.
    pub(super) fn bound(&mut self, expr: Expr) {
        let (bits, kind) = (self[expr].ty.bits(), self[expr].kind);
        let can_wrap = matches!(kind, Kind::Add | Kind::Mul | Kind::Recurrence(_));
        let is_positive = self[expr].operands.iter().all(|&operand| self[operand].signed.low >= 0);
        for (signed, flag) in [(true, Flags::NSW), (false, Flags::NUW)] {
            let Some(exact) = self.exact_range(expr, signed) else { continue };
            let flags = self[expr].flags;
            let is_implied =
                flags.contains(flag) || is_positive && flags.contains(Flags::NSW) || self.is_guarded(expr, signed);
            if Range::all(bits, signed).contains(exact) || can_wrap && is_implied {
                let node = &mut self.nodes[expr.0 as usize];
                node.flags |= if can_wrap { flag } else { Flags::empty() };
                let range = if signed { &mut node.signed } else { &mut node.unsigned };
                *range = exact.within(*range);
            }
        }
        let zeros = self[expr].operands.iter().map(|&operand| self[operand].trailing_zeros);
        let zeros = match kind {
            Kind::Constant(value) => value.trailing_zeros(),
            Kind::Mul => zeros.sum(),
            Kind::UDiv => 0,
            _ => zeros.min().unwrap_or(self[expr].trailing_zeros),
        };
        let node = &mut self.nodes[expr.0 as usize];
        node.trailing_zeros = zeros.min(bits);
        node.unsigned.high &= !i128::from(low_bits(node.trailing_zeros));
        node.signed.high &= !i128::from(low_bits(node.trailing_zeros.min(bits - 1)));
        if node.signed.low >= 0 || node.unsigned.high <= Range::all(bits, true).high {
            node.unsigned = node.unsigned.within(node.signed);
            node.signed = node.unsigned;
        }
    }

    /// At most how often a loop repeats, if it does so only while a recurrence compares so with a limit.
    pub(super) fn most_repeats(
        &mut self,
        id: LoopId,
        (predicate, left, limit): (IntPredicate, Expr, Expr),
        guard: Option<(IntPredicate, i64)>,
    ) -> Option<u64> {
        use IntPredicate::*;
        let (_, start, step) =
            self.as_recurrence(left).filter(|parts| parts.0 == id && self.is_known_before(limit, id))?;
        let (step, signed) = (i128::from(self.as_constant(step)?), predicate.is_signed());
        let (from, to, all) =
            (self.range(start, signed), self.range(limit, signed), Range::all(self[left].ty.bits(), signed));
        let cannot_wrap = self[left].flags.contains(if signed { Flags::NSW } else { Flags::NUW });
        let guarded = match guard {
            Some((Sgt, least @ 0..)) => Some(Range { low: i128::from(least) + 1, ..self[limit].signed }),
            Some((Sge, least @ 0..)) => Some(Range { low: least.into(), ..self[limit].signed }),
            Some((Ne | Ugt, 0)) => Some(Range { low: 1, ..self[limit].unsigned }),
            _ => None,
        };
        let distance = match predicate {
            Ne if step == 1 && guarded.is_some_and(|to| to.low >= from.high) => guarded?.high - from.low,
            Ne => {
                let gap = if step > 0 { self.difference(limit, start) } else { self.difference(start, limit) }?;
                let gap = self[gap].unsigned;
                (step.abs() == 1 || gap.only()? % step == 0).then_some(gap.high)?
            }
            Ult | Slt if step > 0 && (cannot_wrap || to.high + step - 1 <= all.high) => to.high - from.low,
            Ugt | Sgt if step < 0 && (cannot_wrap && signed || to.low + step + 1 >= all.low) => from.high - to.low,
            _ => return None,
        };
        Some((distance.max(0) as u64).div_ceil(step.unsigned_abs() as u64))
    }
}
