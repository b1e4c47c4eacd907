//! Gives tied operands one register, and expands the instructions that build tuples into copies.

use rustc_hash::FxHashMap;
use wavelens_mir::{Class, Function, Inst, InstId, Opcode, Operand, OperandFlags, Phys, Reg, Sub, VReg, inst};

use super::three_address;
use crate::live::{DEAD, Liveness, phys_writes};
use crate::schedule::Model;

/// The tied pairs of an instruction, as indices of a def and a use.
pub fn tied_pairs(inst: &Inst) -> impl Iterator<Item = (usize, usize)> {
    let mut defs = inst.defs.iter().enumerate().filter(|(_, def)| def.is_tied()).map(|(index, _)| index);
    let uses = inst.uses.iter().enumerate().filter(|(_, source)| source.is_tied() && !inst.defs.is_empty());
    uses.map(move |(index, _)| (defs.next().unwrap_or(0), index))
}

pub fn run(f: &mut Function) {
    if f.all_insts().any(|id| f[id].uses.iter().any(Operand::is_tied) && three_address::is_convertible(&f[id])) {
        untie_where_cheaper(f);
    }
    // How often each register is read; counted when first needed.
    let mut reads = Vec::new();
    for id in f.all_inst_list() {
        match f[id].opcode {
            Opcode::RegSequence => expand_sequence(f, id, &mut reads),
            Opcode::InsertSubreg => {
                let (result, [base, value, part]) = (f[id].defs[0], [0, 1, 2].map(|index| f[id].uses[index]));
                let mut inserted = result.part(part.as_sub());
                if base.is_undef() {
                    inserted = inserted.undef();
                } else {
                    f.insert_before(id, Inst::copy(result, base.plain()));
                }
                f.replace(id, Inst::copy(inserted, value.plain()));
            }
            _ if f[id].uses.iter().any(Operand::is_tied) => {
                tied_pairs(&f[id]).collect::<Vec<_>>().into_iter().for_each(|(def, source)| tie(f, id, def, source));
            }
            _ => {}
        }
    }
    f.forget_gaps();
}

fn expand_sequence(f: &mut Function, id: InstId, reads: &mut Vec<u32>) {
    let result = f[id].defs[0];
    let mut parts: Vec<(Operand, Sub)> = f[id].sequence_parts().filter(|(value, _)| !value.is_undef()).collect();
    // A half that was copied out of a whole register for this tuple goes straight to its place.
    let is_pair = parts.len() == 2;
    for (value, _) in parts.iter_mut().filter(|(_, sub)| is_pair && sub.count == 1) {
        if reads.is_empty() {
            reads.resize(f.vreg_count(), 0);
            f.all_insts()
                .flat_map(|id| f[id].all_uses())
                .filter_map(Operand::vreg)
                .for_each(|reg| reads[reg.index()] += 1);
        }
        let copy = f.preceding(id).take(2).find(|&id| f[id].is_copy() && f[id].defs[0].value == value.value);
        let is_whole =
            |source: &Operand| source.sub().is_whole() && source.vreg().is_some_and(|reg| f[reg].class == Class::V32);
        if let Some(copy) =
            copy.filter(|&copy| is_whole(&f[copy].uses[0]) && value.vreg().is_some_and(|reg| reads[reg.index()] == 1))
        {
            *value = f[copy].uses[0];
            f.remove(copy);
        }
    }
    for (index, &(value, sub)) in parts.iter().enumerate() {
        let part = result.part(sub);
        f.insert_before(id, Inst::copy(if index == 0 { part.undef() } else { part }, value.plain()));
    }
    if parts.is_empty() { f.replace(id, inst!(Opcode::ImplicitDef, [result])) } else { f.remove(id) }
}

