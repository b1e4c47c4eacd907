//! List scheduling, once before register allocation and once after.

mod access;
pub mod after;
mod clusters;
mod dependences;
mod graph;
mod model;
pub mod occupancy;
mod picker;
pub mod pressure;

mod zone;

pub use model::Model;

use smallvec::SmallVec;
use wavelens_isa::op;
use wavelens_mir::{BlockId, Function, Inst, InstFlags, InstId, Opcode, Phys, Place};

/// A longer run is scheduled in pieces, which keeps the time linear.
const LONGEST_REGION: usize = 1500;

/// A run of instructions that may be reordered.
struct Region {
    block: BlockId,
    /// The first of each bundle.
    insts: Vec<InstId>,
    /// The instruction that follows, which stays in place.
    end: Option<InstId>,
}

impl Region {
    fn end_place(&self) -> Place {
        self.end.map_or(Place::End(self.block), Place::Before)
    }
}

fn is_boundary(inst: &Inst) -> bool {
    match inst.opcode {
        Opcode::SchedBarrier => inst.uses[0].imm() == Some(0),
        Opcode::Isa(op::S_SETREG_B32 | op::S_SETREG_IMM32_B32) => !inst.sets_mode_register(),
        Opcode::Isa(op::S_SETPRIO | op::S_SET_GPR_IDX_ON | op::S_SET_GPR_IDX_OFF) => true,
        _ => inst.is_terminator() || inst.is_call() || inst.writes_reg(Phys::EXEC),
    }
}

/// A block's regions from the last to the first.
fn regions(f: &Function, block: BlockId) -> Vec<Region> {
    let mut regions = Vec::new();
    let (mut insts, mut end) = (SmallVec::<[InstId; 64]>::new(), None);
    let mut close = |insts: &[InstId], end| {
        regions.extend((insts.len() > 1).then(|| Region { block, insts: insts.iter().rev().copied().collect(), end }));
    };
    for id in f.insts_reversed(block).filter(|&id| !f[id].has(InstFlags::BUNDLED)) {
        if is_boundary(&f[id]) || insts.len() == LONGEST_REGION {
            close(&insts, end.replace(id));
            insts.clear();
        } else {
            insts.push(id);
        }
    }
    close(&insts, end);
    regions
}
