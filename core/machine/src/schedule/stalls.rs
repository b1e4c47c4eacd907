//! Which instructions would need a nop if they came next. This only steers the order: the hazard rules run later.

use std::collections::VecDeque;

use wavelens_isa::{Encoding, Feature, op};
use wavelens_mir::{Bank, Function, Inst, InstId, OpClass, Phys, RegSet};

use super::dependences::members;
use crate::live::{phys_reads, phys_writes};

const LONGEST_WAIT: usize = 5;

pub struct Recent<'f> {
    f: &'f Function,
    /// What issued in each of the last cycles, nearest first.
    cycles: VecDeque<Option<&'f Inst>>,
    pub matters: bool,
}

impl<'f> Recent<'f> {
    pub fn new(f: &'f Function) -> Recent<'f> {
        Recent { f, cycles: VecDeque::new(), matters: !f.target.has(Feature::NoDataDepHazard) || f.target.may_replay() }
    }

    pub fn pass(&mut self, issued: Option<InstId>, cycles: u32) {
        if self.matters && cycles > 0 {
            issued.into_iter().flat_map(|id| members(self.f, id)).for_each(|inst| self.cycles.push_front(Some(inst)));
            (issued.is_some().into()..cycles.min(LONGEST_WAIT as u32 + 1)).for_each(|_| self.cycles.push_front(None));
            self.cycles.truncate(LONGEST_WAIT);
        }
    }

    fn within(&self, cycles: usize) -> impl Iterator<Item = &'f Inst> {
        self.cycles.iter().take(cycles).flatten().copied()
    }

    fn wrote(&self, class: OpClass, cycles: usize, mut regs: impl Iterator<Item = Phys>) -> bool {
        self.within(cycles).any(|inst| inst.is(class))
            && regs.any(|reg| self.within(cycles).any(|inst| inst.is(class) && inst.writes_reg(reg)))
    }

    /// A replayed clause must find its sources as they were.
    fn breaks_clause(&self, inst: &Inst, class: OpClass) -> bool {
        let clause = || self.cycles.iter().map_while(|earlier| earlier.filter(|earlier| earlier.is(class)));
        if !self.f.target.may_replay() || clause().all(|earlier| earlier.defs.is_empty()) {
            return false;
        }
        let written: RegSet = clause().chain([inst]).flat_map(|member| phys_writes(self.f, member)).collect();
        inst.may_store()
            || clause().chain([inst]).flat_map(|member| phys_reads(self.f, member)).any(|reg| written.overlaps(reg))
    }

    pub fn holds_back(&self, inst: &Inst) -> bool {
        if !self.matters {
            return false;
        }
        let (f, major) = (self.f, self.f.target.major());
        let reads = |bank| phys_reads(f, inst).filter(move |reg| reg.bank() == bank);
        if inst.is(OpClass::SMEM) {
            return self.breaks_clause(inst, OpClass::SMEM)
                || (major == 6 && self.wrote(OpClass::VALU, 4, reads(Bank::Sgpr)));
        }
        if major >= 10 {
            return false;
        }
        if inst.is(OpClass::VMEM) {
            return major >= 8
                && (self.breaks_clause(inst, OpClass::VMEM) || self.wrote(OpClass::VALU, 5, reads(Bank::Sgpr)));
        }
        let is_newest = f.target.has(Feature::Gfx940Insts);
        let m0 = || [Phys::M0].into_iter();
        match inst.op() {
            Some(op::V_DIV_FMAS_F32 | op::V_DIV_FMAS_F64) if self.wrote(OpClass::VALU, 4, [Phys::VCC].into_iter()) => {
                true
            }
            Some(op::V_READLANE_B32 | op::V_WRITELANE_B32)
                if self.wrote(OpClass::VALU, 4, inst.uses[1].phys().into_iter()) =>
            {
                true
            }
            Some(op::S_SENDMSG) => major >= 8 && self.wrote(OpClass::SALU, 1, m0()),
            _ if !inst.is(OpClass::VALU) => false,
            _ if major == 9
                && inst.reads().contains(wavelens_mir::Special::M0)
                && self.wrote(OpClass::SALU, 1, m0()) =>
            {
                true
            }
            _ if inst.encoding == Encoding::Dpp && self.wrote(OpClass::all(), 2, reads(Bank::Vgpr)) => true,
            _ if is_newest && !inst.is(OpClass::TRANS) && self.wrote(OpClass::TRANS, 1, reads(Bank::Vgpr)) => true,
            _ if is_newest
                && self.wrote(OpClass::VALU, 2, reads(Bank::Sgpr).filter(|reg| !reg.overlaps(Phys::EXEC))) =>
            {
                true
            }
            _ => major > 6 && self.within(1 + usize::from(is_newest)).any(|store| overwrites_stored_data(inst, store)),
        }
    }
}

fn overwrites_stored_data(inst: &Inst, store: &Inst) -> bool {
    let mut data = super::uses_with(store, wavelens_isa::Role::Data).filter_map(|data| data.phys());
    store.is(OpClass::VMEM) && data.any(|reg| reg.dwords() > 2 && inst.writes_reg(reg))
}
