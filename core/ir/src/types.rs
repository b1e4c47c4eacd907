//! Types, and their sizes and alignments under AMDGPU's data layout.

use crate::{AggregateId, Text};
use rustc_hash::FxHashMap;

/// AMDGPU's address spaces.
pub mod address_space {
    pub const FLAT: u16 = 0;
    pub const GLOBAL: u16 = 1;
    pub const REGION: u16 = 2;
    pub const LOCAL: u16 = 3;
    pub const CONSTANT: u16 = 4;
    pub const PRIVATE: u16 = 5;
    pub const CONSTANT_32BIT: u16 = 6;
    pub const BUFFER_FAT_POINTER: u16 = 7;
    pub const BUFFER_RESOURCE: u16 = 8;
    pub const BUFFER_STRIDED_POINTER: u16 = 9;

    pub fn pointer_bits(space: u16) -> u32 {
        match space {
            REGION | LOCAL | PRIVATE | CONSTANT_32BIT => 32,
            BUFFER_FAT_POINTER => 160,
            BUFFER_RESOURCE => 128,
            BUFFER_STRIDED_POINTER => 192,
            _ => 64,
        }
    }

    /// The width in which offsets from a pointer are computed.
    pub fn index_bits(space: u16) -> u32 {
        match space {
            BUFFER_FAT_POINTER | BUFFER_STRIDED_POINTER => 32,
            BUFFER_RESOURCE => 48,
            _ => pointer_bits(space),
        }
    }
}

/// The type of a vector's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u16),
    Half,
    BFloat,
    Float,
    Double,
    Fp128,
    /// A pointer into the given address space.
    Ptr(u16),
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Scalar::Int(bits) => bits.into(),
            Scalar::Half | Scalar::BFloat => 16,
            Scalar::Float => 32,
            Scalar::Double => 64,
            Scalar::Fp128 => 128,
            Scalar::Ptr(space) => address_space::pointer_bits(space),
        }
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Scalar::Int(_) | Scalar::Ptr(_))
    }
}

/// A type. Equal types compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Metadata,
    Token,
    Scalar(Scalar),
    Vector(Scalar, u32),
    /// The literal struct of two scalars, which passes can make without interning it.
    Pair(Scalar, Scalar),
    /// Any other struct, or an array.
    Aggregate(AggregateId),
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::Scalar(scalar)
    }
}

impl Type {
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const F16: Type = Type::Scalar(Scalar::Half);
    pub const BF16: Type = Type::Scalar(Scalar::BFloat);
    pub const F32: Type = Type::Scalar(Scalar::Float);
    pub const F64: Type = Type::Scalar(Scalar::Double);

    pub const fn int(bits: u32) -> Type {
        Type::Scalar(Scalar::Int(bits as u16))
    }

    pub const fn ptr(space: u16) -> Type {
        Type::Scalar(Scalar::Ptr(space))
    }

