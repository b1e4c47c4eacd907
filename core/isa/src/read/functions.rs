//! Divides a program into functions and blocks, and works out what a listing does not say about them.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::is_name_byte;
use super::expression::local_label;
use super::{Assembly, Listed, Note, Program, ReadError, Statement, StatementKind};
use crate::{
    Block, BlockId, Class, Convention, Feature, Function, Inst, Item, Jump, Reg, Relocation, Role, Target, Value, op,
};

/// What the statements say about the point before one instruction.
#[derive(Default)]
struct Marks<'a> {
    labels: Vec<&'a str>,
    starts_block: bool,
    /// `.Lfunc_end` or a change of section lies before it.
    follows_end: bool,
    convention: Option<Convention>,
    flat_is_global: bool,
}

#[derive(Default)]
struct Layout<'a> {
    /// By instruction index.
    marks: FxHashMap<usize, Marks<'a>>,
    /// Each definition of each label: its statement and its instruction.
    labels: FxHashMap<&'a str, Vec<(u32, usize)>>,
    declared: FxHashSet<&'a str>,
    kernels: FxHashSet<&'a str>,
    wave64_kernels: FxHashSet<&'a str>,
}

impl<'a> Layout<'a> {
    fn of(program: &'a Program, errors: &mut Vec<ReadError>) -> Layout<'a> {
        let (mut layout, mut next, mut kernel, mut data) = (Layout::default(), 0, "", None);
        for (statement, index) in program.statements.iter().zip(0..) {
            if let StatementKind::Inst(inst) = statement.kind {
                next = inst as usize + 1;
                let message = "this data lies among instructions, and encoded instructions can't be read";
                errors.extend(data.take().map(|place| ReadError { place, message: message.into() }));
                continue;
            }
            let marks = layout.marks.entry(next).or_default();
            match (&statement.kind, statement.directive()) {
                (StatementKind::Label(name), _) => {
                    if name.starts_with(".Lfunc_end") {
                        *marks = Marks { follows_end: true, ..Marks::default() };
                    }
                    marks.labels.push(name);
                    layout.labels.entry(name).or_default().push((index, next));
                }
                (StatementKind::Note(Note::Block), _) => marks.starts_block = true,
                (StatementKind::Note(Note::FlatIsGlobal), _) => marks.flat_is_global = true,
                (StatementKind::Note(Note::Convention(convention)), _) => marks.convention = Some(*convention),
                (_, Some((".type", rest))) => layout
                    .declared
                    .extend(rest.strip_suffix("@function").map(|name| name.trim_matches([',', ' ', '"']))),
                (_, Some((".amdhsa_kernel" | ".amdgpu_hsa_kernel", name))) => {
                    kernel = name.trim_matches('"');
                    layout.kernels.insert(kernel);
                }
                (_, Some((".amdhsa_wavefront_size32", value))) if program.symbols.evaluate(value) == Some(0) => {
                    layout.wave64_kernels.insert(kernel);
                }
                (_, Some((".section" | ".text" | ".rodata" | ".data", _))) => (marks.follows_end, data) = (true, None),
                (_, Some((".long" | ".int" | ".quad" | ".byte" | ".word" | ".short", _))) => {
                    let is_reached = next > 0 && !program.insts[next - 1].inst.op.is(Class::NO_FALLTHROUGH);
                    data = data.or((is_reached && !marks.follows_end).then_some(statement.place));
                }
                _ => {}
            }
        }
        layout
    }

    /// The instruction that a label stands before. Of several definitions, the nearest to `origin` counts.
    fn resolve(&self, name: &str, origin: u32, starts: &[usize], at: usize) -> Option<usize> {
        let (name, direction) =
            local_label(name).map_or((name.trim_matches('"'), None), |(name, forwards)| (name, Some(forwards)));
        let definitions = self.labels.get(name)?;
        let after = definitions.partition_point(|definition| definition.0 < origin);
        let (before, after) =
            (after.checked_sub(1).map(|index| definitions[index].1), definitions.get(after).map(|d| d.1));
        let function_start = starts[..starts.partition_point(|&start| start <= at)].last().copied().unwrap_or(0);
        match direction {
            Some(true) => after,
            Some(false) => before,
            None => before.filter(|&before| before >= function_start).or(after).or(before),
        }
    }

    /// The label that names a function which starts at this instruction, if one could.
    fn function_name(&self, at: usize) -> Option<&'a str> {
        let labels = self.marks.get(&at)?.labels.iter().rev().copied();
        let is_local = |name: &str| {
            let numbered = |prefix| {
                name.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
            };
            name.starts_with(".L") || name.starts_with("label_") || ["", "BB", "L"].into_iter().any(numbered)
        };
        labels.clone().find(|name| self.is_declared(name)).or(labels.into_iter().rfind(|name| !is_local(name)))
    }

