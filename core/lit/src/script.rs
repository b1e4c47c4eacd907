//! Finds a test's RUN lines and its conditions.

/// What `%s` and `%t` stand for.
pub const TEST_FILE: &str = "test-file";
const TEMPORARY: &str = "temporary";

pub struct RunLine {
    /// Where it starts, counted from 1.
    pub line: u32,
    /// As written, with its continued lines joined.
    pub command: String,
}

#[derive(Default)]
pub struct Script {
    pub lines: Vec<RunLine>,
    /// Why the test does not run here.
    pub unmet: Option<String>,
    pub is_expected_to_fail: bool,
}

impl Script {
    pub fn read(text: &str, has_feature: &dyn Fn(&str) -> bool) -> Script {
        let (mut script, mut continues) = (Script::default(), false);
        for (text, line) in text.lines().zip(1..) {
            let keywords = ["RUN:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "END."];
            let Some((at, keyword)) =
                keywords.into_iter().filter_map(|keyword| Some((text.find(keyword)?, keyword))).min()
            else {
                continue;
            };
            let rest = text[at + keyword.len()..].trim();
            let mut conditions = rest.split(',').map(str::trim).filter(|condition| !condition.is_empty());
            match keyword {
                "RUN:" => {
                    let command = rest.strip_suffix('\\').map_or(rest, str::trim_end);
                    match script.lines.last_mut().filter(|_| continues) {
                        Some(last) => last.command.extend([" ", command]),
                        None => script.lines.push(RunLine { line, command: command.into() }),
                    }
                    continues = rest.ends_with('\\');
                }
                "REQUIRES:" => {
                    let unmet = conditions.find(|condition| !holds(condition, has_feature));
                    script.unmet = script.unmet.or(unmet.map(|condition| format!("the test requires {condition}")));
                }
                "UNSUPPORTED:" => {
                    let met = conditions.find(|condition| holds(condition, has_feature));
                    script.unmet =
                        script.unmet.or(met.map(|condition| format!("the test does not support {condition}")));
                }
                "XFAIL:" => {
                    script.is_expected_to_fail |=
                        conditions.any(|condition| condition == "*" || holds(condition, has_feature))
                }
                _ if rest.is_empty() => break,
                _ => {}
            }
        }
        script
    }
}

/// Evaluates features joined by `&&`, `||`, `!` and parentheses.
fn holds(condition: &str, has_feature: &dyn Fn(&str) -> bool) -> bool {
    // For each open parenthesis: the alternatives so far, the current conjunction, and whether a `!` is waiting.
    let mut levels = vec![(false, true, false)];
    let spaced =
        condition.replace('(', " ( ").replace(')', " ) ").replace('!', " ! ").replace("&&", " ").replace("||", " | ");
    for word in spaced.split_whitespace() {
        let value = match word {
            "(" => {
                levels.push((false, true, false));
                continue;
            }
            ")" if levels.len() > 1 => levels.pop().map(|level| level.0 || level.1),
            "|" | "!" => None,
            _ => Some(word == "true" || has_feature(word)),
        };
        let Some((any, all, negated)) = levels.last_mut() else { break };
        match value {
            Some(value) => *all &= value != std::mem::take(negated),
            None if word == "!" => *negated = !*negated,
            None => (*any, *all) = (*any || *all, true),
        }
    }
    levels[0].0 || levels[0].1
}

/// The command with `%s`, `%t` and their kin replaced, or the first substitution that is not known.
pub fn substitute(command: &str) -> Result<String, String> {
    let known =
        [("%", "%"), ("s", TEST_FILE), ("t", TEMPORARY), ("basename_t", TEMPORARY), ("S", "."), ("p", "."), ("T", ".")];
    let (mut out, mut rest) = (String::new(), command);
    while let Some((before, after)) = rest.split_once('%') {
        out += before;
        let word = &after[..after
            .find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '{' | '}'))
            .unwrap_or(after.len())];
        let is_own = |name: &str| after.starts_with(name) && (matches!(name, "%" | "t") || word == name);
        match known.iter().find(|known| is_own(known.0)) {
            Some((name, value)) => {
                out += value;
                rest = &after[name.len()..];
            }
            None if word.len() > 1 => return Err(format!("%{word}")),
            None => {
                out.push('%');
                rest = after;
            }
        }
    }
    Ok(out + rest)
}
