//! Above the listings: each kind's count and filter, and each column's verdict.

use super::ViewProps;
use crate::components::inline;
use crate::components::widgets::checkbox;
use crate::model::toggle;
use wavelens_protocol::listing::{Kind, total_counts};
use wavelens_protocol::state::{Language, Side};
use yew::prelude::*;

#[component]
pub fn Toolbar(ViewProps { store, shown }: &ViewProps) -> Html {
    let (state, language) = (&store.state, shown.comparison.language);
    let counts = use_memo(shown.clone(), |shown| {
        Side::BOTH.map(|side| total_counts(shown.functions.iter().map(|function| function.listing(side))))
    });
    let filter = |(index, kind): (usize, Kind)| {
        let [left, right] = counts.map(|counts| counts[index]);
        let [a, b] = shown.job.columns.each_ref().map(|column| column.label());
        html! {
            <button
                type="button"
                class={classes!("chip", kind.key())}
                aria-pressed={(!state.hidden.contains(&kind)).to_string()}
                title={format!("{left} on {a}, {right} on {b}. Press to hide or show them.")}
                onclick={store.adjust(move |state| toggle(&mut state.hidden, kind))}
            >
                { kind.plural() }{ " " }<b>{ format!("{left} | {right}") }</b>
            </button>
        }
    };
    let notes = |notes: &Vec<String>| match notes.as_slice() {
        [] => html!(<div />),
        [only] => html!(<div class="verdict">{ inline(only) }</div>),
        [first, rest @ ..] => html! {
            <details class="verdict">
                <summary>{ inline(first) }</summary>
                <ul>{ for rest.iter().map(|note| html!(<li>{ inline(note) }</li>)) }</ul>
            </details>
        },
    };
    html! {
        <>
            <div class="bar wraps" role="group" aria-label="Filters">
                { for Kind::INSERTED.into_iter().enumerate().map(filter) }
                <span class="spacer" />
                if language == Language::Spirv || state.job.show_ir {
                    { checkbox("Show IR", state.job.show_ir, store.rejob(|job| job.show_ir ^= true)) }
                }
                { super::subject::mended_switch(store, shown) }
                { checkbox("Differences only", state.differences_only, store.adjust(|state| state.differences_only ^= true)) }
            </div>
            if shown.comparison.notes.iter().any(|notes| !notes.is_empty()) {
                <div class="halves">{ for shown.comparison.notes.iter().map(notes) }</div>
            }
        </>
    }
}
