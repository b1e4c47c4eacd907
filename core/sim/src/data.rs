//! Lays out the data that a listing defines with directives.

use crate::memory::DATA_BASE;
use wavelens_isa::{Assembly, StatementKind};

/// Data beyond this many bytes is left out, so that using it is out of range.
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Data<'a> {
    pub bytes: Vec<u8>,
    pub labels: Vec<(&'a str, u64)>,
    /// Offsets that hold the address of a symbol, with the symbol and an addend.
    pub pointers: Vec<(usize, &'a str, i64)>,
}

fn unescape(quoted: &str, out: &mut Vec<u8>) {
    let mut rest = quoted.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or_default().as_bytes();
    while let [first, tail @ ..] = rest {
        let digits = tail.iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
        let (byte, used) = match (first, tail) {
            (b'\\', _) if digits > 0 => {
                (tail[..digits].iter().fold(0u8, |sum, digit| sum << 3 | (digit - b'0')), digits)
            }
            (b'\\', [letter, ..]) => {
                (b"btnvfr".iter().position(|known| known == letter).map_or(*letter, |index| 8 + index as u8), 1)
            }
            _ => (*first, 0),
        };
        out.push(byte);
        rest = &tail[used..];
    }
}

impl<'a> Data<'a> {
    fn grow_to(&mut self, len: u64, fill: u8) {
        self.bytes.resize(len.min(MAX_BYTES as u64).max(self.bytes.len() as u64) as usize, fill);
    }

    pub fn of(assembly: &'a Assembly) -> Data<'a> {
        let (mut data, mut is_code) = (Data::default(), true);
        for statement in &assembly.statements {
            let len = data.bytes.len() as u64;
            if let (StatementKind::Label(name), false) = (&statement.kind, is_code) {
                data.labels.push((name, DATA_BASE + len));
            }
            let Some((name, rest)) = statement.directive() else { continue };
            let number = |index| {
                rest.split(',').nth(index).and_then(|text| assembly.symbols.evaluate(text.trim())).unwrap_or(0) as u64
            };
            let widths = [(".byte", 1), (".short", 2), (".hword", 2), (".long", 4), (".int", 4), (".quad", 8)];
            match name {
                ".text" | ".data" | ".bss" | ".rodata" => is_code = name == ".text",
                ".section" => is_code = rest.trim_start_matches('"').starts_with(".text"),
                ".comm" | ".lcomm" => {
                    data.labels
                        .push((rest.split(',').next().unwrap_or_default(), DATA_BASE + len.next_multiple_of(256)));
                    data.grow_to(len.next_multiple_of(256).saturating_add(number(1)), 0);
                }
                _ if is_code => {}
                ".p2align" => data.grow_to(len.next_multiple_of(1 << number(0).min(16)), 0),
                ".zero" | ".space" | ".skip" => data.grow_to(len.saturating_add(number(0)), number(1) as u8),
                ".ascii" | ".asciz" | ".string" => {
                    unescape(rest, &mut data.bytes);
                    data.bytes.extend((name != ".ascii").then_some(0));
                }
                _ => {
                    let Some(&(_, width)) = widths.iter().find(|row| row.0 == name) else { continue };
                    for text in rest.split(',').map(str::trim) {
                        let value = assembly.symbols.evaluate(text);
                        if value.is_none() && width == 8 {
                            let (symbol, addend) = text.split_once('+').unwrap_or((text, "0"));
                            data.pointers.push((data.bytes.len(), symbol, addend.parse().unwrap_or(0)));
                        }
                        data.bytes.extend(&value.unwrap_or(0).to_le_bytes()[..width]);
                    }
                }
            }
        }
        data
    }
}
