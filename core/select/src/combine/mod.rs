//! Simplifies a graph with local rules, users before the values that they use, until none applies.

mod arithmetic;
mod bytes;
mod casts;
mod compare;
mod demanded;
mod divide;
mod extremes;
mod float;
mod logic;
mod memory;
mod select;
mod shift;
mod signs;
mod vector;

use crate::dag::*;
use crate::legalize;

/// Steps per node after which the graph is left as it is, in case two rules undo each other.
const PATIENCE: usize = 48;

fn simplify(v: V) -> Option<V> {
    use N::*;
    let own = match v.op() {
        Add | PtrAdd | Sub | Mul | MulHiU | MulHiS | UAddO | USubO | AddCarry | SubCarry => arithmetic::simplify(v),
        MulU24 | MulI24 | MulHiU24 | MulHiI24 | Abs => arithmetic::simplify(v),
        UDiv | SDiv | URem | SRem => divide::simplify(v),
        And | Or | Xor => logic::simplify(v),
        Shl | Srl | Sra | Fshl | Fshr | BfeU | BfeI => shift::simplify(v),
        Trunc | Zext | Sext | AnyExt | SextInReg(_) => casts::simplify(v),
        Bitcast | Build | Extract(_) | ExtractAt => vector::simplify(v),
        Cmp(_) | Ballot | Class => compare::simplify(v),
        Select => select::simplify(v),
        Load(_) | Store(_) => memory::simplify(v),
        FNeg | FAbs | CopySign => signs::simplify(v),
        SToFp | UToFp | ByteToFloat(_) => bytes::converted(v),
        op if op.opposite().is_some() || matches!(op, Clamp | Three(_)) => extremes::simplify(v),
        _ => float::simplify(v).filter(|_| v.effect() != Effect::Anywhere),
    };
    // Logic and shifts have asked already, before their last rules.
    let narrowed = || demanded::simplify(Some(v).filter(|v| !v.op().is_logic() && !v.op().is_shift())?);
    own.or_else(narrowed).or_else(|| casts::promote_uniform(v))
}

/// Whether the rules that run once the types are legal may run.
fn is_typed(v: V) -> bool {
    v.stage() >= Stage::Typed
}

fn is_late(v: V) -> bool {
    v.stage() == Stage::Legal
}

/// Whether a new value of this type may be made at the present stage.
fn may_make(v: V, ty: Ty) -> bool {
    !is_typed(v) || legalize::is_legal_type(v.env(), ty)
}

/// Whether it pays to do in `to` what `v` does in a wider type.
fn gains_by_narrowing(v: V, to: Ty) -> bool {
    let stays_wide = v.env().has16 && !v.divergent() && (2..=16).contains(&to.bits);
    may_make(v, to) && !stays_wide && (to.bits >= 32 || v.env().has16)
}

pub fn run<'d>(dag: &'d Dag<'d>) {
    let mut pending: Vec<Id> = Vec::with_capacity(dag.len() as usize + 16);
    pending.extend(dag.live().map(|v| v.id));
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
        } else if first_new == dag.len() && dag.touched.borrow().is_empty() {
            continue;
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
