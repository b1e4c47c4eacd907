//! Workers that share a source, and send only what changed.

use crate::{compare, example};
use wavelens_explorer::Explorer;
use wavelens_explorer::protocol::listing::Comparison;
use wavelens_explorer::protocol::query::{self, Compare, Request};
use wavelens_explorer::protocol::state::{Column, Job, Place, Side};
use wavelens_explorer::protocol::update::{Ledger, Share};

/// Each worker, with the page's record of it.
struct Workers(Vec<(Explorer, Ledger)>);

impl Workers {
    fn new(count: usize) -> Self {
        Self((0..count).map(|_| Default::default()).collect())
    }

    /// The result, and the bytes that it took.
    fn compare(&mut self, job: &Job) -> (Comparison, usize) {
        let (count, mut sent) = (self.0.len() as u32, 0);
        let shares = self.0.iter_mut().zip(0..).map(|((explorer, ledger), index)| {
            let request = Request::from(Compare { job: job.clone(), share: Share { index, count } });
            let bytes = explorer.answer_bytes(&query::encode(&request));
            sent += bytes.len();
            ledger.unpack(query::decode(&bytes).unwrap()).unwrap()
        });
        (shares.reduce(Comparison::followed_by).unwrap(), sent)
    }
}

/// Each function calls the next, and one can't be compiled.
fn chain(last_value: u32) -> Job {
    let link = |n| format!("define i32 @f{n}(i32 %x) {{\n  %y = call i32 @f{}(i32 %x)\n  ret i32 %y\n}}\n", n + 1);
    let refused = &format!("define void @wide(i32{}) {{\n  ret void\n}}\n", ", i32".repeat(512));
    let last = format!("define i32 @f8(i32 %x) {{\n  ret i32 {last_value}\n}}\n");
    Job::new(&((0..8).map(link).collect::<String>() + refused + &last), "gfx1100", "gfx1201")
}

#[test]
fn shares_add_up_to_the_whole() {
    let off = Job { off: vec![Place { side: Side::A, function: 7, line: 0 }], ..chain(1) };
    let moved = Job { columns: [Column::new("gfx1100"), Column::new("nothing")], ..chain(1) };
    let broken = Job { source: "define".into(), ..chain(1) };
    let jobs = [chain(1), chain(2), broken, off, moved, example("mfma"), example("predicates"), chain(1)];
    for count in [1, 3, 20] {
        let mut workers = Workers::new(count);
        for job in &jobs {
            assert_eq!(workers.compare(job).0, compare(job.clone()), "{count} workers");
        }
    }
}

#[test]
fn an_edit_sends_only_its_function() {
    let mut workers = Workers::new(2);
    let [first, second] = [1, 2].map(|value| workers.compare(&chain(value)).1);
    assert!(second * 10 < first, "{second} of {first}");
}
