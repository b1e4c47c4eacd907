use crate::outcome::Outcome;

mod completions;
mod fmt;
mod listing;

#[derive(clap::Subcommand)]
pub enum Command {
    Fmt(fmt::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Fmt(args) => fmt::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
