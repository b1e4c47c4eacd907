//! Computes a sum, product or address from a similar one that dominates it, when the difference is cheap.
//!
//! Each instruction is read in every way as `base + index * stride`, or `(base + index) * stride` for a product.
//! Two readings are similar if they differ in one of the three.

use crate::analysis::evolution::{Evolution, Expr, Kind, is_tracked};
use crate::prelude::*;

/// How many similar readings are tried for each part.
const SEARCH_LIMIT: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Sum,
    Product,
    Address,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Index,
    Base,
    Stride,
}

/// An earlier reading, the part that differs, and by how much.
#[derive(Clone, Copy)]
struct Link {
    basis: usize,
    part: Part,
    delta: Value,
}

#[derive(Clone, Copy)]
struct Reading {
    inst: InstId,
    shape: Shape,
    base: Expr,
    index: i64,
    stride: Value,
    stride_formula: Expr,
    link: Option<Link>,
    /// For each part: the reading before this one that differs only in it.
    earlier: [Option<usize>; 3],
}

/// What a reading has apart from one part.
type Key = (Shape, Type, Option<i64>, Option<Expr>, Option<Expr>);

struct Search<'a> {
    env: Env<'a>,
    formulas: Evolution<'a>,
    readings: Vec<Reading>,
    /// The latest reading by the hash of each key.
    latest: FxHashMap<u64, usize>,
    /// By its sample: a reading whose stride can serve as a difference.
    strides: FxHashMap<u64, usize>,
}

/// Lower is better: twice the instructions needed, less one if they read only one variable.
fn cost(shape: Shape, base: Option<i64>, index: i64, stride: Option<i64>) -> u8 {
    let is_unit = |value: i64| value == 1 || value == -1;
    match (shape, base, stride) {
        (_, Some(_), Some(_)) | (_, _, Some(0)) => 0,
        (Shape::Product, None, None) => {
            if index == 0 {
                2
            } else {
                4
            }
        }
        (Shape::Product, Some(0), _) if is_unit(index) => 0,
        (Shape::Product, _, Some(stride)) if index != 0 && !is_unit(stride) => 3,
        (Shape::Product, ..) => 1,
        _ if index == 0 => 0,
        (_, Some(0), _) => u8::from(!is_unit(index)),
        (_, Some(_), _) => {
            if is_unit(index) {
                1
            } else {
                3
            }
        }
        (_, _, Some(_)) => 1,
        _ => {
            if is_unit(index) {
                2
            } else {
                4
            }
        }
    }
}

impl Reading {
    fn key(&self, f: &Function, without: Part) -> Key {
        let (index, base, stride) = (without != Part::Index, without != Part::Base, without != Part::Stride);
        (
            self.shape,
            f[self.inst].ty,
            index.then_some(self.index),
            base.then_some(self.base),
            stride.then_some(self.stride_formula),
        )
    }

    fn cost_with(&self, link: Link) -> u8 {
        match link.part {
            Part::Index => cost(self.shape, None, link.delta.signed().unwrap_or(0), self.stride.signed()),
            Part::Base => cost(self.shape, None, 1, link.delta.signed()),
            Part::Stride => cost(self.shape, None, self.index, link.delta.signed()),
        }
    }
}

