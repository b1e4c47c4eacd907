//! A position in one line of text.

/// What is wrong, and at which byte of the line.
#[derive(Debug)]
pub struct Fault {
    pub at: usize,
    pub message: String,
}

pub type Read<T> = Result<T, Fault>;

pub fn fault<T>(at: usize, message: impl Into<String>) -> Read<T> {
    Err(Fault { at, message: message.into() })
}

pub fn is_name_byte(byte: u8) -> bool {
    /// A bit for each of `$`, `.`, the digits, the letters and `_`.
    const NAME_BYTES: [u64; 4] =
        [1 << b'$' | 1 << b'.' | 0x3ff << b'0', 0x3ff_ffff << 1 | 1 << 31 | 0x3ff_ffff << 33, 0, 0];
    NAME_BYTES[usize::from(byte / 64)] >> (byte % 64) & 1 != 0
}

/// It always rests on the next thing that is not a space.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        let mut cursor = Cursor { text, at: 0 };
        cursor.advance(0);
        cursor
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        while matches!(self.peek(), b' ' | b'\t') {
            self.at += 1;
        }
    }

    /// 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.text[start..self.at].trim_end()
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    pub fn expect(&mut self, byte: u8) -> Read<()> {
        if self.eat(byte) { Ok(()) } else { self.expected(&format!("'{}'", char::from(byte))) }
    }

    pub fn expected<T>(&self, what: &str) -> Read<T> {
        let found = Some(self.peek_word()).filter(|word| !word.is_empty());
        match found.or(self.rest().split_inclusive(|_| true).next()) {
            Some(found) => fault(self.at, format!("expected {what}, found '{}'", shortened(found))),
            None => fault(self.at, format!("expected {what} before the end of the line")),
        }
    }

    /// A name or a number; empty if there is none.
    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.bytes().position(|byte| !is_name_byte(byte)).unwrap_or(rest.len())]
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Takes `name(`, in any letter case.
    pub fn eat_call(&mut self, name: &str) -> bool {
        let mut after = *self;
        let found = after.word().eq_ignore_ascii_case(name) && after.eat(b'(');
        if found {
            *self = after;
        }
        found
    }

    /// Takes one of `names`, in any letter case, and gives its index.
    pub fn choice<'n>(&mut self, names: impl IntoIterator<Item = &'n str>, what: &str) -> Read<usize> {
        let word = self.peek_word();
        let Some(index) = names.into_iter().position(|name| name.eq_ignore_ascii_case(word)) else {
            return self.expected(what);
        };
        self.advance(word.len());
        Ok(index)
    }

    /// The text between double quotes.
    pub fn quoted(&mut self) -> Read<&'a str> {
        let inside = self.rest().strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let Some((inside, _)) = inside else { return self.expected("text in double quotes") };
        self.advance(inside.len() + 2);
        Ok(inside)
    }
}

/// As much of the user's text as a message should quote.
pub fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}

/// `text` after `prefix`, in any letter case.
pub fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}
