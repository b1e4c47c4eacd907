//! Branches, calls, barriers, messages and hardware registers.

use super::{Handler, Machine};
use crate::finding::{Done, FindingKind, fault};
use crate::flight::Stream;
use crate::memory::{LDS_APERTURE, SCRATCH_APERTURE};
use crate::wave::{Event, RETURN_ADDRESS, State, low_bits};
use wavelens_isa::{Class, Counter, Format, Hwreg, Inst, Jump, Message, Reg, Role, op};

/// The hardware register that holds the top 16 bits of both apertures.
const MEMORY_BASES: u8 = 15;

fn number(inst: &Inst) -> u32 {
    inst.operands.iter().find_map(|operand| operand.imm()).unwrap_or(0) as u32
}

impl Machine<'_> {
    pub(super) fn run_off_the_end(&mut self) -> Done {
        // A fragment has no end, and a trial may be of one.
        self.wave.state = State::Ended;
        if self.memory.seed.is_some() {
            Ok(())
        } else {
            fault(FindingKind::LostControl, "control runs off the end of the function".into())
        }
    }

    fn branch(&mut self, inst: &Inst) -> Done {
        let is_taken = match inst.op {
            op::S_CBRANCH_SCC0 | op::S_CBRANCH_SCC1 => self.wave.scc() == (inst.op == op::S_CBRANCH_SCC1),
            op::S_CBRANCH_VCCZ | op::S_CBRANCH_VCCNZ => (self.wave.vcc() == 0) == (inst.op == op::S_CBRANCH_VCCZ),
            op::S_CBRANCH_EXECZ | op::S_CBRANCH_EXECNZ => (self.wave.exec() == 0) == (inst.op == op::S_CBRANCH_EXECZ),
            op => op == op::S_BRANCH || op == op::S_CALL_B64,
        };
        self.save_return_address(inst);
        match inst.operand(Role::Label).and_then(|label| self.program.destination(self.code(), label.value)) {
            _ if !is_taken => {}
            Some(next) => self.wave.next = next,
            None => return fault(FindingKind::LostControl, "the branch leads to no instruction".into()),
        }
        Ok(())
    }

    fn save_return_address(&mut self, inst: &Inst) {
        if let Some(reg) = inst.operand(Role::Dst).and_then(|operand| operand.reg()) {
            self.wave.set(reg, 0, self.code().address + 4);
        }
    }

    fn jump(&mut self, inst: &Inst) -> Done {
        let (address, code) = (self.read_role(inst, Role::Src, 0), self.code());
        self.save_return_address(inst);
        match (code.item.map(|item| item.jump), self.program.index_at(address)) {
            (Some(Jump::Block(block)), _) => self.wave.next = self.program.block_start(code.location.function, block),
            (_, Some(next)) => self.wave.next = next,
            _ if address == RETURN_ADDRESS => self.wave.state = State::Ended,
            _ if self.memory.seed.is_none() => {
                return fault(FindingKind::LostControl, format!("the listing has no code at address {address:#x}"));
            }
            _ => {
                self.wave.events.push(Event::Call(address));
                // A callee starts by waiting for everything.
                Counter::ALL.into_iter().for_each(|counter| self.wave.flight.wait(counter, 0));
                self.wave.state = if inst.op == op::S_SETPC_B64 { State::Ended } else { State::Running };
            }
        }
        Ok(())
    }

    fn set_mode(&mut self, offset: u8, size: u8, value: u64) -> Done {
        let mask = low_bits(size.into()) << offset;
        self.wave.set(Reg::MODE, 0, self.wave.get(Reg::MODE, 0) & !mask | value << offset & mask);
        Ok(())
    }

    fn hardware_register(&mut self, inst: &Inst) -> Done {
        let Hwreg { id, offset, size } = Hwreg::decode(self.read_role(inst, Role::Hwreg, 0) as u16);
        let whole = match id {
            Hwreg::MODE if inst.op != op::S_GETREG_B32 => {
                return self.set_mode(offset, size, self.read(&inst.operands[1], 0));
            }
            Hwreg::MODE => self.wave.get(Reg::MODE, 0),
            MEMORY_BASES => LDS_APERTURE >> 32 | SCRATCH_APERTURE >> 48,
            _ => 0,
        };
        inst.reg(0).into_iter().for_each(|reg| self.wave.set(reg, 0, whole >> offset & low_bits(size.into())));
        Ok(())
    }

    /// Clocks stand still and questions to the system are answered with zero, so that runs repeat.
    fn message(&mut self, inst: &Inst) -> Done {
        self.issue(inst, self.counter(Counter::Km), Stream::Unordered, inst.reg(0).into_iter().collect());
        match inst.reg(0) {
            Some(reg) => self.wave.set(reg, 0, 0),
            None if self.target().major() >= 11 && number(inst) == Message::DEALLOC_VGPRS.into() => {}
            None => self.wave.events.push(Event::Message(number(inst) as u16)),
        }
        Ok(())
    }

    fn enter(&mut self, state: State) -> Done {
        self.wave.state = state;
        Ok(())
    }
}

