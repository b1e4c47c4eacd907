//! What each pass did to one function.

use super::ViewProps;
use super::subject::{pickers, subject};
use crate::components::widgets::checkbox;
use crate::hooks::{ROW_HEIGHT, empty, use_query, use_viewport};
use std::rc::Rc;
use wavelens_protocol::query::Pipeline;
use wavelens_protocol::views::{Mark, Stage};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
struct StageProps {
    stages: Rc<Result<Vec<Stage>, String>>,
    index: usize,
}

#[component]
fn StageDiff(StageProps { stages, index }: &StageProps) -> Html {
    let viewport = use_viewport();
    let revealing = viewport.clone();
    use_effect_with(*index, move |_| revealing.reveal(0));
    let lines = stages.iter().flatten().nth(*index).map_or(&[][..], |stage| &stage.lines);
    let line = |(mark, text): &(Mark, String)| {
        let (class, sign) = match mark {
            Mark::Kept => ("kept", "  "),
            Mark::Added => ("added", "+ "),
            Mark::Removed => ("removed", "− "),
            Mark::Gap => ("gap", "⋯ "),
        };
        html!(<div {class}>{ sign }{ text }</div>)
    };
    let rows = viewport.within(lines.len());
    html! {
        <div class="stage" ref={viewport.scroller.clone()} role="group" aria-label="Changes of the pass" tabindex="0">
            if lines.is_empty() { { empty("This pass changed nothing.") } }
            <div ~style={format!("height:{}px;padding-top:{}px", lines.len() * ROW_HEIGHT, rows.start * ROW_HEIGHT)}>
                { for lines[rows].iter().map(line) }
            </div>
        </div>
    }
}

#[component]
pub fn PipelineView(ViewProps { store, shown }: &ViewProps) -> Html {
    let (side, function) = subject(store, shown);
    let reply = use_query(Some(Pipeline { job: shown.job.clone(), side, function }));
    let (chosen, show_idle) = (use_state_eq(|| None), use_state_eq(|| false));
    let body = reply.view(|answer| {
        let stages = match answer.as_ref() {
            Ok(stages) => stages,
            Err(why) => return empty(why),
        };
        let last_change = stages.iter().rposition(|stage| !stage.lines.is_empty());
        let index = chosen.filter(|&index| index < stages.len()).or(last_change).unwrap_or(0);
        let pass = |(at, stage): (usize, &Stage)| {
            let choose = chosen.setter();
            html! {
                <button type="button" key={at} class="item" aria-current={(at == index).then_some("step")} onclick={move |_| choose.set(Some(at))}>
                    { &stage.pass }
                    <small>{ format!("+{} −{}", stage.count(Mark::Added), stage.count(Mark::Removed)) }</small>
                </button>
            }
        };
        let listed = stages.iter().enumerate().filter(|(_, stage)| *show_idle || !stage.lines.is_empty());
        html! {
            <div class="pipeline fills">
                <nav aria-label="Passes">{ for listed.map(pass) }</nav>
                <StageDiff stages={answer.clone()} {index} />
            </div>
        }
    });
    let (showing, show) = (*show_idle, show_idle.setter());
    html! {
        <>
            <div class="bar wraps">
                { pickers(store, shown) }
                <span class="spacer" />
                { checkbox("Passes that changed nothing", showing, Callback::from(move |_| show.set(!showing))) }
            </div>
            { body }
        </>
    }
}
