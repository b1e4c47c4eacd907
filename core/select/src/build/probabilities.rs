//! Guesses how likely each branch is taken.

use wavelens_ir::{self as ir, FloatPredicate, IntPredicate, Opcode, Value};
use wavelens_mir::Probability;
use wavelens_mir::analysis::Loops;

use super::State;

const ORDINARY: u64 = 0xfffff;
/// A loop is taken to run 31 times.
const LOOP_EXIT: u64 = ORDINARY / 31;

pub fn assign(s: &mut State) {
    let ir = s.ir;
    let is_conditional = |&block: &ir::BlockId| matches!(ir.successors(block), [a, b] if a != b);
    let branching: Vec<_> = ir.blocks().filter(is_conditional).collect();
    if branching.is_empty() {
        return;
    }
    let loops = Loops::of(&s.f);
    for block in branching {
        let (from, targets) = (s.machine_block(block), ir.successors(block));
        let Some(branch) = ir.terminator(block).map(|id| &ir[id]) else { continue };
        let weight = |to: ir::BlockId| match loops.innermost(from) {
            _ if leads_nowhere(ir, to) => 0,
            Some(inner) if !loops.contains(inner, s.machine_block(to)) => LOOP_EXIT,
            _ => ORDINARY,
        };
        let estimated = Some((weight(targets[0]), weight(targets[1]))).filter(|(a, b)| a != b);
        let profile = branch.metadata("prof").map(|id| &s.module[id]).and_then(|node| {
            let last = node.operands.len().checked_sub(1)?;
            Some((node.int(last.checked_sub(1)?)?, node.int(last)?)).filter(|(a, b)| a + b > 0)
        });
        let (taken, other) = profile.or(estimated).or_else(|| by_comparison(ir, branch.operand(0))).unwrap_or((1, 1));
        let first = s.machine_block(targets[0]);
        for edge in &mut s.f[from].successors {
            edge.probability = Probability::ratio(if edge.to == first { taken } else { other }, taken + other);
        }
    }
}

fn leads_nowhere(ir: &ir::Function, block: ir::BlockId) -> bool {
    ir.terminator(block).is_some_and(|id| ir[id].op == Opcode::Unreachable)
}

/// Values are seldom equal, zero, negative or NaN.
fn by_comparison(ir: &ir::Function, condition: Value) -> Option<(u64, u64)> {
    use IntPredicate::*;
    let compare = ir.definition(condition)?;
    let likely = match compare.op {
        Opcode::FCmp(FloatPredicate::Ord) => return Some((ORDINARY, 1)),
        Opcode::FCmp(FloatPredicate::Uno) => return Some((1, ORDINARY)),
        Opcode::FCmp(FloatPredicate::Oeq | FloatPredicate::Ueq) => false,
        Opcode::FCmp(FloatPredicate::One | FloatPredicate::Une) => true,
        Opcode::ICmp(predicate @ (Eq | Ne)) if ir.type_of(compare.operand(0)).address_space().is_some() => {
            predicate == Ne
        }
        Opcode::ICmp(predicate) => {
            let masked = ir.definition(compare.operand(0)).filter(|inst| inst.op == Opcode::And);
            if masked.and_then(|inst| inst.operand(1).unsigned()).is_some_and(u64::is_power_of_two) {
                return None;
            }
            match (predicate, compare.operand(1).signed()?) {
                (Eq, 0 | -1) | (Slt, 0 | 1) => false,
                (Ne | Sgt, 0 | -1) => true,
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(if likely { (20, 12) } else { (12, 20) })
}
