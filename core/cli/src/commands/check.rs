use super::listing;
use crate::io;
use crate::outcome::{Outcome, Verdict};
use serde_json::{Value, json};
use std::fmt::Write;
use wavelens_explorer::hazard::{self, Diagnostic, Report};
use wavelens_explorer::isa::{Assembly, Place};
use wavelens_explorer::protocol::counted;

/// Find the waits and nops that assembly lacks, or does not need
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wavelens check --mcpu=gfx942 kernel.s")]
pub struct Args {
    #[command(flatten)]
    listing: listing::Args,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Leave out warnings
    #[arg(long, short = 'w')]
    no_warnings: bool,
}

pub fn run(Args { listing, json, no_warnings }: Args) -> Outcome {
    let (input, mut assembly) = listing.read()?;
    let mut report = hazard::check(&input.text, &mut assembly);
    report.diagnostics.retain(|diagnostic| diagnostic.is_error || !no_warnings);
    io::print(if json { as_json(&input.name, &assembly, &report) } else { as_text(&input.name, &assembly, &report) })?;
    Ok(Verdict::finding_if(report.errors() > 0 || !assembly.errors.is_empty()))
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error { "error" } else { "warning" }
}

fn as_text(file: &str, assembly: &Assembly, report: &Report) -> String {
    let mut out: String = assembly.errors.iter().map(|error| format!("{file}:{error}\n")).collect();
    for diagnostic in &report.diagnostics {
        let Diagnostic { place, rule, message, notes, .. } = diagnostic;
        let _ =
            writeln!(out, "{file}:{}:{}: {}[{}]: {message}", place.line, place.column, severity(diagnostic), rule.id());
        if place.written_on != place.line && place.written_on != 0 {
            let _ = writeln!(out, "  note: The instruction comes from line {}.", place.written_on);
        }
        notes.iter().for_each(|note| out.extend(["  note: ", note, "\n"]));
    }

    let (errors, unread) = (report.errors(), assembly.errors.len());
    let mut verdict = vec![if errors + unread == 0 { "clean".into() } else { counted(errors, "fault") }];
    verdict.extend((unread > 0).then(|| format!("{} not read", counted(unread, "line"))));
    verdict.extend((report.diagnostics.len() > errors).then(|| counted(report.diagnostics.len() - errors, "warning")));
    let _ = writeln!(out, "{file} on {}: {}", assembly.target.name(), verdict.join(", "));
    report.assumptions.iter().for_each(|assumption| out.extend(["  assumed: ", assumption, "\n"]));
    out
}

fn as_json(file: &str, assembly: &Assembly, report: &Report) -> String {
    let place = |place: Place| json!({ "line": place.line, "column": place.column });
    let finding = |diagnostic: &Diagnostic| {
        let edits = diagnostic.edits.iter();
        json!({
            "severity": severity(diagnostic),
            "rule": diagnostic.rule.id(),
            "place": place(diagnostic.place),
            "producer": diagnostic.producer.map(place),
            "message": diagnostic.message,
            "notes": diagnostic.notes,
            "edits": edits.map(|edit| json!({ "line": edit.line, "remove": edit.remove, "insert": edit.insert })).collect::<Value>(),
        })
    };
    let unread = assembly.errors.iter().map(|error| json!({ "place": place(error.place), "message": error.message }));
    let document = json!({
        "file": file,
        "target": assembly.target.name(),
        "clean": report.errors() == 0 && assembly.errors.is_empty(),
        "findings": report.diagnostics.iter().map(finding).collect::<Value>(),
        "unread": unread.collect::<Value>(),
        "assumptions": report.assumptions,
    });
    format!("{document:#}\n")
}
