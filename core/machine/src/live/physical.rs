//! Liveness of physical registers.

use wavelens_mir::analysis::post_order;
use wavelens_mir::{BlockId, Function, Inst, InstFlags, InstId, Opcode, OperandFlags, Phys, RegSet, Special};

fn registers_of(f: &Function, special: Special) -> impl Iterator<Item = Phys> + use<> {
    let registers = [Phys::SCC, f.vcc(), Phys::EXEC, Phys::M0, Phys::MODE];
    let mut bits = special.bits();
    std::iter::from_fn(move || {
        let register = *registers.get(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(register)
    })
}

/// What an instruction reads by its nature.
pub fn implied_reads(f: &Function, inst: &Inst) -> impl Iterator<Item = Phys> + use<> {
    registers_of(f, inst.reads())
}

pub fn implied_writes(f: &Function, inst: &Inst) -> impl Iterator<Item = Phys> + use<> {
    registers_of(f, inst.writes())
}

/// All physical registers whose values it needs.
pub fn phys_reads<'a>(f: &Function, inst: &'a Inst) -> impl Iterator<Item = Phys> + use<'a> {
    inst.all_uses().filter(|source| !source.is_undef()).filter_map(|source| source.phys()).chain(implied_reads(f, inst))
}

/// All physical registers that it writes, less a call's clobbers.
pub fn phys_writes<'a>(f: &Function, inst: &'a Inst) -> impl Iterator<Item = Phys> + use<'a> {
    inst.all_defs().filter_map(|def| def.phys()).chain(implied_writes(f, inst))
}

#[inline(always)]
fn remove_written(f: &Function, inst: &Inst, live: &mut RegSet) {
    inst.defs.iter().filter_map(|def| def.phys()).for_each(|reg| live.remove(reg));
    live.remove_implied(inst.writes(), f.vcc());
    for whole in inst.implicit.iter().filter(|extra| extra.has(OperandFlags::DEF)).filter_map(|extra| extra.phys()) {
        // A tuple that is named only because a part of it is written keeps its other parts.
        if !inst.defs.first().and_then(|def| def.phys()).is_some_and(|part| whole.contains(part)) {
            live.remove(whole);
        }
    }
    if let Opcode::Call(call) = inst.opcode {
        live.remove_all(&f.info.calls[call.0 as usize].clobbers);
    }
}

#[inline(always)]
fn insert_read(f: &Function, inst: &Inst, live: &mut RegSet) {
    inst.all_uses()
        .filter(|source| !source.is_undef())
        .filter_map(|source| source.phys())
        .for_each(|reg| live.insert(reg));
    live.insert_implied(inst.reads(), f.vcc());
}

/// Adds what it writes, less a call's clobbers.
#[inline]
pub fn insert_written(f: &Function, inst: &Inst, written: &mut RegSet) {
    inst.all_defs().filter_map(|def| def.phys()).for_each(|reg| written.insert(reg));
    written.insert_implied(inst.writes(), f.vcc());
}

/// Turns what is live after an instruction into what is live before it.
pub fn step_back(f: &Function, inst: &Inst, live: &mut RegSet) {
    remove_written(f, inst, live);
    insert_read(f, inst, live);
}

pub struct PhysLiveness {
    pub live_in: Vec<RegSet>,
}

impl PhysLiveness {
    pub fn new(f: &Function) -> PhysLiveness {
        let mut live = PhysLiveness { live_in: vec![RegSet::EMPTY; f.block_capacity()] };
        if f.successors(f.entry()).len() == 0 {
            return live;
        }
        let order = post_order(f);
        let mut written = vec![RegSet::EMPTY; f.block_capacity()];
        for &block in &order {
            for id in f.insts_reversed(block) {
                let (inst, needed, written) = (&f[id], &mut live.live_in[block.index()], &mut written[block.index()]);
                step_back(f, inst, needed);
                insert_written(f, inst, written);
                if let Opcode::Call(call) = inst.opcode {
                    written.insert_all(&f.info.calls[call.0 as usize].clobbers);
                }
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &order {
                let mut passing = live.live_out(f, block);
                passing.remove_all(&written[block.index()]);
                passing.remove_all(&live.live_in[block.index()]);
                changed |= !passing.is_empty();
                live.live_in[block.index()].insert_all(&passing);
            }
        }
        live
    }

    pub fn live_out(&self, f: &Function, block: BlockId) -> RegSet {
        let mut live = RegSet::EMPTY;
        f.successors(block).for_each(|to| live.insert_all(&self.live_in[to.index()]));
        live
    }

    pub fn live_after(&self, f: &Function, id: InstId) -> RegSet {
        let block = f.block_of(id);
        let mut live = self.live_out(f, block);
        f.insts_reversed(block).take_while(|&later| later != id).for_each(|later| step_back(f, &f[later], &mut live));
        live
    }
}

/// Sets `DEAD` on physical results, and `DEAD_SCC`. Reserved registers always count as live.
pub fn mark_dead_results(f: &mut Function) -> PhysLiveness {
    mark(f, false)
}

/// The same, and `KILL` on physical sources.
pub fn mark_last_uses(f: &mut Function) -> PhysLiveness {
    mark(f, true)
}

fn mark(f: &mut Function, marks_sources: bool) -> PhysLiveness {
    let (liveness, allocatable) = (PhysLiveness::new(f), crate::registers::allocatable(f));
    for block in f.block_list() {
        let mut live = liveness.live_out(f, block);
        let mut cursor = f.last(block);
        while let Some(id) = cursor {
            let is_unneeded =
                |live: &RegSet, reg: Phys| !live.overlaps(reg) && (reg == Phys::SCC || allocatable.overlaps(reg));
            f[id].flags.set(InstFlags::DEAD_SCC, !live.overlaps(Phys::SCC));
            f[id].all_defs_mut().for_each(|def| {
                def.flags.set(OperandFlags::DEAD, def.phys().is_some_and(|reg| is_unneeded(&live, reg)));
            });
            remove_written(f, &f[id], &mut live);
            for source in f[id].uses.iter_mut().filter(|_| marks_sources) {
                source.flags.set(OperandFlags::KILL, source.phys().is_some_and(|reg| is_unneeded(&live, reg)));
            }
            insert_read(f, &f[id], &mut live);
            cursor = f.previous(id);
        }
    }
    liveness
}
