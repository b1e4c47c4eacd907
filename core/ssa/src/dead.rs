//! Removes what nothing reads, and notes whose SCC nothing reads.

use wavelens_mir::analysis::post_order;
use wavelens_mir::{Function, Inst, InstFlags, InstId, Opcode, Operand, Special, VReg};

use crate::graph::{Graph, reads_scc, writes_scc};

pub fn remove(f: &mut Function) {
    let mut uses = vec![0u32; f.vreg_count()];
    for id in f.all_insts() {
        f[id].all_uses().filter_map(Operand::vreg).for_each(|reg| uses[reg.index()] += 1);
    }
    let (order, mut goes_on) = (post_order(f), true);
    while std::mem::take(&mut goes_on) {
        for &block in &order {
            let (mut next, mut is_scc_live) = (f.last(block), false);
            while let Some(id) = next {
                next = f.previous(id);
                let inst = &mut f[id];
                if is_dead(inst, &uses, is_scc_live) {
                    inst.all_uses().filter_map(Operand::vreg).for_each(|reg| uses[reg.index()] -= 1);
                    goes_on |= inst.opcode == Opcode::Phi;
                    f.remove(id);
                    continue;
                }
                if writes_scc(inst) {
                    inst.flags.set(InstFlags::DEAD_SCC, !std::mem::take(&mut is_scc_live));
                }
                is_scc_live |= reads_scc(inst);
            }
        }
    }
}

fn is_dead(inst: &Inst, uses: &[u32], is_scc_live: bool) -> bool {
    let is_unread = |def: &Operand| def.vreg().is_some_and(|reg| uses[reg.index()] == 0);
    inst.all_defs().all(is_unread)
        && (inst.writes().is_empty() || inst.writes() == Special::SCC && !is_scc_live)
        && inst.is_removable()
}

/// The most phis that are followed round a cycle.
const MAX_CYCLE: usize = 16;

/// Removes cycles of phis that carry one value, or that only feed each other.
pub fn remove_phi_cycles(f: &mut Function) {
    let phis: Vec<InstId> = f.blocks().flat_map(|block| f.phis(block)).collect();
    if phis.is_empty() {
        return;
    }
    let g = &mut Graph::new(f);
    for phi in phis {
        let Some(result) = g[phi].result().filter(|_| !g.is_removed(phi)) else { continue };
        if let Some(value) = single_value(g, phi).filter(|&value| g[value].class.common(g[result].class).is_some()) {
            g.remove(phi);
            g.replace_uses(result, value.into());
        } else if let Some(cycle) = unread_cycle(g, phi) {
            cycle.into_iter().for_each(|id| g.remove(id));
        }
    }
}

fn single_value(g: &Graph, phi: InstId) -> Option<VReg> {
    let (mut cycle, mut value, mut done) = (vec![phi], None, 0);
    while let Some(&member) = cycle.get(done) {
        done += 1;
        for (input, _) in g[member].phi_inputs() {
            let copied = g
                .source(&input)
                .filter(|def| def.is_copy() && def.uses[0].sub().is_whole())
                .and_then(|def| def.uses[0].vreg());
            let reg = copied.or(input.vreg()).filter(|_| input.sub().is_whole() && cycle.len() < MAX_CYCLE)?;
            match g.def(reg)? {
                def if g[def].opcode != Opcode::Phi => (*value.get_or_insert(reg) == reg).then_some(())?,
                def if !cycle.contains(&def) => cycle.push(def),
                _ => {}
            }
        }
    }
    value
}

fn unread_cycle(g: &Graph, phi: InstId) -> Option<Vec<InstId>> {
    let (mut cycle, mut done) = (vec![phi], 0);
    while let Some(&member) = cycle.get(done) {
        done += 1;
        for user in g.each_user(g[member].result()?) {
            if g[user].opcode != Opcode::Phi || cycle.len() == MAX_CYCLE {
                return None;
            }
            cycle.extend(Some(user).filter(|user| !cycle.contains(user)));
        }
    }
    Some(cycle)
}
