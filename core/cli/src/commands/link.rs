use crate::io::{self, Input};
use crate::outcome::{Failure, Outcome, Verdict};
use std::path::Path;
use wavelens_explorer::godbolt;
use wavelens_explorer::protocol::link::{self, LinkError};
use wavelens_explorer::protocol::state::{Job, State};

const EXAMPLES: &str = "\
Examples:
  wavelens link shader.ll -a gfx906 -b gfx1201
  wavelens link 'http://127.0.0.1:8080/#example/export' > shader.ll";

/// Print a link to the playground; given a link, print its source
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, a wavelens link or a full Compiler Explorer link
    #[arg(value_name = "FILE|LINK")]
    input: String,
    #[command(flatten)]
    columns: super::diff::Columns,
    /// Where the playground is served; the default is that of `make serve`
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    site: String,
}

fn source_of(link: &str) -> Result<String, Failure> {
    match link::decode(link) {
        Ok(state) => Ok(state.job.source.to_string()),
        Err(LinkError::UnknownForm) => Ok(godbolt::import(link)?.source),
        Err(why) => Err(Failure::new(why)),
    }
}

pub fn run(args: Args) -> Outcome {
    if args.input.starts_with('#') || args.input.contains("://") {
        io::print(source_of(&args.input)?)?;
        return Ok(Verdict::Success);
    }
    let columns = args.columns.both()?;
    let job = Job { columns, ..Job::new(&Input::read(Path::new(&args.input))?.text, "", "") };
    let fragment = link::encode(&State { job, ..State::default() }).map_err(Failure::new)?;
    io::print(format!("{}#{fragment}\n", args.site))?;
    Ok(Verdict::Success)
}
