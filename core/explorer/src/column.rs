//! What one column makes of the source, whatever its language.

use crate::assembly::Assembled;
use crate::compiled::Parsed;
use crate::layout::Machine;
use crate::{Explorer, Flags, language};
use std::rc::Rc;
use wavelens_codegen::{Code, Compiled, Options};
use wavelens_isa::Target;
use wavelens_protocol::listing::{Listing, Problem};
use wavelens_protocol::state::{Column, Job, Language};
use wavelens_protocol::update::Share;

/// A job's source, cleaned once, and its language.
pub(crate) struct Source {
    pub text: Rc<str>,
    pub language: Language,
}

impl Source {
    pub fn of(job: &Job) -> Self {
        let text = match crate::source::clean(&job.source) {
            std::borrow::Cow::Borrowed(_) => job.source.clone(),
            cleaned => cleaned.into(),
        };
        Self { language: job.language.unwrap_or_else(|| language::detect(&text)), text }
    }
}

/// The functions of a module of IR that are to be compiled. Other sources are always taken whole.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    Share(Share),
    /// By their places in the source.
    Only(&'a [u32]),
}

impl Scope<'_> {
    pub const ALL: Self = Self::Share(Share::WHOLE);
}

pub(crate) enum Body {
    /// It is outside the scope.
    Skipped,
    Compiled(Rc<Code>, Compiled, Rc<Parsed>),
    Assembled(Rc<Assembled>),
    /// IR, or the reason why there is no code.
    Text(Rc<Listing>),
}

/// One function in one column.
pub(crate) struct Unit {
    pub name: String,
    pub first_source_line: u32,
    pub body: Body,
}

impl Unit {
    pub fn machine(&self) -> Option<Machine<'_>> {
        match &self.body {
            Body::Compiled(code, ..) => {
                Some(Machine { function: &code.function, target: &code.target, options: Default::default() })
            }
            Body::Assembled(assembled) => Some(assembled.machine()),
            Body::Text(_) | Body::Skipped => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Built {
    /// `None` if the column's own settings are wrong; `notes` then says how.
    pub setup: Option<(Target, Options)>,
    pub units: Vec<Unit>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub declared_cpu: Option<String>,
}

impl Built {
    pub fn refused(why: String) -> Self {
        Self { notes: vec![why], ..Self::default() }
    }
}

impl Explorer {
    /// The error is of a source that can't be read at all.
    pub(crate) fn build(
        &mut self,
        source: &Source,
        column: &Column,
        job: &Job,
        scope: Scope,
    ) -> Result<Built, Problem> {
        if source.text.len() > crate::source::MAX_BYTES {
            return Err(Problem::error(1, 0, crate::source::Refusal::TooLarge.to_string()));
        }
        let flags = match Flags::of_column(column) {
            Ok(flags) => flags,
            Err(why) => return Ok(Built::refused(why)),
        };
        let built = match source.language {
            Language::Assembly => crate::assembly::build(&source.text, &flags, job.as_written),
            Language::Ir | Language::Spirv => self.build_ir(source, &flags, job.show_ir, scope),
        };
        built.map_err(|problem| language::mistaken_for(&source.text).unwrap_or(problem))
    }
}

/// The functions of both columns, in the order of the source, each with its unit in either column.
pub(crate) fn paired([a, b]: &[Built; 2]) -> Vec<[Option<&Unit>; 2]> {
    let key = |unit: &Unit| (unit.first_source_line, unit.name.clone());
    let index: rustc_hash::FxHashMap<_, _> = a.units.iter().map(key).zip(0..).collect();
    let mut pairs: Vec<_> = a.units.iter().map(|unit| [Some(unit), None]).collect();
    for unit in &b.units {
        match index.get(&key(unit)) {
            Some(&at) => pairs[at as usize][1] = Some(unit),
            None => pairs.push([None, Some(unit)]),
        }
    }
    pairs
}
