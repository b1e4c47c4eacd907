//! Finds the operands at which a loop's recurrences leave the arithmetic that formulas describe.

use super::*;
use crate::analysis::evolution::is_tracked;

const MAX_SITES: usize = 200;

impl Reducer<'_, '_> {
    fn is_interesting(&self, expr: Expr) -> bool {
        let operands = &self.e[expr].operands;
        match self.e[expr].kind {
            Kind::Recurrence(id) => {
                id == self.id || self.is_interesting(operands[0]) && !self.is_interesting(operands[1])
            }
            Kind::Add => operands.iter().filter(|&&operand| self.is_interesting(operand)).count() == 1,
            _ => false,
        }
    }

    fn follows_loop(&mut self, f: &Function, id: InstId) -> bool {
        let is_pure = f[id].op == Opcode::Phi || self.env.effects(f, id).contains(Effects::SPECULATABLE);
        is_tracked(f[id].ty) && matches!(f[id].ty.bits(), 32 | 64) && is_pure && {
            let expr = self.e.of(f, id.into());
            self.is_interesting(expr)
        }
    }

    fn walk(&mut self, f: &Function, id: InstId, seen: &mut FxHashSet<InstId>, sites: &mut Vec<Site>, depth: u32) {
        let (loops, mut users) = (self.e.loops, Vec::new());
        for user in f.users(id).take(MAX_SITES + 1).filter(|&user| push_new(&mut users, user)) {
            let (block, is_phi) = (f.block_of(user), f[user].op == Opcode::Phi);
            if is_phi && seen.contains(&user) {
                continue;
            }
            if !(is_phi && loops.at(block) != Some(self.id))
                && seen.insert(user)
                && depth < 32
                && self.follows_loop(f, user)
            {
                self.walk(f, user, seen, sites, depth + 1);
            } else {
                let after_latch = |block| self.e.tree.dominates(f.block_of(self.advance_at), block);
                let is_late = !loops.contains(self.id, block)
                    && (after_latch(block)
                        || is_phi && f[user].incoming().all(|(value, from)| value != id.into() || after_latch(from)));
                sites.push(Site { user, operand: id.into(), offset: 0, is_late });
            }
        }
    }

    /// Also lets the tests that leave the loop read the advanced values, which shortens live ranges.
    pub(super) fn find_sites(&mut self, f: &mut Function) -> Vec<Site> {
        let (mut seen, mut sites, loops) = (FxHashSet::default(), Vec::new(), self.e.loops);
        for phi in f.phi_list(loops[self.id].header) {
            if seen.insert(phi) && self.follows_loop(f, phi) {
                self.walk(f, phi, &mut seen, &mut sites, 0);
            }
        }
        let (branch, latch) = (self.advance_at, f.block_of(self.advance_at));
        let test = f[branch]
            .operands()
            .first()
            .and_then(|condition| condition.inst())
            .filter(|&test| f[branch].op == Opcode::Br && matches!(f[test].op, Opcode::ICmp(_)));
        let leaves = f.successors(latch).iter().any(|&next| !loops.contains(self.id, next));
        if let Some((mut test, mut index)) =
            test.and_then(|test| Some((test, sites.iter().position(|site| site.user == test && leaves)?)))
        {
            if f.use_count(test) > 1 && f.next(test) != Some(branch) {
                test = f.create(f[test].clone());
                f.set_operand(branch, 0, test.into());
                sites.push(Site { user: test, ..sites[index] });
                index = sites.len() - 1;
            }
            f.move_to(test, Position::Before(branch));
            (sites[index].is_late, self.advance_at) = (true, test);
        }
        sites
    }

