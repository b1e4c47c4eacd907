//! Checks code that is already complete: its faults, its mended form, and a reason for each wait, nop and hint.
//!
//! A fault is what mending has to insert something for, so the two can't disagree, and the code after a fault is judged
//! as though the fault were mended.

use rustc_hash::FxHashSet;
use wavelens_isa::{Class, Format, Function, Inst, Reg, Target, op};

use crate::code::{Cause, Code, Mode, number};
use crate::node::Id;
use crate::sort::sort_by_rank;
use crate::{Measure, Options, Pass, Reason, Rule, addresses, clauses, hazards, priority, sgpr, states, waits};

#[derive(Debug)]
pub struct Review {
    /// The function with the least that makes it right.
    pub mended: Function,
    /// Items of `mended` from this id on were inserted.
    pub first_added: u32,
    /// Each is at its `consumer`. Its `item` is the remedy in `mended`, or the first instruction of it.
    pub faults: Vec<Reason>,
    /// Each is at its `consumer` too.
    pub warnings: Vec<Reason>,
    /// For the waits, nops, priorities and hints of `mended`, inserted or not.
    pub reasons: Vec<Reason>,
}

/// A function after `mend` or `imitate`.
pub(crate) struct Changed {
    pub function: Function,
    pub first_added: u32,
    has_doubts: bool,
    /// For everything that was inserted or rewritten.
    pub reasons: Vec<Reason>,
}

fn change(
    function: &Function,
    target: &Target,
    options: Options,
    mode: Mode,
    passes: &mut dyn FnMut(&mut Code),
) -> Changed {
    let mut function = function.clone();
    let mut code = Code::take(&mut function, target, options, mode, 0);
    let first_added = code.last_id + 1;
    addresses::bundle(&mut code);
    passes(&mut code);
    addresses::adjust(&mut code);
    code.restore(&mut function);
    Changed { function, first_added, has_doubts: code.hidden.has_doubts(), reasons: code.reasons }
}

/// What llc's late passes would make of a function whose items have ids.
pub(crate) fn imitate(function: &Function, target: &Target, options: Options) -> Changed {
    change(function, target, options, Mode::Imitate, &mut |code| {
        Pass::Waits.run(code);
        clauses::shorten_broken(code);
        Pass::ALL[1..].iter().for_each(|pass| pass.run(code));
    })
}

fn mend_code(code: &mut Code) {
    // The wait that export priority brings may spare another.
    if priority::applies(code) {
        code.each(&mut priority::fix);
    }
    waits::run(code);
    let direct = code.reasons.len();
    hazards::run(code);
    // A wait that parts two exports makes the first the last of its run, which is no fault of the author's.
    for reason in code.reasons[direct..].iter_mut().filter(|reason| reason.rule == Rule::ExportPrioMid) {
        reason.consumer = None;
    }
    sgpr::run(code);
    clauses::shorten_broken(code);
}

pub(crate) fn mend(function: &Function, target: &Target, options: Options) -> Changed {
    change(function, target, options, Mode::Mend, &mut mend_code)
}

fn place(reason: &Reason) -> u32 {
    reason.consumer.unwrap_or(0)
}

/// One reason for each rule at each consumer, in the order of the code.
fn distinct(reasons: &[Reason]) -> Vec<Reason> {
    let mut seen = FxHashSet::default();
    let is_new = |reason: &&Reason| reason.consumer.is_some() && seen.insert((reason.consumer, reason.rule));
    let mut distinct: Vec<Reason> = reasons.iter().filter(is_new).copied().collect();
    sort_by_rank(&mut distinct, place);
    distinct
}

/// Gives the items of `function` ids where they have none, and changes nothing else in it.
pub fn review(function: &mut Function, target: &Target, options: Options) -> Review {
    review_with_remedies(function, target, options).0
}

