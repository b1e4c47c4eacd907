//! The choice of one function and one column, for the views that show no more.

use crate::app::Shown;
use crate::components::widgets::{Select, checkbox, option};
use crate::model::{Action, Store};
use wavelens_protocol::state::{Language, Side};
use yew::prelude::*;

pub fn subject(store: &Store, shown: &Shown) -> (Side, u32) {
    let (side, function) = store.subject;
    (side, if (function as usize) < shown.functions.len() { function } else { 0 })
}

pub fn function_picker(store: &Store, shown: &Shown) -> Html {
    let (side, function) = subject(store, shown);
    let onpick = store.on(move |index: String| Action::Subject(side, index.parse().unwrap_or(0)));
    html! {
        <Select label="Function" value={function.to_string()} {onpick}>
            { for shown.functions.iter().enumerate().map(|(index, function)| option(&index.to_string(), &function.name)) }
        </Select>
    }
}

pub fn pickers(store: &Store, shown: &Shown) -> Html {
    let (chosen, function) = subject(store, shown);
    let choice = |side: Side| {
        let (pressed, onclick) = ((side == chosen).to_string(), store.on(move |_| Action::Subject(side, function)));
        html! { <button type="button" aria-pressed={pressed} {onclick}>{ &shown.job.column(side).cpu }</button> }
    };
    html! {
        <>
            <div class="segments" role="group" aria-label="Column">{ for Side::BOTH.map(choice) }</div>
            if shown.functions.len() > 1 { { function_picker(store, shown) } }
            { mended_switch(store, shown) }
        </>
    }
}

/// For assembly: whether the views show it made right or as written.
pub fn mended_switch(store: &Store, shown: &Shown) -> Option<Html> {
    let switch = || checkbox("Mended", !store.state.job.as_written, store.rejob(|job| job.as_written ^= true));
    (shown.comparison.language == Language::Assembly).then(switch)
}
