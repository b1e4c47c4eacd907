//! What a virtual register costs to spill, and which registers it would like to share.

use smallvec::SmallVec;
use wavelens_mir::analysis::{Loops, block_frequencies};
use wavelens_mir::{BlockId, Function, Inst, Operand, Phys, Reg, RegSet, VReg};

use crate::live::{Interval, Liveness, Touch};
use crate::registers::class_contains;
use crate::sort::Sort;

pub struct Frequencies {
    of_block: Vec<f64>,
    loops: Loops,
}

impl Frequencies {
    pub fn new(f: &Function) -> Frequencies {
        let loops = Loops::of(f);
        Frequencies { of_block: block_frequencies(f, &loops), loops }
    }

    pub fn of(&self, block: BlockId) -> f32 {
        // Deep in loops it would overflow, and an infinite weight says that a register cannot be spilled.
        self.of_block[block.index()].min(1e25) as f32
    }
}

#[derive(Clone, Default)]
pub struct Demand {
    /// Infinite if spilling cannot help.
    pub weight: f32,
    /// The best first.
    pub hints: SmallVec<[Reg; 2]>,
}

/// The length of an interval in llc's units, which has 16 to an instruction.
pub fn size(interval: &Interval) -> u32 {
    let scaled = |slot: u32| slot / 4 * 16 + slot % 4;
    interval.segments.iter().map(|segment| scaled(segment.end) - scaled(segment.start)).sum()
}

/// The operand of a copy that is `reg`, and the other one.
pub fn copy_sides(inst: &Inst, reg: VReg) -> Option<(Operand, Operand)> {
    let (result, source) = inst.is_copy().then(|| (inst.defs[0], inst.uses[0]))?;
    Some(if result.vreg() == Some(reg) { (result, source) } else { (source, result) })
}

fn copy_hint(f: &Function, inst: &Inst, reg: VReg, allocatable: &RegSet) -> Option<Reg> {
    let (ours, theirs) = copy_sides(inst, reg)?;
    let class = f[reg].class;
    match theirs.reg()? {
        Reg::Virtual(other) => (ours.sub() == theirs.sub() && other != reg).then_some(other.into()),
        Reg::Phys(same) if same.halves == class.halves => {
            (class_contains(&f.target, class, same) && allocatable.contains(same)).then_some(same.into())
        }
        Reg::Phys(part) => {
            let whole = Phys { unit: part.unit.checked_sub(ours.sub().first.into())?, halves: class.halves };
            let fits = whole.part(ours.sub()) == part || (class.halves == 1 && part.halves == 2);
            (fits && class_contains(&f.target, class, whole) && allocatable.contains(whole)).then_some(whole.into())
        }
    }
}

/// The half that a dword is copied from, or the dword that a half is copied from or to.
pub fn other_width(f: &Function, reg: VReg) -> Option<VReg> {
    f[reg].hint?.vreg().filter(|&other| f[other].class.halves != f[reg].class.halves)
}

impl Demand {
    pub fn of(f: &Function, live: &Liveness, frequencies: &Frequencies, allocatable: &RegSet, reg: VReg) -> Demand {
        let (interval, insts) = (&live[reg], &live.insts[reg.index()]);
        let mut hints: SmallVec<[(Reg, f32); 4]> = SmallVec::new();
        let (mut total, mut is_pinned) = (0.0, false);
        for &id in insts.iter().filter(|&&id| f[id].opcode != wavelens_mir::Opcode::ImplicitDef) {
            let (touch, block) = (Touch::of(f, &f[id], reg), f.block_of(id));
            let reads = touch.reads != 0 || (touch.writes != 0 && touch.ends != f[reg].class.lanes());
            let mut weight = f32::from(u8::from(reads) + u8::from(touch.writes != 0)) * frequencies.of(block);
            if touch.writes != 0
                && frequencies.loops.is_exiting(f, block)
                && interval.lanes_at(live.slots.range(block).end - 1) != 0
            {
                weight *= 3.0;
            }
            total += weight;
            is_pinned |= touch.writes != 0 && f[id].is_terminator();
            if let Some(hint) = copy_hint(f, &f[id], reg, allocatable) {
                match hints.iter_mut().take(32).find(|(known, _)| *known == hint) {
                    Some((_, sum)) => *sum += weight,
                    None => hints.push((hint, weight)),
                }
            }
        }
        hints.order_by(|(a, a_weight), (b, b_weight)| {
            (a.vreg().is_some().cmp(&b.vreg().is_some())).then(b_weight.total_cmp(a_weight)).then(a.cmp(b))
        });
        total *= if hints.is_empty() { 1.0 } else { 1.01 };
        total *= if super::spill::constant_def(f, live, reg).is_some() { 0.5 } else { 1.0 };
        let spans_nothing = live.slots.insts_in(interval.start() + 1..interval.end()).next().is_none();
        let is_unspillable = is_pinned || (spans_nothing && (interval.is_empty() || live.is_local(reg)));
        Demand {
            weight: if is_unspillable { f32::INFINITY } else { total / (size(interval) + 25 * 16) as f32 },
            hints: if hints.is_empty() || other_width(f, reg).is_some() {
                f[reg].hint.into_iter().collect()
            } else {
                hints.iter().map(|&(hint, _)| hint).collect()
            },
        }
    }
}
