//! Reads and writes the element of a register tuple that a uniform index names.

use wavelens_isa::{Feature, op};
use wavelens_mir::{BlockId, Class, Inst, InstId, Opcode, Phys, Place, Probability, Sub, inst};

use crate::graph::Graph;
use crate::operands::first_lane;

pub fn expand(g: &mut Graph, id: InstId) {
    let old = g[id].clone();
    let (result, tuple, mut index, offset) = (old.defs[0], old.uses[0], old.uses[1], old.uses[2].imm().unwrap_or(0));
    if g.is_vector(&index) {
        index = first_lane(g, id, index);
    }
    let is_inside = (0..g.operand_class(&tuple).map_or(0, Class::dwords).into()).contains(&offset);
    let part = Sub::dword(if is_inside { offset as u32 } else { 0 });
    if !is_inside {
        index = g.compute(id, Class::S32, inst!(op::S_ADD_I32, [], index, offset));
    }
    let uses_m0 = g.target.has(Feature::Movrel);
    if uses_m0 {
        g.before(id, Inst::copy(Phys::M0, index));
    }
    let access = match old.uses.get(3) {
        None if uses_m0 => inst!(op::V_MOVRELS_B32, [result], tuple.part(part)).reading(tuple),
        None => inst!(Opcode::IndexedRead, [result], tuple, index, part),
        Some(&value) if uses_m0 => inst!(Opcode::IndexedWrite, [result], tuple.tied(), value, part),
        Some(&value) => inst!(Opcode::IndexedWrite, [result], tuple.tied(), value, part, index),
    };
    g.rewrite(id, access);
}

/// Gives an instruction a block of its own that may repeat. Returns the block before it, and that block.
pub fn isolate_in_loop(g: &mut Graph, id: InstId) -> (BlockId, BlockId) {
    let (top, rest) = (g.block_of(id), g.split_after(id));
    let body = g.new_block_after(top);
    g.move_to(id, Place::End(body));
    g.redirect_edge(top, rest, body);
    g.add_edge(body, body, Probability::HALF);
    g.add_edge(body, rest, Probability::HALF);
    (top, body)
}
