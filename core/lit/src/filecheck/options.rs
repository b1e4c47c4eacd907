//! FileCheck's command line.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub check_file: String,
    pub input_file: Option<String>,
    pub prefixes: Vec<String>,
    pub comment_prefixes: Vec<String>,
    pub implicit_nots: Vec<String>,
    /// What follows each `-D`.
    pub definitions: Vec<String>,
    pub is_strict_on_whitespace: bool,
    pub matches_full_lines: bool,
    pub ignores_case: bool,
    pub allows_empty: bool,
    pub allows_unused_prefixes: bool,
    pub allows_dag_overlap: bool,
    pub scopes_variables: bool,
}

impl Options {
    pub fn parse(arguments: &[String]) -> Result<Options, String> {
        let (mut options, mut arguments) = (Options::default(), arguments.iter().map(String::as_str));
        while let Some(argument) = arguments.next() {
            let flag = argument.trim_start_matches('-');
            if flag == argument {
                options.check_file = argument.into();
                continue;
            }
            if let Some(definition) = flag.strip_prefix('D') {
                options.definitions.push(definition.into());
                continue;
            }
            let (name, given) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                given
                    .or_else(|| arguments.next())
                    .map(String::from)
                    .ok_or_else(|| format!("FileCheck's -{name} needs a value"))
            };
            let is_on = !matches!(given, Some("0" | "false"));
            match name {
                "check-prefix" | "check-prefixes" => options.prefixes.extend(value()?.split(',').map(String::from)),
                "comment-prefixes" => options.comment_prefixes.extend(value()?.split(',').map(String::from)),
                "implicit-check-not" => options.implicit_nots.push(value()?),
                "input-file" => options.input_file = Some(value()?),
                "strict-whitespace" => options.is_strict_on_whitespace = is_on,
                "match-full-lines" => options.matches_full_lines = is_on,
                "ignore-case" => options.ignores_case = is_on,
                "allow-empty" => options.allows_empty = is_on,
                "allow-unused-prefixes" => options.allows_unused_prefixes = is_on,
                "allow-deprecated-dag-overlap" => options.allows_dag_overlap = is_on,
                "enable-var-scope" => options.scopes_variables = is_on,
                "dump-input" | "dump-input-context" | "dump-input-filter" => _ = value()?,
                "v" | "vv" | "color" => {}
                _ => return Err(format!("FileCheck has no -{name}")),
            }
        }
        if options.check_file.is_empty() {
            return Err("FileCheck needs a check file".into());
        }
        if options.prefixes.is_empty() {
            options.prefixes.push("CHECK".into());
        }
        if options.comment_prefixes.is_empty() {
            options.comment_prefixes = vec!["COM".into(), "RUN".into()];
        }
        Ok(options)
    }

    /// The text with plain line endings and, unless whitespace is strict, each run of blanks as one space.
    pub(super) fn canonical(&self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for c in text.replace("\r\n", "\n").chars() {
            match c {
                ' ' | '\t' if !self.is_strict_on_whitespace => out.extend((!out.ends_with(' ')).then_some(' ')),
                _ => out.push(c),
            }
        }
        out
    }
}
