//! The bar at the top: examples, lessons, files and sharing.

use super::file_menu::{FileMenu, copy};
use super::widgets::{Menu, menu_item};
use crate::browser;
use crate::model::{Action, StoreProps};
use wavelens_protocol::content::{EXAMPLES, Example, LESSONS, Lesson};
use wavelens_protocol::link;
use wavelens_protocol::state::State;
use yew::prelude::*;

#[component]
fn Examples(StoreProps { store }: &StoreProps) -> Html {
    let example =
        |example: &'static Example| menu_item("examples", example.title, store.on(|_| Action::Open(example.state())));
    EXAMPLES.iter().map(example).collect()
}

#[component]
fn Lessons(StoreProps { store }: &StoreProps) -> Html {
    let lesson = |(index, lesson): (usize, &'static Lesson)| {
        menu_item("lessons", &format!("{}. {}", index + 1, lesson.title()), store.on(|_| Action::Open(lesson.state())))
    };
    LESSONS.iter().enumerate().map(lesson).collect()
}

#[component]
pub fn Header(StoreProps { store }: &StoreProps) -> Html {
    if store.state.embed {
        let whole = link::encode(&State { embed: false, ..store.state.clone() }).unwrap_or_default();
        return html! {
            <header>
                <h1>{ "wavelens" }</h1>
                <a href={browser::address(&whole)} target="_blank" rel="noopener">{ "Open in the full page" }</a>
            </header>
        };
    }
    let share = {
        let store = store.clone();
        move |_| match link::encode(&store.state) {
            Ok(fragment) => {
                browser::set_fragment(&fragment);
                let refused = "The browser refused to copy the link. It is in the address bar.";
                copy(&store, browser::address(&fragment), "Link copied. It holds everything on this page.", refused);
            }
            Err(why) => store.send(Action::Complain(format!("Not shared: {why}."))),
        }
    };
    html! {
        <header>
            <h1>{ "wavelens" }</h1>
            <p class="tagline roomy">{ "What the compiler inserts to keep an AMD GPU right, and why" }</p>
            <nav aria-label="Main">
                <Menu id="examples" label="Examples"><Examples store={store.clone()} /></Menu>
                <Menu id="lessons" label="Lessons"><Lessons store={store.clone()} /></Menu>
                <Menu id="file" label="File"><FileMenu store={store.clone()} /></Menu>
                <button type="button" class="primary" onclick={share}>{ "Share" }</button>
            </nav>
        </header>
    }
}
