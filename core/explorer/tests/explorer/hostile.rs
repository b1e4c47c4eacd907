//! Seeded damage to sources. Whatever comes, the answer is a result or a message.

use crate::{ask, compare, example};
use wavelens_explorer::protocol::content::EXAMPLES;

use wavelens_explorer::protocol::query::{Pipeline, Simulate};
use wavelens_explorer::protocol::state::{Column, Job, Place, Side};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// Deletes a short stretch, or copies one to another place.
    fn damage(&mut self, text: &str) -> String {
        let mut chars: Vec<_> = text.chars().collect();
        let (from, to) = (self.below(chars.len()), self.below(chars.len()));
        let stretch = from..chars.len().min(from + 1 + self.below(12));
        match self.below(3) {
            0 => drop(chars.drain(stretch)),
            1 => drop(chars.splice(to..to, chars[stretch].to_vec())),
            _ => chars[to] = ['(', '\'', '!', '%', 'é', '9', '\n', '&'][self.below(8)],
        }
        chars.into_iter().collect()
    }
}

#[test]
fn damaged_sources_give_listings_or_a_problem_in_the_text() {
    let mut random = Random(2);
    for example in EXAMPLES {
        for _ in 0..25 {
            let job = example.state().job;
            let source = random.damage(&job.source);
            let comparison = compare(Job { source: source.as_str().into(), ..job });
            assert!(comparison.functions.is_some() || !comparison.problems.is_empty(), "{source}");
            assert!(
                comparison.problems.iter().all(|problem| problem.line as usize <= source.lines().count() + 1),
                "{source}"
            );
        }
    }
}

#[test]
fn a_link_may_name_what_is_not_there() {
    let nowhere = Place { side: Side::A, function: 0, line: u32::MAX };
    let job = Job { off: vec![nowhere], columns: [Column::new("gfx1100"), Column::new("<gfx>")], ..example("export") };
    assert!(compare(job.clone()).notes[1][0].contains("<gfx>"));
    assert!(ask(Simulate { job: job.clone(), side: Side::B, function: 0 }).is_err());
    assert!(ask(Pipeline { job, side: Side::A, function: 9 }).is_err());
}
