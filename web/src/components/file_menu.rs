//! Ways in and out: files, other sites' links, downloads and drafts.

use super::widgets::{Select, menu_item, option};
use crate::browser::{self, input_of};
use crate::drafts::Draft;
use crate::hooks::use_query;
use crate::model::{Action, Store, StoreProps};
use crate::workers;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use wavelens_protocol::link::{self, LinkError};
use wavelens_protocol::query::{CompilerExplorerLink, FullListing, ImportFile, ImportLink, Markdown, Query};
use wavelens_protocol::state::{Side, State};
use wavelens_protocol::{MAX_SOURCE_BYTES, views::Imported};
use web_sys::{File, HtmlElement};
use yew::prelude::*;

const MENU: &str = "file";
const NOT_COPIED: &str = "The browser refused to copy.";

pub fn copy(store: &Store, text: String, done: &'static str, refused: &'static str) {
    let store = store.clone();
    spawn_local(async move {
        store.send(if browser::copy(&text).await {
            Action::Tell(done.into())
        } else {
            Action::Complain(refused.into())
        });
    });
}

/// Asks a question that may be refused, and shows the refusal.
fn attempt<T, Q>(store: &Store, question: Q, then: impl FnOnce(&Store, T) + 'static)
where
    Q: Query<Answer = Result<T, String>>,
{
    let store = store.clone();
    workers::command(question, move |answer| match answer.and_then(|answer| answer) {
        Ok(answer) => then(&store, answer),
        Err(why) => store.send(Action::Complain(why)),
    });
}

/// Replaces the source with the answer to a question about it.
pub fn rewrite<Q: Query<Answer = Result<String, String>>>(store: &Store, question: Q) -> Callback<MouseEvent> {
    let store = store.clone();
    Callback::from(move |_| {
        let before = store.state.job.source.clone();
        attempt(&store, question.clone(), |store, after| store.send(Action::Rewrite { before, after }));
    })
}

fn import(store: &Store, imported: Imported) {
    store.send(Action::Import(imported.into_state(&store.state)));
}

pub fn open_file(store: &Store, file: File) {
    let store = store.clone();
    spawn_local(async move {
        // One byte past the limit is enough to have it refused.
        let head = file.slice_with_i32_and_i32(0, MAX_SOURCE_BYTES as i32 + 1).unwrap_or_else(|_| file.clone().into());
        match JsFuture::from(head.array_buffer()).await {
            Ok(bytes) => attempt(&store, ImportFile { bytes: js_sys::Uint8Array::new(&bytes).to_vec() }, import),
            Err(_) => store.send(Action::Complain(format!("{} could not be read.", file.name()))),
        }
    });
}

/// One of our own links, or Compiler Explorer's.
pub fn open_link(store: &Store, link: String) {
    match link::decode(&link) {
        Err(LinkError::UnknownForm) => attempt(store, ImportLink { link }, import),
        _ => store.send(Action::OpenLink(link)),
    }
}

fn close_menu() {
    use wasm_bindgen::JsCast;
    let menu = gloo::utils::document().get_element_by_id(MENU);
    menu.map(|menu| menu.unchecked_into::<HtmlElement>().hide_popover());
}

#[component]
fn Drafts(StoreProps { store }: &StoreProps) -> Html {
    let drafts = use_state(Draft::all);
    let row = |draft: &Draft| {
        let (opened, deleted, drafts) = (draft.clone(), draft.clone(), drafts.setter());
        let delete = move |_| {
            deleted.delete();
            drafts.set(Draft::all());
        };
        let when = js_sys::Date::new(&(draft.saved as f64).into()).to_locale_string("default", &JsValue::UNDEFINED);
        html! {
            <li>
                { menu_item(MENU, &draft.title(), store.on(move |_| Action::Resume(opened.clone()))) }
                <small>{ String::from(when) }</small>
                <button type="button" aria-label={format!("Delete the draft {}", draft.title())} onclick={delete}>
                    { "Delete" }
                </button>
            </li>
        }
    };
    html! {
        <>
            <h2>{ "Drafts" }</h2>
            if drafts.is_empty() {
                <p class="quiet">{ "Whatever you type is kept here, in this browser." }</p>
            } else {
                <ul class="drafts">{ for drafts.iter().map(row) }</ul>
            }
        </>
    }
}

#[component]
pub fn FileMenu(StoreProps { store }: &StoreProps) -> Html {
    let confirm = use_query(Some(CompilerExplorerLink { job: store.job() }));
    let theme = use_state(browser::theme);
    let with_store = |act: fn(&Store)| {
        let store = store.clone();
        Callback::from(move |_| act(&store))
    };
    let on_file = {
        let store = store.clone();
        move |event: Event| {
            input_of(&event)
                .files()
                .and_then(|files| files.get(0))
                .into_iter()
                .for_each(|file| open_file(&store, file));
            close_menu();
        }
    };
    let on_link = {
        let store = store.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Enter" {
                event.prevent_default();
                open_link(&store, input_of(&event).value());
                close_menu();
            }
        }
    };
    let download = |side: Side| {
        let (store, cpu) = (store.clone(), store.state.job.column(side).cpu.clone());
        let label = format!("Download the {} listing ({cpu})", side.label().to_lowercase());
        let onclick = Callback::from(move |_| {
            let name = format!("{cpu}.{}", if store.state.job.show_ir { "ll" } else { "s" });
            attempt(&store, FullListing { job: store.job(), side }, move |store, text: String| {
                if browser::download(&name, &text).is_err() {
                    store.send(Action::Complain("The browser refused the download.".into()));
                }
            });
        });
        menu_item(MENU, &label, onclick)
    };
    let markdown = with_store(|store| {
        attempt(store, Markdown { job: store.job() }, |store, text| copy(store, text, "Markdown copied.", NOT_COPIED));
    });
    let embed = with_store(|store| match link::encode(&State { embed: true, ..store.state.clone() }) {
        Ok(fragment) => {
            let address = browser::address(&fragment).replace('&', "&amp;");
            let frame = format!(r#"<iframe src="{address}" title="wavelens" width="100%" height="520"></iframe>"#);
            copy(store, frame, "Embed code copied.", NOT_COPIED);
        }
        Err(why) => store.send(Action::Complain(format!("Not embedded: {why}."))),
    });
    let choose_theme = {
        let theme = theme.setter();
        move |chosen: String| {
            browser::choose_theme(&chosen);
            theme.set(chosen);
        }
    };
    html! {
        <>
            <label class="item file">{ "Open a file…" }<input type="file" onchange={on_file} /></label>
            <input type="url" aria-label="Link to open" placeholder="Paste a Compiler Explorer link, then Enter" onkeydown={on_link} />
            <hr />
            { for Side::BOTH.map(download) }
            { menu_item(MENU, "Copy the diff as Markdown", markdown) }
            { menu_item(MENU, "Copy embed code", embed) }
            if let Some(Some(href)) = confirm.current().map(|link| (**link).clone()) {
                <a class="item" {href} target="_blank" rel="noopener">
                    { "Open in Compiler Explorer" }<small>{ "Confirms with a real llc; sends your source there" }</small>
                </a>
            }
            <hr />
            <div class="field">
                <span aria-hidden="true">{ "Theme" }</span>
                <Select label="Theme" value={(*theme).clone()} onpick={choose_theme}>
                    { option("auto", "System") }{ option("light", "Light") }{ option("dark", "Dark") }
                </Select>
            </div>
            <hr />
            <Drafts store={store.clone()} />
        </>
    }
}
