//! Expands the operations that stayed whole until their unit was known.

use wavelens_isa::{Feature, Op, op};
use wavelens_mir::{
    BlockId, Class, Early, Function, Inst, InstId, OpClass, Opcode, Operand, OperandFlags, Phys, Place, Probability,
    Sub, inst,
};

use crate::graph::{Graph, writes_scc};
use crate::indexing;
use crate::operands::fit_sources;

pub fn expand(f: &mut Function) {
    let early = |id: InstId| if let Opcode::Early(early) = f[id].opcode { Some((id, early)) } else { None };
    let list: Vec<(InstId, Early)> = f.all_insts().filter_map(early).collect();
    if list.is_empty() {
        return;
    }
    let g = &mut Graph::new(f);
    for (id, early) in list {
        match early {
            Early::ScalarAdd64 => add_scalars(g, id, [op::S_ADD_U32, op::S_ADDC_U32]),
            Early::ScalarSub64 => add_scalars(g, id, [op::S_SUB_U32, op::S_SUBB_U32]),
            Early::VectorAdd64 if g.target.has(Feature::LshlAddU64Inst) => {
                let add = inst!(op::V_LSHL_ADD_U64, [g[id].defs[0]], g[id].uses[0], 0, g[id].uses[1]);
                g.rewrite(id, add);
                fit_sources(g, id);
            }
            Early::VectorAdd64 => add_vectors(g, id, [op::V_ADD_CO_U32, op::V_ADD_CO_CI_U32]),
            Early::VectorSub64 => add_vectors(g, id, [op::V_SUB_CO_U32, op::V_SUB_CO_CI_U32]),
            Early::ScalarMulU32 | Early::ScalarMulI32 => g[id].opcode = op::S_MUL_U64.into(),
            Early::ScalarAddCarry => add_with_carry(g, id, [op::S_ADD_U32, op::S_ADDC_U32]),
            Early::ScalarSubCarry => add_with_carry(g, id, [op::S_SUB_U32, op::S_SUBB_U32]),
            Early::VectorSelect64 => select_pair(g, id),
            Early::InverseBallot => g[id].opcode = Opcode::Copy,
            Early::WaveReduce(op) => reduce(g, id, op),
            Early::ElementRead | Early::ElementWrite => indexing::expand(g, id),
            Early::SimulatedTrap => simulate_trap(g, id),
            Early::EndingTrap => {
                let (span, block) = (g[id].span, block_for_trap(g, id));
                g.append(block, inst!(op::S_ENDPGM, []).at(span));
            }
        }
    }
}

/// The low halves of the first two uses, then their high halves.
fn halves(g: &mut Graph, id: InstId) -> [[Operand; 2]; 2] {
    let (a, b) = (g[id].uses[0], g[id].uses[1]);
    let [a, b] = [a, b].map(|whole| [0, 1].map(|index| g.half(id, whole, index)));
    [[a[0], b[0]], [a[1], b[1]]]
}

fn become_pair(g: &mut Graph, id: InstId, [low, high]: [Operand; 2]) {
    let pair = inst!(Opcode::RegSequence, [g[id].defs[0]], low, Sub::SUB0, high, Sub::SUB1);
    g.rewrite(id, pair);
}

fn add_scalars(g: &mut Graph, id: InstId, ops: [Op; 2]) {
    let halves = halves(g, id);
    let sums = [0, 1].map(|at| g.compute(id, Class::S32, Inst::build(ops[at].into(), &[], &halves[at])));
    become_pair(g, id, sums);
}

fn vector_step(g: &mut Graph, anchor: InstId, inst: Inst) -> Operand {
    let result = g.compute(anchor, Class::V32, inst.e64());
    g.previous(anchor).into_iter().for_each(|id| fit_sources(g, id));
    result
}

fn add_vectors(g: &mut Graph, id: InstId, ops: [Op; 2]) {
    let ([low, high], class) = (halves(g, id), g.condition_class());
    let (carry, unused) = (g.new_vreg(class), g.new_vreg(class));
    let low = vector_step(g, id, inst!(ops[0], [carry], low[0], low[1]));
    let high = vector_step(g, id, inst!(ops[1], [unused], high[0], high[1], carry));
    become_pair(g, id, [low, high]);
}

fn select_pair(g: &mut Graph, id: InstId) {
    let (mask, halves) = (g[id].uses[2], halves(g, id));
    let chosen = halves.map(|[a, b]| vector_step(g, id, inst!(op::V_CNDMASK_B32, [], a, b, mask)));
    become_pair(g, id, chosen);
}

