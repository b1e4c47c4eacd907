//! Each fuzz target on a few hundred seeded changes to the project's own inputs.

use fastrand::Rng;
use wavelens_explorer::protocol::content::{EXAMPLES, LESSONS};
use wavelens_explorer::protocol::link;
use wavelens_explorer::protocol::state::{Language, State};

fn states() -> impl Iterator<Item = State> {
    EXAMPLES.iter().map(|example| example.state()).chain(LESSONS.iter().map(|lesson| lesson.state()))
}

fn sources(language: Language) -> Vec<String> {
    let sources = states().map(|state| state.job.source.to_string());
    sources.filter(|source| wavelens_explorer::language::detect(source) == language).collect()
}

fn survives(target: fn(&[u8]), seeds: &[String], count: u64) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let mut text = random.choice(seeds).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            text = wavelens_fuzz::mutate(&text, &mut random);
        }
        assert!(std::panic::catch_unwind(|| target(text.as_bytes())).is_ok(), "seed {seed}:\n{text}");
    }
}

#[test]
fn ir() {
    survives(wavelens_fuzz::ir, &sources(Language::Ir), 600);
}

#[test]
fn assembly() {
    let for_chips = |source: String| ['\n', '\t', ' '].map(|chip| format!("{chip}{source}"));
    let seeds: Vec<_> = sources(Language::Assembly).into_iter().flat_map(for_chips).collect();
    survives(wavelens_fuzz::assembly, &seeds, 600);
}

#[test]
fn spirv() {
    survives(wavelens_fuzz::spirv, &sources(Language::Spirv), 600);
}

#[test]
fn check_lines() {
    let checks = "; CHECK-LABEL: f:\n; CHECK: [[R:v[0-9]+]], {{.*}} [[#N:]]\n; CHECK-NEXT: [[R]] [[#N+1]]\n\
                  ; CHECK-DAG: a\n; CHECK-NOT: b\n; CHECK-COUNT-2: c\nf:\nv1, x 4\nv1 5\na c c\n";
    survives(wavelens_fuzz::filecheck, &[checks.into()], 600);
}

#[test]
fn links() {
    let stored =
        [include_str!("../../explorer/tests/godbolt.txt"), include_str!("../../protocol/tests/first-release.txt")];
    let mut seeds: Vec<_> = states().flat_map(|state| [link::encode(&state).unwrap(), link::to_text(&state)]).collect();
    seeds.extend(stored.iter().flat_map(|file| file.lines().take(2)).map(String::from));
    survives(wavelens_fuzz::link, &seeds, 1000);
}
