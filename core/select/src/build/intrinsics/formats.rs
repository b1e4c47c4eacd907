//! Conversions to and from 8-bit floats, and conversions with a rounding mode of their own.

use wavelens_isa::{Encoding, Op, SdwaSelect, op};
use wavelens_mir::{Class, Inst, Opcode, inst};

use super::*;

/// In the order of the mode register's values.
const ROUNDINGS: [&str; 4] = ["round.tonearest", "round.upward", "round.downward", "round.towardzero"];

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn small_floats(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        use SdwaSelect::*;
        let is_small = call.name.starts_with("cvt.") && (call.name.contains("fp8") || call.name.contains("bf8"));
        let Some(op) = is_small.then(|| Op::named(&format!("v_{}", call.name.replace('.', "_")))).flatten() else {
            return Ok(None);
        };
        let (part, has_sdwa) = (call.imm(call.args.len() - 1)? as u8 & 3, self.env.generation < 11);
        let sources = &call.args[..call.args.len() - 1];
        let mut inst = Inst::build(op.into(), &[out(0)], &[arg(0), arg(1), arg(2).tied()][..sources.len()]).e64();
        let (modifiers, is_pair) = (&mut inst.modifiers, call.name.starts_with("cvt.pk."));
        match (sources.len(), is_pair) {
            _ if part == 0 => {}
            (1, _) if has_sdwa => {
                modifiers.sdwa.src_sel[0] = if is_pair { Word1 } else { [Byte1, Byte2, Byte3][usize::from(part) - 1] };
                inst.encoding = Encoding::Sdwa;
            }
            (1, true) => modifiers.op_sel = 1,
            (_, true) => modifiers.op_sel = 8,
            (_, false) if has_sdwa => modifiers.op_sel = part << 2,
            (_, false) => modifiers.selector = part,
        }
        one(self.pure(inst, Class::vgpr(call.ty.dwords()), call.ty, sources))
    }

    pub(super) fn truncate_rounding(&mut self, call: &Call<'_, 'd>) -> Outcome<V<'d>> {
        let (x, asked) = (call.arg(0)?, self.metadata_text(call.inst.operand(1)));
        let mode =
            ROUNDINGS.iter().position(|&name| Some(name) == asked).ok_or("this rounding mode is not supported")?;
        let op = match (x.ty().element(), call.ty.element()) {
            (F32, F16) if self.env.has16 => op::V_CVT_F16_F32,
            (F64, F32) => op::V_CVT_F32_F64,
            (from, to) => return Err(format!("{from} cannot be rounded to {to} in a chosen direction")),
        };
        self.s.f.info.sets_rounding = true;
        let (ty, source) = (call.ty.element(), Class::vgpr(x.ty().element().dwords()));
        let insts = [Inst::copy(out(1), arg(0)), inst!(Opcode::RoundingConvert(op), [out(0)], out(1), mode as u32)];
        let template = self.dag.add_template(Template::new(insts, &[self.env.class(ty, true), source]));
        let convert = |at| self.dag.add(N::Template(template), ty, &[x.lane(at)], Effect::None, Some(self.divergent));
        Ok(self.dag.build_with(call.ty.count(), convert))
    }
}
