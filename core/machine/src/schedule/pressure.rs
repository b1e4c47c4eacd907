//! How many registers are needed at once.

use std::ops::{Add, Sub};

use rustc_hash::FxHashMap;
use wavelens_isa::{Feature, Target};
use wavelens_mir::{Bank, Class, Function, Inst, InstId, Lanes, VReg};

use crate::live::{Liveness, Slot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    pub sgprs: i32,
    pub vgprs: i32,
    pub agprs: i32,
}

impl Add for Pressure {
    type Output = Pressure;

    fn add(self, other: Pressure) -> Pressure {
        Pressure { sgprs: self.sgprs + other.sgprs, vgprs: self.vgprs + other.vgprs, agprs: self.agprs + other.agprs }
    }
}

impl Sub for Pressure {
    type Output = Pressure;

    fn sub(self, other: Pressure) -> Pressure {
        Pressure { sgprs: self.sgprs - other.sgprs, vgprs: self.vgprs - other.vgprs, agprs: self.agprs - other.agprs }
    }
}

impl Pressure {
    /// Of the dwords in which these lanes lie.
    pub fn of(class: Class, lanes: Lanes) -> Pressure {
        let count = ((lanes | lanes >> 1) & 0x5555_5555_5555_5555).count_ones() as i32;
        match class.bank {
            Bank::Sgpr => Pressure { sgprs: count, ..Pressure::default() },
            Bank::Agpr => Pressure { agprs: count, ..Pressure::default() },
            _ => Pressure { vgprs: count, ..Pressure::default() },
        }
    }

    pub fn max(self, other: Pressure) -> Pressure {
        Pressure {
            sgprs: self.sgprs.max(other.sgprs),
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
        }
    }

    pub fn vector_registers(self, target: &Target) -> i32 {
        match target.has(Feature::Gfx90aInsts) && self.agprs > 0 {
            true => (self.vgprs + 3) / 4 * 4 + self.agprs,
            false => self.vgprs.max(self.agprs),
        }
    }

    pub fn occupancy(self, target: &Target) -> u32 {
        target
            .occupancy_with_sgprs(self.sgprs as u32)
            .min(target.occupancy_with_vgprs(self.vector_registers(target) as u32))
    }
}

pub type LanesByReg = FxHashMap<VReg, Lanes>;

/// The pressure at each point, as the function stood when this was made.
pub struct Profile(Vec<Pressure>);

impl Profile {
    pub fn new(f: &Function, live: &Liveness) -> Profile {
        let mut steps = vec![Pressure::default(); live.slots.end as usize / 4 + 2];
        for reg in live.regs() {
            for segment in &live[reg].segments {
                let (load, [start, end]) = (
                    Pressure::of(f[reg].class, segment.lanes),
                    [segment.start, segment.end].map(|at| at.div_ceil(4) as usize),
                );
                steps[start] = steps[start] + load;
                steps[end] = steps[end] - load;
            }
        }
        (1..steps.len()).for_each(|index| steps[index] = steps[index] + steps[index - 1]);
        Profile(steps)
    }

    /// At the first point between instructions from this slot on.
    pub fn at(&self, slot: Slot) -> Pressure {
        self.0[slot.div_ceil(4) as usize]
    }
}

pub fn virtual_defs<'a>(f: &'a Function, inst: &'a Inst) -> impl Iterator<Item = (VReg, Lanes)> + 'a {
    inst.all_defs().filter_map(|def| def.vreg().map(|reg| (reg, def.sub().lanes(f[reg].class))))
}

pub fn virtual_reads<'a>(f: &'a Function, inst: &'a Inst) -> impl Iterator<Item = (VReg, Lanes)> + 'a {
    let sources = inst.all_uses().filter(|source| !source.is_undef());
    sources.filter_map(|source| source.vreg().map(|reg| (reg, source.sub().lanes(f[reg].class))))
}

/// The greatest pressure within a run of instructions. `end` is the slot of the point after it.
pub fn peak(f: &Function, live: &Liveness, profile: &Profile, insts: &[InstId], end: Slot) -> Pressure {
    let mut lanes = LanesByReg::with_capacity_and_hasher(insts.len(), Default::default());
    let mut now = profile.at(end);
    let mut peak = now;
    let mut change = |now: &mut Pressure, reg: VReg, added: Lanes, removed: Lanes| {
        let held = lanes.entry(reg).or_insert_with(|| live[reg].lanes_at(end));
        let before = std::mem::replace(held, *held & !removed | added);
        if before != *held {
            *now = *now + Pressure::of(f[reg].class, *held) - Pressure::of(f[reg].class, before);
        }
    };
    for &id in insts.iter().rev() {
        virtual_defs(f, &f[id]).for_each(|(reg, lanes)| change(&mut now, reg, lanes, 0));
        peak = peak.max(now);
        virtual_defs(f, &f[id]).for_each(|(reg, lanes)| change(&mut now, reg, 0, lanes));
        virtual_reads(f, &f[id]).for_each(|(reg, lanes)| change(&mut now, reg, lanes, 0));
        peak = peak.max(now);
    }
    peak
}
