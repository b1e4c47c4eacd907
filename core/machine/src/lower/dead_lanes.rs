//! Marks the operands whose lanes are never defined or never used, and drops what that leaves dead.

use wavelens_mir::{Function, Inst, InstId, Lanes, Opcode, Operand, OperandFlags, Special, Sub, VReg, inst};

/// A run of lanes that a copy-like instruction passes on unchanged.
struct Link {
    user: InstId,
    operand: usize,
    source: VReg,
    result: VReg,
    /// The lanes in the source and in the result.
    from: Lanes,
    to: Lanes,
}

fn carry(lanes: Lanes, from: Lanes, to: Lanes) -> Lanes {
    (lanes & from) >> from.trailing_zeros() << to.trailing_zeros() & to
}

fn is_copy_like(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::Copy | Opcode::Phi | Opcode::RegSequence | Opcode::InsertSubreg)
}

/// The part of the result that an operand of a copy-like instruction fills, and the part of that which is replaced.
fn destination(inst: &Inst, operand: usize) -> (Sub, Option<Sub>) {
    match (inst.opcode, operand) {
        (Opcode::RegSequence, _) | (Opcode::InsertSubreg, 1) => (inst.uses[operand + 1].as_sub(), None),
        (Opcode::InsertSubreg, _) => (Sub::WHOLE, Some(inst.uses[2].as_sub())),
        _ => (Sub::WHOLE, None),
    }
}

pub fn run(f: &mut Function) {
    let order = f.all_inst_list();
    let (mut used, mut defined) = (vec![0; f.vreg_count()], vec![0; f.vreg_count()]);
    let mut links = Vec::new();
    for &id in &order {
        let inst = &f[id];
        let result = inst.result().filter(|_| is_copy_like(inst));
        if result.is_none() && inst.opcode != Opcode::ImplicitDef {
            inst.all_defs().filter_map(Operand::vreg).for_each(|reg| defined[reg.index()] = Lanes::MAX);
        }
        for (index, operand) in inst.all_uses().enumerate().filter(|(_, operand)| !operand.is_undef()) {
            let Some(class) = f.operand_class(operand) else { continue };
            let source = operand.vreg().map(|reg| (reg, operand.sub().lanes(f[reg].class)));
            if let Some(result) = result.filter(|_| index < inst.uses.len()) {
                let (whole, (part, replaced)) = (f[result].class, destination(inst, index));
                let to = part.lanes(whole) & !replaced.map_or(0, |part| part.lanes(whole));
                match source.filter(|_| class.common(whole.part(part)).is_some() && to != 0) {
                    Some((source, from)) => {
                        let from = if replaced.is_some() { to << from.trailing_zeros() } else { from };
                        links.push(Link { user: id, operand: index, source, result, from, to });
                        continue;
                    }
                    None => defined[result.index()] |= to,
                }
            }
            if let Some((reg, lanes)) = source {
                used[reg.index()] |= lanes;
            }
        }
    }
    let grow = |lanes: &mut Lanes, more: Lanes| more & !std::mem::replace(lanes, *lanes | more) != 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for link in &links {
            let more = carry(defined[link.source.index()], link.from, link.to);
            changed |= grow(&mut defined[link.result.index()], more);
        }
        for link in links.iter().rev() {
            let more = carry(used[link.result.index()], link.to, link.from);
            changed |= grow(&mut used[link.source.index()], more);
        }
    }
    for link in links.iter().filter(|link| used[link.result.index()] & link.to == 0) {
        f[link.user].uses[link.operand].flags |= OperandFlags::UNDEF;
    }
    for &id in &order {
        for operand in f[id].all_uses_mut() {
            let Some(reg) = operand.vreg() else { continue };
            let lanes =
                if operand.sub().is_whole() { Lanes::MAX } else { operand.sub().lanes(wavelens_mir::Class::V32) };
            if defined[reg.index()] & lanes == 0 {
                operand.flags |= OperandFlags::UNDEF;
            }
        }
    }
    drop_undefined(f, &order);
}

/// Removes dead code, and the definitions of values that are undefined.
fn drop_undefined(f: &mut Function, order: &[InstId]) {
    fn reads(inst: &Inst) -> impl Iterator<Item = VReg> {
        inst.all_uses().filter(|operand| !operand.is_undef()).filter_map(Operand::vreg)
    }
    let mut readers = vec![0u32; f.vreg_count()];
    let mut undefined = vec![false; f.vreg_count()];
    for &id in order {
        for operand in f[id].all_uses_mut().filter(|operand| operand.vreg().is_some_and(|reg| undefined[reg.index()])) {
            operand.flags |= OperandFlags::UNDEF;
        }
        let inst = &f[id];
        let copies_nothing =
            is_copy_like(inst) && inst.uses.iter().all(|source| source.reg().is_none() || source.is_undef());
        if copies_nothing || inst.opcode == Opcode::ImplicitDef {
            let result = inst.defs[0];
            f.replace(id, inst!(Opcode::ImplicitDef, [result]));
            match result.vreg() {
                Some(reg) => undefined[reg.index()] = true,
                None => drop_undefined_physical(f, id),
            }
        }
    }
    for &id in order {
        for operand in f[id].all_uses_mut().filter(|operand| operand.vreg().is_some_and(|reg| undefined[reg.index()])) {
            operand.flags |= OperandFlags::UNDEF;
        }
        reads(&f[id]).for_each(|reg| readers[reg.index()] += 1);
    }
    for &id in order.iter().rev() {
        let inst = &f[id];
        let is_unread = |def: &Operand| def.vreg().is_some_and(|reg| readers[reg.index()] == 0);
        let is_plain = is_copy_like(inst) || inst.writes() == Special::empty();
        if !inst.defs.is_empty() && inst.all_defs().all(is_unread) && is_plain && inst.is_removable() {
            reads(inst).for_each(|reg| readers[reg.index()] -= 1);
            f.remove(id);
        }
    }
}

fn drop_undefined_physical(f: &mut Function, id: InstId) {
    let Some(reg) = f[id].defs[0].phys() else { return };
    let names = |operand: &Operand| operand.phys().is_some_and(|named| named.overlaps(reg));
    let Some(user) = f.following(id).find(|&later| f[later].operands().any(names)) else { return };
    f[user].all_uses_mut().filter(|operand| operand.phys() == Some(reg)).for_each(|operand| *operand = operand.undef());
    f.remove(id);
}
