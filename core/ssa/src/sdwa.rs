//! From GFX8 to GFX10 an instruction can read and write a byte or a word of a register, which saves the shift or
//! the mask around it.

use wavelens_isa::{Encoding, Feature, SdwaSelect, SdwaUnused, op};
use wavelens_mir::{Function, Inst, InstId, OpClass, Operand, OperandFlags, Phys, VReg};

use crate::graph::Graph;
use crate::operands::move_to_vgpr;

#[derive(Clone, Copy)]
enum Selection {
    /// The result is this part of the source, zero- or sign-extended.
    Reads(SdwaSelect, bool),
    /// The result is the source's low bits moved to this part.
    Writes(SdwaSelect),
}

fn part_at(offset: i64, width: i64) -> Option<SdwaSelect> {
    use SdwaSelect::*;
    match (offset, width) {
        (0 | 8 | 16 | 24, 8) => Some([Byte0, Byte1, Byte2, Byte3][offset as usize / 8]),
        (0 | 16, 16) => Some([Word0, Word1][offset as usize / 16]),
        _ => None,
    }
}

fn selection(g: &Graph, inst: &Inst) -> Option<(Selection, Operand)> {
    let (op, constant) =
        (inst.op().filter(|_| inst.encoding != Encoding::Sdwa && inst.encoding != Encoding::Dpp)?, |at: usize| {
            g.constant(&inst.uses[at])
        });
    let is_signed = matches!(op, op::V_ASHRREV_I32 | op::V_ASHRREV_I16 | op::V_BFE_I32);
    let (part, source) = match op {
        op::V_LSHLREV_B32 | op::V_LSHRREV_B32 | op::V_ASHRREV_I32 => (part_at(constant(0)?, 32 - constant(0)?)?, 1),
        op::V_LSHLREV_B16 | op::V_LSHRREV_B16 | op::V_ASHRREV_I16 => {
            (part_at(constant(0)?, 16 - constant(0)?).filter(|&part| part == SdwaSelect::Byte1)?, 1)
        }
        op::V_BFE_U32 | op::V_BFE_I32 => (part_at(constant(1)?, constant(2)?)?, 0),
        op::V_AND_B32 => {
            let (mask, source) = constant(0).map(|mask| (mask, 1)).or(constant(1).map(|mask| (mask, 0)))?;
            (part_at(0, mask.trailing_ones().into()).filter(|_| matches!(mask, 0xff | 0xffff))?, source)
        }
        _ => return None,
    };
    let kind = if matches!(op, op::V_LSHLREV_B32 | op::V_LSHLREV_B16) {
        Selection::Writes(part)
    } else {
        Selection::Reads(part, is_signed)
    };
    inst.uses[source].vreg().map(|_| (kind, inst.uses[source]))
}

fn is_convertible(g: &Graph, id: InstId) -> bool {
    let (inst, has) = (&g[id], |feature| g.target.has(feature));
    let Some(op) = inst.op().filter(|op| op.has_encoding(Encoding::Sdwa, &g.target) && inst.encoding != Encoding::Dpp)
    else {
        return false;
    };

    (inst.modifiers.omod == 0 || has(Feature::SdwaOmod))
        && (!op.is(OpClass::COMPARE) || has(Feature::SdwaSdst))
        && (!op.is(OpClass::TIED) || has(Feature::SdwaMac))
        && (op != op::V_CNDMASK_B32 || inst.encoding == Encoding::Sdwa || is_vcc_free(g, id))
        && inst.defs.get(1).is_none_or(|carry| carry.phys().is_some() && inst.uses.len() == 2)
        && inst.uses.iter().all(|operand| operand.reg().is_some() || operand.imm().is_some())
        && inst.implicit.is_empty()
}

fn is_vcc_free(g: &Graph, id: InstId) -> bool {
    let touches = |&other: &InstId| g[other].reads_reg(Phys::VCC) || g[other].writes_reg(Phys::VCC);
    g.following(id).take(64).find(touches).is_none_or(|other| !g[other].reads_reg(Phys::VCC))
}

