//! Where a faulting load may be replayed, keeps the sources of a run of loads alive to its end.

use wavelens_mir::{Function, Inst, InstId, Lanes, OpClass, Opcode, Operand, OperandFlags, VReg, inst};

use crate::limits;
use crate::live::{DEAD, Liveness};
use crate::schedule::pressure::{Pressure, Profile, virtual_defs, virtual_reads};
use crate::sort::Sort;

const LONGEST: usize = 15;

fn can_join(inst: &Inst, class: OpClass) -> bool {
    let is_plain = |operand: &Operand| !operand.is_tied() && operand.frame().is_none();
    let reads_result = inst.defs.first().and_then(Operand::reg).is_some_and(|result| inst.reads_reg(result));
    inst.is(class) && inst.may_load() && !inst.may_store() && !reads_result && inst.operands().all(is_plain)
}

pub fn run(f: &mut Function) {
    let has_run =
        |id: InstId| f[id].may_load() && f.next(id).is_some_and(|next| f[next].may_load() || f[next].is_meta());
    if !f.target.may_replay() {
        return;
    }
    let has_runs = f.all_insts().any(has_run);
    for id in f.all_inst_list() {
        // A scalar load that straddles two pages may write a part of its result and then start again.
        let inst = &mut f[id];
        if inst.is(OpClass::SMEM)
            && inst.op().is_some_and(|op| op.name().starts_with("s_load"))
            && inst.memory.iter().any(|access| access.size > 4 && access.align < access.size)
        {
            inst.defs[0].flags |= OperandFlags::EARLY_CLOBBER;
        }
    }
    if !has_runs {
        return;
    }
    let live = Liveness::complete(f);
    let (profile, limits) = (Profile::new(f, &live), f.info.limits);
    for block in f.block_list() {
        let insts: Vec<InstId> = f.insts(block).filter(|&id| !f[id].is_meta()).collect();
        let mut rest = &insts[..];
        while let Some(&first) = rest.first() {
            let class = if f[first].is(OpClass::VMEM) { OpClass::VMEM } else { OpClass::SMEM };
            let (mut written, mut read): (Vec<(VReg, Lanes)>, Vec<Operand>) = Default::default();
            let mut pressure = profile.at(live.slots.of(first));
            let mut joins = |&&id: &&InstId| {
                let inst = &f[id];
                let is_read = |(reg, lanes): (VReg, Lanes)| {
                    read.iter()
                        .any(|source| source.vreg() == Some(reg) && source.sub().lanes(f[reg].class) & lanes != 0)
                };
                let is_written = |(reg, lanes): (VReg, Lanes)| {
                    written.iter().any(|&(other, theirs)| other == reg && lanes & theirs != 0)
                };
                if !can_join(inst, class)
                    || virtual_defs(f, inst).any(is_read)
                    || virtual_reads(f, inst).any(is_written)
                {
                    return false;
                }
                pressure =
                    virtual_defs(f, inst).fold(pressure, |sum, (reg, lanes)| sum + Pressure::of(f[reg].class, lanes));
                let fits = pressure.occupancy(&f.target) >= limits::least_occupancy(&limits)
                    && pressure.vector_registers(&f.target) <= limits.max_vgprs as i32 / 2
                    && pressure.sgprs <= limits.max_sgprs as i32 / 2;
                if fits {
                    written.extend(virtual_defs(f, inst));
                    read.extend(
                        inst.uses
                            .iter()
                            .filter(|source| source.vreg().is_some() && !source.is_undef())
                            .map(|source| source.plain()),
                    );
                }
                fits
            };
            let length = rest.iter().take(LONGEST).take_while(|id| joins(id)).count();
            if length > 1 {
                let (mut last, after) = (rest[length - 1], live.slots.of(rest[length - 1]) + DEAD);
                read.retain(|source| {
                    source.vreg().is_some_and(|reg| source.sub().lanes(f[reg].class) & !live[reg].lanes_at(after) != 0)
                });
                read.order_by_key(Operand::vreg);
                for sources in read.chunk_by(|a, b| a.vreg() == b.vreg()) {
                    last = f.insert_after(last, Inst { uses: sources.into(), ..inst!(Opcode::KeepAlive, []) });
                }
            }
            rest = &rest[length.max(1)..];
        }
    }
}
