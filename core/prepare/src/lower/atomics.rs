//! Expands the atomic operations that the hardware lacks, mostly into loops of compare-and-swap.

mod support;
pub mod wave;

use crate::prelude::*;
use IntPredicate::*;
use Opcode::*;
use support::Plan;

/// What an operation leaves in memory that held `old`.
pub fn apply(b: &Builder, op: RmwOp, old: Value, value: Value) -> Value {
    let ty = b.type_of(old);
    let keep_if = |predicate| b.select(b.icmp(predicate, old, value), old, value);
    match op {
        RmwOp::Xchg => value,
        RmwOp::Add => b.add(old, value),
        RmwOp::Sub => b.sub(old, value),
        RmwOp::And => b.and(old, value),
        RmwOp::Nand => b.not(b.and(old, value)),
        RmwOp::Or => b.or(old, value),
        RmwOp::Xor => b.xor(old, value),
        RmwOp::Max => keep_if(Sgt),
        RmwOp::Min => keep_if(Sle),
        RmwOp::UMax => keep_if(Ugt),
        RmwOp::UMin => keep_if(Ule),
        RmwOp::FAdd => b.binary(FAdd, old, value),
        RmwOp::FSub => b.binary(FSub, old, value),
        RmwOp::FMax => b.apply("maxnum", &[old, value]),
        RmwOp::FMin => b.apply("minnum", &[old, value]),
        RmwOp::FMaximum => b.apply("maximum", &[old, value]),
        RmwOp::FMinimum => b.apply("minimum", &[old, value]),
        RmwOp::USubSat => b.apply("usub.sat", &[old, value]),
        RmwOp::USubCond => b.select(b.icmp(Uge, old, value), b.sub(old, value), old),
        RmwOp::UIncWrap => {
            let next = b.with_int(Add, old, 1);
            b.select(b.icmp(Uge, old, value), Value::zero(ty), next)
        }
        RmwOp::UDecWrap => {
            let next = b.with_int(Sub, old, 1);
            b.select(b.or(b.icmp(Eq, old, Value::zero(ty)), b.icmp(Ugt, old, value)), value, next)
        }
    }
}

/// Where a value of less than 32 bits lies in its word.
struct Field {
    word: Value,
    shift: Value,
    mask: Value,
    others: Value,
    ty: Type,
}

impl Field {
    fn of(b: &Builder, pointer: Value, ty: Type, align: u64) -> Field {
        let int = Type::int(b.type_of(pointer).address_space().map_or(64, space::index_bits));
        let (word, byte) = if align >= 4 {
            (pointer, Value::zero(int))
        } else {
            (b.apply("ptrmask", &[pointer, b.int(int, -4)]), b.with_int(And, b.cast(PtrToInt, pointer, int), 3))
        };
        let shift = b.cast(Trunc, b.with_int(Shl, byte, 3), Type::I32);
        let mask = b.shl(Value::i32(low_bits(ty.bits()) as i64), shift);
        Field { word, shift, mask, others: b.not(mask), ty }
    }

    fn read(&self, b: &Builder, word: Value) -> Value {
        b.cast(BitCast, b.cast(Trunc, b.lshr(word, self.shift), Type::int(self.ty.bits())), self.ty)
    }

    fn shifted(&self, b: &Builder, value: Value, flags: Flags) -> Value {
        b.flagged(Shl, b.cast(ZExt, b.cast(BitCast, value, Type::int(self.ty.bits())), Type::I32), self.shift, flags)
    }
}

fn compare_and_swap(b: &Builder, like: &Inst, operands: [Value; 3]) -> InstId {
    let mut swap = like.clone().with_operands(&operands);
    if swap.op != CmpXchg {
        swap.flags -= Flags::VOLATILE;
        swap.access.ordering = swap.access.ordering.max(Ordering::Monotonic);
        swap.access.failure_ordering = match swap.access.ordering {
            Ordering::AcqRel => Ordering::Acquire,
            Ordering::Release => Ordering::Monotonic,
            same => same,
        };
    }
    let ty = b.type_of(operands[1]);
    swap.access.align_log2 = swap.access.align_log2.max(2);
    (swap.op, swap.ty) = (CmpXchg, Type::Pair(ty.element().unwrap_or(Scalar::Int(32)), Scalar::Int(1)));
    b.insert(swap)
}

