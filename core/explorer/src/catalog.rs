//! The processors and their features, for the pickers.

use wavelens_isa::{Feature, PROCESSORS, Processor, Target};
use wavelens_protocol::views::{Family, FeatureSwitch};

fn family_of(processor: &Processor) -> String {
    format!("{} (GFX{})", processor.family, processor.generation as u8)
}

/// The newest first.
pub(crate) fn chips_by_family() -> impl Iterator<Item = &'static [Processor]> {
    PROCESSORS.chunk_by(|a, b| a.family == b.family).rev()
}
pub(crate) fn families() -> Vec<Family> {
    let family = |chips: &[Processor]| Family {
        name: family_of(&chips[0]),
        cpus: chips.iter().map(|chip| chip.name.into()).collect(),
    };
    chips_by_family().map(family).collect()
}

/// Whether the feature marks a fault of the hardware, which is still there when the feature is switched off.
pub(crate) fn is_workaround(feature: Feature) -> bool {
    let name = feature.name();
    let is_named_so = name.ends_with("-bug") || name.ends_with("-hazard") && feature != Feature::NoDataDepHazard;
    is_named_so || matches!(feature, Feature::RequiredExportPriority | Feature::PointSampleAccel)
}

/// Those that can be switched: what the processor has, and the modes that it supports.
pub(crate) fn features(cpu: &str) -> Vec<FeatureSwitch> {
    let Ok(target) = Target::named(cpu) else { return Vec::new() };
    let is_mode = |feature| match feature {
        Feature::Wave64 | Feature::Cumode => target.major() >= 10,
        Feature::Xnack => target.has(Feature::XnackSupport),
        Feature::Sramecc => target.has(Feature::SrameccSupport),
        Feature::EnableFlatScratch => target.has(Feature::FlatScratchInsts),
        Feature::PreciseMemory | Feature::UnalignedAccessMode => true,
        _ => false,
    };
    let is_optional = |feature| is_workaround(feature) || crate::causes::is_optional(feature);
    let offered =
        Feature::ALL.iter().filter(|&&feature| is_mode(feature) || target.has(feature) && is_optional(feature));
    let switch = |&feature: &Feature| FeatureSwitch {
        name: feature.name().into(),
        native: target.has(feature),
        is_workaround: is_workaround(feature),
    };
    offered.map(switch).collect()
}
