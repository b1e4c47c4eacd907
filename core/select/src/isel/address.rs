//! Addressing modes: how an address is shared out among an instruction's registers and its offset.

use wavelens_isa::{Feature, Format, op};
use wavelens_mir::{FrameId, Inst, Operand, Phys, Sub, inst, space};

use super::*;

/// An address in the operands of one kind of instruction.
#[derive(Clone, Copy)]
pub struct Address {
    pub format: Format,
    pub vector: Operand,
    /// The scalar base, or a buffer's descriptor.
    pub base: Operand,
    pub scalar_offset: Operand,
    pub offset: i64,
    pub is_addr64: bool,
}

impl Address {
    pub fn new(format: Format, vector: impl Into<Operand>, offset: i64) -> Address {
        Address {
            format,
            vector: vector.into(),
            base: Operand::OFF,
            scalar_offset: Operand::ABSENT,
            offset,
            is_addr64: false,
        }
    }

    fn based(self, base: impl Into<Operand>) -> Address {
        Address { base: base.into(), ..self }
    }
}

/// A frame object's address stays symbolic.
fn frame_or_register(v: V) -> Operand {
    if let N::Frame(index) = v.op() { FrameId(index).into() } else { v.into() }
}

fn as_zext32(v: V) -> Option<V> {
    let widened = v.as1(N::Zext).filter(|x| x.ty() == I32);
    widened.or_else(|| v.as_pair().filter(|(_, high)| high.is(0)).map(|(low, _)| low))
}

/// A base and a constant, also where a 64-bit `or` has been split into halves.
fn as_wide_offset(address: V) -> Option<(V, i64)> {
    address.as_offset().or_else(|| {
        let (low, high) = address.as_pair()?;
        let (base_low, offset) = low.as_offset().filter(|_| low.op() == N::Or)?;
        let whole = base_low.as1(N::Extract(0))?;
        (high.as1(N::Extract(1)) == Some(whole)).then_some((whole.uncast(), offset))
    })
}

impl<'d> Selector<'d> {
    /// The bits of a flat, global or scratch offset, sign included, and whether it may be negative.
    fn flat_offset_range(&self, format: Format, space: u8) -> (u32, bool) {
        let env = self.env;
        let has_bug = env.has(Feature::FlatSegmentOffsetBug) && format == Format::Flat && space <= space::GLOBAL;
        let bits = match env.generation {
            _ if has_bug || !env.has(Feature::FlatInstOffsets) => 1,
            12.. => 24,
            10 => 12,
            _ => 13,
        };
        let may_be_negative = match format {
            Format::Flat => env.generation >= 12,
            Format::Scratch => !env.has(Feature::NegativeScratchOffsetBug),
            _ => true,
        };
        (bits, may_be_negative)
    }

    /// The part of `offset` that fits the instruction, and the rest.
    fn split_flat_offset(&self, offset: i64, format: Format, space: u8) -> (i64, i64) {
        let (bits, may_be_negative) = self.flat_offset_range(format, space);
        let limit = 1 << (bits - 1);
        let mut fitting = match offset {
            _ if may_be_negative && offset == -limit => offset,
            _ if may_be_negative => offset % limit,
            0.. => offset & (limit - 1),
            _ => 0,
        };
        if format == Format::Scratch && self.env.has(Feature::NegativeUnalignedScratchOffsetBug) && fitting < 0 {
            fitting -= fitting % 4;
        }
        (fitting, offset - fitting)
    }

    fn add_to_pointer(&self, pointer: V<'d>, amount: i64) -> Operand {
        let low = inst!(op::V_ADD_CO_U32, [], self.scalar_constant(amount), self.half_of(pointer, 0)).e64();
        let [low, carry] = self.put_all(low);
        self.pair(
            true,
            low,
            valu!(self, op::V_ADD_CO_CI_U32, self.scalar_constant(amount >> 32), self.half_of(pointer, 1), carry),
        )
    }

