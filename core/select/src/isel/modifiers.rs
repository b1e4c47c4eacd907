//! Negations, absolute values and half selections that an instruction's operand can do itself.

use wavelens_isa::{Accepts, Format, Op, OperandSpec};
use wavelens_mir::{Inst, OpClass, Operand, OperandFlags};

use super::*;

fn as_negation(v: V) -> Option<V> {
    v.as1(N::FNeg).or_else(|| v.as2(N::FSub).filter(|(zero, _)| zero.is_float(-0.0)).map(|(_, x)| x))
}

/// A value less its outer negation and absolute value, and those as flags.
pub fn strip(mut v: V) -> (V, OperandFlags) {
    let mut flags = OperandFlags::empty();
    if let Some(inner) = as_negation(v) {
        (v, flags) = (inner, OperandFlags::NEG);
    }
    match v.as1(N::FAbs) {
        Some(inner) => (inner, flags | OperandFlags::ABS),
        None => (v, flags),
    }
}

pub fn modified(v: V) -> Operand {
    let (v, flags) = strip(v);
    Operand::from(v).with(flags)
}

pub fn has_modifiers(v: V) -> bool {
    !strip(v).1.is_empty()
}

impl<'d> Selector<'d> {
    /// A vector instruction on `args`, with whatever modifiers it can take over.
    pub(super) fn absorbing(&self, op: Op, args: &[V<'d>]) -> Inst {
        let mut inst = Inst::build(op.into(), &[], &[]).e64();
        inst.uses.extend(args.iter().map(|&arg| Operand::from(arg)));
        if op.is(OpClass::PACKED) {
            inst.modifiers.op_sel_hi = 7;
        }
        for (index, &arg) in args.iter().enumerate() {
            if let Some(slot) = inst.slot(index, &self.env.target) {
                self.fold_modifiers(&mut inst, index, &slot, arg);
            }
        }
        inst
    }

    pub(super) fn with_modifiers(&self, op: Op, args: &[V<'d>]) -> Operand {
        self.put(self.absorbing(op, args))
    }

    pub(super) fn fold_modifiers(&self, inst: &mut Inst, index: usize, slot: &OperandSpec, arg: V<'d>) {
        if inst.is(OpClass::PACKED) && !inst.is(OpClass::WMMA) && slot.ty.is_packed() {
            return self.fold_packed_modifiers(inst, index, arg);
        }
        let has_room = inst.encoding == Encoding::Vop3 || inst.format() == Format::Vinterp;
        if !has_room || !slot.accepts.contains(Accepts::FLOAT_MODIFIERS) || arg.ty().is_vector() {
            return;
        }
        let (inner, flags) = strip(arg);
        if inst.format() != Format::Vinterp || !flags.contains(OperandFlags::ABS) {
            inst.uses[index] = Operand::from(inner).with(flags | inst.uses[index].flags);
        }
    }

    fn fold_packed_modifiers(&self, inst: &mut Inst, index: usize, mut arg: V<'d>) {
        let mut negated = [false; 2];
        if let Some(inner) = arg.as1(N::FNeg) {
            (arg, negated) = (inner, [true; 2]);
        }
        let mut high = [false, true];
        let may_select =
            !inst.is(OpClass::DOT) || !self.env.has(wavelens_isa::Feature::Gfx940Insts) && self.env.generation < 11;
        if arg.op() == N::Build && may_select {
            let lanes = [0, 1].map(|at| {
                let lane = arg.arg(at).uncast();
                let (lane, is_negated) = lane.as1(N::FNeg).map_or((lane, false), |inner| (inner.uncast(), true));
                let (whole, is_high) = match lane.op() {
                    N::Extract(at @ (0 | 1)) if lane.arg(0).ty().lanes == 2 => (lane.arg(0).uncast(), at == 1),
                    _ => lane.as_high_half().map_or((lane.as_low_half().unwrap_or(lane), false), |whole| (whole, true)),
                };
                (whole, is_high, is_negated)
            });
            let source = lanes[0].0;
            if source == lanes[1].0 && !self.is_inline(source) {
                high = lanes.map(|lane| lane.1);
                negated = [0, 1].map(|at| negated[at] ^ lanes[at].2);
                inst.uses[index] = self.widened(source, arg.ty());
            } else if source == lanes[1].0 && arg.ty().bits == 32 && source.k().is_some() {
                (inst.uses[index], high) = (source.signed_k().unwrap_or_default().into(), [false; 2]);
            } else {
                inst.uses[index] = arg.into();
            }
        } else {
            inst.uses[index] = arg.into();
        }
        let modifiers = &mut inst.modifiers;
        modifiers.op_sel |= u8::from(high[0]) << index;
        modifiers.op_sel_hi &= !(u8::from(!high[1]) << index);
        modifiers.neg_lo |= u8::from(negated[0]) << index;
        modifiers.neg_hi |= u8::from(negated[1]) << index;
    }

    /// A register of the size of `ty` with `v` at its start.
    pub(super) fn widened(&self, v: V<'d>, ty: Ty) -> Operand {
        match (v.ty().size(), ty.size()) {
            (32, 64) => self.pair(v.divergent(), v, self.undefined(Class::S32)),
            (16, 32) if self.env.true16 && v.divergent() => {
                self.sequence(Class::V32, [(v.into(), Sub::LO16), (self.undefined(Class::V16), Sub::HI16)])
            }
            _ => v.into(),
        }
    }

    /// A multiply-add whose sources may each be a half; `None` if none is and `always` is false.
    pub(super) fn mixed(&self, op: Op, args: [Result<V<'d>, i64>; 3], always: bool) -> Option<Inst> {
        let as_half = |v: V<'d>| strip(v).0.as1(N::FpExt).filter(|half| half.ty() == F16);
        if !always && !args.iter().flatten().any(|&arg| as_half(arg).is_some()) {
            return None;
        }
        let mut inst = inst!(op, []).e64();
        for (index, arg) in args.into_iter().enumerate() {
            let (source, mut flags) = match arg {
                Ok(v) => strip(v),
                Err(bits) => {
                    inst.uses.push(Operand::from(0).with(if bits < 0 {
                        OperandFlags::NEG
                    } else {
                        OperandFlags::empty()
                    }));
                    continue;
                }
            };
            let mut operand = Operand::from(source);
            if let Some(mut half) = as_half(source) {
                if !flags.contains(OperandFlags::ABS) {
                    let (inner, inner_flags) = strip(half);
                    (half, flags) = (inner, flags ^ inner_flags);
                }
                inst.modifiers.op_sel_hi |= 1 << index;
                inst.modifiers.op_sel |= u8::from(half.as_high_half().is_some()) << index;
                let whole = half.as_high_half().or(half.as_low_half());
                if let Some(whole) = whole.filter(|whole| whole.ty() == V2F16 && !flags.contains(OperandFlags::ABS)) {
                    let (inner, inner_flags) = strip(whole);
                    (operand, flags) = (inner.into(), flags ^ inner_flags);
                } else {
                    operand = whole.map_or_else(|| self.widened(half, I32), Operand::from);
                }
            }
            inst.uses.push(operand.with(flags));
        }
        Some(inst)
    }
}
