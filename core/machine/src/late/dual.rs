//! Joins neighbouring vector instructions into VOPD pairs.

use smallvec::SmallVec;
use wavelens_isa::{Encoding, Feature, Op, Role, Target, op};
use wavelens_mir::{Bank, Function, Inst, InstFlags, Operand, Phys, Place, Value};

/// What decides whether an instruction can be half of a pair.
pub struct Half {
    op: Op,
    result: Phys,
    /// The VGPR in each source position. A literal factor moves the addend to the third.
    sources: [Option<Phys>; 3],
    /// The SGPRs and literals that it reads.
    scalars: SmallVec<[Value; 2]>,
}

impl Half {
    pub fn of(inst: &Inst, target: &Target) -> Option<Half> {
        let op = inst.op().filter(|&op| {
            inst.encoding == Encoding::Native
                && op.is(wavelens_mir::OpClass::VALU)
                && op.has_encoding(Encoding::Dual, target)
        })?;
        let mut half = Half { op, result: inst.defs.first()?.phys()?, sources: [None; 3], scalars: SmallVec::new() };
        let specs = || op.info().operands.iter().filter(|spec| !spec.is_written());
        for (index, source) in inst.uses.iter().enumerate() {
            let is_inline = |value| {
                specs().nth(index).is_some_and(|spec| spec.role != Role::Literal && spec.ty.is_inline(value, target))
            };
            match source.phys() {
                Some(reg) if reg.bank() == Bank::Vgpr => *half.sources.get_mut(index)? = Some(reg),
                _ if source.imm().is_some_and(is_inline) => {}
                _ => half.scalars.push(source.imm().map_or(source.value, |value| Operand::from(value as i32).value)),
            }
        }
        // A move under an index, or into part of a tuple that it reads, stays alone.
        (!inst.has(InstFlags::BUNDLED) && !inst.reads_reg(Phys::M0)).then_some(half)
    }

    fn can_be_first(&self) -> bool {
        !matches!(self.op, op::V_ADD_NC_U32 | op::V_LSHLREV_B32 | op::V_AND_B32)
    }

    /// `later` comes after this one in the code.
    pub fn pairs_with(&self, later: &Half, target: &Target) -> bool {
        let differ = |a: Phys, b: Phys, banks: u32| a.index() % banks != b.index() % banks;
        let shares_cache = target.major() >= 12 && self.op == op::V_MOV_B32 && later.op == op::V_MOV_B32;
        let is_apart = |(index, banks): (usize, u32)| {
            self.sources[index].zip(later.sources[index]).is_none_or(|(a, b)| differ(a, b, banks))
        };
        if !(self.can_be_first() || later.can_be_first())
            || !differ(self.result, later.result, 2)
            || later.sources.contains(&Some(self.result))
            || !(shares_cache || [(0, 4), (1, 4), (2, 2)].into_iter().all(is_apart))
        {
            return false;
        }
        let mut scalars: SmallVec<[Value; 4]> = SmallVec::new();
        for value in self.scalars.iter().chain(&later.scalars) {
            if !scalars.contains(value) || *value == Value::Reg(Phys::VCC_LO.into(), wavelens_mir::Sub::WHOLE) {
                scalars.push(*value);
            }
        }
        scalars.len() <= 2 && scalars.iter().filter(|value| !matches!(value, Value::Reg(..))).count() <= 1
    }
}

/// Whether the later instruction names a tuple that the earlier one writes a part of.
pub fn shares_tuple(earlier: &Inst, later: &Inst) -> bool {
    (!earlier.implicit.is_empty() || !later.implicit.is_empty())
        && later
            .uses
            .iter()
            .chain(&later.implicit)
            .filter_map(|source| source.phys())
            .any(|reg| earlier.writes_reg(reg))
}

pub fn run(f: &mut Function) {
    if !f.target.has(Feature::Vopd) || !f.is_wave32() {
        return;
    }
    for block in f.block_list() {
        let mut earlier = None;
        for id in f.inst_list(block) {
            let half = Half::of(&f[id], &f.target);
            earlier = match (earlier.take(), half) {
                (Some((first, ours)), Some(theirs))
                    if Half::pairs_with(&ours, &theirs, &f.target) && !shares_tuple(&f[first], &f[id]) =>
                {
                    let (x, y) = if ours.can_be_first() { (first, id) } else { (id, first) };
                    f.move_to(y, Place::After(x));
                    f[y].flags |= InstFlags::DUAL;
                    [x, y].into_iter().for_each(|half| f[half].encoding = Encoding::Dual);
                    None
                }
                (_, half) => half.map(|half| (id, half)),
            };
        }
    }
}
