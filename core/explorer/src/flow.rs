//! Where control goes from each line of a listing, and how many VGPRs are live there.

use wavelens_isa::{Bank, Class, Function, Half, Item, Jump, Target, Value, op};
use wavelens_protocol::listing::{Flow, Line};

/// `starts` has the first line of each block.
pub(crate) fn flow_of(item: &Item, starts: &[u32]) -> Flow {
    let named = item
        .inst
        .operands
        .iter()
        .find_map(|operand| if let Value::Block(to) = operand.value { Some(to) } else { None });
    let long = if let Jump::Block(to) = item.jump { Some(to) } else { None };
    let target = named.filter(|_| item.inst.op.is(Class::BRANCH)).or(long).and_then(|to| starts.get(to.0 as usize));
    match (target, item.inst.op.is(Class::NO_FALLTHROUGH) || item.inst.op == op::RETURN_TO_EPILOG) {
        (Some(&line), true) => Flow::Jump(line),
        (Some(&line), false) => Flow::Branch(line),
        (None, true) => Flow::End,
        (None, false) => Flow::Next,
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Vgprs([u64; 4]);

impl Vgprs {
    fn add(&mut self, first: u16, count: u8) {
        (first..(first + u16::from(count)).min(256))
            .for_each(|index| self.0[usize::from(index / 64)] |= 1 << (index % 64));
    }

    fn with(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }
}

/// What an instruction reads, and what it overwrites whole.
fn reads_and_writes(item: &Item, target: &Target) -> [Vgprs; 2] {
    let mut sets = [Vgprs::default(); 2];
    let named = item.inst.accesses(target).into_iter().map(|access| (access.reg, access.written));
    for (reg, written) in named.chain(item.extra.iter().map(|extra| (extra.reg, extra.written))) {
        if reg.bank == Bank::Vgpr && !(written && reg.half == Half::High) {
            sets[usize::from(written)].add(reg.index, reg.width);
        }
    }
    sets
}

/// Sets each line's count: the VGPRs that it reads or writes, or that hold a value for later.
pub(crate) fn count_live_vgprs(lines: &mut [Line], items: &[Option<&Item>], target: &Target) {
    let effects: Vec<_> =
        items.iter().map(|item| item.map(|item| reads_and_writes(item, target)).unwrap_or_default()).collect();
    let mut live_in = vec![Vgprs::default(); lines.len() + 1];
    let loops = (0..).zip(&*lines).any(|(at, line)| matches!(line.flow, Flow::Jump(to) | Flow::Branch(to) if to <= at));
    // Each sweep carries a value round one more nested loop; deeper nests only undercount a picture.
    for _ in 0..16 {
        let mut changed = false;
        for (at, line) in lines.iter_mut().enumerate().rev() {
            let live_out = match line.flow {
                Flow::Next => live_in[at + 1],
                Flow::Jump(to) => live_in[to as usize],
                Flow::Branch(to) => live_in[at + 1].with(live_in[to as usize], |a, b| a | b),
                Flow::End => Vgprs::default(),
            };
            let [reads, writes] = effects[at];
            let before = live_out.with(writes, |live, written| live & !written).with(reads, |a, b| a | b);
            changed |= std::mem::replace(&mut live_in[at], before) != before;
            let all = before.with(writes, |a, b| a | b);
            line.live_vgprs = all.0.iter().map(|word| word.count_ones() as u16).sum();
        }
        if !(changed && loops) {
            break;
        }
    }
}

/// One more than the highest register of a bank that the function names.
pub(crate) fn registers_named(function: &Function, target: &Target, bank: Bank) -> u32 {
    let accesses =
        function.items().flat_map(|item| item.inst.accesses(target)).filter(|access| access.reg.bank == bank);
    accesses.map(|access| u32::from(access.reg.index) + u32::from(access.reg.width)).max().unwrap_or(0)
}
