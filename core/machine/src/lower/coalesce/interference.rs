//! Whether two registers can be one, and which instructions go if they are.

use super::*;

impl Coalescer<'_> {
    /// Looks at each def of one side at which the other is live. `None` means that they interfere.
    pub(super) fn plan(&self, a: Side, b: Side) -> Option<Merge> {
        let (f, live) = (&*self.f, &*self.live);
        let is_smaller = live.insts[a.reg.index()].len() < live.insts[b.reg.index()].len();
        let (small, large) = if is_smaller { (a, b) } else { (b, a) };
        let mut merge = Merge::default();
        for &id in &live.insts[small.reg.index()] {
            self.plan_def(id, small, large, &mut merge)?;
        }
        for segment in &live[small.reg].segments {
            // One slot more at the end, for an early-clobber def at a last use and for the copy that ends the segment.
            for &id in live.insts_within(large.reg, segment.start..segment.end + 1) {
                self.plan_def(id, large, small, &mut merge)?;
            }
        }
        merge.shrinks |= merge.erased.iter().any(|&id| !f[id].is_copy());
        Some(merge)
    }

    fn plan_def(&self, id: InstId, ours: Side, theirs: Side, merge: &mut Merge) -> Option<()> {
        let (f, live, inst) = (&*self.f, &*self.live, &self.f[id]);
        let (touch, slot) = (Touch::of(f, inst, ours.reg), live.slots.of(id));
        if touch.writes == 0 || merge.defs.last() == Some(&id) && merge.erased.last() == Some(&id) {
            return Some(());
        }
        merge.defs.push(id);
        let written = touch.writes << ours.offset;
        let their_lanes = |slot| live[theirs.reg].lanes_at(slot) << theirs.offset;
        let source = inst.uses.first().filter(|source| inst.is_copy() && source.vreg() == Some(theirs.reg));
        if source.is_some_and(|source| source.sub().lanes(f[theirs.reg].class) << theirs.offset == written) {
            merge.shrinks |=
                touch.writes & !live[ours.reg].lanes_at(slot + DEAD) != 0 || written & !their_lanes(slot) != 0;
            merge.erased.push(id);
            return Some(());
        }
        let clash = written & (their_lanes(slot + touch.write_offset()) | their_lanes(slot + WRITE));
        if inst.opcode == Opcode::ImplicitDef && clash | their_lanes(slot + WRITE) != 0 {
            merge.erased.push(id);
            return Some(());
        }
        if clash == 0 {
            return Some(());
        }
        let their_def =
            self.reaching_def(theirs.reg, clash >> theirs.offset, id).filter(|_| !inst.writes_reg(theirs.reg));
        let is_full = |side: Side| side.offset == 0 && f[side.reg].class.halves == f[ours.reg].class.halves;
        if is_full(ours) && is_full(theirs) && their_def.is_some_and(|def| self.origin(def) == self.origin(id)) {
            merge.erased.push(id);
            merge.shrinks = true;
        } else {
            let is_undefined =
                |def: &InstId| f[*def].opcode == Opcode::ImplicitDef && f.block_of(*def) == f.block_of(id);
            their_def.filter(is_undefined)?;
            merge.shrinks = true;
        }
        Some(())
    }

    /// The instruction whose value this one passes on through copies of whole registers.
    fn origin(&self, mut id: InstId) -> InstId {
        for _ in 0..CROWDED {
            let inst = &self.f[id];
            let is_whole = inst.is_copy() && inst.defs[0].sub().is_whole() && inst.uses[0].sub().is_whole();
            let source = inst.uses.first().filter(|_| is_whole).and_then(Operand::vreg);
            let def = source.and_then(|reg| self.reaching_def(reg, Lanes::MAX, id));
            match def.filter(|&def| self.f[def].all_defs().count() == 1 && self.f[def].defs[0].sub().is_whole()) {
                Some(def) => id = def,
                None => break,
            }
        }
        id
    }
}
