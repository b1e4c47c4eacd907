//! The text of pass dumps, close to LLVM's MIR.

use std::fmt::{self, Display, Formatter};

use wavelens_isa::{Encoding, Modifiers};

use crate::{Bank, Class, Function, Inst, InstFlags, Opcode, Operand, OperandFlags, Phys, Reg, Sub, Value};

const NAMED: [(Phys, &str); 20] = [
    (Phys::VCC, "vcc"),
    (Phys::VCC_LO, "vcc_lo"),
    (Phys::VCC_HI, "vcc_hi"),
    (Phys::M0, "m0"),
    (Phys::EXEC, "exec"),
    (Phys::EXEC_LO, "exec_lo"),
    (Phys::EXEC_HI, "exec_hi"),
    (Phys::FLAT_SCRATCH, "flat_scr"),
    (Phys::FLAT_SCRATCH.dword(0), "flat_scr_lo"),
    (Phys::FLAT_SCRATCH.dword(1), "flat_scr_hi"),
    (Phys::XNACK_MASK, "xnack_mask"),
    (Phys::NULL, "null"),
    (Phys::NULL64, "null"),
    (Phys::SHARED_BASE, "src_shared_base"),
    (Phys::SHARED_LIMIT, "src_shared_limit"),
    (Phys::PRIVATE_BASE, "src_private_base"),
    (Phys::PRIVATE_LIMIT, "src_private_limit"),
    (Phys::SCC, "scc"),
    (Phys::MODE, "mode"),
    (Phys::SCRATCH_RSRC, "private_rsrc_reg"),
];

impl Display for Phys {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if let Some((_, name)) = NAMED.iter().find(|(reg, _)| reg == self) {
            return write!(out, "${name}");
        }
        let bank = match self.bank() {
            Bank::Vgpr => "vgpr",
            Bank::Agpr => "agpr",
            _ => "sgpr",
        };
        for dword in 0..self.dwords() {
            write!(out, "{}{bank}{}", if dword == 0 { '$' } else { '_' }, self.index() + dword)?;
        }
        if self.halves == 1 { out.write_str(if self.unit & 1 == 0 { "_lo16" } else { "_hi16" }) } else { Ok(()) }
    }
}

impl Display for Sub {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let dword = self.first / 2;
        match self.count {
            1 => write!(out, "sub{dword}_{}16", if self.first & 1 == 0 { "lo" } else { "hi" }),
            0 | 2 => write!(out, "sub{dword}"),
            count => write!(out, "sub{dword}_{}", dword + count / 2 - 1),
        }
    }
}

impl Display for Class {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let bank = match self.bank {
            Bank::Sgpr => "s",
            Bank::Vgpr => "v",
            Bank::Agpr => "a",
            Bank::AnyVector => "av",
            Bank::LaneMask => return out.write_str("mask"),
        };
        write!(out, "{bank}{}", self.bits())
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const WORDS: [(OperandFlags, &str); 8] = [
            (OperandFlags::DEAD, "dead "),
            (OperandFlags::KILL, "killed "),
            (OperandFlags::UNDEF, "undef "),
            (OperandFlags::EARLY_CLOBBER, "early-clobber "),
            (OperandFlags::TIED, "tied "),
            (OperandFlags::SEXT, "sext "),
            (OperandFlags::NEG, "neg "),
            (OperandFlags::ABS, "abs "),
        ];
        WORDS.iter().filter(|(flag, _)| self.has(*flag)).try_for_each(|(_, word)| out.write_str(word))?;
        match self.value {
            Value::Reg(Reg::Phys(reg), _) => reg.fmt(out),
            Value::Reg(Reg::Virtual(reg), Sub::WHOLE) => write!(out, "%{}", reg.0),
            Value::Reg(Reg::Virtual(reg), sub) => write!(out, "%{}.{sub}", reg.0),
            Value::Imm(crate::Bits(value)) => value.fmt(out),
            Value::Block(block) => write!(out, "bb.{}", block.0),
            Value::Frame(object) => write!(out, "stack.{}", object.0),
            Value::Symbol { id, .. } => write!(out, "symbol.{}", id.0),
            Value::Off => out.write_str("off"),
            Value::Absent => out.write_str("_"),
        }
    }
}

impl Function {
    fn write_inst(&self, inst: &Inst, out: &mut Formatter) -> fmt::Result {
        for (index, def) in inst.defs.iter().enumerate() {
            write!(out, "{}{def}", if index == 0 { "" } else { ", " })?;
            if let Some(reg) = def.vreg() {
                write!(out, ":{}", self[reg].class)?;
            }
        }
        out.write_str(if inst.defs.is_empty() { "" } else { " = " })?;
        match inst.opcode {
            Opcode::Isa(op) => write!(out, "{op:?}")?,
            pseudo => write!(out, "{pseudo:?}")?,
        }
        out.write_str(match inst.encoding {
            Encoding::Native | Encoding::Dual => "",
            Encoding::Vop3 => "_e64",
            Encoding::Dpp => "_dpp",
            Encoding::Vop3Dpp => "_e64_dpp",
            Encoding::Sdwa => "_sdwa",
        })?;
        for (index, operand) in inst.uses.iter().enumerate() {
            out.write_str(if index == 0 { " " } else { ", " })?;
            match (inst.opcode, operand.value) {
                (Opcode::RegSequence, _) if index % 2 == 1 => operand.as_sub().fmt(out)?,
                (Opcode::InsertSubreg, _) if index == 2 => operand.as_sub().fmt(out)?,
                (_, Value::Symbol { id, .. }) => write!(out, "@{}", self.info.symbols[id.0 as usize])?,
                _ => operand.fmt(out)?,
            }
        }
        let Modifiers { offset, offset1, cache, clamp, omod, op_sel, dmask, done, .. } = *inst.modifiers;
        let numbers = [
            ("offset", offset),
            ("offset1", offset1.into()),
            ("cache", cache.into()),
            ("clamp", clamp.into()),
            ("omod", omod.into()),
            ("op_sel", op_sel.into()),
            ("dmask", dmask.into()),
            ("done", done.into()),
        ];
        numbers.iter().filter(|(_, value)| *value != 0).try_for_each(|(name, value)| write!(out, " {name}:{value}"))?;
        for operand in &inst.implicit {
            write!(out, ", implicit{} {operand}", if operand.has(OperandFlags::DEF) { "-def" } else { "" })?;
        }
        Ok(())
    }
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for block in self.blocks() {
            let name = &self[block].name;
            write!(out, "bb.{}{}{name}:", block.0, if name.is_empty() { "" } else { "." })?;
            for (index, to) in self.successors(block).enumerate() {
                let percent = (u64::from(self.probability(block, to).0) * 100 + (1 << 30)) >> 31;
                write!(out, "{} bb.{} ({percent}%)", if index == 0 { " ; to" } else { "," }, to.0)?;
            }
            out.write_str("\n")?;
            for id in self.insts(block) {
                out.write_str(if self[id].has(InstFlags::BUNDLED | InstFlags::DUAL) { "  + " } else { "  " })?;
                self.write_inst(&self[id], out)?;
                out.write_str("\n")?;
            }
        }
        Ok(())
    }
}
