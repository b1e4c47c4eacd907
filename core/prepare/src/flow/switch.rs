//! Turns each `switch` into a balanced tree of comparisons.

use crate::prelude::*;
use IntPredicate::*;

/// Consecutive case values with one target.
#[derive(Clone, Copy)]
struct Cluster {
    low: i64,
    high: i64,
    target: BlockId,
}

struct Tree<'a> {
    f: &'a mut Function,
    origin: BlockId,
    switch: InstId,
    selector: Value,
    default: BlockId,
    /// Ranges that the selector is known not to be in.
    gaps: Vec<(i64, i64)>,
    /// The new edges to the switch's targets.
    edges: Vec<(BlockId, BlockId)>,
}

pub fn lower(env: Env, f: &mut Function) {
    let switches = f.insts_where(&|inst| inst.op == Opcode::Switch);
    switches.iter().for_each(|&switch| lower_one(env, f, switch));
    if !switches.is_empty() {
        cfg::remove_unreachable(env, f);
    }
}

fn lower_one(env: Env, f: &mut Function, switch: InstId) {
    let (origin, old) = (f.block_of(switch), f[switch].clone());
    let (selector, default) = (old.operand(0), old.blocks()[0]);
    let cases = old.incoming().skip(1).filter(|&(_, target)| target != default);
    let mut tree = Tree { f, origin, switch, selector, default, gaps: Vec::new(), edges: Vec::new() };
    let root = if tree.f.type_of(selector).bits() > 64 {
        cases.fold(default, |otherwise, (value, target)| {
            tree.test("LeafBlock", &|b| b.icmp(Eq, selector, value), target, otherwise)
        })
    } else {
        let mut clusters: Vec<_> =
            cases.filter_map(|(value, target)| value.signed().map(|low| Cluster { low, high: low, target })).collect();
        clusters.sort_by_key(|cluster| cluster.low);
        tree.balanced(env, clusters)
    };
    let mut edges = tree.edges;
    edges.push((origin, root));
    cfg::reopen(f, origin).jump(root);
    let mut seen = FxHashSet::default();
    for &target in old.blocks().iter().filter(|&&target| seen.insert(target)) {
        let sources: Vec<_> = edges.iter().filter(|&&(_, to)| to == target).map(|&(from, _)| from).collect();
        for phi in f.phi_list(target) {
            let Some(value) = f[phi].incoming_from(origin) else { continue };
            let mut rest = sources.iter();
            while let Some(index) =
                f[phi].blocks().iter().position(|&from| from == origin).filter(|_| target != default)
                && let Some(&source) = rest.as_slice().first().filter(|&&source| source != origin)
            {
                f.set_block(phi, index, source);
                rest.next();
            }
            while f.remove_incoming(phi, origin).is_some() {}
            rest.for_each(|&source| f.add_incoming(phi, value, source));
        }
    }
}

impl Tree<'_> {
    fn balanced(&mut self, env: Env, mut clusters: Vec<Cluster>) -> BlockId {
        let count = clusters.len() as i128;
        clusters.dedup_by(|next, last| {
            let continues = next.target == last.target && next.low - 1 == last.high;
            last.high = if continues { next.high } else { last.high };
            continues
        });
        let (Some(&Cluster { low, .. }), Some(&Cluster { high, .. })) = (clusters.first(), clusters.last()) else {
            return self.default;
        };
        let never_default = self.f.after_phis(self.default) == Position::Before(self.f.end_of(self.default))
            && self.f[self.f.end_of(self.default)].op == Opcode::Unreachable;
        let known = if never_default { (low, high) } else { env.known_bits(self.f, self.selector).signed_range() };
        let bounds = (low.min(known.0), high.max(known.1));
        if never_default || i128::from(bounds.1) - i128::from(bounds.0) + 1 == count {
            self.gaps = clusters.windows(2).map(|pair| (pair[0].high + 1, pair[1].low - 1)).collect();
            // The target with the most values takes the default's place.
            let (mut sizes, mut most) = (FxHashMap::default(), 0);
            for cluster in &clusters {
                let size = sizes.entry(cluster.target).or_insert(0);
                *size += cluster.high - cluster.low + 1;
                if *size > most {
                    (most, self.default) = (*size, cluster.target);
                }
            }
            clusters.retain(|cluster| cluster.target != self.default);
        }
        if clusters.is_empty() { self.default } else { self.subtree(&clusters, bounds) }
    }

    fn test(
        &mut self,
        name: &'static str,
        condition: &dyn Fn(&Builder) -> Value,
        if_true: BlockId,
        if_false: BlockId,
    ) -> BlockId {
        let block = self.f.insert_block(name, self.f.next_block(self.origin));
        let builder = Builder::before(self.f, self.switch);
        builder.go_to(Position::End(block));
        builder.branch(condition(&builder), if_true, if_false);
        self.edges.extend([(block, if_true), (block, if_false)]);
        block
    }

    fn subtree(&mut self, clusters: &[Cluster], (least, most): (i64, i64)) -> BlockId {
        let (selector, bits) = (self.selector, self.f.type_of(self.selector).bits());
        let int = |value| Value::int(bits, value);
        if let &[Cluster { low, high, target }] = clusters {
            let condition = |b: &Builder| match () {
                _ if low == high => b.icmp(Eq, selector, int(low)),
                _ if low == least => b.icmp(Sle, selector, int(high)),
                _ if high == most => b.icmp(Sge, selector, int(low)),
                _ if low == 0 => b.icmp(Ule, selector, int(high)),
                _ => b.icmp(Ule, b.add(selector, int(low.wrapping_neg())), int(high - low)),
            };
            return if (low, high) == (least, most) {
                target
            } else {
                self.test("LeafBlock", &condition, target, self.default)
            };
        }
        let (left, right) = clusters.split_at(clusters.len() / 2);
        let (below, pivot) = (left[left.len() - 1].high, right[0].low);
        let is_gap = self.gaps.binary_search(&(below + 1, pivot - 1)).is_ok();
        let left = self.subtree(left, (least, if is_gap { below } else { pivot - 1 }));
        let right = self.subtree(right, (pivot, most));
        self.test("NodeBlock", &|b| b.icmp(Slt, selector, int(pivot)), left, right)
    }
}
