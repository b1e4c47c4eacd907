//! One sparse memory for all address spaces, in which LDS and scratch lie behind their flat apertures.

use crate::finding::{Done, FindingKind, fault};
use rustc_hash::FxHashMap;
use std::ops::Range;

const PAGE: u64 = 256;
pub const CODE_BASE: u64 = 0x7000_0000_0000;
pub const DATA_BASE: u64 = 0x7100_0000_0000;
/// The base in the buffer resource through which older chips reach scratch.
pub const SCRATCH_BUFFER: u64 = 0x7200_0000_0000;
pub const LDS_APERTURE: u64 = 0x1000 << 48;
pub const SCRATCH_APERTURE: u64 = 0x2000 << 48;
pub const GDS_BASE: u64 = 0x3000 << 48;

/// Scrambles a number.
pub fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 31).wrapping_add(0x1234_5678_9abc_def1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x ^ x >> 32
}

/// Invents the word at a place. The seed also picks the kind of numbers: small, floating-point, or any.
pub fn invented(seed: u64, place: u64) -> u32 {
    const EDGES: [u32; 8] = [0, 1, u32::MAX, 1 << 31, i32::MAX as u32, 0x7f80_0000, 0xffff, 0x3c00_bc00];
    let bits = mix(mix(seed) ^ place);
    match if seed % 4 == 3 { bits >> 60 } else { seed % 4 * 5 } {
        0..5 => bits as u32 % 13,
        5..10 => ((bits as u32 % 4096) as f32 / 512.0 - 3.0).to_bits(),
        10..13 => bits as u32,
        _ => EDGES[bits as usize % 8],
    }
}

struct Page {
    bytes: [u8; PAGE as usize],
    is_written: bool,
}

#[derive(Default)]
pub struct Memory {
    pages: FxHashMap<u64, Box<Page>>,
    /// With a seed, every address is valid and holds invented data.
    pub seed: Option<u64>,
    regions: Vec<(String, Range<u64>)>,
    pub lds_bytes: u64,
    pub scratch_bytes: u64,
}

pub fn is_lds(address: u64) -> bool {
    address >> 32 == LDS_APERTURE >> 32
}

pub fn is_scratch(address: u64) -> bool {
    address >> 48 == SCRATCH_APERTURE >> 48
}

impl Memory {
    pub fn invented(seed: u64) -> Memory {
        Memory { seed: Some(seed), ..Memory::default() }
    }

    pub fn add_region(&mut self, name: String, base: u64, bytes: &[u8]) {
        self.regions.push((name, base..base + bytes.len() as u64));
        self.copy(base, bytes.len(), &mut |at, page| page.copy_from_slice(&bytes[at..][..page.len()]), false);
    }

    /// Forgets LDS and scratch, for the next workgroup.
    pub fn clear_local(&mut self) {
        self.pages.retain(|&page, _| page < LDS_APERTURE / PAGE);
    }

    /// Visits the parts of a range that lie in one page each, with their offsets.
    fn copy(&mut self, address: u64, len: usize, visit: &mut dyn FnMut(usize, &mut [u8]), writes: bool) {
        let mut done = 0;
        while done < len {
            let at = address.wrapping_add(done as u64);
            let (start, seed) = ((at % PAGE) as usize, self.seed);
            let page = self.pages.entry(at / PAGE).or_insert_with(|| {
                let mut page = Box::new(Page { bytes: [0; PAGE as usize], is_written: false });
                for (place, word) in (at / PAGE * PAGE / 4..).zip(page.bytes.as_chunks_mut().0) {
                    *word = seed.map_or(0, |seed| invented(seed, place)).to_le_bytes();
                }
                page
            });
            let count = (len - done).min(PAGE as usize - start);
            page.is_written |= writes;
            visit(done, &mut page.bytes[start..start + count]);
            done += count;
        }
    }

    fn check(&self, address: u64, len: usize) -> Done {
        let (offset, end) = (address & 0xffff_ffff, address.saturating_add(len as u64));
        let place = match address {
            _ if self.seed.is_some() => return Ok(()),
            _ if is_lds(address) || is_scratch(address) => {
                let (name, size) =
                    if is_lds(address) { ("LDS", self.lds_bytes) } else { ("scratch", self.scratch_bytes) };
                if offset + len as u64 <= size {
                    return Ok(());
                }
                format!("offset {offset} of {name}, which has {size} bytes")
            }
            _ => match self
                .regions
                .iter()
                .min_by_key(|(_, range)| range.start.saturating_sub(address).max(end.saturating_sub(range.end)))
            {
                Some((_, range)) if range.start <= address && end <= range.end => return Ok(()),
                Some((name, range)) if range.start.abs_diff(address) < 1 << 35 => {
                    format!(
                        "offset {} of {name}, which has {} bytes",
                        address.wrapping_sub(range.start) as i64,
                        range.end - range.start
                    )
                }
                _ => format!("address {address:#x}, which is in no buffer"),
            },
        };
        fault(FindingKind::OutOfRange, format!("{len} bytes at {place}"))
    }

    pub fn peek(&mut self, address: u64, bytes: &mut [u8]) {
        self.copy(address, bytes.len(), &mut |at, page| bytes[at..][..page.len()].copy_from_slice(page), false);
    }

    /// A wide load may reach past the end of what it needs, so only its start has to be valid.
    pub fn read(&mut self, address: u64, bytes: &mut [u8]) -> Done {
        self.check(address, if bytes.len() > 4 && address.is_multiple_of(4) { 4 } else { 1 })?;
        self.peek(address, bytes);
        Ok(())
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Done {
        self.check(address, bytes.len())?;
        self.poke(address, bytes);
        Ok(())
    }

    pub fn poke(&mut self, address: u64, bytes: &[u8]) {
        self.copy(address, bytes.len(), &mut |at, page| page.copy_from_slice(&bytes[at..][..page.len()]), true);
    }

    /// The words that no longer hold invented data, by address.
    pub fn changes(&self) -> Vec<(u64, u32)> {
        let mut changes = Vec::new();
        for (&number, page) in self.pages.iter().filter(|(_, page)| page.is_written) {
            let words =
                (number * PAGE..).step_by(4).zip(page.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
            changes.extend(words.filter(|&(address, word)| word != invented(self.seed.unwrap_or(0), address / 4)));
        }
        changes.sort_unstable();
        changes
    }
}
