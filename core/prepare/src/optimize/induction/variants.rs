//! Lists other ways to compute each use, with registers that other uses might share.

use super::*;

const MAX_FORMULAS: usize = 128;

impl Reducer<'_, '_> {
    fn is_legal(&self, index: usize, formula: &Formula) -> bool {
        self.absorbs_all(index, !formula.bases.is_empty(), formula.offset, formula.scale())
            || formula.scale() == 1 && self.absorbs_all(index, true, formula.offset, 0)
    }

    /// Adds a legal formula, with a recurrence as its scaled register, unless one has the same registers.
    pub(super) fn insert(&mut self, index: usize, formula: Formula) -> bool {
        let mut formula = formula.unscaled();
        formula.bases.retain(|base| !self.e.is_zero(*base));
        if formula.scaled.is_none() && formula.bases.len() > 1 {
            let last = formula.bases.len() - 1;
            let place = if self.varies(formula.bases[last]) {
                last
            } else {
                formula.bases.iter().position(|&base| self.varies(base)).unwrap_or(last)
            };
            formula.scaled = Some((formula.bases.swap_remove(place), 1));
        }
        let (count, known) = (formula.register_count(), &self.uses[index].formulas);
        let is_same = |other: &Formula| {
            other.register_count() == count && formula.registers().all(|register| other.has(register))
        };
        let is_new =
            count > 0 && known.len() < MAX_FORMULAS && self.is_legal(index, &formula) && !known.iter().any(is_same);
        self.uses[index].formulas.extend(is_new.then_some(formula));
        is_new
    }

    /// The terms of `scale * expr`.
    fn terms(&mut self, expr: Expr, scale: i64, depth: u32, terms: &mut Exprs) {
        let (factor, rest) = self.e.factor(expr);
        match (self.e[expr].kind, self.e[expr].operands.clone()) {
            (Kind::Add, operands) if depth < 3 => {
                operands.into_iter().for_each(|operand| self.terms(operand, scale, depth + 1, terms))
            }
            (Kind::Recurrence(id), operands) if depth < 3 && !self.e.is_zero(operands[0]) => {
                self.terms(operands[0], scale, depth + 1, terms);
                let zero = self.e.constant(self.e[expr].ty, 0);
                let bare = self.e.recurrence(id, zero, operands[1], Flags::empty());
                terms.push(self.e.scale(bare, scale));
            }
            (Kind::Mul, operands) if depth < 3 && factor != 1 && operands.len() == 2 => {
                self.terms(rest, scale.wrapping_mul(factor), depth + 1, terms)
            }
            _ => terms.push(self.e.scale(expr, scale)),
        }
    }

    /// Takes one term out of a register.
    fn split_registers(&mut self, index: usize, formula: &Formula, depth: u32) {
        let (flat, kind) = (formula.unscaled(), self.uses[index].kind);
        let has_base = flat.register_count() > 1;
        for place in (0..flat.bases.len()).filter(|_| depth < 3) {
            let mut terms = Exprs::new();
            self.terms(flat.bases[place], 1, 0, &mut terms);
            for taken in (0..terms.len()).filter(|_| terms.len() > 1) {
                let mut rest = terms.clone();
                let (term, rest) = (rest.remove(taken), self.e.sum(&rest, Flags::empty()));
                let scale = if kind == UseKind::Zero { -1 } else { has_base.into() };
                let is_absorbed = |part| {
                    self.e
                        .as_constant(part)
                        .is_some_and(|constant| self.absorbs_all(index, has_base || scale == 0, constant, scale))
                };
                if is_absorbed(term)
                    || is_absorbed(rest)
                    || self.e[term].operands.is_empty() && !self.e.is_known_before(term, self.id)
                {
                    continue;
                }
                let mut new = flat.clone();
                new.bases[place] = rest;
                new.bases.insert(new.bases.len() - usize::from(formula.scale() == 1), term);
                new.addend = [term, rest]
                    .into_iter()
                    .filter_map(|part| self.e.as_constant(part))
                    .fold(new.addend, i64::wrapping_add);
                new.bases.retain(|base| ![term, rest].contains(base) || self.e.as_constant(*base).is_none());
                if self.insert(index, new)
                    && let Some(new) = self.uses[index].formulas.last().cloned()
                {
                    self.split_registers(index, &new, depth + 1 + terms.len().ilog2() / 4);
                }
            }
        }
    }

