//! How many registers and waves a function may have.

use wavelens_isa::{Feature, Os, Target};
use wavelens_mir::{Function, Input, Limits};

/// A request for fewer is ignored: the scratch descriptor and a saved EXEC must fit beside the code's own.
const FEWEST_SGPRS: u32 = 12;

/// What a function's attributes ask for.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub workgroup_size: (u32, u32),
    pub waves: (Option<u32>, Option<u32>),
    pub sgprs: Option<u32>,
    pub vgprs: Option<u32>,
    pub agprs: Option<u32>,
    pub memory_bound: bool,
    pub wave_limiter: bool,
    pub cluster_dwords: Option<u32>,
}

/// The most SGPRs, special ones included, with which this many waves fit.
pub fn max_sgprs_for(target: &Target, waves: u32) -> u32 {
    let trap_handler = if target.os == Os::AmdHsa { 16 } else { 0 };
    match target.major() {
        10.. => target.addressable_sgprs(),
        _ => ((target.total_sgprs() / waves - trap_handler) / target.sgpr_granule() * target.sgpr_granule())
            .min(target.addressable_sgprs()),
    }
}

/// The SGPRs that VCC, the flat scratch base and the replay mask take from the same file.
pub fn special_sgprs(target: &Target, uses_vcc: bool, uses_flat_scratch: bool) -> u32 {
    match target.major() {
        ..8 if uses_flat_scratch => 4,
        8 | 9 if uses_flat_scratch || target.has(Feature::ArchitectedFlatScratch) => 6,
        8 | 9 if target.may_replay() => 4,
        _ => 2 * u32::from(uses_vcc),
    }
}

/// The least and the most waves per SIMD that groups of these sizes reach.
pub fn occupancy_of_groups(target: &Target, (least, most): (u32, u32), lds_bytes: u32) -> (u32, u32) {
    let (simds, max_waves) = (target.simds_per_cu(), target.max_waves_per_simd());
    let by_lds = target.total_lds() / lds_bytes.max(1).next_multiple_of(4);
    if by_lds == 0 {
        return (1, 1);
    }
    let barriers = if target.major() >= 10 && simds == 4 { 32 } else { 16 };
    let fill = |size: u32| {
        let waves = size.div_ceil(target.wave_size());
        let groups = if waves == 1 { max_waves * simds } else { (max_waves * simds / waves).min(barriers) };
        (waves, groups.min(by_lds).max(1))
    };
    let ((small_waves, small_groups), (large_waves, large_groups)) = (fill(least), fill(most));
    let (mut low, mut high) = (large_waves * large_groups, small_waves * small_groups);
    if low >= high {
        (low, high) = (high, low);
    } else {
        // A size between the two may fill the unit better or worse than either.
        let slots = max_waves * simds;
        let spare = low.saturating_sub(slots / (large_groups + 1) + 1) / large_groups;
        low -= large_groups * spare.min(large_waves - small_waves);
        let room = (slots.saturating_sub(high) / small_groups).min(((most - 1) / target.wave_size() + 1) - small_waves);
        high += small_groups * room;
    }
    ((low / simds).clamp(1, max_waves), high.div_ceil(simds).clamp(1, max_waves))
}

/// The occupancy that scheduling may drop to for a better order.
pub fn least_occupancy(limits: &Limits) -> u32 {
    if limits.memory_bound || limits.wave_limiter { limits.occupancy.min(4) } else { limits.occupancy }
}

pub fn set(f: &mut Function, request: Request) {
    let (wanted, limit) = (f.info.lds_size, f.target.addressable_lds());
    if wanted > limit {
        f.fail(&format!("this function needs {wanted} bytes of LDS, and a workgroup has {limit}"), Default::default());
    }
    let (target, Request { workgroup_size, memory_bound, wave_limiter, .. }) = (&f.target, request);
    let most = occupancy_of_groups(target, workgroup_size, f.info.lds_size).1;
    let least = workgroup_size.1.div_ceil(target.wave_size()).div_ceil(target.simds_per_cu());
    let waves = match (request.waves.0.unwrap_or(least), request.waves.1.unwrap_or(target.max_waves_per_simd())) {
        (low, high) if least <= low && low <= high.min(most) && high <= target.max_waves_per_simd() => {
            (low, high.min(most))
        }
        _ => (least.min(most), most),
    };

    let has_flat_scratch = f.info.input(Input::FlatScratchInit).is_some() || !f.info.convention.is_entry();
    let special = special_sgprs(target, true, has_flat_scratch && target.has(Feature::FlatAddressSpace));
    let total = match target.major() {
        _ if target.has(Feature::SgprInitBug) => target.addressable_sgprs(),
        10.. => 108,
        8.. => (target.total_sgprs() / waves.0 / 16 * 16 - if target.os == Os::AmdHsa { 16 } else { 0 }).min(112),
        _ => max_sgprs_for(target, waves.0),
    };
    let asked = request.sgprs.filter(|&count| count >= special + FEWEST_SGPRS && count <= total);
    let total = asked.map_or(total, |count| count.max(f.info.user_sgprs + f.info.system_sgprs + special));

    let is_unified = target.has(Feature::Gfx90aInsts);
    let vectors = target.max_vgprs_for(waves.0);
    let vectors = request
        .vgprs
        .map(|count| count << u32::from(is_unified))
        .filter(|count| (1..=vectors).contains(count))
        .unwrap_or(vectors);
    let (max_vgprs, max_agprs) = match request.agprs {
        _ if !is_unified => (vectors, if target.has(Feature::MaiInsts) { vectors } else { 0 }),
        None => (vectors / 2, vectors / 2),
        Some(count) => {
            let vgprs = (vectors - count.next_multiple_of(4).min(vectors / 2)).min(256);
            (vgprs, vectors - vgprs)
        }
    };
    f.info.limits = Limits {
        workgroup_size,
        waves,
        occupancy: waves.1,
        max_sgprs: (total - special).min(max_sgprs_for(target, waves.0)),
        max_vgprs,
        max_agprs,
        memory_bound,
        wave_limiter,
        max_cluster_dwords: request.cluster_dwords.unwrap_or(8),
    };
}
