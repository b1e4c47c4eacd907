//! Reads the numbers that have a symbolic form, such as `vmcnt(0)` and `hwreg(HW_REG_MODE)`.

use super::cursor::{Cursor, Read, after_prefix, fault, shortened};
use super::instruction::Context;
use crate::fields::names::{CHANNELS, GPR_INDEX_MODES, INTERP_SLOTS};
use crate::fields::{DATA_FORMATS, number_formats};
use crate::{Counter, Delay, DepField, Depctr, Hwreg, Message, Role, Wait, buffer_formats, export_target};

/// `None` if operands of this role have no syntax of their own.
pub fn operand(role: Role, cursor: &mut Cursor, context: &Context) -> Read<Option<i64>> {
    let mut after = *cursor;
    let is_call = !after.word().is_empty() && after.peek() == b'(';
    let bits = match role {
        Role::Waitcnt if is_call => waitcnt(cursor, context)?,
        Role::Depctr if is_call => depctr(cursor, context)?,
        Role::Delay if is_call => delay(cursor)?,
        Role::Hwreg if cursor.eat_call("hwreg") => hwreg(cursor, context)?,
        Role::Message if cursor.eat_call("sendmsg") => message(cursor, context)?,
        Role::GprIndexMode if cursor.eat_call("gpr_idx") => {
            let mut bits = 0;
            while !cursor.eat(b')') {
                bits |= 1 << cursor.choice(GPR_INDEX_MODES, "SRC0, SRC1, SRC2 or DST")?;
                cursor.eat(b',');
            }
            bits
        }
        Role::Waitcnt | Role::Depctr | Role::Delay | Role::Hwreg | Role::Message | Role::GprIndexMode => {
            context.symbols.within(cursor, -0x8000..=0xffff, "this operand")? as u16
        }
        Role::ExportTarget => export(cursor, context)?,
        Role::InterpSlot => cursor.choice(INTERP_SLOTS, "p10, p20 or p0")? as u16,
        Role::Attribute => {
            let parts = after_prefix(cursor.peek_word(), "attr").and_then(|rest| rest.split_once('.'));
            let attribute = parts.and_then(|(number, channel)| {
                let channel = CHANNELS.iter().position(|known| known.eq_ignore_ascii_case(channel))?;
                Some(number.parse::<u16>().ok().filter(|&number| number < 64)? * 4 + channel as u16)
            });
            let Some(attribute) = attribute else { return cursor.expected("an attribute such as attr0.x") };
            cursor.word();
            attribute
        }
        _ => return Ok(None),
    };
    Ok(Some(bits.into()))
}

/// Reads `name(...)` fields, which may have `&`, `|` or a comma between them, to the end of the line.
fn fields(cursor: &mut Cursor, names: &[&str], mut read: impl FnMut(usize, &mut Cursor) -> Read<()>) -> Read<()> {
    while !cursor.is_done() {
        let Some(index) = names.iter().position(|name| cursor.eat_call(name)) else {
            return cursor.expected(&format!("one of {}", names.join(", ")));
        };
        read(index, cursor)?;
        cursor.expect(b')')?;
        let _ = cursor.eat(b'&') || cursor.eat(b'|') || cursor.eat(b',');
    }
    Ok(())
}

fn waitcnt(cursor: &mut Cursor, context: &Context) -> Read<u16> {
    let (mut wait, names) = (Wait::NONE, ["vmcnt", "lgkmcnt", "expcnt", "vmcnt_sat", "lgkmcnt_sat", "expcnt_sat"]);
    fields(cursor, &names, |index, cursor| {
        let counter = Counter::ALL[index % 3];
        let max = i64::from(counter.max(context.target));
        let limit = if index < 3 { max } else { i64::MAX };
        wait[counter] = context.symbols.within(cursor, 0..=limit, names[index])?.min(max) as u8;
        Ok(())
    })?;
    Ok(wait.encode(context.target))
}

fn depctr(cursor: &mut Cursor, context: &Context) -> Read<u16> {
    let (mut wait, all) = (Depctr::none(context.target), DepField::all(context.target).collect::<Vec<_>>());
    let names: Vec<String> = all.iter().map(|field| format!("depctr_{}", field.name())).collect();
    fields(cursor, &names.iter().map(String::as_str).collect::<Vec<_>>(), |index, cursor| {
        wait =
            wait.with(all[index], context.symbols.within(cursor, 0..=all[index].max().into(), &names[index])? as u16);
        Ok(())
    })?;
    Ok(wait.0)
}

fn delay(cursor: &mut Cursor) -> Read<u16> {
    let mut values = [0; 3];
    fields(cursor, &["instid0", "instskip", "instid1"], |index, cursor| {
        values[index] = match index {
            1 => cursor.choice(Delay::SKIPS, "SAME, NEXT or SKIP_1 to SKIP_4")?,
            _ => cursor.choice(Delay::DEPENDENCIES, "a dependency such as VALU_DEP_1")?,
        } as u8;
        Ok(())
    })?;
    Ok(Delay { first: values[0], skip: values[1], second: values[2] }.encode())
}

/// A name that starts with `prefix` and that `lookup` knows, or else a number up to `max`.
fn named_number(
    cursor: &mut Cursor,
    context: &Context,
    prefix: &str,
    max: i64,
    lookup: impl Fn(&str) -> Option<u8>,
) -> Read<u8> {
    let word = cursor.peek_word().to_ascii_uppercase();
    if !word.starts_with(prefix) || context.symbols.is_defined(cursor.peek_word()) {
        return Ok(context.symbols.within(cursor, 0..=max, "this number")? as u8);
    }
    let Some(id) = lookup(&word) else {
        return fault(cursor.at, format!("{} has no {}", context.target.name(), shortened(&word)));
    };
    cursor.word();
    Ok(id)
}

