//! Picks a formula for each use, by branch and bound.

use super::*;

/// More combinations than this are narrowed first.
const MAX_COMBINATIONS: usize = 65_535;
const MAX_TRIES: u32 = 20_000;

/// Compared field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    registers: u32,
    recurrences: u32,
    multiplications: u32,
    additions: u32,
    constant_bits: u32,
    setup: u32,
}

struct Search {
    registers: Vec<Expr>,
    chosen: Vec<usize>,
    best: Option<(Cost, Vec<usize>)>,
    /// Registers with which every combination has been tried.
    exhausted: Vec<Expr>,
    tries: u32,
}

impl Reducer<'_, '_> {
    fn setup_cost(&self, expr: Expr) -> u32 {
        let operands = &self.e[expr].operands
            [..if matches!(self.e[expr].kind, Kind::Recurrence(_)) { 1 } else { self.e[expr].operands.len() }];
        operands.iter().map(|&operand| self.setup_cost(operand)).sum::<u32>().max(1)
    }

    fn rate_register(&self, register: Expr, held: &[Expr], cost: &mut Cost) {
        match self.e.as_recurrence(register) {
            Some((id, ..)) if id != self.id => return cost.registers += u32::from(!self.existing.contains(&register)),
            Some((.., step)) if self.e.as_constant(step).is_none() && !held.contains(&step) => {
                self.rate_register(step, held, cost)
            }
            _ => {}
        }
        cost.recurrences += u32::from(self.e.as_recurrence(register).is_some());
        cost.registers += 1;
        cost.setup += self.setup_cost(register);
        cost.multiplications += u32::from(self.e[register].kind == Kind::Mul && self.varies(register));
    }

    /// Adds a formula's new registers to `held`.
    fn rate(&self, index: usize, formula: &Formula, held: &mut Vec<Expr>, mut cost: Cost) -> Cost {
        for register in formula.registers() {
            if push_new(held, register) {
                self.rate_register(register, held, &mut cost);
            }
        }
        let (own, has_base, scale) = (&self.uses[index], !formula.bases.is_empty(), formula.scale());
        let is_absorbed = scale != 0 && self.absorbs_all(index, has_base, formula.offset, scale);
        cost.additions += (formula.register_count() as u32).saturating_sub(1 + u32::from(is_absorbed))
            + u32::from(formula.addend != 0);
        for offset in
            own.sites.iter().map(|site| site.offset.wrapping_add(formula.offset)).filter(|&offset| offset != 0)
        {
            cost.constant_bits += 65 - (offset ^ offset >> 63).leading_zeros();
            cost.additions +=
                u32::from(matches!(own.kind, UseKind::Address(..)) && !self.absorbs(own.kind, has_base, offset, scale));
        }
        cost
    }

    /// Each register with the number of uses that could take it, in the order of first appearance.
    fn popularity(&self) -> (Vec<Expr>, FxHashMap<Expr, (usize, usize)>) {
        let (mut order, mut counts) = (Vec::new(), FxHashMap::default());
        for (index, own) in self.uses.iter().enumerate() {
            for register in own.formulas.iter().flat_map(Formula::registers) {
                let (count, last) = counts.entry(register).or_insert_with(|| {
                    order.push(register);
                    (1, index)
                });
                *count += usize::from(std::mem::replace(last, index) != index);
            }
        }
        (order, counts)
    }

    /// Of the formulas that share the same registers with other uses, only the cheapest matters.
    fn drop_dominated(&mut self) {
        let (_, counts) = self.popularity();
        for index in 0..self.uses.len() {
            let (mut formulas, mut keys, mut place) = (std::mem::take(&mut self.uses[index].formulas), Vec::new(), 0);
            while place < formulas.len() {
                let mut key: Exprs = formulas[place].registers().filter(|register| counts[register].0 > 1).collect();
                key.sort_unstable();
                let Some(rival) = keys.iter().position(|known| *known == key) else {
                    keys.push(key);
                    place += 1;
                    continue;
                };
                let [own, other] =
                    [place, rival].map(|place| self.rate(index, &formulas[place], &mut Vec::new(), Cost::default()));
                if own < other {
                    formulas.swap(place, rival);
                }
                formulas.swap_remove(place);
            }
            self.uses[index].formulas = formulas;
        }
    }

    /// Commits to the most popular registers until few combinations are left.
    fn narrow(&mut self) {
        let mut taken = Vec::new();
        while self.uses.iter().fold(1usize, |product, own| product.saturating_mul(own.formulas.len()))
            >= MAX_COMBINATIONS
        {
            let (order, counts) = self.popularity();
            let Some(best) = order
                .into_iter()
                .rev()
                .filter(|register| !taken.contains(register))
                .max_by_key(|register| counts[register].0)
            else {
                return;
            };
            taken.push(best);
            let has_best = |formula: &Formula| formula.has(best);
            for own in self.uses.iter_mut().filter(|own| own.formulas.iter().any(has_best)) {
                own.formulas.retain(has_best);
            }
        }
    }

    fn search(&self, search: &mut Search, so_far: Cost) {
        let (index, held) = (search.chosen.len(), search.registers.len());
        let Some(own) = self.uses.get(index) else { return search.best = Some((so_far, search.chosen.clone())) };
        let reusable: Exprs = search
            .registers
            .iter()
            .copied()
            .filter(|&register| own.formulas.iter().any(|formula| formula.has(register)))
            .collect();
        for (number, formula) in own.formulas.iter().enumerate() {
            let (count, reused) =
                (formula.register_count(), formula.registers().filter(|register| reusable.contains(register)).count());
            if reused < count.min(reusable.len())
                || formula.registers().any(|register| search.exhausted.contains(&register))
                || search.tries > MAX_TRIES
            {
                continue;
            }
            let cost = self.rate(index, formula, &mut search.registers, so_far);
            search.tries += 1;
            if search.best.as_ref().is_none_or(|best| cost < best.0) {
                search.chosen.push(number);
                self.search(search, cost);
                search.chosen.pop();
                search.exhausted.extend(formula.registers().filter(|_| index == 0 && count == 1));
            }
            search.registers.truncate(held);
        }
    }

    pub(super) fn solve(&mut self) -> Option<Vec<usize>> {
        self.drop_dominated();
        self.narrow();
        let mut search =
            Search { registers: Vec::new(), chosen: Vec::new(), best: None, exhausted: Vec::new(), tries: 0 };
        self.search(&mut search, Cost::default());
        search.best.map(|best| best.1)
    }
}
