//! Expands the divergent control-flow pseudos into operations on EXEC.

use rustc_hash::{FxHashMap, FxHashSet};
use wavelens_isa::op;
use wavelens_mir::{BlockId, Function, Inst, InstFlags, InstId, OpClass, Opcode, Operand, Phys, Place, VReg, inst};

use crate::flow::branches;
use crate::live::Liveness;
use crate::wave::Wave;

struct Lowering<'a> {
    f: &'a mut Function,
    wave: Wave,
    /// Of the function as it was: only its lists of instructions are used.
    live: Liveness,
    kill_blocks: FxHashSet<BlockId>,
    /// The copies of EXEC that an `If` made.
    saved_by_if: FxHashSet<VReg>,
    restores: Vec<InstId>,
    /// The definitions that this pass made.
    new_defs: FxHashMap<VReg, InstId>,
}

pub fn run(f: &mut Function) {
    use Opcode::*;
    let is_pseudo = |id: &InstId| matches!(f[*id].opcode, If | Else | IfBreak | Loop | EndCf | WaterfallLoop);
    let pseudos: Vec<InstId> = f.all_insts().filter(is_pseudo).collect();
    if pseudos.is_empty() {
        return;
    }
    let kills = f.all_insts().filter(|&id| matches!(f[id].opcode, Kill | KillCompare(_) | Demote));
    let mut lowering = Lowering {
        wave: Wave::of(f),
        live: Liveness::new(f),
        kill_blocks: kills.map(|id| f.block_of(id)).collect(),
        saved_by_if: FxHashSet::default(),
        restores: Vec::new(),
        new_defs: FxHashMap::default(),
        f,
    };
    for id in pseudos {
        let pseudo = lowering.f[id].clone();
        match pseudo.opcode {
            If => lowering.lower_if(id, &pseudo),
            Else => lowering.lower_else(id, &pseudo),
            IfBreak => lowering.lower_break(id, &pseudo),
            Loop => {
                let exec = lowering.wave.exec;
                lowering.set_exec(id, inst!(lowering.wave.and_not, [exec], exec, pseudo.uses[0]));
                lowering.branch(id, inst!(op::S_CBRANCH_EXECNZ, [], pseudo.uses[1]));
            }
            EndCf => lowering.lower_end(id, &pseudo),
            _ => lowering.f.replace(id, inst!(op::S_CBRANCH_EXECNZ, [], pseudo.uses[0])),
        }
    }
    lowering.drop_inner_restores();
}

