//! Pulls the constant parts out of address computations, so that instructions can hold them and bases are shared.

use crate::prelude::*;
use Opcode::*;

/// How a value reaches the index of an address.
#[derive(Clone, Copy, Default)]
struct Context {
    sign_extended: bool,
    zero_extended: bool,
    non_negative: bool,
}

/// The operations between an index and a constant in it, outermost first, each with the operand that leads on.
type Path = SmallVec<[(InstId, usize); 4]>;

fn find_constant(f: &Function, value: Value, context: Context, path: &mut Path) -> Option<i64> {
    let Some(id) = value.inst().filter(|_| path.len() < 8) else {
        return value.signed().filter(|&constant| constant != 0);
    };
    let inst = &f[id];
    let mut follow = |index, context| {
        path.push((id, index));
        find_constant(f, inst.operand(index), context, path).or_else(|| path.pop().and(None))
    };
    let holds = |needed: bool, flag| !needed || inst.flags.contains(flag);
    let adds_positive =
        inst.op == Add && context.non_negative && inst.operands().iter().any(|operand| operand.signed() >= Some(0));
    let distributes = match inst.op {
        Or => inst.flags.contains(Flags::DISJOINT),
        Sub if context.zero_extended => false,
        Add | Sub => {
            holds(context.sign_extended && !adds_positive, Flags::NSW) && holds(context.zero_extended, Flags::NUW)
        }
        _ => false,
    };
    let constant = match inst.op {
        _ if inst.ty.bits() > 64 => return None,
        _ if distributes => {
            let inner = Context { non_negative: false, ..context };
            follow(0, inner)
                .or_else(|| follow(1, inner).map(|right| if inst.op == Sub { right.wrapping_neg() } else { right }))?
        }
        Trunc if !context.sign_extended && !context.zero_extended => follow(0, context)?,
        SExt => follow(0, Context { sign_extended: true, ..context })?,
        ZExt => {
            follow(0, Context { zero_extended: true, ..Context::default() })?
                & low_bits(f.type_of(inst.operand(0)).bits()) as i64
        }
        _ => return None,
    };
    Some(sign_extend(constant as u64, inst.ty.bits()))
}

/// Computes an index without the constant at the end of its path, with the casts moved to the leaves.
fn without_constant(b: &Builder, path: &Path, ty: Type) -> Value {
    let (mut casts, mut others) = (Vec::new(), Vec::new());
    for &(id, index) in path {
        let inst = b.f()[id].clone();
        if inst.op.is_cast() {
            casts.push(inst);
        } else {
            let cast =
                |value, cast: &Inst| b.emit(Inst::new(cast.op, cast.ty, &[value]).with_flags(cast.flags & Flags::NNEG));
            others.push((inst.op, index, casts.iter().rev().fold(inst.operand(1 - index), cast)));
        }
    }
    others.into_iter().rev().fold(Value::zero(ty), |rest, (op, index, other)| {
        match (if op == Or { Add } else { op }, index) {
            (op, _) if rest.is_zero() && (op, index) != (Sub, 0) => other,
            (op, 0) => b.binary(op, rest, other),
            (op, _) => b.binary(op, other, rest),
        }
    })
}

/// The array indices of an address, as operand numbers with their strides.
fn strides(env: Env, f: &Function, id: InstId) -> SmallVec<[(usize, i64); 4]> {
    let GetElementPtr(source) = f[id].op else { return SmallVec::new() };
    let steps = alias::steps(&env.module.types, f, source, &f[id].operands()[1..]);
    (1..)
        .zip(steps)
        .filter_map(|(index, step)| if let alias::Step::Stride(stride) = step { Some((index, stride)) } else { None })
        .collect()
}

/// The bytes that the constants in an address's indices add, and the paths to them.
fn constants(env: Env, f: &Function, id: InstId) -> (i64, Vec<(usize, Path)>) {
    let (mut total, mut paths) = (0i64, Vec::new());
    for (index, stride) in strides(env, f, id) {
        let (context, mut path) =
            (Context { non_negative: f[id].flags.contains(Flags::INBOUNDS), ..Context::default() }, Path::new());
        if let Some(constant) = find_constant(f, f[id].operand(index), context, &mut path) {
            total = total.wrapping_add(constant.wrapping_mul(stride));
            paths.push((index, path));
        }
    }
    (total, paths)
}

fn fits(env: Env, f: &Function, id: InstId, offset: i64) -> bool {
    let GetElementPtr(source) = f[id].op else { return false };
    let step =
        |ty, index: &Value| env.module.types.member(ty, index.unsigned().unwrap_or(0)).map_or(ty, |member| member.0);
    let element = f[id].operands().iter().skip(2).fold(source, step);
    env.is_legal_address(
        AddressMode { has_base: true, offset, ..AddressMode::default() },
        Some(element),
        f[id].ty.address_space(),
    )
}

