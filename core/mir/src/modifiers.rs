//! An instruction's modifiers, which take no room until one of them is set.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use wavelens_isa::Modifiers;

static NONE: LazyLock<Modifiers> = LazyLock::new(Modifiers::default);

#[derive(Clone, Debug, Default)]
pub struct BoxedModifiers(Option<Box<Modifiers>>);

impl BoxedModifiers {
    /// Those of an instruction that has had any set.
    pub fn if_set(&mut self) -> Option<&mut Modifiers> {
        self.0.as_deref_mut()
    }
}

impl Deref for BoxedModifiers {
    type Target = Modifiers;

    #[inline]
    fn deref(&self) -> &Modifiers {
        self.0.as_deref().unwrap_or_else(|| &NONE)
    }
}

impl DerefMut for BoxedModifiers {
    fn deref_mut(&mut self) -> &mut Modifiers {
        self.0.get_or_insert_default()
    }
}

impl From<Modifiers> for BoxedModifiers {
    fn from(modifiers: Modifiers) -> BoxedModifiers {
        BoxedModifiers(Some(Box::new(modifiers)))
    }
}

impl PartialEq for BoxedModifiers {
    fn eq(&self, other: &BoxedModifiers) -> bool {
        self.0.is_none() && other.0.is_none() || **self == **other
    }
}
