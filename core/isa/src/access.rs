//! What an instruction reads and writes, and how long it is.

use smallvec::SmallVec;

use crate::{
    Accepts, Class, Encoding, Feature, Format, Half, Implicit, Inst, Operand, OperandSpec, Reg, Role, SdwaUnused,
    SourceModifiers, Target, Value, cache, op,
};

/// One register that an instruction reads or writes. An operand that is both has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub reg: Reg,
    pub written: bool,
    /// `None` for a register that the instruction does not name.
    pub role: Option<Role>,
    /// The operand's index, for a named one.
    pub operand: u8,
}

impl Inst {
    /// Each operand with what the table says about it. Every address of an image instruction has the same entry.
    pub fn typed_operands(&self) -> impl Iterator<Item = (&Operand, &'static OperandSpec)> {
        let info = self.op.info();
        let extra =
            if info.format == Format::Image { self.operands.len().saturating_sub(info.operands.len()) } else { 0 };
        let spec =
            move |index: usize| info.operands.get(if index < 2 { index } else { index.saturating_sub(extra).max(1) });
        self.operands.iter().enumerate().filter_map(move |(index, operand)| Some((operand, spec(index)?)))
    }

    /// The first operand with this role.
    pub fn operand(&self, role: Role) -> Option<&Operand> {
        self.typed_operands().find(|(_, spec)| spec.role == role).map(|(operand, _)| operand)
    }

    /// Its encoding as this target has it: an operation with one encoding there takes that one.
    pub fn encoding_on(&self, target: &Target) -> Encoding {
        match self.encoding {
            Encoding::Native if !self.op.has_encoding(Encoding::Native, target) => Encoding::Vop3,
            Encoding::Vop3 if !self.op.has_encoding(Encoding::Vop3, target) => Encoding::Native,
            encoding => encoding,
        }
    }

    /// Whether it is an atomic that returns the old value.
    pub fn returns_old_value(&self) -> bool {
        self.op.is(Class::ATOMIC)
            && match self.op.format() {
                Format::Mubuf | Format::Image | Format::Smem => self.modifiers.cache & cache::GLC != 0,
                _ => self.operand(Role::Dst).is_some_and(|result| result.reg().is_some()),
            }
    }

    /// Whether it loads from memory straight into LDS.
    pub fn is_lds_dma(&self) -> bool {
        self.op.is(Class::VMEM)
            && (self.modifiers.lds
                || self.op.info().reads.contains(Implicit::M0) && self.op.is(Class::STORE) && self.op.is(Class::LOAD))
    }

    /// Every register of both halves, named or not, but for `null` and the mode register.
    pub fn accesses(&self, target: &Target) -> SmallVec<[Access; 8]> {
        let mut accesses = SmallVec::new();
        self.for_each_access(target, &mut |access| accesses.push(access));
        accesses
    }

    /// [`Inst::accesses`] without the list.
    pub fn for_each_access(&self, target: &Target, visit: &mut impl FnMut(Access)) {
        for inst in self.halves() {
            let info = inst.op.info();
            let keeps_result = info.class.contains(Class::TIED)
                || inst.encoding == Encoding::Sdwa && inst.modifiers.sdwa.dst_unused == SdwaUnused::Preserve;
            for (index, (operand, spec)) in inst.typed_operands().enumerate() {
                let Some(reg) = operand.reg().filter(|&reg| reg != Reg::NULL) else { continue };
                let access = |reg, written| Access { reg, written, role: Some(spec.role), operand: index as u8 };
                if !spec.is_written() || spec.role == Role::Dst && keeps_result {
                    visit(access(reg, false));
                }
                if spec.is_written() || spec.role == Role::Address && inst.op.is_bvh_stack() {
                    visit(access(reg, true));
                } else if index == 0 && spec.role == Role::Data && inst.returns_old_value() {
                    // A compare-and-swap sends two values and gets one back.
                    let halved = reg.width > 1 && inst.op.name().contains("cmpswap");
                    visit(access(reg.part(0, reg.width >> u8::from(halved)), true));
                }
            }
            let uses_m0 = inst.modifiers.lds
                || inst.modifiers.gds
                || inst.modifiers.row_en
                || info.format == Format::Ds && target.major() < 9 && inst.op.is(Class::LOAD | Class::STORE);
            let reads = if uses_m0 { info.reads | Implicit::M0 } else { info.reads };
            for (set, written) in [(reads, false), (info.writes, true)] {
                let unnamed = |reg| Access { reg, written, role: None, operand: u8::MAX };
                if set.contains(Implicit::EXEC) {
                    visit(unnamed(target.exec()));
                }
                if set.intersects(Implicit::SCC | Implicit::VCC | Implicit::M0) {
                    let registers = [(Implicit::SCC, Reg::SCC), (Implicit::VCC, target.vcc()), (Implicit::M0, Reg::M0)];
                    registers
                        .into_iter()
                        .filter(|(flag, _)| set.contains(*flag))
                        .for_each(|(_, reg)| visit(unnamed(reg)));
                }
            }
        }
    }

