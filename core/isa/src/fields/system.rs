//! Hardware registers, messages and export targets.

use crate::{Feature, Target};

/// Names that hold from one generation to another, both included.
type Names = &'static [(u8, &'static str, u8, u8)];

fn name_in(names: Names, id: u8, target: &Target) -> Option<&'static str> {
    names.iter().find(|row| row.0 == id && (row.2..=row.3).contains(&target.major())).map(|row| row.1)
}

#[rustfmt::skip]
const HARDWARE_REGISTERS: Names = &[
    (1, "MODE", 6, 11), (2, "STATUS", 6, 11), (3, "TRAPSTS", 6, 11), (4, "HW_ID", 6, 9), (5, "GPR_ALLOC", 6, 11),
    (6, "LDS_ALLOC", 6, 11), (7, "IB_STS", 6, 12), (15, "SH_MEM_BASES", 9, 11), (16, "TBA_LO", 9, 10),
    (17, "TBA_HI", 9, 10), (18, "TMA_LO", 9, 10), (19, "TMA_HI", 9, 10), (20, "FLAT_SCR_LO", 10, 11),
    (21, "FLAT_SCR_HI", 10, 11), (22, "XNACK_MASK", 10, 10), (23, "HW_ID1", 10, 11), (24, "HW_ID2", 10, 11),
    (25, "POPS_PACKER", 10, 10), (29, "SHADER_CYCLES", 10, 11), (20, "XCC_ID", 9, 9),
    (21, "SQ_PERF_SNAPSHOT_DATA", 9, 9), (22, "SQ_PERF_SNAPSHOT_DATA1", 9, 9), (23, "SQ_PERF_SNAPSHOT_PC_LO", 9, 9),
    (24, "SQ_PERF_SNAPSHOT_PC_HI", 9, 9), (18, "PERF_SNAPSHOT_PC_LO", 11, 11), (19, "PERF_SNAPSHOT_PC_HI", 11, 11),
    (27, "PERF_SNAPSHOT_DATA", 11, 11), (1, "WAVE_MODE", 12, 12), (2, "WAVE_STATUS", 12, 12),
    (4, "WAVE_STATE_PRIV", 12, 12), (5, "WAVE_GPR_ALLOC", 12, 12), (6, "WAVE_LDS_ALLOC", 12, 12),
    (10, "PERF_SNAPSHOT_DATA", 12, 12), (11, "PERF_SNAPSHOT_PC_LO", 12, 12), (12, "PERF_SNAPSHOT_PC_HI", 12, 12),
    (15, "PERF_SNAPSHOT_DATA1", 12, 12), (16, "PERF_SNAPSHOT_DATA2", 12, 12), (17, "WAVE_EXCP_FLAG_PRIV", 12, 12),
    (18, "WAVE_EXCP_FLAG_USER", 12, 12), (19, "WAVE_TRAP_CTRL", 12, 12), (20, "WAVE_SCRATCH_BASE_LO", 12, 12),
    (21, "WAVE_SCRATCH_BASE_HI", 12, 12), (23, "WAVE_HW_ID1", 12, 12), (24, "WAVE_HW_ID2", 12, 12),
    (26, "WAVE_SCHED_MODE", 12, 12), (29, "SHADER_CYCLES_LO", 12, 12), (30, "SHADER_CYCLES_HI", 12, 12),
    (31, "WAVE_DVGPR_ALLOC_LO", 12, 12), (32, "WAVE_DVGPR_ALLOC_HI", 12, 12),
];

/// The operand of `s_getreg_b32` and `s_setreg_b32`: some bits of a hardware register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hwreg {
    pub id: u8,
    pub offset: u8,
    pub size: u8,
}

impl Hwreg {
    pub const MODE: u8 = 1;
    pub const TRAPSTS: u8 = 3;

    pub fn decode(bits: u16) -> Hwreg {
        Hwreg { id: bits as u8 & 63, offset: (bits >> 6) as u8 & 31, size: (bits >> 11) as u8 + 1 }
    }

    pub fn encode(self) -> u16 {
        u16::from(self.id) | u16::from(self.offset) << 6 | u16::from(self.size - 1) << 11
    }

