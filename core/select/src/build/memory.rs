//! Loads, stores, atomics and stack allocation.

use smallvec::smallvec;
use wavelens_ir::{self as ir, Opcode, RmwOp, Type, Value};
use wavelens_isa::op;
use wavelens_mir::{self as mir, Class, Early, Inst, Memory, MemoryFlags, Object, Phys, inst, space};

use super::Builder;
use super::state::leaf_type;
use crate::Outcome;
use crate::dag::*;

/// How many casts and offsets are looked through to find what a pointer points into.
const MAX_LOOKUP: usize = 10;

fn ordering_of(access: ir::Access) -> mir::Ordering {
    use mir::Ordering::*;
    let convert = |ordering: ir::Ordering| {
        [NotAtomic, Unordered, Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent][ordering as usize]
    };
    match (convert(access.ordering), convert(access.failure_ordering)) {
        (Release, Acquire) => AcquireRelease,
        (success, failure) => success.max(failure),
    }
}

fn value_key(value: Value) -> Option<u32> {
    match value {
        Value::Inst(id) => Some(id.0 * 3),
        Value::Arg(index) => Some(index * 3 + 1),
        Value::Global(id, _) => Some(id.0 * 3 + 2),
        _ => None,
    }
}

/// The bits that no value of an IR range has.
pub fn zero_bits_of(range: Option<(u64, u64)>) -> u64 {
    range.filter(|(start, end)| start < end).map_or(0, |(_, end)| !low_bits(64 - (end - 1).leading_zeros()))
}

impl<'d> Builder<'_, '_, 'd> {
    fn constant_offset(&self, inst: &ir::Inst, source: Type) -> Option<i64> {
        let types = &self.s.module.types;
        let mut offset = inst.operands().get(1)?.signed()?.wrapping_mul(types.size(source) as i64);
        let mut ty = source;
        for index in &inst.operands()[2..] {
            let (member, at) = types.member(ty, index.signed()? as u64)?;
            (ty, offset) = (member, offset.wrapping_add(at as i64));
        }
        Some(offset)
    }

    /// An access through an IR pointer, with what can be said about where that points.
    pub fn memory_at(&self, pointer: Value, flags: MemoryFlags, size: u32, align: u32) -> Memory {
        let space = self.ir.type_of(pointer).address_space().unwrap_or_default() as u8;
        let mut memory = Memory { base: value_key(pointer), ..Memory::new(flags, space, size, align) };
        let (mut object, mut is_exact) = (pointer, true);
        for _ in 0..MAX_LOOKUP {
            let Some(inst) = self.ir.definition(object) else { break };
            let step = match inst.op {
                Opcode::GetElementPtr(source) => self.constant_offset(inst, source),
                Opcode::BitCast => Some(0),
                Opcode::AddrSpaceCast => None,
                _ => break,
            };
            object = inst.operand(0);
            is_exact &= step.is_some();
            if let Some(step) = step.filter(|_| is_exact) {
                (memory.base, memory.offset) = (value_key(object), memory.offset.wrapping_add(step));
            }
        }
        let key = value_key(object).unwrap_or(u32::MAX);
        memory.object = match object {
            Value::Arg(index) if self.ir.params[index as usize].attributes.has("noalias") => Object::Local(key),
            Value::Arg(_) => Object::Argument(key),
            Value::Global(..) => Object::Global(key),
            Value::Inst(id) if matches!(self.ir[id].op, Opcode::Alloca(_)) => Object::Local(key),
            _ => Object::Value(key),
        };
        let defined = self.ir.definition(object).and_then(ir::Inst::intrinsic);
        let global = if let Value::Global(id, _) = object { self.s.module[id].variable() } else { None };
        let is_argument_block =
            matches!(defined, Some("amdgcn.kernarg.segment.ptr" | "amdgcn.implicitarg.ptr" | "amdgcn.dispatch.ptr"));
        if is_exact
            && (is_argument_block
                || global.is_some()
                || matches!(memory.object, Object::Local(_)) && object.inst().is_some())
        {
            memory.flags |= MemoryFlags::DEREFERENCEABLE;
        }
        if flags == MemoryFlags::LOAD
            && (matches!(space, space::CONSTANT | space::CONSTANT_32) || global.is_some_and(|g| g.is_constant))
        {
            memory.flags |= MemoryFlags::INVARIANT;
        }
        memory
    }

