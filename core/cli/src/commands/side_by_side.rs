//! Two aligned listings, for a terminal.

use anstyle::{AnsiColor, Style};
use std::fmt::Write;
use wavelens_explorer::protocol::listing::{Change, Function, Kind, Line};
use wavelens_explorer::protocol::state::Side;

/// A longer line pushes its neighbour aside, so that one image instruction does not widen every row.
const WIDEST: usize = 72;

fn style(line: Option<&Line>) -> Style {
    match line.map(|line| line.kind) {
        Some(Kind::Priority) => AnsiColor::Magenta.on_default(),
        Some(Kind::Wait) => AnsiColor::Blue.on_default(),
        Some(Kind::Nop) => AnsiColor::Yellow.on_default(),
        Some(Kind::Hint) => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}

pub fn render(functions: &[Function], [a, b]: &[String; 2]) -> String {
    let (mut out, bold) = (String::new(), Style::new().bold());
    for function in functions {
        let title = format!("{} on {a}", function.name);
        let lengths = function.listing(Side::A).lines.iter().map(|line| line.text.len() + 2);
        let width = lengths.filter(|&length| length <= WIDEST).fold(title.len(), usize::max);
        let _ = writeln!(out, "{bold}{title:width$}   {} on {b}{bold:#}", function.name);
        let mut hunks = function.diff.hunks.iter().peekable();
        for (row, at) in function.diff.rows.iter().zip(0..) {
            if let Some(cause) = hunks.next_if(|hunk| hunk.rows.start == at).and_then(|hunk| hunk.cause.as_ref()) {
                let _ = writeln!(out, "{bold}@@ {} @@{bold:#}", cause.replace('`', ""));
            }
            let lines =
                Side::BOTH.map(|side| row.lines[side.index()].map(|line| &function.listing(side).lines[line as usize]));
            let sign = match (row.change, lines) {
                (Change::Same, _) => ' ',
                (Change::Registers, _) => '~',
                (_, [_, None]) => '<',
                (_, [None, _]) => '>',
                _ => '|',
            };
            let [left, right] = lines.map(|line| match line {
                Some(line) if line.kind != Kind::Label => format!("  {}", line.text),
                _ => line.map(|line| line.text.clone()).unwrap_or_default(),
            });
            let ([left_style, right_style], gap) = (lines.map(style), if right.is_empty() { "" } else { " " });
            let _ =
                writeln!(out, "{left_style}{left:width$}{left_style:#} {sign}{gap}{right_style}{right}{right_style:#}");
        }
        out.push('\n');
    }
    out
}
