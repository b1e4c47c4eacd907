//! Prints what follows the operands, in the order in which each format has it.

use super::symbolic;
use super::text::Text;
use crate::fields::names::{DIMENSIONS, OUTPUT_MODIFIERS, SCOPES, SDWA_SELECTS, SDWA_UNUSED, temporal_hint};
use crate::{Class, Encoding, Feature, Format, Inst, Op, Role, Target, cache, op};

pub fn print(out: &mut String, inst: &Inst, target: &Target) {
    let m = &inst.modifiers;
    match inst.op.format() {
        Format::Pseudo | Format::Sop1 | Format::Sop2 | Format::Sopc | Format::Sopk | Format::Sopp => {}
        Format::Smem => {
            let has_register = inst.operand(Role::ScalarOffset).is_some_and(|offset| offset.reg().is_some());
            if has_register && (m.offset != 0 || m.explicit_offset) {
                out.text(" offset:").signed_hex(m.offset.into());
            }
            cache_policy(out, inst, target);
        }
        Format::Ds => {
            if inst.op.is(Class::TWO_OFFSETS) {
                out.nonzero(" offset0:", m.offset.into()).nonzero(" offset1:", m.offset1.into());
            } else if inst.op == op::DS_SWIZZLE_B32 && m.offset != 0 {
                symbolic::swizzle(out, m.offset as u16, target);
            } else {
                out.nonzero(" offset:", m.offset.into());
            }
            out.flag(m.gds, " gds");
        }
        Format::Mubuf | Format::Mtbuf | Format::Flat | Format::Global | Format::Scratch => {
            if let Some(format) = m.format {
                symbolic::buffer_format(out, format, target);
            }
            out.flag(m.idxen, " idxen").flag(m.offen, " offen").flag(m.addr64, " addr64");
            let lds_first = inst.op == op::BUFFER_STORE_LDS_DWORD;
            out.nonzero(" offset:", m.offset.into()).flag(lds_first, " lds");
            cache_policy(out, inst, target);
            out.flag(m.lds && !lds_first, " lds").flag(m.tfe, " tfe");
        }
        Format::Image => image(out, inst, target),
        Format::Export => {
            out.flag(m.done, " done").flag(m.compr, " compr").flag(m.vm, " vm").flag(m.row_en, " row_en");
        }
        Format::Ldsdir if target.major() >= 12 => {
            out.text(" wait_va_vdst:")
                .decimal(m.wait_vdst.into())
                .text(" wait_vm_vsrc:")
                .decimal(m.wait_vm_vsrc.into());
        }
        Format::Ldsdir => _ = out.text(" wait_vdst:").decimal(m.wait_vdst.into()),
        Format::Vinterp => {
            op_sel(out.flag(m.clamp, " clamp"), inst);
            out.text(" wait_exp:").decimal(m.wait_exp.into());
        }
        _ if matches!(inst.encoding, Encoding::Native | Encoding::Dual)
            && inst.op.has_encoding(inst.encoding, target) => {}
        _ => vector(out, inst, target),
    }
}

fn cache_policy(out: &mut String, inst: &Inst, target: &Target) {
    let policy = inst.modifiers.cache;
    let has = |bit: u8| policy & bit != 0;
    if target.major() >= 12 {
        match temporal_hint(inst.op, policy) {
            _ if !has(cache::TH) => &mut *out,
            Some((kind, name)) => out.text(" th:").text(kind).text(name),
            None => out.text(" th:").hex((policy & cache::TH).into()),
        };
        out.flag(has(cache::SCOPE), " scope:").flag(has(cache::SCOPE), SCOPES[usize::from(policy >> 3 & 3)]);
    } else if target.has(Feature::Gfx940Insts) && !inst.op.is(Class::SMEM) {
        out.flag(has(cache::SC0), " sc0").flag(has(cache::NT), " nt").flag(has(cache::SC1), " sc1");
    } else {
        out.flag(has(cache::GLC), " glc").flag(has(cache::SLC), " slc");
        out.flag(has(cache::DLC) && target.major() >= 10, " dlc");
        out.flag(has(cache::SCC) && target.has(Feature::Gfx90aInsts), " scc");
    }
}

fn image(out: &mut String, inst: &Inst, target: &Target) {
    let m = &inst.modifiers;
    if inst.op.name().starts_with("image_bvh") {
        out.flag(m.a16, " a16");
        return;
    }
    if m.dmask != 0 {
        out.text(" dmask:").hex(m.dmask.into());
    }
    if target.major() >= 10 {
        out.text(" dim:SQ_RSRC_IMG_").text(DIMENSIONS[usize::from(m.dim & 7)]);
    }
    out.flag(
        m.unorm && (target.major() < 12 || inst.op.is(Class::SAMPLER) || inst.op == op::IMAGE_MSAA_LOAD),
        " unorm",
    );
    cache_policy(out, inst, target);
    out.flag(m.r128, " r128").flag(m.a16, " a16").flag(m.tfe, " tfe").flag(m.lwe, " lwe");
    out.flag(m.da && target.major() < 10, " da").flag(m.d16, " d16");
}

/// What [`crate::Modifiers::selector`] means for an operation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selector {
    Bitop3,
    IndexKey,
    ByteSel,
}

