//! The counters of outstanding memory operations, and the instructions that wait on them.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::{Encoding, Inst, Op, Reg, Target, op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Counter {
    /// `vmcnt`, or on GFX12 `loadcnt`.
    Load,
    /// `lgkmcnt`, or on GFX12 `dscnt`.
    Ds,
    Export,
    /// `vscnt` from GFX10 on, `storecnt` on GFX12.
    Store,
    /// This and the next two exist on GFX12 only.
    Sample,
    Bvh,
    Km,
}

impl Counter {
    pub const ALL: [Counter; 7] = [Self::Load, Self::Ds, Self::Export, Self::Store, Self::Sample, Self::Bvh, Self::Km];

    pub fn name(self, target: &Target) -> &'static str {
        let names = match target.major() {
            12.. => ["loadcnt", "dscnt", "expcnt", "storecnt", "samplecnt", "bvhcnt", "kmcnt"],
            _ => ["vmcnt", "lgkmcnt", "expcnt", "vscnt", "vmcnt", "vmcnt", "lgkmcnt"],
        };
        names[self as usize]
    }

    /// The largest count, which waits for nothing; 0 if the target lacks the counter.
    pub fn max(self, target: &Target) -> u8 {
        let maxima = match target.major() {
            12.. => [63, 63, 7, 63, 63, 7, 31],
            10.. => [63, 63, 7, 63, 0, 0, 0],
            9 => [63, 15, 7, 0, 0, 0, 0],
            _ => [15, 15, 7, 0, 0, 0, 0],
        };
        maxima[self as usize]
    }

    /// The GFX12 instruction that waits on this counter alone.
    fn wait_op(self) -> Op {
        use op::*;
        [S_WAIT_LOADCNT, S_WAIT_DSCNT, S_WAIT_EXPCNT, S_WAIT_STORECNT, S_WAIT_SAMPLECNT, S_WAIT_BVHCNT, S_WAIT_KMCNT]
            [self as usize]
    }
}

/// For each counter, how many operations may stay outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wait([u8; 7]);

impl Default for Wait {
    fn default() -> Wait {
        Wait::NONE
    }
}

impl Wait {
    /// The count of a counter that is not waited on.
    pub const ANY: u8 = u8::MAX;
    pub const NONE: Wait = Wait([Wait::ANY; 7]);

    pub fn on(counter: Counter, count: u8) -> Wait {
        Wait::NONE.with(counter, count)
    }

    /// Zero on every counter that the target has.
    pub fn all(target: &Target) -> Wait {
        Wait(Counter::ALL.map(|counter| if counter.max(target) > 0 { 0 } else { Wait::ANY }))
    }

    pub fn with(mut self, counter: Counter, count: u8) -> Wait {
        self[counter] = count;
        self
    }

    /// The stricter count of the two, counter by counter.
    pub fn and(self, other: Wait) -> Wait {
        Wait(Counter::ALL.map(|counter| self[counter].min(other[counter])))
    }

    pub fn is_none(self) -> bool {
        self == Wait::NONE
    }

    pub fn counts(self) -> impl Iterator<Item = (Counter, u8)> {
        Counter::ALL.into_iter().zip(self.0).filter(|&(_, count)| count != Wait::ANY)
    }

    /// Reads the operand of `s_waitcnt`.
    pub fn decode(bits: u16, target: &Target) -> Wait {
        let (load, ds, export) = match target.major() {
            11.. => (bits >> 10, bits >> 4, bits),
            _ => (bits & 15 | bits >> 14 << 4, bits >> 8, bits >> 4),
        };
        Wait::of_fields(&[(Counter::Load, load), (Counter::Ds, ds), (Counter::Export, export)], target)
    }

    fn of_fields(fields: &[(Counter, u16)], target: &Target) -> Wait {
        fields.iter().fold(Wait::NONE, |wait, &(counter, bits)| {
            let (max, count) = (counter.max(target), bits as u8);
            if count & max == max { wait } else { wait.with(counter, count & max) }
        })
    }

    /// The operand of `s_waitcnt`, which has the first three counters.
    pub fn encode(self, target: &Target) -> u16 {
        let [load, ds, export] =
            [Counter::Load, Counter::Ds, Counter::Export].map(|c| u16::from(self[c].min(c.max(target))));
        match target.major() {
            11.. => load << 10 | ds << 4 | export,
            _ => load & 15 | load >> 4 << 14 | ds << 8 | export << 4,
        }
    }

    /// What a counter wait instruction waits for. A count that adds a register is not known, so it promises nothing.
    pub fn of(inst: &Inst, target: &Target) -> Option<Wait> {
        let bits = inst.operands.last().and_then(|operand| operand.imm()).unwrap_or(-1) as u16;
        let counter = match inst.op {
            op::S_WAITCNT => return Some(Wait::decode(bits, target)),
            op::S_WAIT_IDLE => return Some(Wait::all(target)),
            op::S_WAIT_LOADCNT_DSCNT | op::S_WAIT_STORECNT_DSCNT => {
                let first = if inst.op == op::S_WAIT_LOADCNT_DSCNT { Counter::Load } else { Counter::Store };
                return Some(Wait::of_fields(&[(first, bits >> 8), (Counter::Ds, bits)], target));
            }
            op::S_WAITCNT_VMCNT => Counter::Load,
            op::S_WAITCNT_LGKMCNT => Counter::Ds,
            op::S_WAITCNT_EXPCNT => Counter::Export,
            op::S_WAITCNT_VSCNT => Counter::Store,
            other => Counter::ALL.into_iter().find(|counter| counter.wait_op() == other)?,
        };
        let known = inst.reg(0).is_none_or(|reg| reg == Reg::NULL);
        Some(if known { Wait::of_fields(&[(counter, bits)], target) } else { Wait::NONE })
    }

    /// The fewest instructions that wait for this, in llc's order.
    pub fn instructions(mut self, target: &Target) -> SmallVec<[Inst; 2]> {
        let mut insts = SmallVec::new();
        if target.major() < 12 {
            if !self.with(Counter::Store, Wait::ANY).is_none() {
                insts.push(Inst::with_imm(op::S_WAITCNT, self.encode(target).into()));
            }
            if self[Counter::Store] != Wait::ANY {
                let operands = [Reg::NULL.into(), i64::from(self[Counter::Store]).into()];
                insts.push(Inst::new(op::S_WAITCNT_VSCNT, Encoding::Native, operands));
            }
            return insts;
        }
        for (counter, op) in [(Counter::Load, op::S_WAIT_LOADCNT_DSCNT), (Counter::Store, op::S_WAIT_STORECNT_DSCNT)] {
            if self[counter] != Wait::ANY && self[Counter::Ds] != Wait::ANY {
                insts.push(Inst::with_imm(op, i64::from(self[counter]) << 8 | i64::from(self[Counter::Ds])));
                self = self.with(counter, Wait::ANY).with(Counter::Ds, Wait::ANY);
            }
        }
        insts.extend(self.counts().map(|(counter, count)| Inst::with_imm(counter.wait_op(), count.into())));
        insts
    }
}

impl Index<Counter> for Wait {
    type Output = u8;

    fn index(&self, counter: Counter) -> &u8 {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Wait {
    fn index_mut(&mut self, counter: Counter) -> &mut u8 {
        &mut self.0[counter as usize]
    }
}
