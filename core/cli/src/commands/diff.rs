use super::{agreement, side_by_side};
use crate::io::{self, Input};
use crate::outcome::{Failure, Outcome, Verdict};
use std::path::PathBuf;
use wavelens_explorer::protocol::listing::{Comparison, Severity};
use wavelens_explorer::protocol::state::{Column, Job, Language};
use wavelens_explorer::{Explorer, Flags, text};

const EXAMPLES: &str = "\
Examples:
  wavelens diff shader.ll -a gfx1100 -b gfx1150
  wavelens diff shader.ll -a gfx1100 -b 'gfx1100 -mattr=+wavefrontsize64'
  wavelens diff --llc=llc-22 -b gfx1150 tests/      the share of functions on which a real llc agrees

A line is marked | if it differs, ~ if only its registers do, and < or > if one side lacks it.";

/// The two targets of a comparison.
#[derive(clap::Args)]
pub struct Columns {
    /// The left processor, and after it any flags of llc
    #[arg(short, value_name = "TARGET", default_value = "gfx1100")]
    a: String,
    /// The right processor, in the same way
    #[arg(short, value_name = "TARGET", default_value = "gfx1150")]
    b: String,
}

impl Columns {
    pub fn both(&self) -> Result<[Column; 2], Failure> {
        let columns = [&self.a, &self.b].map(|words| Column::from_command(&format!("-mcpu={}", words.trim()), ""));
        for column in &columns {
            Flags::of_column(column)?.target(None)?;
        }
        Ok(columns)
    }
}

/// Show the code for two targets side by side, with the cause of each difference
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// LLVM IR, SPIR-V text or assembly. With --llc: IR files, and folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    columns: Columns,
    /// Compare with this llc, on the target of -b
    #[arg(long, value_name = "PATH", conflicts_with_all = ["a", "markdown"])]
    llc: Option<PathBuf>,
    /// Print a Markdown diff
    #[arg(long)]
    markdown: bool,
}

/// Prints the source's problems, and says whether one of them leaves a gap in the listings.
pub fn report_problems(input: &Input, comparison: &Comparison) -> bool {
    let errors =
        comparison.problems.iter().filter(|problem| problem.severity == Severity::Error && problem.rule.is_empty());
    let lines = errors
        .map(|error| format!("{}:{}:{}: error: {}\n", input.name, error.line, error.column.max(1), error.message));
    let mut report: String = lines.collect();
    if comparison.language != Language::Assembly && comparison.functions.as_ref().is_some_and(|all| all.is_empty()) {
        report.extend(comparison.notes.iter().flatten().take(1).map(|note| format!("{}: error: {note}\n", input.name)));
    }
    io::eprint(&report);
    !report.is_empty()
}

pub fn run(args: Args) -> Outcome {
    let columns = args.columns.both()?;
    if let Some(llc) = &args.llc {
        return agreement::run(llc, &args.files, &columns[1]);
    }
    let mut failed = false;
    for path in &args.files {
        let input = Input::read(path)?;
        let job = Job { columns: columns.clone(), ..Job::new(&input.text, "", "") };
        let comparison = Explorer::default().compare_with_causes(&job);
        failed |= report_problems(&input, &comparison);
        let functions = comparison.functions.as_deref().unwrap_or_default();
        if args.markdown {
            io::print(text::markdown(functions, &columns))?;
        } else {
            io::print_styled(&side_by_side::render(functions, &columns.each_ref().map(Column::label)))?;
        }
    }
    Ok(Verdict::finding_if(failed))
}
