//! VGPRs whose inactive lanes matter: those written with all lanes on, and those whose lanes hold spilled SGPRs.

use rustc_hash::FxHashMap;
use wavelens_isa::op;
use wavelens_mir::analysis::reverse_post_order;
use wavelens_mir::{Bank, Function, Inst, InstId, Opcode, Operand, Phys, Place, Sub, VReg, inst};

use crate::live::Liveness;
use crate::registers;

/// Sets a VGPR aside: the highest, so that it is out of the way until [`compact`] runs.
fn reserve(f: &mut Function) -> Option<Phys> {
    let (allocatable, named) = (registers::allocatable(f), registers::named(f));
    let reg = (0..f.info.limits.max_vgprs)
        .rev()
        .map(Phys::vgpr)
        .find(|&reg| allocatable.contains(reg) && !named.overlaps(reg))
        // Arguments and results alone can fill the registers that the attributes allow.
        .or_else(|| {
            (f.info.limits.max_vgprs..256)
                .map(Phys::vgpr)
                .find(|&reg| !named.overlaps(reg) && !f.info.whole_wave_regs.contains(&reg))
        })?;
    f.info.whole_wave_regs.push(reg);
    Some(reg)
}

/// Hands out VGPR lanes one by one.
#[derive(Default)]
pub struct LanePool {
    last: Option<(Phys, u32)>,
}

impl LanePool {
    /// Goes on where the saves of the callee-saved SGPRs ended.
    pub fn after_saves(f: &Function) -> LanePool {
        LanePool { last: f.info.last_saved_lane }
    }

    pub fn take(&mut self, f: &mut Function) -> (Phys, u32) {
        let next = self.last.map(|(reg, lane)| (reg, lane + 1)).filter(|&(_, lane)| lane < f.target.wave_size());
        let next = next.or_else(|| Some((reserve(f)?, 0))).unwrap_or_else(|| {
            f.fail("there are not enough VGPRs to hold the spilled SGPRs", Default::default());
            (Phys::vgpr(0), 0)
        });
        *self.last.insert(next)
    }
}

pub fn write_lane(value: Phys, (reg, lane): (Phys, u32)) -> Inst {
    inst!(op::V_WRITELANE_B32, [reg], value, lane, Operand::from(reg).tied())
}

pub fn read_lane(value: Phys, (reg, lane): (Phys, u32)) -> Inst {
    inst!(op::V_READLANE_B32, [value], reg, lane)
}

pub fn returns(f: &Function) -> Vec<InstId> {
    f.blocks()
        .filter_map(|block| f.last(block))
        .filter(|&id| matches!(f[id].opcode, Opcode::Return | Opcode::TailCall(_)))
        .collect()
}

/// Saves the callee-saved SGPRs that the function writes, and its spilled SGPRs, in VGPR lanes.
pub fn lower_scalar_spills(f: &mut Function) {
    let mut saved = registers::callee_saved(&f.target, f.info.convention);
    if !saved.is_empty() {
        saved.retain_all(&registers::written(f));
        [Phys::STACK_POINTER, Phys::FRAME_POINTER].into_iter().for_each(|reg| saved.remove(reg));
        if registers::has_base_pointer(f) {
            saved.remove(registers::BASE_POINTER);
        }
        let start = f.first(f.entry()).map_or(Place::End(f.entry()), Place::Before);
        let (mut pool, mut ends) = (LanePool::default(), returns(f));
        let regs: Vec<Phys> = saved.dwords().filter(|reg| reg.bank() == Bank::Sgpr).collect();
        ends.iter().for_each(|&end| f[end].implicit.extend(regs.iter().map(|&reg| Operand::from(reg))));
        let saves: Vec<(Phys, (Phys, u32))> = regs.into_iter().map(|reg| (reg, pool.take(f))).collect();
        saves.iter().for_each(|&(reg, lane)| _ = f.insert(start, write_lane(reg, lane)));
        for (reg, lane) in saves {
            ends.iter_mut().for_each(|end| *end = f.insert_before(*end, read_lane(reg, lane)));
        }
        f.info.last_saved_lane = pool.last;
    }

    if !f.frame.objects.iter().any(|object| object.is_spill) {
        return;
    }
    let (mut pool, mut lanes) = (LanePool::default(), FxHashMap::default());
    for id in f.all_insts().filter(|&id| matches!(f[id].opcode, Opcode::Spill | Opcode::Reload)).collect::<Vec<_>>() {
        let inst = f[id].clone();
        let (Some(reg), Some(slot)) =
            (inst.operands().find_map(Operand::phys), inst.uses.iter().find_map(Operand::frame))
        else {
            continue;
        };
        f.frame[slot].is_dead = true;
        for dword in 0..reg.dwords() {
            let lane = *lanes.entry((slot, inst.modifiers.offset as u32 / 4 + dword)).or_insert_with(|| pool.take(f));
            let access = if inst.opcode == Opcode::Spill { write_lane } else { read_lane };
            f.insert_before(id, access(reg.dword(dword), lane));
        }
        f.remove(id);
    }
    f.info.spilled_sgprs = lanes.len() as u32;
}

