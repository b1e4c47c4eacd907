//! The facade, asked as the page asks it.

mod comparing;
mod hostile;
mod lessons;
mod limits;
mod sharing;
mod views;

use wavelens_explorer::Explorer;
use wavelens_explorer::protocol::content::Example;
use wavelens_explorer::protocol::listing::{Comparison, Line};
use wavelens_explorer::protocol::query::{self, Compare, Query, Request};
use wavelens_explorer::protocol::state::{Job, Side};
use wavelens_explorer::protocol::update::{Ledger, Share};

fn ask<Q: Query>(question: Q) -> Q::Answer {
    query::decode(&Explorer::default().answer_bytes(&query::encode::<Request>(&question.into()))).unwrap()
}

fn compare(job: Job) -> Comparison {
    Ledger::default().unpack(ask(Compare { job, share: Share::WHOLE })).unwrap()
}

fn example(name: &str) -> Job {
    Example::named(name).unwrap().state().job
}

fn lines(comparison: &Comparison, side: Side) -> Vec<Line> {
    let functions = comparison.functions.as_ref().unwrap_or_else(|| panic!("{:?}", comparison.problems));
    functions.iter().flat_map(|function| function.listing(side).lines.clone()).collect()
}
