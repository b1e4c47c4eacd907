//! Replaces each phi by copies through a new register.

use wavelens_mir::analysis::Loops;
use wavelens_mir::{BlockId, Function, Inst, InstFlags, InstId, Opcode, Operand, Phys, Place, VReg, inst};

use crate::flow::branches;
use crate::live::Liveness;
use crate::sort::Sort;
use crate::wave::Wave;

/// Whether it sets up EXEC for its block, so that code added at the block's start must come after it.
pub fn is_prologue(inst: &Inst) -> bool {
    !inst.is_terminator() && !inst.is_copy() && inst.writes_reg(Phys::EXEC)
}

pub fn run(f: &mut Function) {
    let blocks: Vec<BlockId> = f.blocks().filter(|&block| f.phis(block).next().is_some()).collect();
    if blocks.is_empty() {
        return;
    }
    for (from, to) in edges_to_split(f, &blocks) {
        branches::split_edge(f, from, to);
    }
    for block in blocks {
        let phis: Vec<InstId> = f.phis(block).collect();
        let is_head = |id: &InstId| f[*id].opcode == Opcode::Phi || is_prologue(&f[*id]);
        let prologue: Vec<InstId> = f.insts(block).take_while(is_head).skip(phis.len()).collect();
        let mut body = f.insts(block).find(|id| !is_head(id)).map_or(Place::End(block), Place::Before);
        let shares = f[block].predecessors.iter().all(|&from| f.successors(from).len() > 1);
        let mut lowered: Vec<(InstId, VReg)> = Vec::new();
        for &id in &phis {
            let Some(result) = f[id].result() else { continue };
            let twin = lowered.iter().find(|(other, _)| f[*other].uses == f[id].uses).map(|&(_, reg)| reg);
            let incoming = twin.unwrap_or_else(|| f.new_vreg(f[result].class));
            let copy = Inst::copy(result, incoming).at(f[id].span);
            // llc puts the last phi's copy just before its first reader.
            let is_last = prologue.is_empty() && twin.is_none() && id == phis[phis.len() - 1];
            let reach = if is_last { usize::MAX } else { prologue.len() };
            let mut later = f.following(id).filter(|&id| f[id].opcode != Opcode::Phi).take(reach);
            let reader = later.find(|&id| f[id].reads_reg(result));
            drop(later);
            match reader.map(|reader| f.first_terminator(block).filter(|_| f[reader].is_terminator()).unwrap_or(reader))
            {
                Some(reader) => _ = f.insert(Place::Before(reader), copy),
                None => body = Place::Before(f.insert(body, copy)),
            }
            f.remove(id);
            if twin.is_none() {
                let mut inputs: Vec<(Operand, BlockId)> = f[id].phi_inputs().collect();
                inputs.order_by_key(|&(_, from)| from);
                inputs.dedup_by_key(|&mut (_, from)| from);
                inputs.into_iter().for_each(|(value, from)| copy_out(f, id, incoming, value, from));
                lowered.extend(shares.then_some((id, incoming)));
            }
        }
    }
}

fn copy_out(f: &mut Function, phi: InstId, incoming: VReg, value: Operand, from: BlockId) {
    let terminators = || f.insts_reversed(from).take_while(|&id| f[id].is_terminator());
    let (place, copy) = match terminators().find(|&id| value.vreg().is_some() && f[id].result() == value.vreg()) {
        _ if value.is_undef() => (f.before_terminators(from), inst!(Opcode::ImplicitDef, [incoming])),
        Some(def) => {
            (Place::After(def), inst!(Wave::of(f).mov, [incoming], value.plain()).flagged(InstFlags::TERMINATOR))
        }
        None => (f.before_terminators(from), Inst::copy(incoming, value.plain())),
    };
    f.insert(place, copy.at(f[phi].span));
}

/// The critical edges on which a copy would overlap its source, or would run in a loop that the edge leaves.
fn edges_to_split(f: &Function, blocks: &[BlockId]) -> Vec<(BlockId, BlockId)> {
    let mut edges = Vec::new();
    let mut analyses = None;
    for &block in blocks {
        let first = edges.len();
        for (value, from) in f.phis(block).flat_map(|id| f[id].phi_inputs()) {
            let Some(reg) = value.vreg() else { continue };
            let is_critical = from != block && f.successors(from).len() > 1;
            if !is_critical || edges[first..].contains(&(from, block)) || branches::analyse(f, from).is_none() {
                continue;
            }
            let (live, loops) = analyses.get_or_insert_with(|| (Liveness::new(f), Loops::of(f)));
            let (ours, theirs) = (loops.innermost(block), loops.innermost(from));
            if (loops.is_header(block) && ours == theirs) || !f.successors(from).any(|to| live.is_live_in(f, reg, to)) {
                continue;
            }
            if !live.is_live_in(f, reg, block) || theirs.is_some_and(|id| !loops.contains(id, block)) {
                edges.push((from, block));
            }
        }
    }
    edges
}
