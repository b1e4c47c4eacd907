//! What an instruction puts in flight.

use wavelens_isa::{Class, Counter, Feature, Format, Reg, Role, Spaces, Target, Wait, cache, op};

use super::state::{Kind, State, route, slot};
use crate::Rule;
use crate::code::{Code, Mode};
use crate::node::{Id, Node};

/// The memories that a flat instruction may reach.
pub fn flat_spaces(code: &Code, node: &Node) -> Spaces {
    match node.item.memory.spaces {
        spaces if !spaces.is_empty() => spaces,
        _ if code.options.flat_is_global => Spaces::GLOBAL,
        _ => Spaces::FLAT,
    }
}

pub fn may_reach_lds(code: &Code, node: &Node) -> bool {
    match node.format {
        Format::Flat => flat_spaces(code, node).contains(Spaces::LDS) && !code.target.has(Feature::Tgsplit),
        _ => node.is(Class::DS | Class::LDSDIR) && node.is(Class::LOAD | Class::STORE) && !node.is_gds(),
    }
}

/// Whether a buffer, image or flat instruction counts on a vector memory counter.
pub fn counts_as_vmem(code: &Code, node: &Node) -> bool {
    match node.format {
        Format::Flat => flat_spaces(code, node) != Spaces::LDS,
        Format::Mubuf => !node.inst().operands.is_empty() || node.op == op::BUFFER_WBL2,
        _ => node.is(Class::VMEM),
    }
}

/// The ways in which the instruction's result may return. A flat load keeps no order with anything.
pub fn routes(node: &Node, target: &Target) -> u8 {
    match node.format {
        Format::Image if node.op.name().starts_with("image_bvh") => route::BVH,
        Format::Image if node.is(Class::SAMPLER) || node.op == op::IMAGE_MSAA_LOAD => {
            let is_plain = matches!(node.op, op::IMAGE_SAMPLE | op::IMAGE_SAMPLE_L | op::IMAGE_SAMPLE_LZ);
            route::SAMPLER | if is_plain && target.has(Feature::PointSampleAccel) { route::PLAIN } else { 0 }
        }
        Format::Flat => 0,
        _ if node.is(Class::VMEM) => route::PLAIN,
        _ => 0,
    }
}

pub fn scalar_counter(target: &Target) -> Counter {
    if target.major() >= 12 { Counter::Km } else { Counter::Ds }
}

/// Every counter but the store counter at 0: the state in which functions meet.
pub fn all_but_stores(target: &Target) -> Wait {
    Wait::all(target).with(Counter::Store, Wait::ANY)
}

struct Issue<'a> {
    state: &'a mut State,
    code: &'a Code,
    id: Id,
}

impl Issue<'_> {
    /// Counts the instruction, and has it hold its results.
    fn load(&mut self, counter: Counter, kind: Kind, routes: u8) {
        self.state.issue(counter, kind, self.id, &self.code.target);
        let node = &self.code[self.id];
        for result in node.results() {
            self.state.hold(result.reg.units(), counter, routes | route::RESULT, self.id);
        }
        let is_coherent = node.inst().modifiers.cache & (cache::GLC | cache::DLC | cache::SCOPE) != 0;
        let is_ordered = node.is(Class::STORE) || is_coherent || node.results().next().is_none();
        if self.code.mode == Mode::Explain && is_ordered {
            self.hold(slot::ORDERED, counter);
        }
    }

    /// Counts the instruction on `expcnt`, and has it hold the VGPRs that it sends.
    fn send(&mut self, kind: Kind, is_sent: fn(Role) -> bool) {
        self.state.issue(Counter::Export, kind, self.id, &self.code.target);
        for source in self.code[self.id].sources().filter(|source| source.reg.is_vector()) {
            if source.role.is_some_and(is_sent) {
                self.state.hold(source.reg.units(), Counter::Export, 0, self.id);
            }
        }
        if kind != Kind::StoreSource {
            self.hold(slot::EXEC, Counter::Export);
        }
    }

    fn hold(&mut self, slot: usize, counter: Counter) {
        self.state.hold(slot..slot + 1, counter, 0, self.id);
    }

    fn vector_memory(&mut self, node: &Node) {
        let (code, target) = (self.code, &self.code.target);
        let (routes, is_dma) = (routes(node, target), node.inst().is_lds_dma());
        let only_writes = node.is(Class::STORE) && !is_dma && !node.inst().returns_old_value();
        let may_be_scratch = node.format == Format::Scratch
            || node.format == Format::Flat && flat_spaces(code, node).contains(Spaces::SCRATCH);
        let (counter, kind) = match node.op {
            op::GLOBAL_INV => (Counter::Load, Kind::Invalidate),
            op::GLOBAL_WB | op::GLOBAL_WBINV => (Counter::Store, Kind::Vmem),
            _ if only_writes && target.has(Feature::Vscnt) => {
                (Counter::Store, if may_be_scratch { Kind::ScratchStore } else { Kind::Vmem })
            }
            _ if target.major() >= 12 && routes & route::SAMPLER != 0 => (Counter::Sample, Kind::Vmem),
            _ if target.major() >= 12 && routes == route::BVH => (Counter::Bvh, Kind::Vmem),
            _ => (Counter::Load, Kind::Vmem),
        };
        let is_counted = counts_as_vmem(code, node);
        if is_counted {
            self.load(counter, kind, routes);
            if target.major() >= 12 && (counter, kind) == (Counter::Load, Kind::Vmem) {
                self.hold(slot::LOAD, counter);
            }
            if is_dma && node.op != op::BUFFER_STORE_LDS_DWORD {
                self.hold(slot::LDS_DMA + code.hidden.buffer_of(self.id), counter);
            }
            if code.has(Rule::StoreSrc) && node.is(Class::STORE) {
                self.send(Kind::StoreSource, |role| role == Role::Data);
            }
        }
        if node.format == Format::Flat && may_reach_lds(code, node) {
            self.load(Counter::Ds, Kind::Lds, 0);
            if is_counted && target.major() < 10 {
                self.hold(slot::FLAT, Counter::Load);
                self.hold(slot::FLAT, Counter::Ds);
            }
        }
    }
}