    fn memory_of(&self, inst: &ir::Inst, flags: MemoryFlags, size: u32) -> Memory {
        let align = inst.access.align().min(1 << 30) as u32;
        let mut memory =
            inst.address().map_or_else(Memory::default, |pointer| self.memory_at(pointer, flags, size, align));
        for (from, to) in [
            (ir::Flags::VOLATILE, MemoryFlags::VOLATILE),
            (ir::Flags::INVARIANT_LOAD, MemoryFlags::INVARIANT),
            (ir::Flags::NONTEMPORAL, MemoryFlags::NONTEMPORAL),
            (ir::Flags::NOCLOBBER, MemoryFlags::NO_CLOBBER),
            (ir::Flags::LAST_USE, MemoryFlags::LAST_USE),
        ] {
            memory.flags.set(to, memory.has(to) || inst.flags.contains(from));
        }
        if memory.has(MemoryFlags::VOLATILE) {
            memory.flags -= MemoryFlags::INVARIANT;
        }
        memory.flags.set(MemoryFlags::ONE_ADDRESS_SPACE, inst.access.one_address_space);
        memory.ordering = ordering_of(inst.access);
        memory.scope = match inst.access.scope {
            ir::Scope::SingleThread => mir::Scope::SingleThread,
            ir::Scope::Wavefront => mir::Scope::Wavefront,
            ir::Scope::Workgroup => mir::Scope::Workgroup,
            ir::Scope::Cluster | ir::Scope::Agent => mir::Scope::Agent,
            ir::Scope::System => mir::Scope::System,
        };
        memory.type_tag = self.type_tag(inst).unwrap_or_default();
        (memory.alias_scopes, memory.no_alias_scopes) = self.alias_scopes(inst);
        memory
    }

    /// Names a scalar type that lies right below `char`; two different such types never alias.
    fn type_tag(&self, inst: &ir::Inst) -> Option<u32> {
        let module = self.s.module;
        let accessed = module[inst.metadata("tbaa")?].node(1)?;
        (module[module[accessed].node(1)?].string(0)? == "omnipotent char").then_some(accessed.0 + 1)
    }

    /// Scopes are told apart only among the first 32 nodes that the function names.
    fn alias_scopes(&self, inst: &ir::Inst) -> (u32, u32) {
        let mut known = self.s.scopes.borrow_mut();
        let mut bits = |kind| -> Option<u32> {
            let list = &self.s.module[inst.metadata(kind)?];
            (0..list.operands.len()).try_fold(0, |bits, at| {
                let scope = list.node(at)?;
                if !known.contains(&scope) && known.len() < 32 {
                    known.push(scope);
                }
                Some(bits | 1 << known.iter().position(|&other| other == scope)?)
            })
        };
        (bits("alias.scope").unwrap_or(0), bits("noalias").unwrap_or(0))
    }

