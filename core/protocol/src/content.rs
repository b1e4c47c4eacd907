//! The built-in examples and lessons, which are the files of `static/examples` and `static/lessons`.

use crate::state::{Column, Job, State};

/// How far the output can be trusted, which the page always shows. `docs/agreement.md` has the method.
pub const AGREEMENT: &str =
    "An independent back end. Its code equals that of llc 22 for 88% of unseen shaders and 46% of test kernels.";

pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    source: &'static str,
    columns: [&'static str; 2],
}

macro_rules! examples {
    ($($name:literal . $extension:ident, $title:literal, $a:literal, $b:literal;)*) => {
        &[$(Example {
            name: $name,
            title: $title,
            source: include_str!(concat!("../static/examples/", $name, ".", stringify!($extension))),
            columns: [$a, $b],
        }),*]
    };
}

/// The page opens on the first. Links name these, so a name is never dropped.
pub const EXAMPLES: &[Example] = examples! {
    "export".ll, "Export priority", "gfx1100", "gfx1150";
    "export-mid-shader".ll, "Exports around memory", "gfx1100", "gfx1150";
    "export-in-callee".ll, "Export in a called function", "gfx1100", "gfx1150";
    "export-in-loop".ll, "Export in a divergent loop", "gfx1100", "gfx1150";
    "gamma".ll, "Transcendentals: gamma", "gfx1100", "gfx1150";
    "scalar-float".ll, "Scalar float", "gfx1100", "gfx1150";
    "alpha-test".ll, "Texture sample and kill", "gfx1100", "gfx1150";
    "fog".ll, "Fog, two generations apart", "gfx906", "gfx1100";
    "saxpy".ll, "Kernel: GFX12's split counters", "gfx1100", "gfx1201";
    "reverse".ll, "Kernel: LDS and a barrier", "gfx906", "gfx1030";
    "missing-wait".s, "Assembly: a missing wait", "gfx1100", "gfx1150";
    "mfma".s, "Assembly: matrix hazards on CDNA", "gfx90a", "gfx942";
    "run-lines".ll, "Test file with RUN lines", "gfx1100", "gfx1150";
    "predicates".spt, "SPIR-V: a feature predicate", "gfx1100", "gfx1150";
};

fn state_of(source: &str, columns: [&str; 2]) -> State {
    let mut job = Job::new(source, "", "");
    job.columns = columns.map(|column| {
        let (cpu, flags) = column.split_once(' ').unwrap_or((column, ""));
        Column { cpu: cpu.into(), flags: flags.into() }
    });
    State { job, ..State::default() }
}

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.name == name)
    }

    pub fn with_source(source: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.source == source)
    }

    pub fn state(&self) -> State {
        state_of(self.source, self.columns)
    }
}

/// A Markdown file: a title and text, then the sections `Example`, `Claims`, `Exercise` and `Solution`.
/// The line that opens a section's code names its targets: ` ```llvm gfx1100 gfx1150 `.
#[derive(PartialEq, Eq)]
pub struct Lesson {
    pub name: &'static str,
    file: &'static str,
}

macro_rules! lessons {
    ($($name:literal),* $(,)?) => {
        &[$(Lesson { name: $name, file: include_str!(concat!("../static/lessons/", $name, ".md")) }),*]
    };
}

pub const LESSONS: &[Lesson] = lessons![
    "why-wait",
    "vmcnt",
    "lgkmcnt",
    "expcnt",
    "export-priority",
    "export-mid-shader",
    "export-across-calls",
    "joins-and-loops",
    "wait-states",
    "transcendentals",
    "hints",
    "scalar-float",
    "split-counters",
    "mfma",
    "find-the-bug",
];

/// A section's prose and its block of code.
#[derive(Clone, Copy, Default)]
pub struct Section {
    pub text: &'static str,
    pub code: &'static str,
    /// The first and last target on the code's opening line.
    pub cpus: [&'static str; 2],
}

impl Lesson {
    pub fn named(name: &str) -> Option<&'static Self> {
        LESSONS.iter().find(|lesson| lesson.name == name)
    }

    pub fn title(&self) -> &'static str {
        self.file.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    pub fn text(&self) -> &'static str {
        let head = self.file.split("\n## ").next().unwrap_or_default();
        head.split_once('\n').unwrap_or_default().1.trim()
    }

    pub fn section(&self, heading: &str) -> Section {
        let body = self.file.split("\n## ").find_map(|part| part.strip_prefix(heading)).unwrap_or_default();
        let mut parts = body.split("```");
        let text = parts.next().unwrap_or_default().trim();
        let (opening, code) = parts.next().and_then(|block| block.split_once('\n')).unwrap_or_default();
        let cpus = || opening.split_whitespace().skip(1);
        Section { text, code, cpus: [cpus().next().unwrap_or_default(), cpus().last().unwrap_or_default()] }
    }

    fn state_with(&self, heading: &str) -> State {
        let section = self.section(heading);
        State { lesson: Some(self.name.into()), ..state_of(section.code, section.cpus) }
    }

    pub fn state(&self) -> State {
        self.state_with("Example")
    }

    pub fn exercise_state(&self) -> State {
        let mut state = State { exercise: true, ..self.state_with("Exercise") };
        state.job.as_written = true;
        state
    }
}
