//! The prologue and the epilogues of a function that is called.

use wavelens_isa::op;
use wavelens_mir::{Bank, FrameId, FrameObject, Function, Inst, InstId, Operand, Phys, Place, RegSet, Sub, inst};

use super::access::Transfer;
use super::{Bases, addresses, greatest_align, lay_out, makes_calls, scale};
use crate::alloc::whole_wave::{self, LanePool, read_lane, write_lane};
use crate::live::{PhysLiveness, step_back};
use crate::registers::{self, BASE_POINTER};
use crate::wave::Wave;

const SP: Phys = Phys::STACK_POINTER;
const FP: Phys = Phys::FRAME_POINTER;

/// Where the caller's frame or base pointer is kept.
#[derive(Clone, Copy)]
enum Keeper {
    Sgpr(Phys),
    Lane((Phys, u32)),
}

struct Plan {
    base: Phys,
    frame_pointer: Option<Keeper>,
    base_pointer: Option<Keeper>,
    /// Saved in the active lanes.
    saves: Vec<(Phys, FrameId)>,
    /// Saved in the inactive lanes, and saved in all.
    whole_wave: [Vec<(Phys, FrameId)>; 2],
    /// Bytes by which the stack pointer moves.
    advance: u32,
}

/// The registers that the prologue or an epilogue may overwrite.
struct Spares(RegSet);

impl Spares {
    fn besides(f: &Function, taken: &RegSet) -> Spares {
        let mut free = registers::allocatable(f);
        free.remove_all(&registers::callee_saved(&f.target, f.info.convention));
        free.remove_all(taken);
        free.remove(Phys::RETURN_ADDRESS);
        Spares(free)
    }

    fn take(&mut self, dwords: u32) -> Option<Phys> {
        let reg = (0..106)
            .step_by(dwords as usize)
            .map(|first| Phys::sgprs(first, dwords))
            .find(|&reg| self.0.contains(reg))?;
        self.0.remove(reg);
        Some(reg)
    }

    fn take_or_reserved(&mut self, f: &Function, dwords: u32) -> Phys {
        self.take(dwords).unwrap_or(registers::exec_save(f).part(Sub::dwords(0, dwords)))
    }
}

