//! Units: the pieces of machine code that the scheduler orders, joined by temporary registers.

use std::ops::Range;
use wavelens_isa::{Accepts, Target};
use wavelens_mir::{Class, Inst, OpClass, Opcode, Operand, OperandFlags, Reg, VReg};

use crate::dag::{N, V};

/// The register number of the first temporary. Those of the graph's nodes come first.
const FIRST_TEMP: u32 = 1 << 28;

pub fn temp_index(operand: &Operand) -> Option<usize> {
    Some(operand.vreg()?.0.checked_sub(FIRST_TEMP)? as usize)
}

impl From<V<'_>> for Operand {
    fn from(mut v: V) -> Operand {
        while matches!(v.op(), N::Bitcast | N::AssertZext(_) | N::AssertSext(_)) {
            v = v.arg(0);
        }
        VReg(FIRST_TEMP + v.id).into()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// Names a register that is already set; emits nothing.
    Input,
    /// Takes a part of a register.
    Part,
    /// Hands a value to other blocks.
    Export,
    /// A scalar comparison, whose result is SCC.
    SetsScc,
    Terminator,
}

#[derive(Clone, Default)]
pub struct Unit {
    /// Its place among [`Units::insts`].
    pub insts: Range<u32>,
    pub role: Role,
    pub order: u32,
    /// The node that it comes from.
    pub made: u32,
    /// Reads of an epoch have an even phase, and its writes the next.
    pub phase: Option<u32>,
    /// Stays though nothing uses it.
    pub is_kept: bool,
    /// The condition that it reads from SCC.
    pub condition: Option<Operand>,
}

impl Unit {
    pub fn with_role(role: Role) -> Unit {
        Unit { role, ..Unit::default() }
    }

    pub fn places(&self) -> Range<usize> {
        self.insts.start as usize..self.insts.end as usize
    }
}

/// All uses of an export, with its switched-off sources in their places.
fn export_sources(inst: &Inst) -> impl Iterator<Item = &Operand> {
    let is_off = |operand: &Operand| *operand == Operand::OFF;
    let (mut held, placed) = (inst.implicit.iter(), inst.uses.iter().filter(|operand| is_off(operand)).count());
    let named =
        inst.uses.iter().map(move |operand| if is_off(operand) { held.next().unwrap_or(operand) } else { operand });
    named.chain(inst.all_uses().skip(inst.uses.len() + placed))
}

#[derive(Clone, Copy)]
pub struct Temp {
    pub class: Class,
    pub unit: u32,
    pub alias: Option<Reg>,
    pub is_needed: bool,
    /// The earliest user that cares wants it in a VGPR.
    pub wants_vector: bool,
    /// For a scalar that was read from the first lane, the VGPRs that hold it in every lane.
    pub origin: Option<Reg>,
}

const UNSET: Temp =
    Temp { class: Class::S32, unit: 0, alias: None, is_needed: false, wants_vector: false, origin: None };

pub struct Units {
    pub list: Vec<Unit>,
    /// Those of all units. They are large, so they are moved as seldom as can be.
    pub insts: Vec<Inst>,
    pub temps: Vec<Temp>,
    /// How many of the temporaries are names of nodes.
    nodes: usize,
}

impl Units {
    pub fn new(nodes: u32) -> Units {
        let mut temps = Vec::with_capacity(2 * nodes as usize);
        temps.resize(nodes as usize, UNSET);
        Units {
            list: Vec::with_capacity(nodes as usize),
            insts: Vec::with_capacity(nodes as usize),
            temps,
            nodes: nodes as usize,
        }
    }

    /// Shows the temporaries that a unit reads, in order.
    #[inline]
    pub fn each_input(&self, unit: &Unit, mut visit: impl FnMut(usize)) {
        unit.condition.iter().filter_map(temp_index).for_each(&mut visit);
        for inst in self.insts[unit.places()].iter().rev() {
            match inst.is(OpClass::EXPORT) {
                true => export_sources(inst).filter_map(temp_index).for_each(&mut visit),
                false => inst.all_uses().filter_map(temp_index).for_each(&mut visit),
            }
        }
    }

    /// Moves an instruction out, and leaves a blank.
    #[inline]
    pub fn take(&mut self, place: usize) -> Inst {
        std::mem::replace(&mut self.insts[place], Inst::build(Opcode::KeepAlive, &[], &[]))
    }

    pub fn new_temp(&mut self, class: Class) -> Operand {
        self.temps.push(Temp { class, ..UNSET });
        VReg(FIRST_TEMP + self.temps.len() as u32 - 1).into()
    }

    /// Makes a unit of the instructions that were added since the last.
    pub fn close(&mut self, mut unit: Unit, target: &Target) {
        unit.insts = self.list.last().map_or(0, |last| last.insts.end)..self.insts.len() as u32;
        unit.condition.iter().filter_map(temp_index).for_each(|temp| self.temps[temp].is_needed = true);
        for inst in &self.insts[unit.places()] {
            inst.defs.iter().filter_map(temp_index).for_each(|temp| self.temps[temp].unit = self.list.len() as u32);
            for (operand, temp) in inst.implicit.iter().filter_map(|operand| Some((operand, temp_index(operand)?))) {
                self.temps[temp].is_needed |= !operand.has(OperandFlags::DEF);
                self.temps[temp].wants_vector = inst.is(OpClass::EXPORT);
            }
            for (index, operand) in inst.uses.iter().enumerate() {
                let Some(temp) = temp_index(operand) else { continue };
                self.temps[temp].is_needed = true;
                // Only a node that is yet to be covered asks.
                if temp < self.nodes
                    && let Some(wants_vector) = self.wants_vector(inst, index, target)
                {
                    self.temps[temp].wants_vector = wants_vector;
                }
            }
        }
        self.list.push(unit);
    }

    /// `None` if either kind of register will do.
    fn wants_vector(&self, inst: &Inst, index: usize, target: &Target) -> Option<bool> {
        let Some(slot) = inst.slot(index, target) else {
            return Some(match (inst.opcode, inst.defs.first()) {
                (Opcode::RegSequence, Some(def)) => self.temps[temp_index(def)?].class.is_vector(),
                (Opcode::Copy, Some(def)) => def.phys().is_some_and(|reg| reg.class().is_vector()),
                (Opcode::Early(_), _) => return None,
                _ => false,
            });
        };
        let is_source = slot.accepts.contains(Accepts::SGPR | Accepts::VGPR) && !inst.takes_half(&slot, target);
        let commutes = index == 1 && inst.is(OpClass::VALU) && inst.op().is_some_and(|op| op.commuted().is_some());
        (!(is_source || commutes && slot.ty.bits() > 16)).then(|| slot.accepts.contains(Accepts::VGPR))
    }

    /// Lets a shared unit stand as early as its earliest reason.
    pub fn hoist(&mut self, result: Operand, order: u32) {
        if let Some(temp) = temp_index(&result) {
            let unit = &mut self.list[self.temps[temp].unit as usize];
            unit.order = unit.order.min(order);
        }
    }

    /// Replaces each node's name by the temporary that holds its value.
    pub fn resolved(mut self) -> Units {
        let resolve = |operand: &mut Operand| {
            while let Some(alias) = temp_index(operand).and_then(|temp| self.temps[temp].alias) {
                operand.substitute(alias, wavelens_mir::Sub::WHOLE);
            }
        };
        self.list.iter_mut().filter_map(|unit| unit.condition.as_mut()).for_each(resolve);
        self.insts.iter_mut().for_each(|inst| inst.all_uses_mut().for_each(resolve));
        self
    }
}
