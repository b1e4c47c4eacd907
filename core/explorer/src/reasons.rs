//! The hazard rules' reasons and faults, put on the lines of a listing.

use crate::layout::{Layout, Machine};
use crate::{catalog, causes};
use wavelens_hazard::{self as hazard, Narrator, Rule};
use wavelens_isa::{PROCESSORS, Target};
use wavelens_protocol::listing::{Line, Listing, Reason, Term};
use wavelens_protocol::views::RuleEntry;

/// Puts backquotes round mnemonics, counts and registers.
pub(crate) fn with_code_marked(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 16);
    let (mut copied, mut start) = (0, 0);
    for piece in text.as_bytes().split(|&byte| byte == b' ') {
        let length = piece.iter().rposition(|byte| !matches!(byte, b',' | b'.' | b':')).map_or(0, |last| last + 1);
        let is_code = match &piece[..length] {
            [b'v' | b's' | b'a', b'0'..=b'9' | b'[', ..] | b"exp" => true,
            word => (0..length).any(|at| word[at] == b'_' || word[at] == b'(' && word[..at].ends_with(b"cnt")),
        };
        if is_code {
            for end in [start, start + length] {
                out += &text[copied..end];
                out.push('`');
                copied = end;
            }
        }
        start += piece.len() + 1;
    }
    out + &text[copied..]
}

fn in_words(reason: &hazard::Reason, narrator: &Narrator, layout: &Layout) -> Reason {
    let line = |id: Option<u32>| layout.line_of(id?);
    let producer = line(reason.producer);
    let consumer = line(reason.consumer).filter(|&consumer| Some(consumer) != producer);
    Reason { rule: reason.rule.id().into(), text: with_code_marked(&narrator.text(reason)), producer, consumer }
}

pub(crate) fn explain(lines: &mut [Line], layout: &Layout, narrator: &Narrator, reasons: &[hazard::Reason]) {
    for reason in reasons {
        if let Some(at) = layout.line_of(reason.item) {
            lines[at as usize].reasons.push(in_words(reason, narrator, layout));
        }
    }
}

pub(crate) fn mark_faults(lines: &mut [Line], layout: &Layout, narrator: &Narrator, faults: &[hazard::Reason]) {
    for fault in faults {
        if let Some(at) = [fault.consumer, fault.producer].into_iter().find_map(|id| layout.line_of(id?)) {
            lines[at as usize].faults.push(in_words(fault, narrator, layout));
        }
    }
}

/// The chip as it is: a workaround that is switched off leaves its fault in the hardware.
pub(crate) fn hardware(target: &Target) -> Target {
    let faults = target.processor.features.iter().filter(|&feature| catalog::is_workaround(feature));
    faults.fold(*target, |target, feature| target.with(feature, true))
}

/// The listing with these lines switched off and with what then goes wrong, or `None` if nothing is off.
pub(crate) fn broken(listing: &Listing, machine: Machine, off: &[u32]) -> Option<Listing> {
    let target = hardware(machine.target);
    if off.is_empty() && target == *machine.target {
        return None;
    }
    let mut listing = listing.clone();
    for (line, number) in listing.lines.iter_mut().zip(0..) {
        line.off = line.kind.is_inserted() && off.contains(&number);
        line.faults.clear();
    }
    let layout = Layout::of(machine.function);
    let mut rest = layout.without_lines_off(&listing);
    let hazard::Review { mut faults, warnings, .. } = hazard::review(&mut rest, &target, machine.options);
    // A priority sequence that stops short is only a warning in a user's code, but here it is what was asked about.
    faults.extend(warnings.into_iter().filter(|warning| warning.rule.family() == hazard::Family::Priority));
    mark_faults(&mut listing.lines, &layout, &Narrator::new(machine.function, &target), &faults);
    Some(listing)
}

/// If only `own` has the rule: the end of a sentence that says so.
pub(crate) fn only_on(id: &str, own: &Target, other: &Target) -> Option<String> {
    let rule = Rule::named(id).filter(|rule| rule.applies(own) && !rule.applies(other))?;
    let gate = own.features.iter().find(|&feature| !other.has(feature) && !rule.applies(&own.with(feature, false)));
    Some(match (rule, gate.filter(|&feature| causes::is_optional(feature))) {
        (Rule::DelayAlu, _) => "takes hints about ALU results".into(),
        (Rule::HardClause, _) => "groups memory instructions in clauses".into(),
        (_, Some(feature)) => causes::having(feature),
        _ => format!("needs the rule `{id}`"),
    })
}

pub(crate) fn rule_entries() -> Vec<RuleEntry> {
    let entry = |&rule: &Rule| RuleEntry {
        id: rule.id().into(),
        targets: rule.chips(),
        cpus: PROCESSORS.iter().filter(|chip| rule.is_on(chip)).map(|chip| chip.name.into()).collect(),
        explanation: rule.explanation().into(),
        details: vec![
            Term::new("When", rule.trigger()),
            Term::new("Remedy", rule.remedy()),
            Term::new("Kind", rule.family().title()),
            Term::new("Source", rule.source()),
        ],
    };
    Rule::ALL.iter().map(entry).collect()
}
