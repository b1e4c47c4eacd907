//! Runs the files of `tests/cases`.

use wavelens_hazard::{Family, Options, Rule};
use wavelens_isa::{Class, Convention, Target, op};

use crate::{check, fix, read, target};

struct Case {
    head: String,
    rule: Rule,
    target: Target,
    hints: bool,
    written: String,
    fixed: String,
}

fn cases() -> Vec<Case> {
    let files = std::fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path());
    let texts: Vec<String> = files
        .filter(|path| path.extension().unwrap() == "txt")
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let case = |text: &str| {
        let (head, body) = text.split_once('\n').unwrap();
        let words: Vec<&str> = head.split(" ;").next().unwrap().split(' ').collect();
        let convention = words.iter().find(|word| Convention::named(word).is_some());
        let start = format!("f:\n{}", convention.map_or(String::new(), |name| format!("; convention: {name}\n")));
        let without = |mark| {
            body.lines()
                .filter(|line| !line.is_empty() && !line.starts_with(mark))
                .fold(start.clone(), |text, line| text + "  " + &line[2..] + "\n")
        };
        Case {
            head: head.into(),
            rule: Rule::named(words[0]).unwrap(),
            target: target(&words[1..2 + usize::from(words.contains(&"wave64"))].join(" ")),
            hints: words.contains(&"hints"),
            written: without('+'),
            fixed: without('-'),
        }
    };
    texts.iter().flat_map(|text| text.split("== ").skip(1)).map(case).collect()
}

fn marked(text: &str, mark: &str) -> Vec<u32> {
    text.lines().zip(1..).filter(|line| line.0.ends_with(mark)).map(|line| line.1).collect()
}

#[test]
fn check_reports_the_marked_lines_and_no_others() {
    for Case { head, rule, target, written, .. } in cases() {
        let report = check(&written, &target);
        let lines = |is_error: bool, of_any_rule: bool| {
            let found =
                report.diagnostics.iter().filter(|it| it.is_error == is_error && (of_any_rule || it.rule == rule));
            let mut lines: Vec<u32> = found.map(|it| it.place.line).collect();
            lines.dedup();
            lines
        };
        assert_eq!(lines(true, true), marked(&written, "; fault"), "{head}");
        assert_eq!(lines(true, false), marked(&written, "; fault"), "{head}");
        assert_eq!(lines(false, false), marked(&written, "; warning"), "{head}");
    }
}

#[test]
fn fix_inserts_what_llc_does() {
    for Case { head, target, hints, written, fixed, .. } in
        cases().into_iter().filter(|case| !case.written.contains("; warning"))
    {
        let lines = |text: &str| {
            text.lines()
                .filter(|line| !line.contains("s_delay_alu"))
                .map(|line| line.replace(" ; fault", ""))
                .collect::<Vec<_>>()
        };
        assert_eq!(lines(&fix(&written, &target, hints)), lines(&fixed), "{head}");
    }
}

#[test]
fn the_edits_of_a_fault_mend_it() {
    for Case { head, target, written, .. } in cases() {
        let Some(fault) =
            check(&written, &target).diagnostics.into_iter().find(|it| it.is_error && !it.edits.is_empty())
        else {
            continue;
        };
        let mut lines: Vec<String> = written.lines().map(String::from).collect();
        for edit in fault.edits.into_iter().rev() {
            lines.splice(edit.line as usize - 1..(edit.line + edit.remove) as usize - 1, edit.insert);
        }
        assert_eq!(check(&lines.join("\n"), &target).errors(), 0, "{head}");
    }
}

#[test]
fn what_llc_inserted_is_explained_by_its_rule() {
    for Case { head, rule, target, written, fixed, .. } in
        cases().into_iter().filter(|case| case.written.contains("; fault"))
    {
        let mut listed = read(&fixed, &target).functions.remove(0);
        let options = Options::of(&listed);
        let reasons = wavelens_hazard::explain(&mut listed.function, &listed.target, options);
        let leaves_no_trace = matches!(rule, Rule::ExportPrioRaise | Rule::Shift64Top);
        assert!(leaves_no_trace || reasons.iter().any(|reason| reason.rule == rule), "{head}: {reasons:?}\n{written}");
        for item in listed.function.items().filter(|item| item.inst.op.is(Class::WAIT) || item.inst.op == op::S_NOP) {
            let is_written = written.contains("s_nop") && item.inst.op == op::S_NOP;
            assert!(
                is_written || reasons.iter().any(|reason| reason.item == item.id),
                "{head}: {:?} has no reason",
                item.inst.op
            );
        }
    }
}

#[test]
fn every_rule_that_is_checked_has_a_case() {
    let cases = cases();
    let is_checked = |rule: &&Rule| rule.family() != Family::Hint && !rule.explanation().contains("not checked");
    for &rule in Rule::ALL.iter().filter(is_checked) {
        let fires =
            |case: &Case| case.rule == rule && (case.written.contains("; fault") || case.written.contains("; warning"));
        assert!(cases.iter().any(fires), "{}", rule.id());
    }
}