fn has_no_effect(inst: &Inst) -> bool {
    const STEMS: &str = "nop clause delay_alu sleep wait cache _inv _wb prefetch perflevel ttracedata wakeup version barrier_signal \
        code_end pipeflush clrexcp atc_probe set_inst gws";
    inst.op.format() == Format::Pseudo || STEMS.split(' ').any(|stem| inst.op.name().contains(stem))
}

pub fn handler(inst: &Inst) -> Option<Handler> {
    Some(match inst.op {
        op::S_ENDPGM | op::S_ENDPGM_SAVED | op::S_ENDPGM_ORDERED_PS_DONE | op::RETURN_TO_EPILOG => {
            |m, _| m.enter(State::Ended)
        }
        op::S_BARRIER | op::S_BARRIER_WAIT => |m, _| m.enter(State::AtBarrier),
        op if op.is(Class::BRANCH) || op == op::S_CALL_B64 => |m, inst| m.branch(inst),
        op::S_SETPC_B64 | op::S_SWAPPC_B64 => |m, inst| m.jump(inst),
        op::S_GETPC_B64 => |m, inst| {
            m.save_return_address(inst);
            Ok(())
        },
        op::S_SETPRIO => |m, inst| {
            m.wave.priority = number(inst) as u8 & 3;
            Ok(())
        },
        op::S_SET_GPR_IDX_ON | op::S_SET_GPR_IDX_OFF | op::S_SET_GPR_IDX_IDX | op::S_SET_GPR_IDX_MODE => |m, inst| {
            if let Some(index) = inst.operand(Role::Src) {
                m.wave.set(Reg::M0, 0, m.read(index, 0) & 255);
            }
            if inst.op != op::S_SET_GPR_IDX_IDX {
                m.wave.indexed_operands = m.read_role(inst, Role::GprIndexMode, 0) as u8;
            }
            Ok(())
        },
        op::S_ROUND_MODE => |m, inst| m.set_mode(0, 4, number(inst).into()),
        op::S_DENORM_MODE => |m, inst| m.set_mode(4, 4, number(inst).into()),
        op::S_GETREG_B32 | op::S_SETREG_B32 | op::S_SETREG_IMM32_B32 => |m, inst| m.hardware_register(inst),
        op::S_SENDMSG
        | op::S_SENDMSGHALT
        | op::S_SENDMSG_RTN_B32
        | op::S_SENDMSG_RTN_B64
        | op::S_MEMTIME
        | op::S_MEMREALTIME => |m, inst| m.message(inst),
        op::S_TRAP | op::S_SETHALT | op::V_ILLEGAL => {
            |_, _| fault(FindingKind::Trap, "the program stops itself".into())
        }
        _ if inst.op.is(Class::VMEM) && has_no_effect(inst) => |m, inst| {
            // Cache control is counted, and llc's counts include it.
            let counter =
                if inst.op.name().contains("_wb") && m.target().major() >= 12 { Counter::Store } else { Counter::Load };
            if m.target().major() >= 12 || m.target().major() < 10 {
                m.issue(inst, counter, Stream::VectorMemory, Default::default());
            }
            Ok(())
        },
        _ if has_no_effect(inst) => |_, _| Ok(()),
        _ => return None,
    })
}
