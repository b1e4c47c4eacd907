//! Holds every lesson to the compiler and the checker.

use crate::lines;
use wavelens_explorer::Explorer;
use wavelens_explorer::protocol::content::LESSONS;
use wavelens_explorer::protocol::state::Side;
use wavelens_explorer::protocol::views::Grade;

#[test]
fn every_claim_holds() {
    let mut false_claims = Vec::new();
    for lesson in LESSONS {
        let job = lesson.state().job;
        let comparison = Explorer::default().compare(&job);
        assert!(lesson.section("Claims").text.starts_with("- "), "{} claims nothing", lesson.name);
        for claim in lesson.section("Claims").text.lines() {
            let words: Vec<_> = claim.split(' ').collect();
            let side = Side::BOTH.into_iter().find(|&side| job.column(side).cpu == words[1]).expect(claim);
            let (text, rule) = (claim.split('`').nth(1).unwrap_or_default(), claim.split_once(" for ").map(|it| it.1));
            let mut found = lines(&comparison, side).into_iter().filter(|line| line.text.contains(text));
            let holds = match words[2] {
                "has" => found.any(|line| rule.is_none_or(|rule| line.reasons.iter().any(|why| why.rule == rule))),
                "lacks" => found.next().is_none(),
                "faults" => {
                    comparison.problems.iter().any(|it| it.line.to_string() == words[5] && Some(&*it.rule) == rule)
                }
                _ => panic!("{claim}"),
            };
            false_claims.extend((!holds).then(|| format!("{}: {claim}", lesson.name)));
        }
    }
    assert_eq!(false_claims, [""; 0]);
}

#[test]
fn every_exercise_needs_work_and_its_solution_is_minimal() {
    let mut wrong = Vec::new();
    for lesson in LESSONS {
        let [exercise, solution] = ["Exercise", "Solution"]
            .map(|part| Explorer::default().grade(lesson.name, lesson.section(part).code).unwrap());
        if !matches!(exercise.grade, Grade::Missing | Grade::Stronger) || solution.grade != Grade::Minimal {
            wrong.push(format!("{}: {:?}, then {solution:?}", lesson.name, exercise.grade));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_surplus_wait_and_a_deleted_instruction_are_noticed() {
    let solution = LESSONS.iter().find(|lesson| lesson.name == "vmcnt").unwrap().section("Solution").code;
    let grade = |answer: String| Explorer::default().grade("vmcnt", &answer).unwrap().grade;
    assert_eq!(grade(solution.replace("vmcnt(1)", "vmcnt(0)")), Grade::Stronger);
    assert_eq!(grade(solution.replace("vmcnt(1)", "vmcnt(2)")), Grade::Missing);
    assert_eq!(grade(solution.replace("v_add_f32 v5, v2, v3", "")), Grade::Altered);
}
