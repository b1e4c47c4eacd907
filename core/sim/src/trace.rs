//! A wave's timeline. Its cycles come from a simple model: one wave alone, and a fixed latency for each kind of work.

use crate::Location;
use wavelens_isa::{Access, Class, Counter, Inst, Reg, Target, op};

/// One instruction as it ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub at: Location,
    /// When it issued.
    pub cycle: u32,
    /// For how many cycles before that it could not.
    pub stall: u32,
    pub priority: u8,
    /// The registers that it wrote, each with the first 64 bits of the first active lane.
    pub writes: Vec<(Reg, u64)>,
}

/// A memory operation or export, which a counter counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    pub counter: Counter,
    /// The step that issued it.
    pub issued: u32,
    /// The step that proved it done, if any did.
    pub finished: Option<u32>,
    ready: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    pub steps: Vec<Step>,
    pub operations: Vec<Operation>,
    next_cycle: u32,
    /// By register unit: when the ALU's result can be used.
    ready: Vec<u32>,
}

fn latency(inst: &Inst, target: &Target) -> u32 {
    let rows = [
        (Class::SAMPLER, 400),
        (Class::VMEM, 300),
        (Class::SMEM, 40),
        (Class::DS | Class::LDSDIR, 30),
        (Class::EXPORT, 16),
    ];
    let alu = [
        (Class::MFMA | Class::WMMA, 32),
        (Class::DOUBLE, 20),
        (Class::TRANS, 10),
        (Class::VALU, if target.major() >= 10 { 5 } else { 4 }),
    ];
    rows.iter().chain(&alu).find(|row| inst.op.is(row.0)).map_or(1, |row| row.1)
}

impl Trace {
    /// Notes an operation of the step that is under way, and returns its number.
    pub(crate) fn issue(&mut self, counter: Counter, inst: &Inst, target: &Target) -> usize {
        let ready = self.next_cycle + latency(inst, target);
        self.operations.push(Operation { counter, issued: self.steps.len() as u32, finished: None, ready });
        self.operations.len() - 1
    }

    pub(crate) fn record(
        &mut self,
        mut step: Step,
        inst: &Inst,
        target: &Target,
        accesses: &[Access],
        finished: &[usize],
    ) {
        self.ready.resize(Reg::UNITS, 0);
        let operands = accesses.iter().filter(|access| !access.written).flat_map(|access| access.reg.units());
        step.cycle = operands.filter_map(|unit| self.ready.get(unit).copied()).fold(self.next_cycle, u32::max);
        for &number in finished {
            self.operations[number].finished = Some(self.steps.len() as u32);
            step.cycle = step.cycle.max(self.operations[number].ready);
        }
        step.stall = step.cycle - self.next_cycle;
        for unit in accesses
            .iter()
            .filter(|access| access.written && inst.op.is(Class::VALU))
            .flat_map(|access| access.reg.units())
        {
            self.ready.get_mut(unit).into_iter().for_each(|ready| *ready = step.cycle + latency(inst, target));
        }
        let slots = match inst.op {
            op::S_NOP => 1 + (inst.imm(0).unwrap_or(0) & 15) as u32,
            op::S_DELAY_ALU => 0,
            _ => 1 + u32::from(inst.op.is(Class::VALU) && target.is_wave64() && target.major() >= 10),
        };
        self.next_cycle = step.cycle + slots * if target.major() >= 10 { 1 } else { 4 };
        self.steps.push(step);
    }
}
