//! Writes scheduled units into a machine block, giving temporaries their registers.

use wavelens_isa::{Accepts, Feature, OperandSpec, Role as Use};
use wavelens_mir::{
    Bank, BlockId, Class, Constraints, Function, Inst, OpClass, Opcode, Operand, Phys, Span, Sub, VReg,
};

use crate::isel::{Role, Units, temp_index};
use crate::{Error, Spans};

struct Emitter<'f> {
    f: &'f mut Function,
    block: BlockId,
    units: Units,
    /// The register of each temporary.
    regs: Vec<Option<VReg>>,
    /// The register in which a temporary leaves the block.
    exported: Vec<Option<VReg>>,
    /// Whether anything reads it other than through SCC.
    is_read: Vec<bool>,
    span: Span,
}

pub fn run(f: &mut Function, block: BlockId, units: Units, order: &[u32], spans: &Spans) -> Result<(), Error> {
    // With room for what the passes that follow add.
    f.reserve(units.insts.len() * 9 / 8 + 16);
    let count = units.temps.len();
    let (regs, exported, is_read) = (vec![None; count], vec![None; count], vec![false; count]);
    let mut e = Emitter { f, block, units, regs, exported, is_read, span: Span::default() };
    let mut repeats = vec![0u32; e.units.list.len()];
    for &id in order {
        let unit = &e.units.list[id as usize];
        repeats[id as usize] += 1;
        let insts = &e.units.insts[unit.places()];
        insts.iter().for_each(|inst| inst.all_uses().filter_map(temp_index).for_each(|temp| e.is_read[temp] = true));
        if unit.role == Role::Export
            && let Some(temp) = temp_index(&insts[0].uses[0])
        {
            e.exported[temp] = e.exported[temp].or(insts[0].result());
        }
    }
    for (position, &id) in order.iter().enumerate() {
        // A constant belongs to the instruction that needs it.
        let source = order[position..].iter().map(|&id| e.units.list[id as usize].order).find(|&order| order != 0);
        e.span = spans.at(source.unwrap_or(1));
        repeats[id as usize] -= 1;
        e.unit(id as usize, repeats[id as usize] > 0).map_err(|message| Error { message, span: e.span })?;
    }
    Ok(())
}

