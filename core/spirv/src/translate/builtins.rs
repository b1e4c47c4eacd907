//! The built-in variables of a work-item, from AMDGPU's intrinsics and the dispatch packet.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Op};

use super::types::{Scalar, Type};
use super::{Translator, Value};
use crate::Result;
use crate::module::Id;
use crate::validate::Function;

/// Offsets in the HSA dispatch packet.
const DIMENSIONS: u32 = 2;
const GROUP_SIZE: u32 = 4;
const GRID_SIZE: u32 = 12;
/// Among the hidden arguments, from code object 5 on.
const GLOBAL_OFFSET: u32 = 40;

const I64: Type = Type::int(64);

impl Translator<'_> {
    /// The loads of built-in variables that are used other than to take one component. A literal may pass for a use.
    pub(super) fn builtins_used_whole(&self, function: &Function) -> FxHashSet<Id> {
        let insts = || function.blocks.iter().flat_map(|block| &block.insts);
        let is_load = |inst: &&crate::module::Inst| {
            inst.op == Op::Load && inst.words.get(2).is_some_and(|from| self.builtins.contains_key(from))
        };
        let loads: FxHashSet<Id> = insts().filter(is_load).map(|load| load.words[1]).collect();
        let others = insts().filter(|inst| inst.op != Op::CompositeExtract && !is_load(inst));
        others.flat_map(|inst| inst.words).copied().filter(|id| loads.contains(id)).collect()
    }

    /// Whether the instruction only passes a built-in variable on, so that nothing need be computed yet.
    pub(super) fn follows_builtin(&mut self, is_used_whole: bool) -> Result<bool> {
        let inst = self.at;
        let Some(&(builtin, mut component)) = inst.words.get(2).and_then(|id| self.builtins.get(id)) else {
            return Ok(false);
        };
        match inst.op {
            Op::Load if self.result_type()?.lanes > 0 && !is_used_whole => {}
            Op::Bitcast | Op::PtrCastToGeneric | Op::CopyObject if self.result_type()?.is_pointer() => {}
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                let chosen = (3..inst.words.len())
                    .try_fold(0, |sum: u32, index| self.number(index).map(|number| sum.wrapping_add(number as u32)))?;
                component = Some(component.unwrap_or(0).wrapping_add(chosen));
            }
            _ => return Ok(false),
        }
        self.builtins.insert(inst.word(1)?, (builtin, component));
        Ok(true)
    }

    /// The result of a load from a built-in variable, or of taking a component of one.
    pub(super) fn read_builtin(&mut self, ty: Type) -> Result<Option<Value>> {
        let inst = self.at;
        let source = inst.words.get(2).filter(|_| matches!(inst.op, Op::Load | Op::CompositeExtract));
        let Some(&(builtin, component)) = source.and_then(|id| self.builtins.get(id)) else { return Ok(None) };
        let first = if inst.op == Op::Load { component.unwrap_or(0) } else { inst.word(3)? };
        let mut lanes = Vec::new();
        for dimension in first..first.saturating_add(ty.lanes.max(1)) {
            if dimension > 2 {
                return inst.invalid("a built-in variable has three components");
            }
            let value = self.builtin(builtin, dimension)?;
            lanes.push(self.resize(value, ty.element(), "zext"));
        }
        Ok(if ty.lanes == 0 { lanes.pop() } else { Some(self.gather(ty, &lanes)) })
    }

    fn packet_field(&mut self, pointer: &str, offset: u32, bits: u32) -> Value {
        let ty = Type::of(Scalar::Pointer(4, 0));
        let base = self.call(ty, &format!("llvm.amdgcn.{pointer}.ptr"), &[]);
        let field = self.emit(ty, format!("getelementptr inbounds i8, {}, i64 {offset}", self.typed(&base)));
        let value = self.emit(
            Type::int(bits),
            format!("load i{bits}, {}, align {}, !invariant.load !{{}}", self.typed(&field), bits / 8),
        );
        self.resize(value, I64, "zext")
    }

    fn query(&mut self, name: &str, arguments: &[Value]) -> Value {
        let value = self.call(Type::I32, &format!("llvm.amdgcn.{name}"), arguments);
        self.resize(value, I64, "zext")
    }

    /// As 64 bits.
    fn builtin(&mut self, builtin: BuiltIn, dimension: u32) -> Result<Value> {
        use BuiltIn::*;
        let (axis, d) = (["x", "y", "z"][dimension as usize], dimension);
        let volume = [(WorkgroupSize, 0), (WorkgroupSize, 1), (WorkgroupSize, 2), (SubgroupMaxSize, 0)];
        let (parts, formula): (&[(BuiltIn, u32)], _) = match builtin {
            LocalInvocationId => return Ok(self.query(&format!("workitem.id.{axis}"), &[])),
            WorkgroupId => return Ok(self.query(&format!("workgroup.id.{axis}"), &[])),
            SubgroupMaxSize => return Ok(self.query("wavefrontsize", &[])),
            EnqueuedWorkgroupSize => return Ok(self.packet_field("dispatch", GROUP_SIZE + 2 * d, 16)),
            GlobalSize => return Ok(self.packet_field("dispatch", GRID_SIZE + 4 * d, 32)),
            GlobalOffset => return Ok(self.packet_field("implicitarg", GLOBAL_OFFSET + 8 * d, 64)),
            WorkDim => return Ok(self.packet_field("dispatch", DIMENSIONS, 16)),
            SubgroupLocalInvocationId => {
                let all = Value::new(Type::I32, "-1");
                let low = self.call(Type::I32, "llvm.amdgcn.mbcnt.lo", &[all.clone(), Value::new(Type::I32, "0")]);
                return Ok(self.query("mbcnt.hi", &[all, low]));
            }
            GlobalInvocationId => (
                &[(WorkgroupId, d), (EnqueuedWorkgroupSize, d), (LocalInvocationId, d), (GlobalOffset, d)],
                "$0 $1 mul $2 add $3 add",
            ),
            // The last group of a grid may be smaller than the others.
            WorkgroupSize => {
                (&[(GlobalSize, d), (WorkgroupId, d), (EnqueuedWorkgroupSize, d)], "$0 $1 $2 mul sub $2 umin/2")
            }
            NumWorkgroups => (&[(GlobalSize, d), (EnqueuedWorkgroupSize, d)], "$0 $1 add #1 sub $1 udiv"),
            LocalInvocationIndex => (
                &[
                    (LocalInvocationId, 2),
                    (WorkgroupSize, 1),
                    (LocalInvocationId, 1),
                    (WorkgroupSize, 0),
                    (LocalInvocationId, 0),
                ],
                "$0 $1 mul $2 add $3 mul $4 add",
            ),
            GlobalLinearId => (
                &[
                    (GlobalInvocationId, 2),
                    (GlobalOffset, 2),
                    (GlobalSize, 1),
                    (GlobalInvocationId, 1),
                    (GlobalOffset, 1),
                    (GlobalSize, 0),
                    (GlobalInvocationId, 0),
                    (GlobalOffset, 0),
                ],
                "$0 $1 sub $2 mul $3 $4 sub add $5 mul $6 $7 sub add",
            ),
            SubgroupId => (&[(LocalInvocationIndex, 0), (SubgroupMaxSize, 0)], "$0 $1 udiv"),
            NumSubgroups => (&volume, "$0 $1 mul $2 mul $3 add #1 sub $3 udiv"),
            SubgroupSize => (
                &[volume[0], volume[1], volume[2], volume[3], (SubgroupId, 0)],
                "$0 $1 mul $2 mul $3 $4 mul sub $3 umin/2",
            ),
            _ => return self.at.unsupported(format!("the built-in variable {builtin:?}")),
        };
        let parts = parts.iter().map(|&(part, dimension)| self.builtin(part, dimension)).collect::<Result<Vec<_>>>()?;
        self.evaluate(formula, &parts, I64)
    }
}
