use crate::outcome::{Outcome, Verdict};
use crate::{Cli, io};
use clap::CommandFactory;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wavelens completions bash > ~/.local/share/bash-completion/completions/wavelens")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "wavelens", &mut script);
    io::print(script)?;
    Ok(Verdict::Success)
}