    fn is_declared(&self, name: &str) -> bool {
        self.declared.contains(name) || self.kernels.contains(name)
    }
}

pub fn divide(mut program: Program) -> Assembly {
    let mut errors = std::mem::take(&mut program.errors);
    let layout = Layout::of(&program, &mut errors);
    let count = program.insts.len();
    let can_start = |at: usize| {
        let name = layout.function_name(at);
        let marks = layout.marks.get(&at);
        let is_entered = !program.insts[at - 1].inst.op.is(Class::NO_FALLTHROUGH)
            && !marks.is_some_and(|marks| marks.follows_end || marks.convention.is_some());
        name.is_some_and(|name| layout.is_declared(name) || !is_entered)
    };
    let mut starts: Vec<usize> =
        layout.marks.keys().copied().filter(|&at| at > 0 && at < count && can_start(at)).collect();
    starts.sort_unstable();
    let targets = branch_targets(&program, &layout, &starts);

    // No function starts between a branch and its target.
    let mut crossings = vec![0_i32; count + 2];
    for (&from, &to) in &targets {
        let ends_function = layout.marks.get(&to).is_some_and(|marks| marks.follows_end) && to > from;
        crossings[from.min(to) + 1] += 1;
        crossings[from.max(to) + usize::from(!ends_function)] -= 1;
    }
    (1..crossings.len()).for_each(|at| crossings[at] += crossings[at - 1]);
    starts.retain(|&at| crossings[at] == 0);

    // A branch to the very end of a function does not enter the next one.
    let is_end = |from: usize, to: usize| from < to && starts.binary_search(&to).is_ok();
    let entered: FxHashSet<usize> =
        targets.iter().filter(|(from, to)| !is_end(**from, **to)).map(|pair| *pair.1).collect();
    let ended: FxHashSet<usize> =
        targets.iter().filter(|(from, to)| is_end(**from, **to)).map(|pair| *pair.1).collect();
    let bounds = [&[0][..], &starts, &[count]].concat();
    let plans: Vec<Plan> = bounds
        .windows(2)
        .filter(|pair| pair[0] < pair[1])
        .map(|pair| Plan::of(&program, &layout, pair[0]..pair[1], &entered, ended.contains(&pair[1])))
        .collect();
    let Program { target, statements, insts, names, symbols, .. } = program;
    let mut items = insts.into_iter();
    let functions =
        plans.into_iter().map(|plan| plan.build(&mut items, &targets, &names, &statements, &mut errors)).collect();
    errors.sort_by_key(|error| error.place.line);
    Assembly { target, functions, statements, symbols, errors }
}

