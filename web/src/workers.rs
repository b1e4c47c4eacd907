//! Quick workers answer keystrokes, and slow ones whatever may take long. There is one of each until a source is large
//! enough to share. One that crashes or hangs is replaced.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Function, Uint8Array};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;

use wavelens_protocol::query::{self, Query, Request};
use web_sys::{MessageEvent, Worker};

/// Of each kind.
pub const MOST_LANES: usize = 4;
/// With less source than this for each, a further worker costs more than it saves.
const BYTES_PER_LANE: usize = 16 << 10;

const PATIENCE_SECONDS: u32 = 30;
/// Slow work that nobody waits for any more is stopped after this long, if other work is waiting.
const ABANDONED_MILLISECONDS: f64 = 1000.0;

/// Dropping it withdraws a request that has not been started.
pub struct Ticket(#[expect(dead_code, reason = "held to keep the request wanted")] Rc<()>);

struct Task {
    request: Vec<u8>,
    /// `None` for a request that can't be withdrawn.
    ticket: Option<Weak<()>>,
    deliver: Box<dyn FnOnce(Result<Vec<u8>, String>)>,
}

impl Task {
    fn is_wanted(&self) -> bool {
        self.ticket.as_ref().is_none_or(|ticket| ticket.strong_count() > 0)
    }
}

struct Running {
    task: Task,
    since: f64,
    _watchdog: Timeout,
}

struct Spawned {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Spawned {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

#[derive(Default)]
struct Lane {
    spawned: Option<Spawned>,
    running: Option<Running>,
    waiting: VecDeque<Task>,
}

#[derive(Default)]
struct Pool {
    spawn: Option<Function>,
    /// The quick ones, then the slow ones.
    lanes: [Lane; 2 * MOST_LANES],
}

thread_local! {
    static POOL: RefCell<Pool> = RefCell::default();
}

pub fn start(spawn: Function) {
    POOL.with_borrow_mut(|pool| pool.spawn = Some(spawn));
}

/// How many workers should share the work on a source.
pub fn lanes_for(source: &str) -> usize {
    let cores = gloo::utils::window().navigator().hardware_concurrency() as usize;
    (source.len() / BYTES_PER_LANE).min(cores).clamp(1, MOST_LANES)
}

/// Asks, for as long as the ticket is kept. An error is a crash or a hang, in words for the user.
pub fn ask<Q: Query>(lane: usize, query: Q, then: impl FnOnce(Result<Q::Answer, String>) + 'static) -> Ticket {
    let ticket = Rc::new(());
    submit(lane, query, Some(Rc::downgrade(&ticket)), then);
    Ticket(ticket)
}

/// Asks on behalf of a click, which is never withdrawn.
pub fn command<Q: Query>(query: Q, then: impl FnOnce(Result<Q::Answer, String>) + 'static) {
    submit(0, query, None, then);
}

fn submit<Q: Query>(
    lane: usize,
    query: Q,
    ticket: Option<Weak<()>>,
    then: impl FnOnce(Result<Q::Answer, String>) + 'static,
) {
    let decode = |bytes: Vec<u8>| query::decode(&bytes).ok_or_else(unreadable);
    let deliver = Box::new(move |answer: Result<Vec<u8>, String>| then(answer.and_then(decode)));
    enqueue(
        usize::from(Q::SLOW) * MOST_LANES + lane,
        Task { request: query::encode::<Request>(&query.into()), ticket, deliver },
    );
}

fn enqueue(index: usize, task: Task) {
    POOL.with_borrow_mut(|pool| {
        let lane = &mut pool.lanes[index];
        let abandoned = |running: &Running| {
            !running.task.is_wanted() && js_sys::Date::now() - running.since > ABANDONED_MILLISECONDS
        };
        // A quick worker is left to finish, since its cache makes the next keystroke cheap.
        if index >= MOST_LANES && lane.running.as_ref().is_some_and(abandoned) {
            (lane.spawned, lane.running) = (None, None);
        }
        lane.waiting.retain(Task::is_wanted);
        lane.waiting.push_back(task);
    });
    advance(index);
}

fn stopped(why: &str) -> String {
    format!("The compiler stopped and was restarted: {why}. Your text is safe.")
}

pub fn unreadable() -> String {
    stopped("its answer was unreadable")
}

fn listen(index: usize, worker: Worker) -> Spawned {
    let answered = EventListener::new(&worker, "message", move |event| {
        let data = event.unchecked_ref::<MessageEvent>().data();
        finish(index, data.as_string().map_or_else(|| Ok(Uint8Array::from(data).to_vec()), |why| Err(stopped(&why))));
    });
    let failed = EventListener::new(&worker, "error", move |_| finish(index, Err(stopped("its worker failed"))));
    Spawned { worker, _listeners: [answered, failed] }
}

/// Starts the lane's next task, if it is idle.
fn advance(index: usize) {
    let refusal = POOL.with_borrow_mut(|Pool { spawn, lanes }| {
        let (lane, spawn) = (&mut lanes[index], spawn.as_ref()?);
        if lane.running.is_some() {
            return None;
        }
        lane.waiting.retain(Task::is_wanted);
        let task = lane.waiting.pop_front()?;
        let start = || spawn.call0(&JsValue::NULL).map(|worker| listen(index, worker.unchecked_into()));
        let spawned = lane.spawned.take().map_or_else(start, Ok);
        let send = |spawned| lane.spawned.insert(spawned).worker.post_message(&Uint8Array::from(&*task.request));
        let sent = spawned.and_then(send).map_err(|_| "This browser can't start the compiler's worker.".to_owned());
        let hung = move || finish(index, Err(stopped(&format!("it gave no answer in {PATIENCE_SECONDS} seconds"))));
        let watchdog = Timeout::new(PATIENCE_SECONDS * 1000, hung);
        lane.running = Some(Running { task, since: js_sys::Date::now(), _watchdog: watchdog });
        sent.err()
    });
    if let Some(why) = refusal {
        finish(index, Err(why));
    }
}

fn finish(index: usize, answer: Result<Vec<u8>, String>) {
    let running = POOL.with_borrow_mut(|pool| {
        let lane = &mut pool.lanes[index];
        if answer.is_err() {
            lane.spawned = None;
        }
        lane.running.take()
    });
    advance(index);
    if let Some(running) = running {
        (running.task.deliver)(answer);
    }
}
