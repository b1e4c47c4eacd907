//! AMD's feature predicates: truth values that the target decides, and the code that they leave dead.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

use super::Translator;
use crate::Result;
use crate::module::{Id, Inst};
use crate::validate::Function;

/// The variable that lists the predicates, each as its text, a space and its `SpecId`.
pub const TABLE: &str = "llvm.amdgcn.feature.predicate.ids";
/// How long a chain of branches on one another's outcomes is followed.
const MAX_ROUNDS: usize = 64;

pub struct Device<'a> {
    /// What `is.NAME` is compared with.
    pub name: &'a str,
    /// Answers `has.FEATURE`, with LLVM's names.
    pub has: &'a dyn Fn(&str) -> bool,
}

/// By `SpecId`.
pub type Answers = FxHashMap<u32, bool>;

/// For each block, the blocks that reach it, once for each edge. A dead block has no entry.
pub type Edges = FxHashMap<Id, Vec<Id>>;

impl Translator<'_> {
    pub(super) fn is_table(&self, id: Id) -> bool {
        self.linkage(id).is_some_and(|linkage| linkage.0 == TABLE)
            || self.debug_names.get(&id).is_some_and(|name| name == TABLE)
    }

    /// `None` for a module without predicates.
    pub(super) fn answers(&self, device: Option<&Device>) -> Result<Option<Answers>> {
        let globals = &self.outline.globals;
        let Some(table) = globals.iter().find(|inst| inst.op == Op::Variable && self.is_table(inst.words[1])) else {
            return Ok(None);
        };
        let Some(device) = device else {
            return table.invalid(
                "the module has feature predicates, so it needs a processor: give --spirv-amdgcn-offload-arch",
            );
        };
        let constants = globals.iter().filter(|inst| inst.op.is_constant());
        let constants: FxHashMap<Id, &[u32]> =
            constants.filter_map(|inst| Some((*inst.words.get(1)?, inst.from(2)))).collect();
        let characters = constants.get(&table.word(3)?).copied().unwrap_or_default().iter();
        let text: String = characters
            .map(|id| char::from(constants.get(id).and_then(|words| words.first()).map_or(0, |&code| code as u8)))
            .collect();
        let answer = |entry: &str| {
            let (predicate, number) = entry.split_once(' ')?;
            let holds = match predicate.split_once('.')? {
                ("is", name) => name == device.name,
                ("has", features) => features.split(',').all(device.has),
                _ => return None,
            };
            Some((number.parse().ok()?, holds))
        };
        let entries = text.split('\0').filter(|entry| !entry.is_empty());
        let answers = entries.map(|entry| {
            answer(entry).map_or_else(|| table.invalid(format!("'{entry}' is not a feature predicate and its id")), Ok)
        });
        answers.collect::<Result<_>>().map(Some)
    }

    /// The value of a logical operation whose known operands decide it.
    pub(super) fn fold_logic(&mut self, op: Op, result: Id, operands: &[Id]) -> Option<u64> {
        let known = |index: usize| self.numbers.get(operands.get(index)?).copied();
        let truth = match (op, known(0), known(1)) {
            (Op::LogicalNot, Some(a), _) => a ^ 1,
            (Op::LogicalAnd, Some(0), _) | (Op::LogicalAnd, _, Some(0)) => 0,
            (Op::LogicalOr, Some(1), _) | (Op::LogicalOr, _, Some(1)) => 1,
            (Op::LogicalAnd | Op::LogicalOr, Some(a), Some(_)) => a,
            (Op::LogicalEqual, Some(a), Some(b)) => u64::from(a == b),
            (Op::LogicalNotEqual, Some(a), Some(b)) => u64::from(a != b),
            _ => return None,
        };
        if operands.iter().any(|operand| self.predicates.contains(operand)) {
            self.predicates.insert(result);
        }
        Some(truth)
    }

    /// The cases of a switch, as numbers and labels.
    pub(super) fn cases(&self, switch: Inst, selector_bits: u32) -> Vec<(u64, Id)> {
        let case = |words: &[u32]| {
            (u64::from(words[0]) | if words.len() > 2 { u64::from(words[1]) << 32 } else { 0 }, words[words.len() - 1])
        };
        switch.from(2).chunks_exact(if selector_bits > 32 { 3 } else { 2 }).map(case).collect()
    }

    fn successors(&self, end: Inst, types: &FxHashMap<Id, Id>) -> Result<Vec<Id>> {
        Ok(match end.op {
            Op::Branch => vec![end.word(0)?],
            Op::BranchConditional => match self.numbers.get(&end.word(0)?) {
                Some(&truth) => vec![end.word(if truth != 0 { 1 } else { 2 })?],
                None => vec![end.word(1)?, end.word(2)?],
            },
            Op::Switch => {
                let selector = end.word(0)?;
                let ty = types
                    .get(&selector)
                    .and_then(|ty| self.types.get(ty))
                    .or(self.values.get(&selector).map(|value| &value.ty));
                let cases = self.cases(end, ty.map_or(32, |ty| ty.bits()));
                cases.into_iter().map(|case| case.1).chain([end.word(1)?]).collect()
            }
            _ => Vec::new(),
        })
    }

    /// Works out the truth values that follow from constants, and with them the edges that can be taken.
    pub(super) fn live_edges(&mut self, function: &Function) -> Result<Edges> {
        let blocks: FxHashMap<Id, &[Inst]> =
            function.blocks.iter().map(|block| (block.label, &block.insts[..])).collect();
        let insts = || function.parameters.iter().chain(function.blocks.iter().flat_map(|block| &block.insts));
        let typed = insts().filter(|inst| crate::validate::result_index(inst.op) == Some(1));
        let types: FxHashMap<Id, Id> = typed.map(|inst| (inst.words[1], inst.words[0])).collect();
        for round in 0.. {
            let mut edges = Edges::from_iter([(function.blocks[0].label, Vec::new())]);
            let mut waiting = vec![function.blocks[0].label];
            while let Some(label) = waiting.pop() {
                let end = blocks[&label][blocks[&label].len() - 1];
                for next in self.successors(end, &types)? {
                    if !blocks.contains_key(&next) {
                        return end.invalid(format!("the id {next} is not a block of this function"));
                    }
                    waiting.extend((!edges.contains_key(&next)).then_some(next));
                    edges.entry(next).or_default().push(label);
                }
            }
            let known = self.numbers.len();
            for block in function.blocks.iter().filter(|block| round < MAX_ROUNDS && edges.contains_key(&block.label)) {
                block.insts.iter().for_each(|&inst| self.learn(inst, &edges[&block.label]));
            }
            if self.numbers.len() == known {
                return Ok(edges);
            }
        }
        Ok(Edges::default())
    }

    fn learn(&mut self, inst: Inst, predecessors: &[Id]) {
        let &[ty, result, ref operands @ ..] = inst.words else { return };
        if crate::validate::result_index(inst.op) != Some(1) || self.types.get(&ty) != Some(&super::Type::BOOL) {
            return;
        }
        let known = |id: Id| self.numbers.get(&id).copied();
        let truth = match (inst.op, operands) {
            (Op::Phi, _) => {
                let mut incoming =
                    operands.chunks_exact(2).filter(|pair| predecessors.contains(&pair[1])).map(|pair| known(pair[0]));
                incoming.next().flatten().filter(|&first| incoming.all(|other| other == Some(first)))
            }
            (Op::Select, &[condition, first, second]) => {
                known(condition).and_then(|truth| known(if truth != 0 { first } else { second }))
            }
            _ => self.fold_logic(inst.op, result, operands),
        };
        self.numbers.extend(truth.map(|truth| (result, truth)));
    }

    /// The name and the kind of a linkage.
    pub(super) fn linkage(&self, id: Id) -> Option<(String, u32)> {
        let words = self.decoration(id, Decoration::LinkageAttributes)?;
        Some((Inst { words, ..self.at }.string(0).ok()?.0, *words.last()?))
    }
}
