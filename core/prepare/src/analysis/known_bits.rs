//! Bits that are the same in every execution, and how many copies of its sign a number has.

use crate::prelude::*;

const MAX_DEPTH: u32 = 6;

/// Holds for every lane of a vector. Nothing is known about a value wider than 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub zeros: u64,
    pub ones: u64,
    pub width: u32,
}

impl Bits {
    fn unknown(width: u32) -> Bits {
        Bits { zeros: 0, ones: 0, width }
    }

    fn exactly(width: u32, value: u64) -> Bits {
        Bits { zeros: !value & low_bits(width), ones: value, width }
    }

    fn at_most(width: u32, most: u64) -> Bits {
        Bits { zeros: !low_bits(64 - most.leading_zeros()) & low_bits(width), ones: 0, width }
    }

    fn with_trailing_zeros(self, count: u32) -> Bits {
        Bits { zeros: self.zeros | low_bits(count.min(self.width)), ..self }
    }

    fn common(self, other: Bits) -> Bits {
        Bits { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, ..self }
    }

    fn both(self, other: Bits) -> Bits {
        Bits { zeros: self.zeros | other.zeros, ones: self.ones | other.ones, ..self }
    }

    fn map(self, width: u32, change: impl Fn(u64) -> u64) -> Bits {
        Bits { zeros: change(self.zeros) & low_bits(width), ones: change(self.ones) & low_bits(width), width }
    }

    pub fn max(self) -> u64 {
        !self.zeros & low_bits(self.width)
    }

    /// The least and the greatest value, read as signed.
    pub fn signed_range(self) -> (i64, i64) {
        let sign = 1 << (self.width.clamp(1, 64) - 1);
        (
            sign_extend(self.ones | sign & !self.zeros, self.width),
            sign_extend(self.max() & !(sign & !self.ones), self.width),
        )
    }

