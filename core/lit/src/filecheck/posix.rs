//! FileCheck's regular expressions are POSIX's; this spells them as `regex-lite` does.

fn push_literal(out: &mut String, c: char) {
    out.extend("\\.+*?()|[]{}^$#&-~".contains(c).then_some('\\'));
    out.push(c);
}

/// Groups capture nothing, so that variables can number theirs.
pub fn translate(posix: &str) -> Result<String, String> {
    let (mut out, mut chars) = (String::from("(?:"), posix.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => push_literal(&mut out, chars.next().ok_or("a regular expression ends in a backslash")?),
            '(' => out += "(?:",
            '{' if chars.as_str().starts_with(|c: char| c.is_ascii_digit()) => {
                let (bounds, rest) =
                    chars.as_str().split_once('}').ok_or("a { in a regular expression is not closed")?;
                out.extend(["{", bounds, "}"]);
                chars = rest.chars();
            }
            '{' | '}' | ']' => push_literal(&mut out, c),
            '[' => {
                chars = bracket(chars.as_str(), &mut out).ok_or("a [ in a regular expression is not closed")?.chars()
            }
            _ => out.push(c),
        }
    }
    out.push(')');
    regex_lite::Regex::new(&out).map_err(|error| format!("{{{{{posix}}}}} is not a regular expression: {error}"))?;
    Ok(out)
}

/// Translates what follows a `[`, and returns what follows the `]`.
fn bracket<'a>(text: &'a str, out: &mut String) -> Option<&'a str> {
    let (mut rest, is_negated) = text.strip_prefix('^').map_or((text, false), |rest| (rest, true));
    *out += if is_negated { "[^\\n" } else { "[" };
    let mut is_first = true;
    loop {
        let c = rest.chars().next()?;
        let length = if rest.starts_with("[:") { rest.find(":]")? + 2 } else { c.len_utf8() };
        let (piece, after) = rest.split_at(length);
        match c {
            ']' if !is_first => {
                out.push(']');
                return Some(after);
            }
            '[' if length > 1 => *out += piece,
            '-' if !is_first && !after.starts_with(']') => out.push('-'),
            _ => push_literal(out, c),
        }
        (rest, is_first) = (after, false);
    }
}
