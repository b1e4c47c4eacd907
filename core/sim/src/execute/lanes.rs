//! Operations that move data between lanes.

use super::{Handler, Machine};
use crate::finding::Done;
use crate::flight::Stream;
use crate::wave::{MAX_LANES, lanes_of};
use wavelens_isa::{Counter, Dpp, Inst, op};

/// The lane from which DPP takes the first source: `Some(None)` for a zero, `None` if the lane writes nothing.
pub fn dpp_source(dpp: &Dpp, lane: usize, exec: u64, count: usize) -> Option<Option<usize>> {
    let (control, row, column) = (dpp.control as usize, lane & !15, lane & 15);
    let by = control & 15;
    let from = match control {
        _ if dpp.dpp8 => Some(lane & !7 | control >> (lane % 8 * 3) & 7),
        _ if dpp.row_mask >> (lane / 16) & 1 == 0 || dpp.bank_mask >> (column / 4) & 1 == 0 => return None,
        ..0x100 => Some(lane & !3 | control >> (lane % 4 * 2) & 3),
        0x100..0x110 => (column + by < 16).then_some(lane + by),
        0x110..0x120 => column.checked_sub(by).map(|column| row + column),
        0x120..0x130 => Some(row + (column + 16 - by) % 16),
        0x130 => Some(lane + 1),
        0x134 => Some((lane + 1) % count),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + count - 1) % count),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..0x160 => Some(row + by),
        _ => Some(lane ^ by),
    };
    let from = from.filter(|&from| from < count && (dpp.fetch_inactive || exec >> from & 1 != 0));
    (from.is_some() || dpp.bound_ctrl || dpp.dpp8).then_some(from)
}

fn swizzled(pattern: usize, lane: usize) -> usize {
    let mask = pattern & 31;
    match pattern {
        0xc000..0xe000 => {
            let by = if pattern >> 10 & 1 != 0 { 32 - (pattern >> 5 & 31) } else { pattern >> 5 & 31 };
            lane & (mask | 32) | (lane + by) & 31 & !mask
        }
        0xe000.. => lane & (mask | 32) | usize::from((lane as u8).reverse_bits() >> 3) >> mask.count_ones(),
        0x8000.. => lane & !3 | pattern >> (lane % 4 * 2) & 3,
        _ => lane & 32 | (lane & mask | pattern >> 5 & 31) ^ pattern >> 10 & 31,
    }
}

impl Machine<'_> {
    /// Gives each active lane of the first operand a value, after all have been computed.
    pub(super) fn fill(&mut self, inst: &Inst, value: &dyn Fn(&Machine, usize) -> Option<u64>) -> Done {
        let mut values = [None; MAX_LANES];
        lanes_of(self.wave.exec()).for_each(|lane| values[lane] = value(self, lane));
        for (lane, value) in values.into_iter().enumerate() {
            inst.reg(0).zip(value).into_iter().for_each(|(reg, value)| self.wave.set(reg, lane, value));
        }
        Ok(())
    }

    pub(super) fn operand(&self, inst: &Inst, index: usize, lane: usize) -> u64 {
        inst.operands.get(index).map_or(0, |operand| self.read(operand, lane))
    }

    fn if_active(&self, inst: &Inst, index: usize, lane: usize) -> Option<u64> {
        (self.wave.exec() >> lane & 1 != 0).then(|| self.operand(inst, index, lane))
    }

    fn one_lane(&mut self, inst: &Inst) -> Done {
        let lane = if inst.op == op::V_READFIRSTLANE_B32 {
            self.wave.first_lane()
        } else {
            self.operand(inst, 2, 0) as usize % self.wave.lanes
        };
        let value = self.operand(inst, 1, lane);
        inst.reg(0).into_iter().for_each(|reg| self.wave.set(reg, lane, value));
        Ok(())
    }

    fn permute_rows(&mut self, inst: &Inst) -> Done {
        let (name, op_sel) = (inst.op.name(), inst.modifiers.op_sel);
        self.fill(inst, &|m, lane| {
            let column = if name.contains("var") {
                m.operand(inst, 2, lane)
            } else {
                m.operand(inst, 2 + lane / 8 % 2, 0) >> (lane % 8 * 4)
            };
            let from = (lane & !15 | column as usize & 15) ^ if name.contains('x') { 16 } else { 0 };
            if op_sel & 1 != 0 {
                Some(m.operand(inst, 1, from))
            } else {
                m.if_active(inst, 1, from).or((op_sel & 2 != 0).then_some(0))
            }
        })
    }

    /// Exchanges each lane of the first operand with the lane `distance` below it of the second.
    fn swap(&mut self, inst: &Inst, distance: usize) -> Done {
        for (lane, (a, b)) in lanes_of(self.wave.exec())
            .filter(|lane| lane & distance == distance)
            .filter_map(|lane| Some((lane, inst.reg(0).zip(inst.reg(1))?)))
        {
            let (first, second) = (self.wave.get(a, lane), self.wave.get(b, lane - distance));
            self.wave.set(a, lane, second);
            self.wave.set(b, lane - distance, first);
        }
        Ok(())
    }

    fn through_lds(&mut self, inst: &Inst) -> Done {
        self.issue(inst, Counter::Ds, Stream::Lds, inst.reg(0).into_iter().collect());
        let (offset, reach) = (
            inst.modifiers.offset as usize,
            if matches!(self.target().major(), 10 | 11) { 32 } else { self.wave.lanes },
        );
        let addressed = |m: &Machine, lane: usize| {
            lane / reach * reach + (m.operand(inst, 1, lane) as usize).wrapping_add(offset) / 4 % reach
        };
        self.fill(inst, &|m, lane| {
            let value = match inst.op {
                op::DS_SWIZZLE_B32 => m.if_active(inst, 1, swizzled(offset & 0xffff, lane)),
                op::DS_PERMUTE_B32 => lanes_of(m.wave.exec())
                    .filter(|&from| addressed(m, from) == lane)
                    .last()
                    .map(|from| m.operand(inst, 2, from)),
                op::DS_BPERMUTE_B32 => m.if_active(inst, 2, addressed(m, lane)),
                _ => Some(m.operand(inst, 2, addressed(m, lane))),
            };
            value.or(Some(0))
        })
    }
}

pub fn handler(inst: &Inst) -> Option<Handler> {
    Some(match inst.op {
        op::V_READFIRSTLANE_B32 | op::V_READLANE_B32 | op::V_WRITELANE_B32 => |m, inst| m.one_lane(inst),
        op::V_PERMLANE16_B32 | op::V_PERMLANEX16_B32 | op::V_PERMLANE16_VAR_B32 | op::V_PERMLANEX16_VAR_B32 => {
            |m, inst| m.permute_rows(inst)
        }
        op::V_PERMLANE64_B32 => {
            |m, inst| m.fill(inst, &|m, lane| (m.wave.lanes == 64).then(|| m.operand(inst, 1, lane ^ 32)))
        }
        op::V_SWAP_B32 | op::V_SWAP_B16 => |m, inst| m.swap(inst, 0),
        op::V_PERMLANE16_SWAP_B32 => |m, inst| m.swap(inst, 16),
        op::V_PERMLANE32_SWAP_B32 => |m, inst| m.swap(inst, 32),
        op::DS_SWIZZLE_B32 | op::DS_PERMUTE_B32 | op::DS_BPERMUTE_B32 | op::DS_BPERMUTE_FI_B32 => {
            |m, inst| m.through_lds(inst)
        }
        _ => return None,
    })
}
