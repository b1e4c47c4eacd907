//! The source on every processor.

use crate::column::{Built, Scope, Source};
use crate::layout::kind_of_item;
use crate::{Explorer, catalog, flow};
use wavelens_isa::{Bank, Processor};
use wavelens_protocol::listing::{Kind, Severity};
use wavelens_protocol::state::{Column, Job, Language};
use wavelens_protocol::views::TargetFigures;

fn figures(built: &Built, language: Language) -> Result<TargetFigures, String> {
    let errors = || built.problems.iter().filter(|problem| problem.severity == Severity::Error);
    if built.setup.is_none() {
        return Err(built.notes.concat());
    } else if let Some(refusal) = errors().find(|problem| problem.rule.is_empty()) {
        return Err(refusal.message.clone());
    }
    let faults = (language == Language::Assembly).then(|| errors().count() as u32);
    let mut figures = TargetFigures { counts: [0; 4], instructions: 0, vgprs: 0, faults };
    for machine in built.units.iter().filter_map(|unit| unit.machine()) {
        for kind in machine.function.items().map(kind_of_item) {
            figures.instructions += u32::from(kind.is_instruction());
            Kind::INSERTED.iter().position(|&inserted| inserted == kind).inspect(|&index| figures.counts[index] += 1);
        }
        figures.vgprs = figures.vgprs.max(flow::registers_named(machine.function, machine.target, Bank::Vgpr));
    }
    Ok(figures)
}

impl Explorer {
    /// Each with the left column's flags. Chips with the same features are compiled once.
    pub(crate) fn family_figures(&mut self, job: &Job, family: u32) -> Vec<Result<TargetFigures, String>> {
        let (source, job) = (Source::of(job), &Job { show_ir: false, as_written: false, ..job.clone() });
        let chips = catalog::chips_by_family().nth(family as usize).unwrap_or_default();
        let mut rows = Vec::<Result<TargetFigures, String>>::new();
        for chip in chips {
            let is_twin =
                |other: &Processor| (other.features, other.instruction_set) == (chip.features, chip.instruction_set);
            // A SPIR-V predicate can ask for the chip's name, and a refusal may name it.
            let twin = chips
                .iter()
                .position(is_twin)
                .and_then(|at| rows.get(at))
                .filter(|_| source.language != Language::Spirv);
            let result = match twin {
                Some(Ok(figures)) => Ok(figures.clone()),
                _ => {
                    let column = Column { cpu: chip.name.into(), flags: job.columns[0].flags.clone() };
                    let built = self.build(&source, &column, job, Scope::ALL).map_err(|problem| problem.message);
                    built.and_then(|built| figures(&built, source.language))
                }
            };
            rows.push(result);
        }
        rows
    }
}
