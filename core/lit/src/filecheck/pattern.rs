//! The pattern of one check line: text, `{{regular expressions}}` and `[[variables]]`.

use std::collections::HashMap;
use std::ops::Range;

use regex_lite::{Regex, RegexBuilder};

use super::number::{self, Formats, Numeric, is_name};
use super::{Options, posix};

#[derive(Default)]
pub struct Variables {
    texts: HashMap<String, String>,
    numbers: HashMap<String, i128>,
    pub formats: Formats,
}

impl Variables {
    /// Takes what follows `-D`.
    pub fn define(&mut self, definition: &str) -> Result<(), String> {
        let (name, value) = definition.split_once('=').ok_or_else(|| format!("-D{definition} has no ="))?;
        match name.strip_prefix('#') {
            Some(name) => {
                let numeric = Numeric::parse(&format!("{name}:{value}"), &mut self.formats)?;
                let value = number::evaluate(&numeric.expression, &|name| self.numbers.get(name).copied())?;
                self.numbers.extend(numeric.defines.map(|name| (name, value)));
            }
            None => _ = self.texts.insert(name.into(), value.into()),
        }
        Ok(())
    }

    pub fn forget_local(&mut self) {
        self.texts.retain(|name, _| name.starts_with('$'));
        self.numbers.retain(|name, _| name.starts_with('$'));
    }
}

enum Piece {
    Text(String),
    Regex(String),
    Define {
        name: String,
        regex: String,
    },
    Use(String),
    /// A use of what the piece with this index matches.
    Repeat(usize),
    Number(Numeric),
}

pub struct Pattern {
    pieces: Vec<Piece>,
    line: u32,
    pub is_full_line: bool,
}

