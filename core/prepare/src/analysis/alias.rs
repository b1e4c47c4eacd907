//! Whether two memory accesses can overlap: by address space, by metadata, by object and by offset.

use crate::prelude::*;

pub type Terms = SmallVec<[(Value, i64); 2]>;

/// What a `getelementptr` adds to its base: a constant, and indices with their strides.
pub fn offsets(types: &Types, f: &Function, op: Opcode, operands: &[Value]) -> Option<(i64, Terms)> {
    let Opcode::GetElementPtr(source) = op else { return None };
    let (mut constant, mut terms) = (0i64, Terms::new());
    for (&index, step) in operands[1..].iter().zip(steps(types, f, source, &operands[1..])) {
        match (step, f.int_of(index)) {
            (Step::Field(offset), _) => constant = constant.wrapping_add(offset),
            (Step::Stride(stride), Some(index)) => constant = constant.wrapping_add(index.wrapping_mul(stride)),
            (Step::Stride(stride), None) => terms.push((index, stride)),
        }
    }
    Some((constant, terms))
}

/// What one index of a `getelementptr` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Field(i64),
    Stride(i64),
}

pub fn steps(types: &Types, f: &Function, source: Type, indices: &[Value]) -> SmallVec<[Step; 4]> {
    let mut outer = None;
    let step = |&index: &Value| {
        let is_field = outer.is_some_and(|ty| types.is_struct(ty));
        let member = outer.and_then(|ty| types.member(ty, if is_field { f.uint_of(index).unwrap_or(0) } else { 0 }));
        let (ty, offset) = member.unwrap_or((source, 0));
        outer = Some(ty);
        if is_field { Step::Field(offset as i64) } else { Step::Stride(types.size(ty) as i64) }
    };
    indices.iter().map(step).collect()
}

/// The operation behind an instruction or a constant expression.
pub fn operation(f: &Function, value: Value) -> Option<(Opcode, Flags, &[Value])> {
    match value {
        Value::Inst(id) => Some((f[id].op, f[id].flags, f[id].operands())),
        Value::Const(id) => match &f.constants[id].kind {
            ConstantKind::Expr { op, flags, operands } => Some((*op, *flags, operands)),
            _ => None,
        },
        _ => None,
    }
}

/// A pointer as a base and a constant offset, through steps that have all the `needed` flags.
pub fn strip_constant_offsets(types: &Types, f: &Function, mut pointer: Value, needed: Flags) -> (Value, i64) {
    let mut total = 0i64;
    while let Some((op, _, operands)) = operation(f, pointer).filter(|(_, flags, _)| flags.contains(needed)) {
        let Some((offset, _)) = offsets(types, f, op, operands).filter(|(_, terms)| terms.is_empty()) else { break };
        (pointer, total) = (operands[0], total.wrapping_add(offset));
    }
    (pointer, total)
}

/// The pointer that another is derived from.
pub fn underlying_object(f: &Function, mut pointer: Value) -> Value {
    for _ in 0..10 {
        pointer = match operation(f, pointer) {
            Some(
                (Opcode::GetElementPtr(_) | Opcode::BitCast | Opcode::AddrSpaceCast, _, &[base, ..])
                | (Opcode::Phi, _, &[base]),
            ) => base,
            _ => match f.call_of(pointer, "amdgcn.make.buffer.rsrc").or(f.call_of(pointer, "ptrmask")) {
                Some(&[base, ..]) => base,
                _ => break,
            },
        };
    }
    pointer
}

/// Memory that an instruction touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub pointer: Value,
    /// In bytes; `None` for anywhere before or after the pointer.
    pub size: Option<u64>,
    /// The instruction whose `!tbaa`, `!alias.scope` and `!noalias` apply.
    pub inst: Option<InstId>,
}

impl Location {
    /// What a load, store or atomic touches.
    pub fn of(module: &Module, f: &Function, id: InstId) -> Option<Location> {
        Some(Location {
            pointer: f[id].address()?,
            size: Some(module.types.store_size(f.accessed_type(id))),
            inst: Some(id),
        })
    }
}

