//! Types, and how the IR spells them.

use spirv::{Decoration, Op, StorageClass};

use super::{Translator, Value, unique_name};
use crate::Result;
use crate::module::Id;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Void,
    Int(u32),
    Float(u32),
    /// The address space, and the id of the pointer type, or 0 if it has none.
    Pointer(u8, Id),
    /// An array, a structure or a function, by its id.
    Other(Id),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    /// 0 unless it is a vector.
    pub lanes: u32,
}

impl Type {
    pub const VOID: Type = Type::of(Scalar::Void);
    pub const BOOL: Type = Type::int(1);
    pub const I32: Type = Type::int(32);

    pub const fn of(scalar: Scalar) -> Type {
        Type { scalar, lanes: 0 }
    }

    pub const fn int(bits: u32) -> Type {
        Type::of(Scalar::Int(bits))
    }

    pub fn with(self, scalar: Scalar) -> Type {
        Type { scalar, ..self }
    }

    pub fn element(self) -> Type {
        Type::of(self.scalar)
    }

    /// Of one element.
    pub fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Int(bits) | Scalar::Float(bits) => bits,
            Scalar::Pointer(3 | 5, _) => 32,
            _ => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self.scalar, Scalar::Pointer(..))
    }

    /// As an intrinsic's name has it.
    pub fn mangled(self) -> String {
        let scalar = match self.scalar {
            Scalar::Pointer(space, _) => format!("p{space}"),
            Scalar::Float(bits) => format!("f{bits}"),
            _ => format!("i{}", self.bits()),
        };
        if self.lanes == 0 { scalar } else { format!("v{}{scalar}", self.lanes) }
    }
}

/// What a type is made of.
pub struct Shape<'a> {
    pub op: Op,
    /// The ids of the element, the members, what is pointed to, or the result and the parameters.
    pub parts: &'a [u32],
    pub text: String,
}

pub const PRIVATE: u8 = 5;

impl<'a> Translator<'a> {
    pub fn ty(&self, id: Id) -> Result<Type> {
        self.types.get(&id).copied().map_or_else(|| self.at.invalid(format!("the id {id} is not a type")), Ok)
    }

    pub fn result_type(&self) -> Result<Type> {
        self.ty(self.at.word(0)?)
    }

    pub fn shape(&self, ty: Type) -> Option<&Shape<'a>> {
        match ty.scalar {
            Scalar::Pointer(_, id) | Scalar::Other(id) => self.shapes.get(&id),
            _ => None,
        }
    }

    pub fn pointee(&self, pointer: Type) -> Result<Type> {
        match self.shape(pointer).filter(|_| pointer.is_pointer()) {
            Some(shape) => self.ty(shape.parts[0]),
            None => self.at.invalid(format!("{} needs a pointer", self.at.name())),
        }
    }

    /// The type of a composite's part.
    pub fn part(&self, whole: Type, index: u64) -> Result<Type> {
        match self.shape(whole) {
            _ if whole.lanes > 0 => Ok(whole.element()),
            Some(shape) if shape.op == Op::TypeArray => self.ty(shape.parts[0]),
            Some(shape) if shape.op == Op::TypeStruct && index < shape.parts.len() as u64 => {
                self.ty(shape.parts[index as usize])
            }
            _ => self.at.invalid(format!("{} has no part {index}", self.spell(whole))),
        }
    }

    pub fn spell(&self, ty: Type) -> String {
        let scalar = match ty.scalar {
            Scalar::Void => "void".into(),
            Scalar::Int(bits) => format!("i{bits}"),
            Scalar::Float(16) => "half".into(),
            Scalar::Float(32) => "float".into(),
            Scalar::Float(_) => "double".into(),
            Scalar::Pointer(0, _) => "ptr".into(),
            Scalar::Pointer(space, _) => format!("ptr addrspace({space})"),
            Scalar::Other(_) => self.shape(ty).map(|shape| shape.text.clone()).unwrap_or_default(),
        };
        if ty.lanes == 0 { scalar } else { format!("<{} x {scalar}>", ty.lanes) }
    }

    /// The same number in each lane. A float takes a number that a half holds exactly, or is a double.
    pub fn splat_constant(&self, ty: Type, text: &str) -> Value {
        let text = if ty.is_float() && !text.contains(['.', 'x']) { format!("{text}.0") } else { text.into() };
        Value::new(ty, if ty.lanes == 0 { text } else { format!("splat ({} {text})", self.spell(ty.element())) })
    }

    fn address_space(&self, class: u32) -> Result<u8> {
        Ok(match StorageClass::from_u32(class) {
            Some(StorageClass::Generic) => 0,
            Some(StorageClass::CrossWorkgroup | StorageClass::Input) => 1,
            Some(StorageClass::Workgroup) => 3,
            Some(StorageClass::UniformConstant) => 4,
            Some(StorageClass::Function | StorageClass::Private) => PRIVATE,
            _ => return self.at.unsupported(format!("the storage class {class}")),
        })
    }

    pub fn define_type(&mut self) -> Result<()> {
        let (inst, id) = (self.at, self.at.word(0)?);
        let mut shape = Shape { op: inst.op, parts: inst.from(1), text: String::new() };
        let scalar = match inst.op {
            Op::TypeVoid => Scalar::Void,
            Op::TypeBool => Scalar::Int(1),
            Op::TypeInt if (2..=64).contains(&inst.word(1)?) => Scalar::Int(inst.word(1)?),
            Op::TypeFloat if matches!(inst.words, [_, 16 | 32 | 64]) => Scalar::Float(inst.word(1)?),
            Op::TypeVector if (2..=64).contains(&inst.word(2)?) => self.ty(inst.word(1)?)?.scalar,
            Op::TypeForwardPointer => {
                self.types.insert(id, Type::of(Scalar::Pointer(self.address_space(inst.word(1)?)?, id)));
                return Ok(());
            }
            Op::TypePointer => {
                shape.parts = &inst.words[..inst.word(2).map(|_| 3)?][2..];
                Scalar::Pointer(self.address_space(inst.word(1)?)?, id)
            }
            Op::TypeArray => {
                shape.text = format!("[{} x {}]", self.number(2)?, self.spell(self.ty(inst.word(1)?)?));
                Scalar::Other(id)
            }
            Op::TypeStruct => {
                let members = shape
                    .parts
                    .iter()
                    .map(|&member| Ok(self.spell(self.ty(member)?)))
                    .collect::<Result<Vec<_>>>()?
                    .join(", ");
                let (open, close) = if self.is_packed(id) { ("<{", "}>") } else { ("{", "}") };
                shape.text = unique_name(&mut self.local_names, '%', self.debug_names.get(&id).map(String::as_str), id);
                self.spend(members.len())?;
                self.type_lines.push((inst.line, format!("{} = type {open} {members} {close}", shape.text)));
                Scalar::Other(id)
            }
            // Only pointers to it can be used.
            Op::TypeOpaque => Scalar::Int(8),
            Op::TypeFunction => Scalar::Other(inst.word(1).map(|_| id)?),
            _ => return inst.unsupported(format!("this {}", inst.name())),
        };
        self.spend(shape.text.len())?;
        self.shapes.insert(id, shape);
        self.types.insert(id, Type { scalar, lanes: if inst.op == Op::TypeVector { inst.word(2)? } else { 0 } });
        Ok(())
    }

    pub fn is_packed(&self, id: Id) -> bool {
        self.decoration(id, Decoration::CPacked).is_some()
    }
}
