//! The source on every target, in one table.

use super::ViewProps;
use crate::components::inline;
use crate::hooks::use_query;
use crate::workers;
use wavelens_protocol::listing::Kind;
use wavelens_protocol::query::{Families, FamilyFigures};
use wavelens_protocol::state::{Column, Job, Language, Side};
use wavelens_protocol::views::{Family, TargetFigures};
use yew::prelude::*;

fn figures(figures: &TargetFigures) -> Html {
    let count =
        |(count, kind): (u32, Kind)| html!(<td class={if count > 0 { kind.key() } else { "quiet" }}>{ count }</td>);
    let verdict = figures.faults.map(|faults| match faults {
        0 => html!(<td class="words">{ "clean" }</td>),
        _ => html!(<td class="words fault">{ wavelens_protocol::counted(faults as usize, "fault") }</td>),
    });
    html! {
        <>
            { verdict }
            { for figures.counts.into_iter().zip(Kind::INSERTED).map(count) }
            <td>{ figures.instructions }</td><td>{ figures.vgprs }</td>
        </>
    }
}

/// The last answer for one family of processors, and the job that it is of.
type Found = Option<(Job, Result<Vec<Result<TargetFigures, String>>, String>)>;

/// Asks family by family, so that the table fills while the workers share the rest.
#[hook]
fn use_figures(job: &Job, count: usize) -> Vec<Found> {
    let (found, redraw) = (use_mut_ref(Vec::<Found>::new), use_force_update());
    found.borrow_mut().resize(count, None);
    let all = found.borrow().clone();
    use_effect_with((job.clone(), count), move |(job, count)| {
        let lanes = workers::lanes_for(&job.source);
        let ask = |family: usize| {
            let (found, redraw, asked) = (found.clone(), redraw.clone(), job.clone());
            workers::ask(family % lanes, FamilyFigures { job: job.clone(), family: family as u32 }, move |rows| {
                found.borrow_mut()[family] = Some((asked, rows));
                redraw.force_update();
            })
        };
        let tickets: Vec<_> = (0..*count).map(ask).collect();
        move || drop(tickets)
    });
    all
}

#[component]
pub fn Targets(ViewProps { store, shown }: &ViewProps) -> Html {
    // Each processor takes the left column's flags, and nothing else of the columns matters.
    let column = Column { cpu: String::new(), ..shown.job.columns[0].clone() };
    let job = Job { columns: [column.clone(), column], off: Vec::new(), ..shown.job.clone() };
    let reply = use_query(Some(Families {}));
    let families = reply.answer().map_or(&[][..], |families| families.as_slice());
    let found = use_figures(&job, families.len());
    // The rows take their order when the last is known, and a click before that could hit another.
    let is_whole = found.iter().all(Option::is_some);
    let is_assembly = shown.comparison.language == Language::Assembly;
    let row = |cpu: &String, family: &Family, result: Option<Result<&TargetFigures, &String>>| {
        let choice = |side: Side| {
            let (cpu, pressed) = (cpu.clone(), store.state.job.column(side).cpu == *cpu);
            html! {
                <button type="button" disabled={!is_whole} aria-pressed={pressed.to_string()} aria-label={format!("{}: {cpu}", side.label())}
                    onclick={store.rejob(move |job| job.columns[side.index()].cpu = cpu)}>{ side.label() }</button>
            }
        };
        let words =
            |text| html!(<td class="words quiet" colspan={if is_assembly { "7" } else { "6" }}>{ inline(text) }</td>);
        let cells = match result {
            Some(Ok(known)) => figures(known),
            Some(Err(why)) => words(why),
            None => words("…"),
        };
        html! {
            <tr>
                <th scope="row">{ cpu }</th>
                <td class="words quiet">{ &family.name }</td>
                { cells }
                <td><div class="segments">{ for Side::BOTH.map(choice) }</div></td>
            </tr>
        }
    };
    let headings = Kind::INSERTED.map(Kind::plural).into_iter().chain(["All instructions", "VGPRs", "Show in column"]);
    let is_busy = found.is_empty() || found.iter().any(|found| found.as_ref().is_none_or(|(asked, _)| *asked != job));

    let rows = families.iter().zip(&found).flat_map(|(family, found)| {
        let result = move |chip: usize| match &found.as_ref()?.1 {
            Ok(results) => Some(results.get(chip)?.as_ref()),
            Err(why) => Some(Err(why)),
        };
        family.cpus.iter().enumerate().map(move |(chip, cpu)| (cpu, family, result(chip)))
    });
    let (refused, others): (Vec<_>, Vec<_>) = rows.partition(|(.., result)| is_whole && matches!(result, Some(Err(_))));
    let rows = others.into_iter().chain(refused).map(|(cpu, family, result)| row(cpu, family, result));
    html! {
        <div class="scrolls" role="group" aria-label="Figures for each target" tabindex="0" aria-busy={is_busy.to_string()}>
            <table class="figures wide" aria-label="All targets">
                <thead>
                    <tr>
                        <th scope="col">{ "Target" }</th>
                        <th scope="col" class="words">{ "Family" }</th>
                        if is_assembly { <th scope="col" class="words">{ "As written" }</th> }
                        { for headings.map(|heading| html!(<th scope="col">{ heading }</th>)) }
                    </tr>
                </thead>
                <tbody>{ for rows }</tbody>
            </table>
        </div>
    }
}
