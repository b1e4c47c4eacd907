//! Splits a tuple whose parts are never used together, and narrows one that is only used in part.

use smallvec::SmallVec;
use wavelens_mir::{Class, Function, InstId, Lanes, Operand, OperandFlags, Sub, VReg, Value};

use crate::live::Liveness;
use crate::registers;
use crate::sort::Sort;

/// Cuts a register's lanes into the runs that no operand divides.
#[derive(Clone, Copy, Default)]
pub struct Pieces {
    starts: Lanes,
}

impl Pieces {
    pub fn cut(&mut self, lanes: Lanes) {
        self.starts |= lanes ^ lanes << 1;
    }

    /// The first lane of each piece within `lanes`.
    pub fn within(self, lanes: Lanes) -> impl Iterator<Item = usize> {
        let mut rest = self.starts & lanes;
        std::iter::from_fn(move || {
            let lane = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(lane as usize)
        })
    }
}

/// Disjoint sets, each named by its least member.
#[derive(Default)]
struct Sets(SmallVec<[usize; 16]>);

impl Sets {
    fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}

fn operands_of<'a>(f: &'a Function, live: &'a Liveness, reg: VReg) -> impl Iterator<Item = &'a Operand> {
    live.insts[reg.index()].iter().flat_map(|&id| f[id].operands()).filter(move |operand| operand.vreg() == Some(reg))
}

pub fn run(f: &mut Function, live: &mut Liveness) {
    for reg in in_parts(f) {
        if live.only_def(f, reg).is_none() {
            separate(f, live, reg);
        }
    }
    in_parts(f).into_iter().for_each(|reg| narrow(f, live, reg));
}

/// The registers of which some operand names only a part.
fn in_parts(f: &Function) -> Vec<VReg> {
    let mut is_divided = vec![false; f.vreg_count()];
    for id in f.all_insts() {
        let parts = f[id].operands().filter(|operand| !operand.sub().is_whole());
        parts.filter_map(Operand::vreg).for_each(|reg| is_divided[reg.index()] = true);
    }
    (0..).map(VReg).zip(is_divided).filter_map(|(reg, is_divided)| is_divided.then_some(reg)).collect()
}

/// Gives each web of operands that share values a register of its own.
fn separate(f: &mut Function, live: &mut Liveness, reg: VReg) {
    let class = f[reg].class;
    let mut pieces = Pieces::default();
    operands_of(f, live, reg).for_each(|operand| pieces.cut(operand.sub().lanes(class)));
    live.invalidate(reg);
    live.interval(f, reg);
    let interval = &live[reg];
    let entered = interval.segments.iter().flat_map(|segment| live.slots.blocks_in(segment.start..segment.end));
    let mut blocks: SmallVec<[_; 16]> =
        entered.chain(live.insts[reg.index()].iter().map(|&id| f.block_of(id))).collect();
    blocks.order_by_key(|&block| live.slots.range(block).start);
    blocks.dedup();

    let mut sets = Sets::default();
    let mut entries = rustc_hash::FxHashMap::default();
    let mut members: SmallVec<[(InstId, usize, usize); 16]> = SmallVec::new();
    for block in blocks {
        let range = live.slots.range(block);
        let mut holder: SmallVec<[Option<usize>; 8]> = SmallVec::from_elem(None, class.halves.into());
        for lane in pieces.within(interval.lanes_at(range.start)) {
            holder[lane] = Some(*entries.entry((block, lane)).or_insert_with(|| sets.add()));
        }
        for &id in live.insts_within(reg, range.clone()) {
            let (inst, before) = (&f[id], interval.lanes_at(live.slots.of(id)));
            let mut named: SmallVec<[(bool, usize, &Operand); 4]> = SmallVec::new();
            for (index, operand) in inst.operands().enumerate().filter(|(_, operand)| operand.vreg() == Some(reg)) {
                named.push((index < inst.defs.len() || operand.has(OperandFlags::DEF), index, operand));
            }
            named.order_by_key(|&(is_def, ..)| is_def);
            let mut tied = None;
            for (is_def, index, operand) in named {
                let lanes = operand.sub().lanes(class);
                if !is_def && !operand.is_tied() && (operand.is_undef() || lanes & before == 0) {
                    continue;
                }
                let member = sets.add();
                members.push((id, index, member));
                if is_def {
                    tied.into_iter().for_each(|source| sets.unite(source, member));
                    pieces.within(lanes).for_each(|lane| holder[lane] = Some(member));
                } else {
                    pieces
                        .within(lanes & before)
                        .filter_map(|lane| holder[lane])
                        .for_each(|def| sets.unite(def, member));
                    tied = if operand.is_tied() { Some(member) } else { tied };
                }
            }
        }
        for to in f.successors(block) {
            for lane in pieces.within(interval.lanes_at(live.slots.range(to).start) & interval.lanes_at(range.end - 1))
            {
                let entry = *entries.entry((to, lane)).or_insert_with(|| sets.add());
                holder[lane].into_iter().for_each(|def| sets.unite(def, entry));
            }
        }
    }

    let mut webs: SmallVec<[(usize, VReg); 4]> = SmallVec::new();
    for (id, index, member) in members {
        let root = sets.find(member);
        let known = webs.iter().rfind(|&&(known, _)| known == root).map(|&(_, renamed)| renamed);
        let renamed = known.unwrap_or_else(|| if webs.is_empty() { reg } else { f.new_vreg(class) });
        webs.extend(known.is_none().then_some((root, renamed)));
        let operand = f[id].operands_mut().nth(index);
        if let Some(operand) = operand.filter(|_| renamed != reg) {
            operand.value = Value::Reg(renamed.into(), operand.sub());
            live.note(renamed, id);
            if f[id].operands().all(|operand| operand.vreg() != Some(reg)) {
                live.forget(reg, id);
            }
        }
    }
    for &(_, renamed) in webs.iter().filter(|_| webs.len() > 1) {
        live.invalidate(renamed);
        live.interval(f, renamed);
        live.insts[renamed.index()].iter().for_each(|&id| live.refresh_undef(f, renamed, id));
    }
}

fn narrow(f: &mut Function, live: &Liveness, reg: VReg) {
    let class = f[reg].class;
    let mut parts: SmallVec<[Sub; 16]> = SmallVec::new();
    operands_of(f, live, reg).for_each(|operand| parts.push(operand.sub()));
    let lanes = parts.iter().fold(0, |lanes, part| lanes | part.lanes(class));
    let (first, end) = (lanes.trailing_zeros(), 64 - lanes.leading_zeros());
    let step = |part: &Sub| 2 * registers::alignment(&f.target, class.part(*part));
    let shift = match parts.iter().map(step).max() {
        _ if end - first == 1 && class.is_vector() => first,
        step => first / step.unwrap_or(2) * step.unwrap_or(2),
    };
    let width = registers::tuple_width((end - shift).max(if class.is_scalar() { 2 } else { 1 }));
    let Some(halves) = width.filter(|&halves| halves < class.halves) else { return };
    let narrowed = f.new_vreg(Class { halves, ..class });
    for &id in &live.insts[reg.index()] {
        let defs = f[id].defs.len();
        for (index, operand) in f[id].operands_mut().enumerate().filter(|(_, operand)| operand.vreg() == Some(reg)) {
            let part = Sub { first: operand.sub().first - shift as u8, count: operand.sub().count };
            operand.value = narrowed.part(if part.count == halves { Sub::WHOLE } else { part }).value;
            if part.count == halves && index < defs {
                operand.flags.remove(OperandFlags::UNDEF);
            }
        }
    }
}
