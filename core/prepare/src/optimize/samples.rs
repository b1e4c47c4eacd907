//! Reads four samples of one channel at once, where that moves less data than a load for each sample.

use crate::prelude::*;

/// The operand that holds the number of the sample, which is followed by the resource and two controls.
fn sample_index(inst: &Inst) -> usize {
    inst.operands().len() - 4
}

/// The operands that loads must share, with the first sample of their four.
fn group_key(inst: &Inst) -> Option<Vec<Value>> {
    let is_load = matches!(inst.intrinsic()?, "amdgcn.image.load.2dmsaa" | "amdgcn.image.load.2darraymsaa");
    let mut key =
        (is_load && inst.ty.element().is_some() && inst.operands().len() > 6).then(|| inst.operands().to_vec())?;
    let Value::Int(_, sample) = &mut key[sample_index(inst)] else { return None };
    *sample &= !3;
    Some(key)
}

fn merge(f: &mut Function, mut key: Vec<Value>, loads: &[InstId]) -> Option<()> {
    let (first, mask) = (f[loads[0]].clone(), key[0].unsigned()? & 15);
    let (element, channels) = (first.ty.element()?, mask.count_ones());
    let words = |count: u32| 3 + (count * element.bits()).div_ceil(32);
    let count = loads.len() as u32;
    if count < channels.max(2) || count * words(channels) < channels * words(4) || first.ty.lanes() != channels {
        return None;
    }
    let (name, b) = (first.intrinsic()?.replace("image.load", "image.msaa.load"), Builder::before(f, loads[0]));
    let load = |channel: i64| {
        key[0] = Value::i32(1 << channel);
        b.emit(Inst::new_intrinsic(name.clone(), Type::Vector(element, 4), &key))
    };
    let wide: Vec<_> = (0..4).filter(|channel| mask >> channel & 1 != 0).map(load).collect();
    for &id in loads {
        let place = Value::Int(64, b.f()[id].operand(sample_index(&first)).unsigned().unwrap_or(0) % 4);
        let insert = |whole, (lane, &four)| b.insert_at(whole, b.extract_at(four, place), Value::i64(lane));
        let value = if channels == 1 {
            b.extract_at(wide[0], place)
        } else {
            (0..).zip(&wide).fold(Value::Poison(first.ty), insert)
        };
        b.f().replace_all_uses(id, value);
    }
    loads.iter().for_each(|&id| f.erase(id));
    Some(())
}

pub fn merge_loads(env: Env, f: &mut Function) {
    if env.target.major() < 11 || env.target.has(Feature::MsaaLoadDstSelBug) {
        return;
    }
    let (mut groups, mut open): (Vec<(Vec<Value>, Vec<InstId>)>, _) = (Vec::new(), 0);
    for id in f.all_insts() {
        if let Some(key) = group_key(&f[id]) {
            let is_like = |(known, loads): &&mut (Vec<Value>, Vec<InstId>)| *known == key && f[loads[0]].ty == f[id].ty;
            match groups[open..].iter_mut().find(is_like) {
                Some((_, loads)) => loads.push(id),
                None => groups.push((key, vec![id])),
            }
        } else if open < groups.len() && (f[id].op.is_terminator() || env.has_side_effects(f, id)) {
            open = groups.len();
        }
    }
    for (_, loads) in groups {
        group_key(&f[loads[0]]).and_then(|key| merge(f, key, &loads));
    }
}
