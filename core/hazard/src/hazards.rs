//! One walk over the function for the wait-state rules, the pattern rules and export priority.

use wavelens_isa::{Inst, Item, Target, op};

use crate::code::{Code, Mode};
use crate::node::{Id, Node};
use crate::{Family, Options, Rule, mask, patterns, priority, states};

pub fn run(code: &mut Code) {
    let exposed = if code.has(Rule::MaskWrite) { mask::exposed_writes(code) } else { Vec::new() };
    let (has_patterns, has_priority) = (code.rules.has_any(Family::Pattern), priority::applies(code));
    let reach = if code.mode == Mode::Explain { 0 } else { states::reach(code) };
    code.each(&mut |code, id| {
        // llc counts wait states before it inserts other remedies, which would have served as some.
        let early = code.follows_llc().then(|| states::shortfall(code, id, reach));
        if has_patterns {
            patterns::fix(code, id);
        }
        if exposed.get(id) == Some(&true) {
            mask::fix(code, id);
        }
        if has_priority {
            priority::fix(code, id);
        }
        if let Some((states, cause)) = early.unwrap_or_else(|| states::shortfall(code, id, reach)) {
            states::pad(code, id, states, cause);
        }
    });
}

/// Gives an instruction that was inserted behind the walk the wait states that it needs.
pub fn pad(code: &mut Code, id: Id) {
    if let Some((states, cause)) = states::shortfall(code, id, states::reach(code)) {
        states::pad(code, id, states, cause);
    }
}

/// The last few instructions that a scheduler has issued, so that it can fill hazard windows with useful work.
pub struct Recent {
    code: Code,
    reach: u32,
}

impl Recent {
    pub fn new(target: &Target) -> Recent {
        let mut code = Code::empty(1, target, Options::default(), Mode::Compile);
        code.schedules = true;
        Recent { reach: states::reach(&code), code }
    }

    /// Whether the target has any wait-state rule. If not, nothing ever blocks.
    pub fn matters(&self) -> bool {
        self.reach > 0
    }

    pub fn issue(&mut self, inst: &Inst) {
        if self.matters() {
            let id = self.push(inst);
            self.code.classes |= self.code[id].class;
            self.reach = states::reach(&self.code);
        }
    }

    /// A cycle passes in which nothing is issued.
    pub fn stall(&mut self) {
        self.issue(&Inst::with_imm(op::S_NOP, 0));
    }

    /// Whether the instruction would need an `s_nop` if it came next.
    pub fn blocks(&mut self, inst: &Inst) -> bool {
        self.matters() && {
            let id = self.push(inst);
            let blocks = states::shortfall(&self.code, id, self.reach).is_some();
            self.code.remove(id);
            self.code.nodes.pop();
            blocks
        }
    }

    fn push(&mut self, inst: &Inst) -> Id {
        self.code.link(0, Node::new(Item::new(inst.clone(), 0), &self.code.target))
    }
}
