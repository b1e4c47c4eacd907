//! Chooses the induction variables of each innermost loop so that the fewest registers serve all their uses.
//!
//! `uses` finds what reads a recurrence, `variants` lists ways to compute each use from registers, `solve` picks one
//! way per use, and `emit` writes the code.

mod emit;
mod solve;
mod uses;
mod variants;

use crate::analysis::evolution::{Evolution, Expr, Exprs, Kind};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum UseKind {
    Value,
    /// An address, with the type accessed and the address space.
    Address(Type, u16),
    /// An equality, seen as a comparison of the difference with zero.
    Zero,
}

/// One operand to rewrite.
#[derive(Clone, Copy)]
struct Site {
    user: InstId,
    operand: Value,
    /// Added to the use's formula.
    offset: i64,
    /// It reads the recurrences after they have advanced.
    is_late: bool,
}

/// A sum of registers, a scaled register, an offset that the user absorbs, and a constant that takes an addition.
#[derive(Clone, Default)]
struct Formula {
    bases: Exprs,
    scaled: Option<(Expr, i64)>,
    offset: i64,
    addend: i64,
}

/// Sites that differ only by offsets which their users absorb.
struct Use {
    kind: UseKind,
    sites: Vec<Site>,
    offsets: (i64, i64),
    formulas: Vec<Formula>,
}

struct Reducer<'a, 'e> {
    env: Env<'a>,
    e: &'e mut Evolution<'a>,
    id: LoopId,
    uses: Vec<Use>,
    /// The ratios between the strides in the loop.
    factors: Vec<i64>,
    /// The recurrences of outer loops that have a phi already.
    existing: Vec<Expr>,
    /// The instruction before which recurrences advance.
    advance_at: InstId,
}

impl Formula {
    fn registers(&self) -> impl Iterator<Item = Expr> + Clone {
        self.scaled.map(|scaled| scaled.0).into_iter().chain(self.bases.iter().copied())
    }

    fn register_count(&self) -> usize {
        self.bases.len() + usize::from(self.scaled.is_some())
    }

    fn has(&self, register: Expr) -> bool {
        self.scaled.is_some_and(|scaled| scaled.0 == register) || self.bases.contains(&register)
    }

    fn scale(&self) -> i64 {
        self.scaled.map_or(0, |scaled| scaled.1)
    }

    /// The same with a register of scale one among the bases.
    fn unscaled(&self) -> Formula {
        let mut formula = self.clone();
        formula.bases.extend(formula.scaled.take_if(|scaled| scaled.1 == 1).map(|scaled| scaled.0));
        formula
    }
}

impl Reducer<'_, '_> {
    /// Whether a user takes the whole sum with no other instruction.
    fn absorbs(&self, kind: UseKind, has_base: bool, offset: i64, scale: i64) -> bool {
        match kind {
            UseKind::Value => scale == 0 && offset == 0,
            UseKind::Address(ty, space) => self.env.is_legal_address(
                AddressMode { has_global: false, has_base, offset, scale },
                Some(ty),
                Some(space),
            ),
            UseKind::Zero => scale == 0 || scale == -1 && !(has_base && offset != 0),
        }
    }

    fn absorbs_all(&self, index: usize, has_base: bool, offset: i64, scale: i64) -> bool {
        let Use { kind, offsets: (least, most), .. } = self.uses[index];
        [least, most]
            .into_iter()
            .all(|own| own.checked_add(offset).is_some_and(|offset| self.absorbs(kind, has_base, offset, scale)))
    }

    fn varies(&self, expr: Expr) -> bool {
        self.e.contains(expr, &|node| node.kind == Kind::Recurrence(self.id))
    }

    /// Splits off the constant term.
    fn without_constant(&mut self, expr: Expr) -> (Expr, i64) {
        let leading = std::iter::successors(Some(expr), |&part| {
            self.e[part]
                .operands
                .first()
                .copied()
                .filter(|_| matches!(self.e[part].kind, Kind::Add | Kind::Recurrence(_)))
        });
        let constant = leading.last().and_then(|first| self.e.as_constant(first)).unwrap_or(0);
        (self.e.offset(expr, constant.wrapping_neg()), constant)
    }
}

pub fn reduce(env: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let tree = Dominators::of(f);
    let loops = Loops::of(f, &tree);
    let mut evolution = Evolution::new(env, &tree, &loops);
    for id in loops.preorder(true).into_iter().rev() {
        let Some(latch) = loops.preheader(f, id).and(loops.latch(f, id)) else { continue };
        let (uses, factors, existing) = Default::default();
        let mut reducer = Reducer { env, e: &mut evolution, id, uses, factors, existing, advance_at: f.end_of(latch) };
        let sites = reducer.find_sites(f);
        if !sites.is_empty() && loops[id].children.is_empty() && reducer.group(f, sites) {
            reducer.list_variants();
            if let Some(choice) = reducer.solve() {
                reducer.emit(f, &choice);
            }
        }
        f.phi_list(loops[id].header).into_iter().for_each(|phi| dead::erase_if_dead_cycle(env, f, phi));
    }
}
