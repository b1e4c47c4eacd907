//! Turns three moves that exchange two VGPRs into a move and a swap.

use wavelens_isa::{Encoding, op};
use wavelens_mir::{Bank, Function, Inst, InstId, Operand, Phys, inst};

const REACH: usize = 16;

fn vector_move(inst: &Inst) -> Option<(Phys, Phys)> {
    let is_move = matches!(inst.op(), Some(op::V_MOV_B32 | op::V_MOV_B16)) && inst.encoding == Encoding::Native;
    let (to, from) = is_move.then(|| inst.defs[0].phys().zip(inst.uses[0].phys()))??;
    (from.bank() == Bank::Vgpr && !inst.reads_reg(Phys::M0)).then_some((to, from))
}

pub fn run(f: &mut Function) {
    if !op::V_SWAP_B32.exists(&f.target) {
        return;
    }
    for id in f.all_insts().filter(|&id| vector_move(&f[id]).is_some()).collect::<Vec<_>>() {
        if !f.is_removed(id) {
            exchange(f, id);
        }
    }
}

/// `t = x; x = y; y = t`
fn exchange(f: &mut Function, first: InstId) -> Option<()> {
    let (t, x) = vector_move(&f[first])?;
    let ends = |id: InstId| vector_move(&f[id]).filter(|&(_, from)| from == t).map(|(y, _)| (id, y));
    let (last, y) = f.following(first).take(REACH).find_map(ends)?;
    let matters = |&id: &InstId| {
        [x, y].iter().any(|&reg| f[id].reads_reg(reg) || f[id].writes_reg(reg))
            || f[id].writes_reg(t)
            || f[id].writes_reg(Phys::EXEC)
    };
    let between: Vec<InstId> = f.following(first).take_while(|&id| id != last).filter(matters).collect();
    let [middle] = between[..] else { return None };
    let is_plain = [middle, last].iter().all(|&id| f[id].implicit.is_empty());
    if vector_move(&f[middle]) == Some((x, y)) && is_plain {
        let [x_in, y_in] = [x, y].map(Operand::from);
        f.replace(middle, inst!(if x.halves == 1 { op::V_SWAP_B16 } else { op::V_SWAP_B32 }, [x, y], y_in, x_in));
        f.remove(last);
    }
    Some(())
}
