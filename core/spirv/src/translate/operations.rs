//! Instructions that compute a value.

use spirv::{Decoration, FPRoundingMode, Op, OpenclStd100Op};

use super::types::{Scalar, Type};
use super::{Translator, Value, formula};
use crate::Result;

impl Translator<'_> {
    /// `None` for debug information.
    pub(super) fn operation(&mut self) -> Result<Option<Value>> {
        let (inst, ty) = (self.at, self.result_type()?);
        if let Some(value) = self.read_builtin(ty)? {
            return Ok(Some(value));
        }
        let value = match inst.op {
            Op::Undef => Value::new(ty, "undef"),
            Op::FunctionCall => self.function_call(ty)?,
            Op::ExtInst if self.opencl_sets.contains(&inst.word(2)?) => self.opencl(ty)?,
            Op::ExtInst if ty == Type::VOID => return Ok(None),
            Op::Select if self.numbers.contains_key(&inst.word(2)?) => {
                self.operand(if self.number(2)? != 0 { 3 } else { 4 })?
            }
            // The other operand did not decide it.
            Op::LogicalAnd | Op::LogicalOr if self.predicates.contains(&inst.word(2)?) => self.operand(3)?,
            Op::LogicalAnd | Op::LogicalOr if self.predicates.contains(&inst.word(3)?) => self.operand(2)?,
            Op::ConvertFToU
            | Op::ConvertFToS
            | Op::ConvertSToF
            | Op::ConvertUToF
            | Op::UConvert
            | Op::SConvert
            | Op::FConvert => self.conversion(ty)?,
            Op::Bitcast | Op::ConvertPtrToU | Op::ConvertUToPtr | Op::PtrCastToGeneric | Op::GenericCastToPtr => {
                let value = self.operand(2)?;
                self.reinterpret(value, ty)
            }
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => self.two_results(ty)?,
            Op::CompositeExtract | Op::CompositeInsert | Op::CompositeConstruct => self.composite(ty)?,
            Op::VectorShuffle | Op::VectorExtractDynamic | Op::VectorInsertDynamic => self.vector(ty)?,
            op => match formula::named(&format!("{op:?}")) {
                Some(formula) => self.operands(2).and_then(|operands| self.evaluate(formula, &operands, ty))?,
                None => self.memory_operation(ty)?,
            },
        };
        if self.spell(value.ty) != self.spell(ty) {
            return inst.invalid(format!(
                "{} gives {}, but its result type is {}",
                inst.name(),
                self.spell(value.ty),
                self.spell(ty)
            ));
        }
        Ok(Some(Value { ty, ..value }))
    }

    /// The cast that keeps the bits or the address, unless the IR sees no difference between the types.
    pub(super) fn cast_between(&self, from: Type, to: Type) -> Option<&'static str> {
        Some(match (from.is_pointer(), to.is_pointer()) {
            _ if self.spell(from) == self.spell(to) => return None,
            (true, true) => "addrspacecast",
            (true, false) => "ptrtoint",
            (false, true) => "inttoptr",
            (false, false) => "bitcast",
        })
    }

    fn reinterpret(&mut self, value: Value, to: Type) -> Value {
        let is_vector_address = value.ty.lanes != to.lanes && value.ty.is_pointer() != to.is_pointer();
        let value = if is_vector_address { self.reinterpret(value, Type::int(64)) } else { value };
        match self.cast_between(value.ty, to) {
            Some(cast) => self.cast(cast, &value, to),
            None => value,
        }
    }

    fn conversion(&mut self, ty: Type) -> Result<Value> {
        let (inst, id, mut value) = (self.at, self.at.word(1)?, self.operand(2)?);
        let saturates = self.decoration(id, Decoration::SaturatedConversion).is_some();
        let rounding =
            self.decoration(id, Decoration::FPRoundingMode).and_then(|words| FPRoundingMode::from_u32(*words.first()?));
        let formula = match (inst.op, rounding) {
            (Op::ConvertFToU | Op::ConvertFToS, _) => {
                let rounded = match rounding {
                    Some(FPRoundingMode::RTE) => "$0 roundeven/1",
                    Some(FPRoundingMode::RTP) => "$0 ceil/1",
                    Some(FPRoundingMode::RTN) => "$0 floor/1",
                    _ => "$0",
                };
                value = self.evaluate(rounded, &[value], ty)?;
                let cast = if inst.op == Op::ConvertFToU { "fptoui" } else { "fptosi" };
                let name = format!("llvm.{cast}.sat.{}.{}", ty.mangled(), value.ty.mangled());
                return Ok(if saturates { self.call(ty, &name, &[value]) } else { self.cast(cast, &value, ty) });
            }
            (Op::UConvert, _) => {
                if saturates {
                    "$0 >usat"
                } else {
                    "$0 >zext"
                }
            }
            (Op::SConvert, _) => {
                if saturates {
                    "$0 >ssat"
                } else {
                    "$0 >sext"
                }
            }
            (_, Some(FPRoundingMode::RTZ | FPRoundingMode::RTP | FPRoundingMode::RTN)) => {
                return inst.unsupported("a conversion to floating point that does not round to nearest");
            }
            (Op::ConvertSToF, _) => "$0 >sitofp",
            (Op::ConvertUToF, _) => "$0 >uitofp",
            _ => "$0 >fpext",
        };
        self.evaluate(formula, &[value], ty)
    }

    fn two_results(&mut self, ty: Type) -> Result<Value> {
        let (operands, mut pair) = (self.operands(2)?, Value::new(ty, "poison"));
        let formulas = match self.at.op {
            Op::IAddCarry => ["$0 $1 add", "$0 $1 add $0 icmp.ult >zext"],
            Op::ISubBorrow => ["$0 $1 sub", "$0 $1 icmp.ult >zext"],
            Op::UMulExtended => ["$0 $1 mul", formula::named("u_mul_hi").unwrap_or_default()],
            _ => ["$0 $1 mul", formula::named("s_mul_hi").unwrap_or_default()],
        };
        for (formula, index) in formulas.into_iter().zip(0..) {
            let part = self.evaluate(formula, &operands, self.part(ty, 0)?)?;
            pair = self.insert(pair, &part, index);
        }
        Ok(pair)
    }

    fn extract(&mut self, whole: &Value, index: u32) -> Result<Value> {
        let (operation, index_type) =
            if whole.ty.lanes > 0 { ("extractelement", "i32 ") } else { ("extractvalue", "") };
        Ok(self.emit(
            self.part(whole.ty, index.into())?,
            format!("{operation} {}, {index_type}{index}", self.typed(whole)),
        ))
    }

    fn insert(&mut self, whole: Value, part: &Value, index: u32) -> Value {
        let (operation, index_type) = if whole.ty.lanes > 0 { ("insertelement", "i32 ") } else { ("insertvalue", "") };
        self.emit(whole.ty, format!("{operation} {}, {}, {index_type}{index}", self.typed(&whole), self.typed(part)))
    }

    fn composite(&mut self, ty: Type) -> Result<Value> {
        let inst = self.at;
        match inst.op {
            Op::CompositeExtract => {
                inst.from(3).iter().try_fold(self.operand(2)?, |whole, &index| self.extract(&whole, index))
            }
            Op::CompositeInsert => {
                let (path, mut wholes) = (inst.from(4), vec![self.operand(3)?]);
                for &index in path.iter().take(path.len().saturating_sub(1)) {
                    let part = self.extract(&wholes[wholes.len() - 1], index)?;
                    wholes.push(part);
                }
                let part = self.operand(2)?;
                Ok(wholes
                    .into_iter()
                    .zip(path)
                    .rev()
                    .fold(part, |part, (whole, &index)| self.insert(whole, &part, index)))
            }
            _ => {
                let mut parts = self.operands(2)?;
                if ty.lanes > 0 {
                    parts = parts.iter().flat_map(|part| self.lanes_of(part)).collect();
                }
                Ok(parts
                    .iter()
                    .zip(0..)
                    .fold(Value::new(ty, "poison"), |whole, (part, index)| self.insert(whole, part, index)))
            }
        }
    }

    fn vector(&mut self, ty: Type) -> Result<Value> {
        let inst = self.at;
        if inst.op != Op::VectorShuffle {
            let (operation, operands) = (
                if inst.op == Op::VectorInsertDynamic { "insertelement" } else { "extractelement" },
                self.operands(2)?,
            );
            return Ok(self.emit(ty, format!("{operation} {}", self.list(&operands))));
        }
        // The IR wants two vectors of one length.
        let [first, second] = [self.operand(2)?, self.operand(3)?];
        let (own, lanes) = (first.ty.lanes, first.ty.lanes.max(second.ty.lanes));
        let [first, second] = [first, second].map(|vector| {
            let picks: Vec<u32> = (0..lanes).map(|lane| if lane < vector.ty.lanes { lane } else { u32::MAX }).collect();
            if vector.ty.lanes == lanes { vector } else { self.shuffle(&vector, &vector, &picks) }
        });
        let picks: Vec<u32> =
            inst.from(4).iter().map(|&pick| if pick < own { pick } else { pick.saturating_add(lanes - own) }).collect();
        Ok(self.shuffle(&first, &second, &picks))
    }

    fn opencl(&mut self, ty: Type) -> Result<Value> {
        use OpenclStd100Op as Cl;
        let inst = self.at;
        let Some(function) = Cl::from_u32(inst.word(3)?) else {
            return inst.invalid(format!("OpenCL.std has no function {}", inst.word(3)?));
        };
        let name = format!("{function:?}");
        match function {
            Cl::prefetch => return Ok(Value::new(ty, "")),
            _ if name.starts_with("vload") || name.starts_with("vstore") => return self.vector_access(&name, ty),
            Cl::shuffle | Cl::shuffle2 => {
                let mut operands = self.operands(4)?;
                let Some(mask) = operands.pop().filter(|_| !operands.is_empty()) else {
                    return inst.invalid("shuffle has too few operands");
                };
                let lanes = operands[0].ty.lanes * operands.len() as u32;
                let both = self.shuffle(&operands[0], &operands[operands.len() - 1], &(0..lanes).collect::<Vec<_>>());
                let picks = self.evaluate(&format!("$0 #{} and", lanes.saturating_sub(1)), &[mask], ty)?;
                let picks = self.lanes_of(&picks);
                let pick = |pick: &Value| {
                    self.emit(ty.element(), format!("extractelement {}, {}", self.typed(&both), self.typed(pick)))
                };
                let lanes: Vec<Value> = picks.iter().map(pick).collect();
                return Ok(self.gather(ty, &lanes));
            }
            Cl::printf | Cl::nan => return inst.unsupported(format!("OpenCL's {name}")),
            _ => {}
        }
        let operands = self.operands(4)?;
        if operands.iter().any(|operand| operand.ty.is_pointer()) {
            return self.with_second_result(&name, &operands, ty);
        }
        // A quicker form may be as exact as the plain one.
        let plain =
            ["native_", "half_", "fast_"].into_iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
        match formula::named(&name).or(formula::named(plain)) {
            Some(formula) => self.evaluate(formula, &operands, ty),
            None => Ok(self.library_call(plain, &operands, ty)),
        }
    }

    /// The functions that store a second result through a pointer.
    fn with_second_result(&mut self, name: &str, operands: &[Value], ty: Type) -> Result<Value> {
        let [value, pointer] = operands else { return self.at.unsupported(format!("OpenCL's {name}")) };
        let one = std::slice::from_ref(value);
        let (first, second) = match name {
            "sincos" => (self.library_call("sin", one, ty), self.library_call("cos", one, ty)),
            "modf" => {
                let whole = self.evaluate("$0 trunc/1", one, ty)?;
                (
                    self.evaluate(
                        "$0 fabs/1 #inf fcmp.oeq #0 $0 $1 fsub select $0 copysign/2",
                        &[value.clone(), whole.clone()],
                        ty,
                    )?,
                    whole,
                )
            }
            "fract" => {
                let whole = self.evaluate("$0 floor/1", one, ty)?;
                let formula =
                    "$0 $0 fcmp.uno $0 $0 fabs/1 #inf fcmp.oeq #0 $0 $1 fsub #almost-one minnum/2 select select";
                (self.evaluate(formula, &[value.clone(), whole.clone()], ty)?, whole)
            }
            "frexp" => {
                let exponent = ty.with(Scalar::Int(32));
                let (pair, name) = (
                    format!("{{ {}, {} }}", self.spell(ty), self.spell(exponent)),
                    format!("llvm.frexp.{}.{}", ty.mangled(), exponent.mangled()),
                );
                if self.global_names.insert(name.clone()) {
                    self.declarations.push(format!("declare {pair} @{name}({})", self.spell(ty)));
                }
                let both = self.emit(ty, format!("call {pair} @{name}({})", self.typed(value))).text;
                (
                    self.emit(ty, format!("extractvalue {pair} {both}, 0")),
                    self.emit(exponent, format!("extractvalue {pair} {both}, 1")),
                )
            }
            _ => return self.at.unsupported(format!("OpenCL's {name}")),
        };
        self.statement(format!("store {}, {}", self.typed(&second), self.typed(pointer)));
        Ok(first)
    }
}
