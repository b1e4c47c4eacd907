//! Why an instruction is there, as data and in words.

use rustc_hash::FxHashMap;
use wavelens_isa::{Class, Counter, Function, Item, Printer, Reg, Target, Wait, op};

use crate::Rule;

/// The numbers behind a reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    #[default]
    None,
    /// The producer is complete once `count` operations or fewer are outstanding.
    Count { counter: Counter, count: u8, order: Order },
    /// Wait states between producer and consumer, on the shortest path and without the remedy.
    States { needed: u8, found: u8 },
    /// Instructions of the kind that the rule counts between producer and consumer.
    Distance(u8),
    /// What a wait that is too strict could be.
    Enough(Wait),
    /// The wait states that an `s_nop` could lose.
    Spare(u8),
}

/// How a wait's count came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// It is the number of younger operations.
    InOrder,
    /// There are more younger operations than the counter can count.
    Saturated,
    /// It is 0, because a scalar load is in flight.
    Scalar,
    /// It is 0, because operations of several kinds are in flight.
    Mixed,
    /// It is 0, because a flat access is in flight.
    Flat,
    /// It is 0, because the rule asks for everything.
    Drain,
    /// It is 0, and stands before a loop so that no iteration has to wait.
    Hoisted,
}

/// Instructions are named by [`Item::id`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The instruction that this explains: one that was inserted, rewritten or already there.
    pub item: u32,
    pub rule: Rule,
    pub producer: Option<u32>,
    pub consumer: Option<u32>,
    pub reg: Option<Reg>,
    pub measure: Measure,
}

/// Puts the reasons of one function into words.
pub struct Narrator<'a> {
    printer: Printer<'a>,
    items: FxHashMap<u32, &'a Item>,
    line_of: &'a dyn Fn(&Item) -> Option<u32>,
}

impl<'a> Narrator<'a> {
    pub fn new(function: &'a Function, target: &'a Target) -> Narrator<'a> {
        let items = function.items().map(|item| (item.id, item)).collect();
        Narrator { printer: Printer::new(target, function), items, line_of: &|_| None }
    }

    /// Has the producer named with its line.
    pub fn with_lines(self, line_of: &'a dyn Fn(&Item) -> Option<u32>) -> Narrator<'a> {
        Narrator { line_of, ..self }
    }

    pub fn item(&self, id: u32) -> Option<&'a Item> {
        self.items.get(&id).copied()
    }

    /// What happens in this case, then its numbers, in whole sentences. [`Rule::explanation`] has the background.
    pub fn text(&self, reason: &Reason) -> String {
        let mut text = self.trigger(reason);
        if text.split(' ').next().is_some_and(|word| !word.contains('_') && word != "exp" && word != "export") {
            text[..1].make_ascii_uppercase();
        }
        text.push('.');
        if let Some(numbers) = self.numbers(reason) {
            text.extend([" ", &numbers]);
        }
        text
    }

    /// What happens in this case, as a clause.
    pub fn trigger(&self, reason: &Reason) -> String {
        reason.rule.trigger_with(&mut |slot| {
            if slot == 'r' {
                return reason.reg.map(|reg| reg.to_string());
            }
            let item = self.item(if slot == 'p' { reason.producer } else { reason.consumer }?)?;
            let mut name = String::from(item.inst.op.mnemonic(self.printer.target));
            if item.inst.op == op::RETURN_TO_EPILOG {
                return None;
            } else if item.inst.dual.is_some() {
                name = "the VOPD pair".into();
            }
            if let Some(line) = (self.line_of)(item).filter(|_| slot == 'p') {
                name += &format!(" on line {line}");
            }
            Some(name)
        })
    }

    /// The sentence that accounts for a count, a number of wait states, or one step of a sequence.
    pub fn numbers(&self, reason: &Reason) -> Option<String> {
        let plural = |count: u8| if count == 1 { "" } else { "s" };
        Some(match reason.measure {
            Measure::None if matches!(reason.rule, Rule::ExportPrioEnd | Rule::ExportPrioMid) => {
                let inst = &self.item(reason.item)?.inst;
                String::from(match (inst.op, inst.imm(0)) {
                    (op::S_SETPRIO, Some(0)) => "This lowers it to 0.",
                    (op::S_SETPRIO, _) => "This raises it to 2 again.",
                    (op::S_NOP, _) => "This is one of two cycles for the change to take effect.",
                    (op::S_WAITCNT_EXPCNT, _) => "This waits for them to leave.",
                    _ => return None,
                })
            }
            Measure::None => return None,
            Measure::States { needed, found } => {
                let verb = if found == 1 { "lies" } else { "lie" };
                format!("That takes {needed} wait state{}, and {found} {verb} between them.", plural(needed))
            }
            Measure::Enough(wait) if wait.is_none() => "No register needs it.".into(),
            Measure::Enough(wait) => {
                let insts = wait.instructions(self.printer.target);
                format!(
                    "{} is enough.",
                    insts.iter().map(|inst| self.printer.text(inst)).collect::<Vec<_>>().join(" and ")
                )
            }
            Measure::Spare(count) => format!("It has {count} wait state{} to spare.", plural(count)),
            Measure::Distance(count) => {
                let is_trans = reason.rule == Rule::DelayAlu && self.item(reason.producer?)?.inst.op.is(Class::TRANS);
                let (unit, verb) =
                    (if is_trans { "transcendental" } else { "VALU" }, if count == 1 { "lies" } else { "lie" });
                match count {
                    0 => format!("No other {unit} instruction lies between them."),
                    _ => format!("{count} {unit} instruction{} {verb} between them.", plural(count)),
                }
            }
            Measure::Count { counter, count, order } => {
                let name = counter.name(self.printer.target);
                let cause = match order {
                    Order::InOrder if count == 0 => "Nothing younger is sure to be in flight".into(),
                    Order::InOrder => format!("{count} younger operation{} may stay in flight", plural(count)),
                    Order::Saturated => "More operations follow it than the counter can count".into(),
                    Order::Scalar => "Scalar loads return in any order".into(),
                    Order::Mixed => "Operations of several kinds are in flight and return in any order".into(),
                    Order::Flat => "A flat access is in flight and may return out of order".into(),
                    Order::Drain => "Nothing may stay in flight".into(),
                    Order::Hoisted => String::from("The wait stands before the loop to keep it out of every iteration"),
                };
                format!("{cause}, so the count is {name}({count}).")
            }
        })
    }
}
