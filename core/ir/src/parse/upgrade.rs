//! Turns the IR of older LLVM releases into today's.

use crate::*;

/// Constant memory was address space 2 for most of the time that pointers had types.
pub fn typed_address_space(space: u16) -> u16 {
    if space == 2 { address_space::CONSTANT } else { space }
}

/// A bare `byval` put a shader's argument in SGPRs; elsewhere it, like `sret`, took its type from the pointer.
pub fn parameter_attributes(attributes: Attributes, pointee: Type, convention: CallingConvention) -> Attributes {
    let is_bare =
        |attribute: &Attribute| attribute.value == AttributeValue::None && matches!(&*attribute.name, "byval" | "sret");
    let means_inreg = |attribute: &Attribute| convention.is_shader() && &*attribute.name == "byval";
    if !attributes.iter().any(|attribute| is_bare(attribute) || means_inreg(attribute)) {
        return attributes;
    }
    let upgraded = attributes.iter().map(|attribute| match attribute {
        _ if means_inreg(attribute) => Attribute { name: "inreg".into(), value: AttributeValue::None },
        _ if is_bare(attribute) => Attribute { name: attribute.name.clone(), value: AttributeValue::Type(pointee) },
        _ => attribute.clone(),
    });
    upgraded.collect::<Vec<_>>().into()
}

/// Shaders were once marked by an attribute.
pub fn signature(function: &mut Function) {
    use CallingConvention::*;
    if let Some(&convention) =
        function.attributes.int("ShaderType").and_then(|kind| [Pixel, Vertex, Geometry, Kernel].get(kind as usize))
    {
        function.convention = convention;
        for param in &mut function.params {
            param.attributes = parameter_attributes(std::mem::take(&mut param.attributes), param.ty, convention);
        }
    }
}

struct Upgrade<'a> {
    function: &'a mut Function,
    block: BlockId,
    old: &'a Inst,
}

/// Appends an instruction in today's form and returns its result, or drops it.
pub fn append(function: &mut Function, block: BlockId, mut inst: Inst) -> Option<Value> {
    match inst.intrinsic() {
        Some(name) if name.starts_with("dbg.") => return None,
        Some(name) => {
            if let Some(value) = (Upgrade { function, block, old: &inst }).intrinsic(name) {
                return Some(value);
            }
            // With no name of its own, it can't be taken for a member of some family whose signature was checked.
            let detail = inst.detail_mut();
            if detail.effects.contains(Effects::UNKNOWN) {
                detail.suffix = format!("{}{}", std::mem::take(&mut detail.intrinsic), detail.suffix).into();
            }
        }
        None => {}
    }
    Some(function.insert(Position::End(block), inst).into())
}

fn flag(value: Value) -> Option<Value> {
    Some(Value::Int(1, (value.unsigned()? != 0).into()))
}

fn cache_policy(glc: Value, slc: Value) -> Option<Value> {
    Some(Value::Int(32, glc.unsigned()? | slc.unsigned()? << 1))
}

fn atomic_operation(name: &str) -> Option<RmwOp> {
    Some(match name.strip_prefix("amdgcn.")? {
        "atomic.inc" => RmwOp::UIncWrap,
        "atomic.dec" => RmwOp::UDecWrap,
        "ds.fadd" | "global.atomic.fadd" | "flat.atomic.fadd" => RmwOp::FAdd,
        "ds.fmin" | "global.atomic.fmin" | "flat.atomic.fmin" => RmwOp::FMin,
        "ds.fmax" | "global.atomic.fmax" | "flat.atomic.fmax" => RmwOp::FMax,
        "atomic.cond.sub.u32" => RmwOp::USubCond,
        "global.atomic.csub" => RmwOp::USubSat,
        _ => return None,
    })
}

