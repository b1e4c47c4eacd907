//! Replaces each frame object in an instruction by its address, and expands spills.

use wavelens_isa::{Encoding, Feature, Format, Type, op};
use wavelens_mir::{Bank, Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, RegSet, inst};

use super::Bases;
use super::access::{Transfer, fits, may_omit_address};
use crate::live::{mark_dead_results, step_back};
use crate::registers;

struct Site<'a> {
    f: &'a mut Function,
    id: InstId,
    /// The registers that nothing needs just before the instruction.
    free: RegSet,
    is_scc_live: bool,
}

pub fn resolve(f: &mut Function, bases: Option<Bases>) {
    if f.frame.objects.is_empty() {
        return;
    }
    let (liveness, mut usable) = (mark_dead_results(f), registers::allocatable(f));
    usable.remove_all(&registers::callee_saved(&f.target, f.info.convention));
    usable.remove(Phys::RETURN_ADDRESS);
    for block in f.block_list() {
        let mut live = liveness.live_out(f, block);
        for id in f.inst_list(block).into_iter().rev() {
            step_back(f, &f[id], &mut live);
            if f[id].uses.iter().any(|source| source.frame().is_some()) {
                let mut site = Site { f, id, free: usable.clone(), is_scc_live: live.overlaps(Phys::SCC) };
                site.free.remove_all(&live);
                site.f[id].all_defs().filter_map(Operand::phys).for_each(|reg| site.free.remove(reg));
                site.resolve(bases);
            }
        }
    }
}

