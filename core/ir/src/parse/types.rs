//! Types, with typed pointers read as opaque ones.

use super::{outline::NamedType, *};

impl<'a> Parser<'a> {
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let mut ty = self.base_type()?;
        loop {
            let space = match self.token.kind {
                Kind::Punct(b'*') => 0,
                Kind::Word if self.token.text == "addrspace" && self.typed_pointer_follows() => self.address_space()?,
                Kind::Punct(b'(') => {
                    // A function type matters for its result, for its `...`, or as the pointee of a typed pointer.
                    self.parameters = self.parenthesised()?;
                    continue;
                }
                _ => return Ok(ty),
            };
            self.expect(b'*')?;
            (self.pointee, ty) = (ty, Type::ptr(space));
        }
    }

    fn typed_pointer_follows(&self) -> bool {
        let mut lexer = self.lexer;
        [(); 4].map(|()| lexer.next().kind)[3] == Kind::Punct(b'*')
    }

    /// A type that has a size.
    pub(super) fn sized_type(&mut self) -> Parsed<Type> {
        let span = self.token.span;
        match self.ty()? {
            ty @ (Type::Void | Type::Metadata | Type::Token) => {
                fail(self.since(span), format!("'{}' has no size, so it cannot stand here", self.show(ty)))
            }
            ty => Ok(ty),
        }
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self) -> Parsed<u16> {
        if !self.eat_word("addrspace") {
            return Ok(0);
        }
        self.expect(b'(')?;
        let span = self.token.span;
        let space = match self.token.text {
            "A" | "G" | "P" => match self.advance().text {
                "A" => address_space::PRIVATE,
                "G" => address_space::GLOBAL,
                _ => address_space::FLAT,
            },
            _ => u16::try_from(self.number()?).or_else(|_| fail(span, "address spaces go up to 65535"))?,
        };
        self.expect(b')')?;
        Ok(if self.outline.typed_pointers { upgrade::typed_address_space(space) } else { space })
    }

    fn base_type(&mut self) -> Parsed<Type> {
        let span = self.token.span;
        let ty = match self.token.kind {
            Kind::Word => return self.simple_type(),
            Kind::Local => return self.named_type(),
            Kind::Punct(b'<') if self.peek().kind != Kind::Punct(b'{') => return self.nested(Self::vector_type),
            Kind::Punct(b'<' | b'{') => self.nested(|parser| parser.struct_type(Text::default()))?,
            Kind::Punct(b'[') => {
                self.advance();
                let len = self.number()?;
                self.expect_word("x")?;
                let element = self.nested(Self::sized_type)?;
                self.expect(b']')?;
                self.module.types.array(element, len)
            }
            _ => return self.expected("a type"),
        };
        self.check_size(ty, span)
    }

    fn check_size(&self, ty: Type, span: Span) -> Parsed<Type> {
        if self.module.types.size(ty) > limits::TYPE_BYTES {
            return fail(self.since(span), "this type is larger than the limit of 2^40 bytes");
        }
        if self.module.types.depth(ty) > limits::NESTING {
            return fail(self.since(span), format!("this type is nested deeper than the limit of {}", limits::NESTING));
        }
        Ok(ty)
    }

    fn simple_type(&mut self) -> Parsed<Type> {
        let ty = match self.token.text {
            "i32" => Type::I32,
            "float" => Type::F32,
            "ptr" => {
                self.advance();
                return Ok(Type::ptr(self.address_space()?));
            }
            "void" => Type::Void,
            "half" => Type::F16,
            "bfloat" => Type::BF16,
            "double" => Type::F64,
            "fp128" => Scalar::Fp128.into(),
            "metadata" => Type::Metadata,
            "token" => Type::Token,
            word @ ("x86_fp80" | "ppc_fp128" | "x86_amx" | "x86_mmx" | "target") => {
                return fail(self.token.span, format!("the type '{word}' is not supported"));
            }
            word => match word.strip_prefix('i').and_then(|digits| digits.parse::<u64>().ok()) {
                Some(bits @ 1..=limits::INTEGER_BITS) => Type::int(bits as u32),
                Some(_) => return fail(self.token.span, format!("an integer has 1 to {} bits", limits::INTEGER_BITS)),
                None => return self.expected("a type"),
            },
        };
        self.advance();
        Ok(ty)
    }

    fn vector_type(&mut self) -> Parsed<Type> {
        let span = self.advance().span;
        if self.word() == "vscale" {
            return fail(self.token.span, "AMDGPU has no scalable vectors");
        }
        let lanes = self.number()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(b'>')?;
        match (element, lanes) {
            (Type::Scalar(element), 1..=limits::VECTOR_LANES) => Ok(Type::Vector(element, lanes as u32)),
            (Type::Scalar(_), _) => {
                fail(self.since(span), format!("a vector has 1 to {} elements", limits::VECTOR_LANES))
            }
            _ => fail(self.since(span), "a vector's elements must be integers, floats or pointers"),
        }
    }

    fn struct_type(&mut self, name: Text) -> Parsed<Type> {
        let (packed, mut fields) = (self.eat(b'<'), Vec::new());
        self.expect(b'{')?;
        self.list(b'}', &mut |parser| parser.sized_type().map(|field| fields.push(field)))?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(self.module.types.structure(name, fields, packed))
    }

    fn named_type(&mut self) -> Parsed<Type> {
        let name = self.advance();
        let behind_pointer = self.at(b'*') || self.at(b'(') || self.word() == "addrspace";
        match self.outline.types.get(name.text).copied() {
            Some(NamedType::Read(ty, _)) => Ok(ty),
            Some(NamedType::Unread(place)) if !behind_pointer || self.depth == 0 => {
                Ok(self.read_named_type(name.text, place)?.0)
            }
            Some(_) if behind_pointer => Ok(Type::I8),
            Some(_) => fail(name.span, format!("the type '%{}' contains itself", name.text)),
            None => fail(name.span, format!("expected a type, but '%{}' is not defined as one", name.text)),
        }
    }

    /// The type that a name stands for, and the place of what follows its definition.
    pub(super) fn read_named_type(&mut self, name: &'a str, place: Span) -> Parsed<(Type, Span)> {
        self.outline.types.insert(name, NamedType::Reading);
        let (ty, end) = self.elsewhere(place, |parser| {
            parser.expect_word("type")?;
            let ty = if parser.eat_word("opaque") {
                parser.module.types.structure(text_of(name), Vec::new(), false)
            } else if parser.at(b'{') || parser.at(b'<') && parser.peek().kind == Kind::Punct(b'{') {
                parser.nested(|parser| parser.struct_type(text_of(name)))?
            } else {
                parser.nested(Self::ty)?
            };
            Ok((parser.check_size(ty, place)?, parser.token.span))
        })?;
        self.outline.types.insert(name, NamedType::Read(ty, end));
        Ok((ty, end))
    }
}