pub fn issue(state: &mut State, code: &Code, id: Id) {
    let (node, target) = (&code[id], &code.target);
    let mut this = Issue { state, code, id };
    match node.op {
        _ if node.is(Class::VMEM) => this.vector_memory(node),
        _ if node.is(Class::LDSDIR) => this.load(Counter::Export, Kind::LdsDirect, 0),
        _ if node.is(Class::VALU) => {}
        op::DS_NOP => {}
        _ if node.is_gds() => {
            this.load(Counter::Ds, Kind::Gds, 0);
            this.hold(slot::GDS, Counter::Ds);
            this.send(Kind::GdsSource, |role| matches!(role, Role::Address | Role::Data));
        }
        _ if node.is(Class::DS) => {
            this.load(Counter::Ds, Kind::Lds, 0);
            if code.mode == Mode::Explain && node.is(Class::LOAD) && !node.is(Class::STORE) {
                this.hold(slot::LDS_READ, Counter::Ds);
            }
        }
        op::EXP => {
            let kind = match node.inst().imm(0) {
                Some(32..) => Kind::ParameterExport,
                Some(12..=16) => Kind::PositionExport,
                _ => Kind::PixelExport,
            };
            this.send(kind, |_| true);
        }
        op::S_SENDMSG | op::S_SENDMSGHALT | op::S_SENDMSG_RTN_B32 | op::S_SENDMSG_RTN_B64 => {
            this.load(scalar_counter(target), Kind::Message, 0);
        }
        op::S_BARRIER_SIGNAL_ISFIRST | op::S_BARRIER_LEAVE => {
            this.state.issue(Counter::Km, Kind::BarrierScc, id, target);
            this.hold(Reg::SCC.units().start, Counter::Km);
        }
        op::S_BARRIER_WAIT => {
            let scc = Reg::SCC.units().start;
            let signal = this.state.holder(scc, Counter::Km).map(|entry| &code[entry.producer]);
            if signal.is_some_and(|signal| {
                signal.inst().imm(0).map(|id| id as i16) == node.inst().imm(0).map(|id| id as i16)
            }) {
                this.state.release(scc, Counter::Km, Kind::BarrierScc, target);
            }
        }
        op::S_GET_BARRIER_STATE => this.load(Counter::Km, Kind::Smem, 0),
        _ if node.is(Class::SMEM) => this.load(scalar_counter(target), Kind::Smem, 0),
        _ if code.is_call(id) => {
            state.apply(all_but_stores(target), None, target);
            state.forget_stores(target);
        }
        _ => {}
    }
}

/// Follows the VCCZ flag through an instruction.
pub fn track_vccz(state: &mut State, code: &Code, id: Id) {
    let node = &code[id];
    let suffers_from_loads = code.has(Rule::VcczSmem);
    if let Some(write) = node.writes().filter(|write| write.reg.overlaps(Reg::VCC)).min_by_key(|write| write.reg.width)
    {
        let load = state
            .holder(slot::LATEST, Counter::Ds)
            .filter(|_| suffers_from_loads && state.has(Counter::Ds, Kind::Smem));
        state.stale_vccz = match load {
            _ if write.reg != Reg::VCC => Some((Rule::VcczPartial, Some(id))),
            load => load.map(|load| (Rule::VcczSmem, Some(load.producer))),
        };
    }
    if suffers_from_loads && node.is(Class::SMEM) {
        state.stale_vccz = Some((Rule::VcczSmem, Some(id)));
    }
}
