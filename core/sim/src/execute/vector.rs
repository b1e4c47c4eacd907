//! The vector ALU: how operands are picked and modified on their way to and from a lane's formula.

use super::{Machine, lanes};
use crate::arithmetic::{self, Formula, Lane, Name, Number};
use crate::wave::{MAX_LANES, lanes_of, low_bits};
use smallvec::SmallVec;
use wavelens_isa::{
    Class, Encoding, Format, Half, Implicit, Inst, Op, Operand, Reg, Role, SdwaSelect, SdwaUnused, SourceModifiers,
    Type,
};

#[derive(Clone, Copy)]
enum Work {
    Compute(Formula),
    Compare(u8),
    /// The same on both halves.
    Packed(Formula),
    /// Each source is a `float` or half of one, and the result may be half of a register.
    Mixed(Formula, Half),
}

#[derive(Clone, Copy)]
pub struct Operation {
    name: Name,
    work: Work,
    /// The byte of the source that `v_cvt_f32_ubyte*` converts.
    byte: u32,
}

impl Operation {
    pub fn of(op: Op) -> Option<Operation> {
        let text = op.name().strip_prefix("v_")?;
        if let Some(digit) = text.strip_prefix("cvt_f32_ubyte") {
            let name = Name::of("cvt_f32_u8");
            return Some(Operation { name, work: Work::Compute(name.formula()?), byte: digit.parse().ok()? });
        }
        let mut name = Name::of(text.strip_prefix("s_").unwrap_or(text));
        let work = match name.stem.split_once('_') {
            Some((_, condition)) if op.is(Class::COMPARE) && condition != "class" => {
                Work::Compare(arithmetic::accepted_orders(condition)?)
            }
            Some(("pk", stem)) => Work::Packed(Name { stem, ..name }.formula()?),
            Some((stem, half @ ("mix" | "mixlo" | "mixhi"))) => {
                name = Name { stem, ty: Number::F32, out: Number::F32 };
                Work::Mixed(
                    name.formula()?,
                    [Half::Whole, Half::Low, Half::High][usize::from(half != "mix") + usize::from(half == "mixhi")],
                )
            }
            _ => Work::Compute(name.formula()?),
        };
        Some(Operation { name, work, byte: 0 })
    }
}

/// The offset and width of the bits that SDWA picks.
fn selected(select: SdwaSelect) -> (u32, u32) {
    [(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16), (0, 32)][select as usize]
}

pub fn with_modifiers(bits: u64, modifiers: SourceModifiers, width: u32) -> u64 {
    let sign = |modifier| u64::from(modifiers.contains(modifier)) << (width - 1);
    bits & !sign(SourceModifiers::ABS) ^ sign(SourceModifiers::NEG)
}

/// What an instruction has computed, before it is written.
struct Results {
    values: [u64; MAX_LANES],
    written: u64,
    flags: u64,
    reg: Option<Reg>,
}

