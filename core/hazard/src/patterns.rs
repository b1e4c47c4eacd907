//! The rules whose remedy is a particular instruction or field, however far apart the pair is.

use smallvec::SmallVec;
use wavelens_isa::{Bank, Class, Counter, DepField, Encoding, Format, Inst, Reg, Wait, op};

use crate::code::{Cause, Code, Mode};
use crate::flow::{Hit, Step};
use crate::node::{Id, Node};
use crate::{Measure, Rule};

type Hits = SmallVec<[Hit; 2]>;

pub fn fix(code: &mut Code, id: Id) {
    let (class, op) = (code[id].class, code[id].op);
    if code.has(Rule::VmemSgprWar) && class.intersects(Class::SALU | Class::SMEM) {
        vmem_sgpr_war(code, id);
    }
    if code.has(Rule::LdsBranchVmem) && class.intersects(Class::DS | Class::VMEM) {
        lds_branch_vmem(code, id);
    }
    if class.contains(Class::LDSDIR) {
        ldsdir_valu(code, id);
        ldsdir_vmem(code, id);
    }
    if !class.contains(Class::VALU) {
        return;
    }
    if code.has(Rule::CmpxPermlane) && (op::V_PERMLANE16_B32..=op::V_PERMLANEX16_VAR_B32).contains(&op) {
        cmpx_permlane(code, id);
    }
    if code.has(Rule::SmemSgprWar) {
        smem_sgpr_war(code, id);
    }
    if code.has(Rule::ExecWar) && code[id].writes_reg(Reg::EXEC) {
        exec_war(code, id);
    }

    if code.has(Rule::PartialForward) {
        partial_forward(code, id);
    }
    if code.has(Rule::TransUse) && code.classes.contains(Class::TRANS) {
        trans_use(code, id);
    }
    if class.contains(Class::WMMA) {
        wmma_chain(code, id);
    }
    if code.has(Rule::Shift64Top) && matches!(op, op::V_LSHLREV_B64 | op::V_LSHRREV_B64 | op::V_ASHRREV_I64) {
        crate::shift::fix(code, id);
    }
    if code.mode == Mode::Explain && code.has(Rule::VopdInterlock) {
        vopd_interlock(code, id);
    }
}

/// Inserts the remedy if the search found a producer. When explaining, credits what already stands between them.
fn remedy(code: &mut Code, id: Id, hits: &Hits, rule: Rule, inst: Inst, reg: &dyn Fn(&Node) -> Option<Reg>) {
    for hit in hits {
        let cause = Cause::new(rule, hit.producer, id).on(reg(&code[hit.producer]));
        match hit.cover {
            Some(cover) => code.explain(cover, cause),
            None if code.mode == Mode::Explain => {}
            None => {
                code.insert_before(id, inst, cause);
                return;
            }
        }
    }
}

fn first_written(writer: &Node, regs: &[Reg]) -> Option<Reg> {
    regs.iter().copied().find(|&reg| writer.writes_reg(reg))
}

/// An earlier write of the whole register was made safe in its turn, so a search can end there.
fn rewrites(earlier: &Node, node: &Node, reg: Reg) -> bool {
    earlier.item.id < node.item.id && earlier.results().any(|result| result.reg.contains(reg))
}

fn waits_for_all(node: &Node) -> bool {
    node.op == op::S_WAITCNT && node.inst().imm(0) == Some(0)
}

fn vector_sources(node: &Node) -> SmallVec<[Reg; 4]> {
    let mut sources = SmallVec::new();
    for source in node.sources().filter(|source| source.reg.bank == Bank::Vgpr) {
        if !sources.contains(&source.reg) {
            sources.push(source.reg);
        }
    }
    sources
}

fn vmem_sgpr_war(code: &mut Code, id: Id) {
    let Some(reg) = code[id].results().next().map(|result| result.reg) else { return };
    let hits = code.walk_far(id, Rule::VmemSgprWar, reg, &mut |_, at| {
        let node = &code[at];
        let ends = node.is(Class::VALU) || waits_for_all(node) || node.drains(DepField::VmVsrc);
        Step::of(node.is(Class::VMEM | Class::DS) && node.reads_reg(reg), ends || rewrites(node, &code[id], reg))
    });
    remedy(code, id, &hits, Rule::VmemSgprWar, code.drain(DepField::VmVsrc).inst(), &|_| Some(reg));
}

fn smem_sgpr_war(code: &mut Code, id: Id) {
    let Some(reg) = code[id].writes().map(|write| write.reg).find(|reg| reg.is_scalar()) else { return };
    let hits = code.walk_far(id, Rule::SmemSgprWar, reg, &mut |_, at| {
        let node = &code[at];
        let ends = match Wait::of(node.inst(), &code.target) {
            Some(wait) => wait[Counter::Ds] == 0,
            None => {
                node.is(Class::SALU)
                    && node.format != Format::Sopp
                    && !matches!(node.op, op::S_SETVSKIP | op::S_VERSION)
            }
        };
        Step::of(
            node.is(Class::SMEM) && node.reads_reg(reg),
            ends || node.is(Class::VALU) && rewrites(node, &code[id], reg),
        )
    });
    let filler = Inst::new(op::S_MOV_B32, Encoding::Native, [Reg::NULL.into(), 0.into()]);
    remedy(code, id, &hits, Rule::SmemSgprWar, filler, &|_| Some(reg));
}

