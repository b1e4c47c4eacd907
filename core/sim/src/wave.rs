//! The state of one wave.

use crate::flight::Flight;
use crate::memory::{LDS_APERTURE, SCRATCH_APERTURE};
use wavelens_isa::{Half, Reg};

pub const MAX_LANES: usize = 64;
/// Denormals are kept, NaN clamps to zero, and IEEE mode is on.
pub const DEFAULT_MODE: u32 = 0x3f0;
/// Jumping here ends the wave.
pub const RETURN_ADDRESS: u64 = 0x7fff_ffff_ff00;

/// Something that a wave tells the world outside memory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// One channel of an export: the value of each active lane.
    Export {
        target: u8,
        channel: u8,
        values: Vec<Option<u32>>,
    },
    Message(u16),
    /// A call of code that the program does not have, which returns at once.
    Call(u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    AtBarrier,
    Ended,
}

pub struct Wave {
    /// An index into the program's code.
    pub next: usize,
    pub state: State,
    pub lanes: usize,
    /// Its number in the workgroup.
    pub number: u64,
    scalars: [u32; Reg::SCALAR_UNITS],
    vectors: Vec<[u32; MAX_LANES]>,
    pub flight: Flight,
    pub priority: u8,
    /// The operands that `s_set_gpr_idx_on` makes relative to M0.
    pub indexed_operands: u8,
    pub events: Vec<Event>,
}

/// The numbers of the lanes in a mask.
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// All lanes of each quad that has one in the mask.
pub fn whole_quads(mask: u64) -> u64 {
    ((mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111_1111_1111_1111) * 15
}

pub fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count.min(64)).unwrap_or(0)
}

impl Wave {
    pub fn new(start: usize, lanes: usize, number: u64) -> Wave {
        let (flight, priority, indexed_operands, events) = Default::default();
        let (scalars, vectors) = ([0; Reg::SCALAR_UNITS], vec![[0; MAX_LANES]; Reg::UNITS - Reg::SCALAR_UNITS]);
        let mut wave = Wave {
            next: start,
            state: State::Running,
            lanes,
            number,
            scalars,
            vectors,
            flight,
            priority,
            indexed_operands,
            events,
        };
        wave.set(Reg::MODE, 0, DEFAULT_MODE.into());
        wave
    }

    /// The register `offset` after the first of `reg`.
    #[inline]
    pub fn word(&self, reg: Reg, offset: usize, lane: usize) -> u32 {
        let unit = reg.units().start + offset;
        if reg.is_vector() {
            self.vectors.get(unit - Reg::SCALAR_UNITS).map_or(0, |row| row[lane])
        } else {
            self.scalars.get(unit).copied().unwrap_or(0)
        }
    }

    #[inline]
    pub fn set_word(&mut self, reg: Reg, offset: usize, lane: usize, value: u32) {
        let unit = reg.units().start + offset;
        let place = if reg.is_vector() {
            self.vectors.get_mut(unit - Reg::SCALAR_UNITS).map(|row| &mut row[lane])
        } else {
            self.scalars.get_mut(unit)
        };
        if let Some(place) = place.filter(|_| reg != Reg::NULL) {
            *place = value;
        }
    }

    /// The first 64 bits of a register, or its half.
    #[inline]
    pub fn get(&self, reg: Reg, lane: usize) -> u64 {
        let low = u64::from(self.word(reg, 0, lane));
        match reg {
            Reg { half: Half::High, .. } => low >> 16,
            Reg { half: Half::Low, .. } => low & 0xffff,
            Reg { width: 2.., .. } => low | u64::from(self.word(reg, 1, lane)) << 32,
            Reg::VCCZ => (self.vcc() == 0).into(),
            Reg::EXECZ => (self.exec() == 0).into(),
            Reg::SHARED_BASE => LDS_APERTURE,
            Reg::PRIVATE_BASE => SCRATCH_APERTURE,
            Reg::SHARED_LIMIT => LDS_APERTURE | 0xffff_ffff,
            Reg::PRIVATE_LIMIT => SCRATCH_APERTURE | 0xffff_ffff,
            _ => low,
        }
    }

    #[inline]
    pub fn set(&mut self, reg: Reg, lane: usize, value: u64) {
        let low = match reg.half {
            Half::Whole => value as u32,
            Half::Low => self.word(reg, 0, lane) & 0xffff_0000 | value as u32 & 0xffff,
            Half::High => self.word(reg, 0, lane) & 0xffff | (value as u32) << 16,
        };
        self.set_word(reg, 0, lane, low);
        if reg.width > 1 {
            self.set_word(reg, 1, lane, (value >> 32) as u32);
        }
    }

    pub fn exec(&self) -> u64 {
        self.get(Reg::EXEC, 0) & low_bits(self.lanes as u32)
    }

    pub fn vcc(&self) -> u64 {
        self.get(Reg::VCC, 0) & low_bits(self.lanes as u32)
    }

    pub fn scc(&self) -> bool {
        self.word(Reg::SCC, 0, 0) != 0
    }

    pub fn m0(&self) -> u32 {
        self.word(Reg::M0, 0, 0)
    }

    pub fn first_lane(&self) -> usize {
        lanes_of(self.exec()).next().unwrap_or(0)
    }

    /// Where a byte of a lane's scratch lies in memory.
    pub fn scratch_address(&self, lane: usize, offset: u64) -> u64 {
        SCRATCH_APERTURE | (self.number << 6 | lane as u64) << 32 | offset & 0xffff_ffff
    }
}
