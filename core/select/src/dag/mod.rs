//! The selection graph of one block: values with shared structure and exact use counts.
//!
//! There are no chain edges. Each node with an effect carries an epoch, the number of writes before it, and the
//! linear order is recovered from epochs when the block is scheduled.

mod float_facts;
mod fold;
mod known;
mod node;
mod tables;
mod target_facts;
mod ty;
mod value;

pub use known::Known;
pub use node::*;
pub use tables::*;
pub use ty::*;

use crate::env::Env;
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

pub type Id = u32;
pub type Values<'d> = SmallVec<[V<'d>; 4]>;

struct Node {
    op: N,
    ty: Ty,
    flags: Flags,
    effect: Effect,
    /// Divergent whatever its arguments are (`Some(true)`), or never.
    forced: Option<bool>,
    divergent: bool,
    dead: bool,
    place: Place,
    uses: u32,
    args: SmallVec<[Id; 4]>,
    /// May list former users: removal would be quadratic for popular constants.
    users: SmallVec<[Id; 4]>,
}

/// Where in the block a node comes from.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// Position of the IR instruction, from 1. Constants have 0.
    pub order: u32,
    pub epoch: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Built,
    /// Every type fits registers, and vector operations are split.
    Typed,
    /// Every operation can be selected.
    Legal,
}

pub struct Dag<'e> {
    pub env: &'e Env,
    pub stage: Cell<Stage>,
    pub place: Cell<Place>,
    /// Fast-math flags that new nodes inherit.
    pub flags: Cell<Flags>,
    pub tables: RefCell<Tables>,
    nodes: RefCell<Vec<Node>>,
    known: RefCell<Vec<known::Memo>>,
    /// By structural hash. Entries are checked when found, so stale ones need no removal.
    shared: RefCell<FxHashMap<u64, Id>>,
    /// Nodes whose arguments or users changed since this was last drained.
    pub touched: RefCell<Vec<Id>>,
}

/// A value: a node together with its graph, so that rules read as expressions.
#[derive(Clone, Copy)]
pub struct V<'d> {
    pub dag: &'d Dag<'d>,
    pub id: Id,
}

impl PartialEq for V<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[inline]
fn ids_of(args: &[V]) -> SmallVec<[Id; 4]> {
    match args.len() {
        count @ ..=4 => SmallVec::from_buf_and_len(std::array::from_fn(|at| args.get(at).map_or(0, |v| v.id)), count),
        _ => args.iter().map(|v| v.id).collect(),
    }
}

fn structural_hash(op: N, ty: Ty, args: &[Id]) -> u64 {
    let mut hasher = FxHasher::default();
    (op, ty).hash(&mut hasher);
    args.iter().for_each(|&id| hasher.write_u32(id));
    hasher.finish()
}

impl<'d> Dag<'d> {
    pub fn new(env: &'d Env, expected_nodes: usize) -> Self {
        Dag {
            env,
            stage: Cell::new(Stage::Built),
            place: Cell::default(),
            flags: Cell::default(),
            tables: RefCell::default(),
            known: RefCell::default(),
            nodes: RefCell::new(Vec::with_capacity(expected_nodes)),
            shared: RefCell::new(FxHashMap::with_capacity_and_hasher(expected_nodes, Default::default())),
            touched: RefCell::default(),
        }
    }

    pub fn len(&self) -> Id {
        self.nodes.borrow().len() as Id
    }

    pub fn at(&'d self, id: Id) -> V<'d> {
        V { dag: self, id }
    }

    pub fn live(&'d self) -> impl DoubleEndedIterator<Item = V<'d>> {
        (0..self.len()).map(|id| self.at(id)).filter(|v| !v.is_dead())
    }

    pub fn get(&'d self, op: N, ty: Ty, args: &[V<'d>]) -> V<'d> {
        self.get_flagged(op, ty, args, self.flags.get())
    }

