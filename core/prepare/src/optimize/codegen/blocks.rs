//! Removes blocks that only jump, and adds a quick path around 64-bit division.

use crate::prelude::*;
use Opcode::*;

pub fn remove_empty(f: &mut Function) {
    if f.has_one_block() {
        return;
    }
    let loops = Loops::of(f, &Dominators::of(f));
    let preheaders: FxHashSet<_> = (0..loops.all.len()).filter_map(|id| loops.preheader(f, id)).collect();
    for block in f.block_list().into_iter().skip(1) {
        let Some(target) = f.has_block(block).then(|| cfg::bypass_target(f, block)).flatten() else { continue };
        // A preheader is a good place for copies, unless its predecessor serves as well.
        if preheaders.contains(&block) && f.only_predecessor(block).and_then(|from| f.only_successor(from)).is_none() {
            continue;
        }
        if cfg::merge_into_predecessor(f, target).is_none() {
            cfg::bypass(f, block, target);
        }
    }
}

pub fn merge_straight_lines(f: &mut Function) -> bool {
    let mut changed = false;
    for block in f.block_list().into_iter().skip(1) {
        changed |= f.only_predecessor(block).is_some() && cfg::merge_into_predecessor(f, block).is_some();
    }
    changed
}

pub fn fold_constant_branches(env: Env, f: &mut Function) {
    let mut changed = false;
    for block in f.block_list() {
        let end = f[f.end_of(block)].clone();
        let (Br | Switch, Some(&selector)) = (end.op, end.operands().first()) else { continue };
        let taken = match selector.unsigned() {
            _ if end.blocks().iter().all(|&target| target == end.blocks()[0]) => 0,
            Some(bit) if end.op == Br => usize::from(bit == 0),
            Some(_) => end.operands()[1..].iter().position(|&case| case == selector).map_or(0, |index| index + 1),
            None => continue,
        };
        cfg::reopen(f, block).jump(end.blocks()[taken]);
        for (_, &target) in end.blocks().iter().enumerate().filter(|&(index, _)| index != taken) {
            cfg::forget_edge(f, block, target);
        }
        dead::erase_if_dead(env, f, selector);
        changed = true;
    }
    if changed {
        cfg::remove_unreachable(env, f);
        merge_straight_lines(f);
    }
}

/// Whether a value fits 32 bits: `Some(false)` if it probably does not.
fn is_short(env: Env, f: &Function, value: Value) -> Option<bool> {
    let is_large = |value: Value| value.signed().is_some_and(|constant| i32::try_from(constant).is_err());
    let is_hash = f.op_of(value) == Some(Xor) || f.binary(value, Mul).is_some_and(|(_, factor)| is_large(factor));
    let bits = env.known_bits(f, value);
    if bits.active_bits() <= 32 { Some(true) } else { (bits.ones >> 32 != 0 || is_hash).then_some(false) }
}

/// Both the quotient and the remainder, through 32-bit division where the operands allow it.
fn divide(env: Env, f: &mut Function, id: InstId, signed: bool) -> Option<[Value; 2]> {
    let (a, b) = (f[id].operand(0), f[id].operand(1));
    let short = [a, b].map(|value| is_short(env, f, value));
    let quickly = |at: &Builder| {
        let (b, a) = (at.cast(Trunc, b, Type::I32), at.cast(Trunc, a, Type::I32));
        [UDiv, URem].map(|op| at.binary(op, a, b)).map(|result| at.cast(ZExt, result, Type::I64))
    };
    match short {
        [Some(false), _] | [_, Some(false)] => return None,
        [Some(true), Some(true)] => return Some(quickly(&Builder::before(f, id))),
        _ if b.is_constant() => return None,
        _ => {}
    }
    let head = f.block_of(id);
    let join = cfg::split_before(f, id, "");
    let needs_slow_path = signed || short[0].is_none();
    let (fast, slow) =
        (f.insert_block("", Some(join)), if needs_slow_path { f.insert_block("", Some(join)) } else { head });
    let at = cfg::reopen(f, head);
    if needs_slow_path {
        let unknown = [a, b]
            .into_iter()
            .zip(short)
            .filter(|(_, short)| short.is_none())
            .map(|(value, _)| value)
            .reduce(|a, b| at.or(a, b))?;
        at.branch(at.icmp(IntPredicate::Eq, at.with_int(And, unknown, -1 << 32), Value::i64(0)), fast, slow);
    } else {
        at.branch(at.icmp(IntPredicate::Uge, a, b), fast, join);
    }
    at.go_to(Position::End(fast));
    let quick = quickly(&at);
    at.jump(join);
    let mut general = [Value::i64(0), a];
    if needs_slow_path {
        at.go_to(Position::End(slow));
        general = if signed { [SDiv, SRem] } else { [UDiv, URem] }.map(|op| at.binary(op, a, b));
        at.jump(join);
    }
    at.go_to(Position::Before(id));
    Some([0, 1].map(|index| at.phi(Type::I64, &[(quick[index], fast), (general[index], slow)]).into()))
}

pub fn bypass_wide_divisions(env: Env, f: &mut Function) {
    let divisions = f.insts_where(&|inst| matches!(inst.op, UDiv | SDiv | URem | SRem) && inst.ty == Type::I64);
    let (mut known, mut made) = (FxHashMap::default(), Vec::new());
    for (block, id) in divisions.into_iter().map(|id| (f.block_of(id), id)).collect::<Vec<_>>() {
        let (op, signed) = (f[id].op, matches!(f[id].op, SDiv | SRem));
        let key = (block, signed, f[id].operand(0), f[id].operand(1));
        if let Some(results) = *known.entry(key).or_insert_with(|| divide(env, f, id, signed)) {
            f.replace(id, results[usize::from(matches!(op, URem | SRem))]);
            made.extend(results);
        }
    }
    made.into_iter().for_each(|value| _ = dead::erase_if_dead(env, f, value));
}
