//! Evaluates the postfix formulas of `formulas.txt` into instructions.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::types::{Scalar, Type};
use super::{Translator, Value};
use crate::Result;

pub fn named(name: &str) -> Option<&'static str> {
    static FORMULAS: OnceLock<FxHashMap<&str, &str>> = OnceLock::new();
    let read = || {
        include_str!("formulas.txt")
            .lines()
            .filter(|line| !line.starts_with(';'))
            .filter_map(|line| line.split_once(": "))
            .collect()
    };
    FORMULAS.get_or_init(read).get(name).copied()
}

impl Translator<'_> {
    pub(super) fn cast(&mut self, cast: &str, value: &Value, to: Type) -> Value {
        self.emit(to, format!("{cast} {} to {}", self.typed(value), self.spell(to)))
    }

    /// Makes a number as wide as `to`. `extension` is the cast that widens it.
    pub(super) fn resize(&mut self, value: Value, to: Type, extension: &str) -> Value {
        match value.ty.bits().cmp(&to.bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Less => self.cast(extension, &value, to),
            std::cmp::Ordering::Greater => self.cast(if to.is_float() { "fptrunc" } else { "trunc" }, &value, to),
        }
    }

    pub(super) fn lanes_of(&mut self, value: &Value) -> Vec<Value> {
        let lane = |lane| self.emit(value.ty.element(), format!("extractelement {}, i32 {lane}", self.typed(value)));
        if value.ty.lanes == 0 { vec![value.clone()] } else { (0..value.ty.lanes).map(lane).collect() }
    }

    pub(super) fn gather(&mut self, ty: Type, lanes: &[Value]) -> Value {
        let insert = |vector: Value, (index, lane)| {
            self.emit(ty, format!("insertelement {}, {}, i32 {index}", self.typed(&vector), self.typed(lane)))
        };
        lanes.iter().enumerate().fold(Value::new(ty, "poison"), insert)
    }

    pub(super) fn shuffle(&mut self, first: &Value, second: &Value, picks: &[u32]) -> Value {
        let pick = |&pick: &u32| if pick == u32::MAX { "i32 poison".into() } else { format!("i32 {pick}") };
        let (ty, mask) =
            (Type { lanes: picks.len() as u32, ..first.ty }, picks.iter().map(pick).collect::<Vec<_>>().join(", "));
        self.emit(
            ty,
            format!("shufflevector {}, {}, <{} x i32> <{mask}>", self.typed(first), self.typed(second), picks.len()),
        )
    }

    fn binary(&mut self, operation: &str, first: Value, mut second: Value) -> Value {
        if matches!(operation, "shl" | "lshr" | "ashr") {
            second = self.resize(second, first.ty, "zext");
        }
        let (ty, operation) = match operation.split_once('.') {
            Some((comparison, predicate)) => (first.ty.with(Scalar::Int(1)), format!("{comparison} {predicate}")),
            None => (first.ty, operation.into()),
        };
        self.emit(ty, format!("{operation} {}, {}", self.typed(&first), second.text))
    }

    fn intrinsic(&mut self, name: &str, mut arguments: Vec<Value>) -> Value {
        let ty = arguments[0].ty;
        // Only the device library has these for doubles.
        if ty.scalar == Scalar::Float(64) && (name.starts_with("exp") || name.starts_with("log")) {
            return self.library_call(name, &arguments, ty);
        }
        let exponent =
            arguments.get(1).filter(|_| name == "ldexp").map(|exponent| format!(".{}", exponent.ty.mangled()));
        arguments.extend(matches!(name, "abs" | "ctlz" | "cttz").then(|| Value::new(Type::BOOL, "false")));
        self.call(ty, &format!("llvm.{name}.{}{}", ty.mangled(), exponent.unwrap_or_default()), &arguments)
    }

    /// Calls ROCm's device library, lane by lane.
    pub(super) fn library_call(&mut self, name: &str, arguments: &[Value], ty: Type) -> Value {
        let name = format!("__ocml_{name}_{}", arguments.first().map_or(ty, |first| first.ty).element().mangled());
        let lanes: Vec<Vec<Value>> = arguments.iter().map(|argument| self.lanes_of(argument)).collect();
        let call = |lane: usize| {
            self.call(
                ty.element(),
                &name,
                &lanes.iter().map(|lanes| lanes[lane.min(lanes.len() - 1)].clone()).collect::<Vec<_>>(),
            )
        };
        let mut results: Vec<Value> = (0..ty.lanes.max(1) as usize).map(call).collect();
        if ty.lanes == 0 { results.remove(0) } else { self.gather(ty, &results) }
    }

    /// Clamps an integer into the range of `to`, and resizes it.
    fn saturate(&mut self, mut value: Value, to: Type, is_from_signed: bool, is_to_signed: bool) -> Value {
        let size = to.bits() - u32::from(is_to_signed);
        if size + u32::from(is_from_signed) < value.ty.bits() {
            let highest = self.splat_constant(value.ty, &((1_i128 << size) - 1).to_string());
            value = self.intrinsic(if is_from_signed { "smin" } else { "umin" }, vec![value, highest]);
            if is_from_signed {
                let lowest = self.splat_constant(value.ty, &(-1_i128 << size).to_string());
                value = self.intrinsic("smax", vec![value, lowest]);
            }
        }
        self.resize(value, to, if is_from_signed { "sext" } else { "zext" })
    }

    fn literal(&mut self, word: &str, ty: Type) -> Value {
        let by_width = |texts: [&'static str; 3]| texts[ty.bits().clamp(16, 64).ilog2() as usize - 4].to_owned();
        let text = match word {
            "bits" => ty.bits().to_string(),
            "inf" => by_width(["0xH7C00", "0x7FF0000000000000", "0x7FF0000000000000"]),
            "almost-one" => by_width(["0xH3BFF", "0x3FEFFFFFE0000000", "0x3FEFFFFFFFFFFFFF"]),
            "degrees" => by_width(["0xH5329", "0x404CA5DC20000000", "0x404CA5DC1A63C1F8"]),
            _ => word.into(),
        };
        self.splat_constant(ty, &text)
    }

    fn unary(&mut self, word: &str, value: Value, first: Type, result: Type) -> std::result::Result<Value, Value> {
        let (ty, truth) = (value.ty, value.ty.with(Scalar::Int(1)));
        Ok(match word {
            "fneg" => self.emit(ty, format!("fneg {}", self.typed(&value))),
            "normal" => {
                self.call(truth, &format!("llvm.is.fpclass.{}", ty.mangled()), &[value, Value::new(Type::I32, "264")])
            }
            "spread" if ty.lanes == 0 && first.lanes > 0 => {
                self.gather(first.with(ty.scalar), &vec![value; first.lanes as usize])
            }
            "bits" if ty.is_float() => self.cast("bitcast", &value, ty.with(Scalar::Int(ty.bits()))),
            ">bitcast" if result.is_float() => self.cast("bitcast", &value, result),
            "spread" | "bits" | ">bitcast" => value,
            "turn" => self.shuffle(&value, &value, &[1, 2, 0, 3][..ty.lanes.clamp(3, 4) as usize]),
            // A vector chooses by each lane's top bit, a scalar by any bit.
            "chooses" => {
                self.binary(if ty.lanes == 0 { "icmp.ne" } else { "icmp.slt" }, value, self.splat_constant(ty, "0"))
            }
            ">ssat" => self.saturate(value, result, true, true),
            ">usat" => self.saturate(value, result, false, false),
            ">ussat" => self.saturate(value, result, false, true),
            ">zext" | ">sext" | ">fpext" => self.resize(value, result, &word[1..]),
            _ if word.starts_with('>') => self.cast(&word[1..], &value, result),
            _ if word.starts_with('+') => self.cast(&word[1..], &value, ty.with(Scalar::Int(2 * ty.bits()))),
            _ if word.starts_with("all.") => {
                let lanes = self.lanes_of(&value);
                lanes.into_iter().reduce(|sum, lane| self.binary(&word[4..], sum, lane)).unwrap_or(value)
            }
            _ => return Err(value),
        })
    }

    pub(super) fn evaluate(&mut self, formula: &str, operands: &[Value], result: Type) -> Result<Value> {
        let too_few = self.at.invalid(format!("{} has too few operands", self.at.name()));
        self.evaluate_words(formula, operands, result).map_or(too_few, Ok)
    }

    fn evaluate_words(&mut self, formula: &str, operands: &[Value], result: Type) -> Option<Value> {
        let (mut stack, first) = (Vec::<Value>::new(), operands.first()?.ty);
        for word in formula.split(' ') {
            let value = match (word.split_at(1), word.split_once('/')) {
                (("$", index), _) => operands.get(index.parse::<usize>().ok()?)?.clone(),
                (("#", number), _) => self.literal(number, first),
                (_, Some((name, count))) => {
                    let arguments = stack.split_off(stack.len().checked_sub(count.parse().ok()?)?);
                    self.intrinsic(name, arguments)
                }
                _ if word == "dup" => stack.last()?.clone(),
                _ if word == "swap" => stack.remove(stack.len().checked_sub(2)?),
                _ if word == "select" => {
                    let values = stack.split_off(stack.len().checked_sub(3)?);
                    self.emit(values[1].ty, format!("select {}", self.list(&values)))
                }
                _ => match self.unary(word, stack.pop()?, first, result) {
                    Ok(value) => value,
                    Err(second) => self.binary(word, stack.pop()?, second),
                },
            };
            stack.push(value);
        }
        stack.pop()
    }
}
