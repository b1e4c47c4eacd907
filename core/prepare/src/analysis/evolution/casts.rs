//! Moves extensions and truncations into a formula where no wrap-around forbids it.

use super::*;

impl Evolution<'_> {
    /// Extends or truncates; an address becomes an integer first.
    pub fn resize(&mut self, mut expr: Expr, ty: Type, signed: bool) -> Expr {
        let ty = Type::int(ty.bits());
        if self.is_pointer(expr) {
            let base = self.pointer_base(expr);
            let number = match self[base].kind {
                Kind::Opaque(Value::Zero(_)) => self.constant(self[base].ty, 0),
                _ => self.intern(Kind::PtrToInt, self.int_type(base), smallvec::smallvec![base], Flags::empty()),
            };
            expr = self.replace_base(expr, number);
        }
        match self[expr].ty.bits().cmp(&ty.bits()) {
            Order::Equal => expr,
            Order::Less => self.extend(expr, ty, signed),
            Order::Greater => self.truncate(expr, ty),
        }
    }

    fn truncate(&mut self, expr: Expr, ty: Type) -> Expr {
        let (kind, operands) = (self[expr].kind, self[expr].operands.clone());
        match kind {
            Kind::Constant(value) => return self.constant(ty, value),
            Kind::Trunc | Kind::ZExt | Kind::SExt => return self.resize(operands[0], ty, kind == Kind::SExt),
            Kind::Add | Kind::Mul | Kind::Recurrence(_) => {
                let narrow: Exprs = operands.iter().map(|&operand| self.truncate(operand, ty)).collect();
                let is_new_cast = |&(&new, &old): &(&Expr, &Expr)| {
                    self[new].kind == Kind::Trunc && !matches!(self[old].kind, Kind::Trunc | Kind::ZExt | Kind::SExt)
                };
                if matches!(kind, Kind::Recurrence(_)) || narrow.iter().zip(&operands).filter(is_new_cast).count() < 2 {
                    return self.rebuild(expr, &narrow);
                }
            }
            _ if self[expr].trailing_zeros >= ty.bits() => return self.constant(ty, 0),
            _ => {}
        }
        self.intern(Kind::Trunc, ty, smallvec::smallvec![expr], Flags::empty())
    }

    /// The low bits of a formula's constant term that adding the rest cannot carry into.
    fn low_constant(&self, expr: Expr) -> Option<i64> {
        let (first, rest) =
            self[expr].operands.split_first().filter(|_| matches!(self[expr].kind, Kind::Add | Kind::Recurrence(_)))?;
        let zeros = rest.iter().map(|&operand| self[operand].trailing_zeros).min()?.min(self[expr].ty.bits() - 1);
        Some(self.as_constant(*first)? & low_bits(zeros) as i64).filter(|&low| low != 0)
    }

    fn extend(&mut self, expr: Expr, ty: Type, signed: bool) -> Expr {
        self.bound(expr);
        let Node { kind, ref operands, flags, unsigned, signed: signed_range, .. } = self[expr];
        let (operands, fits) = (operands.clone(), flags.contains(if signed { Flags::NSW } else { Flags::NUW }));
        let range = |node: &Node| if signed { node.signed } else { node.unsigned };
        let distributes = match kind {
            Kind::Constant(value) => return self.constant(ty, if signed { value } else { unsigned.low as i64 }),
            Kind::ZExt => return self.extend(operands[0], ty, false),
            Kind::SExt if signed => return self.extend(operands[0], ty, true),
            Kind::Trunc if Range::all(self[expr].ty.bits(), signed).contains(range(&self[operands[0]])) => {
                return self.resize(operands[0], ty, signed);
            }
            Kind::Add | Kind::Recurrence(_) => fits,
            Kind::Mul => fits && !signed,
            Kind::UDiv => !signed,
            Kind::Extreme(name) => name.starts_with('s') == signed,
            _ => false,
        };
        if distributes {
            let wide: Exprs = operands.iter().map(|&operand| self.extend(operand, ty, signed)).collect();
            let result = self.rebuild(expr, &wide);
            if self[result].kind == kind && fits && wide.iter().all(|operand| self[result].operands.contains(operand)) {
                self.add_flags(result, if signed { Flags::NSW } else { NO_WRAP });
            }
            return result;
        }
        if let Some((id, start, step)) = self.as_recurrence(expr).filter(|_| !signed && self.stays_unsigned(expr)) {
            let (start, step) = (self.extend(start, ty, false), self.extend(step, ty, true));
            return self.recurrence(id, start, step, Flags::empty());
        }
        if let Some(low) = self.low_constant(expr) {
            let rest = self.offset(expr, -low);
            let parts = [self.constant(ty, low), self.extend(rest, ty, signed)];
            return self.sum(&parts, NO_WRAP);
        }
        if signed && signed_range.low >= 0 {
            return self.extend(expr, ty, false);
        }
        self.intern(if signed { Kind::SExt } else { Kind::ZExt }, ty, smallvec::smallvec![expr], Flags::empty())
    }
}
