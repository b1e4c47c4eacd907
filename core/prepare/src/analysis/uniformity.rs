//! Which values and branches may differ between the lanes of a wave.
//!
//! Divergence spreads from its sources along uses, to the phis where the paths from a divergent branch join, and to
//! the uses outside a loop that lanes leave in different rounds.

use crate::prelude::*;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Uniformity {
    insts: Vec<bool>,
    params: Vec<bool>,
    branches: Vec<bool>,
}

impl Uniformity {
    pub fn is_divergent(&self, value: impl Into<Value>) -> bool {
        match value.into() {
            Value::Inst(id) => self.insts.get(id.index()).is_some_and(|&divergent| divergent),
            Value::Arg(index) => self.params[index as usize],
            _ => false,
        }
    }

    pub fn has_divergent_branch(&self, block: BlockId) -> bool {
        self.branches.get(block.index()).is_some_and(|&divergent| divergent)
    }

    /// A uniform value also differs between lanes after a loop that they leave in different rounds.
    pub(crate) fn is_divergent_at(&self, f: &Function, loops: &Loops, value: Value, user: InstId) -> bool {
        let around = value.inst().into_iter().flat_map(|id| loops.around(f.block_of(id)));
        let mut left = around.take_while(|&id| !loops.contains(id, f.block_of(user)));
        self.is_divergent(value)
            || left.any(|id| loops[id].blocks.iter().any(|&block| self.has_divergent_branch(block)))
    }

    pub(crate) fn of(env: Env, f: &Function) -> Uniformity {
        let in_vgpr = |param: &Param| {
            let by_value = f.convention.is_graphics() && param.attributes.has("byval");
            !(f.convention.is_kernel() || by_value || param.attributes.has("inreg"))
        };
        let result = Uniformity {
            insts: vec![false; f.inst_capacity()],
            params: f.params.iter().map(in_vgpr).collect(),
            branches: vec![false; f.block_capacity()],
        };
        let mut spread = Spread { env, f, result, pending: Vec::new(), masks: mask_phis(f) };
        for index in 0..f.params.len() {
            if spread.result.params[index] {
                f.users(Value::Arg(index as u32)).for_each(|user| spread.mark(user));
            }
        }
        f.all_insts().filter(|&id| is_source(env, f, id)).for_each(|id| spread.mark(id));
        let mut shape = None;
        while let Some(id) = spread.pending.pop() {
            if f[id].op.is_terminator() {
                spread.branch(shape.get_or_insert_with(|| Shape::of(f)), f.block_of(id));
            } else {
                f.users(id).for_each(|user| spread.mark(user));
            }
        }
        spread.result
    }
}

/// The phis that carry the masks of control flow. A mask belongs to the whole wave, wherever paths join.
fn mask_phis(f: &Function) -> FxHashSet<InstId> {
    let mut phis = FxHashSet::default();
    let takes_mask = |id: &InstId| {
        matches!(f[*id].intrinsic(), Some("amdgcn.end.cf" | "amdgcn.else" | "amdgcn.if.break" | "amdgcn.loop"))
    };
    let mut pending: Vec<_> = f
        .all_insts()
        .take_while(|_| !f.has_one_block())
        .filter(takes_mask)
        .filter_map(|id| f[id].operands().last().copied())
        .collect();
    while let Some(value) = pending.pop() {
        if let Some(phi) = value.inst().filter(|&id| f[id].op == Opcode::Phi && phis.insert(id)) {
            pending.extend(f[phi].operands());
        }
    }
    phis
}

/// Whether the outputs of inline assembly, or one of them, are in SGPRs.
fn has_scalar_outputs(inst: &Inst, only: Option<usize>) -> bool {
    let constraints = inst.detail.as_ref().and_then(|detail| detail.asm.as_ref()).map_or("", |asm| &asm.constraints);
    let outputs = constraints.split(',').filter_map(|constraint| constraint.strip_prefix('=')).enumerate();
    outputs.filter(|&(index, _)| only.is_none_or(|only| only == index)).all(|(_, constraint)| {
        let name = constraint.trim_start_matches(['&', '{']);
        ["s", "r", "vcc", "exec", "m0", "ttmp", "flat_scratch"].iter().any(|prefix| name.starts_with(prefix))
    })
}

