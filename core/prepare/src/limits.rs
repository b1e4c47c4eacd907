//! Refuses the shapes of function on which later passes would take minutes.

use crate::prelude::*;

const BLOCKS: usize = 65_536;
const LOOP_DEPTH: u32 = 256;
/// Edges that close a cycle at a block that is not its only entry.
const IRREDUCIBLE_EDGES: usize = 64;
const ARGUMENTS: usize = 512;

pub fn check(f: &Function) -> Result<(), Unsupported> {
    let refuse = |span, what: &str, limit: usize| {
        Err(Unsupported { message: format!("this has more {what} than the limit of {limit}"), span })
    };
    if f.params.len() > ARGUMENTS {
        return refuse(f.span, "parameters", ARGUMENTS);
    }
    if let Some(call) = f.all_insts().find(|&id| f[id].op == Opcode::Call && f[id].arguments().len() > ARGUMENTS) {
        return refuse(f[call].span, "arguments", ARGUMENTS);
    }
    let is_wide_atomic = |&id: &InstId| {
        matches!(f[id].op, Opcode::AtomicRmw(_) | Opcode::CmpXchg) && f.type_of(f[id].operand(1)).bits() > 64
    };
    if let Some(atomic) = f.all_insts().find(is_wide_atomic) {
        return refuse(f[atomic].span, "bits for an atomic operation", 64);
    }
    // Most functions have too few blocks to reach any of the rest.
    if f.block_capacity() <= IRREDUCIBLE_EDGES / 2 {
        return Ok(());
    }
    if f.blocks().count() > BLOCKS {
        return refuse(f.span, "blocks", BLOCKS);
    }
    let tree = Dominators::of(f);
    if graph::irreducible_edges(f, &tree) > IRREDUCIBLE_EDGES {
        return refuse(f.span, "edges that close irreducible cycles", IRREDUCIBLE_EDGES);
    }
    // Each header has two predecessors or more.
    let may_be_deep = f.blocks().filter(|&block| f.predecessors(block).nth(1).is_some()).count() > LOOP_DEPTH as usize;
    if may_be_deep && Loops::of(f, &tree).all.iter().any(|nest| nest.depth > LOOP_DEPTH) {
        return refuse(f.span, "loops inside each other", LOOP_DEPTH as usize);
    }
    Ok(())
}
