//! Which loads into LDS an LDS access may collide with.

use smallvec::SmallVec;
use wavelens_isa::{Class, Role, Target, op};

use super::bounds::{Bounds, Facts, Filling};
use crate::node::Node;

/// Some bytes of LDS for each lane.
#[derive(Clone, Copy, PartialEq)]
pub struct Stretch {
    start: Bounds,
    bytes: u32,
}

impl Stretch {
    fn new(address: Option<Bounds>, offset: i32, bytes: u32) -> Option<Stretch> {
        Some(Stretch { start: address?.plus(Bounds::exactly(offset as u32))?, bytes })
    }

    fn end(self) -> Option<u32> {
        self.start.high.checked_add(self.bytes)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Collision {
    Impossible,
    /// The code looks as though it fills one buffer while it uses another.
    Unlikely,
    Likely,
}

pub fn fills(node: &Node) -> bool {
    node.inst().is_lds_dma() && node.op != op::BUFFER_STORE_LDS_DWORD
}

/// What a whole wave's load writes.
pub fn filled(node: &Node, facts: &Facts, target: &Target) -> Option<Stretch> {
    let is_wide = ["x2", "x3", "x4", "b64", "b96", "b128"].iter().any(|size| node.op.name().ends_with(size));
    let bytes = target.wave_size() * if is_wide { 16 } else { 4 };
    Stretch::new(facts.of(wavelens_isa::Reg::M0), node.inst().modifiers.offset, bytes)
}

/// The one or two stretches of an access.
pub fn accessed(node: &Node, facts: &Facts) -> SmallVec<[Option<Stretch>; 2]> {
    let (inst, name) = (node.inst(), node.op.name());
    let address = inst.operand(Role::Address).filter(|_| node.is(Class::DS)).and_then(|it| facts.of(it.reg()?));
    let modifiers = &inst.modifiers;
    if !node.is(Class::TWO_OFFSETS) {
        let words = node.touches.iter().filter(|touch| touch.reg.is_vector()).map(|touch| touch.reg.width).max();
        return [Stretch::new(address, modifiers.offset, 4 * u32::from(words.unwrap_or(1)))].into_iter().collect();
    }
    let bytes = if name.ends_with("64") { 8 } else { 4 };
    let stride = if name.contains("stride64") { 64 * bytes } else { bytes };
    let offsets = [modifiers.offset, modifiers.offset1.into()];
    offsets.into_iter().map(|offset| Stretch::new(address, offset * stride, bytes as u32)).collect()
}

/// `None` is a stretch that could be anywhere.
pub fn collision(filled: Option<Stretch>, accessed: Option<Stretch>, facts: &Facts) -> Collision {
    // With no buffer filled yet, there is no other that the access could mean.
    let by_order = if facts.filling == Filling::Done { Collision::Unlikely } else { Collision::Likely };
    let Some((filled, accessed)) = filled.zip(accessed) else { return by_order };
    let is_apart = |(filled_end, accessed_end)| filled_end <= accessed.start.low || accessed_end <= filled.start.low;
    let starts_inside = accessed.start.low.wrapping_sub(filled.start.low) < filled.bytes;
    match filled.end().zip(accessed.end()) {
        Some(ends) if is_apart(ends) => Collision::Impossible,
        _ if filled.start.exact().is_none() && starts_inside => by_order,
        _ if starts_inside || filled.start.exact().and(accessed.start.exact()).is_some() => Collision::Likely,
        _ => Collision::Unlikely,
    }
}
