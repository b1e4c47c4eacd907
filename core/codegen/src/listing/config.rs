//! The register settings that Mesa's driver reads from `.AMDGPU.config`.

use wavelens_isa::Convention;

use super::Entry;
use crate::launch::lds_blocks;

const COMPUTE_TMPRING_SIZE: u32 = 0xb860;
const SPI_TMPRING_SIZE: u32 = 0x2_86e8;
pub const SPI_PS_INPUT_ENA: u32 = 0x2_86cc;
pub const SPI_PS_INPUT_ADDR: u32 = 0x2_86d0;
/// No registers: the driver's names for two statistics.
const SPILLED_SGPRS: u32 = 4;
const SPILLED_VGPRS: u32 = 8;

/// A stage's name, and the address of its first resource register. The second follows it.
pub fn stage(convention: Convention) -> (&'static str, u32) {
    match convention {
        Convention::Pixel => ("ps", 0xb028),
        Convention::Vertex => ("vs", 0xb128),
        Convention::Geometry => ("gs", 0xb228),
        Convention::Export => ("es", 0xb328),
        Convention::Hull => ("hs", 0xb428),
        Convention::Local => ("ls", 0xb528),
        _ => ("cs", 0xb848),
    }
}

/// The field of a pixel shader's second resource register for the LDS that it takes besides its inputs.
pub fn extra_lds(Entry { code, used, .. }: &Entry) -> u32 {
    lds_blocks(&code.target, used).div_ceil(if code.target.major() >= 11 { 2 } else { 1 }) << 8
}

pub fn write(out: &mut String, entry: &Entry) {
    let Entry { code, used, .. } = entry;
    let (target, launch) = (&code.target, &code.launch);
    let (first, word) = (stage(launch.convention).1, launch.first_resource_word(target, used));
    let ring = (u64::from(used.scratch_bytes) * u64::from(target.wave_size())).div_ceil(if target.major() >= 11 {
        256
    } else {
        1024
    }) as u32;
    let mut settings = match launch.is_compute() {
        true => vec![
            (first, word),
            (first + 4, launch.second_resource_word(target, used)),
            (COMPUTE_TMPRING_SIZE, ring << 12),
        ],
        false => vec![(first, word & 0x3ff), (SPI_TMPRING_SIZE, ring << 12)],
    };
    if let Some((enabled, allocated)) = code.ps_inputs {
        settings.extend([(first + 4, extra_lds(entry)), (SPI_PS_INPUT_ENA, enabled), (SPI_PS_INPUT_ADDR, allocated)]);
    }
    settings.extend([(SPILLED_SGPRS, used.sgpr_spills), (SPILLED_VGPRS, used.vgpr_spills)]);
    directive!(out, ".section\t.AMDGPU.config,\"\",@progbits");
    settings.into_iter().for_each(|(register, value)| directive!(out, ".long\t{register}\n\t.long\t{value}"));
}
