//! Makes atomics, fences and volatile accesses keep their promises: cache bits, waits, write-backs and invalidations.

use wavelens_isa::{Counter, Feature, Op, Os, Target, Wait, cache, op};
use wavelens_mir::{
    Function, Inst, InstFlags, InstId, Memory, MemoryFlags, OpClass, Opcode, Operand, Ordering, Phys, Scope, inst,
    space,
};

/// Sets of memories.
const GLOBAL: u8 = 1;
const LDS: u8 = 2;
const SCRATCH: u8 = 4;
const GDS: u8 = 8;

/// GFX12's temporal hints.
const NON_TEMPORAL: u8 = 1;
const LAST_USE: u8 = 3;
const NON_TEMPORAL_ATOMIC: u8 = 2;

/// The kinds of earlier access that a wait covers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pending {
    Loads,
    Stores,
    Both,
}

struct Request {
    target: Target,
    scope: Scope,
    /// The memories that the instruction reaches, and those whose accesses it orders.
    reached: u8,
    ordered: u8,
    orders_across: bool,
    before: Vec<Inst>,
    after: Vec<Inst>,
}

fn memories(space: u8) -> u8 {
    match space {
        space::FLAT => GLOBAL | LDS | SCRATCH,
        space::LOCAL => LDS,
        space::PRIVATE => SCRATCH,
        space::REGION => GDS,
        space::CONSTANT | space::CONSTANT_32 => 0,
        _ => GLOBAL,
    }
}

pub fn run(f: &mut Function) {
    let is_special = |access: &Memory| {
        access.ordering > Ordering::Unordered
            || access.has(MemoryFlags::VOLATILE | MemoryFlags::NONTEMPORAL | MemoryFlags::LAST_USE)
    };
    for id in f.all_inst_list() {
        let is_subject = f[id].opcode == Opcode::Fence || f[id].is(OpClass::VMEM | OpClass::DS);
        if let Some(&access) = f[id].memory.iter().find(|access| is_subject && is_special(access)) {
            legalise(f, id, access);
        } else if f[id].opcode == Opcode::Fence {
            f.remove(id);
        }
    }
}

fn legalise(f: &mut Function, id: InstId, access: Memory) {
    let (is_fence, ordering) = (f[id].opcode == Opcode::Fence, access.ordering);
    let reached = if is_fence { GLOBAL | LDS | SCRATCH | GDS } else { memories(access.space) };
    let is_confined = access.has(MemoryFlags::ONE_ADDRESS_SPACE);
    let widest = match reached & !SCRATCH {
        0 => Scope::SingleThread,
        LDS => Scope::Workgroup,
        GDS => Scope::Agent,
        _ => Scope::System,
    };
    let mut request = Request {
        target: f.target,
        scope: access.scope.min(widest),
        reached,
        ordered: if is_confined { reached } else { GLOBAL | LDS | SCRATCH | GDS },
        orders_across: !is_confined,
        before: Vec::new(),
        after: Vec::new(),
    };
    let inst = &mut f[id];
    let (loads, stores) = (inst.may_load(), inst.may_store());
    let has_cache_bits = inst.is(OpClass::VMEM);
    let mut bits = inst.modifiers.cache;
    if ordering <= Ordering::Unordered {
        if loads != stores {
            request.mark_plain(&mut bits, access, stores);
        } else if access.has(MemoryFlags::NONTEMPORAL) && request.target.major() >= 12 {
            bits |= NON_TEMPORAL_ATOMIC;
        }
    } else {
        bits |= if reached & GLOBAL != 0 { request.scope_bits(loads, stores) } else { 0 };
        if ordering.releases() && (stores || is_fence) {
            request.before = request.release();
        } else if ordering == Ordering::SequentiallyConsistent || is_fence {
            request.before = request.wait(request.ordered, Pending::Both, ordering);
        }
        if ordering.acquires() && (loads || is_fence) {
            let pending = if inst.defs.is_empty() { Pending::Stores } else { Pending::Loads };
            request.after = if is_fence { Vec::new() } else { request.wait(reached, pending, Ordering::Acquire) };
            request.after.extend(request.acquire());
        }
    }
    if has_cache_bits {
        inst.modifiers.cache = bits;
    }
    request.before.into_iter().for_each(|inst| _ = f.insert_before(id, inst));
    request.after.into_iter().rev().for_each(|inst| _ = f.insert_after(id, inst));
    if is_fence {
        f.remove(id);
    }
}

