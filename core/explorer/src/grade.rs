//! Grades an answer to a lesson's exercise, with the checker that every listing gets.

use crate::Explorer;
use wavelens_protocol::content::Lesson;
use wavelens_protocol::listing::{Comparison, Kind, Severity};
use wavelens_protocol::state::{Job, Side};
use wavelens_protocol::views::{Grade, Grading};

fn lines_of(comparison: &Comparison, wanted: fn(Kind) -> bool) -> Vec<&str> {
    let functions = comparison.functions.iter().flat_map(|functions| functions.iter());
    let lines = functions.flat_map(|function| &function.listing(Side::A).lines);
    lines.filter(|line| wanted(line.kind)).map(|line| line.text.as_str()).collect()
}

impl Explorer {
    /// The answer is judged on the exercise's own target, whatever the columns show.
    pub fn grade(&mut self, lesson: &str, answer: &str) -> Option<Grading> {
        let lesson = Lesson::named(lesson)?;
        let job = lesson.exercise_state().job;
        let [given, solution] = [answer, lesson.section("Solution").code]
            .map(|text| self.compare(&Job { source: text.into(), ..job.clone() }));
        let is_work = |kind| kind == Kind::Work;
        let is_cost = |kind| matches!(kind, Kind::Nop | Kind::Priority);
        let has = |severity| given.problems.iter().any(|problem| problem.severity == severity);
        let grade = if lines_of(&given, is_work) != lines_of(&solution, is_work)
            || given.problems.iter().any(|problem| problem.rule.is_empty())
        {
            Grade::Altered
        } else if has(Severity::Error) {
            Grade::Missing
        } else if has(Severity::Warning) || lines_of(&given, is_cost).len() > lines_of(&solution, is_cost).len() {
            Grade::Stronger
        } else {
            Grade::Minimal
        };
        Some(Grading { grade, problems: given.problems })
    }
}
