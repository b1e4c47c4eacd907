//! Simplifies a graph with local rules, users before the values that they use, until none applies.

use crate::dag::*;
use crate::legalize;

/// Steps per node after which the graph is left as it is, in case two rules undo each other.
const PATIENCE: usize = 48;

fn simplify(_: V) -> Option<V> {
    None
}

pub fn run<'d>(dag: &'d Dag<'d>) {
    let mut pending: Vec<Id> = dag.live().map(|v| v.id).collect();
    let mut is_pending = vec![true; dag.len() as usize];
    let mut steps = if dag.env.options.opt_level == 0 { 0 } else { PATIENCE * pending.len() };
    dag.touched.borrow_mut().clear();
    while let Some(id) = pending.pop() {
        is_pending[id as usize] = false;
        let (v, first_new) = (dag.at(id), dag.len());
        if v.is_dead() || v.arity() == 0 {
            continue;
        }
        dag.focus(v);
        let lowered = || (dag.stage.get() == Stage::Legal).then(|| legalize::operation(v)).flatten();
        let new = v.refolded().or_else(lowered).or_else(|| steps.checked_sub(1).and_then(|_| simplify(v)));
        steps = steps.saturating_sub(1);
        if let Some(new) = new.filter(|&new| new != v) {
            dag.replace(v, new);
        }
        dag.prune(first_new);
        is_pending.resize(dag.len() as usize, false);
        for id in (first_new..dag.len()).chain(dag.touched.borrow_mut().drain(..)) {
            if !std::mem::replace(&mut is_pending[id as usize], true) {
                pending.push(id);
            }
        }
    }
}
