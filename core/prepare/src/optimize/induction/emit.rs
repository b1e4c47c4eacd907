//! Writes the code of the chosen formulas, each part as far out of the loops as it can be.

use super::*;
use crate::analysis::evolution::{NO_WRAP, is_tracked};
use Opcode::*;

struct Emitter<'r, 'a, 'e> {
    reducer: &'r mut Reducer<'a, 'e>,
    f: &'r mut Function,
    /// Instructions from this one on are new.
    first_new: InstId,
    emitted: FxHashMap<(Expr, InstId, bool), Value>,
}

impl Emitter<'_, '_, '_> {
    /// Leaves every loop of which `stays` says no.
    fn hoisted(&self, mut before: InstId, stays: &dyn Fn(LoopId) -> bool) -> InstId {
        let (f, loops) = (&*self.f, self.reducer.e.loops);
        while let Some(preheader) =
            loops.at(f.block_of(before)).filter(|&id| !stays(id)).and_then(|id| loops.preheader(f, id))
        {
            before = f.end_of(preheader);
        }
        before
    }

    /// The first old instruction that is no phi, from `at` on.
    fn settled(&self, at: InstId, limit: InstId) -> InstId {
        std::iter::successors(Some(at), |&id| self.f.next(id))
            .find(|&id| id == limit || self.f[id].op != Phi && id < self.first_new)
            .unwrap_or(limit)
    }

    fn operation(&mut self, inst: Inst, before: InstId) -> Value {
        let (f, loops) = (&*self.f, self.reducer.e.loops);
        let is_same = |&id: &InstId| {
            f[id].op == inst.op
                && f[id].operands() == inst.operands()
                && f[id].ty == inst.ty
                && f[id].flags == inst.flags
        };
        if let Some(same) = std::iter::successors(f.prev(before), |&id| f.prev(id)).take(6).find(is_same) {
            return same.into();
        }
        let before =
            self.hoisted(before, &|id| !inst.operands().iter().all(|&operand| loops.is_invariant(f, id, operand)));
        Builder::before(self.f, before).emit(inst)
    }

    fn binary(&mut self, op: Opcode, a: Value, b: Value, flags: Flags, before: InstId) -> Value {
        let ty = self.f.type_of(a);
        match ty.address_space() {
            Some(_) => {
                self.operation(Inst::new(GetElementPtr(Type::I8), ty, &[a, b]).with_flags(flags & Flags::NUW), before)
            }
            None => self.operation(
                Inst::new(op, ty, &if a.is_constant() && op != Sub && op != UDiv { [b, a] } else { [a, b] })
                    .with_flags(flags),
                before,
            ),
        }
    }

    fn is_negated(&self, expr: Expr) -> bool {
        let e = &self.reducer.e;
        e[expr].kind == Kind::Mul && e.as_constant(e[expr].operands[0]).is_some_and(|factor| factor < 0)
    }

    /// The pointer, then the terms from the outermost loop inwards.
    fn in_order(&self, operands: &[Expr]) -> Vec<(u32, Expr)> {
        let e = &self.reducer.e;
        let depth = |expr: Expr| {
            if e.is_pointer(expr) { 0 } else { 1 + e[expr].scope.map_or(0, |scope| e.loops.depth(scope.block)) }
        };
        let mut keys: Vec<_> = operands
            .iter()
            .rev()
            .zip(0..)
            .map(|(&expr, place)| (depth(expr), place + 1024 * u32::from(self.is_negated(expr))))
            .collect();
        keys.sort_unstable();
        keys.into_iter().map(|(depth, place)| (depth, operands[operands.len() - 1 - place as usize % 1024])).collect()
    }

    fn sum(&mut self, operands: &[Expr], flags: Flags, before: InstId, is_late: bool) -> Value {
        let ordered = self.in_order(operands);
        let mut sum = self.expand(ordered[0].1, before, is_late);
        let is_pointer = self.f.type_of(sum).address_space().is_some();
        for group in ordered[1..].chunk_by(|a, b| is_pointer && a.0 == b.0) {
            let term = self.reducer.e.sum(&group.iter().map(|term| term.1).collect::<Exprs>(), Flags::empty());
            let subtracts = !is_pointer && self.is_negated(term);
            let term = if subtracts { self.reducer.e.scale(term, -1) } else { term };
            let value = self.expand(term, before, is_late);
            // Only the whole sum is known not to wrap around.
            let flags = if subtracts {
                Flags::empty()
            } else if operands.len() > 2 {
                flags & Flags::NUW
            } else {
                flags
            };
            sum = self.binary(if subtracts { Sub } else { Add }, sum, value, flags, before);
        }
        sum
    }

    fn product(&mut self, operands: &[Expr], flags: Flags, before: InstId, is_late: bool) -> Value {
        let (mut product, flags) = (None, if operands.len() > 2 { Flags::empty() } else { flags });
        for (_, factor) in self.in_order(operands) {
            let value = self.expand(factor, before, is_late);
            let Some((a, b)) =
                product.map(|product: Value| if product.is_constant() { (value, product) } else { (product, value) })
            else {
                product = Some(value);
                continue;
            };
            let ty = self.f.type_of(a);
            product = Some(match b.signed() {
                Some(-1) => self.binary(Sub, Value::zero(ty), a, Flags::empty(), before),
                Some(power @ 1..) if power.count_ones() == 1 => {
                    self.binary(Shl, a, Value::int(ty.bits(), power.ilog2().into()), flags, before)
                }
                _ => self.binary(Mul, a, b, flags, before),
            });
        }
        product.unwrap_or(Value::TRUE)
    }

    /// The phi of a recurrence, and its value in the next round.
    fn recurrence(&mut self, expr: Expr, (id, start, step): (LoopId, Expr, Expr)) -> Option<(InstId, Value)> {
        let loops = self.reducer.e.loops;
        let (header, preheader, latch) = (loops[id].header, loops.preheader(self.f, id)?, loops.latch(self.f, id)?);
        let advance_at = if id == self.reducer.id { self.reducer.advance_at } else { self.f.end_of(latch) };
        for phi in self.f.phi_list(header).into_iter().filter(|&phi| is_tracked(self.f[phi].ty)) {
            let next = self.f[phi].incoming_from(latch)?;
            if self.reducer.e.of(self.f, phi.into()) == expr
                && next.inst().is_some_and(|next| self.reducer.e.tree.precedes(self.f, next, advance_at))
            {
                return Some((phi, next));
            }
        }
        let (subtracts, ty) = (!self.reducer.e.is_pointer(expr) && self.is_negated(step), self.reducer.e[expr].ty);
        let after = self.reducer.e.add(expr, step);
        let flags =
            if subtracts { Flags::empty() } else { self.reducer.e[expr].flags & self.reducer.e.proven_flags(after) };
        let step = if subtracts { self.reducer.e.scale(step, -1) } else { step };
        let [start, step] = [start, step].map(|part| self.expand(part, self.f.end_of(preheader), false));
        let phi = Builder::at(self.f, Position::Start(header)).phi(ty, &[]);
        let b = Builder::before(self.f, advance_at);
        let next = if ty.is_int() {
            b.flagged(if subtracts { Sub } else { Add }, phi.into(), step, flags)
        } else {
            b.offset(phi.into(), step, Flags::empty())
        };
        for from in self.f.predecessors(header).collect::<Vec<_>>() {
            self.f.add_incoming(phi, if from == latch { next } else { start }, from);
        }
        self.reducer.e.remember(phi.into(), expr);
        Some((phi, next))
    }

    fn existing(&mut self, expr: Expr, before: InstId) -> Option<Value> {
        let (e, f) = (&*self.reducer.e, &*self.f);
        let is_visible = |&id: &InstId| {
            f.is_placed(id)
                && e.tree.precedes(f, id, before)
                && e.loops.at(f.block_of(id)).is_none_or(|own| e.loops.contains(own, f.block_of(before)))
        };
        let found = e
            .values
            .get(&expr)
            .filter(|_| !e.contains(expr, &|node| matches!(node.kind, Kind::Recurrence(_))))?
            .iter()
            .copied()
            .take(16)
            .find(is_visible)?;
        dead::drop_promises(self.reducer.env, self.f, found, &|value| e.is_leaf(value));
        Some(found.into())
    }

    /// With `is_late`, the loop's recurrences stand for their advanced values.
    fn expand(&mut self, expr: Expr, before: InstId, is_late: bool) -> Value {
        let (e, is_late) = (&*self.reducer.e, is_late && self.reducer.varies(expr));
        let (kind, ty, flags, operands) = (e[expr].kind, e[expr].ty, e[expr].flags & NO_WRAP, e[expr].operands.clone());
        match kind {
            Kind::Constant(value) => return Value::int(ty.bits(), value),
            Kind::Opaque(value) => return value,
            _ => {}
        }
        let before = self.hoisted(before, &|id| !e.is_known_before(expr, id));
        if let Some(value) = self.emitted.get(&(expr, before, is_late)).copied().or_else(|| self.existing(expr, before))
        {
            return value;
        }
        let value = match kind {
            Kind::Add => self.sum(&operands, if is_late { Flags::empty() } else { flags }, before, is_late),
            Kind::Mul => self.product(&operands, if is_late { Flags::empty() } else { flags }, before, is_late),
            Kind::Recurrence(id) => match self.recurrence(expr, (id, operands[0], operands[1])) {
                Some((_, next)) if is_late && id == self.reducer.id => {
                    let after = self.reducer.e.add(expr, operands[1]);
                    next.inst()
                        .into_iter()
                        .for_each(|next| self.f[next].flags -= NO_WRAP - self.reducer.e[after].flags);
                    next
                }
                found => found.map_or(Value::Poison(ty), |(phi, _)| phi.into()),
            },
            _ => {
                let values: SmallVec<[_; 2]> =
                    operands.iter().map(|&operand| self.expand(operand, before, is_late)).collect();
                let inst = match (
                    kind,
                    values.last().and_then(|divisor| divisor.unsigned()).filter(|divisor| divisor.is_power_of_two()),
                ) {
                    (Kind::UDiv, Some(power)) => {
                        Inst::new(LShr, ty, &[values[0], Value::int(ty.bits(), power.ilog2().into())])
                    }
                    (Kind::UDiv, _) => Inst::new(UDiv, ty, &values),
                    (Kind::Extreme(name), _) => Inst::new_intrinsic(name, ty, &[values[1], values[0]]),
                    (Kind::ZExt, _) => {
                        Inst::new(ZExt, ty, &values).with_flags(if self.reducer.e[operands[0]].signed.low >= 0 {
                            Flags::NNEG
                        } else {
                            Flags::empty()
                        })
                    }
                    (Kind::SExt, _) => Inst::new(SExt, ty, &values),
                    (Kind::Trunc, _) => Inst::new(Trunc, ty, &values),
                    _ => Inst::new(PtrToInt, ty, &values),
                };
                Builder::before(self.f, before).emit(inst)
            }
        };
        self.emitted.insert((expr, before, is_late), value);
        value
    }

    fn add_values(&mut self, values: &[Value], before: InstId) -> Value {
        let terms: Exprs = values.iter().map(|&value| self.reducer.e.opaque(self.f, value)).collect();
        let sum = self.reducer.e.sum(&terms, Flags::empty());
        self.expand(sum, before, false)
    }

    /// As early as the old operand, so that other sites can share the code.
    fn position(&self, site: Site, kind: UseKind, latest: InstId) -> InstId {
        let (f, e) = (&*self.f, &*self.reducer.e);
        let limit = (kind == UseKind::Zero).then(|| f[site.user].operand(1));
        let inputs = [Some(site.operand), limit]
            .into_iter()
            .flatten()
            .filter_map(Value::inst)
            .chain(site.is_late.then_some(self.reducer.advance_at));
        let last = inputs
            .reduce(|a, b| if e.tree.precedes(f, a, b) { b } else { a })
            .filter(|&last| e.tree.precedes(f, last, latest));
        last.and_then(|last| f.next(last)).map_or(latest, |next| self.settled(next, latest))
    }

    fn rewrite(&mut self, site: Site, kind: UseKind, formula: &Formula, latest: InstId) -> [Value; 2] {
        let (before, ty) = (self.position(site, kind, latest), self.f.type_of(site.operand));
        let mut parts: Vec<_> = formula.bases.iter().map(|&base| self.expand(base, before, site.is_late)).collect();
        let mut right = None;
        if let Some((register, scale)) = formula.scaled {
            if parts.len() > 1 && matches!(kind, UseKind::Address(_, space::LOCAL | space::REGION)) {
                parts = vec![self.add_values(&parts, before)];
            }
            let value = self.expand(register, before, site.is_late);
            if scale == 1 { parts.push(value) } else { right = Some(value) }
        }
        let bits = parts.iter().chain(&right).map(|&part| self.f.type_of(part).bits()).next().unwrap_or(ty.bits());
        let (mut offset, mut left) =
            (formula.offset.wrapping_add(site.offset), (!parts.is_empty()).then(|| self.add_values(&parts, before)));
        if kind == UseKind::Zero && right.is_none() {
            right = Some(Value::int(bits, std::mem::take(&mut offset).wrapping_neg()));
        }
        let constant = Value::int(bits, offset.wrapping_add(formula.addend));
        if !constant.is_zero() {
            left = Some(left.map_or(constant, |left| self.binary(Add, left, constant, Flags::empty(), before)));
        }
        let sides = [left.unwrap_or(constant), right.unwrap_or(constant)];
        let sides = if kind == UseKind::Zero && sides[0].is_constant() { [sides[1], sides[0]] } else { sides };
        let b = Builder::before(self.f, latest);
        let convert = |value| {
            if b.type_of(value).is_int() {
                b.reinterpret(b.resize(value, Type::int(ty.bits()), false), ty)
            } else {
                b.reinterpret(value, ty)
            }
        };
        [convert(sides[0]), if kind == UseKind::Zero { convert(sides[1]) } else { sides[1] }]
    }
}

