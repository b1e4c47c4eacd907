//! The part of the shell's syntax that RUN lines use.

#[derive(Clone, Default)]
pub struct Command {
    pub words: Vec<String>,
    pub input: Option<String>,
    /// The file, and whether to append to it.
    pub output: Option<(String, bool)>,
    pub errors: Errors,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Errors {
    #[default]
    Shown,
    /// `2>&1` before any `>`: they go down the pipe.
    Piped,
    /// `2>&1` after `>`.
    WithOutput,
    File(String),
}

/// When a pipeline runs, given how the one before it ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Always,
    AfterSuccess,
    AfterFailure,
}

pub struct Pipeline {
    pub condition: Condition,
    pub commands: Vec<Command>,
}

enum Token {
    Word(String),
    Operator(&'static str),
}

fn tokens(line: &str) -> Result<Vec<Token>, String> {
    const OPERATORS: [&str; 11] = ["2>&1", "2>", "&&", "&>", "||", "|&", "|", ">>", ">", "<", ";"];
    let (mut tokens, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() {
        if let Some(operator) = OPERATORS.into_iter().find(|operator| rest.starts_with(operator)) {
            tokens.push(Token::Operator(operator));
            rest = rest[operator.len()..].trim_start();
            continue;
        }
        let (mut word, mut quote, mut chars) = (String::new(), None, rest.chars());
        loop {
            rest = chars.as_str();
            match (chars.next(), quote) {
                (None, Some(_)) => return Err("a quotation mark is not closed".into()),
                (None, None) | (Some(' ' | '\t' | '|' | '<' | '>' | ';'), None) => break,
                (Some('&'), None) if rest.starts_with("&&") || rest.starts_with("&>") => break,
                (Some(c @ ('&' | '`' | '(')), None) => return Err(format!("'{c}' needs a real shell")),
                (Some(c @ ('\'' | '"')), None) => quote = Some(c),
                (Some(c), Some(open)) if c == open => quote = None,
                (Some('\\'), None) => word.extend(chars.next()),
                (Some('\\'), Some('"')) if chars.as_str().starts_with(['"', '\\']) => word.extend(chars.next()),
                (Some(c), _) => word.push(c),
            }
        }
        tokens.push(Token::Word(word));
        rest = rest.trim_start();
    }
    Ok(tokens)
}

pub fn parse(line: &str) -> Result<Vec<Pipeline>, String> {
    let (mut pipelines, mut commands, mut command) = (Vec::new(), Vec::new(), Command::default());
    let (mut condition, mut tokens) = (Condition::Always, tokens(line)?.into_iter().chain([Token::Operator(";")]));
    while let Some(token) = tokens.next() {
        let operator = match token {
            Token::Word(word) => {
                command.words.push(word);
                continue;
            }
            Token::Operator(operator) => operator,
        };
        let mut file = || match tokens.next() {
            Some(Token::Word(name)) => Ok(name),
            _ => Err(format!("'{operator}' needs a file")),
        };
        match operator {
            "<" => command.input = Some(file()?),
            ">" | ">>" => command.output = Some((file()?, operator == ">>")),
            "&>" => (command.output, command.errors) = (Some((file()?, false)), Errors::WithOutput),
            "2>" => command.errors = Errors::File(file()?),
            "2>&1" => command.errors = if command.output.is_some() { Errors::WithOutput } else { Errors::Piped },
            ";" if command.words.is_empty() && commands.is_empty() && condition == Condition::Always => {}
            _ if command.words.is_empty() => return Err(format!("'{operator}' needs a command on each side")),
            "|" => commands.push(std::mem::take(&mut command)),
            "|&" => commands.push(Command { errors: Errors::WithOutput, ..std::mem::take(&mut command) }),
            _ => {
                commands.push(std::mem::take(&mut command));
                pipelines.push(Pipeline { condition, commands: std::mem::take(&mut commands) });
                condition = match operator {
                    "&&" => Condition::AfterSuccess,
                    "||" => Condition::AfterFailure,
                    _ => Condition::Always,
                };
            }
        }
    }
    Ok(pipelines)
}
