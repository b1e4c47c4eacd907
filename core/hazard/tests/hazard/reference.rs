//! `docs/rules.md` ends in the rule table. `UPDATE=1 cargo test` rewrites that part.

use std::fmt::Write;

use wavelens_hazard::{Family, Rule};

const PATH: &str = "../../docs/rules.md";

#[test]
fn the_manual_has_every_rule() {
    let manual = std::fs::read_to_string(PATH).unwrap();
    let mut expected = manual[..manual.find(&format!("\n## {}\n", Family::ALL[0].title())).unwrap()].to_owned();
    for family in Family::ALL {
        writeln!(
            expected,
            "\n## {}\n\n| Rule | Chips | Trigger | Remedy | Why |\n|---|---|---|---|---|",
            family.title()
        )
        .unwrap();
        for rule in Rule::ALL.iter().filter(|rule| rule.family() == family) {
            let cells = [
                format!("`{}`", rule.id()),
                rule.chips(),
                rule.trigger(),
                rule.remedy().into(),
                rule.explanation().into(),
            ];
            writeln!(expected, "| {} |", cells.join(" | ")).unwrap();
        }
    }
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(PATH, &expected).unwrap();
    } else {
        assert!(manual == expected, "docs/rules.md is out of date; run the tests with UPDATE=1");
    }
}
