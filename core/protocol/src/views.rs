//! The answers behind the page's other views.

use crate::listing::{Counts, Problem, Term};
use crate::state::{Column, Place, State};
use serde::{Deserialize, Serialize};

/// Processors of one generation, for a picker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Family {
    pub name: String,
    pub cpus: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureSwitch {
    pub name: String,
    /// The processor has it, whatever the column's flags say.
    pub native: bool,
    /// It marks a hardware fault that the compiler works around.
    pub is_workaround: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleEntry {
    pub id: String,
    pub targets: String,
    pub cpus: Vec<String>,
    /// Why the hardware needs it.
    pub explanation: String,
    /// Trigger, remedy, kind and source.
    pub details: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetFigures {
    pub counts: Counts,
    pub instructions: u32,
    pub vgprs: u32,
    /// For assembly: how many faults it has as written.
    pub faults: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Kept,
    Added,
    Removed,
    /// Stands for unchanged lines that are left out.
    Gap,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    pub pass: String,
    /// The diff against the stage before; empty if the pass changed nothing.
    pub lines: Vec<(Mark, String)>,
}

impl Stage {
    pub fn count(&self, mark: Mark) -> usize {
        self.lines.iter().filter(|line| line.0 == mark).count()
    }
}

/// One instruction as a wave executes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub place: Place,
    pub cycle: u32,
    /// Cycles for which it could not issue.
    pub stall: u32,
    pub priority: u8,
    /// Registers that took a new value, with the first active lane's.
    pub writes: Vec<Term>,
}

/// A counter of unfinished operations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter {
    pub name: String,
    /// Each operation is outstanding from the step that issues it up to the step before which it finishes.
    pub operations: Vec<std::ops::Range<u32>>,
}

/// Steps during which a hazard rule forbids its consumer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub rule: String,
    pub steps: std::ops::Range<u32>,
    pub violated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// How the wave was started.
    pub launch: String,
    pub counters: Vec<Counter>,
    pub steps: Vec<Step>,
    pub windows: Vec<Window>,
    /// What stopped the wave early.
    pub finding: Option<String>,
    pub stale_read: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckLine {
    pub line: u32,
    pub text: String,
    pub outcome: Outcome,
    /// The output line that it matched, or why it failed.
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunLine {
    pub line: u32,
    pub command: String,
    pub outcome: Outcome,
    pub note: String,
    /// The column that shows what this line compiles.
    pub column: Option<Column>,
    pub checks: Vec<CheckLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grade {
    /// The answer can't be read, or no longer does the exercise's work.
    Altered,
    Missing,
    Stronger,
    Minimal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grading {
    pub grade: Grade,
    pub problems: Vec<Problem>,
}

/// Source from a file or from another site's link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    pub source: String,
    pub columns: Vec<Column>,
}

impl Imported {
    /// Columns that the import does not name are kept from `current`.
    pub fn into_state(self, current: &State) -> State {
        let mut state = State { embed: current.embed, ..State::default() };
        state.job.source = self.source.into();
        state.job.columns = current.job.columns.clone();
        for (column, imported) in state.job.columns.iter_mut().zip(self.columns) {
            *column = imported;
        }
        state
    }
}
