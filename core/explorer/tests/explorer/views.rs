use crate::{ask, example};
use wavelens_explorer::protocol::content::{EXAMPLES, LESSONS};
use wavelens_explorer::protocol::query::{Families, FamilyFigures, FullListing, Pipeline, Rules, RunTests, Simulate};
use wavelens_explorer::protocol::state::{Job, Side};
use wavelens_explorer::protocol::views::{Family, Mark, Outcome};

#[test]
fn the_table_has_nops_only_where_exports_need_them() {
    let families = ask(Families {}).into_iter().zip(0..);
    let of_family = |(chips, family): (Family, u32)| {
        chips.cpus.into_iter().zip(ask(FamilyFigures { job: example("export"), family }))
    };
    let rows: Vec<_> = families.flat_map(of_family).collect();
    let nops = |cpu| rows.iter().find(|row| row.0 == cpu).unwrap().1.as_ref().unwrap().counts[2];
    assert_eq!(["gfx1100", "gfx1150", "gfx1153", "gfx1201"].map(nops), [0, 2, 2, 0]);
}

#[test]
fn a_late_pass_adds_the_priority_change() {
    let stages = ask(Pipeline { job: example("export"), side: Side::B, function: 0 }).unwrap();
    let adds = |(mark, text): &(Mark, String)| *mark == Mark::Added && text.contains("s_setprio");
    assert!(stages.iter().position(|stage| stage.lines.iter().any(adds)).unwrap() > stages.len() / 2);
}

#[test]
fn every_example_and_lesson_runs_without_a_stale_read() {
    for state in EXAMPLES.iter().map(|example| example.state()).chain(LESSONS.iter().map(|lesson| lesson.state())) {
        for side in Side::BOTH {
            let run = ask(Simulate { job: state.job.clone(), side, function: 0 }).unwrap();
            assert!(!run.steps.is_empty() && !run.stale_read, "{}: {:?}", state.job.source, run.finding);
            assert!(run.windows.iter().all(|window| !window.violated));
        }
    }
}

#[test]
fn faulty_assembly_as_written_reads_a_stale_value() {
    let job = Job { as_written: true, ..example("missing-wait") };
    assert!(ask(Simulate { job, side: Side::A, function: 0 }).unwrap().stale_read);
}

#[test]
fn run_lines_pass_and_each_is_a_column() {
    let runs = ask(RunTests { job: example("run-lines") });
    let summary: Vec<_> = runs.iter().map(|run| (run.outcome, run.column.as_ref().unwrap().cpu.as_str())).collect();
    assert_eq!(summary, [(Outcome::Passed, "gfx1100"), (Outcome::Passed, "gfx1150")]);
}

#[test]
fn a_download_is_the_whole_listing() {
    assert!(ask(FullListing { job: example("saxpy"), side: Side::A }).unwrap().contains(".Lfunc_end0"));
}

#[test]
fn a_rule_lists_its_processors() {
    let rules = ask(Rules {});
    let cpus = &rules.iter().find(|rule| rule.id == "trans-use").unwrap().cpus;
    assert!(cpus.contains(&"gfx1100".into()) && !cpus.contains(&"gfx1150".into()));
}
