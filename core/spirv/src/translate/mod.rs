//! Translation to the text of LLVM IR for AMDGPU.
//!
//! The text is then read back and verified, so a module whose types do not fit gets an error at its instruction.

mod body;
mod builtins;
mod constants;
mod formula;
mod globals;
mod memory;
mod operations;
mod predicates;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op};

use crate::module::{Id, Inst, Module};
use crate::validate::Outline;
use crate::{Error, Result};
pub use predicates::Device;
use types::{Shape, Type};

/// The most text that a translation may have.
pub const MAX_IR_BYTES: usize = 32 << 20;

/// An operand of the IR.
#[derive(Clone)]
struct Value {
    ty: Type,
    text: String,
}

impl Value {
    fn new(ty: Type, text: impl Into<String>) -> Value {
        Value { ty, text: text.into() }
    }
}

/// Lines of IR, each with the line of the instruction that it came from.
type Lines = Vec<(u32, String)>;

struct Translator<'a> {
    outline: &'a Outline<'a>,
    /// The instruction that is being translated.
    at: Inst<'a>,
    debug_names: FxHashMap<Id, String>,
    decorations: FxHashMap<Id, Vec<&'a [u32]>>,
    types: FxHashMap<Id, Type>,
    shapes: FxHashMap<Id, Shape<'a>>,
    values: FxHashMap<Id, Value>,
    /// Of the constants that are one integer or truth value.
    numbers: FxHashMap<Id, u64>,
    /// The members of composite constants.
    members: FxHashMap<Id, &'a [u32]>,
    /// The truth values that come from feature predicates.
    predicates: FxHashSet<Id>,
    /// For each function, its index in the outline.
    functions: FxHashMap<Id, usize>,
    /// The functions and variables that translated code names.
    referenced: Vec<Id>,
    /// Pointers to built-in variables and their values, with the component if one is chosen.
    builtins: FxHashMap<Id, (spirv::BuiltIn, Option<u32>)>,
    opencl_sets: FxHashSet<Id>,
    global_names: FxHashSet<String>,
    local_names: FxHashSet<String>,
    type_lines: Lines,
    declarations: Vec<String>,
    lines: Lines,
    temporaries: u32,
    bytes: usize,
}

impl<'a> Translator<'a> {
    fn decoration(&self, id: Id, kind: Decoration) -> Option<&'a [u32]> {
        self.all_decorations(id, kind).next()
    }

    fn all_decorations(&self, id: Id, kind: Decoration) -> impl Iterator<Item = &'a [u32]> {
        self.decorations
            .get(&id)
            .into_iter()
            .flatten()
            .filter(move |words| words[0] == kind as u32)
            .map(|words| &words[1..])
    }

    fn value(&mut self, id: Id) -> Result<Value> {
        if self.predicates.contains(&id) && self.at.op != Op::Phi {
            return self.at.invalid(format!(
                "{} uses a feature predicate, which only a branch or a select may do",
                self.at.name()
            ));
        }
        let Some(value) = self.values.get(&id).cloned() else {
            return match self.builtins.contains_key(&id) {
                true => self.at.unsupported("this use of a built-in variable"),
                false => self.at.invalid(format!("the id {id} is not a value here")),
            };
        };
        self.referenced.extend(value.text.starts_with('@').then_some(id));
        self.spend(value.text.len())?;
        Ok(value)
    }

    fn operand(&mut self, index: usize) -> Result<Value> {
        self.value(self.at.word(index)?)
    }

    fn operands(&mut self, first: usize) -> Result<Vec<Value>> {
        self.at.from(first).iter().map(|&id| self.value(id)).collect()
    }

    fn number(&self, index: usize) -> Result<u64> {
        let number = self.numbers.get(&self.at.word(index)?).copied();
        number.map_or_else(
            || self.at.unsupported(format!("{} with a variable where a constant is usual", self.at.name())),
            Ok,
        )
    }

    /// Constants and types are written out wherever they are used, so a small module can ask for any amount of text.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes + 16;
        if self.bytes > MAX_IR_BYTES {
            self.at.unsupported(format!("more than {} MiB of IR", MAX_IR_BYTES >> 20))
        } else {
            Ok(())
        }
    }

    /// A value with its type before it.
    fn typed(&self, value: &Value) -> String {
        format!("{} {}", self.spell(value.ty), value.text)
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|value| self.typed(value)).collect::<Vec<_>>().join(", ")
    }

    fn statement(&mut self, text: String) {
        self.bytes += text.len();
        self.lines.push((self.at.line, format!("  {text}")));
    }

    fn emit(&mut self, ty: Type, text: String) -> Value {
        if ty == Type::VOID {
            self.statement(text);
            return Value::new(ty, "");
        }
        self.temporaries += 1;
        let name = format!("%.{}", self.temporaries);
        self.statement(format!("{name} = {text}"));
        Value::new(ty, name)
    }

    /// Calls an intrinsic or a library function, and declares it.
    fn call(&mut self, ty: Type, name: &str, arguments: &[Value]) -> Value {
        if self.global_names.insert(name.into()) {
            let types: Vec<String> = arguments.iter().map(|argument| self.spell(argument.ty)).collect();
            self.declarations.push(format!("declare {} @{name}({})", self.spell(ty), types.join(", ")));
        }
        self.emit(ty, format!("call {} @{name}({})", self.spell(ty), self.list(arguments)))
    }
}

/// A name that nothing in `taken` has, quoted if it must be. Names that start with a dot are kept for temporaries.
fn unique_name(taken: &mut FxHashSet<String>, sigil: char, wanted: Option<&str>, id: Id) -> String {
    let mut name = match wanted.filter(|name| !name.is_empty() && (sigil == '@' || !name.starts_with('.'))) {
        Some(name) => name.to_owned(),
        None => format!("id{id}"),
    };
    while !taken.insert(name.clone()) {
        name = format!("{name}.{id}");
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._$".contains(&byte);
    if name.bytes().all(is_plain) && !name.starts_with(|c: char| c.is_ascii_digit()) {
        return format!("{sigil}{name}");
    }
    let escaped =
        name.bytes().map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:02X}") });
    format!("{sigil}\"{}\"", escaped.collect::<String>())
}

impl Module {
    /// The module as IR for `amdgcn-amd-amdhsa`. A module with feature predicates needs a device.
    pub fn to_ir(&self, device: Option<&Device>) -> Result<String> {
        let outline = self.outline()?;
        let mut translator = Translator {
            outline: &outline,
            at: Inst { op: Op::Nop, words: &[], line: 1 },
            debug_names: Default::default(),
            decorations: Default::default(),
            types: Default::default(),
            shapes: Default::default(),
            values: Default::default(),
            numbers: Default::default(),
            members: Default::default(),
            predicates: Default::default(),
            functions: Default::default(),
            referenced: Vec::new(),
            builtins: Default::default(),
            opencl_sets: Default::default(),
            global_names: Default::default(),
            local_names: Default::default(),
            type_lines: Vec::new(),
            declarations: Vec::new(),
            lines: Vec::new(),
            temporaries: 0,
            bytes: 0,
        };
        let lines = translator.module(device)?;
        let text: String = lines.iter().flat_map(|line| [&line.1, "\n"]).collect();
        wavelens_ir::parse(&text).map_err(|error| {
            let (line, ir) =
                lines.get(error.span.line.max(1) as usize - 1).map_or((1, ""), |line| (line.0, line.1.trim()));
            Error::invalid(
                line,
                format!("{}, in its translation `{}`", error.message, ir.chars().take(120).collect::<String>()),
            )
        })?;
        Ok(text)
    }
}
