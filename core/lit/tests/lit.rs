use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use wavelens_lit::filecheck::{self, Options};
use wavelens_lit::{Exit, Files, Outcome, Tools};

/// Has an `llc` that prints its flags as the bodies of `f` and `g`, and fails on `-fail`.
struct Fake;

impl Tools for Fake {
    fn run(&mut self, words: &[String], files: &mut Files) -> Result<(), Exit> {
        match (words[0].as_str(), words[1..].join(" ")) {
            ("llc", flags) if flags == "-fail" => Err(Exit::Failed("it broke".into())),
            ("llc", flags) => {
                files.write("-", format!("f: ; @f\n; convention: ccc\n; %bb.0:\n\tsame   line\n.Lfunc_end0:\ng: ; @g\n; %bb.0:\n\tflags {flags}\n.Lfunc_end1:\n"));
                Ok(())
            }
            (other, _) => Err(Exit::Unsupported(format!("no {other}"))),
        }
    }

    fn has_feature(&self, name: &str) -> bool {
        name == "amdgpu"
    }

    fn fallbacks(&self, words: &[String]) -> Vec<String> {
        if words == ["-old"] { vec!["-wrong".into(), "-right".into()] } else { Vec::new() }
    }
}

fn outcome(text: &str) -> (Outcome, String) {
    let run = wavelens_lit::run(text, &mut Fake).pop().unwrap();
    (run.outcome, run.note)
}

#[test]
fn run_lines_end_as_under_lit() {
    use Outcome::*;
    for (text, expected) in [
        ("; RUN: llc -a < %s \\\n; RUN:   | FileCheck %s\n; CHECK: flags -a", Passed),
        ("; RUN: llc -a | FileCheck %s\n; CHECK: flags -b", Failed),
        ("; RUN: llc 'x y' > %t.s\n; RUN: FileCheck --input-file=%t.s %s\n; CHECK: flags x y", Passed),
        ("; RUN: not llc -fail 2>&1 | FileCheck %s\n; CHECK: it broke", Passed),
        ("; RUN: llc -fail 2>&1 | FileCheck %s\n; CHECK: it broke", Failed),
        ("; RUN: not llc -a", Failed),
        ("; RUN: llc -fail || llc -a | count 9", Passed),
        ("; RUN: llc -fail && llc -a", Failed),
        ("; RUN: llc | sed s/a/b/", Skipped),
        ("; RUN: not rm -rf x", Skipped),
        ("; RUN: %python x.py", Skipped),
        ("; RUN: llc $(id)", Skipped),
        ("; REQUIRES: amdgpu && !(asserts || x86)\n; RUN: llc", Passed),
        ("; REQUIRES: amdgpu, asserts\n; RUN: llc", Skipped),
        ("; XFAIL: *\n; RUN: llc -fail", Skipped),
    ] {
        assert_eq!(outcome(text).0, expected, "{text}");
    }
}

#[test]
fn a_fallback_is_named() {
    assert_eq!(outcome("; RUN: llc -old | FileCheck %s\n; CHECK: -right"), (Outcome::Passed, "needs -right".into()));
}

#[test]
fn update_merges_common_prefixes_and_keeps_other_comments() {
    let updated = wavelens_lit::update(include_str!("update/before.ll"), &mut Fake).unwrap();
    assert_eq!(updated, include_str!("update/after.ll"));
    assert_eq!(wavelens_lit::update(&updated, &mut Fake).as_ref(), Ok(&updated));
    assert!(wavelens_lit::run(&updated, &mut Fake).iter().all(|run| run.outcome == Outcome::Passed));
}

#[test]
fn update_refuses_what_it_cannot_run() {
    let text = "; RUN: llc | FileCheck %s\n; RUN: opt | FileCheck %s\ndefine void @f() {\n}\n";
    assert!(wavelens_lit::update(text, &mut Fake).unwrap_err().contains("line 2"));
}

