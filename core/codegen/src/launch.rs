//! What the hardware must be told to start a function, and the registers that say it.

use wavelens_isa::{Convention, Feature, Os, Target};
use wavelens_mir::{Function, Input, Limits, Mode};
use wavelens_prepare::{KernelArguments, Settings};

use crate::Resources;

#[derive(Debug)]
pub(crate) struct Launch {
    pub convention: Convention,
    pub inputs: Vec<Input>,
    pub user_sgprs: u32,
    pub mode: Mode,
    pub limits: Limits,
    pub arguments: KernelArguments,
    pub required_group_size: Option<[u32; 3]>,
    pub uses_dynamic_lds: bool,
}

impl Launch {
    pub fn of(f: &Function, settings: &Settings) -> Launch {
        Launch {
            convention: f.info.convention,
            inputs: f.info.inputs.iter().map(|&(input, _)| input).collect(),
            user_sgprs: f.info.user_sgprs,
            mode: f.info.mode,
            limits: f.info.limits,
            arguments: settings.arguments.clone(),
            required_group_size: settings.required_group_size,
            uses_dynamic_lds: f.info.uses_dynamic_lds,
        }
    }

    pub fn has(&self, input: Input) -> u32 {
        self.inputs.contains(&input).into()
    }

    pub fn is_compute(&self) -> bool {
        !self.convention.is_graphics() || self.convention == Convention::Compute
    }

    /// The highest dimension whose work-item id is set up.
    pub fn last_workitem_id(&self) -> u32 {
        (2 * self.has(Input::WorkitemIdZ)).max(self.has(Input::WorkitemIdY))
    }

    pub fn float_mode(&self) -> u32 {
        self.mode.single.bits() << 4 | self.mode.half_and_double.bits() << 6
    }

    /// The counts of SGPRs and of VGPRs to ask for: enough that no more waves fit than the function allows.
    pub fn claimed_registers(&self, target: &Target, used: &Resources) -> (u32, u32) {
        let (waves, most) = (self.limits.waves.1, target.max_waves_per_simd());
        let is_capped = waves < most && target.max_vgprs_for(waves) != target.max_vgprs_for(most);
        let least_vgprs = if is_capped {
            target.max_vgprs_for(waves + 1).min(target.max_vgprs_for(waves) - target.vgpr_granule()) + 1
        } else {
            1
        };
        let sgprs = match target.major() {
            _ if target.has(Feature::SgprInitBug) => target.addressable_sgprs(),
            ..10 if waves < most => used
                .sgprs
                .max((wavelens_machine::limits::max_sgprs_for(target, waves + 1) + 1).min(target.addressable_sgprs())),
            _ => used.sgprs.max(1),
        };
        (sgprs, used.vector_registers(target).max(least_vgprs))
    }

    /// The same in the hardware's units, less one.
    pub fn register_blocks(&self, target: &Target, used: &Resources) -> (u32, u32) {
        let (sgprs, vgprs) = self.claimed_registers(target, used);
        (
            if target.major() >= 10 { 0 } else { sgprs.div_ceil(8) - 1 },
            vgprs.div_ceil(target.vgpr_encoding_granule()) - 1,
        )
    }

    pub fn first_resource_word(&self, target: &Target, used: &Resources) -> u32 {
        let (sgprs, vgprs) = self.register_blocks(target, used);
        let modes = if target.major() >= 12 {
            0
        } else {
            u32::from(self.mode.dx10_clamp) << 21 | u32::from(self.mode.ieee) << 23
        };
        let in_order = match self.convention {
            _ if target.major() < 10 => 0,
            Convention::Pixel | Convention::Geometry => 1 << 25,
            Convention::Vertex => 1 << 27,
            Convention::Hull => 1 << 24,
            _ if self.is_compute() => 3 << 30 | u32::from(!target.has(Feature::Cumode)) << 29,
            _ => 0,
        };
        vgprs | sgprs << 6 | self.float_mode() << 12 | modes | in_order
    }

    pub fn second_resource_word(&self, target: &Target, used: &Resources) -> u32 {
        let ids =
            self.has(Input::WorkgroupIdX) | self.has(Input::WorkgroupIdY) << 1 | self.has(Input::WorkgroupIdZ) << 2;
        let lds = if target.os == Os::AmdHsa { 0 } else { lds_blocks(target, used) };
        u32::from(used.needs_scratch()) | self.user_sgprs << 1 | ids << 7 | self.last_workitem_id() << 11 | lds << 15
    }
}

pub fn lds_blocks(target: &Target, used: &Resources) -> u32 {
    used.lds_bytes.div_ceil(if target.major() == 6 { 256 } else { 512 })
}

impl Resources {
    pub(crate) fn needs_scratch(&self) -> bool {
        self.scratch_bytes > 0 || self.has_dynamic_stack
    }
}
