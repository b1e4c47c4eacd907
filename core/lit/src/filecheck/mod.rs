//! LLVM's FileCheck.

mod directive;
mod number;
mod options;
mod pattern;
mod posix;

use std::ops::Range;

use crate::Outcome;
use directive::{Directive, Kind};
pub use options::Options;
use pattern::Variables;

/// How one check line fared. It is skipped if a failure before it left it nowhere to start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// In the check file, counted from 1; 0 for `--implicit-check-not`.
    pub line: u32,
    /// From its prefix on.
    pub text: String,
    pub outcome: Outcome,
    /// The line of the input that it matched, or why it failed.
    pub detail: String,
}

/// The error is a fault in the check file or the options, or an empty input.
pub fn check(check_file: &str, input: &str, options: &Options) -> Result<Vec<Check>, String> {
    let mut variables = Variables::default();
    options.definitions.iter().try_for_each(|definition| variables.define(definition))?;
    let directives = directive::read(&options.canonical(check_file), options, &mut variables.formats)?;
    if input.is_empty() && !options.allows_empty {
        return Err("FileCheck's input is empty".into());
    }
    let unreached = |directive: &Directive| Check {
        line: directive.line,
        text: directive.text.clone(),
        outcome: Outcome::Skipped,
        detail: String::new(),
    };
    let input = options.canonical(input);
    let line_starts = [0].into_iter().chain(input.match_indices('\n').map(|newline| newline.0 + 1)).collect();
    let mut matcher = Matcher {
        input: &input,
        line_starts,
        options,
        directives: &directives,
        variables,
        checks: directives.iter().map(unreached).collect(),
    };
    matcher.all();
    Ok(matcher.checks)
}

struct Matcher<'a> {
    input: &'a str,
    line_starts: Vec<usize>,
    options: &'a Options,
    /// The implicit `NOT`s come first.
    directives: &'a [Directive],
    variables: Variables,
    /// One for each directive.
    checks: Vec<Check>,
}

impl Matcher<'_> {
    /// Labels divide the input, and a failure ends the checking of its part only.
    fn all(&mut self) {
        let (mut first, mut start) = (self.options.implicit_nots.len(), 0);
        loop {
            let label = (first..self.directives.len()).find(|&index| self.directives[index].kind == Kind::Label);
            let end = match label {
                Some(label) => match self.require(label, start..self.input.len()) {
                    Some(found) => found.end,
                    None => return,
                },
                None => self.input.len(),
            };
            if self.options.scopes_variables && start > 0 {
                self.variables.forget_local();
            }
            let last = label.map_or(self.directives.len(), |label| label + 1);
            self.part(first..last, start..end, label.is_none());
            if label.is_none() {
                return;
            }
            (first, start) = (last, end);
        }
    }

    fn part(&mut self, directives: Range<usize>, Range { mut start, end }: Range<usize>, is_last: bool) -> Option<()> {
        let implicit = 0..self.options.implicit_nots.len();
        let mut nots: Vec<usize> = implicit.clone().collect();
        // What the group of DAG checks that is under way has matched, in order.
        let mut group: Vec<Range<usize>> = Vec::new();
        for index in directives.clone() {
            match self.directives[index].kind {
                Kind::Not => nots.push(index),
                Kind::Dag => {
                    self.match_unordered(index, start..end, &mut group)?;
                    if index + 1 == directives.end || self.directives[index + 1].kind != Kind::Dag {
                        self.exclude(&std::mem::take(&mut nots), start..group[0].start)?;
                        start = group.drain(..).map(|found| found.end).max()?;
                    }
                }
                _ => {
                    let found = self.match_ordered(index, start..end)?;
                    self.exclude(&std::mem::replace(&mut nots, implicit.clone().collect()), start..found.start)?;
                    start = found.end;
                }
            }
        }
        if is_last { self.exclude(&nots, start..end) } else { Some(()) }
    }

    fn match_ordered(&mut self, index: usize, within: Range<usize>) -> Option<Range<usize>> {
        let kind = self.directives[index].kind;
        let mut found = self.require(index, within.clone())?;
        for _ in 1..if let Kind::Count(count) = kind { count } else { 1 } {
            let next = self.require(index, found.end..within.end)?;
            if std::mem::replace(&mut found.end, next.end) == next.end {
                break;
            }
        }
        let (line, previous) = (self.line_at(found.start), self.line_at(within.start));
        let wanted = match kind {
            Kind::Next | Kind::Empty => previous + 1,
            Kind::Same => previous,
            _ => line,
        };
        if line != wanted {
            return self.fail(index, format!("{}; the nearest match is on line {}", self.quote(wanted), line + 1));
        }
        Some(found)
    }

    fn match_unordered(&mut self, index: usize, mut within: Range<usize>, group: &mut Vec<Range<usize>>) -> Option<()> {
        loop {
            let found = self.require(index, within.clone())?;
            let at = group.partition_point(|taken| taken.end <= found.start);
            match group.get(at).filter(|taken| taken.start < found.end && !self.options.allows_dag_overlap) {
                Some(taken) => within.start = taken.end,
                None => {
                    group.insert(group.partition_point(|taken| taken.start <= found.start), found);
                    return Some(());
                }
            }
        }
    }

    fn exclude(&mut self, nots: &[usize], within: Range<usize>) -> Option<()> {
        let mut result = Some(());
        for &index in nots {
            match self.find(index, within.clone()) {
                Ok(None) if self.checks[index].outcome == Outcome::Skipped => {
                    self.checks[index].outcome = Outcome::Passed
                }
                Ok(None) => {}
                Ok(Some(found)) => result = self.fail(index, self.quote(self.line_at(found.start))),
                Err(why) => result = self.fail(index, why),
            }
        }
        result
    }

    fn find(&mut self, index: usize, within: Range<usize>) -> Result<Option<Range<usize>>, String> {
        let (directive, text) = (&self.directives[index], &self.input[within.clone()]);
        let found = match directive.kind {
            Kind::Empty => {
                text.find("\n\n").map(|at| at + 1).or(text.ends_with('\n').then_some(text.len())).map(|at| at..at)
            }
            _ => directive.pattern.find(text, &mut self.variables, self.options)?,
        };
        Ok(found.map(|found| within.start + found.start..within.start + found.end))
    }

    fn require(&mut self, index: usize, within: Range<usize>) -> Option<Range<usize>> {
        match self.find(index, within.clone()) {
            Ok(Some(found)) => {
                let text = self.line(self.line_at(found.start)).into();
                (self.checks[index].outcome, self.checks[index].detail) = (Outcome::Passed, text);
                Some(found)
            }
            Ok(None) => {
                let line = self.line_at(within.start);
                let why = match self.directives[index].kind {
                    Kind::Next | Kind::Empty => self.quote(line + 1),
                    Kind::Same => self.quote(line),
                    _ => format!(
                        "no match in lines {} to {} of the output",
                        line + 1,
                        self.line_at(within.end.max(1) - 1) + 1
                    ),
                };
                self.fail(index, why)
            }
            Err(why) => self.fail(index, why),
        }
    }

    fn fail<T>(&mut self, index: usize, why: String) -> Option<T> {
        (self.checks[index].outcome, self.checks[index].detail) = (Outcome::Failed, why);
        None
    }

    /// Counted from 0.
    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    fn line(&self, line: usize) -> &str {
        self.line_starts.get(line).and_then(|&start| self.input[start..].lines().next()).unwrap_or_default().trim()
    }

    fn quote(&self, line: usize) -> String {
        format!("line {} of the output is `{}`", line + 1, self.line(line))
    }
}
