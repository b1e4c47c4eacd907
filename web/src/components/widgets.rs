//! Small controls.

use super::inline;
use crate::browser::select_of;
use wavelens_protocol::listing::Term;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {onclick}>{ label }</button> }
}

pub fn checkbox(label: &str, checked: bool, onchange: Callback<Event>) -> Html {
    html! { <label class="check"><input type="checkbox" {checked} {onchange} />{ label }</label> }
}

pub fn terms(terms: &[Term]) -> Html {
    let term = |term: &Term| html! { <><dt>{ &term.name }</dt><dd>{ inline(&term.meaning) }</dd></> };
    html! { if !terms.is_empty() { <dl class="terms">{ for terms.iter().map(term) }</dl> } }
}

pub fn option(value: &str, label: &str) -> Html {
    html! { <option value={value.to_owned()}>{ label }</option> }
}

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub label: AttrValue,
    pub value: AttrValue,
    pub onpick: Callback<String>,
    pub children: Html,
}

/// A `select` that always shows `value`, even after the user has picked something else.
#[component]
pub fn Select(SelectProps { label, value, onpick, children }: &SelectProps) -> Html {
    let node = use_node_ref();
    let (shown, value) = (node.clone(), value.clone());
    use_effect(move || {
        shown
            .cast::<HtmlSelectElement>()
            .filter(|select| select.value() != *value)
            .inspect(|select| select.set_value(&value));
    });
    let onchange = onpick.reform(|event: Event| select_of(&event).value());
    html! { <select ref={node} aria-label={label} {onchange}>{ children.clone() }</select> }
}

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub id: AttrValue,
    pub label: AttrValue,
    /// For a label that needs its surroundings to be understood.
    #[prop_or_default]
    pub full_label: Option<AttrValue>,
    pub children: Html,
}

/// A button and its panel. The panel's components exist only while it is open, and so ask nothing until then.
#[component]
pub fn Menu(MenuProps { id, label, full_label, children }: &MenuProps) -> Html {
    let open = use_state_eq(|| false);
    let setter = open.setter();
    let ontoggle = move |event: Event| {
        setter.set(js_sys::Reflect::get(&event, &"newState".into()).is_ok_and(|state| state == "open"));
    };
    html! {
        <>
            <button type="button" class="opens" popovertarget={id} aria-label={full_label.clone()}>{ label }</button>
            <div {id} popover="auto" class="menu" {ontoggle}>if *open { { children.clone() } }</div>
        </>
    }
}

/// A button that closes its menu.
pub fn menu_item(menu: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="item" popovertarget={menu} popovertargetaction="hide" {onclick}>{ label }</button> }
}
