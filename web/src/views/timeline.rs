//! One simulated wave, step by step.

use super::subject::{pickers, subject};
use super::timeline_chart::chart;
use super::{ViewProps, line_classes};
use crate::app::Shown;
use crate::browser::input_of;
use crate::components::inline;
use crate::components::widgets::terms;
use crate::hooks::{ROW_HEIGHT, empty, use_query, use_viewport};
use gloo::timers::callback::Timeout;
use std::rc::Rc;
use wavelens_protocol::listing::{Term, line_at};
use wavelens_protocol::query::Simulate;
use wavelens_protocol::views::{Counter, Run};
use yew::prelude::*;

const PLAY_MILLISECONDS: u32 = 450;
const SHOWN_REGISTERS: usize = 12;

#[derive(Properties, PartialEq)]
struct PlayerProps {
    run: Rc<Result<Run, String>>,
    shown: Shown,
    children: Html,
}

/// The registers that were written most recently, up to this step.
fn registers(run: &Run, at: usize) -> Vec<Term> {
    let mut latest = Vec::<Term>::new();
    let is_loading = |step: u32| {
        let mut operations = run.counters.iter().flat_map(|counter| &counter.operations);
        operations.any(|steps| steps.start == step && steps.contains(&(at as u32)))
    };
    for (step, write) in (0..=at).rev().flat_map(|step| run.steps[step].writes.iter().map(move |write| (step, write))) {
        if latest.len() == SHOWN_REGISTERS {
            break;
        } else if latest.iter().all(|known| known.name != write.name) {
            latest.push(if is_loading(step as u32) {
                Term::new(&write.name, "still being loaded")
            } else {
                write.clone()
            });
        }
    }
    latest
}

fn machine_state(run: &Run, shown: &Shown, at: usize) -> Html {
    let (step, now) = (&run.steps[at], at as u32);
    let text = |step: u32| line_at(&shown.functions, run.steps[step as usize].place).map(|line| line.text.clone());
    let queue = |counter: &Counter| {
        let pending: Vec<_> = counter.operations.iter().filter(|steps| steps.contains(&now)).collect();
        html! {
            <div class="queue">
                <h3>{ format!("{} = {}", counter.name, pending.len()) }</h3>
                <ol>{ for pending.iter().map(|steps| html!(<li><code>{ text(steps.start) }</code></li>)) }</ol>
            </div>
        }
    };
    let open = run.windows.iter().filter(|window| window.steps.contains(&now)).map(|window| {
        let state = if window.violated { "Violated window: " } else { "Open window: " };
        html!(<p class={classes!("outcome", window.violated.then_some("fault"))}>{ state }<code>{ &window.rule }</code></p>)
    });
    let stalled = if step.stall > 0 { format!(", after a stall of {}", step.stall) } else { String::new() };
    let written = registers(run, at);
    html! {
        <section class="machine" aria-label="State of the wave" tabindex="0">
            <h2>{ format!("Cycle {}{stalled}. Priority {}.", step.cycle, step.priority) }</h2>
            { for open }
            { for run.counters.iter().map(queue) }
            if !written.is_empty() { <h3>{ "Registers, in the first lane" }</h3>{ terms(&written) } }
            <p class="quiet">{ inline(&run.launch) }{ " Cycle counts are a model, not a measurement." }</p>
        </section>
    }
}

