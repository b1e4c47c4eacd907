//! Under the listings: why the selected line is there, and what happens without it.

use super::ViewProps;
use crate::app::Shown;
use crate::components::inline;
use crate::components::widgets::{button, terms};
use crate::hooks::use_query;
use crate::model::{Action, Store, toggle};
use wavelens_protocol::listing::{Figure, Function, Kind, Line, Reason, Resources, line_at};
use wavelens_protocol::query::{Describe, Rules, Simulate};
use wavelens_protocol::state::{Place, Side, View};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
struct BackgroundProps {
    rule: String,
}

/// Why the hardware needs a rule. It is the same for every use, so the listings do not carry it.
#[component]
fn Background(BackgroundProps { rule }: &BackgroundProps) -> Html {
    let rules = use_query(Some(Rules {}));
    let entry = rules.answer().and_then(|rules| rules.iter().find(|entry| entry.id == *rule));
    entry.map_or("", |entry| &entry.explanation).into()
}

fn reason(store: &Store, shown: &Shown, place: Place, reason: &Reason) -> Html {
    let party = |label: &'static str, line: Option<u32>| {
        let there = Place { line: line.filter(|&line| line != place.line)?, ..place };
        let text = &line_at(&shown.functions, there)?.text;
        Some(html! {
            <span>{ label }<button type="button" class="link" onclick={store.select(there)}><code>{ text }</code></button></span>
        })
    };
    let rule = reason.rule.clone();
    html! {
        <div class="reason">
            <p>{ inline(&reason.text) }{ " " }<Background rule={rule.clone()} /></p>
            <p class="parties">
                { party("Producer ", reason.producer) }
                { party("Consumer ", reason.consumer) }
                if !rule.is_empty() {
                    <span>
                        { "Rule " }
                        <button type="button" class="link" onclick={store.on(move |_| Action::SearchRules(rule.clone()))}>
                            { &reason.rule }
                        </button>
                    </span>
                }
            </p>
        </div>
    }
}

/// What goes wrong in the selected line's function, now that something is switched off.
#[component]
fn Breakage(ViewProps { store, shown }: &ViewProps) -> Html {
    let place = store.state.selected.unwrap_or(Place { side: Side::B, function: 0, line: 0 });
    let run = use_query(Some(Simulate { job: shown.job.clone(), side: place.side, function: place.function }));
    let Some(function) = shown.functions.get(place.function as usize) else { return Html::default() };
    let lines = &function.listing(place.side).lines;
    let is_off = lines.get(place.line as usize).is_some_and(|line| line.off);
    let numbered = lines.iter().zip(0..).filter(|(_, number)| is_off || *number == place.line);
    let faults: Vec<_> = numbered.flat_map(|(line, _)| &line.faults).take(3).collect();
    let simulated = match run.current().map(|run| run.as_ref().as_ref()) {
        None => "Simulating…".into(),
        Some(Ok(run)) if run.stale_read => format!("In the simulator: {}", run.finding.as_deref().unwrap_or_default()),
        Some(Ok(_)) => "The simulator shows no wrong value: it can't imitate this failure of the hardware, or its \
                        wave took another path. The timeline marks the window that is violated."
            .into(),
        Some(Err(why)) => format!("It can't be simulated: {why}"),
    };
    if faults.is_empty() {
        return html!(<p class="outcome">{ "Nothing breaks: the code is still right without it." }</p>);
    }
    html! {
        <div class="outcome fault">
            <p>{ inline(&simulated) }{ " " }{ button("See it in the timeline", store.adjust(|state| state.view = View::Timeline)) }</p>
            { for faults.into_iter().map(|fault| reason(store, shown, place, fault)) }
        </div>
    }
}

fn resources(shown: &Shown, function: &Function) -> Html {
    let sides = Side::BOTH.map(|side| function.listing(side).resources.as_ref());
    let figure = |(name, of): Figure| {
        let values = sides.map(|resources| resources.and_then(of));
        (values != [None, None]).then_some((name, values))
    };
    let figures: Vec<_> = Resources::FIGURES.into_iter().filter_map(figure).collect();
    let row = |side: Side| {
        let cell = |(_, values): &(_, [Option<u32>; 2])| html!(<td>{ values[side.index()].map_or("–".into(), |n| n.to_string()) }</td>);
        html!(<tr><th scope="row">{ &shown.job.column(side).cpu }</th>{ for figures.iter().map(cell) }</tr>)
    };
    let registers = |side: Side| {
        let registers = &sides[side.index()].filter(|resources| !resources.registers.is_empty())?.registers;
        let summary = format!("Shader registers on {}", shown.job.column(side).label());
        Some(html!(<details><summary>{ summary }</summary>{ terms(registers) }</details>))
    };
    html! {
        if !figures.is_empty() {
            <table class="figures" aria-label="Resources">
                <thead><tr><th scope="col">{ &function.name }</th>{ for figures.iter().map(|(name, _)| html!(<th scope="col">{ *name }</th>)) }</tr></thead>
                <tbody>{ for Side::BOTH.map(row) }</tbody>
            </table>
            { for Side::BOTH.into_iter().filter_map(registers) }
        }
    }
}

fn heading(store: &Store, shown: &Shown, place: Place, line: &Line) -> Html {
    let switch = store.adjust(move |state| toggle(&mut state.job.off, place));
    html! {
        <div class="heading">
            <h2><code class={line.kind.key()}>{ &line.text }</code></h2>
            <span class="quiet">
                { format!("{} on {}", line.kind.label(), shown.job.column(place.side).label()) }
                if line.kind == Kind::Work { { format!(", with {} of its VGPRs live", line.live_vgprs) } }
            </span>
            if line.kind.is_inserted() { { button(if line.off { "Switch on" } else { "Switch off" }, switch) } }
            { button("Close", store.on(|_| Action::Select(None))) }
        </div>
    }
}

#[component]
pub fn Inspector(ViewProps { store, shown }: &ViewProps) -> Html {
    let selected = store.state.selected.and_then(|place| Some((place, line_at(&shown.functions, place)?)));
    let describe = |(_, line): (Place, &Line)| Describe { text: line.text.clone() };
    let described = use_query(selected.filter(|(_, line)| line.kind.is_instruction()).map(describe));
    let body = match selected {
        Some((place, line)) => html! {
            <>
                { heading(store, shown, place, line) }
                if line.off || !line.faults.is_empty() { <Breakage store={store.clone()} shown={shown.clone()} /> }
                { for line.reasons.iter().filter(|_| !line.off).map(|why| reason(store, shown, place, why)) }
                if line.kind.is_inserted() && line.reasons.is_empty() && !line.off {
                    <p>{ "No hazard rule calls for this. It comes from the highlighted line of the source." }</p>
                }
                { described.current().map(|described| terms(described)) }
            </>
        },
        None => html! {
            <>
                <h2>{ "Select a coloured line to learn why it is there" }</h2>
                <p class="quiet" hidden={store.state.view != View::Diff}>
                    { "An arrow runs from the producer, past the wait or nop, to the consumer. The bar at a line's end is its live VGPRs. " }
                    <span class="roomy">{ inline("In the listing, the arrow keys move, `n` and `p` jump between differences, and `Space` switches a line off.") }</span>
                </p>
                { shown.functions.get(store.subject.1 as usize).or(shown.functions.first()).map(|function| resources(shown, function)) }
            </>
        },
    };
    html! { <section class="inspector" aria-label="Explanation" aria-live={selected.map(|_| "polite")} tabindex="0">{ body }</section> }
}