fn cache_operation(op: Op, bits: u8) -> Inst {
    inst!(op, []).modified(|modifiers| modifiers.cache = bits)
}

impl Request {
    /// Whether the waves of one workgroup may sit behind different first-level caches.
    fn splits_groups(&self) -> bool {
        if self.target.major() >= 10 { !self.target.has(Feature::Cumode) } else { self.target.has(Feature::Tgsplit) }
    }

    fn leaves_first_cache(&self) -> bool {
        self.scope >= Scope::Agent || (self.scope == Scope::Workgroup && self.splits_groups())
    }

    /// The bits that name the scope, on the chips that have such bits.
    fn named_scope(&self) -> u8 {
        match (self.target.major() >= 12, self.scope) {
            (true, Scope::System) => cache::SCOPE_SYS,
            (true, Scope::Agent) => cache::SCOPE_DEV,
            (true, _) if self.leaves_first_cache() => cache::SCOPE_SE,
            (false, Scope::System) => cache::SC0 | cache::SC1,
            (false, Scope::Agent) => cache::SC1,
            (false, Scope::Workgroup) => cache::SC0,
            _ => 0,
        }
    }

    fn scope_bits(&self, loads: bool, stores: bool) -> u8 {
        match self.target.major() {
            12.. => self.named_scope(),
            _ if self.target.has(Feature::Gfx940Insts) && loads && stores => {
                u8::from(self.scope == Scope::System) * cache::SC1
            }
            _ if self.target.has(Feature::Gfx940Insts) => self.named_scope(),
            _ if stores || !self.leaves_first_cache() => 0,
            10 if self.scope >= Scope::Agent => cache::GLC | cache::DLC,
            _ => cache::GLC,
        }
    }

    /// A volatile or non-temporal load or store.
    fn mark_plain(&mut self, bits: &mut u8, access: Memory, is_store: bool) {
        let (major, is_cdna3) = (self.target.major(), self.target.has(Feature::Gfx940Insts));
        let (is_volatile, is_streaming) = (access.has(MemoryFlags::VOLATILE), access.has(MemoryFlags::NONTEMPORAL));
        let when = |condition: bool, bits: u8| if condition { bits } else { 0 };
        *bits |= match major {
            12.. if access.has(MemoryFlags::LAST_USE) => LAST_USE | when(is_volatile, cache::SCOPE_SYS),
            12.. => when(is_streaming, NON_TEMPORAL) | when(is_volatile, cache::SCOPE_SYS),
            _ if is_volatile && is_cdna3 => cache::SC0 | cache::SC1,
            _ if is_volatile => {
                when(!is_store, cache::GLC) | when(major == 11 || (major == 10 && !is_store), cache::DLC)
            }
            _ if is_streaming && is_cdna3 => cache::NT,
            _ if is_streaming => cache::SLC | when(is_store || major < 10, cache::GLC) | when(major == 11, cache::DLC),
            _ => 0,
        };
        if is_volatile && is_store && major >= 12 {
            // A store to the system must not overtake anything.
            let counters = [Counter::Load, Counter::Sample, Counter::Bvh, Counter::Km, Counter::Store];
            self.before = counters
                .into_iter()
                .filter(|_| self.reached != LDS)
                .flat_map(|counter| self.soft(Wait::on(counter, 0)))
                .collect();
        }
        if is_volatile {
            (self.scope, self.orders_across) = (Scope::System, false);
            self.after =
                self.wait(self.reached, if is_store { Pending::Stores } else { Pending::Loads }, Ordering::Unordered);
        }
    }

