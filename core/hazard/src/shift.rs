//! gfx90a's 64-bit shift by an amount in the last VGPR of a block.

use wavelens_isa::{Bank, Encoding, Inst, Op, Reg, op};

use crate::Rule;
use crate::code::{Cause, Code, Mode};
use crate::node::Id;

pub fn fix(code: &mut Code, id: Id) {
    let inst = code[id].inst();
    let (Some(result), Some(amount)) = (inst.reg(0), inst.reg(1)) else { return };
    if code.mode == Mode::Explain || amount.bank != Bank::Vgpr || amount.index % 8 != 7 || code.uses(amount.part(1, 1))
    {
        return;
    }
    let cause = Cause::new(Rule::Shift64Top, None, id).on(amount);
    let two = |op: Op, first: Reg, second: Reg| Inst::new(op, Encoding::Native, [first.into(), second.into()]);
    if code[id].inst().reg(2) != Some(result) {
        let copy = code.insert_before(id, two(op::V_MOV_B32, result.part(0, 1), amount), cause);
        code.rewrite(id, |inst| inst.operands[1] = result.part(0, 1).into());
        crate::hazards::pad(code, copy);
        return code.explain(id, cause);
    }
    // The result has no room for the amount, so it changes places with a low register for the length of the shift.
    let moved = if result.overlaps(amount) { result } else { amount };
    let spares = (0..8).step_by(moved.width.into()).map(|index| Reg::vgpr(index, moved.width));
    let spare = spares.into_iter().find(|&spare| !code[id].touches_reg(spare)).unwrap_or(moved);
    code.insert_before(id, Inst::with_imm(op::S_WAITCNT, 0), cause);
    for offset in 0..u16::from(moved.width) {
        let (spare, moved) = (spare.part(offset, 1), moved.part(offset, 1));
        let swap = code.insert_before(id, two(op::V_SWAP_B32, spare, moved), cause);
        crate::hazards::pad(code, swap);
    }
    for offset in (0..u16::from(moved.width)).rev() {
        code.insert_after(id, two(op::V_SWAP_B32, moved.part(offset, 1), spare.part(offset, 1)), cause);
    }
    code.rewrite(id, |inst| {
        inst.operands[1] = spare.part(u16::from(spare.width) - 1, 1).into();
        if moved == result {
            (inst.operands[0], inst.operands[2]) = (spare.into(), spare.into());
        }
    });
    code.explain(id, cause);
}
