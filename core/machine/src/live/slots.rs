//! Numbers the points of a function in layout order.

use std::ops::Range;

use wavelens_mir::{BlockId, Function, InstId};

/// Each instruction and each block's start has four: its own, and those at the offsets below.
pub type Slot = u32;

/// Where early-clobber results appear.
pub const EARLY: Slot = 1;
/// Where sources die and results appear.
pub const WRITE: Slot = 2;
/// Where unread results die.
pub const DEAD: Slot = 3;

pub struct Slots {
    of_inst: Vec<Slot>,
    of_block: Vec<Range<Slot>>,
    insts: Vec<(Slot, InstId)>,
    blocks: Vec<(Slot, BlockId)>,
    pub end: Slot,
}

impl Slots {
    pub fn new(f: &Function) -> Slots {
        let mut slots = Slots {
            of_inst: vec![0; f.inst_capacity()],
            of_block: vec![0..0; f.block_capacity()],
            insts: Vec::with_capacity(f.inst_capacity()),
            blocks: Vec::with_capacity(f.block_capacity()),
            end: 0,
        };
        for block in f.blocks() {
            let start = slots.end;
            slots.blocks.push((start, block));
            for id in f.insts(block) {
                slots.end += 4 * (f.gap_before(id) + 1);
                slots.of_inst[id.index()] = slots.end;
                slots.insts.push((slots.end, id));
            }
            slots.end += 4 * (f.gap_at_end(block) + 1);
            slots.of_block[block.index()] = start..slots.end;
        }
        slots
    }

    #[inline]
    pub fn of(&self, id: InstId) -> Slot {
        self.of_inst[id.index()]
    }

    /// Lets a new instruction share the slot at which its block starts.
    pub fn adopt(&mut self, f: &Function, id: InstId) {
        self.of_inst.resize(f.inst_capacity(), 0);
        self.of_inst[id.index()] = self.range(f.block_of(id)).start;
    }

    #[inline]
    pub fn range(&self, block: BlockId) -> Range<Slot> {
        self.of_block[block.index()].clone()
    }

    pub fn block_at(&self, slot: Slot) -> BlockId {
        self.blocks[self.blocks.partition_point(|&(start, _)| start <= slot) - 1].1
    }

    /// The blocks that start within a range.
    pub fn blocks_in(&self, range: Range<Slot>) -> impl Iterator<Item = BlockId> {
        let first = self.blocks.partition_point(|&(start, _)| start < range.start);
        self.blocks[first..].iter().take_while(move |&&(start, _)| start < range.end).map(|&(_, block)| block)
    }

    /// The instructions that write their results within a range, removed ones included.
    pub fn insts_in(&self, range: Range<Slot>) -> impl Iterator<Item = InstId> {
        let first = self.insts.partition_point(|&(slot, _)| slot + WRITE < range.start);
        self.insts[first..].iter().take_while(move |&&(slot, _)| slot + WRITE < range.end).map(|&(_, id)| id)
    }
}
