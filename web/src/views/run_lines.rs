//! A test file's RUN lines, and what became of each check.

use super::ViewProps;
use super::columns::set_column;
use crate::components::rewrite;
use crate::components::widgets::button;
use crate::hooks::use_query;
use crate::model::Store;
use wavelens_protocol::query::{RunTests, UpdateChecks};
use wavelens_protocol::state::Side;
use wavelens_protocol::views::{CheckLine, Outcome, RunLine};
use yew::prelude::*;

fn badge(outcome: Outcome) -> Html {
    let word = match outcome {
        Outcome::Passed => "pass",
        Outcome::Failed => "fail",
        Outcome::Skipped => "skipped",
    };
    html!(<b class={classes!("badge", word)}>{ word }</b>)
}

#[derive(Properties, PartialEq)]
struct RunProps {
    store: Store,
    run: RunLine,
}

/// Generated tests have thousands of checks, so a long list that passed is drawn only when it is asked for.
#[component]
fn Run(RunProps { store, run }: &RunProps) -> Html {
    const SHORT: usize = 30;
    let expanded = use_state_eq(|| false);
    let is_whole = *expanded || run.checks.len() <= SHORT;
    let check = |check: &CheckLine| html!(<tr><td>{ badge(check.outcome) }</td><td class="quiet">{ check.line }</td><td>{ &check.text }</td><td>{ &check.detail }</td></tr>);
    let listed: Vec<_> = run.checks.iter().filter(|check| is_whole || check.outcome == Outcome::Failed).collect();
    let choice = |side: Side| {
        let column = run.column.clone()?;
        let pressed = (*store.state.job.column(side) == column).to_string();
        let onclick = store.on(move |_| set_column(side, column.clone()));
        Some(html!(<button type="button" aria-pressed={pressed} {onclick}>{ side.label() }{ " column" }</button>))
    };
    let expand = expanded.setter();
    html! {
        <article class="run">
            <div class="heading">
                <h2>{ badge(run.outcome) }{ " " }<code>{ &run.command }</code></h2>
                <div class="segments">{ for Side::BOTH.into_iter().filter_map(choice) }</div>
            </div>
            if !run.note.is_empty() { <pre>{ &run.note }</pre> }
            if !listed.is_empty() {
                <table class="checks">
                    <thead><tr>{ for ["Result", "Line", "Check", "Output"].map(|name| html!(<th scope="col">{ name }</th>)) }</tr></thead>
                    <tbody>{ for listed.into_iter().map(check) }</tbody>
                </table>
            }
            if !is_whole { { button(&format!("Show all {} checks", run.checks.len()), Callback::from(move |_| expand.set(true))) } }
        </article>
    }
}

#[component]
pub fn RunLines(ViewProps { store, .. }: &ViewProps) -> Html {
    let reply = use_query(Some(RunTests { job: store.job() }));
    reply.view(|runs| {
        let passed = runs.iter().filter(|run| run.outcome == Outcome::Passed).count();
        html! {
            <>
                <div class="bar">
                    <span role="status">{ format!("{passed} of {} RUN lines pass", runs.len()) }</span>
                    <span class="spacer" />
                    { button("Regenerate the checks", rewrite(store, UpdateChecks { job: store.job() })) }
                </div>
                <div class="scrolls" role="group" aria-label="RUN lines" tabindex="0">
                    { for runs.iter().map(|run| html!(<Run store={store.clone()} run={run.clone()} />)) }
                </div>
            </>
        }
    })
}
