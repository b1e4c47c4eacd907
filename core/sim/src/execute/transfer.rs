//! Loads, stores and atomics: scalar, flat, global, scratch, buffer and LDS.
//!
//! A formatted buffer access treats every component as 32 bits and converts nothing.

use super::{Machine, atomic};
use crate::arithmetic::{Formula, Kind, Lane, Name, Number};
use crate::finding::Done;
use crate::flight::Stream;
use crate::memory::{GDS_BASE, LDS_APERTURE, SCRATCH_BUFFER, is_lds, is_scratch};
use crate::wave::{lanes_of, low_bits};
use smallvec::SmallVec;
use wavelens_isa::{Class, Counter, Feature, Format, Half, Inst, Op, Operand, Reg, Role, op};

#[derive(Clone, Copy)]
enum Work {
    Load,
    Store,
    Atomic(Formula, Name),
    /// `ds_append` and `ds_consume`, with what each lane adds.
    Count(i32),
}

#[derive(Clone, Copy)]
pub struct Operation {
    work: Work,
    /// What one lane moves at one address.
    ty: Number,
    half: Half,
    /// The unit of the two offsets of a DS pair, in elements.
    pair_stride: Option<u64>,
    /// Each component takes 16 bits of the registers.
    narrows: bool,
}

impl Operation {
    pub fn of(op: Op) -> Option<Operation> {
        let text = op.name();
        let has = |part| text.split('_').any(|own| own == part);
        let components = text
            .rsplit_once("format_")
            .map(|(_, letters)| Number { kind: Kind::Unsigned, bits: 32 * letters.len() as u32 });
        let legacy = [
            ("dword", 32),
            ("dwordx2", 64),
            ("dwordx3", 96),
            ("dwordx4", 128),
            ("x2", 64),
            ("ubyte", 8),
            ("ushort", 16),
        ];
        let legacy = legacy.iter().find(|row| has(row.0)).map(|row| Number { kind: Kind::Unsigned, bits: row.1 });
        let mut ty = components.or(text.split('_').find_map(Number::named)).or(legacy).unwrap_or(Number::U32);
        let work = match op {
            op::DS_APPEND | op::DS_CONSUME => Work::Count(if op == op::DS_APPEND { 1 } else { -1 }),
            _ if ["tr", "block", "src2", "bvh", "bvh64", "bvh8", "gs", "ordered"].into_iter().any(has) => return None,
            _ if op.is(Class::ATOMIC) => {
                let rest = text.split_once("atomic_").map_or(text.strip_prefix("ds_"), |(_, rest)| Some(rest))?;
                let (formula, name) = atomic::operation(rest, ty)?;
                ty.bits = ty.bits.max(32);
                Work::Atomic(formula, name)
            }
            _ if op.is(Class::LOAD) => Work::Load,
            _ => op.is(Class::STORE).then_some(Work::Store)?,
        };
        let half = if has("hi") {
            Half::High
        } else if has("d16") && ty.bits <= 32 {
            Half::Low
        } else {
            Half::Whole
        };
        let pair_stride = has("2addr").then_some(if has("stride64") { 64 } else { 1 });
        Some(Operation { work, ty, half, pair_stride, narrows: has("d16") && components.is_some() })
    }
}

