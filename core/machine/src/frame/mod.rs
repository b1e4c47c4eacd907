//! The stack frame: its layout, the code that sets it up, and the addresses within it.

mod access;
mod addresses;
mod callable;
mod entry;

use wavelens_mir::{Function, Opcode, Phys};

const STACK_ALIGN: u32 = 16;

pub fn run(f: &mut Function) {
    let mut argument_bytes = 0;
    for id in if f.info.calls.is_empty() && !f.frame.is_dynamic { Vec::new() } else { f.all_inst_list() } {
        if matches!(f[id].opcode, Opcode::CallFrameSetup | Opcode::CallFrameDestroy) {
            argument_bytes = argument_bytes.max(f[id].uses[0].imm().unwrap_or(0) as u32);
            f.remove(id);
        }
    }
    if crate::registers::is_bottom(f) {
        lay_out(f, argument_bytes, 0);
        addresses::resolve(f, None);
        entry::set_up(f);
    } else {
        callable::run(f, argument_bytes);
    }
}

fn makes_calls(f: &Function) -> bool {
    !f.info.calls.is_empty() && f.all_insts().any(|id| matches!(f[id].opcode, Opcode::Call(_)))
}

/// What a byte per lane adds to the stack pointer.
fn scale(f: &Function) -> u32 {
    if f.target.uses_flat_scratch() { 1 } else { f.target.wave_size() }
}

fn greatest_align(f: &Function) -> u32 {
    f.frame.objects.iter().filter(|object| !object.is_dead).map(|object| object.align).fold(1, u32::max)
}

/// Gives each object its offset. The last `saves` objects, which hold callee-saved registers, come first.
fn lay_out(f: &mut Function, argument_bytes: u32, saves: usize) {
    let (calls, align) = (makes_calls(f), greatest_align(f));
    let objects = &mut f.frame.objects;
    let mut size =
        objects.iter().filter(|object| object.is_fixed).map(|object| object.offset + object.size).max().unwrap_or(0);
    let first_save = objects.len() - saves;
    for index in (first_save..objects.len()).rev().chain(0..first_save) {
        let object = &mut objects[index];
        if !object.is_dead && !object.is_fixed {
            object.offset = size.next_multiple_of(object.align.max(1));
            size = object.offset.saturating_add(object.size).min(1 << 30);
        }
    }
    // llc keeps a slot for freeing a register in an emergency.
    if objects[..first_save].iter().any(|object| !(object.is_dead || (object.is_spill && calls))) {
        size = size.next_multiple_of(4) + 4;
    }
    let align = if calls || f.frame.is_dynamic { align.max(STACK_ALIGN) } else { align.max(4) };
    f.frame.size = (size + argument_bytes).next_multiple_of(align);
    if u64::from(f.frame.size) * u64::from(f.target.wave_size()) > 1 << 28 {
        f.fail("the stack frame is larger than the hardware can give a wave", Default::default());
        f.frame.size = 0;
    }
}

/// The register that the frame's offsets count from, in a function that is called.
#[derive(Clone, Copy)]
struct Bases {
    locals: Phys,
    arguments: Phys,
}