    /// Whether a 32-bit literal follows the instruction.
    pub fn has_literal(&self, target: &Target) -> bool {
        self.halves().flat_map(Inst::typed_operands).any(|(operand, spec)| takes_literal(operand, spec, target))
    }

    /// In bytes.
    pub fn size(&self, target: &Target) -> u32 {
        let literal = || 4 * u32::from(self.has_literal(target));
        let major = target.major();
        match self.op.format() {
            Format::Pseudo => 0,
            Format::Sopp => 4,
            Format::Sop1 | Format::Sop2 | Format::Sopc | Format::Sopk => 4 + literal(),
            Format::Smem if major < 8 => 4 + 4 * u32::from(self.modifiers.offset as u32 > 255),
            Format::Ldsdir => 4,
            Format::Smem | Format::Ds | Format::Export => 8,
            Format::Image if major < 12 => {
                8 + 4 * self.operands.len().saturating_sub(self.op.info().operands.len()).div_ceil(4) as u32
            }
            _ if self.op.is(Class::VMEM) => 8 + 4 * u32::from(major >= 12),
            _ if self.op.is(Class::MFMA) && self.operands.len() > 4 => 16,
            _ => match self.encoding_on(target) {
                Encoding::Native => 4 + literal(),
                Encoding::Vop3 | Encoding::Dual => 8 + literal(),
                Encoding::Dpp | Encoding::Sdwa => 8,
                Encoding::Vop3Dpp => 12,
            },
        }
    }

    /// The `op_sel` bits that its `.h` registers stand for.
    pub fn implied_op_sel(&self) -> u8 {
        let is_high = |operand: &Operand| operand.reg().is_some_and(|reg| reg.half == Half::High);
        let sources = self.typed_operands().filter(|(_, spec)| spec.role == Role::Src);
        let bits: u8 = sources.zip(0..3).map(|((operand, _), index)| u8::from(is_high(operand)) << index).sum();
        bits | u8::from(self.operand(Role::Dst).is_some_and(is_high)) << 3
    }

    /// How many SGPRs and literals a VALU instruction may read on this target.
    pub fn constant_bus_limit(&self, target: &Target) -> u32 {
        let wide_shift = matches!(self.op, op::V_LSHLREV_B64 | op::V_LSHRREV_B64 | op::V_ASHRREV_I64);
        if wide_shift && target.has(Feature::Gfx10Insts) { 1 } else { target.constant_bus_limit() }
    }
}

impl crate::Op {
    /// These return the new address of their stack in place of the old.
    fn is_bvh_stack(self) -> bool {
        use op::{DS_BVH_STACK_PUSH8_POP1_RTN_B32, DS_BVH_STACK_PUSH8_POP2_RTN_B64, DS_BVH_STACK_RTN_B32};
        matches!(self, DS_BVH_STACK_RTN_B32 | DS_BVH_STACK_PUSH8_POP1_RTN_B32 | DS_BVH_STACK_PUSH8_POP2_RTN_B64)
    }
}

pub(crate) fn takes_literal(operand: &Operand, spec: &OperandSpec, target: &Target) -> bool {
    match (spec.role, operand.value) {
        (Role::Literal, _) => true,
        (Role::Src, Value::Symbol { .. }) => true,
        (Role::Src, Value::Imm(imm)) if spec.accepts.contains(Accepts::CONSTANT) => {
            operand.modifiers.contains(SourceModifiers::LITERAL) || !spec.ty.is_inline(imm, target)
        }
        _ => false,
    }
}
