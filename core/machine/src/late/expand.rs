//! Turns copies and the remaining pseudos into machine instructions.

use smallvec::SmallVec;
use wavelens_isa::{Encoding, Feature, Op, Target, Type, op};
use wavelens_mir::{Bank, Function, Inst, InstFlags, InstId, Opcode, Operand, Phys, Sub, Value, inst};

use crate::live::PhysLiveness;
use crate::registers;
use crate::wave::Wave;

type Code = SmallVec<[Inst; 2]>;

/// What llc leaves of a copy between a half and its own dword. It emits nothing, but takes a turn in the schedule,
/// parts its neighbours, and keeps a branch around it.
pub fn is_empty_bundle(inst: &Inst) -> bool {
    inst.opcode == Opcode::KeepAlive && inst.operands().next().is_none()
}

pub fn run(f: &mut Function) {
    for id in f.all_inst_list() {
        if f[id].op().is_some() {
            choose_half(&mut f[id]);
        } else if let Some(code) = expansion(f, id) {
            code.into_iter().for_each(|inst| _ = f.insert_before(id, inst));
            f.remove(id);
        }
    }
}

/// A memory instruction names a whole register, and its opcode says which half is meant.
fn choose_half(inst: &mut Inst) {
    let is_high = |operand: &Operand| operand.phys().is_some_and(|reg| reg.halves == 1 && reg.unit % 2 == 1);
    let Some(op) = inst.op().filter(|_| (inst.may_load() || inst.may_store()) && inst.operands().any(is_high)) else {
        return;
    };
    let name = op.name();
    let high = match name.split_once("_store_") {
        _ if name.starts_with("ds_") => format!("{name}{}", if name.ends_with("d16") { "_hi" } else { "_d16_hi" }),
        _ if name.contains("_d16_") => name.replace("_d16_", "_d16_hi_"),
        Some((space, size)) => format!("{space}_store_d16_hi_{size}"),
        None => return,
    };
    inst.opcode = Op::named(&high).unwrap_or(op).into();
}

fn bundle(code: impl IntoIterator<Item = Inst>) -> Code {
    code.into_iter()
        .enumerate()
        .map(|(index, inst)| if index == 0 { inst } else { inst.flagged(InstFlags::BUNDLED) })
        .collect()
}