/// Retries `update` until memory has not changed meanwhile. Returns the old contents.
fn retry(b: &Builder, id: InstId, pointer: Value, ty: Type, update: &dyn Fn(Value) -> Value) -> Value {
    let (inst, head) = {
        let f = b.f();
        (f[id].clone(), f.block_of(id))
    };
    let done = b.split(id, "atomicrmw.end");
    let body = b.block("atomicrmw.start", done);
    let first = b.load(ty, pointer, inst.access.align().max(4), Flags::empty());
    b.jump(body);
    b.go_to(Position::End(body));
    let old = b.phi(ty, &[(first, head)]);
    let int = Type::int(ty.bits());
    let new = b.reinterpret(update(old.into()), int);
    let swap = compare_and_swap(b, &inst, [pointer, b.reinterpret(old.into(), int), new]);
    let (has_swapped, seen) = (b.member(swap.into(), 1), b.reinterpret(b.member(swap.into(), 0), ty));
    b.f().add_incoming(old, seen, body);
    b.branch(has_swapped, done, body);
    b.go_to(Position::Before(id));
    seen
}

fn update_field(b: &Builder, id: InstId, op: RmwOp, pending: &mut Vec<InstId>) -> Value {
    let inst = b.f()[id].clone();
    let (field, value) = (Field::of(b, inst.operand(0), inst.ty, inst.access.align()), inst.operand(1));
    if matches!(op, RmwOp::And | RmwOp::Or | RmwOp::Xor) {
        let shifted = field.shifted(b, value, Flags::empty());
        let mut wide =
            inst.with_operands(&[field.word, if op == RmwOp::And { b.or(shifted, field.others) } else { shifted }]);
        (wide.ty, wide.access.align_log2) = (Type::I32, wide.access.align_log2.max(2));
        pending.push(b.insert(wide));
        return field.read(b, pending[pending.len() - 1].into());
    }
    let shifted = matches!(op, RmwOp::Xchg | RmwOp::Add | RmwOp::Sub | RmwOp::Nand)
        .then(|| field.shifted(b, value, Flags::empty()));
    let update = |old| {
        let new = match shifted {
            Some(shifted) if op == RmwOp::Xchg => shifted,
            Some(shifted) => b.and(apply(b, op, old, shifted), field.mask),
            None => field.shifted(b, apply(b, op, field.read(b, old), value), Flags::NUW),
        };
        b.or(b.and(old, field.others), new)
    };
    field.read(b, retry(b, id, field.word, Type::I32, &update))
}

/// Retries only while it is the rest of the word that changed.
fn swap_field(b: &Builder, id: InstId) -> Value {
    let (inst, head) = {
        let f = b.f();
        (f[id].clone(), f.block_of(id))
    };
    let done = b.split(id, "partword.cmpxchg.end");
    let (body, failure) = (b.block("partword.cmpxchg.loop", done), b.block("partword.cmpxchg.failure", done));
    let field = Field::of(b, inst.operand(0), b.type_of(inst.operand(1)), inst.access.align());
    let [new, expected] = [2, 1].map(|index| field.shifted(b, inst.operand(index), Flags::empty()));
    let first = b.and(b.load(Type::I32, field.word, 4, inst.flags & Flags::VOLATILE), field.others);
    b.jump(body);
    b.go_to(Position::End(body));
    let rest = b.phi(Type::I32, &[(first, head)]);
    let [new, expected] = [new, expected].map(|value| b.or(rest.into(), value));
    let swap = compare_and_swap(b, &inst, [field.word, expected, new]).into();
    let (seen, has_swapped) = (b.member(swap, 0), b.member(swap, 1));
    if inst.flags.contains(Flags::WEAK) {
        b.jump(done)
    } else {
        b.branch(has_swapped, done, failure)
    };
    b.go_to(Position::End(failure));
    let seen_rest = b.and(seen, field.others);
    b.branch(b.icmp(Ne, rest.into(), seen_rest), body, done);
    b.f().add_incoming(rest, seen_rest, failure);
    b.go_to(Position::Before(id));
    b.pair(inst.ty, [field.read(b, seen), has_swapped])
}

