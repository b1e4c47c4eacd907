//! One instruction, with the facts about it that the rules ask for again and again.

use smallvec::SmallVec;
use wavelens_isa::{Bank, Class, DepField, Depctr, Encoding, Format, Inst, Item, Op, Reg, Role, Target, op};

/// A node's index in its [`crate::code::Code`]. It is not [`Item::id`].
pub type Id = usize;

/// One register that an instruction reads or writes.
#[derive(Clone, Copy)]
pub struct Touch {
    pub reg: Reg,
    pub written: bool,
    /// It has a field in the instruction word. The VCC of a short encoding has none.
    pub encoded: bool,
    /// It comes from [`Item::extra`].
    pub extra: bool,
    pub role: Option<Role>,
    pub operand: u8,
}

impl Touch {
    /// A read of the register that the instruction also writes.
    pub fn is_tied_read(&self) -> bool {
        !self.written && self.role == Some(Role::Dst)
    }

    /// An SGPR with a field of its own, or VCC.
    pub fn is_plain_scalar(&self) -> bool {
        !self.extra && (self.encoded && matches!(self.reg.bank, Bank::Sgpr | Bank::Ttmp) || self.reg.overlaps(Reg::VCC))
    }
}

/// A few bits that registers which overlap have in common. The named registers have the top ones to themselves.
#[inline]
pub fn digest(reg: Reg) -> u64 {
    let (run, index) = (u64::MAX >> (64 - reg.width.clamp(1, 16)), u32::from(reg.index));
    match reg.bank {
        _ if reg.width > 16 => u64::MAX,
        Bank::Special => u64::from((run as u16).rotate_left(index)) << 48,
        Bank::Sgpr | Bank::Ttmp => u64::from((run as u16).rotate_left(index)) << 32,
        Bank::Vgpr | Bank::Agpr => (run as u32).rotate_left(index).into(),
    }
}

pub struct Node {
    pub item: Item,
    pub op: Op,
    pub class: Class,
    pub format: Format,
    pub touches: SmallVec<[Touch; 6]>,
    /// The [`digest`]s of all that it touches and of what it writes, for a quick no.
    pub touched: u64,
    pub written: u64,
    /// It is no instruction: a comment, the head of a block, or a line of inline assembly that is taken on trust.
    pub is_meta: bool,
    pub is_added: bool,
    /// An added wait that is there for a reason of its own, and is not to be reconsidered.
    pub is_settled: bool,
    pub block: u32,
    pub previous: u32,
    pub next: u32,
}

impl Node {
    pub fn new(item: Item, target: &Target) -> Node {
        let (op, info) = (item.inst.op, item.inst.op.info());
        let mut node = Node {
            op,
            class: info.class,
            format: info.format,
            touches: SmallVec::new(),
            touched: 0,
            written: 0,
            is_meta: matches!(op, op::META | op::ASM_END),
            is_added: false,
            is_settled: false,
            block: 0,
            previous: 0,
            next: 0,
            item,
        };
        // It passes through the vector unit on its way to LDS.
        if node.item.inst.is_lds_dma() {
            node.class |= Class::VALU;
        }
        node.find_touches(target);
        node
    }

    pub fn find_touches(&mut self, target: &Target) {
        let (inst, touches) = (&self.item.inst, &mut self.touches);
        touches.clear();
        let is_short = matches!(inst.encoding, Encoding::Native | Encoding::Dpp | Encoding::Dual)
            && matches!(self.format, Format::Vop2 | Format::Vopc);
        let keeps_lanes = matches!(inst.encoding, Encoding::Dpp | Encoding::Vop3Dpp);
        inst.for_each_access(target, &mut |access| {
            let is_mask = matches!(access.role, Some(Role::MaskIn | Role::MaskOut));
            let touch = Touch {
                reg: match access.reg {
                    Reg::VCCZ => target.vcc(),
                    Reg::EXECZ => target.exec(),
                    reg => reg,
                },
                written: access.written,
                encoded: access.role.is_some() && !(is_mask && is_short),
                extra: false,
                role: access.role,
                operand: access.operand,
            };
            if keeps_lanes && touch.written && touch.role == Some(Role::Dst) {
                touches.push(Touch { written: false, ..touch });
            }
            touches.push(touch);
        });
        // A carry that is thrown away still takes the way of an SGPR write.
        if self.class.contains(Class::VALU)
            && inst.operand(Role::MaskOut).and_then(|mask| mask.reg()) == Some(Reg::NULL)
        {
            touches.push(Touch {
                reg: Reg::NULL,
                written: true,
                encoded: true,
                extra: false,
                role: Some(Role::MaskOut),
                operand: u8::MAX,
            });
        }
        for extra in &self.item.extra {
            touches.push(Touch {
                reg: extra.reg,
                written: extra.written,
                encoded: false,
                extra: true,
                role: None,
                operand: u8::MAX,
            });
        }
        self.digest_touches();
    }

