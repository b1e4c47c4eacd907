//! One simulated wave, in the terms of the listing that the page shows.

use crate::answer::{in_words, unit_at};
use crate::column::{Scope, Source, paired};
use crate::layout::Layout;
use crate::{Explorer, reasons};
use rustc_hash::FxHashMap;
use wavelens_hazard::{Family, Rule};
use wavelens_isa::{Reg, Target};
use wavelens_protocol::listing::{Listing, Reason, Term};
use wavelens_protocol::state::{Job, Place, Side};
use wavelens_protocol::views::{Counter, Run, Step, Window};
use wavelens_sim::{FindingKind, Outcome, Program, Trace, Trial, trial};

const MOST_STEPS: u64 = 20_000;

fn is_wrong_value(outcome: &Outcome) -> bool {
    outcome.finding.as_ref().is_some_and(|found| matches!(found.kind, FindingKind::StaleRead | FindingKind::EarlyWrite))
}

/// Of a few sets of inputs, the one that shows a fault, or else the most of the code.
fn most_telling(program: &Program, function: usize) -> Outcome {
    let run =
        |seed| trial(program, function, Trial { seed, max_steps: MOST_STEPS, is_traced: true, ..Trial::default() });
    let merit = |outcome: &Outcome| {
        let mut blocks: Vec<_> = outcome.trace.steps.iter().map(|step| (step.at.function, step.at.block)).collect();
        blocks.sort_unstable();
        blocks.dedup();
        (is_wrong_value(outcome), outcome.finding.is_none(), blocks.len())
    };
    // The last of equals wins, and floats are the easiest values to follow.
    [4, 3, 0, 1].into_iter().map(run).max_by_key(merit).expect("there are seeds")
}

fn written(&(reg, bits): &(Reg, u64)) -> Term {
    let float = f32::from_bits(bits as u32);
    let meaning = match reg.width {
        1 if (1e-4..1e7).contains(&float.abs()) => format!("{bits:#010x} ({float})"),
        1 | 2 => format!("{bits:#x}"),
        _ => format!("{:#x}, {:#x}, …", bits as u32, bits >> 32),
    };
    Term::new(reg.to_string(), meaning)
}

/// What never finishes lasts for all `steps`.
fn counters(trace: &Trace, target: &Target, steps: u32) -> Vec<Counter> {
    let mut counters = Vec::<Counter>::new();
    for operation in &trace.operations {
        let name = operation.counter.name(target);
        let steps = operation.issued..operation.finished.unwrap_or(steps);
        match counters.iter_mut().find(|counter| counter.name == name) {
            Some(counter) => counter.operations.push(steps),
            None => counters.push(Counter { name: name.into(), operations: vec![steps] }),
        }
    }
    counters
}

/// A window opens at its producer, and closes with its last remedy or is violated by its consumer.
fn windows(steps: &[Step], listings: &[&Listing]) -> Vec<Window> {
    let mut last_run = FxHashMap::default();
    let mut windows = Vec::<Window>::new();
    for (step, now) in steps.iter().zip(0..) {
        let line = &listings[step.place.function as usize].lines[step.place.line as usize];
        last_run.insert((step.place.function, step.place.line), now);
        let has_window = |(reason, _): &(&Reason, bool)| {
            Rule::named(&reason.rule)
                .is_some_and(|rule| !matches!(rule.family(), Family::Counter | Family::Hint | Family::Surplus))
        };
        let all =
            line.reasons.iter().map(|reason| (reason, false)).chain(line.faults.iter().map(|fault| (fault, true)));
        for (reason, violated) in all.filter(has_window) {
            let opened = reason
                .producer
                .map_or(Some(&now).filter(|_| violated), |line| last_run.get(&(step.place.function, line)));
            let Some(&start) = opened else { continue };
            match windows
                .last_mut()
                .filter(|last| (last.steps.start, &last.rule, last.violated) == (start, &reason.rule, violated))
            {
                Some(last) => last.steps.end = now + 1,
                None => windows.push(Window { rule: reason.rule.clone(), steps: start..now + 1, violated }),
            }
        }
    }
    windows
}

impl Explorer {
    pub(crate) fn simulate(&mut self, job: &Job, side: Side, function: u32) -> Result<Run, String> {
        // A wave may call any function of its column.
        let scopes = Side::BOTH.map(|column| if column == side { Scope::ALL } else { Scope::Only(&[]) });
        let built = self.build_both(&Source::of(job), job, scopes).map_err(in_words)?;
        let target = *unit_at(&built, side, function)?.machine().ok_or("it has no machine code")?.target;
        let (mut shown, mut layouts, mut functions) = (Vec::new(), Vec::new(), Vec::new());
        for (units, index) in paired(&built).into_iter().zip(0..) {
            let unit = units[side.index()];
            let listing =
                unit.map(|unit| self.shown_listing(job, unit, &built[side.index()], side, index)).unwrap_or_default();
            let layout = unit.and_then(|unit| unit.machine()).map(|machine| Layout::of(machine.function));
            functions.push(layout.as_ref().map(|layout| layout.without_lines_off(&listing)).unwrap_or_default());
            shown.push(listing);
            layouts.push(layout);
        }
        self.listings.age();
        let program = Program::new(functions.iter().collect(), &target);
        let outcome = most_telling(&program, function as usize);
        let place = |at: wavelens_sim::Location| {
            let line = layouts[at.function as usize].as_ref()?.line_of(program.item(at)?.id)?;
            Some(Place { side, function: at.function, line })
        };
        let step = |step: &wavelens_sim::Step| {
            let writes = step.writes.iter().map(written).collect();
            Some(Step { place: place(step.at)?, cycle: step.cycle, stall: step.stall, priority: step.priority, writes })
        };
        let mut steps: Vec<_> = outcome.trace.steps.iter().map_while(step).collect();
        let stale_read = is_wrong_value(&outcome);
        // The instruction that goes wrong never issues, but it is the one to look at.
        if let Some(place) = outcome.finding.as_ref().filter(|_| stale_read).and_then(|found| place(found.at)) {
            let (cycle, priority) = steps.last().map_or((0, 0), |last| (last.cycle + 1, last.priority));
            steps.push(Step { place, cycle, stall: 0, priority, writes: Vec::new() });
        }
        Ok(Run {
            launch: format!("One wave of {} lanes, on invented registers and memory.", target.wave_size()),
            windows: windows(&steps, &shown.iter().map(|listing| &**listing).collect::<Vec<_>>()),
            finding: outcome
                .finding
                .map(|found| format!("{}: {}.", found.kind.name(), reasons::with_code_marked(&found.message))),
            counters: counters(&outcome.trace, &target, steps.len() as u32),
            steps,
            stale_read,
        })
    }
}
