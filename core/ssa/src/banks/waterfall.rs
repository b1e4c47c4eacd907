//! Runs an instruction once for each value that the lanes have in operands that must be scalar.

use wavelens_isa::op;
use wavelens_mir::{
    BlockId, Class, Constraints, Inst, InstFlags, InstId, Opcode, Operand, Place, Probability, Sub, inst,
};

use crate::graph::{Graph, is_scc_read_after};

/// A call goes round the loop with all that sets it up and takes its results.
fn extent(g: &Graph, id: InstId) -> (InstId, InstId) {
    if !g[id].is_call() {
        return (id, id);
    }
    let first = g.preceding(id).find(|&other| g[other].opcode == Opcode::CallFrameSetup).unwrap_or(id);
    let is_tail = |&other: &InstId| {
        g[other].opcode == Opcode::CallFrameDestroy || g[other].is_copy() && g[other].uses[0].phys().is_some()
    };
    (first, g.following(id).take_while(is_tail).last().unwrap_or(id))
}

fn append(g: &mut Graph, block: BlockId, span: wavelens_mir::Span, class: Class, mut inst: Inst) -> Operand {
    let result = g.new_vreg(class).into();
    inst.defs.push(result);
    g.add(Place::End(block), inst.at(span));
    result
}

pub fn repeat_for_each_value(g: &mut Graph, id: InstId, places: &[usize]) {
    let ((first, last), span, exec, mask) = (extent(g, id), g[id].span, g.exec(), g.condition_class());
    let mov = g.by_wave(op::S_MOV_B32, op::S_MOV_B64);
    for &place in places {
        // The operand may be computed among the instructions that set up a call.
        let def = g[id].uses[place].vreg().and_then(|reg| g.def(reg));
        if let Some(def) = def
            .filter(|&def| first != id && g.following(first).take_while(|&other| other != id).any(|other| other == def))
        {
            hoist_with_inputs(g, def, first);
        }
    }
    let saved_scc =
        is_scc_read_after(g, last).then(|| g.compute(first, Class::S32, inst!(op::S_CSELECT_B32, [], 1, 0)));
    let saved = g.compute(first, mask, inst!(mov, [], exec));
    let (top, rest) = (g.block_of(id), g.split_after(last));
    let head = g.new_block_after(top);
    let body = g.new_block_after(head);
    for moved in std::iter::once(first).chain(g.following(first)).collect::<Vec<_>>() {
        g.move_to(moved, Place::End(body));
    }
    g.redirect_edge(top, rest, head);
    g.add_edge(head, body, Probability::ALWAYS);
    g.add_edge(body, head, Probability::HALF);
    g.add_edge(body, rest, Probability::HALF);

    let mut matching: Option<Operand> = None;
    for &place in places {
        let source = g[id].uses[place].plain();
        let dwords = g.operand_class(&source).map_or(1, Class::dwords);
        let mut parts = Vec::new();
        for at in (0..dwords).step_by(2) {
            let count = (dwords - at).min(2);
            for sub in (at..at + count).map(Sub::dword) {
                let part = if dwords == 1 { source } else { source.part(sub) };
                parts.push((
                    append(
                        g,
                        head,
                        span,
                        Class::S32.with(Constraints::NO_M0),
                        inst!(op::V_READFIRSTLANE_B32, [], part),
                    ),
                    sub,
                ));
            }
            let (low, part) =
                (parts[at as usize].0, if dwords <= 2 { source } else { source.part(Sub::dwords(at, count)) });
            let compare = match parts.get(at as usize + 1) {
                Some(&(high, _)) => {
                    let pair = append(
                        g,
                        head,
                        span,
                        Class::S64.with(Constraints::PLAIN),
                        inst!(Opcode::RegSequence, [], low, Sub::SUB0, high, Sub::SUB1),
                    );
                    inst!(op::V_CMP_EQ_U64, [], pair, part)
                }
                None => inst!(op::V_CMP_EQ_U32, [], low, part),
            };
            let (same, and) = (append(g, head, span, mask, compare.e64()), g.by_wave(op::S_AND_B32, op::S_AND_B64));
            matching =
                Some(matching.map_or(same, |earlier| append(g, head, span, mask, inst!(and, [], earlier, same))));
        }
        let mut scalar = parts[0].0;
        if dwords > 1 {
            let whole = g.new_vreg(Class::sgpr(dwords));
            g.add(Place::End(head), Inst::reg_sequence(whole, parts).at(span));
            scalar = whole.into();
        }
        g.set_use(id, place, scalar);
    }
    let Some(matching) = matching else { return };
    let narrow = inst!(g.by_wave(op::S_AND_SAVEEXEC_B32, op::S_AND_SAVEEXEC_B64), [], matching);
    let left = append(g, head, span, mask, narrow);
    left.vreg().into_iter().for_each(|reg| g[reg].hint = matching.reg());
    let finish = inst!(g.by_wave(op::S_XOR_B32, op::S_XOR_B64), [exec], exec, left).flagged(InstFlags::TERMINATOR);
    g.add(Place::End(body), finish.at(span));
    g.add(Place::End(body), inst!(Opcode::WaterfallLoop, [], head).at(span));
    g.add(Place::Start(rest), inst!(mov, [exec], saved).at(span));
    if let Some(saved) = saved_scc {
        g.add(Place::Start(rest), inst!(op::S_CMP_LG_U32, [], saved, 0).at(span));
    }
}

fn hoist_with_inputs(g: &mut Graph, def: InstId, anchor: InstId) {
    let inputs: Vec<InstId> = g[def].uses.iter().filter_map(|operand| g.def(operand.vreg()?)).collect();
    for input in inputs {
        if g.following(anchor).take_while(|&other| other != def).any(|other| other == input) {
            hoist_with_inputs(g, input, anchor);
        }
    }
    g.move_to(def, Place::Before(anchor));
}
