//! Operands and constants.

use crate::{ConstId, Flags, GlobalId, InstId, MetadataOperand, Opcode, Scalar, Type};
use rustc_hash::FxHashMap;

/// An operand. Each constant has one form, so equal constants compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Inst(InstId),
    /// A parameter, by position.
    Arg(u32),
    /// An integer of at most 64 bits: its width and its zero-extended value.
    Int(u16, u64),
    /// A floating-point number of at most 64 bits, as its bit pattern.
    Float(Scalar, u64),
    /// `null`, `none` or `zeroinitializer`. Never a scalar that `Int` or `Float` can hold.
    Zero(Type),
    Undef(Type),
    Poison(Type),
    /// The address of a global, with its address space.
    Global(GlobalId, u16),
    /// Any other constant, in the pool of the function that uses it (for an initializer, of the module).
    Const(ConstId),
}

/// A mask of the lowest `bits` bits.
pub fn low_bits(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// Reads the lowest `bits` bits as a signed number.
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    ((value << unused) as i64) >> unused
}

impl Value {
    pub const TRUE: Value = Value::Int(1, 1);
    pub const FALSE: Value = Value::Int(1, 0);

    /// An integer of at most 64 bits; `value` is truncated.
    pub fn int(bits: u32, value: i64) -> Value {
        Value::Int(bits as u16, value as u64 & low_bits(bits))
    }

    pub fn i32(value: i64) -> Value {
        Value::int(32, value)
    }

    pub fn i64(value: i64) -> Value {
        Value::int(64, value)
    }

