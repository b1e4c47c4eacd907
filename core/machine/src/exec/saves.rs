//! After allocation, joins the steps that save and narrow EXEC into single instructions.

use wavelens_isa::{Encoding, Feature, Op};
use wavelens_mir::{
    BlockId, Function, Inst, InstFlags, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, RegSet, inst,
};

use crate::live::{PhysLiveness, mark_last_uses};
use crate::wave::Wave;

pub fn run(f: &mut Function) {
    let has_terminator = |block| f.insts_reversed(block).take(6).any(|id| f[id].has(InstFlags::TERMINATOR));
    let blocks: Vec<BlockId> = f.blocks().filter(|&block| has_terminator(block)).collect();
    if blocks.is_empty() {
        return;
    }
    let (wave, live) = (Wave::of(f), mark_last_uses(f));
    for block in blocks {
        for id in f.insts_reversed(block).take_while(|&id| f[id].is_terminator()).collect::<Vec<_>>() {
            f[id].flags.remove(InstFlags::TERMINATOR);
            if f[id].opcode == wave.mov && f[id].uses[0].reg().is_some() {
                f[id].opcode = Opcode::Copy;
            }
        }
        form_save(f, block, &live.live_out(f, block));
        let last = f.insts_reversed(block).take(10).find(|&id| f[id].writes_reg(Phys::EXEC));
        if let Some(last) = last {
            join_else(f, last);
            compare_into_exec(f, last, &live);
        }
    }
}

fn moved(inst: &Inst) -> Option<(Phys, Phys)> {
    (inst.is_copy() || inst.is_move()).then(|| inst.defs[0].phys().zip(inst.uses[0].phys()))?
}

/// `s = exec; t = s & c; exec = t` becomes `s = and_saveexec c`.
fn form_save(f: &mut Function, block: BlockId, live_out: &RegSet) -> Option<()> {
    let wave = Wave::of(f);
    let mut tail = f.insts_reversed(block).skip_while(|&id| f[id].is_terminator()).take(5);
    let (set, narrowed) =
        tail.find_map(|id| moved(&f[id]).filter(|&(to, _)| to == wave.exec).map(|(_, from)| (id, from)))?;
    drop(tail);
    let saving = |id| moved(&f[id]).filter(|&(_, from)| from == wave.exec).map(|(to, _)| (id, to));
    let Some((save, saved)) = f.preceding(set).take(25).find_map(saving) else {
        let logic = f
            .previous(set)
            .filter(|&id| [wave.and, wave.or, wave.xor, wave.and_not].map(Opcode::from).contains(&f[id].opcode))?;
        if f[set].uses[0].has(OperandFlags::KILL)
            && f[logic].defs[0].phys() == Some(narrowed)
            && f[logic].reads_reg(wave.exec)
        {
            f[logic].defs[0] = wave.exec.into();
            f.remove(set);
        }
        return None;
    };
    let between: Vec<InstId> = f.following(save).take_while(|&id| id != set).collect();
    let at = between
        .iter()
        .position(|&id| f[id].writes_reg(narrowed) || f[id].reads_reg(saved) || f[id].writes_reg(wave.exec))?;
    let (logic, rest) = (between[at], &between[at + 1..]);
    let forms = [(wave.and, wave.and_save), (wave.or, wave.or_save), (wave.xor, wave.xor_save)];
    let (_, joined) =
        forms.into_iter().find(|&(plain, _)| f[logic].opcode == plain && f[logic].defs[0].phys() == Some(narrowed))?;
    let condition = f[logic].uses[1 - f[logic].uses.iter().position(|source| source.phys() == Some(saved))?];
    let disturbs = |&id: &InstId| crate::lower::control_flow::may_read_exec(f, &f[id]) || f[id].writes_reg(narrowed);
    let is_needed_later = live_out.overlaps(narrowed) || f.following(set).any(|id| f[id].reads_reg(narrowed));
    if is_needed_later || rest.iter().any(disturbs) || condition.phys() == Some(saved) {
        return None;
    }
    f.replace(logic, inst!(joined, [saved], condition.plain()));
    for &id in rest {
        f[id]
            .uses
            .iter_mut()
            .filter(|source| source.phys() == Some(narrowed))
            .for_each(|source| *source = wave.exec.into());
    }
    [save, set].into_iter().for_each(|id| f.remove(id));
    Some(())
}

fn join_else(f: &mut Function, flip: InstId) -> Option<()> {
    let wave = Wave::of(f);
    let save = f.previous(flip).filter(|&save| f[flip].opcode == wave.xor && f[save].opcode == wave.or_save)?;
    if f[flip].uses.iter().map(Operand::phys).eq([Some(wave.exec), f[save].defs[0].phys()]) {
        f[save].opcode = wave.and_not_save.into();
        f.remove(flip);
    }
    Some(())
}

/// `c = v_cmp; s = and_saveexec c` becomes `s = exec; v_cmpx`.
fn compare_into_exec(f: &mut Function, save: InstId, live: &PhysLiveness) -> Option<()> {
    let wave = Wave::of(f);
    if f.is_removed(save) || f[save].opcode != wave.and_save || !f.target.has(Feature::Gfx103Insts) {
        return None;
    }
    let (saved, condition) = (f[save].defs[0].phys()?, f[save].uses[0].phys()?);
    let touches =
        |id: &InstId| f[*id].writes_reg(condition) || f[*id].reads_reg(condition) || f[*id].writes_reg(Phys::EXEC);
    let compare = f.preceding(save).take(20).find(touches)?;
    let inst = f[compare].clone();
    let narrowing = Op::named(&format!("v_cmpx{}", inst.op()?.name().strip_prefix("v_cmp")?))?;
    let mut passed = f.following(compare).take_while(|&id| id != save).chain([save]);
    let is_stale = passed.any(|id| inst.uses.iter().filter_map(Operand::phys).any(|source| f[id].writes_reg(source)));
    drop(passed);
    let is_plain =
        inst.is(OpClass::COMPARE) && inst.encoding == Encoding::Vop3 && inst.defs[0].phys() == Some(condition);
    let is_needed =
        live.live_after(f, save).overlaps(condition) || live.live_out(f, f.block_of(save)).overlaps(condition);
    if !is_plain || is_stale || is_needed {
        return None;
    }
    f.replace(save, inst!(wave.mov, [saved], wave.exec));
    f[compare] = Inst { opcode: narrowing.into(), defs: [Operand::ABSENT].into(), ..inst };
    f.move_to(compare, wavelens_mir::Place::After(save));
    Some(())
}
