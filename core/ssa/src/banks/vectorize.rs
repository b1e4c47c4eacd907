//! Moves instructions to the vector unit, and with them all that cannot read their results there.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use wavelens_isa::{Accepts, Format, Role};
use wavelens_mir::{Class, Inst, InstId, OpClass, Opcode, Operand, Sub, VReg};

use super::score::is_salu;
use super::{input_place, passes_values_on, scalar_ops, waterfall};
use crate::graph::Graph;
use crate::operands::{first_lane, fit_sources, widen_half};

pub struct Mover<'g, 'f> {
    pub g: &'g mut Graph<'f>,
    queue: VecDeque<InstId>,
    queued: FxHashSet<InstId>,
    /// Instructions that must have SGPRs, for when all else is settled.
    demanding: Vec<InstId>,
}

pub fn move_all(g: &mut Graph, first: Vec<InstId>) {
    let mut mover = Mover { g, queue: VecDeque::new(), queued: FxHashSet::default(), demanding: Vec::new() };
    first.into_iter().for_each(|id| mover.push(id));
    while let Some(id) = mover.queue.pop_front() {
        mover.queued.remove(&id);
        if mover.g.is_removed(id) {
            continue;
        }
        if passes_values_on(&mover.g[id]) && mover.g[id].result().is_some() {
            mover.pass_on(id);
        } else if !(is_salu(&mover.g[id]) || scalar_ops::is_scalar_transcendental(&mover.g[id]))
            || scalar_ops::convert(&mut mover, id).is_none()
        {
            mover.demanding.push(id);
        }
    }
    for id in std::mem::take(&mut mover.demanding) {
        supply_scalars(mover.g, id);
    }
}

impl Mover<'_, '_> {
    pub fn push(&mut self, id: InstId) {
        if self.queued.insert(id) {
            self.queue.push_back(id);
        }
    }

    /// Makes a register a VGPR, and looks at what that means for its users.
    pub fn relocate(&mut self, reg: VReg, class: Class) {
        self.g[reg].class = class;
        let users = self.g.users(reg);
        self.revisit(&users);
    }

    fn revisit(&mut self, users: &[InstId]) {
        for &user in users {
            let (g, inst) = (&*self.g, &self.g[user]);
            let refuses = |at: usize| {
                g.is_vector(&inst.uses[at])
                    && inst.slot(at, &g.target).is_some_and(|slot| !slot.accepts.contains(Accepts::VGPR))
            };
            if passes_values_on(inst) && g.is_scalar(&inst.defs[0]) || (0..inst.uses.len()).any(refuses) {
                self.push(user);
            } else if passes_values_on(inst) {
                fit_widths(self.g, user);
            } else if inst.is(OpClass::VALU) && g.target.has(wavelens_isa::Feature::RealTrue16) {
                fit_sources(self.g, user);
            }
        }
    }

    fn pass_on(&mut self, id: InstId) {
        let (source, g) = (self.g[id].uses[0], &mut *self.g);
        let Some(result) = g[id].result() else { return };
        let class = Class::vgpr(g[result].class.dwords());
        if g[id].is_copy()
            && source.vreg().is_some()
            && source.sub().is_whole()
            && g.operand_class(&source) == Some(class)
        {
            let users = g.users(result);
            g.replace_uses(result, source);
            g.remove(id);
            return self.revisit(&users);
        }
        g[result].class = class;
        fit_inputs(g, id);
        self.relocate(result, class);
    }
}

/// A half that stands where a dword should, or the other way round.
fn fit_widths(g: &mut Graph, id: InstId) {
    for index in 0..g[id].uses.len() {
        let input = g[id].uses[index];
        let Some(class) = g.operand_class(&input).filter(|class| class.is_vector()) else { continue };
        let halves = match g[id].opcode {
            Opcode::RegSequence => g[id].uses[index + 1].as_sub().count,
            _ => g[id].result().map_or(class.halves, |result| g[result].class.halves),
        };
        if halves == 1 && class.halves == 2 {
            g.set_use(id, index, input.part(Sub::LO16));
        } else if halves == 2 && class.halves == 1 && g[id].opcode != Opcode::Phi {
            let whole = widen_half(g, id, input);
            g.set_use(id, index, whole);
        }
    }
}

/// Copies the scalar inputs of a vector phi or tuple.
pub fn fit_inputs(g: &mut Graph, id: InstId) {
    fit_widths(g, id);
    let Some(whole) = g[id].result().map(|result| g[result].class) else { return };
    for index in 0..g[id].uses.len() {
        let input = g[id].uses[index];
        let halves = match g[id].opcode {
            _ if input.reg().is_none() || g.operand_class(&input).is_some_and(|class| class.bank == whole.bank) => {
                continue;
            }
            Opcode::RegSequence => g[id].uses[index + 1].as_sub().count,
            Opcode::Phi => whole.halves,
            _ => continue,
        };
        let vector = g.new_vreg(Class { halves, ..whole });
        let copy = match g
            .source(&input)
            .filter(|def| def.is_move_immediate() && halves == 2 && whole.bank == wavelens_mir::Bank::Vgpr)
        {
            Some(def) if input.vreg().is_some_and(|reg| g.has_one_use(reg)) => {
                wavelens_mir::inst!(wavelens_isa::op::V_MOV_B32, [vector], def.uses[0])
            }
            _ => Inst::copy(vector, input),
        };
        let copy = copy.at(g[id].span);
        g.add(input_place(g, id, index), copy);
        g.set_use(id, index, vector.into());
    }
}

/// An instruction that needs SGPRs gets the first lane's value, or a loop over all values if it may be divergent.
fn supply_scalars(g: &mut Graph, id: InstId) {
    if g[id].format() == Format::Global && address_in_vgprs(g, id) {
        return;
    }
    let is_scalar = |at: usize| {
        g[id].is_copy() || g[id].slot(at, &g.target).is_some_and(|slot| !slot.accepts.contains(Accepts::VGPR))
    };
    let places: Vec<usize> =
        (0..g[id].uses.len()).filter(|&at| g.is_vector(&g[id].uses[at]) && is_scalar(at)).collect();
    if !places.is_empty()
        && (matches!(g[id].format(), Format::Mubuf | Format::Mtbuf | Format::Image)
            || matches!(g[id].opcode, Opcode::Call(_)))
    {
        return waterfall::repeat_for_each_value(g, id, &places);
    }
    for at in places {
        let source = g[id].uses[at];
        let scalar = first_lane(g, id, source);
        g.set_use(id, at, scalar);
    }
    if g[id].is(OpClass::VALU) {
        fit_sources(g, id);
    }
}

/// A base without an offset register can simply be the vector address.
fn address_in_vgprs(g: &mut Graph, id: InstId) -> bool {
    let base = (0..g[id].uses.len()).find(|&at| g[id].slot(at, &g.target).is_some_and(|slot| slot.role == Role::Base));
    let Some(base) = base.filter(|&at| g.is_vector(&g[id].uses[at]) && g.constant(&g[id].uses[0]) == Some(0)) else {
        return false;
    };
    let uses = &mut g[id].uses;
    uses[0] = std::mem::replace(&mut uses[base], Operand::OFF);
    true
}
