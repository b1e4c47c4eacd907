//! Hooks that several components share.

use crate::workers;
use gloo::events::EventListener;
use std::ops::Range;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wavelens_protocol::query::Query;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// The latest answer, which stays on screen until the next one comes.
pub struct Reply<Q, A = <Q as Query>::Answer> {
    last: Option<(Q, Result<Rc<A>, String>)>,
    /// It answers the question that is being asked now.
    pub is_current: bool,
}

impl<Q: PartialEq, A> Reply<Q, A> {
    pub fn new(last: Option<(Q, Result<Rc<A>, String>)>, question: Option<&Q>) -> Self {
        Self { is_current: last.as_ref().map(|(asked, _)| asked) == question, last }
    }

    pub fn question(&self) -> Option<&Q> {
        self.last.as_ref().map(|(question, _)| question)
    }

    pub fn answer(&self) -> Option<&Rc<A>> {
        self.last.as_ref()?.1.as_ref().ok()
    }

    pub fn current(&self) -> Option<&Rc<A>> {
        self.answer().filter(|_| self.is_current)
    }

    pub fn failure(&self) -> Option<&str> {
        self.last.as_ref()?.1.as_ref().err().map(String::as_str)
    }

    /// The answer through `show`, or else why there is none.
    pub fn view(&self, show: impl FnOnce(&Rc<A>) -> Html) -> Html {
        self.answer().map_or_else(|| empty(self.failure().unwrap_or("Working…")), show)
    }
}

pub fn empty(why: &str) -> Html {
    html! { <p class="empty">{ why }</p> }
}

/// Asks again whenever the question changes. Questions that were overtaken while they waited are never put.
#[hook]
pub fn use_query<Q: Query>(question: Option<Q>) -> Reply<Q> {
    let last = use_state(|| None);
    let setter = last.setter();
    use_effect_with(question.clone(), move |question| {
        let ask =
            |asked: Q| workers::ask(0, asked.clone(), move |answer| setter.set(Some((asked, answer.map(Rc::new)))));
        let ticket = question.clone().map(ask);
        move || drop(ticket)
    });
    Reply::new((*last).clone(), question.as_ref())
}

/// In CSS pixels; `--row` in the styles.
pub const ROW_HEIGHT: usize = 22;

/// The rows of a long list that are worth drawing.
#[derive(Clone, PartialEq)]
pub struct Viewport {
    pub scroller: NodeRef,
    pub rows: Range<usize>,
    pub scrolled_left: i32,
}

impl Viewport {
    pub fn within(&self, count: usize) -> Range<usize> {
        self.rows.start.min(count.saturating_sub(self.rows.len()))..self.rows.end.min(count)
    }

    /// Scrolls as little as brings the row, with a neighbour on each side, into view.
    pub fn reveal(&self, row: usize) {
        let Some(element) = self.scroller.cast::<Element>() else { return };
        let highest = (row.saturating_sub(1) * ROW_HEIGHT) as i32;
        let lowest = ((row + 2) * ROW_HEIGHT) as i32 - element.client_height();
        element.set_scroll_top(element.scroll_top().max(lowest).min(highest));
    }
}

/// The element that gets `scroller` must exist for as long as the component does.
#[hook]
pub fn use_viewport() -> Viewport {
    /// Rows are drawn in steps of this many, so that most scroll events draw nothing.
    const STEP: usize = 8;
    let scroller = use_node_ref();
    let seen = use_state_eq(|| (0..6 * STEP, 0));
    let setter = seen.setter();
    use_effect_with(scroller.clone(), move |scroller| {
        let watch = |element: Element| {
            let watched = element.clone();
            let measure = Rc::new(move || {
                let step_at = |pixels: i32| pixels.max(0) as usize / ROW_HEIGHT / STEP;
                let (top, bottom) = (watched.scroll_top(), watched.scroll_top() + watched.client_height());
                setter
                    .set((step_at(top).saturating_sub(1) * STEP..(step_at(bottom) + 2) * STEP, watched.scroll_left()));
            });
            let on_scroll = measure.clone();
            let listener = EventListener::new(&element, "scroll", move |_| on_scroll());
            let on_resize = Closure::<dyn Fn()>::new(move || measure());
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
            observer.observe(&element);
            (observer, on_resize, listener)
        };
        let watching = scroller.cast::<Element>().map(watch);
        move || watching.into_iter().for_each(|(observer, ..)| observer.disconnect())
    });
    Viewport { scroller, rows: seen.0.clone(), scrolled_left: seen.1 }
}
