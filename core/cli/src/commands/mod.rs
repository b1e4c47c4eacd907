use crate::outcome::Outcome;

mod completions;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Completions(args) => completions::run(args),
        }
    }
}