pub fn combine(f: &mut Function) {
    if !f.target.has(Feature::Sdwa) {
        return;
    }
    let g = &mut Graph::new(f);
    for block in g.block_list() {
        let mut goes_on = true;
        while std::mem::take(&mut goes_on) {
            let found: Vec<_> =
                g.insts(block).filter_map(|id| Some((id, g[id].result()?, selection(g, &g[id])?))).collect();
            // An instruction that is itself a selection waits until its own users have had their turn.
            let is_offered = |g: &Graph, id: InstId| {
                selection(g, &g[id]).is_some()
                    && g[id].result().is_some_and(|result| {
                        !g.is_unused(result) && g.each_user(result).all(|user| is_convertible(g, user))
                    })
            };
            let mut converted = Vec::new();
            for (id, result, (kind, source)) in found {
                match kind {
                    _ if g.is_removed(id) || g[id].encoding == Encoding::Sdwa => {}
                    Selection::Reads(part, is_signed) if g.each_user(result).all(|user| is_convertible(g, user)) => {
                        for user in g.users(result) {
                            if !is_offered(g, user) && read_part(g, user, result, source, part, is_signed) {
                                converted.push(user);
                            }
                        }
                    }
                    Selection::Reads(..) => {}
                    Selection::Writes(part) => converted.extend(write_part(g, id, source, part)),
                }
            }
            goes_on = !converted.is_empty();
            converted.into_iter().for_each(|id| fit_operands(g, id));
        }
    }
}

fn read_part(g: &mut Graph, user: InstId, selected: VReg, source: Operand, part: SdwaSelect, is_signed: bool) -> bool {
    let mut has_changed = false;
    for at in 0..g[user].uses.len().min(2) {
        let is_float = g[user].slot(at, &g.target).is_some_and(|slot| slot.ty.is_float());
        if g[user].uses[at].vreg() == Some(selected)
            && g[user].modifiers.sdwa.src_sel[at] == SdwaSelect::Dword
            && !(is_signed && is_float)
        {
            g.set_use(user, at, source);
            let inst = &mut g[user];
            (inst.encoding, inst.modifiers.sdwa.src_sel[at]) = (Encoding::Sdwa, part);
            inst.uses[at].flags.set(OperandFlags::SEXT, is_signed);
            has_changed = true;
        }
    }
    has_changed
}

fn write_part(g: &mut Graph, shift: InstId, source: Operand, part: SdwaSelect) -> Option<InstId> {
    let reg = source.vreg().filter(|&reg| source.sub().is_whole() && g.only_user(reg) == Some(shift))?;
    let def = g.def(reg).filter(|&def| {
        is_convertible(g, def)
            && !g[def].is(OpClass::TIED | OpClass::COMPARE)
            && (g[def].opcode != op::V_CNDMASK_B32 || g[def].encoding == Encoding::Sdwa)
            && g[def].modifiers.sdwa.dst_sel == SdwaSelect::Dword
    })?;
    let result = g[shift].defs[0];
    g.remove(shift);
    let inst = &mut g[def];
    (inst.encoding, inst.defs[0], inst.modifiers.sdwa.dst_sel, inst.modifiers.sdwa.dst_unused) =
        (Encoding::Sdwa, result, part, SdwaUnused::Pad);
    g.note(def);
    Some(def)
}

/// This encoding has no constants of its own, at most one SGPR, and VCC for any mask.
fn fit_operands(g: &mut Graph, id: InstId) {
    let vcc = g.vcc();
    let mut has_room = g.target.has(Feature::SdwaScalar);
    if g[id].opcode == op::V_CNDMASK_B32 {
        let mask = std::mem::replace(&mut g[id].uses[2], vcc.into());
        mask.vreg().into_iter().for_each(|_| _ = g.before(id, Inst::copy(vcc, mask)));
        has_room &= g.target.constant_bus_limit() > 1;
    }

    for at in 0..g[id].uses.len().min(2) {
        let operand = g[id].uses[at];
        if !(g.is_vector(&operand) || operand.reg().is_some() && std::mem::take(&mut has_room)) {
            move_to_vgpr(g, id, at);
        }
    }
}
