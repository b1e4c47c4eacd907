//! Which atomic operations the hardware does itself.

use crate::analysis::cost::is_flat_or_global;
use crate::{Denormals, prelude::*};
use Feature::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Native,
    /// A loop of compare-and-swap, or an operation on the whole word.
    Emulate,
    /// Plain loads and stores.
    Plain,
    /// It changes nothing, so a load does.
    Load,
    /// It changes nothing, so the addition that every bus supports does.
    Add,
    /// The flat instruction fails on private memory.
    TestPrivate,
    /// There is an instruction for each address space, but no flat one.
    TestAll,
}

fn float_plan(env: Env, f: &Function, id: InstId, space: u16, memory_allows: bool) -> Plan {
    let (inst, has) = (&f[id], |feature| env.target.has(feature));
    let (is_flat, is_add) = (space == space::FLAT, inst.op == Opcode::AtomicRmw(RmwOp::FAdd));
    let adds_globally = has(if f.use_count(id) == 0 { AtomicFaddNoRtnInsts } else { AtomicFaddRtnInsts });
    let may_flush = inst.flags.contains(Flags::IGNORE_DENORMAL_MODE)
        || env.settings.f32_denormals == (Denormals::Flush, Denormals::Flush);
    let keeps_denormals = env.target.major() >= 11 || has(Gfx940Insts);
    let is_native = match (inst.ty, is_add) {
        (Type::F32, true) if space == space::LOCAL => env.target.major() >= 8,
        (Type::F64, true) if space == space::LOCAL => has(Gfx90aInsts),
        (Type::Vector(Scalar::Half | Scalar::BFloat, 2), true) if space == space::LOCAL => has(AtomicDsPkAdd16Insts),
        (Type::F32 | Type::F64, false) if space == space::LOCAL => true,
        _ if !memory_allows || space == space::REGION => false,
        (Type::F32, true) if !keeps_denormals && !may_flush => false,
        (Type::F32, true) if is_flat && !has(FlatAtomicFaddF32Inst) && adds_globally => return Plan::TestAll,
        (Type::F32, true) => {
            if is_flat {
                has(FlatAtomicFaddF32Inst)
            } else {
                adds_globally
            }
        }
        (Type::F64, true) => has(Gfx90aInsts),
        (Type::Vector(Scalar::Half | Scalar::BFloat, 2), true) if is_flat => has(AtomicFlatPkAdd16Insts),
        (Type::Vector(Scalar::Half, 2), true) => has(AtomicBufferGlobalPkAddF16Insts),
        (Type::Vector(Scalar::BFloat, 2), true) => {
            has(if space == space::GLOBAL { AtomicGlobalPkAddBf16Inst } else { AtomicBufferPkAddBf16Inst })
        }
        (Type::F32, false) => has(if is_flat { AtomicFminFmaxFlatF32 } else { AtomicFminFmaxGlobalF32 }),
        (Type::F64, false) => has(if is_flat { AtomicFminFmaxFlatF64 } else { AtomicFminFmaxGlobalF64 }),
        _ => false,
    };
    if is_native { Plan::Native } else { Plan::Emulate }
}

pub fn plan(env: Env, f: &Function, id: InstId) -> Plan {
    let (inst, bits, space) = (&f[id], f.accessed_type(id).bits(), f.accessed_space(id).unwrap_or(0));
    let op = match inst.op {
        _ if space == space::PRIVATE => return Plan::Plain,
        Opcode::Load | Opcode::Store => return Plan::Native,
        _ if space == space::FLAT && bits == 64 && !inst.flags.contains(Flags::NOT_PRIVATE) => {
            return Plan::TestPrivate;
        }
        Opcode::AtomicRmw(op) => op,
        _ => return if bits < 32 { Plan::Emulate } else { Plan::Native },
    };
    let changes_nothing = match op {
        RmwOp::Add | RmwOp::Sub | RmwOp::Or | RmwOp::Xor => inst.operand(1).signed() == Some(0),
        _ => op == RmwOp::And && inst.operand(1).signed() == Some(-1),
    };
    // Memory that the host shares at a fine grain lies behind a bus that has few atomic operations.
    let (is_system, reaches_remote) =
        (inst.access.scope == Scope::System, env.target.major() >= 12 || env.target.has(Gfx940Insts));
    let is_local = inst.flags.contains(Flags::NO_REMOTE_MEMORY);
    let memory_allows =
        reaches_remote && (!is_system || is_local) || inst.flags.contains(Flags::NO_FINE_GRAINED_MEMORY);
    let is_native = match op {
        _ if changes_nothing && inst.access.ordering <= Ordering::Acquire && !inst.flags.contains(Flags::VOLATILE) => {
            return Plan::Load;
        }
        _ if bits != 32 && bits != 64 => false,
        RmwOp::Xchg | RmwOp::Add => true,
        RmwOp::FAdd | RmwOp::FMin | RmwOp::FMax => return float_plan(env, f, id, space, memory_allows),
        RmwOp::Nand | RmwOp::FSub | RmwOp::FMaximum | RmwOp::FMinimum => false,
        RmwOp::USubCond if bits == 64 || env.target.major() < 12 => false,
        RmwOp::USubSat
            if bits == 64
                || !env.target.has(Gfx103Insts)
                || env.target.major() < 12 && matches!(space, space::LOCAL | space::FLAT) =>
        {
            false
        }
        _ if !is_flat_or_global(space) && space != space::BUFFER_FAT_POINTER || memory_allows || is_local => true,
        _ if changes_nothing && op != RmwOp::And => return Plan::Add,
        _ => false,
    };
    if is_native { Plan::Native } else { Plan::Emulate }
}
