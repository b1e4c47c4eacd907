use crate::io;
use crate::outcome::{Failure, Outcome, Verdict};
use std::path::Path;
use wavelens_explorer::{Translator, source};

const FLAGS: &str = "\
Flags, with one dash or two:
  -to-binary  -to-text              convert between the two forms of SPIR-V
  -r                                translate to LLVM IR, as text
  --spirv-amdgcn-offload-arch=CPU   the processor that decides AMD's feature predicates
  -o OUT                            [default: standard output]

Example:
  wavelens llvm-spirv -r kernel.spv | wavelens llc -mcpu=gfx1151";

/// Convert SPIR-V, or translate it to LLVM IR, taking llvm-spirv's flags
#[derive(clap::Args)]
#[command(after_help = FLAGS)]
pub struct Args {
    /// Flags, and the input [default: standard input]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "FLAG|FILE")]
    words: Vec<String>,
}

pub fn run(Args { words }: Args) -> Outcome {
    let translator = Translator::parse(words.iter().map(String::as_str))?;
    let input = Path::new(&translator.input);
    let bytes = io::read_source(input)?;
    if bytes.len() > source::MAX_BYTES {
        return Err(Failure::new(format!("{}: {}", io::name_of(input), source::Refusal::TooLarge)));
    }
    match translator.run(&bytes) {
        Ok(result) => io::write(Path::new(&translator.output), result).map(|()| Verdict::Success),
        Err(error) => {
            io::eprint(&format!("{}:{error}\n", io::name_of(input)));
            Ok(Verdict::Finding)
        }
    }
}
