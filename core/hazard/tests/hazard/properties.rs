//! Seeded random programs. `SEEDS=2000 cargo test` tries more of them.

use fastrand::Rng;
use wavelens_isa::{Target, read_assembly};

use crate::{check, fix, read, target};

const TARGETS: [&str; 11] = [
    "gfx600",
    "gfx803",
    "gfx900",
    "gfx908",
    "gfx90a",
    "gfx950",
    "gfx1010",
    "gfx1100",
    "gfx1100 wave64",
    "gfx1150",
    "gfx1201",
];

/// `V` is a VGPR, `S` an SGPR, `M` a lane mask, `C` VCC, `E` EXEC and `W` the width of a mask. A target takes the lines
/// that it can read.
const LINES: &str = "\
buffer_load_dword V, off, s[8:11], S
buffer_store_dword V, off, s[8:11], 0
buffer_store_dwordx4 v[0:3], off, s[8:11], 0
global_load_dword V, V, s[8:9]
global_store_dword V, V, s[0:1]
image_sample V, V, s[8:15], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D
s_load_dword S, s[0:1], 0x0
ds_read_b32 V, V
ds_write_b32 V, V
lds_param_load V, attr0.x wait_vdst:15
exp mrt0 V, V, off, off
v_add_f32 V, V, V
v_add_f32 V, S, V
v_rcp_f32 V, V
v_mov_b32_dpp V, V row_shr:1
v_readfirstlane_b32 S, V
v_readlane_b32 S, V, S
v_cmp_eq_u32_e64 M, V, V
v_cmp_eq_u32_e32 C, V, V
v_cndmask_b32_e64 V, V, V, M
v_permlane16_b32 V, V, S, 0
v_mfma_f32_16x16x4f32 a[0:3], V, V, a[0:3]
v_accvgpr_read_b32 V, a1
s_add_u32 S, S, 1
s_mov_bW E, M
s_waitcnt vmcnt(1)
s_nop 0
s_barrier";

fn program(seed: u64, target: &Target) -> String {
    let mut random = Rng::with_seed(seed);
    let (wide, mut lines) = (target.is_wave64(), vec![String::from("f:\n; convention: amdgpu_ps")]);
    let templates: Vec<&str> = LINES.lines().collect();
    while lines.len() < 14 {
        let template = random.choice(&templates).unwrap();
        let (template, dimension) = template
            .split_once(" dim:")
            .map_or((*template, String::new()), |(head, tail)| (head, format!(" dim:{tail}")));
        let fill = |c: char| match (c, random.u8(0..3)) {
            ('V', index) => format!("v{index}"),
            ('S', index) => format!("s{index}"),
            ('M', _) => if wide { "s[2:3]" } else { "s2" }.into(),
            ('C', _) => if wide { "vcc" } else { "vcc_lo" }.into(),
            ('E', _) => if wide { "exec" } else { "exec_lo" }.into(),
            ('W', _) => target.wave_size().to_string(),
            _ => c.into(),
        };
        let line = template.chars().map(fill).collect::<String>() + &dimension;
        lines.extend(read_assembly(&line, target, None).errors.is_empty().then_some(line));
    }
    for label in 0..random.u8(0..3) {
        lines.insert(random.usize(1..lines.len()), format!(".L{label}:"));
        lines.insert(random.usize(1..lines.len()), format!("s_cbranch_scc1 .L{label}"));
    }
    let written = lines[1..].iter().map(|line| format!("{line} ; written\n"));
    format!("{}\n{}s_endpgm ; written\n", lines[0], written.collect::<String>())
}

fn for_each_program(test: impl Fn(&str, &Target)) {
    let seeds = std::env::var("SEEDS").map_or(12, |count| count.parse().unwrap());
    for target in TARGETS.map(target) {
        (0..seeds).for_each(|seed| test(&program(seed, &target), &target));
    }
}

#[test]
fn fixed_code_is_right_and_stays_as_it_is() {
    for_each_program(|text, target| {
        for hints in [false, true] {
            let fixed = fix(text, target, hints);
            assert_eq!(check(&fixed, target).errors(), 0, "{}\n{fixed}", target.name());
            assert_eq!(fix(&fixed, target, hints), fixed, "{} with hints {hints}\n{text}", target.name());
        }
    });
}

#[test]
fn all_that_the_compiler_inserts_has_a_reason() {
    for_each_program(|text, target| {
        let mut function = read(text, target).functions.remove(0).function;
        let written = function.items().count() as u32;
        let reasons = wavelens_hazard::finish(&mut function, target, Default::default());
        for item in function.items().filter(|item| item.id > written) {
            assert!(
                reasons.iter().any(|reason| reason.item == item.id),
                "{}: {:?} in\n{text}",
                target.name(),
                item.inst.op
            );
        }
    });
}

#[test]
fn deleting_what_fix_inserted_makes_check_complain() {
    for_each_program(|text, target| {
        let fixed = fix(text, target, false);
        let lines: Vec<&str> = fixed.lines().collect();
        for index in (2..lines.len()).filter(|&index| !lines[index].ends_with("; written")) {
            let less = [&lines[..index], &lines[index + 1..]].concat().join("\n");
            let complains = check(&less, target)
                .diagnostics
                .iter()
                .any(|it| it.is_error || it.rule.id().starts_with("export-prio"));
            assert!(complains, "{}: line {} is needless in\n{fixed}", target.name(), index + 1);
        }
    });
}

#[test]
fn following_every_warning_of_surplus_keeps_the_code_right() {
    for_each_program(|text, target| {
        let padded = fix(text, target, true).replace("s_nop", "s_nop 1\ns_nop");
        let mut lines: Vec<String> = padded.lines().map(String::from).collect();
        let warnings = check(&padded, target).diagnostics.into_iter().filter(|it| it.rule.id().starts_with("needless"));
        for edit in warnings.flat_map(|warning| warning.edits).rev() {
            lines.splice(edit.line as usize - 1..(edit.line + edit.remove) as usize - 1, edit.insert);
        }
        assert_eq!(check(&lines.join("\n"), target).errors(), 0, "{}\n{padded}\n{}", target.name(), lines.join("\n"));
    });
}
