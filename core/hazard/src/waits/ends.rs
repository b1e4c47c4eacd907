//! What a function's start and a program's end need.

use wavelens_isa::{Bank, Class, Encoding, Inst, Message, Wait, op};

use super::issue::all_but_stores;
use crate::Rule;
use crate::code::{Cause, Code, Mode};
use crate::flow::Step;
use crate::node::Id;

pub fn wait_on_entry(code: &mut Code) {
    let target = code.target;
    let first_use = code.after(0).find(|&id| !code[id].touches.is_empty() || code[id].is(Class::BRANCH));
    let cause = Cause::new(Rule::CallEntry, None, first_use.or(code.all().next()));
    let mut missing = all_but_stores(&target);
    if code.mode != Mode::Compile {
        let opening: Vec<Id> = code.after(0).take_while(|&id| Some(id) != first_use).collect();
        for id in opening {
            let waited = Wait::of(code[id].inst(), &target).unwrap_or_default();
            let left =
                waited.counts().filter(|count| count.1 == 0).fold(missing, |left, count| left.with(count.0, Wait::ANY));
            if std::mem::replace(&mut missing, left) != left && code.mode == Mode::Explain {
                code.explain(id, cause);
            }
        }
    }
    let first = code.after(0).find(|&id| code.mode == Mode::Compile || code[id].op != op::S_SETPRIO).unwrap_or(0);
    for inst in missing.instructions(&target) {
        code.insert_before(first, inst, cause);
    }
}

/// llc waits for everything after a wave sync, though `lgkmcnt` would do.
pub fn wait_after_wave_syncs(code: &mut Code) {
    let all = all_but_stores(&code.target).instructions(&code.target).remove(0);
    code.each(&mut |code, id| {
        if code[id].is_wave_sync() && *code[code.next(id)].inst() != all {
            code.insert_after(id, all.clone(), Cause::new(Rule::GdsAlways, id, id));
        }
    });
}

/// `lingering` has, for each block, a store that is still in flight at its `s_endpgm`.
pub fn conclude(code: &mut Code, lingering: &[Option<Id>]) {
    let is_scalar_store = |id: Id| code[id].is(Class::SMEM) && code[id].is(Class::STORE) && !code[id].is(Class::ATOMIC);
    let stores_scalars = code.has(Rule::ScalarStoreWb)
        && code.classes.contains(Class::SMEM | Class::STORE)
        && code.all().any(is_scalar_store);
    let releases = code.has(Rule::DeallocVgprs)
        && code.follows_llc()
        && !code.options.unoptimized
        && lingering.iter().any(Option::is_some)
        && is_limited_by_vgprs(code);
    for (block, &store) in lingering.iter().enumerate() {
        let Some(end) =
            code.before(block).next().filter(|&id| code[id].ends_program() || code[id].op == op::RETURN_TO_EPILOG)
        else {
            continue;
        };
        let last = code.before(end).find(|&id| !code[id].is(Class::WAIT));
        if let Some(gds) =
            last.filter(|&id| code[id].is_always_gds() && !code[id].is_wave_sync() && code[end].op == op::S_ENDPGM)
        {
            code.insert_before(end, Inst::with_imm(op::S_NOP, 0), Cause::new(Rule::GdsAlways, gds, gds));
        }
        let before_nop = last.filter(|&id| code[id].op == op::S_NOP && code.mode == Mode::Explain);
        if let Some((nop, gds)) =
            before_nop.and_then(|nop| Some((nop, code.before(nop).find(|&id| !code[id].is(Class::WAIT))?)))
            && code[gds].is_always_gds()
        {
            code.explain(nop, Cause::new(Rule::GdsAlways, gds, gds));
        }
        if stores_scalars {
            let is_store = |class: Class| class.contains(Class::SMEM | Class::STORE) && !class.contains(Class::ATOMIC);
            let hits = code.search(end, &|node| Step::of(is_store(node.class), node.op == op::S_DCACHE_WB));
            if let Some(hit) = hits.first() {
                let write_back = Inst::new(op::S_DCACHE_WB, Encoding::Native, []);
                code.insert_before(end, write_back, Cause::new(Rule::ScalarStoreWb, hit.producer, end));
            }
        }
        let cause = Cause::new(Rule::DeallocVgprs, store, end);
        let release = Inst::with_imm(op::S_SENDMSG, Message::DEALLOC_VGPRS.into());
        match last.filter(|&id| *code[id].inst() == release && code.has(Rule::DeallocVgprs)) {
            Some(message) if code.mode == Mode::Explain => {
                let nop = code.before(message).next().filter(|&id| code[id].op == op::S_NOP);
                nop.into_iter().chain([message]).for_each(|id| code.explain(id, cause));
            }
            None if releases && cause.producer.is_some() => {
                code.insert_before(end, Inst::with_imm(op::S_NOP, 0), cause);
                code.insert_before(end, release, cause);
            }
            _ => {}
        }
    }
}

fn is_limited_by_vgprs(code: &Code) -> bool {
    let vgprs = code.nodes.iter().flat_map(|node| &node.touches).filter(|touch| touch.reg.bank == Bank::Vgpr);
    let count = vgprs.map(|touch| u32::from(touch.reg.index) + u32::from(touch.reg.width)).max().unwrap_or(0);
    code.classes.contains(Class::CALL) || code.target.occupancy_with_vgprs(count) < code.target.max_waves_per_simd()
}