/// No other lane can see private memory, so plain accesses do.
fn without_atomicity(b: &Builder, inst: &Inst, pointer: Value) -> Value {
    let (align, value) = (inst.access.align(), inst.operand(1));
    let old = b.load(b.type_of(value), pointer, align, Flags::empty());
    if let AtomicRmw(op) = inst.op {
        b.store(apply(b, op, old, value), pointer, align, Flags::empty());
        return old;
    }
    let is_equal = b.icmp(Eq, old, value);
    b.store(b.select(is_equal, inst.operand(2), old), pointer, align, Flags::empty());
    b.pair(inst.ty, [old, is_equal])
}

/// Asks at run time where a flat pointer points, and does the operation in that address space.
fn dispatch(b: &Builder, id: InstId, tells_all_apart: bool, pending: &mut Vec<InstId>) -> Value {
    let (inst, mut results) = (b.f()[id].clone(), Vec::new());
    let (pointer, done) = (inst.operand(0), b.split(id, "atomicrmw.end"));
    let join = b.block("atomicrmw.phi", done);
    let in_space = |space| b.cast(AddrSpaceCast, pointer, Type::ptr(space));
    let copy = |pointer| {
        b.insert(
            inst.clone()
                .with_operands(&[&[pointer], &inst.operands()[1..]].concat())
                .with_flags(inst.flags | Flags::NOT_PRIVATE),
        )
    };
    let tests = [("amdgcn.is.shared", space::LOCAL), ("amdgcn.is.private", space::PRIVATE)];
    let mut rest = join;
    for &(test, space) in &tests[usize::from(!tells_all_apart)..] {
        let inside = b.block("atomicrmw.segment", join);
        rest = b.block("atomicrmw.global", join);
        b.branch(b.call(test, Type::I1, &[pointer]), inside, rest);
        b.go_to(Position::End(inside));
        results.push((
            if space == space::LOCAL {
                copy(in_space(space)).into()
            } else {
                without_atomicity(b, &inst, in_space(space))
            },
            inside,
        ));
        b.jump(join);
        b.go_to(Position::End(rest));
    }
    let global = copy(if tells_all_apart { in_space(space::GLOBAL) } else { pointer });
    pending.push(global);
    results.push((global.into(), rest));
    b.jump(join);
    b.go_to(Position::End(join));
    let is_used = b.f().use_count(id) > 0;
    let result = if is_used { b.phi(inst.ty, &results).into() } else { Value::Poison(inst.ty) };
    b.jump(done);
    result
}

pub fn expand(env: Env, f: &mut Function) {
    let mut pending = f.insts_where(&|inst| inst.access.ordering != Ordering::NotAtomic && inst.op != Fence);
    while let Some(id) = pending.pop() {
        let plan = support::plan(env, f, id);
        if plan == Plan::Native {
            continue;
        }
        let inst = f[id].clone();
        let b = &Builder::before(f, id);
        let is_narrow = b.f().accessed_type(id).bits() < 32;
        let result = match (plan, inst.op) {
            (_, Load | Store) => {
                f[id].access = Access::aligned(inst.access.align());
                continue;
            }
            (Plan::Add, _) => {
                f[id].op = AtomicRmw(RmwOp::Add);
                continue;
            }
            (Plan::Load, _) => b.emit(Inst::new(Load, inst.ty, &inst.operands()[..1]).with_access(inst.access)),
            (Plan::Plain, _) => without_atomicity(b, &inst, inst.operand(0)),
            (Plan::TestPrivate | Plan::TestAll, _) => dispatch(b, id, plan == Plan::TestAll, &mut pending),
            (_, AtomicRmw(op)) if is_narrow => update_field(b, id, op, &mut pending),
            (_, AtomicRmw(op)) => retry(b, id, inst.operand(0), inst.ty, &|old| apply(b, op, old, inst.operand(1))),
            _ => swap_field(b, id),
        };
        f.replace(id, result);
    }
}
