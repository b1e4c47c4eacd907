//! Ways to be rid of a copy whose sides cannot be merged as virtual registers.

use super::*;

impl Coalescer<'_> {
    /// Repeats a cheap definition in place of a copy of its result.
    pub(super) fn rematerialise(&mut self, copy: InstId) -> bool {
        let (result, source) = (self.f[copy].defs[0], self.f[copy].uses[0]);
        let Some(from) = source.vreg().filter(|_| result.sub().is_whole() || result.is_undef()) else { return false };
        let Some(def) = self.reaching_def(from, Lanes::MAX, copy) else { return false };
        let original = &self.f[def];
        let is_cheap = original.is_move_immediate() || original.opcode == Opcode::ImplicitDef;
        if !is_cheap
            || original.defs[0].sub() != source.sub()
            || !(source.sub().is_whole() || original.defs[0].is_undef())
        {
            return false;
        }
        let repeated = Inst { defs: SmallVec::from_slice(&[result]), ..original.clone() };
        self.f[copy] = repeated;
        self.live.forget(from, copy);
        if self.live.insts[from.index()].len() < CROWDED {
            self.live.invalidate(from);
            self.drop_if_dead(def);
        }
        true
    }

    pub(super) fn settle_physical(&mut self, copy: InstId, reg: VReg, phys: Phys) -> bool {
        let is_read = self.f[copy].result().is_some();
        let operand = if is_read { self.f[copy].defs[0] } else { self.f[copy].uses[0] };
        let class = self.f[reg].class.part(operand.sub());
        if !(registers::class_contains(&self.f.target, class, phys)
            || (phys == Phys::SCRATCH_RSRC && class.is_scalar()))
        {
            return true;
        }
        if is_read && self.drop_if_dead(copy) {
            return true;
        }
        // The high half of an aperture can be read only as part of the pair.
        let is_aperture = (Phys::SHARED_BASE.unit..Phys::SCC.unit).contains(&phys.unit);
        let is_reserved = !self.allocatable.overlaps(phys) && operand.sub().is_whole() && !is_aperture;
        if let Some(def) = is_reserved.then(|| self.only_def(reg)).flatten()
            && self.can_live_in(reg, phys, def, copy)
        {
            for id in std::mem::take(&mut self.live.insts[reg.index()]) {
                for operand in self.f[id].operands_mut().filter(|operand| operand.vreg() == Some(reg)) {
                    operand.value = Value::Reg(phys.part(operand.sub()).into(), Sub::WHOLE);
                }
            }
            self.f.remove(copy);
            return true;
        }
        is_read || self.rematerialise(copy)
    }

    /// Whether a register that the allocator never hands out can stand for a virtual one throughout.
    fn can_live_in(&mut self, reg: VReg, phys: Phys, def: InstId, copy: InstId) -> bool {
        self.live.interval(self.f, reg);
        let (f, live) = (&*self.f, &*self.live);
        let is_written = def != copy;
        if is_written && (live.only_reader(f, reg).is_none() || !live.is_local(reg)) {
            return false;
        }
        let clobbers = |id: InstId| matches!(f[id].opcode, Opcode::Call(_)) && phys == Phys::M0;
        let mut within = live[reg].segments.iter().flat_map(|segment| live.slots.insts_in(segment.start..segment.end));
        !within.any(|id| {
            !f.is_removed(id)
                && (f[id].writes_reg(phys) || clobbers(id) || (is_written && id != def && f[id].reads_reg(phys)))
        })
    }
}