impl Search<'_> {
    /// The link to a similar reading, if the difference is a constant or has been computed.
    fn link(&mut self, f: &Function, reading: &Reading, basis: usize, part: Part, may_vary: bool) -> Option<Link> {
        let (other, bits) = (self.readings[basis], f[reading.inst].ty.bits());
        let (own, theirs) = if part == Part::Base {
            (reading.base, other.base)
        } else {
            (reading.stride_formula, other.stride_formula)
        };
        let sample = self.formulas[own].sample.wrapping_sub(self.formulas[theirs].sample)
            & low_bits(self.formulas[own].ty.bits());
        let is_constant = self.formulas.variable_part(own) == self.formulas.variable_part(theirs);
        if part != Part::Index
            && !is_constant
            && !(may_vary && (self.formulas.leaves.contains(&sample) || self.strides.contains_key(&sample)))
        {
            return None;
        }
        let difference = match part {
            Part::Index => self.formulas.constant(Type::int(bits), reading.index.wrapping_sub(other.index)),
            _ => self.formulas.difference(own, theirs)?,
        };
        let is_ready = |id: &InstId| self.formulas.tree.precedes(f, *id, reading.inst);
        let delta = match self.formulas[difference].kind {
            Kind::Constant(value) => Value::int(self.formulas[difference].ty.bits(), value),
            Kind::Opaque(value) => Some(value).filter(|value| value.inst().as_ref().is_none_or(is_ready))?,
            _ => Some(self.readings[*self.strides.get(&sample)?])
                .filter(|holder| holder.stride_formula == difference)?
                .stride
                .inst()
                .filter(is_ready)?
                .into(),
        };
        // The difference of narrow indices says nothing about their extensions if either wraps around.
        if part == Part::Stride && f.type_of(delta).bits() < bits && !delta.is_zero() {
            let [a, b, gap] = [reading.stride_formula, other.stride_formula, difference]
                .map(|narrow| self.formulas.resize(narrow, Type::int(bits), true));
            let adds_safely = |sum: Value, base: Value| {
                f.flags_of(sum).contains(Flags::NSW)
                    && f.binary(sum, Opcode::Add).is_some_and(|(a, b)| a == base || b == base)
            };
            if self.formulas.difference(a, b) != Some(gap) && !adds_safely(reading.stride, other.stride) {
                return None;
            }
        }
        Some(Link { basis, part, delta })
    }

    fn find_link(&mut self, f: &Function, reading: &Reading, own_cost: u8) -> Option<Link> {
        let mut variable = None;
        for &part in &[Part::Index, Part::Base, Part::Stride][..if reading.shape == Shape::Product { 1 } else { 3 }] {
            let (key, mut next) = (reading.key(f, part), reading.earlier[part as usize]);
            for _ in 0..SEARCH_LIMIT {
                let Some(basis) = next else { break };
                let other = &self.readings[basis];
                next = other.earlier[part as usize];
                if other.inst == reading.inst
                    || !self.formulas.tree.dominates(f.block_of(other.inst), f.block_of(reading.inst))
                {
                    continue;
                }
                match self
                    .link(f, reading, basis, part, variable.is_none())
                    .filter(|_| self.readings[basis].key(f, part) == key)
                {
                    Some(link) if part == Part::Index && reading.cost_with(link) > own_cost => {}
                    Some(link) if link.delta.signed().is_some() => return Some(link),
                    link => variable = variable.or(link),
                }
            }
        }
        variable
    }

    /// Links to the start of a chain of constant differences, so that the results do not wait for each other.
    fn shorten(&mut self, f: &Function, reading: &Reading, mut link: Link) -> Link {
        for _ in 0..SEARCH_LIMIT {
            let Some(Link { basis, .. }) = self.readings[link.basis].link.filter(|_| reading.shape != Shape::Product)
            else {
                break;
            };
            let shorter = [Part::Index, Part::Stride, Part::Base].into_iter().find_map(|part| {
                let link = (reading.key(f, part) == self.readings[basis].key(f, part))
                    .then(|| self.link(f, reading, basis, part, false))??;
                let delta = link.delta.signed()?;
                (part != Part::Index || matches!(delta, 0 | 1) || reading.stride.is_constant()).then_some(link)
            });
            let Some(shorter) = shorter else { break };
            link = shorter;
        }
        link
    }

    fn record(&mut self, f: &Function, inst: InstId, shape: Shape, base: Expr, index: i64, stride: Value) {
        let stride_formula = self.formulas.of(f, stride);
        let (number, mut reading) = (
            self.readings.len(),
            Reading { inst, shape, base, index, stride, stride_formula, link: None, earlier: [None; 3] },
        );
        reading.earlier = [Part::Index, Part::Base, Part::Stride]
            .map(|part| self.latest.insert(hash_of(&reading.key(f, part)), number));
        self.readings.push(reading);
        if stride.inst().is_some() && !self.formulas[stride_formula].operands.is_empty() {
            self.strides.insert(self.formulas[stride_formula].sample, number);
        }
        let own_cost = cost(shape, self.formulas.as_constant(base), index, stride.signed());
        if own_cost > 1 && !(shape == Shape::Address && self.env.is_free(f, inst)) {
            self.readings[number].link =
                self.find_link(f, &reading, own_cost).map(|link| self.shorten(f, &reading, link));
        }
    }

    fn read(&mut self, f: &Function, id: InstId) {
        let (inst, bits) = (&f[id], f[id].ty.bits());
        let with_constant = |value, op| f.binary(value, op).and_then(|(a, b)| Some((a, b.signed()?)));
        if let Opcode::GetElementPtr(source) = inst.op {
            for (place, step) in (1..).zip(alias::steps(&self.env.module.types, f, source, &inst.operands()[1..])) {
                let (alias::Step::Stride(size), mut operands) = (step, SmallVec::<[Value; 4]>::from(inst.operands()))
                else {
                    continue;
                };
                let index = std::mem::replace(&mut operands[place], Value::i32(0));
                let Some(base) = self.formulas.address(f, inst.op, &operands, Flags::empty()) else { continue };
                for stride in [Some(index), f.unary(index, Opcode::SExt)]
                    .into_iter()
                    .flatten()
                    .filter(|&stride| f.type_of(stride).bits() <= bits)
                {
                    self.record(f, id, Shape::Address, base, size, stride);
                }
            }
            return;
        }
        let (a, b) = (inst.operand(0), inst.operand(1));
        for &(left, right) in &[(a, b), (b, a)][..if a == b { 1 } else { 2 }] {
            let (shape, (base, index), stride) = if inst.op == Opcode::Add {
                let shifted = with_constant(right, Opcode::Shl)
                    .map(|(stride, by)| (stride, sign_extend(1u64.wrapping_shl(by as u32), bits)));
                let (stride, index) = with_constant(right, Opcode::Mul).or(shifted).unwrap_or((right, 1));
                (Shape::Sum, (left, index), stride)
            } else {
                let disjoint = with_constant(left, Opcode::Or)
                    .filter(|&(base, ones)| self.env.known_bits(f, base).max() & ones as u64 == 0);
                (Shape::Product, with_constant(left, Opcode::Add).or(disjoint).unwrap_or((left, 0)), right)
            };
            let base = self.formulas.of(f, base);
            self.record(f, id, shape, base, index, stride);
        }
    }
}