pub fn run(f: &mut Function, argument_bytes: u32) {
    let (written, preserved) = (registers::written(f), registers::callee_saved(&f.target, f.info.convention));
    let is_realigned = registers::has_base_pointer(f);
    let needs_frame_pointer = registers::has_frame_pointer(f) || makes_calls(f);
    let mut used = registers::named(f);
    used.insert_all(&written);
    let (mut unused, mut pool) = (Spares::besides(f, &used), LanePool::after_saves(f));
    let mut keep = |f: &mut Function| unused.take(1).map_or_else(|| Keeper::Lane(pool.take(f)), Keeper::Sgpr);
    let reserved = f.info.whole_wave_regs.len();
    let mut frame_pointer = needs_frame_pointer.then(|| keep(f));
    let mut base_pointer = is_realigned.then(|| keep(f));
    if let Some(&old) = f.info.whole_wave_regs.get(reserved) {
        let is_free = |&reg: &Phys| !used.overlaps(reg) && !f.info.whole_wave_regs.contains(&reg);
        let new = (0..old.index()).map(Phys::vgpr).find(is_free).unwrap_or(old);
        f.info.whole_wave_regs[reserved] = new;
        for keeper in [&mut frame_pointer, &mut base_pointer].into_iter().flatten() {
            if let Keeper::Lane((reg, _)) = keeper {
                *reg = if *reg == old { new } else { *reg };
            }
        }
    }

    let ends = whole_wave::returns(f);
    let is_result = |f: &Function, reg: Phys| {
        ends.iter().any(|&end| f[end].opcode == wavelens_mir::Opcode::Return && f[end].reads_reg(reg))
    };
    let slot = |f: &mut Function, reg| {
        (reg, f.frame.add(FrameObject { size: 4, align: 4, is_spill: true, ..FrameObject::default() }))
    };
    let mut whole_wave = [Vec::new(), Vec::new()];
    if f.info.is_whole_wave {
        let is_lost = |&reg: &Phys| {
            reg.bank() == Bank::Vgpr
                && (!preserved.overlaps(reg) || is_result(f, reg))
                && !f.info.whole_wave_regs.contains(&reg)
        };
        let lost: Vec<Phys> = written.dwords().filter(is_lost).collect();
        f.info.whole_wave_regs.extend(lost);
    }
    for reg in f.info.whole_wave_regs.clone() {
        whole_wave[usize::from(preserved.overlaps(reg) && !is_result(f, reg))].push(slot(f, reg));
    }
    let must_save = |&reg: &Phys| {
        reg.bank() != Bank::Sgpr
            && preserved.overlaps(reg)
            && !f.info.whole_wave_regs.contains(&reg)
            && !is_result(f, reg)
    };
    let saved: Vec<Phys> = written.dwords().filter(must_save).collect();
    let saves: Vec<(Phys, FrameId)> = saved.into_iter().map(|reg| slot(f, reg)).collect();
    lay_out(f, argument_bytes, saves.len());

    let base = if needs_frame_pointer { FP } else { SP };
    let advance = if needs_frame_pointer { f.frame.size + if is_realigned { greatest_align(f) } else { 0 } } else { 0 };
    f.frame.size = f.frame.size.max(advance);
    let plan = Plan { base, frame_pointer, base_pointer, saves, whole_wave, advance };
    let liveness = PhysLiveness::new(f);
    let mut live = liveness.live_out(f, f.entry());
    f.insts_reversed(f.entry()).for_each(|id| step_back(f, &f[id], &mut live));
    let kept = [frame_pointer, base_pointer]
        .into_iter()
        .flatten()
        .filter_map(|keeper| if let Keeper::Sgpr(reg) = keeper { Some(reg) } else { None });
    let kept: RegSet = kept.collect();
    live.insert_all(&kept);
    let prologue = plan.prologue(f, Spares::besides(f, &live));

    prologue.into_iter().rev().for_each(|inst| _ = f.insert(Place::Start(f.entry()), inst));
    ends.into_iter().for_each(|end| plan.add_epilogue(f, end, kept.clone()));
    addresses::resolve(f, Some(Bases { locals: base, arguments: if is_realigned { BASE_POINTER } else { base } }));
}

impl Plan {
    fn transfer(&self, f: &Function, (reg, slot): (Phys, FrameId), is_store: bool, spares: &Spares) -> Vec<Inst> {
        let transfer = Transfer { reg, is_store, slot, offset: f.frame[slot].offset, base: Some(self.base) };
        let spare = transfer.needs_spare_sgpr(f).then(|| Spares(spares.0.clone()).take_or_reserved(f, 1));
        transfer.code(f, spare, None)
    }

    fn transfer_whole_wave(&self, f: &Function, is_store: bool, spares: &mut Spares, code: &mut Vec<Inst>) {
        if f.info.is_whole_wave {
            return self.switch_whole_wave(f, is_store, spares, code);
        }
        let (wave, mut saved_exec) = (Wave::of(f), None);
        for (regs, switch) in
            self.whole_wave.iter().zip([wave.xor_save, wave.or_save]).filter(|(regs, _)| !regs.is_empty())
        {
            code.push(match saved_exec {
                Some(_) => inst!(wave.mov, [wave.exec], -1),
                None => inst!(switch, [*saved_exec.insert(spares.take_or_reserved(f, wave.exec.dwords()))], -1),
            });
            code.extend(regs.iter().flat_map(|&save| self.transfer(f, save, is_store, spares)));
        }
        code.extend(saved_exec.map(|saved| inst!(wave.mov, [wave.exec], saved)));
    }

