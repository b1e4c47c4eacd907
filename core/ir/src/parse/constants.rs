//! Operands: names, literals, aggregates and constant expressions.

use super::*;

fn integer_of(text: &str) -> Option<i128> {
    match text.strip_prefix("u0x").or(text.strip_prefix("s0x")) {
        Some(digits) => u128::from_str_radix(digits, 16).ok().map(|value| value as i128),
        None => text.parse().ok().or_else(|| text.parse::<u128>().ok().map(|value| value as i128)),
    }
}

/// Narrows a double, keeping a NaN's payload.
fn float_from_double(kind: Scalar, bits: u64) -> Value {
    let mantissa_bits = match kind {
        Scalar::Half => 10,
        Scalar::BFloat => 7,
        Scalar::Float => 23,
        _ => return Value::Float(kind, bits),
    };
    if !f64::from_bits(bits).is_nan() {
        return Value::float(kind, f64::from_bits(bits));
    }
    let exponent = low_bits(kind.bits() - 1) & !low_bits(mantissa_bits);
    let payload = ((bits & low_bits(52)) >> (52 - mantissa_bits)).max(1);
    Value::Float(kind, bits >> 63 << (kind.bits() - 1) | exponent | payload)
}

/// The bits of a float literal for a type of at most 64 bits.
fn float_of(text: &str, kind: Scalar) -> Option<Value> {
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let exact = |digits| hex(digits).filter(|&bits| bits <= low_bits(kind.bits())).map(|bits| Value::Float(kind, bits));
    match (text.get(..3).unwrap_or_default(), kind) {
        ("0xH", Scalar::Half) | ("0xR", Scalar::BFloat) | ("f0x", _) => exact(&text[3..]),
        _ if text.starts_with("0x") => Some(float_from_double(kind, hex(&text[2..])?)),
        _ if text.ends_with("qnan") => {
            Some(float_from_double(kind, u64::from(text.starts_with('-')) << 63 | 0x7ff8 << 48))
        }
        _ => Some(Value::float(kind, text.parse().ok()?)),
    }
}

