use crate::io::{self, Input};
use crate::outcome::{Failure, Outcome, Verdict};
use std::path::Path;
use wavelens_explorer::codegen::{self, Compiler};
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

fn report(input: &Input, error: &ir::Error) {
    let column = error.column(&source::clean(&input.text));
    io::eprint(&format!("{}:{}:{column}: error: {}\n", input.name, error.span.line, error.message));
}

/// Prints the error, if there is one.
pub fn read_module(input: &Input) -> Result<Option<ir::Module>, Failure> {
    match ir::parse(&source::clean(&input.text)) {
        Ok(module) => Ok(Some(module)),
        Err(error) => {
            input.refuse_if_mistaken()?;
            report(input, &error);
            Ok(None)
        }
    }
}

/// Prints why functions did not compile, and returns whether there are any such.
pub fn report_errors(input: &Input, errors: Vec<codegen::Error>) -> bool {
    let has_errors = !errors.is_empty();
    errors.into_iter().for_each(|codegen::Error { message, span }| report(input, &ir::Error { message, span }));
    has_errors
}

pub fn run(Args { words }: Args) -> Outcome {
    let flags = Flags::parse(words.iter().map(String::as_str))?;
    let input = Input::read(Path::new(flags.input.as_deref().unwrap_or("-")))?;
    let Some(module) = read_module(&input)? else { return Ok(Verdict::Finding) };
    let (target, warnings) = flags.target(Some(&module))?;
    warnings.iter().for_each(|warning| io::eprint(&format!("wavelens: warning: {warning}\n")));
    let compiler = Compiler::new(&module, target, flags.options);
    if flags.print_after_all {
        compiler.trace(&mut |name, dump| io::eprint(&format!("# *** {name} after {} ***\n{}\n", dump.pass, dump.text)));
    }
    let (listing, errors) = compiler.assembly(flags.explain);
    let has_errors = report_errors(&input, errors);
    io::write(Path::new(flags.output.as_deref().unwrap_or("-")), listing)?;
    // The process ends here, which frees it faster.
    std::mem::forget(module);
    Ok(Verdict::finding_if(has_errors))
}
