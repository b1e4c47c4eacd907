//! Finds the register that holds a variable at the start of a block, adding the phis that this takes.

use rustc_hash::FxHashMap;
use wavelens_mir::{BlockId, Class, Inst, Opcode, Place, VReg, inst};

use crate::graph::Graph;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Reg(VReg),
    /// The phi that the block may come to have.
    Merge(BlockId),
}

pub struct Updater {
    class: Class,
    pub at_end: FxHashMap<BlockId, VReg>,
    at_start: FxHashMap<BlockId, Holder>,
}

impl Updater {
    pub fn new(class: Class) -> Updater {
        Updater { class, at_end: FxHashMap::default(), at_start: FxHashMap::default() }
    }

    fn undefined(&self, g: &mut Graph, place: Place) -> VReg {
        let reg = g.new_vreg(self.class);
        g.add(place, inst!(Opcode::ImplicitDef, [reg]));
        reg
    }

    pub fn undefine_at_end(&mut self, g: &mut Graph, block: BlockId) {
        let reg = self.undefined(g, g.before_terminators(block));
        self.at_end.insert(block, reg);
    }

    fn start_holder(&self, mut block: BlockId) -> Holder {
        loop {
            match self.at_start[&block] {
                Holder::Merge(other) if other != block => block = other,
                holder => return holder,
            }
        }
    }

    fn end_holder(&self, block: BlockId) -> Holder {
        self.at_end.get(&block).map_or_else(|| self.start_holder(block), |&reg| Holder::Reg(reg))
    }

    pub fn value_at_start(&mut self, g: &mut Graph, wanted: BlockId) -> VReg {
        let (mut open, mut pending) = (Vec::new(), vec![wanted]);
        while let Some(block) = pending.pop() {
            if self.at_start.contains_key(&block) {
                continue;
            }
            let is_entry = g[block].predecessors.is_empty();
            let holder =
                if is_entry { Holder::Reg(self.undefined(g, Place::Start(block))) } else { Holder::Merge(block) };
            self.at_start.insert(block, holder);
            open.extend((!is_entry).then_some(block));
            pending.extend(g[block].predecessors.iter().filter(|from| !self.at_end.contains_key(from)));
        }
        open.reverse();
        loop {
            let count = open.len();
            open.retain(|&block| {
                let mut inputs = g[block]
                    .predecessors
                    .iter()
                    .map(|&from| self.end_holder(from))
                    .filter(|&input| input != Holder::Merge(block));
                let only = inputs.next().filter(|&first| inputs.all(|other| other == first));
                only.inspect(|&holder| _ = self.at_start.insert(block, holder)).is_none()
            });
            if open.len() == count {
                break;
            }
        }
        let merged: Vec<(BlockId, VReg)> = open.into_iter().map(|block| (block, g.new_vreg(self.class))).collect();
        self.at_start.extend(merged.iter().map(|&(block, reg)| (block, Holder::Reg(reg))));
        let reg_of =
            |holder| if let Holder::Reg(reg) = holder { reg } else { unreachable!("every merge has its register") };
        for (block, reg) in merged {
            let phi =
                Inst::phi(reg, g[block].predecessors.iter().map(|&from| (reg_of(self.end_holder(from)).into(), from)));
            g.add(Place::Start(block), phi);
        }
        reg_of(self.start_holder(wanted))
    }
}
