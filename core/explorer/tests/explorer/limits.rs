//! Each limit of `docs/agreement.md` that the readers' own tests don't cover: at it a result, past it a refusal.

use crate::compare;
use wavelens_explorer::protocol::state::Job;

fn refusal(source: String) -> Option<String> {
    compare(Job::new(&source, "gfx1100", "gfx1100")).problems.first().map(|problem| problem.message.clone())
}

fn times(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn function(body: String) -> String {
    format!("define amdgpu_kernel void @f(i32 %i) {{\n  br label %b0\n{body}  ret void\n}}\n")
}

fn branch(from: &str, n: usize, taken: &str, other: &str) -> String {
    format!("{from}:\n  %c{from} = icmp eq i32 %i, {n}\n  br i1 %c{from}, label %{taken}, label %{other}\n")
}

fn names(source: String, limit: &str) {
    let message = refusal(source).unwrap();
    assert!(message.ends_with(limit), "{message}");
}

#[test]
fn parameters() {
    let with = |count: usize| format!("define void @f(i32{}) {{\n  ret void\n}}\n", ", i32".repeat(count - 1));
    assert_eq!(refusal(with(512)), None);
    names(with(513), "parameters than the limit of 512");
    let call = format!("define void @f(ptr %g) {{\n  call void %g(i32 0{})\n  ret void\n}}\n", ", i32 0".repeat(512));
    names(call, "arguments than the limit of 512");
}

#[test]
fn atomics() {
    for operation in ["atomicrmw add ptr %p, i128 1 seq_cst", "cmpxchg ptr %p, i128 0, i128 1 seq_cst seq_cst"] {
        let source = format!("define void @f(ptr %p) {{\n  %old = {operation}\n  ret void\n}}\n");
        names(source, "atomic operation than the limit of 64");
    }
}

#[test]
fn blocks() {
    let chain = times(65_536, |n| format!("b{n}:\n  br label %b{}\n", n + 1));
    names(function(chain + "b65536:\n"), "blocks than the limit of 65536");
}

#[test]
fn nested_loops() {
    let heads = times(257, |n| format!("b{n}:\n  br label %b{}\n", n + 1));
    let latch = |n| branch(&format!("b{}", 257 + n), n, &format!("b{}", 256 - n), &format!("b{}", 258 + n));
    names(function(heads + &times(257, latch) + "b514:\n"), "inside each other than the limit of 256");
}

#[test]
fn irreducible_cycles() {
    let cycle = |n| {
        let [head, left, right, next] = [format!("b{n}"), format!("l{n}"), format!("r{n}"), format!("b{}", n + 1)];
        branch(&head, n, &left, &right) + &branch(&left, n + 1, &right, &next) + &branch(&right, n + 2, &left, &next)
    };
    names(function(times(65, cycle) + "b65:\n"), "irreducible cycles than the limit of 64");
    assert_eq!(refusal(function(times(3, cycle) + "b3:\n")), None);
}
