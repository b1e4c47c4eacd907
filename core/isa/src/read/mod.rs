//! Reads assembly as people have it: compiler output, disassembly, and hand-written files with macros.
//!
//! `lines` strips comments and decoration, `expand` runs the assembler's directives, `instruction` reads one
//! instruction, and `functions` finds the functions and their blocks.

mod cursor;
mod expand;
mod expression;
mod functions;
mod instruction;
mod lines;
mod macros;
mod modifiers;
mod operand;
mod symbolic;
mod validate;

use std::fmt;

pub use expression::Symbols;

use crate::{Convention, Function, Inst, Item, Os, Printer, Target, Triple, Type, Value};

/// The most statements that a file may have once its macros are expanded.
pub const MAX_STATEMENTS: usize = 1_000_000;
/// The most bytes of text that macros and repeats may produce.
pub const MAX_EXPANDED_BYTES: usize = 64 << 20;
/// How deep macros, repeats, includes and parentheses may nest.
pub const MAX_NESTING: usize = 64;

/// Where a statement was written. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The line of the input: the statement itself, or the macro call or `.include` that produced it.
    pub line: u32,
    pub column: u32,
    pub length: u32,
    /// The line of the input that holds the statement's own text: `line`, or a line of a macro's body. It is 0 for a
    /// statement of an included file.
    pub written_on: u32,
    /// Whether a macro or a repeat produced it, so that its text may stand for other statements too.
    pub expanded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    pub place: Place,
    pub message: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: error: {}", self.place.line, self.place.column, self.message)
    }
}

/// A comment that says something about the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// `; convention: amdgpu_ps`
    Convention(Convention),
    /// `; flat: global`
    FlatIsGlobal,
    /// llc's `; %bb.1:`, a block that nothing branches to.
    Block,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    Label(String),
    /// A directive that expansion leaves, or a line of metadata, as written.
    Directive(String),
    Note(Note),
    /// An index into [`Program::insts`].
    Inst(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub place: Place,
    pub kind: StatementKind,
}

impl Statement {
    /// A directive's name, with its dot, and the rest of its line.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let StatementKind::Directive(text) = &self.kind else { return None };
        let text = text.trim();
        Some(text.split_once([' ', '\t']).map_or((text, ""), |(name, rest)| (name, rest.trim())))
    }
}

/// Gives the text of the file that an `.include` names.
pub type Includer<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// A file with its macros expanded: statements in order, not yet divided into functions.
#[derive(Debug)]
pub struct Program {
    pub target: Target,
    pub statements: Vec<Statement>,
    /// Each with the index of its statement as its origin. Branches name their targets as symbols or offsets.
    pub insts: Vec<Item>,
    /// Has no code, only the symbols that `insts` name.
    pub names: Function,
    pub symbols: Symbols,
    pub errors: Vec<ReadError>,
}

impl Program {
    pub fn read(text: &str, target: &Target, include: Option<Includer>) -> Program {
        expand::read(text, target, include)
    }

    /// The program as llvm-mc prints it.
    pub fn format(&self) -> String {
        let (mut out, printer) = (String::new(), Printer::new(&self.target, &self.names));
        for statement in &self.statements {
            match &statement.kind {
                StatementKind::Label(name) => out.extend([name, ":"]),
                StatementKind::Directive(text) => out += text,
                StatementKind::Note(Note::Convention(convention)) => out.extend(["; convention: ", convention.name()]),
                StatementKind::Note(Note::FlatIsGlobal) => out += "; flat: global",
                StatementKind::Note(Note::Block) => continue,
                StatementKind::Inst(index) => {
                    out.push('\t');
                    printer.print(&mut out, &as_assembled(&self.insts[*index as usize].inst, &self.target));
                }
            }
            out.push('\n');
        }
        out
    }
}

