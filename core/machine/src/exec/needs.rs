//! Finds the instructions that must run in whole quads, on all lanes, or on exactly the live ones.

use rustc_hash::FxHashSet;
use wavelens_isa::{Feature, Format, op};
use wavelens_mir::analysis::reverse_post_order;
use wavelens_mir::{
    Bank, BlockId, Convention, Function, Inst, InstId, Lanes, OpClass, Opcode, Operand, Phys, Reg, space,
};

use crate::live::{Liveness, Touch, implied_reads};

/// A set of the states below.
pub type States = u8;
pub const QUADS: States = 1;
pub const STRICT_WAVE: States = 2;
pub const STRICT_QUADS: States = 4;
pub const EXACT: States = 8;
pub const STRICT: States = STRICT_WAVE | STRICT_QUADS;

#[derive(Clone, Copy, Default)]
pub struct InstNeeds {
    pub own: States,
    pub forbidden: States,
    pub after: States,
    /// What was asked of it, forbidden or not.
    pub asked: States,
}

#[derive(Clone, Copy, Default)]
pub struct BlockNeeds {
    pub own: States,
    pub on_entry: States,
    pub after: States,
}

enum Work {
    Inst(InstId),
    Block(BlockId),
}

pub struct Needs {
    pub insts: Vec<InstNeeds>,
    pub blocks: Vec<BlockNeeds>,
    pub anywhere: States,
    work: Vec<Work>,
    /// The defs that were already sought from the end of a block.
    searched: FxHashSet<(BlockId, Reg, Lanes, States)>,
}

/// Whether it takes derivatives from the neighbouring lanes.
pub fn uses_derivatives(inst: &Inst) -> bool {
    let is_explicit = |part: &str| matches!(part, "l" | "lz" | "d" | "cd");
    inst.op().is_some_and(|op| {
        op.is(OpClass::SAMPLER) && op != op::IMAGE_MSAA_LOAD && !op.name().split('_').any(is_explicit)
    })
}

fn must_be_exact(inst: &Inst) -> bool {
    let is_plain_store = !inst.may_load() && inst.memory.iter().any(|access| access.space < space::BUFFER_POINTER);
    match inst.format() {
        Format::Export => true,
        Format::Image => inst.may_store(),
        Format::Mubuf | Format::Mtbuf => inst.may_store() && !is_plain_store,
        _ => inst.opcode == Opcode::ReturnToEpilog,
    }
}

pub fn blends_two_sources(inst: &Inst) -> bool {
    inst.is(OpClass::EXPORT) && matches!(inst.uses[0].imm(), Some(21 | 22))
}

impl Needs {
    pub fn new(f: &Function) -> Needs {
        let mut needs = Needs {
            insts: vec![InstNeeds::default(); f.inst_capacity()],
            blocks: vec![BlockNeeds::default(); f.block_capacity()],
            anywhere: 0,
            work: Vec::new(),
            searched: FxHashSet::default(),
        };
        let live = Liveness::new(f);
        let mut soft = Vec::new();
        for id in reverse_post_order(f).into_iter().flat_map(|block| f.insts(block)) {
            needs.seed(f, &live, id);
            soft.extend(matches!(f[id].opcode, Opcode::SoftWqm | Opcode::SetInactive).then_some(id));
        }
        if needs.anywhere & QUADS != 0 {
            soft.into_iter().for_each(|id| needs.mark(id, QUADS));
        }
        while let Some(work) = needs.work.pop() {
            match work {
                Work::Inst(id) => needs.spread_from_inst(f, &live, id),
                Work::Block(block) => needs.spread_from_block(f, block),
            }
        }
        needs
    }

    fn seed(&mut self, f: &Function, live: &Liveness, id: InstId) {
        let inst = &f[id];
        let has_derivatives = f.info.convention == Convention::Pixel && !f.target.has(Feature::Gfx90aInsts);
        let of_sources = match inst.opcode {
            Opcode::StrictWwm => STRICT_WAVE,
            Opcode::StrictWqm => STRICT_QUADS,
            _ if blends_two_sources(inst) => STRICT_QUADS,
            _ if has_derivatives && uses_derivatives(inst) => QUADS,
            _ => 0,
        };
        if of_sources != 0 {
            self.mark_sources(f, live, id, of_sources);
            self.anywhere |= of_sources;
        }
        let is_output = || inst.defs.iter().any(|def| def.phys().is_some_and(|reg| reg.bank() == Bank::Vgpr));
        if inst.is(OpClass::LDSDIR) {
            self.insts[id.index()].own |= STRICT_QUADS;
            self.anywhere |= STRICT_QUADS;
        } else if inst.opcode == Opcode::SetInactive {
            self.insts[id.index()].forbidden = STRICT;
            self.mark_defs(f, live, id, inst.uses[1], STRICT_WAVE);
        } else if must_be_exact(inst) {
            self.insts[id.index()].forbidden = QUADS | STRICT;
            self.require_in_block(f.block_of(id), EXACT);
            self.anywhere |= EXACT;
        } else if inst.opcode == Opcode::Wqm || (f.info.wqm_outputs && is_output()) {
            self.mark(id, QUADS);
            self.anywhere |= QUADS;
        }
    }

