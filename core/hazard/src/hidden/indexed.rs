//! The registers that an instruction picks through M0.

use wavelens_isa::{Bank, Class, Reg, Role, op};

use super::bounds::{Bounds, Facts};
use crate::node::{Node, Touch};

/// No compiler indexes a longer array of registers.
const LONGEST_ARRAY: u32 = 32;

/// A bit for each of three sources, then one for the result, as `s_set_gpr_idx_on` has them.
fn relative_operands(node: &Node) -> u8 {
    match node.op {
        op::V_MOVRELS_B32 | op::S_MOVRELS_B32 | op::S_MOVRELS_B64 => 1,
        op::V_MOVRELD_B32 | op::S_MOVRELD_B32 | op::S_MOVRELD_B64 => 8,
        op::V_MOVRELSD_B32 | op::V_MOVRELSD_2_B32 | op::S_MOVRELSD_2_B32 | op::V_SWAPREL_B32 => 9,
        _ => 0,
    }
}

pub fn is_relative(node: &Node) -> bool {
    relative_operands(node) != 0
}

/// Each relative touch by its place among the node's touches, with the registers that it may stand for.
pub fn picked(node: &Node, facts: &Facts) -> Vec<(usize, Reg)> {
    let by_mode = node.is(Class::VALU) && !is_relative(node);
    let operands = if by_mode { facts.relative } else { relative_operands(node) };
    if operands == 0 {
        return Vec::new();
    }
    let has_two_indices = matches!(node.op, op::V_MOVRELSD_2_B32 | op::S_MOVRELSD_2_B32 | op::V_SWAPREL_B32);
    let pick = |(place, touch): (usize, &Touch)| {
        let is_result = touch.role? == Role::Dst && touch.operand == 0;
        let earlier = node.inst().typed_operands().take(touch.operand.into());
        let bit = if is_result { 3 } else { earlier.filter(|(_, spec)| spec.role == Role::Src).count() };
        let count = match touch.reg.bank {
            Bank::Vgpr => 256,
            Bank::Sgpr if node.is(Class::SALU) => 106,
            _ => return None,
        };
        let index = match facts.of(Reg::M0) {
            Some(m0) if has_two_indices => m0.exact().map(|m0| Bounds::exactly(m0 >> (16 * (bit / 3)) & 1023)),
            index => index.filter(|index| index.high < u32::MAX),
        };
        let Bounds { low, high } = index.unwrap_or(Bounds { low: 0, high: LONGEST_ARRAY - 1 });
        let first = low.checked_add(touch.reg.index.into()).filter(|&first| first < count)?;
        let width = ((high - low).min(LONGEST_ARRAY - 1) + u32::from(touch.reg.width)).min(count - first);
        (operands >> bit & 1 != 0).then_some((place, Reg { index: first as u16, width: width as u8, ..touch.reg }))
    };
    node.touches.iter().enumerate().filter_map(pick).collect()
}
