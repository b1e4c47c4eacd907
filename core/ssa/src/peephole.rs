//! Local clean-ups: copies read from their first source, comparisons that SCC already answers go, and constants
//! enter multiply-adds.

use rustc_hash::FxHashMap;
use wavelens_isa::{Encoding, Op, Type, op};
use wavelens_mir::{Function, Inst, InstFlags, InstId, OpClass, Opcode, Operand, Sub, VReg, Value, inst};

use crate::graph::{Graph, writes_scc};
use crate::operands::{commute, fit_sources, has_modifiers, is_inline};

pub fn simplify(f: &mut Function) {
    let g = &mut Graph::new(f);
    let mut copies: FxHashMap<Value, VReg> = FxHashMap::default();
    for block in g.block_list() {
        copies.clear();
        for id in g.inst_list(block) {
            match g[id].opcode {
                _ if g.is_removed(id) => {}
                Opcode::RegSequence => _ = read_first_sources(g, id),
                Opcode::Copy => _ = read_first_sources(g, id) || share_copy(g, id, &mut copies).is_some(),
                Opcode::Isa(op) if op.is(OpClass::SALU) && op.is(OpClass::COMPARE) => _ = drop_comparison(g, id, op),
                Opcode::Isa(op) => _ = take_constant(g, id, op),
                _ => {}
            }
        }
    }
}

/// Where the bits of an operand were one step earlier.
fn previous_source(g: &Graph, operand: Operand) -> Option<Operand> {
    let (def, sub) = (&g[g.def(operand.vreg()?)?], operand.sub());
    let source = match def.opcode {
        Opcode::Copy if g.operand_class(&def.uses[0])?.halves == g.operand_class(&def.defs[0])?.halves => {
            def.uses[0].part(sub)
        }
        Opcode::RegSequence if !sub.is_whole() => {
            let (part, at) = def
                .sequence_parts()
                .find(|(_, at)| at.first <= sub.first && sub.first + sub.count <= at.first + at.count)?;
            if at == sub { part } else { part.part(Sub { first: sub.first - at.first, ..sub }) }
        }
        _ => return None,
    };
    source.vreg().map(|_| source.plain())
}

fn read_first_sources(g: &mut Graph, id: InstId) -> bool {
    let (Some(result), mut has_changed) = (g[id].result(), false) else { return false };
    for index in 0..g[id].uses.len() {
        let operand = g[id].uses[index];
        let Some(halves) = g.operand_class(&operand).map(|class| class.halves) else { continue };
        let fits = |source: &Operand| {
            g.is_aligned(source)
                && g.operand_class(source)
                    .is_some_and(|class| class.bank == g[result].class.bank && class.halves == halves)
        };
        if let Some(source) =
            std::iter::successors(previous_source(g, operand), |&source| previous_source(g, source)).take(16).find(fits)
        {
            g.set_use(id, index, source);
            has_changed = true;
        }
    }
    has_changed
}

fn share_copy(g: &mut Graph, id: InstId, copies: &mut FxHashMap<Value, VReg>) -> Option<()> {
    let (result, source) = (g[id].result()?, g[id].uses[0]);
    let earlier = *copies.entry(source.vreg().map(|_| source.value)?).or_insert(result);
    if earlier != result && g[earlier].class == g[result].class {
        g.remove(id);
        g.replace_uses(result, earlier.into());
    }
    Some(())
}

/// Whether an instruction sets SCC to say that its result is not zero.
fn tests_result(op: Op) -> bool {
    let families = [
        "s_and",
        "s_or",
        "s_xor",
        "s_xnor",
        "s_nand",
        "s_nor",
        "s_not",
        "s_lshl_",
        "s_lshr",
        "s_ashr",
        "s_bfe",
        "s_abs",
        "s_bcnt",
        "s_wqm",
        "s_quadmask",
    ];
    families.iter().any(|family| op.name().starts_with(family)) && !op.name().contains("exec")
}

