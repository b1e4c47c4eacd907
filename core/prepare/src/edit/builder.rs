//! Emits instructions at a place, folding those whose operands are constants.
//!
//! Methods take `&self`, so that calls nest as the formula does.

use crate::prelude::*;
use std::cell::{Cell, RefCell, RefMut};

pub struct Builder<'f> {
    function: RefCell<&'f mut Function>,
    position: Cell<Position>,
    span: Span,
    /// The fast-math flags of the float operations that are emitted.
    pub math: Cell<Flags>,
}

macro_rules! binary_methods {
    ($($name:ident $op:ident)*) => {$(
        pub fn $name(&self, a: Value, b: Value) -> Value {
            self.binary(Opcode::$op, a, b)
        }
    )*};
}

impl<'f> Builder<'f> {
    /// New instructions take the source position of their neighbour.
    pub fn at(f: &'f mut Function, position: Position) -> Builder<'f> {
        let neighbour = match position {
            Position::Before(id) | Position::After(id) => Some(id),
            Position::Start(block) => f.first(block),
            Position::End(block) => f.insts_reversed(block).next(),
        };
        let span = neighbour.map_or(Span::default(), |id| f[id].span);
        Builder { function: RefCell::new(f), position: Cell::new(position), span, math: Cell::default() }
    }

    pub fn before(f: &'f mut Function, id: InstId) -> Builder<'f> {
        Builder::at(f, Position::Before(id))
    }

    pub fn with_span(self, span: Span) -> Builder<'f> {
        Builder { span, ..self }
    }

    pub fn go_to(&self, position: Position) {
        self.position.set(position);
    }

    pub fn f(&self) -> RefMut<'_, Function> {
        RefMut::map(self.function.borrow_mut(), |function| &mut **function)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.f().type_of(value)
    }

    /// Emits an instruction as it is.
    pub fn insert(&self, mut inst: Inst) -> InstId {
        if inst.span == Span::default() {
            inst.span = self.span;
        }
        let id = self.f().insert(self.position.get(), inst);
        if matches!(self.position.get(), Position::After(_) | Position::Start(_)) {
            self.go_to(Position::After(id));
        }
        id
    }

    pub fn emit(&self, mut inst: Inst) -> Value {
        if let Some(constant) = fold::fold(&mut self.f().constants, &inst) {
            return constant;
        }
        let is_math = inst.op.is_float_binary()
            || matches!(inst.op, Opcode::FNeg | Opcode::Intrinsic | Opcode::Select | Opcode::FpExt | Opcode::FpTrunc);
        if is_math && inst.ty.is_float() || matches!(inst.op, Opcode::FCmp(_)) {
            inst.flags |= self.math.get();
        }
        self.insert(inst).into()
    }

    /// An integer constant, or a splat of one.
    pub fn int(&self, ty: Type, value: i64) -> Value {
        self.f().constants.int(ty, value.into())
    }

    pub fn float(&self, ty: Type, value: f64) -> Value {
        self.f().constants.splat(ty, Value::float(ty.element().unwrap_or(Scalar::Float), value))
    }

    pub fn flagged(&self, op: Opcode, a: Value, b: Value, flags: Flags) -> Value {
        self.emit(Inst::new(op, self.type_of(a), &[a, b]).with_flags(flags))
    }

    pub fn binary(&self, op: Opcode, a: Value, b: Value) -> Value {
        self.flagged(op, a, b, Flags::empty())
    }

    binary_methods! { add Add sub Sub mul Mul and And or Or xor Xor shl Shl lshr LShr  fmul FMul }

    /// A binary operation with a constant on the right.
    pub fn with_int(&self, op: Opcode, a: Value, b: i64) -> Value {
        self.binary(op, a, self.int(self.type_of(a), b))
    }

    pub fn not(&self, value: Value) -> Value {
        self.with_int(Opcode::Xor, value, -1)
    }

    pub fn fneg(&self, value: Value) -> Value {
        self.emit(Inst::new(Opcode::FNeg, self.type_of(value), &[value]))
    }

    pub fn compare(&self, op: Opcode, a: Value, b: Value) -> Value {
        self.emit(Inst::new(op, self.type_of(a).with_element(Scalar::Int(1)), &[a, b]))
    }

    pub fn icmp(&self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.compare(Opcode::ICmp(predicate), a, b)
    }

    pub fn fcmp(&self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        self.compare(Opcode::FCmp(predicate), a, b)
    }

    pub fn select(&self, condition: Value, a: Value, b: Value) -> Value {
        self.emit(Inst::new(Opcode::Select, self.type_of(a), &[condition, a, b]))
    }

    /// Does nothing to a value that has the type already.
    pub fn cast(&self, op: Opcode, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty { value } else { self.emit(Inst::new(op, ty, &[value])) }
    }

    /// Extends or truncates an integer.
    pub fn resize(&self, value: Value, ty: Type, signed: bool) -> Value {
        let extension = if signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast(if self.type_of(value).bits() > ty.bits() { Opcode::Trunc } else { extension }, value, ty)
    }

    /// The same bits as another type, which may be or hold pointers.
    pub fn reinterpret(&self, value: Value, ty: Type) -> Value {
        let as_int = |ty: Type| {
            if ty.address_space().is_some() { ty.with_element(Scalar::Int(ty.element_bits() as u16)) } else { ty }
        };
        if self.type_of(value) == ty {
            return value;
        }
        let bits = self.cast(Opcode::PtrToInt, value, as_int(self.type_of(value)));
        self.cast(Opcode::IntToPtr, self.cast(Opcode::BitCast, bits, as_int(ty)), ty)
    }

