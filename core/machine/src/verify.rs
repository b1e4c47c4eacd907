//! Checks what every pass may rely on.

use wavelens_isa::{Accepts, Format, Role};
use wavelens_mir::{Bank, BlockId, Function, Inst, InstId, OpClass, Opcode, Operand, Span, Value};

use crate::flow::branches::{analyse, falls_through};
use crate::live::{Liveness, Touch};
use crate::registers;

/// The first fault found, with its place.
pub fn verify(f: &Function) -> Result<(), (String, Span)> {
    for block in f.blocks() {
        check_edges(f, block).map_err(|fault| (format!("bb.{}: {fault}", block.0), Span::default()))?;
        let mut has_ended = false;
        for id in f.insts(block) {
            let is_misplaced = has_ended && !f[id].is_terminator();
            has_ended |= f[id].is_terminator();
            let checked = if is_misplaced { Err("it follows a terminator") } else { check_operands(f, &f[id]) };
            checked.map_err(|fault| describe(f, id, fault))?;
        }
    }
    let mut live = Liveness::new(f);
    for reg in live.regs().into_iter().filter(|&reg| f[reg].class.bank != Bank::LaneMask) {
        live.interval(f, reg);
        let is_lost = |&id: &InstId| Touch::of(f, &f[id], reg).reads != 0 && live[reg].lanes_at(live.slots.of(id)) == 0;
        if let Some(id) =
            live.insts[reg.index()].iter().copied().find(is_lost).filter(|_| live.defs(f, reg).next().is_none())
        {
            return Err(describe(f, id, "it reads a register that nothing writes"));
        }
    }
    Ok(())
}

fn describe(f: &Function, id: InstId, fault: &str) -> (String, Span) {
    let block = f.block_of(id);
    let name = f[id].op().map_or("a pseudo", |op| op.name());
    (format!("{name}, instruction {} of bb.{}: {fault}", f.preceding(id).count(), block.0), f[id].span)
}

fn check_edges(f: &Function, block: BlockId) -> Result<(), &'static str> {
    let targets: Vec<BlockId> = f.insts(block).filter_map(|id| f[id].target()).collect();
    let is_reached = |to| targets.contains(&to) || (f.next_block(block) == Some(to) && falls_through(f, block));
    if targets.iter().any(|&to| !f.has_edge(block, to)) {
        Err("a branch has no edge")
    } else if f.successors(block).any(|to| !f.has_block(to) || !f[to].predecessors.contains(&block)) {
        Err("an edge is known at one end only")
    } else if analyse(f, block).is_some() && !f.successors(block).all(is_reached) {
        Err("an edge has no branch")
    } else {
        Ok(())
    }
}

fn check_operands(f: &Function, inst: &Inst) -> Result<(), &'static str> {
    for operand in inst.operands() {
        if operand.vreg().is_some_and(|reg| operand.sub().lanes(f[reg].class) & !f[reg].class.lanes() != 0) {
            return Err("an operand names lanes that its register lacks");
        }
    }
    let Opcode::Isa(op) = inst.opcode else { return Ok(()) };
    if op.encodings(&f.target).is_empty() {
        return Err("the target does not have it");
    }
    let specs = |is_written| op.info().operands.iter().filter(move |spec| spec.is_written() == is_written);
    let pairs = inst
        .defs
        .iter()
        .zip(specs(true))
        .chain(inst.uses.iter().zip(specs(false)).filter(|_| op.format() != Format::Image));
    for (operand, spec) in pairs {
        let Some(class) = f.operand_class(operand).filter(|_| !matches!(spec.role, Role::MaskIn | Role::MaskOut))
        else {
            continue;
        };
        let needed = match class.bank {
            Bank::Sgpr => Accepts::SGPR,
            Bank::Vgpr => Accepts::VGPR,
            Bank::Agpr => Accepts::AGPR,
            _ => Accepts::all(),
        };
        if !spec.accepts.intersects(needed) {
            return Err("an operand is in the wrong register file");
        }
        if operand
            .phys()
            .is_some_and(|reg| reg.dwords() > 1 && !reg.index().is_multiple_of(registers::alignment(&f.target, class)))
        {
            return Err("a register tuple is misaligned");
        }
    }
    let is_scalar = |source: &&Operand| f.operand_class(source).is_some_and(|class| class.is_scalar());
    let mut scalars: Vec<Value> = Vec::new();
    for source in inst
        .uses
        .iter()
        .filter(is_scalar)
        .filter(|source| !source.phys().is_some_and(|reg| reg.overlaps(wavelens_mir::Phys::NULL64)))
    {
        scalars.extend((!scalars.contains(&source.value)).then_some(source.value));
    }
    let is_limited = op.is(OpClass::VALU) && op != wavelens_isa::op::V_WRITELANE_B32;
    if is_limited && scalars.len() as u32 > f.target.constant_bus_limit() {
        Err("it reads too many SGPRs")
    } else {
        Ok(())
    }
}
