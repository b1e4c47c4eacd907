mod cases;
mod properties;
mod reference;
mod text;

use wavelens_hazard::Report;
use wavelens_isa::{Assembly, Feature, Target, read_assembly};

fn target(name: &str) -> Target {
    match name.strip_suffix(" wave64") {
        Some(cpu) => target(cpu).with(Feature::Wave64, true),
        None => Target::named(name).unwrap(),
    }
}

fn read(text: &str, target: &Target) -> Assembly {
    let assembly = read_assembly(text, target, None);
    assert_eq!(assembly.errors, [], "{text}");
    assembly
}

fn check(text: &str, target: &Target) -> Report {
    wavelens_hazard::check(text, &mut read(text, target))
}

fn fix(text: &str, target: &Target, hints: bool) -> String {
    let (fixed, unfixed) = wavelens_hazard::fix(text, &mut read(text, target), hints);
    assert_eq!(unfixed, [], "{text}");
    fixed
}