    fn flat_address(&self, address: V<'d>, format: Format, space: u8) -> Address {
        let is_safe =
            format != Format::Flat || space != space::FLAT || address.has(Flags::INBOUNDS) || address.op() != N::PtrAdd;
        let split = as_wide_offset(address).filter(|_| is_safe && self.flat_offset_range(format, space).0 > 1);
        match split.map(|(base, offset)| (base, self.split_flat_offset(offset, format, space))) {
            Some((base, (offset, 0))) => Address::new(format, base, offset),
            Some((base, (offset, rest))) => Address::new(format, self.add_to_pointer(base, rest), offset),
            None => Address::new(format, address, 0),
        }
    }

    fn global_address(&self, whole: V<'d>) -> Option<Address> {
        let based =
            |base: V<'d>, vector: Operand, offset| Some(Address::new(Format::Global, vector, offset).based(base));
        let (mut address, mut offset) = (whole, 0);
        if let Some((base, constant)) = as_wide_offset(whole) {
            match self.split_flat_offset(constant, Format::Global, space::GLOBAL) {
                (_, 0) => (address, offset) = (base, constant),
                _ if base.divergent() => {}
                (fitting, rest @ 0..=0xffff_ffff) if constant > 0 => {
                    return based(base, self.vector_constant(rest), fitting);
                }
                _ => {
                    let literals =
                        [constant, constant >> 32].iter().filter(|&&half| !(-16..=64).contains(&(half as i32))).count();
                    if self.env.target.constant_bus_limit() > literals as u32 {
                        return None;
                    }
                }
            }
        }
        if matches!(address.op(), N::Add | N::PtrAdd)
            && let Some((base, index)) = address
                .either()
                .into_iter()
                .find_map(|(base, index)| Some((base, as_zext32(index).filter(|_| !base.divergent())?)))
        {
            return based(base, index.into(), offset);
        }
        if address.divergent() || address.is_undef() || address.k().is_some() {
            return None;
        }
        based(address, self.beside(address, || self.vector_constant(0)), offset)
    }

    /// Before GFX8, global memory is a buffer without bounds.
    fn unbounded_buffer(&self, whole: V<'d>) -> Address {
        let (address, offset) =
            whole.as_offset().filter(|&(_, offset)| u32::try_from(offset).is_ok()).unwrap_or((whole, 0));
        let (base, vector) = match address.as2(N::Add).or(address.as2(N::PtrAdd)) {
            Some((a, b)) if !a.divergent() => (Some(a), Some(b)),
            Some((a, b)) if !b.divergent() => (Some(b), Some(a)),
            _ if address.divergent() => (None, Some(address)),
            _ => (Some(address), None),
        };
        let format =
            || self.scalar_constant(if self.env.target.os == wavelens_isa::Os::AmdHsa { 0x100_f000 } else { 0xf000 });
        let descriptor = self.beside(whole, || match (base, vector) {
            (Some(base), None) if self.env.options.global_isel => {
                let high = self.pair(false, self.scalar_constant(-1), format());
                self.sequence(Class::sgpr(4), [(base.into(), Sub::dwords(0, 2)), (high, Sub::dwords(2, 2))])
            }
            (Some(base), None) => {
                let words = [self.half_of(base, 0), self.half_of(base, 1), self.scalar_constant(-1), format()];
                self.sequence(Class::sgpr(4), words.into_iter().zip((0..).map(Sub::dword)))
            }
            _ => {
                let zero = self.scalar_constant(0);
                let base = base.map_or_else(|| self.pair(false, zero, zero), Operand::from);
                self.sequence(
                    Class::sgpr(4),
                    [(base, Sub::dwords(0, 2)), (self.pair(false, zero, format()), Sub::dwords(2, 2))],
                )
            }
        });
        let (scalar_offset, offset) =
            if offset < 4096 { (0.into(), offset) } else { (self.scalar_constant(offset), 0) };
        let address = Address::new(Format::Mubuf, vector.map_or(Operand::OFF, Operand::from), offset);
        Address { scalar_offset, is_addr64: vector.is_some(), ..address.based(descriptor) }
    }

