//! Last changes before allocation: a constant pair becomes one move, and halves are drawn to their dwords.

use rustc_hash::FxHashMap;
use wavelens_isa::op;
use wavelens_mir::{Function, InstId, Opcode, Sub, VReg, inst};

pub fn run(f: &mut Function) {
    // The moves into each half of an SGPR pair; `None` once anything else writes it.
    let mut pairs: FxHashMap<VReg, Option<[Option<InstId>; 2]>> = FxHashMap::default();
    for id in f.all_inst_list() {
        let inst = &f[id];
        for def in inst.all_defs() {
            let Some(reg) = def.vreg().filter(|&reg| f[reg].class.is_scalar() && f[reg].class.dwords() == 2) else {
                continue;
            };
            let is_constant = inst.opcode == op::S_MOV_B32 && inst.uses[0].imm().is_some();
            let known = pairs.entry(reg).or_insert(Some([None; 2]));
            if !is_constant
                || known
                    .as_mut()
                    .is_some_and(|halves| halves[usize::from(def.sub() == Sub::SUB1)].replace(id).is_some())
            {
                *known = None;
            }
        }
        if let (true, Some(to), Some(from)) =
            (inst.is_copy(), inst.result(), inst.uses.first().and_then(|source| source.vreg()))
            && f[to].class.halves + f[from].class.halves == 3
            && f[from].class.is_vector()
            && inst.defs[0].sub() == inst.uses[0].sub()
        {
            f[to].hint = Some(from.into());
            if f[from].class.halves == 1 {
                f[from].hint = Some(to.into());
            }
        }
    }
    for (reg, halves) in pairs {
        let Some([Some(low), Some(high)]) = halves else { continue };
        if f.block_of(low) == f.block_of(high) {
            let [low_bits, high_bits] = [low, high].map(|id| f[id].uses[0].imm().unwrap_or(0));
            let (first, second) = if f[low].defs[0].is_undef() { (low, high) } else { (high, low) };
            f.replace(first, inst!(Opcode::ScalarMove64, [reg], high_bits << 32 | low_bits & 0xffff_ffff));
            f.remove(second);
        }
    }
}
