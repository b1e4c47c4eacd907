//! Reads the format of the lz-string library: LZW over UTF-16, in codes that widen as the dictionary grows.
//!
//! The crates for it can't be told to stop, and a short link can unpack to gigabytes.

use wavelens_protocol::link::MAX_UNPACKED_BYTES;

const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// Codes below this announce an 8-bit unit, a 16-bit unit and the end.
const FIRST_PHRASE: usize = 3;

pub(super) fn decompress_base64(data: &str) -> Option<String> {
    let digits = data.bytes().map_while(|byte| ALPHABET.iter().position(|&known| known == byte));
    let mut bits = digits.flat_map(|digit| (0..6).rev().map(move |bit| digit >> bit & 1));
    let mut read = |width: u32| (0..width).try_fold(0, |number, place| Some(number | bits.next()? << place));
    let mut out = Vec::<u16>::new();
    // Each phrase is a stretch of the output.
    let mut phrases = Vec::new();
    let mut previous = None;
    while out.len() <= MAX_UNPACKED_BYTES {
        let start = out.len();
        match read((phrases.len() + FIRST_PHRASE).ilog2() + 1)? {
            code @ (0 | 1) => {
                out.push(read(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            2 => return String::from_utf16(&out).ok(),
            code if code - FIRST_PHRASE == phrases.len() => {
                out.extend_from_within(previous?..start);
                out.push(out[start]);
            }
            code => out.extend_from_within(phrases.get(code - FIRST_PHRASE)?.clone()),
        }
        phrases.extend(previous.replace(start).map(|previous| previous..start + 1));
    }
    None
}