fn rewrite(b: &Builder, reading: &Reading, link: Link, basis: Value) -> Value {
    let (ty, flags) = (Type::int(b.type_of(basis).bits()), b.f()[reading.inst].flags);
    let (value, factor) = match link.part {
        _ if link.delta.is_zero() => return basis,
        Part::Index => (reading.stride, link.delta.signed().unwrap_or(0)),
        Part::Base => (link.delta, 1),
        Part::Stride => (link.delta, reading.index),
    };
    let value = b.resize(value, ty, true);
    let is_shift = factor.unsigned_abs().is_power_of_two();
    let magnitude = match factor {
        1 | -1 => value,
        _ if is_shift => b.with_int(Opcode::Shl, value, factor.trailing_zeros().into()),
        _ => b.with_int(Opcode::Mul, value, factor),
    };
    let is_negative = is_shift && factor < 0;
    if reading.shape != Shape::Address && is_negative && !magnitude.is_constant() {
        return b.binary(Opcode::Sub, basis, magnitude);
    }
    let bump = if is_negative { b.sub(Value::zero(ty), magnitude) } else { magnitude };
    match reading.shape {
        Shape::Address => b.offset(basis, bump, if flags.contains(IN_BOUNDS) { IN_BOUNDS } else { Flags::empty() }),
        _ => b.add(basis, bump),
    }
}

pub fn reduce(env: Env, f: &mut Function) {
    let is_wanted =
        |inst: &Inst| matches!(inst.op, Opcode::Add | Opcode::Mul | Opcode::GetElementPtr(_)) && is_tracked(inst.ty);
    if f.all_insts().filter(|&id| is_wanted(&f[id])).nth(1).is_none() {
        return;
    }
    let tree = Dominators::of(f);
    let loops = Loops::of(f, &tree);
    let (readings, latest, strides) = Default::default();
    let mut search = Search { env, formulas: Evolution::new(env, &tree, &loops), readings, latest, strides };
    for id in tree.preorder().iter().flat_map(|&block| f.insts(block)) {
        if is_wanted(&f[id]) && f[id].operands().iter().all(|&operand| is_tracked(f.type_of(operand))) {
            search.read(f, id);
        }
    }
    // Last first: replacing an instruction then updates the code that was made from it.
    let mut replaced = Vec::new();
    for readings in search.readings.chunk_by(|a, b| a.inst == b.inst).rev() {
        let linked = readings.iter().rev().filter_map(|reading| Some((reading, reading.link?)));
        let Some((reading, link)) = linked.min_by_key(|&(reading, link)| reading.cost_with(link)) else { continue };
        let basis = search.readings[link.basis].inst;
        let value = rewrite(&Builder::before(f, reading.inst), reading, link, basis.into());
        dead::drop_promises(env, f, basis, &|value| search.formulas.is_leaf(value));
        f.replace_all_uses(reading.inst, value);
        replaced.push(reading.inst);
    }
    for id in replaced {
        dead::erase_if_dead(env, f, id);
    }
}
