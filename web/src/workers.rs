//! Two workers: one answers keystrokes, the other whatever may take long. One that crashes or hangs is replaced.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Promise, Uint8Array};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use wavelens_protocol::query::{self, Query, Request};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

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
    url: String,
    /// `None` while it downloads.
    module: Option<Result<JsValue, String>>,
    /// Quick, then slow.
    lanes: [Lane; 2],
}

thread_local! {
    static POOL: RefCell<Pool> = RefCell::default();
}

pub fn start(compiler: Promise, url: String) {
    spawn_local(async move {
        let module = JsFuture::from(compiler).await;
        let module = module.map_err(|_| "The compiler could not be loaded. Try reloading the page.".to_owned());
        POOL.with_borrow_mut(|pool| (pool.url, pool.module) = (url, Some(module)));
        advance(0);
        advance(1);
    });
}

/// Asks, for as long as the ticket is kept. An error is a crash or a hang, in words for the user.
pub fn ask<Q: Query>(query: Q, then: impl FnOnce(Result<Q::Answer, String>) + 'static) -> Ticket {
    let ticket = Rc::new(());
    submit(query, Some(Rc::downgrade(&ticket)), then);
    Ticket(ticket)
}

/// Asks on behalf of a click, which is never withdrawn.
pub fn command<Q: Query>(query: Q, then: impl FnOnce(Result<Q::Answer, String>) + 'static) {
    submit(query, None, then);
}

fn submit<Q: Query>(query: Q, ticket: Option<Weak<()>>, then: impl FnOnce(Result<Q::Answer, String>) + 'static) {
    let decode = |bytes: Vec<u8>| query::decode(&bytes).ok_or_else(|| stopped("its answer was unreadable"));
    let deliver = Box::new(move |answer: Result<Vec<u8>, String>| then(answer.and_then(decode)));
    enqueue(usize::from(Q::SLOW), Task { request: query::encode::<Request>(&query.into()), ticket, deliver });
}

fn enqueue(index: usize, task: Task) {
    POOL.with_borrow_mut(|pool| {
        let lane = &mut pool.lanes[index];
        let abandoned = |running: &Running| {
            !running.task.is_wanted() && js_sys::Date::now() - running.since > ABANDONED_MILLISECONDS
        };
        // The quick worker is left to finish, since its cache makes the next keystroke cheap.
        if index == 1 && lane.running.as_ref().is_some_and(abandoned) {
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

fn spawn(index: usize, url: &str, module: &JsValue) -> Result<Spawned, JsValue> {
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let worker = Worker::new_with_options(url, &options)?;
    worker.post_message(module)?;
    let answered = EventListener::new(&worker, "message", move |event| {
        let data = event.unchecked_ref::<MessageEvent>().data();
        finish(index, data.as_string().map_or_else(|| Ok(Uint8Array::from(data).to_vec()), |why| Err(stopped(&why))));
    });
    let failed = EventListener::new(&worker, "error", move |_| finish(index, Err(stopped("its worker failed"))));
    Ok(Spawned { worker, _listeners: [answered, failed] })
}

/// Starts the lane's next task, if it is idle.
fn advance(index: usize) {
    let refusal = POOL.with_borrow_mut(|Pool { url, module, lanes }| {
        let (lane, module) = (&mut lanes[index], module.as_ref()?);
        if lane.running.is_some() {
            return None;
        }
        lane.waiting.retain(Task::is_wanted);
        let task = lane.waiting.pop_front()?;
        let sent = module.as_ref().map_err(Clone::clone).and_then(|module| {
            let spawned = lane.spawned.take().map_or_else(|| spawn(index, url, module), Ok);
            let send = |spawned| lane.spawned.insert(spawned).worker.post_message(&Uint8Array::from(&*task.request));
            spawned.and_then(send).map_err(|_| "This browser can't start the compiler's worker.".to_owned())
        });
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
