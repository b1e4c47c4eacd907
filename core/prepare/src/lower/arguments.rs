//! Turns a kernel's arguments into loads from its argument segment, so that they can be merged and moved.

use crate::prelude::*;

const SEGMENT_ALIGN: u64 = 16;

pub fn lower(env: Env, f: &mut Function) {
    if f.convention != CallingConvention::Kernel || f.params.is_empty() {
        return;
    }
    let is_static_alloca = |id: InstId| matches!(f[id].op, Opcode::Alloca(_)) && f[id].operand(0).is_constant();
    let Some(first) = f.insts(f.entry()).find(|&id| !is_static_alloca(id)) else { return };
    let (layout, params) = (&env.settings.arguments, f.params.clone());
    let header = env.module[f.global].span;
    let b = Builder::before(f, first).with_span(header);
    let segment = b.call("amdgcn.kernarg.segment.ptr", Type::ptr(space::CONSTANT), &[]);
    for (index, param) in params.iter().enumerate() {
        let (argument, offset, ty) = (Value::Arg(index as u32), layout.base + layout.offsets[index], param.ty);
        let is_preloaded = param.attributes.has("inreg");
        // The selector knows more about these: that an LDS address is small, and what `noalias` promises.
        let is_small_pointer =
            matches!(ty, Type::Scalar(Scalar::Ptr(space::LOCAL | space::REGION))) && env.target.major() == 6;
        let by_reference = param.attributes.has("byref");
        if b.f().use_count(argument) == 0
            || is_preloaded
            || !by_reference && (is_small_pointer || param.attributes.has("noalias"))
        {
            continue;
        }
        let address = |offset: u64| b.offset(segment, Value::i64(offset as i64), IN_BOUNDS);
        let load = |ty, offset, flags| {
            b.load(ty, address(offset), common_align(SEGMENT_ALIGN, offset), flags | Flags::INVARIANT_LOAD)
        };
        let value = match ty {
            _ if by_reference => b.cast(Opcode::AddrSpaceCast, address(offset), ty),
            _ if !ty.is_aggregate() && ty.bits() < 32 => {
                let word = load(Type::I32, offset & !3, Flags::empty());
                let bits = if offset % 4 == 0 { word } else { b.with_int(Opcode::LShr, word, (offset % 4 * 8) as i64) };
                b.cast(Opcode::BitCast, b.cast(Opcode::Trunc, bits, Type::int(ty.bits())), ty)
            }
            Type::Vector(element, 3) => b.shuffle(load(Type::Vector(element, 4), offset, Flags::empty()), &[0, 1, 2]),
            _ => {
                let mut flags = Flags::empty();
                flags.set(Flags::NOUNDEF, param.attributes.has("noundef"));
                flags.set(Flags::NONNULL, param.attributes.has("nonnull"));
                let value = load(ty, offset, flags);
                if let Some((id, range)) = value.inst().zip(param.attributes.range()) {
                    b.f()[id].detail_mut().range = Some(range);
                }
                value
            }
        };
        b.f().replace_all_uses(argument, value);
    }
}
