//! Counts what a function needs of the hardware.

use wavelens_isa::{self as isa, Bank, Feature, Format, Reg, Target};
use wavelens_machine::limits;
use wavelens_mir::{Function, Input, Limits};

use crate::{Code, Resources};

/// `called` holds the code behind each of the function's calls, where it is known.
pub fn measure(f: &Function, code: &isa::Function, called: &[Option<&Code>]) -> Resources {
    let (info, target) = (&f.info, &f.target);
    let mut used = Resources {
        lds_bytes: info.lds_size,
        sgpr_spills: info.spilled_sgprs,
        vgpr_spills: info.spilled_vgprs,
        has_dynamic_stack: f.frame.is_dynamic,
        ..Resources::default()
    };
    for item in code.items() {
        used.code_bytes += item.inst.size(target);
        let operands = item.inst.halves().flat_map(|half| &half.operands).filter_map(isa::Operand::reg);
        for reg in operands.chain(item.extra.iter().map(|extra| extra.reg)) {
            let count = match reg.bank {
                Bank::Sgpr => &mut used.numbered_sgprs,
                Bank::Vgpr => &mut used.vgprs,
                Bank::Agpr => &mut used.agprs,
                _ => {
                    used.uses_vcc |= reg.overlaps(Reg::VCC);
                    used.uses_flat_scratch |= reg.overlaps(Reg::FLAT_SCRATCH);
                    continue;
                }
            };
            *count = (*count).max(u32::from(reg.index) + u32::from(reg.width));
        }
        used.uses_vcc |= item.inst.op.info().reads.contains(isa::Implicit::VCC);
        used.uses_flat_scratch |= item.inst.op.format() == Format::Flat && info.input(Input::FlatScratchInit).is_some();
    }
    for (call, callee) in info.calls.iter().zip(called) {
        match callee {
            Some(callee) => used.include(&callee.resources),
            None => {
                used.has_recursion = true;
                (used.has_indirect_call, used.has_dynamic_stack, used.uses_vcc) = (true, true, true);
                used.uses_flat_scratch |= target.has(Feature::FlatAddressSpace) && !call.convention.is_chain();
            }
        }
    }
    used.scratch_bytes = used.scratch_bytes.saturating_add(f.frame.size);
    if info.convention.is_entry() && info.convention.is_shader() {
        used.numbered_sgprs = used.numbered_sgprs.max(info.dispatch_sgprs);
        used.vgprs = used.vgprs.max(info.dispatch_vgprs);
    }
    used.total(target, &info.limits);
    used
}

impl Resources {
    /// Adds what a callee needs.
    pub(crate) fn include(&mut self, callee: &Resources) {
        self.vgprs = self.vgprs.max(callee.vgprs);
        self.agprs = self.agprs.max(callee.agprs);
        self.numbered_sgprs = self.numbered_sgprs.max(callee.numbered_sgprs);
        self.scratch_bytes = self.scratch_bytes.max(callee.scratch_bytes);
        self.uses_vcc |= callee.uses_vcc;
        self.uses_flat_scratch |= callee.uses_flat_scratch;
        self.has_dynamic_stack |= callee.has_dynamic_stack;
        self.has_recursion |= callee.has_recursion;
        self.has_indirect_call |= callee.has_indirect_call;
    }

    /// Computes the figures that follow from the others.
    pub(crate) fn total(&mut self, target: &Target, limits: &Limits) {
        self.sgprs = self.numbered_sgprs + limits::special_sgprs(target, self.uses_vcc, self.uses_flat_scratch);
        let by_registers =
            target.occupancy_with_vgprs(self.vector_registers(target)).min(target.occupancy_with_sgprs(self.sgprs));
        self.occupancy = limits.waves.1.min(by_registers);
    }

    /// VGPRs and AGPRs together.
    pub fn vector_registers(&self, target: &Target) -> u32 {
        if target.has(Feature::Gfx90aInsts) && self.agprs > 0 {
            self.vgprs.next_multiple_of(4) + self.agprs
        } else {
            self.vgprs.max(self.agprs)
        }
    }
}
