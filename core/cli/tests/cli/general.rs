use crate::wavelens;

#[test]
fn help_has_examples() {
    let done = wavelens(&["--help"], "");
    assert_eq!(done.status, 0);
    assert!(done.stdout.contains("Examples:"));
}

#[test]
fn a_wrong_call_exits_with_2() {
    let done = wavelens(&["no-such-command"], "");
    assert_eq!(done.status, 2);
    assert!(done.stderr.contains("no-such-command"));
}

#[test]
fn completions_name_the_subcommands() {
    assert!(wavelens(&["completions", "bash"], "").stdout.contains("completions"));
}