/// A check file, an input and flags.
fn random_case(seed: u64) -> (String, String, Vec<String>) {
    const WORDS: [&str; 7] = ["a v1", "a v2", "b  v1, v1", "b v2, v10", "c 0x1f", "", "L:"];
    const SUFFIXES: [&str; 10] = ["", "", "", "-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-COUNT-2", "-LABEL"];
    const PATTERNS: [&str; 17] = [
        "a",
        "b v",
        "v1",
        "L:",
        "v{{[0-9]+}}",
        "{{a|b}} v",
        "{{^}}a",
        "v1{{$}}",
        "{{[^a ]+}} v2",
        "[[R:v[0-9]+]]",
        "a [[R]]",
        "[[R:v[0-9]]], [[R]]",
        "v[[#N:]]",
        "v[[#N+1]]",
        "0x[[#%x,H:]]",
        "{{.*}}, {{(v[[:digit:]]){1}}}",
        "v[[#min(N,@LINE)]]",
    ];
    const FLAGS: [&str; 7] =
        ["-v", "-v", "-DR=v1", "-D#N=1", "--implicit-check-not=c", "--match-full-lines", "--enable-var-scope"];
    let mut random = Rng::with_seed(seed);
    let input: String = (0..random.u8(3..12)).map(|_| format!("{}\n", random.choice(WORDS).unwrap())).collect();
    let check = |_| match random.u8(0..20) {
        0 => "; CHECK-EMPTY:\n".into(),
        1 => "; COM: CHECK: nothing\n".into(),
        _ => format!("; CHECK{}: {}\n", random.choice(SUFFIXES).unwrap(), random.choice(PATTERNS).unwrap()),
    };
    let checks = (0..1 + seed % 4).map(check).collect();
    (checks, input, vec![random.choice(FLAGS).unwrap().into()])
}

fn passes(checks: &str, input: &str, flags: &[String]) -> bool {
    let options = Options::parse(&[flags, &["checks".into()]].concat()).unwrap();
    filecheck::check(checks, input, &options)
        .is_ok_and(|checks| checks.iter().all(|check| check.outcome != Outcome::Failed))
}

fn passes_under_llvm(checks: &str, input: &str, flags: &[String]) -> bool {
    let path = format!("{}/checks", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, checks).unwrap();
    let mut child =
        Command::new("FileCheck-22").arg(path).args(flags).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // It does not read its input if the check file is wrong.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait().unwrap().success()
}

/// `verdicts.txt` has what FileCheck 22 says to each seed. `UPDATE=1 cargo test` asks it again.
#[test]
fn filecheck_agrees_with_llvms() {
    const PATH: &str = "tests/verdicts.txt";
    if std::env::var_os("UPDATE").is_some() {
        let verdict = |(checks, input, flags): (String, String, Vec<String>)| {
            if passes_under_llvm(&checks, &input, &flags) { '+' } else { '-' }
        };
        let line = |line: u64| (100 * line..100 * line + 100).map(random_case).map(verdict).chain(['\n']);
        std::fs::write(PATH, (0..20).flat_map(line).collect::<String>()).unwrap();
    }
    let verdicts = std::fs::read_to_string(PATH).unwrap().replace('\n', "");
    assert!(verdicts.matches('+').count() > 200);
    for (verdict, seed) in verdicts.chars().zip(0..) {
        let (checks, input, flags) = random_case(seed);
        assert_eq!(passes(&checks, &input, &flags), verdict == '+', "seed {seed} with {flags:?}\n{checks}\n{input}");
    }
}

#[test]
fn damaged_tests_give_a_verdict_for_each_run_line() {
    let pieces =
        ["{{", "}}", "[[", "]]", "[[#", "%", "\\", "\"", "|", ">", "(", "é", "\n", ":", "-COUNT-99999999", "[^", "{9}"];
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let mut text =
            format!("; RUN: llc -a 2>&1 | FileCheck %s -D#N=1\n{}define void @f() {{\n}}\n", random_case(seed).0);
        for _ in 0..3 {
            text.insert_str(text.floor_char_boundary(random.usize(6..text.len())), random.choice(pieces).unwrap());
        }
        assert_eq!(wavelens_lit::run(&text, &mut Fake).len(), 1, "{text}");
        if let Ok(updated) = wavelens_lit::update(&text, &mut Fake) {
            assert!(updated.contains("; RUN:"), "{text}");
        }
    }
}
