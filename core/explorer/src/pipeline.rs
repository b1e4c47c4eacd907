//! What each pass did to a function, as a diff against the pass before.

use crate::align::changes;
use crate::answer::{in_words, unit_at};
use crate::column::{Scope, Source};
use crate::{Explorer, Flags};
use wavelens_codegen::Dump;
use wavelens_protocol::state::{Job, Language, Side};
use wavelens_protocol::views::{Mark, Stage};

/// Unchanged lines that stay on each side of a change.
const CONTEXT: usize = 8;

fn keep(out: &mut Vec<(Mark, String)>, lines: &[&str], head: usize, tail: usize) {
    let kept = |line: &&str| (Mark::Kept, line.to_string());
    if lines.len() <= head + tail + 2 {
        return out.extend(lines.iter().map(kept));
    }
    out.extend(lines[..head].iter().map(kept));
    out.push((Mark::Gap, format!("{} unchanged lines", lines.len() - head - tail)));
    out.extend(lines[lines.len() - tail..].iter().map(kept));
}

fn diff(before: &[&str], after: &[&str]) -> Vec<(Mark, String)> {
    let (mut out, mut next) = (Vec::new(), 0);
    for [removed, added] in changes(before.iter(), after.iter()) {
        let head = if out.is_empty() { 0 } else { CONTEXT };
        keep(&mut out, &before[next..removed.start as usize], head, CONTEXT);
        next = removed.end as usize;
        out.extend(removed.map(|at| (Mark::Removed, before[at as usize].into())));
        out.extend(added.map(|at| (Mark::Added, after[at as usize].into())));
    }
    if !out.is_empty() {
        keep(&mut out, &before[next..], CONTEXT, 0);
    }
    out
}

fn stages(dumps: &[Dump]) -> Vec<Stage> {
    let (mut before, mut last) = (Vec::new(), "");
    let mut stages = Vec::new();
    for dump in dumps {
        let mut lines = Vec::new();
        if std::mem::replace(&mut last, &dump.text) != dump.text {
            let after: Vec<_> = dump.text.lines().collect();
            lines = diff(&before, &after);
            before = after;
        }
        stages.push(Stage { pass: dump.pass.into(), lines });
    }
    stages
}

impl Explorer {
    pub(crate) fn pipeline(&mut self, job: &Job, side: Side, function: u32) -> Result<Vec<Stage>, String> {
        let source = Source::of(job);
        if source.language == Language::Assembly {
            return Err("Only IR goes through the passes.".into());
        }
        let job = &Job { show_ir: false, ..job.clone() };
        let built = self.build_both(&source, job, [Scope::Only(&[]); 2]).map_err(in_words)?;
        let name = &unit_at(&built, side, function)?.name;
        let flags = Flags::of_column(job.column(side))?;
        let parsed = self.module(&source, &flags).map_err(in_words)??;
        let compiler = parsed.compiler((flags.target(Some(&parsed.module))?.0, flags.options));
        let id = compiler.order().into_iter().find(|&id| *parsed.module[id].name == **name);
        let id = id.ok_or("this column has no such function")?;
        let mut dumps = compiler.dumps(id, &parsed.text, &mut self.code);
        dumps.insert(0, Dump { pass: "Input", text: wavelens_ir::print_function(&parsed.module, &parsed.module[id]) });
        Ok(stages(&dumps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_keeps_its_neighbours_and_an_idle_pass_is_empty() {
        let text: String = (0..40).map(|line| format!("line {line}\n")).collect();
        let texts = [text.clone(), text.clone(), text.replace("line 20\n", "new\n")];
        let stages = stages(&texts.map(|text| Dump { pass: "pass", text }));
        assert_eq!((stages[0].count(Mark::Added), stages[1].lines.len()), (40, 0));
        let counts = [Mark::Added, Mark::Removed, Mark::Kept, Mark::Gap].map(|mark| stages[2].count(mark));
        assert_eq!(counts, [1, 1, 2 * CONTEXT, 2]);
    }
}
