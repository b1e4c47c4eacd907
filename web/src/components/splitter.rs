//! The bar between two panes. It sets a share of their parent's size, as a CSS property of that parent.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

const LEAST: i32 = 10;
const MOST: i32 = 85;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub property: &'static str,
    /// In per cent.
    pub initial: i32,
    /// The panes are above each other, and the share is the lower one's.
    #[prop_or_default]
    pub stacked: bool,
}

#[component]
pub fn Splitter(props: &Props) -> Html {
    let &Props { property, initial, stacked, .. } = props;
    let node = use_node_ref();
    let share = use_state_eq(|| initial);
    let parent = |node: &NodeRef| node.cast::<Element>()?.parent_element();
    use_effect_with((node.clone(), *share), move |(node, share)| {
        let style = parent(node).map(|parent| parent.unchecked_into::<HtmlElement>().style());
        style.map(|style| style.set_property(property, &format!("{share}%")));
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = {
        let (node, share) = (node.clone(), share.setter());
        move |event: PointerEvent| {
            let dragging = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
            let Some(frame) = parent(&node).filter(|_| dragging).map(|all| all.get_bounding_client_rect()) else {
                return;
            };
            let part = match stacked {
                true => (frame.bottom() - f64::from(event.client_y())) / frame.height(),
                false => (f64::from(event.client_x()) - frame.left()) / frame.width(),
            };
            share.set(((part * 100.0).round() as i32).clamp(LEAST, MOST));
        }
    };
    let onkeydown = {
        let share = share.clone();
        move |event: KeyboardEvent| {
            let step = match event.key().as_str() {
                "ArrowLeft" | "ArrowDown" => -4,
                "ArrowRight" | "ArrowUp" => 4,
                _ => return,
            };
            event.prevent_default();
            share.set((*share + step).clamp(LEAST, MOST));
        }
    };
    html! {
        <div
            ref={node}
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label={&props.label}
            aria-orientation={if stacked { "horizontal" } else { "vertical" }}
            aria-valuenow={share.to_string()}
            {onpointerdown}
            {onpointermove}
            {onkeydown}
        />
    }
}
