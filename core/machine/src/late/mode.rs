//! Sets the rounding of half and double results for the instructions that need another than to nearest.

use wavelens_isa::{Hwreg, op};
use wavelens_mir::{Function, Inst, OpClass, Opcode, inst};

const NEAREST: u32 = 0;
const TOWARD_ZERO: u32 = 3;

/// The rounding that an instruction needs, if its result depends on it.
fn needed(inst: &Inst) -> Option<u32> {
    let is_exact = |name: &str| {
        ["cmp", "min", "max", "cvt_f32_f16", "cvt_f64", "rtz", "pack", "_b"].iter().any(|part| name.contains(part))
    };
    match inst.opcode {
        Opcode::RoundingConvert(_) => inst.uses[1].imm().map(|mode| mode as u32),
        Opcode::Isa(
            op::V_INTERP_P1LL_F16 | op::V_INTERP_P1LV_F16 | op::V_INTERP_P2_F16 | op::V_INTERP_P2_LEGACY_F16,
        ) => Some(TOWARD_ZERO),
        Opcode::Isa(op) => {
            let name = op.name();
            (op.is(OpClass::VALU) && (name.contains("f16") || name.contains("f64")) && !is_exact(name))
                .then_some(NEAREST)
        }
        // Unlike llc, a function gives its caller the mode back.
        _ => (inst.is_call() || inst.opcode == Opcode::Return).then_some(NEAREST),
    }
}

/// Writes only the bits that change.
fn change(from: u32, to: u32) -> Inst {
    let (first, count) = ((from ^ to).trailing_zeros(), (from ^ to).count_ones());
    let field = Hwreg { id: Hwreg::MODE, offset: 2 + first as u8, size: count as u8 };
    inst!(op::S_SETREG_IMM32_B32, [], u32::from(field.encode()), to >> first & (2 * count - 1))
}

pub fn run(f: &mut Function) {
    for block in if f.info.sets_rounding { f.block_list() } else { Vec::new() } {
        let mut mode = NEAREST;
        for id in f.inst_list(block) {
            if let Some(wanted) = needed(&f[id]).filter(|&wanted| wanted != mode) {
                f.insert_before(id, change(std::mem::replace(&mut mode, wanted), wanted));
            }
            if let Opcode::RoundingConvert(op) = f[id].opcode {
                let convert = inst!(op, [f[id].defs[0]], f[id].uses[0]);
                f.replace(
                    id,
                    if f[id].defs[0].phys().is_some_and(|reg| reg.halves == 1) { convert.e64() } else { convert },
                );
            }
        }
        if mode != NEAREST && f.successors(block).len() > 0 {
            f.insert(f.before_terminators(block), change(mode, NEAREST));
        }
    }
}