#[component]
fn Player(PlayerProps { run, shown, children }: &PlayerProps) -> Html {
    let (cursor, playing, viewport) = (use_state_eq(|| 0), use_state_eq(|| false), use_viewport());
    let whole = run.as_ref().as_ref().ok();
    let last = whole.map_or(0, |run| run.steps.len().saturating_sub(1));
    let at = (*cursor).min(last);
    let (seek, play) = (cursor.setter(), playing.setter());
    let violated = whole.and_then(|run| run.windows.iter().find(|window| window.violated));
    let opening = if whole.is_some_and(|run| run.stale_read) {
        last
    } else {
        violated.map_or(0, |window| window.steps.end as usize - 1)
    };
    use_effect_with(run.clone(), {
        let seek = seek.clone();
        move |_| seek.set(opening)
    });
    use_effect_with((at, *playing), {
        let (seek, play, viewport) = (seek.clone(), play.clone(), viewport.clone());
        move |&(at, playing)| {
            viewport.reveal(at);
            play.set(playing && at < last);
            let timer = playing.then(|| Timeout::new(PLAY_MILLISECONDS, move || seek.set(at + 1)));
            move || drop(timer)
        }
    });
    let Some(run) = whole else { return Html::default() };
    let stop_at = {
        let (seek, play) = (seek.clone(), play.clone());
        Callback::from(move |step: usize| {
            play.set(false);
            seek.set(step.min(last));
        })
    };
    let is_playing = *playing;
    let toggle_play = move |_| {
        seek.set(if at == last { 0 } else { at });
        play.set(!is_playing);
    };
    let slide = stop_at.reform(|event: InputEvent| input_of(&event).value_as_number() as usize);
    let row = |index: usize| {
        let step = &run.steps[index];
        let line = line_at(&shown.functions, step.place);
        html! {
            <div key={index} class={classes!("step", line.map(line_classes))} aria-current={(index == at).then_some("step")}
                onclick={stop_at.reform(move |_| index)}>
                <span class="cycle">{ step.cycle }</span>
                <span class="code">{ line.map(|line| line.text.clone()) }</span>
                if step.stall > 0 { <span class="tag">{ format!("stall {}", step.stall) }</span> }
            </div>
        }
    };
    let rows = viewport.within(run.steps.len());
    html! {
        <>
            <div class="bar wraps">
                { children.clone() }
                <button type="button" onclick={stop_at.reform(move |_| at.saturating_sub(1))}>{ "Back" }</button>
                <button type="button" class="primary" onclick={toggle_play}>{ if is_playing { "Pause" } else { "Play" } }</button>
                <button type="button" onclick={stop_at.reform(move |_| at + 1)}>{ "Step" }</button>
                <input type="range" aria-label="Position" min="0" max={last.to_string()} value={at.to_string()} oninput={slide} />
                <span class="quiet">{ format!("{} of {}", at + 1, last + 1) }</span>
            </div>
            if let Some(finding) = &run.finding {
                <p class={classes!("banner", (!run.stale_read).then_some("calm"))}><span>{ inline(finding) }</span></p>
            } else if violated.is_some() {
                <p class="banner">{ "A hazard window is violated. What the hardware does then can't be simulated, so the values are those of a chip without the fault." }</p>
            }
            { chart(run, at, &stop_at) }
            <div class="halves fills">
                <div class="steps" ref={viewport.scroller.clone()} role="group" aria-label="Executed instructions" tabindex="0">
                    <div ~style={format!("height:{}px;padding-top:{}px", run.steps.len() * ROW_HEIGHT, rows.start * ROW_HEIGHT)}>
                        { for rows.map(row) }
                    </div>
                </div>
                { machine_state(run, shown, at) }
            </div>
        </>
    }
}

#[component]
pub fn Timeline(ViewProps { store, shown }: &ViewProps) -> Html {
    let (side, function) = subject(store, shown);
    let reply = use_query(Some(Simulate { job: shown.job.clone(), side, function }));
    let without = |why: &str| html!(<><div class="bar">{ pickers(store, shown) }</div>{ empty(why) }</>);
    reply.view(|run| match run.as_ref() {
        Err(why) => without(&format!("This can't be simulated: {why}")),
        Ok(Run { steps, finding, .. }) if steps.is_empty() => {
            without(finding.as_deref().unwrap_or("Nothing was executed."))
        }
        Ok(_) => html!(<Player run={run.clone()} shown={shown.clone()}>{ pickers(store, shown) }</Player>),
    })
}
