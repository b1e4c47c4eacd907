//! Macro parameters, arguments and substitution.

use super::cursor::{Cursor, Read, fault, is_name_byte, shortened};
use super::lines::Line;

struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

pub struct Macro {
    parameters: Vec<Parameter>,
    pub body: Vec<Line<'static>>,
}

pub type Bindings<'a> = Vec<(&'a str, String)>;

impl Macro {
    /// `cursor` is after the macro's name.
    pub fn define(mut cursor: Cursor, body: &[Line]) -> Read<Macro> {
        let mut parameters = Vec::new();
        cursor.eat(b',');
        while !cursor.is_done() {
            let name = cursor.word().to_owned();
            if name.is_empty() {
                return cursor.expected("the name of a parameter");
            }
            let kind =
                if cursor.eat(b':') { Some(cursor.choice(["req", "vararg"], "'req' or 'vararg'")?) } else { None };
            let default = if cursor.eat(b'=') { argument(&mut cursor).into() } else { String::new() };
            parameters.push(Parameter { name, default, is_required: kind == Some(0), takes_rest: kind == Some(1) });
            cursor.eat(b',');
        }
        Ok(Macro { parameters, body: body.iter().map(Line::owned).collect() })
    }

    /// `cursor` is at the arguments of a call.
    pub fn bind(&self, mut cursor: Cursor) -> Read<Bindings<'_>> {
        let mut bindings: Bindings = self.parameters.iter().map(|p| (&*p.name, p.default.clone())).collect();
        let mut next = 0;
        while !cursor.is_done() {
            let mut after = cursor;
            let name = after.word();
            if after.eat(b'=') && after.peek() != b'=' {
                let Some(index) = self.parameters.iter().position(|parameter| parameter.name == name) else {
                    return fault(cursor.at, format!("this macro has no parameter '{}'", shortened(name)));
                };
                (cursor, next) = (after, index);
            }
            let Some(parameter) = self.parameters.get(next) else {
                return fault(cursor.at, format!("this macro takes at most {} arguments", self.parameters.len()));
            };
            let value = if parameter.takes_rest { cursor.rest() } else { argument(&mut cursor) };
            if !value.is_empty() {
                bindings[next].1 = value.into();
            }
            if parameter.takes_rest {
                break;
            }
            cursor.eat(b',');
            next += 1;
        }
        match self
            .parameters
            .iter()
            .zip(&bindings)
            .find(|(parameter, bound)| parameter.is_required && bound.1.is_empty())
        {
            Some((parameter, _)) => fault(cursor.at, format!("this macro needs a value for '{}'", parameter.name)),
            None => Ok(bindings),
        }
    }
}

/// An argument ends at a comma, or at a space that has no operator beside it, outside brackets.
pub fn argument<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    if let Ok(quoted) = cursor.quoted() {
        return quoted;
    }
    let (rest, mut depth) = (cursor.rest(), 0_usize);
    let is_operator = |byte: Option<u8>| byte.is_some_and(|byte| b"+-*/&|^<>=!~".contains(&byte));
    let mut previous = None;
    let end = rest.bytes().enumerate().position(|(at, byte)| {
        let before = previous.replace(byte);
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b',' => return depth == 0,
            b' ' | b'\t' if depth == 0 && !matches!(before, Some(b' ' | b'\t')) => {
                return !is_operator(before) && !is_operator(rest[at..].trim_start().bytes().next());
            }
            _ => {}
        }
        false
    });
    let text = &rest[..end.unwrap_or(rest.len())];
    cursor.advance(text.len());
    text.trim_end()
}

/// Replaces `\name` and `\@`, and drops `\()`. `None` if the result would pass `limit` bytes.
pub fn substitute(code: &str, bindings: &Bindings, count: usize, limit: usize) -> Option<String> {
    let mut pieces = code.split('\\');
    let mut out = String::from(pieces.next()?);
    for piece in pieces {
        let name = &piece[..piece.bytes().position(|byte| !is_name_byte(byte)).unwrap_or(piece.len())];
        if let Some((_, value)) = bindings.iter().find(|binding| binding.0 == name) {
            out.extend([value, &piece[name.len()..]]);
        } else if let Some(rest) = piece.strip_prefix('@') {
            out.extend([&count.to_string(), rest]);
        } else if let Some(rest) = piece.strip_prefix("()") {
            out += rest;
        } else {
            out.extend(["\\", piece]);
        }
        if out.len() > limit {
            return None;
        }
    }
    Some(out).filter(|out| out.len() <= limit)
}
