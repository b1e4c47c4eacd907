//! Joins accesses to neighbouring addresses into one wider instruction.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelens_isa::{Feature, Format, Modifiers, Op, op};
use wavelens_mir::{
    Class, Function, Inst, InstFlags, InstId, OpClass, Opcode, Operand, OperandFlags, Place, Sub, inst,
};

use crate::graph::Graph;

/// How many instructions an access may be moved past.
const MAX_DISTANCE: usize = 512;

/// What accesses must share to be joined: all but their width, offset and data.
type Kind = (&'static str, SmallVec<[Operand; 3]>, Modifiers);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Access {
    offset: i32,
    order: u32,
    dwords: u32,
    id: InstId,
}

/// A plain load's or store's name without its width, and that width in dwords.
fn family_of(op: Op) -> Option<(&'static str, u32)> {
    let (family, bits) = op.name().rsplit_once("_b")?;
    let is_plain = (family.ends_with("_load") || family.ends_with("_store")) && op.format() != Format::Scratch;
    Some((family, bits.parse::<u32>().ok().filter(|&bits| is_plain && bits >= 32)? / 32))
}

fn data_place(inst: &Inst) -> Option<usize> {
    inst.may_store().then(|| usize::from(inst.format() != Format::Mubuf))
}

fn classify(g: &Graph, id: InstId, order: u32) -> Option<(Kind, Access)> {
    let inst = &g[id];
    let (family, dwords) = family_of(inst.op().filter(|op| op.is(OpClass::LOAD | OpClass::STORE))?)?;
    let is_lds = inst.format() == Format::Ds;
    let address: SmallVec<[Operand; 3]> = inst
        .uses
        .iter()
        .enumerate()
        .filter(|&(at, _)| Some(at) != data_place(inst))
        .map(|(_, operand)| *operand)
        .collect();
    let is_fixed = address.iter().any(|operand| {
        operand.is_tied()
            || operand.frame().is_some()
            || operand.phys().is_some_and(|reg| reg != wavelens_mir::Phys::NULL)
    });
    let has_scalar_offset = family == "s_load" && address.len() > 1
        || inst.format() == Format::Smem && address.len() > 1 && g.target.major() < 9;
    if is_fixed || has_scalar_offset || is_lds && dwords > 2 || inst.has(InstFlags::SWIZZLED) || inst.modifiers.addr64 {
        return None;
    }
    let family = if is_lds { inst.op()?.name() } else { family };
    Some((
        (family, address, Modifiers { offset: 0, ..*inst.modifiers }),
        Access { offset: inst.modifiers.offset, order, dwords, id },
    ))
}

pub fn merge(f: &mut Function) {
    if f.all_insts().filter(|&id| !f[id].memory.is_empty()).nth(1).is_none() {
        return;
    }
    let g = &mut Graph::new(f);
    for block in g.block_list() {
        let (mut lists, mut open) = (Vec::<Vec<Access>>::new(), FxHashMap::<Kind, usize>::default());
        for (id, order) in g.insts(block).zip(0..) {
            let inst = &g[id];
            if inst.has_side_effects()
                || inst.is_call()
                || (inst.may_load() || inst.may_store()) && inst.has_ordered_access()
            {
                open.clear();
            } else if let Some((kind, access)) = classify(g, id, order) {
                let index = *open.entry(kind).or_insert(lists.len());
                lists.resize_with(lists.len().max(index + 1), Vec::new);
                lists[index].push(access);
            }
        }
        lists.iter_mut().for_each(|list| list.sort_unstable());
        while lists.iter_mut().fold(false, |any, list| join_neighbours(g, list) | any) {}
    }
}

fn join_neighbours(g: &mut Graph, list: &mut Vec<Access>) -> bool {
    let (mut rest, count) = (std::mem::take(list).into_iter().peekable(), list.len());
    let mut goes_on = false;
    while let Some(low) = rest.next() {
        let joined = rest.peek().and_then(|&high| join(g, low, high));
        rest.next_if(|_| joined.is_some());
        let is_final = joined.is_some_and(|joined| g[joined.id].is(OpClass::TWO_OFFSETS));
        list.extend((!is_final).then_some(joined.unwrap_or(low)));
        goes_on |= joined.is_some() && !is_final;
    }
    goes_on && list.len() > count + 1
}

fn may_conflict(a: &Inst, b: &Inst) -> bool {
    let is_lds = |inst: &Inst| inst.format() == Format::Ds;
    let are_apart =
        is_lds(a) != is_lds(b) && a.format() != Format::Flat && b.format() != Format::Flat || b.is(OpClass::EXPORT);
    let overlap = || b.memory.is_empty() || a.memory.iter().any(|x| b.memory.iter().any(|y| x.may_overlap(y)));
    (a.may_store() && (b.may_load() || b.may_store()) || b.may_store() && !a.is_invariant_load())
        && !are_apart
        && overlap()
}