    /// The nearest number of a type of at most 64 bits.
    pub fn float(kind: Scalar, value: f64) -> Value {
        let bits = match kind {
            Scalar::Half => half::f16::from_f64(value).to_bits().into(),
            Scalar::BFloat => half::bf16::from_f64(value).to_bits().into(),
            Scalar::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        Value::Float(kind, bits)
    }

    pub fn zero(ty: Type) -> Value {
        match ty {
            Type::Scalar(Scalar::Int(bits @ ..=64)) => Value::Int(bits, 0),
            Type::Scalar(kind) if kind.is_float() && kind.bits() <= 64 => Value::Float(kind, 0),
            _ => Value::Zero(ty),
        }
    }

    pub fn inst(self) -> Option<InstId> {
        if let Value::Inst(id) = self { Some(id) } else { None }
    }

    pub fn is_constant(self) -> bool {
        !matches!(self, Value::Inst(_) | Value::Arg(_))
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        matches!(self, Value::Undef(_) | Value::Poison(_))
    }

    /// Whether all bits are zero.
    pub fn is_zero(self) -> bool {
        matches!(self, Value::Zero(_) | Value::Int(_, 0) | Value::Float(_, 0))
    }

    pub fn unsigned(self) -> Option<u64> {
        if let Value::Int(_, value) = self { Some(value) } else { None }
    }

    pub fn signed(self) -> Option<i64> {
        if let Value::Int(bits, value) = self { Some(sign_extend(value, bits.into())) } else { None }
    }

    pub fn as_f64(self) -> Option<f64> {
        match self {
            Value::Float(Scalar::Half, bits) => Some(half::f16::from_bits(bits as u16).to_f64()),
            Value::Float(Scalar::BFloat, bits) => Some(half::bf16::from_bits(bits as u16).to_f64()),
            Value::Float(Scalar::Float, bits) => Some(f32::from_bits(bits as u32).into()),
            Value::Float(_, bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}

impl From<InstId> for Value {
    fn from(id: InstId) -> Value {
        Value::Inst(id)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// The bits of a scalar wider than 64 bits. An integer wider than 128 bits is this, sign-extended.
    Wide(u128),
    /// The members of a vector, array or struct.
    Members(Vec<Value>),
    /// An array of `i8`.
    Bytes(Vec<u8>),
    /// A constant expression. `prepare` turns those that instructions use into instructions.
    Expr { op: Opcode, flags: Flags, operands: Vec<Value> },
    /// A `metadata` argument of an intrinsic.
    Metadata(MetadataOperand),
}

impl ConstantKind {
    /// The constants that this one is made of.
    pub fn values(&self) -> &[Value] {
        if let Self::Members(values) | Self::Expr { operands: values, .. } = self { values } else { &[] }
    }

    pub fn values_mut(&mut self) -> &mut [Value] {
        if let Self::Members(values) | Self::Expr { operands: values, .. } = self { values } else { &mut [] }
    }
}

/// A pool of interned constants.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    entries: Vec<Constant>,
    ids: FxHashMap<Constant, ConstId>,
}

impl std::ops::Index<ConstId> for Constants {
    type Output = Constant;

    fn index(&self, id: ConstId) -> &Constant {
        &self.entries[id.index()]
    }
}

impl Constants {
    pub fn intern(&mut self, ty: Type, kind: ConstantKind) -> Value {
        let id = self.ids.entry(Constant { ty, kind }).or_insert_with_key(|constant| {
            self.entries.push(constant.clone());
            ConstId(self.entries.len() as u32 - 1)
        });
        Value::Const(*id)
    }

    /// Every constant, each after those that it contains.
    pub fn iter(&self) -> impl Iterator<Item = &Constant> {
        self.entries.iter()
    }

    /// A vector, array or struct with the given members.
    pub fn members(&mut self, ty: Type, members: Vec<Value>) -> Value {
        if members.iter().all(|member| member.is_zero()) {
            Value::Zero(ty)
        } else if members.iter().all(|member| matches!(member, Value::Poison(_))) {
            Value::Poison(ty)
        } else if members.iter().all(|member| matches!(member, Value::Undef(_))) {
            Value::Undef(ty)
        } else {
            self.intern(ty, ConstantKind::Members(members))
        }
    }

    /// `element` in every lane of `ty`, which may be a scalar.
    pub fn splat(&mut self, ty: Type, element: Value) -> Value {
        if ty.is_vector() { self.members(ty, vec![element; ty.lanes() as usize]) } else { element }
    }

    /// An integer of any width, or a vector with it in every lane.
    pub fn int(&mut self, ty: Type, value: i128) -> Value {
        let element = match ty.element_bits() {
            bits @ ..=64 => Value::int(bits, value as i64),
            _ if value == 0 => Value::Zero(ty.scalar_type()),
            bits => {
                let mask = u128::MAX >> 128u32.saturating_sub(bits);
                self.intern(ty.scalar_type(), ConstantKind::Wide(value as u128 & mask))
            }
        };
        self.splat(ty, element)
    }

    /// The type of a constant; `None` for an instruction or a parameter.
    pub fn type_of(&self, value: Value) -> Option<Type> {
        Some(match value {
            Value::Inst(_) | Value::Arg(_) => return None,
            Value::Int(bits, _) => Type::int(bits.into()),
            Value::Float(kind, _) => kind.into(),
            Value::Zero(ty) | Value::Undef(ty) | Value::Poison(ty) => ty,
            Value::Global(_, space) => Type::ptr(space),
            Value::Const(id) => self[id].ty,
        })
    }

    /// One member, of type `member_type`, of a constant vector, array or struct.
    pub fn member(&self, value: Value, index: usize, member_type: Type) -> Option<Value> {
        match value {
            Value::Zero(_) => Some(Value::zero(member_type)),
            Value::Undef(_) => Some(Value::Undef(member_type)),
            Value::Poison(_) => Some(Value::Poison(member_type)),
            Value::Const(id) => match &self[id].kind {
                ConstantKind::Members(members) => members.get(index).copied(),
                ConstantKind::Bytes(bytes) => bytes.get(index).map(|&byte| Value::Int(8, byte.into())),
                _ => None,
            },
            _ => None,
        }
    }

    /// A scalar constant itself, or the constant that fills every lane of a vector.
    pub fn splat_of(&self, value: Value) -> Option<Value> {
        let ty = self.type_of(value)?;
        if !ty.is_vector() {
            return Some(value);
        }
        let lane = |index| self.member(value, index, ty.scalar_type());
        lane(0).filter(|&first| (1..ty.lanes() as usize).all(|index| lane(index) == Some(first)))
    }
}
