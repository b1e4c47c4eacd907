//! Gives a variable with several definitions its value at any place, adding phis where definitions meet.
//!
//! Only the blocks between the definitions and the place are looked at.

use crate::prelude::*;

pub struct Variable {
    ty: Type,
    /// The value at the end of each block.
    values: FxHashMap<BlockId, Value>,
    pub new_phis: Vec<InstId>,
}

const UNSET: usize = usize::MAX;

struct Node {
    block: BlockId,
    sources: SmallVec<[usize; 2]>,
    value: Option<Value>,
    dominator: usize,
    /// The node whose definition, or phi, reaches this one's end.
    definer: usize,
}

/// The predecessors in the order that the block's phis use.
fn sources(f: &Function, block: BlockId) -> SmallVec<[BlockId; 4]> {
    let complete = f.phis(block).map(|phi| f[phi].blocks()).find(|blocks| blocks.len() == f.predecessors(block).len());
    complete.map_or_else(|| f.predecessors(block).collect(), SmallVec::from_slice)
}

impl Variable {
    pub fn new(ty: Type) -> Variable {
        Variable { ty, values: FxHashMap::default(), new_phis: Vec::new() }
    }

    pub fn define(&mut self, block: BlockId, value: Value) {
        self.values.insert(block, value);
    }

    pub fn defined_in(&self, block: BlockId) -> Option<Value> {
        self.values.get(&block).copied()
    }

    /// The blocks from which `last` is reached without passing a definition, each after its forward sources.
    /// Node 0 stands for what precedes the definitions.
    fn subgraph(&self, f: &Function, last: BlockId) -> (Vec<Node>, FxHashMap<BlockId, usize>) {
        let (mut index, mut pending, mut roots) = (FxHashMap::default(), vec![last], Vec::new());
        while let Some(block) = pending.pop() {
            if index.insert(block, UNSET).is_none() {
                if self.values.contains_key(&block) || f.predecessors(block).len() == 0 {
                    roots.push(block)
                } else {
                    pending.extend(f.predecessors(block))
                }
            }
        }
        let (mut order, mut stack): (_, Vec<_>) = (Vec::new(), roots.iter().map(|&root| (root, 0)).collect());
        index.extend(roots.iter().map(|&root| (root, 0)));
        while let Some((block, next)) = stack.last_mut() {
            let Some(successor) = f.successors(*block).get(*next) else {
                order.extend(stack.pop().map(|(block, _)| block));
                continue;
            };
            *next += 1;
            if let Some(mark) = index.get_mut(successor).filter(|mark| **mark == UNSET) {
                *mark = 0;
                stack.push((*successor, 0));
            }
        }
        order.push(last);
        order.reverse();
        index.values_mut().for_each(|mark| *mark = 0);
        index.extend(order.iter().copied().zip(0..).skip(1));
        let poison = Value::Poison(self.ty);
        let node = |(at, &block): (usize, &BlockId)| match self
            .defined_in(block)
            .or((at == 0 || f.predecessors(block).len() == 0).then_some(poison))
        {
            value @ Some(_) => Node { block, sources: SmallVec::new(), value, dominator: 0, definer: at },
            None => Node {
                block,
                sources: sources(f, block).iter().map(|from| index[from]).collect(),
                value: None,
                dominator: UNSET,
                definer: UNSET,
            },
        };
        (order.iter().enumerate().map(node).collect(), index)
    }

    pub fn at_end(&mut self, f: &mut Function, block: BlockId) -> Value {
        if let Some(value) = self.defined_in(block) {
            return value;
        }
        let (mut nodes, index) = self.subgraph(f, block);
        place_phis(&mut nodes);
        let mut created = Vec::new();
        for at in (1..nodes.len()).rev() {
            if nodes[at].definer != at || nodes[at].value.is_some() {
                continue;
            }
            let mut arriving = nodes[at].sources.iter().map(|&source| nodes[nodes[source].definer].value);
            let first = arriving.next().flatten().filter(|&first| arriving.all(|other| other == Some(first)));
            if first.is_some() {
                nodes[at].value = first;
            } else if let Some(found) =
                f.phis(nodes[at].block).find_map(|phi| matching_phis(f, &nodes, &index, at, phi, self.ty))
            {
                found.into_iter().for_each(|(at, phi)| nodes[at].value = Some(phi.into()));
            } else {
                let phi = Builder::at(f, Position::Start(nodes[at].block)).phi(self.ty, &[]);
                nodes[at].value = Some(phi.into());
                created.push((at, phi));
            }
        }
        let value_of = |at: usize| nodes[nodes[at].definer].value.unwrap_or(Value::Poison(self.ty));
        for (at, phi) in created.into_iter().rev() {
            for from in sources(f, nodes[at].block) {
                f.add_incoming(phi, value_of(index[&from]), from);
            }
            self.new_phis.push(phi);
        }
        self.values.extend((1..nodes.len()).map(|at| (nodes[at].block, value_of(at))));
        value_of(index[&block])
    }

