use crate::wavelens;

#[test]
fn a_test_passes_fails_and_is_updated() {
    let test = std::fs::read_to_string("../../static/examples/run-lines.ll").unwrap();
    assert_eq!(wavelens(&["test", "-"], &test).stdout.lines().last(), Some("RUN lines: 2 passed, 0 failed, 0 skipped"));
    let wrong = test.replace("s_setprio 0", "s_setprio 1");
    let failed = wavelens(&["test", "-"], &wrong);
    assert!(failed.status == 1 && failed.stdout.contains("<stdin>:8: error: GFX1150-NEXT"), "{}", failed.stdout);
    assert_eq!(wavelens(&["test", "-"], wavelens(&["test", "--update", "-"], &wrong).stdout).status, 0);
}

/// The kernels check themselves, as their README says.
#[test]
fn spirv_kernels_compute_what_opencl_defines() {
    for name in ["integers", "floats", "memory"] {
        let ir = wavelens(&["llvm-spirv", "-r", &format!("../spirv/tests/kernels/{name}.spt")], "");
        let assembly = wavelens(&["llc", "-mcpu=gfx1100"], ir.stdout);
        assert_eq!((ir.stderr + &assembly.stderr).as_str(), "", "{name}");
        let path = format!("{}/{name}.bin", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, [0; 512]).unwrap();
        let run = wavelens(&["run", "--groups=2", &format!("--arg=inout:{path}"), "-"], assembly.stdout);
        assert_eq!(run.status, 0, "{name}: {}{}", run.stdout, run.stderr);
        let results: Vec<u32> =
            std::fs::read(&path).unwrap().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        assert_eq!(results, (1000..1128).collect::<Vec<u32>>(), "{name}");
    }
}
