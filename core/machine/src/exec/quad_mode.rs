//! Switches EXEC between the live lanes, whole quads and the whole wave.

use rustc_hash::FxHashMap;
use wavelens_isa::op;
use wavelens_mir::{
    BlockId, Class, Function, Inst, InstFlags, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, Place, VReg, inst,
};

use super::kills;
use super::needs::{
    EXACT, Needs, QUADS, STRICT, STRICT_QUADS, STRICT_WAVE, States, blends_two_sources, uses_derivatives,
};
use crate::late::peephole::misbehaves_without_lanes;
use crate::lower::control_flow::may_read_exec;
use crate::wave::Wave;

fn is_concerned(inst: &Inst) -> bool {
    use Opcode::*;
    matches!(
        inst.opcode,
        Kill | KillCompare(_) | Demote | LiveMask | PsLive | Wqm | SoftWqm | StrictWwm | StrictWqm | SetInactive
    ) || matches!(inst.opcode, InitExec | InitExecFromInput | InitWholeWave)
        || inst.is(OpClass::LDSDIR)
        || uses_derivatives(inst)
        || blends_two_sources(inst)
}

pub fn run(f: &mut Function) {
    let concerned: Vec<InstId> = f.all_insts().filter(|&id| is_concerned(&f[id])).collect();
    if concerned.is_empty() && !f.info.wqm_outputs {
        return;
    }
    let (mut needs, wave, entry) = (Needs::new(f), Wave::of(f), f.entry());
    let of_kind = |f: &Function, wanted: fn(Opcode) -> bool| -> Vec<InstId> {
        concerned.iter().copied().filter(|&id| wanted(f[id].opcode)).collect()
    };
    let kills = of_kind(f, |opcode| matches!(opcode, Opcode::Kill | Opcode::KillCompare(_) | Opcode::Demote));
    let queries = of_kind(f, |opcode| matches!(opcode, Opcode::LiveMask | Opcode::PsLive));
    let mut start = Place::Start(entry);
    for id in
        of_kind(f, |opcode| matches!(opcode, Opcode::InitExec | Opcode::InitExecFromInput | Opcode::InitWholeWave))
    {
        start = Some(initialise(f, id)).filter(|&last| f.block_of(last) == entry).map_or(start, Place::After);
    }

    let has_modes = needs.anywhere & !EXACT != 0;
    let mut live_mask = Operand::from(wave.exec);
    if !kills.is_empty() || needs.anywhere & QUADS != 0 || (has_modes && !queries.is_empty()) {
        live_mask = f.new_vreg(f.mask_class()).into();
        start = Place::After(f.insert(start, Inst::copy(live_mask, wave.exec)));
    }
    for &id in &concerned {
        lower_marker(f, id, &mut needs, live_mask);
    }

    let mut in_quads: FxHashMap<InstId, bool> = FxHashMap::default();
    if needs.anywhere == QUADS {
        f.insert(start, inst!(wave.wqm, [wave.exec], wave.exec));
    } else if has_modes {
        needs.insts.resize(f.inst_capacity(), Default::default());
        needs.blocks[entry.index()].on_entry |= needs.anywhere & QUADS;
        for block in f.block_list() {
            let first = match start {
                Place::After(id) if block == entry => f.next(id),
                _ => f.first(block),
            };
            let insts = std::iter::successors(first, |&id| f.next(id)).collect();
            let (state, saved_quads, saved_loose) = (EXACT, None, None);
            Switcher { f, needs: &needs, wave, live_mask, block, insts, state, saved_quads, saved_loose }
                .run(&mut in_quads);
        }
    }
    for id in kills {
        kills::lower(f, id, live_mask, in_quads.get(&id).copied().unwrap_or(needs.anywhere == QUADS));
    }
}

/// Sets EXEC at the start of a shader, and returns the last instruction of that.
fn initialise(f: &mut Function, id: InstId) -> InstId {
    let (pseudo, wave, start) = (f[id].clone(), Wave::of(f), Place::Start(f.block_of(id)));
    if pseudo.opcode == Opcode::InitWholeWave {
        f.replace(id, inst!(wave.or_save, [pseudo.defs[0]], -1));
        f.move_to(id, start);
        return id;
    }
    if pseudo.opcode == Opcode::InitExec {
        f.replace(id, inst!(wave.mov, [wave.exec], pseudo.uses[0]));
        f.move_to(id, start);
        return id;
    }
    let (input, size, count) = (pseudo.uses[0], f.target.wave_size(), f.new_vreg(Class::S32));
    let def = f.preceding(id).find(|&earlier| input.reg().is_some_and(|reg| f[earlier].writes_reg(reg)));
    def.into_iter().for_each(|def| f.move_to(def, start));
    f.replace(id, inst!(f.by_wave(op::S_CMOV_B32, op::S_CMOV_B64), [wave.exec], -1));
    f.move_to(id, def.map_or(start, Place::After));
    // A mask of all lanes is one that the bit-field instruction cannot make.
    f.insert_before(
        id,
        inst!(op::S_BFE_U32, [count], input, pseudo.uses[1].imm().unwrap_or(0) & i64::from(2 * size - 1) | 0x7_0000),
    );
    f.insert_before(id, inst!(f.by_wave(op::S_BFM_B32, op::S_BFM_B64), [wave.exec], count, 0));
    f.insert_before(id, inst!(op::S_CMP_EQ_U32, [], count, size));
    id
}

