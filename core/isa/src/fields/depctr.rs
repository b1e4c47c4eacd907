//! The operand of `s_waitcnt_depctr`, which GFX12 calls `s_wait_alu`.

use crate::{Feature, Inst, Target, op};

/// A counter of ALU operations in flight, in the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepField {
    HoldCnt,
    SaSdst,
    VaVdst,
    VaSdst,
    VaSsrc,
    VaVcc,
    VmVsrc,
}

impl DepField {
    const ALL: [DepField; 7] =
        [Self::HoldCnt, Self::SaSdst, Self::VaVdst, Self::VaSdst, Self::VaSsrc, Self::VaVcc, Self::VmVsrc];

    pub fn all(target: &Target) -> impl Iterator<Item = DepField> + Clone + use<> {
        Self::ALL.into_iter().skip(usize::from(!target.has(Feature::Gfx103Insts)))
    }

    pub fn name(self) -> &'static str {
        ["hold_cnt", "sa_sdst", "va_vdst", "va_sdst", "va_ssrc", "va_vcc", "vm_vsrc"][self as usize]
    }

    fn shift(self) -> u16 {
        [7, 0, 12, 9, 8, 1, 2][self as usize]
    }

    /// The value that waits for nothing.
    pub fn max(self) -> u16 {
        [1, 1, 15, 7, 1, 1, 7][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Depctr(pub u16);

impl Depctr {
    /// Waits for nothing.
    pub fn none(target: &Target) -> Depctr {
        Depctr(DepField::all(target).map(|field| field.max() << field.shift()).sum())
    }

    pub fn of(inst: &Inst) -> Option<Depctr> {
        if inst.op == op::S_WAITCNT_DEPCTR { inst.imm(0).map(|bits| Depctr(bits as u16)) } else { None }
    }

    pub fn get(self, field: DepField) -> u16 {
        self.0 >> field.shift() & field.max()
    }

    pub fn with(self, field: DepField, count: u16) -> Depctr {
        Depctr(self.0 & !(field.max() << field.shift()) | (count & field.max()) << field.shift())
    }

    /// The stricter count of the two, field by field.
    pub fn and(self, other: Depctr) -> Depctr {
        DepField::ALL.into_iter().fold(self, |both, field| both.with(field, self.get(field).min(other.get(field))))
    }

    pub fn inst(self) -> Inst {
        Inst::with_imm(op::S_WAITCNT_DEPCTR, self.0.into())
    }
}
