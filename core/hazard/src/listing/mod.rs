//! `check` and `fix` on the text of a listing.

mod edits;
mod path;

use std::fmt;

use rustc_hash::FxHashMap;
use wavelens_isa::{Assembly, Class, Format, Implicit, Inst, Item, Jump, Listed, Place, Reg, Target, Value, Wait, op};

use crate::code::number;
use crate::review::{self, Review, review_with_remedies};
use crate::sort::sort_by_rank;
use crate::{Family, Measure, Narrator, Options, Reason, Rule};
use edits::{Editor, Source};

/// Replaces `remove` whole lines, from `line` on. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub line: u32,
    pub remove: u32,
    pub insert: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub is_error: bool,
    pub place: Place,
    pub rule: Rule,
    pub message: String,
    pub producer: Option<Place>,
    /// The path, the numbers and the remedy.
    pub notes: Vec<String>,
    /// Mend this one alone. Empty where no edit of the text can.
    pub edits: Vec<Edit>,
}

/// Lines that could not be read are in [`Assembly::errors`], not here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// In the order of their lines.
    pub diagnostics: Vec<Diagnostic>,
    /// What the verdict takes for granted, and what assembly does not show.
    pub assumptions: Vec<String>,
}

impl Report {
    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error).count()
    }
}

/// A fault that no edit of the text can mend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unfixed {
    pub place: Place,
    pub message: String,
}

impl fmt::Display for Unfixed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: error: {}", self.place.line, self.place.column, self.message)
    }
}

/// `assembly` is `text` as read. Its items are given ids.
pub fn check(text: &str, assembly: &mut Assembly) -> Report {
    check_and_review(text, assembly, &mut drop)
}

/// The same, and hands over the review of each function in turn.
pub fn check_and_review(text: &str, assembly: &mut Assembly, keep: &mut dyn FnMut(Review)) -> Report {
    let (source, mut report) = (Source::new(text), Report::default());
    for index in 0..assembly.functions.len() {
        let listed = &mut assembly.functions[index];
        let options = Options::of(listed);
        let (review, remedies) = review_with_remedies(&mut listed.function, &listed.target, options);
        let (assembly, listed) = (&*assembly, &assembly.functions[index]);
        if review.faults.is_empty() && review.warnings.is_empty() {
            keep(review);
            continue;
        }
        let line_of = |item: &Item| Some(assembly.place_of(item).line).filter(|_| item.id < review.first_added);
        let narrator = Narrator::new(&listed.function, &listed.target).with_lines(&line_of);
        let editor = Editor::new(&source, assembly, listed, &review.mended, review.first_added);
        let paths = path::Paths::new(assembly, listed);
        let mut remedies_of: FxHashMap<_, Vec<u32>> = FxHashMap::default();
        for remedy in &remedies {
            remedies_of.entry(remedy.consumer).or_default().push(remedy.item);
        }
        let found = review
            .faults
            .iter()
            .map(|fault| (fault, true))
            .chain(review.warnings.iter().map(|warning| (warning, false)));
        for (reason, is_error) in found {
            let Some(consumer) = reason.consumer.and_then(|id| narrator.item(id)) else { continue };
            // What is not read may need the wait: a line with an error, or the operands of inline assembly.
            let is_blind =
                || !assembly.errors.is_empty() || source.is_by_inline_assembly(assembly.place_of(consumer).line);
            if reason.rule.family() == Family::Surplus && is_blind() {
                continue;
            }
            let mut items = remedies_of.get(&reason.consumer).cloned().unwrap_or_default();
            items.dedup();
            let (edits, remedy) = match suggestion(reason, &consumer.inst, listed) {
                Some(insts) => (editor.replace(consumer, &insts), None),
                None if reason.item == consumer.id && !items.contains(&consumer.id) => (Vec::new(), None),
                None => (editor.edits_for(&items), editor.describe(&items)),
            };
            let mut notes: Vec<String> = paths.note(reason).into_iter().chain(narrator.numbers(reason)).collect();
            notes.extend(caveat(reason, is_error, &consumer.inst, &listed.target));
            notes.push(format!("Remedy: {}.", remedy.as_deref().unwrap_or(reason.rule.remedy())));
            report.diagnostics.push(Diagnostic {
                is_error,
                place: assembly.place_of(consumer),
                rule: reason.rule,
                message: narrator.trigger(reason),
                producer: reason.producer.and_then(|id| narrator.item(id)).map(|item| assembly.place_of(item)),
                notes,
                edits,
            });
        }
        keep(review);
    }
    sort_by_rank(&mut report.diagnostics, |diagnostic| diagnostic.place.line << 1 | u32::from(!diagnostic.is_error));
    // The statements of one macro call or repeat share its place.
    report.diagnostics.dedup_by(|second, first| {
        (first.place, first.rule, &first.message) == (second.place, second.rule, &second.message)
    });
    report.assumptions = assumptions(assembly);
    report
}