fn add_with_carry(g: &mut Graph, id: InstId, ops: [Op; 2]) {
    let old = g[id].clone();
    let is_in_scc = |carry: &&Operand| {
        let select = carry
            .vreg()
            .and_then(|reg| g.def(reg))
            .filter(|&def| matches!(g[def].op(), Some(op::S_CSELECT_B32 | op::S_CSELECT_B64)));
        let select = select.filter(|&def| g[def].uses[..] == [(-1).into(), 0.into()]);
        select.is_some()
            && g.preceding(id).take(64).find(|&other| Some(other) == select || writes_scc(&g[other])) == select
    };
    if let Some(&carry) = old.uses.get(2).filter(|carry| !is_in_scc(carry)) {
        let test = match g.by_wave(op::S_CMP_LG_U32, op::S_CMP_LG_U64) {
            compare if compare.exists(&g.target) => inst!(compare, [], carry, 0),
            _ => {
                let [low, high] = [0, 1].map(|index| g.half(id, carry, index));
                inst!(op::S_CMP_LG_U32, [], g.compute(id, Class::S32, inst!(op::S_OR_B32, [], low, high)), 0)
            }
        };
        g.before(id, test);
    }
    g.before(id, inst!(ops[old.uses.len() - 2], [old.defs[0]], old.uses[0], old.uses[1]));
    let select = g.by_wave(op::S_CSELECT_B32, op::S_CSELECT_B64);
    g.rewrite(id, inst!(select, [old.defs[1]], -1, 0));
}

/// Combines two scalars of one or two dwords before `at`.
fn combine(g: &mut Graph, at: InstId, op: Op, a: Operand, b: Operand, class: Class) -> Operand {
    if op.is(OpClass::VALU) {
        let result = vector_step(g, at, inst!(op, [], a, b));
        return g.compute(at, class, inst!(op::V_READFIRSTLANE_B32, [], result));
    }
    if class.dwords() == 1 {
        return g.compute(at, class, inst!(op, [], a, b));
    }
    let (compare, mask) = match op {
        op::S_ADD_I32 | op::S_SUB_I32 => {
            let ops =
                if op == op::S_ADD_I32 { [op::S_ADD_U32, op::S_ADDC_U32] } else { [op::S_SUB_U32, op::S_SUBB_U32] };
            let sum = g.compute(at, class, inst!(Opcode::Early(Early::ScalarAdd64), [], a, b));
            g.previous(at).into_iter().for_each(|id| add_scalars(g, id, ops));
            return sum;
        }
        op::S_AND_B32 => return g.compute(at, class, inst!(op::S_AND_B64, [], a, b)),
        op::S_OR_B32 => return g.compute(at, class, inst!(op::S_OR_B64, [], a, b)),
        op::S_XOR_B32 => return g.compute(at, class, inst!(op::S_XOR_B64, [], a, b)),
        op::S_MIN_U32 => (op::V_CMP_LT_U64, g.condition_class()),
        op::S_MAX_U32 => (op::V_CMP_GT_U64, g.condition_class()),
        op::S_MIN_I32 => (op::V_CMP_LT_I64, g.condition_class()),
        _ => (op::V_CMP_GT_I64, g.condition_class()),
    };
    let held = g.copy_before(at, Class::V64, a);
    let wins = g.compute(at, mask, inst!(compare, [], b, held).e64());
    let test = inst!(g.by_wave(op::S_AND_B32, op::S_AND_B64), [], wins, g.exec());
    g.compute(at, mask, test);
    g.compute(at, class, inst!(op::S_CSELECT_B64, [], b, a))
}

/// The reduction of a value that all lanes share depends only on how many lanes there are.
fn reduce_uniform(g: &mut Graph, id: InstId, op: Op) {
    let (value, mask, exec) = (g[id].uses[0], g.mask_class(), g.exec());
    g[id].opcode = Opcode::Copy;
    if !matches!(op, op::S_ADD_I32 | op::S_SUB_I32 | op::S_XOR_B32 | op::V_ADD_F32 | op::V_SUB_F32) {
        return;
    }
    let (mov, count) = g.by_wave((op::S_MOV_B32, op::S_BCNT1_I32_B32), (op::S_MOV_B64, op::S_BCNT1_I32_B64));
    let active = g.compute(id, mask, inst!(mov, [], exec));
    let mut times = g.compute(id, Class::S32, inst!(count, [], active));
    if op.is(OpClass::VALU) {
        let times = vector_step(g, id, inst!(op::V_CVT_F32_I32, [], times));
        let value = if op == op::V_SUB_F32 { value.with(OperandFlags::NEG) } else { value };
        let product = vector_step(g, id, inst!(op::V_MUL_F32, [], value, times));
        let read = inst!(op::V_READFIRSTLANE_B32, [g[id].defs[0]], product);
        return g.rewrite(id, read);
    }
    if op == op::S_XOR_B32 {
        times = g.compute(id, Class::S32, inst!(op::S_AND_B32, [], times, 1));
    }
    let class = g.operand_class(&value).unwrap_or(Class::S32);
    let value = if op == op::S_SUB_I32 { combine(g, id, op, 0.into(), value, class) } else { value };
    if class.dwords() == 1 {
        let product = inst!(op::S_MUL_I32, [g[id].defs[0]], value, times);
        return g.rewrite(id, product);
    }
    let [low, high] = [0, 1].map(|index| g.half(id, value, index));
    let [low_product, carry, high] = [(op::S_MUL_I32, low), (op::S_MUL_HI_U32, low), (op::S_MUL_I32, high)]
        .map(|(op, part)| g.compute(id, Class::S32, inst!(op, [], part, times)));
    let high = g.compute(id, Class::S32, inst!(op::S_ADD_U32, [], carry, high));
    become_pair(g, id, [low_product, high]);
}

