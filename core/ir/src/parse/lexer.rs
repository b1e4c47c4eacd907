//! Splits source into tokens, on demand.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    End,
    Word,
    Local,
    Global,
    Comdat,
    /// `name:`
    Label,
    Number,
    String,
    /// `!name`
    MetadataName,
    /// `!12`
    MetadataId,
    /// `#0` or `#dbg_value`
    Hash,
    Ellipsis,
    Punct(u8),
    Invalid,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without sigil, quotes or colon. Escapes are not resolved.
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    source: &'a str,
    offset: usize,
    line: u32,
}

const NAME_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

/// All that matters in a body that is skipped.
const OUTLINE_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'\n' | b';' | b'"' | b'{' | b'}' | b'*' | b'/');
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn at(source: &'a str, span: Span) -> Lexer<'a> {
        Lexer { source, offset: span.start as usize, line: span.line }
    }

    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.offset + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'a str {
        &self.source[self.offset..]
    }

    fn skip_line(&mut self) {
        self.offset += self.rest().find('\n').unwrap_or(self.rest().len());
    }

    fn skip_counting_lines(&mut self, bytes: usize) {
        self.line += self.rest()[..bytes].bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.offset += bytes;
    }

    #[inline]
    fn skip_blanks(&mut self) {
        loop {
            match self.byte(0) {
                b' ' | b'\t' | b'\r' | 0x0c => self.offset += 1,
                b'\n' => (self.offset, self.line) = (self.offset + 1, self.line + 1),
                b';' => self.skip_line(),
                b'/' if self.byte(1) == b'*' => match self.rest()[2..].find("*/") {
                    Some(end) => self.skip_counting_lines(end + 4),
                    None => return,
                },
                0x80.. => match self.rest().chars().next() {
                    Some(c) if c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}') => self.offset += c.len_utf8(),
                    _ => return,
                },
                _ => return,
            }
        }
    }

    #[inline]
    fn name(&mut self) -> &'a str {
        let start = self.offset;
        let rest = &self.source.as_bytes()[start..];
        self.offset += rest.iter().position(|&byte| !NAME_BYTES[byte as usize]).unwrap_or(rest.len());
        &self.source[start..self.offset]
    }

    fn quoted(&mut self) -> Option<&'a str> {
        self.offset += 1;
        let text = &self.rest()[..self.rest().find('"')?];
        self.skip_counting_lines(text.len() + 1);
        Some(text)
    }

    fn label_or(&mut self, kind: Kind) -> Kind {
        if self.byte(0) != b':' {
            return kind;
        }
        self.offset += 1;
        Kind::Label
    }

    pub fn next(&mut self) -> Token<'a> {
        self.skip_blanks();
        let (start, line) = (self.offset, self.line);
        let (kind, text) = match self.byte(0) {
            0 if start >= self.source.len() => (Kind::End, ""),
            sigil @ (b'%' | b'@' | b'$' | b'#') => {
                self.offset += 1;
                let kind = match sigil {
                    b'%' => Kind::Local,
                    b'@' => Kind::Global,
                    b'$' => Kind::Comdat,
                    _ => Kind::Hash,
                };
                let name = if self.byte(0) == b'"' { self.quoted().unwrap_or("") } else { self.name() };
                match kind {
                    Kind::Comdat if self.label_or(kind) == Kind::Label => {
                        (Kind::Label, &self.source[start..self.offset - 1])
                    }
                    _ => (if name.is_empty() { Kind::Invalid } else { kind }, name),
                }
            }
            b'!' => {
                self.offset += 1;
                match self.byte(0) {
                    b'0'..=b'9' => (Kind::MetadataId, self.name()),
                    byte if NAME_BYTES[byte as usize] => (Kind::MetadataName, self.name()),
                    _ => (Kind::Punct(b'!'), ""),
                }
            }
            b'"' => match self.quoted() {
                Some(text) => (self.label_or(Kind::String), text),
                None => (Kind::Invalid, ""),
            },
            b'0'..=b'9' | b'-' | b'+' => {
                self.offset += 1;
                if self.name().ends_with(['e', 'E']) && self.byte(0) == b'+' {
                    self.offset += 1;
                    self.name();
                }
                let text = &self.source[start..self.offset];
                (self.label_or(Kind::Number), text)
            }
            byte if NAME_BYTES[byte as usize] => {
                let text = self.name();
                (self.label_or(if text == "..." { Kind::Ellipsis } else { Kind::Word }), text)
            }
            byte if byte.is_ascii_punctuation() => {
                self.offset += 1;
                (Kind::Punct(byte), "")
            }
            _ => {
                self.offset += self.rest().chars().next().map_or(1, char::len_utf8);
                (Kind::Invalid, "")
            }
        };
        Token { kind, text, span: Span { line, start: start as u32, end: self.offset as u32 } }
    }

    /// Skips to just after the brace that closes a function body, or to the next function if there is none.
    /// Returns whether the body has a typed pointer.
    pub fn skip_body(&mut self) -> bool {
        let (mut depth, mut typed_pointer) = (1u32, false);
        while depth > 0 {
            let special = |&byte: &u8| OUTLINE_BYTES[usize::from(byte)];
            let Some(distance) = self.source.as_bytes()[self.offset..].iter().position(special) else {
                self.offset = self.source.len();
                break;
            };
            self.offset += distance;
            match self.byte(0) {
                b'\n' => {
                    (self.offset, self.line) = (self.offset + 1, self.line + 1);
                    if self.byte(0) == b'd' && ["define ", "declare "].iter().any(|word| self.rest().starts_with(word))
                    {
                        break;
                    }
                }
                b';' => self.skip_line(),
                b'"' => drop(self.quoted()),
                b'/' => {
                    let before = self.offset;
                    self.skip_blanks();
                    self.offset += usize::from(self.offset == before);
                }
                byte => {
                    depth = depth + u32::from(byte == b'{') - u32::from(byte == b'}');
                    typed_pointer |= byte == b'*';
                    self.offset += 1;
                }
            }
        }
        typed_pointer
    }
}

/// Resolves `\\` and `\41`.
pub fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}
