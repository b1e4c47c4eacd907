//! Integers and addresses as formulas, in which a value that advances with a loop is a recurrence.
//!
//! Formulas are interned and kept in a normal form, so two values are equal if their formulas are the same.

mod algebra;
mod casts;
mod ranges;
mod read;

use crate::prelude::*;
pub use ranges::Range;
use std::cmp::Ordering as Order;

/// A formula of an [`Evolution`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr(u32);

pub type Exprs = SmallVec<[Expr; 6]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Sign-extended.
    Constant(i64),
    Trunc,
    ZExt,
    SExt,
    Add,
    Mul,
    UDiv,
    /// A start, and a step that is added in each round of the loop.
    Recurrence(LoopId),
    /// `umax`, `smax`, `umin` or `smin`.
    Extreme(&'static str),
    PtrToInt,
    Opaque(Value),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub ty: Type,
    pub operands: Exprs,
    /// `NUW` and `NSW`
    pub flags: Flags,
    pub unsigned: Range,
    pub signed: Range,
    pub trailing_zeros: u32,
    /// The last of the definitions that the formula needs.
    pub scope: Option<Scope>,
    /// The number of nodes when written as a tree.
    pub size: u32,
    /// The formula's value with arbitrary numbers for its leaves, and with zeros. Comparing these rules out most
    /// relations between formulas without building any.
    pub sample: u64,
    pub origin: u64,
    /// Orders formulas: the kind in the top byte, and below it what tells those of one kind apart.
    rank: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub block: BlockId,
    /// `None` for the start of the block.
    pub inst: Option<InstId>,
    rank: u64,
}

pub struct Evolution<'a> {
    env: Env<'a>,
    pub tree: &'a Dominators,
    pub loops: &'a Loops,
    nodes: Vec<Node>,
    /// By a hash, or by the next free number after it.
    interned: FxHashMap<u64, Expr>,
    /// By instruction, and for the other values.
    of_inst: Vec<Option<Expr>>,
    of_other: FxHashMap<Value, Expr>,
    /// The samples of the opaque formulas.
    pub leaves: FxHashSet<u64>,
    /// The instructions that are known to compute a formula, oldest first.
    pub values: FxHashMap<Expr, SmallVec<[InstId; 2]>>,
    /// By loop: at most how often it repeats, and the test under which it does.
    repeats: FxHashMap<LoopId, ranges::Repeats>,
}

pub const NO_WRAP: Flags = Flags::NUW.union(Flags::NSW);

impl std::ops::Index<Expr> for Evolution<'_> {
    type Output = Node;
    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr.0 as usize]
    }
}

/// Whether values of a type have formulas.
pub fn is_tracked(ty: Type) -> bool {
    matches!(ty, Type::Scalar(scalar @ (Scalar::Int(_) | Scalar::Ptr(_))) if scalar.bits() <= 64)
}

