//! Spellings that the printer and the reader share.

use crate::{Class, Op, Reg, SdwaSelect, SdwaUnused, cache};

/// The first spelling of each register is the one that is printed.
pub const SPECIAL_REGISTERS: [(&str, Reg); 39] = [
    ("vcc_lo", Reg::VCC_LO),
    ("exec_lo", Reg::EXEC_LO),
    ("vcc", Reg::VCC),
    ("exec", Reg::EXEC),
    ("null", Reg::NULL),
    ("m0", Reg::M0),
    ("vcc_hi", Reg::VCC_HI),
    ("exec_hi", Reg::EXEC_HI),
    ("flat_scratch", Reg::FLAT_SCRATCH),
    ("flat_scratch_lo", Reg::FLAT_SCRATCH_LO),
    ("flat_scratch_hi", Reg::FLAT_SCRATCH_HI),
    ("xnack_mask", Reg::XNACK_MASK),
    ("xnack_mask_lo", Reg::XNACK_MASK.part(0, 1)),
    ("xnack_mask_hi", Reg::XNACK_MASK.part(1, 1)),
    ("tba", Reg::TBA),
    ("tba_lo", Reg::TBA.part(0, 1)),
    ("tba_hi", Reg::TBA.part(1, 1)),
    ("tma", Reg::TMA),
    ("tma_lo", Reg::TMA.part(0, 1)),
    ("tma_hi", Reg::TMA.part(1, 1)),
    ("src_scc", Reg::SCC),
    ("src_vccz", Reg::VCCZ),
    ("src_execz", Reg::EXECZ),
    ("src_lds_direct", Reg::LDS_DIRECT),
    ("src_shared_base", Reg::SHARED_BASE),
    ("src_shared_limit", Reg::SHARED_LIMIT),
    ("src_private_base", Reg::PRIVATE_BASE),
    ("src_private_limit", Reg::PRIVATE_LIMIT),
    ("src_pops_exiting_wave_id", Reg::POPS_EXITING_WAVE_ID),
    ("scc", Reg::SCC),
    ("vccz", Reg::VCCZ),
    ("execz", Reg::EXECZ),
    ("lds_direct", Reg::LDS_DIRECT),
    ("shared_base", Reg::SHARED_BASE),
    ("shared_limit", Reg::SHARED_LIMIT),
    ("private_base", Reg::PRIVATE_BASE),
    ("private_limit", Reg::PRIVATE_LIMIT),
    ("pops_exiting_wave_id", Reg::POPS_EXITING_WAVE_ID),
    ("src_mode", Reg::MODE),
];

pub const RELOCATIONS: [&str; 7] =
    ["", "@abs32@lo", "@abs32@hi", "@rel32@lo", "@rel32@hi", "@gotpcrel32@lo", "@gotpcrel32@hi"];
pub const DIMENSIONS: [&str; 8] = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
pub const SCOPES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];
pub const GPR_INDEX_MODES: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];
pub const INTERP_SLOTS: [&str; 3] = ["p10", "p20", "p0"];
pub const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];
pub const OUTPUT_MODIFIERS: [&str; 4] = ["", " mul:2", " mul:4", " div:2"];

pub const SDWA_SELECTS: [(&str, SdwaSelect); 7] = [
    ("BYTE_0", SdwaSelect::Byte0),
    ("BYTE_1", SdwaSelect::Byte1),
    ("BYTE_2", SdwaSelect::Byte2),
    ("BYTE_3", SdwaSelect::Byte3),
    ("WORD_0", SdwaSelect::Word0),
    ("WORD_1", SdwaSelect::Word1),
    ("DWORD", SdwaSelect::Dword),
];
pub const SDWA_UNUSED: [(&str, SdwaUnused); 3] =
    [("UNUSED_PAD", SdwaUnused::Pad), ("UNUSED_SEXT", SdwaUnused::Sext), ("UNUSED_PRESERVE", SdwaUnused::Preserve)];

/// A DPP control other than `quad_perm`. Its arguments `first..=last` are encoded from `base` on.
pub struct DppControl {
    pub name: &'static str,
    pub base: u32,
    pub arguments: Option<(u32, u32)>,
    pub generations: (u8, u8),
}

const fn dpp(name: &'static str, base: u32, arguments: Option<(u32, u32)>, generations: (u8, u8)) -> DppControl {
    DppControl { name, base, arguments, generations }
}

pub const DPP_CONTROLS: [DppControl; 14] = [
    dpp("row_shl", 0x101, Some((1, 15)), (8, 12)),
    dpp("row_shr", 0x111, Some((1, 15)), (8, 12)),
    dpp("row_ror", 0x121, Some((1, 15)), (8, 12)),
    dpp("wave_shl", 0x130, Some((1, 1)), (8, 9)),
    dpp("wave_rol", 0x134, Some((1, 1)), (8, 9)),
    dpp("wave_shr", 0x138, Some((1, 1)), (8, 9)),
    dpp("wave_ror", 0x13c, Some((1, 1)), (8, 9)),
    dpp("row_mirror", 0x140, None, (8, 12)),
    dpp("row_half_mirror", 0x141, None, (8, 12)),
    dpp("row_bcast", 0x142, Some((15, 15)), (8, 9)),
    dpp("row_bcast", 0x143, Some((31, 31)), (8, 9)),
    dpp("row_newbcast", 0x150, Some((0, 15)), (9, 9)),
    dpp("row_share", 0x150, Some((0, 15)), (10, 12)),
    dpp("row_xmask", 0x160, Some((0, 15)), (10, 12)),
];

/// The name of a GFX12 temporal hint in two parts, which depends on the kind of access and on the scope.
pub fn temporal_hint(op: Op, policy: u8) -> Option<(&'static str, &'static str)> {
    let (hint, scope) = (usize::from(policy & cache::TH), policy & cache::SCOPE);
    let (kind, names) = if op.is(Class::ATOMIC) {
        ("TH_ATOMIC_", ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""])
    } else if op.is(Class::STORE) && !op.is(Class::LOAD) {
        ("TH_STORE_", ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
    } else {
        ("TH_LOAD_", ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""])
    };
    match (op.is(Class::ATOMIC), hint) {
        (true, 4..) if scope < cache::SCOPE_DEV => None,
        (false, 3) if scope == cache::SCOPE_SYS => Some((kind, "BYPASS")),
        _ => Some((kind, names[hint])).filter(|name| !name.1.is_empty()),
    }
}
