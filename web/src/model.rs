//! The page's one reducer.

use crate::browser;
use crate::drafts::{Draft, Keeper};
use std::rc::Rc;
use wavelens_protocol::content::EXAMPLES;
use wavelens_protocol::link;
use wavelens_protocol::state::{Job, Place, Side, State, View};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    /// It stays until it is dismissed.
    pub is_problem: bool,
}

#[derive(Clone)]
pub struct Model {
    pub state: State,
    /// The source differs from what was opened, so it is kept as a draft.
    typed: bool,
    /// The address still describes the state.
    pristine: bool,
    keeper: Keeper,
    /// The state has changed, and waits for [`Action::Keep`]. Storing it on each keystroke would hold up the result.
    pub is_unkept: bool,
    /// The last attempt to store a draft worked.
    is_safe: bool,
    pub notice: Option<Notice>,
    pub rule_search: String,
    /// The column and function that the timeline, the pipeline and the graph show.
    pub subject: (Side, u32),
}

pub enum Action {
    /// Shows something else. The draft that was being written stays stored.
    Open(State),
    OpenLink(String),
    /// Text that exists nowhere else, such as a file's, becomes a draft at once.
    Import(State),
    Resume(Draft),
    Type(Rc<str>),
    /// A worker's new version of the text, which must not replace what was typed in the meantime.
    Rewrite {
        before: Rc<str>,
        after: String,
    },
    /// Changes what is compiled, after which places in the old listings mean nothing.
    Rejob(Box<dyn FnOnce(&mut Job)>),
    Adjust(Box<dyn FnOnce(&mut State)>),
    Select(Option<Place>),
    Subject(Side, u32),
    SearchRules(String),
    Tell(String),
    Complain(String),
    Dismiss,
    /// Stores the state, if that was put off.
    Keep,
}

impl Model {
    /// A link wins over the tab's own state, which wins over the newest draft.
    fn initial() -> Self {
        let mut model = Self {
            state: EXAMPLES[0].state(),
            typed: false,
            pristine: true,
            keeper: Keeper::default(),
            is_unkept: false,
            is_safe: true,
            notice: None,
            rule_search: String::new(),
            subject: (Side::B, 0),
        };
        let (own, fragment) = (Draft::of_tab(), browser::fragment());
        // A reload may still carry the address that the tab had before its last keystroke.
        let is_outdated =
            own.is_some() && browser::was_reloaded() && !link::decode(&fragment).is_ok_and(|state| state.embed);
        if let Some(own) = own {
            model.apply(Action::Resume(own));
        } else if let Some(newest) = Draft::all().into_iter().next() {
            model.apply(Action::Open(newest.state));
        }
        if !fragment.is_empty() && !is_outdated {
            model.apply(Action::OpenLink(fragment));
        }
        model.keep();
        model
    }

    fn keep(&mut self) {
        self.is_unkept = false;
        if self.state.embed {
            // A frame in someone else's page may have no storage, and should leave no drafts.
            if !self.pristine
                && let Ok(fragment) = link::encode(&self.state)
            {
                browser::set_fragment(&fragment);
            }
            return;
        }
        let is_safe = self.keeper.save(&self.state, self.typed);
        if std::mem::replace(&mut self.is_safe, is_safe) && !is_safe {
            let advice = "This text could not be saved as a draft: the browser's storage is full or blocked. \
                          Delete old drafts under File, or copy the text before you leave.";
            self.apply(Action::Complain(advice.into()));
        }
        if !self.pristine {
            browser::set_fragment("");
        }
    }

    fn open(&mut self, state: State, keeper: Keeper, typed: bool) {
        self.subject = state.selected.map_or((Side::B, 0), |place| (place.side, place.function));
        (self.state, self.keeper, self.typed, self.notice) = (state, keeper, typed, None);
    }