    /// Adds up before the loop what does not change in it.
    fn join_registers(&mut self, index: usize, formula: &Formula) {
        let mut new = formula.unscaled();
        let fixed: Exprs = new.bases.iter().copied().filter(|&base| self.e.is_known_before(base, self.id)).collect();
        new.bases.retain(|base| !fixed.contains(base));
        let Some(sum) = (!fixed.is_empty()).then(|| self.e.sum(&fixed, Flags::empty())) else { return };
        for (sum, addend) in [(sum, new.addend), (self.e.offset(sum, new.addend), 0)] {
            self.insert(index, Formula { bases: new.bases.iter().copied().chain([sum]).collect(), addend, ..new });
        }
    }

    /// Moves constants between a register and the offset.
    fn move_offsets(&mut self, index: usize, formula: &Formula) {
        let (flat, (least, most)) = (formula.unscaled(), self.uses[index].offsets);
        for place in 0..flat.bases.len() {
            let (rest, own) = self.without_constant(flat.bases[place]);
            for moved in [least, most, if self.e.is_zero(rest) { 0 } else { own.wrapping_neg() }]
                .into_iter()
                .filter(|&moved| moved != 0)
            {
                let mut new = Formula { offset: flat.offset.wrapping_sub(moved), ..flat.clone() };
                new.bases[place] = self.e.offset(new.bases[place], moved);
                self.insert(index, new);
            }
        }
    }

    /// Both sides of an equality may be multiplied, if that loses no bits.
    fn multiply_sides(&mut self, index: usize, formula: &Formula) {
        let Use { kind, offsets: (least, most), .. } = self.uses[index];
        if kind != UseKind::Zero || least != most || formula.registers().any(|register| self.e.is_pointer(register)) {
            return;
        }
        for factor in self.factors.clone() {
            let fits = |register: Expr| self.e[register].signed.fits_times(factor, self.e[register].ty.bits());
            let is_small =
                [formula.offset, formula.addend, least].iter().all(|constant| constant.unsigned_abs() < 1 << 16)
                    && formula.register_count() == 1;
            if factor == -1 || is_small && formula.registers().all(fits) && factor.unsigned_abs() < 1 << 14 {
                let bases = formula.bases.iter().map(|&base| self.e.scale(base, factor)).collect();
                let scaled = formula.scaled.map(|(register, scale)| (self.e.scale(register, factor), scale));
                let offset = formula.offset.wrapping_add(least).wrapping_mul(factor).wrapping_sub(least);
                self.insert(index, Formula { bases, scaled, offset, addend: formula.addend.wrapping_mul(factor) });
            }
        }
    }

    /// Lets an equality compare with a recurrence that runs the other way.
    fn negate_recurrence(&mut self, index: usize, formula: &Formula) {
        let flat = formula.unscaled();
        for place in
            (0..flat.bases.len()).filter(|_| flat.scaled.is_none() && (flat.bases.len() > 1 || flat.offset != 0))
        {
            if self.e[flat.bases[place]].kind == Kind::Recurrence(self.id)
                && self.uses[index].kind == UseKind::Zero
                && !self.e.is_pointer(flat.bases[place])
            {
                let mut new = flat.clone();
                new.scaled = Some((self.e.scale(new.bases.swap_remove(place), -1), -1));
                self.insert(index, new);
            }
        }
    }

    fn widened(&mut self, expr: Expr) -> Expr {
        let mut casts = [false, true].map(|signed| self.e.resize(expr, Type::I64, signed));
        if self.e.as_constant(expr).is_some() {
            casts.reverse();
        }
        match (
            casts.into_iter().find(|&cast| !matches!(self.e[cast].kind, Kind::ZExt | Kind::SExt)),
            self.e.as_recurrence(expr),
        ) {
            (Some(folded), _) => folded,
            (_, Some((id, start, step))) => {
                let (start, step) = (self.widened(start), self.widened(step));
                self.e.recurrence(id, start, step, Flags::empty())
            }
            _ => casts[0],
        }
    }

    pub(super) fn is_shared(&self, index: usize, register: Expr) -> bool {
        self.uses
            .iter()
            .enumerate()
            .any(|(other, own)| other != index && own.formulas.iter().any(|formula| formula.has(register)))
    }