/// What to write in place of the instruction that a warning is about.
fn suggestion(reason: &Reason, inst: &Inst, listed: &Listed) -> Option<Vec<Inst>> {
    let nop = |states: i64| (states > 0).then(|| Inst::with_imm(op::S_NOP, states - 1));
    Some(match (reason.rule, reason.measure) {
        (_, Measure::Enough(wait)) => wait.instructions(&listed.target).into_vec(),
        (_, Measure::Spare(states)) => nop((inst.imm(0)? & 15) + 1 - i64::from(states)).into_iter().collect(),
        (Rule::WideStoreOffset, _) => vec![nop(1)?, inst.clone()],
        (Rule::BarrierLds, Measure::Count { counter, count, .. }) => {
            Wait::on(counter, count).instructions(&listed.target).into_iter().chain([inst.clone()]).collect()
        }
        _ => return None,
    })
}

fn caveat(reason: &Reason, is_error: bool, consumer: &Inst, target: &Target) -> Option<String> {
    let is_named = |reg: Reg| consumer.accesses(target).iter().any(|access| access.reg.contains(reg));
    let text = match reason.rule.family() {
        _ if is_error => return None,
        Family::Newer => "This fault is newer than LLVM 22, and has not been confirmed on hardware.",
        _ if reason.rule == Rule::SystemStore => "An atomic store needs no such wait.",
        Family::Priority => "The sequence after the export starts right, but stops short.",
        Family::Surplus => return None,
        _ if reason.rule == Rule::LdsDma => "The code is right if the two use different buffers, as it seems they do.",
        _ if reason.reg.is_some_and(|reg| !is_named(reg)) => "The code is right if M0 never picks that register.",
        _ => "The code is right if every flat address is global; the comment `; flat: global` after the label says so.",
    };
    Some(text.into())
}

fn assumptions(assembly: &Assembly) -> Vec<String> {
    let mut assumptions = Vec::new();
    let mut inferred: Vec<_> = assembly.functions.iter().filter(|listed| !listed.convention_is_stated).collect();
    sort_by_rank(&mut inferred, |listed| listed.function.convention as u32);
    for group in inferred.chunk_by(|first, second| first.function.convention == second.function.convention) {
        let (name, convention) = (&group[0].function.name, group[0].function.convention.name());
        let subject = match (name.is_empty(), group.len()) {
            (true, 1) => "the fragment starts with nothing in flight, and is".into(),
            (_, 1) => format!("{name} is"),
            (_, count) => format!("{count} functions are"),
        };
        assumptions.push(format!("{subject} taken to be {convention}; `; convention: NAME` after a label states it"));
    }
    let has = |test: &dyn Fn(&Inst) -> bool| {
        assembly.functions.iter().any(|listed| listed.function.items().any(|item| test(&item.inst)))
    };
    let wave64 = assembly.functions.iter().any(|listed| listed.target.is_wave64()) && !assembly.target.is_wave64();
    let is_relative = |inst: &Inst| {
        inst.op == op::S_SET_GPR_IDX_ON || inst.op.info().reads.contains(Implicit::M0) && inst.op.name().contains("rel")
    };
    let leaves = |inst: &Inst| {
        inst.op.is(Class::BRANCH) && !inst.operands.iter().any(|operand| matches!(operand.value, Value::Block(_)))
    };
    let jumps_blindly = |listed: &Listed| {
        listed.function.convention.is_entry()
            && listed
                .function
                .items()
                .any(|item| item.inst.op == op::S_SETPC_B64 && !matches!(item.jump, Jump::Block(_)))
    };
    let known = [
        (wave64, "waves have 64 lanes where the lane masks or the kernel descriptor say so"),
        (
            assembly.target.may_replay() && assembly.target.xnack.is_none(),
            "XNACK may be on; a target such as gfx90a:xnack- says that it is off",
        ),
        (
            has(&|inst| inst.op.is(Class::CALL)),
            "a callee waits for its arguments, and returns with only stores in flight",
        ),
        (has(&leaves), "a branch to somewhere outside its function is not followed"),
        (
            assembly.functions.iter().any(jumps_blindly),
            "an s_setpc_b64 whose target can't be read off the code is not followed",
        ),
        (has(&is_relative), "where M0 is not known, it picks one of the 32 registers from the one that is named"),
        (
            has(&|inst| inst.op.is(Class::STORE) && inst.op.format() != Format::Scratch),
            "fences are not checked, nor whether a store overtakes a scalar load: assembly does not show them",
        ),
    ];
    assumptions.extend(known.into_iter().filter(|known| known.0).map(|known| known.1.into()));
    assumptions
}

/// The text with the least that makes it right, or with `hints` what llc's late passes would add. All else stays as
/// typed. `assembly` is `text` as read, and its items are given ids.
pub fn fix(text: &str, assembly: &mut Assembly, hints: bool) -> (String, Vec<Unfixed>) {
    let source = Source::new(text);
    assembly.functions.iter_mut().for_each(|listed| _ = number(&mut listed.function, 0));
    let mut changes = Vec::new();
    for listed in &assembly.functions {
        let change = if hints { review::imitate } else { review::mend };
        let changed = change(&listed.function, &listed.target, Options::of(listed));
        changes.extend(Editor::new(&source, assembly, listed, &changed.function, changed.first_added).into_changes());
    }
    source.apply(assembly, changes)
}
