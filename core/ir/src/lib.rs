//! LLVM IR: types, parser, verifier and printer.
//!
//! A [`Module`] is immutable once read. A [`Function`] owns its instructions and constants, and scalar types and
//! constants are plain values, so a clone of one function can be rewritten without touching the module.
//! This crate knows AMDGPU's data layout and nothing else about targets.

mod attribute;
mod dominators;
mod error;
mod function;
mod ids;
mod inst;
pub mod intrinsic;
pub mod limits;
mod module;
mod opcode;
mod parse;
mod print;
mod types;
mod value;
mod verify;

pub use attribute::{Attribute, AttributeValue, Attributes, CallingConvention};
pub use dominators::Dominators;
pub use error::Error;
pub use function::{Block, Function, Param, Position};
pub use ids::{AggregateId, BlockId, ConstId, FunctionId, GlobalId, InstId, MetadataId, Span, Text};
pub use inst::{Access, Detail, Flags, InlineAsm, Inst};
pub use intrinsic::Effects;
pub use module::{Global, GlobalKind, Linkage, MetadataNode, MetadataOperand, Module, Variable, Visibility};
pub use opcode::{FloatPredicate, IntPredicate, Opcode, Ordering, RmwOp, Scope};
pub use parse::parse;
pub use print::{print_function, print_module};
pub use types::{Aggregate, Scalar, Type, Types, address_space};
pub use value::{Constant, ConstantKind, Constants, Value, low_bits, sign_extend};
pub use verify::{verify, verify_function};
