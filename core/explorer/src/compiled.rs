//! A column whose source is IR, or SPIR-V that becomes IR.

use crate::column::{Body, Built, Scope, Source, Unit};
use crate::layout::Layout;
use crate::{Explorer, Flags, shader_inputs};
use std::rc::Rc;
use wavelens_codegen::{Code, Compat, Compiled, Compiler, Options};
use wavelens_hazard::Narrator;
use wavelens_ir::{FunctionId, Module, Span};
use wavelens_isa::{Printer, Target};
use wavelens_protocol::listing::{Kind, Line, Listing, Problem, Resources};
use wavelens_protocol::state::Language;

pub(crate) struct Parsed {
    pub text: Rc<str>,
    pub module: Module,
    /// The text is a translation, so its lines are not those of the source.
    pub is_translated: bool,
}

impl Parsed {
    fn problem(text: &str, is_translated: bool, message: String, span: Span) -> Problem {
        let error = wavelens_ir::Error { message, span };
        let (line, column) = if is_translated { (1, 0) } else { (span.line, error.column(text) as u32) };
        Problem::error(line, column, error.message)
    }

    pub fn compiler(&self, (target, options): (Target, Options)) -> Compiler<'_> {
        Compiler::new(&self.module, target, options)
    }
}

fn text_body<'a>(kind: Kind, lines: impl Iterator<Item = &'a str>) -> Body {
    let line = |text: &str| Line::new(if text.ends_with(':') { Kind::Label } else { kind }, text.into());
    Body::Text(Rc::new(Listing { lines: lines.map(line).collect(), resources: None }))
}

/// Those of `listed` that are in the scope, in the same order.
fn within(scope: Scope, listed: &[FunctionId], module: &Module) -> Vec<FunctionId> {
    let size = |id: FunctionId| u64::from(module[id].span.end - module[id].span.start);
    let (total, mut before) = (listed.iter().map(|&id| size(id)).sum::<u64>().max(1), 0);
    let mut is_in = |id, place| match scope {
        Scope::Only(places) => places.contains(&place),
        Scope::Share(share) => {
            let middle = before + size(id) / 2;
            before += size(id);
            middle * u64::from(share.count) / total == u64::from(share.index)
        }
    };
    listed.iter().zip(0..).filter(|&(&id, place)| is_in(id, place)).map(|(&id, _)| id).collect()
}

impl Explorer {
    fn parse(&mut self, text: Rc<str>, is_translated: bool) -> Result<Rc<Parsed>, Problem> {
        if let Some(known) =
            self.parsed.as_ref().filter(|known| known.text == text && known.is_translated == is_translated)
        {
            return Ok(known.clone());
        }
        let module = wavelens_ir::parse(&text)
            .map_err(|error| Parsed::problem(&text, is_translated, error.message, error.span))?;
        Ok(self.parsed.insert(Rc::new(Parsed { text, module, is_translated })).clone())
    }

    /// The inner error is of the flags.
    pub(crate) fn module(&mut self, source: &Source, flags: &Flags) -> Result<Result<Rc<Parsed>, String>, Problem> {
        if source.language != Language::Spirv {
            return self.parse(source.text.clone(), false).map(Ok);
        }
        match flags.target(None) {
            Ok((target, _)) => self.parse((self.spirv_to_ir)(&source.text, &target)?.into(), true).map(Ok),
            Err(why) => Ok(Err(why)),
        }
    }

    pub(crate) fn build_ir(
        &mut self,
        source: &Source,
        flags: &Flags,
        show_ir: bool,
        scope: Scope,
    ) -> Result<Built, Problem> {
        let targeted = self.module(source, flags)?.and_then(|parsed| Ok((flags.target(Some(&parsed.module))?, parsed)));
        let ((target, notes), parsed) = match targeted {
            Ok(targeted) => targeted,
            Err(why) => return Ok(Built::refused(why)),
        };
        let declared_cpu = crate::flags::declared_cpu(&parsed.module).map(String::from);
        let mut built = Built { setup: Some((target, flags.options)), notes, declared_cpu, ..Built::default() };
        let unit = |function: &wavelens_ir::Function, body| Unit {
            name: function.name.to_string(),
            first_source_line: if parsed.is_translated { 0 } else { function.span.line },
            body,
        };
        if show_ir {
            for function in parsed.module.definitions() {
                let text = wavelens_ir::print_function(&parsed.module, function);
                let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
                built.units.push(unit(function, text_body(Kind::Work, lines)));
            }
            return Ok(built);
        }
        let compiler = parsed.compiler((target, flags.options));
        let mut listed = compiler.order();
        listed.sort_unstable_by_key(|&id| parsed.module[id].span.start);
        let wanted = within(if parsed.is_translated { Scope::ALL } else { scope }, &listed, &parsed.module);
        let mut all = vec![None; parsed.module.functions.len()];
        for compiled in compiler.compile_some(&wanted, &parsed.text, &mut self.code) {
            let id = compiled.id;
            all[id.index()] = Some(compiled);
        }
        let mut wanted = wanted.into_iter().peekable();
        for id in listed {
            let function = &parsed.module[id];
            let Some(compiled) = wanted.next_if_eq(&id).and_then(|id| all[id.index()].take()) else {
                built.units.push(unit(function, Body::Skipped));
                continue;
            };
            let body = match compiled.code.clone() {
                Ok(code) => Body::Compiled(code, compiled, parsed.clone()),
                Err(error) => {
                    let note = format!("; not compiled: {}", error.message);
                    built.problems.push(Parsed::problem(&parsed.text, parsed.is_translated, error.message, error.span));
                    text_body(Kind::Note, [note.as_str()].into_iter())
                }
            };
            built.units.push(unit(function, body));
        }
        Ok(built)
    }
}

pub(crate) fn listing(code: &Code, compiled: &Compiled, parsed: &Parsed, options: Options) -> Listing {
    let layout = Layout::of(&code.function);
    let export_comma = options.compat.contains(Compat::EXPORT_COMMA);
    let mut lines = layout.lines(Printer { export_comma, ..Printer::new(&code.target, &code.function) });
    for (line, item) in lines.iter_mut().zip(&layout.items) {
        if let Some(span) = item.and_then(|item| compiled.span_of(item)).filter(|_| !parsed.is_translated) {
            let text = parsed.text.get(span.start as usize..span.end as usize).unwrap_or_default();
            // What belongs to the whole function, such as its prologue, stands for its first line.
            let count = if span.start == compiled.span.start { 1 } else { text.lines().count().max(1) };
            let first = span.line - compiled.span.line;
            line.source = first..first + count as u32;
        }
    }
    crate::reasons::explain(&mut lines, &layout, &Narrator::new(&code.function, &code.target), &code.reasons);
    let used = &code.resources;
    let resources = Resources {
        vgprs: used.vgprs,
        sgprs: used.sgprs,
        scratch_bytes: Some(used.scratch_bytes),
        lds_bytes: Some(used.lds_bytes),
        occupancy: Some(used.occupancy).filter(|_| code.function.convention.is_entry()),
        code_bytes: used.code_bytes,
        registers: code.ps_inputs.map(shader_inputs::decode).unwrap_or_default(),
    };
    Listing { lines, resources: Some(resources) }
}
