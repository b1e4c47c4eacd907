//! Keeps a value in its frame slot, or computes it again, and holds it in a register only around each use.

use rustc_hash::FxHashSet;
use wavelens_mir::{
    Bank, Class, FrameId, FrameObject, Function, Inst, InstId, Lanes, Opcode, OperandFlags, Place, Sub, VReg, inst,
};

use crate::live::{Liveness, Touch};
use crate::registers;
use crate::sort::Sort;

/// The only definition of a register, if it is a constant.
pub fn constant_def(f: &Function, live: &Liveness, reg: VReg) -> Option<InstId> {
    let first = *live.insts[reg.index()].first()?;
    (f[first].is_move_immediate() && f[first].defs[0].sub().is_whole() && live.only_def(f, reg) == Some(first))
        .then_some(first)
}

/// The runs of whole dwords that cover some lanes.
fn dword_runs(lanes: Lanes) -> impl Iterator<Item = (u32, u32)> {
    let halves = lanes & 0x5555_5555_5555_5555 | lanes >> 1 & 0x5555_5555_5555_5555;
    let mut rest = halves | halves << 1;
    std::iter::from_fn(move || {
        let first = (rest != 0).then(|| rest.trailing_zeros())?;
        let count = (rest >> first).trailing_ones();
        rest &= !(Lanes::MAX >> (64 - count) << first);
        Some((first / 2, count / 2))
    })
}

pub fn run(f: &mut Function, live: &Liveness, regs: &[VReg], pinned: &mut FxHashSet<VReg>) {
    // A slot serves several registers whose lives do not overlap.
    let mut slots: Vec<(FrameId, u32)> = Vec::new();
    let mut regs = regs.to_vec();
    regs.order_by_key(|&reg| live[reg].start());
    for reg in regs {
        if let Some(def) = constant_def(f, live, reg) {
            for &id in live.insts[reg.index()].iter().filter(|&&id| id != def) {
                let fresh = f.new_vreg(f[reg].class);
                pinned.insert(fresh);
                f.insert(reload_place(f, id), Inst { defs: [fresh.into()].into(), ..f[def].clone() });
                f[id]
                    .operands_mut()
                    .filter(|operand| operand.vreg() == Some(reg))
                    .for_each(|operand| operand.substitute(fresh.into(), Sub::WHOLE));
            }
            f.remove(def);
            continue;
        }
        let size = f[reg].class.dwords() * 4;
        let slot = match slots.iter().position(|&(slot, end)| f.frame[slot].size == size && end < live[reg].start()) {
            Some(index) => slots.swap_remove(index).0,
            None => f.frame.add(FrameObject { size, align: 4, is_spill: true, ..FrameObject::default() }),
        };
        slots.push((slot, live[reg].end()));
        live.insts[reg.index()].iter().for_each(|&id| _ = pinned.insert(isolate(f, id, reg, slot)));
    }
}

fn reload_place(f: &Function, user: InstId) -> Place {
    if f[user].is_terminator() { f.before_terminators(f.block_of(user)) } else { Place::Before(user) }
}

/// Gives one instruction a register of its own, just wide enough for the parts that it names.
fn isolate(f: &mut Function, id: InstId, reg: VReg, slot: FrameId) -> VReg {
    let (class, touch, span) = (f[reg].class, Touch::of(f, &f[id], reg), f[id].span);
    let parts = || f[id].operands().filter(|operand| operand.vreg() == Some(reg)).map(|operand| operand.sub());
    let named = parts().fold(0, |lanes, part| lanes | part.lanes(class));
    let step = parts().map(|part| 2 * registers::alignment(&f.target, class.part(part))).max().unwrap_or(2);
    let first = named.trailing_zeros() / step * step;
    let halves = registers::tuple_width((64 - named.leading_zeros() - first).max(2)).unwrap_or(class.halves);
    let bank = if class.bank == Bank::AnyVector { Bank::Vgpr } else { class.bank };
    let fresh = f.new_vreg(Class { bank, halves, ..class });
    let part = |first_lane: u32, count: u32| {
        if count == u32::from(halves) { Sub::WHOLE } else { Sub::halves(first_lane - first, count) }
    };
    let piece = |(dword, count): (u32, u32)| fresh.part(part(dword * 2, count * 2));
    let at = |inst: Inst, dword: u32| inst.modified(|modifiers| modifiers.offset = dword as i32 * 4).at(span);

    // Writing one half of a dword keeps the other.
    let half_written = (touch.writes ^ touch.writes >> 1) & 0x5555_5555_5555_5555 & class.lanes() >> 1;
    let mut is_first = true;
    for run in dword_runs(touch.reads | half_written) {
        let def = if std::mem::take(&mut is_first) { piece(run).undef() } else { piece(run) };
        f.insert(reload_place(f, id), at(inst!(Opcode::Reload, [def], slot), run.0));
    }
    for run in dword_runs(touch.writes).filter(|_| f[id].opcode != Opcode::ImplicitDef).collect::<Vec<_>>() {
        f.insert(Place::After(id), at(inst!(Opcode::Spill, [], piece(run), slot), run.0));
    }
    let defs = f[id].defs.len();
    for (index, operand) in f[id].operands_mut().enumerate().filter(|(_, operand)| operand.vreg() == Some(reg)) {
        operand.value = fresh.part(part(operand.sub().first.into(), class.part(operand.sub()).halves.into())).value;
        if index < defs {
            operand.flags.set(OperandFlags::UNDEF, is_first && !operand.sub().is_whole());
        }
    }
    fresh
}
