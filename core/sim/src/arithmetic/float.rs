//! Floating-point operations. All round to nearest, and the hardware's approximations are exact here.

use super::{Formula, Kind, Lane, Number};
use std::f64::consts::TAU;

fn fused(lane: &Lane) -> f64 {
    let [a, b, c] = [0, 1, 2].map(|index| lane.real(index));
    if lane.ty.bits == 32 { (a as f32).mul_add(b as f32, c as f32).into() } else { a.mul_add(b, c) }
}

/// The product is rounded, and denormals are flushed.
fn unfused(lane: &mut Lane) -> u64 {
    lane.mode &= !0xf0;
    let product = Lane { clamp: false, omod: 0, ..*lane }.rounded(lane.real(0) * lane.real(1));
    lane.rounded(lane.ty.value(product) + lane.real(2))
}

/// Zero times anything is zero.
fn has_zero_factor(lane: &Lane) -> bool {
    lane.real(0) == 0.0 || lane.real(1) == 0.0
}

fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::min_by(a, b, f64::total_cmp) }
}

fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}

fn min(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { a.min(b) } else { minimum(a, b) }
}

fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}

fn median(lane: &mut Lane) -> u64 {
    let [a, b, c] = [0, 1, 2].map(|index| lane.real(index));
    lane.rounded(if (a + b + c).is_nan() && [a, b, c].iter().any(|x| x.is_nan()) {
        min(min(a, b), c)
    } else {
        max(min(a, b), min(max(a, b), c))
    })
}

fn scaled(value: f64, exponent: i32) -> f64 {
    let exponent = exponent.clamp(-2200, 2200);
    let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
    value * power(exponent / 3) * power(exponent / 3) * power(exponent - exponent / 3 * 2)
}

/// The exponent with which the mantissa lies between a half and one.
fn exponent(value: f64) -> i32 {
    match value {
        _ if value == 0.0 || !value.is_finite() => 0,
        _ if value.is_subnormal() => exponent(scaled(value, 64)) - 64,
        _ => (value.to_bits() >> 52 & 0x7ff) as i32 - 1022,
    }
}

/// The transcendental unit flushes `float` denormals whatever the mode.
fn transcendental(lane: &mut Lane, function: fn(f64) -> f64) -> u64 {
    lane.mode &= !0x30;
    lane.rounded(function(lane.real(0)))
}

fn class(lane: &mut Lane) -> u64 {
    let value = lane.ty.value(lane.sources[0]);
    let size = [0.0, lane.ty.least_normal(), f64::INFINITY]
        .iter()
        .enumerate()
        .filter(|&(index, &least)| if index == 0 { value != 0.0 } else { value.abs() >= least })
        .count();
    let quiet_bit = match lane.ty.bits {
        16 => 9,
        32 => 22,
        _ => 51,
    };
    let class = match value {
        _ if value.is_nan() => (lane.sources[0] >> quiet_bit & 1) as usize,
        _ if value.is_sign_negative() => 5 - size,
        _ => 6 + size,
    };
    lane.sources[1] >> class & 1
}

/// `div_scale` does not scale here, so the quotient that comes in is used only where no scaling was needed.
fn fix_quotient(lane: &mut Lane) -> u64 {
    let [quotient, divisor, dividend] = [0, 1, 2].map(|index| lane.real(index));
    let is_moderate =
        |value: f64| value.is_normal() && exponent(value).abs() < if lane.ty.bits == 64 { 300 } else { 40 };
    lane.rounded(if is_moderate(divisor) && is_moderate(dividend) && quotient.is_finite() {
        quotient
    } else {
        dividend / divisor
    })
}

/// The face, twice the major axis, and the two coordinates on the face.
fn cube(lane: &Lane, part: usize) -> u64 {
    let [x, y, z] = [0, 1, 2].map(|index| lane.real(index));
    let (face, major, s, t) = match () {
        _ if z.abs() >= x.abs() && z.abs() >= y.abs() => (4.0, z, if z < 0.0 { -x } else { x }, -y),
        _ if y.abs() >= x.abs() => (2.0, y, x, if y < 0.0 { -z } else { z }),
        _ => (0.0, x, if x < 0.0 { z } else { -z }, -y),
    };
    lane.rounded([face + f64::from(major < 0.0), 2.0 * major, s, t][part])
}

fn packed(lane: &Lane, convert: fn(&Lane, f64) -> u64) -> u64 {
    convert(lane, lane.real(0)) & 0xffff | convert(lane, lane.real(1)) << 16
}

fn normalized(lane: &Lane, value: f64) -> u64 {
    let most = if lane.out.kind == Kind::Signed { 32767.0 } else { 65535.0 };
    lane.out.encode((value.clamp(-1.0, 1.0) * most).round_ties_even())
}

fn towards_zero(lane: &Lane, value: f64) -> u64 {
    let near = lane.out.encode(value);
    near - u64::from(lane.out.value(near).abs() > value.abs())
}

fn dot(lane: &mut Lane) -> u64 {
    let product = |at: u32| lane.ty.value(lane.sources[0] >> at) * lane.ty.value(lane.sources[1] >> at);
    lane.rounded(product(0) + product(16) + lane.out.value(lane.sources[2]))
}

