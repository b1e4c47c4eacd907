//! Keeps small private arrays in vector registers instead of scratch memory.

use crate::prelude::*;
use Opcode::*;

const MAX_BITS: u32 = 32 * 32;

/// A lane of the vector: a variable with its factor, and a constant.
#[derive(Clone, Copy)]
struct Lane(Option<(Value, i64)>, i64);

struct Plan {
    alloca: InstId,
    ty: Type,
    accesses: Vec<(InstId, Lane)>,
    /// Addresses and markers, users before what they use.
    leftovers: Vec<InstId>,
    score: u32,
}

fn vector_type(types: &Types, mut ty: Type) -> Option<Type> {
    let size = types.size(ty);
    if ty.is_vector() {
        return Some(ty).filter(|ty| ty.element_bits() >= 8 && ty.element_bits().is_power_of_two());
    }
    while matches!(ty, Type::Aggregate(_)) && !types.is_struct(ty) {
        ty = types.member(ty, 0)?.0;
    }
    let element = ty.element().filter(|&element| u64::from(element.bits()) == types.size(element.into()) * 8)?;
    Some(Type::Vector(
        element,
        u32::try_from(size * 8 / u64::from(element.bits())).ok().filter(|lanes| (2..=MAX_BITS).contains(lanes))?,
    ))
}

fn plan(env: Env, f: &Function, loops: &Loops, alloca: InstId) -> Option<Plan> {
    let (types, Alloca(allocated)) = (&env.module.types, f[alloca].op) else { return None };
    let ty = vector_type(types, allocated)
        .filter(|ty| ty.lanes() >= 2 && ty.bits() <= MAX_BITS && f[alloca].operand(0).unsigned() == Some(1))?;
    let lane_bytes = i64::from(ty.element_bits() / 8);
    let mut plan = Plan { alloca, ty, accesses: Vec::new(), leftovers: vec![alloca], score: 0 };
    let mut pending = vec![(alloca, Lane(None, 0))];
    while let Some((pointer, lane)) = pending.pop() {
        for (user, index) in f.uses(pointer.into()) {
            let inst = &f[user];
            match (inst.op, inst.intrinsic()) {
                (GetElementPtr(_), _) if !inst.ty.is_vector() => {
                    let (offset, terms) = alias::offsets(types, f, inst.op, inst.operands())?;
                    let mut terms = lane.0.into_iter().chain(terms.iter().map(|&(index, stride)| {
                        (index, if stride % lane_bytes == 0 { stride / lane_bytes } else { 0 })
                    }));
                    let term = terms.next();
                    if offset % lane_bytes != 0 || terms.next().is_some() || term.is_some_and(|term| term.1 == 0) {
                        return None;
                    }
                    pending.push((user, Lane(term, lane.1.wrapping_add(offset / lane_bytes))));
                    plan.leftovers.push(user);
                    continue;
                }
                (Load | Store, _) if inst.is_simple() && inst.address_index() == Some(index) => {
                    let moved = f.accessed_type(user);
                    let is_whole = pointer == alloca && moved.bits() == ty.bits();
                    let is_lanes = moved.is_vector() && moved.bits().is_multiple_of(ty.element_bits());
                    (is_whole || is_lanes || moved.bits() == ty.element_bits())
                        .then(|| plan.accesses.push((user, lane)))?;
                }
                (_, Some("memset"))
                    if pointer == alloca && inst.operand(3).is_zero() && inst.operand(1).is_constant() =>
                {
                    (inst.operand(2).unsigned() == Some((ty.bits() / 8).into()))
                        .then(|| plan.accesses.push((user, lane)))?;
                }
                (_, Some("lifetime.start" | "lifetime.end")) => plan.leftovers.push(user),
                _ => return None,
            }
            plan.score += 1 + 4 * loops.depth(f.block_of(user));
        }
    }
    plan.leftovers.reverse();
    Some(plan)
}

