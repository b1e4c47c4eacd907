//! Matrix multiplication: WMMA and MFMA.

use wavelens_isa::{Feature, Op};
use wavelens_mir::{Bank, Class, OperandFlags, inst};

use super::arithmetic::register_type;
use super::*;

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn matrix(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let is_wmma = call.name.starts_with("wmma.");
        if !is_wmma && !call.name.starts_with("mfma.") {
            return Ok(None);
        }
        let stem = call.name.trim_end_matches(".tied").replace(".1k", "_1k").replace('.', "_");
        let (plain, split) = (
            format!("v_{stem}"),
            format!("v_{}", stem.replace("i8", "_i8").replace("xf32", "_xf32").replace("__", "_")),
        );
        let op = Op::spelled(&plain, &self.env.target).or_else(|| Op::spelled(&split, &self.env.target));
        let op =
            op.ok_or_else(|| format!("{} has no instruction for llvm.amdgcn.{}", self.env.target.name(), call.name))?;
        let is_signed = is_wmma && call.name.contains(".iu");
        let positions = if is_signed { [1, 3, 4] } else { [0, 1, 2] };
        call.arg(positions[2])?;
        let args = positions.map(|at| call.args[at].cast(register_type(call.args[at].ty(), true)));
        let ty = register_type(call.ty, true);
        let def = if is_wmma || ty.dwords() > 4 { out(0).with(OperandFlags::EARLY_CLOBBER) } else { out(0) };
        let mut inst = inst!(op, [def], arg(0), arg(1), arg(2));
        let modifiers = &mut inst.modifiers;
        if is_signed {
            (modifiers.neg_lo, modifiers.clamp) = ((call.imm(0)? | call.imm(2)? << 1) as u8, call.flag(5)?);
        } else if is_wmma && call.args.len() > 3 {
            modifiers.op_sel = (call.imm(3)? << 2) as u8;
        } else if !is_wmma {
            (modifiers.cbsz, modifiers.abid, modifiers.blgp) =
                (call.imm(3)? as u8, call.imm(4)? as u8, call.imm(5)? as u8);
        }
        if is_wmma {
            modifiers.op_sel_hi = 7;
            inst.uses[2] = arg(2).tied();
            // This form keeps the halves of the accumulator that it does not write.
            inst.defs[0].flags.set(OperandFlags::TIED, call.name.ends_with(".tied"));
        }
        let has_no_agprs = self.env.has(Feature::Gfx90aInsts) && self.ir.attributes.int("amdgpu-agpr-alloc") == Some(0);
        let class = Class::new(if is_wmma || has_no_agprs { Bank::Vgpr } else { Bank::Agpr }, ty.dwords());
        one(self.pure(inst, class, ty, &args).cast(call.ty))
    }
}
