use crate::wavelens;

const FAULTY: &str =
    "\u{feff}\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\r\n\tDS_READ_B32 v1, v0\r\n\tv_mov_b32\u{a0}v2, v1";

#[test]
fn check_finds_what_fix_mends() {
    let checked = wavelens(&["check", "-"], FAULTY);
    assert!(checked.status == 1 && checked.stdout.starts_with("<stdin>:3:2: error[lds-use]: "), "{}", checked.stdout);
    let fixed = wavelens(&["fix", "-"], FAULTY);
    assert!(fixed.stdout.ends_with("v0\r\n\ts_waitcnt lgkmcnt(0)\r\n\tv_mov_b32\u{a0}v2, v1"), "{}", fixed.stdout);
    let again = wavelens(&["check", "-"], fixed.stdout);
    assert!(again.status == 0 && again.stdout.starts_with("<stdin> on gfx900: clean"), "{}", again.stdout);
}

#[test]
fn json_has_the_edits() {
    let report: serde_json::Value = serde_json::from_str(&wavelens(&["check", "--json", "-"], FAULTY).stdout).unwrap();
    assert_eq!(
        report["findings"][0]["edits"],
        serde_json::json!([{ "line": 3, "remove": 0, "insert": ["\ts_waitcnt lgkmcnt(0)"] }])
    );
}

#[test]
fn an_unread_line_is_never_clean() {
    let done = wavelens(&["check", "--mcpu=gfx1100", "-"], "s_nop 0\nv_frobnicate v0\n");
    assert!(
        done.status == 1 && done.stdout.contains("<stdin>:2:1: error") && !done.stdout.contains("clean"),
        "{}",
        done.stdout
    );
}

#[test]
fn ir_is_refused_in_one_line() {
    let done = wavelens(&["check", "--mcpu=gfx1100", "-"], "define void @f() {\n  ret void\n}\n");
    assert!(
        done.status == 2 && done.stderr.contains("wavelens llc") && done.stderr.lines().count() == 1,
        "{}",
        done.stderr
    );
}