    /// A whole-wave function turns all lanes on once it has saved the idle ones, and ends the other way round.
    fn switch_whole_wave(&self, f: &Function, is_store: bool, spares: &Spares, code: &mut Vec<Inst>) {
        let Wave { exec, vcc, mov, xor, xor_save, or_save, .. } = Wave::of(f);
        let [idle, all] = self
            .whole_wave
            .each_ref()
            .map(|regs| regs.iter().flat_map(|&save| self.transfer(f, save, is_store, spares)));
        let has_idle = !self.whole_wave[0].is_empty();
        if is_store {
            code.push(inst!(if has_idle { xor_save } else { or_save }, [vcc], -1));
            code.extend(idle.chain(has_idle.then(|| inst!(mov, [exec], -1))).chain(all));
        } else {
            code.extend(all.chain(has_idle.then(|| inst!(xor, [exec], vcc, -1))).chain(idle));
            code.push(inst!(mov, [exec], vcc));
        }
    }

    fn prologue(&self, f: &Function, mut spares: Spares) -> Vec<Inst> {
        let (mut code, scale) = (Vec::new(), scale(f));
        let holder = self
            .frame_pointer
            .map(|keeper| if let Keeper::Sgpr(reg) = keeper { reg } else { spares.take_or_reserved(f, 1) });
        code.extend(holder.map(|holder| Inst::copy(holder, FP)));
        if registers::has_base_pointer(f) {
            let align = greatest_align(f);
            code.extend([
                inst!(op::S_ADD_I32, [FP], SP, (align - 1) * scale),
                inst!(op::S_AND_B32, [FP], FP, (align * scale).wrapping_neg()),
            ]);
        } else if self.base == FP {
            code.push(Inst::copy(FP, SP));
        }
        self.transfer_whole_wave(f, true, &mut spares, &mut code);
        if let (Some(Keeper::Lane(lane)), Some(holder)) = (self.frame_pointer, holder) {
            code.push(write_lane(holder, lane));
        }
        code.extend(self.base_pointer.map(|keeper| match keeper {
            Keeper::Sgpr(reg) => Inst::copy(reg, BASE_POINTER),
            Keeper::Lane(lane) => write_lane(BASE_POINTER, lane),
        }));
        code.extend(registers::has_base_pointer(f).then(|| Inst::copy(BASE_POINTER, SP)));
        code.extend((self.advance > 0).then(|| inst!(op::S_ADD_I32, [SP], SP, self.advance * scale)));
        code.extend(self.saves.iter().flat_map(|&save| self.transfer(f, save, true, &spares)));
        code
    }

    fn add_epilogue(&self, f: &mut Function, end: InstId, mut taken: RegSet) {
        f[end].all_uses().filter_map(Operand::phys).for_each(|reg| taken.insert(reg));
        let mut spares = Spares::besides(f, &taken);
        let mut code: Vec<Inst> =
            self.saves.iter().rev().flat_map(|&save| self.transfer(f, save, false, &spares)).collect();
        if self.advance > 0 || f.frame.is_dynamic {
            code.push(Inst::copy(SP, if self.base_pointer.is_some() { BASE_POINTER } else { FP }));
        }
        let holder = self.frame_pointer.map(|keeper| match keeper {
            Keeper::Sgpr(reg) => reg,
            Keeper::Lane(lane) => {
                let holder = spares.take_or_reserved(f, 1);
                code.push(read_lane(holder, lane));
                holder
            }
        });
        code.extend(self.base_pointer.map(|keeper| match keeper {
            Keeper::Sgpr(reg) => Inst::copy(BASE_POINTER, reg),
            Keeper::Lane(lane) => read_lane(BASE_POINTER, lane),
        }));
        self.transfer_whole_wave(f, false, &mut spares, &mut code);
        code.extend(holder.map(|holder| Inst::copy(FP, holder)));
        code.into_iter().for_each(|inst| _ = f.insert_before(end, inst));
        let pointers = [(SP, self.advance > 0), (FP, holder.is_some()), (BASE_POINTER, self.base_pointer.is_some())];
        let restored = self.saves.iter().chain(self.whole_wave.iter().flatten()).map(|&(reg, _)| reg);
        f[end].implicit.extend(
            restored.chain(pointers.into_iter().filter(|(_, is_set)| *is_set).map(|(reg, _)| reg)).map(Operand::from),
        );
    }
}