impl Machine<'_> {
    /// The register that an operand means once M0 has been added; the result is operand 3.
    fn indexed(&self, reg: Reg, operand: usize, stem: &str) -> Reg {
        let is_relative = match stem.strip_prefix("movrel") {
            Some(which) => which.contains(if operand == 3 { 'd' } else { 's' }),
            None => self.wave.indexed_operands >> operand & 1 != 0,
        };
        if is_relative && reg.is_vector() {
            Reg { index: reg.index + (self.wave.m0() & 255) as u16, ..reg }
        } else {
            reg
        }
    }

    fn result_register(&self, inst: &Inst, Operation { name, work, .. }: Operation) -> Option<Reg> {
        let (operand, spec) = inst.typed_operands().find(|(_, spec)| spec.role == Role::Dst)?;
        let reg = self.indexed(operand.reg()?, 3, name.stem);
        let keeps_high_half = self.target().major() >= 10
            || self.target().major() == 9
                && !inst.op.has_encoding(Encoding::Native, self.target())
                && !name.stem.ends_with("legacy");
        Some(match work {
            Work::Mixed(_, half) => reg.with_half(half),
            _ if reg.half != Half::Whole
                || !matches!(spec.ty, Type::I16 | Type::F16 | Type::Bf16)
                || inst.encoding == Encoding::Sdwa =>
            {
                reg
            }
            _ if inst.modifiers.op_sel & 8 != 0 => reg.with_half(Half::High),
            _ => reg.with_half(if keeps_high_half { Half::Low } else { Half::Whole }),
        })
    }

    /// The bits of source number `index` as the formula sees them.
    fn shaped(inst: &Inst, operation: Operation, index: usize, (operand, ty): (Operand, Type), bits: u64) -> u64 {
        let (modifiers, is_half) = (&inst.modifiers, matches!(ty, Type::I16 | Type::F16 | Type::Bf16));
        let has = |mask: u8| mask >> index & 1 != 0;
        let bits = match operation.work {
            Work::Packed(_) => return bits,
            Work::Mixed(..) => {
                let is_narrow =
                    has(modifiers.op_sel_hi) || operand.imm().is_some_and(|imm| (65..=0xffff).contains(&imm));
                let wide = if is_narrow {
                    Number::F32.encode(Number::F16.value(bits >> if has(modifiers.op_sel) { 16 } else { 0 }))
                } else {
                    bits
                };
                return with_modifiers(wide, operand.modifiers, 32);
            }
            _ if inst.encoding == Encoding::Sdwa && index < 2 => {
                let (offset, width) = selected(modifiers.sdwa.src_sel[index]);
                let is_negative =
                    operand.modifiers.contains(SourceModifiers::SEXT) && bits >> (offset + width - 1) & 1 != 0;
                bits >> offset & low_bits(width) | if is_negative { !low_bits(width) } else { 0 }
            }
            _ if inst.op.format() == Format::Vop3p && operation.name.ty.is_float() => {
                bits ^ (u64::from(has(modifiers.neg_lo)) << if index < 2 { 15 } else { 31 })
                    ^ (u64::from(has(modifiers.neg_hi) && index < 2) << 31)
            }
            _ if is_half && has(modifiers.op_sel) && operand.reg().is_none_or(|reg| reg.half == Half::Whole) => {
                bits >> 16
            }
            _ => bits >> (8 * operation.byte),
        };
        with_modifiers(bits, operand.modifiers, if is_half { 16 } else { ty.bits().max(32) })
    }

    fn both_halves(inst: &Inst, formula: Formula, lane: Lane) -> u64 {
        let (modifiers, bits) = (&inst.modifiers, lane.ty.bits);
        let (low, high) = ((modifiers.op_sel, modifiers.neg_lo), (modifiers.op_sel_hi, modifiers.neg_hi));
        let rows = match lane.ty.is_float() {
            _ if inst.op.format() != Format::Vop3p => [(0, 0), (7, 0)],
            // `v_pk_mov_b32` takes its second half from the second source.
            false if bits == 32 => {
                return [0, 1]
                    .map(|index| (lane.sources[index] >> (32 * (low.0 >> index & 1)) & 0xffff_ffff) << (32 * index))
                    .iter()
                    .sum();
            }
            _ => [low, high],
        };
        let half = |(select, negate): (u8, u8)| {
            let source = |index: usize| {
                lane.sources[index] >> (bits * u32::from(select >> index & 1))
                    ^ u64::from(negate >> index & 1) << (bits - 1)
            };
            formula(&mut Lane { sources: [0, 1, 2].map(source), ..lane }) & low_bits(bits)
        };
        half(rows[0]) | half(rows[1]) << bits
    }

    fn compute(&self, inst: &Inst, operation: Operation) -> Results {
        let (Operation { name, work, .. }, reg, exec) =
            (operation, self.result_register(inst, operation), self.wave.exec());
        let mut sources: SmallVec<[(Operand, Type); 4]> = SmallVec::new();
        for (mut operand, spec) in inst
            .typed_operands()
            .filter(|(_, spec)| matches!(spec.role, Role::Src | Role::Literal))
            .map(|(operand, spec)| (*operand, spec))
        {
            operand.value = operand
                .reg()
                .map_or(operand.value, |reg| wavelens_isa::Value::Reg(self.indexed(reg, sources.len(), name.stem)));
            sources.push((operand, spec.ty));
        }
        sources.extend(reg.filter(|_| inst.op.is(Class::TIED) && sources.len() < 3).map(|reg| (reg.into(), Type::I32)));
        let condition = self.read_role(inst, Role::MaskIn, 0);
        let counts_lanes = name.stem.starts_with("mbcnt");
        // Before GFX11, the dot products that now take signs from `neg_lo` were signed.
        let extra = if name.stem.starts_with("dot") && inst.op.name().contains("_iu") && self.target().major() < 11 {
            3
        } else {
            inst.modifiers.selector | inst.modifiers.neg_lo
        };
        let is_dpp = matches!(inst.encoding, Encoding::Dpp | Encoding::Vop3Dpp);
        let active = if reg.is_some_and(Reg::is_scalar) { 1 } else { exec };
        let (mut results, template) =
            (Results { values: [0; MAX_LANES], written: 0, flags: 0, reg }, self.lane_for(name, inst));
        for number in lanes_of(active) {
            let first = if is_dpp {
                lanes::dpp_source(&inst.modifiers.dpp, number, exec, self.wave.lanes)
            } else {
                Some(Some(number))
            };
            let Some(first) = first else { continue };
            let extra = if counts_lanes { number as u8 } else { extra };
            let mut lane = Lane { flag: condition >> number & 1 != 0, extra, ..template };
            for (index, &source) in sources.iter().take(3).enumerate() {
                let bits = if index == 0 { first } else { Some(number) }.map_or(0, |from| self.read(&source.0, from));
                lane.sources[index] = Self::shaped(inst, operation, index, source, bits);
            }
            results.values[number] = match work {
                Work::Compare(accepted) => arithmetic::compare(&lane, accepted).into(),
                Work::Compute(formula) | Work::Mixed(formula, Half::Whole) => formula(&mut lane),
                Work::Packed(formula) => Self::both_halves(inst, formula, lane),
                Work::Mixed(formula, _) => {
                    Lane { out: Number::F16, ..lane }.rounded(Number::F32.value(formula(&mut lane)))
                }
            };
            results.written |= 1 << number;
            results.flags |= if reg.is_none() { results.values[number] } else { lane.flag.into() } << number;
        }
        results
    }

    fn commit(&mut self, inst: &Inst, results: &Results) {
        let is_half =
            inst.op.info().operands.first().is_some_and(|spec| matches!(spec.ty, Type::I16 | Type::F16 | Type::Bf16));
        for (reg, lane) in
            results.reg.into_iter().flat_map(|reg| lanes_of(results.written).map(move |lane| (reg, lane)))
        {
            let mut value = results.values[lane] & if is_half { 0xffff } else { u64::MAX };
            if inst.encoding == Encoding::Sdwa {
                let (offset, width) = selected(inst.modifiers.sdwa.dst_sel);
                let rest = match inst.modifiers.sdwa.dst_unused {
                    SdwaUnused::Preserve => self.wave.get(reg, lane) & !(low_bits(width) << offset),
                    SdwaUnused::Sext if value >> (width - 1) & 1 != 0 => !low_bits(offset + width),
                    _ => 0,
                };
                value = (value & low_bits(width)) << offset | rest;
            }
            self.wave.set(reg, lane, value);
        }
        let exec = inst.op.info().writes.contains(Implicit::EXEC).then(|| self.target().exec());
        inst.operand(Role::MaskOut)
            .and_then(Operand::reg)
            .into_iter()
            .chain(exec)
            .for_each(|reg| self.wave.set(reg, 0, results.flags));
    }

    pub(super) fn vector(&mut self, inst: &Inst, operation: Operation) {
        self.commit(inst, &self.compute(inst, operation));
    }

    /// Both halves read before either writes.
    pub(super) fn vector_pair(&mut self, halves: [(&Inst, Operation); 2]) {
        for (inst, results) in &halves.map(|(inst, operation)| (inst, self.compute(inst, operation))) {
            self.commit(inst, results);
        }
    }
}