    fn scratch_buffer(&self, address: V<'d>) -> Address {
        let limit = self.env.max_buffer_offset();
        let descriptor = if self.env.is_entry { Phys::SCRATCH_RSRC } else { Phys::sgprs(0, 4) };
        let at = |vector: Operand, offset| Address {
            scalar_offset: 0.into(),
            ..Address::new(Format::Mubuf, vector, offset).based(descriptor)
        };
        let (base, offset) = address.split_offset();
        match address.signed_k() {
            Some(constant) if (0..=limit).contains(&constant) => at(Operand::OFF, constant),
            Some(constant) if constant != -1 => at(self.vector_constant(constant & !limit), constant & limit),
            _ if !(0..=limit).contains(&offset) => at(address.into(), 0),
            _ if base.op() == N::StackTop => {
                Address { scalar_offset: Phys::STACK_POINTER.into(), ..at(Operand::OFF, offset) }
            }
            _ if offset == 0 || self.env.generation >= 9 || base.non_negative() => at(frame_or_register(base), offset),
            _ => at(address.into(), 0),
        }
    }

    /// Before GFX12 each register of a scratch address must be non-negative by itself.
    fn has_legal_scratch_parts(&self, sum: V<'d>) -> bool {
        let (a, b) = sum.two();
        self.env.generation >= 12
            || sum.has(Flags::NUW)
            || sum.op() == N::Or
            || b.signed_k().is_some_and(|offset| (-0x4000_0000..0).contains(&offset))
            || a.non_negative() && (b.k().is_some() || b.non_negative())
    }

    fn scratch_base(&self, base: V<'d>) -> Operand {
        match base.op() {
            N::StackTop => Phys::STACK_POINTER.into(),
            N::Add if matches!(base.arg(0).op(), N::Frame(_)) => {
                salu!(self, op::S_ADD_I32, frame_or_register(base.arg(0)), base.arg(1))
            }
            _ => frame_or_register(base),
        }
    }

    fn flat_scratch(&self, address: V<'d>) -> Address {
        let (base, constant) =
            address.as_offset().filter(|_| self.has_legal_scratch_parts(address)).unwrap_or((address, 0));
        let (offset, rest) = self.split_flat_offset(constant, Format::Scratch, space::PRIVATE);
        if !address.divergent() {
            let base = self.scratch_base(base);
            let base = if rest == 0 { base } else { salu!(self, op::S_ADD_I32, base, self.scalar_constant(rest)) };
            return Address::new(Format::Scratch, Operand::OFF, offset).based(base);
        }
        if rest != 0 {
            return Address::new(
                Format::Scratch,
                valu!(self, self.vector_add(false), base, self.scalar_constant(rest)),
                offset,
            );
        }
        let takes_both = self.env.generation >= 11 || self.env.has(Feature::Gfx940Insts);
        if takes_both
            && base.op() == N::Add
            && self.has_legal_scratch_parts(base)
            && let Some((scalar, vector)) = base.either().into_iter().find(|(scalar, _)| !scalar.divergent())
        {
            // GFX11 swizzles wrongly if the two parts carry out of their lowest two bits.
            let low = |known: Known| known.max() & 3;
            let scalar_low = if scalar.known().zero & 3 == 3 { offset as u64 & 3 } else { 3 };
            if self.env.generation != 11 || low(vector.known()) + scalar_low < 4 {
                return Address::new(Format::Scratch, vector, offset).based(self.scratch_base(scalar));
            }
        }
        Address::new(Format::Scratch, base, offset)
    }

    /// `fits` says whether the instruction can hold an offset.
    pub(super) fn lds_address(&self, address: V<'d>, fits: &dyn Fn(i64) -> bool) -> Address {
        let at = |vector: Operand, offset| Address::new(Format::Ds, vector, offset);
        let may_fold = self.env.generation >= 7;
        if let Some((base, offset)) =
            address.as_offset().filter(|&(base, offset)| fits(offset) && (may_fold || base.non_negative()))
        {
            return at(base.into(), offset);
        }
        match (address.signed_k(), address.as2(N::Sub).and_then(|(a, b)| Some((a.signed_k()?, b)))) {
            (Some(offset), _) if fits(offset) => at(self.beside(address, || self.vector_constant(0)), offset),
            (_, Some((offset, x))) if may_fold && fits(offset) => at(valu!(self, self.vector_add(true), 0, x), offset),
            _ => at(address.into(), 0),
        }
    }

