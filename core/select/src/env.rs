//! What the target and the function's attributes allow.

use std::cell::RefCell;

use wavelens_isa::{Feature, Op, Target};
use wavelens_mir::{Class, Constraints, Phys};
use wavelens_prepare::{Denormals, Prepared, Settings};

use crate::Options;
use crate::dag::{F16, F32, F64, I32, I64, Known, Ty, low_bits};

pub struct Env {
    pub target: Target,
    pub options: Options,
    pub settings: Settings,
    pub generation: u8,
    pub has16: bool,
    /// 16-bit values live in register halves.
    pub true16: bool,
    pub packed: bool,
    pub salu_float: bool,
    pub no_nans: bool,
    pub no_signed_zeros: bool,
    pub is_entry: bool,
    pub is_graphics: bool,
    /// Before GFX9, a flat access that may reach scratch memory moves one dword at a time.
    pub splits_flat_accesses: bool,
    pub gds_size: u32,
    /// The upper half of the addresses in the 32-bit constant space.
    pub high_address_bits: u32,
    /// The alignment of each frame object.
    pub frame_aligns: RefCell<Vec<u32>>,
}

impl Env {
    pub fn new(prepared: &Prepared, target: &Target, options: Options) -> Env {
        let function = &prepared.function;
        let is_set = |name| function.attributes.text(name) == Some("true");
        Env {
            target: *target,
            options,
            settings: prepared.settings.clone(),
            generation: target.major(),
            has16: target.has(Feature::Insts16Bit),
            true16: target.has(Feature::RealTrue16),
            packed: target.has(Feature::Vop3p),
            salu_float: target.has(Feature::SaluFloat),
            no_nans: is_set("no-nans-fp-math"),
            no_signed_zeros: is_set("no-signed-zeros-fp-math"),
            is_entry: function.convention.is_entry(),
            is_graphics: function.convention.is_graphics(),
            high_address_bits: function.attributes.int("amdgpu-32bit-address-high-bits").unwrap_or(0) as u32,
            splits_flat_accesses: target.major() < 9
                && (!function.convention.is_entry()
                    || target.os == wavelens_isa::Os::AmdHsa
                        && !function.attributes.has("amdgpu-no-flat-scratch-init")),
            gds_size: prepared.lds.gds_size,
            frame_aligns: RefCell::default(),
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.target.has(feature)
    }

    pub fn has_op(&self, op: Op) -> bool {
        op.exists(&self.target)
    }

    /// The first of these operations that the target has.
    pub fn find_op<S: AsRef<str>>(&self, names: impl IntoIterator<Item = S>) -> Option<Op> {
        names.into_iter().filter_map(|name| Op::named(name.as_ref())).find(|&op| self.has_op(op))
    }

    pub fn denormals(&self, ty: Ty) -> (Denormals, Denormals) {
        if ty.bits == 32 { self.settings.f32_denormals } else { self.settings.f64_denormals }
    }

    pub fn keeps_denormals(&self, ty: Ty) -> bool {
        self.denormals(ty) == (Denormals::Keep, Denormals::Keep)
    }

    pub fn flushes(&self, ty: Ty) -> bool {
        self.denormals(ty) == (Denormals::Flush, Denormals::Flush)
    }

    /// Whether a multiply-add with two roundings exists and may be used.
    pub fn has_mad(&self, ty: Ty) -> bool {
        self.flushes(ty)
            && (ty == F32 && self.has(Feature::MadMacF32Insts) || ty == F16 && matches!(self.generation, 8 | 9))
    }

    /// Whether a fused multiply-add beats a multiplication and an addition.
    pub fn has_fast_fma(&self, ty: Ty) -> bool {
        let (is_fast, accumulates) = (self.has(Feature::FastFmaf), self.has(Feature::DlInsts));
        match ty.element() {
            F32 if !self.has(Feature::MadMacF32Insts) => is_fast,
            F32 if self.flushes(F32) => is_fast && accumulates,
            F32 => is_fast || accumulates,
            F64 => true,
            _ => self.has16 && !self.flushes(ty),
        }
    }

    pub fn max_buffer_offset(&self) -> i64 {
        if self.generation >= 12 { (1 << 23) - 1 } else { 4095 }
    }

    pub fn has_unaligned_lds(&self) -> bool {
        self.has(Feature::UnalignedDsAccess) && self.has(Feature::UnalignedAccessMode)
    }

    pub fn by_wave<T>(&self, narrow: T, wide: T) -> T {
        if self.target.is_wave64() { wide } else { narrow }
    }

    pub fn mask_ty(&self) -> Ty {
        self.by_wave(I32, I64)
    }

    pub fn mask_class(&self) -> Class {
        self.by_wave(Class::S32, Class::S64)
    }

    pub fn condition_class(&self) -> Class {
        self.mask_class().with(Constraints::NO_M0 | Constraints::NO_EXEC)
    }

    pub fn exec(&self) -> Phys {
        self.by_wave(Phys::EXEC_LO, Phys::EXEC)
    }

    pub fn vcc(&self) -> Phys {
        self.by_wave(Phys::VCC_LO, Phys::VCC)
    }

    /// The registers that hold a value of a legal type.
    pub fn class(&self, ty: Ty, divergent: bool) -> Class {
        let dwords = match ty.dwords() {
            13..=16 => 16,
            17.. => 32,
            dwords => dwords,
        };
        match (ty.size(), divergent) {
            (1, true) => Class::LANE_MASK,
            (1, false) => self.mask_class(),
            (16, true) if self.true16 => Class::V16,
            (_, true) => Class::vgpr(dwords),
            (_, false) => Class::sgpr(dwords),
        }
    }

    /// A frame address is aligned, and no larger than a lane's share of the scratch memory.
    pub fn frame_known(&self, index: u32) -> Known {
        let wave_bits = match self.generation {
            12.. => 26,
            _ => 23,
        };
        let high = Known::below(wave_bits - self.target.wave_size().ilog2());
        Known { zero: high.zero | low_bits(self.frame_aligns.borrow()[index as usize].ilog2()), one: 0 }
    }
}
