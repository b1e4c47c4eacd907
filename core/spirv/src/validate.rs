//! The structure of a module: its header, its ids, the order of its sections, and its functions and blocks.

use spirv::{AddressingModel, Capability, Op};

use crate::module::{Id, Inst, MAX_BOUND, Module};
use crate::{Device, Error, Result};

pub(crate) struct Block<'a> {
    pub label: Id,
    /// The last is its terminator.
    pub insts: Vec<Inst<'a>>,
}

pub(crate) struct Function<'a> {
    pub head: Inst<'a>,
    pub parameters: Vec<Inst<'a>>,
    /// None for a declaration.
    pub blocks: Vec<Block<'a>>,
}

impl Function<'_> {
    pub fn id(&self) -> Id {
        self.head.words[1]
    }
}

#[derive(Default)]
pub(crate) struct Outline<'a> {
    /// All that comes before the functions.
    pub globals: Vec<Inst<'a>>,
    pub functions: Vec<Function<'a>>,
}

fn is_terminator(op: Op) -> bool {
    matches!(
        op,
        Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue | Op::Unreachable | Op::Kill
    )
}

/// Which operand is the id that the instruction defines.
pub(crate) fn result_index(op: Op) -> Option<usize> {
    use Op::*;
    match op {
        TypeForwardPointer => None,
        Label | String | ExtInstImport | DecorationGroup | AsmTargetINTEL => Some(0),
        AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => Some(0),
        _ if op.is_type() => Some(0),
        _ if op.is_annotation() || op.is_debug() || is_terminator(op) || section(op) < TYPES => None,
        Nop
        | FunctionEnd
        | Store
        | CopyMemory
        | CopyMemorySized
        | LoopMerge
        | SelectionMerge
        | LifetimeStart
        | LifetimeStop
        | ControlBarrier
        | MemoryBarrier
        | AtomicStore
        | AtomicFlagClear
        | AssumeTrueKHR
        | ImageWrite
        | GroupWaitEvents
        | LoopControlINTEL
        | ConstantCompositeContinuedINTEL => None,
        _ => Some(1),
    }
}

const TYPES: u8 = 8;

/// The sections of a module come in the order of these numbers.
fn section(op: Op) -> u8 {
    match op {
        Op::Capability => 0,
        Op::Extension => 1,
        Op::ExtInstImport => 2,
        Op::MemoryModel => 3,
        Op::EntryPoint => 4,
        Op::ExecutionMode | Op::ExecutionModeId => 5,
        Op::Line | Op::NoLine => TYPES,
        _ if op.is_debug() => 6,
        _ if op.is_annotation() => 7,
        _ => TYPES,
    }
}

impl Module {
    /// Checks the structure, and that the module translates to IR which passes the verifier.
    pub fn validate(&self) -> Result<()> {
        self.to_ir(Some(&Device { name: "", has: &|_| false })).map(drop)
    }

    fn check_flavour(&self) -> Result<()> {
        let mut capabilities = self.insts().filter(|inst| inst.op == Op::Capability);
        if let Some(shader) = capabilities.find(|inst| inst.words == [Capability::Shader as u32]) {
            return shader.unsupported(
                "this is Vulkan or OpenGL SPIR-V; only OpenCL's Kernel flavour is read, and the Shader capability",
            );
        }
        let mut models = self.insts().filter(|inst| inst.op == Op::MemoryModel);
        match (models.next(), models.next()) {
            (None, _) => Err(Error::invalid(1, "the module has no OpMemoryModel")),
            (_, Some(second)) => second.invalid("a module has only one OpMemoryModel"),
            (Some(model), _) if model.word(0)? == AddressingModel::Physical64 as u32 => Ok(()),
            (Some(model), _) => model.unsupported("an addressing model other than Physical64 (spir64)"),
        }
    }

    pub(crate) fn outline(&self) -> Result<Outline<'_>> {
        if !(1..=MAX_BOUND).contains(&self.bound()) {
            return Err(Error::invalid(1, format!("the id bound must be from 1 to {MAX_BOUND}, not {}", self.bound())));
        }
        self.check_flavour()?;
        let (mut outline, mut is_defined) = (Outline::default(), vec![false; self.bound() as usize]);
        let (mut open, mut reached): (Option<Function>, _) = (None, 0);
        for inst in self.insts().filter(|inst| !matches!(inst.op, Op::Line | Op::NoLine | Op::Nop)) {
            if let Some(id) = result_index(inst.op).map(|index| inst.word(index)).transpose()? {
                match is_defined.get_mut(id as usize).filter(|_| id != 0) {
                    None => {
                        return inst
                            .invalid(format!("the id {id} is not between 0 and the module's bound, {}", self.bound()));
                    }
                    Some(true) => return inst.invalid(format!("the id {id} is defined twice")),
                    Some(defined) => *defined = true,
                }
            }
            if section(inst.op) < std::mem::replace(&mut reached, section(inst.op)) {
                return inst.invalid(format!("{} belongs in an earlier section of the module", inst.name()));
            }
            let Some(function) = &mut open else {
                match inst.op {
                    Op::Function => open = Some(Function { head: inst, parameters: Vec::new(), blocks: Vec::new() }),
                    _ if outline.functions.is_empty() || inst.op == Op::ExtInst => outline.globals.push(inst),
                    _ => return inst.invalid(format!("{} stands between functions", inst.name())),
                }
                continue;
            };
            let block = function
                .blocks
                .last_mut()
                .filter(|block| !block.insts.last().is_some_and(|last| is_terminator(last.op)));
            match (inst.op, block) {
                (Op::Label | Op::FunctionEnd | Op::Function, Some(block)) => {
                    return inst.invalid(format!("the block {} does not end in a branch or a return", block.label));
                }
                (_, Some(block)) => block.insts.push(inst),
                (Op::Label, None) => function.blocks.push(Block { label: inst.word(0)?, insts: Vec::new() }),
                (Op::FunctionEnd, None) => outline.functions.extend(open.take()),
                (Op::FunctionParameter, None) => function.parameters.push(inst),
                (Op::ExtInst, None) => {}
                (_, None) => return inst.invalid(format!("{} is in no block", inst.name())),
            }
        }
        open.map_or(Ok(outline), |function| function.head.invalid("the function has no OpFunctionEnd"))
    }
}
