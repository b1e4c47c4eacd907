//! Rewrites a graph until the target can hold every value and do every operation.
//!
//! A value of an illegal type becomes a wrapper around legal ones: a `Trunc`, a `Narrowed`, a `Wide` or a `Build`.
//! Its users are rewritten in turn to look through the wrapper, which then goes unused.

mod convert;
mod divide;
mod dwords;
mod float;
mod images;
mod integer;
mod math;
mod memory;
mod narrow;
mod vectors;
mod wide;

pub use images::trim_images;
pub use integer::{long_product, replace_carry};

use crate::dag::*;
use crate::env::Env;

pub fn is_legal_type(env: &Env, ty: Ty) -> bool {
    match (ty.bits, ty.lanes) {
        (0 | 1 | 32 | 64, 1) | (32, 2..=32) => true,
        (16, 1 | 2) => env.has16,
        _ => false,
    }
}

fn has_legal_types(v: V) -> bool {
    is_legal_type(v.env(), v.ty()) && (0..v.arity()).all(|at| is_legal_type(v.env(), v.arg(at).ty()))
}

fn with_legal_types(v: V) -> Option<V> {
    let any = |test: &dyn Fn(Ty) -> bool| test(v.ty()) || (0..v.arity()).any(|at| test(v.arg(at).ty()));
    match v.op() {
        N::Const(_) | N::Undef | N::Build | N::Wide | N::Narrowed => None,
        N::Load(_) | N::Store(_) => memory::with_legal_type(v),
        N::Bitcast if !has_legal_types(v) => Some(dwords::assemble(&dwords::of(v.arg(0)), v.ty())),
        _ if any(&Ty::is_vector) => vectors::split(v),
        _ if has_legal_types(v) => None,
        _ if any(&|ty| ty.bits == 16 && !ty.is_int() && !v.env().has16) => Some(narrow::through_floats(v)),
        _ if any(&|ty| ty.bits > 64) => wide::by_words(v),
        _ => narrow::promote(v),
    }
}

/// What stands in for an operation that the target lacks.
pub fn operation(v: V) -> Option<V> {
    match v.op() {
        N::Const(_) | N::Input(_) | N::Template(_) | N::Bitcast => None,
        N::Load(_) | N::Store(_) | N::Atomic(_) | N::ScalarBuffer(..) => memory::fit(v),
        N::Bounded(_) => Some(v.arg(0)),
        N::Halves => Some(v.dag.build(&[v.arg(0).any(I32), v.arg(0).srl(32).any(I32)])),
        N::Build | N::Extract(_) => vectors::with_bit_operations(v),
        _ if v.arity() == 0 => None,
        _ => vectors::split(v).or_else(|| integer::lower(v)).or_else(|| convert::lower(v)).or_else(|| float::lower(v)),
    }
}

/// Returns whether anything changed.
pub fn types<'d>(dag: &'d Dag<'d>) -> bool {
    let has_changed = rewrite(dag, with_legal_types);
    dag.stage.set(Stage::Typed);
    has_changed
}

pub fn operations<'d>(dag: &'d Dag<'d>) {
    rewrite(dag, operation);
    dag.stage.set(Stage::Legal);
}

/// Applies a rule to every node, old or new, after its arguments.
fn rewrite<'d>(dag: &'d Dag<'d>, rule: fn(V<'d>) -> Option<V<'d>>) -> bool {
    let (mut is_done, mut has_changed) = (Vec::new(), false);
    let mut pending: Vec<Id> = dag.sorted().iter().rev().map(|v| v.id).collect();
    while let Some(&id) = pending.last() {
        is_done.resize(dag.len() as usize, false);
        let v = dag.at(id);
        if v.is_dead() || is_done[id as usize] {
            pending.pop();
            continue;
        }
        let waiting = pending.len();
        pending.extend((0..v.arity()).rev().map(|at| v.arg(at).id).filter(|&arg| !is_done[arg as usize]));
        if pending.len() > waiting {
            continue;
        }
        is_done[id as usize] = true;
        let first_new = dag.len();
        dag.focus(v);
        if let Some(new) = has_changed.then(|| v.refolded()).flatten().or_else(|| rule(v)).filter(|&new| new != v) {
            dag.replace(v, new);
            has_changed = true;
        }
        dag.prune(first_new);
        pending.extend((first_new..dag.len()).rev());
    }
    dag.touched.borrow_mut().clear();
    has_changed
}
