//! Keeps the two columns up with the text. Several workers share a large source.

use crate::hooks::Reply;
use crate::workers::{self, Ticket};
use gloo::timers::callback::Timeout;
use std::cell::RefCell;
use std::rc::Rc;
use wavelens_protocol::listing::Comparison;
use wavelens_protocol::query::{Compare, Rehearse};
use wavelens_protocol::state::Job;
use wavelens_protocol::update::{Ledger, Share};
use yew::prelude::*;

type Answered = Option<(Job, Result<Rc<Comparison>, String>)>;

#[derive(Default)]
struct Board {
    wanted: Option<(Job, Vec<Ticket>)>,
    /// The numbers of the last job that was asked about, and of the last that was shown.
    asked: u32,
    shown: u32,
    ledgers: [Ledger; workers::MOST_LANES],
    show: Option<UseStateSetter<Answered>>,
}

thread_local! {
    static BOARD: RefCell<Board> = RefCell::default();
}

/// Starts on a job at once, so that the workers compile while the page draws the keystroke.
pub fn want(job: &Job) {
    let Some(number) = BOARD.with_borrow_mut(|board| {
        board.wanted.as_ref().is_none_or(|(wanted, _)| wanted != job).then(|| {
            (board.wanted, board.asked) = (None, board.asked + 1);
            board.asked
        })
    }) else {
        return;
    };
    let count = workers::lanes_for(&job.source);
    let shares = Rc::new(RefCell::new(vec![None; count]));
    let ask = |lane: usize| {
        let (shares, asked) = (shares.clone(), job.clone());
        let share = Share { index: lane as u32, count: count as u32 };
        workers::ask(lane, Compare { job: job.clone(), share }, move |update| {
            let unpack = |update| BOARD.with_borrow_mut(|board| board.ledgers[lane].unpack(update));
            shares.borrow_mut()[lane] = Some(update.and_then(|update| unpack(update).ok_or_else(workers::unreadable)));
            if shares.borrow().iter().all(Option::is_some) {
                let whole = shares.take().into_iter().flatten().reduce(|all, next| Ok(all?.followed_by(next?)));
                show(number, whole.map(|whole| (asked, whole.map(Rc::new))));
            }
        })
    };
    let tickets = (0..count).map(ask).collect();
    BOARD.with_borrow_mut(|board| board.wanted = Some((job.clone(), tickets)));
}

/// A job in several shares may finish after a later job in one.
fn show(number: u32, answered: Answered) {
    let setter = BOARD.with_borrow_mut(|board| {
        board.shown = board.shown.max(number);
        board.show.clone().filter(|_| board.shown == number)
    });
    setter.inspect(|setter| setter.set(answered));
}

#[hook]
pub fn use_comparison(job: &Job) -> Reply<Job, Comparison> {
    let last = use_state(|| None);
    BOARD.with_borrow_mut(|board| board.show = Some(last.setter()));
    use_effect_with(job.clone(), want);
    Reply::new((*last).clone(), Some(job))
}

/// Warms the compiler up in the background. All workers share its machine code.
pub fn rehearse() {
    rehearse_from(0, BOARD.with_borrow(|board| board.asked));
}

/// It rests while the user types, who on two cores would feel it.
fn rehearse_from(round: u32, asked: u32) {
    let now = BOARD.with_borrow(|board| board.asked);
    if now != asked {
        return drop(Timeout::new(1000, move || rehearse_from(round, now)).forget());
    }
    workers::command(Rehearse { round }, move |has_more| {
        if has_more == Ok(true) {
            rehearse_from(round + 1, asked);
        }
    });
}
