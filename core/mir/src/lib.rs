//! Machine IR: instructions on virtual or physical registers, in blocks.
//!
//! It can say what LLVM's MIR says, so that passes can make llc's decisions. It knows nothing of LLVM IR.
//! Operands stand in assembly order. What an opcode reads or writes by its nature (SCC, EXEC, M0, MODE, VCC) is
//! never stored: ask [`Inst::reads`] and [`Inst::writes`].

pub mod analysis;
mod effects;
mod function;
mod info;
mod inst;
mod memory;
mod modifiers;
mod opcode;
mod operand;
mod print;
mod reg;
mod reg_set;
mod slots;

pub use function::{Block, BlockId, Edge, Function, InstId, Place, Probability, VRegInfo};
pub use info::{
    AsmId, Call, CallId, Denormals, Frame, FrameId, FrameObject, Info, InlineAsm, Input, Limits, Mode, SymbolId,
};
pub use inst::{Inst, InstFlags, Span};
pub use memory::{Memory, MemoryFlags, Object, Ordering, Scope, space};
pub use modifiers::BoxedModifiers;
pub use opcode::{Early, Opcode};
pub use operand::{Bits, Operand, OperandFlags, Value};
pub use reg::{Bank, Class, Constraints, Lanes, Phys, Reg, Sub, VReg};
pub use reg_set::RegSet;
pub use wavelens_isa::{Class as OpClass, Convention, Implicit as Special, Relocation};
