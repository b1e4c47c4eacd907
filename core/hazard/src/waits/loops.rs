//! llc's choice to wait before a loop for values that the loop reads, so that no iteration has to.

use rustc_hash::FxHashSet;
use wavelens_isa::{Class, Counter, Feature, Wait, op};

use super::issue::counts_as_vmem;
use super::state::State;
use crate::code::{Cause, Code};
use crate::sort::sort_by_rank;
use crate::units::Units;
use crate::{Measure, Order, Rule};

/// The blocks of the loop that only `preheader` enters, in reverse postorder. `ranks` gives that order.
fn loop_after(code: &Code, preheader: usize, ranks: &[usize]) -> Option<Vec<usize>> {
    let [header] = code.blocks[preheader].successors[..] else { return None };
    let sources = |block: usize| code.blocks[block].predecessors.iter().map(|edge| edge.from);
    let mut waiting: Vec<usize> = sources(header).filter(|&from| from != preheader).collect();
    if waiting.is_empty() || ranks[preheader] >= ranks[header] {
        return None;
    }
    let (mut body, mut seen) = (vec![header], FxHashSet::default());
    while let Some(block) = waiting.pop() {
        if ranks[block] < ranks[header] {
            return None;
        }
        if block != header && seen.insert(block as u32) {
            body.push(block);
            waiting.extend(sources(block));
        }
    }
    sort_by_rank(&mut body, |&block| ranks[block] as u32);
    Some(body)
}

/// The counters to drain at the end of this block, each with the first read in the loop that would need it.
pub fn hoisted(code: &Code, preheader: usize, state: &State, ranks: &[usize]) -> Vec<(Wait, Cause)> {
    let Some(body) = state.holds_registers().then(|| loop_after(code, preheader, ranks)).flatten() else {
        return Vec::new();
    };
    let (mut read, mut loaded, mut loaded_from_lds) = <(Units, Units, Units)>::default();
    let (mut loads, mut stores, mut reads_own_load) = (false, false, false);
    let mut lds_prevents = code.target.major() < 12;
    let (mut vmem_read, mut lds_read) = (None, None);
    for block in body {
        let mut stores_to_lds = false;
        for id in code.ids(block) {
            let node = &code[id];
            let is_vmem = counts_as_vmem(code, node);
            loads |= is_vmem && node.is(Class::LOAD);
            stores |= is_vmem && node.is(Class::STORE);
            stores_to_lds = node.op != op::S_BARRIER && (stores_to_lds || node.is(Class::DS) && node.is(Class::STORE));
            for source in node.reads().filter(|source| source.reg.is_vector()) {
                reads_own_load |= loaded.meets(source.reg);
                lds_prevents |= loaded_from_lds.meets(source.reg);
                read.add(source.reg);
                let holders = state.holders(source.reg.units());
                let cause = |rule, counters: &[Counter]| {
                    let entry = holders.iter().find(|entry| counters.contains(&entry.counter))?;
                    let measure = Measure::Count { counter: entry.counter, count: 0, order: Order::Hoisted };
                    Some(Cause::new(rule, entry.producer, id).on(source.reg).measuring(measure))
                };
                match cause(Rule::VmemUse, &[Counter::Load, Counter::Sample, Counter::Bvh]) {
                    Some(cause) => vmem_read = vmem_read.or(Some(cause)),
                    None => lds_read = lds_read.or(cause(Rule::LdsUse, &[Counter::Ds])),
                }
            }
            for result in node.writes().filter(|_| node.is(Class::LOAD)) {
                if is_vmem {
                    reads_own_load |= read.meets(result.reg);
                    loaded.add(result.reg);
                } else if node.is(Class::DS) && !node.is(Class::STORE) {
                    loaded_from_lds.add(result.reg);
                }
            }
        }
        lds_prevents |= stores_to_lds;
    }
    let pays =
        if loads { code.target.has(Feature::VmemWriteVgprInOrder) } else { stores && !code.target.has(Feature::Vscnt) };
    let vmem = Wait::on(Counter::Load, 0).with(Counter::Sample, 0).with(Counter::Bvh, 0);
    let vmem = vmem_read.filter(|_| pays && !reads_own_load).map(|cause| (vmem, cause));
    vmem.into_iter().chain(lds_read.filter(|_| !lds_prevents).map(|cause| (Wait::on(Counter::Ds, 0), cause))).collect()
}

/// Whether every way from one block out of the function leads through another. It gives up, with no, on a long search.
pub fn always_reaches(code: &Code, from: usize, through: usize) -> bool {
    let (mut seen, mut next) = (vec![through, from], 1);
    while let Some(&block) = seen.get(next).filter(|_| from != through) {
        let successors = &code.blocks[block].successors;
        if successors.is_empty() || seen.len() > 128 {
            return false;
        }
        for &successor in successors {
            if !seen.contains(&successor) {
                seen.push(successor);
            }
        }
        next += 1;
    }
    true
}
