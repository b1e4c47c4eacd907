//! Finds the formula of a value.

use super::*;
use Opcode::*;

/// A formula larger than this is opaque, which keeps all work on formulas bounded.
const MAX_SIZE: u32 = 48;

/// What each round of a loop adds to a phi.
struct Advance {
    id: LoopId,
    start: Value,
    next: InstId,
    steps: SmallVec<[(Value, i64); 2]>,
    constant: i64,
    is_one_step: bool,
}

impl Evolution<'_> {
    /// The value must have a type that [`is_tracked`].
    #[inline]
    pub fn of(&mut self, f: &Function, value: Value) -> Expr {
        self.known(value).unwrap_or_else(|| self.read_with_inputs(f, value))
    }

    fn read_with_inputs(&mut self, f: &Function, value: Value) -> Expr {
        let mut pending: SmallVec<[Value; 8]> = smallvec::smallvec![value];
        let mut counted = SmallVec::<[LoopId; 2]>::new();
        while let Some(&top) = pending.last() {
            if self.known(top).is_some() {
                pending.pop();
                continue;
            }
            let (waiting, mut inputs) = (pending.len(), Exprs::new());
            for &input in &self.inputs(f, top) {
                match self.known(input) {
                    Some(expr) => inputs.push(expr),
                    None => pending.push(input),
                }
            }
            if pending.len() == waiting {
                let expr = self
                    .read(f, top, &inputs)
                    .filter(|&expr| self[expr].size <= MAX_SIZE)
                    .unwrap_or_else(|| self.opaque(f, top));
                self.remember(top, expr);
                if let Kind::Recurrence(id) = self[expr].kind
                    && !self.repeats.contains_key(&id)
                {
                    self.repeats.insert(id, Default::default());
                    counted.push(id);
                }
            }
            // Later formulas fold better once it is known how far a recurrence goes.
            while let Some(id) = counted.pop() {
                self.count_repeats(f, id);
            }
        }
        self.of(f, value)
    }

    pub fn remember(&mut self, value: Value, expr: Expr) {
        let Value::Inst(id) = value else {
            self.of_other.insert(value, expr);
            return;
        };
        if self.of_inst.len() <= id.index() {
            self.of_inst.resize(2 * id.index() + 64, None);
        }
        self.of_inst[id.index()] = Some(expr);
        if !self[expr].operands.is_empty() {
            self.values.entry(expr).or_default().push(id);
        }
    }

    /// What a branch on the way into a loop says about a formula.
    fn guard(&self, f: &Function, id: LoopId, expr: Expr) -> Option<(IntPredicate, i64)> {
        let path = std::iter::successors(self.loops.preheader(f, id), |&block| {
            f.only_predecessor(block).or(self.tree.parent(block))
        });
        path.take(8).find_map(|block| {
            let branch = Some(&f[f.end_of(f.only_predecessor(block)?)]).filter(|branch| branch.op == Br)?;
            let compare = f.definition(*branch.operands().first()?)?;
            let (ICmp(predicate), &[value, constant]) = (compare.op, compare.operands()) else { return None };
            let predicate = if branch.blocks()[0] == block { predicate } else { predicate.inverse() };
            (self.known(value) == Some(expr)).then_some((predicate, constant.signed()?))
        })
    }

    fn count_repeats(&mut self, f: &Function, id: LoopId) {
        let Some(branch) = self.loops.latch(f, id).map(|latch| &f[f.end_of(latch)]).filter(|branch| branch.op == Br)
        else {
            return;
        };
        let Some(compare) = branch.operands().first().and_then(|&condition| f.definition(condition)) else { return };
        let (ICmp(predicate), &[a, b]) = (compare.op, compare.operands()) else { return };
        if !is_tracked(f.type_of(a)) || branch.blocks()[0] == branch.blocks()[1] {
            return;
        }
        let predicate = if branch.blocks()[0] == self.loops[id].header { predicate } else { predicate.inverse() };
        let (a, b) = (self.of(f, a), self.of(f, b));
        let test = if self.is_known_before(a, id) { (predicate.swapped(), b, a) } else { (predicate, a, b) };
        let guard = self.guard(f, id, test.2);
        let most = self.most_repeats(id, test, guard);
        self.repeats.insert(id, ranges::Repeats { most, test: Some(test) });
        for phi in f.phis(self.loops[id].header) {
            if let Some(expr) = self.known(phi.into()) {
                self.bound(expr);
            }
        }
    }

    pub fn opaque(&mut self, f: &Function, value: Value) -> Expr {
        let ty = f.type_of(value);
        let (known, expr) = (self.nodes.len(), self.intern(Kind::Opaque(value), ty, Exprs::new(), Flags::empty()));
        if known == self.nodes.len() {
            return expr;
        }
        self.leaves.insert(self[expr].sample);
        let (bits, is_pointer) = (self.env.known_bits(f, value), ty.address_space().is_some());
        let by_sign = Range::all(
            ty.bits() + 1
                - if matches!(f.op_of(value), Some(AShr | SDiv | SRem | Select)) && !is_pointer {
                    self.env.sign_bits(f, value)
                } else {
                    1
                },
            true,
        );
        let node = &mut self.nodes[expr.0 as usize];
        let (low, high) = bits.signed_range();
        node.unsigned = Range { low: bits.ones.into(), high: bits.max().into() };
        node.signed = Range { low: low.into(), high: high.into() }.within(by_sign);
        node.trailing_zeros = bits.trailing_zeros();
        node.scope = value.inst().map(|id| Scope { block: f.block_of(id), inst: Some(id), rank: f.rank(id) });
        let rank: [u32; 4] = match value {
            Value::Inst(id) => [
                is_pointer.into(),
                2 + opcode_rank(f[id].op),
                self.loops.depth(f.block_of(id)),
                f[id].operands().len() as u32,
            ],
            Value::Arg(index) => [is_pointer.into(), 1, index, 0],
            _ => [is_pointer.into(), 0, 0, 0],
        };
        node.rank |= rank.into_iter().fold(0, |packed, part| packed << 32 | u128::from(part));
        expr
    }

    fn advance(&self, f: &Function, phi: InstId) -> Option<Advance> {
        let id = self.loops.at(f.block_of(phi)).filter(|_| self.loops.is_header(f.block_of(phi)))?;
        let arriving = |inside| {
            let mut values =
                f[phi].incoming().filter(|&(_, from)| self.loops.contains(id, from) == inside).map(|(value, _)| value);
            values.next().filter(|&first| values.all(|other| other == first))
        };
        let (start, next) = (arriving(false)?, arriving(true)?.inst()?);
        let mut advance = Advance { id, start, next, steps: SmallVec::new(), constant: 0, is_one_step: true };
        let mut at = next;
        for _ in 0..32 {
            let inst = &f[at];
            let previous = match (inst.op, inst.operands()) {
                (Add | Sub | Or, &[a, b]) if inst.op != Or || inst.flags.contains(Flags::DISJOINT) => {
                    let (a, b) = if inst.op != Sub && self.loops.is_invariant(f, id, a) { (b, a) } else { (a, b) };
                    advance.steps.push((b, if inst.op == Sub { -1 } else { 1 }));
                    a
                }
                _ => {
                    let (constant, terms) = alias::offsets(&self.env.module.types, f, inst.op, inst.operands())?;
                    advance.constant = advance.constant.wrapping_add(constant);
                    advance.steps.extend(terms);
                    inst.operand(0)
                }
            };
            if previous == phi.into() {
                let is_fixed =
                    |&(step, _): &(Value, i64)| self.loops.is_invariant(f, id, step) && is_tracked(f.type_of(step));
                return advance.steps.iter().all(is_fixed).then_some(advance);
            }
            (at, advance.is_one_step) = (previous.inst()?, false);
        }
        None
    }

    /// The values whose formulas that of `value` is made from.
    fn inputs(&self, f: &Function, value: Value) -> SmallVec<[Value; 4]> {
        let Some((op, _, operands)) = alias::operation(f, value) else { return SmallVec::new() };
        let operands = match (op, value.inst()) {
            (Phi, Some(phi)) => {
                let inputs =
                    |advance: Advance| advance.steps.iter().map(|step| step.0).chain([advance.start]).collect();
                return self.advance(f, phi).map(inputs).unwrap_or_default();
            }
            (Intrinsic, Some(id)) if extreme_name(&f[id]).is_some() => operands,
            (Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor | UDiv | URem | GetElementPtr(_), _) => operands,
            (Trunc | ZExt | SExt | PtrToInt | BitCast, _) => operands,
            _ => &[],
        };
        if operands.iter().all(|&operand| is_tracked(f.type_of(operand))) {
            SmallVec::from_slice(operands)
        } else {
            SmallVec::new()
        }
    }

    /// Whether an instruction runs whenever the formulas of its operands take new values, and gives no poison.
    fn keeps_promises(&self, f: &Function, id: InstId, operands: &[Expr]) -> bool {
        let scopes = operands.iter().filter_map(|&operand| self[operand].scope);
        let scope = scopes.max_by_key(|scope| (self.tree.number(scope.block), scope.rank));
        let (block, inst) =
            scope.map_or((f.entry(), None), |scope| (scope.block, scope.inst.filter(|&inst| f.is_placed(inst))));
        let reaches = |from: Option<InstId>, to| {
            let path = std::iter::successors(from, |&at| f.next(at)).take(32);
            path.take_while(|&at| at == to || self.env.always_continues(f, at)).any(|at| at == to)
        };
        let (home, first) = (f.block_of(id), inst.or(f.first(block)));
        let is_preheader = || {
            self.loops.is_header(home) && self.loops.at(home).and_then(|id| self.loops.preheader(f, id)) == Some(block)
        };
        let runs = if block == home {
            reaches(first, id)
        } else {
            is_preheader() && reaches(first, f.end_of(block)) && reaches(f.first(home), id)
        };
        runs && self.env.is_never_poison(f, id)
    }

    fn read_phi(&mut self, f: &Function, phi: InstId) -> Option<Expr> {
        let Advance { id, start, next, steps, constant, is_one_step } = self.advance(f, phi)?;
        let (ty, start) = (f[phi].ty, self.known(start)?);
        let mut step = self.constant(ty, constant);
        for (value, factor) in steps {
            let term = self.resize(self.known(value)?, ty, true);
            let term = self.scale(term, factor);
            step = self.add(step, term);
        }
        let flags = match f[next].op {
            Add if is_one_step => f[next].flags & NO_WRAP,
            GetElementPtr(_) if is_one_step => f[next].flags & Flags::NUW,
            _ => Flags::empty(),
        };
        let expr = self.recurrence(id, start, step, flags);
        let inside = |block| self.loops.contains(id, block);
        let in_loop = || matches!(self.loops.exiting(f, id)[..], [only] if self.env.is_never_poison_in_loop(f, next, self.tree, &inside, only));
        if !flags.is_empty() && in_loop() {
            let after = self.add(start, step);
            self.recurrence(id, after, step, flags);
        }
        Some(expr)
    }

    fn read(&mut self, f: &Function, value: Value, inputs: &[Expr]) -> Option<Expr> {
        let ty = f.type_of(value);
        if let Some(constant) = value.signed() {
            return Some(self.constant(ty, constant));
        }
        let (op, own_flags, operands) = alias::operation(f, value)?;
        if op == Phi {
            return self.read_phi(f, value.inst()?);
        }

        let (a, b) = (*inputs.first()?, *inputs.last()?);
        let is_sure = own_flags.intersects(NO_WRAP | Flags::NUSW)
            && value.inst().is_some_and(|id| self.keeps_promises(f, id, inputs));
        let flags = if is_sure { own_flags & NO_WRAP } else { Flags::empty() };
        let amount = operands.get(1).and_then(|amount| amount.unsigned());
        let power = |this: &mut Self| {
            amount.filter(|&amount| amount < ty.bits().into()).map(|amount| this.constant(ty, 1 << amount))
        };
        Some(match op {
            Add => self.sum(&[a, b], flags),
            Or if own_flags.contains(Flags::DISJOINT) => self.sum(&[a, b], NO_WRAP),
            Sub => self.difference(a, b)?,
            Mul => self.product(&[a, b], flags),
            Shl => {
                let factor = power(self)?;
                self.product(&[a, factor], if amount? + 1 < ty.bits().into() { flags } else { flags & Flags::NUW })
            }
            LShr => power(self).map(|divisor| self.quotient(a, divisor))?,
            UDiv => self.quotient(a, b),
            Xor if self.as_constant(b) == Some(-1) => self.difference(b, a)?,
            And => self.masked(a, amount?, self.env.known_bits(f, operands[0]).zeros)?,
            URem if amount.is_some_and(u64::is_power_of_two) => self.masked(a, amount? - 1, 0)?,
            URem => {
                let quotient = self.quotient(a, b);
                let whole = self.product(&[quotient, b], Flags::NUW);
                self.difference(a, whole)?
            }
            Trunc | ZExt | SExt | PtrToInt => self.resize(a, ty, op == SExt),
            BitCast => a,
            Intrinsic => self.extreme(extreme_name(f.definition(value)?)?, a, b),
            GetElementPtr(_) => self.address(f, op, operands, flags)?,
            _ => return None,
        })
    }

    /// `expr & mask`, if the mask is one run of ones apart from bits that are zero anyway.
    fn masked(&mut self, expr: Expr, mask: u64, zeros: u64) -> Option<Expr> {
        let (ty, low) = (self[expr].ty, mask.trailing_zeros());
        let width = (64 - mask.leading_zeros())
            .checked_sub(low)
            .filter(|&width| width < ty.bits() && (low_bits(width) << low) & !mask & !zeros == 0)?;
        let (power, (factor, rest)) = (self.constant(ty, 1 << low), self.factor(expr));
        let shifted =
            if factor.trailing_zeros() >= low { self.scale(rest, factor >> low) } else { self.quotient(expr, power) };
        let narrow = self.resize(shifted, Type::int(width), false);
        let wide = self.resize(narrow, ty, false);
        Some(self.mul(wide, power))
    }

    /// The formula of a `getelementptr` with these operands.
    pub fn address(&mut self, f: &Function, op: Opcode, operands: &[Value], flags: Flags) -> Option<Expr> {
        let (constant, terms) = alias::offsets(&self.env.module.types, f, op, operands)?;
        let base = self.of(f, operands[0]);
        let mut offset = self.constant(self[base].ty, constant);
        for (index, stride) in terms {
            let index = self.of(f, index);
            let index = self.resize(index, self[base].ty, true);
            let term = self.scale(index, stride);
            offset = if self.is_zero(offset) { term } else { self.add(offset, term) };
        }
        Some(self.sum(&[base, offset], flags))
    }
}

fn extreme_name(inst: &Inst) -> Option<&'static str> {
    ["umax", "smax", "umin", "smin"].into_iter().find(|&name| inst.intrinsic() == Some(name))
}

/// The position of an opcode in LLVM's numbering.
fn opcode_rank(op: Opcode) -> u32 {
    const ORDER: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor alloca load getelementptr atomicrmw trunc zext sext \
        fptoui fptosi ptrtoint inttoptr bitcast addrspacecast icmp fcmp phi call select extractelement extractvalue freeze";
    ORDER.find(op.keyword()).unwrap_or(0) as u32
}
