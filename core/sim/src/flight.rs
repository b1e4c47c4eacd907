//! The memory operations and exports that may still be unfinished.
//!
//! A wait for a count proves an operation done only if at least that many later ones cannot overtake it.

use smallvec::SmallVec;
use wavelens_isa::{Counter, Reg};

/// More than any counter can count.
const MAX_UNFINISHED: usize = 256;

/// Operations of one stream finish in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Unordered,
    VectorMemory,
    Lds,
    Gds,
    Parameters,
    /// By the kind of target.
    Export(u8),
}

pub struct Unfinished {
    pub counter: Counter,
    pub stream: Stream,
    /// An index into the program's code.
    pub code: usize,
    /// The registers that it fills, or, for an export, that it still reads.
    pub registers: SmallVec<[Reg; 2]>,
    /// What the first of them held before.
    pub old_value: u32,
    /// Its index in the trace.
    pub number: usize,
}

#[derive(Default)]
pub struct Flight {
    unfinished: Vec<Unfinished>,
    /// The numbers of the operations that the last calls finished.
    pub finished: Vec<usize>,
}

impl Flight {
    pub fn is_empty(&self) -> bool {
        self.unfinished.is_empty()
    }

    /// A full counter stalls the wave until an older operation is done.
    pub fn issue(&mut self, operation: Unfinished, capacity: u8) {
        let counter = operation.counter;
        self.unfinished.push(operation);
        if self.unfinished.len() > capacity.into() {
            self.wait(counter, capacity.max(1));
        }
        if self.unfinished.len() > MAX_UNFINISHED {
            self.finished.push(self.unfinished.remove(0).number);
        }
    }

    pub fn wait(&mut self, counter: Counter, count: u8) {
        let mut later: SmallVec<[Stream; 16]> = SmallVec::new();
        for index in (0..self.unfinished.len()).rev() {
            let Unfinished { counter: own, stream, number, .. } = self.unfinished[index];
            if own == counter {
                if later.iter().filter(|&&other| other == stream && stream != Stream::Unordered).count() >= count.into()
                {
                    self.unfinished.remove(index);
                    self.finished.push(number);
                }
                later.push(stream);
            }
        }
    }

    /// The operations that still hold a register, newest first.
    pub fn holding(&self, reg: Reg) -> impl Iterator<Item = &Unfinished> {
        self.unfinished.iter().rev().filter(move |operation| operation.registers.iter().any(|held| held.overlaps(reg)))
    }
}
