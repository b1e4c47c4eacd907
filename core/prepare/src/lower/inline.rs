//! Inlines the functions that are marked `alwaysinline`.

use crate::prelude::*;

/// No more is inlined into a function of this many instructions, which also ends recursion.
const SIZE_LIMIT: usize = 1 << 17;
/// Each call that is inlined moves the rest of its block. Further ones stay calls.
const MOST_CALLS: usize = 1024;

/// A callee's constant as one of the caller.
fn import(from: &Constants, to: &mut Constants, value: Value) -> Value {
    let Value::Const(id) = value else { return value };
    let Constant { ty, mut kind } = from[id].clone();
    kind.values_mut().iter_mut().for_each(|value| *value = import(from, to, *value));
    to.intern(ty, kind)
}

/// Returns the calls in the copied body.
fn inline(env: Env, f: &mut Function, call: InstId, callee: &Function) -> Vec<InstId> {
    let (site, b) = (f[call].clone(), Builder::before(f, call));
    let mut arguments = site.arguments().to_vec();
    for (argument, param) in arguments.iter_mut().zip(&callee.params) {
        let Some(ty) = param.attributes.ty("byval") else { continue };
        let align = param.attributes.int("align").unwrap_or(env.module.types.align(ty));
        let mut f = b.f();
        let start = Position::Start(f.entry());
        let copy = f
            .insert(
                start,
                Inst::new(Opcode::Alloca(ty), param.ty, &[Value::i32(1)]).with_access(Access::aligned(align)),
            )
            .into();
        drop(f);
        b.call(
            "memcpy",
            Type::Void,
            &[copy, std::mem::replace(argument, copy), Value::i64(env.module.types.size(ty) as i64), Value::FALSE],
        );
    }
    let after = b.split(call, "inlined.exit");
    let blocks: FxHashMap<_, _> =
        callee.blocks().map(|block| (block, b.f().insert_block(callee[block].name.clone(), Some(after)))).collect();
    b.jump(blocks[&callee.entry()]);
    let (mut copies, mut returns) = (FxHashMap::default(), Vec::new());
    for id in callee.all_insts() {
        let (inst, block) = (&callee[id], blocks[&callee.block_of(id)]);
        let targets: Vec<_> = inst.blocks().iter().map(|target| blocks[target]).collect();
        let mut copy = inst.clone().with_operands(&vec![Value::TRUE; inst.operands().len()]).with_blocks(&targets);
        copy.flags -= Flags::TAIL | Flags::MUST_TAIL;
        copy.detail
            .iter_mut()
            .for_each(|detail| detail.metadata.retain(|(kind, _)| !matches!(&**kind, "alias.scope" | "noalias")));
        let is_static = matches!(inst.op, Opcode::Alloca(_))
            && callee.block_of(id) == callee.entry()
            && inst.operand(0).is_constant();
        copies.insert(id, f.insert(if is_static { Position::Start(f.entry()) } else { Position::End(block) }, copy));
    }
    for id in callee.all_insts() {
        for (index, &operand) in callee[id].operands().iter().enumerate() {
            let value = match operand {
                Value::Inst(other) => copies[&other].into(),
                Value::Arg(index) => arguments[index as usize],
                constant => import(&callee.constants, &mut f.constants, constant),
            };
            f.set_operand(copies[&id], index, value);
        }
        if callee[id].op == Opcode::Ret {
            let block = f.block_of(copies[&id]);
            returns.extend(f[copies[&id]].operands().first().map(|&value| (value, block)));
            cfg::reopen(f, block).jump(after);
        }
    }
    let result = match returns[..] {
        [] => Value::Poison(site.ty),
        [(only, _)] => only,
        _ => Builder::before(f, call).phi(site.ty, &returns).into(),
    };
    f.replace(call, result);
    cfg::merge_into_predecessor(f, blocks[&callee.entry()]);
    cfg::merge_into_predecessor(f, after);
    callee.all_insts().filter(|&id| callee[id].op == Opcode::Call).map(|id| copies[&id]).collect()
}

pub fn inline_marked(env: Env, f: &mut Function) {
    let mut pending = f.insts_where(&|inst| inst.op == Opcode::Call);
    let (known, mut inlined) = (f.inst_capacity(), 0);
    while let Some(call) = pending.pop().filter(|_| f.inst_capacity() < SIZE_LIMIT && inlined < MOST_CALLS) {
        let Some(callee) = f[call].callee().and_then(|callee| env.module.function_at(callee)) else { continue };
        let asks = |name| {
            callee.attributes.has(name) || f[call].detail.as_ref().is_some_and(|detail| detail.attributes.has(name))
        };
        let fits = || {
            callee.return_type == f[call].ty
                && callee
                    .params
                    .iter()
                    .map(|param| param.ty)
                    .eq(f[call].arguments().iter().map(|&argument| f.type_of(argument)))
        };
        let calls_back = || {
            callee.all_insts().any(|id| matches!(callee[id].callee(), Some(Value::Global(other, _)) if other == callee.global || other == f.global))
        };
        if asks("alwaysinline")
            && !asks("noinline")
            && !callee.is_declaration()
            && !callee.variadic
            && fits()
            && !calls_back()
        {
            pending.extend(inline(env, f, call, callee));
            inlined += 1;
        }
    }
    if f.inst_capacity() > known {
        cfg::remove_unreachable(env, f);
    }
}