    pub fn digest_touches(&mut self) {
        (self.touched, self.written) = (0, 0);
        for touch in &self.touches {
            self.touched |= digest(touch.reg);
            self.written |= if touch.written { digest(touch.reg) } else { 0 };
        }
    }

    #[inline]
    pub fn inst(&self) -> &Inst {
        &self.item.inst
    }

    #[inline]
    pub fn is(&self, class: Class) -> bool {
        self.class.intersects(class)
    }

    pub fn reads(&self) -> impl Iterator<Item = &Touch> + Clone {
        self.touches.iter().filter(|touch| !touch.written)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Touch> + Clone {
        self.touches.iter().filter(|touch| touch.written)
    }

    /// The registers that it reads through a field.
    pub fn sources(&self) -> impl Iterator<Item = &Touch> + Clone {
        self.reads().filter(|touch| touch.encoded)
    }

    /// The registers that it writes through a field.
    pub fn results(&self) -> impl Iterator<Item = &Touch> + Clone {
        self.writes().filter(|touch| touch.encoded)
    }

    pub fn reads_reg(&self, reg: Reg) -> bool {
        self.touched & digest(reg) != 0 && self.reads().any(|touch| touch.reg.overlaps(reg))
    }

    pub fn writes_reg(&self, reg: Reg) -> bool {
        self.written & digest(reg) != 0 && self.writes().any(|touch| touch.reg.overlaps(reg))
    }

    pub fn touches_reg(&self, reg: Reg) -> bool {
        self.touched & digest(reg) != 0 && self.touches.iter().any(|touch| touch.reg.overlaps(reg))
    }

    pub fn wait_states(&self) -> u32 {
        match self.op {
            _ if self.is_meta || self.format == Format::Pseudo => 0,
            op::S_NOP => (self.inst().imm(0).unwrap_or(0) & 15) as u32 + 1,
            _ => 1,
        }
    }

    /// Whether it does nothing but let time pass.
    pub fn is_padding(&self) -> bool {
        self.is(Class::WAIT) || matches!(self.op, op::S_NOP | op::V_NOP)
    }

    /// Whether it is an `s_waitcnt_depctr` that waits for this field to reach 0.
    pub fn drains(&self, field: DepField) -> bool {
        !self.is_meta && Depctr::of(self.inst()).is_some_and(|depctr| depctr.get(field) == 0)
    }

    /// Whether every earlier VALU instruction has finished when it is issued.
    pub fn drains_valu(&self) -> bool {
        self.is(Class::VMEM | Class::DS | Class::EXPORT) || self.drains(DepField::VaVdst)
    }

    pub fn ends_program(&self) -> bool {
        matches!(self.op, op::S_ENDPGM | op::S_ENDPGM_SAVED | op::S_ENDPGM_ORDERED_PS_DONE)
    }

    pub fn is_always_gds(&self) -> bool {
        self.is(Class::DS)
            && (self.is_wave_sync()
                || matches!(self.op, op::DS_ORDERED_COUNT | op::DS_ADD_GS_REG_RTN | op::DS_SUB_GS_REG_RTN))
    }

    pub fn is_wave_sync(&self) -> bool {
        (op::DS_GWS_BARRIER..=op::DS_GWS_SEMA_V).contains(&self.op)
    }

    pub fn is_gds(&self) -> bool {
        self.is(Class::DS) && (self.inst().modifiers.gds || self.is_always_gds())
    }
}
