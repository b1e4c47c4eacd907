//! Runs RUN lines.

use crate::Outcome;
use crate::filecheck::{self, Check};
use crate::script::{self, RunLine, Script, TEST_FILE};
use crate::shell::{self, Command, Condition, Errors};

/// The files of one test, and the standard streams of the command that is running.
#[derive(Clone, Default)]
pub struct Files {
    named: Vec<(String, Vec<u8>)>,
    input: Vec<u8>,
    output: Vec<u8>,
    /// Standard error.
    pub errors: String,
}

impl Files {
    /// `-` is standard input.
    pub fn read(&self, name: &str) -> Result<&[u8], Exit> {
        match self.named.iter().find(|file| file.0 == name) {
            Some(file) => Ok(&file.1),
            None if name == "-" => Ok(&self.input),
            None if name == "/dev/null" => Ok(&[]),
            None => Err(Exit::Unsupported(format!("{name} is neither the test nor a file that it made"))),
        }
    }

    pub fn read_text(&self, name: &str) -> Result<String, Exit> {
        Ok(String::from_utf8_lossy(self.read(name)?).into_owned())
    }

    /// `-` is standard output.
    pub fn write(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        if name == "-" {
            return self.output.extend(bytes.into());
        }
        self.named.retain(|file| file.0 != name);
        self.named.extend((name != "/dev/null").then(|| (name.into(), bytes.into())));
    }
}

/// How a command ends, if not well.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The message goes to standard error.
    Failed(String),
    /// It can't be told what the real tool would do.
    Unsupported(String),
}

pub trait Tools {
    /// `words` starts with the tool's name.
    fn run(&mut self, words: &[String], files: &mut Files) -> Result<(), Exit>;

    /// Whether a name of a `REQUIRES` line holds.
    fn has_feature(&self, name: &str) -> bool;

    /// Flags with which to try a failing `llc` command again, the most modest first.
    fn fallbacks(&self, words: &[String]) -> Vec<String>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub line: u32,
    pub command: String,
    pub outcome: Outcome,
    /// Why it failed or was skipped, or what it needed to pass.
    pub note: String,
    /// The arguments of its `llc` command, with the fallback that it needed.
    pub llc: Option<Vec<String>>,
    pub checks: Vec<Check>,
}

/// What one FileCheck command was given.
pub(crate) struct Checked {
    pub prefixes: Vec<String>,
    pub input: String,
}

pub(crate) struct Session<'a> {
    tools: &'a mut dyn Tools,
    pub files: Files,
    fallback: Option<String>,
    pub llc: Option<Vec<String>>,
    checks: Vec<Check>,
    /// If this is there, FileCheck only notes what it was given.
    pub collected: Option<Vec<Checked>>,
}