fn is_source(env: Env, f: &Function, id: InstId) -> bool {
    let inst = &f[id];
    match inst.op {
        Opcode::Load => matches!(f.accessed_space(id), Some(space::FLAT | space::PRIVATE)),
        Opcode::AtomicRmw(_) | Opcode::CmpXchg | Opcode::Call => true,
        Opcode::InlineAsm => !has_scalar_outputs(inst, None),
        Opcode::Intrinsic => {
            let (sizes, wave) = (env.settings.required_group_size, env.target.wave_size());
            let fills_waves =
                |dimensions: usize| sizes.is_some_and(|sizes| sizes[..dimensions].iter().product::<u32>() % wave == 0);
            let is_flat = |dimension: usize| sizes.is_some_and(|sizes| sizes[dimension] == 1);
            match inst.intrinsic() {
                Some("amdgcn.workitem.id.y") => !is_flat(1) && !fills_waves(1),
                Some("amdgcn.workitem.id.z") => !is_flat(2) && !fills_waves(2),
                Some("read_register") => inst.ty == Type::I1,
                _ => inst.detail.as_ref().is_some_and(|detail| detail.effects.contains(Effects::DIVERGENT)),
            }
        }
        _ => false,
    }
}

fn is_always_uniform(env: Env, f: &Function, id: InstId) -> bool {
    let inst = &f[id];
    let wave = env.target.wave_size();
    // Whether a value is the work-item id of a group in which no wave spans two rows.
    let is_linear_id = |value| {
        let in_rows = |[x, y, z]: [u32; 3]| x % wave == 0 || y == 1 && z == 1;
        f.call_of(value, "amdgcn.workitem.id.x").is_some() && env.settings.required_group_size.is_some_and(in_rows)
    };
    match inst.op {
        Opcode::Intrinsic => inst.detail.as_ref().is_some_and(|detail| detail.effects.contains(Effects::UNIFORM)),
        Opcode::InlineAsm => has_scalar_outputs(inst, None),
        Opcode::LShr | Opcode::AShr => {
            is_linear_id(inst.operand(0)) && inst.operand(1).unsigned() >= Some(wave.ilog2().into())
        }
        Opcode::And => {
            is_linear_id(inst.operand(0)) && inst.operand(1).unsigned().is_some_and(|mask| mask % u64::from(wave) == 0)
        }
        Opcode::ExtractValue => f.definition(inst.operand(0)).is_some_and(|call| match call.intrinsic() {
            Some("amdgcn.if" | "amdgcn.else") => inst.indices() == [1],
            _ => call.op == Opcode::InlineAsm && has_scalar_outputs(call, Some(inst.indices()[0] as usize)),
        }),
        _ => false,
    }
}

/// The control-flow graph as the search for joins sees it.
struct Shape {
    loops: Loops,
    /// By block: rises along forward edges, and a loop's blocks are adjacent.
    rank: Vec<usize>,
    /// By block: where its dominance ends, and the highest rank before that.
    frontiers: Vec<graph::Targets>,
    last_dominated: Vec<usize>,
    is_irreducible: bool,
    /// The loops whose outside uses are marked already.
    left_divergently: Vec<bool>,
    all_marked: bool,
}

impl Shape {
    fn of(f: &Function) -> Shape {
        let tree = Dominators::of(f);
        let loops = Loops::of(f, &tree);
        let (mut rank, mut free, mut next) = (vec![0; f.block_capacity()], vec![0; loops.all.len()], 0);
        for block in graph::reverse_postorder(f) {
            let own = loops.at(block);
            let headed = own.filter(|&id| loops[id].header == block);
            let slot = headed.map_or(own, |id| loops[id].parent).map_or(&mut next, |id| &mut free[id]);
            rank[block.index()] = *slot;
            *slot += headed.map_or(1, |id| loops[id].blocks.len());
            if let Some(id) = headed {
                free[id] = rank[block.index()] + 1;
            }
        }
        let (is_irreducible, left_divergently) = (graph::is_irreducible(f, &tree), vec![false; loops.all.len()]);
        let mut last_dominated = rank.clone();
        for &block in tree.preorder().iter().rev() {
            if let Some(parent) = tree.parent(block) {
                last_dominated[parent.index()] = last_dominated[parent.index()].max(last_dominated[block.index()]);
            }
        }
        let frontiers = super::regions::frontiers(f, &tree);
        Shape { loops, rank, frontiers, last_dominated, is_irreducible, left_divergently, all_marked: false }
    }

