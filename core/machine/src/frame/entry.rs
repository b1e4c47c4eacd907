//! What a kernel or a shader does before it can use scratch memory.

use wavelens_isa::{Feature, Format, Hwreg, Os, op};
use wavelens_mir::{
    Convention, Function, Input, Inst, Memory, MemoryFlags, Operand, Phys, Place, RegSet, Relocation, Sub, inst, space,
};

use crate::live::PhysLiveness;
use crate::registers;

const FLAT_SCRATCH_LO: u8 = 20;

pub fn set_up(f: &mut Function) {
    let (calls, has_objects) = (super::makes_calls(f), f.frame.objects.iter().any(|object| !object.is_dead));
    let mut code = Vec::new();
    if calls || f.frame.is_dynamic {
        code.push(inst!(op::S_MOV_B32, [Phys::STACK_POINTER], f.frame.size * super::scale(f)));
    }
    if registers::has_frame_pointer(f) {
        code.insert(0, inst!(op::S_MOV_B32, [Phys::FRAME_POINTER], 0));
    }
    if let Some(mut wave_offset) = f.info.input(Input::PrivateSegmentWaveOffset) {
        let mut taken = registers::named(f);
        let descriptor = taken.overlaps(Phys::SCRATCH_RSRC).then(|| place_descriptor(f, &taken)).flatten();
        descriptor.into_iter().for_each(|descriptor| taken.insert(descriptor));
        if descriptor.is_some_and(|descriptor| descriptor.overlaps(wave_offset)) {
            let spare = first_spare(f, &taken, 1);
            code.insert(0, Inst::copy(spare, std::mem::replace(&mut wave_offset, spare)));
        }
        let uses_flat = f.all_insts().any(|id| matches!(f[id].format(), Format::Flat | Format::Scratch));
        if uses_flat || calls || (has_objects && f.target.uses_flat_scratch()) {
            initialise_flat_scratch(f, wave_offset, &mut code);
        }
        descriptor.into_iter().for_each(|descriptor| initialise_descriptor(f, descriptor, wave_offset, &mut code));
    }
    code.into_iter().rev().for_each(|inst| _ = f.insert(Place::Start(f.entry()), inst));
}

/// Where PAL passes the low half of the address of its table of descriptors.
fn table_pointer(f: &Function) -> Phys {
    let is_merged = f.target.major() >= 9 && matches!(f.info.convention, Convention::Hull | Convention::Geometry);
    Phys::sgpr(if is_merged { 8 } else { 0 })
}

fn first_spare(f: &Function, taken: &RegSet, dwords: u32) -> Phys {
    let (allocatable, first) =
        (registers::allocatable(f), (f.info.user_sgprs + f.info.system_sgprs).next_multiple_of(dwords));
    let is_spare = |&reg: &Phys| {
        allocatable.contains(reg)
            && !taken.overlaps(reg)
            && !(f.target.os == Os::AmdPal && reg.overlaps(table_pointer(f)))
    };
    let reserved = registers::scratch_descriptor(f)
        .filter(|_| dwords == 4)
        .unwrap_or(registers::exec_save(f).part(Sub::dwords(0, dwords)));
    (first..104).step_by(dwords as usize).map(|first| Phys::sgprs(first, dwords)).find(is_spare).unwrap_or(reserved)
}

/// Moves the descriptor from the top of the file to just above what is used, and puts it in place of its stand-in.
fn place_descriptor(f: &mut Function, taken: &RegSet) -> Option<Phys> {
    let reserved = registers::scratch_descriptor(f)?;
    let mut taken = taken.clone();
    taken.insert_all(&registers::written(f));
    let stays = f.info.input(Input::PrivateSegmentBuffer) == Some(reserved) || f.target.has(Feature::SgprInitBug);
    let descriptor = if stays { reserved } else { first_spare(f, &taken, 4) };
    for id in f.all_inst_list() {
        for operand in f[id].operands_mut() {
            if let Some(part) = operand.phys().filter(|reg| reg.overlaps(Phys::SCRATCH_RSRC)) {
                operand.value =
                    Operand::from(Phys { unit: part.unit - Phys::SCRATCH_RSRC.unit + descriptor.unit, ..part }).value;
            }
        }
    }
    Some(descriptor)
}

