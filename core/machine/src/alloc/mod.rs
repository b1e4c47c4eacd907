//! Register allocation: SGPRs first, then the registers of whole-wave code, then the other vector registers.

mod addresses;
pub mod clauses;
mod demand;
mod greedy;
mod matrix;
pub mod prepare;
mod spill;
pub mod whole_wave;

use rustc_hash::FxHashSet;
use wavelens_isa::Feature;
use wavelens_mir::{Function, InstId, Opcode, OperandFlags, Phys, Sub, VReg, Value};

use crate::live::Liveness;
use demand::Frequencies;
use greedy::Allocator;

pub fn scalars(f: &mut Function) {
    allocate(f, true);
}

pub fn vectors(f: &mut Function) {
    allocate(f, false);
    whole_wave::compact(f);
}

/// Allocates, and starts again after each round of spilling.
fn allocate(f: &mut Function, is_scalar: bool) {
    let frequencies = Frequencies::new(f);
    let mut pinned = FxHashSet::default();
    loop {
        let mut live = Liveness::new(f);
        let regs: Vec<VReg> = live.regs().into_iter().filter(|&reg| f[reg].class.is_scalar() == is_scalar).collect();
        if regs.is_empty() {
            return;
        }
        for &reg in &regs {
            live.interval(f, reg);
        }
        let mut allocator = Allocator::run(f, &live, &frequencies, &regs, &pinned);
        let (spilled, stuck): (Vec<VReg>, Vec<VReg>) =
            allocator.homeless.iter().partition(|&&reg| allocator.is_spillable(reg));
        if !spilled.is_empty() {
            spill::run(f, &live, &spilled, &mut pinned);
        } else if let Some(reg) = stuck.first() {
            let message =
                format!("there are not enough {} for this instruction", if is_scalar { "SGPRs" } else { "VGPRs" });
            return f.fail(&message, f[live.insts[reg.index()][0]].span);
        } else {
            if !is_scalar && f.target.has(Feature::NsaEncoding) && f.target.major() < 12 {
                addresses::run(&mut allocator);
            }
            let homes = allocator.homes;
            return rewrite(f, &live, &homes);
        }
    }
}

/// Puts physical registers in place of those that have one, and drops the copies that then do nothing.
fn rewrite(f: &mut Function, live: &Liveness, homes: &[Option<Phys>]) {
    let mut copies: Vec<InstId> = Vec::new();
    for id in f.all_inst_list() {
        let (defs, slot, mut is_changed) = (f[id].defs.len(), live.slots.of(id), false);
        f[id].operands_mut().enumerate().for_each(|(index, operand)| {
            let Some((reg, home)) = operand.vreg().and_then(|reg| Some((reg, homes[reg.index()]?))) else { return };
            let is_def = index < defs || operand.has(OperandFlags::DEF);
            let is_undefined =
                !is_def && (operand.is_undef() || live[reg].lanes_at(slot) & operand.sub().lanes(home.class()) == 0);
            operand.value = Value::Reg(home.part(operand.sub()).into(), Sub::WHOLE);
            operand.flags.set(OperandFlags::UNDEF, is_undefined);
            operand.flags |= OperandFlags::RENAMABLE;
            is_changed = true;
        });
        if is_changed && f[id].is_copy() && f[id].defs[0].value == f[id].uses[0].value {
            copies.push(id);
        }
    }
    for id in copies {
        if f[id].uses[0].is_undef() || !f[id].implicit.is_empty() {
            f[id].opcode = Opcode::KeepAlive
        } else {
            f.remove(id)
        }
    }
}