    /// Where the search from `branch` goes on after a block. No paths join among the blocks that this one dominates, so
    /// they are skipped, unless they hold an exit of a loop around the branch.
    fn next_after(&self, f: &Function, block: BlockId, branch: BlockId) -> graph::Targets {
        let shared = self.loops.around(branch).find(|&id| self.loops.contains(id, block)).map(|id| &self.loops[id]);
        match shared.map(|shared| self.rank[shared.header.index()] + shared.blocks.len()) {
            Some(end) if self.last_dominated[block.index()] >= end => f.successors(block).into(),
            _ => self.frontiers[block.index()].clone(),
        }
    }

    /// When a block is visited in the search from `branch`: a loop around it has its header last.
    fn turn(&self, block: BlockId, branch: BlockId) -> (usize, usize) {
        match self.loops.at(block).filter(|&id| self.loops[id].header == block && self.loops.contains(id, branch)) {
            Some(id) => (self.rank[block.index()] + self.loops[id].blocks.len() - 1, id + 1),
            None => (self.rank[block.index()], 0),
        }
    }
}

struct Spread<'a> {
    env: Env<'a>,
    f: &'a Function,
    result: Uniformity,
    pending: Vec<InstId>,
    masks: FxHashSet<InstId>,
}

impl Spread<'_> {
    fn mark(&mut self, id: InstId) {
        if !self.result.insts[id.index()]
            && self.f.is_placed(id)
            && !is_always_uniform(self.env, self.f, id)
            && !self.masks.contains(&id)
        {
            self.result.insts[id.index()] = true;
            self.pending.push(id);
        }
    }

    fn join(&mut self, block: BlockId) {
        let f = self.f;
        for phi in f.phis(block) {
            let mut values = f[phi].operands().iter().filter(|&&value| value != phi.into() && !value.is_undefined());
            if values.next().is_some_and(|first| values.any(|other| other != first)) {
                self.mark(phi);
            }
        }
    }

    fn leave(&mut self, shape: &mut Shape, branch: BlockId, exit: BlockId) {
        let (f, loops) = (self.f, &shape.loops);
        let Some(id) = loops.around(branch).take_while(|&id| !loops.contains(id, exit)).last() else { return };
        if !std::mem::replace(&mut shape.left_divergently[id], true) {
            let users = loops[id].blocks.iter().flat_map(|&block| f.insts(block)).flat_map(|inst| f.users(inst));
            users.filter(|&user| !loops.contains(id, f.block_of(user))).for_each(|user| self.mark(user));
        }
    }

    /// Follows each successor's label forward; where two labels meet, paths join.
    fn branch(&mut self, shape: &mut Shape, branch: BlockId) {
        let f = self.f;
        self.result.branches[branch.index()] = true;
        if shape.is_irreducible {
            if !std::mem::replace(&mut shape.all_marked, true) {
                f.all_insts().filter(|&id| f[id].op == Opcode::Phi).for_each(|phi| self.mark(phi));
            }
            return;
        }
        let mut frontier = BTreeMap::new();
        for &next in f.successors(branch) {
            frontier.insert(shape.turn(next, branch), (next, next));
            self.leave(shape, branch, next);
        }
        while let Some(((_, headed), (block, label))) = frontier.pop_first().filter(|_| !frontier.is_empty()) {
            let targets =
                if headed > 0 { shape.loops.exits(f, headed - 1).into() } else { shape.next_after(f, block, branch) };
            for next in targets {
                let turn = shape.turn(next, branch);
                if turn <= shape.turn(block, branch) {
                    continue;
                }
                let (_, known) = frontier.entry(turn).or_insert((next, label));
                if *known != label {
                    *known = next;
                    self.join(next);
                    if headed > 0 {
                        self.leave(shape, branch, next);
                    }
                }
            }
        }
    }
}
