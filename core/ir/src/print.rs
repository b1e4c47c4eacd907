//! Writes IR as text that LLVM reads.

use crate::*;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// A function's text. Intrinsics are not declared, since LLVM declares them when it meets them.
pub fn print_function(module: &Module, function: &Function) -> String {
    let mut printer = Printer::new(module, &function.constants);
    printer.function(function);
    printer.out
}

/// A module's text, without debug information.
pub fn print_module(module: &Module) -> String {
    let mut printer = Printer::new(module, &module.constants);
    printer.module();
    printer.out
}

fn escaped(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => text += &format!("\\{byte:02X}"),
        }
    }
    text + "\""
}

pub(crate) fn identifier(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$-".contains(&byte));
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    if is_number || is_plain && !name.starts_with(|c: char| c.is_ascii_digit()) {
        name.to_owned()
    } else {
        escaped(name.as_bytes())
    }
}

fn float_literal(value: Value) -> String {
    let number = value.as_f64().unwrap_or_default();
    match value {
        Value::Float(Scalar::Half, bits) => format!("0xH{bits:04X}"),
        Value::Float(Scalar::BFloat, bits) => format!("0xR{bits:04X}"),
        Value::Float(Scalar::Float, bits) if number.is_nan() => {
            format!("0x{:016X}", bits >> 31 << 63 | 0x7ff << 52 | (bits & low_bits(23)) << 29)
        }
        _ if number.abs() < 1e6 && (number * 64.0).fract() == 0.0 => format!("{number:?}"),
        _ => format!("0x{:016X}", number.to_bits()),
    }
}

/// Gives each value and block a distinct name.
#[derive(Default)]
struct Names {
    taken: FxHashMap<String, u32>,
    next_number: u32,
}

impl Names {
    fn claim(&mut self, wanted: &str) -> String {
        if wanted.is_empty() {
            self.next_number += 1;
            return (self.next_number - 1).to_string();
        }
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) {
            let count = self.taken.entry(wanted.to_owned()).or_default();
            *count += 1;
            name = format!("{wanted}{count}");
        }
        self.taken.insert(name.clone(), 0);
        identifier(&name)
    }
}

struct Printer<'a> {
    module: &'a Module,
    constants: &'a Constants,
    values: FxHashMap<Value, (Type, String)>,
    blocks: FxHashMap<BlockId, String>,
    out: String,
}

