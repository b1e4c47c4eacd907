use crate::{ask, compare, example, lines};
use std::rc::Rc;
use wavelens_explorer::Explorer;
use wavelens_explorer::protocol::content::EXAMPLES;
use wavelens_explorer::protocol::query::Mend;
use wavelens_explorer::protocol::state::{Column, Job, Language, Place, Side};

fn causes(job: &Job) -> Vec<String> {
    let functions = Explorer::default().compare_with_causes(job).functions.unwrap();
    functions.iter().flat_map(|function| &function.diff.hunks).map(|hunk| hunk.cause.clone().unwrap()).collect()
}

#[test]
fn every_example_compiles_and_every_inserted_line_has_a_reason() {
    for example in EXAMPLES {
        let comparison = compare(example.state().job);
        assert!(
            comparison.problems.iter().all(|problem| !problem.rule.is_empty()),
            "{}: {:?}",
            example.name,
            comparison.problems
        );
        for line in Side::BOTH.into_iter().flat_map(|side| lines(&comparison, side)) {
            assert!(!line.kind.is_inserted() || !line.reasons.is_empty(), "{}: {}", example.name, line.text);
        }
    }
}

#[test]
fn hunks_name_their_causes() {
    assert_eq!(causes(&example("export")), ["gfx1150 has the export priority bug"; 2]);
    assert!(causes(&example("gamma")).iter().any(|cause| cause.contains("gfx1100 must wait after a transcendental")));
    assert!(causes(&example("scalar-float")).iter().any(|cause| cause == "gfx1150 has scalar float"));
    let columns = [Column::new("gfx1100"), Column::from_command("-amdgpu-enable-vopd=0", "gfx1100")];
    assert!(
        causes(&Job { columns, ..example("export") }).contains(&"the left column pairs vector instructions".into())
    );
}

#[test]
fn an_edit_keeps_the_other_functions_and_gives_what_a_fresh_start_would() {
    let (mut explorer, job) = (Explorer::default(), example("export"));
    let first = "define amdgpu_ps float @first(float %x) {\n  ret float %x\n}\n";
    let before = explorer.compare(&Job { source: format!("{first}{}", job.source).into(), ..job.clone() });
    let edited =
        Job { source: format!("{}{}", first.replace("ret float %x", "\n  ret float 2.0"), job.source).into(), ..job };
    let after = explorer.compare(&edited);
    assert_eq!(after, Explorer::default().compare(&edited));
    assert!(Rc::ptr_eq(&before.functions.unwrap()[1].diff, &after.functions.unwrap()[1].diff));
}

#[test]
fn a_line_knows_its_source() {
    let job = example("export");
    let function = &compare(job.clone()).functions.unwrap()[0];
    let load = function.listing(Side::A).lines.iter().find(|line| line.text.starts_with("global_load")).unwrap();
    assert!(job.source.lines().nth(function.source_lines(load).start as usize - 1).unwrap().contains("= load"));
}

#[test]
fn switching_off_a_wait_or_a_workaround_marks_the_fault() {
    let faults = |job: Job| {
        lines(&compare(job), Side::B)
            .into_iter()
            .flat_map(|line| line.faults)
            .map(|fault| fault.rule)
            .collect::<Vec<_>>()
    };
    let mut job = example("export");
    assert_eq!(faults(job.clone()), [""; 0]);
    let wait = lines(&compare(job.clone()), Side::B).iter().position(|line| line.text.contains("vmcnt"));
    assert_eq!(
        faults(Job { off: vec![Place { side: Side::B, function: 0, line: wait.unwrap() as u32 }], ..job.clone() }),
        ["vmem-use"]
    );
    job.columns[1] = job.columns[1].with_feature("required-export-priority", Some(false));
    assert!(faults(job).contains(&"export-prio-end".into()));
}

#[test]
fn mended_assembly_is_clean_in_both_columns() {
    let job = example("missing-wait");
    let before = compare(job.clone());
    assert_eq!(before.language, Language::Assembly);
    assert!(
        before.problems.iter().any(|problem| problem.rule == "trans-use" && problem.message.starts_with("On gfx1100"))
    );
    let after = compare(Job { source: ask(Mend { job: job.clone() }).unwrap().into(), ..job });
    assert!(after.notes.iter().all(|notes| notes[0].starts_with("Clean")), "{:?}", after.problems);
}

#[test]
fn a_file_from_windows_or_a_web_page_gives_the_same_listings() {
    for name in ["export", "missing-wait"] {
        let job = example(name);
        let source = format!("\u{feff}{}", job.source.replace('\n', "\r\n").replace("  ", "\u{a0} ")).into();
        assert_eq!(compare(Job { source, ..job.clone() }), compare(job));
    }
}
