//! The wave's counters, priority, stalls and hazard windows, with one column for each instruction.

use wavelens_protocol::views::Run;
use yew::prelude::*;

/// A longer run shows this many steps, around the cursor.
const MOST_STEPS: usize = 48;

struct Lane {
    name: String,
    class: &'static str,
    values: Vec<u32>,
    /// Whether the values are worth printing.
    numbered: bool,
}

fn lanes(run: &Run, steps: std::ops::Range<usize>) -> Vec<Lane> {
    let lane = |name: &str, class, numbered, value: &dyn Fn(u32) -> u32| Lane {
        name: name.into(),
        class,
        values: steps.clone().map(|step| value(step as u32)).collect(),
        numbered,
    };
    let mut lanes = Vec::new();
    for counter in &run.counters {
        let depth = |step| counter.operations.iter().filter(|steps| steps.contains(&step)).count() as u32;
        lanes.push(lane(&counter.name, "wait", true, &depth));
    }
    if run.steps.iter().any(|step| step.priority > 0) {
        lanes.push(lane("priority", "priority", true, &|step| run.steps[step as usize].priority.into()));
    }
    lanes.push(lane("stall", "hint", true, &|step| run.steps[step as usize].stall));
    for (name, class, violated) in [("hazard window", "nop", false), ("violated", "fault", true)] {
        let windows = || run.windows.iter().filter(|window| window.violated == violated);
        if windows().next().is_some() {
            lanes.push(lane(name, class, false, &|step| windows().any(|window| window.steps.contains(&step)).into()));
        }
    }
    lanes
}

pub fn chart(run: &Run, at: usize, seek: &Callback<usize>) -> Html {
    let first = (at / (MOST_STEPS / 2) * (MOST_STEPS / 2)).saturating_sub(MOST_STEPS / 4);
    let first = first.min(run.steps.len().saturating_sub(MOST_STEPS));
    let steps = first..run.steps.len().min(first + MOST_STEPS);
    let lanes = lanes(run, steps.clone());
    let column = |step: usize| {
        let bar = |lane: &Lane| {
            let (value, most) = (lane.values[step - first], lane.values.iter().copied().fold(1, u32::max));
            let label = (lane.numbered && value > 0 && (steps.len() < 24 || value < 100)).then_some(value);
            html!(<div class={lane.class} ~style={format!("--share:{}%", (value * 100).div_ceil(most))}>{ label }</div>)
        };
        html! {
            <div class={classes!("moment", (step == at).then_some("now"))} onclick={seek.reform(move |_| step)}>
                { for lanes.iter().map(bar) }
            </div>
        }
    };
    html! {
        <div class="chart" role="img" aria-label="Counters, priority, stalls and hazard windows at each instruction">
            <div class="names">{ for lanes.iter().map(|lane| html!(<div>{ &lane.name }</div>)) }</div>
            { for steps.clone().map(column) }
        </div>
    }
}
