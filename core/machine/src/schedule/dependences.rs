//! Builds a region's graph from the bottom up.

use smallvec::SmallVec;
use wavelens_isa::Encoding;
use wavelens_mir::{
    Function, Inst, InstFlags, InstId, Lanes, OpClass, Opcode, Operand, OperandFlags, Phys, RegSet, Special, VReg,
};

use super::access::may_conflict;
use super::graph::{Graph, Kind, NodeId};
use super::model::{Cost, Model};
use crate::live::{implied_reads, implied_writes};

/// With more accesses than this below it, an access is simply ordered before the farther half.
const OPEN_ACCESSES: usize = 192;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Operand,
    /// Named only to keep a register alive.
    Extra,
    /// By whatever follows the region.
    Outside,
}

/// What the instructions below do to one half of a physical register.
#[derive(Clone, Default)]
struct Unit {
    readers: SmallVec<[(u16, Reading); 4]>,
    live_writer: Option<u16>,
    /// Those above the live writer whose result nothing reads.
    dead_writers: SmallVec<[u16; 2]>,
}

#[derive(Default)]
struct Virtual {
    reg: Option<VReg>,
    readers: SmallVec<[(u16, Lanes); 4]>,
    writers: SmallVec<[(u16, Lanes); 2]>,
}

pub struct Builder {
    model: Model,
    units: Vec<Unit>,
    touched_units: Vec<usize>,
    /// Those that the region names, and by register where to look for its entry.
    virtuals: Vec<Virtual>,
    places: Vec<u32>,
    /// 2 where no instruction names a 16-bit register, so that one unit stands for a dword.
    step: usize,
}

pub fn members(f: &Function, first: InstId) -> impl Iterator<Item = &Inst> {
    let is_bundled = move |&id: &InstId| f[id].has(InstFlags::BUNDLED);
    std::iter::successors(Some(first), move |&id| f.next(id).filter(is_bundled)).map(|id| &f[id])
}

fn orders_all_memory(inst: &Inst) -> bool {
    let is_hint = matches!(inst.opcode, Opcode::SchedBarrier | Opcode::SchedGroupBarrier | Opcode::IglpOpt);
    let is_ordered = (inst.may_load() || inst.may_store()) && inst.has_ordered_access();
    (inst.has_side_effects() && !is_hint) || is_ordered
}

impl Builder {
    pub fn new(f: &Function) -> Builder {
        let is_half = |operand: &Operand| operand.phys().is_some_and(|reg| reg.halves == 1);
        let step = if f.all_insts().any(|id| f[id].operands().any(is_half)) { 1 } else { 2 };
        let (units, touched_units, virtuals, places) = Default::default();
        Builder { model: Model::of(&f.target), units, touched_units, virtuals, places, step }
    }

    /// `region` holds the first instruction of each bundle, and `end` is the instruction after it.
    pub fn build(
        &mut self,
        f: &Function,
        region: &[InstId],
        end: Option<InstId>,
        live_out: &RegSet,
        graph: &mut Graph,
    ) {
        let model = self.model;
        let nodes = region.iter().map(|&id| match members(f, id).count() {
            1 => (id, 1, model.cost(f, &f[id])),
            size => {
                let longest = members(f, id).map(|inst| model.cost(f, inst).latency).max().unwrap_or(0);
                (id, size, Cost { latency: longest + size as u32 - 1, issue: 1 })
            }
        });
        graph.reset(nodes.chain([(end.unwrap_or(region[0]), 1, Cost::default())]));
        let exit = graph.exit();
        if let Some(end) = end {
            self.add_reads(f, &f[end], exit, graph);
        }
        if end.is_none_or(|end| !f[end].is_call() && !f[end].ends_flow()) {
            for reg in live_out.dwords().filter(|reg| !reg.special().intersects(Special::EXEC | Special::MODE)) {
                self.read_physical(reg, exit, Reading::Outside, graph);
            }
        }
        for node in (0..exit).rev() {
            let first = region[node];
            let mut has_virtual_result = false;
            if graph.nodes[node].size == 1 {
                has_virtual_result = self.add_writes(f, &f[first], graph.nodes[node].cost, node, graph);
                self.add_reads(f, &f[first], node, graph);
            } else {
                members(f, first).for_each(|inst| _ = self.add_writes(f, inst, model.cost(f, inst), node, graph));
                members(f, first).for_each(|inst| self.add_reads(f, inst, node, graph));
            }
            let latency = graph.nodes[node].cost.latency;
            let is_unread = !graph.nodes[node].after.iter().any(|edge| edge.kind.is_data());
            if is_unread && latency > 1 && (has_virtual_result || f[first].may_load()) {
                graph.link(node, exit, Kind::Artificial, latency - 1);
            }
        }
        self.touched_units.drain(..).for_each(|unit| self.units[unit] = Unit::default());
        self.virtuals.clear();
        order_memory(f, graph);
    }

