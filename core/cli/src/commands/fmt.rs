use super::listing;
use crate::io;
use crate::outcome::{Outcome, Verdict};
use wavelens_explorer::isa::Program;

/// Print assembly in its canonical spelling, with macros expanded
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wavelens fmt --mcpu=gfx1100 kernel.s")]
pub struct Args {
    #[command(flatten)]
    listing: listing::Args,
}

pub fn run(Args { listing }: Args) -> Outcome {
    let (input, target) = listing.open()?;
    let program = Program::read(&input.text, &target, Some(&|name| listing.include(name)));
    listing::report_unread(&input, &program.errors)?;
    io::print(program.format())?;
    Ok(Verdict::finding_if(!program.errors.is_empty()))
}
