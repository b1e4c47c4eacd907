//! The syntax of each instruction. Whether its types fit is the verifier's question.

use super::*;

/// Binary operations and casts.
pub fn simple_opcode(word: &str) -> Option<Opcode> {
    if word == "ptrtoaddr" { Some(Opcode::PtrToInt) } else { Opcode::from_keyword(word) }
}

impl Parser<'_> {
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = self.eat_keyword(Flags::from_keyword) {
            flags |= flag;
        }
        flags
    }

    /// Reads `count` typed operands, and returns the types of the first two.
    fn operands(&mut self, inst: &mut Inst, count: usize) -> Parsed<[Type; 2]> {
        let mut types = [Type::Void; 3];
        for (index, slot) in types.iter_mut().enumerate().take(count) {
            if index > 0 {
                self.expect(b',')?;
            }
            let (ty, value) = self.typed_value()?;
            inst.operands.push(value);
            *slot = ty;
        }
        Ok([types[0], types[1]])
    }

    /// `type a, b`
    fn operand_pair(&mut self, inst: &mut Inst) -> Parsed<Type> {
        let [ty, _] = self.operands(inst, 1)?;
        self.expect(b',')?;
        inst.operands.push(self.value(ty)?);
        Ok(ty)
    }

    /// Takes a comma, unless metadata follows it.
    fn continues(&mut self) -> bool {
        self.at(b',') && self.peek().kind != Kind::MetadataName && self.eat(b',')
    }

    fn label(&mut self, inst: &mut Inst) -> Parsed<()> {
        self.expect_word("label")?;
        inst.blocks.push(self.block()?);
        Ok(())
    }

    pub(super) fn instruction(&mut self) -> Parsed<Inst> {
        let keyword = self.take(Kind::Word, "an instruction")?;
        let mut inst = Inst::new(Opcode::Unreachable, Type::Void, &[]);
        if keyword.text != "br" && keyword.text != "ret" {
            inst.flags = self.flags();
        }
        (inst.op, inst.ty) = match keyword.text {
            "call" => return self.call(inst),
            "tail" | "musttail" | "notail" => {
                self.expect_word("call")?;
                inst.flags = self.flags()
                    | match keyword.text {
                        "tail" => Flags::TAIL,
                        "musttail" => Flags::MUST_TAIL,
                        _ => Flags::NO_TAIL,
                    };
                return self.call(inst);
            }
            "ret" | "br" | "switch" | "unreachable" => (self.terminator(keyword.text, &mut inst)?, Type::Void),
            "load" | "store" | "fence" | "cmpxchg" | "atomicrmw" => self.memory_access(keyword.text, &mut inst)?,
            "getelementptr" => self.element_pointer(&mut inst)?,
            "alloca" => self.alloca(&mut inst)?,
            "phi" => (Opcode::Phi, self.phi(&mut inst)?),
            "icmp" | "fcmp" => {
                let op = match keyword.text {
                    "icmp" => Opcode::ICmp(self.keyword(IntPredicate::from_keyword, "a predicate such as 'eq'")?),
                    _ => Opcode::FCmp(self.keyword(FloatPredicate::from_keyword, "a predicate such as 'oeq'")?),
                };
                (op, self.operand_pair(&mut inst)?.with_element(Scalar::Int(1)))
            }
            "select" => (Opcode::Select, self.operands(&mut inst, 3)?[1]),
            "fneg" => (Opcode::FNeg, self.operands(&mut inst, 1)?[0]),
            "freeze" => (Opcode::Freeze, self.operands(&mut inst, 1)?[0]),
            "extractelement" => (Opcode::ExtractElement, self.operands(&mut inst, 2)?[0].scalar_type()),
            "insertelement" => (Opcode::InsertElement, self.operands(&mut inst, 3)?[0]),
            "shufflevector" => (Opcode::ShuffleVector, self.shuffle(&mut inst)?),
            "extractvalue" => {
                let [ty, _] = self.operands(&mut inst, 1)?;
                self.path(&mut inst)?;
                (Opcode::ExtractValue, self.module.types.member_at(ty, inst.indices()).unwrap_or(Type::Token))
            }
            "insertvalue" => {
                let [ty, _] = self.operands(&mut inst, 2)?;
                self.path(&mut inst)?;
                (Opcode::InsertValue, ty)
            }
            "va_arg" => {
                self.operands(&mut inst, 1)?;
                self.expect(b',')?;
                (Opcode::VaArg, self.sized_type()?)
            }
            word @ ("invoke" | "resume" | "landingpad" | "catchswitch" | "catchpad" | "catchret" | "cleanuppad"
            | "cleanupret" | "indirectbr" | "callbr") => {
                return fail(keyword.span, format!("'{word}' is not supported on AMDGPU"));
            }
            word => match simple_opcode(word) {
                Some(op) if op.is_cast() => {
                    self.operands(&mut inst, 1)?;
                    self.expect_word("to")?;
                    (op, self.sized_type()?)
                }
                Some(op) => (op, self.operand_pair(&mut inst)?),
                None => return fail(keyword.span, format!("'{word}' is not an instruction")),
            },
        };
        Ok(inst)
    }

    fn terminator(&mut self, keyword: &str, inst: &mut Inst) -> Parsed<Opcode> {
        match keyword {
            "ret" => {
                let ty = self.ty()?;
                if ty != Type::Void {
                    inst.operands.push(self.value(ty)?);
                }
                Ok(Opcode::Ret)
            }
            "br" => {
                if self.word() != "label" {
                    self.operands(inst, 1)?;
                    self.expect(b',')?;
                    self.label(inst)?;
                    self.expect(b',')?;
                }
                self.label(inst).map(|()| Opcode::Br)
            }
            "switch" => {
                let mut is_first = true;
                while is_first || !self.eat(b']') {
                    self.operands(inst, 1)?;
                    self.expect(b',')?;
                    self.label(inst)?;
                    if std::mem::take(&mut is_first) {
                        self.expect(b'[')?;
                    }
                }
                Ok(Opcode::Switch)
            }
            _ => Ok(Opcode::Unreachable),
        }
    }

    fn phi(&mut self, inst: &mut Inst) -> Parsed<Type> {
        let ty = self.sized_type()?;
        while self.eat(b'[') {
            inst.operands.push(self.value(ty)?);
            self.expect(b',')?;
            inst.blocks.push(self.block()?);
            self.expect(b']')?;
            if !self.continues() {
                break;
            }
        }
        Ok(ty)
    }

    fn shuffle(&mut self, inst: &mut Inst) -> Parsed<Type> {
        let [ty, _] = self.operands(inst, 2)?;
        self.expect(b',')?;
        let span = self.token.span;
        let (mask_type, mask) = self.typed_value()?;
        let lane = |index| match self.function.constants.member(mask, index as usize, Type::I32)? {
            Value::Int(32, lane) => i32::try_from(lane).ok(),
            lane => lane.is_undefined().then_some(-1),
        };
        match (ty, mask_type, (0..mask_type.lanes()).map(lane).collect()) {
            (Type::Vector(element, _), Type::Vector(Scalar::Int(32), lanes), Some(indices)) => {
                inst.detail_mut().indices = indices;
                Ok(Type::Vector(element, lanes))
            }
            _ => fail(self.since(span), "a shuffle takes two vectors and a constant vector of i32"),
        }
    }

    fn path(&mut self, inst: &mut Inst) -> Parsed<()> {
        while self.continues() {
            let index = self.number()?.min(i32::MAX as u64) as i32;
            inst.detail_mut().indices.push(index);
        }
        Ok(())
    }

    /// `type, ptr %p`, or the old `type* %p`. Returns the two types.
    fn pointee_and_pointer(&mut self, inst: &mut Inst) -> Parsed<(Type, Type)> {
        let first = self.sized_type()?;
        if self.outline.typed_pointers && !self.at(b',') && first.address_space().is_some() {
            let pointee = self.pointee;
            inst.operands.push(self.value(first)?);
            return Ok((pointee, first));
        }
        self.expect(b',')?;
        Ok((first, self.operands(inst, 1)?[0]))
    }

    fn element_pointer(&mut self, inst: &mut Inst) -> Parsed<(Opcode, Type)> {
        let (source, mut result) = self.pointee_and_pointer(inst)?;
        while self.continues() {
            if let ([Type::Vector(_, lanes), _], Type::Scalar(pointer)) = (self.operands(inst, 1)?, result) {
                result = Type::Vector(pointer, lanes);
            }
        }
        Ok((Opcode::GetElementPtr(source), result))
    }

    fn alloca(&mut self, inst: &mut Inst) -> Parsed<(Opcode, Type)> {
        let _ = self.eat_word("inalloca") || self.eat_word("swifterror");
        let ty = self.sized_type()?;
        let (mut align, mut space, mut count) = (self.module.types.align(ty), 0, Value::i32(1));
        while self.continues() {
            match self.word() {
                "addrspace" => space = self.address_space()?,
                _ if self.eat_word("align") => align = self.alignment()?,
                _ => count = self.typed_value()?.1,
            }
        }
        inst.operands.push(count);
        inst.access = Access::aligned(align);
        Ok((Opcode::Alloca(ty), Type::ptr(space)))
    }

    fn scope_and_ordering(&mut self, access: &mut Access) -> Parsed<()> {
        if self.eat_word("syncscope") {
            self.expect(b'(')?;
            let name = self.take(Kind::String, "a quoted scope")?;
            let base = name.text.strip_suffix("one-as").map(|base| base.trim_end_matches('-'));
            let Some(scope) = Scope::from_keyword(base.unwrap_or(name.text)) else {
                return fail(name.span, format!("'{}' is not one of AMDGPU's synchronisation scopes", name.text));
            };
            (access.scope, access.one_address_space) = (scope, base.is_some());
            self.expect(b')')?;
        } else if self.eat_word("singlethread") {
            access.scope = Scope::SingleThread;
        }
        access.ordering = self.keyword(Ordering::from_keyword, "an ordering such as 'monotonic'")?;
        Ok(())
    }

    fn memory_access(&mut self, keyword: &str, inst: &mut Inst) -> Parsed<(Opcode, Type)> {
        let is_plain = matches!(keyword, "load" | "store");
        let is_atomic = !is_plain || self.eat_word("atomic");
        inst.flags |= self.flags();
        let (op, accessed, result) = match keyword {
            "load" => self.pointee_and_pointer(inst).map(|(ty, _)| (Opcode::Load, ty, ty))?,
            "store" => (Opcode::Store, self.operands(inst, 2)?[0], Type::Void),
            "cmpxchg" => {
                let [_, ty] = self.operands(inst, 3)?;
                (Opcode::CmpXchg, ty, self.module.types.structure(Text::default(), vec![ty, Type::I1], false))
            }
            "atomicrmw" => {
                let operation = self.keyword(RmwOp::from_keyword, "an atomic operation such as 'add'")?;
                let [_, ty] = self.operands(inst, 2)?;
                (Opcode::AtomicRmw(operation), ty, ty)
            }
            _ => (Opcode::Fence, Type::I8, Type::Void),
        };
        let types = &self.module.types;
        inst.access = Access::aligned(if is_atomic {
            types.store_size(accessed).next_power_of_two()
        } else {
            types.align(accessed)
        });
        if is_atomic {
            self.scope_and_ordering(&mut inst.access)?;
        }
        if op == Opcode::CmpXchg {
            inst.access.failure_ordering = self.keyword(Ordering::from_keyword, "the ordering on failure")?;
        }
        if self.continues() {
            self.expect_word("align")?;
            inst.access.align_log2 = self.alignment()?.trailing_zeros() as u8;
        }
        Ok((op, result))
    }

    fn inline_asm(&mut self) -> Parsed<InlineAsm> {
        let side_effects = self.eat_word("sideeffect");
        while matches!(self.word(), "alignstack" | "inteldialect" | "unwind") {
            self.advance();
        }
        let text = self.string()?;
        self.expect(b',')?;
        Ok(InlineAsm { text, constraints: self.string()?, side_effects })
    }

    fn call(&mut self, mut inst: Inst) -> Parsed<Inst> {
        let (convention, return_attributes) = (self.convention()?, self.attributes()?);
        let mut detail = Box::new(Detail { convention, return_attributes, ..Detail::default() });
        let space = self.address_space()?;
        self.parameters = "";
        inst.ty = self.ty()?;
        detail.fixed_arguments = self.parameters.trim_end().strip_suffix("...").map(count_outer_commas);
        let mut callee = None;
        if self.token.kind == Kind::Global && self.token.text.starts_with("llvm.") {
            let name = &self.advance().text["llvm.".len()..];
            let parts = self.intrinsics.entry(name).or_insert_with(|| {
                let (base, suffix) = intrinsic::split_name(name);
                (Text::new(base), Text::new(suffix), intrinsic::effects_of(base))
            });
            (inst.op, (detail.intrinsic, detail.suffix, detail.effects)) = (Opcode::Intrinsic, parts.clone());
        } else if self.eat_word("asm") {
            (inst.op, detail.asm) = (Opcode::InlineAsm, Some(Box::new(self.inline_asm()?)));
        } else {
            (inst.op, callee) = (Opcode::Call, Some(self.value(Type::ptr(space))?));
        }
        self.expect(b'(')?;
        self.list(b')', &mut |parser| {
            let ty = parser.ty()?;
            let pointee = parser.pointee;
            let attributes = upgrade::parameter_attributes(parser.attributes()?, pointee, convention);
            if !attributes.is_empty() {
                detail.argument_attributes.resize(inst.operands.len(), Attributes::default());
                detail.argument_attributes.push(attributes);
            }
            parser.value(ty).map(|value| inst.operands.push(value))
        })?;
        if !detail.argument_attributes.is_empty() {
            detail.argument_attributes.resize(inst.operands.len(), Attributes::default());
        }
        inst.operands.extend(callee);
        detail.attributes = self.attributes()?;
        if self.eat(b'[') {
            // Operand bundles only restrict optimisations that are not made here.
            self.list(b']', &mut |parser| parser.string().and_then(|_| parser.parenthesised()).map(drop))?;
        }
        inst.detail = Some(detail);
        Ok(inst)
    }
}

fn count_outer_commas(types: &str) -> u32 {
    let mut depth = 0;
    let is_outer = |byte: &u8| {
        depth += i32::from(b"([{<".contains(byte)) - i32::from(b")]}>".contains(byte));
        *byte == b',' && depth == 0
    };
    types.bytes().filter(is_outer).count() as u32
}
