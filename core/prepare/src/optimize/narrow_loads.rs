//! Reads a uniform byte or short through the whole word around it, which the scalar unit can load.

use crate::prelude::*;

pub fn widen(env: Env, f: &mut Function) {
    let is_narrow = |inst: &Inst| {
        inst.op == Opcode::Load && inst.is_simple() && matches!(inst.ty.bits(), 1..=16) && inst.access.align() < 4
    };
    let mut loads = f.insts_where(&is_narrow);
    loads.retain(|&id| {
        matches!(f.accessed_space(id), Some(space::CONSTANT | space::CONSTANT_32BIT))
            && f[id].access.align() >= env.module.types.align(f[id].ty)
    });
    if loads.is_empty() || env.target.major() >= 12 {
        return;
    }
    let uniformity = Uniformity::of(env, f);
    for id in loads.into_iter().rev().filter(|&id| !uniformity.is_divergent(id)) {
        let (base, offset) = alias::strip_constant_offsets(&env.module.types, f, f[id].operand(0), Flags::empty());
        let (ty, flags) = (f[id].ty, f[id].flags - Flags::NOUNDEF);
        if env.known_bits(f, base).trailing_zeros() < 2 {
            continue;
        } else if offset & 3 == 0 {
            f[id].access = Access::aligned(4);
            continue;
        }
        let b = Builder::before(f, id);
        let word = b.load(Type::I32, b.offset(base, Value::i64(offset & !3), Flags::empty()), 4, flags);
        let bits = b.cast(Opcode::Trunc, b.with_int(Opcode::LShr, word, (offset & 3) * 8), Type::int(ty.bits()));
        let value = b.cast(Opcode::BitCast, bits, ty);
        dead::replace_and_sweep(env, f, id, value);
    }
}
