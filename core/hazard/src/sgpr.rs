//! GFX12: reads of SGPRs whose writes the hardware may have lost track of.

use smallvec::SmallVec;
use wavelens_isa::{Bank, Class, DepField, Depctr, Format, Reg, op};

use crate::Rule;
use crate::code::{Cause, Code, Mode};
use crate::flow::Step;
use crate::node::{Id, Node};
use crate::sort::sort_by_rank;
use crate::units::{VCC_BITS, scalar_bits};

/// Sets of [`scalar_bits`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct State {
    /// The pairs that the vector unit may have read.
    watched: u128,
    written_by_salu: u128,
    written_by_valu: u128,
    /// A run of `ds_nop`s makes the hardware forget what it has read.
    ds_nops: u8,
}

/// A field that must be 0 before an instruction, and the registers that it is for.
type Needs = SmallVec<[(DepField, u128); 3]>;

impl State {
    fn pending(&self, field: DepField) -> u128 {
        match field {
            DepField::SaSdst => self.written_by_salu,
            DepField::VaSdst => self.written_by_valu & !VCC_BITS,
            _ => self.written_by_valu & VCC_BITS,
        }
    }

    fn drain(&mut self, field: DepField) {
        let pending = self.pending(field);
        *if field == DepField::SaSdst { &mut self.written_by_salu } else { &mut self.written_by_valu } &= !pending;
    }

    /// The register's bits if its first pair is watched. Both halves of VCC count as one.
    fn watched_bits(&self, reg: Reg) -> u128 {
        let bits = if reg.overlaps(Reg::VCC) { VCC_BITS } else { scalar_bits(reg) };
        if bits & bits.wrapping_neg() & self.watched != 0 { bits } else { 0 }
    }

    /// Moves past an instruction, as though it had the wait that it needs.
    fn step(&mut self, code: &Code, id: Id) -> Needs {
        let node = &code[id];
        self.ds_nops = if node.op == op::DS_NOP { self.ds_nops.saturating_add(1) } else { 0 };
        if u32::from(self.ds_nops) >= code.target.wave_size() / 8 {
            self.watched = 0;
        }
        if node.is(Class::SMEM) || matches!(node.format, Format::Mubuf | Format::Mtbuf | Format::Image) {
            (self.written_by_salu, self.written_by_valu) = (0, 0);
        }
        FIELDS.into_iter().filter(|&field| node.drains(field)).for_each(|field| self.drain(field));
        if !node.is(Class::SALU | Class::VALU) && !leaves(node) {
            return Needs::new();
        }
        let (is_valu, mut read) = (node.is(Class::VALU), 0);
        if leaves(node) {
            read = u128::MAX;
        }
        for touch in node.reads().filter(|touch| touch.is_plain_scalar() && !leaves(node)) {
            let (reg, aliased) = (as_seen(code, touch.reg), as_llc_sees(touch.reg));
            let bits = self.watched_bits(reg);
            read |= bits;
            if is_valu {
                self.watched |= 3 << (scalar_bits(reg).trailing_zeros() & 126);
            } else if bits & self.written_by_valu == VCC_BITS {
                // The scalar unit does wait for the vector unit's writes.
                self.written_by_salu &= !VCC_BITS;
                self.drain(DepField::VaVcc);
            } else if bits & !VCC_BITS != 0 || aliased.overlaps(Reg::sgpr(0, 2)) && self.watched & (3 | TRAP_BITS) != 0
            {
                self.drain(DepField::VaSdst);
            }
        }
        let needs: Needs =
            FIELDS.into_iter().map(|field| (field, self.pending(field) & read)).filter(|need| need.1 != 0).collect();
        needs.iter().for_each(|need| self.drain(need.0));
        if code.is_call(id) {
            self.watched = u128::MAX;
        }
        for touch in node.writes().filter(|touch| touch.is_plain_scalar()) {
            let bits = self.watched_bits(as_seen(code, touch.reg));
            let (own, other) = (&mut self.written_by_salu, &mut self.written_by_valu);
            let (own, other) = if is_valu { (other, own) } else { (own, other) };
            *own |= bits;
            *other &= !(bits & VCC_BITS);
        }
        needs
    }
}

const TRAP_BITS: u128 = u128::MAX << 112;

