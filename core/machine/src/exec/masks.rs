//! Simplifies operations on lane masks before allocation.

use wavelens_isa::op;
use wavelens_mir::{BlockId, Function, Inst, InstFlags, InstId, Lanes, Operand, OperandFlags, Phys, inst};

use crate::live::Liveness;
use crate::wave::Wave;

pub fn run(f: &mut Function) {
    simplify_masks(f);
    for block in f.block_list() {
        if f.last(block).is_some_and(|id| f[id].opcode == op::S_ENDPGM) {
            drop_last_work(f, block);
        }
    }
}

fn simplify_masks(f: &mut Function) {
    if !f.all_insts().any(|id| f[id].uses.iter().any(|source| source.phys() == Some(f.exec()))) {
        return;
    }
    let mut live = Liveness::new(f);
    for block in f.block_list() {
        negate_condition(f, &mut live, block);
        shorten_else(f, block);
        read_exec_directly(f, &live, block);
    }
}

/// What has no effect in memory before the program ends is of no use, such as the last restore of EXEC.
fn drop_last_work(f: &mut Function, end: BlockId) {
    let mut work = vec![end];
    while let Some(block) = work.pop() {
        let mut cursor = f.last(block);
        if cursor.is_some_and(|id| matches!(f[id].op(), Some(op::S_ENDPGM | op::S_BRANCH))) {
            cursor = cursor.and_then(|id| f.previous(id));
        }
        while let Some(id) = cursor.filter(|&id| f[id].is_removable() || (f[id].has(InstFlags::TERMINATOR))) {
            cursor = f.previous(id);
            f.remove(id);
        }
        if cursor.is_none() {
            work.extend(f[block].predecessors.iter().filter(|&&from| f.successors(from).len() == 1));
        }
    }
}

/// The operand of a two-source instruction that is not `known`.
fn other_source(inst: &Inst, is_known: impl Fn(&Operand) -> bool) -> Option<Operand> {
    let &[a, b] = &inst.uses[..] else { return None };
    if is_known(&a) { Some(b) } else { is_known(&b).then_some(a) }
}

/// A branch on `exec & (cndmask(0, 1, c) != 1)` is one on `exec & ~c`.
fn negate_condition(f: &mut Function, live: &mut Liveness, block: BlockId) -> Option<()> {
    let wave = Wave::of(f);
    let is_vcc_branch = |id: &InstId| matches!(f[*id].op(), Some(op::S_CBRANCH_VCCZ | op::S_CBRANCH_VCCNZ));
    let branch = f.insts_reversed(block).take_while(|&id| f[id].is_terminator()).find(is_vcc_branch)?;
    let and = f.preceding(branch).find(|&id| f[id].writes_reg(wave.vcc)).filter(|&id| f[id].opcode == wave.and)?;
    let def_of = |operand: Operand, user| {
        live.reaching_def(f, operand.vreg()?, Lanes::MAX, user).filter(|&def| f.block_of(def) == block)
    };
    let tested = other_source(&f[and], |source| source.phys() == Some(wave.exec))?;
    let compare = def_of(tested, and).filter(|&id| f[id].opcode == op::V_CMP_NE_U32)?;
    let flag = other_source(&f[compare], |source| source.imm() == Some(1))?;
    let select = def_of(flag, compare).filter(|&id| f[id].opcode == op::V_CNDMASK_B32)?;
    let (condition, sources) = (f[select].uses[2], &f[select].uses[..2]);
    let between = || f.following(select).take_while(|&id| id != and);
    if sources != [0.into(), 1.into()] || between().any(|id| condition.reg().is_none_or(|reg| f[id].writes_reg(reg))) {
        return None;
    }
    f.replace(and, inst!(wave.and_not, [f[and].defs[0]], wave.exec, condition.without(OperandFlags::KILL)));
    for (def, reg, user) in [(compare, tested.vreg()?, and), (select, flag.vreg()?, compare)] {
        live.forget(reg, user);
        if live.insts[reg.index()].len() > 1 {
            break;
        }
        f.remove(def);
    }
    Some(())
}

/// While EXEC stays as the start of an `else` block set it, the lanes saved there need no masking.
fn shorten_else(f: &mut Function, block: BlockId) -> Option<()> {
    let wave = Wave::of(f);
    let save = f.first(block).filter(|&id| f[id].opcode == wave.or_save)?;
    let flip = f.insts_reversed(block).take_while(|&id| f[id].is_terminator()).find(|&id| f[id].opcode == wave.xor)?;
    let (exec, saved) = (Operand::from(wave.exec), Operand::new(f[save].defs[0].value));
    let and = f.preceding(flip).find(|&id| f[id].opcode == wave.and && f[id].uses[..] == [exec, saved])?;
    let is_disturbed = f.following(save).take_while(|&id| id != and).any(|id| {
        f[id].writes_reg(Phys::EXEC)
            || f[id].operands().any(|operand| operand.reg() == f[and].defs[0].reg() || operand.reg() == saved.reg())
    });
    if !is_disturbed && f[flip].uses[1].value == f[and].defs[0].value {
        f[save].defs[0] = f[and].defs[0];
        f.remove(and);
    }
    Some(())
}

fn read_exec_directly(f: &mut Function, live: &Liveness, block: BlockId) -> Option<()> {
    let exec = f.exec();
    let copies_exec =
        |id: &InstId| f[*id].is_copy() && f[*id].uses[0].phys() == Some(exec) && f[*id].defs[0].sub().is_whole();
    let copy = f.insts_reversed(block).take(10).find(copies_exec)?;
    let saved = f[copy].result()?;
    let &[_, user] = &live.insts[saved.index()][..] else { return None };
    let is_intact = !f.is_removed(user)
        && f.block_of(user) == block
        && f.following(copy).find(|&id| id == user || f[id].writes_reg(Phys::EXEC)) == Some(user);
    let index = f[user].uses.iter().position(|source| source.vreg() == Some(saved) && source.sub().is_whole())?;
    if is_intact
        && (f[user].is(wavelens_mir::OpClass::SALU) || f[user].is_copy())
        && f[user].operands().filter(|o| o.vreg() == Some(saved)).count() == 1
    {
        f[user].uses[index] = exec.into();
        f.remove(copy);
    }
    Some(())
}