    /// The low half of a wider register costs nothing.
    fn widen(&mut self, index: usize, formula: &Formula) {
        if formula.registers().all(|register| self.e[register].ty == Type::I32) {
            let new = Formula {
                bases: formula.bases.iter().map(|&base| self.widened(base)).collect(),
                scaled: formula.scaled.map(|(register, scale)| (self.widened(register), scale)),
                ..*formula
            };
            if new.registers().any(|register| self.is_shared(index, register)) {
                self.insert(index, new);
            }
        }
    }

    /// Lets a use take a register that is at a constant distance from its own.
    fn share_neighbours(&mut self) {
        let mut families: Vec<(Expr, Vec<(i64, Expr)>)> = Vec::new();
        // By register, the uses that have a formula with it, in rising order.
        let (mut holders, mut registers) = (FxHashMap::<Expr, SmallVec<[usize; 4]>>::default(), Vec::new());
        for (index, own) in self.uses.iter().enumerate() {
            for register in own.formulas.iter().flat_map(Formula::registers) {
                let known = holders.entry(register).or_default();
                registers.extend(known.is_empty().then_some(register));
                known.extend((known.last() != Some(&index)).then_some(index));
            }
        }
        for register in registers {
            let (rest, constant) = self.without_constant(register);
            match families.iter_mut().find(|family| family.0 == rest) {
                Some((_, members)) => {
                    if let Err(place) = members.binary_search(&(constant, register)) {
                        members.insert(place, (constant, register))
                    }
                }
                None => families.push((rest, vec![(constant, register)])),
            }
        }
        for (_, members) in families.iter().filter(|family| family.1.len() > 1) {
            let (first, last) = (members[0], members[members.len() - 1]);
            let middle = members[members.partition_point(|member| member.0 < first.0.midpoint(last.0))];
            for (&(own, old), (other, register)) in members
                .iter()
                .flat_map(|member| [first, last, middle].map(|other| (member, other)))
                .filter(|(own, other)| *own != other)
            {
                for index in holders[&old].clone() {
                    for formula in self.uses[index]
                        .formulas
                        .iter()
                        .filter(|formula| formula.has(old))
                        .map(Formula::unscaled)
                        .collect::<Vec<_>>()
                    {
                        let (mut new, distance) = (formula.clone(), own.wrapping_sub(other));
                        match (&mut new.scaled, new.bases.iter_mut().find(|base| **base == old)) {
                            (Some((scaled, scale)), _) if *scaled == old => {
                                (*scaled, new.offset) =
                                    (register, new.offset.wrapping_add(distance.wrapping_mul(*scale)))
                            }
                            (_, Some(base)) => (*base, new.offset) = (register, new.offset.wrapping_add(distance)),
                            _ => {}
                        }
                        if !self.is_legal(index, &new) && formula.bases.contains(&old) {
                            (new.offset, new.addend) =
                                (formula.offset, formula.addend.wrapping_add(new.offset.wrapping_sub(formula.offset)));
                        }
                        if new.scaled.is_none_or(|scaled| !self.e.is_zero(scaled.0)) && self.insert(index, new) {
                            let known = holders.entry(register).or_default();
                            known.binary_search(&index).err().into_iter().for_each(|place| known.insert(place, index));
                        }
                    }
                }
            }
        }
    }

    pub(super) fn list_variants(&mut self) {
        type Rule<'a, 'e> = fn(&mut Reducer<'a, 'e>, usize, &Formula);
        let has_wide = self
            .uses
            .iter()
            .flat_map(|own| own.formulas[0].registers())
            .any(|register| self.e[register].ty.bits() == 64);
        let stages: [&[Rule]; 3] = [
            &[|this, index, formula| this.split_registers(index, formula, 0), Self::join_registers],
            &[Self::move_offsets, Self::multiply_sides, Self::negate_recurrence],
            if has_wide { &[Self::widen] } else { &[] },
        ];
        for (rules, index) in stages
            .into_iter()
            .flat_map(|rules| (0..self.uses.len()).map(move |index| (rules, index)))
            .collect::<Vec<_>>()
        {
            for rule in rules {
                self.uses[index].formulas.clone().iter().for_each(|formula| rule(self, index, formula));
            }
        }
        self.share_neighbours();
    }
}
