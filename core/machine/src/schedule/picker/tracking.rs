//! The register pressure at both ends of a region while it is being ordered.

use super::*;

impl Picker<'_> {
    pub(super) fn track_registers(&mut self, live: &Liveness, bounds: [Slot; 2], indices: &mut Vec<u32>) -> Vec<VReg> {
        let (f, nodes) = (&*self.f, &self.graph.nodes[..self.graph.exit()]);
        let weight_of = |reg: VReg| Pressure::of(f[reg].class, f[reg].class.lanes());
        let mut regs = Vec::with_capacity(2 * nodes.len());
        indices.resize(f.vreg_count(), 0);
        for node in nodes {
            virtual_defs(f, &f[node.inst]).chain(virtual_reads(f, &f[node.inst])).for_each(|(reg, _)| {
                if regs.get(indices[reg.index()] as usize) != Some(&reg) {
                    indices[reg.index()] = regs.len() as u32;
                    regs.push(reg);
                }
            });
        }
        self.all_named = regs.iter().fold(Pressure::default(), |sum, &reg| sum + weight_of(reg));
        let (most, least, block) = (self.all_named, self.thresholds.critical, f.block_of(nodes[0].inst));
        self.tracks_pressure = most.sgprs >= least.sgprs || most.vgprs >= least.vgprs;
        if !self.tracks_pressure && !f.has_edge(block, block) {
            return regs;
        }
        self.tracked.extend(regs.iter().map(|&reg| {
            let (weight, live) = (weight_of(reg), bounds.map(|slot| live[reg].lanes_at(slot)));
            for side in [TOP, BOTTOM].into_iter().filter(|&side| live[side] != 0) {
                self.pressure[side] = self.pressure[side] + weight;
            }
            Tracked { weight, live, readers: SmallVec::new(), writers: SmallVec::new(), live_out: live[BOTTOM] }
        }));
        self.changes = vec![[None; 2]; nodes.len()];
        self.touches.resize_with(nodes.len(), SmallVec::new);
        for (node, touches) in self.touches.iter_mut().enumerate() {
            let (inst, mut step) = (&f[nodes[node].inst], Pressure::default());
            let written = virtual_defs(f, inst).map(|(reg, lanes)| (reg, lanes, 0));
            written.chain(virtual_reads(f, inst).map(|(reg, lanes)| (reg, 0, lanes))).for_each(
                |(reg, writes, reads)| {
                    let index = indices[reg.index()];
                    let tracked = &mut self.tracked[index as usize];
                    if reads != 0 {
                        tracked.readers.push((node, reads))
                    } else {
                        tracked.writers.push((node, writes))
                    }
                    match touches.iter_mut().find(|touch| touch.0 == index) {
                        Some(touch) => *touch = (index, touch.1 | writes, touch.2 | reads),
                        None => {
                            touches.push((index, writes, reads));
                            step = step + tracked.weight;
                        }
                    }
                },
            );
            self.greatest_step = self.greatest_step.max(step);
        }
        regs
    }

    /// The lanes of a register that are live beyond a node if it is placed at this side.
    fn lanes_beyond(&self, node: NodeId, side: usize, (index, writes, reads): (u32, Lanes, Lanes)) -> Lanes {
        let tracked = &self.tracked[index as usize];
        if side == BOTTOM {
            return tracked.live[BOTTOM] & !writes | reads;
        }
        let is_later = |other: NodeId| other != node && self.placed[other] != Some(TOP);
        let mut needed = tracked.live_out;
        let mut writers = tracked.writers.iter().rev().filter(|&&(other, _)| is_later(other)).peekable();
        for &(reader, lanes) in tracked.readers.iter().rev().filter(|&&(other, _)| is_later(other)) {
            while let Some((_, written)) = writers.next_if(|&&(writer, _)| writer >= reader) {
                needed &= !written;
            }
            needed |= lanes;
            if tracked.writers.len() <= 1 && writers.peek().is_none() && needed & (tracked.live[TOP] | writes) != 0 {
                return tracked.live[TOP] | writes;
            }
        }
        writers.for_each(|(_, written)| needed &= !written);
        (tracked.live[TOP] | writes) & needed
    }

    #[inline]
    pub(super) fn pressure_beyond(&mut self, node: NodeId, side: usize) -> Pressure {
        let change = self.changes[node][side].unwrap_or_else(|| self.pressure_change(node, side));
        self.changes[node][side] = Some(change);
        self.pressure[side] + change
    }

    fn pressure_change(&self, node: NodeId, side: usize) -> Pressure {
        self.touches[node].iter().fold(Pressure::default(), |change, &touch| {
            let Tracked { weight, live, .. } = self.tracked[touch.0 as usize];
            match (live[side] != 0, self.lanes_beyond(node, side, touch) != 0) {
                (false, true) => change + weight,
                (true, false) => change - weight,
                _ => change,
            }
        })
    }

    pub(super) fn update_pressure(&mut self, node: NodeId, side: usize) {
        self.pressure[side] = self.pressure_beyond(node, side);
        for &touch in &self.touches[node] {
            let lanes = self.lanes_beyond(node, side, touch);
            let tracked = &mut self.tracked[touch.0 as usize];
            // From the top it also matters which readers are left.
            if std::mem::replace(&mut tracked.live[side], lanes) != lanes || side == TOP {
                tracked.readers.iter().chain(&tracked.writers).for_each(|&(other, _)| self.changes[other][side] = None);
            }
        }
    }
}