pub(crate) fn selector_of(op: Op) -> Selector {
    match op {
        op::V_BITOP3_B16 | op::V_BITOP3_B32 => Selector::Bitop3,
        _ if op.is(Class::WMMA) => Selector::IndexKey,
        _ => Selector::ByteSel,
    }
}

/// How many sources `op_sel` and its kin list. An accumulator counts, though it is not written out.
pub(crate) fn source_count(op: Op) -> usize {
    let named = op.info().operands.iter().filter(|spec| matches!(spec.role, Role::Src | Role::Attribute)).count();
    let accumulates = matches!(
        op,
        op::V_CVT_SR_FP8_F32 | op::V_CVT_SR_BF8_F32 | op::V_CVT_SCALEF32_PK_FP4_F16 | op::V_CVT_SCALEF32_PK_FP4_BF16
    ) || op.format() == Format::Vop2 && op.is(Class::TIED);
    (named + usize::from(accumulates)).min(3)
}

fn op_sel(out: &mut String, inst: &Inst) {
    let (bits, sources) = (u32::from(inst.modifiers.op_sel), source_count(inst.op));
    match inst.op.format() {
        _ if bits == 0 => out,
        _ if inst.op.name().starts_with("v_permlane") => out.list(" op_sel:", bits, 2, 1),
        Format::Vopc if inst.encoding == Encoding::Vop3Dpp || inst.operands[0].reg().is_none() => {
            out.list(" op_sel:", bits, 2, 1)
        }
        _ if inst.op.is(Class::MFMA) || inst.op.format() == Format::Vop3p => out.list(" op_sel:", bits, sources, 1),
        _ => out.list(" op_sel:", bits & ((1 << sources) - 1) | bits >> 3 << sources, sources + 1, 1),
    };
}

fn vector(out: &mut String, inst: &Inst, target: &Target) {
    let (m, op) = (&inst.modifiers, inst.op);
    out.flag(m.high, " high");
    if selector_of(op) == Selector::Bitop3 && m.selector != 0 {
        if m.selector > 10 {
            out.text(" bitop3:").hex(m.selector.into())
        } else {
            out.nonzero(" bitop3:", m.selector.into())
        };
    }
    op_sel(out, inst);
    if op.is(Class::PACKED | Class::MIX | Class::MFMA) {
        packed(out, inst, target);
    }
    out.flag(m.clamp, " clamp").text(OUTPUT_MODIFIERS[usize::from(m.omod & 3)]);
    if selector_of(op) == Selector::ByteSel {
        out.nonzero(" byte_sel:", m.selector.into());
    }
    match inst.encoding {
        Encoding::Dpp | Encoding::Vop3Dpp if m.dpp.dpp8 => _ = out.list(" dpp8:", m.dpp.control, 8, 3),
        Encoding::Dpp | Encoding::Vop3Dpp => {
            symbolic::dpp_control(out, m.dpp.control, target);
            out.text(" row_mask:").hex(m.dpp.row_mask.into()).text(" bank_mask:").hex(m.dpp.bank_mask.into());
        }
        Encoding::Sdwa => sdwa(out, inst),
        _ => {}
    }
    out.flag(m.dpp.bound_ctrl, " bound_ctrl:1").flag(m.dpp.fetch_inactive, " fi:1");
}

fn packed(out: &mut String, inst: &Inst, target: &Target) {
    let (m, op, sources) = (&inst.modifiers, inst.op, source_count(inst.op));
    let all = (1 << sources) - 1;
    let default = if op.is(Class::MIX) { 0 } else { all };
    if op.is(Class::OP_SEL) && !op.is(Class::WMMA) && m.op_sel_hi & all != default {
        out.list(" op_sel_hi:", m.op_sel_hi.into(), sources, 1);
    }
    if op.is(Class::WMMA) {
        out.nonzero(" index_key:", m.selector.into());
    }
    for (name, bits) in [(" neg_lo:", m.neg_lo), (" neg_hi:", m.neg_hi)].into_iter().filter(|pair| pair.1 != 0) {
        out.list(name, bits.into(), sources, 1);
    }
    out.nonzero(" cbsz:", m.cbsz.into()).nonzero(" abid:", m.abid.into());
    if m.blgp != 0 && op.is(Class::DOUBLE) && target.has(Feature::Gfx940Insts) {
        out.list(" neg:", m.blgp.into(), 3, 1);
    } else {
        out.nonzero(" blgp:", m.blgp.into());
    }
}

fn sdwa(out: &mut String, inst: &Inst) {
    let (sdwa, specs) = (&inst.modifiers.sdwa, inst.op.info().operands);
    let from_fp8 =
        matches!(inst.op, op::V_CVT_F32_FP8 | op::V_CVT_F32_BF8 | op::V_CVT_PK_F32_FP8 | op::V_CVT_PK_F32_BF8);
    if specs.first().is_some_and(|spec| spec.role == Role::Dst) && !from_fp8 {
        out.text(" dst_sel:").text(SDWA_SELECTS[sdwa.dst_sel as usize].0);
        out.text(" dst_unused:").text(SDWA_UNUSED[sdwa.dst_unused as usize].0);
    }
    let sources = specs.iter().filter(|spec| spec.role == Role::Src);
    for ((name, select), _) in [" src0_sel:", " src1_sel:"].into_iter().zip(sdwa.src_sel).zip(sources) {
        out.text(name).text(SDWA_SELECTS[select as usize].0);
    }
}
