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

fn report(name: &str, line: u32, column: usize, message: &str) {
    io::eprint(&format!("{name}:{line}:{column}: error: {message}\n"));
}

/// What is needed of a source to say where its functions failed. Keeping its text instead adds to the peak memory.
pub struct Places {
    name: String,
    line_starts: Vec<u32>,
}

impl Places {
    pub fn of(input: &Input) -> Places {
        let text = source::clean(&input.text);
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end as u32 + 1)).collect();
        Places { name: input.name.clone(), line_starts }
    }

    /// Prints why functions did not compile, and returns whether there are any such.
    pub fn report(&self, errors: &[codegen::Error]) -> bool {
        for codegen::Error { message, span } in errors {
            let line_start = self.line_starts[self.line_starts.partition_point(|&start| start <= span.start) - 1];
            report(&self.name, span.line, (span.start - line_start) as usize + 1, message);
        }
        !errors.is_empty()
    }
}

/// Prints the error, if there is one.
pub fn read_module(input: &Input) -> Result<Option<ir::Module>, Failure> {
    let text = source::clean(&input.text);
    match ir::parse(&text) {
        Ok(module) => Ok(Some(module)),
        Err(error) => {
            input.refuse_if_mistaken()?;
            report(&input.name, error.span.line, error.column(&text), &error.message);
            Ok(None)
        }
    }
}

pub fn run(Args { words }: Args) -> Outcome {
    let flags = Flags::parse(words.iter().map(String::as_str))?;
    let input = Input::read(Path::new(flags.input.as_deref().unwrap_or("-")))?;
    let Some(module) = read_module(&input)? else { return Ok(Verdict::Finding) };
    let places = Places::of(&input);
    drop(input);
    let (target, warnings) = flags.target(Some(&module))?;
    warnings.iter().for_each(|warning| io::eprint(&format!("wavelens: warning: {warning}\n")));
    let compiler = Compiler::new(&module, target, flags.options);
    if flags.print_after_all {
        compiler.trace(&mut |name, dump| io::eprint(&format!("# *** {name} after {} ***\n{}\n", dump.pass, dump.text)));
    }
    let (listing, errors) = compiler.assembly(flags.explain);
    let has_errors = places.report(&errors);
    io::write(Path::new(flags.output.as_deref().unwrap_or("-")), listing)?;
    // The process ends here, which frees it faster.
    std::mem::forget(module);
    Ok(Verdict::finding_if(has_errors))
}