impl<'a> Evolution<'a> {
    pub fn new(env: Env<'a>, tree: &'a Dominators, loops: &'a Loops) -> Evolution<'a> {
        /// Enough for most kernels.
        const ROOM: usize = 112;
        let (nodes, interned) =
            (Vec::with_capacity(ROOM), FxHashMap::with_capacity_and_hasher(ROOM, Default::default()));
        let (of_inst, of_other, leaves, values, repeats) = Default::default();
        Evolution { env, tree, loops, nodes, interned, of_inst, of_other, leaves, values, repeats }
    }

    /// The formula of a value, if it has been read.
    #[inline]
    fn known(&self, value: Value) -> Option<Expr> {
        match value {
            Value::Inst(id) => *self.of_inst.get(id.index())?,
            _ => self.of_other.get(&value).copied(),
        }
    }

    fn intern(&mut self, kind: Kind, ty: Type, operands: Exprs, flags: Flags) -> Expr {
        let commutes = matches!(kind, Kind::Add | Kind::Mul | Kind::Extreme(_));
        let spread = |(place, operand): (usize, &Expr)| hash_of(&(operand.0 + 1, if commutes { 0 } else { place }));
        let (mut key, fresh) = (
            operands.iter().enumerate().map(spread).fold(hash_of(&(kind, ty)), u64::wrapping_add),
            Expr(self.nodes.len() as u32),
        );
        let count = |list: &Exprs, wanted: &Expr| list.iter().filter(|&operand| operand == wanted).count();
        let is_same = |node: &Node| {
            (node.kind, node.ty, node.operands.len()) == (kind, ty, operands.len())
                && (node.operands == operands
                    || commutes
                        && operands.iter().all(|operand| count(&operands, operand) == count(&node.operands, operand)))
        };
        let expr = loop {
            match *self.interned.entry(key).or_insert(fresh) {
                other if other != fresh && !is_same(&self.nodes[other.0 as usize]) => key = key.wrapping_add(1),
                expr => break expr,
            }
        };
        if expr == fresh {
            let own = if let Kind::Recurrence(id) = kind {
                Some(Scope { block: self.loops[id].header, inst: None, rank: 0 })
            } else {
                None
            };
            let scopes = operands.iter().filter_map(|&operand| self[operand].scope).chain(own);
            let scope = scopes.max_by_key(|scope| (self.tree.number(scope.block), scope.rank));
            let size = operands.iter().fold(1u32, |size, &operand| size.saturating_add(self[operand].size));
            let evaluate = |leaf: u64, of: fn(&Node) -> u64| {
                let values = operands.iter().map(|&operand| of(&self[operand]));
                let value = match kind {
                    Kind::Constant(value) => value as u64,
                    Kind::Add => values.fold(0, u64::wrapping_add),
                    Kind::Mul => values.fold(1, u64::wrapping_mul),
                    Kind::Recurrence(id) => of(&self[operands[0]])
                        .wrapping_add(of(&self[operands[1]]).wrapping_mul(hash_of(&(id + 1)) * u64::from(leaf != 0))),
                    _ => leaf,
                };
                value & low_bits(ty.bits())
            };
            let (sample, origin) =
                (evaluate(hash_of(&(expr.0 + 1)) | 1, |node| node.sample), evaluate(0, |node| node.origin));
            let (unsigned, signed) = (Range::all(ty.bits(), false), Range::all(ty.bits(), true));
            self.nodes.push(Node {
                kind,
                ty,
                operands,
                flags,
                unsigned,
                signed,
                trailing_zeros: 0,
                scope,
                size,
                sample,
                origin,
                rank: self.rank_of(kind),
            });
            self.bound(expr);
        } else {
            self.add_flags(expr, flags);
        }
        expr
    }

    fn add_flags(&mut self, expr: Expr, flags: Flags) {
        if !self[expr].flags.contains(flags) {
            self.nodes[expr.0 as usize].flags |= flags;
            self.bound(expr);
        }
    }

    /// The integer type in which a formula is computed.
    pub fn int_type(&self, expr: Expr) -> Type {
        Type::int(self[expr].ty.bits())
    }

    pub fn constant(&mut self, ty: Type, value: i64) -> Expr {
        self.intern(
            Kind::Constant(sign_extend(value as u64, ty.bits())),
            Type::int(ty.bits()),
            Exprs::new(),
            Flags::empty(),
        )
    }

    pub fn as_constant(&self, expr: Expr) -> Option<i64> {
        if let Kind::Constant(value) = self[expr].kind { Some(value) } else { None }
    }

    /// A number that is equal for formulas at a constant distance.
    pub fn variable_part(&self, expr: Expr) -> u64 {
        self[expr].sample.wrapping_sub(self[expr].origin) & low_bits(self[expr].ty.bits())
    }

    pub fn is_zero(&self, expr: Expr) -> bool {
        self[expr].kind == Kind::Constant(0)
    }

    /// Whether a value has no formula but itself.
    pub fn is_leaf(&self, value: Value) -> bool {
        self.known(value).is_none_or(|expr| self[expr].operands.is_empty())
    }

    pub fn is_pointer(&self, expr: Expr) -> bool {
        self[expr].ty.address_space().is_some()
    }

    /// The loop, start and step of a recurrence.
    pub fn as_recurrence(&self, expr: Expr) -> Option<(LoopId, Expr, Expr)> {
        let Kind::Recurrence(id) = self[expr].kind else { return None };
        Some((id, self[expr].operands[0], self[expr].operands[1]))
    }

    /// Whether a formula can be computed before a loop starts.
    pub fn is_known_before(&self, expr: Expr, id: LoopId) -> bool {
        let header = self.loops[id].header;
        self[expr].scope.is_none_or(|scope| scope.block != header && self.tree.dominates(scope.block, header))
    }

    pub fn contains(&self, expr: Expr, test: &dyn Fn(&Node) -> bool) -> bool {
        test(&self[expr]) || self[expr].operands.iter().any(|&operand| self.contains(operand, test))
    }

    /// The pointer to which an address adds offsets.
    pub fn pointer_base(&self, expr: Expr) -> Expr {
        let pointer = self[expr].operands.iter().find(|&&operand| self.is_pointer(operand));
        pointer.filter(|_| self.is_pointer(expr)).map_or(expr, |&pointer| self.pointer_base(pointer))
    }

    fn rank_of(&self, kind: Kind) -> u128 {
        let (class, within): (u8, u64) = match kind {
            Kind::Constant(value) => (0, value as u64),
            Kind::Trunc => (1, 0),
            Kind::ZExt => (2, 0),
            Kind::SExt => (3, 0),
            Kind::Add => (4, 0),
            Kind::Mul => (5, 0),
            Kind::UDiv => (6, 0),
            Kind::Recurrence(id) => (7, (!self.tree.number(self.loops[id].header)).into()),
            Kind::Extreme(name) => (8, u64::from(name.ends_with('n')) * 2 + u64::from(name.starts_with('s'))),
            Kind::PtrToInt => (9, 0),
            Kind::Opaque(_) => (10, 0),
        };
        u128::from(class) << 120 | u128::from(within)
    }

    /// Simple formulas come first. Code is emitted in this order.
    fn compare(&self, a: Expr, b: Expr) -> Order {
        let (a, b) = (&self[a], &self[b]);
        a.rank.cmp(&b.rank).then_with(|| a.operands.len().cmp(&b.operands.len())).then_with(|| {
            let mut pairs = a.operands.iter().zip(&b.operands).filter(|(a, b)| a != b);
            pairs.find_map(|(&a, &b)| Some(self.compare(a, b)).filter(|order| order.is_ne())).unwrap_or(Order::Equal)
        })
    }

    fn sort(&self, operands: &mut Exprs) {
        let operands = &mut operands[..];
        for end in 1..operands.len() {
            let mut place = end;
            while place > 0 && self.compare(operands[place - 1], operands[place]).is_gt() {
                operands.swap(place - 1, place);
                place -= 1;
            }
        }
    }
}
