//! What an atomic operation leaves in memory.

use crate::arithmetic::{Formula, Kind, Lane, Name, Number};
use crate::wave::low_bits;

fn both_halves(lane: &mut Lane) -> u64 {
    let half =
        |at: u32| lane.ty.encode(lane.ty.value(lane.sources[0] >> at) + lane.ty.value(lane.sources[1] >> at)) << at;
    half(0) | half(16)
}

fn equals(lane: &Lane, index: usize) -> bool {
    if lane.ty.is_float() {
        lane.real(0) == lane.real(index)
    } else {
        (lane.sources[0] ^ lane.sources[index]) & low_bits(lane.ty.bits) == 0
    }
}

/// The operation whose name, after `atomic_` or `ds_`, is `text`. Its sources are the old contents and the data.
pub fn operation(text: &'static str, ty: Number) -> Option<(Formula, Name)> {
    let stem = ["_rtn", "_stride64", "_2addr"]
        .into_iter()
        .fold(Name::of(text.trim_end_matches("_x2")).stem, str::trim_end_matches);
    let (stem, kind) = match stem {
        "fmin" | "fmax" | "fcmpswap" => (&stem[1..], Kind::Float),
        "smin" | "smax" => (&stem[1..], Kind::Signed),
        "umin" | "umax" => (&stem[1..], Kind::Unsigned),
        "add_flt" => ("add", Kind::Float),
        _ => (stem, ty.kind),
    };
    let name = Name { stem, ty: Number { kind, ..ty }, out: Number { kind, ..ty } };
    Some((formula(name)?, name))
}

fn formula(name: Name) -> Option<Formula> {
    Some(match name.stem {
        "swap" | "storexchg" => |l| l.sources[1],
        "cmpswap" | "cmpstore" => |l| l.sources[usize::from(equals(l, 2))],
        "cmpst" => |l| l.sources[2 * usize::from(equals(l, 1))],
        "inc" => |l| if l.sources[0] >= l.sources[1] { 0 } else { l.sources[0] + 1 },
        "dec" => |l| l.sources[0].checked_sub(1).filter(|&less| less < l.sources[1]).unwrap_or(l.sources[1]),
        "csub" | "sub_clamp" => |l| l.sources[0].saturating_sub(l.sources[1]),
        "cond_sub" => |l| l.sources[0].checked_sub(l.sources[1]).unwrap_or(l.sources[0]),
        "mskor" => |l| l.sources[0] & !l.sources[1] | l.sources[2],
        "pk_add" => both_halves,
        "rsub" => return Name { stem: "subrev", ..name }.formula(),
        _ => return name.formula(),
    })
}
