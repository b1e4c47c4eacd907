//! Finds the check lines of a file.

use super::Options;
use super::number::Formats;
use super::pattern::Pattern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Count(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

pub struct Directive {
    pub line: u32,
    pub text: String,
    pub kind: Kind,
    pub pattern: Pattern,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Reads what follows a prefix: the kind, whether it is `{LITERAL}`, and the pattern.
fn suffix(text: &str) -> Result<Option<(Kind, bool, &str)>, String> {
    let Some((head, pattern)) = text.split_once(':') else { return Ok(None) };
    let (name, is_literal) = head.strip_suffix("{LITERAL}").map_or((head, false), |name| (name, true));
    let kind = match name {
        "" => Kind::Count(1),
        "-NEXT" => Kind::Next,
        "-SAME" => Kind::Same,
        "-EMPTY" => Kind::Empty,
        "-NOT" => Kind::Not,
        "-DAG" => Kind::Dag,
        "-LABEL" => Kind::Label,
        _ if name.starts_with("-COUNT-") => {
            Kind::Count(name[7..].parse().ok().filter(|&count| count > 0).ok_or("-COUNT needs a number above 0")?)
        }
        _ => {
            let other = name.strip_suffix("-NOT").or(name.strip_prefix("-NOT"));
            let is_combined = matches!(other, Some("-DAG" | "-NEXT" | "-SAME" | "-EMPTY"));
            return if is_combined { Err("-NOT can't be combined with another suffix".into()) } else { Ok(None) };
        }
    };
    Ok(Some((kind, is_literal, pattern)))
}

/// The implicit `NOT`s, then the check lines in order.
pub fn read(text: &str, options: &Options, formats: &mut Formats) -> Result<Vec<Directive>, String> {
    let mut directives = Vec::new();
    for excluded in &options.implicit_nots {
        let pattern = Pattern::parse(excluded.trim_matches([' ', '\t']), 0, false, formats)?;
        directives.push(Directive {
            line: 0,
            text: format!("--implicit-check-not={excluded}"),
            kind: Kind::Not,
            pattern,
        });
    }
    let mut unused: Vec<&String> = options.prefixes.iter().collect();
    let mut has_anchor = false;
    for (text, line) in text.lines().zip(1..).filter(|line| line.0.contains(':')) {
        let at_line = |why: String| format!("line {line}: {why}");
        let starts = text.char_indices().filter(|&(at, c)| is_word(c) && !text[..at].ends_with(is_word));
        for rest in starts.map(|(at, _)| &text[at..]) {
            if options
                .comment_prefixes
                .iter()
                .any(|prefix| rest.strip_prefix(prefix.as_str()).is_some_and(|rest| rest.starts_with(':')))
            {
                break;
            }
            let prefix = options
                .prefixes
                .iter()
                .filter(|prefix| rest.starts_with(prefix.as_str()))
                .max_by_key(|prefix| prefix.len());
            let Some(prefix) = prefix else { continue };
            let Some((kind, is_literal, source)) = suffix(&rest[prefix.len()..]).map_err(at_line)? else { continue };
            unused.retain(|other| *other != prefix);
            let keeps_blanks = options.is_strict_on_whitespace && options.matches_full_lines;
            let source = if keeps_blanks { source } else { source.trim_matches([' ', '\t']) };
            let mut pattern = if is_literal {
                Pattern::literal(source)
            } else {
                Pattern::parse(source, line, kind == Kind::Label, formats).map_err(at_line)?
            };
            pattern.is_full_line = options.matches_full_lines && kind != Kind::Not;
            match kind {
                Kind::Empty if !source.is_empty() => return Err(at_line("-EMPTY takes no pattern".into())),
                _ if source.is_empty() && kind != Kind::Empty => return Err(at_line("the pattern is empty".into())),
                Kind::Next | Kind::Same | Kind::Empty if !has_anchor => {
                    return Err(at_line("no check comes before this one".into()));
                }
                _ => has_anchor |= !matches!(kind, Kind::Not | Kind::Dag),
            }
            directives.push(Directive { line, text: rest.trim_end().into(), kind, pattern });
            break;
        }
    }
    let is_all_implicit = !options.implicit_nots.is_empty() && options.prefixes == ["CHECK"];
    match unused.first() {
        Some(prefix)
            if !is_all_implicit && (!options.allows_unused_prefixes || unused.len() == options.prefixes.len()) =>
        {
            Err(format!("no check line has the prefix {prefix}"))
        }
        _ => Ok(directives),
    }
}
