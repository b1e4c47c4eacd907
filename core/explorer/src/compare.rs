//! Both columns, aligned. An unchanged function keeps its listings and its diff from the request before.

use crate::column::{Body, Built, Scope, Source, Unit, paired};
use crate::{Explorer, align, causes, compiled, reasons};
use std::rc::Rc;
use wavelens_protocol::listing::{Comparison, Function, Listing, Problem};
use wavelens_protocol::state::{Job, Language, Side};
use wavelens_protocol::update::{Share, Update};

/// Past this, the editor would spend longer on underlining than the compiler on finding.
const MOST_PROBLEMS: usize = 1000;

/// Those of one column alone say which.
fn merged_problems(built: &[Built; 2], job: &Job) -> Vec<Problem> {
    let names = causes::column_names(&job.columns);
    let lists = built.each_ref().map(|built| &built.problems[..built.problems.len().min(MOST_PROBLEMS)]);
    // Two chips may spell the instructions of one fault in two ways.
    let is_same = |a: &Problem, b: &Problem| {
        a == b || a.line == b.line && !a.fix.is_empty() && (&a.rule, &a.fix) == (&b.rule, &b.fix)
    };
    let mut problems = Vec::new();
    for side in Side::BOTH {
        let is_alone = built[side.other().index()].setup.is_none();
        for problem in lists[side.index()] {
            if !is_alone && !lists[side.other().index()].iter().any(|other| is_same(problem, other)) {
                let message = format!("On {}: {}", names[side.index()], problem.message);
                problems.push(Problem { message, ..problem.clone() });
            } else if side == Side::A || is_alone {
                problems.push(problem.clone());
            }
        }
    }
    problems.sort_by_key(|problem| (problem.severity, problem.line));
    problems
}

impl Explorer {
    pub(crate) fn build_both(&mut self, source: &Source, job: &Job, scopes: [Scope; 2]) -> Result<[Built; 2], Problem> {
        Ok([self.build(source, &job.columns[0], job, scopes[0])?, self.build(source, &job.columns[1], job, scopes[1])?])
    }

    pub(crate) fn listing(&mut self, unit: &Unit, built: &Built) -> Rc<Listing> {
        match &unit.body {
            Body::Compiled(code, compiled, parsed) => {
                let options = built.setup.map(|(_, options)| options).unwrap_or_default();
                let make = || (code.clone(), Rc::new(compiled::listing(code, compiled, parsed, options)));
                self.listings.get(Rc::as_ptr(code).addr(), make).1.clone()
            }
            Body::Assembled(assembled) => assembled.listing(),
            Body::Text(listing) => listing.clone(),
            Body::Skipped => Rc::default(),
        }
    }

    /// With what is switched off, and what that breaks.
    pub(crate) fn shown_listing(
        &mut self,
        job: &Job,
        unit: &Unit,
        built: &Built,
        side: Side,
        index: u32,
    ) -> Rc<Listing> {
        let listing = self.listing(unit, built);
        let off = job.off.iter().filter(|place| (place.side, place.function) == (side, index));
        let off: Vec<_> = off.map(|place| place.line).collect();
        unit.machine().and_then(|machine| reasons::broken(&listing, machine, &off)).map_or(listing, Rc::new)
    }

    pub(crate) fn function(
        &mut self,
        job: &Job,
        built: &[Built; 2],
        units: [Option<&Unit>; 2],
        index: u32,
    ) -> Function {
        let listings = Side::BOTH.map(|side| {
            let shown = |unit| self.shown_listing(job, unit, &built[side.index()], side, index);
            units[side.index()].map(shown).unwrap_or_default()
        });
        let key = listings.each_ref().map(|listing| Rc::as_ptr(listing).addr());
        let diff = self.diffs.get(key, || {
            let mut diff = align::diff(listings);
            causes::from_rules(&mut diff, built, &job.columns);
            Rc::new(diff)
        });
        let unit = units[0].or(units[1]).expect("a pair has a unit");
        Function { name: unit.name.clone(), first_source_line: unit.first_source_line, diff: diff.clone() }
    }

    pub fn compare(&mut self, job: &Job) -> Comparison {
        self.compare_share(job, Share::WHOLE)
    }

    pub(crate) fn update(&mut self, job: &Job, share: Share) -> Update {
        let comparison = self.compare_share(job, share);
        self.sent.pack(comparison)
    }

    fn compare_share(&mut self, job: &Job, share: Share) -> Comparison {
        let source = Source::of(job);
        let mut comparison = Comparison {
            language: source.language,
            problems: Vec::new(),
            functions: None,
            notes: Default::default(),
            declared_cpu: None,
            has_run_lines: source.text.contains("RUN:"),
        };
        // What can't be divided falls to the first share.
        if share.index > 0 && (source.language != Language::Ir || job.show_ir) {
            return comparison;
        }
        let built = match self.build_both(&source, job, [Scope::Share(share); 2]) {
            Ok(built) => built,
            Err(problem) => return Comparison { problems: vec![problem], ..comparison },
        };
        // A cause names the columns, so it does not outlive their settings.
        if self.columns != job.columns {
            (self.columns, self.diffs) = (job.columns.clone(), Default::default());
        }
        let is_skipped =
            |units: &[Option<&Unit>; 2]| units.iter().flatten().any(|unit| matches!(unit.body, Body::Skipped));
        let pairs = paired(&built).into_iter().zip(0..).filter(|(units, _)| !is_skipped(units));
        comparison.functions = Some(pairs.map(|(units, index)| self.function(job, &built, units, index)).collect());
        self.listings.age();
        self.diffs.age();
        comparison.problems = merged_problems(&built, job);
        let [a, b] = built;
        Comparison { notes: [a.notes, b.notes], declared_cpu: a.declared_cpu.or(b.declared_cpu), ..comparison }
    }

    /// The same, with the cause of every hunk.
    pub fn compare_with_causes(&mut self, job: &Job) -> Comparison {
        let mut comparison = self.compare(job);
        if let Some(functions) = &mut comparison.functions {
            let causes = self.causes(job, &(0..functions.len() as u32).collect::<Vec<_>>());
            for (function, causes) in Rc::make_mut(functions).iter_mut().zip(causes) {
                let hunks = Rc::make_mut(&mut function.diff).hunks.iter_mut();
                hunks.zip(causes).for_each(|(hunk, cause)| hunk.cause = Some(cause));
            }
        }
        comparison
    }
}