    fn unit(&mut self, unit: usize) -> &mut Unit {
        // Most functions use few VGPRs, so the table grows on demand.
        let index = unit / self.step;
        if self.units.len() <= index {
            self.units.resize_with(index + 16, Unit::default);
        }
        let state = &mut self.units[index];
        if state.readers.is_empty() && state.live_writer.is_none() && state.dead_writers.is_empty() {
            self.touched_units.push(index);
        }
        state
    }

    fn virtual_state(&mut self, f: &Function, reg: VReg) -> &mut Virtual {
        if self.places.len() <= reg.index() {
            self.places.resize(f.vreg_count(), 0);
        }
        let place = &mut self.places[reg.index()];
        if self.virtuals.get(*place as usize).is_none_or(|state| state.reg != Some(reg)) {
            *place = self.virtuals.len() as u32;
            self.virtuals.push(Virtual { reg: Some(reg), ..Virtual::default() });
        }
        &mut self.virtuals[*place as usize]
    }

    fn add_writes(&mut self, f: &Function, inst: &Inst, cost: Cost, node: NodeId, graph: &mut Graph) -> bool {
        let mut has_virtual = false;
        let implied = implied_writes(f, inst).map(|reg| {
            let is_dead = reg == Phys::SCC && inst.has(InstFlags::DEAD_SCC);
            Operand::from(reg).with(if is_dead { OperandFlags::DEAD } else { OperandFlags::empty() })
        });
        let extras = inst.implicit.iter().filter(|operand| operand.has(OperandFlags::DEF)).copied();
        for (position, def) in inst.defs.iter().copied().chain(implied).chain(extras).enumerate() {
            let latency = self.model.result_latency(inst, cost, position);
            if let Some(reg) = def.vreg() {
                has_virtual = true;
                let lanes = def.sub().lanes(f[reg].class);
                let state = self.virtual_state(f, reg);
                state.readers.retain(|(reader, read)| {
                    if *read & lanes != 0 {
                        graph.link(node, (*reader).into(), Kind::Data, latency);
                    }
                    *read &= if def.is_undef() { 0 } else { !lanes };
                    *read != 0
                });
                state.writers.retain(|(writer, written)| {
                    if *written & lanes != 0 && usize::from(*writer) != node {
                        graph.link(node, (*writer).into(), Kind::Overwrite, 1);
                    }
                    *written &= !lanes;
                    *written != 0
                });
                state.writers.push((node as u16, lanes));
            } else if let Some(reg) = def.phys().filter(|reg| !reg.overlaps(Phys::NULL64)) {
                let latency = if def.has(OperandFlags::DEF) { 0 } else { latency };
                self.write_physical(f, reg, def.has(OperandFlags::DEAD), latency, node, graph);
            }
        }
        has_virtual
    }

    fn write_physical(
        &mut self,
        f: &Function,
        reg: Phys,
        is_dead: bool,
        latency: u32,
        node: NodeId,
        graph: &mut Graph,
    ) {
        let model = self.model;
        for unit in reg.units().step_by(self.step) {
            let state = self.unit(unit);
            let dead_writers = state.dead_writers.iter().take(if is_dead { 0 } else { usize::MAX });
            for writer in state.live_writer.iter().chain(dead_writers).map(|&writer| usize::from(writer)) {
                if writer != node {
                    graph.link(node, writer, Kind::Overwrite, 1);
                }
            }
            for (reader, reading) in state.readers.drain(..) {
                let (from, to) = (&graph.nodes[node], &graph.nodes[usize::from(reader)]);
                let (kind, latency) = match reading {
                    // llc loses the latency of a short encoding's VCC in wave32.
                    Reading::Outside
                        if reg == Phys::VCC_LO
                            && f[from.inst].is(OpClass::VALU)
                            && f[from.inst].encoding != Encoding::Vop3 =>
                    {
                        (Kind::Artificial, 0)
                    }
                    Reading::Outside => (Kind::Artificial, if from.size > 1 { 0 } else { latency }),
                    _ if from.size > 1 => {
                        let step = |left: u32, inst: &Inst| {
                            if inst.writes_reg(reg) { model.cost(f, inst).latency } else { left.saturating_sub(1) }
                        };
                        (Kind::PhysicalData, members(f, from.inst).fold(0, step))
                    }
                    _ if to.size > 1 => {
                        let earlier = members(f, to.inst).take_while(|inst| !inst.reads_reg(reg)).count();
                        (Kind::PhysicalData, from.cost.latency.saturating_sub(earlier as u32))
                    }
                    Reading::Extra => (Kind::PhysicalData, 0),
                    Reading::Operand => (Kind::PhysicalData, latency),
                };
                graph.link(node, reader.into(), kind, latency);
            }
            if is_dead {
                state.dead_writers.push(node as u16);
            } else {
                state.dead_writers.clear();
                state.live_writer = Some(node as u16);
            }
        }
    }