/// For each branch that stays in the listing, the instruction that it goes to.
fn branch_targets(program: &Program, layout: &Layout, starts: &[usize]) -> FxHashMap<usize, usize> {
    let (mut targets, mut addresses) = (FxHashMap::default(), Vec::new());
    let text_of = |value: Value| {
        if let Value::Symbol { name, .. } = value { Some(&*program.names.symbols[name.0 as usize]) } else { None }
    };
    for (at, item) in program.insts.iter().enumerate() {
        let target = match item.inst.operands.first().map(|operand| operand.value) {
            Some(Value::Imm(words)) if item.inst.op.is(Class::BRANCH) => {
                if addresses.is_empty() {
                    addresses.push(0);
                    program.insts.iter().for_each(|item| {
                        addresses.push(addresses[addresses.len() - 1] + i64::from(item.inst.size(&program.target)))
                    });
                }
                addresses.binary_search(&(addresses[at + 1] + 4 * i64::from(words as i16))).ok()
            }
            Some(value) if item.inst.op.is(Class::BRANCH) => {
                text_of(value).and_then(|name| layout.resolve(name, item.origin, starts, at))
            }
            // A long branch adds `(.LBB0_2-.Lpost_getpc0)&4294967295` to the program counter, or in Tensile's kernels
            // a label, which the assembler makes a distance.
            _ if item.inst.op == op::S_SETPC_B64 => {
                let before = &program.insts[at.saturating_sub(14)..at];
                let getpc = before
                    .iter()
                    .rposition(|getpc| getpc.inst.op == op::S_GETPC_B64 && getpc.inst.reg(0) == item.inst.reg(0));
                let operands = before[getpc.unwrap_or(before.len())..].iter().flat_map(|item| &item.inst.operands);
                let mut plain = operands
                    .filter(|operand| matches!(operand.value, Value::Symbol { relocation: Relocation::None, .. }));
                let text = plain.next().and_then(|operand| text_of(operand.value));
                let label =
                    text.and_then(|text| text.split(|c: char| !is_name_byte(c as u8)).find(|word| !word.is_empty()));
                label
                    .filter(|name| !layout.is_declared(name))
                    .and_then(|name| layout.resolve(name, item.origin, starts, at))
            }
            _ => None,
        };
        targets.extend(target.map(|target| (at, target)));
    }
    targets
}

/// A function before its items are moved into it.
struct Plan {
    listed: Listed,
    /// Where each block starts, and then where the function ends.
    bounds: Vec<usize>,
}

impl Plan {
    fn of(
        program: &Program,
        layout: &Layout,
        range: Range<usize>,
        entered: &FxHashSet<usize>,
        has_end_label: bool,
    ) -> Plan {
        let (items, marks) = (&program.insts[range.clone()], layout.marks.get(&range.start));
        let name = layout.function_name(range.start).unwrap_or_default();
        let stated =
            marks.and_then(|marks| marks.convention).or(layout.kernels.contains(name).then_some(Convention::Kernel));
        let mut function = Function {
            name: name.into(),
            convention: stated.unwrap_or_else(|| inferred_convention(items)),
            ..Function::default()
        };
        let mut bounds = Vec::new();
        // The entry has a block of its own, so that no branch leads to it.
        if entered.contains(&range.start) {
            bounds.push(range.start);
            function.blocks.push(Block::default());
        }
        for at in range.start..=range.end {
            let marks = layout.marks.get(&at);
            let starts_block = entered.contains(&at) && (at < range.end || at == program.insts.len())
                || at == range.end && has_end_label
                || at < range.end
                    && (at == range.start || marks.is_some_and(|marks| marks.starts_block) || {
                        let (previous, this) = (program.insts[at - 1].inst.op, program.insts[at].inst.op);
                        previous.is(Class::NO_FALLTHROUGH) || previous.is(Class::BRANCH) && !this.is(Class::BRANCH)
                    });
            if starts_block {
                bounds.push(at);
                let label = marks.and_then(|marks| {
                    marks
                        .labels
                        .iter()
                        .find(|label| **label != name && !label.starts_with(".Ltmp"))
                        .or(marks.labels.last())
                });
                let label = label.map_or_else(|| format!("label_{at}"), |&label| label.into());
                function.blocks.push(Block { label, ..Block::default() });
            }
        }
        bounds.push(range.end);
        let is_wave64 = program.target.is_wave64() || layout.wave64_kernels.contains(name) || has_wide_masks(items);
        let target = program.target.with(Feature::Wave32, !is_wave64);
        let flat_is_global = marks.is_some_and(|marks| marks.flat_is_global);
        let listed = Listed {
            function,
            target,
            convention_is_stated: stated.is_some(),
            flat_is_global,
            offset_branches: Vec::new(),
        };
        Plan { listed, bounds }
    }

