//! One instruction, from machine IR to the instruction set's form.

use smallvec::SmallVec;
use wavelens_isa::{self as isa, Half, SourceModifiers, op};
use wavelens_mir::{Bank, Inst, OpClass, Opcode, Operand, OperandFlags, Phys, Value};

const SPECIALS: [(Phys, isa::Reg); 14] = [
    (Phys::VCC, isa::Reg::VCC),
    (Phys::EXEC, isa::Reg::EXEC),
    (Phys::M0, isa::Reg::M0),
    (Phys::SCC, isa::Reg::SCC),
    (Phys::MODE, isa::Reg::MODE),
    (Phys::NULL64, isa::Reg::NULL),
    (Phys::FLAT_SCRATCH, isa::Reg::FLAT_SCRATCH),
    (Phys::XNACK_MASK, isa::Reg::XNACK_MASK),
    (Phys::SHARED_BASE, isa::Reg::SHARED_BASE),
    (Phys::SHARED_LIMIT, isa::Reg::SHARED_LIMIT),
    (Phys::PRIVATE_BASE, isa::Reg::PRIVATE_BASE),
    (Phys::PRIVATE_LIMIT, isa::Reg::PRIVATE_LIMIT),
    (Phys::POPS_EXITING_WAVE_ID, isa::Reg::POPS_EXITING_WAVE_ID),
    (Phys::LDS_DIRECT, isa::Reg::LDS_DIRECT),
];

pub fn register(reg: Phys) -> isa::Reg {
    let (index, width) = (reg.index() as u16, reg.dwords() as u8);
    match reg.bank() {
        Bank::Vgpr if reg.halves == 1 => {
            isa::Reg::vgpr(index, 1).with_half(if reg.unit.is_multiple_of(2) { Half::Low } else { Half::High })
        }
        Bank::Vgpr => isa::Reg::vgpr(index, width),
        Bank::Agpr => isa::Reg::agpr(index, width),
        _ if reg.is_plain_sgpr() => isa::Reg::sgpr(index, width),
        _ => match SPECIALS.iter().find(|(special, _)| special.overlaps(reg)) {
            Some(&(_, named)) if named.width == 1 => named,
            Some(&(special, named)) => named.part(index - special.index() as u16, width),
            None => isa::Reg::new(isa::Bank::Ttmp, index.saturating_sub(Phys::ttmp(0).index() as u16), width),
        },
    }
}

/// `blocks` gives each block's place in the layout.
pub fn operand(operand: &Operand, blocks: &[u32]) -> isa::Operand {
    let value = match operand.value {
        Value::Reg(reg, _) => reg.phys().map_or(isa::Value::Absent, |reg| isa::Value::Reg(register(reg))),
        Value::Imm(wavelens_mir::Bits(value)) => isa::Value::Imm(value),
        Value::Block(block) => isa::Value::Block(isa::BlockId(blocks.get(block.index()).copied().unwrap_or(0))),
        Value::Symbol { id, relocation, offset } => {
            isa::Value::Symbol { name: isa::SymbolId(id.0), relocation, addend: offset }
        }
        Value::Off => isa::Value::Off,
        Value::Absent | Value::Frame(_) => isa::Value::Absent,
    };
    isa::Operand {
        value,
        modifiers: SourceModifiers::from_bits_truncate((operand.flags & OperandFlags::MODIFIERS).bits() as u8),
    }
}

/// `None` for a pseudo that stands for no single instruction.
pub fn instruction(inst: &Inst, blocks: &[u32]) -> Option<isa::Inst> {
    let op = match inst.opcode {
        Opcode::Isa(op) => op,
        Opcode::Call(_) => op::S_SWAPPC_B64,
        Opcode::TailCall(_) | Opcode::ChainCall(_) => op::S_SETPC_B64,
        Opcode::Return => {
            return Some(isa::Inst::new(op::S_SETPC_B64, inst.encoding, [register(Phys::RETURN_ADDRESS).into()]));
        }
        Opcode::EndProgram => op::S_ENDPGM,
        Opcode::ReturnToEpilog => op::RETURN_TO_EPILOG,
        _ => return None,
    };
    let specs = op.info().operands;
    let (mut defs, mut uses) = (inst.defs.iter(), inst.uses.iter());
    let mut operands: SmallVec<[isa::Operand; 4]> = SmallVec::new();
    for spec in specs {
        let next = if spec.is_written() { defs.next() } else { uses.next() };
        operands.push(next.map_or(isa::Operand::ABSENT, |next| operand(next, blocks)));
    }
    if op.is(OpClass::SAMPLER) && inst.defs.is_empty() {
        operands[0] = isa::Operand::OFF;
    }
    if op.format() == isa::Format::Image {
        operands.extend(uses.filter(|source| !source.is_tied()).map(|source| operand(source, blocks)));
    }
    if inst.is(OpClass::VMEM | OpClass::DS) {
        for operand in &mut operands {
            operand.value = operand.reg().map_or(operand.value, |reg| isa::Value::Reg(reg.with_half(Half::Whole)));
        }
    }
    Some(isa::Inst { op, encoding: inst.encoding, operands, modifiers: *inst.modifiers, dual: None })
}
