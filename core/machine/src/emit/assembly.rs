//! Fills the operands into inline assembly.

use std::fmt::Write;

use wavelens_isa::{self as isa, print_reg};
use wavelens_mir::{Bits, Function, Inst, Value};

use super::instruction::register;

/// Replaces `$0`, `${0:c}`, `$$` and `${:uid}`. `serial` tells the function's assembly statements apart.
pub fn text(f: &Function, inst: &Inst, template: &str, serial: usize) -> String {
    let (mut out, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        out.push_str(before);
        let digits = after.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(after.len());
        let (name, tail) =
            after.strip_prefix('{').and_then(|inner| inner.split_once('}')).unwrap_or(after.split_at(digits));
        let (number, style) = name.split_once(':').unwrap_or((name, ""));
        rest = tail;
        let operand = number.parse().ok().and_then(|index| inst.defs.iter().chain(&inst.uses).nth(index));
        let _ = match operand.map(|operand| (operand.phys(), operand.value)) {
            Some((Some(reg), _)) => {
                print_reg(&mut out, register(reg));
                Ok(())
            }
            Some((_, Value::Imm(Bits(value)))) => match style {
                "n" => write!(out, "{}", value.wrapping_neg()),
                _ if style == "c" || (-16..=64).contains(&value) => write!(out, "{value}"),
                _ => write!(out, "{value:#x}"),
            },
            Some((_, Value::Symbol { id, .. })) => out.write_str(&f.info.symbols[id.0 as usize]),
            _ if style == "uid" => write!(out, "{serial}"),
            _ => {
                rest = after.strip_prefix('$').unwrap_or(after);
                out.write_char('$')
            }
        };
    }
    out + rest
}

/// The instructions of the text, for the checker and the simulator. Labels and directives stay text only.
pub fn instructions(text: &str, target: &isa::Target, into: &mut isa::Function) -> Vec<isa::Inst> {
    let code = text.lines().filter_map(|line| line.split(';').next()).filter(|line| !line.trim().is_empty());
    code.filter_map(|line| isa::read_inst(line, target, into).ok())
        .filter(|inst| !inst.op.is(isa::Class::BRANCH))
        .collect()
}
