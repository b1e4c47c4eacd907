//! Compares any two builds of a function by running one wave of each on invented inputs.

use crate::{Setup, Verdict, compile::Pair};
use wavelens_explorer::ir::{self, Function, Module};
use wavelens_explorer::isa::{Assembly, Feature, Reg};
use wavelens_explorer::sim::{Event, Outcome, Program, Trial, trial};

const TRIALS: u64 = 8;

/// Compilers may fuse or reorder floating-point operations, and NaNs have many forms.
fn is_close(a: u32, b: u32) -> bool {
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    let halves_agree = [0, 16]
        .map(|at| [a, b].map(|word| (word >> at) as u16))
        .iter()
        .all(|&[a, b]| a == b || a & 0x7fff > 0x7c00 && b & 0x7fff > 0x7c00);
    halves_agree || x.is_nan() && y.is_nan() || x.is_normal() && (x - y).abs() <= x.abs() * 1e-5
}

/// The registers of a result, each with the bits that are defined.
fn result_registers(module: &Module, function: &Function) -> Vec<(Reg, u64)> {
    let (mut registers, mut next) = (Vec::new(), [0, 0]);
    for (ty, _) in module.types.leaves(function.return_type) {
        let is_scalar = function.convention.is_shader() && !ty.is_float();
        let piece = if ty.element_bits() < 16 { ty.element_bits() } else { 32 };
        for start in (0..ty.bits()).step_by(piece as usize) {
            let index = &mut next[usize::from(is_scalar)];
            registers.push((
                if is_scalar { Reg::sgpr(*index, 1) } else { Reg::vgpr(*index, 1) },
                ir::low_bits(piece.min(ty.bits() - start)),
            ));
            *index += 1;
        }
    }
    // Anything longer is returned in memory.
    registers.retain(|_| next[0] <= 32);
    registers
}

/// What a callable function has to leave as it was.
fn preserved_registers() -> impl Iterator<Item = Reg> {
    let scalars = (32..106).filter(|index| index / 8 % 2 == 0 || *index >= 104).map(|index| Reg::sgpr(index, 1));
    scalars.chain((40..256).filter(|index| index / 8 % 2 == 1).map(|index| Reg::vgpr(index, 1))).chain([Reg::EXEC_LO])
}

/// Whether any result may be undefined, so that two right builds can differ.
fn has_undefined_values(function: &Function) -> bool {
    let is_undefined = |inst: &ir::Inst| match inst.op {
        ir::Opcode::InsertElement | ir::Opcode::InsertValue => inst.operand(1).is_undefined(),
        ir::Opcode::ShuffleVector => false,
        _ if inst.intrinsic().is_some_and(|name| name.starts_with("amdgcn.exp")) => false,
        _ => inst.op == ir::Opcode::InlineAsm || inst.operands().iter().any(|operand| operand.is_undefined()),
    };
    function.all_insts().any(|id| is_undefined(&function[id]))
        || function.constants.iter().any(|constant| constant.kind.values().iter().any(|value| value.is_undefined()))
}

fn events_agree(function: &Function, ours: &Event, theirs: &Event) -> bool {
    let (
        Event::Export { target, channel, values },
        Event::Export { target: wanted_target, channel: wanted_channel, values: wanted },
    ) = (ours, theirs)
    else {
        return ours == theirs;
    };
    let is_undefined = |inst: &ir::Inst| {
        inst.intrinsic() == Some("amdgcn.exp")
            && inst.operand(0).unsigned() == Some((*target).into())
            && inst.operand(2 + usize::from(*channel)).is_undefined()
    };
    let lanes_agree = values.iter().zip(wanted).all(|(a, b)| a.zip(*b).map_or(a == b, |(a, b)| is_close(a, b)));
    (target, channel) == (wanted_target, wanted_channel)
        && (lanes_agree || function.all_insts().any(|id| is_undefined(&function[id])))
}

