//! A processor with its features switched, its triple, and the sizes of its register files.

use std::fmt;

use crate::feature::{Feature, Features};
use crate::processor::{Generation, Processor};
use crate::reg::Reg;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Os {
    #[default]
    Unknown,
    AmdHsa,
    AmdPal,
    Mesa3d,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetError {
    UnknownProcessor(String),
    UnknownFeature(String),
    UnknownTriple(String),
    NoWave32(&'static str),
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownProcessor(name) => write!(f, "'{name}' is not a known processor; try gfx1100 or gfx942"),
            Self::UnknownFeature(name) => write!(f, "'{name}' is not a known feature"),
            Self::UnknownTriple(name) => write!(f, "'{name}' is not an AMDGPU triple; try amdgcn-amd-amdhsa"),
            Self::NoWave32(name) => write!(f, "{name} has no wave32 mode"),
        }
    }
}

impl std::error::Error for TargetError {}

/// `amdgcn-amd-amdhsa`, or the newer `amdgpu11.50-amd-amdpal`, which also names a processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Triple {
    pub os: Os,
    pub processor: Option<&'static Processor>,
}

impl Triple {
    pub fn parse(text: &str) -> Result<Triple, TargetError> {
        let unknown = || TargetError::UnknownTriple(text.to_owned());
        let mut parts = text.split('-');
        let processor = match parts.next().unwrap_or_default() {
            "amdgcn" | "amdgpu" => None,
            arch => Some(arch.strip_prefix("amdgpu").and_then(processor_of_version).ok_or_else(unknown)?),
        };
        let os = parts.find_map(|part| match part {
            "amdhsa" => Some(Os::AmdHsa),
            "amdpal" => Some(Os::AmdPal),
            "mesa3d" => Some(Os::Mesa3d),
            _ => None,
        });
        Ok(Triple { os: os.unwrap_or_default(), processor })
    }
}

fn processor_of_version(version: &str) -> Option<&'static Processor> {
    let name = match version.split_once('.') {
        Some((major, minor)) if minor.len() == 2 => format!("gfx{major}{minor}"),
        Some((major, minor)) => format!("gfx{major}-{minor}-generic"),
        None if version == "8" => "gfx801".to_owned(),
        None if matches!(version, "6" | "7") => format!("gfx{version}00"),
        None => format!("gfx{version}-generic"),
    };
    Processor::named(&name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub processor: &'static Processor,
    pub generation: Generation,
    pub features: Features,
    pub os: Os,
    /// XNACK and SRAM ECC are on, off, or (`None`) left for the loader to choose.
    pub xnack: Option<bool>,
    pub sramecc: Option<bool>,
}

impl Target {
    pub fn new(processor: &'static Processor) -> Target {
        let Processor { generation, features, .. } = *processor;
        Target { processor, generation, features, os: Os::Unknown, xnack: None, sramecc: None }
    }

    /// Reads a processor name or a target id such as `gfx90a:xnack-`.
    pub fn named(id: &str) -> Result<Target, TargetError> {
        let mut parts = id.split(':');
        let name = parts.next().unwrap_or_default();
        let mut target = Target::new(Processor::named(name).ok_or_else(|| TargetError::UnknownProcessor(name.into()))?);
        for setting in parts {
            let feature = Feature::named(setting.trim_end_matches(['+', '-']));
            target.set(feature.ok_or_else(|| TargetError::UnknownFeature(setting.into()))?, !setting.ends_with('-'));
        }
        Ok(target)
    }

    /// Also switches on what the operating system implies, so call it before [`Target::apply_attributes`].
    pub fn with_os(mut self, os: Os) -> Target {
        self.os = os;
        if os == Os::AmdHsa {
            self.set(Feature::UnalignedAccessMode, true);
        }
        if self.has(Feature::FlatAddressSpace) && (os == Os::AmdHsa || self.generation >= Generation::Gfx8) {
            self.set(Feature::FlatForGlobal, true);
        }
        self
    }

    pub fn with(mut self, feature: Feature, on: bool) -> Target {
        self.set(feature, on);
        self
    }

    pub fn set(&mut self, feature: Feature, on: bool) {
        self.features.set(feature, on);
        match feature {
            Feature::Wave32 => self.features.set(Feature::Wave64, !on),
            Feature::Wave64 if self.generation >= Generation::Gfx10 => self.features.set(Feature::Wave32, !on),
            Feature::Xnack => self.xnack = Some(on),
            Feature::Sramecc => self.sramecc = Some(on),
            _ => {}
        }
    }

    /// Applies `-mattr` text such as `+wavefrontsize64,-real-true16`. Every known feature is applied even when the
    /// result is an error, so a caller may treat `UnknownFeature` as a warning, as llc does.
    pub fn apply_attributes(&mut self, attributes: &str) -> Result<(), TargetError> {
        let mut result = Ok(());
        for attribute in attributes.split(',').map(str::trim).filter(|attribute| !attribute.is_empty()) {
            let (name, on) = (attribute.trim_start_matches(['+', '-']), !attribute.starts_with('-'));
            match Feature::named(name) {
                Some(Feature::Wave32) if on && self.generation < Generation::Gfx10 => {
                    result = Err(TargetError::NoWave32(self.name()));
                }
                Some(feature) => self.set(feature, on),
                None => result = result.and(Err(TargetError::UnknownFeature(name.to_owned()))),
            }
        }
        result
    }

    pub fn name(&self) -> &'static str {
        self.processor.name
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// The generation as a number, 6 to 12.
    #[inline]
    pub fn major(&self) -> u8 {
        self.generation as u8
    }

    #[inline]
    pub fn is_wave64(&self) -> bool {
        !self.has(Feature::Wave32)
    }

