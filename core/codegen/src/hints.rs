//! What a function's attributes and its memory traffic say about how many registers it should use.

use wavelens_ir::{Function, Opcode, address_space};
use wavelens_machine::limits::Request;
use wavelens_prepare::Prepared;

pub fn request(prepared: &Prepared) -> Request {
    let (function, attributes) = (&prepared.function, &prepared.function.attributes);
    let number = |name, index| attributes.ints(name).nth(index).map(|value| value.min(4096) as u32);
    let (memory_bound, wave_limiter) = traffic(function);
    Request {
        workgroup_size: prepared.settings.group_size,
        waves: (number("amdgpu-waves-per-eu", 0), number("amdgpu-waves-per-eu", 1)),
        sgprs: number("amdgpu-num-sgpr", 0),
        vgprs: number("amdgpu-num-vgpr", 0),
        agprs: number("amdgpu-agpr-alloc", 0),
        memory_bound: memory_bound || attributes.text("amdgpu-memory-bound") == Some("true"),
        wave_limiter: wave_limiter && function.convention.is_entry(),
        cluster_dwords: number("amdgpu-max-memory-cluster-dwords", 0),
    }
}

/// Whether accesses make up most of the work, and whether they would thrash the cache at full occupancy.
fn traffic(function: &Function) -> (bool, bool) {
    let (mut work, mut accesses, mut indirect, mut is_dense) = (0, 0, 0, false);
    let mut is_loaded = vec![false; function.inst_capacity()];
    for block in function.blocks() {
        let (mut count, mut loaded) = (0, 0);
        for id in function.insts(block) {
            let inst = &function[id];
            let depends_on_load =
                |value: wavelens_ir::Value| value.inst().is_some_and(|source| is_loaded[source.index()]);
            count += 1;
            let (pointer, ty) = match inst.op {
                Opcode::Load => (inst.operand(0), inst.ty),
                Opcode::Store => (inst.operand(1), function.type_of(inst.operand(0))),
                _ => {
                    work += u32::from(inst.ty.address_space().is_none());
                    if !matches!(inst.op, Opcode::Phi | Opcode::Call)
                        && inst.operands().iter().copied().any(depends_on_load)
                    {
                        is_loaded[id.index()] = true;
                    }
                    continue;
                }
            };
            let is_global =
                matches!(function.type_of(pointer).address_space(), Some(address_space::GLOBAL | address_space::FLAT));
            let dwords = if ty.is_aggregate() || ty.address_space().is_some() { 0 } else { ty.bits().div_ceil(32) };
            (work, accesses) = (work + dwords, accesses + dwords);
            indirect += u32::from(is_global && depends_on_load(pointer)) * dwords;
            if is_global && inst.op == Opcode::Load {
                loaded += dwords;
                is_loaded[id.index()] = true;
            }
        }
        is_dense |= 2 * loaded > count;
    }
    (is_dense || 2 * accesses > work, 2 * (u64::from(accesses) + 1000 * u64::from(indirect)) > u64::from(work))
}
