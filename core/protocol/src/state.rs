//! Everything that a link or a draft restores.

use crate::listing::Kind;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// An enum whose variants have a stored name, which never changes, and a label for people.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $key:literal, $label:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key,)* }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            pub fn from_key(key: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| choice.key() == key)
            }
        }
    };
}
pub(crate) use choices;

choices!(Language {
    Ir = "ir", "LLVM IR";
    Assembly = "asm", "Assembly";
    Spirv = "spirv", "SPIR-V";
});

choices!(View {
    Diff = "diff", "Diff";
    Timeline = "timeline", "Timeline";
    Pipeline = "pipeline", "Pipeline";
    Graph = "graph", "Graph";
    Targets = "targets", "Targets";
    Tests = "tests", "RUN lines";
    Rules = "rules", "Rules";
});

choices!(
    /// One of the two columns.
    Side {
        A = "a", "Left";
        B = "b", "Right";
    }
);

impl Side {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

/// A line of one column's listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub side: Side,
    pub function: u32,
    pub line: u32,
}

impl Place {
    /// As a link has it: `b.0.4`.
    pub fn key(self) -> String {
        format!("{}.{}.{}", self.side.key(), self.function, self.line)
    }

    pub fn from_key(key: &str) -> Option<Self> {
        let mut parts = key.split('.');
        let side = Side::from_key(parts.next()?)?;
        Some(Self { side, function: parts.next()?.parse().ok()?, line: parts.next()?.parse().ok()? })
    }
}

/// What one column compiles for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Column {
    pub cpu: String,
    /// Further flags of `llc`, so that a RUN line or a pasted command is a column as it stands.
    pub flags: String,
}

const FEATURES_FLAG: &str = "-mattr=";

impl Column {
    pub fn new(cpu: &str) -> Self {
        Self { cpu: cpu.into(), flags: String::new() }
    }

    /// The column of an `llc` command line; `fallback` is its processor if the line names none.
    pub fn from_command(command: &str, fallback: &str) -> Self {
        let mut column = Self::new(fallback);
        let mut words = command.split_whitespace();
        let mut flags = Vec::new();
        while let Some(word) = words.next() {
            let word = if word.starts_with("--m") { &word[1..] } else { word };
            match word.strip_prefix("-mcpu") {
                Some("") => column.cpu = words.next().unwrap_or(fallback).into(),
                Some(value) => column.cpu = value.trim_start_matches('=').into(),
                None => flags.push(word),
            }
        }
        column.flags = flags.join(" ");
        column
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.cpu, self.flags).trim().into()
    }

    /// The `-mattr` entries, such as `+wavefrontsize64`.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        let lists = self.flags.split_whitespace().filter_map(|flag| flag.strip_prefix(FEATURES_FLAG));
        lists.flat_map(|list| list.split(',')).filter(|entry| !entry.is_empty())
    }

    /// Whether the flags force a feature on or off.
    pub fn feature(&self, name: &str) -> Option<bool> {
        self.features().filter(|entry| entry.get(1..) == Some(name)).last().map(|entry| entry.starts_with('+'))
    }

    /// Forces a feature on or off, or with `None` leaves it to the processor.
    pub fn with_feature(&self, name: &str, on: Option<bool>) -> Self {
        let kept = self.features().filter(|entry| entry.get(1..) != Some(name)).map(String::from);
        let entries: Vec<_> = kept.chain(on.map(|on| format!("{}{name}", if on { '+' } else { '-' }))).collect();
        let list = entries.join(",");
        self.with_flag("-mattr", (!list.is_empty()).then_some(&list))
    }

    /// Whether a switch such as `-global-isel` is given, and not as `=0`.
    pub fn is_on(&self, name: &str) -> bool {
        let mut values = self.flags.split_whitespace().filter_map(|flag| flag.strip_prefix(name));
        values.any(|value| matches!(value, "" | "=1" | "=true"))
    }

    /// Sets `name=value`, or with `None` removes the flag.
    pub fn with_flag(&self, name: &str, value: Option<&str>) -> Self {
        let kept = self.flags.split_whitespace().filter(|flag| flag.split('=').next() != Some(name));
        let flags: Vec<_> = kept.map(String::from).chain(value.map(|value| format!("{name}={value}"))).collect();
        Self { cpu: self.cpu.clone(), flags: flags.join(" ") }
    }
}

/// The part of the state that decides what is compiled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub source: Rc<str>,
    /// `None` has it told from the text.
    pub language: Option<Language>,
    pub columns: [Column; 2],
    /// The columns show each target's IR instead of its assembly.
    pub show_ir: bool,
    /// The columns show assembly as it was typed, with its faults marked, instead of mended.
    pub as_written: bool,
    /// Inserted instructions that are switched off, to see what breaks.
    pub off: Vec<Place>,
}

impl Job {
    pub fn new(source: &str, a: &str, b: &str) -> Self {
        let columns = [Column::new(a), Column::new(b)];
        Self { source: source.into(), language: None, columns, show_ir: false, as_written: false, off: Vec::new() }
    }

    pub fn column(&self, side: Side) -> &Column {
        &self.columns[side.index()]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub job: Job,
    pub view: View,
    pub hidden: Vec<Kind>,
    pub differences_only: bool,
    pub selected: Option<Place>,
    pub lesson: Option<String>,
    /// The source is an answer to the lesson's exercise.
    pub exercise: bool,
    pub embed: bool,
}

impl Default for State {
    /// What a link means by each key that it leaves out. Links are stored data, so this never changes.
    fn default() -> Self {
        Self {
            job: Job::new("", "gfx1100", "gfx1150"),
            view: View::Diff,
            hidden: Vec::new(),
            differences_only: false,
            selected: None,
            lesson: None,
            exercise: false,
            embed: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_merge_into_one_flag() {
        let column = Column::from_command("-O0 --mcpu gfx1150 -mattr=+a -mattr=-b", "gfx900");
        assert_eq!(column.cpu, "gfx1150");
        assert_eq!((column.feature("a"), column.feature("b"), column.feature("c")), (Some(true), Some(false), None));
        assert_eq!(column.with_feature("a", Some(false)).flags, "-O0 -mattr=-b,-a");
        assert_eq!(column.with_feature("a", None).with_feature("b", None).flags, "-O0");
    }

    #[test]
    fn a_switch_is_not_its_longer_namesake() {
        assert!(!Column::from_command("-global-isel-abort=1 -global-isel=0", "").is_on("-global-isel"));
        assert!(Column::new("gfx900").with_flag("-global-isel", Some("1")).is_on("-global-isel"));
    }
}
