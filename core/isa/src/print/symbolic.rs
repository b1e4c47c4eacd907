//! Prints the numbers that have a symbolic form, such as `vmcnt(0)` and `hwreg(HW_REG_MODE)`.

use super::text::Text;
use crate::fields::names::{DPP_CONTROLS, GPR_INDEX_MODES};
use crate::fields::{DATA_FORMATS, number_formats};
use crate::{Counter, DEFAULT_BUFFER_FORMAT, Delay, DepField, Depctr, Hwreg, Message, Target, Wait, buffer_formats};

pub fn waitcnt(out: &mut String, bits: u16, target: &Target) {
    let (wait, start) = (Wait::decode(bits, target), out.len());
    for (counter, name) in [(Counter::Load, "vmcnt("), (Counter::Export, "expcnt("), (Counter::Ds, "lgkmcnt(")] {
        if wait[counter] != Wait::ANY || wait.is_none() {
            let count = wait[counter].min(counter.max(target));
            out.flag(out.len() > start, " ").text(name).decimal(count.into()).text(")");
        }
    }
}

pub fn depctr(out: &mut String, bits: u16, target: &Target) {
    let (wait, none, start) = (Depctr(bits), Depctr::none(target), out.len());
    if bits & !none.0 != 0 {
        out.hex(bits.into());
        return;
    }
    for field in DepField::all(target).filter(|&field| wait == none || wait.get(field) != field.max()) {
        out.flag(out.len() > start, " ").text("depctr_").text(field.name());
        out.text("(").decimal(wait.get(field).into()).text(")");
    }
}

pub fn delay(out: &mut String, bits: u16) {
    let (Delay { first, skip, second }, start) = (Delay::decode(bits), out.len());
    let parts: [(&str, u8, &[&str]); 3] = [
        ("instid0(", first, &Delay::DEPENDENCIES),
        ("instskip(", skip, &Delay::SKIPS),
        ("instid1(", second, &Delay::DEPENDENCIES),
    ];
    if bits == 0 || parts.iter().any(|&(_, value, names)| usize::from(value) >= names.len()) {
        out.decimal(bits.into());
        return;
    }
    for (field, value, names) in parts.into_iter().filter(|part| part.1 != 0) {
        out.flag(out.len() > start, " | ").text(field).text(names[usize::from(value)]).text(")");
    }
}

pub fn hwreg(out: &mut String, bits: u16, target: &Target) {
    let Hwreg { id, offset, size } = Hwreg::decode(bits);
    match Hwreg::name(id, target) {
        Some(name) => out.text("hwreg(HW_REG_").text(name),
        None => out.text("hwreg(").decimal(id.into()),
    };
    if (offset, size) != (0, 32) {
        out.text(", ").decimal(offset.into()).text(", ").decimal(size.into());
    }
    out.push(')');
}

pub fn message(out: &mut String, bits: u16, target: &Target) {
    let message @ Message { id, operation, stream } = Message::decode(bits, target);
    let operation_name = match Message::takes_operation(id, target) {
        true => Message::operation_name(id, operation, target),
        false => (operation == 0).then_some(""),
    };
    match (Message::name(id, target), operation_name) {
        (Some(name), Some(operation)) if stream == 0 || message.takes_stream() => {
            out.text("sendmsg(MSG_").text(name).flag(!operation.is_empty(), ", ").text(operation);
            if message.takes_stream() {
                out.text(", ").decimal(stream.into());
            }
            out.text(")")
        }
        _ if message.encode() == bits => {
            out.text("sendmsg(").decimal(id.into()).text(", ").decimal(operation.into());
            out.text(", ").decimal(stream.into()).text(")")
        }
        _ => out.decimal(bits.into()),
    };
}

pub fn gpr_index_mode(out: &mut String, bits: u16) {
    if bits > 15 {
        out.hex(bits.into());
        return;
    }
    let modes: Vec<&str> = (0..4).filter(|bit| bits >> bit & 1 != 0).map(|bit| GPR_INDEX_MODES[bit]).collect();
    out.text("gpr_idx(").text(&modes.join(",")).text(")");
}

