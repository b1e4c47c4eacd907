//! Sets M0 once for all the instructions that want the same constant in it.

use wavelens_isa::op;
use wavelens_mir::analysis::Dominators;
use wavelens_mir::{Function, Inst, InstId, Phys, Place, Special};

fn constant_of(inst: &Inst) -> Option<i64> {
    (inst.opcode == op::S_MOV_B32 && inst.defs[0].phys() == Some(Phys::M0)).then(|| inst.uses[0].imm())?
}

fn writes_m0(inst: &Inst) -> bool {
    inst.writes_reg(Phys::M0) || inst.is_call()
}

pub fn merge(f: &mut Function) {
    let mut writers: Vec<InstId> = f.all_insts().filter(|&id| writes_m0(&f[id])).collect();
    let Some(&first) = writers.first() else { return };
    if writers.iter().all(|&id| constant_of(&f[id]).is_some() && constant_of(&f[id]) == constant_of(&f[first])) {
        let dominators = Dominators::new(f);
        let top = writers
            .iter()
            .try_fold(f.block_of(first), |top, &id| dominators.common(top, f.block_of(id)))
            .unwrap_or(f.entry());
        writers.drain(1..).for_each(|id| f.remove(id));
        f.move_to(first, f.after_phis(top));
    }
    writers.dedup_by(|&mut later, &mut earlier| {
        let repeats = f.block_of(later) == f.block_of(earlier)
            && constant_of(&f[later]).is_some()
            && constant_of(&f[later]) == constant_of(&f[earlier]);
        if repeats {
            f.remove(later);
        }
        repeats
    });
    for id in writers {
        if constant_of(&f[id]).is_some() {
            let is_barrier = |inst: &Inst| {
                writes_m0(inst)
                    || inst.reads_reg(Phys::M0)
                    || inst.opcode == wavelens_mir::Opcode::Phi
                    || inst.writes().contains(Special::EXEC)
                    || inst.sets_mode_register()
            };
            let barrier = f.preceding(id).find(|&earlier| is_barrier(&f[earlier]));
            f.move_to(id, barrier.map_or(Place::Start(f.block_of(id)), Place::After));
        }
    }
}
