//! Combines the lanes' operands of an atomic on one address, so that a single lane performs it.

use crate::prelude::*;
use Opcode::*;

/// The operation, and which operand is its value.
fn candidate(f: &Function, id: InstId) -> Option<(RmwOp, usize)> {
    use RmwOp::*;
    let inst = &f[id];
    if let AtomicRmw(op) = inst.op {
        let is_known = matches!(op, Add | Sub | And | Or | Xor | Max | Min | UMax | UMin)
            || matches!(op, FAdd | FSub | FMax | FMin) && matches!(inst.ty, Type::F32 | Type::F64);
        return (is_known && matches!(f.accessed_space(id)?, space::GLOBAL | space::LOCAL)).then_some((op, 1));
    }
    let (_, name) = inst.intrinsic()?.split_once(".buffer.atomic.")?;
    let op = RmwOp::from_keyword(if matches!(name, "smin" | "smax") { &name[1..] } else { name })?;
    (!op.is_float()).then_some((op, 0))
}

fn identity(op: RmwOp, ty: Type) -> Value {
    let (bits, kind) = (ty.bits(), ty.element().unwrap_or(Scalar::Float));
    match op {
        RmwOp::And | RmwOp::UMin => Value::int(bits, -1),
        RmwOp::Max => Value::int(bits, -1 << (bits - 1)),
        RmwOp::Min => Value::int(bits, !(-1 << (bits - 1))),
        RmwOp::FAdd => Value::float(kind, -0.0),
        RmwOp::FMin | RmwOp::FMax => Value::float(kind, f64::NAN),
        _ => Value::zero(ty),
    }
}

fn combine(b: &Builder, op: RmwOp, x: Value, y: Value) -> Value {
    match op {
        RmwOp::Min => b.select(b.icmp(IntPredicate::Slt, x, y), x, y),
        RmwOp::UMin => b.select(b.icmp(IntPredicate::Ult, x, y), x, y),
        _ => super::apply(b, op, x, y),
    }
}

/// What `count` lanes contribute that all have one value; `None` if repeating the operation changes nothing.
fn repeated(b: &Builder, op: RmwOp, value: Value, count: &dyn Fn(Type) -> Value) -> Option<Value> {
    let (ty, times) = (b.type_of(value), |count| if value.unsigned() == Some(1) { count } else { b.mul(value, count) });
    match op {
        RmwOp::Add | RmwOp::Sub => Some(times(count(ty))),
        RmwOp::Xor => Some(times(b.with_int(And, count(ty), 1))),
        RmwOp::FAdd | RmwOp::FSub => Some(b.fmul(value, b.cast(UiToFp, count(Type::I32), ty))),
        _ => None,
    }
}

/// Visits the active lanes in a loop. Returns the total, and for each lane that of the lanes before it.
fn scan(
    b: &Builder,
    op: RmwOp,
    value: Value,
    lanes: Value,
    [head, body, end]: [BlockId; 3],
    wants_prefix: bool,
) -> (Value, Option<Value>) {
    let (ty, mask) = (b.type_of(value), b.type_of(lanes));
    let op = match op {
        RmwOp::Sub => RmwOp::Add,
        RmwOp::FSub => RmwOp::FAdd,
        op => op,
    };
    b.jump(body);
    b.go_to(Position::End(body));
    let total = b.phi(ty, &[(identity(op, ty), head)]);
    let prefix = wants_prefix.then(|| b.phi(ty, &[(Value::Poison(ty), head)]));
    let left = b.phi(mask, &[(lanes, head)]);
    let first = b.apply("cttz", &[left.into(), Value::TRUE]);
    let lane = b.cast(Trunc, first, Type::I32);
    let own = b.apply("amdgcn.readlane", &[value, lane]);
    let written = prefix.map(|prefix| b.apply("amdgcn.writelane", &[total.into(), lane, prefix.into()]));
    let sum = combine(b, op, total.into(), own);
    let rest = b.and(left.into(), b.not(b.shl(b.int(mask, 1), first)));
    for (phi, next) in [(total, sum), (left, rest)].into_iter().chain(prefix.zip(written)) {
        b.f().add_incoming(phi, next, body);
    }
    b.branch(b.icmp(IntPredicate::Eq, rest, Value::zero(mask)), end, body);
    b.go_to(Position::End(end));
    (sum, written)
}

