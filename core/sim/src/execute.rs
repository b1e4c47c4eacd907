//! Runs one instruction of a wave.

mod atomic;
mod control;
mod graphics;
mod lanes;
mod matrix;
mod scalar;
mod transfer;
mod vector;

use crate::arithmetic::{Lane, Name};
use crate::finding::{Done, Fault, Finding, FindingKind, fault};
use crate::flight::{Stream, Unfinished};
use crate::memory::Memory;
use crate::program::{Code, Decoded, Program};
use crate::trace::{Step, Trace};
use crate::wave::{State, Wave};
use smallvec::SmallVec;
use wavelens_isa::{Access, Class, Counter, Format, Inst, Operand, Reg, Role, Target, Value, Wait, op, print_reg};

/// How an instruction is carried out.
#[derive(Clone, Copy)]
pub enum Action {
    Scalar(scalar::Operation),
    Vector(vector::Operation),
    Transfer(transfer::Operation),
    Other(Handler),
}

type Handler = fn(&mut Machine, &Inst) -> Done;

/// A wave with what it runs in.
pub struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub memory: &'a mut Memory,
    pub wave: &'a mut Wave,
    pub trace: Option<&'a mut Trace>,
    /// The index of the instruction that is under way.
    pub current: usize,
}

fn unknown(machine: &mut Machine, inst: &Inst) -> Done {
    fault(
        FindingKind::UnknownInstruction,
        format!("the simulator does not know {}", inst.op.mnemonic(machine.target())),
    )
}

impl Action {
    fn of(inst: &Inst) -> Action {
        let special = control::handler(inst)
            .or_else(|| lanes::handler(inst))
            .or_else(|| graphics::handler(inst))
            .or_else(|| matrix::handler(inst));
        let by_name = || match inst.op {
            op if op.is(Class::SMEM | Class::VMEM | Class::DS) => transfer::Operation::of(op).map(Action::Transfer),
            op if op.is(Class::VALU) => vector::Operation::of(op).map(Action::Vector),
            op => scalar::Operation::of(op).map(Action::Scalar),
        };
        special.map(Action::Other).or_else(by_name).unwrap_or(Action::Other(unknown))
    }
}

fn decode(inst: &Inst, target: &Target) -> Decoded {
    let action = Action::of(inst);
    let mut accesses = inst.accesses(target).to_vec();
    // A load into half a register keeps the other half without reading it.
    accesses.retain(|access| access.written || !inst.op.is(Class::LOAD) || access.role != Some(Role::Dst));
    let (writes, reads): (Vec<_>, Vec<_>) = accesses.into_iter().partition(|access| access.written);
    let accesses = [reads, writes].concat();
    Decoded { actions: [action, inst.dual.as_deref().map_or(action, Action::of)], accesses }
}