fn hwreg(cursor: &mut Cursor, context: &Context) -> Read<u16> {
    let id = named_number(cursor, context, "HW_REG_", 63, |name| Hwreg::named(&name[7..], context.target))?;
    let mut hwreg = Hwreg { id, offset: 0, size: 32 };
    if cursor.eat(b',') {
        hwreg.offset = context.symbols.within(cursor, 0..=31, "the first bit")? as u8;
        cursor.expect(b',')?;
        hwreg.size = context.symbols.within(cursor, 1..=32, "the number of bits")? as u8;
    }
    cursor.expect(b')').map(|()| hwreg.encode())
}

fn message(cursor: &mut Cursor, context: &Context) -> Read<u16> {
    let target = context.target;
    let id = named_number(cursor, context, "MSG_", 255, |name| {
        (0..=255).find(|&id| Message::name(id, target) == Some(&name[4..]))
    })?;
    let mut message = Message { id, operation: 0, stream: 0 };
    if cursor.eat(b',') {
        let lookup =
            |name: &str| (0..8).find(|&operation| Message::operation_name(id, operation, target) == Some(name));
        message.operation = named_number(cursor, context, if id == 15 { "SYSMSG_" } else { "GS_" }, 7, lookup)?;
    }
    if cursor.eat(b',') {
        message.stream = context.symbols.within(cursor, 0..=3, "the stream")? as u8;
    }
    cursor.expect(b')').map(|()| message.encode())
}

fn export(cursor: &mut Cursor, context: &Context) -> Read<u16> {
    let word = cursor.peek_word();
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = word[name.len()..].parse().ok();
    let matches = |(known, index): (&str, Option<u8>)| known.eq_ignore_ascii_case(name) && index == number;
    // llc prints this for a target that the chip lacks.
    let numbered = number.filter(|&id| id < 64 && name == "invalid_target_");
    let Some(id) = numbered.or((0..64).find(|&id| export_target(id, context.target).is_some_and(matches))) else {
        return cursor.expected(&format!("an export target of {}, such as mrt0 or pos0", context.target.name()));
    };
    cursor.word();
    Ok(id.into())
}

/// The value of `format:`.
pub fn buffer_format(cursor: &mut Cursor, context: &Context) -> Read<u8> {
    if !cursor.eat(b'[') {
        return Ok(context.symbols.within(cursor, 0..=127, "the format")? as u8);
    }
    let (at, numbers) = (cursor.at, number_formats(context.target));
    let (mut data, mut number) = (Some(1), Some(0));
    let find = |names: &[&str], name: &str| names.iter().position(|known| known.eq_ignore_ascii_case(name));
    loop {
        let word = cursor.word();
        if let Some(name) = after_prefix(word, "BUF_DATA_FORMAT_") {
            data = find(&DATA_FORMATS, name);
        } else if let Some(name) = after_prefix(word, "BUF_NUM_FORMAT_") {
            number = find(&numbers, name);
        } else {
            let name = after_prefix(word, "BUF_FMT_").unwrap_or_default();
            let (data_name, number_name) = name.rsplit_once('_').unwrap_or((name, numbers[0]));
            (data, number) = (find(&DATA_FORMATS, data_name), find(&numbers, number_name));
        }
        if !cursor.eat(b',') {
            break;
        }
    }
    match buffer_formats(context.target).find(|known| (Some(known.1.into()), Some(known.2.into())) == (data, number)) {
        Some((format, ..)) => cursor.expect(b']').map(|()| format),
        None => fault(at, format!("{} has no such buffer format", context.target.name())),
    }
}

/// What follows `swizzle(`.
pub fn swizzle(cursor: &mut Cursor, context: &Context) -> Read<i64> {
    let modes = ["QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP", "REVERSE", "FFT", "ROTATE"];
    let mode = modes[cursor.choice(modes, "a swizzle mode such as QUAD_PERM")?];
    let next = |cursor: &mut Cursor, max: i64| {
        cursor.expect(b',')?;
        context.symbols.within(cursor, 0..=max, "this argument")
    };
    let group = |cursor: &mut Cursor, max: i64| match (cursor.at, next(cursor, max)?) {
        (_, size) if size.count_ones() == 1 => Ok(size),
        (at, _) => fault(at, "the size of a group must be a power of two"),
    };
    let bits = match mode {
        "QUAD_PERM" => (0..4).try_fold(0x8000, |bits, lane| Ok(bits | next(cursor, 3)? << (2 * lane)))?,
        "BROADCAST" => {
            let size = group(cursor, 32)?;
            (32 - size) | next(cursor, size - 1)? << 5
        }
        "SWAP" => 31 | group(cursor, 16)? << 10,
        "REVERSE" => 31 | (group(cursor, 32)? - 1) << 10,
        "FFT" => 0xe000 | next(cursor, 31)?,
        "ROTATE" => 0xc000 | next(cursor, 1)? << 10 | next(cursor, 31)? << 5,
        _ => {
            cursor.expect(b',')?;
            let (at, mask) = (cursor.at, cursor.quoted()?);
            let bit = |letter| b"01pi".iter().position(|&known| known == letter).map(|index| [0, 32, 1, 1025][index]);
            let bits = mask.bytes().take(5).try_fold(0, |bits, letter| Some(bits << 1 | bit(letter)?));
            bits.filter(|_| mask.len() == 5).map_or(fault(at, "the mask has five letters of 0, 1, p and i"), Ok)?
        }
    };
    cursor.expect(b')').map(|()| bits)
}
