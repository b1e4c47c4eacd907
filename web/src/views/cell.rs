//! One line of one listing. A keystroke changes few of them, and the others are not drawn again.

use wavelens_protocol::listing::Change;
use wavelens_protocol::state::{Place, Side};
use web_sys::Element;
use yew::prelude::*;

pub fn cell_id(place: Place) -> String {
    format!("line-{}", place.key())
}

/// The cell under the mouse. One listener on the grid serves them all.
pub fn place_under(event: &MouseEvent) -> Option<(Place, Element)> {
    let cell = event.target_dyn_into::<Element>()?.closest("[id^=line-]").ok()??;
    Some((Place::from_key(cell.id().strip_prefix("line-")?)?, cell))
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub place: Place,
    pub text: String,
    pub is_instruction: bool,
    pub classes: [Option<&'static str>; 3],
    pub change: Change,
    /// It comes from the source lines that are pointed at.
    pub is_linked: bool,
    pub is_selected: bool,
    pub tag: Option<&'static str>,
    /// Of the function's VGPRs.
    pub live_percent: u32,
}

#[component]
pub fn Cell(props: &Props) -> Html {
    let Props { place, text, .. } = props;
    let (change, sign) = match (props.change, place.side) {
        (Change::Same, _) => (None, ""),
        (Change::Registers, _) => (Some("renamed"), "~"),
        (Change::Real, Side::A) => (Some("changed"), "−"),
        (Change::Real, Side::B) => (Some("changed"), "+"),
    };
    let (mnemonic, operands) = text.split_at(text.find(' ').filter(|_| props.is_instruction).unwrap_or(text.len()));
    html! {
        <div
            role="gridcell"
            id={cell_id(*place)}
            class={classes!("cell", props.classes, change, props.is_linked.then_some("linked"))}
            aria-selected={props.is_selected.to_string()}
        >
            <span class="sign">{ sign }</span>
            <span class="code"><span><span class="mnemonic">{ mnemonic }</span>{ operands }</span></span>
            if let Some(tag) = props.tag { <span class="tag">{ tag }</span> }
            <span class="live" ~style={format!("--share:{}%", props.live_percent)} />
        </div>
    }
}
