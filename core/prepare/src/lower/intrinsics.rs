//! Intrinsics that become plain instructions.

use crate::prelude::*;
use Opcode::*;

/// Answers the questions that a program asks of the compiler.
pub fn fold_queries(env: Env, f: &mut Function) {
    let calls = f.insts_where(&|inst| matches!(inst.intrinsic(), Some("is.constant" | "objectsize")));
    for id in calls {
        let (ty, argument) = (f[id].ty, f[id].operand(0));
        let answer = if f[id].intrinsic() == Some("is.constant") {
            i64::from(argument.is_constant() && !matches!(argument, Value::Global(..)))
        } else {
            let (object, offset) = alias::strip_constant_offsets(&env.module.types, f, argument, Flags::empty());
            let size = match (object, f.definition(object)) {
                (Value::Global(global, _), _) => env.module[global]
                    .variable()
                    .filter(|variable| variable.initializer.is_some())
                    .map(|variable| env.module.types.size(variable.ty)),
                (_, Some(alloca @ &Inst { op: Alloca(ty), .. })) => {
                    alloca.operand(0).unsigned().map(|count| env.module.types.size(ty).saturating_mul(count))
                }
                _ => None,
            };
            size.map_or(-i64::from(f[id].operand(1).is_zero()), |size| size.saturating_sub(offset as u64) as i64)
        };
        let answer = f.constants.int(ty, answer.into());
        f.replace(id, answer);
    }
}

fn combine(b: &Builder, name: &str, x: Value, y: Value) -> Value {
    let simple = [("add", Add), ("mul", Mul), ("and", And), ("or", Or), ("xor", Xor), ("fadd", FAdd), ("fmul", FMul)];
    let calls = [("fmin", "minnum"), ("fmax", "maxnum"), ("fminimum", "minimum"), ("fmaximum", "maximum")];
    let call = calls.iter().find(|row| row.0 == name).map_or(name, |row| row.1);
    match simple.iter().find(|row| row.0 == name) {
        Some(&(_, op)) => b.binary(op, x, y),
        None => b.emit(Inst::new_intrinsic(Text::new(call), b.type_of(x), &[x, y])),
    }
}

fn reduce(b: &Builder, inst: &Inst, name: &str) -> Option<Value> {
    let (&vector, start) = inst.operands().split_last().map(|(vector, start)| (vector, start.first().copied()))?;
    let (ty, lanes) = (b.type_of(vector), b.type_of(vector).lanes() as i32);
    b.math.set(inst.flags & Flags::FAST);
    if inst.ty == Type::I1 && matches!(name, "and" | "or") && lanes.count_ones() == 1 {
        let bits = b.cast(BitCast, vector, Type::int(ty.lanes()));
        let (predicate, all) = if name == "and" { (IntPredicate::Eq, -1) } else { (IntPredicate::Ne, 0) };
        return Some(b.icmp(predicate, bits, b.int(Type::int(ty.lanes()), all)));
    }
    let may_regroup = match name {
        "fadd" | "fmul" => inst.flags.contains(Flags::REASSOC),
        _ => ty.is_int() || ty.element() == Some(Scalar::Half) || inst.flags.contains(Flags::NNAN) && name.len() == 4,
    };
    if !may_regroup || lanes.count_ones() != 1 {
        let step = |sum: Option<Value>, lane| {
            let value = b.extract_at(vector, Value::i32(lane));
            Some(sum.map_or(value, |sum| combine(b, name, sum, value)))
        };
        return (0..lanes.into()).fold(start, step);
    }
    let halves = std::iter::successors(Some(lanes / 2), |half| Some(half / 2)).take_while(|&half| half > 0);
    let folded = halves.fold(vector, |vector, half| {
        let mask: Vec<_> = (0..lanes).map(|lane| if lane < half { lane + half } else { -1 }).collect();
        combine(b, name, vector, b.shuffle(vector, &mask))
    });
    let result = b.extract_at(folded, Value::i32(0));
    Some(start.map_or(result, |start| combine(b, name, start, result)))
}

