//! Leaves a function with one way out where lanes could otherwise take different ones, and gives endless loops one.

use crate::prelude::*;

fn finish_with_return(builder: &Builder, value: Option<Value>) {
    let ty = builder.f().return_type;
    let value = (ty != Type::Void).then_some(value.unwrap_or(Value::Poison(ty)));
    builder.insert(Inst::new(Opcode::Ret, Type::Void, value.as_slice()));
}

pub fn unify(env: Env, f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let exits = graph::exit_blocks(f);
    if matches!(exits[..], [only] if f.successors(only).is_empty()) {
        return;
    }
    let uniformity = Uniformity::of(env, f);
    let is_divergent =
        f.blocks().any(|block| uniformity.has_divergent_branch(block) && !f.successors(block).is_empty());
    let (mut returning, mut dead_ends, mut dummy) = (Vec::new(), Vec::new(), None);
    for block in exits {
        let end = f.end_of(block);
        match f[end].op {
            Opcode::Br => {
                let dummy = *dummy.get_or_insert_with(|| {
                    let dummy = f.insert_block("DummyReturnBlock", None);
                    finish_with_return(&Builder::at(f, Position::End(dummy)), None);
                    returning.push(dummy);
                    dummy
                });
                let onward = f.only_successor(block).unwrap_or_else(|| cfg::split_before(f, end, "TransitionBlock"));
                cfg::reopen(f, block).branch(Value::TRUE, onward, dummy);
            }
            _ if !is_divergent || f.prev(end).is_some_and(|call| f[call].flags.contains(Flags::MUST_TAIL)) => {}
            Opcode::Ret => returning.push(block),
            _ => dead_ends.push(block),
        }
    }
    if dead_ends.len() > 1 {
        let unified = f.insert_block("UnifiedUnreachableBlock", None);
        f.insert(Position::End(unified), Inst::new(Opcode::Unreachable, Type::Void, &[]));
        for block in std::mem::replace(&mut dead_ends, vec![unified]) {
            cfg::reopen(f, block).jump(unified);
        }
    }
    if let Some(&dead_end) = dead_ends.first().filter(|_| !returning.is_empty()) {
        let builder = cfg::reopen(f, dead_end);
        builder.call("amdgcn.unreachable", Type::Void, &[]);
        finish_with_return(&builder, None);
        returning.push(dead_end);
    }
    if returning.len() > 1 {
        unify_returns(f, &returning);
    }
}

fn unify_returns(f: &mut Function, returning: &[BlockId]) {
    let unified = f.insert_block("UnifiedReturnBlock", None);
    let results: Vec<_> =
        returning.iter().filter_map(|&block| Some((*f[f.end_of(block)].operands().first()?, block))).collect();
    let (ty, last) = (f.return_type, f.end_of(returning[returning.len() - 1]));
    let builder = Builder::before(f, last);
    builder.go_to(Position::End(unified));
    finish_with_return(&builder, (ty != Type::Void).then(|| builder.phi(ty, &results).into()));
    for &block in returning {
        cfg::reopen(f, block).jump(unified);
    }
    for &block in returning {
        if cfg::merge_into_predecessor(f, block).is_none()
            && let Some(target) = cfg::bypass_target(f, block)
        {
            cfg::bypass(f, block, target);
        }
    }
}