pub fn spaces_overlap(a: u16, b: u16) -> bool {
    use space::*;
    match (a, b) {
        _ if a.max(b) > BUFFER_STRIDED_POINTER => true,
        (CONSTANT | CONSTANT_32BIT, _) if a == b => false,
        _ if a == b => true,
        (REGION, _) | (_, REGION) => false,
        (FLAT, _) | (_, FLAT) => true,
        (LOCAL | PRIVATE, _) | (_, LOCAL | PRIVATE) => false,
        _ => true,
    }
}

fn variables_differ(a: &Inst, b: &Inst) -> bool {
    a.metadata("lds.variable").zip(b.metadata("lds.variable")).is_some_and(|(a, b)| a != b)
}

/// Whether `outer`'s `!noalias` covers all of `inner`'s scopes in some domain.
fn scopes_exclude(module: &Module, inner: &Inst, outer: &Inst) -> bool {
    let (Some(scopes), Some(excluded)) = (inner.metadata("alias.scope"), outer.metadata("noalias")) else {
        return false;
    };
    let members = |list: MetadataId| (0..module[list].operands.len()).filter_map(move |index| module[list].node(index));
    members(scopes).any(|scope| {
        let mut same_domain = members(scopes).filter(|&other| module[other].node(1) == module[scope].node(1));
        same_domain.all(|scope| members(excluded).any(|other| other == scope))
    })
}

/// The types that contain the start of an access, outermost first, each with the offset into it.
fn type_path(module: &Module, tag: MetadataId) -> impl Iterator<Item = (MetadataId, u64)> {
    let start = module[tag].node(0).map(|base| (base, module[tag].int(2).unwrap_or(0)));
    let field = |&(ty, offset): &(MetadataId, u64)| {
        let node = &module[ty];
        let fields = (1..node.operands.len())
            .step_by(2)
            .filter_map(|index| Some((node.node(index)?, node.int(index + 1).unwrap_or(0))));
        fields.take_while(|&(_, start)| start <= offset).last().map(|(field, start)| (field, offset - start))
    };
    std::iter::successors(start, field).take(limits::NESTING as usize)
}

fn types_exclude(module: &Module, a: &Inst, b: &Inst) -> bool {
    let (Some(a), Some(b)) = (a.metadata("tbaa"), b.metadata("tbaa")) else { return false };
    let overlap = |outer, inner| {
        let (base, offset) = type_path(module, inner).next()?;
        let (_, found) = type_path(module, outer).find(|&(ty, _)| ty == base)?;
        Some(found == offset || module[inner].node(1) == Some(base))
    };
    let root = |tag| type_path(module, tag).last().map(|(ty, _)| ty);
    root(a).is_some() && root(a) == root(b) && !overlap(a, b).or_else(|| overlap(b, a)).unwrap_or(false)
}

/// A variable part of an address: a value, how it was widened (`Some(true)` is signed), and its factor.
type Term = (Value, Option<bool>, i64);

/// Splits an index into a term and a constant.
fn linear(f: &Function, value: Value, widening: Option<bool>, depth: u32) -> (Term, i64) {
    use Opcode::*;
    let whole = ((value, widening, 1), 0);
    let Some(inst) = f.definition(value).filter(|_| depth < 6) else { return whole };
    let signed = inst.op == SExt || inst.flags.contains(Flags::NNEG);
    match (inst.op, inst.operands()) {
        (SExt | ZExt, &[source]) if widening != Some(false) || inst.op == ZExt => {
            linear(f, source, Some(signed && widening != Some(false)), depth + 1)
        }
        (Add | Sub | Mul | Shl | Or, &[left, right @ Value::Int(_, unsigned)]) => {
            let needed = match widening {
                _ if inst.op == Or => Flags::DISJOINT,
                Some(signed) => {
                    if signed {
                        Flags::NSW
                    } else {
                        Flags::NUW
                    }
                }
                None => Flags::empty(),
            };
            if !inst.flags.contains(needed) {
                return whole;
            }
            let constant = if widening == Some(false) { unsigned as i64 } else { right.signed().unwrap_or(0) };
            let ((value, widening, factor), offset) = linear(f, left, widening, depth + 1);
            let (times, plus) = match inst.op {
                Sub => (1, constant.wrapping_neg()),
                Mul => (constant, 0),
                Shl => (1i64.wrapping_shl(constant as u32), 0),
                _ => (1, constant),
            };
            ((value, widening, factor.wrapping_mul(times)), offset.wrapping_mul(times).wrapping_add(plus))
        }
        _ => whole,
    }
}