    /// The value of `op` on `args`: simplified if that is trivial, and shared with an equal node if there is one.
    pub fn get_flagged(&'d self, op: N, ty: Ty, args: &[V<'d>], flags: Flags) -> V<'d> {
        fold::fold(self, op, ty, args, flags).unwrap_or_else(|| self.intern(op, ty, args, flags))
    }

    fn intern(&'d self, op: N, ty: Ty, args: &[V<'d>], flags: Flags) -> V<'d> {
        let ids = ids_of(args);
        let hash = structural_hash(op, ty, &ids);
        let order = if matches!(op, N::Const(_) | N::Undef | N::Frame(_)) { 0 } else { self.place.get().order };
        if let Some(id) = self.find(hash, op, ty, &ids) {
            let node = &mut self.nodes.borrow_mut()[id as usize];
            node.flags &= flags;
            node.place.order = node.place.order.min(order);
            return self.at(id);
        }
        let v = self.add(op, ty, args, Effect::None, None);
        let node = &mut self.nodes.borrow_mut()[v.id as usize];
        node.flags = flags;
        node.place.order = order;
        self.shared.borrow_mut().insert(hash, v.id);
        v
    }

    /// The node for `op` on `args`, if the graph has one already.
    pub fn existing(&'d self, op: N, ty: Ty, args: &[V<'d>]) -> Option<V<'d>> {
        let ids = ids_of(args);
        self.find(structural_hash(op, ty, &ids), op, ty, &ids).map(|id| self.at(id))
    }

    fn find(&self, hash: u64, op: N, ty: Ty, args: &[Id]) -> Option<Id> {
        let id = *self.shared.borrow().get(&hash)?;
        let node = &self.nodes.borrow()[id as usize];
        (!node.dead && node.op == op && node.ty == ty && *node.args == *args).then_some(id)
    }

    /// A node that is never shared. `divergent` overrides what its arguments imply.
    pub fn add(&'d self, op: N, ty: Ty, args: &[V<'d>], effect: Effect, divergent: Option<bool>) -> V<'d> {
        let mut nodes = self.nodes.borrow_mut();
        let id = nodes.len() as Id;
        let mut inherited = false;
        for arg in args {
            let arg = &mut nodes[arg.id as usize];
            arg.uses += 1;
            arg.users.push(id);
            inherited |= arg.divergent;
        }
        let forced = divergent.or(matches!(op, N::CmpMask(_) | N::Salu(_) | N::FirstLane | N::Ballot).then_some(false));
        nodes.push(Node {
            op,
            ty,
            flags: self.flags.get(),
            effect,
            forced,
            divergent: forced.unwrap_or(inherited),
            dead: false,
            place: self.place.get(),
            uses: 0,
            args: ids_of(args),
            users: SmallVec::new(),
        });
        self.at(id)
    }

    /// Makes new nodes take the place and the fast-math flags of `v`.
    pub fn focus(&self, v: V) {
        let node = &self.nodes.borrow()[v.id as usize];
        self.place.set(node.place);
        self.flags.set(node.flags & Flags::FAST);
    }

    /// Points every user of `old` at `new`, merges users that become equal, and deletes what is left unused.
    pub fn replace(&'d self, old: V<'d>, new: V<'d>) {
        let mut pending: SmallVec<[(Id, Id); 4]> = SmallVec::from_elem((old.id, new.id), 1);
        let mut replaced: SmallVec<[(Id, Id); 4]> = SmallVec::new();
        while let Some((old, mut new)) = pending.pop() {
            while let Some(&(_, newer)) = replaced.iter().find(|pair| pair.0 == new) {
                new = newer;
            }
            if old == new || replaced.iter().any(|pair| pair.0 == old) {
                continue;
            }
            let users = std::mem::take(&mut self.nodes.borrow_mut()[old as usize].users);
            for user in users {
                if user == new {
                    self.nodes.borrow_mut()[old as usize].users.push(user);
                } else if self.redirect(user, old, new) {
                    pending.extend(self.reshare(user).map(|twin| (user, twin)));
                }
            }
            self.touched.borrow_mut().push(new);
            replaced.push((old, new));
        }
        for (old, _) in replaced {
            if self.at(old).uses() == 0 {
                self.delete(old);
            }
        }
    }

    fn redirect(&self, user: Id, old: Id, new: Id) -> bool {
        let mut nodes = self.nodes.borrow_mut();
        let node = &mut nodes[user as usize];
        let count = node.args.iter_mut().filter(|arg| **arg == old).map(|arg| *arg = new).count() as u32;
        if node.dead || count == 0 {
            return false;
        }
        nodes[old as usize].uses -= count;
        nodes[new as usize].uses += count;
        nodes[new as usize].users.push(user);
        self.touched.borrow_mut().push(user);
        self.known.borrow_mut().get_mut(user as usize).into_iter().for_each(|memo| memo.depths = 0);
        if nodes[old as usize].divergent != nodes[new as usize].divergent {
            let mut stale = vec![user];
            while let Some(id) = stale.pop() {
                let node = &nodes[id as usize];
                let divergent = node.forced.unwrap_or_else(|| node.args.iter().any(|&a| nodes[a as usize].divergent));
                if divergent != node.divergent {
                    stale.extend_from_slice(&node.users);
                    nodes[id as usize].divergent = divergent;
                }
            }
        }
        true
    }

    /// Files a changed node under its new hash, or returns the equal node that is there.
    fn reshare(&self, id: Id) -> Option<Id> {
        let nodes = self.nodes.borrow();
        let node = &nodes[id as usize];
        if node.effect != Effect::None {
            return None;
        }
        let hash = structural_hash(node.op, node.ty, &node.args);
        let twin = self.find(hash, node.op, node.ty, &node.args).filter(|&twin| twin != id);
        let (flags, order) = (node.flags, node.place.order);
        drop(nodes);
        match twin {
            Some(twin) => {
                let twin = &mut self.nodes.borrow_mut()[twin as usize];
                twin.flags &= flags;
                twin.place.order = twin.place.order.min(order);
            }
            None => _ = self.shared.borrow_mut().insert(hash, id),
        }
        twin
    }

    pub fn delete(&self, id: Id) {
        let mut nodes = self.nodes.borrow_mut();
        let mut doomed: SmallVec<[Id; 8]> = SmallVec::from_elem(id, 1);
        while let Some(id) = doomed.pop() {
            if std::mem::replace(&mut nodes[id as usize].dead, true) {
                continue;
            }
            for index in 0..nodes[id as usize].args.len() {
                let arg = nodes[id as usize].args[index];
                let node = &mut nodes[arg as usize];
                node.uses -= 1;
                if node.uses == 0 && matches!(node.effect, Effect::None | Effect::Anywhere | Effect::Reads) {
                    doomed.push(arg);
                } else if !node.args.is_empty() {
                    self.touched.borrow_mut().push(arg);
                }
            }
        }
    }

    /// Deletes the nodes from `first` on that nothing came to use.
    pub fn prune(&'d self, first: Id) {
        if first == self.len() {
            return;
        }
        let touched = self.touched.borrow().len();
        for v in (first..self.len()).rev().map(|id| self.at(id)) {
            if v.uses() == 0 && !v.is_root() {
                self.delete(v.id);
            }
        }
        self.touched.borrow_mut().truncate(touched);
    }

    /// The live nodes, arguments before users.
    pub fn sorted(&'d self) -> Vec<V<'d>> {
        let nodes = self.nodes.borrow();
        let mut seen: SmallVec<[bool; 128]> = SmallVec::from_elem(false, nodes.len());
        let (mut sorted, mut stack) = (Vec::with_capacity(nodes.len()), SmallVec::<[(usize, usize); 16]>::new());
        for start in 0..nodes.len() {
            if nodes[start].dead || std::mem::replace(&mut seen[start], true) {
                continue;
            }
            if nodes[start].args.iter().all(|&arg| seen[arg as usize]) {
                sorted.push(self.at(start as Id));
                continue;
            }
            stack.push((start, 0));
            while let Some((id, next)) = stack.pop() {
                let Some(&arg) = nodes[id].args.get(next) else {
                    sorted.push(self.at(id as Id));
                    continue;
                };
                stack.push((id, next + 1));
                if !std::mem::replace(&mut seen[arg as usize], true) {
                    stack.push((arg as usize, 0));
                }
            }
        }
        sorted
    }
}