impl Site<'_> {
    fn take(&mut self, bank: Bank) -> Phys {
        let found = self.free.dwords().find(|reg| reg.bank() == bank);
        let spare = found.unwrap_or_else(|| {
            if bank == Bank::Vgpr {
                self.f.fail("no VGPR is free to hold a stack address", self.f[self.id].span);
            }
            registers::exec_save(self.f).dword(0)
        });
        self.free.remove(spare);
        spare
    }

    fn emit(&mut self, inst: Inst) {
        self.f.insert_before(self.id, inst);
    }

    /// Emits scalar code that may write SCC.
    fn emit_keeping_scc(&mut self, code: Vec<Inst>) {
        let saved =
            (self.is_scc_live && code.iter().any(|inst| inst.writes_reg(Phys::SCC))).then(|| self.take(Bank::Sgpr));
        saved.into_iter().for_each(|saved| self.emit(Inst::copy(saved, Phys::SCC)));
        code.into_iter().for_each(|inst| self.emit(inst));
        saved.into_iter().for_each(|saved| self.emit(Inst::copy(Phys::SCC, saved)));
    }

    fn resolve(&mut self, bases: Option<Bases>) {
        for index in 0..self.f[self.id].uses.len() {
            let Some(slot) = self.f[self.id].uses[index].frame() else { continue };
            let (object, inst) = (self.f.frame[slot], &self.f[self.id]);
            let base = bases.map(|bases| if object.is_fixed { bases.arguments } else { bases.locals });
            let moved = inst.operands().find_map(Operand::phys);
            if let (Opcode::Spill | Opcode::Reload, Some(reg)) = (inst.opcode, moved) {
                let offset = object.offset + inst.modifiers.offset as u32;
                return self.transfer(Transfer { reg, is_store: inst.opcode == Opcode::Spill, slot, offset, base });
            }
            if self.add_in_steps(index, object.offset, base).is_some() {
                return self.f.remove(self.id);
            }
            let inst = &self.f[self.id];
            let address = match inst.format() {
                Format::Mubuf => self.buffer_address(object.offset, base),
                Format::Scratch if index + 1 == inst.uses.iter().filter(|source| !source.is_tied()).count() => {
                    self.scratch_base(object.offset, base)
                }
                _ => self.plain_address(index, object.offset, base),
            };
            self.f[self.id].uses[index].value = address.value;
        }
        let inst = &mut self.f[self.id];
        if let (Some(op::S_ADD_I32), Some(zero), false) =
            (inst.op(), inst.uses.iter().position(|source| source.imm() == Some(0)), self.is_scc_live)
        {
            inst.uses.remove(zero);
            inst.opcode = op::S_MOV_B32.into();
        }
        if inst.is_move() && inst.defs[0].value == inst.uses[0].value {
            self.f.remove(self.id);
        }
    }

    /// Replaces the sum of an address and a VGPR or a constant: the base is added first, and then the offset.
    fn add_in_steps(&mut self, index: usize, mut offset: u32, base: Option<Phys>) -> Option<()> {
        let (sum, target) = (self.f[self.id].clone(), self.f.target);
        let is_sum =
            sum.opcode == op::V_ADD_NC_U32 || (sum.opcode == op::V_ADD_CO_U32 && sum.defs[1].has(OperandFlags::DEAD));
        let is_plain = is_sum && !sum.modifiers.clamp && matches!(sum.encoding, Encoding::Native | Encoding::Vop3);
        let (result, other) = is_plain.then(|| (sum.defs[0], sum.uses[1 - index]))?;
        let mut total = Some(other).filter(|other| other.phys().is_some_and(|reg| reg.bank() == Bank::Vgpr));
        if total.is_none() {
            offset = offset.wrapping_add(other.imm()? as u32);
        }
        let is_short = sum.defs.get(1).is_none_or(|carry| carry.phys() == Some(self.f.vcc()));
        if !(is_short || offset <= 64 || target.has(Feature::Vop3Literal)) {
            return None;
        }
        let add = |a: Operand, b: Operand| Inst { uses: [a.plain(), b.plain()][..].into(), ..sum.clone() };
        if let Some(base) = base {
            let is_scaled = !target.uses_flat_scratch();
            let start =
                if is_scaled { self.in_vgpr(0, Some(base), result.phys().filter(|_| total.is_none())) } else { base };
            total = Some(match total {
                Some(other) => {
                    self.emit(if is_scaled { add(other, start.into()) } else { add(start.into(), other) });
                    result
                }
                None => start.into(),
            });
        }
        let is_vector = |total: Operand| total.phys().is_some_and(|reg| reg.bank() == Bank::Vgpr);
        match total {
            None => self.emit(inst!(op::V_MOV_B32, [result], offset)),
            Some(total) if offset == 0 && total.value == result.value => {}
            Some(total) if offset == 0 => self.emit(Inst::copy(result, total.plain())),
            Some(total) if is_vector(total) && is_short => {
                self.emit(add(offset.into(), total).encoded(Encoding::Native))
            }
            Some(total) if is_vector(total) || offset <= 64 || target.has(Feature::Vop3Literal) => {
                self.emit(add(offset.into(), total).e64())
            }
            Some(total) => {
                self.emit(Inst::copy(result, total));
                self.emit(add(offset.into(), result).encoded(Encoding::Native));
            }
        }
        Some(())
    }

    fn transfer(&mut self, transfer: Transfer) {
        self.f.info.spilled_vgprs += if transfer.is_store { transfer.reg.dwords() } else { 0 };
        self.free.remove(transfer.reg);
        let spare = transfer.needs_spare_sgpr(self.f).then(|| self.take(Bank::Sgpr));
        let relay = (transfer.reg.bank() == Bank::Agpr && !self.f.target.has(Feature::Gfx90aInsts))
            .then(|| self.take(Bank::Vgpr));
        self.emit_keeping_scc(transfer.code(self.f, spare, relay));
        self.f.remove(self.id);
    }

    fn fold_offset(&mut self, offset: u32) -> bool {
        let total = i64::from(offset) + i64::from(self.f[self.id].modifiers.offset);
        let is_legal = fits(&self.f.target, total) || (total < 0 && self.f.target.major() >= 12);
        if is_legal {
            self.f[self.id].modifiers.offset = total as i32;
        }
        is_legal
    }

    fn buffer_address(&mut self, offset: u32, base: Option<Phys>) -> Operand {
        if let (Some(base), Some(scalar)) =
            (base, self.f[self.id].uses.iter_mut().rfind(|source| source.imm().is_some()))
        {
            *scalar = base.into();
        }
        if self.fold_offset(offset) {
            self.f[self.id].modifiers.offen = false;
            return Operand::OFF;
        }
        let spare = self.take(Bank::Vgpr);
        self.emit(inst!(op::V_MOV_B32, [spare], offset));
        spare.into()
    }

    fn scratch_base(&mut self, offset: u32, base: Option<Phys>) -> Operand {
        let can_omit = may_omit_address(&self.f.target) || self.f[self.id].uses[0].reg().is_some();
        if (base.is_some() || can_omit) && self.fold_offset(offset) {
            return base.map_or(Operand::OFF, Operand::from);
        }
        self.in_sgpr(offset, base, None).into()
    }

    fn in_sgpr(&mut self, offset: u32, base: Option<Phys>, into: Option<Phys>) -> Phys {
        let is_scaled = !self.f.target.uses_flat_scratch();
        if let Some(base) = base.filter(|_| offset == 0 && !is_scaled) {
            return base;
        }
        let spare = into.unwrap_or_else(|| self.take(Bank::Sgpr));
        let mut code = vec![match base {
            None => inst!(op::S_MOV_B32, [spare], offset),
            Some(base) if is_scaled => inst!(op::S_LSHR_B32, [spare], base, self.f.target.wave_size().ilog2()),
            Some(base) => inst!(op::S_ADD_I32, [spare], base, offset),
        }];
        code.extend((base.is_some() && is_scaled && offset != 0).then(|| inst!(op::S_ADD_I32, [spare], spare, offset)));
        self.emit_keeping_scc(code);
        spare
    }

    fn in_vgpr(&mut self, offset: u32, base: Option<Phys>, into: Option<Phys>) -> Phys {
        let spare = into.unwrap_or_else(|| self.take(Bank::Vgpr));
        match base {
            None => self.emit(inst!(op::V_MOV_B32, [spare], offset)),
            Some(base)
                if !self.f.target.uses_flat_scratch()
                    && (offset == 0 || self.f.target.has(Feature::AddNoCarryInsts)) =>
            {
                self.emit(inst!(op::V_LSHRREV_B32, [spare], self.f.target.wave_size().ilog2(), base).e64());
                if offset != 0 {
                    self.emit(inst!(op::V_ADD_NC_U32, [spare], offset, spare));
                }
            }
            _ => {
                let scalar = self.in_sgpr(offset, base, None);
                self.emit(inst!(op::V_MOV_B32, [spare], scalar));
            }
        }
        spare
    }

    fn plain_address(&mut self, index: usize, mut offset: u32, base: Option<Phys>) -> Operand {
        let (target, inst) = (self.f.target, &mut self.f[self.id]);

        // A constant addend takes the object's offset.
        if let Some(addend) =
            inst.uses.get(1 - index.min(1)).and_then(Operand::imm).filter(|_| inst.opcode == op::S_ADD_I32)
        {
            inst.uses[1 - index] = (std::mem::take(&mut offset).wrapping_add(addend as u32)).into();
        }
        let inst = &self.f[self.id];
        let others = || inst.uses.iter().enumerate().filter(|&(at, _)| at != index).map(|(_, source)| source);
        let is_literal = |source: &Operand| source.imm().is_some_and(|value| !Type::I32.is_inline(value, &target));
        let bus = others()
            .filter(|source| is_literal(source) || source.phys().is_some_and(|reg| reg.bank() == Bank::Sgpr))
            .count();
        let is_scalar = inst.is(OpClass::SALU)
            || (inst.is_copy() && self.f.operand_class(&inst.defs[0]).is_some_and(|class| class.is_scalar()));
        let is_source = inst.is(OpClass::VALU)
            && (index == 0 || inst.encoding == Encoding::Vop3)
            && !matches!(inst.encoding, Encoding::Dpp | Encoding::Sdwa);
        let takes_sgpr = is_scalar || (is_source && (bus as u32) < target.constant_bus_limit());
        let takes_literal = takes_sgpr
            && !others().any(is_literal)
            && (inst.encoding == Encoding::Native || target.has(Feature::Vop3Literal));
        let result = inst.defs.first().and_then(Operand::phys).filter(|_| inst.is_move());
        match base {
            None if !inst.is_copy() && (takes_literal || ((is_scalar || is_source) && offset <= 64)) => offset.into(),
            _ if is_scalar => self.in_sgpr(offset, base, result).into(),
            Some(_) if takes_sgpr && target.uses_flat_scratch() => self.in_sgpr(offset, base, None).into(),
            _ => self.in_vgpr(offset, base, result).into(),
        }
    }
}