/// Adds `sign` times a pointer's offset from its base to a sum, and returns the base.
fn accumulate(
    types: &Types,
    f: &Function,
    mut pointer: Value,
    sign: i64,
    sum: &mut (i64, SmallVec<[Term; 4]>),
) -> Value {
    let bits = f.type_of(pointer).address_space().map_or(64, space::index_bits);
    for _ in 0..6 {
        let Some((op, _, operands)) = operation(f, pointer) else { break };
        let Some((constant, terms)) = offsets(types, f, op, operands) else { break };
        sum.0 = sum.0.wrapping_add(constant.wrapping_mul(sign));
        for (index, stride) in terms {
            let ((value, widening, factor), offset) =
                linear(f, index, (f.type_of(index).bits() < bits).then_some(true), 0);
            let stride = stride.wrapping_mul(sign);
            sum.0 = sum.0.wrapping_add(offset.wrapping_mul(stride));
            match sum.1.iter_mut().find(|term| (term.0, term.1) == (value, widening)) {
                Some(term) => term.2 = term.2.wrapping_add(factor.wrapping_mul(stride)),
                None => sum.1.push((value, widening, factor.wrapping_mul(stride))),
            }
        }
        pointer = operands[0];
    }
    pointer
}

/// A number that is equal for pointers whose variable parts cancel.
pub fn variable_part(types: &Types, f: &Function, pointer: Value) -> u64 {
    let mut sum = (0, SmallVec::new());
    let base = hash_of(&accumulate(types, f, pointer, 1, &mut sum));
    sum.1.iter().fold(base, |hash, term| hash.wrapping_add(hash_of(&term.0).wrapping_mul(term.2 as u64)))
}

/// How far `b` is after `a`, if their variable parts cancel.
pub fn constant_distance(types: &Types, f: &Function, a: Value, b: Value) -> Option<i64> {
    let mut sum = (0, SmallVec::new());
    let is_same_base = accumulate(types, f, b, 1, &mut sum) == accumulate(types, f, a, -1, &mut sum);
    (is_same_base && sum.1.iter().all(|term| term.2 == 0)).then_some(sum.0)
}

fn is_local_object(f: &Function, object: Value) -> bool {
    match object {
        Value::Arg(index) => ["noalias", "byval"].iter().any(|name| f.params[index as usize].attributes.has(name)),
        _ => matches!(f.op_of(object), Some(Opcode::Alloca(_))),
    }
}

/// The objects that a pointer may come from, through phis and selects; `None` if there are many.
fn objects(f: &Function, pointer: Value) -> Option<SmallVec<[Value; 4]>> {
    let (mut seen, mut next): (SmallVec<[Value; 4]>, _) = (smallvec::smallvec![underlying_object(f, pointer)], 0);
    while let Some(&object) = seen.get(next) {
        next += 1;
        let choices = match operation(f, object) {
            Some((Opcode::Phi, _, values) | (Opcode::Select, _, [_, values @ ..])) => values,
            _ => &[],
        };
        for object in choices.iter().map(|&choice| underlying_object(f, choice)) {
            if !seen.contains(&object) {
                seen.push(object);
            }
            if seen.len() > 12 {
                return None;
            }
        }
    }
    seen.retain(|object| !matches!(f.op_of(*object), Some(Opcode::Phi | Opcode::Select)));
    Some(seen)
}

fn objects_differ(module: &Module, f: &Function, a: Value, b: Value) -> bool {
    let is_variable = |object| matches!(object, Value::Global(id, _) if module[id].variable().is_some());
    let excludes = |a, b| is_local_object(f, a) && (is_local_object(f, b) || b.inst().is_none());
    a != b
        && (excludes(a, b)
            || excludes(b, a)
            || is_variable(a) && is_variable(b)
            || a.is_undefined()
            || b.is_undefined())
}

/// Whether two locations may overlap, when each value has the same meaning in both.
pub fn may_alias(module: &Module, f: &Function, a: Location, b: Location) -> bool {
    may_alias_in(module, f, a, b, &|_| true)
}