    fn require_in_block(&mut self, block: BlockId, state: States) {
        let needs = &mut self.blocks[block.index()];
        needs.own |= state;
        if needs.on_entry & state == 0 {
            needs.on_entry |= state;
            self.work.push(Work::Block(block));
        }
    }

    fn mark(&mut self, id: InstId, states: States) {
        let needs = &mut self.insts[id.index()];
        needs.asked |= states;
        if states & !needs.forbidden & !needs.own != 0 {
            needs.own |= states & !needs.forbidden;
            self.work.push(Work::Inst(id));
        }
    }

    fn mark_sources(&mut self, f: &Function, live: &Liveness, id: InstId, states: States) {
        let implied = implied_reads(f, &f[id]).filter(|&reg| reg != Phys::MODE).map(Operand::from);
        f[id].all_uses().copied().chain(implied).for_each(|source| self.mark_defs(f, live, id, source, states));
    }

    /// Marks each definition that reaches an operand.
    fn mark_defs(&mut self, f: &Function, live: &Liveness, user: InstId, source: Operand, states: States) {
        let Some(reg) = source.reg().filter(|reg| !source.is_undef() && !reg.overlaps(Phys::EXEC.into())) else {
            return;
        };
        let only = reg.vreg().filter(|reg| live.insts[reg.index()].len() < 8).and_then(|reg| live.only_def(f, reg));
        if let Some(def) = only {
            return self.mark(def, states);
        }
        let mut work = vec![(f.block_of(user), Some(user), source.sub().lanes(f.class(reg)))];
        while let Some((block, below, mut lanes)) = work.pop() {
            let range = live.slots.range(block);
            let (virtuals, start) = match reg {
                Reg::Virtual(reg) => {
                    (live.insts_within(reg, range.start..below.map_or(range.end, |id| live.slots.of(id))), None)
                }
                Reg::Phys(_) => (&[][..], below.map_or(f.last(block), |id| f.previous(id))),
            };
            for id in virtuals.iter().rev().copied().chain(std::iter::successors(start, |&id| f.previous(id))) {
                let whole = if f[id].writes_reg(reg) { Lanes::MAX } else { 0 };
                let touch = reg
                    .vreg()
                    .map_or(Touch { writes: whole, ends: whole, ..Touch::default() }, |reg| Touch::of(f, &f[id], reg));
                if touch.writes & lanes != 0 {
                    self.mark(id, states);
                }
                lanes &= !touch.ends;
                if lanes == 0 {
                    break;
                }
            }
            let earlier = f[block]
                .predecessors
                .iter()
                .filter(|&&from| lanes != 0 && self.searched.insert((from, reg, lanes, states)));
            work.extend(earlier.map(|&from| (from, None, lanes)));
        }
    }

    fn require_after(&mut self, id: InstId, states: States) {
        if states & !self.insts[id.index()].after != 0 {
            self.insts[id.index()].after |= states;
            self.work.push(Work::Inst(id));
        }
    }

    fn spread_from_inst(&mut self, f: &Function, live: &Liveness, id: InstId) {
        let (inst, block, needs) = (&f[id], f.block_of(id), &mut self.insts[id.index()]);
        // Helper lanes must follow the branches, and fill the scratch memory, that later quad code depends on.
        if needs.after & !needs.forbidden & QUADS != 0
            && (inst.is_terminator() || (inst.is(OpClass::VMEM) && inst.may_store()))
        {
            needs.own = QUADS;
        }
        let InstNeeds { own, after, .. } = *needs;
        if own & QUADS != 0 {
            self.require_in_block(block, QUADS);
        }
        self.blocks[block.index()].own |= own & STRICT;
        f.previous(id).into_iter().for_each(|previous| self.require_after(previous, own & !STRICT | after));
        if own != 0 {
            self.mark_sources(f, live, id, own);
        }
    }

    fn spread_from_block(&mut self, f: &Function, block: BlockId) {
        let BlockNeeds { on_entry, after, .. } = self.blocks[block.index()];
        f.last(block).into_iter().for_each(|last| self.require_after(last, after));
        for &from in &f[block].predecessors {
            let needs = &mut self.blocks[from.index()];
            if on_entry & !needs.after != 0 {
                (needs.after, needs.on_entry) = (needs.after | on_entry, needs.on_entry | on_entry);
                self.work.push(Work::Block(from));
            }
        }
        for to in f.successors(block) {
            if after & !self.blocks[to.index()].on_entry != 0 {
                self.blocks[to.index()].on_entry |= after;
                self.work.push(Work::Block(to));
            }
        }
    }
}