    pub fn active_bits(self) -> u32 {
        if self.width > 64 { self.width } else { 64 - self.max().leading_zeros() }
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub fn is_non_negative(self) -> bool {
        self.active_bits() < self.width
    }

    pub fn is_negative(self) -> bool {
        self.width <= 64 && self.ones >> (self.width - 1) != 0
    }

    fn add(self, other: Bits, carry: u64) -> Bits {
        let most = self.max().wrapping_add(other.max()).wrapping_add(carry);
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let carries = !(most ^ self.zeros ^ other.zeros) | (least ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & carries;
        Bits { zeros: !most & known, ones: least & known, width: self.width }
    }

    fn shift(self, op: Opcode, by: u32) -> Bits {
        let (width, vacated) = (self.width, low_bits(self.width) & !(low_bits(self.width) >> by));
        match op {
            Opcode::Shl => self.map(width, |bits| bits << by).with_trailing_zeros(by),
            Opcode::LShr => Bits { zeros: self.zeros >> by | vacated, ones: self.ones >> by, width },
            _ => self.map(width, |bits| (sign_extend(bits, width) >> by) as u64),
        }
    }
}

fn of_range(width: u32, range: Option<(u64, u64)>) -> Bits {
    let Some((start, last)) = range.map(|(start, end)| (start, end.wrapping_sub(1) & low_bits(width))) else {
        return Bits::unknown(width);
    };
    let prefix = if start <= last { !low_bits(64 - (start ^ last).leading_zeros()) } else { 0 };
    Bits::exactly(width, start).map(width, |bits| bits & prefix)
}

fn of_align(width: u32, align: Option<u64>) -> Bits {
    Bits::unknown(width).with_trailing_zeros(align.unwrap_or(1).trailing_zeros())
}

impl Env<'_> {
    pub fn known_bits(self, f: &Function, value: Value) -> Bits {
        self.bits_at(f, value, 0)
    }

    fn bits_at(self, f: &Function, value: Value, depth: u32) -> Bits {
        let width = f.type_of(value).element_bits();
        match value {
            _ if width > 64 || width == 0 => Bits::unknown(width),
            Value::Int(_, bits) => Bits::exactly(width, bits),
            Value::Zero(_) => Bits::exactly(width, 0),
            Value::Global(id, _) => of_align(width, self.lds.align(id).or(self.module[id].align)),
            Value::Arg(index) => {
                let attributes = &f.params[index as usize].attributes;
                of_range(width, attributes.range()).both(of_align(width, attributes.int("align")))
            }
            Value::Const(id) => match &f.constants[id].kind {
                ConstantKind::Members(lanes) => {
                    lanes.iter().map(|&lane| self.bits_at(f, lane, depth)).reduce(Bits::common)
                }
                _ => None,
            }
            .unwrap_or(Bits::unknown(width)),
            Value::Inst(id) if depth < MAX_DEPTH => {
                of_range(width, f[id].range()).both(self.bits_of_inst(f, id, depth + 1))
            }
            _ => Bits::unknown(width),
        }
    }

    fn bits_of_inst(self, f: &Function, id: InstId, depth: u32) -> Bits {
        use Opcode::*;
        let inst = &f[id];
        let width = inst.ty.element_bits();
        let (unknown, operand) = (Bits::unknown(width), |index| self.bits_at(f, inst.operand(index), depth));
        match inst.op {
            op if op.is_int_binary() => match operand(1) {
                right if right == unknown && matches!(op, Xor | Add | Sub) && !inst.flags.contains(Flags::NUW) => {
                    unknown
                }
                right => binary_bits(inst, operand(0), right),
            },
            Trunc | ZExt | SExt | PtrToInt | IntToPtr => match operand(0) {
                source if source.width > 64 => unknown,
                source if inst.op == SExt => source.map(width, |bits| sign_extend(bits, source.width) as u64),
                source => {
                    let top = source.width - u32::from(inst.flags.contains(Flags::NNEG));
                    Bits { zeros: source.zeros | !low_bits(top), ..source }.map(width, |bits| bits)
                }
            },
            Select => operand(1).common(operand(2)),
            ExtractElement => operand(0),
            InsertElement if inst.operand(0).is_undefined() => unknown,
            InsertElement => operand(0).common(operand(1)),
            Alloca(_) => of_align(width, Some(inst.access.align())),
            GetElementPtr(_) => {
                let Some((offset, terms)) = alias::offsets(&self.module.types, f, inst.op, inst.operands()) else {
                    return unknown;
                };
                let of_term = |&(index, scale): &(Value, i64)| {
                    self.bits_at(f, index, depth).trailing_zeros() + scale.trailing_zeros()
                };
                unknown.with_trailing_zeros(
                    terms.iter().map(of_term).fold(offset.trailing_zeros().min(operand(0).trailing_zeros()), u32::min),
                )
            }
            Phi => self.bits_of_phi(f, id, depth),
            Intrinsic => match inst.intrinsic().unwrap_or_default() {
                "umin" => Bits::at_most(width, operand(0).max().min(operand(1).max())),
                "smax" if operand(1).is_non_negative() => {
                    Bits::at_most(width, low_bits(width - 1)).both(operand(0).common(operand(1)))
                }
                "umax" | "smin" | "smax" => operand(0).common(operand(1)),
                "ctpop" | "ctlz" | "cttz" => Bits::at_most(width, width.into()),
                "abs" if inst.operand(1) == Value::TRUE => Bits::at_most(width, low_bits(width - 1)),
                "amdgcn.workitem.id.x" | "amdgcn.workitem.id.y" | "amdgcn.workitem.id.z" => Bits::at_most(width, 1023),
                "amdgcn.kernarg.segment.ptr" => of_align(width, Some(16)),
                "amdgcn.dispatch.ptr" | "amdgcn.implicitarg.ptr" | "amdgcn.queue.ptr" => of_align(
                    width,
                    inst.detail.as_ref().and_then(|detail| detail.return_attributes.int("align")).max(Some(4)),
                ),
                _ => unknown,
            },
            _ => unknown,
        }
    }

    fn bits_of_phi(self, f: &Function, phi: InstId, depth: u32) -> Bits {
        use Opcode::*;
        let (values, unknown) = (f[phi].operands(), Bits::unknown(f[phi].ty.element_bits()));
        if let &[a, b] = values {
            for (start, next) in [(a, b), (b, a)] {
                let Some(step) =
                    f.definition(next).filter(|step| step.op.is_int_binary() && step.operand(0) == phi.into())
                else {
                    continue;
                };
                let (start, by) = (self.bits_at(f, start, depth), self.bits_at(f, step.operand(1), depth));
                let stays_positive = step.flags.contains(Flags::NSW) && start.is_non_negative() && by.is_non_negative();
                return match step.op {
                    Shl => unknown.with_trailing_zeros(start.trailing_zeros()),
                    LShr | UDiv | URem => Bits::at_most(unknown.width, start.max()),
                    Add | Mul if stays_positive => Bits::at_most(unknown.width, low_bits(unknown.width - 1))
                        .with_trailing_zeros(start.trailing_zeros().min(by.trailing_zeros())),
                    Add | Sub | And | Or | Mul => {
                        unknown.with_trailing_zeros(start.trailing_zeros().min(by.trailing_zeros()))
                    }
                    _ => unknown,
                };
            }
        }
        let others = values.iter().filter(|&&value| value != phi.into() && depth < MAX_DEPTH && values.len() <= 16);
        others.map(|&value| self.bits_at(f, value, MAX_DEPTH - 1)).reduce(Bits::common).unwrap_or(unknown)
    }

    /// How many of the highest bits equal the sign, which counts itself.
    pub fn sign_bits(self, f: &Function, value: Value) -> u32 {
        self.sign_bits_at(f, value, 0)
    }

    fn sign_bits_at(self, f: &Function, value: Value, depth: u32) -> u32 {
        use Opcode::*;
        let width = f.type_of(value).element_bits();
        let by_shape = f.definition(value).filter(|_| depth < MAX_DEPTH).and_then(|inst| {
            let operand = |index| self.sign_bits_at(f, inst.operand(index), depth + 1);
            let amount =
                || f.uint_of(inst.operand(1)).filter(|&amount| amount < width.into()).map(|amount| amount as u32);
            let source_width = || f.type_of(inst.operand(0)).element_bits();
            Some(match inst.op {
                SExt => operand(0) + width - source_width(),
                Trunc => (operand(0) + width).saturating_sub(source_width()),
                AShr => operand(0) + amount().unwrap_or(0),
                Shl => operand(0).saturating_sub(amount()?),
                SDiv => operand(0) + f.int_of(inst.operand(1)).filter(|&divisor| divisor > 0)?.ilog2(),
                SRem | ExtractElement => operand(0),
                And | Or | Xor => operand(0).min(operand(1)),
                Select => operand(1).min(operand(2)),
                Add | Sub => operand(0).min(operand(1)) - 1,
                Mul => (operand(0) + operand(1)).saturating_sub(width + 1),
                Intrinsic if matches!(inst.intrinsic()?, "smin" | "smax") => operand(0).min(operand(1)),
                _ => return None,
            })
        });
        let bits = if depth == 0 || by_shape.is_none() { self.bits_at(f, value, depth) } else { Bits::unknown(width) };
        let leading = |mask: u64| if width > 64 { 0 } else { (mask << (64 - width)).leading_ones() };
        by_shape.unwrap_or(1).max(leading(bits.zeros)).max(leading(bits.ones)).clamp(1, width)
    }

    pub fn is_power_of_two_or_zero(self, f: &Function, value: Value) -> bool {
        let is_one_bit = |value| f.uint_of(value).is_some_and(u64::is_power_of_two);
        let shifted = f.binary(value, Opcode::Shl).or(f.binary(value, Opcode::LShr));
        shifted.is_some_and(|(base, _)| is_one_bit(base)) || self.known_bits(f, value).max().count_ones() <= 1
    }
}

fn binary_bits(inst: &Inst, a: Bits, b: Bits) -> Bits {
    use Opcode::*;
    let width = a.width;
    let unknown = Bits::unknown(width);
    let no_wrap = inst.flags.contains(Flags::NSW) && a.is_non_negative() && b.is_non_negative();
    let sign = if no_wrap { Bits::at_most(width, low_bits(width - 1)) } else { unknown };
    match inst.op {
        And => Bits { zeros: a.zeros | b.zeros, ones: a.ones & b.ones, width },
        Or => Bits { zeros: a.zeros & b.zeros, ones: a.ones | b.ones, width },
        Xor => Bits { zeros: a.zeros & b.zeros | a.ones & b.ones, ones: a.zeros & b.ones | a.ones & b.zeros, width },
        Add => a.add(b, 0).both(sign),
        Sub => {
            let difference = a.add(Bits { zeros: b.ones, ones: b.zeros, width }, 1);
            if inst.flags.contains(Flags::NUW) { difference.both(Bits::at_most(width, a.max())) } else { difference }
        }
        Mul => {
            let most = a.max().saturating_mul(b.max());
            Bits::at_most(width, most).with_trailing_zeros(a.trailing_zeros() + b.trailing_zeros()).both(sign)
        }
        Shl | LShr | AShr => {
            let amounts = (b.ones..=b.max().min(u64::from(width) - 1))
                .filter(|amount| amount & b.zeros == 0 && !amount & b.ones == 0);
            let shifted = amounts.map(|amount| a.shift(inst.op, amount as u32)).reduce(Bits::common).unwrap_or(unknown);
            if inst.op == Shl { shifted.both(sign) } else { shifted }
        }
        UDiv => Bits::at_most(width, a.max() / b.ones.max(1)),
        URem => Bits::at_most(width, a.max().min(b.max().saturating_sub(1))),
        SRem if a.is_non_negative() => Bits::at_most(width, a.max()),
        SDiv if a.is_non_negative() && b.is_non_negative() => Bits::at_most(width, a.max() / b.ones.max(1)),
        _ => unknown,
    }
}
