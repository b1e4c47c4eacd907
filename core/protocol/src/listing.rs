//! Two listings of one source, aligned.

use crate::state::{Language, Place, Side, choices};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::rc::Rc;

choices!(Kind {
    Priority = "priority", "priority change";
    Wait = "wait", "wait";
    Nop = "nop", "nop";
    Hint = "hint", "hint";
    Work = "work", "instruction";
    Label = "label", "label";
    Note = "note", "note";
});

impl Kind {
    /// The kinds that compute nothing. `Counts` has them in this order.
    pub const INSERTED: [Self; 4] = [Self::Priority, Self::Wait, Self::Nop, Self::Hint];

    pub fn plural(self) -> &'static str {
        ["Priority", "Waits", "Nops", "Hints", "Instructions", "Labels", "Notes"][self as usize]
    }

    pub fn is_inserted(self) -> bool {
        Self::INSERTED.contains(&self)
    }

    pub fn is_instruction(self) -> bool {
        !matches!(self, Self::Label | Self::Note)
    }
}

/// Why an instruction is there, or what goes wrong at one. Lines count within the listing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// The rule's id, or empty where none applies.
    pub rule: String,
    pub text: String,
    pub producer: Option<u32>,
    pub consumer: Option<u32>,
}

/// Where control goes after a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flow {
    Next,
    Jump(u32),
    Branch(u32),
    End,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    pub kind: Kind,
    /// The source lines that it came from, counted from the function's `first_source_line`.
    pub source: Range<u32>,
    pub reasons: Vec<Reason>,
    /// What goes wrong here, once an instruction or a feature is switched off.
    pub faults: Vec<Reason>,
    pub flow: Flow,
    pub live_vgprs: u16,
    /// In assembly input: the user did not write this line.
    pub added: bool,
    pub off: bool,
}

impl Line {
    pub fn new(kind: Kind, text: String) -> Self {
        Self {
            text,
            kind,
            source: 0..0,
            reasons: Vec::new(),
            faults: Vec::new(),
            flow: Flow::Next,
            live_vgprs: 0,
            added: false,
            off: false,
        }
    }
}

/// A term and what it stands for: a resource figure, a decoded operand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    pub meaning: String,
}

impl Term {
    pub fn new(name: impl Into<String>, meaning: impl Into<String>) -> Self {
        Self { name: name.into(), meaning: meaning.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    pub vgprs: u32,
    pub sgprs: u32,
    pub scratch_bytes: Option<u32>,
    pub lds_bytes: Option<u32>,
    pub occupancy: Option<u32>,
    pub code_bytes: u32,
    /// Hardware registers that the driver sets for this shader, decoded.
    pub registers: Vec<Term>,
}

/// A figure's name, and its value where that is known.
pub type Figure = (&'static str, fn(&Resources) -> Option<u32>);

impl Resources {
    pub const FIGURES: [Figure; 6] = [
        ("VGPRs", |used| Some(used.vgprs)),
        ("SGPRs", |used| Some(used.sgprs)),
        ("Scratch bytes", |used| used.scratch_bytes),
        ("LDS bytes", |used| used.lds_bytes),
        ("Waves per SIMD", |used| used.occupancy),
        ("Code bytes", |used| Some(used.code_bytes)),
    ];

    pub fn summary(&self) -> String {
        let count = |count: u32, noun| crate::counted(count as usize, noun);
        format!("{}, {}, {} bytes", count(self.vgprs, "VGPR"), count(self.sgprs, "SGPR"), self.code_bytes)
    }
}

/// How many lines there are of each of `Kind::INSERTED`.
pub type Counts = [u32; 4];

/// One function on one target.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub lines: Vec<Line>,
    pub resources: Option<Resources>,
}

impl Listing {
    pub fn counts(&self) -> Counts {
        Kind::INSERTED.map(|kind| self.lines.iter().filter(|line| line.kind == kind && !line.off).count() as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Same,
    /// The same instruction in other registers, or in another generation's spelling.
    Registers,
    Real,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub lines: [Option<u32>; 2],
    pub change: Change,
}

/// Rows that really differ, with at most a few that match between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hunk {
    pub rows: Range<u32>,
    /// `None` until features have been flipped to find it, which `query::Causes` does.
    pub cause: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    pub listings: [Rc<Listing>; 2],
    pub rows: Vec<Row>,
    pub hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub first_source_line: u32,
    pub diff: Rc<Diff>,
}

impl Function {
    pub fn listing(&self, side: Side) -> &Listing {
        &self.diff.listings[side.index()]
    }

    pub fn source_lines(&self, line: &Line) -> Range<u32> {
        self.first_source_line + line.source.start..self.first_source_line + line.source.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// Replaces `remove` whole lines of the source, from `line` on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub line: u32,
    pub remove: u32,
    pub insert: Vec<String>,
}

/// Something to underline in the source. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    pub line: u32,
    /// In characters; 0 stands for the whole line.
    pub column: u32,
    pub rule: String,
    pub message: String,
    pub fix: Vec<Edit>,
}

impl Problem {
    pub fn error(line: u32, column: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, line, column, rule: String::new(), message: message.into(), fix: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    pub language: Language,
    pub problems: Vec<Problem>,
    /// `None` while the source can't be read.
    pub functions: Option<Rc<[Function]>>,
    /// For each column: the verdict on assembly and what it assumes, or why the column is empty.
    pub notes: [Vec<String>; 2],
    /// The processor that the source names, as in `.amdgcn_target`.
    pub declared_cpu: Option<String>,
    pub has_run_lines: bool,
}

pub fn line_at(functions: &[Function], place: Place) -> Option<&Line> {
    functions.get(place.function as usize)?.listing(place.side).lines.get(place.line as usize)
}

pub fn total_counts<'a>(listings: impl IntoIterator<Item = &'a Listing>) -> Counts {
    let add = |sum: Counts, counts: Counts| std::array::from_fn(|index| sum[index] + counts[index]);
    listings.into_iter().map(Listing::counts).fold([0; 4], add)
}