impl<'d> V<'d> {
    #[inline]
    fn read<T>(self, field: impl FnOnce(&Node) -> T) -> T {
        field(&self.dag.nodes.borrow()[self.id as usize])
    }

    pub fn op(self) -> N {
        self.read(|node| node.op)
    }

    pub fn ty(self) -> Ty {
        self.read(|node| node.ty)
    }

    pub fn flags(self) -> Flags {
        self.read(|node| node.flags)
    }

    /// Forgets the promises that no longer hold once an argument's unused bits may change.
    pub fn drop_flags(self, flags: Flags) {
        self.dag.nodes.borrow_mut()[self.id as usize].flags -= flags;
    }

    pub fn effect(self) -> Effect {
        self.read(|node| node.effect)
    }

    pub fn place(self) -> Place {
        self.read(|node| node.place)
    }

    pub fn divergent(self) -> bool {
        self.read(|node| node.divergent)
    }

    pub fn is_dead(self) -> bool {
        self.read(|node| node.dead)
    }

    pub fn is_root(self) -> bool {
        matches!(self.effect(), Effect::Writes | Effect::Exports)
    }

    pub fn uses(self) -> u32 {
        self.read(|node| node.uses)
    }

    pub fn arity(self) -> usize {
        self.read(|node| node.args.len())
    }

