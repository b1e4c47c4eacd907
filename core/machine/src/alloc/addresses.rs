//! Moves the separate addresses of an image instruction into consecutive registers, which shortens its encoding.

use smallvec::SmallVec;
use wavelens_isa::Format;
use wavelens_mir::{Class, InstId, Operand, Phys, VReg};

use super::demand::copy_sides;
use super::greedy::Allocator;

type Addresses = SmallVec<[VReg; 6]>;

/// The instruction's addresses, if it has several and all can move.
fn movable_addresses(allocator: &Allocator, id: InstId) -> Option<Addresses> {
    let (f, live) = (allocator.f, allocator.live);
    let is_vector = |operand: &&Operand| f.operand_class(operand).is_some_and(Class::is_vector);
    let movable = |address: &Operand| {
        let reg = address.vreg().filter(|&reg| f[reg].class.halves == 2 && address.sub().is_whole())?;
        let is_fixed = live.insts[reg.index()].iter().any(|&user| {
            copy_sides(&f[user], reg).is_some_and(|(_, other)| other.phys() == allocator.homes[reg.index()])
                || f[user].implicit.iter().any(|operand| operand.vreg() == Some(reg))
        });
        (!is_fixed).then_some(reg)
    };
    let addresses = f[id].uses.iter().skip(f[id].may_store().into()).take_while(is_vector);
    addresses.map(movable).collect::<Option<Addresses>>().filter(|regs| regs.len() > 1)
}

fn are_consecutive(allocator: &Allocator, regs: &[VReg]) -> bool {
    regs.windows(2)
        .all(|pair| allocator.homes[pair[0].index()].map(|home| home.dword(1)) == allocator.homes[pair[1].index()])
}

pub fn run(allocator: &mut Allocator) {
    let (f, live) = (allocator.f, allocator.live);
    let images = f.all_insts().filter(|&id| f[id].format() == Format::Image);
    let list: Vec<(u32, Addresses)> =
        images.filter_map(|id| Some((live.slots.of(id), movable_addresses(allocator, id)?))).collect();
    let mut is_done: Vec<bool> = list.iter().map(|(_, regs)| are_consecutive(allocator, regs)).collect();
    let limit = f.info.limits.max_vgprs.min(f.target.max_vgprs_for(f.info.limits.occupancy));
    for (index, (slot, regs)) in list.iter().enumerate() {
        is_done[index] |= are_consecutive(allocator, regs);
        if is_done[index] || (1..regs.len()).any(|at| regs[..at].contains(&regs[at])) {
            continue;
        }
        let old: SmallVec<[Option<Phys>; 6]> = regs.iter().map(|reg| allocator.homes[reg.index()]).collect();
        regs.iter().for_each(|&reg| allocator.unassign(reg));
        let fits = |(&reg, number): (&VReg, u32)| {
            let home = Phys::vgpr(number);
            allocator.allocatable.contains(home)
                && !allocator.callee_saved.overlaps(home)
                && allocator.is_free(reg, home)
        };
        if let Some(first) =
            (0..(limit + 1).saturating_sub(regs.len() as u32)).find(|&first| regs.iter().zip(first..).all(fits))
        {
            regs.iter().zip(first..).for_each(|(&reg, number)| allocator.assign(reg, Phys::vgpr(number)));
            let spans = || regs.iter().map(|&reg| &live[reg]).filter(|interval| !interval.is_empty());
            let (start, end) =
                spans().fold((*slot, *slot), |(start, end), span| (start.min(span.start()), end.max(span.end())));
            let mut near =
                (list.partition_point(|(at, _)| *at < start)..list.len()).take_while(|&other| list[other].0 < end);
            is_done[index] = near.all(|other| !is_done[other] || are_consecutive(allocator, &list[other].1));
        }
        if !is_done[index] {
            regs.iter().for_each(|&reg| allocator.unassign(reg));
            regs.iter().zip(old.into_iter().flatten()).for_each(|(&reg, home)| allocator.assign(reg, home));
        }
    }
}
