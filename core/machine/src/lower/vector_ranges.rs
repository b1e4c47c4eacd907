//! Shortens the live ranges of vector registers over divergent control flow.
//!
//! A value that only the `else` side reads looks live through the `then` side, which runs first. But the two sides
//! use different lanes, so a phi with an undefined input frees its register there. The same holds between the rounds
//! of a waterfall loop.

use wavelens_mir::analysis::{Dominators, Loops};
use wavelens_mir::{BlockId, Function, Inst, InstId, Opcode, Operand, VReg};

use crate::live::Liveness;

/// A register to be read through a new phi in `join`, which takes it only from `origin`.
struct Cut {
    reg: VReg,
    join: BlockId,
    origin: BlockId,
    readers: Vec<InstId>,
}

fn terminator(f: &Function, block: BlockId, opcode: Opcode) -> Option<BlockId> {
    let mut terminators = f.insts_reversed(block).take_while(|&id| f[id].is_terminator());
    terminators.find(|&id| f[id].opcode == opcode).and_then(|id| f[id].target())
}

/// The blocks that lead to `end` without passing `stop`.
fn region_before(f: &Function, end: BlockId, stop: BlockId) -> Vec<BlockId> {
    let mut seen = rustc_hash::FxHashSet::from_iter([stop]);
    let (mut blocks, mut next, mut block) = (Vec::new(), 0, Some(end));
    while let Some(current) = block {
        blocks.extend(f[current].predecessors.iter().filter(|&&from| seen.insert(from)));
        (block, next) = (blocks.get(next).copied(), next + 1);
    }
    blocks
}

fn vector_reads(f: &Function, ids: impl Iterator<Item = InstId>) -> Vec<VReg> {
    let mut seen = rustc_hash::FxHashSet::default();
    let operands = ids.flat_map(|id| f[id].all_uses()).filter(|operand| !operand.is_undef());
    operands.filter_map(Operand::vreg).filter(|&reg| f[reg].class.is_vector() && seen.insert(reg)).collect()
}

pub fn run(f: &mut Function) {
    let is_wanted =
        |block| terminator(f, block, Opcode::Else).or(terminator(f, block, Opcode::WaterfallLoop)).is_some();
    if !f.blocks().any(is_wanted) {
        return;
    }
    let dominators = Dominators::new(f);
    let loops = Loops::new(f, &dominators);
    let mut live = Liveness::new(f);

    for block in f.block_list() {
        let sides = terminator(f, block, Opcode::If)
            .and_then(|flow| Some((flow, terminator(f, flow, Opcode::Else)?)))
            .filter(|&(flow, end)| dominators.dominates(block, flow) && dominators.dominates(flow, end));
        let header = terminator(f, block, Opcode::WaterfallLoop);
        let cuts = match (sides, header) {
            (Some((flow, end)), _) => else_cuts(f, &mut live, &loops, block, flow, end),
            (_, Some(header)) => waterfall_cuts(f, &mut live, header, block),
            _ => continue,
        };
        for Cut { reg, join, origin, readers } in cuts {
            let (renamed, nothing) = (f.new_vreg(f[reg].class), f.new_vreg(f[reg].class));
            for id in readers {
                let is_outside =
                    |index: usize| f[id].uses.get(index + 1).is_some_and(|from| from.block() == Some(origin));
                let kept: Vec<bool> = (0..f[id].uses.len()).map(is_outside).collect();
                for (index, operand) in f[id].all_uses_mut().enumerate() {
                    if operand.vreg() == Some(reg) && kept.get(index) != Some(&true) {
                        operand.substitute(renamed.into(), wavelens_mir::Sub::WHOLE);
                    }
                }
                live.note(renamed, id);
                if !f[id].reads_reg(reg) {
                    live.forget(reg, id);
                }
            }
            let value = |from| if from == origin { reg.into() } else { Operand::from(nothing).undef() };
            let phi = Inst::phi(renamed, f[join].predecessors.iter().map(|&from| (value(from), from)));
            let phi = f.insert(f.after_phis(join), phi);
            live.slots.adopt(f, phi);
            [reg, renamed, nothing].into_iter().for_each(|named| live.note(named, phi));
            live.invalidate(reg);
        }
    }
}

fn else_cuts(f: &Function, live: &mut Liveness, loops: &Loops, head: BlockId, flow: BlockId, end: BlockId) -> Vec<Cut> {
    let region = region_before(f, end, flow);
    let insts = || region.iter().flat_map(|&block| f.insts(block)).chain(f.phis(end));
    let members: rustc_hash::FxHashSet<BlockId> = region.iter().copied().chain([end]).collect();
    let mut cuts = Vec::new();
    for reg in vector_reads(f, insts()) {
        let Some(def) = live.defs(f, reg).next().map(|id| f.block_of(id)) else {
            continue;
        };
        let comes_from_above = def == head || live.is_live_in(f, reg, head);
        if !comes_from_above || loops.innermost(def) != loops.innermost(head) || live.is_live_in(f, reg, end) {
            continue;
        }
        let passes_then = live.readers(f, reg).any(|id| {
            let block = f.block_of(id);
            let mut sources = f[id].phi_inputs().filter(|(value, _)| value.vreg() == Some(reg)).map(|(_, from)| from);
            match f[id].opcode {
                Opcode::Phi => sources.any(|from| (block == flow && from != head) || (block == end && from == flow)),
                _ => block == flow,
            }
        });
        if !passes_then {
            let is_inside = |id: &InstId| members.contains(&f.block_of(*id));
            cuts.push(Cut { reg, join: flow, origin: head, readers: live.readers(f, reg).filter(is_inside).collect() });
        }
    }
    cuts
}

fn waterfall_cuts(f: &Function, live: &mut Liveness, header: BlockId, latch: BlockId) -> Vec<Cut> {
    let body: Vec<BlockId> =
        std::iter::successors(Some(header), |&block| f.successors(block).next().filter(|_| block != latch)).collect();
    let (Some(&origin), true) =
        (f[header].predecessors.iter().find(|from| !body.contains(from)), body.contains(&latch))
    else {
        return Vec::new();
    };
    let insts = body.iter().flat_map(|&block| f.insts(block)).filter(|&id| f[id].opcode != Opcode::Phi);
    let mut cuts = Vec::new();
    for reg in vector_reads(f, insts) {
        let is_inside = |id: &InstId| body.contains(&f.block_of(*id));
        let feeds_phi = live.readers(f, reg).any(|id| f[id].opcode == Opcode::Phi);
        let exits = body.iter().flat_map(|&block| f.successors(block)).filter(|to| !body.contains(to));
        if !live.defs(f, reg).any(|id| is_inside(&id))
            && !feeds_phi
            && !exits.into_iter().any(|to| live.is_live_in(f, reg, to))
        {
            cuts.push(Cut { reg, join: header, origin, readers: live.readers(f, reg).filter(is_inside).collect() });
        }
    }
    cuts
}
