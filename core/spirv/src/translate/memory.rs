//! Addresses, loads and stores, atomics and barriers.

use spirv::{MemoryAccess, MemorySemantics, Op, Scope};

use super::types::{PRIVATE, Scalar, Type};
use super::{Translator, Value};
use crate::Result;

impl Translator<'_> {
    /// The flag and the operands of the `getelementptr` for an access chain whose base is operand `first`.
    pub(super) fn address_operands(&mut self, op: Op, first: usize) -> Result<(&'static str, String)> {
        let (base, mut indices) = (self.operand(first)?, self.operands(first + 1)?);
        let pointee = self.pointee(base.ty)?;
        let has_element = matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
        let mut ty = pointee;
        for (index, value) in indices.iter_mut().enumerate().skip(has_element.into()) {
            let is_member = self.shape(ty).is_some_and(|shape| shape.op == Op::TypeStruct);
            let member = if is_member { self.number(first + 1 + index)? } else { 0 };
            if is_member {
                *value = Value::new(Type::I32, member.to_string());
            }
            ty = self.part(ty, member)?;
        }
        let leading = [base].into_iter().chain((!has_element).then(|| Value::new(Type::I32, "0")));
        let flag = if matches!(op, Op::InBoundsAccessChain | Op::InBoundsPtrAccessChain) { " inbounds" } else { "" };
        Ok((flag, format!("{}, {}", self.spell(pointee), self.list(&leading.chain(indices).collect::<Vec<_>>()))))
    }

    /// What goes before and after the operands of a load or a store, from the memory operands at `index`.
    fn access(&self, index: usize) -> Result<(&'static str, String)> {
        let flags = MemoryAccess::from_bits_truncate(self.at.words.get(index).copied().unwrap_or(0));
        let mut after = if flags.contains(MemoryAccess::ALIGNED) {
            format!(", align {}", self.at.word(index + 1)?)
        } else {
            String::new()
        };
        after.extend(flags.contains(MemoryAccess::NONTEMPORAL).then_some(", !nontemporal !{i32 1}"));
        Ok((if flags.contains(MemoryAccess::VOLATILE) { " volatile" } else { "" }, after))
    }

    fn scope(&self, index: usize) -> Result<&'static str> {
        Ok(match Scope::from_u32(self.number(index)? as u32) {
            Some(Scope::CrossDevice) => "",
            Some(Scope::Device) => " syncscope(\"agent\")",
            Some(Scope::Workgroup) => " syncscope(\"workgroup\")",
            Some(Scope::Subgroup) => " syncscope(\"wavefront\")",
            Some(Scope::Invocation) => " syncscope(\"singlethread\")",
            _ => return self.at.unsupported("this scope"),
        })
    }

    /// The ordering of the semantics at `index`, less what an access that only reads or only writes can't have.
    fn ordering(&self, index: usize, reads: bool, writes: bool) -> Result<&'static str> {
        let semantics = MemorySemantics::from_bits_truncate(self.number(index)? as u32);
        let has = |one: MemorySemantics| semantics.intersects(one | MemorySemantics::ACQUIRE_RELEASE);
        Ok(match (reads && has(MemorySemantics::ACQUIRE), writes && has(MemorySemantics::RELEASE)) {
            _ if semantics.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT) => "seq_cst",
            (true, true) => "acq_rel",
            (true, false) => "acquire",
            (false, true) => "release",
            (false, false) => "monotonic",
        })
    }

    pub(super) fn memory_operation(&mut self, ty: Type) -> Result<Value> {
        let inst = self.at;
        let text = match inst.op {
            Op::Variable => {
                let contents = self.spell(self.pointee(ty)?);
                let slot =
                    self.emit(ty, format!("alloca {contents}{}, addrspace({PRIVATE})", self.alignment(inst.word(1)?)));
                if inst.words.len() > 3 {
                    let initializer = self.operand(3)?;
                    self.statement(format!("store {}, {}", self.typed(&initializer), self.typed(&slot)));
                }
                return Ok(slot);
            }
            Op::Load => {
                let (pointer, (before, after)) = (self.operand(2)?, self.access(3)?);
                format!("load{before} {}, {}{after}", self.spell(ty), self.typed(&pointer))
            }
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                self.address_operands(inst.op, 2).map(|(flag, operands)| format!("getelementptr{flag} {operands}"))?
            }
            Op::AtomicLoad => {
                let (pointer, order) = (self.operand(2)?, self.ordering(4, true, false)?);
                format!(
                    "load atomic {}, {}{} {order}, align {}",
                    self.spell(ty),
                    self.typed(&pointer),
                    self.scope(3)?,
                    ty.bits() / 8
                )
            }
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
                let operands = [self.operand(2)?, self.operand(7)?, self.operand(6)?];
                let orders = [self.ordering(4, true, true)?, self.ordering(5, true, false)?].join(" ");
                let pair = self.emit(ty, format!("cmpxchg {}{} {orders}", self.list(&operands), self.scope(3)?));
                format!("extractvalue {{ {}, i1 }} {}, 0", self.spell(ty), pair.text)
            }
            _ => return self.read_modify_write(ty),
        };
        Ok(self.emit(ty, text))
    }

    fn read_modify_write(&mut self, ty: Type) -> Result<Value> {
        let inst = self.at;
        let operation = match inst.op {
            Op::AtomicExchange | Op::AtomicFlagTestAndSet => "xchg",
            Op::AtomicIAdd | Op::AtomicIIncrement => "add",
            Op::AtomicISub | Op::AtomicIDecrement => "sub",
            Op::AtomicSMin => "min",
            Op::AtomicUMin => "umin",
            Op::AtomicSMax => "max",
            Op::AtomicUMax => "umax",
            Op::AtomicAnd => "and",
            Op::AtomicOr => "or",
            Op::AtomicXor => "xor",
            Op::AtomicFAddEXT => "fadd",
            Op::AtomicFMinEXT => "fmin",
            Op::AtomicFMaxEXT => "fmax",
            _ => return inst.unsupported(inst.name()),
        };
        let pointer = self.operand(2)?;
        let value = if inst.words.len() > 5 { self.operand(5)? } else { Value::new(self.pointee(pointer.ty)?, "1") };
        let (contents, order) = (value.ty, self.ordering(4, true, true)?);
        let old = self.emit(
            contents,
            format!("atomicrmw {operation} {}{} {order}", self.list(&[pointer, value]), self.scope(3)?),
        );
        if inst.op == Op::AtomicFlagTestAndSet { self.evaluate("$0 #0 icmp.ne", &[old], ty) } else { Ok(old) }
    }

    pub(super) fn memory_action(&mut self) -> Result<()> {
        let inst = self.at;
        let text = match inst.op {
            Op::Store => {
                let (operands, (before, after)) = ([self.operand(1)?, self.operand(0)?], self.access(2)?);
                format!("store{before} {}{after}", self.list(&operands))
            }
            Op::CopyMemory => {
                let (to, from, (before, after)) = (self.operand(0)?, self.operand(1)?, self.access(2)?);
                let ty = self.pointee(from.ty)?;
                let value = self.emit(ty, format!("load{before} {}, {}{after}", self.spell(ty), self.typed(&from)));
                format!("store{before} {}{after}", self.list(&[value, to]))
            }
            Op::CopyMemorySized => {
                let is_volatile = Value::new(Type::BOOL, (!self.access(3)?.0.is_empty()).to_string());
                let operands = [self.operand(0)?, self.operand(1)?, self.operand(2)?, is_volatile];
                let types: Vec<String> = operands[..3].iter().map(|operand| operand.ty.mangled()).collect();
                self.call(Type::VOID, &format!("llvm.memcpy.{}", types.join(".")), &operands);
                return Ok(());
            }
            Op::AtomicStore | Op::AtomicFlagClear => {
                let value = if inst.op == Op::AtomicStore { self.operand(3)? } else { Value::new(Type::I32, "0") };
                let (bytes, operands) = (value.ty.bits() / 8, [value, self.operand(0)?]);
                format!(
                    "store atomic {}{} {}, align {bytes}",
                    self.list(&operands),
                    self.scope(1)?,
                    self.ordering(2, false, true)?
                )
            }
            Op::MemoryBarrier => match self.ordering(1, true, true)? {
                "monotonic" => return Ok(()),
                order => format!("fence{} {order}", self.scope(0)?),
            },
            Op::ControlBarrier => {
                let barrier = match Scope::from_u32(self.number(0)? as u32) {
                    Some(Scope::Workgroup) => "llvm.amdgcn.s.barrier",
                    Some(Scope::Subgroup) => "llvm.amdgcn.wave.barrier",
                    _ => return inst.unsupported("a barrier for more than a workgroup"),
                };
                let (scope, orders_memory) = (self.scope(1)?, self.number(2)? != 0);
                self.lines.extend(orders_memory.then(|| (inst.line, format!("  fence{scope} release"))));
                self.call(Type::VOID, barrier, &[]);
                self.lines.extend(orders_memory.then(|| (inst.line, format!("  fence{scope} acquire"))));
                return Ok(());
            }
            _ => return inst.unsupported(inst.name()),
        };
        self.statement(text);
        Ok(())
    }

    /// OpenCL's `vload` and `vstore` families.
    pub(super) fn vector_access(&mut self, name: &str, ty: Type) -> Result<Value> {
        let first = if name.starts_with("vstore") { 5 } else { 4 };
        if name.ends_with("_r") && self.at.word(7)? != spirv::FPRoundingMode::RTE as u32 {
            return self.at.unsupported("a store of halves that does not round to nearest");
        }
        let data = (first == 5).then(|| self.operand(4)).transpose()?;
        let (offset, pointer) = (self.operand(first)?, self.operand(first + 1)?);
        let own = data.as_ref().map_or(ty, |data| data.ty);
        let stored = if name.contains("half") { own.with(Scalar::Float(16)) } else { own };
        let stride = if own.lanes == 3 && name.contains("a_half") { 4 } else { own.lanes.max(1) };
        let element = self.spell(stored.element());
        let address = self.emit(
            pointer.ty,
            format!("getelementptr [{stride} x {element}], {}", self.list(&[pointer.clone(), offset])),
        );
        let place = format!("{}, align {}", self.typed(&address), stored.bits() / 8);
        Ok(match data {
            Some(data) => {
                let data = self.resize(data, stored, "fpext");
                self.emit(Type::VOID, format!("store {}, {place}", self.typed(&data)))
            }
            None => {
                let loaded = self.emit(stored, format!("load {}, {place}", self.spell(stored)));
                self.resize(loaded, ty, "fpext")
            }
        })
    }
}
