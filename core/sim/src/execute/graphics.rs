//! Exports, and interpolation and images with stand-ins for attributes and textures.

use super::vector::with_modifiers;
use super::{Handler, Machine, atomic};
use crate::arithmetic::{Lane, Name, Number};
use crate::finding::Done;
use crate::flight::Stream;
use crate::memory::mix;
use crate::wave::{Event, lanes_of, whole_quads};
use smallvec::SmallVec;
use wavelens_isa::{Class, Counter, Feature, Format, Half, Inst, Operand, Reg, Role, op};

/// Where the texels that a wave stores are kept.
const TEXELS: u64 = 0x4000 << 48;

/// An attribute at the first vertex (slot 0), or its change towards the second or third.
fn parameter(attribute: u64, slot: u64) -> f64 {
    (mix(attribute * 4 + slot) % 64) as f64 / if slot == 0 { 64.0 } else { 512.0 }
}

impl Machine<'_> {
    fn export(&mut self, inst: &Inst) -> Done {
        let (target, exec) = (inst.imm(0).unwrap_or(0) as u8, self.wave.exec());
        let kind = [12, 20, 32].iter().filter(|&&first| target >= first).count() as u8;
        self.issue(
            inst,
            Counter::Export,
            Stream::Export(kind),
            inst.operands.iter().filter_map(Operand::reg).collect(),
        );
        for (channel, reg) in
            (0..4).filter_map(|channel| Some((channel, inst.reg(usize::from(channel) + 1)?))).filter(|_| exec != 0)
        {
            let values = (0..self.wave.lanes)
                .map(|lane| (exec >> lane & 1 != 0).then(|| self.wave.word(reg, 0, lane)))
                .collect();
            self.wave.events.push(Event::Export { target, channel, values });
        }
        Ok(())
    }

    /// The three slots go to the first three lanes of each quad.
    fn load_parameters(&mut self, inst: &Inst) -> Done {
        self.issue(inst, Counter::Export, Stream::Parameters, inst.reg(0).into_iter().collect());
        let attribute = inst.imm(1).map_or(self.wave.m0().into(), |attribute| attribute as u64);
        for (reg, lane) in lanes_of(whole_quads(self.wave.exec())).filter_map(|lane| Some((inst.reg(0)?, lane))) {
            self.wave.set(
                reg,
                lane,
                Number::F32
                    .encode(parameter(attribute, if inst.op == op::LDS_PARAM_LOAD { lane as u64 % 4 } else { 0 })),
            );
        }
        Ok(())
    }

    fn interpolate(&mut self, inst: &Inst) -> Done {
        let text = inst.op.name();
        let (is_second, is_half) = (text.contains("_p2"), text.contains("f16"));
        let out = if is_half && is_second { Number::F16 } else { Number::F32 };
        let template = self.lane_for(Name { stem: "", ty: out, out }, inst);
        let source = |m: &Machine, index: usize, lane, narrow: bool| {
            let is_high = narrow
                && inst.modifiers.op_sel >> (index - 1) & 1 != 0
                && inst.reg(index).is_some_and(|reg| reg.half == Half::Whole);
            let ty = if narrow { Number::F16 } else { Number::F32 };
            ty.value(with_modifiers(
                m.operand(inst, index, lane) >> if is_high { 16 } else { 0 },
                inst.operands[index].modifiers,
                ty.bits,
            ))
        };
        let value = |m: &Machine, lane: usize| {
            let (attribute, slot) = (m.read_role(inst, Role::Attribute, 0), 1 + usize::from(is_second));
            match inst.op {
                op::V_INTERP_MOV_F32 => parameter(attribute, (m.operand(inst, 1, 0) + 1) % 3),
                _ if inst.op.format() == Format::Vinterp => {
                    let start = source(m, 3, if is_second { lane } else { lane & !3 }, is_half && !is_second);
                    source(m, 1, lane & !3 | slot, is_half) * source(m, 2, lane, false) + start
                }
                _ => {
                    let start = if is_second {
                        Number::F32.value(m.operand(inst, if is_half { 3 } else { 0 }, lane))
                    } else {
                        parameter(attribute, 0)
                    };
                    parameter(attribute, slot as u64) * source(m, 1, lane, false) + start
                }
            }
        };
        let mut narrowed = inst.clone();
        if let Some(reg) =
            inst.reg(0).filter(|reg| out == Number::F16 && reg.half == Half::Whole && self.target().major() >= 9)
        {
            narrowed.operands[0] =
                reg.with_half(if inst.modifiers.op_sel & 8 != 0 { Half::High } else { Half::Low }).into();
        }
        self.fill(&narrowed, &|m, lane| Some(template.rounded(value(m, lane))))
    }

    /// The address components of an image instruction, without the registers that only pad them.
    fn image_address(&self, inst: &Inst) -> SmallVec<[Reg; 12]> {
        let (modifiers, has) = (&inst.modifiers, |part| inst.op.name().split('_').any(|own| own == part));
        let operands = inst
            .typed_operands()
            .filter(|(_, spec)| spec.role == Role::Address)
            .filter_map(|(operand, _)| operand.reg());
        let mut words = operands.flat_map(|reg| (0..reg.width.into()).map(move |offset| reg.part(offset, 1)));
        // Before GFX10 only the resource knows the dimensions.
        let (coordinates, gradients) = if self.target().major() < 10 {
            (1, 1)
        } else {
            [(1, 1), (2, 2), (3, 3), (3, 2), (2, 1), (3, 2), (3, 2), (4, 2)][usize::from(modifiers.dim & 7)]
        };
        let gradients = if has("d") || has("cd") { gradients } else { 0 };
        let has_level = self.target().major() >= 10 && ["l", "cl", "mip"].into_iter().any(has);
        let last = if has("resinfo") { 1 } else { coordinates + usize::from(has_level) };
        let groups = [
            (has("o").into(), false),
            (has("b").into(), modifiers.a16),
            (has("c").into(), false),
            (gradients, has("g16")),
            (gradients, has("g16")),
            (last, modifiers.a16),
        ];
        let mut components = SmallVec::new();
        for (count, is_packed) in groups {
            let group = words.by_ref().take(if is_packed { usize::div_ceil(count, 2) } else { count });
            let parts = group.flat_map(|word| {
                if is_packed { &[Half::Low, Half::High][..] } else { &[Half::Whole] }
                    .iter()
                    .map(move |&half| word.with_half(half))
            });
            components.extend(parts.take(count));
        }
        components
    }

    /// A sampled texture is a smooth function of the address. Other accesses go to memory that the address picks.
    fn image(&mut self, inst: &Inst) -> Done {
        let (modifiers, text, Some(data)) = (&inst.modifiers, inst.op.name(), inst.reg(0)) else { return Ok(()) };
        let has = |part| text.split('_').any(|own| own == part);
        let (is_sample, is_load) = (inst.op.is(Class::SAMPLER), !inst.op.is(Class::STORE));
        let result = Some(data).filter(|_| is_load || inst.returns_old_value());
        let counter = if is_sample || has("msaa") {
            Counter::Sample
        } else if result.is_some() {
            Counter::Load
        } else {
            Counter::Store
        };
        self.issue(inst, self.counter(counter), Stream::VectorMemory, result.into_iter().collect());
        let descriptors = [Role::Resource, Role::Sampler].into_iter().filter_map(|role| inst.operand(role)?.reg());
        let image = descriptors
            .flat_map(|reg| (0..reg.width.into()).map(move |index| (reg, index)))
            .fold(0, |hash, (reg, index)| mix(hash ^ u64::from(self.wave.word(reg, index, 0))));
        let channels: SmallVec<[usize; 4]> =
            lanes_of(if text.contains("gather4") || has("msaa") { 15 } else { modifiers.dmask.max(1).into() })
                .collect();
        let is_packed = modifiers.d16 && !self.target().has(Feature::UnpackedD16Vmem);
        let place = |index: usize| {
            if is_packed {
                data.part(index as u16 / 2, 1).with_half([Half::Low, Half::High][index % 2])
            } else {
                data.part(index as u16, 1)
            }
        };
        let (address, ty) = (self.image_address(inst), if modifiers.d16 { Number::F16 } else { Number::F32 });
        let position = |lane: usize| {
            let weighted = (1..).zip(&address).map(|(index, &reg)| {
                if reg.half == Half::Whole { Number::F32 } else { Number::F16 }.value(self.wave.get(reg, lane))
                    / f64::from(index)
            });
            weighted.filter(|part| part.is_finite()).sum::<f64>()
        };
        // The level of detail comes from the other lanes of the quad, active or not.
        let uses_quad = !["l", "lz", "d", "cd"].into_iter().any(has);
        let phase = |lane: usize| {
            position(lane) + if uses_quad { (position(lane ^ 1) + position(lane ^ 2)) / 16.0 } else { 0.0 }
        };
        let texel = |lane: usize| {
            TEXELS | address.iter().fold(image, |hash, &reg| mix(hash ^ self.wave.get(reg, lane))) >> 20 << 4
        };
        let lookups: Vec<_> = lanes_of(self.wave.exec())
            .map(|lane| (lane, if is_sample { phase(lane) } else { 0.0 }, texel(lane)))
            .collect();
        let update = text.strip_prefix("image_atomic_").and_then(|stem| atomic::operation(stem, Number::U32));
        for (lane, phase, texel) in lookups {
            let operands = [0, 1].map(|index| self.wave.get(data.part(index, 1), lane));
            for (index, &channel) in channels.iter().enumerate().take(if update.is_some() { 1 } else { 4 }) {
                let (mut bytes, at) = ([0; 4], texel + 4 * channel as u64);
                self.memory.peek(at, &mut bytes);
                let old = if is_sample {
                    ty.encode(0.5 + (phase + (image % 7) as f64 + channel as f64).sin() / 2.0)
                } else {
                    u32::from_le_bytes(bytes).into()
                };
                let template = Lane {
                    sources: [old, operands[0], operands[1]],
                    ..self.lane_for(update.map_or(Name::of(""), |update| update.1), inst)
                };
                if !is_load {
                    let new = update.map_or(self.wave.get(place(index), lane), |(update, _)| update(&mut { template }));
                    self.memory.poke(at, &(new as u32).to_le_bytes());
                }
                result.into_iter().for_each(|_| self.wave.set(place(index), lane, old));
            }
            result
                .filter(|_| modifiers.tfe || modifiers.lwe)
                .into_iter()
                .for_each(|reg| self.wave.set_word(reg, usize::from(reg.width) - 1, lane, 0));
        }
        Ok(())
    }
}

pub fn handler(inst: &Inst) -> Option<Handler> {
    Some(match inst.op.format() {
        Format::Export => |m, inst| m.export(inst),
        Format::Ldsdir => |m, inst| m.load_parameters(inst),
        Format::Image if !inst.op.name().contains("bvh") => |m, inst| m.image(inst),
        _ if inst.op.name().starts_with("v_interp") => |m, inst| m.interpolate(inst),
        _ => return None,
    })
}
