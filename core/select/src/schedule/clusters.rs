//! Keeps loads from neighbouring addresses together, lowest address first.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelens_isa::Format;
use wavelens_mir::{OpClass, Operand};

use crate::isel::{Unit, Units, temp_index};

const MAX_LOADS: usize = 17;
const MAX_DISTANCE: i32 = 64;

/// What loads must share to be neighbours: kind, phase and address registers.
type Base = (Format, Option<u32>, SmallVec<[Operand; 3]>);

fn base_of(units: &Units, unit: &Unit) -> Option<(Base, i32)> {
    let [load] = &units.insts[unit.places()] else { return None };
    let format = match load.format() {
        Format::Mtbuf => Format::Mubuf,
        Format::Smem if load.op()?.name().starts_with("s_buffer") || load.uses.is_empty() => return None,
        format @ (Format::Smem | Format::Ds | Format::Mubuf) => format,
        _ => return None,
    };
    let is_plain =
        load.may_load() && !unit.is_kept && !load.is(OpClass::TWO_OFFSETS) && !load.uses.iter().any(Operand::is_tied);
    is_plain.then(|| ((format, unit.phase, load.uses.clone()), load.modifiers.offset))
}

pub fn glue_loads(units: &mut Units) {
    let mut groups: FxHashMap<Base, SmallVec<[(i32, usize); 4]>> = FxHashMap::default();
    for (index, (base, offset)) in
        units.list.iter().enumerate().filter_map(|(index, unit)| Some((index, base_of(units, unit)?)))
    {
        groups.entry(base).or_default().push((offset, index));
    }
    for mut group in groups.into_values().filter(|group| group.len() > 1) {
        group.sort_unstable();
        group.dedup_by_key(|(offset, _)| *offset);
        let ((start, lead), first) = (group[0], units.insts.len() as u32);
        for &(_, index) in group.iter().take(MAX_LOADS).take_while(|(offset, _)| offset - start < MAX_DISTANCE) {
            let load = units.take(units.list[index].places().start);
            load.defs.iter().filter_map(temp_index).for_each(|temp| units.temps[temp].unit = lead as u32);
            units.insts.push(load);
            if index != lead {
                units.list[lead].order = std::mem::take(&mut units.list[index]).order;
            }
        }
        units.list[lead].insts = first..units.insts.len() as u32;
    }
}