impl Emitter<'_> {
    #[inline]
    fn append(&mut self, inst: Inst) {
        let id = self.f.append(self.block, inst);
        self.f[id].span = self.span;
    }

    fn unit(&mut self, id: usize, comes_again: bool) -> Result<(), String> {
        let unit = &self.units.list[id];
        let (role, condition, places) = (unit.role, unit.condition, unit.places());
        let insts = &self.units.insts[places.clone()];
        if role == Role::Input {
            temp_index(&insts[0].defs[0]).into_iter().for_each(|temp| self.regs[temp] = insts[0].uses[0].vreg());
            return Ok(());
        }
        if let Some(temp) = condition.as_ref().and_then(temp_index) {
            let is_in_scc = self.units.list[self.units.temps[temp].unit as usize].role == Role::SetsScc;
            if let Some(mask) = self.regs[temp].filter(|_| !is_in_scc || self.is_read[temp]) {
                self.append(Inst::copy(Phys::SCC, mask));
            }
        }
        for place in places {
            let mut inst = if comes_again { self.units.insts[place].clone() } else { self.units.take(place) };
            let result = (role == Role::SetsScc).then(|| inst.defs.remove(0));
            self.inst(inst)?;
            let is_wanted = |temp: usize| self.is_read[temp] && self.regs[temp].is_none();
            if let Some(result) = result.filter(|result| temp_index(result).is_some_and(is_wanted)) {
                self.inst(Inst::copy(result, Phys::SCC))?;
            }
        }
        Ok(())
    }

    fn inst(&mut self, mut inst: Inst) -> Result<(), String> {
        if let Some(op) = inst.op().filter(|op| !op.exists(&self.f.target)) {
            return Err(format!("{} has no {} instruction", self.f.target.name(), op.name()));
        }
        if inst.modifiers.gds && !self.f.target.has(Feature::Gds) {
            return Err(format!("{} has no global data share", self.f.target.name()));
        }
        for def in &mut inst.defs {
            if let Some(temp) = temp_index(def) {
                let class = self.units.temps[temp].class;
                let shared =
                    self.exported[temp].filter(|&reg| self.f[reg].class == class && inst.opcode != Opcode::RegSequence);
                let reg = shared.unwrap_or_else(|| self.f.new_vreg(class));
                self.regs[temp] = Some(reg);
                def.substitute(reg.into(), Sub::WHOLE);
            }
        }
        for index in 0..inst.uses.len() {
            let Some(origin) = temp_index(&inst.uses[index]).and_then(|temp| self.units.temps[temp].origin) else {
                continue;
            };
            let is_copied_to_vector =
                inst.is_copy() && self.f.operand_class(&inst.defs[0]).is_some_and(Class::is_vector);
            let needs_vector =
                || inst.slot(index, &self.f.target).is_some_and(|slot| !slot.accepts.contains(Accepts::SGPR));
            if is_copied_to_vector || needs_vector() {
                inst.uses[index].substitute(origin, Sub::WHOLE);
            }
        }
        for operand in inst.all_uses_mut() {
            if let Some(temp) = temp_index(operand) {
                operand.substitute(self.regs[temp].ok_or("a value is used before it is computed")?.into(), Sub::WHOLE);
            }
        }
        if inst.is_copy() && inst.defs[0] == inst.uses[0] {
            return Ok(());
        }
        for index in 0..inst.uses.len() {
            // A shuffle's old value comes first in llc's operand list.
            let index = if inst.encoding == wavelens_isa::Encoding::Dpp { inst.uses.len() - 1 - index } else { index };
            self.fit(&mut inst, index);
        }
        for index in 0..inst.implicit.len() {
            if inst.is(OpClass::EXPORT) {
                inst.implicit[index] = self.copied(inst.implicit[index], Class::V32);
            }
        }
        self.append(inst);
        Ok(())
    }

    /// Copies an operand if its register is not of the kind that the instruction reads.
    fn fit(&mut self, inst: &mut Inst, index: usize) {
        let operand = inst.uses[index];
        let Some(reg) = operand.vreg().filter(|_| !inst.is_copy()) else { return };
        let (class, target) = (self.f[reg].class.part(operand.sub()), self.f.target);
        if inst.opcode == Opcode::RegSequence {
            let part = inst.uses[index + 1].as_sub();
            if class.is_vector() && class.halves != part.count {
                inst.uses[index] = self.copied(operand, Class { halves: part.count, ..Class::V32 });
            }
            return;
        }
        let Some(slot) = inst.slot(index, &target) else { return };
        let takes_half = inst.takes_half(&slot, &target)
            || class == Class::V16 && slot.role == Use::Data && inst.memory.iter().any(|memory| memory.size < 4);
        let halves = if takes_half { 1 } else { class.halves.max(2) };
        let bank = match class.bank {
            // A matrix instruction has one bit for the bank of both its accumulator and its result.
            _ if operand.is_tied() || index == 2 && inst.is(OpClass::MFMA) && !inst.is(OpClass::TIED) => {
                inst.defs.first().and_then(|def| self.f.operand_class(def)).map_or(Bank::Vgpr, |def| def.bank)
            }
            bank => accepted_bank(&slot, bank),
        };
        let wanted = match bank {
            Bank::Sgpr if slot.role == Use::MaskIn && inst.is(OpClass::VALU) => self.f.condition_class(),
            Bank::Sgpr if slot.role == Use::MaskIn || class.bank == Bank::LaneMask => self.f.mask_class(),
            Bank::Sgpr if inst.is(OpClass::SMEM | OpClass::VMEM) && slot.role != Use::ScalarOffset => {
                Class::sgpr(class.dwords()).with(Constraints::NO_M0 | Constraints::NO_EXEC)
            }
            Bank::Sgpr => Class::sgpr(class.dwords()),
            bank => Class { bank, halves, constraints: Constraints::empty() },
        };
        inst.uses[index] = self.copied(operand, wanted);
    }

    fn copied(&mut self, operand: Operand, wanted: Class) -> Operand {
        let Some(reg) = operand.vreg() else { return operand };
        if let Some(common) = self.f[reg].class.common(wanted) {
            self.f[reg].class = common;
            return operand;
        }
        let copy = self.f.new_vreg(wanted);
        self.append(Inst::copy(copy, operand.plain()));
        Operand { flags: operand.flags, ..copy.into() }
    }
}

fn accepted_bank(slot: &OperandSpec, bank: Bank) -> Bank {
    let banks = [(Bank::Vgpr, Accepts::VGPR), (Bank::Sgpr, Accepts::SGPR), (Bank::Agpr, Accepts::AGPR)];
    let mut accepted = banks.into_iter().filter(|&(_, accepts)| slot.accepts.contains(accepts)).map(|(bank, _)| bank);
    let bank = if bank == Bank::LaneMask { Bank::Sgpr } else { bank };
    // Memory instructions can name AGPRs only on some chips, so their data always goes through VGPRs.
    let stays = accepted.clone().any(|other| other == bank) && (bank != Bank::Agpr || slot.role == Use::Src);
    if stays { bank } else { accepted.next().unwrap_or(bank) }
}
