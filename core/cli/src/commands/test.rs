use crate::io::{self, Input};
use crate::outcome::{self, Verdict};
use std::fmt::Write;
use std::path::PathBuf;
use wavelens_explorer::protocol::views::{Outcome, RunLine};
use wavelens_explorer::run_lines;

/// Run the RUN lines of LLVM test files, with wavelens as their llc
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wavelens test llvm/test/CodeGen/AMDGPU/required-export-priority.ll")]
pub struct Args {
    /// First rewrite each file's check lines to match what its RUN lines print
    #[arg(long)]
    update: bool,
    /// Test files, or `-` for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(Args { update, files }: Args) -> outcome::Outcome {
    let mut outcomes = Vec::new();
    let mut has_fault = false;
    for path in &files {
        let Input { name, mut text } = Input::read(path)?;
        if update {
            match run_lines::update(&text) {
                Ok(updated) if updated == text && path != "-" => {}
                Ok(updated) => io::write(path, &updated).map(|()| text = updated)?,
                Err(why) => {
                    io::eprint(&format!("{name}: error: not updated: {why}\n"));
                    has_fault = true;
                    continue;
                }
            }
            // Standard output has the new file, and nothing else.
            if path == "-" {
                return Ok(Verdict::finding_if(has_fault));
            }
        }
        let runs = run_lines::run(&text);
        if runs.is_empty() {
            io::eprint(&format!("{name}: error: the file has no RUN line\n"));
            has_fault = true;
        }
        io::print(runs.iter().map(|run| report(&name, run)).collect::<String>())?;
        outcomes.extend(runs.iter().map(|run| run.outcome));
    }
    let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    let [passed, failed, skipped] = [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(count);
    io::print(format!("RUN lines: {passed} passed, {failed} failed, {skipped} skipped\n"))?;
    Ok(Verdict::finding_if(has_fault || failed > 0))
}

fn report(file: &str, run: &RunLine) -> String {
    let word = match run.outcome {
        Outcome::Passed => "passed",
        Outcome::Failed => "FAILED",
        Outcome::Skipped => "skipped",
    };
    let mut out = format!("{file}:{}: {word}: {}\n", run.line, run.command);
    run.note.lines().for_each(|line| out.extend(["  ", line, "\n"]));
    for check in run.checks.iter().filter(|check| check.outcome == Outcome::Failed && run.outcome == Outcome::Failed) {
        let line = if check.line == 0 { run.line } else { check.line };
        let _ = writeln!(out, "{file}:{line}: error: {}\n  {}", check.text, check.detail);
    }
    out
}
