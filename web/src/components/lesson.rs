//! A lesson's text and exercise, above the editor.

use super::widgets::button;
use super::{inline, prose};
use crate::hooks::use_query;
use crate::model::{Action, StoreProps};
use wavelens_protocol::content::{LESSONS, Lesson};
use wavelens_protocol::query::GradeAnswer;
use wavelens_protocol::views::{Grade, Grading};
use yew::prelude::*;

fn verdict(grading: &Grading) -> Html {
    let (class, word, meaning) = match grading.grade {
        Grade::Altered => (
            "missing",
            "Changed.",
            "Keep the exercise's own instructions; add or change only waits, nops and priorities.",
        ),
        Grade::Missing => ("missing", "Missing.", "The code is not yet safe."),
        Grade::Stronger => ("stronger", "Stronger than needed.", "It is safe, but it waits more than it must."),
        Grade::Minimal => ("minimal", "Minimal.", "It is safe, and waits no more than it must."),
    };
    html! { <p class={classes!("grade", class)}><b>{ word }</b>{ " " }{ meaning }</p> }
}

#[component]
pub fn LessonPanel(StoreProps { store }: &StoreProps) -> Html {
    let position = LESSONS.iter().position(|lesson| Some(lesson.name) == store.state.lesson.as_deref());
    let exercise = store.state.exercise;
    let answering = position.filter(|_| exercise).map(|index| LESSONS[index].name.to_owned());
    let grading = use_query(answering.map(|lesson| GradeAnswer { lesson, job: store.job() }));
    let Some(index) = position else { return Html::default() };
    let lesson = &LESSONS[index];
    let open = |label: &str, lesson: Option<&'static Lesson>| {
        lesson.map(|lesson| button(label, store.on(move |_| Action::Open(lesson.state()))))
    };
    let close = store.adjust(|state| (state.lesson, state.exercise) = (None, false));
    let solution = lesson.section("Solution");
    html! {
        <article class="lesson" aria-label="Lesson">
            <div class="bar" key="bar">
                <span class="quiet">{ format!("Lesson {} of {}", index + 1, LESSONS.len()) }</span>
                { open("Previous", LESSONS.get(index.wrapping_sub(1))) }
                { open("Next", LESSONS.get(index + 1)) }
                { button("Close", close) }
            </div>
            <div class="text" tabindex="0" key={format!("{index} {exercise}")}>
                <h2>{ if exercise { "Exercise: " } else { "" } }{ lesson.title() }</h2>
                if exercise {
                    <p>{ inline(lesson.section("Exercise").text) }</p>
                    <div role="status">{ grading.answer().and_then(|grading| (**grading).as_ref()).map(verdict) }</div>
                    <details>
                        <summary>{ "Solution" }</summary>
                        { prose(solution.text) }
                        <pre>{ solution.code }</pre>
                    </details>
                    { open("Back to the lesson", Some(lesson)) }
                } else {
                    { prose(lesson.text()) }
                    <button type="button" class="primary" onclick={store.on(|_| Action::Open(lesson.exercise_state()))}>
                        { "Try the exercise" }
                    </button>
                }
            </div>
        </article>
    }
}