fn tie(f: &mut Function, id: InstId, def: usize, source: usize) {
    let (result, old) = (f[id].defs[def], f[id].uses[source]);
    if result.value == old.value {
        return;
    }
    if !old.is_undef() {
        f.insert_before(id, Inst::copy(Operand::new(result.value), Operand::new(old.value)));
    }
    let renames_all = !old.is_undef() && !result.has(OperandFlags::EARLY_CLOBBER) && tied_pairs(&f[id]).count() == 1;
    for (index, operand) in f[id].uses.iter_mut().enumerate() {
        if index == source || (renames_all && operand.value == old.value) {
            operand.value = result.value;
        }
    }
}

/// Decides for each accumulating instruction whether a copy or its three-address form is cheaper.
struct Untying<'a> {
    f: &'a mut Function,
    live: Liveness,
    /// The physical register that a value came from through copies and ties, while that is not overwritten.
    origins: FxHashMap<VReg, Phys>,
    destinations: FxHashMap<VReg, Option<Phys>>,
    /// Last uses that moving an instruction has changed.
    moved_kills: FxHashMap<VReg, InstId>,
}

fn untie_where_cheaper(f: &mut Function) {
    let (live, model) = (Liveness::new(f), Model::of(&f.target));
    let (origins, destinations, moved_kills) = Default::default();
    let mut state = Untying { f, live, origins, destinations, moved_kills };
    for block in state.f.block_list() {
        state.origins.clear();
        let mut cursor = state.f.first(block);
        while let Some(id) = cursor {
            cursor = state.f.next(id);
            let inst = &state.f[id];
            let accumulator =
                inst.uses.last().filter(|last| last.is_tied() && !last.is_undef()).and_then(Operand::vreg);
            if let (Some(old), Some(result), true) = (accumulator, inst.result(), three_address::is_convertible(inst)) {
                let previous = state.f.previous(id);
                if model.cost(state.f, inst).latency <= 1 && state.sink_below_last_use(id, old) {
                    cursor = previous.map_or(state.f.first(block), |previous| state.f.next(previous));
                    continue;
                }
                let origin = state.origins.get(&old).copied();
                let crosses = |from| state.destination(result).is_some_and(|to| !to.overlaps(from));
                if origin.is_some_and(crosses) || !state.dies_with_copies(id, old) {
                    three_address::convert(state.f, id, &state.live);
                    let mut next = Some(result);
                    while let Some(reg) = next.filter(|reg| state.origins.remove(reg).is_some()) {
                        next = state.heir(reg).and_then(Reg::vreg);
                    }
                }
            }
            state.track_origins(id);
        }
    }
}

