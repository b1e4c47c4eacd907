//! Matrix multiplication on 16-bit and wider floating-point numbers and on integers: WMMA and dense MFMA.

use super::{Handler, Machine};
use crate::arithmetic::{Kind, Number};
use crate::finding::Done;
use crate::wave::low_bits;
use wavelens_isa::{Class, Inst};

/// A lane, and the number of an element in that lane's registers.
type Slot = (usize, usize);

struct Shape {
    out: Number,
    ty: Number,
    /// Rows and columns of the result, which is square.
    side: usize,
    depth: usize,
}

fn shape(inst: &Inst) -> Option<Shape> {
    let name = inst.op.name().trim_end_matches("_1k");
    let mut parts = name.split('_').skip(2);
    let (out, sizes) = (Number::named(parts.next()?)?, parts.next()?);
    let mut sizes = sizes.splitn(3, 'x');
    let (side, last) = (sizes.next()?.parse().ok()?, sizes.nth(1)?);
    let (depth, joined) = last.split_at(last.find(|c: char| !c.is_ascii_digit()).unwrap_or(last.len()));
    let ty = Number::named(parts.last().unwrap_or(joined))?;
    let is_plain =
        inst.modifiers.cbsz == 0 && inst.modifiers.blgp == 0 && (name.contains("_wmma") || name.contains("_mfma"));
    is_plain.then_some(Shape { out, ty, side, depth: depth.parse().ok()? })
}

impl Machine<'_> {
    fn element(&self, inst: &Inst, operand: usize, (lane, index): Slot, stride: u32) -> u64 {
        let bit = index * stride as usize;
        inst.reg(operand).map_or_else(
            || self.operand(inst, operand, 0),
            |reg| self.wave.get(reg.part(bit as u16 / 32, 2), lane) >> (bit % 32),
        )
    }

    fn multiply(&mut self, inst: &Inst) -> Done {
        let (Some(Shape { out, ty, side, depth }), Some(result)) = (shape(inst), inst.reg(0)) else { return Ok(()) };
        let (lanes, is_gfx11) = (self.wave.lanes, inst.op.is(Class::WMMA) && self.target().major() == 11);
        let stride = if is_gfx11 { 32 } else { out.bits };
        let per_lane = usize::from(result.width) * 32 / stride as usize;
        let blocks = per_lane * lanes / (side * side);
        // The lanes of a group hold this many consecutive rows.
        let run = if is_gfx11 || out.bits == 64 {
            1
        } else if inst.op.is(Class::WMMA) {
            per_lane
        } else {
            4
        };
        let depth_per_lane = if is_gfx11 { depth } else { (depth * side * blocks / lanes).max(1) };
        let factor = |operand: usize, block: usize, row: usize, k: usize| {
            let bits = self.element(
                inst,
                operand,
                ((row + side * (block + blocks * (k / depth_per_lane))) % lanes, k % depth_per_lane),
                ty.bits,
            );
            if inst.modifiers.neg_lo >> (operand - 1) & 1 != 0 && !ty.is_float() {
                Number { kind: Kind::Signed, ..ty }
            } else {
                ty
            }
            .value(bits)
        };
        let shift = if is_gfx11 && out.bits == 16 && inst.modifiers.op_sel & 4 != 0 { 16 } else { 0 };
        let compute = |(lane, index): Slot| {
            let position = index % run + run * (lane / side + lanes / side * (index / run));
            let (block, row) = (position / side, position % side);
            let sum: f64 = (0..depth).map(|k| factor(1, block, row, k) * factor(2, block, lane % side, k)).sum();
            let total = sum + out.value(self.element(inst, 3, (lane, index), stride) >> shift);
            (lane, index, if out.is_float() || inst.modifiers.clamp { out.encode(total) } else { total as i64 as u64 })
        };
        for (lane, index, bits) in
            (0..lanes).flat_map(|lane| (0..per_lane).map(move |index| (lane, index))).map(compute).collect::<Vec<_>>()
        {
            let bit = index * stride as usize + shift;
            let (reg, mask) =
                (result.part(bit as u16 / 32, out.bits.div_ceil(32) as u8), low_bits(out.bits) << (bit % 32));
            self.wave.set(reg, lane, self.wave.get(reg, lane) & !mask | bits << (bit % 32) & mask);
        }
        Ok(())
    }
}

pub fn handler(inst: &Inst) -> Option<Handler> {
    (inst.op.is(Class::MFMA | Class::WMMA) && shape(inst).is_some()).then_some(|m, inst| m.multiply(inst))
}
