//! Rison, a spelling of JSON for addresses. Numbers, booleans and null are read as null, since nothing here uses them.

use serde_json::Value;

const MAX_DEPTH: usize = 64;

pub(super) fn parse(text: &str) -> Option<Value> {
    let mut reader = Reader { rest: text };
    reader.value(0).filter(|_| reader.rest.is_empty())
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat("!(") {
            self.list(|reader| reader.value(depth + 1)).map(Value::Array)
        } else if self.eat("(") {
            let field =
                |reader: &mut Self| Some((reader.string().filter(|_| reader.eat(":"))?, reader.value(depth + 1)?));
            self.list(field).map(Value::from_iter)
        } else if self.eat("!") || self.rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            self.string().map(|_| Value::Null)
        } else {
            self.string().map(Value::String)
        }
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn string(&mut self) -> Option<String> {
        if !self.eat("'") {
            let (word, rest) = self.rest.split_at(self.rest.find(['\'', '!', ':', '(', ')', ','])?);
            self.rest = rest;
            return (!word.is_empty()).then(|| word.into());
        }
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        loop {
            match chars.next()? {
                '\'' => break,
                '!' => text.push(chars.next()?),
                other => text.push(other),
            }
        }
        self.rest = chars.as_str();
        Some(text)
    }
}
