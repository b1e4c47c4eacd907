//! Modules, globals and metadata.

use crate::{ids::keywords, *};
use std::ops::Index;

keywords! {
    #[derive(Default)]
    pub enum Linkage {
        #[default]
        External = "external",
        Private = "private", Internal = "internal", AvailableExternally = "available_externally",
        LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr", Weak = "weak", WeakOdr = "weak_odr",
        Common = "common", Appending = "appending", ExternWeak = "extern_weak",
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }
}

keywords! {
    #[derive(Default)]
    pub enum Visibility {
        #[default]
        Default = "default",
        Hidden = "hidden", Protected = "protected",
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    /// A constant of [`Module::constants`].
    pub initializer: Option<Value>,
    pub is_constant: bool,
    pub externally_initialized: bool,
    pub metadata: Vec<(Text, MetadataId)>,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable(Variable),
    Function(FunctionId),
    /// Another name for a constant of [`Module::constants`].
    Alias(Type, Value),
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Text,
    pub kind: GlobalKind,
    pub address_space: u16,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dso_local: bool,
    pub unnamed_addr: bool,
    pub align: Option<u64>,
    pub section: Option<Text>,
    pub span: Span,
}

impl Global {
    /// An external global with default settings.
    pub fn new(name: Text, kind: GlobalKind, address_space: u16) -> Global {
        let (linkage, visibility, dso_local, unnamed_addr, align, section, span) = Default::default();
        Global { name, kind, address_space, linkage, visibility, dso_local, unnamed_addr, align, section, span }
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let GlobalKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MetadataOperand {
    Null,
    Node(MetadataId),
    String(Text),
    /// A constant of [`Module::constants`].
    Value(Value),
}

/// A tuple. Debug information is read and dropped, which leaves its nodes empty.
#[derive(Clone, Debug, Default)]
pub struct MetadataNode {
    pub distinct: bool,
    pub operands: Vec<MetadataOperand>,
}

impl MetadataNode {
    pub fn value(&self, index: usize) -> Option<Value> {
        if let MetadataOperand::Value(value) = self.operands.get(index)? { Some(*value) } else { None }
    }

    pub fn int(&self, index: usize) -> Option<u64> {
        self.value(index)?.unsigned()
    }

    pub fn string(&self, index: usize) -> Option<&str> {
        if let MetadataOperand::String(text) = self.operands.get(index)? { Some(text) } else { None }
    }

    pub fn node(&self, index: usize) -> Option<MetadataId> {
        if let MetadataOperand::Node(id) = self.operands.get(index)? { Some(*id) } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub source_filename: Option<Text>,
    pub triple: Option<Text>,
    pub data_layout: Option<Text>,
    /// The lines of `module asm`.
    pub assembly: Vec<Text>,
    pub types: Types,
    /// The constants of initializers and metadata.
    pub constants: Constants,
    pub globals: Vec<Global>,
    /// Definitions and declarations in source order. Intrinsics are not listed.
    pub functions: Vec<Function>,
    pub metadata: Vec<MetadataNode>,
    pub named_metadata: Vec<(Text, Vec<MetadataId>)>,
}

impl Index<GlobalId> for Module {
    type Output = Global;

    fn index(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()]
    }
}

impl Index<FunctionId> for Module {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }
}

impl Index<MetadataId> for Module {
    type Output = MetadataNode;

    fn index(&self, id: MetadataId) -> &MetadataNode {
        &self.metadata[id.index()]
    }
}

impl Module {
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| !function.is_declaration())
    }

    /// The function that a value is the address of.
    pub fn function_at(&self, address: Value) -> Option<&Function> {
        let Value::Global(id, _) = address else { return None };
        if let GlobalKind::Function(function) = self[id].kind { Some(&self[function]) } else { None }
    }

    pub fn named_metadata(&self, name: &str) -> &[MetadataId] {
        self.named_metadata.iter().find(|(other, _)| &**other == name).map_or(&[], |(_, nodes)| nodes)
    }

    /// The value of a numeric entry of `!llvm.module.flags`, such as `amdhsa_code_object_version`.
    pub fn flag(&self, name: &str) -> Option<u64> {
        let mut flags = self.named_metadata("llvm.module.flags").iter().map(|&id| &self[id]);
        flags.find(|flag| flag.string(1) == Some(name))?.int(2)
    }
}
