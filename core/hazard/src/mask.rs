//! GFX11 in wave64: a write to an SGPR that was read as a lane mask.

use wavelens_isa::{Class, DepField, Depctr, Reg, Role, op};

use crate::Rule;
use crate::code::{Cause, Code, Mode};
use crate::flow::Step;
use crate::node::{Id, Node};
use crate::units::scalar_bits;

fn mask_read_by(node: &Node) -> Option<Reg> {
    match node.op {
        op::V_DIV_FMAS_F32 | op::V_DIV_FMAS_F64 => Some(Reg::VCC),
        _ => node.reads().find(|touch| touch.role == Some(Role::MaskIn)).map(|touch| touch.reg),
    }
}

fn reads_sgpr(node: &Node) -> bool {
    node.reads().any(|touch| touch.is_plain_scalar())
}

/// The SGPRs that have been read as masks and not written since.
fn step(masks: u128, node: &Node) -> u128 {
    let written =
        node.writes().filter(|touch| touch.is_plain_scalar()).fold(0, |bits, touch| bits | scalar_bits(touch.reg));
    masks & !written | mask_read_by(node).map_or(0, scalar_bits)
}

/// The writes that the rule is about.
pub fn exposed_writes(code: &Code) -> Vec<bool> {
    let (mut incoming, mut exposed) = (vec![0; code.blocks.len()], vec![false; code.nodes.len()]);
    code.settle(&mut |block, changed| {
        let masks = code.after(block).fold(incoming[block], |masks, id| {
            exposed[id] = written_by(&code[id]).is_some_and(|reg| scalar_bits(reg) & masks != 0);
            step(masks, &code[id])
        });
        for &next in &code.blocks[block].successors {
            changed.extend((masks & !incoming[next] != 0).then_some(next));
            incoming[next] |= masks;
        }
    });
    exposed
}

fn written_by(node: &Node) -> Option<Reg> {
    node.writes().find(|touch| node.is(Class::SALU | Class::VALU) && touch.is_plain_scalar()).map(|touch| touch.reg)
}

pub fn fix(code: &mut Code, id: Id) {
    let Some(reg) = written_by(&code[id]) else { return };
    let field = match code[id].is(Class::VALU) {
        true if reg.overlaps(Reg::VCC) => DepField::VaVcc,
        true => DepField::VaSdst,
        false => DepField::SaSdst,
    };
    let mut is_found = false;
    let hits = code.walk_back(id, &mut |_, at| {
        let reads = !is_found && mask_read_by(&code[at]).is_some_and(|mask| mask.overlaps(reg));
        is_found |= reads;
        Step::of(reads, is_found || code[at].writes().any(|touch| touch.is_plain_scalar() && touch.reg.contains(reg)))
    });
    let cause = Cause::new(Rule::MaskWrite, hits.first().map(|hit| hit.producer), id).on(reg);
    // A wait may serve several writes, as long as no SGPR is read before it.
    let wait =
        code.after(id).take(256).take_while(|&next| !reads_sgpr(&code[next])).find(|&next| code[next].drains(field));
    match wait {
        Some(wait) if code.mode == Mode::Explain => return code.explain(wait, cause),
        Some(_) => return,
        _ if code.mode == Mode::Explain => return,
        _ => {}
    }
    let fields = [DepField::SaSdst, DepField::VaSdst, DepField::VaVcc];
    let is_absorbed = |&old: &Id| {
        let others = Depctr::of(code[old].inst())
            .map(|bits| fields.iter().fold(bits, |bits, &field| bits.with(field, field.max())));
        others == Some(Depctr::none(&code.target))
            && !code[old].item.bundled
            && (code[old].is_added || code.mode == Mode::Compile)
    };
    let quiet = code.before(id).take(255).take_while(|&old| !reads_sgpr(&code[old]) && !reads_sgpr(&code[id]));
    let absorbed: Vec<Id> = quiet.filter(is_absorbed).collect();
    let bits = absorbed.iter().filter_map(|&old| Depctr::of(code[old].inst())).fold(code.drain(field), Depctr::and);
    let wait = code.insert_after(id, bits.inst(), cause);
    for old in absorbed {
        let (from, to) = (code[old].item.id, code[wait].item.id);
        code.reasons
            .iter_mut()
            .rev()
            .take(512)
            .filter(|reason| reason.item == from)
            .for_each(|reason| reason.item = to);
        code.remove(old);
    }
}
