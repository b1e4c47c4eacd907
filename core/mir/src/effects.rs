//! What an instruction does besides computing its results, as llc sees it.

use wavelens_isa::{Format, op};

use crate::{Inst, InstFlags, OpClass, Opcode};

/// The hardware register that holds the floating-point mode.
const MODE_REGISTER: i64 = 1;

impl Inst {
    pub fn format(&self) -> Format {
        self.op().map_or(Format::Pseudo, |op| op.format())
    }

    /// Memory operations by their encoding that touch no memory.
    fn is_only_routed_as_memory(&self) -> bool {
        matches!(
            self.op(),
            Some(
                op::DS_SWIZZLE_B32
                    | op::DS_PERMUTE_B32
                    | op::DS_BPERMUTE_B32
                    | op::IMAGE_GET_LOD
                    | op::IMAGE_GET_RESINFO
            )
        )
    }

    pub fn may_load(&self) -> bool {
        match self.opcode {
            Opcode::Isa(op::EXP) => self.modifiers.done,
            Opcode::Isa(op) => op.is(OpClass::LOAD) && !self.is_only_routed_as_memory(),
            opcode => opcode == Opcode::Reload,
        }
    }

    pub fn may_store(&self) -> bool {
        match self.opcode {
            Opcode::Isa(_) if self.modifiers.lds => true,
            Opcode::Isa(op) => op.is(OpClass::STORE | OpClass::EXPORT) && !self.is_only_routed_as_memory(),
            opcode => opcode == Opcode::Spill,
        }
    }

    /// Whether it is an `s_setreg` of the floating-point mode.
    pub fn sets_mode_register(&self) -> bool {
        matches!(self.op(), Some(op::S_SETREG_B32 | op::S_SETREG_IMM32_B32))
            && self.uses[0].imm().is_some_and(|field| field & 63 == MODE_REGISTER)
    }

    /// Effects that its operands and memory accesses do not show. All inline assembly counts.
    pub fn has_side_effects(&self) -> bool {
        // A sample with no result warms the cache.
        if self.defs.is_empty() && self.is(OpClass::SAMPLER) {
            return true;
        }
        use Opcode::*;
        let op = match self.opcode {
            Isa(op) => op,
            Fence | WaveBarrier | SchedBarrier | SchedGroupBarrier | IglpOpt | InlineAsm(_) | MaskedUnreachable
            | EndProgram | If | Else | Loop | EndCf | EarlyTerminate | CallFrameSetup | CallFrameDestroy | InitExec
            | InitExecFromInput | InitWholeWave | LiveMask | Demote | Kill | KillCompare(_) => return true,
            _ => return false,
        };
        match op {
            op::S_DENORM_MODE | op::S_ROUND_MODE => false,
            op::S_SETREG_B32 | op::S_SETREG_IMM32_B32 => !self.sets_mode_register(),
            op::S_GETREG_B32
            | op::S_SENDMSG_RTN_B32
            | op::S_SENDMSG_RTN_B64
            | op::S_BARRIER_SIGNAL
            | op::S_BARRIER_SIGNAL_ISFIRST
            | op::S_BARRIER_INIT
            | op::S_BARRIER_JOIN
            | op::S_GET_BARRIER_STATE
            | op::S_SLEEP_VAR
            | op::S_SET_GPR_IDX_ON
            | op::V_NOP => true,
            _ if op.format() == Format::Sopp => !op.is(OpClass::BRANCH),
            _ if op.is(OpClass::SMEM | OpClass::VMEM | OpClass::DS) => {
                !op.is(OpClass::LOAD | OpClass::STORE) && !self.is_only_routed_as_memory()
            }
            _ => op.is(OpClass::WAIT),
        }
    }

    /// Emits no machine code.
    pub fn is_meta(&self) -> bool {
        use Opcode::*;
        matches!(
            self.opcode,
            ImplicitDef | KeepAlive | WaveBarrier | SchedBarrier | SchedGroupBarrier | IglpOpt | MaskedUnreachable
        )
    }

    /// A move by its opcode, whatever its source is.
    pub fn is_move(&self) -> bool {
        use wavelens_isa::Encoding::{Native, Vop3};
        match self.opcode {
            Opcode::Isa(op::S_MOV_B32 | op::S_MOV_B64 | op::S_MOVK_I32) => !self.has(InstFlags::TERMINATOR),
            Opcode::Isa(op::V_MOV_B32 | op::V_MOV_B64) => matches!(self.encoding, Native | Vop3),
            opcode => matches!(opcode, Opcode::ScalarMove64 | Opcode::VectorMove64),
        }
    }

    /// A move of a constant, a symbol or the address of a frame object.
    pub fn is_move_immediate(&self) -> bool {
        self.is_move() && self.uses[0].reg().is_none()
    }

    /// Whether it can go once nothing reads what it writes.
    pub fn is_removable(&self) -> bool {
        !(self.has_side_effects()
            || self.is_terminator()
            || self.is_call()
            || self.may_store()
            || self.opcode == Opcode::KeepAlive
            || (self.may_load() && self.has_ordered_access()))
    }
}
