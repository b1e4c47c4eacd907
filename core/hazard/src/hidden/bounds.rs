//! Bounds on the 32-bit values in registers, as far as the arithmetic of addresses and indices gives them.

use rustc_hash::FxHashMap;
use wavelens_isa::{Class, Counter, Encoding, Half, Inst, Operand, Reg, Role, Wait, op};

use crate::code::Code;
use crate::node::{Id, Node};

/// A constant, `low`, and something that is added to it. `high` is `u32::MAX` where the sum may wrap round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub low: u32,
    pub high: u32,
}

impl Bounds {
    const ANY: Bounds = Bounds { low: 0, high: u32::MAX };

    pub const fn exactly(value: u32) -> Bounds {
        Bounds { low: value, high: value }
    }

    pub fn exact(self) -> Option<u32> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn plus(self, other: Bounds) -> Option<Bounds> {
        match (self.exact(), other.exact()) {
            (Some(a), Some(b)) => Some(Bounds::exactly(a.wrapping_add(b))),
            _ => Some(Bounds { low: self.low.checked_add(other.low)?, high: self.high.saturating_add(other.high) }),
        }
    }
}

type Known = Option<Bounds>;

fn sum(a: Known, b: Known) -> Known {
    a?.plus(b?)
}

/// A multiple of anything is an offset into an array.
fn product(a: Known, b: Known) -> Known {
    let (value, factor) = b.and_then(Bounds::exact).map(|b| (a, b)).or_else(|| Some((b, a?.exact()?)))?;
    let Bounds { low, high } = value.unwrap_or(Bounds::ANY);
    Some(Bounds { low: low.checked_mul(factor)?, high: high.saturating_mul(factor) })
}

fn shifted(value: Known, by: Known) -> Known {
    product(value, Some(Bounds::exactly(1 << (by?.exact()? & 31))))
}

fn shifted_right(value: Known, by: Known) -> Known {
    let (value, by) = (value.filter(|value| value.high < u32::MAX).unwrap_or(Bounds::ANY), by?.exact()? & 31);
    Some(Bounds { low: value.low >> by, high: value.high >> by })
}

fn masked(a: Known, b: Known) -> Known {
    let [a, b] = [a, b].map(|value| value.unwrap_or(Bounds::ANY));
    let exact = a.exact().zip(b.exact()).map(|(a, b)| Bounds::exactly(a & b));
    exact.or(Some(Bounds { low: 0, high: a.high.min(b.high) }))
}

/// It lies between the larger operand and the sum.
fn merged(a: Known, b: Known) -> Known {
    let (a, b) = (a?, b?);
    let exact = a.exact().zip(b.exact()).map(|(a, b)| Bounds::exactly(a | b));
    exact.or(Some(Bounds { low: a.low.max(b.low), high: a.high.saturating_add(b.high) }))
}

/// How far the code has come with its first load into LDS, on the path where it has come least far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Filling {
    NotBegun,
    /// With the number of younger loads.
    InFlight(u8),
    /// A wait in the code has ended it.
    Done,
}

/// What holds before an instruction.
#[derive(Clone, PartialEq)]
pub struct Facts {
    /// By register unit, each with whether it was written while some lanes may have been off.
    values: FxHashMap<usize, (Bounds, bool)>,
    exec_has_changed: bool,
    /// The operands that `s_set_gpr_idx_on` makes relative: a bit for each of three sources, then the result.
    pub relative: u8,
    pub filling: Filling,
}

impl Facts {
    fn nothing() -> Facts {
        Facts { values: FxHashMap::default(), exec_has_changed: false, relative: 0, filling: Filling::NotBegun }
    }

    pub fn of(&self, reg: Reg) -> Known {
        self.values.get(&reg.units().start).filter(|_| reg.width == 1 && reg.half == Half::Whole).map(|known| known.0)
    }

    fn operand(&self, operand: &Operand) -> Known {
        let constant = operand.imm().map(|imm| Bounds::exactly(imm as u32));
        constant.or_else(|| self.of(operand.reg()?)).filter(|_| operand.modifiers.is_empty())
    }

