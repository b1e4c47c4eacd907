//! Integer expressions, with the GNU assembler's operators and precedences.

use std::cell::Cell;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::MAX_NESTING;
use super::cursor::{Cursor, Read, after_prefix, fault, shortened};
use crate::Target;

#[derive(Clone, Debug)]
enum Definition {
    Number(i64),
    /// It names symbols that had no value yet.
    Deferred(String),
}

/// What `.set` and `=` have defined.
#[derive(Clone, Debug, Default)]
pub struct Symbols(FxHashMap<String, Definition>);

/// How many deferred definitions one expression may go through.
const MAX_LOOKUPS: u32 = 256;

impl Symbols {
    pub(super) fn predefined(target: &Target) -> Symbols {
        let digits = target.name().trim_start_matches("gfx").bytes().rev().map(|byte| char::from(byte).to_digit(16));
        let [stepping, minor] = [0, 1].map(|place| digits.clone().nth(place).flatten().unwrap_or(0));
        let values = [
            (".amdgcn.gfx_generation_number", target.major().into()),
            (".amdgcn.gfx_generation_minor", minor),
            (".amdgcn.gfx_generation_stepping", stepping),
            (".option.machine_version_major", target.major().into()),
            (".option.machine_version_minor", minor),
            (".option.machine_version_stepping", stepping),
            ("UC_VERSION_GFX7", 0),
            ("UC_VERSION_GFX10", 4),
            ("UC_VERSION_GFX11", 6),
            ("UC_VERSION_GFX12", 9),
            ("UC_VERSION_W64_BIT", 0x2000),
            ("UC_VERSION_W32_BIT", 0x4000),
            ("UC_VERSION_MDP_BIT", 0x8000),
        ];
        Symbols(values.into_iter().map(|(name, value)| (name.into(), Definition::Number(value.into()))).collect())
    }

    /// `None` if the text is no expression, or has no value before linking.
    pub fn evaluate(&self, text: &str) -> Option<i64> {
        let mut cursor = Cursor::new(text);
        self.expression(&mut cursor).ok().flatten().filter(|_| cursor.is_done())
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(super) fn define(&mut self, name: &str, cursor: &mut Cursor) -> Read<()> {
        let start = cursor.at;
        let value = self.expression(cursor)?;
        let definition = value.map_or_else(|| Definition::Deferred(cursor.since(start).into()), Definition::Number);
        self.0.insert(name.into(), definition);
        Ok(())
    }

    /// `None` if it names a symbol without a value.
    pub(super) fn expression(&self, cursor: &mut Cursor) -> Read<Option<i64>> {
        Evaluation { symbols: self, lookups: Cell::new(0) }.binary(cursor, 0, 0)
    }

    /// An expression without binary operators, as between the bars of `|x|`.
    pub(super) fn term(&self, cursor: &mut Cursor) -> Read<Option<i64>> {
        Evaluation { symbols: self, lookups: Cell::new(0) }.term(cursor, 0)
    }

    pub(super) fn known(&self, cursor: &mut Cursor) -> Read<i64> {
        let start = cursor.at;
        match self.expression(cursor)? {
            Some(value) => Ok(value),
            None => fault(start, format!("'{}' has no value here", shortened(cursor.since(start)))),
        }
    }

    pub(super) fn within(&self, cursor: &mut Cursor, range: RangeInclusive<i64>, what: &str) -> Read<i64> {
        let start = cursor.at;
        let value = self.known(cursor)?;
        if !range.contains(&value) {
            return fault(start, format!("{what} must be from {} to {}, not {value}", range.start(), range.end()));
        }
        Ok(value)
    }
}

type Operation = fn(i64, i64) -> Option<i64>;

/// Longer spellings come first. A comparison that holds is -1.
const OPERATORS: [(&str, u8, Operation); 19] = [
    ("||", 1, |a, b| Some((a != 0 || b != 0).into())),
    ("&&", 2, |a, b| Some((a != 0 && b != 0).into())),
    ("==", 3, |a, b| Some(-i64::from(a == b))),
    ("!=", 3, |a, b| Some(-i64::from(a != b))),
    ("<>", 3, |a, b| Some(-i64::from(a != b))),
    ("<=", 3, |a, b| Some(-i64::from(a <= b))),
    (">=", 3, |a, b| Some(-i64::from(a >= b))),
    ("<<", 6, |a, b| Some(a.wrapping_shl(b as u32))),
    (">>", 6, |a, b| Some((a as u64).wrapping_shr(b as u32) as i64)),
    ("<", 3, |a, b| Some(-i64::from(a < b))),
    (">", 3, |a, b| Some(-i64::from(a > b))),
    ("+", 4, |a, b| Some(a.wrapping_add(b))),
    ("-", 4, |a, b| Some(a.wrapping_sub(b))),
    ("|", 5, |a, b| Some(a | b)),
    ("&", 5, |a, b| Some(a & b)),
    ("^", 5, |a, b| Some(a ^ b)),
    ("*", 6, |a, b| Some(a.wrapping_mul(b))),
    ("/", 6, i64::checked_div),
    ("%", 6, i64::checked_rem),
];

struct Evaluation<'a> {
    symbols: &'a Symbols,
    lookups: Cell<u32>,
}

