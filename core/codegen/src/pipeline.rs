//! The passes that one function goes through.

use wavelens_hazard::{self as hazard, Late};
use wavelens_ir::{self as ir, FunctionId};
use wavelens_isa::{self as isa, Printer, Target};
use wavelens_machine::{self as machine, Pass, registers};
use wavelens_mir::{self as mir, Function};

use crate::launch::Launch;
use crate::{Code, Compat, Compiler, Dump, Error, branches, hints, remarks, resources};

type Callees<'code, 'a> = dyn Fn(FunctionId) -> Option<&'code Code> + 'a;

/// Runs passes on one function, keeping its dumps and checking it where that is asked for.
struct Runner<'a> {
    dumps: Option<&'a mut dyn FnMut(Dump)>,
    verifies: bool,
    optimises: bool,
    /// Where an error with no place of its own points.
    span: ir::Span,
}

impl Runner<'_> {
    fn error(&self, message: String, mir::Span { line, start, end }: mir::Span) -> Error {
        Error { message, span: if end == 0 { self.span } else { ir::Span { line, start, end } } }
    }

    fn dump(&mut self, pass: &'static str, text: &dyn Fn() -> String) {
        self.dumps.iter_mut().for_each(|dumps| dumps(Dump { pass, text: text() }));
    }

    fn run(&mut self, name: &'static str, pass: fn(&mut Function), f: &mut Function) -> Result<(), Error> {
        pass(f);
        self.dump(name, &|| f.to_string());
        f.info.failure.take().map_or(Ok(()), |(message, span)| Err(self.error(message, span)))
    }

    fn run_all(&mut self, passes: &[Pass], f: &mut Function) -> Result<(), Error> {
        for pass in passes {
            if self.optimises || !pass.is_optional {
                self.run(pass.name, pass.run, f)?;
            }
            if self.verifies {
                let blame = |(fault, span)| self.error(format!("internal error after {}: {fault}", pass.name), span);
                machine::verify(f).map_err(blame)?;
            }
        }
        Ok(())
    }

    fn run_late(&mut self, late: &mut Late, passes: &[hazard::Pass], code: &mut isa::Function, target: &Target) {
        for step in passes.chunks(if self.dumps.is_some() { 1 } else { passes.len() }) {
            late.run(step, code, target);
            self.dump(step[0].name(), &|| {
                let printer = Printer::new(target, code);
                let lines = |block: &isa::Block| {
                    block.items.iter().map(|item| format!("  {}\n", printer.text(&item.inst))).collect::<String>()
                };
                code.blocks.iter().map(|block| format!("{}:\n{}", block.label, lines(block))).collect()
            });
        }
    }
}

