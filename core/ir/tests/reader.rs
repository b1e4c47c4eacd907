use wavelens_ir::{Error, Module, limits, parse, print_function, print_module, verify};

const SYNTAX: &str = include_str!("syntax.ll");

fn read(source: &str) -> Result<Module, Error> {
    parse(source).and_then(|module| verify(&module).map(|()| module))
}

/// Each case's title and body.
fn cases(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("\n== ").skip(1).filter_map(|case| case.split_once('\n'))
}

#[test]
fn errors_name_their_place_and_cause() {
    for (expected, source) in cases(include_str!("errors.txt")) {
        let error = read(source).expect_err(source);
        let found = format!("{}:{} {}", error.span.line, error.column(source), error.message);
        assert!(found.starts_with(expected), "{found}, not {expected}");
    }
}

#[test]
fn old_ir_is_upgraded() {
    for (title, case) in cases(include_str!("old.txt")) {
        let (old, new) = case.split_once("=>\n").unwrap();
        let module = read(old).unwrap_or_else(|error| panic!("{title}: {error}"));
        assert_eq!(print_function(&module, module.definitions().next().unwrap()).trim(), new.trim(), "{title}");
    }
}

#[test]
fn printed_ir_reads_back_the_same() {
    let printed = print_module(&read(SYNTAX).unwrap());
    assert_eq!(print_module(&read(&printed).unwrap()), printed);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let saved = format!("\u{feff}{}", SYNTAX.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(print_module(&read(&saved).unwrap()), print_module(&read(SYNTAX).unwrap()));
}

#[test]
fn deep_nesting_is_refused_by_name() {
    let deep =
        |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(100_000), close.repeat(100_000));
    for source in [
        format!("@g = external global {}", deep("[1 x ", "i8", "]")),
        format!("@g = global i32 {}", deep("add (i32 1, i32 ", "1", ")")),
        format!("!0 = {}", deep("!{", "", "}")),
    ] {
        let message = read(&source).unwrap_err().message;
        assert!(message.contains(&limits::NESTING.to_string()), "{message}");
    }
}
