//! Function bodies: blocks, and the names of values.

use super::*;
use std::collections::hash_map::Entry;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'a> {
    Text(&'a str),
    Number(u32),
}

#[derive(Clone, Copy)]
enum Local {
    Value(Value),
    Block(BlockId),
    /// A stand-in for a value that is defined later, with the place of its first use.
    LaterValue(InstId, Span),
    LaterBlock(BlockId, Span),
}

#[derive(Default)]
pub struct Locals<'a> {
    /// Whether a body is being read.
    pub is_open: bool,
    names: FxHashMap<Name<'a>, Local>,
    next_number: u32,
    unresolved: usize,
}

pub fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

fn name_of(text: &str) -> Name<'_> {
    if is_number(text) { Name::Number(text.parse().unwrap_or(u32::MAX)) } else { Name::Text(text) }
}

impl<'a> Parser<'a> {
    pub(super) fn local(&mut self, ty: Type) -> Parsed<Value> {
        let token = self.advance();
        let value = match *self.locals.names.entry(name_of(token.text)).or_insert_with(|| {
            self.locals.unresolved += 1;
            Local::LaterValue(self.function.create(Inst::new(Opcode::Freeze, ty, &[])), token.span)
        }) {
            Local::Value(value) => value,
            Local::LaterValue(stand_in, _) => stand_in.into(),
            _ => return fail(token.span, format!("'%{}' is a block, not a value", token.text)),
        };
        match self.function.type_of(value) {
            found if found == ty => Ok(value),
            found => self.wrong_type(token.text, token.span, found, ty),
        }
    }

    fn wrong_type<T>(&self, name: &str, span: Span, found: Type, wanted: Type) -> Parsed<T> {
        fail(span, format!("'%{name}' has the type '{}', not '{}'", self.show(found), self.show(wanted)))
    }

    pub(super) fn block(&mut self) -> Parsed<BlockId> {
        let token = self.take(Kind::Local, "a block such as '%entry'")?;
        match *self.locals.names.entry(name_of(token.text)).or_insert_with(|| {
            self.locals.unresolved += 1;
            Local::LaterBlock(self.function.create_block(Text::default()), token.span)
        }) {
            Local::Block(block) | Local::LaterBlock(block, _) => Ok(block),
            _ => fail(token.span, format!("'%{}' is a value, not a block", token.text)),
        }
    }

    /// The name of something being defined: as written, or the next number.
    fn defined_name(&mut self, written: Option<Token<'a>>) -> Parsed<Name<'a>> {
        let name = written.map_or(Name::Number(self.locals.next_number), |token| name_of(token.text));
        if let Name::Number(number) = name {
            if let Some(token) = written.filter(|_| number < self.locals.next_number) {
                return fail(token.span, format!("this must be numbered '%{}' or higher", self.locals.next_number));
            }
            self.locals.next_number = number.saturating_add(1);
        }
        Ok(name)
    }

    fn define_value(&mut self, written: Option<Token<'a>>, value: Value) -> Parsed<()> {
        let name = self.defined_name(written)?;
        let (text, span) = written.map_or(("", self.token.span), |token| (token.text, token.span));
        match self.locals.names.insert(name, Local::Value(value)) {
            None => Ok(()),
            Some(Local::LaterValue(stand_in, first_use)) => {
                let (found, wanted) = (self.function.type_of(value), self.function[stand_in].ty);
                if found != wanted {
                    return self.wrong_type(text, first_use, found, wanted);
                }
                self.locals.unresolved -= 1;
                self.function.replace_all_uses(stand_in, value);
                Ok(())
            }
            Some(Local::LaterBlock(_, first_use)) => fail(first_use, format!("'%{text}' is a value, not a block")),
            Some(_) => fail(span, format!("'%{text}' is defined twice")),
        }
    }

    fn define_block(&mut self) -> Parsed<BlockId> {
        let label = (self.token.kind == Kind::Label).then(|| self.advance());
        let (text, span) = label.map_or(("", self.token.span), |token| (token.text, token.span));
        let name = self.defined_name(label)?;
        let block = match self.locals.names.entry(name) {
            Entry::Vacant(_) => self.function.create_block(Text::default()),
            Entry::Occupied(entry) => match *entry.get() {
                Local::LaterBlock(block, _) => {
                    self.locals.unresolved -= 1;
                    block
                }
                Local::LaterValue(_, first_use) => {
                    return fail(first_use, format!("'%{text}' is a block, not a value"));
                }
                _ => return fail(span, format!("'%{text}' is defined twice")),
            },
        };
        self.locals.names.insert(name, Local::Block(block));
        if !is_number(text) {
            self.function[block].name = text_of(text);
        }
        self.function.move_block(block, None);
        Ok(block)
    }

    pub(super) fn body(&mut self, function: Function, parameters: &[Option<Token<'a>>]) -> Parsed<Function> {
        let idle = std::mem::replace(&mut self.function, function);
        self.locals = Locals { is_open: true, ..Locals::default() };
        self.locals.names.reserve(64);
        for (index, &name) in parameters.iter().enumerate() {
            self.define_value(name, Value::Arg(index as u32))?;
        }
        self.expect(b'{')?;
        loop {
            let block = self.define_block()?;
            while !self.statement(block)? {}
            while self.word() == "uselistorder" {
                self.skip_use_list_order();
            }
            if self.eat(b'}') {
                break;
            }
            if matches!(self.word(), "define" | "declare" | "attributes") || self.token.kind == Kind::End {
                return self.expected("'}' to end the function");
            }
        }
        if self.locals.unresolved > 0 {
            let uses = self.locals.names.values().filter_map(|local| match *local {
                Local::LaterValue(_, span) | Local::LaterBlock(_, span) => Some(span),
                _ => None,
            });
            let span = uses.min_by_key(|span| span.start).unwrap_or_default();
            return fail(span, format!("'{}' is not defined", &self.source[span.start as usize..span.end as usize]));
        }
        self.locals.is_open = false;
        self.function.shrink_to_fit();
        Ok(std::mem::replace(&mut self.function, idle))
    }

    /// Reads an instruction or a debug record. Returns whether it ends the block.
    fn statement(&mut self, block: BlockId) -> Parsed<bool> {
        let start = self.token.span;
        let name = match self.token.kind {
            Kind::Local => {
                let name = self.advance();
                self.expect(b'=')?;
                Some(name)
            }
            Kind::Hash => {
                self.advance();
                return self.parenthesised().map(|_| false);
            }
            Kind::Label | Kind::Punct(b'}') => {
                return fail(start, "the block before this must end with 'ret', 'br', 'switch' or 'unreachable'");
            }
            _ => None,
        };
        let mut inst = self.instruction()?;
        while self.eat(b',') {
            if self.token.kind != Kind::MetadataName {
                return self.expected("a metadata attachment");
            }
            self.attach_to(&mut inst)?;
        }
        inst.span = self.since(start);
        let (ends_block, is_void) = (inst.op.is_terminator(), inst.ty == Type::Void);
        let value = upgrade::append(&mut self.function, block, inst);
        match (name, value) {
            (Some(name), _) if is_void => return fail(name.span, "this instruction has no result to name"),
            (_, Some(value)) if !is_void => {
                self.define_value(name, value)?;
                if let Some((name, id)) = name.filter(|name| !is_number(name.text)).zip(value.inst()) {
                    self.function.set_name(id, name.text);
                }
            }
            _ => {}
        }
        Ok(ends_block)
    }
}
