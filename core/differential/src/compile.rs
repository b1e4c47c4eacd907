//! The two compilers.

use crate::Verdict;
use std::io::Write;
use std::process::{Command, Stdio};
use wavelens_explorer::codegen::Compiler;
use wavelens_explorer::isa::{Assembly, Convention, Target, read_assembly};
use wavelens_explorer::{Flags, ir};

/// What our code is compared with.
#[derive(Clone, Debug)]
pub enum Reference {
    /// The path of an llc, and flags for it alone.
    Llc(String, Vec<String>),
    /// Our own code at `-O0`, for machines that have no llc.
    Unoptimized,
}

#[derive(Clone, Debug)]
pub struct Setup {
    /// As for llc.
    pub flags: Vec<String>,
    pub reference: Reference,
}

pub(crate) struct Pair {
    pub module: ir::Module,
    pub ours: Assembly,
    pub theirs: Assembly,
    /// Why each of the functions that we left out was.
    pub errors: Vec<String>,
}

fn compile(module: &ir::Module, flags: &Flags, target: Target) -> Result<(String, Vec<String>), String> {
    let work = || {
        let compiler = Compiler::new(module, target, flags.options);
        let compiled = compiler.compile();
        let errors =
            compiled.iter().filter_map(|function| function.code.as_ref().err()).map(|error| error.message.clone());
        (compiler.listing(&compiled, false), errors.collect())
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("panic: {}", text.unwrap_or_default())
    })
}

/// What a program prints for a source, if it succeeds.
pub(crate) fn run_tool(path: &str, flags: &[String], source: &str) -> std::io::Result<Option<Vec<u8>>> {
    let mut child =
        Command::new(path).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    child.stdin.take().map_or(Ok(()), |mut input| input.write_all(source.as_bytes()))?;
    let output = child.wait_with_output()?;
    Ok(output.status.success().then_some(output.stdout))
}

impl Setup {
    /// The same llc at `-O0`.
    pub(crate) fn second_opinion(&self) -> Option<Setup> {
        let Reference::Llc(path, _) = &self.reference else { return None };
        Some(Setup { reference: Reference::Llc(path.clone(), vec!["-O0".into()]), ..self.clone() })
    }

    /// The `lli` beside the llc.
    pub(crate) fn interpreter(&self) -> Option<String> {
        let Reference::Llc(path, _) = &self.reference else { return None };
        path.rsplit_once("llc").map(|(folder, version)| format!("{folder}lli{version}"))
    }

    pub(crate) fn compile(&self, source: &str) -> Result<Pair, Verdict> {
        let mut flags = Flags::parse(self.flags.iter().map(String::as_str)).map_err(Verdict::Undecided)?;
        let module = ir::parse(source)
            .and_then(|module| ir::verify(&module).map(|()| module))
            .map_err(|error| Verdict::Refused(error.to_string()))?;
        let (target, _) = flags.target(Some(&module)).map_err(Verdict::Undecided)?;
        let (ours, errors) = compile(&module, &flags, target).map_err(Verdict::Refused)?;
        let theirs = match &self.reference {
            Reference::Llc(path, own_flags) => {
                // llc's other selectors fail on much that ours must compile.
                let plain: Vec<_> = self
                    .flags
                    .iter()
                    .filter(|flag| {
                        !flag.contains("global-isel") && !flag.contains("bank-select") && !flag.contains("verify")
                    })
                    .filter(|flag| !flag.starts_with("-O"))
                    .chain(own_flags)
                    .cloned()
                    .collect();
                let listing = run_tool(path, &plain, source)
                    .map_err(|error| Verdict::Undecided(format!("can't run {path}: {error}")))?;
                String::from_utf8_lossy(&listing.ok_or_else(|| Verdict::Undecided("llc fails".into()))?).into_owned()
            }
            Reference::Unoptimized => {
                flags.options.opt_level = 0;
                compile(&module, &flags, target).map_err(Verdict::Refused)?.0
            }
        };
        let [ours, theirs] = [ours, theirs].map(|listing| {
            let mut assembly = read_assembly(&listing, &target, None);
            for (listed, function) in assembly.functions.iter_mut().filter_map(|listed| {
                module
                    .definitions()
                    .find(|function| *function.name == listed.function.name)
                    .map(|function| (listed, function))
            }) {
                listed.function.convention =
                    Convention::named(function.convention.keyword()).unwrap_or(Convention::Callable);
            }
            assembly
        });
        match (theirs.errors.first(), ours.errors.first()) {
            (Some(error), _) => Err(Verdict::Undecided(format!("the reference's listing: {error}"))),
            (_, Some(error)) => Err(Verdict::Wrong(format!("our listing does not assemble: {error}"))),
            _ => Ok(Pair { module, ours, theirs, errors }),
        }
    }
}
