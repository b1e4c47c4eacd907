//! What llc's cost model says about the target.

use crate::prelude::*;

/// An address as a sum: a base register, a constant, and a register times a scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddressMode {
    pub has_global: bool,
    pub has_base: bool,
    pub offset: i64,
    pub scale: i64,
}

pub fn is_flat_or_global(space: u16) -> bool {
    matches!(space, space::FLAT | space::GLOBAL | space::CONSTANT) || space > space::BUFFER_STRIDED_POINTER
}

impl Env<'_> {
    /// Whether a cast needs no instruction.
    pub fn is_free_cast(self, op: Opcode, from: Type, to: Type) -> bool {
        match op {
            Opcode::BitCast => true,
            Opcode::PtrToInt | Opcode::IntToPtr => {
                from.bits() == to.bits() || op == Opcode::PtrToInt && to.bits() == 32
            }
            Opcode::Trunc => {
                to.element_bits().is_multiple_of(32)
                    || to == Type::I16 && from.bits() >= 32 && self.target.has(Feature::Insts16Bit)
            }
            Opcode::ZExt => {
                (from, to) == (Type::I32, Type::I64)
                    || from == Type::I16 && to.bits() >= 32 && self.target.has(Feature::Insts16Bit)
            }
            Opcode::AddrSpaceCast => {
                let (from, to) = (from.address_space().unwrap_or(0), to.address_space().unwrap_or(0));
                from == space::FLAT || is_flat_or_global(from) && is_flat_or_global(to)
            }
            _ => false,
        }
    }

    pub fn is_free(self, f: &Function, id: InstId) -> bool {
        let inst = &f[id];
        match (inst.op, inst.operands()) {
            (op, &[source]) if op.is_cast() => self.is_free_cast(op, f.type_of(source), inst.ty),
            (Opcode::ExtractElement | Opcode::InsertElement, &[vector, .., Value::Int(_, lane)]) => {
                match f.type_of(vector).element_bits() {
                    16 => lane == 0 && self.target.has(Feature::Insts16Bit),
                    bits => bits >= 32,
                }
            }
            (Opcode::GetElementPtr(_), operands) => alias::offsets(&self.module.types, f, inst.op, operands)
                .is_some_and(|(offset, terms)| {
                    let has_global = matches!(operands[0], Value::Global(..));
                    let mode = AddressMode {
                        has_global,
                        has_base: !has_global,
                        offset,
                        scale: terms.first().map_or(0, |term| term.1),
                    };
                    terms.len() <= 1 && self.is_legal_address(mode, Some(Type::I32), inst.ty.address_space())
                }),
            (Opcode::ExtractValue | Opcode::Freeze | Opcode::FNeg, _) => true,
            _ => inst.intrinsic() == Some("fabs"),
        }
    }

    pub fn allows_unaligned(self, kind: Feature) -> bool {
        self.target.has(kind) && self.target.has(Feature::UnalignedAccessMode)
    }

    /// A rank of speed for an access that is not naturally aligned; `None` if the hardware cannot do it.
    pub fn access_speed(self, space: u16, bits: u64, align: u64) -> Option<u64> {
        let natural = bits.div_ceil(8).next_power_of_two();
        match space {
            space::LOCAL | space::REGION => {
                let (any, major) = (self.allows_unaligned(Feature::UnalignedDsAccess), self.target.major());
                let has_bug = self.target.has(Feature::LdsMisalignedBug) && !self.target.has(Feature::Cumode);
                let needed = match bits {
                    _ if !any && align < 4 || has_bug && bits > 32 && align < natural => return None,
                    ..=32 => return if align >= natural { Some(bits) } else { any.then_some(0) },
                    64 if major > 6 || align >= 8 => 4,
                    96 if major > 6 => 16,
                    128 if major > 6 => 8,
                    _ => return None,
                };
                if align >= needed { Some(bits) } else { any.then_some(if align < 4 { 32 } else { 1 }) }
            }
            space::PRIVATE | space::FLAT if self.allows_unaligned(Feature::UnalignedScratchAccess) => {
                Some(if align >= 4 { bits } else { 1 })
            }
            space::PRIVATE | space::FLAT => (align >= 4).then_some(1),
            space::BUFFER_FAT_POINTER..=space::BUFFER_STRIDED_POINTER => (align >= natural.max(4)).then_some(1),
            _ => (align >= 4 || self.allows_unaligned(Feature::UnalignedBufferAccess)).then_some(bits),
        }
    }

    fn is_legal_flat_offset(self, offset: i64, space: u16) -> bool {
        let bits = match self.target.major() {
            12.. => 24,
            10 => 12,
            _ => 13,
        };
        let may_be_negative = space != space::FLAT || self.target.major() >= 12;
        let is_broken = space == space::FLAT && self.target.has(Feature::FlatSegmentOffsetBug)
            || space == space::PRIVATE
                && offset < 0
                && offset % 4 != 0
                && self.target.has(Feature::NegativeUnalignedScratchOffsetBug);
        self.target.has(Feature::FlatInstOffsets)
            && !is_broken
            && sign_extend(offset as u64, bits) == offset
            && (may_be_negative || offset >= 0)
    }

    /// Whether one instruction can use an address, for an access of a type in an address space if those are known.
    pub fn is_legal_address(self, mode: AddressMode, ty: Option<Type>, space: Option<u16>) -> bool {
        let AddressMode { has_global, has_base, offset, scale } = mode;
        let major = self.target.major();
        let is_simple = scale == 0 || scale == 1 && has_base;
        let flat = |space| scale == 0 && (offset == 0 || self.is_legal_flat_offset(offset, space));
        let buffer = || {
            (0..if major >= 12 { 1 << 23 } else { 1 << 12 }).contains(&(offset as u32))
                && (matches!(scale, 0 | 1) || scale == 2 && !has_base)
        };
        let global = || match major {
            9.. => flat(space::GLOBAL),
            _ if major == 8 || self.target.has(Feature::FlatForGlobal) => flat(space::FLAT),
            _ => buffer(),
        };
        !has_global
            && match space {
                Some(space::GLOBAL) => global(),
                Some(space @ (space::CONSTANT | space::CONSTANT_32BIT..=space::BUFFER_STRIDED_POINTER)) => {
                    match major {
                        _ if offset % 4 != 0 => buffer(),
                        ..12 if ty.is_some_and(|ty| self.module.types.store_size(ty) < 4) => global(),
                        _ if offset < 0 && (major < 9 || space <= space::CONSTANT_32BIT) => false,
                        6 => is_simple && offset < 1 << 10,
                        7 => is_simple && offset < 1 << 34,
                        _ => is_simple && sign_extend(offset as u64, if major >= 12 { 24 } else { 21 }) == offset,
                    }
                }
                Some(space::PRIVATE) => {
                    if self.target.uses_flat_scratch() {
                        flat(space::PRIVATE)
                    } else {
                        buffer()
                    }
                }
                Some(space::LOCAL | space::REGION) => is_simple && (0..1 << 16).contains(&offset),
                Some(space::FLAT) | None => flat(space::FLAT),
                Some(_) => global(),
            }
    }
}
