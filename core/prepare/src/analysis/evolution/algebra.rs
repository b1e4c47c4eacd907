//! Sums, products, quotients and recurrences in normal form.

use super::*;

/// The parts of a sum: a constant, and formulas with their factors.
#[derive(Default)]
struct Sum {
    constant: i64,
    terms: SmallVec<[(Expr, i64); 12]>,
    has_folded: bool,
}

impl Evolution<'_> {
    /// The operands with those of nested formulas of the same kind in their place, and the flags that all share.
    fn flatten(&self, kind: Kind, operands: &[Expr], mut flags: Flags) -> (Exprs, Flags) {
        let mut flat = Exprs::new();
        operands.iter().filter(|&&operand| self[operand].kind != kind).for_each(|&operand| flat.push(operand));
        for &nested in operands.iter().filter(|&&operand| self[operand].kind == kind) {
            flat.extend_from_slice(&self[nested].operands);
            flags &= self[nested].flags & Flags::NUW;
        }
        self.sort(&mut flat);
        (flat, flags)
    }

    /// Splits off a product's constant factor.
    pub fn factor(&mut self, expr: Expr) -> (i64, Expr) {
        let operands = &self[expr].operands[..];
        match operands.first().filter(|_| self[expr].kind == Kind::Mul).and_then(|&first| self.as_constant(first)) {
            Some(factor) => (factor, self.product(&Exprs::from_slice(&operands[1..]), Flags::empty())),
            None => (1, expr),
        }
    }

    fn collect(&mut self, operands: &[Expr], scale: i64, sum: &mut Sum) {
        for &operand in operands {
            let (factor, rest) = self.factor(operand);
            let factor = factor.wrapping_mul(scale);
            match self[rest].kind {
                Kind::Constant(value) => {
                    sum.has_folded |= scale != 1 || sum.constant != 0 || value == 0;
                    sum.constant = sum.constant.wrapping_add(value.wrapping_mul(factor));
                }
                Kind::Add => self.collect(&Exprs::from_slice(&self[rest].operands), factor, sum),
                _ => match sum.terms.iter_mut().find(|term| term.0 == rest) {
                    Some(term) => (term.1, sum.has_folded) = (term.1.wrapping_add(factor), true),
                    None => sum.terms.push((rest, factor)),
                },
            }
        }
    }

    /// Gathers like terms, if there are any.
    fn gather_terms(&mut self, operands: &[Expr]) -> Option<Exprs> {
        let is_plain = |(index, &operand): (usize, &Expr)| match self[operand].kind {
            Kind::Constant(value) => index == 0 && value != 0,
            kind => kind != Kind::Mul && !operands[..index].contains(&operand),
        };
        if operands.iter().enumerate().all(is_plain) {
            return None;
        }
        let (mut sum, ty) = (Sum::default(), self.int_type(operands[0]));
        self.collect(operands, 1, &mut sum);
        if !sum.has_folded {
            return None;
        }
        let mut gathered = Exprs::new();
        while let Some(&(_, factor)) = sum.terms.first() {
            let group: Exprs = sum.terms.iter().filter(|term| term.1 == factor).map(|term| term.0).collect();
            sum.terms.retain(|term| term.1 != factor);
            let group = self.sum(&group, Flags::empty());
            gathered.push(self.scale(group, factor));
        }
        gathered.push(self.constant(ty, sum.constant));
        gathered.retain(|term| !self.is_zero(*term));
        Some(gathered)
    }

    /// Turns `a*b + a*c` into `a*(b + c)`.
    fn gather_factor(&mut self, operands: &[Expr]) -> Option<Exprs> {
        let factors = |expr: Expr| {
            if self[expr].kind == Kind::Mul {
                Exprs::from_slice(&self[expr].operands)
            } else {
                smallvec::smallvec![expr]
            }
        };
        let products = operands.iter().enumerate().filter(|&(_, &operand)| self[operand].kind == Kind::Mul);
        let (pair, common) = products.into_iter().find_map(|(index, &product)| {
            self[product].operands.iter().filter(|&&factor| self.as_constant(factor).is_none()).find_map(|factor| {
                let other =
                    (0..operands.len()).find(|&other| other != index && factors(operands[other]).contains(factor))?;
                Some(([index, other], *factor))
            })
        })?;
        let one = pair.map(|index| factors(operands[index]));
        let [a, b] = one.map(|mut rest| {
            let place = rest.iter().position(|&factor| factor == common).unwrap_or(0);
            rest[place] = self.constant(self[common].ty, 1);
            self.product(&rest, Flags::empty())
        });
        let inner = self.add(a, b);
        let outer = self.mul(inner, common);
        Some(
            (0..operands.len())
                .filter(|index| !pair.contains(index))
                .map(|index| operands[index])
                .chain([outer])
                .collect(),
        )
    }

    pub fn sum(&mut self, operands: &[Expr], flags: Flags) -> Expr {
        if let &[only] = operands {
            return only;
        }
        let int = self.int_type(operands[0]);
        let (mut operands, mut flags) = self.flatten(Kind::Add, operands, flags);
        for _ in 0..8 {
            let Some(fewer) = self.gather_terms(&operands).or_else(|| self.gather_factor(&operands)) else { break };
            (operands, flags) = self.flatten(Kind::Add, &fewer, Flags::empty());
            if operands.len() < 2 {
                return operands.first().copied().unwrap_or_else(|| self.constant(int, 0));
            }
        }
        for index in 0..operands.len() {
            let Some((id, ..)) = self.as_recurrence(operands[index]) else { continue };
            let (mut starts, mut steps, mut rest) = (Exprs::new(), Exprs::new(), Exprs::new());
            for &operand in &operands {
                match self.as_recurrence(operand).filter(|parts| parts.0 == id) {
                    Some((_, start, step)) => {
                        starts.push(start);
                        steps.push(step);
                    }
                    None if self.is_known_before(operand, id) => starts.push(operand),
                    None => rest.push(operand),
                }
            }
            if starts.len() > 1 {
                let kept = if steps.len() == 1 && rest.is_empty() {
                    flags & self[operands[index]].flags
                } else {
                    Flags::empty()
                };
                let (start, step) = (self.sum(&starts, Flags::empty()), self.sum(&steps, Flags::empty()));
                rest.push(self.recurrence(id, start, step, kept));
                return self.sum(&rest, Flags::empty());
            }
        }
        let ty = operands.iter().find(|&&operand| self.is_pointer(operand)).map_or(int, |&pointer| self[pointer].ty);
        self.intern(Kind::Add, ty, operands, flags)
    }

    fn has_constant_part(&self, expr: Expr) -> bool {
        let parts = if matches!(self[expr].kind, Kind::Add | Kind::Mul) { &self[expr].operands[..] } else { &[] };
        self.as_constant(expr).is_some() || parts.iter().any(|&part| self.has_constant_part(part))
    }

    pub fn product(&mut self, operands: &[Expr], flags: Flags) -> Expr {
        if let &[only] = operands {
            return only;
        }
        let ty = self[operands[0]].ty;
        let (mut operands, flags) = self.flatten(Kind::Mul, operands, flags);
        let factor = operands.iter().filter_map(|&operand| self.as_constant(operand)).fold(1, i64::wrapping_mul);
        let constant = self.constant(ty, factor);
        operands.retain(|operand| self.as_constant(*operand).is_none());
        match (self.as_constant(constant), &operands[..]) {
            (Some(0), _) | (_, []) => return constant,
            (Some(1), &[only]) => return only,
            (Some(1), _) => {}
            (_, &[sum])
                if self[sum].kind == Kind::Add
                    && (self[sum].operands.len() == 2 || factor == -1)
                    && self.has_constant_part(sum) =>
            {
                let terms: Exprs =
                    self[sum].operands.clone().into_iter().map(|term| self.mul(constant, term)).collect();
                return self.sum(&terms, Flags::empty());
            }
            _ => operands.insert(0, constant),
        }
        for index in 0..operands.len() {
            let Some((id, start, step)) = self.as_recurrence(operands[index]) else { continue };
            let (fixed, mut rest): (Exprs, Exprs) =
                operands.iter().copied().partition(|&operand| self.is_known_before(operand, id));
            if !fixed.is_empty() {
                let kept = if rest.len() == 1 { flags & self[operands[index]].flags } else { Flags::empty() };
                let scale = self.product(&fixed, Flags::empty());
                let (start, step) = (self.mul(scale, start), self.mul(scale, step));
                let place = rest.iter().position(|&other| other == operands[index]).unwrap_or(0);
                rest[place] =
                    self.recurrence(id, start, step, if kept.contains(Flags::NUW) { kept } else { Flags::empty() });
                return self.product(&rest, Flags::empty());
            }
        }
        self.intern(Kind::Mul, ty, operands, flags)
    }

    pub fn add(&mut self, a: Expr, b: Expr) -> Expr {
        self.sum(&[a, b], Flags::empty())
    }

    pub fn mul(&mut self, a: Expr, b: Expr) -> Expr {
        self.product(&[a, b], Flags::empty())
    }

    pub fn offset(&mut self, expr: Expr, by: i64) -> Expr {
        if by == 0 {
            return expr;
        }
        let constant = self.constant(self[expr].ty, by);
        self.add(constant, expr)
    }

    pub fn scale(&mut self, expr: Expr, by: i64) -> Expr {
        if by == 1 {
            return expr;
        }
        let constant = self.constant(self[expr].ty, by);
        self.mul(constant, expr)
    }

    /// The same kind of formula with other operands.
    pub fn rebuild(&mut self, expr: Expr, operands: &[Expr]) -> Expr {
        let ty = self[expr].ty;
        match self[expr].kind {
            _ if operands == &self[expr].operands[..] => expr,
            Kind::Add => self.sum(operands, Flags::empty()),
            Kind::Mul => self.product(operands, Flags::empty()),
            Kind::Recurrence(id) => self.recurrence(id, operands[0], operands[1], Flags::empty()),
            Kind::UDiv => self.quotient(operands[0], operands[1]),
            Kind::Extreme(name) => self.extreme(name, operands[0], operands[1]),
            kind => self.resize(operands[0], ty, kind == Kind::SExt),
        }
    }

    /// A formula with something else in place of the pointer that it adds to.
    pub(super) fn replace_base(&mut self, expr: Expr, base: Expr) -> Expr {
        let mut operands = self[expr].operands.clone();
        let Some(pointer) = operands.iter_mut().find(|operand| self.is_pointer(**operand)) else { return base };
        *pointer = self.replace_base(*pointer, base);
        self.rebuild(expr, &operands)
    }

    /// `a - b`, unless they are addresses in different objects.
    pub fn difference(&mut self, mut a: Expr, mut b: Expr) -> Option<Expr> {
        if self.is_pointer(b) {
            if self.pointer_base(a) != self.pointer_base(b) {
                return None;
            }
            let zero = self.constant(self[a].ty, 0);
            (a, b) = (self.replace_base(a, zero), self.replace_base(b, zero));
        }
        if self[a].ty.bits() != self[b].ty.bits() {
            return None;
        }
        let negated = self.scale(b, -1);
        Some(self.add(a, negated))
    }

    pub fn recurrence(&mut self, id: LoopId, start: Expr, step: Expr, flags: Flags) -> Expr {
        if self.is_zero(step) {
            start
        } else {
            self.intern(Kind::Recurrence(id), self[start].ty, smallvec::smallvec![start, step], flags)
        }
    }

    pub fn quotient(&mut self, a: Expr, b: Expr) -> Expr {
        let ty = self[a].ty;
        match (self[a].unsigned.only(), self[b].unsigned.only()) {
            (_, Some(1)) => a,
            (Some(a), Some(b @ 1..)) => self.constant(ty, (a / b) as i64),
            _ => self.intern(Kind::UDiv, ty, smallvec::smallvec![a, b], Flags::empty()),
        }
    }

    pub fn extreme(&mut self, name: &'static str, a: Expr, b: Expr) -> Expr {
        let mut operands = smallvec::smallvec![a, b];
        self.sort(&mut operands);
        if a == b { a } else { self.intern(Kind::Extreme(name), self[a].ty, operands, Flags::empty()) }
    }
}
