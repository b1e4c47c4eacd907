//! Lets the users of a move between lanes read the other lane themselves.

use wavelens_isa::{Encoding, Op, op};
use wavelens_mir::{Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys};

use crate::graph::{Graph, exec_may_change};
use crate::operands::{is_legal, swap_sources};

pub fn combine(f: &mut Function) {
    let is_shuffle =
        |id: &InstId| f[*id].opcode == op::V_MOV_B32 && f[*id].encoding == Encoding::Dpp && !f[*id].modifiers.dpp.dpp8;
    let moves: Vec<InstId> = f.all_insts().filter(is_shuffle).collect();
    if !moves.is_empty() {
        let g = &mut Graph::new(f);
        moves.into_iter().rev().for_each(|id| _ = combine_move(g, id));
    }
}

/// The first source with which an operation gives its second.
fn identity_of(op: Op) -> Option<i32> {
    Some(match op {
        op::V_ADD_NC_U32
        | op::V_ADD_CO_U32
        | op::V_OR_B32
        | op::V_XOR_B32
        | op::V_MAX_U32
        | op::V_SUBREV_NC_U32
        | op::V_SUBREV_CO_U32 => 0,
        op::V_AND_B32 | op::V_MIN_U32 => -1,
        op::V_MIN_I32 => i32::MAX,
        op::V_MAX_I32 => i32::MIN,
        op::V_MUL_I32_I24 | op::V_MUL_U32_U24 => 1,
        _ => return None,
    })
}

fn combine_move(g: &mut Graph, id: InstId) -> Option<()> {
    let (result, mut dpp) = (g[id].result()?, g[id].modifiers.dpp);
    let old = g[id].uses[1];
    let old = g
        .constant(&old)
        .or_else(|| g.constant(&g.source(&old).filter(|def| def.is_copy())?.uses[0]))
        .map(|bits| bits as i32);
    // A lane without a source reads zero, or else must leave the user's other operand as it is.
    let reads_zero = dpp.row_mask == 15 && dpp.bank_mask == 15 && (dpp.bound_ctrl || old == Some(0));
    let identity = if reads_zero { None } else { Some(old.filter(|&old| old == 0 || !dpp.bound_ctrl)?) };
    dpp.bound_ctrl = reads_zero;
    let combined = |user: InstId| {
        let mut inst =
            shuffling(g, &g[user], result.into(), g[id].uses[0]).filter(|_| !exec_may_change(g, id, user))?;
        inst.modifiers.dpp = dpp;
        if let Some(identity) = identity {
            (identity_of(inst.op()?) == Some(identity) && g.is_vector(&inst.uses[1])).then_some(())?;
            inst.uses.push(inst.uses[1].plain().tied());
        }
        Some((user, inst))
    };
    let users: Vec<(InstId, Inst)> = g.users(result).into_iter().map(combined).collect::<Option<_>>()?;
    users.into_iter().for_each(|(user, inst)| g.rewrite(user, inst));
    g.remove(id);
    Some(())
}

/// The form of `user` that shuffles `source` in place of reading `moved`.
fn shuffling(g: &Graph, user: &Inst, moved: Operand, source: Operand) -> Option<Inst> {
    let mut inst = user.clone();
    let mut places = (0..inst.uses.len()).filter(|&at| user.uses[at].reg() == moved.reg());
    match places
        .next()
        .filter(|_| places.next().is_none() && matches!(inst.encoding, Encoding::Native | Encoding::Vop3))?
    {
        0 => {}
        1 => swap_sources(&mut inst, user.op()?.commuted()?),
        _ => return None,
    }
    let (Opcode::Isa(op), m) = (inst.opcode, *inst.modifiers) else { return None };
    let carry = inst.defs.get(1).and_then(Operand::vreg);
    let is_short =
        op.has_encoding(Encoding::Dpp, &g.target) && !op.is(OpClass::COMPARE) && !m.clamp && m.omod | m.op_sel == 0;
    let is_short =
        is_short && carry.is_none_or(|carry| g.is_unused(carry)) && (inst.uses.len() < 3 || op.is(OpClass::TIED));
    inst.encoding = if is_short { Encoding::Dpp } else { Encoding::Vop3Dpp };
    if is_short && carry.is_some() {
        inst.defs[1] = Operand::from(Phys::VCC).with(OperandFlags::DEAD);
    }
    inst.uses[0].value = source.value;
    let fits = |at: usize| {
        is_legal(g, &inst, at, &inst.uses[at])
            && inst.slot(at, &g.target).is_none_or(|slot| !inst.takes_half(&slot, &g.target))
    };
    (op.has_encoding(inst.encoding, &g.target)
        && user.uses.iter().all(|operand| operand.reg() != moved.reg() || operand.sub().is_whole())
        && (0..inst.uses.len()).all(fits))
    .then_some(inst)
}
