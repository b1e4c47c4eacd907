//! What keeps an instruction from being moved or shared.

use wavelens_isa::{Encoding, op};
use wavelens_mir::{Function, Inst, InstFlags, OpClass, Opcode, Phys, Special};

/// Whether its result depends on which other lanes run it.
pub fn is_convergent(inst: &Inst) -> bool {
    use Opcode::*;
    matches!(inst.encoding, Encoding::Dpp | Encoding::Vop3Dpp)
        || inst.is(OpClass::WMMA | OpClass::MFMA)
        || matches!(inst.opcode, SetInactive | Wqm | SoftWqm | StrictWwm | StrictWqm | PsLive)
        || inst.op().is_some_and(|op| {
            matches!(
                op,
                op::V_READFIRSTLANE_B32
                    | op::V_READLANE_B32
                    | op::V_WRITELANE_B32
                    | op::V_PERMLANE16_B32
                    | op::V_PERMLANEX16_B32
            ) || matches!(op, op::V_PERMLANE64_B32 | op::V_PERMLANE16_VAR_B32 | op::V_PERMLANEX16_VAR_B32)
                || matches!(op, op::DS_SWIZZLE_B32 | op::DS_PERMUTE_B32 | op::DS_BPERMUTE_B32)
        })
}

/// Whether it does nothing but compute its results from registers and from memory that never changes.
pub fn is_pure(inst: &Inst) -> bool {
    inst.is_removable() && inst.opcode != Opcode::Phi && (!inst.may_load() || inst.is_invariant_load())
}

pub fn is_cheap(inst: &Inst) -> bool {
    inst.is_move()
        || matches!(inst.opcode, Opcode::Copy | Opcode::RegSequence | Opcode::InsertSubreg | Opcode::ImplicitDef)
}

/// The special registers that some instruction of the function writes.
pub fn written_specials(f: &Function) -> Special {
    let written =
        |inst: &Inst| inst.defs.iter().filter_map(|def| def.phys()).fold(inst.writes(), |all, reg| all | reg.special());
    f.all_insts().fold(Special::SCC | Special::VCC | Special::M0, |all, id| all | written(&f[id]))
}

/// The special registers whose contents decide its result. Lanes that are off only leave a VGPR as it was.
pub fn special_inputs(inst: &Inst) -> Special {
    let is_per_lane =
        (inst.is(OpClass::VALU) || inst.opcode == Opcode::VectorMove64) && inst.opcode != op::V_READFIRSTLANE_B32;
    let implied = if is_per_lane { inst.reads() - Special::EXEC } else { inst.reads() };
    inst.all_uses().filter_map(|operand| operand.phys()).fold(implied, |all, reg| all | reg.special())
}

/// Whether it names a physical register that is neither special nor constant, or writes one that is read.
pub fn is_pinned(inst: &Inst) -> bool {
    let is_constant = |reg: Phys| (Phys::NULL.unit..Phys::SCC.unit).contains(&reg.unit);
    inst.all_uses().filter_map(|operand| operand.phys()).any(|reg| reg.special().is_empty() && !is_constant(reg))
        || inst.all_defs().any(|def| def.phys().is_some())
        || !(inst.writes().is_empty() || inst.writes() == Special::SCC && inst.has(InstFlags::DEAD_SCC))
}

/// A comparison's mask says which lanes were on.
pub fn depends_on_lanes(inst: &Inst) -> bool {
    inst.is(OpClass::COMPARE) && inst.is(OpClass::VALU)
}