fn expansion(f: &mut Function, id: InstId) -> Option<Code> {
    let (pseudo, wave, target) = (&f[id], Wave::of(f), f.target);
    let (result, source) = (pseudo.defs.first()?.phys()?, *pseudo.uses.first()?);
    let halves = |value: i64| [value as i32, (value >> 32) as i32];
    let one = |inst| Code::from_iter([inst]);
    Some(match (pseudo.opcode, source.imm()) {
        (Opcode::Copy, _) if source.is_undef() || source.phys() == Some(result) => {
            f[id].opcode = Opcode::KeepAlive;
            return None;
        }
        (Opcode::Copy | Opcode::VectorMove64, None) => copy(f, id, result, source.phys()?),
        (Opcode::ScalarMove64, Some(value))
            if u32::try_from(value).is_err() && !Type::I64.is_inline(value, &target) =>
        {
            halves(value)
                .into_iter()
                .zip(0..)
                .map(|(half, index)| inst!(op::S_MOV_B32, [result.dword(index)], half).writing(result))
                .collect()
        }
        (Opcode::ScalarMove64, _) => one(inst!(op::S_MOV_B64, [result], source)),
        (Opcode::VectorMove64, Some(value)) => match halves(value) {
            _ if op::V_MOV_B64.exists(&target)
                && (u32::try_from(value).is_ok() || Type::I64.is_inline(value, &target)) =>
            {
                one(inst!(op::V_MOV_B64, [result], value))
            }
            [low, high]
                if low == high && op::V_PK_MOV_B32.exists(&target) && Type::I32.is_inline(low.into(), &target) =>
            {
                one(inst!(op::V_PK_MOV_B32, [result], low, low).modified(|modifiers| modifiers.op_sel_hi = 3))
            }
            parts => parts
                .into_iter()
                .zip(0..)
                .map(|(half, index)| inst!(op::V_MOV_B32, [result.dword(index)], half).writing(result))
                .collect(),
        },
        (Opcode::VectorMove64Dpp, _) => (0..2)
            .map(|index| {
                let [to, from, old] =
                    [pseudo.defs[0], source, pseudo.uses[1]].map(|operand| operand.part(Sub::dword(index)));
                Inst {
                    modifiers: pseudo.modifiers.clone(),
                    ..inst!(op::V_MOV_B32, [to], from, old).encoded(Encoding::Dpp)
                }
            })
            .collect(),
        (Opcode::SetInactive, _) => {
            one(inst!(op::V_CNDMASK_B32, [result], pseudo.uses[1], source, pseudo.uses[2]).e64())
        }
        (Opcode::EnterStrictWwm, _) => one(inst!(wave.or_save, [result], -1)),
        (Opcode::EnterStrictWqm, _) => {
            [inst!(wave.mov, [result], wave.exec), inst!(wave.wqm, [wave.exec], wave.exec)].into()
        }
        (Opcode::ExitStrictWwm | Opcode::ExitStrictWqm, _) => one(inst!(wave.mov, [result], source)),
        (Opcode::PcRelativeAddress, _) => program_address(&target, result, [source, pseudo.uses[1]]),
        (Opcode::IndexedRead, _) => {
            let read = inst!(op::V_MOV_B32, [result], source.part(pseudo.uses[2].as_sub()).undef()).reading(source);
            with_index(pseudo.uses[1], 1, read)
        }
        (Opcode::IndexedWrite, _) => {
            let (element, value) = (result.part(pseudo.uses[2].as_sub()), pseudo.uses[1]);
            let op = match (result.bank(), element.dwords()) {
                _ if pseudo.uses.len() > 3 => op::V_MOV_B32,
                (Bank::Sgpr, 1) => op::S_MOVRELD_B32,
                (Bank::Sgpr, _) => op::S_MOVRELD_B64,
                _ => op::V_MOVRELD_B32,
            };
            let write = inst!(op, [element], value).writing(result).reading(result);
            pseudo.uses.get(3).map_or(one(write.clone()), |&index| with_index(index, 8, write))
        }
        _ => return None,
    })
}

/// Runs a move with an index added to the operands that `mode` selects.
fn with_index(index: Operand, mode: i32, access: Inst) -> Code {
    bundle([inst!(op::S_SET_GPR_IDX_ON, [], index, mode), access.reading(Phys::M0), inst!(op::S_SET_GPR_IDX_OFF, [])])
}

fn program_address(target: &Target, result: Phys, mut symbols: [Operand; 2]) -> Code {
    let (low, high) = (result.dword(0), result.dword(1));
    let mut code = vec![inst!(op::S_GETPC_B64, [result])];
    code.extend((target.major() >= 12).then(|| inst!(op::S_SEXT_I32_I16, [high], high)));
    // Each relocation counts from its own literal, but the sum must count from the end of `s_getpc_b64`.
    for (symbol, distance) in symbols.iter_mut().zip([0, 8]) {
        if let Value::Symbol { offset, .. } = &mut symbol.value {
            *offset += distance + 4 * code.len() as i32;
        }
    }
    code.extend([inst!(op::S_ADD_U32, [low], low, symbols[0]), inst!(op::S_ADDC_U32, [high], high, symbols[1])]);
    bundle(code)
}