/// The same where only the values that `is_stable` accepts are known to be equal to themselves, as across a loop's rounds.
pub fn may_alias_in(
    module: &Module,
    f: &Function,
    a: Location,
    b: Location,
    is_stable: &dyn Fn(Value) -> bool,
) -> bool {
    let [space_a, space_b] = [a, b].map(|location| f.type_of(location.pointer).address_space().unwrap_or(0));
    if !spaces_overlap(space_a, space_b) {
        return false;
    }
    if let (Some(a), Some(b)) = (a.inst.map(|id| &f[id]), b.inst.map(|id| &f[id]))
        && a.detail.is_some()
        && (variables_differ(a, b)
            || scopes_exclude(module, a, b)
            || scopes_exclude(module, b, a)
            || types_exclude(module, a, b))
    {
        return false;
    }
    let mut sum = (0, SmallVec::new());
    let bases =
        [(a, 1), (b, -1)].map(|(location, sign)| accumulate(&module.types, f, location.pointer, sign, &mut sum));
    if bases[0] != bases[1] {
        let (Some(first), Some(second)) = (objects(f, bases[0]), objects(f, bases[1])) else { return true };
        // The host cannot make a pointer to LDS or scratch.
        let from_host = |objects: &[Value], own, other| {
            own == space::FLAT
                && matches!(other, space::LOCAL | space::PRIVATE)
                && f.convention.is_kernel()
                && matches!(objects, [Value::Arg(_)])
        };
        let all_differ = first.iter().all(|&a| second.iter().all(|&b| objects_differ(module, f, a, b)));
        return !(all_differ || from_host(&first, space_a, space_b) || from_host(&second, space_b, space_a));
    }
    let (Some(size_a), Some(size_b)) = (a.size, b.size) else { return true };
    if !is_stable(bases[0]) || !sum.1.iter().all(|term| is_stable(term.0)) {
        return true;
    }
    // The variable terms move the distance by multiples of this power of two.
    let bits = sum.1.iter().map(|term| term.2.trailing_zeros()).fold(space::index_bits(space_a).min(64), u32::min);
    let distance = sum.0 as u64 & low_bits(bits);
    distance < size_b || (distance.wrapping_neg() & low_bits(bits)) < size_a
}

/// Whether nothing in the function can change what a pointer points to.
pub fn is_constant_memory(module: &Module, f: &Function, pointer: Value) -> bool {
    let in_constant_space =
        |pointer| matches!(f.type_of(pointer).address_space(), Some(space::CONSTANT | space::CONSTANT_32BIT));
    in_constant_space(pointer)
        || match underlying_object(f, pointer) {
            Value::Global(id, _) if module[id].variable().is_some_and(|variable| variable.is_constant) => true,
            Value::Arg(index)
                if ["noalias", "readonly"].iter().all(|name| f.params[index as usize].attributes.has(name)) =>
            {
                true
            }
            object => in_constant_space(object),
        }
}

impl Env<'_> {
    pub fn location(self, f: &Function, id: InstId) -> Option<Location> {
        Location::of(self.module, f, id)
    }

    /// Whether an instruction may have one of the `wanted` effects, reading or writing, on a location.
    pub fn may_touch(
        self,
        f: &Function,
        id: InstId,
        location: Location,
        wanted: Effects,
        is_stable: &dyn Fn(Value) -> bool,
    ) -> bool {
        let (inst, effects) = (&f[id], self.effects(f, id));
        if !effects.intersects(wanted) || effects.contains(Effects::HIDDEN_ONLY) {
            return false;
        }
        if wanted == Effects::WRITES && is_constant_memory(self.module, f, location.pointer) {
            return false;
        }
        let overlaps = |own| may_alias_in(self.module, f, own, location, is_stable);
        let orders = inst.access.ordering
            > if matches!(inst.op, Opcode::Load | Opcode::Store) { Ordering::Unordered } else { Ordering::Monotonic };
        match self.location(f, id) {
            Some(_) if orders => true,
            Some(_) if inst.op == Opcode::Load && wanted == Effects::WRITES => false,
            Some(own) => overlaps(own),
            None if effects.contains(Effects::ARGUMENTS_ONLY) => {
                let pointers =
                    inst.arguments().iter().filter(|&&argument| f.type_of(argument).address_space().is_some());
                pointers.into_iter().any(|&pointer| overlaps(Location { pointer, size: None, inst: Some(id) }))
            }
            None => !location.inst.is_some_and(|other| scopes_exclude(self.module, &f[other], inst)),
        }
    }
}
