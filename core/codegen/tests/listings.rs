//! Compiles each `listings/*.ll` and compares the code with llc 22's, which stands in the `.s` file beside it.
//!
//! The first line of an input names its targets. `LLC=llc-22 cargo test` writes the expected files again.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use wavelens_codegen::{Cache, Compiler, Options};
use wavelens_isa::{Os, Target};

fn listing(source: &str, target: Target) -> String {
    let module = wavelens_ir::parse(source).unwrap();
    let compiler = Compiler::new(&module, target, Options { verify: true, ..Options::default() });
    let compiled = compiler.compile();
    for function in &compiled {
        assert_eq!(function.code.as_ref().err(), None);
    }
    compiler.listing(&compiled, false)
}

/// The labels, instructions and kernel descriptors of a listing.
fn code(listing: &str) -> String {
    let lines = listing.lines().take_while(|line| !line.contains(".note.GNU-stack"));
    let lines = lines.map(|line| line.split(';').next().unwrap().trim_end());
    let is_kept = |line: &&str| {
        let is_setting = line.starts_with("\t\t.amdhsa_") && !line.contains("exception") && !line.contains("preload");
        is_setting || line.starts_with(".LBB") || !(line.is_empty() || line.trim_start().starts_with('.'))
    };
    lines.filter(is_kept).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn code_equals_llcs() {
    let mut failures = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/listings")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() != "ll" {
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let mut words = source.lines().next().unwrap().split_whitespace().skip(1);
        let triple = words.next().unwrap();
        for cpu in words {
            let expected = path.with_extension(format!("{cpu}.s"));
            if let Ok(llc) = std::env::var("LLC") {
                let flags = [format!("-mtriple={triple}"), format!("-mcpu={cpu}"), "-o=-".into()];
                let output = Command::new(llc).args(flags).arg(&path).output().unwrap();
                fs::write(&expected, code(&String::from_utf8(output.stdout).unwrap())).unwrap();
            }
            let os = wavelens_isa::Triple::parse(triple).unwrap().os;
            let (ours, theirs) = (
                code(&listing(&source, Target::named(cpu).unwrap().with_os(os))),
                fs::read_to_string(&expected).unwrap(),
            );
            if ours != theirs {
                let (line, pair) =
                    ours.lines().zip(theirs.lines()).enumerate().find(|(_, (a, b))| a != b).unwrap_or_default();
                failures.push(format!("{}:{}: ours and llc's: {pair:?}", expected.display(), line + 1));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

const CALLER_AND_CALLEE: &str = "
define i32 @callee(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y }
define i32 @caller(i32 %x) {
  %y = call i32 @callee(i32 %x)
  %z = mul i32 %y, %x
  ret i32 %z }
define i32 @other(i32 %x) { ret i32 %x }
";

#[test]
fn an_edit_compiles_only_what_it_touched() {
    let mut cache = Cache::default();
    let mut compile = |source: &str| {
        let module = wavelens_ir::parse(source).unwrap();
        let compiler = Compiler::new(&module, Target::named("gfx1100").unwrap(), Options::default());
        let compiled = compiler.compile_cached(source, &mut cache);
        assert_eq!(compiler.listing(&compiled, false), compiler.listing(&compiler.compile(), false));
        compiled.into_iter().map(|function| function.code.unwrap()).collect::<Vec<_>>()
    };
    let first = compile(CALLER_AND_CALLEE);
    let mut reused = |new: &str| {
        let edited = compile(&CALLER_AND_CALLEE.replace("add i32 %x, 1", new));
        first.iter().zip(&edited).map(|(old, new)| Rc::ptr_eq(old, new)).collect::<Vec<_>>()
    };
    assert_eq!(reused("add i32 %x, 2"), [false, true, true]);
    // A division needs more registers, so the caller must keep its own elsewhere.
    assert_eq!(reused("udiv i32 12345, %x"), [false, false, true]);
}

#[test]
fn a_function_that_needs_too_many_registers_fails_alone() {
    let source = r#"
define amdgpu_cs void @greedy() "amdgpu-num-vgpr"="8" {
  %all = call <16 x i32> asm sideeffect "; $0", "=v"()
  ret void }
define amdgpu_cs void @modest() { ret void }"#;
    let module = wavelens_ir::parse(source).unwrap();
    let compiled = Compiler::new(&module, Target::named("gfx900").unwrap(), Options::default()).compile();
    let error = compiled[0].code.as_ref().unwrap_err();
    assert_eq!((error.message.as_str(), error.span.line), ("there are not enough VGPRs for this instruction", 3));
    assert!(compiled[1].code.is_ok());
}

#[test]
fn a_branch_too_long_for_its_encoding_jumps_through_a_register() {
    let filler = "s_nop 0\\0A".repeat(33_000);
    let source = format!(
        "define amdgpu_cs void @far(i32 inreg %x) {{
  %c = icmp eq i32 %x, 0
  br i1 %c, label %long, label %end
long:
  call void asm sideeffect \"{filler}\", \"\"()
  br label %end
end:
  call void asm sideeffect \"s_nop 1\", \"\"()
  ret void }}"
    );
    let text = listing(&source, Target::named("gfx900").unwrap().with_os(Os::Unknown));
    let jumps: Vec<&str> =
        text.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| word.contains("pc_b64")).collect();
    assert_eq!(jumps, ["s_getpc_b64", "s_setpc_b64"]);
}

#[test]
fn pal_is_told_the_wave_size_of_each_stage() {
    let source = "define amdgpu_ps void @ps() { ret void }\ndefine amdgpu_vs void @vs() { ret void }\ndefine amdgpu_cs void @cs() { ret void }";
    let [narrow, wide] =
        ["gfx1100", "gfx900"].map(|cpu| listing(source, Target::named(cpu).unwrap().with_os(Os::AmdPal)));
    for setting in [
        "'0x2e00 (COMPUTE_DISPATCH_INITIATOR)': 0x8000",
        "'0xa1b6 (SPI_PS_IN_CONTROL)': 0x8000",
        "'0xa2d5 (VGT_SHADER_STAGES_EN)': 0x800000",
    ] {
        assert!(narrow.contains(setting) && !wide.contains(setting), "{setting}");
    }
}

#[test]
fn functions_that_compile_side_by_side_keep_their_order_and_labels() {
    let function = |n| format!("define i32 @f{n}(i32 %x) {{\n  %y = call i32 @f{}(i32 %x)\n  ret i32 %y\n}}\n", n + 1);
    let leaf = |n| format!("define i32 @f{n}(i32 %x) {{\n  %y = mul i32 %x, {n}\n  ret i32 %y\n}}\n");
    let source: String = (0..400).map(|n| if n % 4 == 0 { function(n) } else { leaf(n) }).collect();
    let module = wavelens_ir::parse(&source).unwrap();
    let compiler = Compiler::new(&module, Target::named("gfx1100").unwrap(), Options::default());
    let one_by_one = compiler.compile_cached(&source, &mut Cache::default());
    assert_eq!(compiler.assembly(true), (compiler.listing(&one_by_one, true), Vec::new()));
}

#[test]
fn masks_of_deeply_nested_loops_can_be_spilled() {
    const DEPTH: usize = 110;
    let head = |n| format!("b{n}:\n  br label %b{}\n", n + 1);
    let latch = |n| {
        let test = format!("  store volatile i32 0, ptr addrspace(3) null\n  %c{n} = icmp eq i32 %i, {n}\n");
        format!("{test}  br i1 %c{n}, label %b{n}, label %after{n}\nafter{n}:\n")
    };
    let (heads, latches): (String, String) = ((0..DEPTH).map(head).collect(), (0..DEPTH).rev().map(latch).collect());
    let source = format!("define void @f(i32 %i) {{\n  br label %b0\n{heads}b{DEPTH}:\n{latches}  ret void\n}}");
    assert!(listing(&source, Target::named("gfx1100").unwrap()).contains("v_writelane_b32"));
}

#[test]
fn more_lds_than_the_chip_has_is_refused_and_an_impossible_sgpr_limit_ignored() {
    let source = r#"
@large = addrspace(3) global [10000 x i32] poison
define amdgpu_kernel void @k() "amdgpu-num-sgpr"="3" {
  store volatile i32 1, ptr addrspace(3) @large
  ret void }"#;
    let module = wavelens_ir::parse(source).unwrap();
    let compile =
        |cpu| Compiler::new(&module, Target::named(cpu).unwrap(), Options::default()).compile().remove(0).code;
    assert_eq!(
        compile("gfx600").unwrap_err().message,
        "this function needs 40000 bytes of LDS, and a workgroup has 32768"
    );
    assert_eq!(compile("gfx700").unwrap().resources.lds_bytes, 40000);
}

#[test]
fn an_unknown_or_misshapen_intrinsic_is_refused_at_its_line_even_if_unused() {
    for (call, reason) in [
        ("void @llvm.amdgcn.no.such(i32 1)", "not supported"),
        ("i32 @llvm.no.such(i32 1)", "not supported"),
        ("half @llvm.amdgcn.global.load.other()", "llvm.amdgcn.global.load.other is not supported"),
        ("void @llvm.write_register.other()", "not supported"),
        (
            "void @llvm.amdgcn.image.store.2d(float 0.0, i32 1, i32 0, <8 x i32> poison, i32 0, i32 0)",
            "2 address values",
        ),
    ] {
        let module = wavelens_ir::parse(&format!("define void @f() {{\n  call {call}\n  ret void\n}}")).unwrap();
        let compiled = Compiler::new(&module, Target::named("gfx1100").unwrap(), Options::default()).compile();
        let error = compiled[0].code.as_ref().err().unwrap();
        assert!(error.message.contains(reason), "{}", error.message);
        assert_eq!(error.span.line, module.definitions().next().unwrap().span.line + 1);
    }
}
