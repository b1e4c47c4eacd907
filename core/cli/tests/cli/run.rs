use crate::wavelens;

const SCALE: &str = "
define amdgpu_kernel void @scale(ptr addrspace(1) %data, i32 %factor) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i8, ptr addrspace(1) %data, i32 %id
  %old = load i8, ptr addrspace(1) %place
  %small = trunc i32 %factor to i8
  %new = mul i8 %old, %small
  store i8 %new, ptr addrspace(1) %place
  ret void
}";

fn scale(name: &str, source: &str) -> (crate::Done, Vec<u8>) {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, [1, 2, 3, 4]).unwrap();
    let buffer = format!("--arg=inout:{}", path.display());
    let done = wavelens(&["run", "--mcpu=gfx1100", "--group-size=4", &buffer, "--arg=u32:10", "-"], source);
    (done, std::fs::read(path).unwrap())
}

#[test]
fn ir_is_compiled_and_its_buffer_written_back() {
    let (done, bytes) = scale("scaled.bin", SCALE);
    assert_eq!((done.status, bytes), (0, vec![10, 20, 30, 40]), "{}", done.stderr);
}

#[test]
fn a_missing_wait_is_a_stale_read_and_leaves_the_file_alone() {
    let listing = wavelens(&["llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100"], SCALE).stdout;
    let (done, bytes) = scale("stale.bin", &listing.replace("s_waitcnt vmcnt(0)", ""));
    assert!(done.stdout.starts_with("stale read: ") && done.stdout.contains("global_load"), "{}", done.stdout);
    assert_eq!((done.status, bytes), (1, vec![1, 2, 3, 4]));
}

#[test]
fn a_number_must_fit_its_type() {
    let done = wavelens(&["run", "--mcpu=gfx1100", "--arg=u8:256", "-"], SCALE);
    assert!(done.status == 2 && done.stderr.contains("'256' is not a number of type u8"), "{}", done.stderr);
}