    pub fn call(&self, name: &'static str, ty: Type, arguments: &[Value]) -> Value {
        self.emit(Inst::new_intrinsic(name, ty, arguments))
    }

    /// An intrinsic whose result has the type of its first argument.
    pub fn apply(&self, name: &'static str, arguments: &[Value]) -> Value {
        self.call(name, self.type_of(arguments[0]), arguments)
    }

    pub fn extract_at(&self, vector: Value, index: Value) -> Value {
        self.emit(Inst::new(Opcode::ExtractElement, self.type_of(vector).scalar_type(), &[vector, index]))
    }

    pub fn insert_at(&self, vector: Value, element: Value, index: Value) -> Value {
        self.emit(Inst::new(Opcode::InsertElement, self.type_of(vector), &[vector, element, index]))
    }

    /// The lanes of a vector, or a scalar by itself.
    pub fn lanes(&self, value: Value) -> Vec<Value> {
        match self.type_of(value) {
            Type::Vector(_, lanes) => (0..lanes.into()).map(|lane| self.extract_at(value, Value::i64(lane))).collect(),
            _ => vec![value],
        }
    }

    /// The opposite of [`Builder::lanes`].
    pub fn gather(&self, ty: Type, lanes: &[Value]) -> Value {
        let insert = |vector, (lane, &element)| self.insert_at(vector, element, Value::i64(lane));
        if ty.is_vector() { (0..).zip(lanes).fold(Value::Poison(ty), insert) } else { lanes[0] }
    }

    pub fn shuffle(&self, vector: Value, mask: &[i32]) -> Value {
        let ty = self.type_of(vector);
        let result = Type::Vector(ty.element().unwrap_or(Scalar::Float), mask.len() as u32);
        self.emit(Inst::new(Opcode::ShuffleVector, result, &[vector, Value::Poison(ty)]).with_indices(mask))
    }

    /// One of the two members of a pair.
    pub fn member(&self, pair: Value, index: i32) -> Value {
        let Type::Pair(first, second) = self.type_of(pair) else { return pair };
        let ty = if index == 0 { first } else { second };
        self.emit(Inst::new(Opcode::ExtractValue, ty.into(), &[pair]).with_indices(&[index]))
    }

    pub fn pair(&self, ty: Type, members: [Value; 2]) -> Value {
        let insert = |pair, (index, member)| {
            self.emit(Inst::new(Opcode::InsertValue, ty, &[pair, member]).with_indices(&[index]))
        };
        (0..).zip(members).fold(Value::Poison(ty), insert)
    }

    /// Adds bytes to a pointer.
    pub fn offset(&self, pointer: Value, bytes: Value, flags: Flags) -> Value {
        self.emit(
            Inst::new(Opcode::GetElementPtr(Type::I8), self.type_of(pointer), &[pointer, bytes]).with_flags(flags),
        )
    }

    pub fn load(&self, ty: Type, pointer: Value, align: u64, flags: Flags) -> Value {
        self.emit(Inst::new(Opcode::Load, ty, &[pointer]).with_access(Access::aligned(align)).with_flags(flags))
    }

    pub fn store(&self, value: Value, pointer: Value, align: u64, flags: Flags) -> InstId {
        self.insert(
            Inst::new(Opcode::Store, Type::Void, &[value, pointer])
                .with_access(Access::aligned(align))
                .with_flags(flags),
        )
    }

    pub fn phi(&self, ty: Type, incoming: &[(Value, BlockId)]) -> InstId {
        let (values, blocks): (Vec<_>, Vec<_>) = incoming.iter().copied().unzip();
        self.insert(Inst::new(Opcode::Phi, ty, &values).with_blocks(&blocks))
    }

    /// Adds an empty block before another.
    pub fn block(&self, name: &'static str, before: BlockId) -> BlockId {
        self.f().insert_block(name, Some(before))
    }

    /// Starts a new block with an instruction, and goes on at the end of the old one, which has no terminator.
    pub fn split(&self, first: InstId, name: &'static str) -> BlockId {
        let mut f = self.f();
        let (head, tail) = (f.block_of(first), cfg::split_before(&mut f, first, name));
        let jump = f.end_of(head);
        f.erase(jump);
        self.go_to(Position::End(head));
        tail
    }

    /// Puts an instruction in a block of its own that runs if a condition holds. Returns the block after it.
    pub fn guard(&self, id: InstId, condition: Value) -> BlockId {
        let join = self.split(id, "");
        let then = self.block("", join);
        self.branch(condition, then, join);
        self.f().move_to(id, Position::End(then));
        self.go_to(Position::End(then));
        self.jump(join);
        self.go_to(Position::Before(id));
        join
    }

    pub fn jump(&self, target: BlockId) -> InstId {
        self.insert(Inst::new(Opcode::Br, Type::Void, &[]).with_blocks(&[target]))
    }

    pub fn branch(&self, condition: Value, if_true: BlockId, if_false: BlockId) -> InstId {
        self.insert(Inst::new(Opcode::Br, Type::Void, &[condition]).with_blocks(&[if_true, if_false]))
    }
}

pub const IN_BOUNDS: Flags = Flags::INBOUNDS.union(Flags::NUSW);

/// The alignment of an address that is `offset` bytes after one aligned to `align`.
pub fn common_align(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}
