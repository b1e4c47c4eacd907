use super::listing;
use crate::io;
use crate::outcome::{Outcome, Verdict};
use wavelens_explorer::hazard;

/// Print assembly with the waits and nops that it lacks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wavelens fix --mcpu=gfx942 kernel.s > fixed.s")]
pub struct Args {
    #[command(flatten)]
    listing: listing::Args,
    /// Add all that llc would: s_delay_alu, s_clause, the release of VGPRs and its surplus waits
    #[arg(long)]
    hints: bool,
}

pub fn run(Args { listing, hints }: Args) -> Outcome {
    let (input, mut assembly) = listing.read()?;
    let (text, unfixed) = hazard::fix(&input.text, &mut assembly, hints);
    listing::report_unread(&input, &assembly.errors)?;
    io::eprint(&unfixed.iter().map(|fault| format!("{}:{fault}\n", input.name)).collect::<String>());
    io::print(text)?;
    Ok(Verdict::finding_if(!assembly.errors.is_empty() || !unfixed.is_empty()))
}