/// Performs an access on the vector. Returns what a load gives, or the vector after a store.
fn access(b: &Builder, inst: &Inst, Lane(term, constant): Lane, vector: Value) -> Value {
    let ty = b.type_of(vector);
    let element = ty.element().unwrap_or(Scalar::Float);
    if inst.op == Intrinsic {
        let bytes = b.f().constants.splat(Type::Vector(Scalar::Int(8), ty.bits() / 8), inst.operand(1));
        return b.reinterpret(bytes, ty);
    }
    let first = term.map_or(Value::i32(constant), |(index, factor)| {
        let index = b.resize(index, Type::I32, true);
        let scaled = if factor == 1 { index } else { b.with_int(Mul, index, factor) };
        if constant == 0 { scaled } else { b.add(Value::i32(constant), scaled) }
    });
    let moved = if inst.op == Load { inst.ty } else { b.type_of(inst.operand(0)) };
    let count = moved.bits() / element.bits();
    let (part, lane) = (if moved.is_vector() { Type::Vector(element, count) } else { element.into() }, |index| {
        if moved.is_vector() { b.with_int(Add, first, index) } else { first }
    });
    match (inst.op, count == ty.lanes() && first.is_zero()) {
        (Load, true) => b.reinterpret(vector, moved),
        (_, true) => b.reinterpret(inst.operand(0), ty),
        (Load, _) if !moved.is_vector() => b.reinterpret(b.extract_at(vector, first), moved),
        (Load, _) => b.reinterpret(
            (0..count.into()).fold(Value::Poison(part), |part, index| {
                b.insert_at(part, b.extract_at(vector, lane(index)), Value::i64(index))
            }),
            moved,
        ),
        _ => {
            let value = b.reinterpret(inst.operand(0), part);
            (0..count.min(ty.lanes()).into()).fold(vector, |vector, index| {
                let at = lane(index);
                b.insert_at(vector, if moved.is_vector() { b.extract_at(value, Value::i64(index)) } else { value }, at)
            })
        }
    }
}

fn promote(f: &mut Function, mut plan: Plan) {
    let mut variable = Variable::new(plan.ty);
    let freeze = |f: &mut Function, position| {
        Builder::at(f, position).insert(Inst::new(Freeze, plan.ty, &[Value::Poison(plan.ty)]))
    };
    let home = f.block_of(plan.alloca);
    let after_allocas =
        std::iter::successors(Some(plan.alloca), |&id| f.next(id)).find(|&id| !matches!(f[id].op, Alloca(_)));
    let initial = freeze(f, Position::Before(after_allocas.unwrap_or(plan.alloca)));
    variable.define(home, initial.into());
    plan.accesses.sort_by_key(|&(id, _)| (f.block_of(id), f.rank(id)));
    // A stand-in holds the place of the value at the start of a block until all stores are known.
    let (mut stand_ins, mut loaded, mut current) = (Vec::new(), Vec::new(), (home, initial.into()));
    for &(id, lane) in &plan.accesses {
        let (block, inst) = (f.block_of(id), f[id].clone());
        if current.0 != block {
            stand_ins.extend((block != home).then(|| freeze(f, Position::Before(id))));
            current = (block, if block == home { initial } else { stand_ins[stand_ins.len() - 1] }.into());
        }

        let result = access(&Builder::before(f, id), &inst, lane, current.1);
        if inst.op == Load {
            loaded.push((id, result));
        } else {
            current.1 = result;
            variable.define(block, result);
        }
    }
    let values: Vec<_> = stand_ins.iter().map(|&stand_in| variable.at_start(f, f.block_of(stand_in))).collect();
    // Each holds its value as an operand first, because that value may itself be about to be replaced.
    loaded.extend(stand_ins.into_iter().zip(values));
    loaded.iter().for_each(|&(id, value)| f.set_operand(id, 0, value));
    loaded.iter().for_each(|&(id, _)| f.replace(id, f[id].operand(0)));
    plan.accesses.iter().map(|access| access.0).chain(plan.leftovers).for_each(|id| f.erase(id));
}

pub fn promote_to_vectors(env: Env, f: &mut Function) {
    let allocas: Vec<_> = f.insts(f.entry()).filter(|&id| matches!(f[id].op, Alloca(_))).collect();
    if allocas.is_empty() {
        return;
    }
    let loops = Loops::of(f, &Dominators::of(f));
    let least_waves = env.settings.group_size.1.div_ceil(env.target.wave_size()).div_ceil(env.target.simds_per_cu());
    let waves =
        f.attributes.ints("amdgpu-waves-per-eu").next().map_or(least_waves, |asked| least_waves.max(asked as u32));
    let registers = env
        .target
        .max_vgprs_for(waves)
        .min(if f.convention.is_entry() || f.attributes.has("alwaysinline") { u32::MAX } else { 32 });
    let mut budget = registers * 32 / 4;
    let mut ranked: Vec<_> =
        allocas.into_iter().filter_map(|id| plan(env, f, &loops, id)).map(|plan| (plan.score, plan.alloca)).collect();
    ranked.sort_by_key(|&(score, _)| !score);
    for (_, alloca) in ranked {
        if let Some(plan) = plan(env, f, &loops, alloca).filter(|plan| plan.ty.bits() <= budget) {
            budget -= plan.ty.bits();
            promote(f, plan);
        }
    }
}
