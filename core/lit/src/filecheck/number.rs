//! Numeric variables: their formats and the expressions over them.

use std::collections::HashMap;

/// Such as `%#.8x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    letter: char,
    digits: usize,
    has_prefix: bool,
}

/// The format that each numeric variable was last defined with.
pub type Formats = HashMap<String, Format>;

impl Default for Format {
    fn default() -> Format {
        Format { letter: 'u', digits: 0, has_prefix: false }
    }
}

impl Format {
    fn parse(text: &str) -> Option<Format> {
        let text = text.trim().strip_prefix('%')?;
        let letter = text.chars().last().filter(|letter| "udxX".contains(*letter))?;
        let precision = text.trim_start_matches('#').strip_suffix(letter)?;
        let digits = if precision.is_empty() { 0 } else { precision.strip_prefix('.')?.parse::<u8>().ok()?.into() };
        Some(Format { letter, digits, has_prefix: text.starts_with('#') })
    }

    fn prefix(self) -> &'static str {
        if self.has_prefix { "0x" } else { "" }
    }

    pub fn regex(self) -> String {
        let letters = match self.letter {
            'x' => "a-f",
            'X' => "A-F",
            _ => "",
        };
        let start = [if self.letter == 'd' { "-?" } else { "" }, self.prefix()].concat();
        match self.digits {
            0 => format!("{start}[0-9{letters}]+"),
            digits => format!("{start}(?:[1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{digits}}}"),
        }
    }

    pub fn read(self, text: &str) -> Option<i128> {
        i128::from_str_radix(
            &text.replacen(self.prefix(), "", 1),
            if matches!(self.letter, 'x' | 'X') { 16 } else { 10 },
        )
        .ok()
    }

    pub fn write(self, value: i128) -> Result<String, String> {
        let (sign, size, digits) = (if value < 0 { "-" } else { "" }, value.unsigned_abs(), self.digits);
        Ok(match self.letter {
            'd' => format!("{sign}{size:0digits$}"),
            _ if value < 0 => return Err(format!("{value} has no unsigned form")),
            'x' => format!("{}{size:0digits$x}", self.prefix()),
            'X' => format!("{}{size:0digits$X}", self.prefix()),
            _ => format!("{size:0digits$}"),
        })
    }
}

/// What stands in `[[#...]]`.
pub struct Numeric {
    pub format: Format,
    pub defines: Option<String>,
    /// Empty if any number will do.
    pub expression: String,
}

impl Numeric {
    pub fn parse(text: &str, formats: &mut Formats) -> Result<Numeric, String> {
        let (stated, rest) = match text.split_once(',').filter(|_| text.trim_start().starts_with('%')) {
            Some((format, rest)) => {
                (Some(Format::parse(format).ok_or_else(|| format!("{format} is not a format"))?), rest)
            }
            None => (None, text),
        };
        let (defines, expression) =
            rest.split_once(':').map_or((None, rest), |(name, rest)| (Some(name.trim().to_owned()), rest));
        let expression = expression.trim().trim_start_matches("==").replace(' ', "");
        let implied = expression.split(|c| !is_name(c)).find_map(|name| formats.get(name).copied());
        let format = stated.or(implied).unwrap_or_default();
        formats.extend(defines.clone().map(|name| (name, format)));
        Ok(Numeric { format, defines, expression })
    }
}

pub fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '@')
}

pub fn evaluate(expression: &str, value_of: &dyn Fn(&str) -> Option<i128>) -> Result<i128, String> {
    let mut reader = Reader { rest: expression, value_of };
    let value = reader.sum(0).and_then(|value| if reader.rest.is_empty() { Ok(value) } else { Err(None) });
    value.map_err(|name| {
        name.map_or_else(|| format!("{expression} has no value"), |name| format!("the variable {name} is not defined"))
    })
}

struct Reader<'a> {
    rest: &'a str,
    value_of: &'a dyn Fn(&str) -> Option<i128>,
}

/// The error is the variable that has no value, if that is what is wrong.
type Value<'a> = Result<i128, Option<&'a str>>;

impl<'a> Reader<'a> {
    fn eat(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self, depth: u32) -> Value<'a> {
        let mut value = self.term(depth)?;
        loop {
            value = match (self.eat('+'), self.rest.starts_with('-')) {
                (false, false) => return Ok(value),
                _ => value.checked_add(self.term(depth)?).ok_or(None)?,
            };
        }
    }

    fn term(&mut self, depth: u32) -> Value<'a> {
        if depth > 64 {
            return Err(None);
        } else if self.eat('-') {
            return self.term(depth + 1)?.checked_neg().ok_or(None);
        }
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.find(|c| !is_name(c)).unwrap_or(self.rest.len()));
        if !self.eat('(') {
            let literal = word.strip_prefix("0x").map_or(word.parse(), |hex| i128::from_str_radix(hex, 16));
            return literal.ok().or_else(|| (self.value_of)(word)).ok_or(Some(word).filter(|word| !word.is_empty()));
        }
        let first = self.sum(depth + 1)?;
        let second = if self.eat(',') { Some(self.sum(depth + 1)?) } else { None };
        let value = match (word, second) {
            ("", None) => Some(first),
            ("add", Some(second)) => first.checked_add(second),
            ("sub", Some(second)) => first.checked_sub(second),
            ("mul", Some(second)) => first.checked_mul(second),
            ("div", Some(second)) => first.checked_div(second),
            ("min", Some(second)) => Some(first.min(second)),
            ("max", Some(second)) => Some(first.max(second)),
            _ => None,
        };
        value.filter(|_| self.eat(')')).ok_or(None)
    }
}
