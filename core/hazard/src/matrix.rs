//! The wait states around the matrix instructions and dot products of CDNA.

use wavelens_isa::{Bank, Class, Feature, Reg, Role, Target, op};

use crate::Rule;
use crate::node::{Node, Touch};
use crate::pairs::Pair;

/// What the rules need to know of an MFMA.
#[derive(Clone, Copy)]
struct Shape {
    passes: u32,
    is_double: bool,
    /// It runs in the unit for narrow inputs, which from gfx942 on takes no 32-bit floats.
    is_xdl: bool,
}

fn shape(node: &Node, target: &Target) -> Option<Shape> {
    if !node.is(Class::MFMA) || node.op == op::V_MFMA_LD_SCALE_B32 {
        return None;
    }
    let (name, is_double) = (node.op.name(), node.is(Class::DOUBLE));
    let is_cdna3 = target.has(Feature::Gfx940Insts);
    let takes_floats = name.ends_with("_f32");
    let has_narrow_formats = node.inst().modifiers.cbsz > 1 && node.inst().modifiers.blgp > 1;
    let is_slow = takes_floats || name.contains("b_") || name.ends_with("f8f6f4") && !has_narrow_formats;
    let passes = match (name.contains("_4x4x"), name.contains("_16x16x")) {
        (true, _) => 2 << u32::from(is_double),
        _ if is_double => 8 << u32::from(target.has(Feature::Gfx950Insts)),
        (_, is_medium) => (if is_medium { 8 } else { 16 }) >> u32::from(is_cdna3 && !is_slow),
    };
    Some(Shape { passes, is_double, is_xdl: !(is_double || is_cdna3 && takes_floats) })
}

fn is_accumulator(node: &Node, touch: &Touch) -> bool {
    if node.is(Class::TIED) { touch.is_tied_read() } else { touch.operand == 3 && touch.role == Some(Role::Src) }
}

fn is_source(touch: &Touch) -> bool {
    !touch.written && touch.encoded
}

fn is_agpr_move(node: &Node) -> bool {
    matches!(node.op, op::V_ACCVGPR_READ_B32 | op::V_ACCVGPR_WRITE_B32)
}

/// A register that the consumer writes and the producer, an MFMA, accumulates onto.
fn overwritten_accumulator(pair: &Pair) -> Option<Reg> {
    let accumulator = pair.producer.reads().find(|touch| is_accumulator(pair.producer, touch))?;
    pair.consumer.results().map(|result| result.reg).find(|reg| reg.overlaps(accumulator.reg))
}

pub fn ask(pair: &mut Pair) {
    if !pair.producer.is(Class::VALU) && pair.producer.op != op::ASM_START {
        return;
    }
    let target = &pair.code.target;
    // Reading a shape is slow, and only an MFMA that shares a register with the consumer needs it.
    let shares =
        || pair.producer.touches.iter().any(|touch| touch.reg.is_vector() && pair.consumer.touches_reg(touch.reg));
    if pair.producer.is(Class::MFMA) && !pair.producer.is(Class::DOUBLE) && !shares() {
        return;
    }
    let first = shape(pair.producer, target);
    match (target.has(Feature::Gfx90aInsts), pair.consumer.is(Class::MFMA)) {
        (false, _) => first_generation(pair, first),
        (true, true) => before_mfma(pair, first),
        (true, false) if pair.consumer.is(Class::VALU | Class::VMEM | Class::DS | Class::EXPORT) => {
            before_other(pair, first)
        }
        _ => {}
    }
}

/// From the MFMA's issue until a VALU instruction or another MFMA may read its result.
fn result_latency(first: Shape, target: &Target) -> u32 {
    match first.passes {
        4 if first.is_double => 6,
        passes if first.is_double || !target.has(Feature::Gfx940Insts) => passes + 3,
        passes if first.is_xdl => passes + 3 + u32::from(passes != 2 && target.has(Feature::Gfx950Insts)),
        passes => passes + 2,
    }
}

