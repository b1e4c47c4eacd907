//! The frame of the page, and what ties the model to the browser.

use crate::browser;
use crate::comparing::{self, use_comparison};
use crate::components::{Header, LessonPanel, SourcePane, Splitter, open_file};
use crate::model::{Action, Store, use_store, use_without_source};
use crate::views::Results;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use std::ops::Range;
use std::rc::Rc;
use wavelens_protocol::listing::{Comparison, Function};

use wavelens_protocol::state::{Job, View};
use yew::prelude::*;

/// The last listings that could be made. They stay, dimmed, while the source is broken.
#[derive(Clone)]
pub struct Shown {
    pub job: Job,
    pub comparison: Rc<Comparison>,
    pub functions: Rc<[Function]>,
}

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.comparison, &other.comparison)
    }
}

/// Source lines that the pointer is on, in the editor or through a line of a listing.
#[derive(Clone, PartialEq)]
pub struct Pointed {
    pub lines: Range<u32>,
    pub set: UseStateSetter<Range<u32>>,
}

#[hook]
fn use_browser(store: &Store) {
    use_effect_with((), {
        let store = store.clone();
        move |()| {
            browser::show_theme(&browser::theme());
            let listener = EventListener::new(&gloo::utils::window(), "hashchange", move |_| {
                if !browser::fragment().is_empty() {
                    store.send(Action::OpenLink(browser::fragment()));
                }
            });
            move || drop(listener)
        }
    });
    let keep = store.on(|()| Action::Keep);
    use_effect_with((), {
        let keep = keep.clone();
        // Some browsers send only one of the two before a page goes.
        move |()| {
            let listeners = ["pagehide", "visibilitychange"].map(|event| {
                let keep = keep.clone();
                EventListener::new(&gloo::utils::window(), event, move |_| keep.emit(()))
            });
            move || drop(listeners)
        }
    });
    use_effect_with(store.is_unkept, move |is_unkept| {
        let timer = is_unkept.then(|| Timeout::new(500, move || keep.emit(())));
        move || drop(timer)
    });
    let dismiss = store.on(|()| Action::Dismiss);
    use_effect_with(store.notice.clone(), move |notice| {
        let passing = notice.as_ref().filter(|notice| !notice.is_problem);
        let timer = passing.map(|_| Timeout::new(4000, move || dismiss.emit(())));
        move || drop(timer)
    });
}

#[component]
pub fn App() -> Html {
    let store = use_store();
    use_browser(&store);
    let pointed = use_state_eq(|| 0..0);
    let pointed = Pointed { lines: (*pointed).clone(), set: pointed.setter() };
    let reply = use_comparison(&store.state.job);
    // Most who see the page in a frame only read it.
    use_effect_with(reply.answer().is_some() && !store.state.embed, |&is_time| {
        if is_time {
            comparing::rehearse();
        }
    });
    let last_good = use_mut_ref(|| None);
    if let (Some(job), Some(comparison)) = (reply.question(), reply.answer())
        && let Some(functions) = comparison.functions.clone()
    {
        last_good.replace(Some(Shown { job: job.clone(), comparison: comparison.clone(), functions }));
    }
    let shown: Option<Shown> = last_good.borrow().clone();
    let broken = reply.failure().is_some() || reply.answer().is_some_and(|comparison| comparison.functions.is_none());

    let steady = use_without_source(&store);
    // RUN lines are run on the text as it stands, whether or not it compiles.
    let for_results = if store.state.view == View::Tests { store.clone() } else { steady };

    let ondragover = |event: DragEvent| event.prevent_default();
    let ondrop = {
        let store = store.clone();
        move |event: DragEvent| {
            if let Some(file) = event.data_transfer().and_then(|dropped| dropped.files()?.get(0)) {
                event.prevent_default();
                open_file(&store, file);
            }
        }
    };
    html! {
        <div class={classes!("app", store.state.embed.then_some("embed"))} {ondragover} {ondrop}>
            <Header store={store.clone()} />
            <main class="panes" aria-busy={(!reply.is_current).to_string()}>
                <section class="source-pane" aria-label="Input">
                    <LessonPanel store={store.clone()} />
                    <SourcePane
                        store={store.clone()}
                        comparison={reply.answer().cloned()}
                        is_current={reply.is_current}
                        shown={shown.clone()}
                        pointed={pointed.clone()}
                    />
                </section>
                <Splitter label="Width of the editor" property="--source-width" initial={38} />
                <section class="result-pane" aria-label="Output">
                    if let Some(failure) = reply.failure() {
                        <p class="banner" role="alert">{ failure }</p>
                    }
                    <Results store={for_results} {shown} {broken} {pointed} />
                </section>
            </main>
            <footer>
                <span>{ wavelens_protocol::content::AGREEMENT }</span>
                <span class="roomy">{ "Runs in this tab and sends nothing anywhere." }</span>
                <div class="notices" role="status">
                    if let Some(notice) = &store.notice {
                        <p class={classes!("notice", notice.is_problem.then_some("problem"))}>
                            { &notice.text }
                            <button type="button" onclick={store.on(|_| Action::Dismiss)}>{ "Dismiss" }</button>
                        </p>
                    }
                </div>
            </footer>
        </div>
    }
}
