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
    for cpu in PROCESSORS {
        for (name, verdict) in compare_functions(include_str!("regressions.ll"), &setup(cpu)) {
            assert_eq!(verdict, Verdict::Agrees, "{name} on {cpu}");
        }
    }
}