impl Untying<'_> {
    fn dies_at(&mut self, id: InstId, reg: VReg) -> bool {
        if let Some(&last) = self.moved_kills.get(&reg).filter(|&&last| self.f.block_of(last) == self.f.block_of(id)) {
            return last == id;
        }
        let after = self.live.slots.of(id) + DEAD;
        self.live.interval(self.f, reg).lanes_at(after) == 0
    }

    /// Whether the register dies here, and so did each one that it is a copy of, which coalescing will merge with it.
    fn dies_with_copies(&mut self, mut id: InstId, mut reg: VReg) -> bool {
        while self.dies_at(id, reg) {
            let def = self.live.only_def(self.f, reg).filter(|&def| self.f[def].is_copy());
            let Some((def, source)) = def.and_then(|def| Some((def, self.f[def].uses[0].vreg()?))) else { return true };
            (id, reg) = (def, source);
        }
        false
    }

    fn last_use_in_block(&mut self, reg: VReg, near: InstId) -> Option<InstId> {
        let block = self.f.block_of(near);
        let moved = self.moved_kills.get(&reg).copied().filter(|&last| self.f.block_of(last) == block);
        let last = moved.or(self.live.insts_within(reg, self.live.slots.range(block)).last().copied())?;
        (self.f[last].reads_reg(reg) && self.dies_at(last, reg)).then_some(last)
    }

    /// The register that takes over a value, if its last use is a copy or a tie and all its uses are in its block.
    fn heir(&mut self, reg: VReg) -> Option<Reg> {
        let insts = &self.live.insts[reg.index()];
        let (first, last) = (*insts.first()?, *insts.last()?);
        let last = self.last_use_in_block(reg, last).filter(|&last| self.f.block_of(last) == self.f.block_of(first))?;
        let inst = &self.f[last];
        let is_tied = inst.uses.iter().any(|source| source.is_tied() && source.vreg() == Some(reg));
        inst.defs.first()?.reg().filter(|_| inst.is_copy() || inst.opcode == Opcode::InsertSubreg || is_tied)
    }

    fn destination(&mut self, reg: VReg) -> Option<Phys> {
        let mut chain = vec![reg];
        let found = loop {
            let last = chain[chain.len() - 1];
            if let Some(&known) = self.destinations.get(&last) {
                break known;
            }
            match self.heir(last) {
                Some(Reg::Virtual(next)) if chain.len() <= self.live.insts.len() => chain.push(next),
                other => break other.and_then(Reg::phys),
            }
        };
        self.destinations.extend(chain.into_iter().map(|reg| (reg, found)));
        found
    }

    fn track_origins(&mut self, id: InstId) {
        let inst = &self.f[id];
        if let (true, Some(result), Some(source)) =
            (inst.is_copy(), inst.result(), inst.uses.first().and_then(Operand::phys))
        {
            let mut next = Some(result);
            while let Some(reg) = next.filter(|&reg| self.origins.insert(reg, source).is_none()) {
                next = self.heir(reg).and_then(Reg::vreg);
            }
        } else if inst.is_call() || inst.defs.iter().any(|def| def.phys().is_some()) {
            let kept = inst.uses.first().and_then(Operand::vreg).and_then(|reg| self.origins.get(&reg).copied());
            for written in phys_writes(self.f, inst).filter(|&written| Some(written) != kept) {
                self.origins.retain(|_, origin| !origin.overlaps(written));
            }
        }
    }

    /// Moves an instruction below a near last use of its accumulator, which it can then overwrite.
    fn sink_below_last_use(&mut self, id: InstId, old: VReg) -> bool {
        const REACH: usize = 11;
        let Some(last) = self.last_use_in_block(old, id).filter(|&last| last != id) else { return false };
        let f = &*self.f;
        if f[last].is_copy() || f[last].uses.iter().any(|source| source.is_tied() && source.vreg() == Some(old)) {
            return false;
        }
        let (mut moved, mut results) = (vec![id], vec![f[id].defs[0].reg()]);
        for copy in f.following(id) {
            if !f[copy].is_copy() || !results.contains(&f[copy].uses[0].reg()) {
                break;
            }
            moved.push(copy);
            results.push(f[copy].defs[0].reg());
        }
        let passed: Vec<InstId> = f.following(moved[moved.len() - 1]).take(REACH).collect();
        let Some(count) = passed.iter().position(|&other| other == last) else { return false };
        let sources: Vec<VReg> = f[id].uses.iter().filter_map(Operand::vreg).filter(|&reg| reg != old).collect();
        for &other in &passed[..=count] {
            let inst = &self.f[other];
            let writes_source = phys_writes(self.f, inst).any(|reg| self.f[id].reads_reg(reg));
            let needs_result = results.iter().flatten().any(|&reg| inst.reads_reg(reg) || inst.writes_reg(reg));
            let shared: Vec<VReg> = sources.iter().copied().filter(|&reg| inst.reads_reg(reg)).collect();
            if inst.has_side_effects() || inst.is_call() || inst.is_terminator() || writes_source || needs_result {
                return false;
            }
            if (other != last && inst.reads_reg(old)) || shared.into_iter().any(|reg| self.dies_at(other, reg)) {
                return false;
            }
        }
        moved.into_iter().rev().for_each(|id| self.f.move_to(id, wavelens_mir::Place::After(last)));
        self.moved_kills.insert(old, id);
        true
    }
}