/// Turns an instruction that only stated a need into a copy.
fn lower_marker(f: &mut Function, id: InstId, needs: &mut Needs, live_mask: Operand) {
    let pseudo = f[id].clone();
    let result = || pseudo.defs[0].without(OperandFlags::EARLY_CLOBBER);
    let lowered = match pseudo.opcode {
        Opcode::LiveMask | Opcode::PsLive => Inst::copy(result(), live_mask),
        Opcode::SetInactive if !pseudo.uses[1].is_undef() && needs.insts[id.index()].asked & STRICT != 0 => {
            needs.insts[id.index()].own |= STRICT_WAVE;
            needs.blocks[f.block_of(id).index()].own |= STRICT_WAVE;
            return;
        }
        Opcode::Wqm | Opcode::SoftWqm | Opcode::SetInactive if pseudo.uses[0].reg().is_none() => {
            inst!(op::V_MOV_B32, [result()], pseudo.uses[0])
        }
        Opcode::Wqm | Opcode::SoftWqm | Opcode::SetInactive => {
            Inst::copy(result(), pseudo.uses[0].plain()).reading(Phys::EXEC)
        }
        Opcode::StrictWwm | Opcode::StrictWqm => match f.operand_class(&pseudo.defs[0]) {
            Some(class) if class.is_vector() && class.halves == 2 => {
                inst!(op::V_MOV_B32, [pseudo.defs[0]], pseudo.uses[0])
            }
            Some(class) if class.is_vector() && class.halves == 4 => {
                inst!(Opcode::VectorMove64, [pseudo.defs[0]], pseudo.uses[0])
            }
            _ => Inst::copy(result(), pseudo.uses[0]),
        },
        _ => return,
    };
    f.replace(id, lowered);
}

struct Switcher<'a> {
    f: &'a mut Function,
    needs: &'a Needs,
    wave: Wave,
    live_mask: Operand,
    block: BlockId,
    /// A position is an index into this, or its length for the block's end.
    insts: Vec<InstId>,
    state: States,
    saved_quads: Option<VReg>,
    /// EXEC and the state from before the strict code that is running.
    saved_loose: Option<(VReg, States)>,
}

