//! What a compiler knows and assembly does not show: the registers that M0 picks, and the part of LDS that an access
//! touches. Both are read off the arithmetic as far as it goes. What stays open is a doubt, which `fix` waits for and
//! `check` warns of.

mod bounds;
mod indexed;
mod lds;

use rustc_hash::FxHashMap;
use wavelens_isa::{Class, Reg, op};

use crate::code::Code;
use crate::node::{Id, Touch};
use lds::Collision;

/// Loads into LDS are told apart by what they write. The last buffer stands for all that is unknown or finds no room.
pub const BUFFERS: usize = 32;

#[derive(Default)]
pub struct Hidden {
    /// Doubts are ignored.
    pub is_trusting: bool,
    /// For each load into LDS.
    buffers: FxHashMap<Id, usize>,
    /// For each LDS access, a bit for each buffer that it likely touches, and for each that it possibly does.
    collisions: FxHashMap<Id, [u32; 2]>,
    /// The arrays of registers in which an instruction touches one.
    arrays: FxHashMap<Id, Vec<Touch>>,
}

impl Hidden {
    pub fn buffer_of(&self, load: Id) -> usize {
        self.buffers.get(&load).copied().unwrap_or(BUFFERS - 1)
    }

    /// A bit for each buffer.
    pub fn buffers_touched_by(&self, access: Id) -> u32 {
        self.collisions.get(&access).map_or(1 << (BUFFERS - 1), |masks| masks[usize::from(!self.is_trusting)])
    }

    pub fn arrays_of(&self, id: Id) -> &[Touch] {
        self.arrays.get(&id).filter(|_| !self.is_trusting).map_or(&[], Vec::as_slice)
    }

    pub fn has_doubts(&self) -> bool {
        !self.arrays.is_empty() || self.collisions.values().any(|[likely, possible]| likely != possible)
    }
}

/// Fills in `code.hidden`, and moves each relative operand to the first register that it can pick.
pub fn uncover(code: &mut Code) {
    let fills_lds = code.nodes.iter().any(lds::fills);
    if !fills_lds && !code.nodes.iter().any(|node| indexed::is_relative(node) || node.op == op::S_SET_GPR_IDX_ON) {
        return;
    }
    let (mut hidden, mut stretches, mut picks) = (Hidden::default(), Vec::new(), Vec::new());
    bounds::each(code, &mut |id, facts| {
        picks.extend(indexed::picked(&code[id], facts).into_iter().map(|pick| (id, pick)));
        if let Some(filled) = lds::fills(&code[id]).then(|| lds::filled(&code[id], facts, &code.target)).flatten() {
            let buffer = stretches.iter().position(|&known| known == filled).unwrap_or(stretches.len());
            if buffer < BUFFERS - 1 {
                stretches.extend((buffer == stretches.len()).then_some(filled));
                hidden.buffers.insert(id, buffer);
            }
        }
    });
    if fills_lds {
        bounds::each(code, &mut |id, facts| {
            if !code[id].is(Class::DS | Class::VMEM) {
                return;
            }
            let (accessed, mut masks) = (lds::accessed(&code[id], facts), [0; 2]);
            for buffer in (0..stretches.len()).chain([BUFFERS - 1]) {
                let filled = stretches.get(buffer).copied();
                let worst = accessed.iter().map(|&accessed| lds::collision(filled, accessed, facts)).max();
                masks[0] |= u32::from(worst == Some(Collision::Likely)) << buffer;
                masks[1] |= u32::from(worst != Some(Collision::Impossible)) << buffer;
            }
            hidden.collisions.insert(id, masks);
        });
    }
    for (id, (place, array)) in picks {
        let touch = &mut code[id].touches[place];
        touch.reg = Reg { width: touch.reg.width.min(array.width), ..array };
        if touch.reg != array {
            hidden.arrays.entry(id).or_default().push(Touch { reg: array, ..*touch });
        }
        code[id].digest_touches();
    }
    code.hidden = hidden;
}