impl Upgrade<'_> {
    fn emit(&mut self, mut inst: Inst) -> Value {
        inst.span = self.old.span;
        self.function.insert(Position::End(self.block), inst).into()
    }

    fn call(&mut self, name: impl Into<Text>, arguments: &[Value]) -> Value {
        self.emit(Inst::new_intrinsic(name, self.old.ty, arguments).with_flags(self.old.flags))
    }

    fn cast(&mut self, op: Opcode, value: Value, ty: Type) -> Value {
        if self.function.type_of(value) == ty { value } else { self.emit(Inst::new(op, ty, &[value])) }
    }

    fn intrinsic(&mut self, name: &str) -> Option<Value> {
        const HALVES: Type = Type::Vector(Scalar::Half, 2);
        let old = self.old;
        Some(match (name, old.operands()) {
            ("SI.export", &[enabled, valid_mask, done, target, compressed, x, y, z, w]) => {
                let (done, valid_mask) = (flag(done)?, flag(valid_mask)?);
                if compressed.is_zero() {
                    return Some(self.call("amdgcn.exp", &[target, enabled, x, y, z, w, done, valid_mask]));
                }
                let [x, y] = [x, y].map(|value| self.cast(Opcode::BitCast, value, HALVES));
                self.call("amdgcn.exp.compr", &[target, enabled, x, y, done, valid_mask])
            }
            ("SI.packf16", arguments) => {
                let packed = self.emit(Inst::new_intrinsic("amdgcn.cvt.pkrtz", HALVES, arguments));
                self.cast(Opcode::BitCast, packed, old.ty)
            }
            ("SI.load.const", &[resource, offset]) => {
                let resource = self.cast(Opcode::BitCast, resource, Type::Vector(Scalar::Int(32), 4));
                self.call("amdgcn.s.buffer.load", &[resource, offset, Value::i32(0)])
            }
            ("SI.fs.constant", &[channel, attribute, mask]) => {
                self.call("amdgcn.interp.mov", &[Value::i32(2), channel, attribute, mask])
            }
            ("SI.fs.interp", &[channel, attribute, mask, weights]) => {
                let weights = self.cast(Opcode::BitCast, weights, Type::Vector(Scalar::Float, 2));
                let [i, j] = [0, 1]
                    .map(|lane| self.emit(Inst::new(Opcode::ExtractElement, Type::F32, &[weights, Value::i32(lane)])));
                let first = self.call("amdgcn.interp.p1", &[i, channel, attribute, mask]);
                self.call("amdgcn.interp.p2", &[first, j, channel, attribute, mask])
            }
            ("AMDGPU.kill", &[value]) => {
                let lives =
                    self.emit(Inst::new(Opcode::FCmp(FloatPredicate::Oge), Type::I1, &[value, Value::zero(Type::F32)]));
                self.call("amdgcn.kill", &[lives])
            }
            ("amdgcn.call.whole.wave", [callee, arguments @ ..]) => {
                let mut call = Inst::new(Opcode::Call, old.ty, &[arguments, &[*callee]].concat());
                let attributes = (1..=arguments.len()).filter_map(|index| old.argument_attributes(index).cloned());
                call.detail_mut().argument_attributes = attributes.collect();
                call.detail_mut().convention = CallingConvention::GfxWholeWave;
                self.emit(call)
            }
            ("amdgcn.ldexp", arguments) => self.call("ldexp", arguments),
            ("ctlz" | "cttz", &[value]) => self.call(Text::new(name), &[value, Value::FALSE]),
            ("lifetime.start" | "lifetime.end", &[_, pointer]) => self.call(Text::new(name), &[pointer]),
            ("memcpy" | "memmove" | "memset", &[to, from, length, align, volatile]) => {
                let mut aligned = Attributes::default();
                aligned.set("align", AttributeValue::Int(Access::aligned(align.unsigned()?).align()));
                let mut inst = Inst::new_intrinsic(Text::new(name), old.ty, &[to, from, length, volatile]);
                let source = if name == "memset" { Attributes::default() } else { aligned.clone() };
                inst.detail_mut().argument_attributes =
                    thin_vec::thin_vec![aligned, source, Attributes::default(), Attributes::default()];
                self.emit(inst)
            }
            ("amdgcn.make.buffer.rsrc", &[base, stride, records, flags])
                if self.function.type_of(records) == Type::I32 =>
            {
                let records = records
                    .unsigned()
                    .map_or_else(|| self.cast(Opcode::ZExt, records, Type::I64), |n| Value::Int(64, n));
                self.call("amdgcn.make.buffer.rsrc", &[base, stride, records, flags])
            }
            _ => match name.strip_prefix("amdgcn.buffer.") {
                Some(operation) => self.buffer_access(operation)?,
                None => self.atomic(atomic_operation(name)?)?,
            },
        })
    }

    /// The old forms took an index always, and the cache policy as flags.
    fn buffer_access(&mut self, operation: &str) -> Option<Value> {
        let (head, index, offset, policy) = match (operation.starts_with("atomic."), self.old.operands()) {
            (true, [head @ .., index, offset, slc]) => (head, *index, *offset, cache_policy(Value::FALSE, *slc)?),
            (false, [head @ .., index, offset, glc, slc]) => (head, *index, *offset, cache_policy(*glc, *slc)?),
            _ => return None,
        };
        let mut arguments = head.to_vec();
        arguments.extend(Some(index).filter(|index| !index.is_zero()));
        arguments.extend([offset, Value::i32(0), policy]);
        Some(
            self.call(
                format!("amdgcn.{}.buffer.{operation}", if index.is_zero() { "raw" } else { "struct" }),
                &arguments,
            ),
        )
    }

    fn atomic(&mut self, operation: RmwOp) -> Option<Value> {
        use Ordering::*;
        let (&[pointer, value], rest) = self.old.operands().split_first_chunk()?;
        // Packed bfloat was passed as integers.
        let is_bfloat = operation == RmwOp::FAdd && self.old.ty == Type::Vector(Scalar::Int(16), 2);
        let ty = if is_bfloat { Type::Vector(Scalar::BFloat, 2) } else { self.old.ty };
        let value = self.cast(Opcode::BitCast, value, ty);
        let ordering = match rest.first().and_then(|ordering| ordering.unsigned()) {
            Some(2) => Monotonic,
            Some(4) => Acquire,
            Some(5) => Release,
            Some(6) => AcqRel,
            _ => SeqCst,
        };
        let space = self.function.type_of(pointer).address_space()?;
        let mut flags = Flags::empty();
        flags.set(Flags::VOLATILE, rest.get(2).is_some_and(|volatile| !volatile.is_zero()));
        flags.set(Flags::NO_FINE_GRAINED_MEMORY, space != address_space::LOCAL);
        flags.set(
            Flags::IGNORE_DENORMAL_MODE,
            space != address_space::LOCAL && operation == RmwOp::FAdd && ty == Type::F32,
        );
        flags.set(Flags::NOT_PRIVATE, space == address_space::FLAT);
        let access = Access { ordering, scope: Scope::Agent, ..Access::aligned(u64::from(ty.bits() / 8)) };
        let result = self
            .emit(Inst::new(Opcode::AtomicRmw(operation), ty, &[pointer, value]).with_flags(flags).with_access(access));
        Some(self.cast(Opcode::BitCast, result, self.old.ty))
    }
}