    pub fn wave_size(&self) -> u32 {
        if self.is_wave64() { 64 } else { 32 }
    }

    /// The number of SGPRs in a lane mask.
    pub fn mask_width(&self) -> u8 {
        if self.is_wave64() { 2 } else { 1 }
    }

    pub fn vcc(&self) -> Reg {
        Reg::VCC.part(0, self.mask_width())
    }

    pub fn exec(&self) -> Reg {
        Reg::EXEC.part(0, self.mask_width())
    }

    /// Whether a memory instruction may be replayed after a page fault.
    pub fn may_replay(&self) -> bool {
        self.has(Feature::XnackSupport) && self.xnack != Some(false)
    }

    /// Whether a 16-bit load keeps the other half of its register, which SRAM ECC prevents.
    pub fn d16_preserves_other_half(&self) -> bool {
        self.major() >= 9 && !(self.has(Feature::SrameccSupport) && self.sramecc != Some(false))
    }

    pub fn uses_flat_scratch(&self) -> bool {
        self.has(Feature::ArchitectedFlatScratch)
            || self.has(Feature::EnableFlatScratch) && self.has(Feature::FlatScratchInsts)
    }

    /// Whether VGPR tuples must start at an even register.
    pub fn needs_aligned_vgprs(&self) -> bool {
        self.has(Feature::Gfx90aInsts)
    }

    /// How many SGPRs and literals one VALU instruction may read. 64-bit shifts always have one.
    pub fn constant_bus_limit(&self) -> u32 {
        if self.major() >= 10 { 2 } else { 1 }
    }

    /// The most separate address registers of an image instruction; 0 without the NSA encoding.
    pub fn max_nsa_size(&self, has_sampler: bool) -> u32 {
        match self.generation {
            _ if !self.has(Feature::NsaEncoding) => 0,
            Generation::Gfx10 if self.has(Feature::Gfx103Insts) => 13,
            Generation::Gfx12 if has_sampler => 4,
            _ => 5,
        }
    }

    /// The LDS bytes that one workgroup can address.
    pub fn addressable_lds(&self) -> u32 {
        match self.generation {
            Generation::Gfx6 => 32 << 10,
            _ if self.has(Feature::Gfx950Insts) => 160 << 10,
            _ => 64 << 10,
        }
    }

    fn in_wgp_mode(&self) -> bool {
        self.major() >= 10 && !self.has(Feature::Cumode)
    }

    /// The LDS bytes that the workgroups of one compute unit, or of one workgroup processor, share.
    pub fn total_lds(&self) -> u32 {
        self.addressable_lds() << u32::from(self.in_wgp_mode())
    }

    pub fn simds_per_cu(&self) -> u32 {
        if self.major() >= 10 && !self.in_wgp_mode() { 2 } else { 4 }
    }

    pub fn max_waves_per_simd(&self) -> u32 {
        match self.major() {
            _ if self.has(Feature::Gfx90aInsts) => 8,
            ..10 => 10,
            _ if self.has(Feature::Gfx103Insts) => 16,
            _ => 20,
        }
    }

    pub fn addressable_sgprs(&self) -> u32 {
        match self.major() {
            _ if self.has(Feature::SgprInitBug) => 96,
            10.. => 106,
            8.. => 102,
            _ => 104,
        }
    }

    pub fn total_sgprs(&self) -> u32 {
        if self.major() >= 8 { 800 } else { 512 }
    }

    pub fn sgpr_granule(&self) -> u32 {
        match self.major() {
            10.. => self.addressable_sgprs(),
            8.. => 16,
            _ => 8,
        }
    }

    /// With a unified file this counts AGPRs too.
    pub fn addressable_vgprs(&self) -> u32 {
        if self.has(Feature::Gfx90aInsts) { 512 } else { 256 }
    }

    pub fn total_vgprs(&self) -> u32 {
        match self.major() {
            ..10 => self.addressable_vgprs(),
            _ if self.has(Feature::LargeVgprFile) => 1536 / u32::from(self.mask_width()),
            _ => 1024 / u32::from(self.mask_width()),
        }
    }

    /// The step in which a wave is given VGPRs.
    pub fn vgpr_granule(&self) -> u32 {
        match self.major() {
            _ if self.has(Feature::LargeVgprFile) => 24 / u32::from(self.mask_width()),
            _ if self.has(Feature::Gfx103Insts) => 16 / u32::from(self.mask_width()),
            _ => self.vgpr_encoding_granule(),
        }
    }

    /// The step in which a kernel descriptor counts VGPRs.
    pub fn vgpr_encoding_granule(&self) -> u32 {
        if self.has(Feature::Gfx90aInsts) || !self.is_wave64() { 8 } else { 4 }
    }

    pub fn occupancy_with_vgprs(&self, vgprs: u32) -> u32 {
        (self.total_vgprs() / vgprs.max(1).next_multiple_of(self.vgpr_granule())).clamp(1, self.max_waves_per_simd())
    }

    pub fn occupancy_with_sgprs(&self, sgprs: u32) -> u32 {
        let steps: &[u32] = match self.major() {
            10.. => return self.max_waves_per_simd(),
            8.. => &[80, 88, 100],
            _ => &[48, 56, 64, 72, 80],
        };
        (10 - steps.iter().filter(|&&step| sgprs > step).count() as u32).min(self.max_waves_per_simd())
    }

    /// The most VGPRs with which `waves` waves still fit on a SIMD.
    pub fn max_vgprs_for(&self, waves: u32) -> u32 {
        let granule = self.vgpr_granule();
        (self.total_vgprs() / waves.max(1) / granule * granule).min(self.addressable_vgprs())
    }
}
