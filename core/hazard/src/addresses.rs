//! Keeps addresses that are relative to the program counter right when instructions are inserted.

use wavelens_isa::{Relocation, Value, op};

use crate::code::Code;
use crate::node::Id;

/// The instructions that add a symbol's distance to what an `s_getpc_b64` read, and those before them.
fn sequence(code: &Code, getpc: Id) -> Vec<Id> {
    let mut following: Vec<Id> =
        code.after(getpc).take(if code[getpc].op == op::S_GETPC_B64 { 12 } else { 0 }).collect();
    following.truncate(following.iter().position(|&id| code[id].op == op::S_GETPC_B64).unwrap_or(following.len()));
    let last = following.iter().rposition(|&id| relocation(code, id).is_some());
    following.truncate(last.map_or(0, |last| last + 1));
    following
}

fn relocation(code: &Code, id: Id) -> Option<(usize, Relocation)> {
    code[id].inst().operands.iter().enumerate().find_map(|(index, operand)| match operand.value {
        Value::Symbol { relocation: Relocation::None | Relocation::Abs32Lo | Relocation::Abs32Hi, .. } => None,
        Value::Symbol { relocation, .. } => Some((index, relocation)),
        _ => None,
    })
}

/// Marks each sequence as a bundle, which assembly does not show.
pub fn bundle(code: &mut Code) {
    code.each(&mut |code, id| sequence(code, id).into_iter().for_each(|id| code[id].item.bundled = true));
}

pub fn adjust(code: &mut Code) {
    code.each(&mut |code, getpc| {
        if code[getpc].op != op::S_GETPC_B64 {
            return;
        }
        let (sequence, pointer) = (sequence(code, getpc), code[getpc].inst().reg(0));
        let next_use = sequence
            .last()
            .zip(pointer)
            .and_then(|(&last, pointer)| code.after(last).take(256).find(|&id| code[id].touches_reg(pointer)));
        let is_called = next_use.is_some_and(|id| code.is_call(id));
        let (mut bytes, mut inserted) = (0, 0);
        for id in sequence {
            if let Some((index, relocation)) = relocation(code, id).filter(|_| inserted > 0)
                && let Value::Symbol { addend, .. } = &mut code[id].item.inst.operands[index].value
            {
                // A function or a table entry is named with no offset of its own, so the addend is all distance.
                let is_exact = is_called || matches!(relocation, Relocation::GotPcRel32Lo | Relocation::GotPcRel32Hi);
                *addend = if is_exact { bytes + 4 } else { addend.wrapping_add(inserted) };
            }
            let size = code[id].inst().size(&code.target) as i32;
            bytes += size;
            inserted += if code[id].is_added { size } else { 0 };
        }
    });
}
