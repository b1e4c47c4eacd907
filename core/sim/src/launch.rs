//! Runs a kernel over a grid, starting its waves as its descriptor asks.

use crate::execute::Machine;
use crate::memory::{DATA_BASE, LDS_APERTURE, Memory, SCRATCH_APERTURE, SCRATCH_BUFFER};
use crate::wave::{State, Wave, low_bits};
use crate::{Finding, Program};
use wavelens_isa::{Assembly, BlockId, Feature, Reg, Target};

const PACKET: u64 = 0x6000_0000_0000;
const QUEUE: u64 = 0x6100_0000_0000;
const ARGUMENTS: u64 = 0x6200_0000_0000;
/// Buffers lie this far apart, and each straddles a 4 GiB boundary so that a lost carry shows.
const BUFFER_SPACING: u64 = 1 << 36;
const DYNAMIC_STACK_BYTES: u64 = 1 << 20;
/// How many instructions a wave runs before the next gets its turn.
const TURN: u64 = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A pointer to these bytes, which the kernel may change.
    Buffer(Vec<u8>),
    /// These bytes themselves, aligned to their size.
    Value(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Launch<'a> {
    pub kernel: &'a str,
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    /// LDS beyond what the descriptor asks for.
    pub dynamic_lds_bytes: u32,
    /// For all waves together.
    pub max_steps: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaunchError {
    /// The launch cannot start.
    Refused(String),
    Found(Finding),
}

struct Dispatch<'a> {
    launch: &'a Launch<'a>,
    assembly: &'a Assembly,
    target: Target,
}

fn put(bytes: &mut Vec<u8>, offset: usize, value: &[u8]) {
    bytes.resize(bytes.len().max(offset + value.len()), 0);
    bytes[offset..offset + value.len()].copy_from_slice(value);
}

fn buffer_address(index: usize) -> u64 {
    (index as u64 + 1) * BUFFER_SPACING - 256
}

impl Dispatch<'_> {
    fn field(&self, name: &str, default: u64) -> u64 {
        self.assembly.descriptor_field(self.launch.kernel, name).map_or(default, |value| value as u64)
    }

    /// The explicit arguments, then the hidden ones of code object version 5.
    fn argument_segment(&self, arguments: &[Argument]) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let pointer = buffer_address(index).to_le_bytes();
            let value = if let Argument::Value(value) = argument { value } else { &pointer[..] };
            let offset = bytes.len().next_multiple_of(value.len().next_power_of_two());
            put(&mut bytes, offset, value);
        }
        let hidden = bytes.len().next_multiple_of(8);
        for axis in 0..3 {
            put(&mut bytes, hidden + 4 * axis, &self.launch.groups[axis].to_le_bytes());
            put(&mut bytes, hidden + 12 + 2 * axis, &self.launch.group_size[axis].to_le_bytes()[..2]);
        }
        let apertures = SCRATCH_APERTURE >> 32 | LDS_APERTURE;
        for (offset, value) in
            [(64, 3), (120, self.launch.dynamic_lds_bytes.into()), (192, apertures), (200, QUEUE), (248, 0)]
        {
            put(&mut bytes, hidden + offset, &value.to_le_bytes());
        }
        bytes
    }

    fn memory(&self, program: &Program, arguments: &[Argument]) -> Memory {
        let (mut memory, mut packet, mut queue) = (Memory::default(), vec![0; 64], vec![0; 256]);
        memory.lds_bytes = self.field("group_segment_fixed_size", 0) + u64::from(self.launch.dynamic_lds_bytes);
        memory.scratch_bytes = self.field("private_segment_fixed_size", 0)
            + self.field("uses_dynamic_stack", 0).min(1) * DYNAMIC_STACK_BYTES;
        for axis in 0..3 {
            put(&mut packet, 4 + 2 * axis, &self.launch.group_size[axis].to_le_bytes()[..2]);
            put(
                &mut packet,
                12 + 4 * axis,
                &self.launch.group_size[axis].wrapping_mul(self.launch.groups[axis]).to_le_bytes(),
            );
        }
        put(&mut packet, 24, &(memory.scratch_bytes | memory.lds_bytes << 32).to_le_bytes());
        put(&mut packet, 40, &ARGUMENTS.to_le_bytes());
        put(&mut queue, 64, &(LDS_APERTURE >> 32 | SCRATCH_APERTURE).to_le_bytes());
        memory.add_region("the dispatch packet".into(), PACKET, &packet);
        memory.add_region("the queue".into(), QUEUE, &queue);
        memory.add_region("the kernel's arguments".into(), ARGUMENTS, &self.argument_segment(arguments));
        memory.add_region("the listing's data".into(), DATA_BASE, &program.data);
        for (index, argument) in arguments.iter().enumerate() {
            if let Argument::Buffer(bytes) = argument {
                memory.add_region(format!("argument {}", index + 1), buffer_address(index), bytes);
            }
        }
        memory
    }

    /// The values of the first SGPRs, up to those of the system.
    fn user_sgprs(&self, memory: &mut Memory) -> Vec<u32> {
        let rows = [
            ("private_segment_buffer", 4, SCRATCH_BUFFER),
            ("dispatch_ptr", 2, PACKET),
            ("queue_ptr", 2, QUEUE),
            ("kernarg_segment_ptr", 2, ARGUMENTS),
            ("dispatch_id", 2, 0),
            ("flat_scratch_init", 2, 0),
            ("private_segment_size", 1, memory.scratch_bytes),
        ];
        let wanted = rows.into_iter().filter(|row| self.field(&format!("user_sgpr_{}", row.0), 0) != 0);
        let mut words: Vec<_> = wanted
            .flat_map(|(_, count, value)| [value as u32, (value >> 32) as u32, 0, 0].into_iter().take(count))
            .collect();
        for index in 0..self.field("user_sgpr_kernarg_preload_length", 0).min(32) {
            let mut word = [0; 4];
            memory.peek(ARGUMENTS + 4 * (index + self.field("user_sgpr_kernarg_preload_offset", 0) % 512), &mut word);
            words.push(u32::from_le_bytes(word));
        }
        words.resize(self.field("user_sgpr_count", words.len() as u64).min(32) as usize, 0);
        words
    }

    fn mode(&self) -> u64 {
        let rows = [
            ("float_denorm_mode_32", 4, 0),
            ("float_denorm_mode_16_64", 6, 3),
            ("dx10_clamp", 8, 1),
            ("ieee_mode", 9, 1),
        ];
        rows.into_iter().fold(0, |mode, (name, shift, default)| mode | (self.field(name, default) & 3) << shift)
    }
}