    fn address_of(&mut self, inst: &ir::Inst) -> Outcome<V<'d>> {
        let pointer = inst.address().ok_or("this instruction has no address")?;
        match self.ir.type_of(pointer).address_space() {
            Some(space @ 7..=9) => Err(format!("memory in address space {space} cannot be accessed directly")),
            _ => self.value(pointer),
        }
    }

    pub fn pieces(&self, ty: Type) -> Outcome<Vec<(Ty, u32)>> {
        self.leaf_types(ty)?;
        self.s.module.types.leaves(ty).into_iter().map(|(leaf, at)| Ok((leaf_type(leaf)?, at as u32))).collect()
    }

    pub fn load_from(&self, ty: Ty, address: V<'d>, access: Access) -> V<'d> {
        let effect = match access.memory {
            memory if memory.is_ordered() => Effect::Writes,
            memory if memory.has(MemoryFlags::INVARIANT) => Effect::Anywhere,
            _ => Effect::Reads,
        };
        self.dag.load(ty, address, access, effect)
    }

    pub fn load_leaves(&self, ty: Type, address: V<'d>, memory: Memory) -> Outcome<Values<'d>> {
        let piece =
            |(ty, at): (Ty, u32)| self.load_from(ty, address.offset_by(at), Access::new(memory).part(at, ty.bytes()));
        Ok(self.pieces(ty)?.into_iter().map(piece).collect())
    }

    pub fn load(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        let address = self.address_of(inst)?;
        let whole = Access::new(self.memory_of(inst, MemoryFlags::LOAD, 0));
        let piece = |(ty, at): (Ty, u32)| {
            let access = Access { known_zero: zero_bits_of(inst.range()), ..whole.part(at, ty.bytes()) };
            self.load_from(ty, address.offset_by(at), access)
        };
        let leaves = self.pieces(inst.ty)?.into_iter().map(piece).collect();
        if whole.memory.is_ordered() {
            self.advance();
        }
        Ok(leaves)
    }

    pub fn store(&mut self, inst: &ir::Inst) -> Outcome {
        let (leaves, address) = (self.leaves(inst.operand(0))?, self.address_of(inst)?);
        let whole = Access::new(self.memory_of(inst, MemoryFlags::STORE, 0));
        for (leaf, (ty, at)) in leaves.into_iter().zip(self.pieces(self.ir.type_of(inst.operand(0)))?) {
            self.dag.store(leaf, address.offset_by(at), whole.part(at, ty.bytes()));
        }
        self.advance();
        Ok(())
    }

    pub fn fence(&self, inst: &ir::Inst) -> Values<'d> {
        self.perform([inst!(mir::Opcode::Fence, []).accessing(self.memory_of(inst, MemoryFlags::empty(), 0))], &[]);
        Values::new()
    }

    pub fn atomic(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        let (address, value) = (self.address_of(inst)?, self.value(inst.operand(1))?);
        let ty = value.ty();
        let mut access = Access::new(self.memory_of(inst, MemoryFlags::LOAD | MemoryFlags::STORE, ty.bytes()));
        let leaves = match inst.op {
            Opcode::AtomicRmw(operation) => {
                access.atomic = atomic_name(operation, ty).ok_or("this atomic operation is not supported")?;
                let word = Ty::int(ty.size());
                smallvec![self.dag.atomic(word, &[address, value.cast(word)], access).cast(ty)]
            }
            _ => {
                access.atomic = ("cmpswap", 'b');
                let old = self.dag.atomic(ty, &[address, self.value(inst.operand(2))?, value], access);
                smallvec![old, old.cmp(Cc::EQ, value)]
            }
        };
        self.advance();
        Ok(leaves)
    }

    /// The stack grows by the largest size that any lane asks for.
    pub fn dynamic_alloca(&mut self, inst: &ir::Inst, ty: Type) -> Outcome<V<'d>> {
        let scale = if self.env.target.uses_flat_scratch() { 0 } else { self.env.target.wave_size().ilog2() };
        let align = inst.access.align().max(self.s.module.types.align(ty));
        let frame = &mut self.s.f.frame;
        (frame.is_dynamic, frame.dynamic_align) = (true, frame.dynamic_align.max(align as u32));
        let size = self.value(inst.operand(0))?.zext(I32).times(self.s.module.types.size(ty)).plus(15).and(!15);
        let reduce = inst!(mir::Opcode::Early(Early::WaveReduce(op::S_MAX_U32)), [out(0)], arg(0));
        let size =
            if size.k().is_some() { size } else { self.dag.machine(reduce, Class::S32, I32, &[size], Some(false)) };
        self.divergent = false;
        let read = Template::new([Inst::copy(out(0), Phys::STACK_POINTER)], &[Class::S32]);
        let mut base = self.emit(read, I32, &[], Effect::Writes);
        if align > 16 {
            base = base.plus((align << scale) - 1).and(!((align << scale) - 1));
        }
        self.perform([Inst::copy(Phys::STACK_POINTER, arg(0))], &[base.plus(size.shl(scale))]);
        Ok(base.srl(scale))
    }
}

fn atomic_name(operation: RmwOp, ty: Ty) -> Option<(&'static str, char)> {
    Some(match operation {
        RmwOp::Xchg => ("swap", 'b'),
        RmwOp::Add => ("add", 'u'),
        RmwOp::Sub => ("sub", 'u'),
        RmwOp::And => ("and", 'b'),
        RmwOp::Or => ("or", 'b'),
        RmwOp::Xor => ("xor", 'b'),
        RmwOp::Max => ("max", 'i'),
        RmwOp::Min => ("min", 'i'),
        RmwOp::UMax => ("max", 'u'),
        RmwOp::UMin => ("min", 'u'),
        RmwOp::UIncWrap => ("inc", 'u'),
        RmwOp::UDecWrap => ("dec", 'u'),
        RmwOp::USubCond => ("cond_sub", 'u'),
        RmwOp::USubSat => ("sub_clamp", 'u'),
        RmwOp::FAdd if ty.is_vector() => ("pk_add", if ty.kind == Kind::Brain { 'B' } else { 'h' }),
        RmwOp::FAdd => ("add", 'f'),
        RmwOp::FMax => ("max", 'f'),
        RmwOp::FMin => ("min", 'f'),
        _ => return None,
    })
}
