//! Takes killed and demoted lanes out of the live mask and out of EXEC.

use wavelens_isa::op;
use wavelens_mir::{Function, Inst, InstFlags, InstId, Opcode, Operand, inst};

use crate::wave::Wave;

/// Ends a block at each kill, which is a terminator.
pub fn split_blocks(f: &mut Function) {
    for id in f.all_inst_list() {
        if matches!(f[id].opcode, Opcode::Kill | Opcode::KillCompare(_)) && f.next(id).is_some() {
            f.split_after(id);
        }
    }
}

pub(super) fn lower(f: &mut Function, id: InstId, live_mask: Operand, in_quads: bool) {
    let (kill, Wave { exec, vcc, and, and_not, mov, wqm, .. }) = (f[id].clone(), Wave::of(f));
    let (test, polarity) = (kill.uses[0], kill.uses[1]);
    let kills_set_lanes = polarity.imm() != Some(0);
    let killed = match (kill.opcode, test.imm()) {
        (Opcode::KillCompare(compare), _) => {
            let is_short = f.operand_class(&test).is_some_and(|class| class.is_vector());
            let compare = inst!(compare, [vcc], polarity, test);
            f.insert_before(id, if is_short { compare } else { compare.e64() });
            vcc.into()
        }
        (_, Some(constant)) if (constant != 0) == kills_set_lanes => exec.into(),
        (_, Some(_)) => return f.remove(id),
        _ if kills_set_lanes => test,
        _ => {
            let failing = f.new_vreg(f.mask_class());
            f.insert_before(id, inst!(and_not, [failing], exec, test));
            failing.into()
        }
    };
    f.insert_before(id, inst!(and_not, [live_mask], live_mask, killed));
    f.insert_before(id, inst!(Opcode::EarlyTerminate, []));
    let narrowing: Inst = match kill.opcode {
        Opcode::KillCompare(_) => inst!(and_not, [exec], exec, vcc),
        Opcode::Demote if in_quads => {
            let live_quads = f.new_vreg(f.mask_class());
            f.insert_before(id, inst!(wqm, [live_quads], live_mask));
            inst!(and, [exec], exec, live_quads)
        }
        _ if test.imm().is_some() => inst!(mov, [exec], 0),
        _ if !in_quads => inst!(and, [exec], exec, live_mask),
        _ => inst!(if kills_set_lanes { and_not } else { and }, [exec], exec, test),
    };
    f.replace(id, narrowing.flagged(InstFlags::TERMINATOR));
    if f.next(id).is_some() {
        let rest = f.split_after(id);
        f.insert_after(id, inst!(op::S_BRANCH, [], rest));
    }
}
