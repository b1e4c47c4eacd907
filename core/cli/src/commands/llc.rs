use crate::io::{self, Input};
use crate::outcome::{Outcome, Verdict};
use std::path::Path;
use wavelens_explorer::codegen::Compiler;
use wavelens_explorer::{Flags, ir, source};

const FLAGS: &str = "\
Flags, with one dash or two:
  -mtriple=TRIPLE  -march=amdgcn  -mcpu=CPU  -mattr=FEATURES  -O0 to -O3  -o OUT
  -global-isel  -new-reg-bank-select  -amdgpu-enable-vopd=0  -amdgpu-enable-delay-alu=0
  -verify-machineinstrs
  -print-after-all   print each function after each pass, to standard error
  --explain          add the reason for each wait, nop and priority change as a comment
  --compat=NAME,...  switch on single behaviours of other LLVM releases

Example:
  wavelens llc -mtriple=amdgcn -mcpu=gfx1150 shader.ll --explain";

/// Compile LLVM IR to assembly, taking llc's flags
#[derive(clap::Args)]
#[command(after_help = FLAGS)]
pub struct Args {
    /// Flags, and the input [default: standard input]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "FLAG|FILE")]
    words: Vec<String>,
}

pub fn run(Args { words }: Args) -> Outcome {
    let flags = Flags::parse(words.iter().map(String::as_str))?;
    let input = Input::read(Path::new(flags.input.as_deref().unwrap_or("-")))?;
    let text = source::clean(&input.text);
    let report = |message: String, span: ir::Span| {
        let error = ir::Error { message, span };
        io::eprint(&format!("{}:{}:{}: error: {}\n", input.name, span.line, error.column(&text), error.message));
    };
    let module = match ir::parse(&text).and_then(|module| ir::verify(&module).map(|()| module)) {
        Ok(module) => module,
        Err(error) => {
            report(error.message, error.span);
            return Ok(Verdict::Finding);
        }
    };
    let (target, warnings) = flags.target(Some(&module))?;
    warnings.iter().for_each(|warning| io::eprint(&format!("wavelens: warning: {warning}\n")));
    let compiler = Compiler::new(&module, target, flags.options);
    if flags.print_after_all {
        compiler.trace(&mut |name, dump| io::eprint(&format!("# *** {name} after {} ***\n{}\n", dump.pass, dump.text)));
    }
    let compiled = compiler.compile();
    let errors = || compiled.iter().filter_map(|function| function.code.as_ref().err());
    errors().for_each(|error| report(error.message.clone(), error.span));
    io::write(Path::new(flags.output.as_deref().unwrap_or("-")), compiler.listing(&compiled, flags.explain))?;
    Ok(Verdict::finding_if(errors().next().is_some()))
}
