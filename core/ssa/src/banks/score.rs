//! Weighs the scalar work that a copy from a VGPR allows against the copies that it costs.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavelens_mir::{InstId, OpClass, Opcode, Phys};

use super::{is_to_vector, keep_scalar};
use crate::graph::{Graph, Users, reads_scc, writes_scc};

/// The profit from which a value is worth reading into an SGPR.
const THRESHOLD: usize = 3;
/// How far a chain is followed, which keeps the work linear.
const MAX_VISITS: usize = 256;

struct Crossing {
    /// The scalar instructions that depend on it.
    chain: Vec<InstId>,
    cost: usize,
    siblings: SmallVec<[usize; 4]>,
    moves: bool,
}

pub fn is_salu(inst: &wavelens_mir::Inst) -> bool {
    use wavelens_mir::Early::*;
    inst.is(OpClass::SALU)
        || matches!(
            inst.opcode,
            Opcode::Early(ScalarAdd64 | ScalarSub64 | ScalarMulU32 | ScalarMulI32 | ScalarAddCarry | ScalarSubCarry)
        )
}

fn scalar_users(g: &Graph, id: InstId) -> Users {
    let inst = &g[id];
    if inst.is(OpClass::SALU) && inst.is(OpClass::COMPARE) || inst.is_copy() && inst.defs[0].phys() == Some(Phys::SCC) {
        return g.following(id).take_while(|&next| !writes_scc(&g[next])).filter(|&next| reads_scc(&g[next])).collect();
    }
    inst.result()
        .filter(|&reg| g[reg].class.is_scalar() && !inst.is(OpClass::VALU))
        .map(|reg| g.users(reg))
        .unwrap_or_default()
}

/// The copies whose users move to the vector unit, and those that are read from the first lane.
pub fn decide(g: &mut Graph, copies: &[InstId]) -> (Vec<InstId>, Vec<InstId>) {
    let mut reached_by: FxHashMap<InstId, SmallVec<[usize; 4]>> = FxHashMap::default();
    let mut crossings = Vec::new();
    for (number, &copy) in copies.iter().enumerate() {
        let cost = g.operand_class(&g[copy].defs[0]).map_or(1, |class| class.dwords() as usize);
        let mut crossing = Crossing { chain: Vec::new(), cost, siblings: SmallVec::new(), moves: false };
        let (mut pending, mut seen) = (vec![copy], FxHashSet::default());
        while let Some(id) = pending.pop().filter(|_| seen.len() < MAX_VISITS) {
            if !seen.insert(id) {
                continue;
            }
            let is_built_in_vgprs = g[id].opcode == Opcode::RegSequence && g.is_vector(&g[id].defs[0]);
            if is_built_in_vgprs || g[id].is_copy() && is_to_vector(g, id) && !keep_scalar(g, id) {
                crossing.cost += 1;
                continue;
            }
            reached_by.entry(id).or_default().push(number);
            crossing.chain.extend(is_salu(&g[id]).then_some(id));
            pending.extend(scalar_users(g, id));
        }
        crossings.push(crossing);
    }
    let weigh = |crossings: &mut [Crossing], number: usize| {
        let crossing = &mut crossings[number];
        let busiest = crossing.chain.iter().rev().map(|id| &reached_by[id]).max_by_key(|reaching| reaching.len());
        crossing.siblings = busiest.into_iter().flatten().copied().filter(|&other| other != number).collect();
        let sources: FxHashSet<_> = crossing.siblings.iter().map(|&other| g[copies[other]].uses[0].value).collect();
        crossing.moves = crossing.chain.len() < crossing.cost + sources.len() + THRESHOLD;
        crossing.moves
    };
    let mut pending: Vec<usize> = (0..copies.len()).filter(|&number| weigh(&mut crossings, number)).collect();
    let mut moved = Vec::new();
    while let Some(number) = pending.pop() {
        let lost: FxHashSet<InstId> = crossings[number].chain.iter().copied().collect();
        for sibling in crossings[number].siblings.clone() {
            if !crossings[sibling].moves {
                crossings[sibling].chain.retain(|id| !lost.contains(id));
                pending.extend(weigh(&mut crossings, sibling).then_some(sibling));
            }
        }
        moved.push(copies[number]);
    }
    (moved, copies.iter().zip(crossings).filter(|(_, crossing)| !crossing.moves).map(|(&copy, _)| copy).collect())
}