impl<'a> Machine<'a> {
    fn target(&self) -> &'a Target {
        &self.program.target
    }

    fn code(&self) -> &'a Code<'a> {
        &self.program.code[self.current]
    }

    /// The bits of an operand, before its modifiers.
    #[inline]
    fn read(&self, operand: &Operand, lane: usize) -> u64 {
        match operand.value {
            Value::Reg(reg) => self.wave.get(reg, lane),
            Value::Imm(imm) => imm as u64,
            Value::Symbol { name, relocation, addend } => self.program.relocate(self.code(), name, relocation, addend),
            _ => 0,
        }
    }

    /// The operand with a role, or zero.
    fn read_role(&self, inst: &Inst, role: Role, lane: usize) -> u64 {
        inst.operand(role).map_or(0, |operand| self.read(operand, lane))
    }

    fn lane_for(&self, name: Name, inst: &Inst) -> Lane {
        let (clamp, omod, mode) = (inst.modifiers.clamp, inst.modifiers.omod, self.wave.word(Reg::MODE, 0, 0));
        Lane { sources: [0; 3], ty: name.ty, out: name.out, flag: false, clamp, omod, mode, extra: 0 }
    }

    /// Counts the current instruction as unfinished. Call it before the registers change.
    fn issue(&mut self, inst: &Inst, counter: Counter, stream: Stream, registers: SmallVec<[Reg; 2]>) {
        let old_value = registers.first().map_or(0, |&reg| self.wave.word(reg, 0, self.wave.first_lane()));
        let target = self.target();
        let number = self.trace.as_mut().map_or(0, |trace| trace.issue(counter, inst, target));
        self.wave.flight.issue(
            Unfinished { counter, stream, code: self.current, registers, old_value, number },
            counter.max(target),
        );
    }

    /// The counter that a target has for a kind of operation.
    fn counter(&self, wanted: Counter) -> Counter {
        match (wanted, self.target().major()) {
            (Counter::Km, ..12) => Counter::Ds,
            (Counter::Sample | Counter::Bvh, ..12) | (Counter::Store, ..10) => Counter::Load,
            _ => wanted,
        }
    }

    fn check_registers(&self, inst: &Inst, accesses: &[Access]) -> Done {
        let is_idle = self.wave.exec() == 0
            && !matches!(inst.op, op::V_READLANE_B32 | op::V_READFIRSTLANE_B32 | op::V_WRITELANE_B32);
        for access in accesses.iter().filter(|access| !(is_idle && access.reg.is_vector())) {
            let follows_in_order = |stream| match stream {
                Stream::VectorMemory => inst.op.is(Class::VMEM),
                Stream::Lds => inst.op.is(Class::DS),
                stream => stream == Stream::Parameters && inst.op.is(Class::LDSDIR),
            };
            let conflicts = |operation: &&Unfinished| {
                if access.written {
                    !follows_in_order(operation.stream)
                } else {
                    !matches!(operation.stream, Stream::Export(_))
                }
            };
            let Some(operation) = self.wave.flight.holding(access.reg).find(conflicts) else { continue };
            let (mut name, counter) = (String::new(), operation.counter.name(self.target()));
            print_reg(&mut name, access.reg);
            let (kind, message) = match operation.stream {
                Stream::Export(_) => (
                    FindingKind::EarlyWrite,
                    format!("{name} is overwritten while an export may still read it; wait on {counter}"),
                ),
                _ if access.written => (
                    FindingKind::EarlyWrite,
                    format!("{name} is written while a load may still overwrite it; wait on {counter}"),
                ),
                _ => (
                    FindingKind::StaleRead,
                    format!(
                        "{name} is read before its load is known to be done, and may still hold {:#x}; wait on {counter}",
                        operation.old_value
                    ),
                ),
            };
            return Err(Fault { kind, cause: Some(operation.code), message });
        }
        Ok(())
    }

    fn step(&mut self) -> Done {
        let code = self.code();
        let Some(inst) = code.item.map(|item| &item.inst) else { return self.run_off_the_end() };
        let Decoded { actions, accesses } = code.decoded.get_or_init(|| decode(inst, self.target()));
        self.wave.next += 1;
        self.wave.flight.finished.clear();
        if !self.wave.flight.is_empty() {
            let wait = match inst.op.format() {
                Format::Vinterp if inst.modifiers.wait_exp < 7 => {
                    Some(Wait::on(Counter::Export, inst.modifiers.wait_exp))
                }
                _ if inst.op == op::S_WAIT_IDLE => Some(Wait::all(self.target()).with(Counter::Store, 0)),
                _ => Wait::of(inst, self.target()),
            };
            wait.into_iter().flat_map(Wait::counts).for_each(|(counter, count)| self.wave.flight.wait(counter, count));
            self.check_registers(inst, accesses)?;
        }
        let lane = self.wave.first_lane();
        match (*actions, inst.dual.as_deref()) {
            ([Action::Vector(first), Action::Vector(second)], Some(dual)) => {
                self.vector_pair([(inst, first), (dual, second)])
            }
            ([Action::Vector(_), _], Some(dual)) => unknown(self, dual)?,
            ([Action::Vector(operation), _], _) => self.vector(inst, operation),
            ([Action::Scalar(operation), _], _) => self.scalar(inst, operation),
            ([Action::Transfer(operation), _], _) => self.transfer(inst, operation)?,
            ([Action::Other(handler), _], _) => handler(self, inst)?,
        }
        if let Some(trace) = self.trace.as_mut().filter(|_| inst.op.format() != Format::Pseudo) {
            let writes = accesses
                .iter()
                .filter(|access| access.written)
                .map(|access| (access.reg, self.wave.get(access.reg, lane)))
                .collect();
            let step = Step { at: code.location, cycle: 0, stall: 0, priority: self.wave.priority, writes };
            trace.record(step, inst, &self.program.target, accesses, &self.wave.flight.finished);
        }
        Ok(())
    }

    /// Runs until the wave ends, reaches a barrier, or has had its turn. Takes each step from `steps_left`.
    pub fn run(&mut self, turn: u64, steps_left: &mut u64) -> Result<(), Finding> {
        for _ in 0..turn {
            if self.wave.state != State::Running {
                break;
            }
            self.current = self.wave.next;
            let done = match steps_left.checked_sub(1) {
                Some(rest) => self.step().map(|()| *steps_left = rest),
                None => fault(FindingKind::StepLimit, "the wave has not ended, and may be in an endless loop".into()),
            };
            let location = |index: usize| self.program.code[index].location;
            done.map_err(|Fault { kind, cause, message }| Finding {
                kind,
                at: location(self.current),
                cause: cause.map(location),
                message,
            })?;
        }
        Ok(())
    }
}
