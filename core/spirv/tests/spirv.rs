use fastrand::Rng;
use wavelens_spirv::{Device, Module};

const PREDICATES: &str = include_str!("predicates.spt");
const MODULES: [&str; 4] = [
    PREDICATES,
    include_str!("kernels/integers.spt"),
    include_str!("kernels/floats.spt"),
    include_str!("kernels/memory.spt"),
];

#[test]
fn the_text_form_is_that_of_llvm_spirv() {
    for text in &MODULES[1..] {
        let binary = Module::from_text(text).unwrap().to_binary();
        let swapped: Vec<u8> = binary.chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
        for bytes in [binary, swapped] {
            assert!(Module::read(&bytes).unwrap().to_text().split_whitespace().eq(text.split_whitespace()));
        }
    }
}

#[test]
fn predicates_leave_only_the_code_of_the_device() {
    for (name, features, kept, dropped) in
        [("y", "ab", "newer", "older"), ("x", "ab", "older", "newer"), ("y", "a", "older", "newer")]
    {
        let device = Device { name, has: &|feature| features.contains(feature) };
        let ir = Module::from_text(PREDICATES).unwrap().to_ir(Some(&device)).unwrap();
        assert!(
            ir.contains(&format!("call void @{kept}()")) && !ir.contains(dropped) && !ir.contains("predicate"),
            "{ir}"
        );
    }
}

#[test]
fn faults_are_named_at_their_line() {
    for (old, new, line, words) in [
        ("2 Capability Kernel", "2 Capability Shader", 5, "Vulkan"),
        ("3 MemoryModel 2 2", "3 MemoryModel 1 2", 7, "Physical64"),
        ("2 TypeVoid 6", "2 TypeVoid 5", 19, "defined twice"),
        ("2 TypeVoid 6", "2 TypeVoid 600", 19, "bound"),
        ("2 TypeVoid 6", "2 TypeVoyd 6", 19, "TypeVoyd"),
        ("2 Label 55\n4 FunctionCall 6 59 41\n1 Return", "2 Label 55\n4 FunctionCall 6 59 41", 56, "does not end"),
        ("4 FunctionCall 6 59 41", "4 CopyObject 5 59 31", 55, "only a branch or a select"),
    ] {
        let result = Module::from_text(&PREDICATES.replace(old, new)).and_then(|module| module.validate());
        let (found, message) = result.map_or_else(|error| (error.line, error.message), |()| (0, String::new()));
        assert!(found == line && message.contains(words), "{new}: line {found}: {message}");
    }
    assert!(Module::from_text(PREDICATES).unwrap().to_ir(None).unwrap_err().message.contains("offload-arch"));
}

/// `SEEDS=100000 cargo test` tries more.
#[test]
fn damaged_modules_are_translated_or_refused() {
    let binaries = MODULES.map(|text| Module::from_text(text).unwrap().to_binary());
    for seed in 0..std::env::var("SEEDS").map_or(600, |count| count.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let mut bytes = random.choice(&binaries).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            let (at, from) = (random.usize(5..bytes.len() / 4) * 4, random.usize(5..bytes.len() / 4) * 4);
            match random.u8(0..4) {
                0 => bytes[at] = random.u8(..),
                1 => bytes[at] = bytes[at].wrapping_add(1),
                2 => bytes[at..at + 4].fill(random.choice([0, 255]).unwrap()),
                _ => bytes.copy_within(from..from + 2, at),
            }
        }
        let Ok(module) = Module::from_binary(&bytes) else { continue };
        assert_eq!(Module::from_text(&module.to_text()).map(|again| again.to_binary()), Ok(bytes), "seed {seed}");
        assert!(module.validate().err().is_none_or(|error| error.line > 0), "seed {seed}");
    }
}
