//! A test file's RUN lines, with this back end as their `llc`.

use crate::{Flags, Translator, source};
use wavelens_codegen::Compiler;
use wavelens_lit::{self as lit, Exit, Files, Tools};
use wavelens_protocol::state::Column;
use wavelens_protocol::views::{CheckLine, Outcome, RunLine};

/// The switches that tests from before `-mtriple=amdgcn` may need.
const OLD_BEHAVIOURS: [&str; 3] = ["infer-inputs", "delay-valu-salu", "readlane-m0"];

struct OwnTools;

impl Tools for OwnTools {
    fn run(&mut self, words: &[String], files: &mut Files) -> Result<(), Exit> {
        let arguments = || words[1..].iter().map(String::as_str);
        match words[0].as_str() {
            "llc" => llc(Flags::parse(arguments()).map_err(Exit::Unsupported)?, files),
            "llvm-spirv" => {
                let translator = Translator::parse(arguments()).map_err(Exit::Unsupported)?;
                let result = translator.run(files.read(&translator.input)?).map_err(spirv_exit)?;
                files.write(&translator.output, result);
                Ok(())
            }
            "spirv-val" => {
                let bytes = files.read(arguments().next_back().unwrap_or("-"))?;
                wavelens_spirv::Module::from_binary(bytes).and_then(|module| module.validate()).map_err(spirv_exit)
            }
            // `llvm-spirv -r` writes text already.
            "llvm-dis" => {
                let flags = Flags::parse(arguments()).map_err(Exit::Unsupported)?;
                let input = flags.input.as_deref().unwrap_or("-");
                let beside = if input == "-" { "-".into() } else { format!("{}.ll", input.trim_end_matches(".bc")) };
                files.write(&flags.output.unwrap_or(beside), files.read_text(input)?);
                Ok(())
            }
            other => Err(Exit::Unsupported(format!("wavelens has no {other}"))),
        }
    }

    fn has_feature(&self, name: &str) -> bool {
        matches!(name, "amdgpu-registered-target" | "spirv-as" | "spirv-val" | "spirv-tools" | "shell")
    }

    fn fallbacks(&self, words: &[String]) -> Vec<String> {
        let chosen = |subset: u8| {
            OLD_BEHAVIOURS.iter().enumerate().filter(move |bit| subset >> bit.0 & 1 != 0).map(|bit| *bit.1)
        };
        let flag = |subset| format!("--compat={}", chosen(subset).collect::<Vec<_>>().join(","));
        let is_old = words.iter().any(|word| word.trim_start_matches('-') == "march=amdgcn");
        if is_old { [1, 2, 4, 3, 5, 6, 7].map(flag).into() } else { Vec::new() }
    }
}

fn spirv_exit(error: wavelens_spirv::Error) -> Exit {
    let message = format!("line {}: {}", error.line, error.message);
    if error.is_unsupported { Exit::Unsupported(message) } else { Exit::Failed(message) }
}

fn llc(flags: Flags, files: &mut Files) -> Result<(), Exit> {
    let text = files.read_text(flags.input.as_deref().unwrap_or("-"))?;
    let at_line = |line: u32, message: &str| format!("line {line}: error: {message}");
    let module = wavelens_ir::parse(&source::clean(&text))
        .map_err(|error| Exit::Failed(at_line(error.span.line, &error.message)))?;
    let (target, warnings) = flags.target(Some(&module)).map_err(Exit::Unsupported)?;
    files.errors.extend(warnings.iter().map(|warning| format!("warning: {warning}\n")));
    let (listing, errors) = Compiler::new(&module, target, flags.options).assembly(flags.explain);
    files.write(flags.output.as_deref().unwrap_or("-"), listing);
    let errors: Vec<String> = errors.iter().map(|error| at_line(error.span.line, &error.message)).collect();
    if errors.is_empty() { Ok(()) } else { Err(Exit::Failed(errors.join("\n"))) }
}

/// The column that compiles as an `llc` command does.
fn column(words: &[String]) -> Option<Column> {
    let target = Flags::parse(words.iter().map(String::as_str)).ok()?.target(None).ok()?.0;
    let (mut kept, mut words) = (Vec::new(), words.iter().map(String::as_str));
    while let Some(word) = words.next() {
        match word.trim_start_matches('-') {
            "o" | "mcpu" => _ = words.next(),
            flag if flag.is_empty() || flag.starts_with("o=") || flag.starts_with("mcpu=") => {}
            _ => kept.push(word),
        }
    }
    Some(Column { cpu: target.name().into(), flags: kept.join(" ") })
}

fn outcome(outcome: lit::Outcome) -> Outcome {
    match outcome {
        lit::Outcome::Passed => Outcome::Passed,
        lit::Outcome::Failed => Outcome::Failed,
        lit::Outcome::Skipped => Outcome::Skipped,
    }
}

pub fn run(text: &str) -> Vec<RunLine> {
    let check = |check: lit::filecheck::Check| CheckLine {
        line: check.line,
        text: check.text,
        outcome: outcome(check.outcome),
        detail: check.detail,
    };
    let run_line = |run: lit::Run| RunLine {
        line: run.line,
        command: run.command,
        outcome: outcome(run.outcome),
        note: run.note,
        column: run.llc.as_deref().and_then(column),
        checks: run.checks.into_iter().map(check).collect(),
    };
    lit::run(text, &mut OwnTools).into_iter().map(run_line).collect()
}

/// The test with its check lines made anew from what its RUN lines print.
pub fn update(text: &str) -> Result<String, String> {
    lit::update(text, &mut OwnTools)
}