    fn add_reads(&mut self, f: &Function, inst: &Inst, node: NodeId, graph: &mut Graph) {
        inst.all_uses().enumerate().for_each(|(index, source)| {
            if let Some(reg) = source.vreg().filter(|_| !source.is_undef()) {
                let lanes = source.sub().lanes(f[reg].class);
                let state = self.virtual_state(f, reg);
                state.readers.push((node as u16, lanes));
                for &(writer, _) in state
                    .writers
                    .iter()
                    .filter(|(writer, written)| written & lanes != 0 && usize::from(*writer) != node)
                {
                    graph.link(node, writer.into(), Kind::Overwrite, 0);
                }
            } else if let Some(reg) = source.phys().filter(|reg| !reg.overlaps(Phys::NULL64)) {
                let reading = match index < inst.uses.len() || inst.may_store() {
                    true => Reading::Operand,
                    false if node == graph.exit() => Reading::Outside,
                    false => Reading::Extra,
                };
                self.read_physical(reg, node, reading, graph);
            }
        });
        // A write of EXEC ends a region, so that readers within one need no edges.
        for reg in implied_reads(f, inst).filter(|&reg| reg != Phys::EXEC) {
            self.read_physical(reg, node, Reading::Operand, graph);
        }
    }

    fn read_physical(&mut self, reg: Phys, node: NodeId, reading: Reading, graph: &mut Graph) {
        for unit in reg.units().step_by(self.step) {
            let state = self.unit(unit);
            for &writer in state.live_writer.iter().chain(&state.dead_writers).filter(|&&w| usize::from(w) != node) {
                graph.link(node, writer.into(), Kind::Overwrite, 0);
            }
            state.readers.push((node as u16, reading));
        }
    }
}

fn order_memory(f: &Function, graph: &mut Graph) {
    let mut barrier: Option<NodeId> = None;
    // The accesses above the barrier, lowest first, each with whether it stores.
    let mut open: Vec<(NodeId, bool)> = Vec::new();
    let mut raising: Vec<NodeId> = Vec::new();
    for node in (0..graph.exit()).rev() {
        let first = graph.nodes[node].inst;
        let (mut is_barrier, mut stores, mut loads) = (false, false, false);
        for inst in members(f, first) {
            is_barrier |= orders_all_memory(inst);
            stores |= inst.may_store();
            loads |= inst.may_load() && !inst.is_invariant_load();
        }
        let raises = f[first].has(InstFlags::STRICT_FP);
        if !(is_barrier || stores || loads || raises) {
            continue;
        }
        let latency = |graph: &Graph, later: NodeId| u32::from(stores && f[graph.nodes[later].inst].may_load());
        if let Some(barrier) = barrier {
            graph.link(node, barrier, Kind::Barrier, latency(graph, barrier));
        }
        if is_barrier {
            for later in open.drain(..).map(|(later, _)| later).chain(raising.drain(..)) {
                graph.link(node, later, Kind::Barrier, latency(graph, later));
            }
            barrier = Some(node);
        } else if raises {
            raising.push(node);
        } else {
            for &(later, later_stores) in open.iter().filter(|&&(_, later_stores)| stores || later_stores) {
                if may_conflict(f, first, graph.nodes[later].inst) {
                    graph.link(node, later, Kind::Memory, (stores && !later_stores).into());
                }
            }
            open.push((node, stores));
            if open.len() >= OPEN_ACCESSES {
                let (pivot, _) = open[OPEN_ACCESSES / 2];
                open.drain(..=OPEN_ACCESSES / 2).filter(|&(later, _)| later != pivot).for_each(|(later, _)| {
                    graph.link(pivot, later, Kind::Barrier, 0);
                });
                barrier = Some(pivot);
            }
        }
    }
}
