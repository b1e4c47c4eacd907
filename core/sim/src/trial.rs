//! Runs one wave of any function on invented registers and memory.

use crate::execute::Machine;
use crate::memory::{DATA_BASE, Memory, SCRATCH_BUFFER, invented, is_scratch, mix};
use crate::wave::{Event, RETURN_ADDRESS, State, Wave, low_bits};
use crate::{Finding, Program, Trace};
use wavelens_isa::{BlockId, Convention, Reg};

/// Where the stack of a callable function starts. Invented pointers are hardly ever near it.
const STACK: u64 = 0x40_0000;

#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// Picks the inputs. By its remainder after division by 4 they are small integers, floats, any bits, or a mixture.
    pub seed: u64,
    pub max_steps: u64,
    /// Whether some lanes start inactive.
    pub has_idle_lanes: bool,
    pub is_traced: bool,
}

impl Default for Trial {
    fn default() -> Trial {
        Trial { seed: 0, max_steps: 10_000, has_idle_lanes: false, is_traced: false }
    }
}

pub struct Outcome {
    /// What stopped the wave early.
    pub finding: Option<Finding>,
    /// Empty unless the trial is traced.
    pub trace: Trace,
    pub events: Vec<Event>,
    /// The words of memory that changed, apart from scratch, by address.
    pub stores: Vec<(u64, u32)>,
    /// The lanes that were active at the start.
    pub lanes: u64,
    wave: Wave,
}

impl Outcome {
    /// What a register holds at the end.
    pub fn register(&self, reg: Reg, lane: usize) -> u64 {
        self.wave.get(reg, lane)
    }
}

fn invent_registers(wave: &mut Wave, convention: Convention, seed: u64) {
    for unit in (0..112).chain(Reg::SCALAR_UNITS..Reg::UNITS) {
        let reg = Reg::of_unit(unit);
        for lane in 0..if reg.is_vector() { wave.lanes } else { 1 } {
            wave.set_word(reg, 0, lane, invented(seed, !((unit * 64 + lane) as u64)));
        }
    }
    let work_item = match convention {
        Convention::Kernel => Some(0),
        Convention::Callable => Some(31),
        _ => None,
    };
    if let Some(index) = work_item {
        (0..wave.lanes).for_each(|lane| wave.set(Reg::vgpr(index, 1), lane, lane as u64));
    }
}

/// Runs function number `function` of the program.
pub fn trial(program: &Program, function: usize, options: Trial) -> Outcome {
    let (target, convention, seed) = (&program.target, program.functions[function].convention, options.seed);
    let mut wave = Wave::new(program.block_start(function as u32, BlockId(0)), target.wave_size() as usize, 0);
    invent_registers(&mut wave, convention, seed);
    let lanes = low_bits(target.wave_size())
        & if options.has_idle_lanes { mix(seed) | mix(!seed) | 1 << (seed % 32) } else { u64::MAX };
    wave.set(Reg::EXEC, 0, lanes);
    if !convention.is_entry() {
        let stack = STACK * if target.uses_flat_scratch() { 1 } else { wave.lanes as u64 };
        wave.set(Reg::sgpr(30, 2), 0, RETURN_ADDRESS);
        wave.set(Reg::sgpr(32, 2), 0, stack | stack << 32);
        if !target.uses_flat_scratch() {
            wave.set(Reg::sgpr(0, 2), 0, SCRATCH_BUFFER);
        }
    }
    let (mut memory, mut trace, mut steps_left) = (Memory::invented(seed), Trace::default(), options.max_steps);
    memory.add_region(String::new(), DATA_BASE, &program.data);
    let mut finding = None;
    while wave.state != State::Ended && finding.is_none() {
        wave.state = State::Running;
        let mut machine = Machine {
            program,
            memory: &mut memory,
            wave: &mut wave,
            trace: options.is_traced.then_some(&mut trace),
            current: 0,
        };
        finding = machine.run(u64::MAX, &mut steps_left).err();
    }
    let mut stores = memory.changes();
    stores.retain(|&(address, _)| !is_scratch(address));
    Outcome { finding, trace, events: std::mem::take(&mut wave.events), stores, lanes, wave }
}
