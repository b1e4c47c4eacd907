//! Drops a scalar move of a constant that its register already holds on every path.

use wavelens_mir::analysis::reverse_post_order;
use wavelens_mir::{Bank, Function, Phys, Value};

use crate::live::phys_writes;

pub fn run(f: &mut Function) {
    let mut at_end: Vec<Vec<(Phys, Value)>> = vec![Vec::new(); f.block_capacity()];
    for block in reverse_post_order(f) {
        let mut sources = f[block].predecessors.iter().map(|from| &at_end[from.index()]);
        let mut known = sources.next().cloned().unwrap_or_default();
        sources.for_each(|other| known.retain(|entry| other.contains(entry)));
        for id in f.inst_list(block) {
            let inst = &f[id];
            let is_constant = inst.is_move_immediate() && inst.implicit.is_empty();
            let entry = is_constant
                .then(|| Some((inst.defs[0].phys()?, inst.uses[0].value)))
                .flatten()
                .filter(|(reg, _)| reg.bank() == Bank::Sgpr);
            if entry.is_some_and(|entry| known.contains(&entry)) {
                f.remove(id);
                continue;
            }
            if !known.is_empty() {
                phys_writes(f, inst).for_each(|reg| known.retain(|(held, _)| !held.overlaps(reg)));
                if let wavelens_mir::Opcode::Call(call) = inst.opcode {
                    known.retain(|&(held, _)| !f.info.calls[call.0 as usize].clobbers.overlaps(held));
                }
            }
            known.extend(entry);
        }
        at_end[block.index()] = known;
    }
}
