//! The source on every target, in one table.

use super::ViewProps;
use crate::components::inline;
use crate::hooks::{empty, use_query};
use crate::workers;
use wavelens_protocol::listing::Kind;
use wavelens_protocol::query::{Families, FamilyFigures};
use wavelens_protocol::state::{Column, Job, Language, Side};
use wavelens_protocol::views::{TargetFigures, TargetRow};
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
type Found = Option<(Job, Result<Vec<TargetRow>, String>)>;

/// Asks family by family, so that the table fills while the workers share the rest.
#[hook]
fn use_families(job: &Job) -> Vec<Found> {
    let count = use_query(Some(Families {})).answer().map_or(0, |families| families.len());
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
    let families = use_families(&job);
    let is_assembly = shown.comparison.language == Language::Assembly;
    let row = |row: &TargetRow| {
        let choice = |side: Side| {
            let (cpu, pressed) = (row.cpu.clone(), store.state.job.column(side).cpu == row.cpu);
            html! {
                <button type="button" aria-pressed={pressed.to_string()} aria-label={format!("{}: {cpu}", side.label())}
                    onclick={store.rejob(move |job| job.columns[side.index()].cpu = cpu)}>{ side.label() }</button>
            }
        };
        let cells = row.result.as_ref().map_or_else(
            |why| html!(<td class="words quiet" colspan={if is_assembly { "7" } else { "6" }}>{ inline(why) }</td>),
            figures,
        );
        html! {
            <tr>
                <th scope="row">{ &row.cpu }</th>
                <td class="words quiet">{ &row.family }</td>
                { cells }
                <td><div class="segments">{ for Side::BOTH.map(choice) }</div></td>
            </tr>
        }
    };
    let headings = Kind::INSERTED.map(Kind::plural).into_iter().chain(["All instructions", "VGPRs", "Show in column"]);
    let answers = || families.iter().flatten().map(|(_, rows)| rows);
    if let Some(Err(why)) = answers().find(|rows| rows.is_err()) {
        return empty(why);
    } else if answers().next().is_none() {
        return empty("Working…");
    }
    let is_busy = families.iter().any(|found| found.as_ref().is_none_or(|(asked, _)| *asked != job));
    let rows = || answers().flatten().flatten();
    let ordered = rows().filter(|row| row.result.is_ok()).chain(rows().filter(|row| row.result.is_err()));
    html! {
            <div class="scrolls" aria-busy={is_busy.to_string()}>
                <table class="figures wide" aria-label="All targets">
                    <thead>
                        <tr>
                            <th scope="col">{ "Target" }</th>
                            <th scope="col" class="words">{ "Family" }</th>
                            if is_assembly { <th scope="col" class="words">{ "As written" }</th> }
                            { for headings.map(|heading| html!(<th scope="col">{ heading }</th>)) }
                        </tr>
                    </thead>
                    <tbody>{ for ordered.map(row) }</tbody>
                </table>
            </div>
    }
}