fn exec_war(code: &mut Code, id: Id) {
    let hits = code.search(id, &|node| match node.is(Class::VALU) {
        true => Step::of(
            false,
            node.writes().any(|write| write.reg.is_scalar() && write.role != Some(wavelens_isa::Role::Dst)),
        ),
        false => Step::of(node.reads_reg(Reg::EXEC), node.drains(DepField::SaSdst)),
    });
    remedy(code, id, &hits, Rule::ExecWar, code.drain(DepField::SaSdst).inst(), &|_| Some(Reg::EXEC));
}

fn lds_branch_vmem(code: &mut Code, id: Id) {
    let memory = |node: &Node| node.class & (Class::DS | Class::VMEM);
    let (own, wait) = (memory(&code[id]), Wait::on(Counter::Store, 0));
    if !code.classes.contains(Class::DS | Class::VMEM | Class::BRANCH) {
        return;
    }
    // The register only tells the two kinds of walk apart.
    let hits = code.walk_far(id, Rule::LdsBranchVmem, Reg::sgpr(own.bits() as u16, 1), &mut |has_branched, at| {
        let (node, other) = (&code[at], memory(&code[at]));
        *has_branched |= u32::from(node.is(Class::BRANCH));
        let waits = node.op == op::S_WAITCNT_VSCNT && Wait::of(node.inst(), &code.target) == Some(wait);
        Step::of(*has_branched != 0 && !other.is_empty() && other != own, !other.is_empty() || waits)
    });
    let inst = wait.instructions(&code.target).remove(0);
    remedy(code, id, &hits, Rule::LdsBranchVmem, inst, &|_| None);
}

fn cmpx_permlane(code: &mut Code, id: Id) {
    let Some(source) = code[id].inst().reg(1) else { return };
    let hits = code.search(id, &|node| {
        Step::of(
            node.is(Class::COMPARE) && node.is(Class::VALU) && node.writes_reg(Reg::EXEC),
            node.is(Class::VALU) && node.op != op::V_NOP,
        )
    });
    let copy = Inst::new(op::V_MOV_B32, Encoding::Native, [source.into(), source.into()]);
    remedy(code, id, &hits, Rule::CmpxPermlane, copy, &|_| None);
}

fn trans_use(code: &mut Code, id: Id) {
    const TRANS: u32 = 16;
    let sources = vector_sources(&code[id]);
    if sources.is_empty() {
        return;
    }
    let hits = code.walk_back(id, &mut |passed, at| {
        let node = &code[at];
        if *passed % TRANS > 5 || *passed / TRANS > 1 || node.drains_valu() {
            return Step::Stop;
        }
        if node.is(Class::TRANS) && first_written(node, &sources).is_some() {
            return Step::Found;
        }
        *passed += u32::from(node.is(Class::VALU)) + TRANS * u32::from(node.is(Class::TRANS));
        Step::Go
    });
    let known = code.reasons.len();
    remedy(code, id, &hits, Rule::TransUse, code.drain(DepField::VaVdst).inst(), &|trans| {
        first_written(trans, &sources)
    });
    for (reason, hit) in code.reasons[known..].iter_mut().zip(&hits) {
        reason.measure = Measure::Distance((hit.state % TRANS) as u8);
    }
}

fn partial_forward(code: &mut Code, id: Id) {
    // The path's state: a bit for each source whose write has been passed, then these.
    const EXEC_CHANGED: u32 = 1 << 8;
    const VALU: u32 = 1 << 9;
    let sources = vector_sources(&code[id]);
    if sources.len() < 2 {
        return;
    }
    let hits = code.walk_back(id, &mut |state, at| {
        let (node, written) = (&code[at], *state & 255);
        // The count starts again at the later of the two writes.
        if *state / VALU > if written == 0 { 4 } else { 2 } || node.drains_valu() {
            return Step::Stop;
        }
        if node.is(Class::SALU) && written != 0 && node.writes_reg(Reg::EXEC) {
            *state |= EXEC_CHANGED;
        } else if node.is(Class::VALU) {
            let writes =
                sources.iter().zip(0..8).map(|(&reg, bit)| u32::from(node.writes_reg(reg)) << bit).sum::<u32>()
                    & !written;
            if writes != 0 && *state & EXEC_CHANGED != 0 {
                return Step::Found;
            }
            *state = if writes != 0 && written == 0 { writes } else { (*state | writes) + VALU };
        }
        Step::Go
    });
    remedy(code, id, &hits, Rule::PartialForward, code.drain(DepField::VaVdst).inst(), &|first| {
        first_written(first, &sources)
    });
}

