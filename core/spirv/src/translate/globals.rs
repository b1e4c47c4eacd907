//! The module's own level: names, decorations, variables, and which functions to keep.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, LinkageType, Op, StorageClass};

use super::types::{Scalar, Type};
use super::{Device, Lines, Translator, Value, unique_name};
use crate::Result;
use crate::module::{Id, Inst};
use crate::text::OPENCL;

const DATA_LAYOUT: &str = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

#[derive(Default)]
pub struct Kernel {
    name: String,
    pub group_size: Option<u32>,
}

impl<'a> Translator<'a> {
    /// Reads the sections before the types, and returns the kernels by their functions.
    fn preamble(&mut self) -> Result<FxHashMap<Id, Kernel>> {
        let mut kernels = FxHashMap::<Id, Kernel>::default();
        for &inst in &self.outline.globals {
            match inst.op {
                Op::ExtInstImport if inst.string(1)?.0 == OPENCL => _ = self.opencl_sets.insert(inst.word(0)?),
                Op::EntryPoint if inst.word(0)? != ExecutionModel::Kernel as u32 => {
                    return inst.unsupported("an entry point that is no kernel");
                }
                Op::EntryPoint => kernels.entry(inst.word(1)?).or_default().name = inst.string(2)?.0,
                Op::ExecutionMode if inst.word(1)? == ExecutionMode::LocalSize as u32 => {
                    let size = inst.from(2).iter().try_fold(1_u32, |size, &side| size.checked_mul(side));
                    kernels.entry(inst.word(0)?).and_modify(|kernel| kernel.group_size = size);
                }
                Op::Name => _ = self.debug_names.insert(inst.word(0)?, inst.string(1)?.0),
                Op::Decorate => self.decorations.entry(inst.word(1).and(inst.word(0))?).or_default().push(inst.from(1)),
                Op::GroupDecorate => {
                    let group = self.decorations.get(&inst.word(0)?).cloned().unwrap_or_default();
                    self.spend(group.len() * inst.words.len())?;
                    inst.from(1).iter().for_each(|&id| self.decorations.entry(id).or_default().extend(&group));
                }
                _ => {}
            }
        }
        Ok(kernels)
    }