fn before_mfma(pair: &mut Pair, first: Option<Shape>) {
    let (producer, consumer, target) = (pair.producer, pair.consumer, &pair.code.target);
    let Some(first) = first else {
        if producer.is(Class::VALU) {
            pair.on_write_of(Rule::ValuMfma, 4, Reg::EXEC);
            pair.on_result(Rule::ValuMfma, if producer.is(Class::DOT) { 0 } else { 2 }, &is_source);
        }
        return;
    };
    let (Some(second), Some(result)) = (shape(consumer, target), producer.inst().reg(0)) else { return };
    let (is_cdna3, is_cdna4) = (target.has(Feature::Gfx940Insts), target.has(Feature::Gfx950Insts));
    for source in consumer.sources().filter(|source| source.reg.overlaps(result)) {
        if !is_accumulator(consumer, source) {
            pair.need(Rule::MfmaAb, result_latency(first, target), Some(source.reg));
            continue;
        }
        let passes = first.passes;
        let states = match source.reg == result {
            true if first.is_double && second.is_double && passes == 4 && second.passes == 4 => 4,
            true if is_cdna3 && passes == 2 => 2,
            true => 0,
            false if second.is_xdl && !first.is_xdl => 0,
            false if first.is_double => passes + u32::from(passes != 4),
            false if !is_cdna3 => passes + u32::from(second.is_double),
            false if !first.is_xdl => passes,
            false => passes + 1 + u32::from(is_cdna4 && (second.is_xdl || passes != 2)),
        };
        pair.need(Rule::MfmaC, states, Some(source.reg));
    }
}

fn before_other(pair: &mut Pair, first: Option<Shape>) {
    let (producer, consumer, target) = (pair.producer, pair.consumer, &pair.code.target);
    let is_memory = consumer.is(Class::VMEM | Class::DS | Class::EXPORT);
    if producer.is(Class::DOT) {
        let is_other = producer.op != consumer.op;
        pair.on_result(Rule::DotUse, 3, &|touch| {
            touch.encoded && (is_other || !touch.written && !is_accumulator(consumer, touch))
        });
    }
    if is_memory
        && producer.is(Class::VALU)
        && pair.between.is_some_and(|node| node.class.contains(Class::MFMA | Class::DOUBLE))
    {
        pair.on_result(Rule::DgemmMem, 2, &|touch| is_source(touch) && touch.reg.is_vector());
    }
    let Some(first) = first else { return };
    let (read, write) = match first.passes {
        4 if first.is_double => (if is_memory { 9 } else { 6 }, 6),
        _ if first.is_double => (if is_memory { 18 } else { result_latency(first, target) }, 11),
        _ => (result_latency(first, target), result_latency(first, target)),
    };
    pair.on_result(Rule::MfmaUse, read, &is_source);
    pair.on_result(Rule::MfmaUse, write, &|touch| touch.written && touch.encoded);
    if first.is_double && matches!(consumer.op, op::V_FMA_F64 | op::V_FMAC_F64) {
        pair.need(Rule::DgemmFma64, 2, None);
    }
    if let Some(reg) = overwritten_accumulator(pair).filter(|_| first.is_xdl) {
        pair.need(Rule::MfmaCWar, first.passes - 1, Some(reg));
    }
}

/// gfx908, where only MFMAs and two moves reach the AGPRs.
fn first_generation(pair: &mut Pair, first: Option<Shape>) {
    let (producer, consumer) = (pair.producer, pair.consumer);
    let vgpr_source = |touch: &Touch| is_source(touch) && touch.reg.bank == Bank::Vgpr;
    if consumer.is(Class::VMEM | Class::DS)
        && (producer.op == op::V_ACCVGPR_READ_B32 || pair.between.is_some_and(is_agpr_move))
    {
        pair.on_result(Rule::AccvgprMem, 2, &vgpr_source);
    }
    if consumer.is(Class::MFMA) || consumer.op == op::V_ACCVGPR_WRITE_B32 {
        pair.on_write_of(Rule::ValuMfma, 4, Reg::EXEC);
        pair.on_result(Rule::ValuMfma, 2, &vgpr_source);
    }
    let accumulator = |touch: &Touch| consumer.is(Class::MFMA) && is_accumulator(consumer, touch);
    if producer.op == op::V_ACCVGPR_WRITE_B32 {
        pair.on_result(Rule::AccvgprWrite, 3, &|touch| is_source(touch) && !accumulator(touch));
        pair.on_result(Rule::AccvgprWrite, 1, &accumulator);
    }
    let Some(first) = first else { return };
    match consumer.op {
        op::V_ACCVGPR_READ_B32 => pair.on_result(Rule::MfmaUse, first.passes + 2, &is_source),
        op::V_ACCVGPR_WRITE_B32 => {
            pair.on_result(Rule::MfmaUse, first.passes - 1, &|touch| touch.written);
            if let Some(reg) = overwritten_accumulator(pair) {
                pair.need(Rule::MfmaCWar, first.passes.saturating_sub(3), Some(reg));
            }
        }
        _ if consumer.is(Class::MFMA) => {
            let is_part = |touch: &Touch| is_source(touch) && Some(touch.reg) != producer.inst().reg(0);
            pair.on_result(Rule::MfmaAb, 4, &|touch| is_part(touch) && !accumulator(touch));
            pair.on_result(Rule::MfmaC, 2, &|touch| is_part(touch) && accumulator(touch));
        }
        _ => {}
    }
}
