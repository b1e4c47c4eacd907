//! The top level: targets, variables, aliases and the heads of functions.

use super::{outline::NamedType, *};

impl<'a> Parser<'a> {
    pub(super) fn module(&mut self) -> Parsed<()> {
        self.module.metadata.resize_with(self.outline.metadata.len(), MetadataNode::default);
        for place in std::mem::take(&mut self.outline.attribute_groups) {
            self.elsewhere(place, Self::attribute_group)?;
        }
        while self.token.kind != Kind::End {
            match self.token.kind {
                Kind::Global => self.variable()?,
                Kind::Local => self.type_definition()?,
                Kind::MetadataId => self.metadata_definition()?,
                Kind::MetadataName => self.named_metadata()?,
                Kind::Comdat => {
                    self.advance();
                    self.expect(b'=')?;
                    self.expect_word("comdat")?;
                    self.take(Kind::Word, "a selection kind")?;
                }
                _ => self.keyword_entity()?,
            }
        }
        if self.module.globals.len() < self.outline.globals.len() {
            return fail(self.token.span, "a global is defined in a place where none can be");
        }
        Ok(())
    }

    fn keyword_entity(&mut self) -> Parsed<()> {
        if matches!(self.word(), "define" | "declare") {
            self.function()?;
        } else if self.eat_word("attributes") {
            self.take(Kind::Hash, "a group such as '#0'")?;
            while !matches!(self.advance().kind, Kind::Punct(b'}') | Kind::End) {}
        } else if self.eat_word("source_filename") {
            self.expect(b'=')?;
            self.module.source_filename = Some(self.string()?);
        } else if self.eat_word("target") {
            let is_triple = self.eat_word("triple");
            if !is_triple {
                self.expect_word("datalayout")?;
            }
            self.expect(b'=')?;
            let text = Some(self.string()?);
            *(if is_triple { &mut self.module.triple } else { &mut self.module.data_layout }) = text;
        } else if self.eat_word("module") {
            self.expect_word("asm")?;
            let line = self.string()?;
            self.module.assembly.push(line);
        } else if self.word().starts_with("uselistorder") {
            self.skip_use_list_order();
        } else {
            return self.expected("a definition, such as 'define', 'declare' or '@name ='");
        }
        Ok(())
    }

    pub(super) fn skip_use_list_order(&mut self) {
        while !matches!(self.advance().kind, Kind::Punct(b'}') | Kind::End) {}
    }

    fn type_definition(&mut self) -> Parsed<()> {
        let name = self.advance();
        self.expect(b'=')?;
        if self.word() != "type" {
            return fail(name.span, "an instruction must stand inside a function");
        }
        let end = match self.outline.types.get(name.text).copied() {
            Some(NamedType::Unread(place)) => self.read_named_type(name.text, place)?.1,
            Some(NamedType::Read(_, end)) if end.start > name.span.start => end,
            _ => return fail(name.span, format!("the type '%{}' is defined twice", name.text)),
        };
        self.lexer = Lexer::at(self.source, end);
        self.advance();
        Ok(())
    }

    fn named_metadata(&mut self) -> Parsed<()> {
        let (name, mut nodes) = (Text::new(self.advance().text), Vec::new());
        for punct in *b"=!{" {
            self.expect(punct)?;
        }
        self.list(b'}', &mut |parser| parser.metadata_node().map(|node| nodes.push(node)))?;
        self.module.named_metadata.push((name, nodes));
        Ok(())
    }

    /// The keywords before a global's type. Also returns whether the linkage makes it a declaration.
    fn global_prefix(&mut self) -> Parsed<(Global, bool)> {
        let mut global = Global::new(Text::default(), GlobalKind::Function(FunctionId(0)), 0);
        let linkage = self.eat_keyword(Linkage::from_keyword);
        global.linkage = linkage.unwrap_or_default();
        global.dso_local = self.eat_word("dso_local");
        self.eat_word("dso_preemptable");
        global.visibility = self.eat_keyword(Visibility::from_keyword).unwrap_or_default();
        let _ = self.eat_word("dllimport") || self.eat_word("dllexport");
        if self.eat_word("thread_local") && self.at(b'(') {
            self.parenthesised()?;
        }
        global.unnamed_addr = self.unnamed_addr();
        Ok((global, matches!(linkage, Some(Linkage::External | Linkage::ExternWeak))))
    }

    fn unnamed_addr(&mut self) -> bool {
        !self.eat_word("local_unnamed_addr") && self.eat_word("unnamed_addr")
    }

