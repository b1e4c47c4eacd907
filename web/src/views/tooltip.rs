//! What the instruction under the mouse does. The inspector says the same for the keyboard and for touch.

use crate::components::widgets::terms;
use crate::hooks::use_query;
use wavelens_protocol::query::Describe;
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub text: String,
    pub anchor: Element,
}

#[component]
pub fn Tooltip(Props { text, anchor }: &Props) -> Html {
    let described = use_query(Some(Describe { text: text.clone() }));
    let Some(described) = described.current().filter(|terms| !terms.is_empty()) else { return Html::default() };
    let cell = anchor.get_bounding_client_rect();
    let style = format!("--left:{}px;top:{}px", cell.left() as i32 + 40, cell.bottom() as i32 + 2);
    html! { <div class="tooltip" role="tooltip" key={text.as_str()} ~{style}>{ terms(described) }</div> }
}