/// A masked load, store, gather or scatter, as one guarded access per lane.
fn access_lanes(env: Env, b: &Builder, id: InstId, inst: &Inst, name: &str) -> Option<Value> {
    let (is_load, arguments) = (matches!(name, "load" | "gather"), inst.operands());
    let place = usize::from(!is_load);
    let (pointers, mask, data) = (
        arguments[place],
        arguments[arguments.len() - 2 + place],
        arguments[if is_load { arguments.len() - 1 } else { 0 }],
    );
    let (element, lanes) = (b.type_of(data).scalar_type(), b.type_of(data).lanes());
    let is_well_typed = b.type_of(mask) == Type::Vector(Scalar::Int(1), lanes)
        && b.type_of(pointers).address_space().is_some()
        && b.type_of(pointers).lanes() == if matches!(name, "load" | "store") { 1 } else { lanes }
        && (!is_load || inst.ty == b.type_of(data));
    if !is_well_typed {
        return None;
    }
    let align = arguments[place + 1]
        .unsigned()
        .or(inst.argument_attributes(place).and_then(|attributes| attributes.int("align")))
        .unwrap_or(1);
    let align = common_align(align, env.module.types.size(element));
    Some((0..b.type_of(data).lanes().into()).fold(data, |whole, lane| {
        let head = b.f().block_of(id);
        let is_active = b.extract_at(mask, Value::i64(lane));
        let address = match b.type_of(pointers) {
            Type::Vector(..) => b.extract_at(pointers, Value::i64(lane)),
            ty => b.emit(Inst::new(GetElementPtr(element), ty, &[pointers, Value::i32(lane)]).with_flags(IN_BOUNDS)),
        };
        if is_active.is_zero() {
            return whole;
        }
        let access = if is_load {
            b.load(element, address, align, Flags::empty())
        } else {
            b.store(b.extract_at(data, Value::i64(lane)), address, align, Flags::empty()).into()
        };
        let mut loaded = access;
        if let Some(access) = access.inst().filter(|_| is_active != Value::TRUE) {
            b.guard(access, is_active);
            let then = b.f().block_of(access);
            b.go_to(Position::Before(id));
            if is_load {
                loaded = b.phi(element, &[(loaded, then), (Value::Poison(element), head)]).into();
                loaded = b.select(is_active, loaded, b.extract_at(whole, Value::i64(lane)));
            }
        }
        if is_load { b.insert_at(whole, loaded, Value::i64(lane)) } else { whole }
    }))
}

pub fn expand_vectors(env: Env, f: &mut Function) {
    for id in f.insts_where(&|inst| {
        inst.intrinsic().is_some_and(|name| name.starts_with("vector.reduce.") || name.starts_with("masked."))
    }) {
        let inst = f[id].clone();
        let b = &Builder::before(f, id);
        let value = match inst.intrinsic().and_then(|name| name.rsplit_once('.')) {
            Some(("vector.reduce", name)) => reduce(b, &inst, name),
            Some((_, name @ ("load" | "store" | "gather" | "scatter"))) => access_lanes(env, b, id, &inst, name),
            _ => None,
        };
        value.into_iter().for_each(|value| f.replace(id, value));
    }
}

/// A group of one wave needs no barrier, and GFX12 signals and waits apart.
pub fn lower_barriers(env: Env, f: &mut Function) {
    let is_one_wave = env.options.opt_level > 0 && env.settings.group_size.1 <= env.target.wave_size();
    for id in f.insts_where(&|inst| inst.intrinsic().is_some_and(|name| name.starts_with("amdgcn.s.barrier"))) {
        let (inst, b) = (f[id].clone(), Builder::before(f, id));
        let is_group = inst.operands().first().is_none_or(|barrier| barrier.signed() == Some(-1));
        match inst.intrinsic().unwrap_or_default() {
            "amdgcn.s.barrier" | "amdgcn.s.barrier.wait" if is_one_wave && is_group => {
                b.call("amdgcn.wave.barrier", Type::Void, &[])
            }
            "amdgcn.s.barrier.signal" if is_one_wave && is_group => Value::TRUE,
            "amdgcn.s.barrier" if env.target.major() >= 12 => {
                b.call("amdgcn.s.barrier.signal", Type::Void, &[Value::i32(-1)]);
                b.call("amdgcn.s.barrier.wait", Type::Void, &[Value::int(16, -1)])
            }
            _ => continue,
        };
        f.erase(id);
    }
}
