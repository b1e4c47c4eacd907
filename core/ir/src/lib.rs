//! LLVM IR: types, parser, verifier and printer.
//!
//! A [`Module`] is immutable once read. A [`Function`] owns its instructions and constants, and scalar types and
//! constants are plain values, so a clone of one function can be rewritten without touching the module.
//! This crate knows AMDGPU's data layout and nothing else about targets.

mod attribute;
mod function;
mod ids;
mod inst;
mod module;
mod types;
mod value;

pub use attribute::{Attribute, AttributeValue, Attributes, CallingConvention};
pub use function::{Block, Function, Param, Position};
pub use ids::{AggregateId, BlockId, ConstId, FunctionId, GlobalId, InstId, MetadataId, Span, Text};
pub use inst::{Access, Detail, Flags, FloatPredicate, InlineAsm, Inst, IntPredicate, Opcode, Ordering, RmwOp, Scope};
pub use module::{Global, GlobalKind, Linkage, MetadataNode, MetadataOperand, Module, Variable, Visibility};
pub use types::{Aggregate, Scalar, Type, Types, address_space};
pub use value::{Constant, ConstantKind, Constants, Value, low_bits, sign_extend};