    fn build(
        self,
        items: &mut impl Iterator<Item = Item>,
        targets: &FxHashMap<usize, usize>,
        names: &Function,
        statements: &[Statement],
        errors: &mut Vec<ReadError>,
    ) -> Listed {
        let Plan { mut listed, bounds } = self;
        let starts = &bounds[..bounds.len() - 1];
        let mut reads_pc = listed.convention_is_stated;
        for (block, pair) in bounds.windows(2).enumerate() {
            let mut moved: Vec<Item> = items.take(pair[1] - pair[0]).collect();
            for (item, at) in moved.iter_mut().zip(pair[0]..) {
                let goal = targets.get(&at).and_then(|to| starts.partition_point(|start| start <= to).checked_sub(1));
                match goal.map(|goal| BlockId(goal as u32)) {
                    Some(goal) if item.inst.op == op::S_SETPC_B64 => item.jump = Jump::Block(goal),
                    Some(goal) => {
                        listed.offset_branches.extend(item.inst.imm(0).map(|_| item.origin));
                        item.inst.operands[0].value = Value::Block(goal);
                    }
                    None if item.inst.op == op::S_SETPC_B64
                        && reads_pc
                        && item.inst.reg(0) != Some(Reg::sgpr(30, 2)) =>
                    {
                        item.jump = Jump::TailCall
                    }
                    None => reads_pc |= item.inst.op == op::S_GETPC_B64,
                }
                adopt(&mut item.inst, names, &mut listed.function);
                if let Err(message) = fit_masks(&mut item.inst, &listed.target) {
                    errors.push(ReadError { place: statements[item.origin as usize].place, message });
                }
            }
            listed.function.blocks[block].items = moved;
        }
        listed
    }
}

/// Gives the instruction's symbols numbers in its own function.
fn adopt(inst: &mut Inst, names: &Function, function: &mut Function) {
    for operand in &mut inst.operands {
        if let Value::Symbol { name, .. } = &mut operand.value {
            *name = function.add_symbol(&names.symbols[name.0 as usize]);
        }
    }
    if let Some(second) = &mut inst.dual {
        adopt(second, names, function);
    }
}

fn masks(inst: &Inst) -> impl Iterator<Item = Reg> {
    let masks = inst.typed_operands().filter(|(_, spec)| matches!(spec.role, Role::MaskIn | Role::MaskOut));
    masks
        .filter_map(|(operand, _)| operand.reg())
        .filter(|reg| reg.index < Reg::SCC.index || reg.bank != crate::Bank::Special)
}

fn has_wide_masks(items: &[Item]) -> bool {
    let vote = |inst: &Inst| match (masks(inst).next(), inst.op.info().writes.contains(crate::Implicit::EXEC)) {
        (Some(mask), _) if mask.width == 2 => 1,
        (Some(_), _) => -1,
        (None, true) if inst.op.is(Class::SALU) => inst.reg(0).map_or(0, |saved| if saved.width == 2 { 1 } else { -1 }),
        _ => 0,
    };
    items.iter().map(|item| vote(&item.inst)).sum::<i64>() > 0
}

/// A `vcc` that the text left out was filled in before the size of the wave was known.
fn fit_masks(inst: &mut Inst, target: &Target) -> Result<(), String> {
    if masks(inst).all(|mask| mask.width == target.mask_width()) {
        return Ok(());
    }
    if inst.dual.is_none() && target.is_wave64() && masks(inst).all(|mask| mask == Reg::VCC_LO) {
        for (operand, spec) in inst.operands.iter_mut().zip(inst.op.info().operands) {
            if matches!(spec.role, Role::MaskIn | Role::MaskOut) && operand.reg().is_some() {
                *operand = Reg::VCC.into();
            }
        }
        return Ok(());
    }
    Err(format!(
        "this lane mask is not of the size that the rest of the function has, which is wave{}",
        target.wave_size()
    ))
}

fn inferred_convention(items: &[Item]) -> Convention {
    let has = |test: fn(&Inst) -> bool| items.iter().any(|item| test(&item.inst));
    let returns =
        has(|inst| inst.op == op::S_SETPC_B64) && !has(|inst| matches!(inst.op, op::S_ENDPGM | op::RETURN_TO_EPILOG));
    match (returns, has(|inst| inst.op == op::EXP)) {
        (true, _) => Convention::Callable,
        (false, true)
            if has(|inst| {
                inst.op == op::EXP && inst.imm(0).is_some_and(|target| target >= 12 && target != 21 && target != 22)
            }) =>
        {
            Convention::Vertex
        }
        (false, exports) if exports || has(|inst| inst.op == op::RETURN_TO_EPILOG) => Convention::Pixel,
        _ => Convention::Kernel,
    }
}
