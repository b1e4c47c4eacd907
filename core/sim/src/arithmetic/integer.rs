//! Integer and bit operations.

use super::{Formula, Kind, Lane, Number};
use crate::wave::{lanes_of, low_bits, whole_quads};

fn shift(lane: &Lane, index: usize) -> u32 {
    lane.sources[index] as u32 % lane.ty.bits
}

fn field(lane: &Lane, offset: u32, width: u32) -> u64 {
    let bits = (lane.int(0) >> offset) as u64;
    if width == 0 { 0 } else { Number { bits: width, ..lane.ty }.integer(bits) as u64 }
}

/// The position of a bit, or -1 if there is none.
fn found(lane: &Lane, count: u32) -> u64 {
    if count >= lane.ty.bits { u64::MAX } else { count.into() }
}

fn word(lane: &Lane) -> u64 {
    lane.sources[0] & low_bits(lane.ty.bits)
}

/// Packs what a function makes of each part of a word.
fn each_part(bits: u32, part: &dyn Fn(u32) -> u64) -> u64 {
    (0..32).step_by(bits as usize).fold(0, |all, at| all | (part(at) & low_bits(bits)) << at)
}

fn differences(lane: &Lane, skips_zero: bool) -> i128 {
    let parts =
        (0..32).step_by(lane.ty.bits as usize).map(|at| [0, 1].map(|index| lane.ty.integer(lane.sources[index] >> at)));
    parts.filter(|&[_, b]| !(skips_zero && b == 0)).map(|[a, b]| (a - b).abs()).sum()
}

/// Adds to the third source, which is as wide as the result.
fn accumulate(lane: &mut Lane, value: i128) -> u64 {
    lane.out.bits = if lane.ty.bits == 24 { 32 } else { lane.out.bits };
    lane.exact(value + lane.out.integer(lane.sources[2]))
}

fn permute(lane: &mut Lane) -> u64 {
    let [high, low, selectors] = lane.sources;
    let bytes = high << 32 | low & 0xffff_ffff;
    each_part(8, &|at| match selectors >> at & 255 {
        index @ ..8 => bytes >> (index * 8),
        index @ ..12 => (bytes >> ((index - 8) * 16 + 15) & 1) * 255,
        index => u64::from(index > 12) * 255,
    })
}

fn dot(lane: &mut Lane) -> u64 {
    let ty = |index: u8| if lane.extra >> index & 1 != 0 { Number { kind: Kind::Signed, ..lane.ty } } else { lane.ty };
    let products = (0..32)
        .step_by(lane.ty.bits as usize)
        .map(|at| ty(0).integer(lane.sources[0] >> at) * ty(1).integer(lane.sources[1] >> at));
    accumulate(lane, products.sum())
}

