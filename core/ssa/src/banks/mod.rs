//! Settles which unit computes each uniform value that depends on a VGPR.
//!
//! A copy from a VGPR to an SGPR is either read from the first lane, if enough scalar work follows, or it goes
//! away because all that follows moves to the vector unit.

mod m0;
mod scalar_ops;
mod score;
mod vectorize;
mod waterfall;

use wavelens_isa::op;
use wavelens_mir::{Bank, Class, Function, Inst, InstId, Opcode, Operand, Phys, Place, inst};

use crate::graph::Graph;
use crate::operands::{first_lane, fit_sources, is_legal, is_long_vector};

pub fn settle(f: &mut Function) {
    let g = &mut Graph::new(f);
    let list = g.all_inst_list();
    for &id in &list {
        if is_long_vector(&g[id]) {
            fit_sources(g, id);
        }
    }
    let mut crossings = Vec::new();
    for id in g.all_inst_list() {
        match g[id].opcode {
            Opcode::Copy if is_to_vector(g, id) => _ = keep_scalar(g, id),
            Opcode::Copy if is_to_scalar(g, id) => crossings.extend(simple_crossing(g, id)),
            _ if passes_values_on(&g[id]) && g.is_scalar(&g[id].defs[0]) => {
                isolate_vector_inputs(g, id, &mut crossings)
            }
            _ => {}
        }
    }
    let (moved, read) = score::decide(g, &crossings);
    vectorize::move_all(g, moved);
    for id in read {
        if !g.is_removed(id) && g[id].is_copy() && is_to_scalar(g, id) {
            let source = g[id].uses[0];
            let scalar = first_lane(g, id, source);
            g.set_use(id, 0, scalar);
            if let Some(result) = g[id].result() {
                g.replace_uses(result, scalar);
                g.remove(id);
            }
        }
    }
    for id in g.all_inst_list() {
        match g[id].opcode {
            _ if g.is_removed(id) => {}
            Opcode::Copy if is_to_vector(g, id) => _ = keep_scalar(g, id),
            Opcode::Copy => copy_condition(g, id),
            Opcode::RegSequence => _ = build_in_vgprs(g, id),
            Opcode::Phi if g.is_vector(&g[id].defs[0]) => vectorize::fit_inputs(g, id),
            Opcode::Isa(op::V_WRITELANE_B32) => fit_lane_write(g, id),
            _ => {}
        }
    }
    m0::merge(g);
}

pub(crate) fn passes_values_on(inst: &Inst) -> bool {
    use Opcode::*;
    matches!(inst.opcode, Copy | Phi | RegSequence | InsertSubreg | Wqm | SoftWqm | StrictWwm | StrictWqm)
}

fn is_to_vector(g: &Graph, copy: InstId) -> bool {
    g.is_vector(&g[copy].defs[0]) && g.is_scalar(&g[copy].uses[0])
}

fn is_to_scalar(g: &Graph, copy: InstId) -> bool {
    g.is_scalar(&g[copy].defs[0]) && g.is_vector(&g[copy].uses[0])
}

/// A copy into a VGPR stays scalar if its users can read an SGPR just as well.
fn keep_scalar(g: &mut Graph, copy: InstId) -> bool {
    let (Some(result), source) = (g[copy].result(), g[copy].uses[0]) else { return false };
    let accepts = |user: InstId| {
        let inst = &g[user];
        let mut places = (0..inst.uses.len()).filter(|&at| inst.uses[at].vreg() == Some(result));
        g.block_of(user) == g.block_of(copy)
            && inst.op().is_some()
            && inst.implicit.is_empty()
            && places.all(|at| is_legal(g, inst, at, &source))
    };
    let stays = source.vreg().is_some() && g[result].class != Class::V16 && g.each_user(result).all(accepts);
    if stays {
        g[result].class = Class::sgpr(g[result].class.dwords());
    }
    stays
}

