//! The source on every target, in one table.

use super::ViewProps;
use crate::components::inline;
use crate::hooks::use_query;
use wavelens_protocol::listing::Kind;
use wavelens_protocol::query::AllTargets;
use wavelens_protocol::state::{Language, Side};
use wavelens_protocol::views::{TargetFigures, TargetRow};
use yew::prelude::*;

fn figures(figures: &TargetFigures) -> Html {
    let count =
        |(count, kind): (u32, Kind)| html!(<td class={if count > 0 { kind.key() } else { "quiet" }}>{ count }</td>);
    let verdict = figures.faults.map(|faults| match faults {
        0 => html!(<td class="words">{ "clean" }</td>),
        1 => html!(<td class="words fault">{ "1 fault" }</td>),
        _ => html!(<td class="words fault">{ format!("{faults} faults") }</td>),
    });
    html! {
        <>
            { verdict }
            { for figures.counts.into_iter().zip(Kind::INSERTED).map(count) }
            <td>{ figures.instructions }</td><td>{ figures.vgprs }</td>
        </>
    }
}

#[component]
pub fn Targets(ViewProps { store, shown }: &ViewProps) -> Html {
    let reply = use_query(Some(AllTargets { job: shown.job.clone() }));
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
    reply.view(|rows| {
        let ordered = rows.iter().filter(|row| row.result.is_ok()).chain(rows.iter().filter(|row| row.result.is_err()));
        html! {
            <div class="scrolls" aria-busy={(!reply.is_current).to_string()}>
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
    })
}
