//! Simplifies branches on VCC, and finds the branches around code that is as cheap to run with no lanes on.

use wavelens_isa::op;
use wavelens_mir::{BlockId, Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, inst};

use super::expand::is_empty_bundle;
use crate::live::mark_last_uses;
use crate::schedule::Model;
use crate::wave::Wave;

/// Whether running it with an empty EXEC does more than waste time.
pub fn misbehaves_without_lanes(inst: &Inst) -> bool {
    let has_effect = matches!(
        inst.op(),
        Some(
            op::S_SENDMSG
                | op::S_SENDMSGHALT
                | op::S_TRAP
                | op::DS_ORDERED_COUNT
                | op::S_BARRIER
                | op::S_BARRIER_SIGNAL
                | op::S_BARRIER_WAIT
        ) | Some(op::V_READFIRSTLANE_B32 | op::V_READLANE_B32 | op::V_WRITELANE_B32 | op::S_ENDPGM | op::EXP)
    );
    has_effect
        || (inst.is(OpClass::SMEM) && inst.may_store())
        || inst.is_call()
        || inst.modifiers.gds
        || inst.writes_reg(Phys::MODE)
        || matches!(inst.opcode, Opcode::InlineAsm(_) | Opcode::Return | Opcode::ReturnToEpilog | Opcode::EndProgram)
}

pub fn run(f: &mut Function) {
    let tests_vcc = |id: &InstId| matches!(f[*id].op(), Some(op::S_CBRANCH_VCCZ | op::S_CBRANCH_VCCNZ));
    let branches: Vec<InstId> = f.blocks().filter_map(|block| f.first_terminator(block)).filter(tests_vcc).collect();
    if branches.is_empty() {
        return;
    }
    let live = mark_last_uses(f);
    for branch in branches {
        simplify_vcc_branch(f, branch, live.live_out(f, f.block_of(branch)).overlaps(f.vcc()));
    }
}

/// `vcc = exec & constant` decides the branch at once, or leaves it to EXEC.
fn simplify_vcc_branch(f: &mut Function, branch: InstId, is_vcc_live: bool) -> Option<()> {
    let (wave, block) = (Wave::of(f), f.block_of(branch));
    let and = f.preceding(branch).take(5).find(|&id| f[id].writes_reg(wave.vcc) || f[id].writes_reg(Phys::EXEC))?;
    let is_negated = f[and].opcode == wave.and_not;
    let &[a, b] = &f[and].uses[..] else { return None };
    let mask =
        if a.phys() == Some(wave.exec) { b } else { (b.phys() == Some(wave.exec) && !is_negated).then_some(a)? };
    if !(is_negated || f[and].opcode == wave.and) || f[and].defs[0].phys() != Some(wave.vcc) {
        return None;
    }
    let is_read_between = |from: InstId, to: InstId, reg: Phys| {
        f.following(from).take_while(|&id| id != to).any(|id| f[id].reads_reg(reg))
    };
    let (is_vcc_read, is_scc_dead) =
        (is_read_between(and, branch, wave.vcc), f[and].has(wavelens_mir::InstFlags::DEAD_SCC));
    let mut constant = mask.imm();
    if let Some(reg) = mask.phys() {
        let def =
            f.preceding(and).find(|&id| f[id].writes_reg(reg) || f[id].writes_reg(Phys::EXEC) || f[id].is_call())?;
        let inst = Some(&f[def]).filter(|inst| inst.defs.first().and_then(Operand::phys) == Some(reg))?;
        // A vector compare has already cleared the bits of inactive lanes.
        if reg == wave.vcc && !is_negated && is_scc_dead && inst.is(OpClass::COMPARE) {
            f.remove(and);
            return None;
        }
        constant = inst.uses.first()?.imm().filter(|&value| inst.is_move() && (value == 0 || value == -1));
        if constant.is_some() && mask.has(OperandFlags::KILL) && !is_read_between(def, and, reg) {
            f[and].uses = [wave.exec.into(), constant?.into()][..].into();
            f.remove(def);
        }
    }
    let is_exec = (constant.filter(|&value| value == 0 || value == -1)? == -1) != is_negated;
    if !is_vcc_read && is_scc_dead && !is_vcc_live {
        f.remove(and);
    } else if !is_vcc_read && is_scc_dead {
        f.replace(and, inst!(wave.mov, [wave.vcc], if is_exec { wave.exec.into() } else { Operand::from(0) }));
    }
    let (on_zero, to) = (f[branch].opcode == op::S_CBRANCH_VCCZ, f[branch].target()?);
    if is_exec {
        f[branch].opcode = if on_zero { op::S_CBRANCH_EXECZ } else { op::S_CBRANCH_EXECNZ }.into();
    } else if on_zero {
        f[branch].opcode = op::S_BRANCH.into();
        f.following(branch).collect::<Vec<_>>().into_iter().for_each(|id| f.remove(id));
        f.successors(block)
            .filter(|&other| other != to)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|other| f.remove_edge(block, other));
    } else {
        f.remove(branch);
        f.remove_edge(block, to);
    }
    Some(())
}

/// If the block ends in a skip that costs more than it saves, the block that it skips to. It can go unless a wait
/// comes to stand in between.
pub fn needless_skip(f: &Function, block: BlockId) -> Option<BlockId> {
    let branch = f.first_terminator(block).filter(|&id| f[id].opcode == op::S_CBRANCH_EXECZ && f.next(id).is_none())?;
    let (to, first, model) = (f[branch].target()?, f.next_block(block)?, Model::of(&f.target));
    let entered = f.probability(block, first).fraction();
    let mut budget = f64::from(model.branch_latency()) + entered / (1.0 - entered);
    let mut skipped = first;
    while skipped != to {
        let next = f.next_block(skipped)?;
        for inst in f
            .insts(skipped)
            .map(|id| &f[id])
            .filter(|inst| (!inst.is_meta() || is_empty_bundle(inst)) && !inst.has(wavelens_mir::InstFlags::DUAL))
        {
            budget -= f64::from(model.cost(f, inst).latency);
            if budget < 0.0 || is_empty_bundle(inst) || inst.is(OpClass::BRANCH) || misbehaves_without_lanes(inst) {
                return None;
            }
        }
        skipped = next;
    }
    Some(to)
}