    pub fn arg(self, index: usize) -> V<'d> {
        self.dag.at(self.read(|node| node.args[index]))
    }

    pub fn args(self) -> Values<'d> {
        self.read(|node| match &node.args[..] {
            ids @ ([] | [_] | [_, _] | [_, _, _] | [_, _, _, _]) => Values::from_buf_and_len(
                std::array::from_fn(|at| self.dag.at(ids.get(at).map_or(0, |&id| id))),
                ids.len(),
            ),
            ids => ids.iter().map(|&id| self.dag.at(id)).collect(),
        })
    }

    pub fn users(self) -> Values<'d> {
        let nodes = self.dag.nodes.borrow();
        let current = |&&id: &&Id| !nodes[id as usize].dead && nodes[id as usize].args.contains(&self.id);
        let mut users: Values =
            nodes[self.id as usize].users.iter().filter(current).map(|&id| self.dag.at(id)).collect();
        users.dedup();
        users
    }

    /// The same node on other arguments, giving type `ty`.
    pub fn rebuilt(self, ty: Ty, args: &[V<'d>]) -> V<'d> {
        match self.read(|node| (node.effect, node.forced)) {
            (Effect::None, None) => self.dag.get_flagged(self.op(), ty, args, self.flags()),
            (effect, forced) => self.dag.add(self.op(), ty, args, effect, forced),
        }
    }

    /// The same node with one argument changed, in the same place.
    pub fn with_arg(self, index: usize, arg: V<'d>) -> V<'d> {
        let mut args = self.args();
        args[index] = arg;
        self.in_place(|| self.rebuilt(self.ty(), &args))
    }

    /// Makes nodes as if they stood where this one does.
    pub fn in_place<T>(self, make: impl FnOnce() -> T) -> T {
        let outer = (self.dag.place.get(), self.dag.flags.get());
        self.dag.focus(self);
        let made = make();
        self.dag.place.set(outer.0);
        self.dag.flags.set(outer.1);
        made
    }

    /// A trivially simpler form, which may have opened up since the arguments were last replaced.
    pub fn refolded(self) -> Option<V<'d>> {
        fold::fold(self.dag, self.op(), self.ty(), &self.args(), self.flags())
            .filter(|&folded| folded != self && self.effect() != Effect::Anywhere)
    }
}
