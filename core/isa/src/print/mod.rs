//! Prints instructions as llc and llvm-mc do.

mod modifiers;
mod symbolic;
mod text;

use std::fmt;

pub(crate) use modifiers::{Selector, selector_of, source_count};
use text::Text;

use crate::fields::names::{CHANNELS, INTERP_SLOTS, RELOCATIONS, SPECIAL_REGISTERS};
use crate::{
    Bank, Class, Encoding, FLOAT_NAMES, Format, Function, Half, Inst, Operand, OperandSpec, Reg, Role, SourceModifiers,
    Target, Type, Value, op,
};

/// Appends an instruction, without indent or newline. `function` names its labels and symbols.
pub fn print_inst(out: &mut String, inst: &Inst, target: &Target, function: &Function) {
    Printer::new(target, function).print(out, inst);
}

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub target: &'a Target,
    pub function: &'a Function,
    /// A comma after the export target, as LLVM prints after release 22.
    pub export_comma: bool,
}

impl<'a> Printer<'a> {
    pub fn new(target: &'a Target, function: &'a Function) -> Printer<'a> {
        Printer { target, function, export_comma: false }
    }

    pub fn text(&self, inst: &Inst) -> String {
        let mut out = String::with_capacity(64);
        self.print(&mut out, inst);
        out
    }

    pub fn print(&self, out: &mut String, inst: &Inst) {
        match inst.op {
            op::ASM_START => return out.push_str(";;#ASMSTART"),
            op::ASM_END => return out.push_str(";;#ASMEND"),
            op::RETURN_TO_EPILOG => return out.push_str("; return to shader part epilog"),
            op::META => out.push(';'),
            _ => self.mnemonic(out, inst),
        }
        self.operands(out, inst);
        modifiers::print(out, inst, self.target);
        if let Some(second) = &inst.dual {
            self.print(out.text(" :: "), second);
        }
    }

    /// With the suffix that names its encoding.
    pub fn mnemonic(&self, out: &mut String, inst: &Inst) {
        let name = inst.op.mnemonic(self.target);
        if !inst.op.is(Class::VALU) {
            return out.push_str(name);
        }
        let encodings = inst.op.encodings(self.target);
        let has_both = encodings.has(Encoding::Native) && encodings.has(Encoding::Vop3);
        let is_compare = inst.op.format() == Format::Vopc;
        match inst.encoding {
            Encoding::Dual => out.text("v_dual").text(&name[1..]),
            Encoding::Native if has_both => out.text(name).text("_e32"),
            Encoding::Vop3 if has_both || inst.op == op::V_NOP => out.text(name).text("_e64"),
            Encoding::Dpp if !is_compare && inst.op != op::V_NOP => out.text(name).text("_dpp"),
            Encoding::Vop3Dpp => out.text(name).text("_e64_dpp"),
            Encoding::Sdwa if !(is_compare && self.target.major() == 8) && inst.op != op::V_NOP => {
                out.text(name).text("_sdwa")
            }
            _ => out.text(name),
        };
    }

    fn operands(&self, out: &mut String, inst: &Inst) {
        let info = inst.op.info();
        let last_address = 1 + inst.operands.len().saturating_sub(info.operands.len());
        let is_list = info.format == Format::Image && last_address > 1;
        let mut separator = " ";
        for (index, (operand, spec)) in inst.typed_operands().enumerate() {
            if info.format == Format::Smem && spec.role == Role::ScalarOffset && operand.value == Value::Absent {
                out.text(separator).signed_hex(inst.modifiers.offset.into());
                continue;
            }
            let is_hidden = match spec.role {
                Role::MaskIn => inst.encoding == Encoding::Dual,
                Role::Number => inst.op == op::S_ENDPGM && operand.imm() == Some(0),
                Role::Address => inst.op == op::BUFFER_STORE_LDS_DWORD,
                _ => false,
            };
            if is_hidden || operand.value == Value::Absent {
                continue;
            }
            out.text(separator).flag(is_list && index == 1, "[");
            self.operand(out, inst, operand, spec);
            out.flag(is_list && index == last_address, "]");
            separator = if spec.role == Role::ExportTarget && !self.export_comma { " " } else { ", " };
        }
    }

    fn operand(&self, out: &mut String, inst: &Inst, operand: &Operand, spec: &OperandSpec) {
        let has = |modifier| operand.modifiers.contains(modifier);
        // `-1` would read as another constant, not as 1 with its sign bit flipped.
        let spelled_out = has(SourceModifiers::NEG) && !has(SourceModifiers::ABS) && operand.imm().is_some();
        let wrappers = [
            (SourceModifiers::NEG, if spelled_out { ("neg(", ")") } else { ("-", "") }),
            (SourceModifiers::ABS, ("|", "|")),
            (SourceModifiers::SEXT, ("sext(", ")")),
            (SourceModifiers::LITERAL, ("lit(", ")")),
        ];
        let wrappers = if operand.modifiers.is_empty() { &[][..] } else { &wrappers };
        wrappers.iter().filter(|wrapper| has(wrapper.0)).for_each(|(_, (open, _))| out.push_str(open));
        match operand.value {
            Value::Absent => {}
            Value::Off => out.push_str("off"),
            Value::Reg(reg) => print_reg(out, reg),
            Value::Imm(imm) if has(SourceModifiers::LITERAL) => literal(out, imm, spec.ty),
            Value::Imm(imm) => self.number(out, inst, imm, spec),
            Value::Block(block) => out.push_str(self.function.blocks.get(block.0 as usize).map_or("?", |b| &b.label)),
            Value::Symbol { name, relocation, addend } => {
                out.text(self.function.symbols.get(name.0 as usize).map_or("?", String::as_str));
                out.text(RELOCATIONS[relocation as usize]).flag(addend > 0, "+");
                if addend != 0 {
                    out.decimal(addend.into());
                }
            }
        }
        wrappers.iter().rev().filter(|wrapper| has(wrapper.0)).for_each(|(_, (_, close))| out.push_str(close));
    }

    fn number(&self, out: &mut String, inst: &Inst, imm: i64, spec: &OperandSpec) {
        let (bits, target) = (imm as u16, self.target);
        match spec.role {
            Role::Literal if inst.op != op::S_SETREG_IMM32_B32 => literal(out, imm, spec.ty),
            Role::Number if inst.op == op::S_ENDPGM => _ = out.decimal(bits.into()),
            Role::Hex16 if inst.op.format() == Format::Smem => _ = out.signed_hex(imm),
            Role::Number if (-16..=64).contains(&imm) => _ = out.decimal(imm),
            Role::Number | Role::Hex16 => _ = out.hex(bits.into()),
            Role::Label => _ = out.decimal(imm),
            Role::Waitcnt => symbolic::waitcnt(out, bits, target),
            Role::Depctr => symbolic::depctr(out, bits, target),
            Role::Delay => symbolic::delay(out, bits),
            Role::Hwreg => symbolic::hwreg(out, bits, target),
            Role::Message => symbolic::message(out, bits, target),
            Role::GprIndexMode => symbolic::gpr_index_mode(out, bits),
            Role::ExportTarget => symbolic::export_target(out, bits as u8, target),
            Role::Attribute => _ = out.text("attr").decimal(imm >> 2).text(".").text(CHANNELS[imm as usize & 3]),
            Role::InterpSlot => out.push_str(INTERP_SLOTS.get(imm as usize).unwrap_or(&"invalid_param")),
            _ => constant(out, imm, spec.ty, target),
        }
    }
}