macro_rules! put {
    ($printer:ident, $($arguments:tt)*) => {{
        let text = format!($($arguments)*);
        $printer.out += &text;
    }};
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn keyword_flags(flags: Flags) -> String {
    let (mut text, mut rest) = (String::new(), flags);
    for &(keyword, flag) in Flags::KEYWORDS {
        if rest.contains(flag) {
            rest -= flag;
            let _ = write!(text, " {keyword}");
        }
    }
    text
}

fn attachments(list: &[(Text, MetadataId)], separator: &str) -> String {
    list.iter().filter(|(kind, _)| &**kind != "dbg").map(|(kind, id)| format!("{separator}!{kind} !{}", id.0)).collect()
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, constants: &'a Constants) -> Printer<'a> {
        Printer { module, constants, values: FxHashMap::default(), blocks: FxHashMap::default(), out: String::new() }
    }

    fn ty(&self, ty: Type) -> String {
        self.module.types.name(ty)
    }

    fn type_of(&self, value: Value) -> Type {
        self.constants.type_of(value).or_else(|| Some(self.values.get(&value)?.0)).unwrap_or(Type::Void)
    }

    fn typed(&self, value: Value) -> String {
        format!("{} {}", self.ty(self.type_of(value)), self.value(value))
    }

    fn typed_list(&self, values: &[Value]) -> String {
        joined(values.iter().map(|&value| self.typed(value)))
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Inst(_) | Value::Arg(_) => {
                format!("%{}", self.values.get(&value).map_or("<erased>", |(_, name)| name))
            }
            Value::Int(1, bit) => (bit != 0).to_string(),
            Value::Int(bits, number) => sign_extend(number, bits.into()).to_string(),
            Value::Float(..) => float_literal(value),
            Value::Zero(Type::Token) => "none".into(),
            Value::Zero(Type::Scalar(Scalar::Ptr(_))) => "null".into(),
            Value::Zero(Type::Scalar(Scalar::Int(_))) => "0".into(),
            Value::Zero(_) => "zeroinitializer".into(),
            Value::Undef(_) => "undef".into(),
            Value::Poison(_) => "poison".into(),
            Value::Global(id, _) => format!("@{}", identifier(&self.module[id].name)),
            Value::Const(id) => self.constant(&self.constants[id]),
        }
    }

    fn constant(&self, Constant { ty, kind }: &Constant) -> String {
        match kind {
            ConstantKind::Wide(bits) if ty.is_float() => format!("0xL{:032X}", bits.rotate_left(64)),
            ConstantKind::Wide(bits) => (*bits as i128).to_string(),
            ConstantKind::Members(members) => {
                let (open, close) = self.module.types.brackets(*ty);
                format!("{open}{}{close}", self.typed_list(members))
            }
            ConstantKind::Bytes(bytes) => format!("c{}", escaped(bytes)),
            ConstantKind::Expr { op, flags, operands } => {
                let source =
                    if let Opcode::GetElementPtr(source) = op { self.ty(*source) + ", " } else { String::new() };
                let result = if op.is_cast() { format!(" to {}", self.ty(*ty)) } else { String::new() };
                format!("{}{} ({source}{}{result})", op.keyword(), keyword_flags(*flags), self.typed_list(operands))
            }
            ConstantKind::Metadata(operand) => self.metadata_operand(operand),
        }
    }

    fn metadata_operand(&self, operand: &MetadataOperand) -> String {
        match operand {
            MetadataOperand::Null => "null".into(),
            MetadataOperand::Node(id) => format!("!{}", id.0),
            MetadataOperand::String(text) => format!("!{}", escaped(text.as_bytes())),
            MetadataOperand::Value(value) => self.typed(*value),
        }
    }

    /// Each attribute, after a space.
    fn attributes(&self, attributes: &Attributes) -> String {
        let one = |Attribute { name, value }: &Attribute| match value {
            AttributeValue::None => format!(" {name}"),
            AttributeValue::Int(number) if &**name == "align" => format!(" align {number}"),
            AttributeValue::Int(number) => format!(" {name}({number})"),
            AttributeValue::Type(ty) => format!(" {name}({})", self.ty(*ty)),
            AttributeValue::Range(ty, start, end) => {
                format!(" range({} {}, {})", self.ty(*ty), sign_extend(*start, ty.bits()), sign_extend(*end, ty.bits()))
            }
            AttributeValue::Arguments(text) => format!(" {name}({text})"),
            AttributeValue::Quoted(text) if text.is_empty() => format!(" {}", escaped(name.as_bytes())),
            AttributeValue::Quoted(text) => format!(" {}={}", escaped(name.as_bytes()), escaped(text.as_bytes())),
        };
        attributes.iter().map(one).collect()
    }

    fn label(&self, block: BlockId) -> String {
        format!("%{}", self.blocks.get(&block).map_or("<erased>", |name| name))
    }

    fn call(&self, inst: &Inst, detail: &Detail) -> String {
        let callee = match (&detail.asm, inst.callee()) {
            (Some(asm), _) => {
                let effects = if asm.side_effects { " sideeffect" } else { "" };
                format!("asm{effects} {}, {}", escaped(asm.text.as_bytes()), escaped(asm.constraints.as_bytes()))
            }
            (_, Some(callee)) => self.value(callee),
            _ => format!("@llvm.{}{}", detail.intrinsic, detail.suffix),
        };
        let arguments = joined(inst.arguments().iter().enumerate().map(|(index, &value)| {
            let attributes =
                inst.argument_attributes(index).map(|attributes| self.attributes(attributes)).unwrap_or_default();
            format!("{}{attributes} {}", self.ty(self.type_of(value)), self.value(value))
        }));
        let (result, own) = (self.attributes(&detail.return_attributes), self.attributes(&detail.attributes));
        format!("{}{} {callee}({arguments}){own}", convention(detail.convention), result + " " + &self.ty(inst.ty))
    }

    /// What follows the keyword and the flags.
    fn operands(&self, inst: &Inst) -> String {
        use Opcode::*;
        let all = self.typed_list(inst.operands());
        let pair = || format!("{}, {}", self.typed(inst.operand(0)), self.value(inst.operand(1)));
        let label = |index: usize| format!("label {}", self.label(inst.blocks()[index]));
        let text = match inst.op {
            Call | Intrinsic | InlineAsm => {
                return self.call(inst, inst.detail.as_deref().unwrap_or(&Detail::default()));
            }
            Unreachable | Fence => return String::new(),
            Ret if all.is_empty() => "void".into(),
            Br if all.is_empty() => label(0),
            Br => format!("{all}, {}, {}", label(0), label(1)),
            Switch => {
                let case = |index| format!("{}, {}", self.typed(inst.operand(index)), label(index));
                let cases: String = (1..inst.blocks().len()).map(|index| format!("\n    {}", case(index))).collect();
                format!("{} [{cases}\n  ]", case(0))
            }
            ICmp(predicate) => format!("{} {}", predicate.keyword(), pair()),
            FCmp(predicate) => format!("{} {}", predicate.keyword(), pair()),
            Phi => {
                let entries =
                    inst.incoming().map(|(value, from)| format!("[ {}, {} ]", self.value(value), self.label(from)));
                format!("{} {}", self.ty(inst.ty), joined(entries))
            }
            ShuffleVector => {
                let lane = |&lane: &i32| if lane < 0 { "i32 poison".into() } else { format!("i32 {lane}") };
                format!("{all}, <{} x i32> <{}>", inst.ty.lanes(), joined(inst.indices().iter().map(lane)))
            }
            ExtractValue | InsertValue => format!("{all}, {}", joined(inst.indices().iter().map(i32::to_string))),
            Alloca(ty) if inst.operand(0) == Value::i32(1) => self.ty(ty),
            Alloca(ty) | GetElementPtr(ty) => format!("{}, {all}", self.ty(ty)),
            Load => format!("{}, {all}", self.ty(inst.ty)),
            AtomicRmw(operation) => format!("{} {all}", operation.keyword()),
            VaArg => format!("{all}, {}", self.ty(inst.ty)),
            op if op.is_binary() => pair(),
            op if op.is_cast() => format!("{all} to {}", self.ty(inst.ty)),
            _ => all,
        };
        format!(" {text}")
    }

    fn access(&mut self, inst: &Inst) {
        let access = inst.access;
        let scope = match (access.scope.keyword(), access.one_address_space) {
            ("", true) => "one-as".to_owned(),
            (scope, true) => format!("{scope}-one-as"),
            (scope, false) => scope.to_owned(),
        };
        if !scope.is_empty() {
            put!(self, " syncscope(\"{scope}\")");
        }
        for ordering in [access.ordering, access.failure_ordering] {
            if ordering != Ordering::NotAtomic {
                put!(self, " {}", ordering.keyword());
            }
        }
        if matches!(inst.op, Opcode::Alloca(_)) {
            put!(self, ", align {}, addrspace(5)", access.align());
        } else if inst.address().is_some() {
            put!(self, ", align {}", access.align());
        }
    }

    fn inst(&mut self, id: InstId, inst: &Inst) {
        self.out += "  ";
        if inst.ty != Type::Void {
            put!(self, "{} = ", self.value(id.into()));
        }
        for (flag, word) in [(Flags::TAIL, "tail "), (Flags::MUST_TAIL, "musttail "), (Flags::NO_TAIL, "notail ")] {
            self.out += if inst.flags.contains(flag) { word } else { "" };
        }
        let is_atomic = matches!(inst.op, Opcode::Load | Opcode::Store) && inst.access.ordering != Ordering::NotAtomic;
        let atomic = if is_atomic { " atomic" } else { "" };
        put!(self, "{}{atomic}{}{}", inst.op.keyword(), keyword_flags(inst.flags), self.operands(inst));
        self.access(inst);
        if let Some(detail) = &inst.detail {
            if let Some((start, end)) = detail.range {
                let bits = inst.ty.element_bits().min(64);
                put!(
                    self,
                    ", !range !{{{}}}",
                    self.typed_list(&[start, end].map(|bound| Value::int(bits, bound as i64)))
                );
            }
            if let Some(ulps) = detail.fpmath {
                put!(self, ", !fpmath !{{{}}}", self.typed(Value::float(Scalar::Float, ulps.into())));
            }
            self.out += &attachments(&detail.metadata, ", ");
        }
        for &(kind, flag) in Flags::METADATA.iter().filter(|(_, flag)| inst.flags.contains(*flag)) {
            put!(self, ", !{kind} !{{{}}}", if flag == Flags::NONTEMPORAL { "i32 1" } else { "" });
        }
        if inst.flags.contains(Flags::NOT_PRIVATE) {
            self.out += ", !noalias.addrspace !{i32 5, i32 6}";
        }
        self.out += "\n";
    }

    fn name_locals(&mut self, function: &Function) {
        let mut names = Names::default();
        for (index, param) in function.params.iter().enumerate() {
            self.values.insert(Value::Arg(index as u32), (param.ty, names.claim(&param.name)));
        }
        for block in function.blocks() {
            self.blocks.insert(block, names.claim(&function[block].name));
            for id in function.insts(block).filter(|&id| function[id].ty != Type::Void) {
                self.values.insert(id.into(), (function[id].ty, names.claim(function.name_of(id))));
            }
        }
    }

    fn function(&mut self, function: &Function) {
        self.name_locals(function);
        let global = &self.module[function.global];
        let params = function.params.iter().enumerate().map(|(index, param)| {
            format!(
                "{}{} {}",
                self.ty(param.ty),
                self.attributes(&param.attributes),
                self.value(Value::Arg(index as u32))
            )
        });
        put!(
            self,
            "{}{}{}{} {} @{}({}){}",
            if function.is_declaration() { "declare" } else { "define" },
            linkage(global),
            convention(function.convention),
            self.attributes(&function.return_attributes),
            self.ty(function.return_type),
            identifier(&function.name),
            joined(params.chain(function.variadic.then(|| "...".into()))),
            self.attributes(&function.attributes),
        );
        if !function.is_declaration() {
            put!(self, "{} {{", attachments(&function.metadata, " "));
            for block in function.blocks() {
                put!(self, "\n{}:\n", self.blocks[&block]);
                function.insts(block).for_each(|id| self.inst(id, &function[id]));
            }
            self.out += "}";
        }
        self.out += "\n";
    }

    fn global(&mut self, global: &Global) {
        let is_external = global.linkage == Linkage::External
            && global.variable().is_some_and(|variable| variable.initializer.is_none());
        let contents = match &global.kind {
            GlobalKind::Function(_) => return,
            GlobalKind::Alias(Type::Void, target) => format!("alias void (), {}", self.typed(*target)),
            GlobalKind::Alias(ty, target) => format!("alias {}, {}", self.ty(*ty), self.typed(*target)),
            GlobalKind::Variable(variable) => format!(
                "addrspace({}){} {} {}",
                global.address_space,
                if variable.externally_initialized { " externally_initialized" } else { "" },
                if variable.is_constant { "constant" } else { "global" },
                variable.initializer.map_or_else(|| self.ty(variable.ty), |value| self.typed(value)),
            ),
        };
        let (external, unnamed) =
            (if is_external { " external" } else { "" }, if global.unnamed_addr { " unnamed_addr" } else { "" });
        put!(self, "@{} ={external}{}{unnamed} {contents}", identifier(&global.name), linkage(global));
        if let Some(section) = &global.section {
            put!(self, ", section {}", escaped(section.as_bytes()));
        }
        if let Some(align) = global.align {
            put!(self, ", align {align}");
        }
        put!(self, "{}\n", attachments(global.variable().map_or(&[], |variable| &variable.metadata), ", "));
    }

    fn module(&mut self) {
        let module = self.module;
        let head = [
            ("source_filename =", &module.source_filename),
            ("target datalayout =", &module.data_layout),
            ("target triple =", &module.triple),
        ];
        let head = head.into_iter().filter_map(|(key, text)| Some((key, text.as_ref()?)));
        for (key, text) in head.chain(module.assembly.iter().map(|line| ("module asm", line))) {
            put!(self, "{key} {}\n", escaped(text.as_bytes()));
        }
        for aggregate in module.types.aggregates() {
            if let Aggregate::Struct { name, fields, packed } = aggregate
                && !name.is_empty()
            {
                put!(self, "%{} = type {}\n", identifier(name), module.types.struct_body(fields, *packed));
            }
        }
        module.globals.iter().for_each(|global| self.global(global));
        module.functions.iter().for_each(|function| put!(self, "\n{}", print_function(module, function)));
        for (name, nodes) in module.named_metadata.iter().filter(|(name, _)| &**name != "llvm.dbg.cu") {
            put!(self, "!{name} = !{{{}}}\n", joined(nodes.iter().map(|id| format!("!{}", id.0))));
        }
        for (number, node) in module.metadata.iter().enumerate() {
            let operands = joined(node.operands.iter().map(|operand| self.metadata_operand(operand)));
            put!(self, "!{number} = {}!{{{operands}}}\n", if node.distinct { "distinct " } else { "" });
        }
    }
}

fn convention(convention: CallingConvention) -> String {
    if convention == CallingConvention::C { String::new() } else { format!(" {}", convention.keyword()) }
}

fn linkage(global: &Global) -> String {
    let words = [
        Some(global.linkage.keyword()).filter(|_| global.linkage != Linkage::External),
        global.dso_local.then_some("dso_local"),
        Some(global.visibility.keyword()).filter(|_| global.visibility != Visibility::Default),
    ];
    words.into_iter().flatten().map(|word| format!(" {word}")).collect()
}
