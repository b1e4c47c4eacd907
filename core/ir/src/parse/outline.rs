//! Finds what the top level defines, without reading it.

use super::lexer::{Kind, Lexer};
use crate::{GlobalId, MetadataId, Span, Type};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub enum NamedType {
    /// The place of the word `type`.
    Unread(Span),
    Reading,
    /// The type, and where its definition ends.
    Read(Type, Span),
}

#[derive(Default)]
pub struct Outline<'a> {
    pub types: FxHashMap<&'a str, NamedType>,
    pub globals: FxHashMap<&'a str, GlobalId>,
    /// The place of each group's number.
    pub attribute_groups: Vec<Span>,
    /// Each node's id, and the place of its number.
    pub metadata: FxHashMap<&'a str, (MetadataId, Span)>,
    pub typed_pointers: bool,
}

impl<'a> Outline<'a> {
    pub fn of(mut lexer: Lexer<'a>) -> Outline<'a> {
        let mut outline = Outline::default();
        let (mut needs_name, mut has_body, mut depth) = (false, false, 0u32);
        let mut previous = lexer.next();
        let mut token = previous;
        loop {
            match token.kind {
                Kind::End => return outline,
                Kind::Word if matches!(token.text, "define" | "declare") => {
                    (needs_name, has_body, depth) = (true, token.text == "define", 0);
                }
                Kind::Global if needs_name => {
                    needs_name = false;
                    if !token.text.starts_with("llvm.") {
                        outline.add_global(token.text);
                    }
                }
                Kind::Hash if previous.kind == Kind::Word && previous.text == "attributes" => {
                    outline.attribute_groups.push(token.span);
                }
                Kind::Punct(b'=') => match previous.kind {
                    Kind::Global => outline.add_global(previous.text),
                    Kind::Local => {
                        outline.types.entry(previous.text).or_insert(NamedType::Unread(lexer.clone().next().span));
                    }
                    Kind::MetadataId => {
                        let id = MetadataId(outline.metadata.len() as u32);
                        outline.metadata.entry(previous.text).or_insert((id, previous.span));
                    }
                    _ => {}
                },
                Kind::Punct(b'*') => outline.typed_pointers = true,
                Kind::Punct(b'(') => depth += 1,
                Kind::Punct(b')') => depth = depth.saturating_sub(1),
                Kind::Punct(b'{') if has_body && !needs_name && depth == 0 && previous.kind != Kind::Punct(b'!') => {
                    has_body = false;
                    outline.typed_pointers |= lexer.skip_body();
                }
                _ => {}
            }
            (previous, token) = (token, lexer.next());
        }
    }

    fn add_global(&mut self, name: &'a str) {
        let id = GlobalId(self.globals.len() as u32);
        self.globals.entry(name).or_insert(id);
    }
}