/// A loop visits the active lanes one by one.
fn reduce(g: &mut Graph, id: InstId, op: Op) {
    let (value, mask, exec) = (g[id].uses[0], g.mask_class(), g.exec());
    if !g.is_vector(&value) {
        return reduce_uniform(g, id, op);
    }
    let class = Class::sgpr(g.operand_class(&value).map_or(1, Class::dwords));
    let identity = match op {
        op::V_ADD_F32 => i32::MIN.into(),
        op::V_MIN_F32 | op::V_MAX_F32 => f32::NAN.to_bits().into(),
        op::S_MIN_U32 | op::S_AND_B32 => -1,
        op::S_MIN_I32 => i64::MAX >> (64 - class.bits()),
        op::S_MAX_I32 => i64::MIN >> (64 - class.bits()),
        _ => 0,
    };
    let [mov, find, clear, test] = g.by_wave(
        [op::S_MOV_B32, op::S_CTZ_I32_B32, op::S_BITSET0_B32, op::S_CMP_LG_U32],
        [op::S_MOV_B64, op::S_CTZ_I32_B64, op::S_BITSET0_B64, op::S_CMP_LG_U64],
    );
    let all = g.compute(id, mask, inst!(mov, [], exec));
    let start = g.compute(
        id,
        class,
        inst!(if class.dwords() == 1 { op::S_MOV_B32.into() } else { Opcode::ScalarMove64 }, [], identity),
    );
    let (top, body) = indexing::isolate_in_loop(g, id);
    let (total, lanes) = (g.new_vreg(class), g.new_vreg(mask));
    let lane = g.compute(id, Class::S32, inst!(find, [], lanes));
    let mut read = |part| {
        g.compute(id, Class::S32.with(wavelens_mir::Constraints::NO_M0), inst!(op::V_READLANE_B32, [], part, lane))
    };
    let mut next = read(if class.dwords() == 1 { value } else { value.part(Sub::SUB0) });
    if class.dwords() == 2 {
        let high = read(value.part(Sub::SUB1));
        next = g.compute(id, class, inst!(Opcode::RegSequence, [], next, Sub::SUB0, high, Sub::SUB1));
    }
    let updated = combine(g, id, op, total.into(), next, class);
    let left = g.compute(id, mask, inst!(clear, [], lane, Operand::from(lanes).tied()));
    g.add(Place::Start(body), Inst::phi(lanes, [(all, top), (left, body)]));
    g.add(Place::Start(body), Inst::phi(total, [(start, top), (updated, body)]));
    g[id].result().into_iter().for_each(|result| g.replace_uses(result, updated));
    match test.exists(&g.target) {
        true => g.before(id, inst!(test, [], left, 0)),
        false => {
            let unused = g.new_vreg(mask);
            g.before(id, inst!(op::S_OR_B64, [unused], left, left))
        }
    };
    g.rewrite(id, inst!(op::S_CBRANCH_SCC1, [], body));
}

/// Where `s_trap` may do nothing, the wave reports the fault to its queue itself and halts.
/// Removes a trap, and gives the block that its code must end. Only a wave with some lane on goes there.
fn block_for_trap(g: &mut Graph, id: InstId) -> BlockId {
    let home = g.block_of(id);
    let mut block = home;
    if g.next(id).is_some() || g.successors(home).len() > 0 {
        g.split_after(id);
        block = g.new_block();
        g.before(id, inst!(op::S_CBRANCH_EXECNZ, [], block));
        g.add_edge(home, block, Probability::HALF);
    }
    g.remove(id);
    block
}

fn simulate_trap(g: &mut Graph, id: InstId) {
    const GET_DOORBELL: i64 = 128;
    const INTERRUPT: i64 = 1;
    let (span, saved, block) = (g[id].span, Phys::ttmp(2), block_for_trap(g, id));
    let (halt, [doorbell, queue, message]) = (g.new_block(), [(); 3].map(|()| g.new_vreg(Class::S32)));
    let report = [
        inst!(op::S_TRAP, [], 2),
        inst!(op::S_SENDMSG_RTN_B32, [doorbell], GET_DOORBELL),
        inst!(op::S_MOV_B32, [saved], Phys::M0),
        inst!(op::S_AND_B32, [queue], doorbell, 0x3ff),
        inst!(op::S_OR_B32, [message], queue, 0x400),
        inst!(op::S_MOV_B32, [Phys::M0], message),
        inst!(op::S_SENDMSG, [], INTERRUPT),
        inst!(op::S_MOV_B32, [Phys::M0], saved),
        inst!(op::S_BRANCH, [], halt),
    ];
    report.into_iter().for_each(|inst| _ = g.add(Place::End(block), inst.at(span)));
    [inst!(op::S_SETHALT, [], 5), inst!(op::S_BRANCH, [], halt)]
        .into_iter()
        .for_each(|inst| _ = g.append(halt, inst.at(span)));
    g.add_edge(block, halt, Probability::ALWAYS);
    g.add_edge(halt, halt, Probability::ALWAYS);
}
