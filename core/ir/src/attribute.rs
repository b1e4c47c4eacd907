//! Attributes of functions, parameters and calls, and calling conventions.

use crate::{Text, Type, ids::keywords};
use std::sync::Arc;

keywords! {
    #[derive(Default)]
    pub enum CallingConvention {
        #[default]
        C = "ccc",
        Fast = "fastcc",
        Cold = "coldcc",
        Kernel = "amdgpu_kernel",
        SpirKernel = "spir_kernel",
        SpirFunction = "spir_func",
        Vertex = "amdgpu_vs",
        Local = "amdgpu_ls",
        Hull = "amdgpu_hs",
        Export = "amdgpu_es",
        Geometry = "amdgpu_gs",
        Pixel = "amdgpu_ps",
        Compute = "amdgpu_cs",
        Gfx = "amdgpu_gfx",
        GfxWholeWave = "amdgpu_gfx_whole_wave",
        Chain = "amdgpu_cs_chain",
        ChainPreserve = "amdgpu_cs_chain_preserve",
    }
}

impl CallingConvention {
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::Kernel | Self::SpirKernel)
    }

    pub fn is_chain(self) -> bool {
        matches!(self, Self::Chain | Self::ChainPreserve)
    }

    /// A stage of the graphics pipeline, a compute shader, or a link of a chain.
    pub fn is_shader(self) -> bool {
        use CallingConvention::*;
        matches!(self, Vertex | Local | Hull | Export | Geometry | Pixel | Compute | Chain | ChainPreserve)
    }

    /// A shader, or a function that shaders call.
    pub fn is_graphics(self) -> bool {
        self.is_shader() || matches!(self, Self::Gfx | Self::GfxWholeWave)
    }

    /// Launched by the hardware rather than called.
    pub fn is_entry(self) -> bool {
        self.is_kernel() || self.is_shader() && !self.is_chain()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttributeValue {
    /// `inreg`
    None,
    /// `align 4`, `dereferenceable(16)`
    Int(u64),
    /// `byval(i32)`
    Type(Type),
    /// `range(i32 0, 64)`: the start is included, the end is not.
    Range(Type, u64, u64),
    /// `memory(argmem: read)`, `nofpclass(nan)`: what stands between the parentheses.
    Arguments(Text),
    /// `"key"="value"`, or `"key"` with an empty value.
    Quoted(Text),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub name: Text,
    pub value: AttributeValue,
}

/// A set of attributes, looked up by their spelling in IR.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(Option<Arc<[Attribute]>>);

impl From<Vec<Attribute>> for Attributes {
    fn from(list: Vec<Attribute>) -> Attributes {
        Attributes((!list.is_empty()).then(|| list.into()))
    }
}

impl Attributes {
    pub fn iter(&self) -> std::slice::Iter<'_, Attribute> {
        self.0.as_deref().unwrap_or_default().iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, name: &str) -> Option<&AttributeValue> {
        self.iter().rfind(|attribute| &*attribute.name == name).map(|attribute| &attribute.value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The value of a quoted attribute, or what stands between a keyword's parentheses.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            AttributeValue::Arguments(text) | AttributeValue::Quoted(text) => Some(text),
            _ => None,
        }
    }

    /// A number, whether written `align 4` or `"name"="4"`.
    pub fn int(&self, name: &str) -> Option<u64> {
        match self.get(name)? {
            AttributeValue::Int(value) => Some(*value),
            _ => self.ints(name).next(),
        }
    }

    /// The numbers of a list such as `"1,256"`, decimal or hexadecimal.
    pub fn ints(&self, name: &str) -> impl Iterator<Item = u64> {
        self.text(name).unwrap_or_default().split(',').map_while(|item| match item.trim().strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => item.trim().parse().ok(),
        })
    }

    pub fn ty(&self, name: &str) -> Option<Type> {
        if let AttributeValue::Type(ty) = self.get(name)? { Some(*ty) } else { None }
    }

    pub fn range(&self) -> Option<(u64, u64)> {
        if let AttributeValue::Range(_, start, end) = self.get("range")? { Some((*start, *end)) } else { None }
    }

    /// Adds an attribute, replacing one of the same name.
    pub fn set(&mut self, name: &'static str, value: AttributeValue) {
        let others = self.iter().filter(|attribute| &*attribute.name != name).cloned();
        *self = others.chain([Attribute { name: name.into(), value }]).collect::<Vec<_>>().into();
    }
}
