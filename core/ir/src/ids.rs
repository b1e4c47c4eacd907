//! Typed indices, source positions and cheap strings.

use std::{fmt, hash, ops::Deref, sync::Arc};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An instruction of one function.
    InstId
    /// A basic block of one function.
    BlockId
    /// An entry of a [`Constants`](crate::Constants) pool.
    ConstId
    /// A variable, function or alias of a module.
    GlobalId
    /// A definition or declaration in [`Module::functions`](crate::Module::functions).
    FunctionId
    /// An array or struct type in [`Types`](crate::Types).
    AggregateId
    /// A metadata node of a module.
    MetadataId
}

/// A range of bytes in the source, with the line on which it starts. Lines count from 1; line 0 means unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub line: u32,
    pub start: u32,
    pub end: u32,
}

/// An immutable string that is cheap to clone and free to make from a literal.
#[derive(Clone)]
pub enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Text {
    pub fn new(text: &str) -> Text {
        if text.is_empty() { Text::default() } else { Text::Shared(text.into()) }
    }

    pub fn as_str(&self) -> &str {
        self
    }
}

impl Default for Text {
    fn default() -> Text {
        Text::Static("")
    }
}

impl From<&'static str> for Text {
    fn from(text: &'static str) -> Text {
        Text::Static(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        Text::new(&text)
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Text::Static(text) => text,
            Text::Shared(text) => text,
        }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl hash::Hash for Text {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self)
    }
}

/// Declares an enum whose variants are spelled as keywords, with the mapping in both directions.
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$each:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$each])* $variant,)* }

        impl $name {
            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $text,)* }
            }

            pub fn from_keyword(word: &str) -> Option<$name> {
                match word { $($text => Some($name::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use keywords;