impl Machine<'_> {
    /// In bytes. The first scalar units count words.
    fn constant_offset(&self, inst: &Inst) -> u64 {
        (i64::from(inst.modifiers.offset) << if inst.op.is(Class::SMEM) && self.target().major() < 8 { 2 } else { 0 })
            as u64
    }

    /// `None` if the access is outside its buffer, so that a load gives zero and a store is dropped.
    fn buffer_address(&self, inst: &Inst, resource: Reg, lane: usize) -> Option<u64> {
        let (modifiers, word) = (&inst.modifiers, |index| u64::from(self.wave.word(resource, index, 0)));
        let (base, stride, records) = (self.wave.get(resource, 0) & low_bits(48), word(1) >> 16 & 0x3fff, word(2));
        let (address, scalar) =
            (self.read_role(inst, Role::Address, lane), self.read_role(inst, Role::ScalarOffset, 0) & 0xffff_ffff);
        let index = if modifiers.idxen { address & 0xffff_ffff } else { 0 };
        let offset = if modifiers.offen { address >> (32 * u32::from(modifiers.idxen)) } else { 0 };
        let offset = (offset as u32).wrapping_add(self.constant_offset(inst) as u32);
        if base >> 32 == SCRATCH_BUFFER >> 32 {
            // The scalar offset counts the bytes of all lanes.
            return Some(
                self.wave.scratch_address(
                    lane,
                    u64::from(offset) + ((base + scalar) & 0xffff_ffff) / self.wave.lanes as u64,
                ),
            );
        }
        let is_inside =
            if modifiers.idxen && stride > 0 { index < records } else { u64::from(offset) < records * stride.max(1) };
        let within = u64::from(offset.wrapping_add(scalar as u32)) + index * stride;
        (is_inside || modifiers.addr64 || self.memory.seed.is_some())
            .then(|| (base + within).wrapping_add(if modifiers.addr64 { address } else { 0 }))
    }

    fn address(&self, inst: &Inst, lane: usize) -> Option<u64> {
        let (offset, role) = (self.constant_offset(inst), |role| self.read_role(inst, role, lane));
        let sum = role(Role::Address).wrapping_add(role(Role::Base)).wrapping_add(offset);
        let by_lane = || if inst.op.name().contains("addtid") { 4 * lane as u64 } else { 0 };
        Some(
            match (inst.op.format(), inst.operand(Role::Resource).or(inst.operand(Role::Base)).and_then(Operand::reg)) {
                (Format::Smem | Format::Mubuf | Format::Mtbuf, Some(resource)) if resource.width == 4 => {
                    self.buffer_address(inst, resource, lane)?
                }
                (Format::Smem, _) => sum.wrapping_add(role(Role::ScalarOffset) & 0xffff_ffff),
                (Format::Ds, _) => {
                    let start = if inst.operand(Role::Address).is_none() {
                        u64::from(self.wave.m0() & 0xffff) + by_lane()
                    } else {
                        0
                    };
                    (if inst.modifiers.gds { GDS_BASE } else { LDS_APERTURE }) | sum.wrapping_add(start) & 0xffff_ffff
                }
                (Format::Scratch, _) => self.wave.scratch_address(lane, sum),
                (Format::Flat, _) if is_scratch(sum) => self.wave.scratch_address(lane, sum),
                _ => sum.wrapping_add(by_lane()),
            },
        )
    }

    fn count_transfer(&mut self, inst: &Inst, result: Option<Reg>, lanes: u64) {
        let registers = || result.into_iter().collect();
        if inst.op.is(Class::SMEM) {
            return self.issue(inst, self.counter(Counter::Km), Stream::Unordered, registers());
        } else if inst.op.is(Class::DS) {
            return self.issue(
                inst,
                Counter::Ds,
                if inst.modifiers.gds { Stream::Gds } else { Stream::Lds },
                registers(),
            );
        }
        let reaches_lds = |wanted| {
            inst.op.format() == Format::Flat
                && lanes_of(lanes).any(|lane| self.address(inst, lane).is_some_and(is_lds) == wanted)
        };
        let (in_lds, in_memory) =
            (reaches_lds(true), reaches_lds(false) || inst.op.format() != Format::Flat || lanes == 0);
        let counter = self.counter(if result.is_some() || inst.is_lds_dma() { Counter::Load } else { Counter::Store });
        self.issue(inst, counter, Stream::VectorMemory, if in_memory { registers() } else { SmallVec::new() });
        if in_lds {
            self.issue(inst, Counter::Ds, Stream::Lds, registers());
        }
    }

    fn load(&mut self, operation: Operation, address: Option<u64>, reg: Reg, lane: usize) -> Done {
        let (mut bytes, size) = ([0; 64], operation.ty.bits as usize / 8);
        address.map_or(Ok(()), |address| self.memory.read(address, &mut bytes[..size]))?;
        for (index, &word) in bytes.as_chunks().0.iter().enumerate().take(size.div_ceil(4)) {
            let word = if size < 4 {
                operation.ty.integer(u32::from_le_bytes(word).into()) as u32
            } else {
                u32::from_le_bytes(word)
            };
            self.wave.set(self.component(operation, reg, index), lane, word.into());
        }
        Ok(())
    }

    /// The register, or half of one, that holds a word of memory.
    fn component(&self, operation: Operation, reg: Reg, index: usize) -> Reg {
        match operation.half {
            Half::Whole if operation.narrows && !self.target().has(Feature::UnpackedD16Vmem) => {
                reg.part(index as u16 / 2, 1).with_half([Half::Low, Half::High][index % 2])
            }
            half => reg.part(index as u16, 1).with_half(if reg.half == Half::Whole { half } else { reg.half }),
        }
    }

    fn store(&mut self, operation: Operation, address: Option<u64>, reg: Reg, lane: usize) -> Done {
        let (mut bytes, size) = ([0; 64], operation.ty.bits as usize / 8);
        for (index, word) in bytes.as_chunks_mut().0.iter_mut().enumerate().take(size.div_ceil(4)) {
            *word = (self.wave.get(self.component(operation, reg, index), lane) as u32).to_le_bytes();
        }
        address.map_or(Ok(()), |address| self.memory.write(address, &bytes[..size]))
    }

    /// Returns the old contents.
    fn update(&mut self, address: Option<u64>, size: usize, change: &dyn Fn(u64) -> u64) -> Done<u64> {
        let (mut bytes, Some(address)) = ([0; 8], address) else { return Ok(0) };
        self.memory.read(address, &mut bytes[..size])?;
        self.memory.write(address, &change(u64::from_le_bytes(bytes)).to_le_bytes()[..size])?;
        Ok(u64::from_le_bytes(bytes))
    }

    pub(super) fn transfer(&mut self, inst: &Inst, operation: Operation) -> Done {
        let (size, lanes) =
            (u64::from(operation.ty.bits / 8), if inst.op.is(Class::SMEM) { 1 } else { self.wave.exec() });
        let data: SmallVec<[Reg; 2]> = inst
            .typed_operands()
            .filter(|(_, spec)| spec.role == Role::Data)
            .filter_map(|(operand, _)| operand.reg())
            .collect();
        let words = size.div_ceil(4) as u8;
        let in_place = data
            .first()
            .filter(|_| inst.op.is(Class::ATOMIC) && inst.returns_old_value())
            .map(|reg| reg.part(0, words));
        let result = inst.operand(Role::Dst).map_or(in_place, Operand::reg).filter(|_| !inst.is_lds_dma());
        self.count_transfer(
            inst,
            result.map(|reg| if operation.half == Half::Whole { reg } else { reg.with_half(operation.half) }),
            lanes,
        );
        if let Work::Count(step) = operation.work {
            let old = self.update(self.address(inst, 0), 4, &|old| {
                old.wrapping_add_signed(i64::from(step) * i64::from(lanes.count_ones()))
            })?;
            return self.fill(inst, &|_, _| Some(old));
        }
        for lane in lanes_of(lanes) {
            let address = self
                .address(inst, lane)
                .map(|address| if inst.op.is(Class::SMEM) && size >= 4 { address & !3 } else { address });
            let offsets = [inst.modifiers.offset as u64, inst.modifiers.offset1.into()];
            for part in 0..1 + usize::from(operation.pair_stride.is_some()) {
                let in_pair = |stride| {
                    address.map(|address| {
                        address & !0xffff_ffff
                            | address.wrapping_sub(offsets[0]).wrapping_add(offsets[part] * stride * size) & 0xffff_ffff
                    })
                };
                let address = operation.pair_stride.map_or(address, in_pair);
                let result =
                    result.map(|reg| Reg { half: reg.half, ..reg.part(part as u16 * u16::from(words), words) });
                match (operation.work, result, data.get(part)) {
                    (Work::Load, Some(reg), _) => self.load(operation, address, reg, lane)?,
                    (Work::Load, None, _) if inst.is_lds_dma() => {
                        let mut bytes = [0; 16];
                        address.map_or(Ok(()), |address| self.memory.read(address, &mut bytes[..size as usize]))?;
                        let offset = u64::from(self.wave.m0())
                            .wrapping_add(offsets[0])
                            .wrapping_add(lane as u64 * size.max(4).next_power_of_two());
                        self.memory.write(LDS_APERTURE | offset & 0xffff_ffff, &bytes[..size.max(4) as usize])?;
                    }
                    (Work::Store, _, Some(&reg)) => self.store(operation, address, reg, lane)?,
                    (Work::Atomic(formula, name), _, Some(&first)) => {
                        let second = data.get(1).copied().unwrap_or(first.part(words.into(), words));
                        let [first, second] = [first.part(0, words), second].map(|reg| self.wave.get(reg, lane));
                        let template = self.lane_for(name, inst);
                        let old = self.update(address, size as usize, &|old| {
                            formula(&mut Lane { sources: [old, first, second], ..template })
                        })?;
                        result.into_iter().for_each(|reg| self.wave.set(reg, lane, old));
                    }
                    _ => {}
                }
            }
            // The word after the data says whether the texture unit failed.
            result
                .filter(|_| inst.modifiers.tfe)
                .into_iter()
                .for_each(|reg| self.wave.set_word(reg, usize::from(reg.width) - 1, lane, 0));
        }
        Ok(())
    }
}
