//! Functions, blocks, branches and calls.

use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, FunctionParameterAttribute, Op};

use super::globals::Kernel;
use super::predicates::Edges;
use super::types::{PRIVATE, Scalar, Type};
use super::{Lines, Translator, Value, unique_name};
use crate::Result;
use crate::module::Id;
use crate::validate::{Function, result_index};

impl<'a> Translator<'a> {
    fn local_name(&mut self, id: Id) -> String {
        unique_name(&mut self.local_names, '%', self.debug_names.get(&id).map(String::as_str), id)
    }

    fn has_attribute(&self, id: Id, attribute: FunctionParameterAttribute) -> bool {
        self.all_decorations(id, Decoration::FuncParamAttr).any(|words| words == [attribute as u32])
    }

    /// A parameter's type with its attributes, which a call must repeat.
    fn parameter_type(&self, id: Id, ty: Type) -> Result<String> {
        let mut text = self.spell(ty);
        let attributes = [
            (FunctionParameterAttribute::Zext, " zeroext"),
            (FunctionParameterAttribute::Sext, " signext"),
            (FunctionParameterAttribute::NoAlias, " noalias"),
        ];
        text.extend(
            attributes.into_iter().filter(|attribute| self.has_attribute(id, attribute.0)).map(|attribute| attribute.1),
        );
        if self.has_attribute(id, FunctionParameterAttribute::ByVal) {
            text += &format!(" byval({})", self.spell(self.pointee(ty)?));
        }
        Ok(text)
    }

    pub(super) fn function(&mut self, function: &'a Function<'a>, kernel: Option<&Kernel>) -> Result<Lines> {
        let (head, id) = (function.head, function.id());
        self.at = head;
        self.local_names.clear();
        (self.lines, self.temporaries) = (Vec::new(), 0);
        let (result, name) = (self.spell(self.result_type()?), self.values[&id].text.clone());
        let mut parameters = Vec::new();
        for &parameter in &function.parameters {
            self.at = parameter;
            let (id, ty) = (parameter.words[1], self.result_type()?);
            let mut value = Value::new(ty, self.local_name(id));
            if function.blocks.is_empty() {
                parameters.push(self.parameter_type(id, ty)?);
            } else if kernel.is_some() && self.has_attribute(id, FunctionParameterAttribute::ByVal) {
                // A kernel gets a structure among its arguments, and makes its own copy.
                let passed = Value::new(self.pointee(ty)?, value.text);
                parameters.push(self.typed(&passed));
                value = self.emit(ty, format!("alloca {}, addrspace({PRIVATE})", self.spell(passed.ty)));
                self.statement(format!("store {}, {}", self.typed(&passed), self.typed(&value)));
            } else {
                parameters.push(format!("{} {}", self.parameter_type(id, ty)?, value.text));
            }
            self.values.insert(id, value);
        }
        let signature = format!("{result} {name}({})", parameters.join(", "));
        if function.blocks.is_empty() {
            return Ok(vec![(head.line, format!("declare {signature}"))]);
        }
        let control = FunctionControl::from_bits_truncate(head.word(2)?);
        let mut attributes = String::from(if control.contains(FunctionControl::DONT_INLINE) {
            " convergent noinline"
        } else {
            " convergent"
        });
        attributes.extend(
            kernel
                .and_then(|kernel| kernel.group_size)
                .map(|size| format!(" \"amdgpu-flat-work-group-size\"=\"{size},{size}\"")),
        );
        let kind = if kernel.is_some() { "amdgpu_kernel " } else { self.linkage_keyword(id) };
        let body = self.blocks(function)?;
        Ok([(head.line, format!("define {kind}{signature}{attributes} {{"))]
            .into_iter()
            .chain(body)
            .chain([(head.line, "}".into())])
            .collect())
    }