impl Lowering<'_> {
    fn new_mask(&mut self) -> VReg {
        self.f.new_vreg(self.f.mask_class())
    }

    fn def_of(&self, reg: VReg) -> Option<InstId> {
        let original = || self.live.insts.get(reg.index()).and_then(|_| self.live.only_def(self.f, reg));
        self.new_defs.get(&reg).copied().or_else(original).filter(|&id| !self.f.is_removed(id))
    }

    fn emit(&mut self, before: InstId, inst: Inst) -> InstId {
        let id = self.f.insert_before(before, inst);
        self.new_defs.extend(self.f[id].result().map(|reg| (reg, id)));
        id
    }

    fn set_exec(&mut self, id: InstId, inst: Inst) {
        self.f.replace(id, inst.flagged(InstFlags::TERMINATOR));
    }

    /// Adds a branch after the block's other terminators, but before a jump.
    fn branch(&mut self, id: InstId, branch: Inst) {
        let jump = self.f.following(id).find(|&later| self.f[later].opcode == op::S_BRANCH);
        self.f.insert(jump.map_or(Place::End(self.f.block_of(id)), Place::Before), branch.at(self.f[id].span));
    }

    /// Whether the saved mask only goes back into EXEC, with no lanes killed on the way.
    fn is_simple_if(&self, id: InstId, saved: VReg) -> bool {
        let f = &*self.f;
        let Some(end) = self.live.only_reader(f, saved).filter(|&end| f[end].opcode == Opcode::EndCf) else {
            return false;
        };
        let mut seen = FxHashSet::from_iter([f.block_of(end)]);
        let mut work: Vec<BlockId> = f.successors(f.block_of(id)).collect();
        while let Some(block) = work.pop().filter(|_| !self.kill_blocks.is_empty()) {
            if seen.insert(block) {
                if self.kill_blocks.contains(&block) {
                    return false;
                }
                work.extend(f.successors(block));
            }
        }
        true
    }

    fn lower_if(&mut self, id: InstId, pseudo: &Inst) {
        let Wave { exec, and, xor, mov, .. } = self.wave;
        let simple = pseudo.result().filter(|&saved| self.is_simple_if(id, saved));
        let before = simple.unwrap_or_else(|| self.new_mask());
        let taken = self.new_mask();
        // The write of EXEC keeps vector instructions from being scheduled into the sequence.
        self.emit(id, Inst::copy(before, exec).writing(exec));
        self.saved_by_if.insert(before);
        let narrowing = self.emit(id, inst!(and, [taken], before, pseudo.uses[0]));
        if simple.is_none() {
            self.emit(id, inst!(xor, [pseudo.defs[0]], taken, before));
        }
        self.set_exec(id, inst!(mov, [exec], taken));
        self.branch(id, inst!(op::S_CBRANCH_EXECZ, [], pseudo.uses[1]));
        self.combine_masks(narrowing);
    }

    fn lower_else(&mut self, id: InstId, pseudo: &Inst) {
        let Wave { exec, and, xor, or_save, .. } = self.wave;
        let then_lanes = self.new_mask();
        self.f.insert(Place::Start(self.f.block_of(id)), inst!(or_save, [then_lanes], pseudo.uses[0]).at(pseudo.span));
        self.emit(id, inst!(and, [pseudo.defs[0]], exec, then_lanes));
        self.set_exec(id, inst!(xor, [exec], exec, pseudo.defs[0].plain()));
        self.branch(id, inst!(op::S_CBRANCH_EXECZ, [], pseudo.uses[1]));
    }

    fn lower_break(&mut self, id: InstId, pseudo: &Inst) {
        let Wave { exec, and, or, .. } = self.wave;
        let mut condition = pseudo.uses[0];
        let def = condition.vreg().and_then(|reg| self.def_of(reg));
        // A vector compare in this block has already cleared the bits of inactive lanes.
        if !def.is_some_and(|def| self.f.block_of(def) == self.f.block_of(id) && self.f[def].is(OpClass::VALU)) {
            let active = self.new_mask();
            let narrowing = self.emit(id, inst!(and, [active], exec, condition));
            self.combine_masks(narrowing);
            condition = active.into();
        }
        self.f.replace(id, inst!(or, [pseudo.defs[0]], condition, pseudo.uses[1]));
        self.combine_masks(id);
    }

    fn lower_end(&mut self, id: InstId, pseudo: &Inst) {
        let (saved, block) = (pseudo.uses[0], self.f.block_of(id));
        let restore = inst!(self.wave.or, [self.wave.exec], self.wave.exec, saved);
        if saved.reg().is_some_and(|reg| self.f.preceding(id).any(|earlier| self.f[earlier].writes_reg(reg))) {
            self.set_exec(id, restore);
            if self.f.next(id).is_some() {
                let rest = self.f.split_after(id);
                if self.kill_blocks.remove(&block) {
                    self.kill_blocks.insert(rest);
                }
            }
        } else {
            self.f.replace(id, restore);
            self.f.move_to(id, Place::Start(block));
        }
        self.restores.push(id);
    }

    /// The masks that an operand stands for: itself, or the sources of a copy or of the same operation.
    fn mask_sources(&self, user: InstId, index: usize) -> Vec<Operand> {
        let (f, operand) = (&*self.f, self.f[user].uses[index]);
        let Some(reg) = operand.vreg() else { return vec![operand] };
        let is_transparent = |def: &InstId| f[*def].is_copy() || f[*def].opcode == f[user].opcode;
        let Some(def) = self.def_of(reg).filter(is_transparent).filter(|&def| f.block_of(def) == f.block_of(user))
        else {
            return Vec::new();
        };
        let changes_exec = |id: InstId| f[id].writes_reg(Phys::EXEC) && !(f[id].is_copy() && f[id].result().is_some());
        if f.following(def).take_while(|&id| id != user).any(changes_exec) {
            return Vec::new();
        }
        let is_mask = |source: &&Operand| source.vreg().is_some() || source.phys() == Some(self.wave.exec);
        f[def].uses.iter().filter(is_mask).map(|source| source.plain()).collect()
    }

    /// Simplifies `x & (x & y)` and `x | (x | y)`.
    fn combine_masks(&mut self, id: InstId) {
        let first = self.mask_sources(id, 0);
        let nested = usize::from(first.len() == 1);
        let sources = [first, self.mask_sources(id, 1)].concat();
        let &[a, b, c] = &sources[..] else { return };
        let other = match () {
            () if a == b => c,
            () if a == c || b == c => b,
            () => return,
        };
        let Some(replaced) = self.f[id].uses[nested].vreg() else { return };
        self.f[id].uses.remove(nested);
        self.f[id].uses.push(other);
        let is_unread = replaced.index() < self.live.insts.len() && self.live.readers(self.f, replaced).count() <= 1;
        let is_read_here = self.f.following(id).chain([id]).any(|later| self.f[later].reads_reg(replaced));
        let has_other_reader = is_unread && self.live.readers(self.f, replaced).next().is_some();
        if let Some(def) = self.def_of(replaced).filter(|_| is_unread && !has_other_reader && !is_read_here) {
            self.f.remove(def);
        }
    }

    /// The first instruction after `id` that depends on EXEC, looking through blocks with one successor.
    fn next_exec_user(&self, id: InstId) -> Option<InstId> {
        let f = &*self.f;
        let mut blocks = vec![f.block_of(id)];
        let mut found = f.following(id).find(|&later| may_read_exec(f, &f[later]));
        while found.is_none() {
            let [edge] = f[*blocks.last()?].successors[..] else { return None };
            if blocks.contains(&edge.to) {
                return None;
            }
            blocks.push(edge.to);
            found = f.insts(edge.to).find(|&later| may_read_exec(f, &f[later]));
        }
        found
    }

    /// Drops a restore of EXEC that the restore of an enclosing `If` follows at once.
    fn drop_inner_restores(&mut self) {
        let restores: FxHashSet<InstId> = self.restores.iter().copied().collect();
        for id in std::mem::take(&mut self.restores).into_iter().rev() {
            let outer = self.next_exec_user(id).filter(|next| restores.contains(next));
            if outer.and_then(|outer| self.f[outer].uses[1].vreg()).is_some_and(|reg| self.saved_by_if.contains(&reg)) {
                let block = self.f.block_of(id);
                self.f.remove(id);
                branches::bypass_if_empty(self.f, block);
            }
        }
    }
}

pub fn may_read_exec(f: &Function, inst: &Inst) -> bool {
    match inst.opcode {
        _ if inst.is_meta() => false,
        Opcode::Copy => {
            !f.operand_class(&inst.defs[0]).is_some_and(|class| class.is_scalar()) || inst.reads_reg(Phys::EXEC)
        }
        Opcode::Isa(op) if op.is(OpClass::SALU | OpClass::BRANCH) => inst.reads_reg(Phys::EXEC),
        Opcode::ScalarMove64 | Opcode::PcRelativeAddress => false,
        _ => true,
    }
}
