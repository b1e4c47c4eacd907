//! Splits text into lines of code, without comments and without what disassemblers put around instructions.

use std::borrow::Cow;

use super::{Note, Place};
use crate::Convention;

/// What a comment-only line says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark {
    Note(Note),
    ReturnToEpilog,
}

#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// Trimmed. `place` says where it starts.
    pub code: Cow<'a, str>,
    pub remark: Option<Remark>,
    /// A line of a metadata block, which is kept as it is.
    pub is_metadata: bool,
    pub place: Place,
}

impl Line<'_> {
    pub fn owned(&self) -> Line<'static> {
        Line { code: self.code.to_string().into(), ..*self }
    }
}

const METADATA_BLOCKS: [&str; 4] =
    ["amdgpu_metadata", "amdgpu_pal_metadata", "amd_amdgpu_hsa_metadata", "amd_kernel_code_t"];

/// Also gives the place of a block comment or metadata block that never ends, since it hides what follows.
pub fn split(text: &str) -> (Vec<Line<'_>>, Option<Place>) {
    let (mut lines, mut open_comment, mut open_metadata) = (Vec::new(), None, None);
    for (raw, number) in text.strip_prefix('\u{feff}').unwrap_or(text).lines().zip(1..) {
        let whole = Place { line: number, column: 1, length: raw.len() as u32, written_on: number, expanded: false };
        if open_metadata.is_some() && !raw.trim_start().starts_with(".end_amd") {
            lines.push(Line { code: raw.into(), remark: None, is_metadata: true, place: whole });
            continue;
        }
        let (code, comment) = without_comments(raw, &mut open_comment, whole);
        let column = (code.len() - code.trim_start().len()) as u32 + 1;
        let code = match code {
            Cow::Borrowed(code) if code.is_ascii() => undecorated(code.trim()),
            // Copies from web pages have non-breaking spaces.
            code => undecorated(code.replace(char::is_whitespace, " ").trim()).into_owned().into(),
        };
        open_metadata = code.strip_prefix('.').filter(|name| METADATA_BLOCKS.contains(name)).map(|_| whole);
        let remark = if comment.is_empty() { None } else { remark(comment.trim_start_matches([';', '/']).trim()) };
        if !code.is_empty() || remark.is_some() {
            let place = Place { column, length: code.len() as u32, ..whole };
            lines.push(Line { code, remark, is_metadata: false, place });
        }
    }
    (lines, open_comment.or(open_metadata))
}

/// The code, with block comments blanked so that columns stay right, and the comment that ends the line.
fn without_comments<'a>(raw: &'a str, open: &mut Option<Place>, place: Place) -> (Cow<'a, str>, &'a str) {
    if open.is_none() && raw.trim_start().starts_with('#') {
        return ("".into(), "");
    }
    let (bytes, mut code, mut at, mut quoted) = (raw.as_bytes(), Cow::Borrowed(raw), 0, false);
    while at < bytes.len() {
        if open.is_some() {
            let close = raw[at..].find("*/");
            let end = close.map_or(raw.len(), |length| at + length + 2);
            code.to_mut().replace_range(at..end, &" ".repeat(end - at));
            (*open, at) = (open.filter(|_| close.is_none()), end);
            continue;
        }
        match (bytes[at], bytes.get(at + 1)) {
            (b'\\', _) if quoted => at += 1,
            (b'"', _) => quoted = !quoted,
            _ if quoted => {}
            (b';', _) | (b'/', Some(b'/')) => break,
            (b'/', Some(b'*')) => {
                code.to_mut().replace_range(at..at + 2, "  ");
                (*open, at) = (Some(place), at + 1);
            }
            _ => {}
        }
        at += 1;
    }
    let at = at.min(raw.len());
    let code = match code {
        Cow::Borrowed(code) => code[..at].into(),
        Cow::Owned(code) => code[..at].to_owned().into(),
    };
    (code, &raw[at..])
}

/// Turns llvm-objdump's `0000000000001600 <name>:` into a label, and drops the headings of disassemblers.
fn undecorated(code: &str) -> Cow<'_, str> {
    if let Some((address, name)) = code.strip_suffix(">:").and_then(|code| code.split_once('<'))
        && address.trim().bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        return format!("\"{name}\":").into();
    }
    const HEADINGS: [&str; 8] = [
        "Disassembly of section",
        "shader ",
        "asic(",
        "type(",
        "sgpr_count(",
        "vgpr_count(",
        "wave_size(",
        "(then repeated",
    ];
    // Mesa prints constant data after the code, as `[000010] 3f800000`.
    let is_heading = matches!(code, "..." | "end")
        || matches!(code.as_bytes(), [b'[', b'0'..=b'9', _, _, _, _, _, b']', ..])
        || !matches!(code.as_bytes().get(1), Some(b'_'))
            && (HEADINGS.iter().any(|h| code.starts_with(h)) || code.contains("file format elf"));
    if is_heading { "".into() } else { code.into() }
}

fn remark(comment: &str) -> Option<Remark> {
    let note = match comment.split_once(':') {
        Some(("convention", name)) => Note::Convention(Convention::named(name.trim())?),
        Some(("flat", space)) if space.trim() == "global" => Note::FlatIsGlobal,
        Some((block, _)) if block.starts_with("%bb.") => Note::Block,
        _ => return (comment == "return to shader part epilog").then_some(Remark::ReturnToEpilog),
    };
    Some(Remark::Note(note))
}
