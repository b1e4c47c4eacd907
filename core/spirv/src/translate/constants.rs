//! Constants, with specialization constants at their defaults.

use spirv::{Decoration, Op};

use super::predicates::Answers;
use super::types::{Scalar, Type};
use super::{Translator, Value};
use crate::Result;

fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)).cast_signed() >> (64 - width)
}

fn float_text(bits: u64, width: u32) -> String {
    let single = f32::from_bits(bits as u32);
    let double = match width {
        16 => return format!("0xH{:04X}", bits & 0xffff),
        // A conversion would quieten a signalling NaN.
        32 if single.is_nan() => (bits >> 31 & 1) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29,
        32 => f64::from(single).to_bits(),
        _ => bits,
    };
    let value = f64::from_bits(double);
    if value.abs() < 1e6 && (value * 256.0).fract() == 0.0 { format!("{value:?}") } else { format!("0x{double:016X}") }
}

impl Translator<'_> {
    pub(super) fn define_number(&mut self, ty: Type, bits: u64) -> Result<Value> {
        let text = match ty.scalar {
            _ if ty.lanes > 0 => return self.at.invalid(format!("{} needs a scalar type", self.at.name())),
            Scalar::Float(width) => return Ok(Value::new(ty, float_text(bits, width))),
            Scalar::Int(1) => (bits & 1 != 0).to_string(),
            Scalar::Int(width) => signed(bits, width).to_string(),
            _ => return self.at.invalid(format!("{} needs a number's type", self.at.name())),
        };
        self.numbers.insert(self.at.word(1)?, bits & u64::MAX >> (64 - ty.bits()));
        Ok(Value::new(ty, text))
    }

    pub(super) fn constant(&mut self, answers: Option<&Answers>) -> Result<Value> {
        let (inst, ty, id) = (self.at, self.result_type()?, self.at.word(1)?);
        match inst.op {
            Op::SpecConstantTrue | Op::SpecConstantFalse if let Some(answers) = answers => {
                let answer = self.decoration(id, Decoration::SpecId).and_then(|number| answers.get(number.first()?));
                self.predicates.extend(answer.map(|_| id));
                self.define_number(ty, u64::from(answer == Some(&true)))
            }
            Op::ConstantTrue | Op::SpecConstantTrue => self.define_number(ty, 1),
            Op::ConstantFalse | Op::SpecConstantFalse => self.define_number(ty, 0),
            Op::Constant | Op::SpecConstant => {
                let high = if ty.bits() > 32 { inst.word(3)? } else { 0 };
                self.define_number(ty, u64::from(high) << 32 | u64::from(inst.word(2)?))
            }
            Op::ConstantNull => match ty.scalar {
                Scalar::Int(_) | Scalar::Float(_) if ty.lanes == 0 => self.define_number(ty, 0),
                // Address 0 is in use in these spaces, so their null pointer is another.
                Scalar::Pointer(3 | 5, _) if ty.lanes == 0 => {
                    Ok(Value::new(ty, format!("addrspacecast (ptr null to {})", self.spell(ty))))
                }
                Scalar::Pointer(..) if ty.lanes == 0 => Ok(Value::new(ty, "null")),
                _ => Ok(Value::new(ty, "zeroinitializer")),
            },
            Op::Undef => Ok(Value::new(ty, "undef")),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                let members = self.operands(2)?;
                let (open, close) = match ty.scalar {
                    _ if ty.lanes > 0 => ("<", ">"),
                    _ if self.shape(ty).is_some_and(|shape| shape.op == Op::TypeArray) => ("[", "]"),
                    Scalar::Other(id) if self.is_packed(id) => ("<{ ", " }>"),
                    _ => ("{ ", " }"),
                };
                self.members.insert(id, inst.from(2));
                Ok(Value::new(ty, [open, &self.list(&members), close].concat()))
            }
            Op::SpecConstantOp => self.constant_operation(ty),
            _ => inst.unsupported(inst.name()),
        }
    }

    fn constant_operation(&mut self, ty: Type) -> Result<Value> {
        let inst = self.at;
        let Some(op) = Op::from_u32(inst.word(2)?) else {
            return inst.invalid("OpSpecConstantOp has an unknown operation");
        };
        if let Some(truth) = self.fold_logic(op, inst.word(1)?, inst.from(3)) {
            return self.define_number(ty, truth);
        }
        let unsupported = || inst.unsupported(format!("OpSpecConstantOp with Op{op:?}"));
        match op {
            Op::Select => return self.operand(if self.number(3)? != 0 { 4 } else { 5 }),
            Op::CompositeExtract => {
                let member = inst
                    .from(4)
                    .iter()
                    .try_fold(inst.word(3)?, |whole, &index| self.members.get(&whole)?.get(index as usize).copied());
                let Some(member) = member else { return unsupported() };
                self.numbers.extend(self.numbers.get(&member).map(|&number| (inst.words[1], number)));
                return self.value(member);
            }
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                let (flag, operands) = self.address_operands(op, 3)?;
                return Ok(Value::new(ty, format!("getelementptr{flag} ({operands})")));
            }
            _ => {}
        }
        let first = self.operand(3)?;
        if first.ty.is_pointer() || ty.is_pointer() {
            return Ok(match self.cast_between(first.ty, ty) {
                Some(cast) => Value::new(ty, format!("{cast} ({} to {})", self.typed(&first), self.spell(ty))),
                None => Value::new(ty, first.text),
            });
        }
        let (width, a) = (first.ty.bits(), self.number(3)?);
        let b = if inst.words.len() > 4 { self.number(4)? } else { 0 };
        let (sa, sb) = (signed(a, width), signed(b, width));
        let bits = match op {
            Op::UConvert => a,
            Op::SConvert => sa.cast_unsigned(),
            Op::SNegate => a.wrapping_neg(),
            Op::Not => !a,
            Op::IAdd => a.wrapping_add(b),
            Op::ISub => a.wrapping_sub(b),
            Op::IMul => a.wrapping_mul(b),
            Op::UDiv => a.checked_div(b).unwrap_or(0),
            Op::UMod => a.checked_rem(b).unwrap_or(0),
            Op::SDiv => sa.checked_div(sb).unwrap_or(0).cast_unsigned(),
            Op::SRem => sa.checked_rem(sb).unwrap_or(0).cast_unsigned(),
            Op::ShiftLeftLogical => a.wrapping_shl(b as u32),
            Op::ShiftRightLogical => a.wrapping_shr(b as u32),
            Op::ShiftRightArithmetic => sa.wrapping_shr(b as u32).cast_unsigned(),
            Op::BitwiseAnd => a & b,
            Op::BitwiseOr => a | b,
            Op::BitwiseXor => a ^ b,
            Op::IEqual => u64::from(a == b),
            Op::INotEqual => u64::from(a != b),
            Op::ULessThan => u64::from(a < b),
            Op::UGreaterThan => u64::from(a > b),
            Op::ULessThanEqual => u64::from(a <= b),
            Op::UGreaterThanEqual => u64::from(a >= b),
            Op::SLessThan => u64::from(sa < sb),
            Op::SGreaterThan => u64::from(sa > sb),
            Op::SLessThanEqual => u64::from(sa <= sb),
            Op::SGreaterThanEqual => u64::from(sa >= sb),
            _ => return unsupported(),
        };
        self.define_number(ty, bits)
    }
}
