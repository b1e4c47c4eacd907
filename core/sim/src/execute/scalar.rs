//! The scalar ALU.

use super::Machine;
use crate::arithmetic::{self, Formula, Kind, Name};
use crate::wave::low_bits;
use wavelens_isa::{Class, Implicit, Inst, Op, Reg, Role};

#[derive(Clone, Copy)]
enum Work {
    Compute(Formula),
    Compare(u8),
    /// Combines the source with EXEC, and saves the old mask or the new one.
    Exec(Formula, bool),
}

#[derive(Clone, Copy)]
pub struct Operation {
    name: Name,
    work: Work,
}

impl Operation {
    pub fn of(op: Op) -> Option<Operation> {
        let name = Name::of(op.name().strip_prefix("s_")?);
        let formula = |stem| Name { stem, ..name }.formula();
        let work = match name.stem.rsplit_once('_') {
            Some(("cmp" | "cmpk", condition)) => Work::Compare(arithmetic::accepted_orders(condition)?),
            Some((stem, which @ ("saveexec" | "wrexec"))) => Work::Exec(formula(stem)?, which == "saveexec"),
            _ => Work::Compute(formula(if name.stem == "bfe" { "s_bfe" } else { name.stem })?),
        };
        Some(Operation { name, work })
    }
}

impl Machine<'_> {
    pub(super) fn scalar(&mut self, inst: &Inst, Operation { name, work }: Operation) {
        let (mut lane, mut count) = (self.lane_for(name, inst), 0);
        let relative =
            |reg: Reg, stem| if name.stem == stem { reg.part(self.wave.m0() as u16 & 255, reg.width) } else { reg };
        let result = inst.operand(Role::Dst).and_then(|operand| operand.reg()).map(|reg| relative(reg, "movreld"));
        for (operand, spec) in inst.typed_operands().filter(|(_, spec)| spec.role != Role::Dst) {
            let bits =
                operand.reg().map_or_else(|| self.read(operand, 0), |reg| self.wave.get(relative(reg, "movrels"), 0));
            lane.sources[count] = match spec.role {
                Role::Hex16 if name.ty.kind == Kind::Signed => bits as i16 as u64,
                Role::Hex16 => bits & 0xffff,
                _ => bits,
            };
            count += 1;
        }
        if let Some(reg) = result.filter(|_| inst.op.is(Class::TIED)) {
            lane.sources[count] = self.wave.get(reg, 0);
        }
        lane.flag = self.wave.scc();
        let width =
            low_bits(result.map_or(64, |reg| if reg == Reg::NULL { name.out.bits } else { u32::from(reg.width) * 32 }));
        let (value, scc) = match work {
            Work::Compare(accepted) => (0, arithmetic::compare(&lane, accepted)),
            Work::Exec(formula, saves_old) => {
                let exec = if name.ty.bits == 64 { Reg::EXEC } else { Reg::EXEC_LO };
                lane.sources[1] = self.wave.get(exec, 0);
                let new = formula(&mut lane) & width;
                self.wave.set(exec, 0, new);
                (if saves_old { lane.sources[1] } else { new }, new != 0)
            }
            Work::Compute(formula) => {
                let value = formula(&mut lane) & width;
                let scc = match name.stem {
                    "min" => arithmetic::compare(&lane, 1),
                    "max" => arithmetic::compare(&lane, 4),
                    stem if stem.contains("add") || stem.starts_with("sub") => lane.flag,
                    _ => value != 0,
                };
                (value, scc)
            }
        };
        result.into_iter().for_each(|reg| self.wave.set(reg, 0, value));
        if inst.op.info().writes.contains(Implicit::SCC) {
            self.wave.set(Reg::SCC, 0, scc.into());
        }
    }
}