    fn blocks(&mut self, function: &'a Function<'a>) -> Result<Lines> {
        let (mut prologue, edges) = (std::mem::take(&mut self.lines), self.live_edges(function)?);
        let live = || function.blocks.iter().filter(|block| edges.contains_key(&block.label));
        let labels: FxHashMap<Id, String> = live().map(|block| (block.label, self.local_name(block.label))).collect();
        let (whole_builtins, mut phis) = (self.builtins_used_whole(function), Vec::new());
        for block in live() {
            self.lines.push((block.insts[0].line, format!("{}:", &labels[&block.label][1..])));
            self.lines.append(&mut prologue);
            for &inst in &block.insts {
                self.at = inst;
                let Some(id) = result_index(inst.op).map(|index| inst.words[index]) else {
                    self.action(&labels)?;
                    continue;
                };
                let first_line = self.lines.len();
                let value = match self.numbers.get(&id).copied() {
                    Some(truth) => Some(self.define_number(Type::BOOL, truth)?),
                    None if inst.op == Op::Phi => {
                        phis.push((self.lines.len(), inst, block.label));
                        let ty = self.result_type()?;
                        Some(self.emit(ty, String::new()))
                    }
                    None if self.follows_builtin(whole_builtins.contains(&id))? => None,
                    None => self.operation()?,
                };
                let Some(mut value) = value else { continue };
                // The last instruction takes the name of the result.
                let definition = format!("  {} = ", value.text);
                if let Some(rest) =
                    self.lines[first_line..].last().and_then(|last| last.1.strip_prefix(&definition)).map(String::from)
                {
                    value.text = self.local_name(id);
                    self.lines.pop();
                    self.statement(format!("{} = {rest}", value.text));
                }
                self.values.insert(id, value);
            }
        }
        for (line, phi, block) in phis {
            self.at = phi;
            let text = self.phi(block, &edges, &labels)?;
            self.lines[line].1 += &text;
        }
        let defined = function.parameters.iter().chain(function.blocks.iter().flat_map(|block| &block.insts));
        defined.filter(|inst| result_index(inst.op) == Some(1)).for_each(|inst| _ = self.values.remove(&inst.words[1]));
        Ok(std::mem::take(&mut self.lines))
    }

    fn phi(&mut self, block: Id, edges: &Edges, labels: &FxHashMap<Id, String>) -> Result<String> {
        let sources: FxHashMap<Id, Id> = self.at.from(2).chunks_exact(2).map(|pair| (pair[1], pair[0])).collect();
        let mut incoming = Vec::new();
        for from in &edges[&block] {
            let Some(&value) = sources.get(from) else {
                return self.at.invalid(format!("OpPhi has no value for the block {from}"));
            };
            incoming.push(format!("[ {}, {} ]", self.value(value)?.text, labels[from]));
        }
        Ok(format!("phi {} {}", self.spell(self.result_type()?), incoming.join(", ")))
    }

    /// Translates an instruction that has no result.
    fn action(&mut self, labels: &FxHashMap<Id, String>) -> Result<()> {
        let inst = self.at;
        let label = |id: Id| {
            labels.get(&id).map_or_else(
                || inst.invalid(format!("the id {id} is not a block of this function")),
                |name| Ok(format!("label {name}")),
            )
        };
        let text = match inst.op {
            Op::Return => "ret void".into(),
            Op::ReturnValue => self.operand(0).map(|value| format!("ret {}", self.typed(&value)))?,
            Op::Unreachable => "unreachable".into(),
            Op::Branch => format!("br {}", label(inst.word(0)?)?),
            Op::BranchConditional => match self.numbers.get(&inst.word(0)?) {
                Some(&truth) => format!("br {}", label(inst.word(if truth != 0 { 1 } else { 2 })?)?),
                None => {
                    format!("br i1 {}, {}, {}", self.operand(0)?.text, label(inst.word(1)?)?, label(inst.word(2)?)?)
                }
            },
            Op::Switch => {
                let selector = self.operand(0)?;
                let (ty, shift) = (self.spell(selector.ty), 64 - selector.ty.bits());
                let case = |(number, to): (u64, Id)| {
                    Ok(format!(" {ty} {}, {}", (number << shift).cast_signed() >> shift, label(to)?))
                };
                let cases: String =
                    self.cases(inst, selector.ty.bits()).into_iter().map(case).collect::<Result<_>>()?;
                format!("switch {}, {} [{cases} ]", self.typed(&selector), label(inst.word(1)?)?)
            }
            Op::LoopMerge
            | Op::SelectionMerge
            | Op::LoopControlINTEL
            | Op::LifetimeStart
            | Op::LifetimeStop
            | Op::AssumeTrueKHR => return Ok(()),
            _ => return self.memory_action(),
        };
        self.statement(text);
        Ok(())
    }

    pub(super) fn function_call(&mut self, ty: Type) -> Result<Value> {
        let (callee, arguments) = (self.operand(2)?, self.operands(3)?);
        let function = self.functions.get(&self.at.word(2)?).map(|&index| &self.outline.functions[index]);
        let Some(function) = function.filter(|function| {
            function.parameters.len() == arguments.len() && callee.ty.scalar == Scalar::Pointer(0, 0)
        }) else {
            return self.at.invalid(format!("{} is no function of {} parameters", callee.text, arguments.len()));
        };
        let passed = function.parameters.iter().zip(&arguments);
        let passed = passed.map(|(parameter, argument)| {
            Ok(format!("{} {}", self.parameter_type(parameter.words[1], argument.ty)?, argument.text))
        });
        let text =
            format!("call {} {}({})", self.spell(ty), callee.text, passed.collect::<Result<Vec<_>>>()?.join(", "));
        Ok(self.emit(ty, text))
    }
}
