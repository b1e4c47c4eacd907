use crate::outcome::Outcome;

mod agreement;
mod check;
mod completions;
mod diff;
mod fix;
mod fmt;
mod link;
mod listing;
mod llc;
mod llvm_spirv;
mod run;
mod side_by_side;
mod test;

#[derive(clap::Subcommand)]
pub enum Command {
    Llc(llc::Args),
    Diff(diff::Args),
    Check(check::Args),
    Fix(fix::Args),
    Fmt(fmt::Args),
    Run(run::Args),
    Test(test::Args),
    LlvmSpirv(llvm_spirv::Args),
    Link(link::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Llc(args) => llc::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Check(args) => check::run(args),
            Self::Fix(args) => fix::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::LlvmSpirv(args) => llvm_spirv::run(args),
            Self::Link(args) => link::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
