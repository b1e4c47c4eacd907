//! Turns constant expressions into instructions, just before their users.

use crate::prelude::*;

fn is_symbolic(f: &Function, value: Value) -> bool {
    let Value::Const(id) = value else { return false };
    match &f.constants[id].kind {
        ConstantKind::Members(members) => members.iter().any(|&member| is_symbolic(f, member)),
        kind => matches!(kind, ConstantKind::Expr { .. }),
    }
}

fn compute(b: &Builder, value: Value) -> Value {
    let Value::Const(id) = value else { return value };
    if !is_symbolic(&b.f(), value) {
        return value;
    }
    let Constant { ty, kind } = b.f().constants[id].clone();
    match kind {
        ConstantKind::Expr { op, flags, operands } => {
            let operands: Vec<_> = operands.into_iter().map(|operand| compute(b, operand)).collect();
            b.insert(Inst::new(op, ty, &operands).with_flags(flags)).into()
        }
        ConstantKind::Members(members) => (0..).zip(members).fold(Value::Poison(ty), |whole, (index, member)| {
            let member = compute(b, member);
            let inst = if ty.is_vector() {
                Inst::new(Opcode::InsertElement, ty, &[whole, member, Value::i32(index.into())])
            } else {
                Inst::new(Opcode::InsertValue, ty, &[whole, member]).with_indices(&[index])
            };
            b.insert(inst).into()
        }),
        _ => value,
    }
}

pub fn expand(f: &mut Function) {
    if !f.constants.iter().any(|constant| matches!(constant.kind, ConstantKind::Expr { .. })) {
        return;
    }
    // The selector shares a constant within a block, and so do these.
    let mut computed = FxHashMap::default();
    let (phis, others): (Vec<_>, Vec<_>) = f.inst_list().into_iter().partition(|&id| f[id].op == Opcode::Phi);
    for id in others.into_iter().chain(phis) {
        for index in 0..f[id].operands().len() {
            let (value, block) = (f[id].operand(index), f.use_block(id, index));
            if is_symbolic(f, value) {
                let before = if f[id].op == Opcode::Phi { f.end_of(block) } else { id };
                let value =
                    *computed.entry((value, block)).or_insert_with(|| compute(&Builder::before(f, before), value));
                f.set_operand(id, index, value);
            }
        }
    }
}