/// The assembler shows two things that a compiler leaves out: the `op_sel` of `.h` registers, and that the literal of a
/// 64-bit integer has 32 bits.
fn as_assembled(inst: &Inst, target: &Target) -> Inst {
    let mut shown = inst.clone();
    let is_long = matches!(inst.encoding, crate::Encoding::Vop3 | crate::Encoding::Vop3Dpp);
    if is_long && inst.op.is(crate::Class::OP_SEL) && inst.op.format() != crate::Format::Vinterp {
        shown.modifiers.op_sel |= inst.implied_op_sel();
        if inst.op == crate::op::V_FMAC_F16 {
            shown.modifiers.op_sel |= shown.modifiers.op_sel >> 1 & 4;
        }
    }
    for (shown, (operand, spec)) in shown.operands.iter_mut().zip(inst.typed_operands()) {
        if let Some(imm) = operand.imm().filter(|&imm| spec.ty == Type::I64 && !spec.ty.is_inline(imm, target)) {
            shown.value = Value::Imm(imm & 0xffff_ffff);
        }
    }
    shown
}

/// A function of a listing. Each item's origin is an index into [`Assembly::statements`].
#[derive(Clone, Debug)]
pub struct Listed {
    /// Its name is empty for a bare fragment.
    pub function: Function,
    /// The file's target, in wave64 if the function's lane masks or its kernel descriptor say so.
    pub target: Target,
    /// Whether the file says what the convention is. Otherwise it is inferred from the code.
    pub convention_is_stated: bool,
    /// Whether the file says that every flat access goes to global memory.
    pub flat_is_global: bool,
    /// The branches that give their target as a word offset, by origin.
    pub offset_branches: Vec<u32>,
}

/// A file divided into functions. A branch to somewhere outside its function keeps its symbol or offset.
#[derive(Debug)]
pub struct Assembly {
    pub target: Target,
    pub functions: Vec<Listed>,
    pub statements: Vec<Statement>,
    pub symbols: Symbols,
    pub errors: Vec<ReadError>,
}

impl Assembly {
    pub fn place_of(&self, item: &Item) -> Place {
        self.statements.get(item.origin as usize).map_or_else(Place::default, |statement| statement.place)
    }

    /// The value of `.amdhsa_FIELD` in a kernel's descriptor, such as `user_sgpr_kernarg_segment_ptr`.
    pub fn descriptor_field(&self, kernel: &str, field: &str) -> Option<i64> {
        let directives = self.statements.iter().filter_map(Statement::directive);
        let mut descriptor = directives
            .skip_while(|&directive| directive != (".amdhsa_kernel", kernel))
            .take_while(|directive| directive.0 != ".end_amdhsa_kernel");
        self.symbols.evaluate(descriptor.find(|directive| directive.0.strip_prefix(".amdhsa_") == Some(field))?.1)
    }
}

/// A line that can't be read goes into `errors`, and the rest is still read.
pub fn read_assembly(text: &str, target: &Target, include: Option<Includer>) -> Assembly {
    functions::divide(Program::read(text, target, include))
}

/// Reads one instruction, such as a line of inline assembly. Its symbols are added to `function`.
pub fn read_inst(text: &str, target: &Target, function: &mut Function) -> Result<Inst, String> {
    let context = &mut instruction::Context { target, symbols: &Symbols::default(), names: function };
    instruction::read(text.trim(), context).map_err(|fault| fault.message)
}

/// The target that a listing names in `.amdgcn_target` or `.amd_amdgpu_isa`.
pub fn target_named_in(text: &str) -> Option<Target> {
    let mut lines = text.lines().map(str::trim_start);
    let line = lines.find(|line| line.starts_with(".amdgcn_target") || line.starts_with(".amd_amdgpu_isa"))?;
    let id = line.split('"').nth(1)?;
    let (triple, processor) = id.split_at(id.find("-gfx")?);
    // Before code object 4 the features followed a plus sign.
    let target = Target::named(processor[1..].split("+x").next()?.split("+s").next()?).ok()?;
    Some(target.with_os(Triple::parse(triple).map_or(Os::Unknown, |triple| triple.os)))
}
