//! What nodes refer to by index: memory accesses, incoming registers and ready-made instructions.

use smallvec::SmallVec;
use wavelens_mir::{Class, Inst, Memory, Operand, VReg};

use super::*;

#[derive(Clone, Copy)]
pub struct Access {
    pub memory: Memory,
    /// How many bytes are read or written, which may be fewer than the value has.
    pub bytes: u32,
    /// How a short load fills the rest of its value.
    pub extension: N,
    pub known_zero: u64,
    /// An atomic's operation and operand type as mnemonics spell them, such as `("max", 'i')`.
    pub atomic: (&'static str, char),
}

impl Access {
    pub fn new(memory: Memory) -> Access {
        Access { memory, bytes: memory.size, extension: N::AnyExt, known_zero: 0, atomic: ("", 'b') }
    }

    /// The part of `bytes` bytes at `offset`.
    pub fn part(self, offset: u32, bytes: u32) -> Access {
        let align = 1 << (self.memory.align | offset).trailing_zeros();
        let memory = Memory { size: bytes, align, offset: self.memory.offset + i64::from(offset), ..self.memory };
        Access { memory, bytes, known_zero: 0, ..self }
    }

    pub fn extended(self, extension: N) -> Access {
        Access { extension, ..self }
    }

    pub fn is_simple(&self) -> bool {
        !self.memory.is_ordered() && self.memory.ordering == wavelens_mir::Ordering::NotAtomic
    }
}

#[derive(Clone, Copy)]
pub struct Input {
    pub reg: VReg,
    pub known: Known,
    pub sign_bits: u32,
}

/// Instructions that stay together. They name the node's arguments with [`arg`] and its results with [`out`].
#[derive(Clone, Default)]
pub struct Template {
    pub insts: Vec<Inst>,
    pub outputs: SmallVec<[Class; 2]>,
    pub known_zero: u64,
    pub ends_block: bool,
}

#[derive(Default)]
pub struct Tables {
    pub accesses: Vec<Access>,
    pub inputs: Vec<Input>,
    pub templates: Vec<Template>,
}

/// Register numbers from here on are placeholders.
pub const FIRST_ARG: u32 = 1 << 29;
pub const FIRST_OUT: u32 = 1 << 30;

pub fn arg(index: usize) -> Operand {
    VReg(FIRST_ARG + index as u32).into()
}

pub fn out(index: usize) -> Operand {
    VReg(FIRST_OUT + index as u32).into()
}

impl Template {
    pub fn new(insts: impl IntoIterator<Item = Inst>, outputs: &[Class]) -> Template {
        Template { insts: insts.into_iter().collect(), outputs: outputs.into(), ..Template::default() }
    }
}

fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}

impl<'d> Dag<'d> {
    pub fn add_template(&self, template: Template) -> u32 {
        push(&mut self.tables.borrow_mut().templates, template)
    }

    pub fn template(&self, index: u32) -> Template {
        self.tables.borrow().templates[index as usize].clone()
    }

    /// The result of one instruction without side effects, which is on the vector unit if `class` is.
    pub fn machine(&'d self, inst: Inst, class: Class, ty: Ty, args: &[V<'d>], divergent: Option<bool>) -> V<'d> {
        self.add(N::Template(self.add_template(Template::new([inst], &[class]))), ty, args, Effect::None, divergent)
    }

    pub fn input(&'d self, input: Input, ty: Ty, divergent: bool) -> V<'d> {
        let index = push(&mut self.tables.borrow_mut().inputs, input);
        self.add(N::Input(index), ty, &[], Effect::None, Some(divergent))
    }

    pub fn load(&'d self, ty: Ty, address: V<'d>, access: Access, effect: Effect) -> V<'d> {
        use wavelens_mir::space::{FLAT, PRIVATE};
        let index = push(&mut self.tables.borrow_mut().accesses, access);
        self.add(N::Load(index), ty, &[address], effect, matches!(access.memory.space, FLAT | PRIVATE).then_some(true))
    }

    pub fn store(&'d self, value: V<'d>, address: V<'d>, access: Access) -> V<'d> {
        let index = push(&mut self.tables.borrow_mut().accesses, access);
        self.add(N::Store(index), VOID, &[value, address], Effect::Writes, None)
    }

    pub fn atomic(&'d self, ty: Ty, args: &[V<'d>], access: Access) -> V<'d> {
        let index = push(&mut self.tables.borrow_mut().accesses, access);
        self.add(N::Atomic(index), ty, args, Effect::Writes, Some(true))
    }
}

impl<'d> V<'d> {
    /// The access of a load, a store or an atomic.
    pub fn access(self) -> Access {
        match self.op() {
            N::Load(index) | N::Store(index) | N::Atomic(index) => self.dag.tables.borrow().accesses[index as usize],
            _ => unreachable!("only memory nodes have an access"),
        }
    }

    pub fn is_load(self) -> bool {
        matches!(self.op(), N::Load(_))
    }

    /// Another load in this one's place in the order of memory accesses.
    pub fn reloaded(self, ty: Ty, offset: u32, access: Access) -> V<'d> {
        let outer = self.dag.place.replace(self.place());
        let load = self.dag.load(ty, self.arg(0).offset_by(offset), access, self.effect());
        self.dag.place.set(outer);
        load
    }

    /// An address further into the same object.
    pub fn offset_by(self, bytes: u32) -> V<'d> {
        let op = if self.ty().bits == 64 { N::PtrAdd } else { N::Add };
        self.bin_flagged(op, self.like(bytes.into()), Flags::NUW | Flags::INBOUNDS)
    }
}