fn copy(f: &mut Function, id: InstId, mut to: Phys, mut from: Phys) -> Code {
    let target = f.target;
    if to.halves.min(from.halves) == 1 {
        if to.bank() == Bank::Sgpr {
            return copy(f, id, to.widened(), from.widened());
        }
        to.halves = 1;
        from = if from.bank() == Bank::Sgpr { from.widened() } else { Phys { halves: 1, ..from } };
        let is_short = from.bank() == Bank::Vgpr && to.index().max(from.index()) < 128;
        let code = match () {
            () if to == from => inst!(Opcode::KeepAlive, []),
            () if is_short => inst!(op::V_MOV_B16, [to], from),
            () => inst!(op::V_MOV_B16, [to], from).e64(),
        };
        return Code::from_iter([code]);
    }
    let is_pair = |reg: Phys| reg.dwords() == 2;
    let single = match (to.bank(), from.bank()) {
        _ if to == Phys::SCC => {
            Some(inst!(if is_pair(from) { op::S_CMP_LG_U64 } else { op::S_CMP_LG_U32 }, [], from, 0))
        }
        _ if from == Phys::SCC => {
            Some(inst!(if is_pair(to) { op::S_CSELECT_B64 } else { op::S_CSELECT_B32 }, [to], 1, 0))
        }
        (Bank::Sgpr, Bank::Vgpr) if to == f.vcc() && from.dwords() == 1 => Some(inst!(op::V_CMP_NE_U32, [to], 0, from)),
        _ => None,
    };
    if let Some(single) = single {
        return Code::from_iter([single]);
    }
    let mut code = Code::new();
    let (count, mut done) = (to.dwords().min(from.dwords()), 0);
    while done < count {
        let are_even = (to.index() + done).is_multiple_of(2) && (from.index() + done).is_multiple_of(2);
        let wide = match (to.bank(), from.bank()) {
            (Bank::Sgpr, Bank::Sgpr) => Some(op::S_MOV_B64),
            (Bank::Vgpr, Bank::Sgpr | Bank::Vgpr) if count.is_multiple_of(2) => {
                [op::V_MOV_B64, op::V_PK_MOV_B32].into_iter().find(|op| op.exists(&target))
            }
            _ => None,
        };
        let wide = wide.filter(|_| are_even && done + 2 <= count);
        let part = Sub::dwords(done, 1 + u32::from(wide.is_some()));
        let (to, from) = (to.part(part), from.part(part));
        code.push(match (wide, to.bank(), from.bank()) {
            (Some(op::V_PK_MOV_B32), ..) => inst!(op::V_PK_MOV_B32, [to], from, from)
                .modified(|modifiers| (modifiers.op_sel, modifiers.op_sel_hi) = (2, 3)),
            (Some(wide), ..) => inst!(wide, [to], from),
            (_, Bank::Sgpr, Bank::Sgpr) => inst!(op::S_MOV_B32, [to], from),
            (_, Bank::Sgpr, _) => inst!(op::V_READFIRSTLANE_B32, [to], from),
            (_, Bank::Agpr, Bank::Agpr) if target.has(Feature::Gfx90aInsts) => inst!(op::V_ACCVGPR_MOV_B32, [to], from),
            (_, Bank::Agpr, _) => inst!(op::V_ACCVGPR_WRITE_B32, [to], from),
            (_, _, Bank::Agpr) => inst!(op::V_ACCVGPR_READ_B32, [to], from),
            _ => inst!(op::V_MOV_B32, [to], from),
        });
        done += u32::from(part.count) / 2;
    }
    if to.index() > from.index() {
        code.reverse();
    }
    if to.bank() == Bank::Agpr && from.bank() != Bank::Vgpr && !target.has(Feature::Gfx90aInsts) {
        code = through_vgpr(f, id, code);
    }
    if code.len() > 1 {
        code[0].implicit.push(Operand::from(to).with(wavelens_mir::OperandFlags::DEF));
        code.iter_mut().for_each(|inst| inst.implicit.push(from.into()));
    }
    code
}

/// The first chips with AGPRs can write one only from a VGPR.
fn through_vgpr(f: &mut Function, id: InstId, writes: Code) -> Code {
    let mut free = registers::allocatable(f);
    free.remove_all(&PhysLiveness::new(f).live_after(f, id));
    free.remove_all(&registers::callee_saved(&f.target, f.info.convention));
    let Some(relay) = free.dwords().find(|reg| reg.bank() == Bank::Vgpr) else {
        f.fail("no VGPR is free to copy an AGPR through", f[id].span);
        return writes;
    };
    let relayed = |write: Inst| {
        let is_scalar = write.uses[0].phys().is_some_and(|reg| reg.bank() == Bank::Sgpr);
        let read = inst!(if is_scalar { op::V_MOV_B32 } else { op::V_ACCVGPR_READ_B32 }, [relay], write.uses[0]);
        [read, inst!(op::V_ACCVGPR_WRITE_B32, [write.defs[0]], relay)]
    };
    writes.into_iter().flat_map(relayed).collect()
}