    fn apply(&mut self, action: Action) {
        self.pristine &= matches!(action, Action::Tell(_) | Action::Complain(_) | Action::Dismiss | Action::Keep);
        match action {
            Action::Open(state) => self.open(state, Keeper::default(), false),
            Action::Import(state) => self.open(state, Keeper::default(), true),
            Action::Resume(draft) => self.open(draft.state.clone(), Keeper::of(&draft), false),
            Action::OpenLink(fragment) => {
                match link::decode(&fragment) {
                    Ok(state) if state.job.source == self.state.job.source => (self.state, self.notice) = (state, None),
                    Ok(state) => self.apply(Action::Open(state)),
                    Err(why) => self.apply(Action::Complain(format!("Not opened: {why}. Your text is untouched."))),
                }
                self.subject = self.state.selected.map_or(self.subject, |place| (place.side, place.function));
                self.pristine = true;
            }
            Action::Type(source) => {
                self.apply(Action::Rejob(Box::new(|job| job.source = source)));
                self.typed = true;
            }
            Action::Rewrite { before, after } if before == self.state.job.source => {
                self.apply(Action::Type(after.into()))
            }
            Action::Rewrite { .. } => self.apply(Action::Complain("The text changed meanwhile. Try again.".into())),
            Action::Rejob(change) => {
                change(&mut self.state.job);
                self.state.job.off.clear();
                self.state.selected = None;
            }
            Action::Adjust(change) => change(&mut self.state),
            Action::Select(place) => {
                self.state.selected = place;
                self.subject = place.map_or(self.subject, |place| (place.side, place.function));
            }
            Action::Subject(side, function) => self.subject = (side, function),
            Action::SearchRules(text) => (self.rule_search, self.state.view) = (text, View::Rules),
            Action::Tell(text) => self.notice = Some(Notice { text, is_problem: false }),
            Action::Complain(text) => self.notice = Some(Notice { text, is_problem: true }),
            Action::Dismiss => self.notice = None,
            Action::Keep => {}
        }
    }
}

struct Current(Rc<Model>);

impl Reducible for Current {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut model = Model::clone(&self.0);
        // Every other action may replace the text, which must be safe by then.
        let may_wait = matches!(action, Action::Type(_) | Action::Rejob(_) | Action::Adjust(_) | Action::Select(_));
        if model.is_unkept && !may_wait {
            model.keep();
        }
        model.apply(action);
        if model.state.job != self.0.state.job {
            crate::comparing::want(&model.state.job);
        }
        if model.state != self.0.state || model.pristine != self.0.pristine {
            // An address that is out of date must change at once, since a reload would come back to it.
            model.is_unkept = may_wait && !self.0.pristine && !model.state.embed;
            if !model.is_unkept {
                model.keep();
            }
        }
        Rc::new(Self(Rc::new(model)))
    }
}

/// The model as it was at one render, with short ways to make callbacks that change it.
#[derive(Clone)]
pub struct Store {
    model: Rc<Model>,
    dispatcher: UseReducerDispatcher<Current>,
}

#[hook]
pub fn use_store() -> Store {
    let current = use_reducer(|| Current(Rc::new(Model::initial())));
    Store { model: current.0.clone(), dispatcher: current.dispatcher() }
}

/// The store for components that don't read the source, so that a keystroke alone does not draw them again.
#[hook]
pub fn use_without_source(store: &Store) -> Store {
    let state = State { job: Job { source: "".into(), ..store.job() }, ..store.state.clone() };
    Store::clone(&use_memo((state, store.rule_search.clone(), store.subject), |_| store.clone()))
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.model, &other.model)
    }
}

impl std::ops::Deref for Store {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

impl Store {
    pub fn job(&self) -> Job {
        self.state.job.clone()
    }

    pub fn send(&self, action: Action) {
        self.dispatcher.dispatch(action);
    }

    pub fn on<E>(&self, action: impl Fn(E) -> Action + 'static) -> Callback<E> {
        let dispatcher = self.dispatcher.clone();
        Callback::from(move |event| dispatcher.dispatch(action(event)))
    }

    pub fn adjust<E>(&self, change: impl FnOnce(&mut State) + Clone + 'static) -> Callback<E> {
        self.on(move |_| Action::Adjust(Box::new(change.clone())))
    }

    pub fn rejob<E>(&self, change: impl FnOnce(&mut Job) + Clone + 'static) -> Callback<E> {
        self.on(move |_| Action::Rejob(Box::new(change.clone())))
    }

    pub fn select<E>(&self, place: Place) -> Callback<E> {
        self.on(move |_| Action::Select(Some(place)))
    }
}

pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|known| *known == item) {
        Some(index) => drop(list.remove(index)),
        None => list.push(item),
    }
}

#[derive(Properties, PartialEq)]
pub struct StoreProps {
    pub store: Store,
}