pub fn export_target(out: &mut String, id: u8, target: &Target) {
    match crate::export_target(id, target) {
        Some((name, None)) => out.text(name),
        Some((name, Some(number))) => out.text(name).decimal(number.into()),
        None => out.text("invalid_target_").decimal(id.into()),
    };
}

pub fn buffer_format(out: &mut String, format: u8, target: &Target) {
    if format == DEFAULT_BUFFER_FORMAT {
        return;
    }
    let Some((_, data, number)) = buffer_formats(target).find(|known| known.0 == format) else {
        out.text(" format:").decimal(format.into());
        return;
    };
    let (data_name, number_name) = (DATA_FORMATS[usize::from(data)], number_formats(target)[usize::from(number)]);
    out.push_str(" format:[");
    if target.major() >= 10 {
        out.text("BUF_FMT_").text(data_name).flag(data != 0, "_").flag(data != 0, number_name);
    } else {
        out.flag(data != 1, "BUF_DATA_FORMAT_").flag(data != 1, data_name).flag(data != 1 && number != 0, ",");
        out.flag(number != 0, "BUF_NUM_FORMAT_").flag(number != 0, number_name);
    }
    out.push(']');
}

pub fn dpp_control(out: &mut String, control: u32, target: &Target) {
    if control < 0x100 {
        out.list(" quad_perm:", control, 4, 2);
        return;
    }
    let known = DPP_CONTROLS.iter().find(|known| {
        let (first, last) = known.arguments.unwrap_or_default();
        (known.base..=known.base + last - first).contains(&control)
            && (known.generations.0..=known.generations.1).contains(&target.major())
    });
    match known.map(|known| (known, known.arguments)) {
        Some((known, None)) => out.text(" ").text(known.name),
        Some((known, Some((first, _)))) => {
            out.text(" ").text(known.name).text(":").decimal((control - known.base + first).into())
        }
        None => out.text(" /* Invalid dpp_ctrl value */"),
    };
}

/// The offset of `ds_swizzle_b32`, which is a pattern of lanes.
pub fn swizzle(out: &mut String, bits: u16, target: &Target) {
    let call = |out: &mut String, mode: &str, arguments: &[u16]| {
        out.text("swizzle(").text(mode);
        arguments.iter().for_each(|&argument| _ = out.text(",").decimal(argument.into()));
        out.push(')');
    };
    let (and, or, xor) = (bits & 31, bits >> 5 & 31, bits >> 10 & 31);
    let group = 32 - and;
    out.push_str(" offset:");
    match bits {
        _ if bits >= 0xe000 && target.major() >= 9 => call(out, "FFT", &[and]),
        _ if bits >= 0xc000 && target.major() >= 9 => call(out, "ROTATE", &[xor & 1, or]),
        0x8000..0x8100 => call(out, "QUAD_PERM", &[0, 2, 4, 6].map(|shift| bits >> shift & 3)),
        0x8100.. => _ = out.decimal(bits.into()),
        _ if (and, or) == (31, 0) && xor.is_power_of_two() => call(out, "SWAP", &[xor]),
        _ if (and, or) == (31, 0) && xor > 0 && (xor + 1).is_power_of_two() => call(out, "REVERSE", &[xor + 1]),
        _ if group > 1 && group.is_power_of_two() && or < group && xor == 0 => call(out, "BROADCAST", &[group, or]),
        _ => {
            let (from_zero, from_one) = (or ^ xor, (and | or) ^ xor);
            let letter =
                |bit: u16| ['0', 'p', 'i', '1'][usize::from((from_zero >> bit & 1) << 1 | from_one >> bit & 1)];
            out.text("swizzle(BITMASK_PERM,\"").extend((0..5).rev().map(letter));
            out.push_str("\")");
        }
    }
}