impl<'a> Session<'a> {
    pub fn new(text: &str, tools: &'a mut dyn Tools) -> Session<'a> {
        let mut files = Files::default();
        files.write(TEST_FILE, text);
        Session { tools, files, fallback: None, llc: None, checks: Vec::new(), collected: None }
    }

    pub fn execute(&mut self, command: &str) -> Result<(), Exit> {
        (self.llc, self.checks) = (None, Vec::new());
        let command = script::substitute(command).map_err(|name| Exit::Unsupported(format!("{name} is not known")))?;
        let mut result = Ok(());
        for pipeline in shell::parse(&command).map_err(Exit::Unsupported)? {
            if pipeline.condition != Condition::Always
                && (pipeline.condition == Condition::AfterSuccess) != result.is_ok()
            {
                continue;
            }
            let mut piped = Vec::new();
            result = Ok(());
            for command in &pipeline.commands {
                // As under lit, any failure in a pipeline fails it.
                match self.redirected(command, &mut piped) {
                    Err(unsupported @ Exit::Unsupported(_)) => return Err(unsupported),
                    ended => result = result.and(ended),
                }
            }
        }
        result
    }

    fn redirected(&mut self, command: &Command, piped: &mut Vec<u8>) -> Result<(), Exit> {
        self.files.input = match &command.input {
            Some(name) => self.files.read(name)?.to_vec(),
            None => std::mem::take(piped),
        };
        let negations = command.words.iter().take_while(|word| *word == "not").count();
        let result = self.command(&command.words[negations..]);
        if let Err(Exit::Failed(message)) = &result {
            self.files.errors.extend([message, "\n"]);
        }
        let (mut output, errors) = (std::mem::take(&mut self.files.output), std::mem::take(&mut self.files.errors));
        piped.clear();
        match &command.errors {
            Errors::Shown => {}
            Errors::Piped => piped.extend(errors.bytes()),
            Errors::WithOutput => _ = output.splice(..0, errors.bytes()),
            Errors::File(name) => self.files.write(name, errors),
        }
        match &command.output {
            Some((name, appends)) => {
                let kept = self.files.read(name).ok().filter(|_| *appends).unwrap_or_default();
                self.files.write(name, [kept, &output].concat());
            }
            None => piped.append(&mut output),
        }
        match result {
            Ok(()) if negations % 2 == 1 => {
                Err(Exit::Failed(format!("{} was expected to fail", command.words[negations])))
            }
            Err(Exit::Failed(_)) if negations % 2 == 1 => Ok(()),
            result => result,
        }
    }

    fn command(&mut self, words: &[String]) -> Result<(), Exit> {
        let Some((tool, arguments)) = words.split_first() else {
            return Err(Exit::Unsupported("not needs a command".into()));
        };
        match tool.as_str() {
            "--crash" => Err(Exit::Unsupported("it expects a crash".into())),
            "FileCheck" => self.file_check(arguments),
            "count" => {
                let lines = self.files.input.iter().filter(|&&byte| byte == b'\n').count().to_string();
                if arguments == [lines.as_str()] {
                    Ok(())
                } else {
                    Err(Exit::Failed(format!("count found {lines} lines")))
                }
            }
            "llc" => {
                let words: Vec<String> = words.iter().chain(&self.fallback).cloned().collect();
                self.llc = Some(words[1..].iter().filter(|word| *word != TEST_FILE).cloned().collect());
                self.tools.run(&words, &mut self.files)
            }
            _ => self.tools.run(words, &mut self.files),
        }
    }

    fn file_check(&mut self, arguments: &[String]) -> Result<(), Exit> {
        let options = filecheck::Options::parse(arguments).map_err(Exit::Unsupported)?;
        let input = self.files.read_text(options.input_file.as_deref().unwrap_or("-"))?;
        if let Some(collected) = &mut self.collected {
            collected.push(Checked { prefixes: options.prefixes, input });
            return Ok(());
        }
        let checks =
            filecheck::check(&self.files.read_text(&options.check_file)?, &input, &options).map_err(Exit::Failed)?;
        let failed = checks.iter().filter(|check| check.outcome == Outcome::Failed).count();
        self.checks.extend(checks);
        match failed {
            0 => Ok(()),
            1 => Err(Exit::Failed("1 check failed".into())),
            _ => Err(Exit::Failed(format!("{failed} checks failed"))),
        }
    }

    fn attempt(&mut self, line: &RunLine, fallback: Option<String>) -> Run {
        self.fallback = fallback;
        let (outcome, note) = match self.execute(&line.command) {
            Ok(()) => (Outcome::Passed, self.fallback.take().map(|flag| format!("needs {flag}")).unwrap_or_default()),
            Err(Exit::Failed(message)) => (Outcome::Failed, message),
            Err(Exit::Unsupported(message)) => (Outcome::Skipped, message),
        };
        Run {
            line: line.line,
            command: line.command.clone(),
            outcome,
            note,
            llc: self.llc.take(),
            checks: std::mem::take(&mut self.checks),
        }
    }
}

/// Runs every RUN line, also those after one that fails.
pub fn run(text: &str, tools: &mut dyn Tools) -> Vec<Run> {
    let script = Script::read(text, &|name| tools.has_feature(name));
    let mut session = Session::new(text, tools);
    let mut runs = Vec::new();
    for line in &script.lines {
        if let Some(note) = script.unmet.clone() {
            runs.push(Run {
                line: line.line,
                command: line.command.clone(),
                outcome: Outcome::Skipped,
                note,
                llc: None,
                checks: Vec::new(),
            });
            continue;
        }
        let mut run = session.attempt(line, None);
        if let Some(llc) = run.llc.as_ref().filter(|_| run.outcome == Outcome::Failed && !script.is_expected_to_fail) {
            let mut retries = session.tools.fallbacks(llc).into_iter().map(|flag| session.attempt(line, Some(flag)));
            run = retries.find(|retry| retry.outcome == Outcome::Passed).unwrap_or(run);
        }
        if script.is_expected_to_fail && run.outcome == Outcome::Failed {
            (run.outcome, run.note) = (Outcome::Skipped, format!("it fails, as XFAIL expects: {}", run.note));
        }
        runs.push(run);
    }
    runs
}