fn rewrite(env: Env, f: &mut Function, id: InstId, (op, place): (RmwOp, usize), is_divergent: bool) {
    let (ty, value, is_used, is_pixel) =
        (f[id].ty, f[id].operand(place), f.use_count(id) > 0, f.convention == CallingConvention::Pixel);
    let (outer_head, b) = (f.block_of(id), &Builder::before(f, id));
    // Helper lanes must not take part.
    let outer_join = is_pixel.then(|| b.guard(id, b.call("amdgcn.ps.live", Type::I1, &[])));
    let ballot = || b.call("amdgcn.ballot", Type::int(env.target.wave_size()), &[Value::TRUE]);
    let lanes = ballot();
    let low = b.cast(Trunc, lanes, Type::I32);
    let high = env.target.is_wave64().then(|| b.cast(Trunc, b.with_int(LShr, lanes, 32), Type::I32));
    let rank = b.apply("amdgcn.mbcnt.lo", &[low, Value::i32(0)]);
    let rank = high.map_or(rank, |high| b.apply("amdgcn.mbcnt.hi", &[high, rank]));
    let all_lanes = is_divergent.then(ballot);
    let (mut head, mut prefix) = (b.f().block_of(id), None);
    let mut total = if is_divergent {
        value
    } else {
        repeated(b, op, value, &|ty| b.resize(b.apply("ctpop", &[lanes]), ty, false)).unwrap_or(value)
    };
    let is_first = |b: &Builder| b.icmp(IntPredicate::Eq, rank, Value::i32(0));
    let mut first = if is_divergent { Value::Poison(Type::I1) } else { is_first(b) };
    let join = b.guard(id, first);
    let single = b.f().block_of(id);
    if let Some(lanes) = all_lanes {
        let [body, end] = ["ComputeLoop", "ComputeEnd"].map(|name| b.f().insert_block(name, None));
        let branch = b.f().end_of(head);
        b.f().erase(branch);
        b.go_to(Position::End(head));
        (total, prefix) = scan(b, op, value, lanes, [head, body, end], is_used);
        (head, first) = (end, is_first(b));
        b.branch(first, single, join);
    }
    let users = b.f().uses(id.into());
    b.f().set_operand(id, place, total);
    if !is_used {
        return;
    }
    b.go_to(Position::Start(join));
    let old = b.phi(ty, &[(Value::Poison(ty), head), (id.into(), single)]).into();
    let wide = if ty.bits() < 32 { b.cast(ZExt, old, Type::I32) } else { old };
    let old = b.cast(Trunc, b.apply("amdgcn.readfirstlane", &[wide]), ty);
    let before = prefix
        .or_else(|| repeated(b, op, value, &|ty| b.resize(rank, ty, false)))
        .unwrap_or_else(|| b.select(first, identity(op, ty), value));
    let mut result = combine(b, op, old, before);
    if op.is_float() {
        result = b.select(first, old, result);
    }
    if let Some(outer_join) = outer_join {
        b.go_to(Position::Start(outer_join));
        result = b.phi(ty, &[(Value::Poison(ty), outer_head), (result, join)]).into();
    }
    users.into_iter().for_each(|(user, index)| f.set_operand(user, index, result));
}

pub fn combine_lanes(env: Env, f: &mut Function) {
    let atomics: Vec<_> = f.all_insts().filter_map(|id| Some((id, candidate(f, id)?))).collect();
    if atomics.is_empty() || env.settings.has_one_lane() {
        return;
    }
    let (uniformity, loops) = (Uniformity::of(env, f), Loops::of(f, &Dominators::of(f)));
    let plan = |(id, (op, place)): (InstId, (RmwOp, usize))| {
        let diverges = |index: usize| uniformity.is_divergent_at(f, &loops, f[id].operand(index), id);
        let has_one_address = (0..f[id].operands().len()).all(|index| index == place || !diverges(index));
        let can_scan = env.target.has(Feature::Dpp) && matches!(f[id].ty.bits(), 32 | 64);
        (has_one_address && f[id].ty.bits() <= 64 && (can_scan || !diverges(place)))
            .then(|| (id, (op, place), diverges(place)))
    };
    for (id, operation, is_divergent) in atomics.into_iter().filter_map(plan).collect::<Vec<_>>() {
        rewrite(env, f, id, operation, is_divergent);
    }
}