/// Gives the values of whole-wave code registers that nothing else uses.
pub fn assign_strict_values(f: &mut Function) {
    let mut regs: Vec<VReg> = Vec::new();
    for block in reverse_post_order(f) {
        let mut is_strict = false;
        for inst in f.insts(block).map(|id| &f[id]) {
            match inst.opcode {
                Opcode::EnterStrictWwm | Opcode::EnterStrictWqm => is_strict = true,
                Opcode::ExitStrictWwm | Opcode::ExitStrictWqm => is_strict = false,
                _ if is_strict => regs
                    .extend(inst.defs.iter().filter_map(Operand::vreg).filter(|&reg| f[reg].class.bank == Bank::Vgpr)),
                _ => {}
            }
        }
    }
    if regs.is_empty() {
        return;
    }
    let live = Liveness::complete(f);
    let mut matrix = super::matrix::Matrix::new(f, &live, false);
    let (mut free, mut homes) = (registers::allocatable(f), vec![None; f.vreg_count()]);
    free.remove_all(&registers::named(f));
    for reg in regs {
        if homes[reg.index()].is_some() {
            continue;
        }
        let (class, clobbered) = (f[reg].class, matrix.clobbered_during(f, &live[reg]));
        let mut candidates = (0..=256 - class.dwords()).map(|first| Phys { halves: class.halves, ..Phys::vgpr(first) });
        let fits = |&home: &Phys| {
            free.contains(home)
                && !clobbered.overlaps(home)
                && registers::class_contains(&f.target, class, home)
                && matrix.is_vacant(&live[reg], home)
        };
        let Some(home) = candidates.find(fits) else {
            return f.fail("there are not enough VGPRs for the whole-wave code", Default::default());
        };
        matrix.assign(reg, &live[reg], home);
        homes[reg.index()] = Some(home);
        for dword in (0..home.dwords()).map(|index| home.widened().dword(index)) {
            if !f.info.whole_wave_regs.contains(&dword) {
                f.info.whole_wave_regs.push(dword);
            }
        }
    }
    super::rewrite(f, &live, &homes);
}

/// Moves the VGPRs that hold SGPRs down to the lowest ones that are left.
pub fn compact(f: &mut Function) {
    let mut index = 0;
    while let Some(&old) = f.info.whole_wave_regs.get(index) {
        index += 1;
        let holds_lanes = |inst: &Inst| inst.opcode == op::V_WRITELANE_B32 && inst.defs[0] == old.into();
        if !f.all_insts().any(|id| holds_lanes(&f[id])) {
            continue;
        }
        let (allocatable, mut taken) = (registers::allocatable(f), registers::named(f));
        taken.insert_all(&registers::written(f));
        let Some(new) = (0..old.index()).map(Phys::vgpr).find(|&reg| allocatable.contains(reg) && !taken.overlaps(reg))
        else {
            continue;
        };
        for id in f.all_inst_list() {
            f[id]
                .operands_mut()
                .filter(|operand| operand.phys() == Some(old))
                .for_each(|operand| operand.substitute(new.into(), Sub::WHOLE));
        }
        f.info.whole_wave_regs[index - 1] = new;
        f.info.last_saved_lane = f.info.last_saved_lane.map(|(reg, lane)| (if reg == old { new } else { reg }, lane));
    }
}