    /// The value before the block's own definition.
    pub fn at_start(&mut self, f: &mut Function, block: BlockId) -> Value {
        if self.defined_in(block).is_none() {
            return self.at_end(f, block);
        }
        let incoming: Vec<_> = sources(f, block).into_iter().map(|from| (self.at_end(f, from), from)).collect();
        let Some(&(first, _)) = incoming.first() else { return Value::Poison(self.ty) };
        if incoming.iter().all(|&(value, _)| value == first) {
            return first;
        }
        if let Some(existing) =
            f.phis(block).find(|&phi| incoming.iter().all(|&(value, from)| f[phi].incoming_from(from) == Some(value)))
        {
            return existing.into();
        }
        let phi = Builder::at(f, Position::Start(block)).phi(self.ty, &incoming);
        if let Some(value) = simplify::phi_value(f, phi, true, &|value| f.block_of(value) == f.entry()) {
            f.erase(phi);
            return value;
        }
        self.new_phis.push(phi);
        phi.into()
    }

    /// Makes an operand read the variable.
    pub fn rewrite(&mut self, f: &mut Function, user: InstId, index: usize) {
        let block = f.use_block(user, index);
        let value = if f[user].op == Opcode::Phi { self.at_end(f, block) } else { self.at_start(f, block) };
        f.set_operand(user, index, value);
    }
}

/// Finds dominators within the subgraph, then the iterated dominance frontier of the definitions.
fn place_phis(nodes: &mut [Node]) {
    let open: Vec<_> = (0..nodes.len()).filter(|&at| nodes[at].value.is_none()).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &at in &open {
            let meet = |mut a: usize, mut b: usize| {
                while a != b {
                    if a > b { a = nodes[a].dominator } else { b = nodes[b].dominator }
                }
                a
            };
            let dominator = nodes[at]
                .sources
                .iter()
                .copied()
                .filter(|&source| nodes[source].dominator != UNSET)
                .reduce(meet)
                .unwrap_or(0);
            changed |= std::mem::replace(&mut nodes[at].dominator, dominator) != dominator;
        }
    }
    changed = true;
    while std::mem::take(&mut changed) {
        for &at in &open {
            let dominator = nodes[at].dominator;
            let passes_definition = |&source: &usize| {
                let above = std::iter::successors(Some(source), |&node| Some(nodes[node].dominator));
                above.take_while(|&node| node != dominator).any(|node| nodes[node].definer == node)
            };
            let definer = if nodes[at].definer == at || nodes[at].sources.iter().any(passes_definition) {
                at
            } else {
                nodes[dominator].definer
            };
            changed |= std::mem::replace(&mut nodes[at].definer, definer) != definer;
        }
    }
}

/// The existing phis, starting with `phi`, that already compute what is wanted at a node.
fn matching_phis(
    f: &Function,
    nodes: &[Node],
    index: &FxHashMap<BlockId, usize>,
    at: usize,
    phi: InstId,
    ty: Type,
) -> Option<Vec<(usize, InstId)>> {
    let (mut found, mut next) = (vec![(at, phi)], 0);
    while let Some(&(at, phi)) = found.get(next) {
        next += 1;
        if f[phi].ty != ty || f[phi].operands().len() != nodes[at].sources.len() {
            return None;
        }
        for (value, from) in f[phi].incoming() {
            let definer = nodes[*index.get(&from)?].definer;
            match nodes[definer]
                .value
                .or_else(|| found.iter().find(|&&(at, _)| at == definer).map(|&(_, phi)| phi.into()))
            {
                Some(wanted) if wanted == value => {}
                Some(_) => return None,
                None => found.push((
                    definer,
                    value.inst().filter(|&id| f[id].op == Opcode::Phi && f.block_of(id) == nodes[definer].block)?,
                )),
            }
        }
    }
    Some(found)
}