/// llc takes every trap register for the first SGPRs, and so waits more than it must.
fn as_llc_sees(reg: Reg) -> Reg {
    if reg.bank == Bank::Ttmp { Reg::sgpr(0, reg.width) } else { reg }
}

fn as_seen(code: &Code, reg: Reg) -> Reg {
    if code.mode == Mode::Mend { reg } else { as_llc_sees(reg) }
}

const FIELDS: [DepField; 3] = [DepField::SaSdst, DepField::VaSdst, DepField::VaVcc];

fn leaves(node: &Node) -> bool {
    node.is(Class::CALL) || matches!(node.op, op::S_SETPC_B64 | op::RETURN_TO_EPILOG)
}

pub fn run(code: &mut Code) {
    if !code.has(Rule::SgprSaluWrite) || code.blocks.is_empty() {
        return;
    }
    let mut incoming = vec![State::default(); code.blocks.len()];
    incoming[0].watched = if code.has_caller() { u128::MAX } else { 0 };
    code.settle(&mut |block, changed| {
        let mut state = incoming[block];
        code.after(block).for_each(|id| _ = state.step(code, id));
        for &next in &code.blocks[block].successors {
            let old =
                if next != 0 && code.blocks[next].predecessors.len() == 1 { State::default() } else { incoming[next] };
            let new = State {
                watched: old.watched | state.watched,
                written_by_salu: old.written_by_salu | state.written_by_salu,
                written_by_valu: old.written_by_valu | state.written_by_valu,
                ds_nops: 0,
            };
            changed.extend((std::mem::replace(&mut incoming[next], new) != new).then_some(next));
        }
    });
    let (mut state, mut block) = (State::default(), None);
    code.each(&mut |code, id| {
        if block.replace(code[id].block) != Some(code[id].block) {
            state = incoming[code[id].block as usize];
        }
        if code.mode == Mode::Explain && code[id].op == op::S_WAITCNT_DEPCTR {
            explain(code, id, state);
        }
        let (needs, inserts) = (state.step(code, id), code.mode != Mode::Explain);
        for (field, bits) in needs.into_iter().filter(|_| inserts) {
            let cause = cause(code, id, field, bits);
            let before = code.before(code.above_hints(id)).next();
            match before.and_then(|old| Some((old, Depctr::of(code[old].inst())?))) {
                Some((old, bits)) => {
                    code[old].item.inst = bits.with(field, 0).inst();
                    code.explain(old, cause);
                }
                None => _ = code.insert_before(id, code.drain(field).inst(), cause),
            }
        }
    });
}

/// Credits a wait with what the rest of its block would need without it.
fn explain(code: &mut Code, wait: Id, mut state: State) {
    let following = code.after(wait).take(32).take_while(|&id| code[id].op != op::S_WAITCNT_DEPCTR);
    let needs = following.flat_map(|id| state.step(code, id).into_iter().map(move |need| (id, need)));
    let mut credited: Vec<_> = needs.filter(|(_, need)| code[wait].drains(need.0)).collect();
    sort_by_rank(&mut credited, |(_, need)| need.0 as u32);
    credited.dedup_by_key(|(_, need)| need.0);
    for (id, (field, bits)) in credited {
        code.explain(wait, cause(code, id, field, bits));
    }
}

fn cause(code: &Code, id: Id, field: DepField, bits: u128) -> Cause {
    let unit = if field == DepField::SaSdst { Class::SALU } else { Class::VALU };
    let written =
        |node: &Node| node.writes().map(|touch| touch.reg).find(|&reg| node.is(unit) && scalar_bits(reg) & bits != 0);
    let mut budget = 4096;
    let hits = code.walk_back(id, &mut |_, at| {
        let is_found = budget > 0 && written(&code[at]).is_some();
        budget = if is_found { 0 } else { budget.max(1) - 1 };
        Step::of(is_found, budget == 0)
    });
    let producer = hits.first().map(|hit| hit.producer);
    let rule = match field {
        _ if leaves(&code[id]) => Rule::SgprCallFlush,
        DepField::SaSdst => Rule::SgprSaluWrite,
        DepField::VaSdst => Rule::SgprValuWrite,
        _ => Rule::VccValuWrite,
    };
    Cause::new(rule, producer, id).on(producer.and_then(|producer| written(&code[producer])))
}