    /// A formula with the loop's recurrences moved by some rounds.
    pub(super) fn shifted(&mut self, expr: Expr, rounds: i64) -> Expr {
        if let Some((_, _, step)) = self.e.as_recurrence(expr).filter(|parts| parts.0 == self.id) {
            let distance = self.e.scale(step, rounds);
            return self.e.add(expr, distance);
        }
        let operands: Exprs =
            self.e[expr].operands.clone().into_iter().map(|operand| self.shifted(operand, rounds)).collect();
        self.e.rebuild(expr, &operands)
    }

    fn find_factors(&mut self, exprs: &[Expr]) {
        let mut strides = Vec::new();
        for &expr in exprs {
            let parts = std::iter::once(expr).chain(self.e[expr].operands.iter().copied());
            parts
                .filter_map(|part| self.e.as_recurrence(part))
                .filter(|parts| parts.0 == self.id)
                .for_each(|(.., step)| _ = push_new(&mut strides, step));
        }
        for (a, b) in (0..strides.len()).flat_map(|a| (a + 1..strides.len()).map(move |b| (a, b))) {
            let [a, b] =
                [strides[a], strides[b]].map(|stride| self.e.resize(stride, Type::I64, true)).map(|stride| match self
                    .e
                    .as_constant(stride)
                {
                    Some(constant) => (constant, None),
                    None => Some(self.e.factor(stride)).map_or((1, None), |(factor, rest)| (factor, Some(rest))),
                });
            let ratio = |x: i64, y: i64| (a.1 == b.1 && x.checked_rem(y) == Some(0)).then(|| x / y);
            ratio(b.0, a.0).or(ratio(a.0, b.0)).into_iter().for_each(|factor| _ = push_new(&mut self.factors, factor));
        }
    }

    fn add_use(&mut self, kind: UseKind, site: Site, expr: Expr) {
        self.uses.push(Use { kind, sites: vec![site], offsets: (site.offset, site.offset), formulas: Vec::new() });
        let terms =
            if self.e[expr].kind == Kind::Add { self.e[expr].operands.clone() } else { smallvec::smallvec![expr] };
        let (steady, other): (Vec<_>, Vec<_>) = terms
            .into_iter()
            .partition(|&term| self.e.is_known_before(term, self.id) || self.e[term].kind == Kind::Recurrence(self.id));
        let bases = [steady, other]
            .iter()
            .filter(|part| !part.is_empty())
            .map(|part| self.e.sum(part, Flags::empty()))
            .collect();
        self.insert(self.uses.len() - 1, Formula { bases, ..Formula::default() });
    }

    /// The kind of use that a site is, and its formula.
    fn classify(&mut self, f: &mut Function, site: Site, expr: Expr) -> (UseKind, Expr) {
        let user = &f[site.user];
        if user.address() == Some(site.operand)
            && user.operands().iter().filter(|&&operand| operand == site.operand).count() == 1
        {
            return (UseKind::Address(f.accessed_type(site.user), f.accessed_space(site.user).unwrap_or(0)), expr);
        }
        let (Opcode::ICmp(IntPredicate::Eq | IntPredicate::Ne), &[a, b]) = (user.op, user.operands()) else {
            return (UseKind::Value, expr);
        };
        let other = if a == site.operand { b } else { a };
        f.set_operand(site.user, 0, site.operand);
        f.set_operand(site.user, 1, other);
        for factor in self.factors.clone().into_iter().map(i64::wrapping_neg).chain([-1]) {
            push_new(&mut self.factors, factor);
        }
        let limit = self.e.of(f, other);
        let difference = self
            .e
            .is_known_before(limit, self.id)
            .then(|| self.e.difference(limit, expr))
            .flatten()
            .filter(|&difference| !self.e.is_pointer(difference));
        difference.map_or((UseKind::Value, expr), |difference| (UseKind::Zero, difference))
    }