impl Compiler<'_> {
    /// `callees` gives the code of the functions that are compiled already.
    pub(crate) fn compile_function<'c>(
        &self,
        id: FunctionId,
        number: usize,
        callees: &Callees<'c, '_>,
        dumps: Option<&mut dyn FnMut(Dump)>,
    ) -> Result<Code, Error> {
        let (source, options) = (&self.module[id], self.options);
        let opt_level = if source.attributes.has("optnone") { 0 } else { options.opt_level };
        let mut runner = Runner { dumps, verifies: options.verify, optimises: opt_level > 0, span: source.span };
        let mut target = self.target;
        // Features that the back end does not know do not change the code.
        let _ = target.apply_attributes(source.attributes.text("target-features").unwrap_or_default());

        let preparing = wavelens_prepare::Options { opt_level, global_isel: options.global_isel };
        let context =
            wavelens_prepare::Context { module: self.module, lds: &self.lds, target: &target, options: preparing };
        let observer =
            &mut |pass, function: &ir::Function| runner.dump(pass, &|| ir::print_function(self.module, function));
        let prepared = wavelens_prepare::prepare(context, source, observer)
            .map_err(|error| Error { message: error.message, span: error.span })?;

        let f = &mut self.select(&prepared, &target, opt_level, &mut runner)?;
        let called: Vec<Option<&Code>> = f.info.calls.iter().map(|call| self.callee(f, call, callees)).collect();
        for (call, callee) in f.info.calls.iter_mut().zip(&called) {
            call.clobbers =
                callee.map_or_else(|| registers::call_clobbers(&target, call.convention), |code| code.clobbers.clone());
        }
        for name in &mut f.info.symbols {
            *name = self.symbols.get(name.as_str()).cloned().unwrap_or_else(|| std::mem::take(name));
        }
        runner.run_all(machine::ALLOCATION, f)?;
        runner.run("si-shrink-instructions", wavelens_ssa::shrink, f)?;
        runner.run_all(machine::LAYOUT, f)?;
        runner.run_all(&[machine::DUAL_ISSUE][..usize::from(options.vopd)], f)?;
        runner.verifies = false;
        runner.run_all(machine::FINISH, f)?;

        let unexpanded = |span| runner.error("internal error: a pseudo-instruction was not expanded".into(), span);
        let machine::emit::Emitted { mut function, spans } = machine::emit::run(f, number).map_err(unexpanded)?;
        let delay_valu_salu = options.compat.contains(Compat::DELAY_VALU_SALU);
        let mut late =
            Late::new(hazard::Options { unoptimized: opt_level == 0, delay_valu_salu, ..Default::default() });
        let mut passes = &hazard::Pass::ALL[..if options.delay_alu { 5 } else { 4 }];
        if runner.optimises && f.blocks().any(|block| machine::needless_skip(f, block).is_some()) {
            runner.run_late(&mut late, &passes[..2], &mut function, &target);
            branches::drop_needless_skips(f, &mut function);
            passes = &passes[2..];
        }
        runner.run_late(&mut late, passes, &mut function, &target);
        while branches::relax(f, &mut function).map_err(|message| runner.error(message, Default::default()))? {
            runner.run_late(&mut late, &hazard::Pass::ALL[2..4], &mut function, &target);
        }

        let relative = |span: &mir::Span| match span.start.checked_sub(source.span.start) {
            Some(start) if span.end != 0 => {
                ir::Span { line: span.line - source.span.line, start, end: span.end - source.span.start }
            }
            _ => ir::Span::default(),
        };
        let mut clobbers = registers::written(f);
        clobbers.retain_all(&registers::call_clobbers(&target, f.info.convention));
        clobbers.insert(mir::Phys::RETURN_ADDRESS);
        Ok(Code {
            target,
            resources: resources::measure(f, &function, &called),
            ps_inputs: (f.info.convention == isa::Convention::Pixel)
                .then_some((f.info.ps_input_enable, f.info.ps_input_addr)),
            reasons: late.reasons,
            spans: spans.iter().map(relative).collect(),
            clobbers,
            launch: Launch::of(f, &prepared.settings),
            remarks: remarks::of_blocks(f, &function, number),
            printed: None,
            function,
        })
    }

    fn select(
        &self,
        prepared: &wavelens_prepare::Prepared,
        target: &Target,
        opt_level: u8,
        runner: &mut Runner,
    ) -> Result<Function, Error> {
        let options = wavelens_select::Options {
            opt_level,
            global_isel: self.options.global_isel,
            new_reg_bank_select: self.options.new_reg_bank_select,
            infer_inputs: self.options.compat.contains(Compat::INFER_INPUTS),
            readlane_m0: self.options.compat.contains(Compat::READLANE_M0),
        };
        let mut f = wavelens_select::select(self.module, prepared, target, options)
            .map_err(|error| runner.error(error.message, error.span))?;
        machine::limits::set(&mut f, hints::request(prepared));
        runner.run("amdgpu-isel", machine::split_at_kills, &mut f)?;
        let count = if runner.optimises { wavelens_ssa::PASSES.len() } else { wavelens_ssa::REQUIRED };
        for &(name, pass) in &wavelens_ssa::PASSES[..count] {
            runner.run(name, pass, &mut f)?;
        }
        f.compact();
        Ok(f)
    }

    /// The code that a call runs, if it is known and the linker cannot put other code in its place.
    fn callee<'c>(&self, f: &Function, call: &mir::Call, callees: &Callees<'c, '_>) -> Option<&'c Code> {
        let id = *self.by_name.get(f.info.symbols[call.callee?.0 as usize].as_str())?;
        let linkage = self.module[self.module[id].global].linkage;
        callees(id).filter(|_| linkage.is_local() || linkage == ir::Linkage::External)
    }
}