    pub(super) fn vector_address(&self, address: V<'d>, space: u8) -> Address {
        let env = self.env;
        match space {
            space::LOCAL | space::REGION => self.lds_address(address, &|offset| u16::try_from(offset).is_ok()),
            space::PRIVATE if env.target.uses_flat_scratch() => self.flat_scratch(address),
            space::PRIVATE => self.scratch_buffer(address),
            space::FLAT => self.flat_address(address, Format::Flat, space),
            _ if env.has(Feature::FlatGlobalInsts) => {
                self.global_address(address).unwrap_or_else(|| self.flat_address(address, Format::Global, space))
            }
            _ if env.generation >= 8 && (env.has(Feature::FlatForGlobal) || address.divergent()) => {
                self.flat_address(address, Format::Flat, space)
            }
            _ if env.has(Feature::FlatForGlobal) && env.generation == 7 => {
                self.flat_address(address, Format::Flat, space)
            }
            _ => {
                let buffer = self.unbounded_buffer(address);
                if buffer.is_addr64 && env.generation >= 8 {
                    self.flat_address(address, Format::Flat, space)
                } else {
                    buffer
                }
            }
        }
    }

    /// A scalar load's constant offset as the instruction holds it.
    fn scalar_offset_field(&self, offset: i64, is_buffer: bool, has_register: bool) -> Option<i64> {
        let (range, unit) = match self.env.generation {
            6 => (0..1 << 10, 4),
            7 => (0..1 << 32, 4),
            8 => (0..1 << 20, 1),
            9..=11 => (-(1 << 20)..1 << 20, 1),
            _ => (-(1 << 23)..1 << 23, 1),
        };
        (range.contains(&offset) && offset % unit == 0 && (offset >= 0 || has_register && !is_buffer))
            .then_some(offset / unit)
    }

    fn scalar_load(&self, load: &mut Inst, base: Operand, register: Option<Operand>, offset: i64) {
        load.uses.push(base);
        load.uses.extend(register);
        load.modifiers.offset = offset as i32;
        load.modifiers.explicit_offset = register.is_some() && self.env.generation >= 9;
    }

    pub(super) fn address_scalar_load(&self, load: &mut Inst, address: V<'d>) {
        let indexed = |sum: V<'d>| {
            matches!(sum.op(), N::Add | N::PtrAdd).then_some(())?;
            sum.either().into_iter().find_map(|(base, index)| Some((base, as_zext32(index)?)))
        };
        let (base, offset) = address.split_offset();
        if let Some((base, index)) = indexed(base).filter(|_| self.env.generation >= 9 || offset == 0)
            && let Some(field) = self.scalar_offset_field(offset, false, false)
        {
            return self.scalar_load(load, base.into(), Some(index.into()), field);
        }
        match self.scalar_offset_field(offset, false, false) {
            Some(field) => self.scalar_load(load, base.into(), None, field),
            None if u32::try_from(offset).is_ok() => {
                self.scalar_load(load, base.into(), Some(self.scalar_constant(offset)), 0)
            }
            None => self.scalar_load(load, address.into(), None, 0),
        }
    }

    pub(super) fn address_scalar_buffer(&self, load: &mut Inst, descriptor: V<'d>, offset: V<'d>) {
        let field = |offset| self.scalar_offset_field(offset, true, true);
        if let Some(field) = offset.k().and_then(|offset| field(offset as i64)) {
            return self.scalar_load(load, descriptor.into(), None, field);
        }
        let is_exact = self.env.generation >= 9 && (offset.has(Flags::NUW) || offset.op() == N::Or);
        match offset.as_offset().filter(|_| is_exact).and_then(|(base, constant)| Some((base, field(constant)?))) {
            Some((base, field)) => self.scalar_load(load, descriptor.into(), Some(base.into()), field),
            None => self.scalar_load(load, descriptor.into(), Some(offset.into()), 0),
        }
    }
}