pub fn formula(stem: &str) -> Option<Formula> {
    Some(match stem {
        "mov" | "movk" | "accvgpr_mov" | "accvgpr_read" | "accvgpr_write" | "movreld" | "movrels" | "movrelsd" => {
            |l| l.sources[0]
        }
        "cvt" | "sext" => |l| l.int(0) as u64,
        "cndmask" => |l| l.sources[usize::from(l.flag)],
        "cselect" | "cmov" | "cmovk" => |l| l.sources[usize::from(!l.flag)],
        "add" | "add_nc" | "add_co" | "addk" => |l| l.exact(l.int(0) + l.int(1)),
        "sub" | "sub_nc" | "sub_co" => |l| l.exact(l.int(0) - l.int(1)),
        "subrev" | "subrev_nc" | "subrev_co" => |l| l.exact(l.int(1) - l.int(0)),
        "addc" | "add_co_ci" => |l| l.exact(l.int(0) + l.int(1) + i128::from(l.flag)),
        "subb" | "sub_co_ci" => |l| l.exact(l.int(0) - l.int(1) - i128::from(l.flag)),
        "subrev_co_ci" => |l| l.exact(l.int(1) - l.int(0) - i128::from(l.flag)),
        "mul" | "mul_lo" | "mulk" => |l| l.exact(l.int(0).wrapping_mul(l.int(1))),
        "mul_hi" => |l| ((l.int(0) * l.int(1)) >> 32) as u64,
        "mad" | "mad_legacy" => |l| accumulate(l, l.int(0) * l.int(1)),
        "add3" => |l| (l.int(0) + l.int(1) + l.int(2)) as u64,
        "abs" => |l| l.int(0).unsigned_abs() as u64,
        "absdiff" => |l| ((l.int(0) - l.int(1)) as i32).unsigned_abs().into(),
        "min" => |l| l.int(0).min(l.int(1)) as u64,
        "max" => |l| l.int(0).max(l.int(1)) as u64,
        "min3" => |l| l.int(0).min(l.int(1)).min(l.int(2)) as u64,
        "max3" => |l| l.int(0).max(l.int(1)).max(l.int(2)) as u64,
        "minmax" => |l| l.int(0).min(l.int(1)).max(l.int(2)) as u64,
        "maxmin" => |l| l.int(0).max(l.int(1)).min(l.int(2)) as u64,
        "med3" => |l| l.int(2).clamp(l.int(0).min(l.int(1)), l.int(0).max(l.int(1))) as u64,
        "not" => |l| !l.sources[0],
        "and" => |l| l.sources[0] & l.sources[1],
        "or" => |l| l.sources[0] | l.sources[1],
        "xor" => |l| l.sources[0] ^ l.sources[1],
        "nand" => |l| !(l.sources[0] & l.sources[1]),
        "nor" => |l| !(l.sources[0] | l.sources[1]),
        "xnor" => |l| !(l.sources[0] ^ l.sources[1]),
        "and_not0" => |l| !l.sources[0] & l.sources[1],
        "and_not1" => |l| l.sources[0] & !l.sources[1],
        "or_not0" => |l| !l.sources[0] | l.sources[1],
        "or_not1" => |l| l.sources[0] | !l.sources[1],
        "or3" => |l| l.sources[0] | l.sources[1] | l.sources[2],
        "xor3" => |l| l.sources[0] ^ l.sources[1] ^ l.sources[2],
        "and_or" => |l| l.sources[0] & l.sources[1] | l.sources[2],
        "xad" => |l| (l.sources[0] ^ l.sources[1]).wrapping_add(l.sources[2]),
        "bfi" => |l| l.sources[0] & l.sources[1] | !l.sources[0] & l.sources[2],
        "bitop3" => |l| {
            let row = |row: usize| {
                (0..3).fold(u64::MAX, |all, index| {
                    all & if row >> (2 - index) & 1 != 0 { l.sources[index] } else { !l.sources[index] }
                })
            };
            lanes_of(l.extra.into()).fold(0, |any, index| any | row(index))
        },
        "lshl" => |l| l.sources[0] << shift(l, 1),
        "lshlrev" => |l| l.sources[1] << shift(l, 0),
        "lshr" | "ashr" => |l| (l.int(0) >> shift(l, 1)) as u64,
        "lshrrev" | "ashrrev" => |l| (l.int(1) >> shift(l, 0)) as u64,
        "lshl_add" => |l| (l.sources[0] << shift(l, 1)).wrapping_add(l.sources[2]),
        "lshl_or" => |l| l.sources[0] << shift(l, 1) | l.sources[2],
        "add_lshl" => |l| l.sources[0].wrapping_add(l.sources[1]) << shift(l, 2),
        "lshl1_add" => |l| l.exact(l.int(0) * 2 + l.int(1)),
        "lshl2_add" => |l| l.exact(l.int(0) * 4 + l.int(1)),
        "lshl3_add" => |l| l.exact(l.int(0) * 8 + l.int(1)),
        "lshl4_add" => |l| l.exact(l.int(0) * 16 + l.int(1)),
        "alignbit" => |l| ((l.int(0) << 32 | l.int(1)) >> shift(l, 2)) as u64,
        "alignbyte" => |l| ((l.int(0) << 32 | l.int(1)) >> (l.sources[2] % 4 * 8)) as u64,
        "bfe" => |l| field(l, shift(l, 1), shift(l, 2)),
        "s_bfe" => |l| field(l, shift(l, 1), l.sources[1] as u32 >> 16 & 127),
        "bfm" => |l| low_bits(shift(l, 0)) << shift(l, 1),
        "bfrev" | "brev" => |l| l.sources[0].reverse_bits() >> (64 - l.ty.bits),
        "bcnt" => |l| u64::from(word(l).count_ones()).wrapping_add(l.sources[1]),
        "bcnt1" => |l| word(l).count_ones().into(),
        "bcnt0" => |l| (l.ty.bits - word(l).count_ones()).into(),
        "clz" => |l| found(l, word(l).leading_zeros() + l.ty.bits - 64),
        "cls" => |l| found(l, ((l.int(0) ^ l.int(0) >> 64) as u64).leading_zeros() + l.ty.bits - 64),
        "ctz" => |l| found(l, l.sources[0].trailing_zeros()),
        "ff0" => |l| found(l, l.sources[0].trailing_ones()),
        "bitset0" => |l| l.sources[1] & !(1 << shift(l, 0)),
        "bitset1" => |l| l.sources[1] | 1 << shift(l, 0),
        "bitcmp0" => |l| !l.sources[0] >> shift(l, 1) & 1,
        "bitcmp1" => |l| l.sources[0] >> shift(l, 1) & 1,
        "bitreplicate" => |l| lanes_of(word(l)).map(|bit| 3 << (2 * bit)).sum(),
        "wqm" => |l| whole_quads(word(l)),
        "quadmask" => |l| lanes_of(word(l)).fold(0, |mask, bit| mask | 1 << (bit / 4)),
        "mbcnt_lo" => |l| u64::from((word(l) & low_bits(l.extra.into())).count_ones()).wrapping_add(l.sources[1]),
        "mbcnt_hi" => |l| u64::from((word(l) & low_bits(l.extra.into()) >> 32).count_ones()).wrapping_add(l.sources[1]),
        "pack_ll" => |l| l.sources[0] & 0xffff | l.sources[1] << 16,
        "pack_lh" => |l| l.sources[0] & 0xffff | l.sources[1] & 0xffff_0000,
        "pack_hl" => |l| l.sources[0] >> 16 & 0xffff | l.sources[1] << 16,
        "pack_hh" => |l| l.sources[0] >> 16 & 0xffff | l.sources[1] & 0xffff_0000,
        "cvt_pk" => |l| each_part(16, &|at| l.out.saturate(l.int(at as usize / 16)) as u64),
        "sat_pk" => |l| {
            each_part(8, &|at| if at < 16 { l.out.saturate(l.ty.integer(l.sources[0] >> (2 * at))) as u64 } else { 0 })
        },
        "ashr_pk" => |l| {
            each_part(8, &|at| if at < 16 { l.out.saturate(l.int(at as usize / 8) >> shift(l, 2)) as u64 } else { 0 })
        },
        "perm" => permute,
        "lerp" => |l| {
            each_part(8, &|at| ((l.sources[0] >> at & 255) + (l.sources[1] >> at & 255) + (l.sources[2] >> at & 1)) / 2)
        },
        "sad" => |l| (differences(l, false) as u64).wrapping_add(l.sources[2]),
        "sad_hi" => |l| ((differences(l, false) as u64) << 16).wrapping_add(l.sources[2]),
        "msad" => |l| (differences(l, true) as u64).wrapping_add(l.sources[2]),
        "dot2" | "dot2c" | "dot4" | "dot4c" | "dot8" | "dot8c" => dot,
        _ => return None,
    })
}