/// Settles a copy to an SGPR whose fate is plain, and returns any other.
fn simple_crossing(g: &mut Graph, id: InstId) -> Option<InstId> {
    let (result, source) = (g[id].defs[0], g[id].uses[0]);
    if let Some(constant) = g.source(&source).filter(|inst| inst.is_move_immediate()).map(|inst| inst.uses[0]) {
        let is_wide = g.operand_class(&result)?.dwords() == 2;
        g.rewrite(id, inst!(if is_wide { Opcode::ScalarMove64 } else { op::S_MOV_B32.into() }, [result], constant));
        return None;
    }
    if result.phys().is_some() {
        let scalar = first_lane(g, id, source);
        g.set_use(id, 0, scalar);
        return None;
    }
    Some(id)
}

fn isolate_vector_inputs(g: &mut Graph, id: InstId, crossings: &mut Vec<InstId>) {
    for index in 0..g[id].uses.len() {
        let input = g[id].uses[index];
        let Some(class) = g.operand_class(&input).filter(|class| class.is_vector()) else { continue };
        let scalar = g.new_vreg(Class::sgpr(class.dwords()));
        let copy = Inst::copy(scalar, input).at(g[id].span);
        let copy = g.add(input_place(g, id, index), copy);
        g.set_use(id, index, scalar.into());
        crossings.extend(simple_crossing(g, copy));
    }
}

/// Where to compute a use: for a phi, at the end of the block that it comes from.
fn input_place(g: &Graph, id: InstId, index: usize) -> Place {
    let from = g[id].uses.get(index + 1).and_then(Operand::block).filter(|_| g[id].opcode == Opcode::Phi);
    from.map_or(Place::Before(id), |block| g.before_terminators(block))
}

fn copy_condition(g: &mut Graph, id: InstId) {
    let (result, source, class) = (g[id].defs[0], g[id].uses[0], g.condition_class());
    if source.phys() == Some(Phys::SCC) {
        let select = g.by_wave(op::S_CSELECT_B32, op::S_CSELECT_B64);
        let mask = g.compute(id, class, inst!(select, [], -1, 0));
        g.set_use(id, 0, mask);
    } else if result.phys() == Some(Phys::SCC) {
        let unused = g.new_vreg(class);
        let test = inst!(g.by_wave(op::S_AND_B32, op::S_AND_B64), [unused], source, g.exec());
        g.rewrite(id, test);
    }
}

/// A scalar tuple that is only copied to VGPRs is put together there.
fn build_in_vgprs(g: &mut Graph, id: InstId) -> Option<()> {
    let tuple = g[id].result().filter(|&tuple| g[tuple].class.is_scalar())?;
    let copy = g
        .only_user(tuple)
        .filter(|&copy| g[copy].is_copy() && is_to_vector(g, copy) && g[copy].uses[0].sub().is_whole())?;
    let result = g[copy].result().filter(|&result| g[result].class.halves == g[tuple].class.halves)?;
    if keep_scalar(g, copy) {
        return None;
    }
    g.remove(copy);
    g[id].defs[0] = result.into();
    for index in (0..g[id].uses.len()).step_by(2) {
        let (part, halves) = (g[id].uses[index], g[id].uses[index + 1].as_sub().count);
        let mut moved = g.copy_before(id, Class { halves, ..Class::V32 }, part);
        if g[result].class.bank == Bank::Agpr {
            moved = g.copy_before(id, Class { halves, ..g[result].class }, moved);
        }
        g.set_use(id, index, moved);
    }
    g.note(id);
    Some(())
}

/// With room for one SGPR, the lane number is a constant or goes through M0.
fn fit_lane_write(g: &mut Graph, id: InstId) {
    let are_scalars = g[id].uses[..2].iter().all(|operand| operand.vreg().is_some());
    if g.target.constant_bus_limit() > 1 || !are_scalars {
        return;
    }
    let small = |index: usize| {
        Some((
            index,
            g.constant(&g[id].uses[index]).filter(|&bits| wavelens_isa::Type::I32.is_inline(bits, &g.target))?,
        ))
    };
    if let Some((index, bits)) = small(0).or(small(1)) {
        return g.set_use(id, index, bits.into());
    }
    let lane = g[id].uses[1];
    g.before(id, Inst::copy(Phys::M0, lane));
    g.set_use(id, 1, Phys::M0.into());
}