/// Loads meet at the earlier one, stores at the later.
fn meeting_place(g: &Graph, earlier: InstId, later: InstId) -> Option<InstId> {
    let (moved, kept) = if g[earlier].may_store() { (earlier, later) } else { (later, earlier) };
    let blocks = |other: InstId| {
        may_conflict(&g[moved], &g[other])
            || g[other].writes().intersects(g[moved].reads())
            || g[moved].has(InstFlags::READS_M0) && g[other].writes_reg(wavelens_mir::Phys::M0)
    };
    (g.following(earlier).take(MAX_DISTANCE).find(|&other| other == later || blocks(other)) == Some(later))
        .then_some(kept)
}

/// The roundest number in a range that may start below zero.
fn roundest(least: i32, most: i32) -> i32 {
    if least <= 0 { 0 } else { most & (-1 << ((least - 1) ^ most).ilog2()) }
}

/// What to add to the address, the two offsets, and whether they count in steps of 64.
fn pair_offsets(low: Access, high: Access) -> Option<(i32, [i32; 2], bool)> {
    let size = 4 * low.dwords as i32;
    let (first, second) = (low.offset / size, high.offset / size);
    let is_far = (second - first) % 64 == 0 && second - first <= 255 * 64;
    let (base, step) = match () {
        _ if low.offset % size != 0 || high.offset % size != 0 || first == second => return None,
        _ if is_far && first % 64 == 0 && second <= 255 * 64 => (0, 64),
        _ if second <= 255 => (0, 1),
        _ if is_far => (roundest(second - 255 * 64, first) | first & 63, 64),
        _ if second - first <= 255 => (roundest(second - 255, first), 1),
        _ => return None,
    };
    Some((base * size, [first, second].map(|offset| (offset - base) / step), step == 64))
}

fn join(g: &mut Graph, low: Access, high: Access) -> Option<Access> {
    let (earlier, later) = if low.order < high.order { (low, high) } else { (high, low) };
    let (mut joined, dwords) = (g[low.id].clone(), low.dwords + high.dwords);
    let (family, data) = (family_of(joined.op()?)?.0, data_place(&joined));
    let is_scalar = joined.format() == Format::Smem;
    let pair = if joined.format() == Format::Ds { Some(pair_offsets(low, high)?) } else { None };
    let unit = if is_scalar && g.target.major() < 8 { 1 } else { 4 };
    let name = match pair {
        Some((_, _, is_far)) => format!("{family}_2addr{}_b{}", if is_far { "_stride64" } else { "" }, 32 * low.dwords),
        None if high.offset - low.offset != unit * low.dwords as i32
            || is_scalar && (low.dwords < high.dwords || dwords > 8) =>
        {
            return None;
        }
        None => format!("{family}_b{}", 32 * dwords),
    };
    joined.opcode = Op::named(&name).filter(|op| op.exists(&g.target))?.into();
    let place = meeting_place(g, earlier.id, later.id)?;
    match pair {
        Some((base, [first, second], _)) => {
            (joined.modifiers.offset, joined.modifiers.offset1) = (first, second as u8);
            joined.memory.extend(g[high.id].memory.clone());
            if base != 0 {
                joined.uses[0] = rebased(g, place, joined.uses[0], base);
            }
        }
        None => joined.memory.iter_mut().for_each(|memory| memory.size = 4 * dwords),
    }
    let parts = [(low, Sub::dwords(0, low.dwords)), (high, Sub::dwords(low.dwords, high.dwords))];
    match data {
        Some(at) if pair.is_some() => joined.uses.insert(at + 1, g[high.id].uses[at]),
        Some(at) => {
            let whole = g.new_vreg(Class::vgpr(dwords));
            let sequence = Inst::reg_sequence(whole, parts.map(|(access, sub)| (g[access.id].uses[at], sub)));
            g.before(place, sequence);
            joined.uses[at] = whole.into();
        }
        None => {
            let class = Class { halves: 2 * dwords as u8, ..g.operand_class(&joined.defs[0])? };
            joined.defs[0] = g.new_vreg(class).into();
            let may_be_replayed = is_scalar && g.target.may_replay() && joined.memory[0].align < 4 * dwords;
            joined.defs[0].flags.set(OperandFlags::EARLY_CLOBBER, may_be_replayed);
        }
    }
    let whole = joined.defs.first().map(|def| def.plain());
    let id = g.before(place, joined);
    for (access, sub) in if low.order < high.order { parts } else { [parts[1], parts[0]] } {
        if let Some(whole) = whole {
            let copy = Inst::copy(g[access.id].defs[0].plain(), whole.part(sub)).at(g[access.id].span);
            g.add(Place::Before(place), copy);
        }
    }
    g.remove(low.id);
    g.remove(high.id);
    Some(Access { offset: low.offset, order: if place == low.id { low.order } else { high.order }, dwords, id })
}

fn rebased(g: &mut Graph, place: InstId, address: Operand, by: i32) -> Operand {
    let amount = g.compute(place, Class::S32, inst!(op::S_MOV_B32, [], by));
    let mut add = inst!(Opcode::Isa(op::V_ADD_NC_U32), [], amount, address).e64();
    if !g.target.has(Feature::AddNoCarryInsts) {
        let class = g.condition_class();
        add = inst!(op::V_ADD_CO_U32, [g.new_vreg(class)], amount, address).e64();
    }
    g.compute(place, Class::V32, add)
}
