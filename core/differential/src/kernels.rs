//! Compares the buffers that two builds of a random kernel leave.

use crate::{RandomProgram, Setup, Verdict, generate, host};
use wavelens_explorer::isa::Assembly;
use wavelens_explorer::sim::{self, Argument, Launch, LaunchError, Program};

/// The input buffer and the number.
fn inputs(seed: u64) -> (Vec<u8>, u32) {
    let mut random = fastrand::Rng::with_seed(seed);
    let word = |_| if random.bool() { random.u32(..) } else { [0, 1, 7, 255, 1 << 31, u32::MAX][random.usize(..6)] };
    let input = (0..generate::INPUT_BYTES / 4).map(word).flat_map(u32::to_le_bytes).collect();
    (input, (seed as u32).wrapping_mul(0x9e37_79b9))
}

fn run(assembly: &Assembly, seed: u64) -> Result<Vec<u8>, String> {
    let (input, number) = inputs(seed);
    let number = Argument::Value(number.to_le_bytes().into());
    let mut arguments = [Argument::Buffer(vec![0; generate::OUTPUT_BYTES]), Argument::Buffer(input), number];
    let launch = Launch {
        kernel: "k",
        groups: [1; 3],
        group_size: [generate::WORK_ITEMS, 1, 1],
        dynamic_lds_bytes: 0,
        max_steps: 1_000_000,
    };
    match (sim::launch(assembly, &launch, &mut arguments), arguments) {
        (Ok(_), [Argument::Buffer(output) | Argument::Value(output), ..]) => Ok(output),
        (Err(LaunchError::Refused(why)), _) => Err(why),
        (Err(LaunchError::Found(finding)), _) => Err(format!(
            "{}: {} at `{}`",
            finding.kind.name(),
            finding.message,
            Program::of(assembly, 0).text(finding.at)
        )),
    }
}

/// The source is the text of a [`RandomProgram`]. The seed picks its inputs.
pub fn compare_kernel(source: &str, seed: u64, setup: &Setup) -> Verdict {
    match compare_once(source, seed, setup).on_appeal(|| Some(compare_once(source, seed, &setup.second_opinion()?))) {
        Verdict::Wrong(_) if host_agrees(source, seed, setup) == Some(true) => {
            Verdict::Undecided("llc disagrees with the host's CPU".into())
        }
        verdict => verdict,
    }
}

fn host_agrees(source: &str, seed: u64, setup: &Setup) -> Option<bool> {
    let (ours, (input, number)) = (run(&setup.compile(source).ok()?.ours, seed).ok()?, inputs(seed));
    Some(host::run(&setup.interpreter()?, source, &input, number)? == ours)
}

fn compare_once(source: &str, seed: u64, setup: &Setup) -> Verdict {
    let pair = match setup.compile(source) {
        Ok(pair) => pair,
        Err(verdict) => return verdict,
    };
    if let Some(error) = pair.errors.first() {
        return Verdict::Refused(error.clone());
    }
    match (run(&pair.theirs, seed), run(&pair.ours, seed)) {
        (Err(why), _) => Verdict::Undecided(why),
        (_, Err(why)) => Verdict::Wrong(why),
        (Ok(theirs), Ok(ours)) => {
            let mut words = theirs
                .as_chunks()
                .0
                .iter()
                .zip(ours.as_chunks().0)
                .map(|(&a, &b)| (u32::from_le_bytes(a), u32::from_le_bytes(b)))
                .enumerate();
            words.find(|(_, (a, b))| a != b).map_or(Verdict::Agrees, |(index, (wanted, got))| {
                let (item, offset) = (index * 4 / generate::BYTES_PER_ITEM, index * 4 % generate::BYTES_PER_ITEM);
                Verdict::Wrong(format!("work-item {item} stores {got:#x} at offset {offset}, not {wanted:#x}"))
            })
        }
    }
}

/// Leaves out all the statements without which a program still fails in the same way.
pub fn reduce(mut program: RandomProgram, setup: &Setup) -> RandomProgram {
    let outcome =
        |program: &RandomProgram| std::mem::discriminant(&compare_kernel(&program.text(), program.seed, setup));
    let (failure, mut text) = (outcome(&program), program.text());
    for run in [64, 16, 4, 1] {
        for start in (0..program.statement_count()).step_by(run).rev() {
            let smaller = program.without(start..start + run);
            let new_text = smaller.text();
            if new_text == text || outcome(&smaller) == failure {
                (program, text) = (smaller, new_text);
            }
        }
    }
    program
}
