//! A quick, seeded run. `make differential` is the long one.

use wavelens_differential::{RandomProgram, Reference, Setup, Verdict, compare_functions, compare_kernel};

const PROCESSORS: [&str; 4] = ["gfx1100", "gfx1150", "gfx906", "gfx1201"];

fn setup(cpu: &str) -> Setup {
    let has_llc = std::process::Command::new("llc-22").arg("--version").output().is_ok();
    let reference = if has_llc { Reference::Llc("llc-22".into(), Vec::new()) } else { Reference::Unoptimized };
    Setup { flags: vec!["-mtriple=amdgcn-amd-amdhsa".into(), format!("-mcpu={cpu}")], reference }
}

#[test]
fn random_kernels_agree_with_the_reference() {
    for (seed, cpu) in (0..24).zip(PROCESSORS.iter().cycle()) {
        assert_eq!(compare_kernel(&RandomProgram::new(seed).text(), seed, &setup(cpu)), Verdict::Agrees, "seed {seed}");
    }
}

#[test]
fn random_kernels_agree_with_our_unoptimized_code() {
    for (seed, cpu) in (24..36).zip(PROCESSORS.iter().cycle()) {
        let setup = Setup { reference: Reference::Unoptimized, ..setup(cpu) };
        assert_eq!(compare_kernel(&RandomProgram::new(seed).text(), seed, &setup), Verdict::Agrees, "seed {seed}");
    }
}

#[test]
fn programs_that_once_went_wrong_agree() {
    assert_eq!(compare_kernel(&RandomProgram::new(2987).text(), 2987, &setup("gfx1030")), Verdict::Agrees);
    for cpu in PROCESSORS {
        for (name, verdict) in compare_functions(include_str!("regressions.ll"), &setup(cpu)) {
            assert_eq!(verdict, Verdict::Agrees, "{name} on {cpu}");
        }
    }
}

/// The first line of each file has the words that its kernel must store.
#[test]
fn kernels_give_the_results_that_they_state() {
    use wavelens_explorer::{codegen, ir, isa, sim};
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/results")).unwrap() {
        let path = entry.unwrap().path();
        let source = std::fs::read_to_string(&path).unwrap();
        let wanted: Vec<i32> =
            source.lines().next().unwrap()[2..].split(' ').map(|word| word.parse().unwrap()).collect();
        let module = ir::parse(&source).unwrap();
        ir::verify(&module).unwrap();
        for cpu in ["gfx906", "gfx1100", "gfx1201"] {
            let target = isa::Target::named(cpu).unwrap().with_os(isa::Os::AmdHsa);
            let compiler =
                codegen::Compiler::new(&module, target, codegen::Options { verify: true, ..Default::default() });
            let assembly = isa::read_assembly(&compiler.listing(&compiler.compile(), false), &target, None);
            let launch = sim::Launch {
                kernel: "k",
                groups: [1; 3],
                group_size: [64, 1, 1],
                dynamic_lds_bytes: 0,
                max_steps: 10_000,
            };
            let mut arguments = [sim::Argument::Buffer(vec![0; 256])];
            assert!(sim::launch(&assembly, &launch, &mut arguments).is_ok(), "{path:?} on {cpu}");
            let [sim::Argument::Buffer(output)] = arguments else { unreachable!() };
            let words: Vec<i32> = output.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect();
            assert_eq!(words[..wanted.len()], wanted, "{path:?} on {cpu}");
        }
    }
}
