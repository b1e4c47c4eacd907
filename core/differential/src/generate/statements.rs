//! Fills in the templates of `statements.txt`.

use super::Writer;
use fastrand::Rng;
use std::fmt::{self, Display};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub is_float: bool,
    pub bits: u32,
    pub lanes: u32,
}

const fn ints(lanes: u32, bits: u32) -> Type {
    Type { is_float: false, bits, lanes }
}

const fn floats(lanes: u32, bits: u32) -> Type {
    Type { is_float: true, bits, lanes }
}

#[rustfmt::skip]
pub const TYPES: [Type; 24] = [
    ints(1, 8), ints(1, 16), ints(1, 16), ints(1, 64), ints(1, 64), ints(1, 64), ints(1, 128),
    floats(1, 16), floats(1, 32), floats(1, 32), floats(1, 32), floats(1, 64),
    ints(2, 16), ints(4, 8), ints(4, 16), ints(2, 32), ints(4, 32), ints(8, 32), ints(2, 64),
    floats(2, 16), floats(3, 16), floats(2, 32), floats(3, 32), floats(4, 32),
];

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Type { lanes: 2.., .. } => write!(out, "<{} x {}>", self.lanes, self.element()),
            Type { is_float: true, bits, .. } => out.write_str(["half", "float", "double"][bits as usize / 32]),
            Type { bits, .. } => write!(out, "i{bits}"),
        }
    }
}

impl Type {
    pub const fn int(bits: u32) -> Type {
        ints(1, bits)
    }

    fn element(self) -> Type {
        Type { lanes: 1, ..self }
    }

    pub fn truth(self) -> Type {
        ints(self.lanes, 1)
    }

    pub fn splat(self, value: impl Display) -> String {
        if self.lanes == 1 { value.to_string() } else { format!("splat ({} {value})", self.element()) }
    }

    fn is(self, class: &str) -> bool {
        match class {
            "int" => !self.is_float && self.bits > 1,
            "float" => self.is_float,
            "vector" => self.lanes > 1,
            "scalar" => self.lanes == 1,
            _ => class == "any" || class == self.to_string(),
        }
    }

    /// Whether a statement that makes this type can read `source`.
    fn takes(self, source: Type, class: &str) -> bool {
        match class {
            "bits" => !source.is_float && source.bits * source.lanes == self.bits * self.lanes,
            "element" => source == self.element(),
            "vector" => source.lanes > 1 && source.element() == self,
            // llc has no conversions between floats and integers of 128 bits that saturate.
            _ => {
                source.is(class)
                    && source.lanes == self.lanes
                    && source != self
                    && (source.is_float == self.is_float || source.bits.max(self.bits) <= 64)
            }
        }
    }

    fn constant(self, random: &mut Rng) -> String {
        if self.lanes > 1 && random.bool() {
            let lanes: Vec<_> =
                (0..self.lanes).map(|_| format!("{} {}", self.element(), self.element().constant(random))).collect();
            return format!("<{}>", lanes.join(", "));
        } else if self.is_float {
            return self
                .splat(["1.0", "-1.0", "0.5", "2.0", "4.0", "3.0", "-0.375", "100.0", "0.0"][random.usize(..9)]);
        }
        let power = 1i64 << random.u32(..self.bits.min(63));
        let value =
            [random.i64(-16..=64), power, power - 1, -power, random.i64(..), random.i64(0..256)][random.usize(..6)];
        let unused = 64 - self.bits.min(64);
        self.splat(value << unused >> unused)
    }
}

/// Replaces the words of a template that `replace` knows.
pub fn substitute(template: &str, replace: &mut dyn FnMut(&str) -> Option<String>) -> String {
    let is_word = |c: char| c.is_alphanumeric() || "$%@.".contains(c);
    let pieces = template
        .split_inclusive(|c| !is_word(c))
        .map(|piece| piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len()));
    pieces.map(|(word, rest)| replace(word).unwrap_or_else(|| word.into()) + rest).collect()
}

impl Writer<'_> {
    pub(super) fn statement(&mut self) {
        let Some(mut random) = self.next() else { return };
        let limit = if self.uniform > 1 && random.u8(..3) == 0 { self.uniform } else { self.types.len() };
        let target = random.usize(1..limit);
        let ty = self.types[target];
        let suits = |line: &'static str| {
            let (head, body) = line.split_once(": ").filter(|_| !line.starts_with('#'))?;
            let (class, from) = head.split_once(" from ").unwrap_or((head, ""));
            let sources: Vec<_> =
                self.types[1..limit].iter().copied().filter(|&source| ty.takes(source, from)).collect();
            (ty.is(class) && (from.is_empty() || !sources.is_empty())).then_some((body, sources))
        };
        let Some((body, sources)) =
            random.choice(include_str!("statements.txt").lines().filter_map(suits).collect::<Vec<_>>())
        else {
            return;
        };
        let other = random.choice(sources).unwrap_or(ty);
        let mut body = body.replace("{W}", &ty.splat(ty.bits));
        for number in [-6, -4, -1, 1, 2, 3, 15, 63, 127] {
            body = body.replace(&format!("{{{number}}}"), &ty.splat(number));
        }
        let mut value_of = |ty| {
            self.variable_of(&mut random, ty, limit)
                .map_or("zeroinitializer".into(), |index| self.values[index].clone())
        };
        let fixed = [("$a", ty), ("$b", ty), ("$c", ty), ("$i", Type::int(32)), ("$p", Type::int(1))]
            .map(|(word, ty)| (word, value_of(ty)));
        let one_of = |random: &mut Rng, words: &str| {
            random.choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default().to_string()
        };
        let text = substitute(&body, &mut |word| {
            Some(match word {
                "T" | "E" | "B" | "U" => [ty, ty.element(), ty.truth(), other]["TEBU".find(word)?].to_string(),
                "L" => ty.lanes.to_string(),
                "LANE" => random.u32(..ty.lanes).to_string(),
                "MASK" => format!(
                    "{} <{}>",
                    ints(ty.lanes, 32),
                    (0..ty.lanes).map(|_| format!("i32 {}", random.u32(..2 * ty.lanes))).collect::<Vec<_>>().join(", ")
                ),
                "OFFSET" => (random.u32(..(512 / (ty.bits * ty.lanes)).min(4)) * ty.bits * ty.lanes / 8).to_string(),
                "ICOND" => one_of(&mut random, "eq ne ult ule ugt uge slt sle sgt sge"),
                "FCOND" => one_of(&mut random, "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno"),
                "RESIZE" => one_of(&mut random, if other.bits > ty.bits { "trunc" } else { "zext sext" }),
                "FRESIZE" => one_of(&mut random, if other.bits > ty.bits { "fptrunc" } else { "fpext" }),
                "$k" => ty.constant(&mut random),
                "$u" => self.values[self.variable_of(&mut random, other, limit)?].clone(),
                _ => match fixed.iter().find(|row| row.0 == word) {
                    Some((_, value)) => value.clone(),
                    None => format!("%s{}.{}", self.statement, word.strip_prefix('$')?),
                },
            })
        });
        self.lines.extend(text.split("; ").map(String::from));
        if body.contains("$r") {
            self.values[target] = format!("%s{}.r", self.statement);
        }
    }
}
