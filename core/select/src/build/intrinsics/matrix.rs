//! Matrix multiplication: WMMA and MFMA, dense and sparse.

use wavelens_isa::{Feature, Op};
use wavelens_mir::{Bank, Class, OperandFlags, inst};

use super::arithmetic::register_type;
use super::*;

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn matrix(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (is_wmma, is_sparse) = match call.name.split('.').next() {
            Some("wmma") => (true, false),
            Some("swmmac") => (true, true),
            Some("mfma") => (false, false),
            Some("smfmac") => (false, true),
            _ => return Ok(None),
        };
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
        let widths = match is_wmma {
            true => self.wmma_widths(call.name, is_sparse),
            false => Some([1, 2, 0].map(|at| u32::from(op.info().operands[at].width))),
        };
        if widths != Some(args.map(|arg| arg.ty().dwords())) || args[2].ty() != ty {
            return Err(format!("llvm.amdgcn.{} does not take these types on this target and wave size", call.name));
        }
        let mut args: Values = args.into_iter().collect();
        let def =
            if is_wmma || ty.dwords() > 4 && !is_sparse { out(0).with(OperandFlags::EARLY_CLOBBER) } else { out(0) };
        let mut inst = inst!(op, [def], arg(0), arg(1), arg(2));
        let rest = positions[2] + 1 + usize::from(is_sparse);
        let modifiers = &mut inst.modifiers;
        if is_signed {
            (modifiers.neg_lo, modifiers.clamp) = ((call.imm(0)? | call.imm(2)? << 1) as u8, call.flag(rest)?);
        } else if is_wmma && call.args.len() > rest {
            modifiers.op_sel = (call.imm(rest)? << 2) as u8;
        } else if !is_wmma {
            (modifiers.cbsz, modifiers.abid) = (call.imm(rest)? as u8, call.imm(rest + 1)? as u8);
            modifiers.blgp = if is_sparse { 0 } else { call.imm(rest + 2)? as u8 };
        }
        modifiers.op_sel_hi = if is_wmma { 7 } else { 0 };
        if is_sparse {
            args.push(parts::to_dwords(call.arg(rest - 1)?, N::AnyExt).lane(0));
            inst.uses[2] = arg(3);
            inst.uses.push(arg(2).tied());
        } else if is_wmma {
            inst.uses[2] = arg(2).tied();
            // This form keeps the halves of the accumulator that it does not write.
            inst.defs[0].flags.set(OperandFlags::TIED, call.name.ends_with(".tied"));
        }
        let has_no_agprs = self.env.has(Feature::Gfx90aInsts) && self.ir.attributes.int("amdgpu-agpr-alloc") == Some(0);
        let class = Class::new(if is_wmma || is_sparse || has_no_agprs { Bank::Vgpr } else { Bank::Agpr }, ty.dwords());
        one(self.pure(inst, class, ty, &args).cast(call.ty))
    }

    /// The dwords of the two factors and of the accumulator. GFX11 gives each lane a whole row of a factor, and each
    /// accumulated value a dword; later chips spread all three over the wave.
    fn wmma_widths(&self, name: &str, is_sparse: bool) -> Option<[u32; 3]> {
        let parts: Vec<&str> = name.split('.').collect();
        let number = |part: usize| parts.get(part)?.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
        let (row, lanes) = (number(2)? * number(3)? / 32, self.env.target.wave_size());
        if !self.env.has_op(wavelens_isa::op::V_SWMMAC_F32_16X16X32_F16) {
            return Some([row, row, 256 / lanes]);
        }
        let factor = 16 * row / lanes;
        Some([(factor >> u32::from(is_sparse)).max(1), factor.max(1), 8 * number(1)? / lanes])
    }
}
