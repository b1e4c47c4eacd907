//! The right half of the page: the two columns, and each view of them.

mod arrows;
mod cell;
mod columns;
mod diff;
mod entries;
mod graph;
mod inspector;
mod pipeline;
mod rules;
mod run_lines;
mod subject;
mod targets;
mod timeline;
mod timeline_chart;
mod toolbar;
mod tooltip;

use crate::app::{Pointed, Shown};
use crate::components::Splitter;
use crate::hooks::empty;
use crate::model::{Action, Store};
use wavelens_protocol::listing::Line;
use wavelens_protocol::state::{Language, View};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ViewProps {
    pub store: Store,
    pub shown: Shown,
}

/// The classes that colour a line by its kind and its state.
fn line_classes(line: &Line) -> [Option<&'static str>; 3] {
    [Some(line.kind.key()), line.off.then_some("off"), (!line.faults.is_empty()).then_some("fault")]
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub shown: Option<Shown>,
    /// The source as it stands gives no listings.
    pub broken: bool,
    pub pointed: Pointed,
}

fn tabs(store: &Store, shown: Option<&Shown>) -> Html {
    let is_offered = |view: &&View| match view {
        _ if **view == store.state.view => true,
        View::Tests => shown.is_some_and(|shown| shown.comparison.has_run_lines),
        View::Pipeline => shown.is_none_or(|shown| shown.comparison.language != Language::Assembly),
        _ => true,
    };
    let tab = |&view: &View| {
        let current = (view == store.state.view).then_some("page");
        let onclick = match view {
            View::Rules => store.on(|_| Action::SearchRules(String::new())),
            _ => store.adjust(move |state| state.view = view),
        };
        html! { <button type="button" key={view.key()} aria-current={current} {onclick}>{ view.label() }</button> }
    };
    html! { <nav class="tabs" aria-label="Views">{ for View::ALL.iter().filter(is_offered).map(tab) }</nav> }
}

#[component]
pub fn Results(Props { store, shown, broken, pointed }: &Props) -> Html {
    let view = store.state.view;
    let body = match (view, store.clone(), shown.clone()) {
        (View::Rules, store, _) => html!(<rules::Rules {store} />),
        (_, _, None) if *broken => empty("Nothing to show until the source can be read."),
        (_, _, None) => empty("Starting the compiler…"),
        (_, store, Some(shown)) if shown.functions.is_empty() && view != View::Tests => html! {
            <><toolbar::Toolbar {store} {shown} />{ empty("There is no function to show yet.") }</>
        },
        (View::Diff, store, Some(shown)) => html! {
            <>
                <toolbar::Toolbar store={store.clone()} shown={shown.clone()} />
                <diff::DiffView {store} {shown} pointed={pointed.clone()} />
            </>
        },
        (View::Timeline, store, Some(shown)) => html!(<timeline::Timeline {store} {shown} />),
        (View::Pipeline, store, Some(shown)) => html!(<pipeline::PipelineView {store} {shown} />),
        (View::Graph, store, Some(shown)) => html!(<graph::Graph {store} {shown} />),
        (View::Targets, store, Some(shown)) => html!(<targets::Targets {store} {shown} />),
        (View::Tests, store, Some(shown)) => html!(<run_lines::RunLines {store} {shown} />),
    };
    let is_stale = *broken && shown.is_some() && view != View::Rules;
    html! {
        <>
            { tabs(store, shown.as_ref()) }
            if view != View::Rules { <columns::Columns store={store.clone()} shown={shown.clone()} /> }
            <div class="stack">
                if is_stale { <p class="stale-note">{ "The last result, from before the error" }</p> }
                <div class={classes!("view", is_stale.then_some("stale"))}>{ body }</div>
                if let Some(shown) = shown.clone().filter(|_| matches!(view, View::Diff | View::Graph)) {
                    <Splitter label="Height of the explanation" property="--inspector-height" initial={32} stacked=true />
                    <inspector::Inspector store={store.clone()} {shown} />
                }
            </div>
        </>
    }
}