fn has_positive_indices(env: Env, f: &Function, id: InstId) -> bool {
    f[id].operands()[1..].iter().all(|&index| env.known_bits(f, index).is_non_negative())
}

/// Applies an inner address's constant offset last.
fn reorder(env: Env, f: &mut Function, id: InstId) {
    let Some(inner) = f[id].operand(0).inst() else { return };
    let (offset, paths) = constants(env, f, inner);
    if paths.is_empty() || !fits(env, f, id, offset) {
        return;
    }
    let stays_inside =
        [id, inner].into_iter().all(|id| f[id].flags.contains(Flags::INBOUNDS) && has_positive_indices(env, f, id));
    let flags = if stays_inside { IN_BOUNDS } else { Flags::empty() };
    let swapped = [id, inner].into_iter().fold(f[inner].operand(0), |base, step| {
        let mut operands = f[step].operands().to_vec();
        operands[0] = base;
        let inst = Inst::new(f[step].op, f[id].ty, &operands).with_flags(flags);
        Builder::before(f, id).emit(inst)
    });
    dead::replace_and_sweep(env, f, id, swapped);
}

fn split(env: Env, f: &mut Function, id: InstId) {
    let base = f[id].operand(0);
    let inner = match alias::operation(f, base) {
        Some((GetElementPtr(Type::I8), flags, &[base, offset])) => offset.signed().map(|offset| (base, offset, flags)),
        _ => None,
    };
    if inner.is_none() && f[id].operands()[1..].iter().all(|index| index.unsigned().is_some()) {
        return;
    }
    let index_type = Type::int(f[id].ty.address_space().map_or(64, space::index_bits));
    for (index, _) in strides(env, f, id) {
        let old = f[id].operand(index);
        if f.type_of(old) != index_type {
            let new = Builder::before(f, id).resize(old, index_type, true);
            f.set_operand(id, index, new);
        }
    }
    let (own_offset, paths) = constants(env, f, id);
    let (new_base, inner_offset, inner_flags) = inner.unwrap_or((base, 0, Flags::all()));
    let offset = own_offset.wrapping_add(inner_offset);
    if paths.is_empty() && inner.is_none() {
        return reorder(env, f, id);
    } else if !fits(env, f, id, offset) {
        return;
    }
    let mut flags = f[id].flags & inner_flags;
    for (index, path) in paths {
        let may_wrap = |&(step, _): &(InstId, usize)| {
            matches!(f[step].op, Add | Sub | Trunc) && !f[step].flags.contains(Flags::NUW)
        };
        flags.set(Flags::NUW, flags.contains(Flags::NUW) && !path.iter().any(may_wrap));
        let (old, new) = (f[id].operand(index), without_constant(&Builder::before(f, id), &path, index_type));
        f.set_operand(id, index, new);
        dead::erase_if_dead(env, f, old);
    }
    f.set_operand(id, 0, new_base);
    dead::erase_if_dead(env, f, base);
    let only_rises = flags.contains(Flags::NUW | Flags::NUSW)
        || offset >= 0 && inner_offset >= 0 && has_positive_indices(env, f, id);
    if !only_rises {
        flags &= Flags::NUW;
    }
    f[id].flags = flags;
    if offset != 0 {
        let (b, variable) = {
            let copy = f[id].clone();
            (Builder::before(f, id), copy)
        };
        let whole = b.offset(b.insert(variable).into(), b.int(index_type, offset), flags);
        f.replace(id, whole);
    }
}

/// Turns `sext a + sext b` back into the extension of an earlier `a + b`.
fn reunite_extensions(env: Env, f: &mut Function) {
    let tree = Dominators::of(f);
    for id in f.insts_where(&|inst| matches!(inst.op, Add | Sub) && inst.ty == Type::I64) {
        let narrow = |index| f.is_placed(id).then(|| f.unary(f[id].operand(index), SExt)).flatten();
        let (Some(a), Some(b)) = (narrow(0), narrow(1)) else { continue };
        let is_same = |&other: &InstId| {
            f[other].op == f[id].op
                && (f[other].operands() == [a, b] || f[id].op == Add && f[other].operands() == [b, a])
                && f[other].flags.contains(Flags::NSW)
                && tree.precedes(f, other, id)
                && env.is_never_poison(f, other)
        };
        let earlier = f.users(a).take(32).find(is_same);
        if let Some(earlier) = earlier {
            let wide = Builder::before(f, id).cast(SExt, earlier.into(), Type::I64);
            dead::replace_and_sweep(env, f, id, wide);
        }
    }
}

pub fn separate(env: Env, f: &mut Function) {
    let addresses = f.insts_where(&|inst| matches!(inst.op, GetElementPtr(_)) && !inst.ty.is_vector());
    for &id in &addresses {
        if f.is_placed(id) {
            split(env, f, id);
        }
    }
    if !addresses.is_empty() {
        reunite_extensions(env, f);
    }
}