    fn wait(&self, memories: u8, pending: Pending, ordering: Ordering) -> Vec<Inst> {
        let (major, mut wait) = (self.target.major(), Wait::NONE);
        // Even behind one cache, a release must not be overtaken by the accesses of another SIMD.
        let waits_in_group = self.scope == Scope::Workgroup && major >= 10 && ordering.releases();
        if memories & (GLOBAL | SCRATCH) != 0 && (self.leaves_first_cache() || waits_in_group) {
            if pending != Pending::Stores || major < 10 {
                wait[Counter::Load] = 0;
            }
            if pending != Pending::Stores && major >= 12 && ordering != Ordering::Acquire {
                (wait[Counter::Sample], wait[Counter::Bvh]) = (0, 0);
            }
            if pending != Pending::Loads && major >= 10 {
                wait[Counter::Store] = 0;
            }
        }
        let orders_lds = memories & LDS != 0 && self.scope >= Scope::Workgroup && !self.target.has(Feature::Tgsplit);
        if self.orders_across && (orders_lds || (memories & GDS != 0 && self.scope >= Scope::Agent)) {
            wait[Counter::Ds] = 0;
        }
        if major < 12 {
            return self.soft(wait);
        }
        let order = [Counter::Bvh, Counter::Sample, Counter::Load, Counter::Store, Counter::Ds];
        order
            .into_iter()
            .filter(|&counter| wait[counter] == 0)
            .flat_map(|counter| self.soft(Wait::on(counter, 0)))
            .collect()
    }

    /// Waits that go again if nothing is pending.
    fn soft(&self, wait: Wait) -> Vec<Inst> {
        let convert = |wait: wavelens_isa::Inst| {
            let operands =
                wait.operands.iter().map(|operand| operand.imm().map_or(Operand::from(Phys::NULL), Operand::from));
            Inst { uses: operands.collect(), ..inst!(wait.op, []) }.flagged(InstFlags::SOFT)
        };
        wait.instructions(&self.target).into_iter().map(convert).collect()
    }

    fn release(&self) -> Vec<Inst> {
        let write_back = match self.scope {
            _ if self.ordered & GLOBAL == 0 => None,
            Scope::System if self.target.major() >= 12 => Some(cache_operation(op::GLOBAL_WB, cache::SCOPE_SYS)),
            Scope::System | Scope::Agent if self.target.has(Feature::Gfx940Insts) => {
                Some(cache_operation(op::BUFFER_WBL2, self.named_scope()))
            }
            Scope::System if self.target.has(Feature::Gfx90aInsts) => Some(cache_operation(op::BUFFER_WBL2, 0)),
            _ => None,
        };
        write_back.into_iter().chain(self.wait(self.ordered, Pending::Both, Ordering::Release)).collect()
    }

    fn acquire(&self) -> Vec<Inst> {
        let target = &self.target;
        let is_graphics = matches!(target.os, Os::AmdPal | Os::Mesa3d);
        let (ops, bits): (&[Op], u8) = match target.major() {
            _ if self.ordered & GLOBAL == 0 || !self.leaves_first_cache() => (&[], 0),
            12.. => (&[op::GLOBAL_INV], self.named_scope()),
            10.. if self.scope >= Scope::Agent => (&[op::BUFFER_GL1_INV, op::BUFFER_GL0_INV], 0),
            10.. => (&[op::BUFFER_GL0_INV], 0),
            _ if target.has(Feature::Gfx940Insts) => (&[op::BUFFER_INV], self.named_scope()),
            _ if target.has(Feature::Gfx90aInsts) && self.scope == Scope::System => {
                (&[op::BUFFER_INVL2, op::BUFFER_WBINVL1_VOL], 0)
            }
            7.. if !is_graphics => (&[op::BUFFER_WBINVL1_VOL], 0),
            _ => (&[op::BUFFER_WBINVL1], 0),
        };
        ops.iter().map(|&op| cache_operation(op, bits)).collect()
    }
}
