//! RDNA 3.5's wave priority around exports.

use wavelens_isa::{Class, Convention, Encoding, Inst, Reg, op};

use crate::Rule;
use crate::code::{Cause, Code, Mode};
use crate::node::Id;

const AFTER_EXPORT: i64 = 0;
const NORMAL: i64 = 2;
const HIGHEST: i64 = 3;

pub fn applies(code: &Code) -> bool {
    use Convention::*;
    code.has(Rule::ExportPrioEntry) && !matches!(code.convention, Kernel | Compute | Chain | ChainPreserve)
}

fn priority_set_by(code: &Code, id: Id) -> Option<i64> {
    code[id].inst().imm(0).filter(|_| code[id].op == op::S_SETPRIO)
}

/// What follows the last export of a run.
fn sequence(ends_program: bool) -> Vec<Inst> {
    let (lower, nop) = (Inst::with_imm(op::S_SETPRIO, AFTER_EXPORT), Inst::with_imm(op::S_NOP, 0));
    if ends_program {
        return vec![lower, nop.clone(), nop];
    }
    let wait = Inst::new(op::S_WAITCNT_EXPCNT, Encoding::Native, [Reg::NULL.into(), 0.into()]);
    vec![lower, wait, nop.clone(), nop, Inst::with_imm(op::S_SETPRIO, NORMAL)]
}

pub fn fix(code: &mut Code, id: Id) {
    match code[id].op {
        op::EXP => {
            if code.convention != Convention::Gfx {
                raise_on_entry(code, id);
            }
            after_export(code, id);
        }
        op::S_SETPRIO => {
            let follows_export = code[code.previous(id)].op == op::EXP;
            let priority = priority_set_by(code, id).unwrap_or(NORMAL);
            if priority < NORMAL && !(priority == AFTER_EXPORT && follows_export) && code.mode != Mode::Explain {
                code[id].item.inst = Inst::with_imm(op::S_SETPRIO, HIGHEST.min(priority + NORMAL));
                code.explain(id, Cause::new(Rule::ExportPrioRaise, None, id));
            }
        }
        _ if (code[id].ends_program() || code[id].op == op::RETURN_TO_EPILOG) && code.classes.contains(Class::CALL) => {
            let call = code.all().find(|&id| code[id].is(Class::CALL));
            raise_on_entry(code, call.unwrap_or(id));
        }
        _ => {}
    }
}

fn raise_on_entry(code: &mut Code, consumer: Id) {
    let cause = Cause::new(Rule::ExportPrioEntry, None, consumer);
    let first = code.after(0).find(|&id| code.follows_llc() || !code[id].is(Class::WAIT));
    match first.filter(|&id| priority_set_by(code, id).is_some_and(|priority| priority >= NORMAL)) {
        Some(first) if code.mode == Mode::Explain && !std::mem::replace(&mut code[first].is_settled, true) => {
            code.explain(first, cause)
        }
        None if code.mode != Mode::Explain => {
            let raise = code.insert_after(0, Inst::with_imm(op::S_SETPRIO, NORMAL), cause);
            code[raise].item.origin = code[consumer].item.origin;
        }
        _ => {}
    }
}

fn after_export(code: &mut Code, export: Id) {
    let next = code.next(export);
    let cause = |ends| Cause::new(if ends { Rule::ExportPrioEnd } else { Rule::ExportPrioMid }, export, export);
    if code[next].op == op::EXP {
        return;
    }
    if priority_set_by(code, next) != Some(AFTER_EXPORT) {
        if code.mode != Mode::Explain {
            let ends = code[next].op == op::S_ENDPGM;
            sequence(ends).into_iter().fold(export, |last, inst| code.insert_after(last, inst, cause(ends)));
        }
        return;
    }
    // llc takes it on trust that the rest follows, so a sequence that stops short is only worth a warning.
    if code.mode == Mode::Explain {
        let ends = code.after(next).find(|&id| code[id].op != op::S_NOP).is_some_and(|id| code[id].op == op::S_ENDPGM);
        let expected = sequence(ends);
        let present: Vec<Id> = code
            .after(export)
            .zip(&expected)
            .take_while(|(id, inst)| code[*id].op == inst.op)
            .map(|pair| pair.0)
            .collect();
        if present.len() < expected.len() {
            code.warn(export, cause(ends));
        }
        present.into_iter().for_each(|id| code.explain(id, cause(ends)));
    }
}