fn wmma_chain(code: &mut Code, id: Id) {
    let node = &code[id];
    let last = if node.is(Class::TIED) && node.op.name().starts_with("v_swmmac") { 3 } else { 2 };
    let inputs: SmallVec<[Reg; 3]> = (1..=last).filter_map(|operand| node.inst().reg(operand)).collect();
    let hits = code.search(id, &|node| {
        Step::of(node.is(Class::WMMA) && first_written(node, &inputs).is_some(), node.is(Class::VALU))
    });
    remedy(code, id, &hits, Rule::WmmaChain, Inst::new(op::V_NOP, Encoding::Native, []), &|first| {
        first_written(first, &inputs)
    });
}

fn ldsdir_valu(code: &mut Code, id: Id) {
    const NO_WAIT: u32 = 15;
    const PAST_TRANS: u32 = 16;
    let Some(reg) = code[id].inst().reg(0) else { return };
    let mut saw_trans = false;
    let hits = code.walk_back(id, &mut |state, at| {
        let node = &code[at];
        saw_trans |= node.is(Class::TRANS);
        *state |= PAST_TRANS * u32::from(node.is(Class::TRANS));
        if node.is(Class::VALU) && node.touches_reg(reg) {
            return Step::Found;
        }
        *state += u32::from(node.is(Class::VALU));
        let is_drained =
            node.is(Class::VMEM | Class::DS | Class::EXPORT) || !code.follows_llc() && node.drains(DepField::VaVdst);
        Step::of(false, *state % PAST_TRANS == NO_WAIT || is_drained)
    });
    // Transcendental instructions finish out of turn, so nothing can be counted past one.
    let count_of = |hit: &Hit| if hit.state >= PAST_TRANS { 0 } else { hit.state as u8 };
    let nearest = hits.iter().min_by_key(|hit| count_of(hit));
    let count = if saw_trans && code.follows_llc() { 0 } else { nearest.map_or(NO_WAIT as u8, count_of) };
    let is_too_weak = count < code[id].inst().modifiers.wait_vdst;
    if code.mode == Mode::Compile || is_too_weak && code.mode != Mode::Explain {
        code[id].item.inst.modifiers.wait_vdst = count;
    }
    if let Some(hit) = nearest.filter(|_| is_too_weak || code.mode != Mode::Mend) {
        let measure = Measure::Distance((hit.state % PAST_TRANS) as u8);
        code.explain(
            hit.cover.unwrap_or(id),
            Cause::new(Rule::LdsdirValu, hit.producer, id).on(reg).measuring(measure),
        );
    }
}

fn ldsdir_vmem(code: &mut Code, id: Id) {
    let Some(reg) = code[id].inst().reg(0) else { return };
    let has_field = code.target.major() >= 12;
    let hits = code.search(id, &|node| {
        let has_waited = has_field && node.is(Class::LDSDIR) && node.inst().modifiers.wait_vm_vsrc == 0;
        let ends =
            node.is(Class::VALU | Class::EXPORT) || waits_for_all(node) || node.drains(DepField::VmVsrc) || has_waited;
        Step::of(node.is(Class::VMEM | Class::DS) && node.touches_reg(reg), ends)
    });
    if !has_field {
        return remedy(code, id, &hits, Rule::LdsdirVmem, code.drain(DepField::VmVsrc).inst(), &|_| Some(reg));
    }
    if let Some(hit) = hits.first().filter(|_| code.mode != Mode::Mend || code[id].inst().modifiers.wait_vm_vsrc != 0) {
        if code.mode != Mode::Explain {
            code[id].item.inst.modifiers.wait_vm_vsrc = 0;
        }
        code.explain(hit.cover.unwrap_or(id), Cause::new(Rule::LdsdirVmem, hit.producer, id).on(reg));
    }
}

fn vopd_interlock(code: &mut Code, id: Id) {
    let (first, Some(second)) = (code[id].inst(), code[id].inst().dual.as_deref()) else { return };
    let Some(producer) = code.before(id).next().filter(|&id| code[id].is(Class::VALU)) else { return };
    // A second move takes another port than the first.
    let are_moves = first.op == op::V_MOV_B32 && second.op == op::V_MOV_B32;
    let pairs = (1..=2).filter(|_| !are_moves).filter_map(|operand| first.reg(operand).zip(second.reg(operand)));
    let mut clashes = pairs.filter(|(x, y)| x.is_vector() && y.is_vector() && x.index % 2 == y.index % 2);
    if let Some(reg) = clashes.find_map(|(x, y)| first_written(&code[producer], &[x, y])) {
        code.warn(id, Cause::new(Rule::VopdInterlock, producer, id).on(reg));
    }
}
