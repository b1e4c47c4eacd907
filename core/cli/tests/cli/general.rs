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
fn what_is_not_a_source_is_named() {
    let texts = [
        ("float f(float x) {\n  return x;\n}\n", "clang -S -emit-llvm"),
        ("--- a.ll\n+++ b.ll\n@@ -1 +1 @@\n-a\n+b\n", "this is a diff"),
        ("d\0e\0f\0", "UTF-16"),
        ("\u{1b}[1mdefine", "colour codes"),
    ];
    for command in ["llc", "check", "fix", "fmt", "run"] {
        for (text, advice) in texts {
            let done = wavelens(&[command, "--mcpu=gfx1100", "-"], text);
            assert!(done.status == 2 && done.stderr.contains(advice), "{command}: {}", done.stderr);
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    use std::process::{Command, Stdio};
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelens"));
    let done = command.args(["completions", "bash"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty());
}

#[test]
fn completions_name_the_subcommands() {
    assert!(wavelens(&["completions", "bash"], "").stdout.contains("completions"));
}