/// Also returns the reasons for all that mending did.
pub(crate) fn review_with_remedies(
    function: &mut Function,
    target: &Target,
    options: Options,
) -> (Review, Vec<Reason>) {
    number(function, 0);
    let Changed { function: mut mended, first_added, has_doubts, reasons: remedies } = mend(function, target, options);
    let (mut faults, mut warnings) = (distinct(&remedies), Vec::new());
    let is_unknown_flat =
        |item: &wavelens_isa::Item| item.inst.op.format() == Format::Flat && item.memory.spaces.is_empty();
    // These chips reach global memory through flat instructions too, so the code may well be right.
    let doubts_flat = target.major() < 9 && !options.flat_is_global && function.items().any(is_unknown_flat);
    if !faults.is_empty() && (doubts_flat || has_doubts) {
        let trusting = Options { flat_is_global: options.flat_is_global || doubts_flat, ..options };
        let certain = change(function, target, trusting, Mode::Mend, &mut |code| {
            (code.flat_may_be_lds, code.hidden.is_trusting) = (doubts_flat, true);
            mend_code(code);
        });
        let mut certain = distinct(&certain.reasons);
        for fault in &mut certain {
            let same = faults.binary_search_by_key(&fault.consumer, |fault| fault.consumer);
            fault.item = same.map_or(0, |index| faults[index].item);
        }
        warnings = std::mem::replace(&mut faults, certain);
        warnings.retain(|doubt| faults.binary_search_by_key(&doubt.consumer, |fault| fault.consumer).is_err());
    }

    let mut code = Code::take(&mut mended, target, options, Mode::Explain, 0);
    explain_code(&mut code, first_added, &remedies);
    code.restore(&mut mended);
    warnings.extend(distinct(&code.warnings).into_iter().filter(|warning| warning.consumer < Some(first_added)));
    sort_by_rank(&mut warnings, place);
    (Review { mended, first_added, faults, warnings, reasons: code.reasons }, remedies)
}

/// The reasons for the waits, nops, priorities and hints of a function, by the ids that its items have or are given.
pub fn explain(function: &mut Function, target: &Target, options: Options) -> Vec<Reason> {
    let first_added = number(function, 0) + 1;
    let mut reasons = review(function, target, options).reasons;
    reasons.retain(|reason| reason.item < first_added);
    reasons
}

fn explain_code(code: &mut Code, first_added: u32, remedies: &[Reason]) {
    let lost = waits::run(code);
    let spare = states::explain(code);
    Pass::ALL[1..].iter().for_each(|pass| pass.run(code));
    code.each(&mut explain_filler);
    // What was inserted has the reason that it was inserted for.
    let remedied: FxHashSet<u32> = remedies.iter().map(|reason| reason.item).collect();
    code.reasons.retain(|reason| reason.item < first_added);
    let explained: FxHashSet<u32> = code.reasons.iter().map(|reason| reason.item).collect();
    let for_other_rules: FxHashSet<u32> = code
        .reasons
        .iter()
        .filter(|reason| !matches!(reason.measure, Measure::States { .. }))
        .map(|reason| reason.item)
        .collect();
    waits::warn_of_surplus(code, lost);
    code.each(&mut |code, id| {
        let (node, item) = (&code[id], code[id].item.id);
        let spare = spare[id].min(node.wait_states());
        if node.op == op::S_NOP
            && spare > 0
            && !for_other_rules.contains(&item)
            && !code.before(id).next().is_some_and(|id| is_unmodelled(code, id))
        {
            code.warn(id, Cause::new(Rule::NeedlessNop, None, id).measuring(Measure::Spare(spare as u8)));
        }
    });
    code.warnings
        .retain(|warning| !remedied.contains(&warning.item) || warning.rule.family() != crate::Family::Surplus);
    code.reasons.extend(remedies.iter().filter(|reason| !explained.contains(&reason.item)));
    sort_by_rank(&mut code.reasons, |reason| reason.item);
    code.reasons.dedup();
}

/// Instructions after which a nop may be there for something that no rule covers.
fn is_unmodelled(code: &Code, id: Id) -> bool {
    let node = &code[id];
    node.is(Class::NO_FALLTHROUGH | Class::BRANCH)
        || node.is_always_gds()
        || matches!(node.op, op::S_SETREG_B32 | op::S_SETREG_IMM32_B32 | op::S_SETVSKIP | op::S_SETPRIO)
}

/// The remedies that look like work, but do nothing.
fn explain_filler(code: &mut Code, id: Id) {
    let inst: &Inst = code[id].inst();
    let rule = match (inst.op, inst.reg(0), inst.reg(1)) {
        (op::S_MOV_B64, Some(Reg::VCC), Some(Reg::VCC)) if code.has(Rule::VcczSmem) => Rule::VcczSmem,
        (op::S_MOV_B64, Some(Reg::VCC), Some(Reg::VCC)) => Rule::VcczPartial,
        (op::S_MOV_B32, Some(Reg::NULL), _) => Rule::SmemSgprWar,
        (op::V_MOV_B32, Some(to), Some(from)) if to == from && inst.encoding == Default::default() => {
            Rule::CmpxPermlane
        }
        (op::S_DCACHE_WB, ..) => Rule::ScalarStoreWb,
        _ => return,
    };
    if code.has(rule) {
        let cause = Cause::new(rule, None, code.after(id).next());
        code.explain(id, cause);
    }
}
