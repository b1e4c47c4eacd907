//! The formats of typed buffer instructions: two fields before GFX10, and one number from then on.

use crate::Target;

/// The format that is not printed.
pub const DEFAULT_BUFFER_FORMAT: u8 = 1;

#[rustfmt::skip]
pub(crate) const DATA_FORMATS: [&str; 16] = [
    "INVALID", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10", "8_8_8_8", "32_32",
    "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15",
];

pub(crate) fn number_formats(target: &Target) -> [&'static str; 8] {
    let sixth = if target.major() < 8 { "SNORM_OGL" } else { "RESERVED_6" };
    ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", sixth, "FLOAT"]
}

/// Every format of the target as its encoding, its data format and its number format.
pub fn buffer_formats(target: &Target) -> impl Iterator<Item = (u8, u8, u8)> + use<> {
    let major = target.major();
    // For each data format, the set of number formats that it has.
    let numbers = move |data: u8| match (data, major) {
        (_, ..=9) => 0xff_u8,
        (0, _) => 0x01,
        (6 | 7, 11..) => 0x80,
        (8, 11..) => 0x33,
        (1 | 3 | 8 | 9 | 10, _) => 0x3f,
        (4 | 11 | 13 | 14, _) => 0xb0,
        (15, _) => 0,
        _ => 0xbf,
    };
    let pairs =
        (0..16).flat_map(move |data| (0..8).filter(move |n| numbers(data) >> n & 1 != 0).map(move |n| (data, n)));
    pairs
        .zip(0..)
        .map(move |((data, number), index)| (if major < 10 { data | number << 4 } else { index }, data, number))
}