    /// Without `HW_REG_`.
    pub fn name(id: u8, target: &Target) -> Option<&'static str> {
        let exists = match (id, target.major()) {
            (20.., 9) => target.has(Feature::Gfx940Insts),
            (22, 10) => !target.has(Feature::Gfx103Insts),
            (29, 10) => target.has(Feature::Gfx103Insts),
            _ => true,
        };
        name_in(HARDWARE_REGISTERS, id, target).filter(|_| exists)
    }

    pub fn named(name: &str, target: &Target) -> Option<u8> {
        let name = if name == "HW_ID" && target.major() == 10 { "HW_ID1" } else { name };
        (0..64).find(|&id| Self::name(id, target).is_some_and(|n| n == name || n.strip_prefix("WAVE_") == Some(name)))
    }
}

#[rustfmt::skip]
const MESSAGES: Names = &[
    (1, "INTERRUPT", 6, 12), (2, "GS", 6, 10), (3, "GS_DONE", 6, 10), (2, "HS_TESSFACTOR", 11, 12),
    (3, "DEALLOC_VGPRS", 11, 12), (4, "SAVEWAVE", 8, 10), (5, "STALL_WAVE_GEN", 9, 11), (6, "HALT_WAVES", 9, 11),
    (7, "ORDERED_PS_DONE", 9, 10), (8, "EARLY_PRIM_DEALLOC", 9, 10), (9, "GS_ALLOC_REQ", 9, 12),
    (10, "GET_DOORBELL", 9, 10), (11, "GET_DDID", 10, 10), (15, "SYSMSG", 6, 10), (128, "RTN_GET_DOORBELL", 11, 12),
    (129, "RTN_GET_DDID", 11, 12), (130, "RTN_GET_TMA", 11, 12), (131, "RTN_GET_REALTIME", 11, 12),
    (132, "RTN_SAVE_WAVE", 11, 12), (133, "RTN_GET_TBA", 11, 12), (134, "RTN_GET_TBA_TO_PC", 11, 12),
    (135, "RTN_GET_SE_AID_ID", 12, 12),
];
const GS_OPERATIONS: Names =
    &[(0, "GS_OP_NOP", 6, 10), (1, "GS_OP_CUT", 6, 10), (2, "GS_OP_EMIT", 6, 10), (3, "GS_OP_EMIT_CUT", 6, 10)];
const SYSTEM_OPERATIONS: Names = &[
    (1, "SYSMSG_OP_ECC_ERR_INTERRUPT", 6, 10),
    (2, "SYSMSG_OP_REG_RD", 6, 10),
    (3, "SYSMSG_OP_HOST_TRAP_ACK", 6, 8),
    (4, "SYSMSG_OP_TTRACE_PC", 6, 10),
];

/// The operand of `s_sendmsg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub id: u8,
    pub operation: u8,
    pub stream: u8,
}

impl Message {
    /// Before GFX11.
    pub const GS_DONE: u8 = 3;
    /// From GFX11 on.
    pub const DEALLOC_VGPRS: u8 = 3;

    pub fn decode(bits: u16, target: &Target) -> Message {
        match target.major() {
            11.. => Message { id: bits as u8, operation: 0, stream: 0 },
            _ => Message { id: bits as u8 & 15, operation: bits as u8 >> 4 & 7, stream: (bits >> 8) as u8 & 3 },
        }
    }

    pub fn encode(self) -> u16 {
        u16::from(self.id) | u16::from(self.operation) << 4 | u16::from(self.stream) << 8
    }

    /// Without `MSG_`.
    pub fn name(id: u8, target: &Target) -> Option<&'static str> {
        name_in(MESSAGES, id, target)
    }

    pub(crate) fn takes_operation(id: u8, target: &Target) -> bool {
        target.major() < 11 && matches!(id, 2 | 3 | 15)
    }

    pub(crate) fn operation_name(id: u8, operation: u8, target: &Target) -> Option<&'static str> {
        let names = if id == 15 { SYSTEM_OPERATIONS } else { GS_OPERATIONS };
        name_in(names, operation, target).filter(|_| (id, operation) != (2, 0))
    }

    pub(crate) fn takes_stream(self) -> bool {
        matches!(self.id, 2 | 3) && self.operation != 0
    }
}

/// What an export goes to, as a name and, for a numbered one, its number.
pub fn export_target(id: u8, target: &Target) -> Option<(&'static str, Option<u8>)> {
    Some(match (id, target.major()) {
        (0..8, _) => ("mrt", Some(id)),
        (8, _) => ("mrtz", None),
        (9, ..11) => ("null", None),
        (12..16, _) | (16, 10..) => ("pos", Some(id - 12)),
        (20, 10..) => ("prim", None),
        (21..23, 11..) => ("dual_src_blend", Some(id - 21)),
        (32..64, ..11) => ("param", Some(id - 32)),
        _ => return None,
    })
}