/// Where the `]]` that closes a variable is. Brackets of its regular expression may come before.
fn variable_end(text: &str) -> Option<usize> {
    let (mut depth, mut bytes) = (0_u32, text.bytes().enumerate());
    loop {
        match bytes.next()? {
            (at, b']') if depth == 0 => return text[at..].starts_with("]]").then_some(at),
            (_, b']') => depth -= 1,
            (_, b'[') => depth += 1,
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

impl Pattern {
    pub fn literal(text: &str) -> Pattern {
        Pattern { pieces: vec![Piece::Text(text.into())], line: 0, is_full_line: false }
    }

    pub fn parse(mut text: &str, line: u32, is_label: bool, formats: &mut Formats) -> Result<Pattern, String> {
        let mut pieces = Vec::new();
        while !text.is_empty() {
            if let Some(rest) = text.strip_prefix("{{") {
                let (regex, rest) = rest.split_once("}}").ok_or("a {{ is not closed")?;
                pieces.push(Piece::Regex(posix::translate(regex)?));
                text = rest;
            } else if let Some(rest) = text.strip_prefix("[[").filter(|rest| !rest.starts_with('[')) {
                let end = variable_end(rest).ok_or("a [[ is not closed")?;
                let piece = variable(&rest[..end], &pieces, formats)?;
                if is_label && !matches!(&piece, Piece::Number(numeric) if numeric.expression.is_empty()) {
                    return Err("a -LABEL can't have variables".into());
                }
                pieces.push(piece);
                text = &rest[end + 2..];
            } else {
                let starts = |&(at, _): &(usize, char)| text[at..].starts_with("{{") || text[at..].starts_with("[[");
                let end = text.char_indices().skip(1).find(starts).map_or(text.len(), |found| found.0);
                pieces.push(Piece::Text(text[..end].into()));
                text = &text[end..];
            }
        }
        Ok(Pattern { pieces, line, is_full_line: false })
    }

    /// The text that a piece must match, if it is one text.
    fn fixed(&self, piece: &Piece, variables: &Variables) -> Result<Option<String>, String> {
        let value_of =
            |name: &str| if name == "@LINE" { Some(self.line.into()) } else { variables.numbers.get(name).copied() };
        Ok(match piece {
            Piece::Text(text) => Some(text.clone()),
            Piece::Use(name) => {
                Some(variables.texts.get(name).ok_or_else(|| format!("the variable {name} is not defined"))?.clone())
            }
            Piece::Number(numeric) if !numeric.expression.is_empty() => {
                Some(numeric.format.write(number::evaluate(&numeric.expression, &value_of)?)?)
            }
            _ => None,
        })
    }

    /// Group `n + 1` is piece `n`. Each piece that is not `fixed` matches what it may.
    fn regex(&self, fixed: &[Option<String>], options: &Options) -> Result<Regex, String> {
        let blanks = if options.is_strict_on_whitespace { "" } else { " *" };
        let mut source = if self.is_full_line { format!("^{blanks}") } else { String::new() };
        for (piece, fixed) in self.pieces.iter().zip(fixed) {
            let piece = if let Piece::Repeat(index) = piece { &self.pieces[*index] } else { piece };
            let regex = match (fixed, piece) {
                (Some(text), _) => regex_lite::escape(text),
                (_, Piece::Regex(regex) | Piece::Define { regex, .. }) => regex.clone(),
                (_, Piece::Number(numeric)) => numeric.format.regex(),
                _ => String::new(),
            };
            source.extend(["(", &regex, ")"]);
        }
        if self.is_full_line {
            source.extend([blanks, "$"]);
        }
        RegexBuilder::new(&source)
            .multi_line(true)
            .case_insensitive(options.ignores_case)
            .build()
            .map_err(|error| error.to_string())
    }

    /// The first match, which also sets the variables that the pattern defines.
    pub fn find(
        &self,
        text: &str,
        variables: &mut Variables,
        options: &Options,
    ) -> Result<Option<Range<usize>>, String> {
        let fixed: Vec<Option<String>> =
            self.pieces.iter().map(|piece| self.fixed(piece, variables)).collect::<Result<_, _>>()?;
        // Plain search is far quicker than the regular expression, so it finds where to start.
        let lead: String =
            fixed.iter().map_while(Option::as_deref).filter(|_| !options.ignores_case && !self.is_full_line).collect();
        if let [Piece::Text(whole)] = &self.pieces[..]
            && *whole == lead
        {
            return Ok(text.find(whole).map(|at| at..at + whole.len()));
        }
        let (regex, mut from) = (self.regex(&fixed, options)?, 0);
        let captures = loop {
            let Some(captures) = text.get(from..).and_then(|rest| regex.captures_at(text, from + rest.find(&lead)?))
            else {
                return Ok(None);
            };
            let start = captures.get(0).map_or(from, |whole| whole.start());
            let mut repeats = self
                .pieces
                .iter()
                .enumerate()
                .filter_map(|(at, piece)| if let Piece::Repeat(of) = piece { Some((at, *of)) } else { None });
            if repeats.clone().all(|(at, of)| captures[at + 1] == captures[of + 1]) {
                break captures;
            }
            // The library has no back-references. With its definitions pinned, the pattern may still match here.
            let mut pinned = fixed.clone();
            repeats.by_ref().for_each(|(at, of)| {
                (pinned[at], pinned[of]) = (Some(captures[of + 1].into()), Some(captures[of + 1].into()))
            });
            let line_end = text[start..]
                .find('\n')
                .map_or(text.len(), |length| start + length)
                .max(captures.get(0).map_or(0, |whole| whole.end()));
            match self.regex(&pinned, options)?.captures_at(&text[..line_end], start) {
                Some(again) if again.get(0).is_some_and(|whole| whole.start() == start) => break again,
                _ => from = text.ceil_char_boundary(start + 1).max(start + 1),
            }
        };
        for (piece, matched) in self.pieces.iter().zip(captures.iter().skip(1)) {
            let matched = matched.map_or("", |matched| matched.as_str());
            match piece {
                Piece::Define { name, .. } => _ = variables.texts.insert(name.clone(), matched.into()),
                Piece::Number(Numeric { format, defines: Some(name), .. }) => {
                    variables
                        .numbers
                        .insert(name.clone(), format.read(matched).ok_or_else(|| format!("{matched} is too large"))?);
                }
                _ => {}
            }
        }
        Ok(captures.get(0).map(|whole| whole.range()))
    }
}

fn variable(text: &str, earlier: &[Piece], formats: &mut Formats) -> Result<Piece, String> {
    if let Some(numeric) = text.strip_prefix('#').or(text.starts_with("@LINE").then_some(text)) {
        return Numeric::parse(numeric, formats).map(Piece::Number);
    }
    let (name, regex) = text.split_once(':').map_or((text, None), |(name, regex)| (name, Some(regex)));
    if name.is_empty() || !name.chars().all(is_name) || name.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(format!("'{name}' is not a variable's name"));
    }
    let defined_here =
        earlier.iter().rposition(|piece| matches!(piece, Piece::Define { name: other, .. } if other == name));
    Ok(match regex {
        Some(regex) => Piece::Define { name: name.into(), regex: posix::translate(regex)? },
        None => defined_here.map_or_else(|| Piece::Use(name.into()), Piece::Repeat),
    })
}