impl Switcher<'_> {
    fn run(&mut self, in_quads: &mut FxHashMap<InstId, bool>) {
        let (block, is_entry) = (self.needs.blocks[self.block.index()], self.block == self.f.entry());
        let is_all_quads = !is_entry && block.own == QUADS && block.after != EXACT;
        if !is_entry && block.on_entry & QUADS != 0 {
            self.state = QUADS;
        }
        // The earliest positions for a switch between quads and exact, and for one that involves strict code.
        let (mut first_loose, mut first_strict) = (0, 0);
        let mut switches = vec![(0, self.state)];
        for position in 0..=self.insts.len() {
            let (mut allowed, after) = if is_all_quads { (QUADS, 0) } else { self.allowed_at(position) };
            if is_entry && position == 0 && block.on_entry & QUADS != 0 && allowed == EXACT | QUADS {
                allowed = QUADS;
            }
            if allowed & self.state == 0 {
                let first = if (self.state | allowed) & STRICT != 0 { first_strict } else { first_loose };
                let at = self.switch(first, position, allowed, after);
                switches.push((at, self.state));
            }
            if allowed != EXACT | QUADS | STRICT {
                first_strict = position + 1;
                first_loose = if allowed == EXACT | QUADS { first_loose } else { position + 1 };
            }
            if let (Some(&id), Some((active, _))) = (self.insts.get(position), self.saved_loose)
                && self.f[id].opcode == Opcode::SetInactive
            {
                self.f[id].uses[2] = active.into();
            }
        }
        for (position, &id) in self.insts.iter().enumerate().filter(|&(_, &id)| is_concerned(&self.f[id])) {
            let state = switches.iter().rfind(|&&(at, _)| at <= position).map_or(EXACT, |&(_, state)| state);
            in_quads.insert(id, state == QUADS);
        }
    }

    /// The states in which this position may run, and what is needed after it.
    fn allowed_at(&self, position: usize) -> (States, States) {
        let Some(&id) = self.insts.get(position) else {
            let after = self.needs.blocks[self.block.index()].after;
            return (
                if after & QUADS != 0 {
                    QUADS
                } else if after == EXACT {
                    EXACT
                } else {
                    EXACT | QUADS
                },
                0,
            );
        };
        let (inst, needs) = (&self.f[id], self.needs.insts[id.index()]);
        if !inst.is_terminator() && !may_read_exec(self.f, inst) {
            return (EXACT | QUADS | STRICT, 0);
        }
        let own = [STRICT_WAVE, STRICT_QUADS, QUADS].into_iter().find(|state| needs.own & state != 0);
        let leaves_exact = inst.is(OpClass::BRANCH) && needs.after == EXACT;
        (if leaves_exact { EXACT } else { own.unwrap_or((EXACT | QUADS) & !needs.forbidden) }, needs.after)
    }

    fn is_scc_live(&self, position: usize) -> bool {
        let mut later = self.insts[position..].iter().map(|&id| &self.f[id]);
        later
            .find(|inst| inst.reads_reg(Phys::SCC) || inst.writes_reg(Phys::SCC))
            .is_some_and(|inst| inst.reads_reg(Phys::SCC))
    }

    /// Returns the position that it chose.
    fn switch(&mut self, first: usize, last: usize, allowed: States, after: States) -> usize {
        let Wave { exec, and, and_save, wqm, .. } = self.wave;
        let from_exec = self.block == self.f.entry();
        let loose = self.saved_loose.map_or(self.state, |(_, state)| state);
        let (to_exact, to_quads) = (
            loose == QUADS && allowed & (EXACT | QUADS) == EXACT,
            loose == EXACT && allowed & (EXACT | QUADS) == QUADS,
        );
        let writes_scc = if self.state == QUADS {
            true
        } else {
            allowed & STRICT != 0 || (allowed & QUADS != 0 && from_exec) || to_exact
        };
        // Exact code may run with no lanes on, so what misbehaves then is kept out of it.
        let is_delicate = ((to_exact && after & QUADS != 0) || to_quads)
            && self.insts[first..last].iter().any(|&id| misbehaves_without_lanes(&self.f[id]));
        let prefers_last = if is_delicate { to_exact } else { allowed == QUADS };
        let mut position = if prefers_last { last } else { first };
        if writes_scc {
            let is_clear = |&position: &usize| !self.is_scc_live(position);
            let clear = if prefers_last { (first..=last).rfind(is_clear) } else { (first..=last).find(is_clear) };
            position = clear.unwrap_or(position);
            position += self.insts[position..last].iter().take_while(|&&id| self.f[id].writes_reg(Phys::EXEC)).count();
        }
        let next = self.insts.get(position).copied();
        let is_among_terminators =
            next.map_or(self.f.last(self.block), |id| self.f.previous(id)).is_some_and(|id| self.f[id].is_terminator());
        let saved_scc = (writes_scc && self.is_scc_live(position)).then(|| self.f.new_vreg(Class::S32));

        let mut code: Vec<Inst> = saved_scc.map(|saved| Inst::copy(saved, Phys::SCC)).into_iter().collect();
        if let Some((saved, _)) = self.saved_loose.take() {
            code.push(inst!(
                if self.state == STRICT_WAVE { Opcode::ExitStrictWwm } else { Opcode::ExitStrictWqm },
                [exec],
                saved
            ));
        }
        self.state = loose;
        if allowed & STRICT != 0 {
            let saved = self.f.new_vreg(self.f.mask_class());
            code.push(inst!(
                if allowed == STRICT_WAVE { Opcode::EnterStrictWwm } else { Opcode::EnterStrictWqm },
                [saved],
                -1
            ));
            (self.saved_loose, self.state) = (Some((saved, loose)), allowed);
        } else if to_exact {
            self.saved_quads = (!from_exec && after & QUADS != 0).then(|| self.f.new_vreg(self.f.mask_class()));
            code.push(
                self.saved_quads
                    .map_or(inst!(and, [exec], exec, self.live_mask), |saved| inst!(and_save, [saved], self.live_mask)),
            );
            self.state = EXACT;
        } else if to_quads {
            code.push(self.saved_quads.take().map_or(inst!(wqm, [exec], exec), |saved| Inst::copy(exec, saved)));
            self.state = QUADS;
        }
        code.extend(saved_scc.map(|saved| Inst::copy(Phys::SCC, saved)));
        for mut inst in code {
            inst.flags.set(InstFlags::TERMINATOR, is_among_terminators);
            match next {
                Some(next) => self.f.insert_before(next, inst),
                None => self.f.append(self.block, inst),
            };
        }
        position
    }
}
