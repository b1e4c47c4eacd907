//! Merges loads, and stores, of adjacent memory into wider ones.
//!
//! Accesses are grouped by object, then into chains at known distances from a leader. A chain is cut where another
//! access is in the way, where it has a gap, and where the hardware has no such instruction.

use crate::analysis::evolution::{Evolution, is_tracked};
use crate::prelude::*;

/// How many instructions an access is moved across.
const MAX_DISTANCE: usize = 2048;

#[derive(Clone, Copy)]
struct Member {
    inst: InstId,
    offset: i64,
    bytes: i64,
}

struct Merger<'a> {
    env: Env<'a>,
    formulas: Evolution<'a>,
}

/// The widest access, in bytes.
fn widest(env: Env, space: u16) -> i64 {
    match space {
        space::PRIVATE if !env.target.uses_flat_scratch() => 4,
        space::GLOBAL | space::CONSTANT | space::CONSTANT_32BIT..=space::BUFFER_STRIDED_POINTER => 64,
        _ => 16,
    }
}

fn class_of(env: Env, f: &Function, id: InstId) -> Option<(Value, u16, u32, bool)> {
    let inst = Some(&f[id]).filter(|inst| matches!(inst.op, Opcode::Load | Opcode::Store) && inst.is_simple())?;
    let (ty, space) = (f.accessed_type(id), f.accessed_space(id)?);
    let is_plain = ty.element_bits() >= 8
        && ty.element_bits().is_power_of_two()
        && !(ty.is_vector() && ty.address_space().is_some());
    let object = alias::underlying_object(f, inst.address()?);
    let object = f.unary(object, Opcode::Select).unwrap_or(object);
    (is_plain && i64::from(ty.bits()) <= widest(env, space) * 4).then_some((
        object,
        space,
        ty.element_bits(),
        inst.op == Opcode::Load,
    ))
}

pub fn merge_accesses(env: Env, f: &mut Function) {
    let (mut classes, mut places): (Vec<Vec<InstId>>, _) = (Vec::new(), FxHashMap::default());
    for block in graph::depth_first(f).1 {
        places.clear();
        for id in f.insts(block) {
            if !env.always_continues(f, id) {
                places.clear();
            } else if let Some(class) = class_of(env, f, id) {
                let place = *places.entry(class).or_insert(classes.len());
                classes.resize(classes.len().max(place + 1), Vec::new());
                classes[place].push(id);
            }
        }
    }
    classes.retain(|class| class.len() > 1);
    if classes.is_empty() {
        return;
    }
    let tree = Dominators::of(f);
    let loops = Loops::of(f, &tree);
    let mut merger = Merger { env, formulas: Evolution::new(env, &tree, &loops) };
    for class in classes {
        for chain in merger.chains(f, &class) {
            for mut run in merger.split_at_conflicts(f, chain) {
                run.sort_by_key(|member| (member.offset, f.rank(member.inst)));
                let mut rest = &run[..];
                while let Some(first) = rest.first() {
                    let (mut end, lane) = (first.offset, i64::from(f.accessed_type(first.inst).element_bits() / 8));
                    let touches = |member: &&Member| {
                        let touches = member.offset <= end && (end - member.offset) % lane == 0;
                        end = end.max(member.offset + member.bytes);
                        touches
                    };
                    let (adjacent, later) = rest.split_at(rest.iter().take_while(touches).count());
                    merger.merge_adjacent(f, adjacent);
                    rest = later;
                }
            }
        }
    }
}

/// The type of the lanes of a merged access.
fn lane_type(f: &Function, members: &[Member]) -> Scalar {
    let mut lanes = members.iter().filter_map(|member| f.accessed_type(member.inst).element());
    let first = lanes.clone().next().unwrap_or(Scalar::Float);
    if lanes.any(|lane| !lane.is_float()) { Scalar::Int(first.bits() as u16) } else { first }
}

fn extent(members: &[Member]) -> i64 {
    members.iter().map(|member| member.offset + member.bytes).max().unwrap_or(0) - members[0].offset
}