impl Parser<'_> {
    fn pool(&mut self) -> &mut Constants {
        if self.locals.is_open { &mut self.function.constants } else { &mut self.module.constants }
    }

    pub(super) fn integer_literal(&mut self) -> Parsed<i128> {
        let Some(value) = integer_of(self.token.text) else { return self.expected("an integer of at most 128 bits") };
        self.advance();
        Ok(value)
    }

    pub(super) fn typed_value(&mut self) -> Parsed<(Type, Value)> {
        let ty = self.ty()?;
        Ok((ty, self.value(ty)?))
    }

    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Parsed<Value> {
        if self.token.kind == Kind::Local && self.locals.is_open { self.local(ty) } else { self.constant(ty) }
    }

    fn typed_constant(&mut self) -> Parsed<(Type, Value)> {
        self.nested(|parser| {
            let ty = parser.ty()?;
            Ok((ty, parser.constant(ty)?))
        })
    }

    fn expected_value<T>(&self, ty: Type) -> Parsed<T> {
        self.expected(&format!("a value of type '{}'", self.show(ty)))
    }

    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Value> {
        let value = match (self.token.kind, self.token.text, ty) {
            (_, _, Type::Void) => return fail(self.token.span, "no value has the type 'void'"),
            (_, _, Type::Metadata) => return self.metadata_argument(),
            (Kind::Word, "poison", _) => Value::Poison(ty),
            (Kind::Word, "undef", _) => Value::Undef(ty),
            (Kind::Word, "zeroinitializer", _) => Value::zero(ty),
            (Kind::Word, "true", Type::I1) => Value::TRUE,
            (Kind::Word, "false", Type::I1) => Value::FALSE,
            (Kind::Word, "null", Type::Scalar(Scalar::Ptr(_))) | (Kind::Word, "none", Type::Token) => Value::Zero(ty),
            (Kind::Global, name, Type::Scalar(Scalar::Ptr(space))) => match self.outline.globals.get(name) {
                Some(&id) => Value::Global(id, space),
                None => return fail(self.token.span, format!("'@{name}' is not defined")),
            },
            (Kind::Word, "splat", Type::Vector(..)) => {
                self.advance();
                self.expect(b'(')?;
                let element = self.member(ty, 0)?;
                self.expect(b')')?;
                return Ok(self.pool().splat(ty, element));
            }
            (Kind::Word, "c", Type::Aggregate(_)) => return self.byte_string(ty),
            (Kind::Word, word, _) if instructions::simple_opcode(word).is_some() || word == "getelementptr" => {
                return self.expression(ty);
            }
            (Kind::Number | Kind::Word, text, Type::Scalar(kind)) => match self.literal(text, kind) {
                Some(value) => value,
                None => return self.expected_value(ty),
            },
            (Kind::Punct(_), ..) if ty.is_vector() || ty.is_aggregate() => return self.members(ty),
            _ => return self.expected_value(ty),
        };
        self.advance();
        Ok(value)
    }

    fn literal(&mut self, text: &str, kind: Scalar) -> Option<Value> {
        match kind {
            Scalar::Int(_) => Some(self.pool().int(kind.into(), integer_of(text)?)),
            Scalar::Ptr(_) => None,
            Scalar::Fp128 => match u128::from_str_radix(text.strip_prefix("0xL")?, 16).ok()? {
                0 => Some(Value::Zero(kind.into())),
                bits => Some(self.pool().intern(kind.into(), ConstantKind::Wide(bits.rotate_left(64)))),
            },
            _ => float_of(text, kind),
        }
    }

    fn byte_string(&mut self, ty: Type) -> Parsed<Value> {
        self.advance();
        let token = self.take(Kind::String, "a quoted string")?;
        let bytes = lexer::unescape(token.text);
        if self.module.types.array(Type::I8, bytes.len() as u64) != ty {
            return fail(token.span, format!("this string has {} bytes, so it is no '{}'", bytes.len(), self.show(ty)));
        }
        Ok(if bytes.iter().all(|&byte| byte == 0) {
            Value::Zero(ty)
        } else {
            self.pool().intern(ty, ConstantKind::Bytes(bytes))
        })
    }

    fn member(&mut self, ty: Type, index: usize) -> Parsed<Value> {
        let span = self.token.span;
        let (found, value) = self.typed_constant()?;
        match self.module.types.member(ty, index as u64) {
            Some((wanted, _)) if wanted != found => {
                fail(self.since(span), format!("this member of '{}' must be '{}'", self.show(ty), self.show(wanted)))
            }
            _ => Ok(value),
        }
    }

    fn members(&mut self, ty: Type) -> Parsed<Value> {
        let span = self.token.span;
        let is_struct = self.module.types.is_struct(ty);
        let packed = is_struct && self.eat(b'<');
        let [open, close] = *if is_struct {
            b"{}"
        } else if ty.is_vector() {
            b"<>"
        } else {
            b"[]"
        };
        if !self.eat(open) {
            return self.expected_value(ty);
        }
        let mut members = Vec::new();
        self.list(close, &mut |parser| parser.member(ty, members.len()).map(|member| members.push(member)))?;
        if packed {
            self.expect(b'>')?;
        }
        let wanted = self.module.types.member_count(ty);
        if members.len() as u64 != wanted {
            return fail(self.since(span), format!("'{}' has {wanted} members, not {}", self.show(ty), members.len()));
        }
        Ok(self.pool().members(ty, members))
    }

    fn expression(&mut self, ty: Type) -> Parsed<Value> {
        let keyword = self.advance();
        let flags = self.flags();
        if self.eat_word("inrange") {
            self.parenthesised()?;
        }
        self.expect(b'(')?;
        let op = match instructions::simple_opcode(keyword.text) {
            Some(op) => op,
            None => {
                let source = self.sized_type()?;
                self.expect(b',')?;
                Opcode::GetElementPtr(source)
            }
        };
        let (mut operands, mut types, mut result) = (Vec::new(), Vec::new(), ty);
        self.list(b')', &mut |parser| {
            parser.eat_word("inrange");
            let (ty, value) = parser.typed_constant()?;
            operands.push(value);
            types.push(ty);
            if op.is_cast() {
                parser.expect_word("to")?;
                result = parser.ty()?;
            }
            Ok(())
        })?;
        let inst = Inst::new(op, ty, &operands);
        if result != ty {
            return fail(self.since(keyword.span), format!("this expression must have the type '{}'", self.show(ty)));
        }
        if let Err(message) = verify::check_types(&self.module.types, &inst, &types) {
            return fail(self.since(keyword.span), message);
        }
        let is_identity = match op {
            Opcode::BitCast | Opcode::GetElementPtr(_) => {
                types[0] == ty && operands[1..].iter().all(|index| index.is_zero())
            }
            _ => false,
        };
        Ok(match operands[0] {
            operand if is_identity => operand,
            Value::Int(_, bits) if op == Opcode::BitCast && ty.is_float() && !ty.is_vector() => {
                Value::Float(ty.element().unwrap_or(Scalar::Float), bits)
            }
            Value::Float(_, bits) if op == Opcode::BitCast && ty.is_int() && !ty.is_vector() => {
                Value::int(ty.bits(), bits as i64)
            }
            _ => self.pool().intern(ty, ConstantKind::Expr { op, flags, operands }),
        })
    }
}
