//! The editor, and under it what is wrong with the text.

use super::editor::Editor;
use super::file_menu::{open_link, rewrite};
use super::inline;
use super::widgets::{Select, button, option};
use crate::app::{Pointed, Shown};
use crate::model::{Action, Store};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wavelens_protocol::listing::{Comparison, Problem, Severity, line_at};
use wavelens_protocol::query::Mend;
use wavelens_protocol::state::Language;
use yew::prelude::*;

/// The rest are underlined only.
const LISTED_PROBLEMS: usize = 50;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub comparison: Option<Rc<Comparison>>,
    /// The comparison is of the text as it stands.
    pub is_current: bool,
    pub shown: Option<Shown>,
    pub pointed: Pointed,
}

struct Mounted {
    editor: Editor,
    /// What the editor holds, to tell our own typing from a text that was opened.
    text: Rc<str>,
    store: Store,
}

#[derive(Clone)]
struct Handle(Rc<RefCell<Option<Mounted>>>);

impl Handle {
    /// The editor may call back at once, so nothing is borrowed while it runs.
    fn with(&self, act: impl FnOnce(&Editor)) {
        let editor = self.0.borrow().as_ref().map(|mounted| JsValue::clone(&mounted.editor));
        if let Some(editor) = editor {
            act(editor.unchecked_ref());
        }
    }

    fn mount(&self, parent: &web_sys::Element, store: Store, pointed: UseStateSetter<std::ops::Range<u32>>) {
        let (typing, pasting) = (self.clone(), self.clone());
        let on_change = Closure::<dyn Fn(String)>::new(move |text: String| {
            let text: Rc<str> = text.into();
            let store = typing.0.borrow_mut().as_mut().map(|mounted| {
                mounted.text = text.clone();
                mounted.store.clone()
            });
            store.inspect(|store| store.send(Action::Type(text)));
        });
        let on_point = Closure::<dyn Fn(u32)>::new(move |line| pointed.set(line..line + u32::from(line > 0)));
        let on_link = Closure::<dyn Fn(String)>::new(move |link| {
            let store = pasting.0.borrow().as_ref().map(|mounted| mounted.store.clone());
            store.inspect(|store| open_link(store, link));
        });
        let text = store.state.job.source.clone();
        let editor =
            Editor::new(parent, &text, on_change.into_js_value(), on_point.into_js_value(), on_link.into_js_value());
        self.0.replace(Some(Mounted { editor, text, store }));
    }

    fn follow(&self, store: Store) {
        let source = store.state.job.source.clone();
        let before = self.0.borrow_mut().as_mut().map(|mounted| {
            mounted.store = store;
            std::mem::replace(&mut mounted.text, source.clone())
        });
        if before.is_some_and(|before| before != source) {
            self.with(|editor| editor.set_text(&source));
        }
    }
}

fn problem_row(handle: &Handle, index: usize, problem: &Problem, may_fix: bool) -> Html {
    let act = |act: fn(&Editor, usize)| {
        let handle = handle.clone();
        Callback::from(move |_| handle.with(|editor| act(editor, index)))
    };
    let severity = if problem.severity == Severity::Error { "error" } else { "warning" };
    html! {
        <li class={severity}>
            <button type="button" class="link" onclick={act(Editor::go_to)}>{ format!("Line {}", problem.line) }</button>
            <span><b>{ severity }{ ": " }</b>{ inline(&problem.message) }</span>
            if may_fix && !problem.fix.is_empty() { { button("Fix", act(Editor::fix)) } }
        </li>
    }
}

#[component]
pub fn SourcePane(Props { store, comparison, is_current, shown, pointed }: &Props) -> Html {
    let node = use_node_ref();
    let handle = Handle(use_mut_ref(|| None));
    let editor = || handle.clone();

    let (mounting, mounted_store, setter) = (editor(), store.clone(), pointed.set.clone());
    use_effect_with(node.clone(), move |node| mounting.mount(&node.cast().unwrap_throw(), mounted_store, setter));
    let following = editor();
    use_effect_with(store.clone(), move |store| following.follow(store.clone()));

    let language = store.state.job.language.or(comparison.as_ref().map(|known| known.language)).unwrap_or(Language::Ir);
    let highlighting = editor();
    use_effect_with(language, move |language| highlighting.with(|editor| editor.set_language(language.key())));

    let underlining = editor();
    use_effect_with(comparison.clone().filter(|_| *is_current), move |comparison| {
        if let Some(comparison) = comparison {
            let problems = serde_wasm_bindgen::to_value(&comparison.problems).unwrap_throw();
            underlining.with(|editor| editor.set_problems(problems));
        }
    });

    let of_selection = store.state.selected.zip(shown.as_ref()).and_then(|(place, shown)| {
        line_at(&shown.functions, place).map(|line| shown.functions[place.function as usize].source_lines(line))
    });
    let revealing = editor();
    use_effect_with(of_selection.clone(), move |lines| {
        lines.as_ref().inspect(|lines| revealing.with(|editor| editor.link(lines.start, lines.end, true)));
    });
    let linking = editor();
    let linked = Some(pointed.lines.clone()).filter(|lines| !lines.is_empty()).or(of_selection).unwrap_or_default();
    use_effect_with(linked, move |lines| linking.with(|editor| editor.link(lines.start, lines.end, false)));

    let problems = comparison.as_ref().map_or(&[][..], |comparison| &comparison.problems);
    let may_fix = !store.state.exercise;
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    let pick_language =
        store.on(|key: String| Action::Rejob(Box::new(move |job| job.language = Language::from_key(&key))));
    let detected = comparison.as_ref().filter(|_| store.state.job.language.is_none());
    let automatic = detected.map_or("Detect".into(), |known| format!("{} (detected)", known.language.label()));
    let count = |number: usize, what: &str| (number > 0).then(|| wavelens_protocol::counted(number, what));
    let tally = [count(errors.clone().count(), "error"), count(problems.len() - errors.clone().count(), "warning")];
    html! {
        <>
            <div class="bar">
                <Select label="Language" value={store.state.job.language.map_or("", Language::key)} onpick={pick_language}>
                    { option("", &automatic) }
                    { for Language::ALL.iter().map(|language| option(language.key(), language.label())) }
                </Select>
                <span class="tally" role="status">{ tally.into_iter().flatten().collect::<Vec<_>>().join(", ") }</span>
                if may_fix && errors.clone().any(|problem| !problem.fix.is_empty()) { { button("Fix all", rewrite(store, Mend { job: store.job() })) } }
            </div>
            <div class="editor" ref={node} />
            if !problems.is_empty() {
                <ul class="problems" aria-label="Problems">
                    for (index, problem) in problems.iter().take(LISTED_PROBLEMS).enumerate() {
                        { problem_row(&handle, index, problem, may_fix) }
                    }
                </ul>
            }
        </>
    }
}