    fn result(&self, inst: &Inst) -> Known {
        let mut sources = inst.typed_operands().filter(|(_, spec)| spec.role == Role::Src);
        let [a, b, c] = [(); 3].map(|()| self.operand(sources.next()?.0));
        let short = || Some(Bounds::exactly(inst.imm(1)? as i16 as u32));
        let fits_24_bits = |value: Known| value.filter(|value| value.high < 1 << 24).or(Some(Bounds::ANY));
        match inst.op {
            op::S_MOV_B32 | op::V_MOV_B32 | op::V_READFIRSTLANE_B32 => a,
            op::S_MOVK_I32 => short(),
            op::S_ADDK_I32 => sum(self.of(inst.reg(0)?), short()),
            op::S_ADD_I32 | op::S_ADD_U32 | op::V_ADD_NC_U32 | op::V_ADD_CO_U32 => sum(a, b),
            op::V_ADD3_U32 => sum(sum(a, b), c),
            op::S_OR_B32 | op::V_OR_B32 => merged(a, b),
            op::V_OR3_B32 => merged(merged(a, b), c),
            op::S_AND_B32 | op::V_AND_B32 => masked(a, b),
            op::V_AND_OR_B32 => merged(masked(a, b), c),
            op::S_LSHL_B32 => shifted(a, b),
            op::V_LSHLREV_B32 => shifted(b, a),
            op::S_LSHR_B32 => shifted_right(a, b),
            op::V_LSHRREV_B32 => shifted_right(b, a),
            op::V_LSHL_ADD_U32 => sum(shifted(a, b), c),
            op::V_LSHL_OR_B32 => merged(shifted(a, b), c),
            op::V_ADD_LSHL_U32 => shifted(sum(a, b), c),
            op::S_MUL_I32 | op::V_MUL_LO_U32 => product(a, b),
            op::V_MUL_U32_U24 => product(fits_24_bits(a), fits_24_bits(b)),
            op::V_MAD_U32_U24 => sum(product(fits_24_bits(a), fits_24_bits(b)), c),
            op::V_BFE_U32 => Some(Bounds { low: 0, high: (1 << (c?.exact()? & 31)) - 1 }),
            op::V_MBCNT_LO_U32_B32 => sum(Some(Bounds { low: 0, high: 32 }), b),
            op::V_MBCNT_HI_U32_B32 => sum(Some(Bounds { low: 0, high: 31 }), b),
            op::S_SET_GPR_IDX_ON | op::S_SET_GPR_IDX_IDX => masked(a, Some(Bounds::exactly(255))),
            _ => None,
        }
    }

    fn step(&mut self, code: &Code, id: Id) {
        let (node, inst) = (&code[id], code[id].inst());
        let is_plain = matches!(inst.encoding, Encoding::Native | Encoding::Vop3) && !inst.modifiers.clamp;
        let is_relative = super::indexed::is_relative(node) || self.relative != 0 && node.is(Class::VALU);
        let result = if is_plain && !is_relative { self.result(inst) } else { None };
        if code.is_call(id) || is_relative {
            self.values.retain(|&unit, _| unit == Reg::M0.units().start && !code.is_call(id));
        }
        if node.writes_reg(Reg::EXEC) {
            // Lanes that come back on have older values.
            self.values.retain(|_, (_, is_partial)| !*is_partial);
            self.exec_has_changed = true;
        }
        node.writes().flat_map(|write| write.reg.units()).for_each(|unit| _ = self.values.remove(&unit));
        let sets_index = matches!(inst.op, op::S_SET_GPR_IDX_ON | op::S_SET_GPR_IDX_IDX);
        if let Some((result, reg)) = result.zip(if sets_index { Some(Reg::M0) } else { inst.reg(0) }) {
            self.values.insert(reg.units().start, (result, reg.is_vector() && self.exec_has_changed));
        }
        if let Some(mode) = inst.operand(Role::GprIndexMode) {
            self.relative = mode.imm().unwrap_or(0) as u8 & 15;
        } else if inst.op == op::S_SET_GPR_IDX_OFF {
            self.relative = 0;
        }
        self.follow_filling(code, node);
    }

    fn follow_filling(&mut self, code: &Code, node: &Node) {
        let wait = || Wait::of(node.inst(), &code.target).map_or(Wait::ANY, |wait| wait[Counter::Load]);
        self.filling = match self.filling {
            Filling::NotBegun if super::lds::fills(node) => Filling::InFlight(0),
            Filling::InFlight(younger) if node.is(Class::WAIT) && wait() <= younger => Filling::Done,
            Filling::InFlight(younger) if node.is(Class::VMEM) && node.is(Class::LOAD) => {
                Filling::InFlight((younger + 1).min(64))
            }
            other => other,
        };
    }

    /// Takes in what another path brings, and says whether less is known for it.
    fn merge(&mut self, other: &Facts) -> bool {
        let before = self.clone();
        self.values.retain(|unit, (ours, is_partial)| {
            let Some(&(theirs, is_also_partial)) = other.values.get(unit) else { return false };
            *is_partial |= is_also_partial;
            ours.high = if theirs.high > ours.high { u32::MAX } else { ours.high };
            theirs.low == ours.low
        });
        self.exec_has_changed |= other.exec_has_changed;
        self.relative |= other.relative;
        self.filling = self.filling.min(other.filling);
        *self != before
    }
}

/// Shows every instruction with what holds before it.
pub fn each(code: &Code, visit: &mut dyn FnMut(Id, &Facts)) {
    let mut incoming: Vec<Option<Facts>> = vec![None; code.blocks.len()];
    let (order, mut is_dirty) = (code.reverse_postorder(), vec![true; code.blocks.len()]);
    while is_dirty.contains(&true) {
        for &block in &order {
            if !std::mem::take(&mut is_dirty[block]) {
                continue;
            }
            let mut facts = incoming[block].get_or_insert_with(Facts::nothing).clone();
            code.after(block).for_each(|id| facts.step(code, id));
            for &next in &code.blocks[block].successors {
                is_dirty[next] |= match &mut incoming[next] {
                    Some(known) => known.merge(&facts),
                    unknown => unknown.replace(facts.clone()).is_none(),
                };
            }
        }
    }
    for (block, mut facts) in incoming.into_iter().flatten().enumerate() {
        for id in code.after(block) {
            visit(id, &facts);
            facts.step(code, id);
        }
    }
}
