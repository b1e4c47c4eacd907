//! The scalar operations on lane masks, in the function's wave size.

use wavelens_isa::{Op, op};
use wavelens_mir::{Function, Phys};

#[derive(Clone, Copy)]
pub struct Wave {
    pub exec: Phys,
    pub vcc: Phys,
    pub mov: Op,
    pub and: Op,
    pub and_not: Op,
    pub or: Op,
    pub xor: Op,
    pub wqm: Op,

    pub and_save: Op,
    pub and_not_save: Op,
    pub or_save: Op,
    pub xor_save: Op,
}

impl Wave {
    pub fn of(f: &Function) -> Wave {
        Wave {
            exec: f.exec(),
            vcc: f.vcc(),
            mov: f.by_wave(op::S_MOV_B32, op::S_MOV_B64),
            and: f.by_wave(op::S_AND_B32, op::S_AND_B64),
            and_not: f.by_wave(op::S_AND_NOT1_B32, op::S_AND_NOT1_B64),
            or: f.by_wave(op::S_OR_B32, op::S_OR_B64),
            xor: f.by_wave(op::S_XOR_B32, op::S_XOR_B64),
            wqm: f.by_wave(op::S_WQM_B32, op::S_WQM_B64),

            and_save: f.by_wave(op::S_AND_SAVEEXEC_B32, op::S_AND_SAVEEXEC_B64),
            and_not_save: f.by_wave(op::S_AND_NOT1_SAVEEXEC_B32, op::S_AND_NOT1_SAVEEXEC_B64),
            or_save: f.by_wave(op::S_OR_SAVEEXEC_B32, op::S_OR_SAVEEXEC_B64),
            xor_save: f.by_wave(op::S_XOR_SAVEEXEC_B32, op::S_XOR_SAVEEXEC_B64),
        }
    }
}