fn difference(
    module: &Module,
    function: &Function,
    has_halves: bool,
    mut ours: Outcome,
    mut theirs: Outcome,
) -> Option<String> {
    // Chips without 16-bit instructions return a half as a float that the caller rounds.
    let is_widened = function.return_type.element() == Some(ir::Scalar::Half) && !has_halves;
    let returned = result_registers(module, function)
        .into_iter()
        .filter(|_| !is_widened)
        .map(|(reg, mask)| (reg, mask, theirs.lanes));
    let preserved = preserved_registers()
        .filter(|_| function.convention == ir::CallingConvention::C)
        .map(|reg| (reg, u64::MAX, u64::MAX));
    for (reg, mask, lanes) in returned.chain(preserved) {
        for lane in (0..64).filter(|lane| lanes >> lane & 1 != 0) {
            let [got, wanted] = [&ours, &theirs].map(|outcome| (outcome.register(reg, lane) & mask) as u32);
            if !is_close(got, wanted) {
                return Some(format!("{:?} {} is {got:#x} in lane {lane}, not {wanted:#x}", reg.bank, reg.index));
            }
        }
    }
    if let Some((got, wanted)) = ours.stores.iter().zip(&theirs.stores).find(|(a, b)| a.0 != b.0 || !is_close(a.1, b.1))
    {
        return Some(format!("it stores {got:x?}, not {wanted:x?}"));
    }
    ours.events.sort();
    theirs.events.sort();
    if let Some((got, wanted)) = ours.events.iter().zip(&theirs.events).find(|(a, b)| !events_agree(function, a, b)) {
        return Some(format!("{:.100}, not {:.100}", format!("{got:x?}"), format!("{wanted:x?}")));
    }
    let counts = [&ours, &theirs].map(|outcome| (outcome.stores.len(), outcome.events.len()));
    (counts[0] != counts[1]).then(|| format!("it has {:?} stores and events, not {:?}", counts[0], counts[1]))
}

fn compare(pair: &Pair, function: &Function, builds: [(&Program, usize); 2]) -> Verdict {
    let mut verdict = Verdict::Undecided("its results may be undefined".into());
    // A matrix product reads every lane, so what idle ones happen to hold would show.
    let needs_all_lanes = function
        .all_insts()
        .any(|id| function[id].intrinsic().is_some_and(|name| name.contains("mma") || name.contains("mfma")));
    for seed in 0..TRIALS {
        let run = |(program, index), max_steps| {
            trial(
                program,
                index,
                Trial { seed, max_steps, has_idle_lanes: seed >= 4 && !needs_all_lanes, is_traced: false },
            )
        };
        let theirs = run(builds[1], 10_000);
        let ours = run(builds[0], if theirs.finding.is_none() { 200_000 } else { 0 });
        let fault = match (&theirs.finding, &ours.finding) {
            (Some(finding), _) if verdict != Verdict::Agrees => {
                verdict = Verdict::Undecided(format!("{}: {}", finding.kind.name(), finding.message));
                continue;
            }
            (Some(_), _) => continue,
            (_, Some(finding)) => {
                Some(format!("{}: {} at `{}`", finding.kind.name(), finding.message, builds[0].0.text(finding.at)))
            }
            _ if has_undefined_values(function) => continue,
            _ => difference(&pair.module, function, pair.ours.target.has(Feature::Insts16Bit), ours, theirs),
        };
        match fault {
            Some(fault) => return Verdict::Wrong(format!("with seed {seed}, {fault}")),
            None => verdict = Verdict::Agrees,
        }
    }
    verdict
}

/// A verdict for each function of a module, by name.
pub fn compare_functions(source: &str, setup: &Setup) -> Vec<(String, Verdict)> {
    let second = std::cell::LazyCell::new(|| {
        setup.second_opinion().map(|setup| compare_once(source, &setup)).unwrap_or_default()
    });
    let appeal = |(name, verdict): (String, Verdict)| {
        let verdict = verdict.on_appeal(|| Some(second.iter().find(|other| other.0 == name)?.1.clone()));
        (name, verdict)
    };
    compare_once(source, setup).into_iter().map(appeal).collect()
}

fn compare_once(source: &str, setup: &Setup) -> Vec<(String, Verdict)> {
    let pair = match setup.compile(source) {
        Ok(pair) => pair,
        Err(verdict) => return vec![(String::new(), verdict)],
    };
    let find =
        |assembly: &Assembly, name: &str| assembly.functions.iter().position(|listed| listed.function.name == name);
    let mut errors = pair.errors.iter();
    let verdict = |function: &Function| match (find(&pair.ours, &function.name), find(&pair.theirs, &function.name)) {
        (Some(ours), Some(theirs)) => compare(
            &pair,
            function,
            [(&Program::of(&pair.ours, ours), ours), (&Program::of(&pair.theirs, theirs), theirs)],
        ),
        (_, None) => Verdict::Undecided("the reference left it out".into()),
        _ => Verdict::Refused(errors.next().cloned().unwrap_or_default()),
    };
    pair.module
        .definitions()
        .map(|function| function.name.to_string())
        .zip(pair.module.definitions().map(verdict))
        .collect()
}