    /// Reads one of the settings that follow a global, if there is one.
    fn global_setting(&mut self, global: &mut Global, metadata: &mut Vec<(Text, MetadataId)>) -> Parsed<bool> {
        if self.token.kind == Kind::MetadataName && self.peek().kind != Kind::Punct(b'=') {
            metadata.push(self.attachment()?);
        } else if self.eat_word("align") {
            global.align = Some(self.alignment()?);
        } else if self.eat_word("section") {
            global.section = Some(self.string()?);
        } else if self.eat_word("comdat") {
            if self.at(b'(') {
                self.parenthesised()?;
            }
        } else if ["partition", "gc", "code_model"].iter().any(|word| self.eat_word(word)) {
            self.string()?;
        } else if ["personality", "prefix", "prologue"].iter().any(|word| self.eat_word(word)) {
            self.typed_value()?;
        } else if self.word().starts_with("no_sanitize_") || self.word().starts_with("sanitize_") {
            self.advance();
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add_global(&mut self, name: Token, mut global: Global) -> Parsed<GlobalId> {
        let id = GlobalId(self.module.globals.len() as u32);
        if self.outline.globals.get(name.text) != Some(&id) {
            return fail(name.span, format!("'@{}' is defined twice", name.text));
        }
        global.name = text_of(name.text);
        self.module.globals.push(global);
        Ok(id)
    }

    fn variable(&mut self) -> Parsed<()> {
        let name = self.advance();
        self.expect(b'=')?;
        let (mut global, is_declaration) = self.global_prefix()?;
        global.address_space = self.address_space()?;
        global.unnamed_addr |= self.unnamed_addr();
        let externally_initialized = self.eat_word("externally_initialized");
        if self.eat_word("alias") {
            let ty = self.ty()?;
            self.expect(b',')?;
            let (pointer, target) = self.typed_value()?;
            global.address_space = pointer.address_space().unwrap_or(0);
            global.kind = GlobalKind::Alias(ty, target);
        } else {
            let is_constant = self.eat_word("constant");
            if !is_constant && !self.eat_word("global") {
                return self.expected("'global', 'constant' or 'alias'");
            }
            let ty = self.sized_type()?;
            let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
            let metadata = Vec::new();
            global.kind =
                GlobalKind::Variable(Variable { ty, initializer, is_constant, externally_initialized, metadata });
        }
        let mut metadata = Vec::new();
        while self.eat(b',') {
            if !self.global_setting(&mut global, &mut metadata)? {
                return self.expected("a setting such as 'align'");
            }
        }
        self.attributes()?;
        if let GlobalKind::Variable(variable) = &mut global.kind {
            variable.metadata = metadata;
        }
        global.span = self.since(name.span);
        self.add_global(name, global).map(drop)
    }

    fn function(&mut self) -> Parsed<()> {
        let keyword = self.advance();
        let mut metadata = Vec::new();
        while self.token.kind == Kind::MetadataName {
            metadata.push(self.attachment()?);
        }
        let (mut global, _) = self.global_prefix()?;
        let (convention, return_attributes, return_type) = (self.convention()?, self.attributes()?, self.ty()?);
        let name = self.take(Kind::Global, "a function's name")?;
        let mut function = Function::new(text_of(name.text), GlobalId(0), return_type, Vec::new());
        (function.convention, function.return_attributes) = (convention, return_attributes);
        let mut names = Vec::new();
        self.expect(b'(')?;
        self.list(b')', &mut |parser| parser.parameter(&mut function, &mut names))?;
        global.unnamed_addr = self.unnamed_addr();
        global.address_space = self.address_space()?;
        function.attributes = self.attributes()?;
        global.align = function.attributes.int("align");
        while self.global_setting(&mut global, &mut metadata)? {}
        function.metadata = metadata;
        if name.text.starts_with("llvm.") {
            return if keyword.text == "declare" { Ok(()) } else { fail(name.span, "an intrinsic cannot be defined") };
        }
        upgrade::signature(&mut function);
        (global.kind, global.span) = (GlobalKind::Function(FunctionId(self.module.functions.len() as u32)), name.span);
        function.global = self.add_global(name, global)?;
        if keyword.text == "define" {
            function = self.body(function, &names)?;
        }
        function.span = self.since(keyword.span);
        self.module.functions.push(function);
        Ok(())
    }

    fn parameter(&mut self, function: &mut Function, names: &mut Vec<Option<Token<'a>>>) -> Parsed<()> {
        if self.token.kind == Kind::Ellipsis {
            self.advance();
            function.variadic = true;
            return Ok(());
        }
        let span = self.token.span;
        let ty = self.ty()?;
        if ty == Type::Void {
            return fail(span, "a parameter cannot be 'void'");
        }
        let pointee = self.pointee;
        let attributes = upgrade::parameter_attributes(self.attributes()?, pointee, function.convention);
        let name = (self.token.kind == Kind::Local).then(|| self.advance());
        let text = name.map(|name| name.text).filter(|&text| !body::is_number(text)).unwrap_or_default();
        function.params.push(Param::new(ty, text_of(text), attributes));
        names.push(name);
        Ok(())
    }
}
