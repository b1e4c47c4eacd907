//! Ties runs of like memory instructions together, so that the second scheduling keeps them as clauses.

use wavelens_isa::Format;
use wavelens_mir::{Function, Inst, InstFlags, InstId, OpClass, Opcode, Operand, RegSet};

use super::expand::is_empty_bundle;

fn kind(inst: &Inst) -> Option<(Format, bool, bool)> {
    let format = if matches!(inst.format(), Format::Global | Format::Scratch) { Format::Flat } else { inst.format() };
    let is_access = inst.is(OpClass::VMEM | OpClass::SMEM | OpClass::DS) && (inst.may_load() || inst.may_store());
    (is_access && !inst.has(InstFlags::BUNDLED)).then(|| (format, inst.may_load(), inst.may_store()))
}

pub fn form(f: &mut Function) {
    for block in f.block_list() {
        let insts = f.inst_list(block);
        let mut start = 0;
        while start < insts.len() {
            let (mut end, wanted) = (start, kind(&f[insts[start]]));
            if wanted.is_none() {
                start += 1;
                continue;
            }
            let mut loaded = RegSet::EMPTY;
            for (index, inst) in (start..insts.len()).map(|index| (index, &f[insts[index]])) {
                let depends = inst.may_load()
                    && inst.defs.iter().chain(&inst.uses).filter_map(Operand::phys).any(|reg| loaded.overlaps(reg));
                if kind(inst) == wanted && !depends {
                    inst.defs.first().and_then(Operand::phys).into_iter().for_each(|reg| loaded.insert(reg));
                    end = index;
                } else if !inst.is_meta() || inst.opcode == Opcode::SchedBarrier || is_empty_bundle(inst) {
                    break;
                }
            }
            insts[start + 1..=end].iter().for_each(|&id| f[id].flags |= InstFlags::BUNDLED);
            let holds_sources = |id: &&InstId| {
                end > start
                    && f[**id].opcode == Opcode::KeepAlive
                    && f[**id].defs.is_empty()
                    && !is_empty_bundle(&f[**id])
            };
            let spent = insts[end + 1..].iter().take_while(holds_sources).count();
            insts[end + 1..][..spent].iter().for_each(|&id| f.remove(id));
            start = end + 1 + spent;
        }
    }
}

/// Leaves only the bundles that nothing may come between.
pub fn dissolve(f: &mut Function) {
    for id in f.all_inst_list() {
        if f[id].may_load() || f[id].may_store() || f[id].is_meta() {
            f[id].flags.remove(InstFlags::BUNDLED);
        }
    }
}