impl Evaluation<'_> {
    fn binary(&self, cursor: &mut Cursor, weakest: u8, depth: usize) -> Read<Option<i64>> {
        let mut left = self.term(cursor, depth)?;
        while !matches!(cursor.peek(), 0 | b',' | b')' | b']' | b':') {
            let operator = OPERATORS.iter().find(|operator| cursor.rest().starts_with(operator.0));
            let Some(&(spelling, strength, apply)) = operator.filter(|operator| operator.1 > weakest) else { break };
            let at = cursor.at;
            cursor.advance(spelling.len());
            left = match left.zip(self.binary(cursor, strength, depth + 1)?).map(|(left, right)| apply(left, right)) {
                Some(None) => return fault(at, "this divides by zero"),
                result => result.flatten(),
            };
        }
        Ok(left)
    }

    fn term(&self, cursor: &mut Cursor, depth: usize) -> Read<Option<i64>> {
        if depth > MAX_NESTING {
            return fault(cursor.at, format!("this expression nests more than {MAX_NESTING} deep"));
        }
        let unary: fn(i64) -> i64 = match cursor.peek() {
            b'-' => i64::wrapping_neg,
            b'+' => |value| value,
            b'~' => |value| !value,
            b'!' => |value| (value == 0).into(),
            b'(' => {
                cursor.advance(1);
                let value = self.binary(cursor, 0, depth + 1)?;
                return cursor.expect(b')').map(|()| value);
            }
            b'0'..=b'9' => return number(cursor),
            _ => return self.named(cursor, depth),
        };
        cursor.advance(1);
        Ok(self.term(cursor, depth + 1)?.map(unary))
    }

    fn named(&self, cursor: &mut Cursor, depth: usize) -> Read<Option<i64>> {
        let name = if cursor.peek() == b'"' { cursor.quoted()? } else { cursor.word() };
        if name.is_empty() {
            return cursor.expected("a number or a name");
        }
        let is_function = ["max", "or", "alignto", "extrasgprs", "totalnumvgprs", "occupancy"].contains(&name);
        if is_function && cursor.eat(b'(') {
            let mut value = self.binary(cursor, 0, depth + 1)?;
            while cursor.eat(b',') {
                value = value.zip(self.binary(cursor, 0, depth + 1)?).and_then(|(a, b)| match name {
                    "max" => Some(a.max(b)),
                    "or" => Some(a | b),
                    "alignto" => (a as u64).checked_next_multiple_of(b as u64).map(|aligned| aligned as i64),
                    _ => None,
                });
            }
            return cursor.expect(b')').map(|()| value);
        }
        let is_relocated = cursor.peek() == b'@';
        while cursor.eat(b'@') {
            cursor.word();
        }
        Ok(match self.symbols.0.get(name).filter(|_| !is_relocated) {
            Some(Definition::Number(value)) => Some(*value),
            Some(Definition::Deferred(text)) if self.lookups.replace(self.lookups.get() + 1) < MAX_LOOKUPS => {
                self.binary(&mut Cursor::new(text), 0, depth + 1).ok().flatten()
            }
            _ => None,
        })
    }
}

/// `1b` or `1f`: the nearest label `1:` backwards or forwards.
pub fn local_label(word: &str) -> Option<(&str, bool)> {
    let (digits, forwards) =
        word.strip_suffix('f').map(|d| (d, true)).or(word.strip_suffix('b').map(|d| (d, false)))?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((digits, forwards))
}

fn number(cursor: &mut Cursor) -> Read<Option<i64>> {
    let (at, word) = (cursor.at, cursor.word());
    let (digits, radix) = match (after_prefix(word, "0x"), after_prefix(word, "0b"), word.strip_suffix(['h', 'H'])) {
        _ if local_label(word).is_some() => return Ok(None),
        (Some(digits), ..) | (_, _, Some(digits)) => (digits, 16),
        (_, Some(digits), _) => (digits, 2),
        _ => (word, if word.starts_with('0') { 8 } else { 10 }),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Some(value as i64)),
        Err(_) => fault(at, format!("'{}' is not an integer of at most 64 bits", shortened(word))),
    }
}
