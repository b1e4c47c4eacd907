//! `wavelens diff --llc`: our listings beside those of a real llc.

use super::{diff::report_problems, side_by_side};
use crate::io::{self, Input};
use crate::outcome::{Failure, Outcome, Verdict};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use wavelens_explorer::protocol::listing::{Change, Function, Kind, Listing};
use wavelens_explorer::protocol::state::{Column, Job, Language, Side};
use wavelens_explorer::{Explorer, Flags, align, source, text};

fn ir_files(path: &Path, found: &mut Vec<PathBuf>) -> Result<(), Failure> {
    let unreadable = |error| Failure::new(format!("can't read {}: {error}", path.display()));
    let mut entries: Vec<_> = path.read_dir().and_then(Iterator::collect).map_err(unreadable)?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        if entry.file_type().map_err(unreadable)?.is_dir() {
            ir_files(&entry.path(), found)?;
        } else if entry.path().extension().is_some_and(|extension| extension == "ll") {
            found.push(entry.path());
        }
    }
    Ok(())
}

/// llc's listing, or the first line of its complaint.
fn theirs(llc: &Path, text: &str, column: &Column) -> Result<Result<String, String>, Failure> {
    let has_triple =
        Flags::of_column(column)?.triple.is_some() || text.lines().any(|line| line.starts_with("target triple"));
    let mut command = Command::new(llc);
    command.args((!has_triple).then_some("-mtriple=amdgcn")).arg(format!("-mcpu={}", column.cpu));
    command.args(column.flags.split_whitespace()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let failed = |error| Failure::new(format!("can't run {}: {error}", llc.display()));
    let mut child = command.spawn().map_err(failed)?;
    // llc reads all its input before it writes; if it ends sooner, its own message says why.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(text.as_bytes()));
    let done = child.wait_with_output().map_err(failed)?;
    let complaint = || String::from_utf8_lossy(&done.stderr).lines().next().unwrap_or("no message").to_owned();
    Ok(done.status.success().then(|| String::from_utf8_lossy(&done.stdout).into()).ok_or_else(complaint))
}

/// Comments are no part of the code.
fn code_of(listing: &Listing) -> Rc<Listing> {
    Rc::new(Listing {
        lines: listing.lines.iter().filter(|line| line.kind != Kind::Note).cloned().collect(),
        resources: None,
    })
}

/// Every function that llc gives code for, beside ours.
fn aligned(listing: &str, ours: &[Function]) -> Vec<Function> {
    let function = |(name, theirs): (String, Listing)| {
        let own = ours.iter().find(|function| function.name == name.trim_matches('"'));
        let own = own.map(|function| code_of(function.listing(Side::A))).unwrap_or_default();
        Function { name, first_source_line: 0, diff: Rc::new(align::diff([Rc::new(theirs), own])) }
    };
    // llc puts two spaces after some image mnemonics.
    text::functions_in(&listing.replace("  v", " v")).into_iter().map(function).collect()
}

/// Labels have their own numbers and may go unused, so only instructions count.
fn agrees(function: &Function) -> bool {
    let is_label = |side: Side, line: Option<u32>| {
        line.is_none_or(|at| function.listing(side).lines[at as usize].kind == Kind::Label)
    };
    let is_branch =
        |line: Option<u32>| line.is_some_and(|at| function.listing(Side::A).lines[at as usize].text.contains(".LBB"));
    function.diff.rows.iter().all(|row| match row.change {
        Change::Same => true,
        Change::Registers if is_branch(row.lines[0]) => true,
        _ => is_label(Side::A, row.lines[0]) && is_label(Side::B, row.lines[1]),
    })
}

pub fn run(llc: &Path, paths: &[PathBuf], column: &Column) -> Outcome {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() { ir_files(path, &mut files)? } else { files.push(path.clone()) }
    }
    let (mut agreeing, mut total) = (0, 0);
    for path in &files {
        let input = Input::read(path)?;
        let listing = match theirs(llc, &source::clean(&input.text), column)? {
            Ok(listing) => listing,
            Err(complaint) => {
                io::eprint(&format!("{}: skipped, since llc fails: {complaint}\n", input.name));
                continue;
            }
        };
        let columns = [column.clone(), column.clone()];
        let comparison = Explorer::default().compare(&Job {
            columns,
            language: Some(Language::Ir),
            ..Job::new(&input.text, "", "")
        });
        report_problems(&input, &comparison);
        let functions = aligned(&listing, comparison.functions.as_deref().unwrap_or_default());
        let count = functions.iter().filter(|function| agrees(function)).count();
        (agreeing, total) = (agreeing + count, total + functions.len());
        if files.len() == 1 {
            io::print_styled(&side_by_side::render(&functions, &["llc".into(), "wavelens".into()]))?;
        } else {
            io::print(format!("{count:4} of {:<4} {}\n", functions.len(), input.name))?;
        }
    }
    if total == 0 {
        return Err(Failure::new("llc compiled no function, so there is nothing to compare"));
    }
    let share = 100.0 * agreeing as f64 / total as f64;
    io::print(format!("{agreeing} of {total} functions ({share:.1}%) are identical on {}\n", column.label()))?;
    Ok(Verdict::finding_if(agreeing < total))
}