pub fn formula(stem: &str) -> Option<Formula> {
    Some(match stem {
        "add" => |l| l.rounded(l.real(0) + l.real(1)),
        "sub" => |l| l.rounded(l.real(0) - l.real(1)),
        "subrev" => |l| l.rounded(l.real(1) - l.real(0)),
        "mul" => |l| l.rounded(l.real(0) * l.real(1)),
        "mul_dx9_zero" | "mullit" => |l| l.rounded(if has_zero_factor(l) { 0.0 } else { l.real(0) * l.real(1) }),
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_legacy" | "div_fmas" => |l| l.rounded(fused(l)),
        "fma_dx9_zero" | "fmac_dx9_zero" => |l| l.rounded(if has_zero_factor(l) { l.real(2) } else { fused(l) }),
        "mad" | "mac" | "madak" | "madmk" => unfused,
        "mad_legacy" | "mac_legacy" => {
            |l| if l.ty.bits == 32 && has_zero_factor(l) { l.rounded(l.real(2)) } else { unfused(l) }
        }
        "min" => |l| l.rounded(min(l.real(0), l.real(1))),
        "max" => |l| l.rounded(max(l.real(0), l.real(1))),
        "minimum" => |l| l.rounded(minimum(l.real(0), l.real(1))),
        "maximum" => |l| l.rounded(maximum(l.real(0), l.real(1))),
        "min_legacy" => |l| if l.real(0) < l.real(1) { l.sources[0] } else { l.sources[1] },
        "max_legacy" => |l| if l.real(0) >= l.real(1) { l.sources[0] } else { l.sources[1] },
        "min3" => |l| l.rounded(min(min(l.real(0), l.real(1)), l.real(2))),
        "max3" => |l| l.rounded(max(max(l.real(0), l.real(1)), l.real(2))),
        "minmax" => |l| l.rounded(max(min(l.real(0), l.real(1)), l.real(2))),
        "maxmin" => |l| l.rounded(min(max(l.real(0), l.real(1)), l.real(2))),
        "minimum3" => |l| l.rounded(minimum(minimum(l.real(0), l.real(1)), l.real(2))),
        "maximum3" => |l| l.rounded(maximum(maximum(l.real(0), l.real(1)), l.real(2))),
        "minimummaximum" => |l| l.rounded(maximum(minimum(l.real(0), l.real(1)), l.real(2))),
        "maximumminimum" => |l| l.rounded(minimum(maximum(l.real(0), l.real(1)), l.real(2))),
        "med3" => median,
        "cvt" => |l| l.rounded(l.real(0)),
        "floor" | "cvt_floor" => |l| l.rounded(l.real(0).floor()),
        "cvt_nearest" => |l| l.rounded((l.real(0) + 0.5).floor()),
        "ceil" => |l| l.rounded(l.real(0).ceil()),
        "trunc" => |l| l.rounded(l.real(0).trunc()),
        "rndne" => |l| l.rounded(l.real(0).round_ties_even()),
        "fract" => |l| l.rounded(minimum(l.real(0) - l.real(0).floor(), l.ty.value(l.ty.encode(1.0) - 1))),
        "cvt_hi" => |l| l.rounded(l.ty.value(l.sources[0] >> 16)),
        "cvt_off" => |l| l.rounded(l.real(0) / 16.0),
        "cvt_norm" => |l| normalized(l, l.real(0)),
        "cvt_pk_norm" => |l| packed(l, normalized),
        "cvt_pk_rtz" => |l| packed(l, towards_zero),
        "cvt_pk" => |l| match l.out.bits {
            8 => {
                l.sources[2] & !(255 << (l.sources[1] % 4 * 8))
                    | l.out.encode(l.real(0).round_ties_even()) << (l.sources[1] % 4 * 8)
            }
            _ => packed(l, |l, value| l.out.encode(value)),
        },
        "pack" => |l| l.sources[0] & 0xffff | l.sources[1] << 16,
        "ldexp" => |l| {
            l.rounded(scaled(
                l.real(0),
                Number { kind: Kind::Signed, bits: l.ty.bits.min(32) }.integer(l.sources[1]) as i32,
            ))
        },
        "frexp_mant" => |l| l.rounded(scaled(l.real(0), -exponent(l.real(0)))),
        "frexp_exp" => |l| exponent(l.real(0)) as u64,
        "rcp" | "rcp_iflag" => |l| transcendental(l, f64::recip),
        "rcp_legacy" => |l| transcendental(l, |x| if x == 0.0 { 0.0 } else { x.recip() }),
        "sqrt" => |l| transcendental(l, f64::sqrt),
        "rsq" => |l| transcendental(l, |x| x.sqrt().recip()),
        "rsq_legacy" => |l| transcendental(l, |x| if x == 0.0 { 0.0 } else { x.sqrt().recip() }),
        "exp" | "exp_legacy" => |l| transcendental(l, f64::exp2),
        "log" | "log_legacy" => |l| transcendental(l, f64::log2),
        "sin" => |l| transcendental(l, |turns| (turns % 1.0 * TAU).sin()),
        "cos" => |l| transcendental(l, |turns| (turns % 1.0 * TAU).cos()),
        "div_scale" => |l| {
            l.flag = false;
            l.sources[0]
        },
        "div_fixup" | "div_fixup_legacy" => fix_quotient,
        "cubeid" => |l| cube(l, 0),
        "cubema" => |l| cube(l, 1),
        "cubesc" => |l| cube(l, 2),
        "cubetc" => |l| cube(l, 3),
        "cmp_class" | "cmpx_class" => class,
        "dot2" | "dot2acc" | "dot2c" => dot,
        _ => return None,
    })
}
