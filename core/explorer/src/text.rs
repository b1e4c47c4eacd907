//! Listings as plain text: reading a compiler's output without assembling it, and writing a diff as Markdown.

use crate::align::operation;
use std::fmt::Write;
use wavelens_isa::{Class, Op, op};
use wavelens_protocol::listing::{Change, Function, Kind, Line, Listing};
use wavelens_protocol::state::{Column, Side};

pub(crate) fn kind_of(op: Op) -> Kind {
    match op {
        op::S_SETPRIO => Kind::Priority,
        op::S_NOP | op::V_NOP => Kind::Nop,
        op::S_DELAY_ALU | op::S_CLAUSE => Kind::Hint,
        _ if op.is(Class::WAIT) => Kind::Wait,
        _ => Kind::Work,
    }
}

pub(crate) fn listing_of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Listing {
    let line = |text: &str| {
        let mnemonic = text.split(' ').next().unwrap_or_default();
        let kind = if mnemonic.ends_with(':') { Kind::Label } else { operation(mnemonic).map_or(Kind::Work, kind_of) };
        Line::new(kind, text.into())
    };
    Listing { lines: lines.map(line).collect(), resources: None }
}

/// The labels and instructions of each function in a listing with llc's layout.
pub fn functions_in(assembly: &str) -> Vec<(String, Listing)> {
    let mut functions = Vec::new();
    let mut lines = assembly.lines();
    while let Some(header) = lines.next() {
        let Some((_, name)) = header.split_once("; @").filter(|(label, _)| label.trim_end().ends_with(':')) else {
            continue;
        };
        let body = lines.by_ref().take_while(|line| !line.starts_with(".Lfunc_end"));
        let code = body.map(|line| line.split(';').next().unwrap_or_default().trim());
        // A kernel's descriptor stands before the end label.
        let code = code.take_while(|line| !line.starts_with(".amdhsa_kernel"));
        let is_code = |line: &&str| {
            line.starts_with(".LBB") || !(line.is_empty() || line.starts_with('.') || line.ends_with(':'))
        };
        let mut in_header = false;
        let outside_header = |line: &&str| {
            in_header =
                line.starts_with(".amd_kernel_code_t") || in_header && !line.starts_with(".end_amd_kernel_code_t");
            !in_header
        };
        functions.push((name.trim().into(), listing_of_lines(code.filter(outside_header).filter(is_code))));
    }
    functions
}

/// A `diff` block for each function, with a heading line for each hunk's cause.
pub fn markdown(functions: &[Function], columns: &[Column; 2]) -> String {
    let mut out = String::new();
    for function in functions {
        let [a, b] = columns.each_ref().map(Column::label);
        let _ = writeln!(out, "```diff\n--- {0} on {a}\n+++ {0} on {b}", function.name);
        let mut hunks = function.diff.hunks.iter().peekable();
        let mut at = 0;
        for run in function.diff.rows.chunk_by(|x, y| x.change == y.change) {
            if let Some(cause) = hunks.next_if(|hunk| hunk.rows.start == at).and_then(|hunk| hunk.cause.as_ref()) {
                let _ = writeln!(out, "@@ {} @@", cause.replace('`', ""));
            }
            let signs =
                if run[0].change == Change::Same { &[(Side::A, ' ')][..] } else { &[(Side::A, '-'), (Side::B, '+')] };
            for &(side, sign) in signs {
                for line in run.iter().filter_map(|row| row.lines[side.index()]) {
                    let _ = writeln!(out, "{sign} {}", function.listing(side).lines[line as usize].text);
                }
            }
            at += run.len() as u32;
        }
        out.push_str("```\n");
    }
    out
}
