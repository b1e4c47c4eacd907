//! Sets the rounding of half and double results for the interpolations that need it toward zero.

use wavelens_isa::{Hwreg, op};
use wavelens_mir::{Function, Inst, OpClass, inst};

const TOWARD_ZERO: i32 = 3;

fn needs_truncation(inst: &Inst) -> bool {
    matches!(
        inst.op(),
        Some(op::V_INTERP_P1LL_F16 | op::V_INTERP_P1LV_F16 | op::V_INTERP_P2_F16 | op::V_INTERP_P2_LEGACY_F16)
    )
}

fn rounds(inst: &Inst) -> bool {
    let is_exact = |name: &str| {
        ["cmp", "min", "max", "cvt_f32", "cvt_f64", "rtz", "pack", "_b"].iter().any(|part| name.contains(part))
    };
    inst.is_call()
        || inst.op().is_some_and(|op| {
            op.is(OpClass::VALU) && (op.name().contains("f16") || op.name().contains("f64")) && !is_exact(op.name())
        })
}

pub fn run(f: &mut Function) {
    if f.target.major() > 10 || !f.all_insts().any(|id| needs_truncation(&f[id])) {
        return;
    }
    let field = u32::from(Hwreg { id: Hwreg::MODE, offset: 2, size: 2 }.encode());
    let set = |rounding: i32| inst!(op::S_SETREG_IMM32_B32, [], field, rounding);
    for block in f.block_list() {
        let mut truncates = false;
        for id in f.inst_list(block) {
            let wanted = needs_truncation(&f[id]);
            if wanted != truncates && (wanted || rounds(&f[id])) {
                f.insert_before(id, set(if wanted { TOWARD_ZERO } else { 0 }));
                truncates = wanted;
            }
        }
        if truncates && f.successors(block).len() > 0 {
            f.insert(f.before_terminators(block), set(0));
        }
    }
}