/// What every wave of a launch starts with.
struct Start {
    code: usize,
    mode: u64,
    user_sgprs: Vec<u32>,
    wants_group_id: [bool; 3],
}

impl Start {
    fn wave(&self, Dispatch { launch, target, .. }: &Dispatch, group: [u32; 3], number: u32) -> Wave {
        let ([width, height, depth], lanes) = (launch.group_size, target.wave_size());
        let mut wave = Wave::new(self.code, lanes as usize, number.into());
        wave.set(Reg::MODE, 0, self.mode);
        wave.set(Reg::EXEC, 0, low_bits((width * height * depth - number * lanes).min(lanes)));
        let is_architected = target.has(Feature::ArchitectedSgprs);
        let ids = (0..3).filter(|&axis| self.wants_group_id[axis] && !is_architected).map(|axis| group[axis]);
        for (index, word) in (0..).zip(self.user_sgprs.iter().copied().chain(ids)) {
            wave.set(Reg::sgpr(index, 1), 0, word.into());
        }
        for (index, word) in [(7, group[1] | group[2] << 16), (8, number << 25), (9, group[0])] {
            wave.set(Reg::new(wavelens_isa::Bank::Ttmp, index, 1), 0, word.into());
        }
        for lane in 0..lanes {
            let item = number * lanes + lane;
            let [x, y, z] = [item % width, item / width % height, item / (width * height)];
            let words = if target.has(Feature::PackedTid) { [x | y << 10 | z << 20, 0, 0] } else { [x, y, z] };
            (0..).zip(words).for_each(|(index, word)| wave.set(Reg::vgpr(index, 1), lane as usize, word.into()));
        }
        wave
    }
}

fn run_group(program: &Program, memory: &mut Memory, waves: &mut [Wave], steps_left: &mut u64) -> Result<(), Finding> {
    while waves.iter().any(|wave| wave.state != State::Ended) {
        if waves.iter().all(|wave| wave.state != State::Running) {
            waves.iter_mut().filter(|wave| wave.state == State::AtBarrier).for_each(|wave| wave.state = State::Running);
        }
        for wave in waves.iter_mut() {
            Machine { program, memory, wave, trace: None, current: 0 }.run(TURN, steps_left)?;
        }
    }
    memory.clear_local();
    Ok(())
}

/// Runs the workgroups one after another and updates the buffers. Returns the number of instructions that ran.
pub fn launch(assembly: &Assembly, launch: &Launch, arguments: &mut [Argument]) -> Result<u64, LaunchError> {
    let refuse = |why: String| Err(LaunchError::Refused(why));
    let (kernel, items) =
        (launch.kernel, launch.group_size.iter().fold(1u32, |items, &size| items.saturating_mul(size)));
    let Some(entry) = assembly.functions.iter().position(|listed| listed.function.name == kernel) else {
        return refuse(format!("there is no function named '{kernel}'"));
    };
    if !assembly.statements.iter().any(|statement| statement.directive() == Some((".amdhsa_kernel", kernel))) {
        return refuse(format!(
            "'{kernel}' has no .amdhsa_kernel descriptor; compile it as a kernel for amdgcn-amd-amdhsa"
        ));
    } else if !(1..=1024).contains(&items) {
        return refuse("a workgroup has from 1 to 1024 work-items".into());
    }
    let program = Program::of(assembly, entry);
    let dispatch = Dispatch { launch, assembly, target: program.target };
    let mut memory = dispatch.memory(&program, arguments);
    let wants_group_id = [("x", 1), ("y", 0), ("z", 0)]
        .map(|(axis, default)| dispatch.field(&format!("system_sgpr_workgroup_id_{axis}"), default) != 0);
    let start = Start {
        code: program.block_start(entry as u32, BlockId(0)),
        mode: dispatch.mode(),
        user_sgprs: dispatch.user_sgprs(&mut memory),
        wants_group_id,
    };
    let ([columns, rows, layers], mut steps_left) = (launch.groups, launch.max_steps);
    for group in (0..layers).flat_map(|z| (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y, z]))) {
        let mut waves: Vec<_> = (0..items.div_ceil(program.target.wave_size()))
            .map(|number| start.wave(&dispatch, group, number))
            .collect();
        run_group(&program, &mut memory, &mut waves, &mut steps_left).map_err(LaunchError::Found)?;
    }
    for (index, argument) in arguments.iter_mut().enumerate() {
        if let Argument::Buffer(bytes) = argument {
            memory.peek(buffer_address(index), bytes);
        }
    }
    Ok(launch.max_steps - steps_left)
}
