//! Generic intrinsics on the state of the wave: traps, clocks, named registers and the floating-point environment.

use wavelens_isa::{Feature, Os, op};
use wavelens_mir::{Class, Input, Inst, Opcode, Phys, inst};

use super::*;
use crate::build::arguments::first_lane;

const fn field(register: u32, offset: u32, width: u32) -> u32 {
    register | offset << 6 | (width - 1) << 11
}

const MODE: u32 = 1;
const TRAP_STATUS: u32 = 3;
const ROUNDING: u32 = field(MODE, 0, 4);

/// Each pair of hardware rounding modes, for floats and for doubles, has a number in C's `FLT_ROUNDS`: the standard
/// one if they agree, and else one from 8 on. The entry for each hardware value, less 4 for the latter kind.
fn rounding_numbers() -> [u64; 16] {
    let mut next = 4..;
    let mut numbers = [0; 16];
    for (single, double) in (0..4).flat_map(|single| (0..4).map(move |double| (single, double))) {
        numbers[single | double << 2] =
            if single == double { (single as u64 + 1) % 4 } else { next.next().unwrap_or(0) };
    }
    numbers
}

fn nibbles(entries: impl Iterator<Item = (u64, u64)>) -> u64 {
    entries.map(|(position, value)| value << (4 * position)).sum()
}

impl<'d> Builder<'_, '_, 'd> {
    fn get_register(&self, field: u32) -> V<'d> {
        self.read_state(inst!(op::S_GETREG_B32, [out(0)], field), I32, &[])
    }

    pub(super) fn mode(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (dag, ty, generation) = (self.dag, call.ty, self.env.generation);
        let (mode_bits, has_handler) = (if generation >= 9 { 24 } else { 19 }, self.env.target.os == Os::AmdHsa);
        let scale = if self.env.target.uses_flat_scratch() { 0 } else { self.env.target.wave_size().ilog2() };
        self.divergent = false;
        one(match if call.name == "ubsantrap" { "trap" } else { call.name } {
            "trap" if has_handler && generation < 9 => {
                let queue = match self.s.module.flag("amdhsa_code_object_version") {
                    Some(..500) => self.input(Input::QueuePointer),
                    _ => {
                        let address = self.implicit_arguments().offset_by(200);
                        self.load_constant(I64, address, 8)
                    }
                };
                self.perform(
                    [Inst::copy(Phys::sgprs(0, 2), arg(0)), inst!(op::S_TRAP, [], 2).reading(Phys::sgprs(0, 2))],
                    &[queue],
                )
            }
            "trap" if has_handler && self.env.has(Feature::PrivEnabledTrap2NopBug) => {
                self.perform([inst!(Opcode::Early(wavelens_mir::Early::SimulatedTrap), [])], &[])
            }
            "trap" if has_handler => self.perform([inst!(op::S_TRAP, [], 2)], &[]),
            "trap" => self.perform([inst!(Opcode::Early(wavelens_mir::Early::EndingTrap), [])], &[]),
            "debugtrap" => self.perform(has_handler.then(|| inst!(op::S_TRAP, [], 3)), &[]),
            "readcyclecounter" if self.env.has(Feature::Gfx103Insts) => {
                self.get_register(field(29, 0, 20)).pair(dag.i32(0))
            }
            "readcyclecounter" => self.read_state(inst!(op::S_MEMTIME, [out(0)]), ty, &[]),
            "readsteadycounter" if generation >= 11 => {
                self.read_state(inst!(op::S_SENDMSG_RTN_B64, [out(0)], 131), ty, &[])
            }
            "readsteadycounter" => self.read_state(inst!(op::S_MEMREALTIME, [out(0)]), ty, &[]),
            "read_register" | "read_volatile_register" | "write_register" => {
                let reg = self.register_named(self.metadata_text(call.inst.operand(0)).unwrap_or_default())?;
                match call.args.first().map_or(ty, |value| value.ty()) {
                    used if used.dwords() != reg.dwords() => return Err(format!("this register does not hold {used}")),
                    _ if ty == VOID => self.perform([Inst::copy(reg, arg(0))], &call.args),
                    _ => self.read_state(Inst::copy(out(0), reg), ty, &[]),
                }
            }
            "stacksave" => self.read_state(Inst::copy(out(0), Phys::STACK_POINTER), I32, &[]).srl(scale),
            "stackrestore" if call.arg(0)?.ty() == I32 => {
                self.perform([Inst::copy(Phys::STACK_POINTER, arg(0))], &[first_lane(call.arg(0)?).shl(scale)])
            }
            "returnaddress" if self.env.is_entry || call.flag(0)? => dag.int(ty, 0),
            "returnaddress" => {
                let address = self.s.live_in(Phys::RETURN_ADDRESS);
                dag.machine(Inst::copy(out(0), address), Class::S64, I64, &[], Some(false))
            }
            "get.fpmode" => self.get_register(field(MODE, 0, mode_bits)).and(low_bits(mode_bits) & 0x87_f3ff).zext(ty),
            "set.fpmode" => self.set_register(field(MODE, 0, mode_bits), first_lane(call.arg(0)?.any(I32))),
            "get.fpenv" => self.get_register(field(MODE, 0, 23)).pair(self.get_register(field(TRAP_STATUS, 0, 5))),
            "set.fpenv" if call.arg(0)?.ty() == I64 => {
                self.set_register(field(MODE, 0, 23), first_lane(call.arg(0)?.dword(0)));
                self.set_register(field(TRAP_STATUS, 0, 5), first_lane(call.arg(0)?.dword(1)))
            }
            "get.rounding" => {
                let table = dag.int(I64, nibbles((0..).zip(rounding_numbers())));
                let entry = table.srl(self.get_register(ROUNDING).shl(2)).any(I32).and(15);
                entry.cmp(Cc::ULT, 4).select(entry, entry.plus(4))
            }
            "set.rounding" if call.arg(0)?.ty() == I32 => {
                let (number, table) = (call.arg(0)?, nibbles(rounding_numbers().into_iter().zip(0..)));
                let hardware = match number.k() {
                    Some(number) => {
                        dag.i32((table >> (4 * if number < 4 { number } else { (number - 4).min(15) }) & 15) as u32)
                    }
                    None if number.active_bits() <= 2 => first_lane(dag.i32(table as u16 as u32).srl(number.shl(2))),
                    None => first_lane(dag.int(I64, table).srl(number.umin(number.minus(4)).shl(2)).any(I32)),
                };
                self.set_register(ROUNDING, hardware)
            }
            _ => return Ok(None),
        })
    }
}