    /// `llvm-spirv` makes each kernel a plain function, and gives it an entry point that only calls it.
    fn unwrap_kernels(&mut self, kernels: &mut FxHashMap<Id, Kernel>) -> FxHashSet<Id> {
        let mut callers = FxHashMap::<Id, u32>::default();
        let insts = self.outline.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.insts);
        insts
            .filter(|inst| inst.op == Op::FunctionCall)
            .filter_map(|call| call.words.get(2))
            .for_each(|&callee| *callers.entry(callee).or_default() += 1);
        let mut wrappers = FxHashSet::default();
        for function in &self.outline.functions {
            let [block] = &function.blocks[..] else { continue };
            let [call @ Inst { op: Op::FunctionCall, words: &[_, _, callee, ..], .. }, Inst { op: Op::Return, .. }] =
                block.insts[..]
            else {
                continue;
            };
            let passes_all = call.from(3).iter().eq(function.parameters.iter().map(|parameter| &parameter.words[1]));
            let name = self.linkage(callee).map(|linkage| linkage.0);
            if passes_all
                && callers[&callee] == 1
                && kernels.get(&function.id()).is_some_and(|kernel| Some(&kernel.name) == name.as_ref())
            {
                let kernel = kernels.remove(&function.id()).unwrap_or_default();
                kernels.insert(callee, kernel);
                wrappers.insert(function.id());
            }
        }
        wrappers
    }

    fn name_global(&mut self, id: Id, ty: Type, kernel: Option<&Kernel>) {
        let name = kernel.map(|kernel| kernel.name.clone()).or(self.linkage(id).map(|linkage| linkage.0));
        let name = unique_name(
            &mut self.global_names,
            '@',
            name.as_ref().or(self.debug_names.get(&id)).map(String::as_str),
            id,
        );
        self.values.insert(id, Value::new(ty, name));
    }

    pub(super) fn linkage_keyword(&self, id: Id) -> &'static str {
        match self.linkage(id).and_then(|linkage| LinkageType::from_u32(linkage.1)) {
            Some(LinkageType::Export) => "",
            Some(LinkageType::Import) => "external ",
            Some(LinkageType::LinkOnceODR) => "linkonce_odr ",
            None => "internal ",
        }
    }

    fn variable(&mut self) -> Result<Option<String>> {
        let (inst, id, ty) = (self.at, self.at.word(1)?, self.result_type()?);
        if inst.word(2)? == StorageClass::Input as u32 || self.decoration(id, Decoration::BuiltIn).is_some() {
            let builtin = self.decoration(id, Decoration::BuiltIn).and_then(|words| BuiltIn::from_u32(*words.first()?));
            self.builtins
                .insert(id, (builtin.map_or_else(|| inst.unsupported("an input that is not a built-in"), Ok)?, None));
            return Ok(None);
        }
        let (Scalar::Pointer(space, _), contents) = (ty.scalar, self.pointee(ty)?) else { return Ok(None) };
        self.name_global(id, ty, None);
        let linkage = self.linkage_keyword(id);
        let initializer = match inst.words.get(3) {
            _ if linkage == "external " => String::new(),
            Some(&initializer) if space != 3 => format!(" {}", self.value(initializer)?.text),
            _ => if space == 3 { " poison" } else { " zeroinitializer" }.into(),
        };
        let kind =
            if self.decoration(id, Decoration::Constant).is_some() || space == 4 { "constant" } else { "global" };
        let name = &self.values[&id].text;
        Ok(Some(format!(
            "{name} = {linkage}addrspace({space}) {kind} {}{initializer}{}",
            self.spell(contents),
            self.alignment(id)
        )))
    }

    pub(super) fn alignment(&self, id: Id) -> String {
        self.decoration(id, Decoration::Alignment)
            .and_then(|words| words.first())
            .map_or_else(String::new, |bytes| format!(", align {bytes}"))
    }

    pub(super) fn module(&mut self, device: Option<&Device>) -> Result<Lines> {
        let outline = self.outline;
        let mut kernels = self.preamble()?;
        let (wrappers, answers) = (self.unwrap_kernels(&mut kernels), self.answers(device)?);
        // Kernels choose their names first.
        for is_kernel in [true, false] {
            for (index, function) in outline.functions.iter().enumerate() {
                let kernel = kernels.get(&function.id());
                if kernel.is_some() == is_kernel && !wrappers.contains(&function.id()) {
                    self.functions.insert(function.id(), index);
                    self.name_global(function.id(), Type::of(Scalar::Pointer(0, 0)), kernel);
                }
            }
        }
        let mut variables = Lines::new();
        for &inst in &outline.globals {
            self.at = inst;
            match inst.op {
                Op::Variable if self.is_table(inst.words[1]) => {}
                Op::Variable => variables.extend(self.variable()?.map(|text| (inst.line, text))),
                Op::ExtInst | Op::String | Op::ExtInstImport | Op::DecorationGroup => {}
                Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {}
                op if op.is_type() => self.define_type()?,
                op if op.is_constant() || op == Op::Undef => {
                    let value = self.constant(answers.as_ref())?;
                    self.values.insert(inst.word(1)?, value);
                }
                op if crate::validate::result_index(op).is_some() => {
                    return inst.unsupported(format!("{} outside a function", inst.name()));
                }
                _ => {}
            }
        }
        // What nothing outside can name is kept only if live code does.
        let is_root = |id: Id| kernels.contains_key(&id) || self.linkage_keyword(id).is_empty();
        let roots: Vec<Id> =
            outline.functions.iter().rev().map(|function| function.id()).filter(|&id| is_root(id)).collect();
        self.referenced.extend(roots);
        let mut bodies = vec![Lines::new(); outline.functions.len()];
        while let Some(id) = self.referenced.pop() {
            if let Some(&index) = self.functions.get(&id).filter(|&&index| bodies[index].is_empty()) {
                bodies[index] = self.function(&outline.functions[index], kernels.get(&id))?;
            }
        }
        let header = [format!("target datalayout = \"{DATA_LAYOUT}\""), "target triple = \"amdgcn-amd-amdhsa\"".into()];
        let declarations = self.declarations.drain(..).map(|text| (1, text)).collect();
        let sections = [header.map(|text| (1, text)).into(), std::mem::take(&mut self.type_lines), variables];
        let sections: Vec<Lines> =
            sections.into_iter().chain(bodies).chain([declarations]).filter(|lines| !lines.is_empty()).collect();
        Ok(sections.join(&(1, String::new())))
    }
}