    /// A value that the loop, or the code after it, needs anyway takes no extra register.
    fn add_live_values(&mut self, f: &Function, expr: Expr, seen: &mut Vec<Expr>) {
        if !push_new(seen, expr) {
            return;
        }
        self.e[expr].operands.clone().into_iter().for_each(|operand| self.add_live_values(f, operand, seen));
        let Kind::Opaque(value) = self.e[expr].kind else { return };
        for user in f.users(value).take(if self.e.loops.is_invariant(f, self.id, value) { 32 } else { 0 }) {
            let index = f[user].operands().iter().position(|&operand| operand == value).unwrap_or(0);
            if !self.e.tree.dominates(self.e.loops[self.id].header, f.use_block(user, index)) {
                continue;
            }
            let rewritten =
                if matches!(f[user].op, Opcode::ICmp(_)) { f[user].operand(1 - index) } else { user.into() };
            let formula = is_tracked(f.type_of(rewritten)).then(|| self.e.of(f, rewritten));
            if formula.is_none_or(|formula| {
                if rewritten == user.into() { self.e[formula].operands.is_empty() } else { !self.varies(formula) }
            }) {
                return self.uses.push(Use {
                    kind: UseKind::Value,
                    sites: Vec::new(),
                    offsets: (0, 0),
                    formulas: vec![Formula { bases: smallvec::smallvec![expr], ..Formula::default() }],
                });
            }
        }
    }

    /// Returns whether the loop can be rewritten.
    pub(super) fn group(&mut self, f: &mut Function, sites: Vec<Site>) -> bool {
        let formula = |site: &Site| {
            let expr = self.e.of(f, site.operand);
            if site.is_late { self.shifted(expr, -1) } else { expr }
        };
        let exprs: Vec<_> = sites.iter().take(MAX_SITES).map(formula).collect();
        let (e, id) = (&*self.e, self.id);
        let is_unsafe = |node: &crate::analysis::evolution::Node| match node.kind {
            Kind::UDiv => e.as_constant(node.operands[1]).is_none_or(|divisor| divisor == 0),
            Kind::Recurrence(other) => {
                !e.loops.encloses(other, id) || e.loops.preheader(f, other).and(e.loops.latch(f, other)).is_none()
            }
            _ => false,
        };
        if sites.len() > MAX_SITES || exprs.iter().any(|&expr| e.contains(expr, &is_unsafe)) {
            return false;
        }
        self.find_factors(&exprs);
        let mut keys = Vec::new();
        for (site, expr) in sites.into_iter().zip(exprs) {
            let (kind, whole) = self.classify(f, site, expr);
            let scale = if kind == UseKind::Zero { -1 } else { 1 };
            let (expr, offset) = Some(self.without_constant(whole))
                .filter(|&(_, offset)| self.absorbs(kind, true, offset, scale))
                .unwrap_or((whole, 0));
            let (key, site) = ((expr, std::mem::discriminant(&kind)), Site { offset, ..site });
            let widened =
                |index: usize| (self.uses[index].offsets.0.min(offset), self.uses[index].offsets.1.max(offset));
            let found = keys.iter().rposition(|known| *known == key).map(|index| (index, widened(index)));
            if let Some((index, offsets)) =
                found.filter(|&(_, (least, most))| least == most || self.absorbs(kind, true, most - least, scale))
            {
                self.uses[index].sites.push(site);
                self.uses[index].offsets = offsets;
            } else {
                keys.push(key);
                self.add_use(kind, site, expr);
            }
        }
        let (registers, mut seen): (Vec<_>, _) =
            (self.uses.iter().flat_map(|own| &own.formulas).flat_map(Formula::registers).collect(), Vec::new());
        registers.into_iter().rev().for_each(|register| self.add_live_values(f, register, &mut seen));
        for phi in self
            .e
            .loops
            .around(self.e.loops[id].header)
            .skip(1)
            .flat_map(|outer| f.phis(self.e.loops[outer].header))
            .filter(|&phi| is_tracked(f[phi].ty))
            .collect::<Vec<_>>()
        {
            self.existing.push(self.e.of(f, phi.into()));
        }
        self.uses.iter().all(|own| !own.formulas.is_empty())
    }
}