impl Reducer<'_, '_> {
    pub(super) fn emit(&mut self, f: &mut Function, choice: &[usize]) {
        let (uses, env, first_new, mut old) =
            (std::mem::take(&mut self.uses), self.env, InstId(f.inst_capacity() as u32), Vec::new());
        let mut emitter = Emitter { reducer: self, f, first_new, emitted: FxHashMap::default() };
        for (own, &number) in uses.iter().zip(choice) {
            for &site in &own.sites {
                for index in (0..emitter.f[site.user].operands().len())
                    .filter(|&index| emitter.f[site.user].operand(index) == site.operand)
                    .collect::<Vec<_>>()
                {
                    let latest = if emitter.f[site.user].op == Phi {
                        emitter.f.end_of(emitter.f.use_block(site.user, index))
                    } else {
                        site.user
                    };
                    let [left, right] = emitter.rewrite(site, own.kind, &own.formulas[number], latest);
                    emitter.f.set_operand(site.user, index, left);
                    if own.kind == UseKind::Zero {
                        old.push(emitter.f[site.user].operand(1));
                        emitter.f.set_operand(site.user, 1, right);
                        emitter.f[site.user].flags = Flags::empty();
                    }
                }
                old.push(site.operand);
            }
        }
        old.into_iter().rev().for_each(|value| _ = dead::erase_if_dead(env, f, value));
    }
}
