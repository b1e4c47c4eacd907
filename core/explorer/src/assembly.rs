//! A column whose source is assembly: its verdict, and its code as written or made right.

use crate::column::{Body, Built, Source, Unit};
use crate::layout::{Layout, Machine};
use crate::{Flags, flow, reasons};
use std::rc::Rc;
use wavelens_hazard::{self as hazard, Narrator};
use wavelens_isa::{Assembly, Bank, Function, Listed, Printer, Target, read_assembly, target_named_in};
use wavelens_protocol::counted;
use wavelens_protocol::listing::{Edit, Listing, Problem, Resources, Severity};
use wavelens_protocol::state::Job;

pub(crate) struct Assembled {
    function: Function,
    target: Target,
    options: hazard::Options,
    review: hazard::Review,
    is_mended: bool,
    assembly: Rc<Assembly>,
    first_source_line: u32,
}

impl Assembled {
    fn new(listed: Listed, mut review: hazard::Review, assembly: Rc<Assembly>, as_written: bool) -> Self {
        let options = hazard::Options::of(&listed);
        let Listed { mut function, target, .. } = listed;

        if !as_written {
            function = std::mem::take(&mut review.mended);
        }
        let first_source_line = function.items().map(|item| assembly.place_of(item).line).min().unwrap_or(0);
        Self { function, target, options, review, is_mended: !as_written, assembly, first_source_line }
    }

    pub fn machine(&self) -> Machine<'_> {
        Machine { function: &self.function, target: &self.target, options: self.options }
    }

    pub fn listing(&self) -> Rc<Listing> {
        let Self { function, target, review, .. } = self;
        let (layout, narrator) = (Layout::of(function), Narrator::new(function, target));
        let mut lines = layout.lines(Printer::new(target, function));
        for (line, item) in lines.iter_mut().zip(&layout.items).filter_map(|(line, item)| Some((line, (*item)?))) {
            let first = self.assembly.place_of(item).line - self.first_source_line;
            (line.source, line.added) = (first..first + 1, item.id >= review.first_added);
        }
        reasons::explain(&mut lines, &layout, &narrator, &review.reasons);
        reasons::explain(&mut lines, &layout, &narrator, &review.warnings);
        if !self.is_mended {
            reasons::mark_faults(&mut lines, &layout, &narrator, &review.faults);
        }
        let resources = Resources {
            vgprs: flow::registers_named(function, target, Bank::Vgpr),
            sgprs: flow::registers_named(function, target, Bank::Sgpr),
            code_bytes: function.items().map(|item| item.inst.size(target)).sum(),
            ..Resources::default()
        };
        Rc::new(Listing { lines, resources: Some(resources) })
    }
}

fn problem(found: hazard::Diagnostic) -> Problem {
    let edit = |hazard::Edit { line, remove, insert }| Edit { line, remove, insert };
    Problem {
        severity: if found.is_error { Severity::Error } else { Severity::Warning },
        line: found.place.line,
        column: 0,
        rule: found.rule.id().into(),
        message: format!(
            "{}. {}",
            reasons::with_code_marked(&found.message),
            found.notes.last().map_or("", String::as_str)
        ),
        fix: found.edits.into_iter().map(edit).collect(),
    }
}

fn verdict(problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    let (unread, faults): (Vec<_>, Vec<_>) = errors.partition(|problem| problem.rule.is_empty());

    match (unread.len(), faults.len()) {
        (0, 0) => "Clean as written".into(),
        (0, faults) => format!("{} as written", counted(faults, "fault")),
        (unread, faults) => {
            format!("{} could not be read; {} in the rest", counted(unread, "line"), counted(faults, "fault"))
        }
    }
}

pub(crate) fn build(text: &str, flags: &Flags, as_written: bool) -> Result<Built, Problem> {
    let (target, warnings) = match flags.target(None) {
        Ok(targeted) => targeted,
        Err(why) => return Ok(Built::refused(why)),
    };
    let mut assembly = read_assembly(text, &target, None);
    if !assembly.errors.is_empty()
        && let Some(mistake) = crate::language::mistaken_for(text)
    {
        return Err(mistake);
    }
    let mut reviews = Vec::new();
    let hazard::Report { diagnostics, assumptions } =
        hazard::check_and_review(text, &mut assembly, &mut |review| reviews.push(review));
    let unread =
        assembly.errors.iter().map(|error| Problem::error(error.place.line, error.place.column, &error.message));
    let problems: Vec<_> = unread.chain(diagnostics.into_iter().map(problem)).collect();
    let (functions, assembly) = (std::mem::take(&mut assembly.functions), Rc::new(assembly));
    let unit = |(listed, review): (Listed, _)| {
        let name = if listed.function.name.is_empty() { "(no name)".into() } else { listed.function.name.clone() };
        let assembled = Assembled::new(listed, review, assembly.clone(), as_written);
        Unit { name, first_source_line: assembled.first_source_line, body: Body::Assembled(Rc::new(assembled)) }
    };
    Ok(Built {
        setup: Some((target, flags.options)),
        units: functions.into_iter().zip(reviews).map(unit).collect(),
        notes: [vec![verdict(&problems)], warnings, assumptions].concat(),
        problems,
        declared_cpu: target_named_in(text).map(|target| target.name().into()),
    })
}

/// The source, made right for both columns. What mends it for one may need a remedy of its own on the other.
pub(crate) fn mend(job: &Job) -> Result<String, String> {
    let mut text = Source::of(job).text.to_string();
    for column in job.columns.iter().cycle().take(4) {
        let (target, _) = Flags::of_column(column)?.target(None)?;
        text = hazard::fix(&text, &mut read_assembly(&text, &target, None), false).0;
    }
    Ok(text)
}
