//! Reads textual IR.
//!
//! A quick outline of the top level comes first, so that types, globals, attribute groups and metadata are known
//! wherever they are used.

mod attributes;
mod body;
mod constants;
mod globals;
mod instructions;
mod lexer;
mod metadata;
mod outline;
mod types;
mod upgrade;

use crate::*;
use lexer::{Kind, Lexer, Token};
use rustc_hash::FxHashMap;

/// The error is boxed to keep results small.
type Parsed<T> = Result<T, Box<Error>>;

/// Reads and verifies a module, upgrading old syntax.
pub fn parse(source: &str) -> Result<Module, Error> {
    let start = Span { line: 1, start: 0, end: 0 };
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("the source is larger than the limit of {} MB", limits::SOURCE_BYTES >> 20);
        return Err(Error { message, span: start });
    }
    let mut lexer = Lexer::at(source, start);
    let mut parser = Parser {
        source,
        outline: outline::Outline::of(lexer),
        token: lexer.next(),
        lexer,
        previous_end: 0,
        depth: 0,
        module: Module::default(),
        function: Function::new(Text::default(), GlobalId(0), Type::Void, Vec::new()),
        locals: body::Locals::default(),
        attribute_groups: FxHashMap::default(),
        intrinsics: FxHashMap::default(),
        pointee: Type::Void,
        parameters: "",
    };
    parser.module().map_err(|error| *error)?;
    verify(&parser.module)?;
    Ok(parser.module)
}

struct Parser<'a> {
    source: &'a str,
    outline: outline::Outline<'a>,
    lexer: Lexer<'a>,
    token: Token<'a>,
    previous_end: u32,
    depth: u32,
    module: Module,
    /// The definition being read.
    function: Function,
    locals: body::Locals<'a>,
    attribute_groups: FxHashMap<&'a str, Attributes>,
    /// The name and suffix of each intrinsic met so far.
    intrinsics: FxHashMap<&'a str, (Text, Text, Effects)>,
    /// What the last typed pointer pointed to.
    pointee: Type,
    /// The text between the parentheses of the last function type.
    parameters: &'a str,
}

#[cold]
fn fail<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Error { message: message.into(), span }))
}

fn text_of(raw: &str) -> Text {
    if raw.contains('\\') { Text::new(&String::from_utf8_lossy(&lexer::unescape(raw))) } else { Text::new(raw) }
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Token<'a> {
        self.previous_end = self.token.span.end;
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    fn peek(&self) -> Token<'a> {
        self.lexer.clone().next()
    }

    /// Reads something at another place, then comes back.
    fn elsewhere<T>(&mut self, place: Span, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let saved = (self.lexer, self.token, self.previous_end);
        self.lexer = Lexer::at(self.source, place);
        self.advance();
        let result = read(self);
        (self.lexer, self.token, self.previous_end) = saved;
        result
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return fail(self.token.span, format!("this is nested deeper than the limit of {}", limits::NESTING));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        Span { end: self.previous_end.max(start.end), ..start }
    }

    #[cold]
    fn expected<T>(&self, what: &str) -> Parsed<T> {
        let Span { start, end, .. } = self.token.span;
        let found: String = self.source[start as usize..end as usize].chars().take(40).collect();
        let message = match self.token.kind {
            Kind::End => format!("expected {what}, but the text ends"),
            Kind::Invalid if found.ends_with('"') => "this string is not closed".to_owned(),
            _ => format!("expected {what}, found '{}'", found.escape_debug().to_string().replace("\\\"", "\"")),
        };
        fail(self.token.span, message)
    }

    #[inline]
    fn at(&self, punct: u8) -> bool {
        self.token.kind == Kind::Punct(punct)
    }

    fn eat(&mut self, punct: u8) -> bool {
        let found = self.at(punct);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, punct: u8) -> Parsed<()> {
        if self.eat(punct) { Ok(()) } else { self.expected(&format!("'{}'", char::from(punct))) }
    }

    /// The current token if it is a bare word, else nothing.
    #[inline]
    fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        if found {
            self.advance();
        }
        found
    }

    fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    fn eat_keyword<T>(&mut self, lookup: fn(&str) -> Option<T>) -> Option<T> {
        let found = lookup(self.token.text).filter(|_| self.token.kind == Kind::Word)?;
        self.advance();
        Some(found)
    }

    fn keyword<T>(&mut self, lookup: fn(&str) -> Option<T>, what: &str) -> Parsed<T> {
        self.eat_keyword(lookup).map_or_else(|| self.expected(what), Ok)
    }

    fn take(&mut self, kind: Kind, what: &str) -> Parsed<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { self.expected(what) }
    }

    fn string(&mut self) -> Parsed<Text> {
        Ok(text_of(self.take(Kind::String, "a quoted string")?.text))
    }

    fn number(&mut self) -> Parsed<u64> {
        let Some(number) = self.token.text.parse().ok().filter(|_| self.token.kind == Kind::Number) else {
            return self.expected("a whole number");
        };
        self.advance();
        Ok(number)
    }

    fn alignment(&mut self) -> Parsed<u64> {
        let span = self.token.span;
        match self.number()? {
            align if align.is_power_of_two() && align <= limits::ALIGNMENT => Ok(align),
            _ => fail(span, "an alignment must be a power of two, at most 2^32"),
        }
    }

    /// Reads items separated by commas, and the bracket that closes them.
    fn list(&mut self, close: u8, item: &mut dyn FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return if self.eat(close) {
                    Ok(())
                } else {
                    self.expected(&format!("',' or '{}'", char::from(close)))
                };
            }
        }
    }

    /// Skips a parenthesised group, and returns what stands inside.
    fn parenthesised(&mut self) -> Parsed<&'a str> {
        let open = self.token.span;
        self.expect(b'(')?;
        let mut depth = 1u32;
        loop {
            let token = self.advance();
            match token.kind {
                Kind::Punct(b'(') => depth += 1,
                Kind::Punct(b')') if depth == 1 => {
                    return Ok(&self.source[open.end as usize..token.span.start as usize]);
                }
                Kind::Punct(b')') => depth -= 1,
                Kind::End => return fail(open, "this parenthesis is not closed"),
                _ => {}
            }
        }
    }

    fn show(&self, ty: Type) -> String {
        self.module.types.name(ty)
    }
}