impl Merger<'_> {
    /// How far `b` is after `a`.
    fn distance(&mut self, f: &Function, a: Value, b: Value) -> Option<i64> {
        let types = &self.env.module.types;
        let [(a, from), (b, to)] =
            [a, b].map(|pointer| alias::strip_constant_offsets(types, f, pointer, Flags::empty()));
        let between = if a == b {
            0
        } else {
            let by_formula = is_tracked(f.type_of(a)).then(|| {
                let (a, b) = (self.formulas.of(f, a), self.formulas.of(f, b));
                self.formulas.difference(b, a).and_then(|difference| self.formulas.as_constant(difference))
            });
            by_formula.flatten().or_else(|| alias::constant_distance(types, f, a, b))?
        };
        let bits = f.type_of(a).address_space().map_or(64, space::index_bits);
        Some(sign_extend(between.wrapping_add(to).wrapping_sub(from) as u64, bits))
            .filter(|distance| distance.unsigned_abs() < 1 << 40)
    }

    fn chains(&mut self, f: &Function, class: &[InstId]) -> Vec<Vec<Member>> {
        let (mut chains, mut by_part): (Vec<Vec<Member>>, _) = (Vec::new(), FxHashMap::<u64, usize>::default());
        let (types, address) = (&self.env.module.types, |id: InstId| f[id].address().unwrap_or(Value::TRUE));
        let base = |id| alias::strip_constant_offsets(types, f, address(id), Flags::empty()).0;
        let has_one_base = class.iter().all(|&id| base(id) == base(class[0]));
        for &inst in class {
            let formula =
                (!has_one_base && is_tracked(f.type_of(address(inst)))).then(|| self.formulas.of(f, base(inst)));
            let parts = [
                formula.map_or(0, |formula| self.formulas.variable_part(formula)),
                if has_one_base { 0 } else { alias::variable_part(types, f, base(inst)) },
            ];
            let mut related = parts.iter().filter_map(|part| by_part.get(part).copied());
            let found = related
                .find_map(|index| Some((index, self.distance(f, address(chains[index][0].inst), address(inst))?)));
            let (index, offset) = found.unwrap_or((chains.len(), 0));
            by_part.extend(parts.map(|part| (part, index)));
            chains.resize(chains.len().max(index + 1), Vec::new());
            chains[index].push(Member { inst, offset, bytes: (f.accessed_type(inst).bits() / 8).into() });
        }
        chains.retain(|chain| chain.len() > 1);
        chains.reverse();
        chains
    }

    /// Loads move up to the first of their run, and stores down to the last.
    fn split_at_conflicts(&self, f: &Function, mut chain: Vec<Member>) -> Vec<Vec<Member>> {
        let (env, is_load) = (self.env, f[chain[0].inst].op == Opcode::Load);
        let wanted = if is_load { Effects::WRITES } else { Effects::READS | Effects::WRITES };
        let members: FxHashMap<_, _> = chain.iter().map(|&member| (member.inst, member)).collect();
        if !is_load {
            chain.reverse();
        }
        // The base and the bytes of a plain access. They settle most questions without alias analysis.
        let reach = |id: InstId| {
            let location = env.location(f, id).filter(|_| f[id].is_simple())?;
            let (base, offset) = alias::strip_constant_offsets(&env.module.types, f, location.pointer, IN_BOUNDS);
            Some((base, offset..offset.checked_add_unsigned(location.size?)?))
        };
        let (mut runs, mut passed, mut at): (Vec<Vec<Member>>, Vec<_>, _) = (Vec::new(), Vec::new(), chain[0].inst);
        for member in chain {
            while at != member.inst {
                if env.effects(f, at).intersects(wanted) {
                    passed.push((at, reach(at)));
                }
                at = if is_load { f.next(at) } else { f.prev(at) }.unwrap_or(member.inst);
            }
            let (own, own_reach) = (env.location(f, member.inst), reach(member.inst));
            let conflicts = |(other, their_reach): &(InstId, Option<(Value, std::ops::Range<i64>)>)| {
                let pair = own_reach.as_ref().zip(their_reach.as_ref());
                if pair.is_some_and(|((a, ours), (b, theirs))| {
                    a == b && (ours.end <= theirs.start || theirs.end <= ours.start)
                }) {
                    return false;
                }
                match members.get(other) {
                    Some(other) => {
                        other.offset < member.offset + member.bytes && member.offset < other.offset + other.bytes
                    }
                    None => {
                        !f[*other].flags.contains(Flags::INVARIANT_LOAD)
                            && own.is_none_or(|own| env.may_touch(f, *other, own, wanted, &|_| true))
                    }
                }
            };
            let is_free = f[member.inst].flags.contains(Flags::INVARIANT_LOAD)
                || passed.len() <= MAX_DISTANCE && !passed.iter().any(conflicts);
            match runs.last_mut().filter(|_| is_free) {
                Some(run) => run.push(member),
                None => {
                    runs.push(vec![member]);
                    passed.clear();
                }
            }
        }
        runs
    }

    /// The alignment with which the members can be one access that is no slower than they are.
    fn merged_align(&self, f: &mut Function, members: &[Member], lane: Scalar) -> Option<u64> {
        let (env, first) = (self.env, members[0].inst);
        let (space, bytes, pointer) = (f.accessed_space(first)?, extent(members) as u64, f[first].address()?);
        if bytes > 16 && (lane.bits() < 32 || f[first].op == Opcode::Store) {
            return None;
        }
        let is_fast = |align: u64| {
            align.is_multiple_of(bytes)
                || env
                    .access_speed(space, bytes * 8, align)
                    .is_some_and(|speed| Some(speed) >= env.access_speed(space, lane.bits().into(), align))
        };
        let mut align = f[first].access.align();
        if let Some(alloca) = pointer
            .inst()
            .filter(|&id| matches!(f[id].op, Opcode::Alloca(_)) && !align.is_multiple_of(bytes) && is_fast(4))
        {
            f[alloca].access = Access::aligned(f[alloca].access.align().max(4));
            align = align.max(f[alloca].access.align());
        }
        let is_legal = space != space::PRIVATE || align >= 4 || env.allows_unaligned(Feature::UnalignedScratchAccess);
        let known = if space == space::PRIVATE { 1 << env.known_bits(f, pointer).trailing_zeros().min(32) } else { 1 };
        (is_fast(align) && is_legal).then_some(align.max(known))
    }

    fn merge_adjacent(&mut self, f: &mut Function, mut members: &[Member]) {
        let (lane, most) = (lane_type(f, members), widest(self.env, f.accessed_space(members[0].inst).unwrap_or(0)));
        while members.len() > 1 {
            let longest =
                members.iter().take_while(|member| member.offset + member.bytes - members[0].offset <= most).count();
            let found =
                (2..=longest).rev().find_map(|count| Some((count, self.merged_align(f, &members[..count], lane)?)));
            if let Some((count, align)) = found {
                merge(self.env, f, &members[..count], align);
            }
            members = &members[found.map_or(1, |(count, _)| count)..];
        }
    }
}