fn constant(out: &mut String, imm: i64, ty: Type, target: &Target) {
    match ty.inline_float(imm, target) {
        Some(8) if ty.bits() == 64 => out.push_str("0.15915494309189532"),
        Some(index) => out.push_str(FLOAT_NAMES[index]),
        None if (-16..=64).contains(&ty.wrap(imm)) => _ = out.decimal(ty.wrap(imm)),
        None => literal(out, imm, ty),
    }
}

fn literal(out: &mut String, imm: i64, ty: Type) {
    out.hex(if ty == Type::F64 { imm as u64 >> 32 } else { imm as u64 & u64::MAX >> (64 - ty.bits()) });
}

pub fn print_reg(out: &mut String, reg: Reg) {
    out.push_str(match reg.bank {
        Bank::Sgpr => "s",
        Bank::Vgpr => "v",
        Bank::Agpr => "a",
        Bank::Ttmp => "ttmp",
        Bank::Special => {
            let sized = if reg.index >= Reg::NULL.index { reg.part(0, 1) } else { reg };
            return out.push_str(SPECIAL_REGISTERS.iter().find(|known| known.1 == sized).map_or("?", |known| known.0));
        }
    });
    let first = i64::from(reg.index);
    match (reg.width, reg.half) {
        (1, Half::Whole) => out.decimal(first),
        (1, Half::Low) => out.decimal(first).text(".l"),
        (1, Half::High) => out.decimal(first).text(".h"),
        (width, _) => out.text("[").decimal(first).text(":").decimal(first + i64::from(width) - 1).text("]"),
    };
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        print_reg(&mut text, *self);
        f.pad(if *self == Reg::SCC { "scc" } else { &text })
    }
}
