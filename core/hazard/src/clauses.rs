//! `s_clause`: keeps a run of like memory instructions together.

use wavelens_isa::{Class, Feature, Format, Inst, Reg, Role, op};

use crate::Rule;
use crate::code::{Cause, Code, Mode};
use crate::node::{Id, Node};

/// Instructions may share a clause if these are equal: the path that they take, and what they do there.
fn kind(code: &Code, node: &Node) -> Option<(u8, Class)> {
    let (target, access) = (&code.target, node.class & (Class::LOAD | Class::STORE));
    let is_old = target.major() < 11;
    let has_data = node.touches.iter().any(|touch| matches!(touch.role, Some(Role::Dst | Role::Data)));
    if !has_data || !node.is(if is_old { Class::LOAD } else { Class::LOAD | Class::STORE }) {
        return None;
    }
    let path = match node.format {
        Format::Smem => return Some((0, Class::empty())),
        Format::Flat => 1,
        Format::Image if target.has(Feature::NsaClauseBug) && node.inst().size(target) > 8 => return None,
        Format::Image if target.major() == 11 && node.op.name().starts_with("image_bvh") => 2,
        Format::Image if target.major() == 11 => {
            3 + u8::from(node.is(Class::SAMPLER) || node.op == op::IMAGE_MSAA_LOAD)
        }
        _ if node.is(Class::VMEM) => 5,
        _ => return None,
    };
    Some((path, if is_old { Class::empty() } else { access }))
}

fn base(node: &Node) -> Option<Reg> {
    [Role::Resource, Role::Address, Role::Base].into_iter().find_map(|role| node.inst().operand(role)?.reg())
}

fn are_neighbours(first: &Node, second: &Node) -> bool {
    let (ours, theirs) = (first.item.memory, second.item.memory);
    let is_same_object = ours.object.is_some() && (ours.object, ours.spaces) == (theirs.object, theirs.spaces);
    base(first) == base(second) || is_same_object && base(first).is_some() && base(second).is_some()
}

/// The instructions that an `s_clause` covers.
pub fn covered_by(code: &Code, id: Id) -> impl Iterator<Item = Id> {
    let length =
        code[id].inst().imm(0).filter(|_| code[id].op == op::S_CLAUSE).map_or(0, |bits| bits as usize % 64 + 1);
    code.after(id).filter(|&id| !code[id].is_added).take(length)
}

pub fn run(code: &mut Code) {
    if !code.has(Rule::HardClause) || code.options.unoptimized {
        return;
    }
    let longest = if code.target.major() < 11 { 63 } else { 32 };
    let mut taken = None;
    code.each(&mut |code, first| {
        if let Some(last) = taken {
            taken = taken.filter(|_| first != last);
            return;
        }
        if code[first].op == op::S_CLAUSE {
            taken = covered_by(code, first).last();
            if code.mode == Mode::Explain {
                let cause = Cause::new(Rule::HardClause, code.after(first).next(), taken);
                code.explain(first, cause);
            }
            return;
        }
        let Some(own) = kind(code, &code[first]).filter(|_| code.mode != Mode::Explain) else { return };
        let (mut last, mut length) = (first, 1);
        for (id, count) in code.after(first).zip(2..=longest).filter(|&(id, _)| code[id].op != op::S_NOP) {
            if kind(code, &code[id]) != Some(own) || !are_neighbours(&code[last], &code[id]) {
                break;
            }
            (last, length) = (id, count);
        }
        if last != first {
            code.insert_before(
                first,
                Inst::with_imm(op::S_CLAUSE, length - 1),
                Cause::new(Rule::HardClause, first, last),
            );
            taken = Some(last);
        }
    });
}

/// Ends a clause early where something was inserted into it, which a clause may not hold.
pub fn shorten_broken(code: &mut Code) {
    code.each(&mut |code, id| {
        let length = covered_by(code, id).count();
        let whole = code.after(id).take(length).take_while(|&id| !code[id].is_added).count();
        match whole {
            _ if whole == length || code[id].is_added => {}
            0 | 1 => code.remove(id),
            _ => code[id].item.inst = Inst::with_imm(op::S_CLAUSE, whole as i64 - 1),
        }
    });
}