/// Moves what an instruction needs from later in its block to before it.
fn pull_operands_up(f: &mut Function, id: InstId) {
    let (mut late, mut next) = (vec![id], 0);
    while let Some(&user) = late.get(next) {
        next += 1;
        for operand in f[user].operands().iter().filter_map(|operand| operand.inst()) {
            if f.block_of(operand) == f.block_of(id) && f.rank(operand) > f.rank(id) {
                push_new(&mut late, operand);
            }
        }
    }
    late.sort_by_key(|&inst| f.rank(inst));
    late[1..].iter().for_each(|&inst| f.move_to(inst, Position::Before(id)));
}

fn merge(env: Env, f: &mut Function, members: &[Member], align: u64) {
    let (lane, mut merged) = (lane_type(f, members), f[members[0].inst].clone());
    let (lane_bytes, is_load) = (i64::from(lane.bits() / 8), merged.op == Opcode::Load);
    let ty = match (extent(members) / lane_bytes) as u32 {
        1 => lane.into(),
        lanes => Type::Vector(lane, lanes),
    };
    merged.access = Access::aligned(align);
    merged.flags =
        members.iter().fold(Flags::INVARIANT_LOAD | Flags::NONTEMPORAL, |flags, member| flags & f[member.inst].flags);
    if let Some(detail) = &mut merged.detail {
        detail.range = None;
        detail
            .metadata
            .retain(|(kind, node)| members.iter().all(|member| f[member.inst].metadata(kind) == Some(*node)));
    }
    let in_order = members.iter().map(|member| member.inst);
    let Some(place) =
        (if is_load { in_order.min_by_key(|&id| f.rank(id)) } else { in_order.max_by_key(|&id| f.rank(id)) })
    else {
        return;
    };
    let first_lane = |member: &Member| (member.offset - members[0].offset) / lane_bytes;
    let b = Builder::before(f, place);
    if is_load {
        merged.ty = ty;
        let whole = b.insert(merged);
        for member in members {
            let (own, start) = (b.type_of(member.inst.into()), first_lane(member));
            let part = match own {
                _ if !ty.is_vector() => whole.into(),
                Type::Vector(_, lanes) => {
                    b.shuffle(whole.into(), &(start as i32..).take(lanes as usize).collect::<Vec<_>>())
                }
                _ => b.extract_at(whole.into(), Value::i32(start)),
            };
            let part = b.reinterpret(part, own);
            b.f().replace_all_uses(member.inst, part);
        }
        pull_operands_up(f, whole);
    } else {
        let mut whole = Value::Poison(ty);
        for member in members {
            let value = b.f()[member.inst].operand(0);
            for index in 0..b.type_of(value).lanes().into() {
                let part = if b.type_of(value).is_vector() { b.extract_at(value, Value::i32(index)) } else { value };
                whole = b.insert_at(whole, b.reinterpret(part, lane.into()), Value::i32(first_lane(member) + index));
            }
        }
        let address = merged.operand(1);
        b.insert(merged.with_operands(&[whole, address]));
    }
    for member in members {
        let address = f[member.inst].address();
        f.erase(member.inst);
        address.into_iter().for_each(|address| _ = dead::erase_if_dead(env, f, address));
    }
}