/// Loads the start of the scratch descriptor from PAL's table.
fn load_from_table(f: &Function, into: Phys, code: &mut Vec<Inst>) {
    let (table, offset) = (into.part(Sub::dwords(0, 2)), if f.info.convention == Convention::Compute { 16 } else { 0 });
    let flags = MemoryFlags::LOAD | MemoryFlags::INVARIANT | MemoryFlags::DEREFERENCEABLE;
    let load = inst!(if into.dwords() == 2 { op::S_LOAD_B64 } else { op::S_LOAD_B128 }, [into], table, Operand::ABSENT);
    let load = load.modified(|modifiers| modifiers.offset = if f.target.major() < 8 { offset / 4 } else { offset });
    let load = load.accessing(Memory::new(flags, space::CONSTANT, into.dwords() * 4, 4));
    code.extend([inst!(op::S_GETPC_B64, [table]), inst!(op::S_MOV_B32, [table.dword(0)], table_pointer(f)), load]);
}

fn initialise_flat_scratch(f: &Function, wave_offset: Phys, code: &mut Vec<Inst>) {
    let given = match f.info.input(Input::FlatScratchInit) {
        Some(given) => given,
        None if f.target.os == Os::AmdPal && f.target.uses_flat_scratch() => {
            let mut taken = RegSet::from_iter([wave_offset]);
            let mut live = PhysLiveness::new(f).live_out(f, f.entry());
            f.insts_reversed(f.entry()).for_each(|id| crate::live::step_back(f, &f[id], &mut live));
            taken.insert_all(&live);
            let pair = first_spare(f, &taken, 2);
            load_from_table(f, pair, code);
            code.push(inst!(op::S_AND_B32, [pair.dword(1)], pair.dword(1), 0xffff));
            pair
        }
        None => return,
    };
    let (low, high, flat) = (given.dword(0), given.dword(1), Phys::FLAT_SCRATCH);
    if f.target.major() < 9 {
        // Here the register holds the size, and the offset in units of 256 bytes.
        code.extend([
            Inst::copy(flat.dword(0), high),
            inst!(op::S_ADD_I32, [low], low, wave_offset),
            inst!(op::S_LSHR_B32, [flat.dword(1)], low, 8),
        ]);
        return;
    }
    let sum = if f.target.major() == 9 { flat } else { given };
    code.extend([
        inst!(op::S_ADD_U32, [sum.dword(0)], low, wave_offset),
        inst!(op::S_ADDC_U32, [sum.dword(1)], high, 0),
    ]);
    for half in (0..2).filter(|_| sum == given) {
        let register = Hwreg { id: FLAT_SCRATCH_LO + half, offset: 0, size: 32 };
        code.push(inst!(op::S_SETREG_B32, [], u32::from(register.encode()), given.dword(half.into())));
    }
}

fn initialise_descriptor(f: &mut Function, descriptor: Phys, wave_offset: Phys, code: &mut Vec<Inst>) {
    let word = |index| descriptor.dword(index);
    match f.info.input(Input::PrivateSegmentBuffer) {
        _ if f.target.os == Os::AmdPal => {
            load_from_table(f, descriptor, code);
            // The driver sets the index stride for 64 lanes.
            code.extend(f.is_wave32().then(|| inst!(op::S_BITSET0_B32, [word(3)], 21, Operand::from(word(3)).tied())));
        }
        Some(given) => code.extend((given != descriptor).then(|| Inst::copy(descriptor, given))),
        None => {
            let last: u32 = match f.target.major() {
                ..8 => 0x00e8_f000,
                8 => 0x00e8_0000,
                9 => 0x00e0_0000,
                _ => f.by_wave(0x31c1_6000, 0x31e1_6000),
            };
            let [low, high] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"]
                .map(|name| Operand::symbol(f.symbol(name), Relocation::None, 0));
            let words = [low, high, (-1).into(), last.into()];
            code.extend(
                (0..4).map(|index| inst!(op::S_MOV_B32, [word(index)], words[index as usize]).writing(descriptor)),
            );
        }
    }
    code.push(inst!(op::S_ADD_U32, [word(0)], word(0), wave_offset).writing(descriptor));
    code.push(inst!(op::S_ADDC_U32, [word(1)], word(1), 0).writing(descriptor));
}