    /// A scalar itself, or a vector's element.
    pub fn element(self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// A vector's element as a type; any other type unchanged.
    pub fn scalar_type(self) -> Type {
        self.element().map_or(self, Type::Scalar)
    }

    /// The same shape with another element.
    pub fn with_element(self, element: Scalar) -> Type {
        match self {
            Type::Vector(_, lanes) => Type::Vector(element, lanes),
            _ => Type::Scalar(element),
        }
    }

    /// A vector's length; 1 for any other type.
    pub fn lanes(self) -> u32 {
        if let Type::Vector(_, lanes) = self { lanes } else { 1 }
    }

    /// The width of a scalar or of a vector's element; 0 for any other type.
    pub fn element_bits(self) -> u32 {
        self.element().map_or(0, Scalar::bits)
    }

    /// The width of a scalar or a whole vector; 0 for any other type.
    pub fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Type::Vector(..))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Type::Pair(..) | Type::Aggregate(_))
    }

    /// Whether this is an integer or a vector of them.
    pub fn is_int(self) -> bool {
        matches!(self.element(), Some(Scalar::Int(_)))
    }

    /// Whether this is a floating-point number or a vector of them.
    pub fn is_float(self) -> bool {
        self.element().is_some_and(Scalar::is_float)
    }

    /// The address space of a pointer or a vector of them.
    pub fn address_space(self) -> Option<u16> {
        if let Some(Scalar::Ptr(space)) = self.element() { Some(space) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Aggregate {
    Array {
        element: Type,
        len: u64,
    },
    /// A literal struct has an empty name.
    Struct {
        name: Text,
        fields: Vec<Type>,
        packed: bool,
    },
}

#[derive(Clone, Debug)]
struct Layout {
    size: u64,
    align: u64,
    offsets: Vec<u64>,
    depth: u32,
}

/// The arrays and structs of a module.
#[derive(Clone, Debug, Default)]
pub struct Types {
    aggregates: Vec<(Aggregate, Layout)>,
    ids: FxHashMap<Aggregate, AggregateId>,
}

fn align_up(offset: u64, align: u64) -> u64 {
    offset.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl Types {
    pub fn array(&mut self, element: Type, len: u64) -> Type {
        self.intern(Aggregate::Array { element, len })
    }

    pub fn structure(&mut self, name: Text, fields: Vec<Type>, packed: bool) -> Type {
        match fields[..] {
            [Type::Scalar(first), Type::Scalar(second)] if name.is_empty() && !packed => Type::Pair(first, second),
            _ => self.intern(Aggregate::Struct { name, fields, packed }),
        }
    }

    fn intern(&mut self, aggregate: Aggregate) -> Type {
        if let Some(&id) = self.ids.get(&aggregate) {
            return Type::Aggregate(id);
        }
        let layout = match &aggregate {
            &Aggregate::Array { element, len } => {
                let (size, depth) = (self.size(element).saturating_mul(len), self.depth(element) + 1);
                Layout { size, align: self.align(element), offsets: Vec::new(), depth }
            }
            Aggregate::Struct { fields, packed, .. } => self.lay_out(fields, *packed),
        };
        let id = AggregateId(self.aggregates.len() as u32);
        self.ids.insert(aggregate.clone(), id);
        self.aggregates.push((aggregate, layout));
        Type::Aggregate(id)
    }

    fn lay_out(&self, fields: &[Type], packed: bool) -> Layout {
        let mut layout = Layout { size: 0, align: 1, offsets: Vec::with_capacity(fields.len()), depth: 1 };
        for &field in fields {
            let align = if packed { 1 } else { self.align(field) };
            let offset = align_up(layout.size, align);
            layout.offsets.push(offset);
            layout.size = offset.saturating_add(self.size(field));
            layout.align = layout.align.max(align);
            layout.depth = layout.depth.max(self.depth(field) + 1);
        }
        layout.size = align_up(layout.size, layout.align);
        layout
    }

    pub fn aggregate(&self, id: AggregateId) -> &Aggregate {
        &self.aggregates[id.index()].0
    }

    /// Every array and struct, each after the types that it contains.
    pub fn aggregates(&self) -> impl Iterator<Item = &Aggregate> {
        self.aggregates.iter().map(|(aggregate, _)| aggregate)
    }

    pub fn is_struct(&self, ty: Type) -> bool {
        match ty {
            Type::Aggregate(id) => matches!(self.aggregate(id), Aggregate::Struct { .. }),
            _ => matches!(ty, Type::Pair(..)),
        }
    }

    /// How many fields, elements or lanes a type has.
    pub fn member_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Vector(_, lanes) => lanes.into(),
            Type::Pair(..) => 2,
            Type::Aggregate(id) => match self.aggregate(id) {
                Aggregate::Array { len, .. } => *len,
                Aggregate::Struct { fields, .. } => fields.len() as u64,
            },
            _ => 0,
        }
    }

    /// The type and byte offset of a field, element or lane. Only a struct's index is checked.
    pub fn member(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        let repeated = |element: Type| Some((element, self.size(element).wrapping_mul(index)));
        match ty {
            Type::Vector(element, _) => repeated(element.into()),
            Type::Pair(first, _) if index == 0 => Some((first.into(), 0)),
            Type::Pair(first, second) if index == 1 => {
                Some((second.into(), align_up(self.size(first.into()), self.align(second.into()))))
            }
            Type::Aggregate(id) => match &self.aggregates[id.index()] {
                (Aggregate::Array { element, .. }, _) => repeated(*element),
                (Aggregate::Struct { fields, .. }, layout) => {
                    let index = usize::try_from(index).ok()?;
                    Some((*fields.get(index)?, layout.offsets[index]))
                }
            },
            _ => None,
        }
    }

    /// The type at the end of an `extractvalue` path.
    pub fn member_at(&self, ty: Type, path: &[i32]) -> Option<Type> {
        let step = |ty: Type, &index: &i32| {
            let exists = ty.is_aggregate() && (index as u64) < self.member_count(ty);
            self.member(ty, index as u64).filter(|_| exists).map(|(member, _)| member)
        };
        path.iter().try_fold(ty, step).filter(|_| !path.is_empty())
    }

    /// How deeply arrays and structs are nested in a type.
    pub(crate) fn depth(&self, ty: Type) -> u32 {
        if let Type::Aggregate(id) = ty { self.aggregates[id.index()].1.depth } else { 0 }
    }

    /// A type as IR spells it.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Metadata => "metadata".into(),
            Type::Token => "token".into(),
            Type::Scalar(Scalar::Int(bits)) => format!("i{bits}"),
            Type::Scalar(Scalar::Half) => "half".into(),
            Type::Scalar(Scalar::BFloat) => "bfloat".into(),
            Type::Scalar(Scalar::Float) => "float".into(),
            Type::Scalar(Scalar::Double) => "double".into(),
            Type::Scalar(Scalar::Fp128) => "fp128".into(),
            Type::Scalar(Scalar::Ptr(0)) => "ptr".into(),
            Type::Scalar(Scalar::Ptr(space)) => format!("ptr addrspace({space})"),
            Type::Vector(element, lanes) => format!("<{lanes} x {}>", self.name(element.into())),
            Type::Pair(first, second) => self.struct_body(&[first.into(), second.into()], false),
            Type::Aggregate(id) => match self.aggregate(id) {
                Aggregate::Array { element, len } => format!("[{len} x {}]", self.name(*element)),
                Aggregate::Struct { name, fields, packed } if name.is_empty() => self.struct_body(fields, *packed),
                Aggregate::Struct { name, .. } => format!("%{}", crate::print::identifier(name)),
            },
        }
    }

    pub(crate) fn struct_body(&self, fields: &[Type], packed: bool) -> String {
        let fields = fields.iter().map(|&field| self.name(field)).collect::<Vec<_>>().join(", ");
        if packed { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") }
    }

    /// What encloses the members of a constant.
    pub(crate) fn brackets(&self, ty: Type) -> (&'static str, &'static str) {
        match ty {
            Type::Vector(..) => ("<", ">"),
            Type::Aggregate(id) if matches!(self.aggregate(id), Aggregate::Struct { packed: true, .. }) => {
                ("<{ ", " }>")
            }
            _ if self.is_struct(ty) => ("{ ", " }"),
            _ => ("[", "]"),
        }
    }

    /// The scalars and vectors that make up a type, in order, each with its byte offset.
    pub fn leaves(&self, ty: Type) -> Vec<(Type, u64)> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(ty, 0)]);
        while let Some((ty, base)) = pending.pop() {
            if ty.element().is_some() {
                leaves.push((ty, base));
            } else if self.size(ty) > 0 {
                let members = (0..self.member_count(ty)).rev().filter_map(|index| self.member(ty, index));
                pending.extend(members.map(|(member, offset)| (member, base + offset)));
            }
        }
        leaves
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: Type) -> u64 {
        if ty.is_aggregate() { self.size(ty) } else { ty.bits().div_ceil(8).into() }
    }

    /// The distance in bytes between two elements of an array of this type.
    pub fn size(&self, ty: Type) -> u64 {
        match ty {
            Type::Aggregate(id) => self.aggregates[id.index()].1.size,
            Type::Pair(_, second) => {
                let offset = self.member(ty, 1).map_or(0, |(_, offset)| offset);
                align_up(offset + self.size(second.into()), self.align(ty))
            }
            _ => align_up(self.store_size(ty), self.align(ty)),
        }
    }

    /// The ABI alignment in bytes.
    pub fn align(&self, ty: Type) -> u64 {
        match ty {
            Type::Aggregate(id) => self.aggregates[id.index()].1.align,
            Type::Pair(first, second) => self.align(first.into()).max(self.align(second.into())),
            Type::Scalar(Scalar::Int(_)) => self.store_size(ty).next_power_of_two().min(8),
            _ => self.store_size(ty).next_power_of_two(),
        }
    }
}
