//! Metadata nodes and attachments. Debug information is skipped.

use super::*;

impl Parser<'_> {
    /// `!0 = ...`
    pub(super) fn metadata_definition(&mut self) -> Parsed<()> {
        let number = self.advance();
        self.expect(b'=')?;
        let Some(&(id, _)) = self.outline.metadata.get(number.text).filter(|(_, place)| *place == number.span) else {
            return fail(number.span, format!("'!{}' is defined twice", number.text));
        };
        self.module.metadata[id.index()] = self.metadata_contents()?;
        Ok(())
    }

    fn metadata_contents(&mut self) -> Parsed<MetadataNode> {
        let mut node = MetadataNode { distinct: self.eat_word("distinct"), operands: Vec::new() };
        if self.token.kind == Kind::MetadataName {
            self.advance();
            self.parenthesised()?;
            return Ok(node);
        }
        if !self.eat(b'!') {
            return self.expected("metadata");
        }
        self.expect(b'{')?;
        // A node's constants belong to the module, even inside a function.
        let was_open = std::mem::replace(&mut self.locals.is_open, false);
        self.list(b'}', &mut |parser| {
            parser.nested(Self::metadata_operand).map(|operand| node.operands.push(operand))
        })?;
        self.locals.is_open = was_open;
        Ok(node)
    }

    pub(super) fn metadata_node(&mut self) -> Parsed<MetadataId> {
        if self.token.kind != Kind::MetadataId {
            let node = self.metadata_contents()?;
            self.module.metadata.push(node);
            return Ok(MetadataId(self.module.metadata.len() as u32 - 1));
        }
        let number = self.advance();
        match self.outline.metadata.get(number.text) {
            Some(&(id, _)) => Ok(id),
            None => fail(number.span, format!("'!{}' is not defined", number.text)),
        }
    }

    fn metadata_operand(&mut self) -> Parsed<MetadataOperand> {
        Ok(match self.token.kind {
            Kind::Punct(b'!') if self.peek().kind == Kind::String => {
                self.advance();
                MetadataOperand::String(self.string()?)
            }
            Kind::Punct(b'!') | Kind::MetadataId | Kind::MetadataName => MetadataOperand::Node(self.metadata_node()?),
            Kind::Word if self.token.text == "null" => {
                self.advance();
                MetadataOperand::Null
            }
            _ => {
                let ty = self.sized_type()?;
                if self.locals.is_open {
                    // Only debug intrinsics wrap a function's values.
                    self.value(ty)?;
                    MetadataOperand::Null
                } else {
                    MetadataOperand::Value(self.constant(ty)?)
                }
            }
        })
    }

    pub(super) fn metadata_argument(&mut self) -> Parsed<Value> {
        if !self.locals.is_open {
            return fail(self.token.span, "only a call's argument can have the type 'metadata'");
        }
        let operand = self.metadata_operand()?;
        Ok(self.function.constants.intern(Type::Metadata, ConstantKind::Metadata(operand)))
    }

    /// `!kind !node`
    pub(super) fn attachment(&mut self) -> Parsed<(Text, MetadataId)> {
        let kind = match self.take(Kind::MetadataName, "a metadata attachment")?.text {
            "tbaa" => "tbaa".into(),
            other => Text::new(other),
        };
        Ok((kind, self.metadata_node()?))
    }

    /// A node, which is read at once if it stands later in the source.
    fn node_contents(&mut self) -> Parsed<&MetadataNode> {
        let later = self.outline.metadata.get(self.token.text).filter(|_| self.token.kind == Kind::MetadataId).copied();
        let id = self.metadata_node()?;
        if let Some((_, place)) = later.filter(|_| self.module[id].operands.is_empty()) {
            self.elsewhere(place, Self::metadata_definition)?;
        }
        Ok(&self.module[id])
    }

    pub(super) fn attach_to(&mut self, inst: &mut Inst) -> Parsed<()> {
        let flag = match self.token.text {
            "dbg" | "DIAssignID" | "srcloc" => Some(Flags::empty()),
            kind => Flags::METADATA.iter().find(|(name, _)| *name == kind).map(|&(_, flag)| flag),
        };
        if let Some(flag) = flag {
            self.advance();
            self.metadata_node()?;
            inst.flags |= flag;
        } else if matches!(self.token.text, "range" | "fpmath" | "noalias.addrspace") {
            let kind = self.advance().text;
            let node = self.node_contents()?;
            let bound = |index| node.int(index);
            match kind {
                "range" => inst.detail_mut().range = bound(0).zip(bound(node.operands.len().saturating_sub(1))),
                "fpmath" => inst.detail_mut().fpmath = node.value(0).and_then(Value::as_f64).map(|ulps| ulps as f32),
                _ => {
                    let mut ranges =
                        (0..node.operands.len() / 2).filter_map(|n| Some(bound(2 * n)?..bound(2 * n + 1)?));
                    inst.flags
                        .set(Flags::NOT_PRIVATE, ranges.any(|range| range.contains(&address_space::PRIVATE.into())));
                }
            }
        } else {
            let attachment = self.attachment()?;
            inst.detail_mut().metadata.push(attachment);
        }
        Ok(())
    }
}
