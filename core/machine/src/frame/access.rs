//! Loads and stores of whole registers at a fixed place in the frame.

use wavelens_isa::{Feature, Target, op};
use wavelens_mir::{Bank, FrameId, Function, Inst, InstFlags, Memory, MemoryFlags, Object, Operand, Phys, inst, space};

use crate::registers;

/// Whether an access to scratch memory can hold this offset.
pub fn fits(target: &Target, offset: i64) -> bool {
    let bits = match target.major() {
        12.. => 23,
        10 if target.uses_flat_scratch() => 11,
        _ => 12,
    };
    (0..1 << bits).contains(&offset)
}

/// Whether a scratch instruction may have neither a vector nor a scalar address.
pub fn may_omit_address(target: &Target) -> bool {
    target.has(Feature::Gfx103Insts) || target.has(Feature::Gfx940Insts)
}

pub struct Transfer {
    pub reg: Phys,
    pub is_store: bool,
    pub slot: FrameId,
    pub offset: u32,
    pub base: Option<Phys>,
}

impl Transfer {
    pub fn needs_spare_sgpr(&self, f: &Function) -> bool {
        let last = self.offset + 4 * self.reg.dwords() - 4;
        !fits(&f.target, last.into())
            || (self.base.is_none() && f.target.uses_flat_scratch() && !may_omit_address(&f.target))
    }

    /// `spare` takes the address if the offset is too large. An AGPR goes through `relay` where memory cannot reach it.
    pub fn code(&self, f: &Function, spare: Option<Phys>, relay: Option<Phys>) -> Vec<Inst> {
        let (mut code, mut base, mut offset) = (Vec::new(), self.base, self.offset);
        if let Some(spare) = spare {
            let distance = std::mem::take(&mut offset) * super::scale(f);
            code.push(
                base.map_or(inst!(op::S_MOV_B32, [spare], distance), |base| {
                    inst!(op::S_ADD_I32, [spare], base, distance)
                }),
            );
            base = Some(spare);
        }
        let relay = relay.filter(|_| self.reg.bank() == Bank::Agpr);
        let step = if f.target.uses_flat_scratch() && relay.is_none() { 4 } else { 1 };
        for first in (0..self.reg.dwords()).step_by(step) {
            let count = (self.reg.dwords() - first).min(step as u32);
            let part = self.reg.part(wavelens_mir::Sub::dwords(first, count));
            let data = relay.unwrap_or(part);
            let stores = [op::SCRATCH_STORE_B32, op::SCRATCH_STORE_B64, op::SCRATCH_STORE_B96, op::SCRATCH_STORE_B128];
            let loads = [op::SCRATCH_LOAD_B32, op::SCRATCH_LOAD_B64, op::SCRATCH_LOAD_B96, op::SCRATCH_LOAD_B128];
            let (off, index) = (Operand::OFF, count as usize - 1);
            let access = match (registers::scratch_descriptor(f), self.is_store) {
                (None, true) => inst!(stores[index], [], off, data, base.map_or(off, Operand::from)),
                (None, false) => inst!(loads[index], [data], off, base.map_or(off, Operand::from)),
                (Some(descriptor), is_store) => {
                    let descriptor = if f.info.convention.is_entry() { Phys::SCRATCH_RSRC } else { descriptor };
                    let base = base.map_or(0.into(), Operand::from);
                    if is_store {
                        inst!(op::BUFFER_STORE_B32, [], data, off, descriptor, base)
                    } else {
                        inst!(op::BUFFER_LOAD_B32, [data], off, descriptor, base)
                    }
                }
            };
            let direction = if self.is_store { MemoryFlags::STORE } else { MemoryFlags::LOAD };
            let place =
                Memory { object: Object::Frame(self.slot), ..Memory::new(direction, space::PRIVATE, 4 * count, 4) };
            code.extend(relay.filter(|_| self.is_store).map(|relay| inst!(op::V_ACCVGPR_READ_B32, [relay], part)));
            code.push(
                access
                    .modified(|modifiers| modifiers.offset = (offset + 4 * first) as i32)
                    .accessing(place)
                    .flagged(InstFlags::FRAME),
            );
            code.extend(relay.filter(|_| !self.is_store).map(|relay| inst!(op::V_ACCVGPR_WRITE_B32, [part], relay)));
        }
        code
    }
}
