use crate::wavelens;

const SHADER: &str = include_str!("../../../../static/examples/export.ll");

#[test]
fn each_difference_has_its_cause() {
    let done = wavelens(&["diff", "-", "-a", "gfx1100", "-b", "gfx1150"], SHADER);
    assert_eq!(done.status, 0);
    assert!(done.stdout.contains("@@ gfx1150 has the export priority bug @@\n"), "{}", done.stdout);
    assert_eq!(done.stdout.matches(">   s_nop 0\n").count(), 2);
    assert!(!done.stdout.contains('\u{1b}'));
}

#[test]
fn a_compile_error_has_its_place_and_is_a_finding() {
    let done = wavelens(&["diff", "-"], SHADER.replace("ret void", "ret voidd"));
    assert_eq!(done.status, 1);
    assert!(done.stderr.starts_with("<stdin>:13:7: error:"), "{}", done.stderr);
}

#[cfg(unix)]
#[test]
fn another_llc_is_compared_function_by_function() {
    use std::os::unix::fs::PermissionsExt;
    let llc = concat!(env!("CARGO_TARGET_TMPDIR"), "/other-llc");
    let listing = "a: ; @a\n\ts_endpgm\n.Lfunc_end0:\nb: ; @b\n\ts_nop 0\n\ts_endpgm\n.Lfunc_end1:\n";
    // Written by another process, since one that this one has open for writing can't be run by a parallel test's fork.
    let script = format!("#!/bin/sh\ncat >/dev/null\nprintf '{listing}'\n");
    std::fs::write(format!("{llc}.txt"), script).unwrap();
    assert!(std::process::Command::new("cp").args([&format!("{llc}.txt"), llc]).status().unwrap().success());
    std::fs::set_permissions(llc, std::fs::Permissions::from_mode(0o755)).unwrap();
    let source = "define amdgpu_ps void @a() {\n  ret void\n}\ndefine amdgpu_ps void @b() {\n  ret void\n}\n";
    let done = wavelens(&["diff", "--llc", llc, "-"], source);
    assert_eq!(done.status, 1);
    assert!(done.stdout.ends_with("1 of 2 functions (50.0%) are identical on gfx1150\n"), "{}", done.stdout);
}
