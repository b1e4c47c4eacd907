use wavelens_isa::{Assembly, Counter, Reg, Target, read_assembly};
use wavelens_sim::{Argument, FindingKind, Launch, LaunchError, Program, Trial, launch, trial};

fn read(text: &str, cpu: &str) -> Assembly {
    let assembly = read_assembly(text, &Target::named(cpu).unwrap(), None);
    assert_eq!(assembly.errors, []);
    assembly
}

fn number(text: &str) -> u64 {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).unwrap()
}

#[test]
fn cases() {
    for case in include_str!("cases.txt").split("\n== ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let (code, expected) = rest.split_once("=> ").unwrap();
        let assembly = read(code, title.rsplit(' ').next().unwrap());
        let program = Program::of(&assembly, 0);
        let outcome = trial(&program, 0, Trial::default());
        if let Some(finding) = &outcome.finding {
            let line =
                finding.cause.map(|at| format!(" after line {}", assembly.place_of(program.item(at).unwrap()).line));
            assert_eq!(format!("{}{}", finding.kind.name(), line.unwrap_or_default()), expected.trim(), "{title}");
            continue;
        }
        for claim in expected.trim().split(", ") {
            let (name, value) = claim.split_once(" = ").unwrap_or_else(|| panic!("{title}: no finding"));
            let (index, lane) = name[1..].trim_end_matches(']').split_once('[').unwrap_or((&name[1..], "0"));
            let reg = if name.starts_with('v') { Reg::vgpr } else { Reg::sgpr }(number(index) as u16, 1);
            assert_eq!(outcome.register(reg, number(lane) as usize), number(value), "{title}: {name}");
        }
    }
}

#[test]
fn a_wait_stalls_until_its_load_is_done() {
    let assembly = read("global_load_b32 v1, v[2:3], off\ns_setprio 2\ns_waitcnt vmcnt(0)\n", "gfx1100");
    let trace = trial(&Program::of(&assembly, 0), 0, Trial { is_traced: true, ..Trial::default() }).trace;
    let timeline: Vec<_> = trace.steps.iter().map(|step| (step.cycle, step.stall, step.priority)).collect();
    assert_eq!(timeline, [(0, 0, 0), (1, 0, 2), (300, 298, 2)]);
    let operations: Vec<_> = trace.operations.iter().map(|load| (load.counter, load.issued, load.finished)).collect();
    assert_eq!(operations, [(Counter::Load, 0, Some(2))]);
}

fn reverse(words: u32) -> Result<Vec<u32>, LaunchError> {
    let mut arguments = [Argument::Buffer((0..words).flat_map(u32::to_le_bytes).collect())];
    let grid =
        Launch { kernel: "reverse", groups: [2, 1, 1], group_size: [64, 1, 1], dynamic_lds_bytes: 0, max_steps: 1000 };
    launch(&read(include_str!("reverse.s"), "gfx1100"), &grid, &mut arguments)?;
    let [Argument::Buffer(bytes) | Argument::Value(bytes)] = arguments;
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

#[test]
fn waves_share_lds_across_a_barrier() {
    assert_eq!(reverse(128).unwrap(), (0..64).rev().chain((64..128).rev()).collect::<Vec<_>>());
}

#[test]
fn an_access_past_a_buffer_names_the_argument() {
    let Err(LaunchError::Found(finding)) = reverse(100) else { panic!("no finding") };
    assert_eq!(finding.kind, FindingKind::OutOfRange);
    assert!(finding.message.contains("offset 400 of argument 1, which has 400 bytes"), "{}", finding.message);
}
