//! Places variables in the local data share.

use wavelens_ir::{Function, GlobalId, Module};

/// The LDS variables whose addresses all the functions of a module must agree on.
#[derive(Clone, Debug, Default)]
pub struct ModuleLds {}

/// Where one function finds its LDS and GDS variables.
#[derive(Clone, Debug, Default)]
pub struct LdsLayout {
    pub offsets: Vec<(GlobalId, u32)>,
    /// The bytes of LDS that are allocated statically. Dynamic arrays start here.
    pub size: u32,
    pub gds_size: u32,
}

impl LdsLayout {
    pub fn offset(&self, variable: GlobalId) -> Option<u32> {
        self.offsets.iter().find(|&&(id, _)| id == variable).map(|&(_, offset)| offset)
    }
}

impl ModuleLds {
    pub fn new(_module: &Module) -> ModuleLds {
        ModuleLds {}
    }

    pub(crate) fn layout(&self, _module: &Module, _function: &Function) -> LdsLayout {
        LdsLayout::default()
    }
}
