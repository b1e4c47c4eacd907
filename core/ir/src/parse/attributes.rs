//! Attributes, their groups, and calling conventions.

use super::*;

macro_rules! spellings {
    ($word:expr => $($name:literal)*) => {
        match $word { $($name => Some($name),)* _ => None }
    };
}

fn attribute_name(word: &str) -> Option<&'static str> {
    spellings! { word =>
        "align" "alignstack" "allocalign" "allockind" "allocptr" "allocsize" "alwaysinline" "argmemonly" "builtin"
        "byref" "byval" "captures" "cold" "convergent" "coro_elide_safe" "coro_only_destroy_when_complete"
        "dead_on_return" "dead_on_unwind" "denormal_fpenv" "dereferenceable" "dereferenceable_or_null"
        "disable_sanitizer_instrumentation" "elementtype" "fn_ret_thunk_extern" "hot" "hybrid_patchable" "immarg"
        "inaccessiblemem_or_argmemonly" "inaccessiblememonly" "inalloca" "initializes" "inlinehint" "inreg"
        "jumptable" "memory" "minsize" "mustprogress" "naked" "nest" "noalias" "nobuiltin" "nocallback" "nocapture"
        "nocf_check" "nocreateundeforpoison" "nodivergencesource" "noduplicate" "noext" "nofpclass" "nofree"
        "noimplicitfloat" "noinline" "nomerge" "nonlazybind" "nonnull" "nooutline" "noprofile" "norecurse" "noredzone"
        "noreturn" "nosanitize_bounds" "nosanitize_coverage" "nosync" "noundef" "nounwind" "null_pointer_is_valid"
        "optdebug" "optforfuzzing" "optnone" "optsize" "preallocated" "presplitcoroutine" "range" "readnone"
        "readonly" "returned" "returns_twice" "safestack" "sanitize_address" "sanitize_alloc_token"
        "sanitize_hwaddress" "sanitize_memory" "sanitize_memtag" "sanitize_numerical_stability" "sanitize_realtime"
        "sanitize_realtime_blocking" "sanitize_thread" "sanitize_type" "shadowcallstack" "signext" "skipprofile"
        "speculatable" "speculative_load_hardening" "sret" "ssp" "sspreq" "sspstrong" "strictfp" "swiftasync"
        "swifterror" "swiftself" "uwtable" "vscale_range" "willreturn" "writable" "writeonly" "zeroext"
    }
}

impl Parser<'_> {
    pub(super) fn attributes(&mut self) -> Parsed<Attributes> {
        let mut list = Vec::new();
        loop {
            match self.token.kind {
                Kind::Word => {
                    let Some(name) = attribute_name(self.token.text) else { break };
                    self.advance();
                    list.push(Attribute { name: name.into(), value: self.attribute_value(name)? });
                }
                Kind::String => {
                    let name = self.string()?;
                    let value = if self.eat(b'=') { self.string()? } else { Text::default() };
                    list.push(Attribute { name, value: AttributeValue::Quoted(value) });
                }
                Kind::Hash if !self.token.text.starts_with("dbg_") => {
                    // As in LLVM, a group that is never defined is empty.
                    let number = self.advance().text;
                    let group = self.attribute_groups.get(number).cloned().unwrap_or_default();
                    if list.is_empty() && !self.attribute_follows() {
                        return Ok(group);
                    }
                    list.extend(group.iter().cloned());
                }
                _ => break,
            }
        }
        Ok(list.into())
    }

    fn attribute_follows(&self) -> bool {
        matches!(self.token.kind, Kind::String | Kind::Hash) || attribute_name(self.word()).is_some()
    }

    fn attribute_value(&mut self, name: &str) -> Parsed<AttributeValue> {
        if matches!(name, "align" | "alignstack") && !self.at(b'(') {
            self.eat(b'=');
            return Ok(AttributeValue::Int(self.alignment()?));
        }
        if !self.at(b'(') {
            return Ok(AttributeValue::None);
        }
        let read: fn(&mut Self) -> Parsed<AttributeValue> = match name {
            "align" | "alignstack" => |parser| parser.alignment().map(AttributeValue::Int),
            "dereferenceable" | "dereferenceable_or_null" => |parser| parser.number().map(AttributeValue::Int),
            "byref" | "byval" | "sret" | "elementtype" | "inalloca" | "preallocated" => {
                |parser| parser.sized_type().map(AttributeValue::Type)
            }
            "range" => |parser| {
                let ty = parser.ty()?;
                let start = parser.integer_literal()? as u64 & low_bits(ty.bits());
                parser.expect(b',')?;
                Ok(AttributeValue::Range(ty, start, parser.integer_literal()? as u64 & low_bits(ty.bits())))
            },
            _ => return Ok(AttributeValue::Arguments(Text::new(self.parenthesised()?))),
        };
        self.advance();
        let value = read(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    /// `#0 = { ... }`
    pub(super) fn attribute_group(&mut self) -> Parsed<()> {
        let number = self.take(Kind::Hash, "a group such as '#0'")?.text;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut attributes = self.attributes()?;
        if !self.eat(b'}') {
            return self.expected("an attribute or '}'");
        }
        if let Some(earlier) = self.attribute_groups.get(number) {
            attributes = earlier.iter().chain(attributes.iter()).cloned().collect::<Vec<_>>().into();
        }
        self.attribute_groups.insert(number, attributes);
        Ok(())
    }

    pub(super) fn convention(&mut self) -> Parsed<CallingConvention> {
        use CallingConvention::*;
        let span = self.token.span;
        let number = match self.word().strip_prefix("cc").map(str::parse::<u64>) {
            _ if self.eat_word("cc") => self.number()?,
            Some(Ok(number)) => {
                self.advance();
                number
            }
            _ => return Ok(self.eat_keyword(CallingConvention::from_keyword).unwrap_or_default()),
        };
        Ok(match number {
            0 => C,
            8 => Fast,
            9 => Cold,
            75 => SpirFunction,
            76 => SpirKernel,
            87 => Vertex,
            88 => Geometry,
            89 => Pixel,
            90 => Compute,
            91 => Kernel,
            93 => Hull,
            95 => Local,
            96 => Export,
            100 => Gfx,
            _ => return fail(self.since(span), "this calling convention is not one of AMDGPU's"),
        })
    }
}
