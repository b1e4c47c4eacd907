//! Which physical registers a function may use, and which a call keeps.

use wavelens_isa::{Feature, Target};
use wavelens_mir::{Bank, Class, Constraints, Convention, Function, Input, Phys, RegSet};

/// The step, in dwords, at which a register of this class may start.
pub fn alignment(target: &Target, class: Class) -> u32 {
    match class.dwords() {
        1 => 1,
        2 if class.is_scalar() => 2,
        _ if class.is_scalar() => 4,
        _ if target.needs_aligned_vgprs() => 2,
        _ => 1,
    }
}

/// The narrowest tuple, in lanes, that holds this many.
pub fn tuple_width(halves: u32) -> Option<u8> {
    match halves {
        0..=1 => Some(1),
        2..=24 => Some(halves.next_multiple_of(2) as u8),
        25..=32 => Some(32),
        33..=64 => Some(64),
        _ => None,
    }
}

pub fn class_contains(target: &Target, class: Class, reg: Phys) -> bool {
    let lacks = |constraint| !class.constraints.contains(constraint);
    class.halves == reg.halves
        && class.common_bank(reg.class()).is_some()
        && reg.index().is_multiple_of(alignment(target, class))
        && match reg.bank() {
            Bank::Sgpr if reg.is_plain_sgpr() => {
                lacks(Constraints::CALL_CLOBBERED) || reg.index() + reg.dwords() <= Phys::RETURN_ADDRESS.index()
            }
            Bank::Sgpr if reg == Phys::M0 => lacks(Constraints::NO_M0),
            Bank::Sgpr if reg.overlaps(Phys::EXEC) => lacks(Constraints::NO_EXEC),
            Bank::Sgpr => lacks(Constraints::PLAIN) && reg != Phys::SCC && reg.dwords() <= 2,
            _ => lacks(Constraints::LOW_128) || reg.index() < 128,
        }
}

/// The registers that a function of this convention gives back as it found them.
pub fn callee_saved(target: &Target, convention: Convention) -> RegSet {
    let mut saved = RegSet::EMPTY;
    let mut add =
        |reg: fn(u32) -> Phys, numbers: &mut dyn Iterator<Item = u32>| numbers.for_each(|n| saved.insert(reg(n)));
    let striped_vgprs = &mut (40..256).filter(|n| n % 16 >= 8);
    match convention {
        Convention::Callable => {
            add(Phys::sgpr, &mut (30..40).chain((48..88).filter(|n| n % 16 < 8)).chain(96..106));
            add(Phys::vgpr, striped_vgprs);
        }
        Convention::Gfx => {
            add(Phys::sgpr, &mut (4..32).chain(64..106));
            add(Phys::vgpr, striped_vgprs);
        }
        Convention::ChainPreserve => add(Phys::vgpr, &mut (8..256)),
        _ => return saved,
    }
    if target.has(Feature::Gfx90aInsts) {
        add(|n| Phys::agprs(n, 1), &mut (32..256));
    }
    saved
}

/// Where the scratch descriptor is while registers are allocated, on targets that need one.
pub fn scratch_descriptor(f: &Function) -> Option<Phys> {
    if f.target.uses_flat_scratch() {
        return None;
    }
    if !f.info.convention.is_entry() {
        return Some(if f.info.convention.is_chain() { Phys::sgprs(48, 4) } else { Phys::sgprs(0, 4) });
    }
    let needs_stack =
        f.frame.objects.iter().any(|object| !object.is_spill) || f.frame.is_dynamic || !f.info.calls.is_empty();
    let given = f.info.input(Input::PrivateSegmentBuffer).filter(|_| needs_stack);
    Some(given.unwrap_or(Phys::sgprs(f.info.limits.max_sgprs / 4 * 4 - 4, 4)))
}

/// Holds EXEC while all lanes are switched on for a spill.
pub fn exec_save(f: &Function) -> Phys {
    let width = u32::from(f.target.mask_width());
    Phys::sgprs(f.info.limits.max_sgprs / width * width - width, width)
}

pub fn has_frame_pointer(f: &Function) -> bool {
    let frame = &f.frame;
    let is_realigned = frame.objects.iter().any(|object| !object.is_dead && object.align > 16) && !is_bottom(f);
    frame.is_dynamic || frame.is_address_taken || frame.keeps_frame_pointer || is_realigned
}

/// Holds the incoming stack pointer when neither it nor the frame pointer can reach the stack arguments.
pub const BASE_POINTER: Phys = Phys::sgpr(34);

pub fn has_base_pointer(f: &Function) -> bool {
    !is_bottom(f) && f.frame.objects.iter().any(|object| !object.is_dead && object.align > 16)
}

/// The registers that the allocator may hand out.
pub fn allocatable(f: &Function) -> RegSet {
    let limits = &f.info.limits;
    let mut free = RegSet::EMPTY;
    for (first, count) in
        [(Phys::sgpr(0), limits.max_sgprs), (Phys::vgpr(0), limits.max_vgprs), (Phys::agprs(0, 1), limits.max_agprs)]
    {
        (0..count).step_by(32).for_each(|done| {
            free.insert(Phys { unit: first.unit + 2 * done as u16, halves: 2 * (count - done).min(32) as u8 })
        });
    }
    free.insert(Phys::VCC);
    free.remove(Phys::STACK_POINTER);
    free.remove(exec_save(f));
    if !f.info.convention.is_entry() || has_frame_pointer(f) {
        free.remove(Phys::FRAME_POINTER);
    }
    if has_base_pointer(f) {
        free.remove(BASE_POINTER);
    }
    scratch_descriptor(f).into_iter().chain(f.info.whole_wave_regs.iter().copied()).for_each(|reg| free.remove(reg));
    free
}

/// The physical registers that any instruction names.
pub fn named(f: &Function) -> RegSet {
    f.all_insts().flat_map(|id| f[id].operands()).filter_map(|operand| operand.phys()).collect()
}

/// The physical registers that the function or its callees write.
pub fn written(f: &Function) -> RegSet {
    let mut written = RegSet::EMPTY;
    for inst in f.all_insts().map(|id| &f[id]) {
        crate::live::insert_written(f, inst, &mut written);
        if let wavelens_mir::Opcode::Call(call) | wavelens_mir::Opcode::TailCall(call) = inst.opcode {
            // It is the call instruction that writes the return address, and a tail call does not.
            let mut clobbers = f.info.calls[call.0 as usize].clobbers.clone();
            clobbers.remove(Phys::RETURN_ADDRESS);
            written.insert_all(&clobbers);
        }
    }
    written
}

/// What a call overwrites when only its convention is known.
pub fn call_clobbers(target: &Target, convention: Convention) -> RegSet {
    let mut clobbers = RegSet::ALL;
    clobbers.remove_all(&callee_saved(target, convention));
    [Phys::STACK_POINTER, Phys::FRAME_POINTER, Phys::EXEC, Phys::MODE, Phys::SCRATCH_RSRC]
        .into_iter()
        .for_each(|reg| clobbers.remove(reg));
    if !target.uses_flat_scratch() {
        clobbers.remove(Phys::sgprs(0, 4));
    }
    clobbers.insert(Phys::RETURN_ADDRESS);
    clobbers
}

/// Whether its frame starts the stack.
pub fn is_bottom(f: &Function) -> bool {
    f.info.convention.is_entry() || f.info.convention.is_chain()
}