fn drop_comparison(g: &mut Graph, id: InstId, compare: Op) -> Option<()> {
    let (value, constant) = (g[id].uses[0], g.constant(g[id].uses.get(1)?)?);
    let def =
        g.def(value.vreg().filter(|_| value.sub().is_whole())?).filter(|&def| g.block_of(def) == g.block_of(id))?;
    let (producer, is_wide) = (g[def].op()?, matches!(compare, op::S_CMP_EQ_U64 | op::S_CMP_LG_U64));
    if g.preceding(id).take(64).find(|&other| other == def || writes_scc(&g[other])) != Some(def) {
        return None;
    }
    let is_equal = match compare {
        op::S_CMP_EQ_U32 | op::S_CMP_EQ_U64 => true,
        op::S_CMP_LG_U32 | op::S_CMP_LG_U64 => false,
        _ => return None,
    };
    let single_bit = |at: usize| {
        let bits = g.constant(&g[def].uses[at])? as u64 & if is_wide { u64::MAX } else { u32::MAX.into() };
        bits.is_power_of_two().then(|| (bits, g[def].uses[1 - at]))
    };
    let bit = matches!(producer, op::S_AND_B32 | op::S_AND_B64).then(|| single_bit(0).or(single_bit(1))).flatten();
    if let Some((bits, source)) = bit
        .filter(|&(bits, _)| constant == 0 || constant as u32 == bits as u32 && (!is_wide || constant as u64 == bits))
    {
        let wants_set = is_equal != (constant == 0);
        // An earlier comparison may have been replaced by this result's SCC already.
        let is_scc_read =
            g.preceding(id).take_while(|&other| other != def).any(|other| g[other].reads_reg(wavelens_mir::Phys::SCC));
        if g.has_one_use(value.vreg()?) && !is_scc_read {
            let tests =
                if is_wide { [op::S_BITCMP0_B64, op::S_BITCMP1_B64] } else { [op::S_BITCMP0_B32, op::S_BITCMP1_B32] };
            g.rewrite(def, inst!(tests[usize::from(wants_set)], [], source, bits.ilog2()));
        } else if !wants_set {
            return None;
        }
    } else {
        let mirrors_scc = matches!(producer, op::S_CSELECT_B32 | op::S_CSELECT_B64)
            && g[def].uses[0].imm().is_some_and(|bits| bits != 0)
            && g[def].uses[1].imm() == Some(0);
        if is_equal || constant != 0 || !(tests_result(producer) || mirrors_scc) {
            return None;
        }
        if mirrors_scc {
            let writer = g.preceding(def).find(|&other| writes_scc(&g[other]))?;
            g[writer].flags -= InstFlags::DEAD_SCC;
        }
    }
    g[def].flags -= InstFlags::DEAD_SCC;
    g.remove(id);
    Some(())
}

/// The forms of a multiply-add whose factor, or whose addend, is a literal.
pub fn literal_forms(op: Op) -> Option<(Op, Op, Type)> {
    Some(match op {
        op::V_MAD_F32 | op::V_MAC_F32 => (op::V_MADMK_F32, op::V_MADAK_F32, Type::F32),
        op::V_FMA_F32 | op::V_FMAC_F32 => (op::V_FMAMK_F32, op::V_FMAAK_F32, Type::F32),
        op::V_MAD_F16 | op::V_MAD_LEGACY_F16 | op::V_MAC_F16 => (op::V_MADMK_F16, op::V_MADAK_F16, Type::F16),
        op::V_FMA_F16 | op::V_FMAC_F16 => (op::V_FMAMK_F16, op::V_FMAAK_F16, Type::F16),
        _ => return None,
    })
}

fn take_constant(g: &mut Graph, id: InstId, op: Op) -> Option<()> {
    let (scaled, offset, ty) = literal_forms(op).filter(|forms| forms.0.exists(&g.target) && !has_modifiers(&g[id]))?;
    if g[id].encoding != Encoding::Vop3 || g.operand_class(&g[id].defs[0])?.halves == 1 {
        return None;
    }
    let own_constant = |g: &Graph, at: usize| {
        let operand = &g[id].uses[at];
        let def = g.def(operand.vreg().filter(|&reg| g.has_one_use(reg))?)?;
        g.constant(operand).filter(|_| g.block_of(def) == g.block_of(id)).map(Operand::from)
    };
    let literal = |at: usize| own_constant(g, at).filter(|constant| !is_inline(g, ty, constant));
    let has_room = |g: &Graph, at: usize| g.is_vector(&g[id].uses[at]) || g.target.constant_bus_limit() > 1;
    let addend_is_literal = g.constant(&g[id].uses[2]).is_some_and(|bits| !is_inline(g, ty, &bits.into()));
    let factor = (0..2).find_map(|at| Some((literal(at)?, 1 - at)));
    let new = match factor.filter(|&(_, other)| has_room(g, other) && g.is_vector(&g[id].uses[2]) && !addend_is_literal)
    {
        Some((constant, other)) => inst!(scaled, [g[id].defs[0]], g[id].uses[other], constant, g[id].uses[2].plain()),
        None => {
            let constant = literal(2)?;
            let small = |g: &Graph, at| own_constant(g, at).filter(|constant| is_inline(g, ty, constant));
            if small(g, 0).is_none() && small(g, 1).is_some() && has_room(g, 0) {
                commute(g, id);
            } else if small(g, 0).is_none() && !(has_room(g, 0) && g.is_vector(&g[id].uses[1])) {
                return None;
            }
            inst!(offset, [g[id].defs[0]], small(g, 0).unwrap_or(g[id].uses[0]), g[id].uses[1], constant)
        }
    };
    let flags = g[id].flags;
    g.rewrite(id, Inst { flags, ..new });
    fit_sources(g, id);
    Some(())
}
