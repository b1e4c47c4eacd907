//! Opcodes: the hardware's, and the pseudo-instructions that later passes expand.

use wavelens_isa::Op;

use crate::{AsmId, CallId, Special};

/// Each pseudo's comment gives its operands as `defs = uses`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Isa(Op),

    /// `dst = src`
    Copy,
    /// `dst = value, block, value, block...`
    Phi,
    /// `dst = value, part, value, part...`; see [`crate::Inst::reg_sequence`].
    RegSequence,
    /// `dst = base, value, part`
    InsertSubreg,
    /// `dst =`
    ImplicitDef,
    /// Emits nothing, but keeps its uses alive and may redefine a register.
    KeepAlive,
    /// `sgpr pair = imm`
    ScalarMove64,
    /// `vgpr pair = imm or register pair`
    VectorMove64,
    /// `vgpr pair = src, old (tied)`, with DPP modifiers.
    VectorMove64Dpp,

    /// `saved mask = condition, block to skip to`
    If,
    /// `saved mask = saved mask of the If, block to skip to`
    Else,
    /// `mask = condition, mask so far`
    IfBreak,
    /// `= mask, loop header`
    Loop,
    /// `= saved mask`
    EndCf,
    /// `= loop header`: ends a loop that makes a divergent operand uniform.
    WaterfallLoop,
    /// `= block`: a branch on an undefined condition.
    BranchUndef,

    /// `= mask or imm, polarity`: kills the lanes whose bit equals the polarity (0 or -1). A terminator.
    Kill,
    /// `= a, b`: kills the lanes in which the comparison fails. The op compares (b, a) and is true for killed lanes.
    KillCompare(Op),
    /// `= mask or imm, polarity`, as for `Kill`, but no terminator.
    Demote,
    /// `mask =`
    LiveMask,
    /// `mask =`
    PsLive,
    /// Ends the wave if SCC is clear.
    EarlyTerminate,
    /// `dst = src`, as are the next three. The strict ones have an early-clobber def.
    Wqm,
    SoftWqm,
    StrictWwm,
    StrictWqm,
    /// `saved exec = -1`
    EnterStrictWwm,
    EnterStrictWqm,
    /// `exec = saved exec`
    ExitStrictWwm,
    ExitStrictWqm,
    /// `dst = active value, inactive value, undefined mask`
    SetInactive,
    /// `= imm`
    InitExec,
    /// `= sgpr, bit offset`
    InitExecFromInput,
    /// `original exec =`
    InitWholeWave,

    /// From a callable function. Returned registers are implicit uses. Entry functions end in `s_endpgm`.
    Return,
    /// From a shader that returns values, which are implicit uses.
    ReturnToEpilog,
    /// `s[30:31] = address`. Arguments are implicit uses and results implicit defs.
    Call(CallId),
    /// `= address`. Arguments are implicit uses.
    TailCall(CallId),
    /// `= address, new exec`. Arguments are implicit uses.
    ChainCall(CallId),
    /// `= bytes of stack arguments`
    CallFrameSetup,
    /// `= bytes of stack arguments`
    CallFrameDestroy,
    /// `sgpr pair = low symbol, high symbol or 0`
    PcRelativeAddress,

    /// Its one `Memory` holds the ordering and scope.
    Fence,
    WaveBarrier,
    /// `= mask`
    SchedBarrier,
    /// `= mask, size, sync id`
    SchedGroupBarrier,
    /// `= strategy`
    IglpOpt,
    /// Outputs are defs, inputs uses, and clobbers implicit defs.
    InlineAsm(AsmId),
    /// `dst = vector, sgpr index, part`, on targets that index through `s_set_gpr_idx_on`.
    /// Others use `v_movrels_b32` or `s_movrels` on the first element, with the vector as an implicit use.
    IndexedRead,
    /// `vector = vector (tied), value, part`, indexed by M0; or by a fourth use, an SGPR, in index mode.
    IndexedWrite,
    /// `dst = vgpr, rounding mode`
    RoundingConvert(Op),
    /// Reached by no lane; emits a comment.
    MaskedUnreachable,
    /// `s_endpgm` that the source asks for. A terminator.
    EndProgram,

    /// `= register, frame object`
    Spill,
    /// `register = frame object`
    Reload,

    /// Made by selection and gone before the SSA optimisations start.
    Early(Early),
}

/// Operations that stay whole until it is settled whether they run on the scalar or the vector unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Early {
    /// `dst = a, b` on 64 bits, as are the next five.
    ScalarAdd64,
    ScalarSub64,
    VectorAdd64,
    VectorSub64,
    /// Of operands that are zero- or sign-extended from 32 bits.
    ScalarMulU32,
    ScalarMulI32,
    /// `dst, carry = a, b`, and with a third use a carry in.
    ScalarAddCarry,
    ScalarSubCarry,
    /// `dst = a, b, mask` on 64 bits, like `v_cndmask_b32`.
    VectorSelect64,
    /// `sgpr = value`: combines the active lanes with a scalar operation, or with a vector one on floats.
    WaveReduce(Op),
    /// `dst = vector, index, constant added to the index`
    ElementRead,
    /// `vector = vector, index, constant added to the index, value`
    ElementWrite,
    /// `mask = mask` that is read lane by lane.
    InverseBallot,
    /// Traps, and halts the wave where the trap is ignored.
    SimulatedTrap,
    /// Traps where there is no handler, by ending the wave.
    EndingTrap,
}

impl From<Op> for Opcode {
    fn from(op: Op) -> Opcode {
        Opcode::Isa(op)
    }
}

impl PartialEq<Op> for Opcode {
    #[inline]
    fn eq(&self, op: &Op) -> bool {
        self.op() == Some(*op)
    }
}

impl Opcode {
    pub const fn op(self) -> Option<Op> {
        if let Opcode::Isa(op) = self { Some(op) } else { None }
    }

    /// What a pseudo reads and writes without naming it.
    pub(crate) fn pseudo_effects(self) -> (Special, Special) {
        use Opcode::*;
        let (none, exec, scc) = (Special::empty(), Special::EXEC, Special::SCC);
        match self {
            If | Else | Loop | EndCf | Demote | EnterStrictWwm | EnterStrictWqm => (exec, exec | scc),
            Kill | KillCompare(_) => (exec, exec | scc | Special::VCC),
            Early(_) => (none, scc),
            IfBreak | PcRelativeAddress | CallFrameSetup | CallFrameDestroy => (none, scc),
            VectorMove64 | VectorMove64Dpp | LiveMask | PsLive | Wqm | SoftWqm | StrictWwm | StrictWqm => (exec, none),
            SetInactive | RoundingConvert(_) | Spill | Reload => (exec, none),
            EarlyTerminate => (exec | scc, none),
            BranchUndef => (scc, none),
            InitExec | InitExecFromInput => (none, exec),
            InitWholeWave => (exec, exec),
            IndexedRead | IndexedWrite => (exec | Special::M0, none),
            _ => (none, none),
        }
    }
}
