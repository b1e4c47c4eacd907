//! Gives each of the page's requests to the part that answers it.

use crate::column::{Built, Source, Unit, paired};
use crate::{Explorer, assembly, catalog, glossary, godbolt, import, language, reasons, run_lines, text};

use wavelens_protocol::listing::Problem;
use wavelens_protocol::query::{self, Query, Request};
use wavelens_protocol::state::{Job, Language, Side};

pub(crate) fn in_words(problem: Problem) -> String {
    format!("Line {}: {}", problem.line, problem.message)
}

fn reply<Q: Query>(question: Q, answer: impl FnOnce(Q) -> Q::Answer) -> Vec<u8> {
    query::encode(&answer(question))
}

/// One function of one column.
pub(crate) fn unit_at(built: &[Built; 2], side: Side, function: u32) -> Result<&Unit, String> {
    let unit = paired(built).get(function as usize).and_then(|pair| pair[side.index()]);
    unit.ok_or_else(|| "this column has no such function".into())
}

impl Explorer {
    /// Answers only what the page's first screen asks, and gives no bytes for anything else. A module that calls
    /// nothing but this leaves out the simulator, the test runner and the SPIR-V reader, and so downloads sooner.
    pub fn answer_first_screen(&mut self, request: &[u8]) -> Vec<u8> {
        match query::decode(request) {
            Some(Request::Compare(it)) if Source::of(&it.job).language != Language::Spirv => {
                reply(it, |it| self.update(&it.job, it.share))
            }
            Some(Request::Families(it)) => reply(it, |_| catalog::families()),
            _ => Vec::new(),
        }
    }

    /// Takes an encoded [`Request`] and gives its encoded answer.
    pub fn answer_bytes(&mut self, request: &[u8]) -> Vec<u8> {
        let Some(request) = query::decode(request) else { return Vec::new() };
        match request {
            Request::Compare(it) => reply(it, |it| self.update(&it.job, it.share)),
            Request::Causes(it) => reply(it, |it| self.causes(&it.job, &it.functions)),
            Request::Describe(it) => reply(it, |it| glossary::describe(&it.text)),
            Request::Families(it) => reply(it, |_| catalog::families()),
            Request::Features(it) => reply(it, |it| catalog::features(&it.cpu)),
            Request::Rules(it) => reply(it, |_| reasons::rule_entries()),
            Request::Mend(it) => reply(it, |it| assembly::mend(&it.job)),
            Request::FamilyFigures(it) => reply(it, |it| self.family_figures(&it.job, it.family)),
            Request::Rehearse(it) => reply(it, |it| crate::rehearsal::rehearse(it.round as usize)),
            Request::Pipeline(it) => reply(it, |it| self.pipeline(&it.job, it.side, it.function)),
            Request::Simulate(it) => reply(it, |it| self.simulate(&it.job, it.side, it.function)),
            Request::RunTests(it) => reply(it, |it| run_lines::run(&Source::of(&it.job).text)),
            Request::UpdateChecks(it) => reply(it, |it| run_lines::update(&Source::of(&it.job).text)),
            Request::FullListing(it) => reply(it, |it| self.full_listing(&it.job, it.side)),
            Request::Markdown(it) => reply(it, |it| self.markdown(&it.job)),
            Request::GradeAnswer(it) => reply(it, |it| self.grade(&it.lesson, &it.job.source)),
            Request::ImportFile(it) => reply(it, |it| import::file(it.bytes)),
            Request::ImportLink(it) => reply(it, |it| godbolt::import(&it.link)),
            Request::CompilerExplorerLink(it) => {
                reply(it, |it| (language::detect(&it.job.source) == Language::Ir).then(|| godbolt::link(&it.job)))
            }
        }
    }

    fn full_listing(&mut self, job: &Job, side: Side) -> Result<String, String> {
        let (source, flags) = (Source::of(job), crate::Flags::of_column(job.column(side))?);
        if source.language == Language::Assembly {
            let column = job.column(side);
            return assembly::mend(&Job { columns: [column.clone(), column.clone()], ..job.clone() });
        }
        let parsed = self.module(&source, &flags).map_err(in_words)??;
        if job.show_ir {
            return Ok(parsed.text.to_string());
        }
        let compiler = parsed.compiler((flags.target(Some(&parsed.module))?.0, flags.options));
        let compiled = compiler.compile_cached(&parsed.text, &mut self.code);
        Ok(compiler.listing(&compiled, flags.explain))
    }

    fn markdown(&mut self, job: &Job) -> Result<String, String> {
        let comparison = self.compare_with_causes(job);
        let functions =
            comparison.functions.ok_or_else(|| comparison.problems.into_iter().map(in_words).collect::<String>())?;
        Ok(text::markdown(&functions, &job.columns))
    }
}
