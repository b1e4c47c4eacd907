//! Sets of physical registers.

use crate::{Phys, Special};

/// A set of physical register units.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RegSet([u64; Phys::UNITS / 64]);

impl Default for RegSet {
    fn default() -> RegSet {
        RegSet::EMPTY
    }
}

impl RegSet {
    pub const EMPTY: RegSet = RegSet([0; Phys::UNITS / 64]);
    pub const ALL: RegSet = RegSet([u64::MAX; Phys::UNITS / 64]);
    /// Holds VCC, M0 and EXEC. SCC and MODE are in the next.
    const SPECIAL_WORD: usize = Phys::VCC.unit as usize / 64;

    /// The register's bits in its first word and in the next.
    #[inline]
    const fn masks(reg: Phys) -> (usize, u64, u64) {
        let (run, shift) = (u64::MAX.unbounded_shr(64 - reg.halves as u32), reg.unit as u32 % 64);
        (reg.unit as usize / 64, run << shift, run >> 1 >> (63 - shift))
    }

    /// The two words that hold the special registers, with those that an opcode implies. `vcc` is the wave's part of it.
    #[inline]
    fn implied(special: Special, vcc: Phys) -> [u64; 2] {
        const TABLE: [[u64; 2]; 32] = {
            let registers = [Phys::SCC, Phys::VCC, Phys::EXEC, Phys::M0, Phys::MODE];
            let (mut table, mut set) = ([[0; 2]; 32], 1usize);
            while set < 32 {
                let (word, bits, _) = RegSet::masks(registers[set.trailing_zeros() as usize]);
                table[set] = table[set & (set - 1)];
                table[set][word - RegSet::SPECIAL_WORD] |= bits;
                set += 1;
            }
            table
        };
        let [first, second] = TABLE[usize::from(special.bits()) % 32];
        [if vcc == Phys::VCC { first } else { first & !RegSet::masks(Phys::VCC_HI).1 }, second]
    }

    #[inline]
    pub fn insert_implied(&mut self, special: Special, vcc: Phys) {
        self.0[RegSet::SPECIAL_WORD..]
            .iter_mut()
            .zip(RegSet::implied(special, vcc))
            .for_each(|(word, bits)| *word |= bits);
    }

    #[inline]
    pub fn remove_implied(&mut self, special: Special, vcc: Phys) {
        self.0[RegSet::SPECIAL_WORD..]
            .iter_mut()
            .zip(RegSet::implied(special, vcc))
            .for_each(|(word, bits)| *word &= !bits);
    }

    pub fn insert(&mut self, reg: Phys) {
        let (word, low, high) = RegSet::masks(reg);
        self.0[word] |= low;
        if high != 0 {
            self.0[word + 1] |= high;
        }
    }

    pub fn remove(&mut self, reg: Phys) {
        let (word, low, high) = RegSet::masks(reg);
        self.0[word] &= !low;
        if high != 0 {
            self.0[word + 1] &= !high;
        }
    }

    pub fn overlaps(&self, reg: Phys) -> bool {
        let (word, low, high) = RegSet::masks(reg);
        self.0[word] & low != 0 || (high != 0 && self.0[word + 1] & high != 0)
    }

    pub fn contains(&self, reg: Phys) -> bool {
        let (word, low, high) = RegSet::masks(reg);
        self.0[word] & low == low && (high == 0 || self.0[word + 1] & high == high)
    }

    pub fn insert_all(&mut self, other: &RegSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn remove_all(&mut self, other: &RegSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    pub fn retain_all(&mut self, other: &RegSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// Each dword of which a half is in the set, in rising order.
    pub fn dwords(&self) -> impl Iterator<Item = Phys> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let mut rest = (word | word >> 1) & 0x5555_5555_5555_5555;
            std::iter::from_fn(move || {
                let bit = (rest != 0).then(|| rest.trailing_zeros())?;
                rest &= rest - 1;
                Some(Phys { unit: (index * 64) as u16 + bit as u16, halves: 2 })
            })
        })
    }
}

impl FromIterator<Phys> for RegSet {
    fn from_iter<I: IntoIterator<Item = Phys>>(regs: I) -> RegSet {
        let mut set = RegSet::EMPTY;
        regs.into_iter().for_each(|reg| set.insert(reg));
        set
    }
}
