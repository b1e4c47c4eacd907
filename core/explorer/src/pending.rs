//! Stands in for the checker until it is built.

use wavelens_hazard::{Options, Reason};
use wavelens_isa::{Assembly, Function, Listed, Target};
use wavelens_protocol::listing::Problem;

pub struct Review {
    pub mended: Function,
    pub first_added: u32,
    pub faults: Vec<Reason>,
    pub warnings: Vec<Reason>,
    pub reasons: Vec<Reason>,
}

pub fn review(function: &mut Function, target: &Target, options: Options) -> Review {
    let reasons = wavelens_hazard::finish(function, target, options);
    Review { mended: function.clone(), first_added: u32::MAX, faults: Vec::new(), warnings: Vec::new(), reasons }
}

pub fn options_of(listed: &Listed) -> Options {
    Options { flat_is_global: listed.flat_is_global, ..Options::default() }
}

pub fn reasons(_: &wavelens_codegen::Code) -> &[Reason] {
    &[]
}

pub fn check(_: &str, _: &Assembly) -> (Vec<Problem>, Vec<String>) {
    (vec![Problem::error(1, 0, "assembly can't be checked yet")], Vec::new())
}

pub fn fix(text: &str, _: &Assembly) -> String {
    text.into()
}
