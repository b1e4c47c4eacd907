//! Random kernels whose results are fully defined.
//!
//! A program has typed variables and any graph of blocks; backward edges use up fuel, so it ends. Each statement draws
//! on its own seed, so leaving one out changes no other.

mod statements;

use fastrand::Rng;
use statements::{TYPES, Type};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub const WORK_ITEMS: u32 = 80;
pub const INPUT_BYTES: usize = 8192;
pub const BYTES_PER_ITEM: usize = 4096;
pub const OUTPUT_BYTES: usize = BYTES_PER_ITEM * (WORK_ITEMS as usize + 1);
/// The variable that counts backward edges.
const FUEL: usize = 0;

const PRELUDE: &str = include_str!("generate/prelude.ll");

#[derive(Clone, Debug)]
pub struct RandomProgram {
    pub seed: u64,
    left_out: HashSet<usize>,
}

#[derive(Default)]
struct Block {
    lines: Vec<String>,
    targets: Vec<usize>,
    /// The value of each variable at the start and at the end.
    first: Vec<String>,
    last: Vec<String>,
}

struct Writer<'a> {
    program: &'a RandomProgram,
    statement: usize,
    types: Vec<Type>,
    /// The first variables start with the same value in all lanes, and some statements keep to them.
    uniform: usize,
    values: Vec<String>,
    lines: Vec<String>,
}

impl Writer<'_> {
    /// The random numbers of the next statement, unless it is left out.
    fn next(&mut self) -> Option<Rng> {
        self.statement += 1;
        let seed = Rng::with_seed(self.program.seed << 20 | self.statement as u64).u64(..);
        (!self.program.left_out.contains(&(self.statement - 1))).then(|| Rng::with_seed(seed))
    }

    fn emit(&mut self, suffix: &str, text: &str) -> String {
        let name = format!("%s{}{suffix}", self.statement);
        self.lines.push(format!("{name} = {text}"));
        name
    }

    fn variable_of(&self, random: &mut Rng, ty: Type, limit: usize) -> Option<usize> {
        random.choice((1..limit).filter(|&index| self.types[index] == ty).collect::<Vec<_>>())
    }

    fn initialize(&mut self, index: usize) {
        let (ty, is_given) = (self.types[index], self.next().is_some());
        let base = if index < self.uniform { "%in" } else { "%row" };
        let address = self.emit("a", &format!("getelementptr i8, ptr addrspace(1) {base}, i32 {}", index * 32 + 16));
        let int = Type { is_float: false, bits: ty.bits.max(8), ..ty };
        let bits = self.emit("l", &format!("load {int}, ptr addrspace(1) {address}, align 16"));
        self.values[index] = match ty {
            _ if !is_given => "zeroinitializer".into(),
            Type { bits: 1, .. } => self.emit("", &format!("trunc i8 {bits} to i1")),
            Type { is_float: true, .. } => {
                let small = self.emit("m", &format!("ashr {int} {bits}, {}", int.splat(ty.bits - 8)));
                self.emit("", &format!("sitofp {int} {small} to {ty}"))
            }
            _ => bits,
        };
    }

    fn store(&mut self, index: usize) {
        let (ty, mut value) = (self.types[index], self.values[index].clone());
        if self.next().is_some() {
            if ty.is_float {
                let is_nan = self.emit("n", &format!("fcmp uno {ty} {value}, {value}"));
                value = self.emit("v", &format!("select {} {is_nan}, {ty} zeroinitializer, {ty} {value}", ty.truth()));
            }
            let address = self.emit("a", &format!("getelementptr i8, ptr addrspace(1) %own, i32 {}", 64 + index * 32));
            self.lines.push(format!("store {ty} {value}, ptr addrspace(1) {address}"));
        }
    }

    fn pick(&self, random: &mut Rng, bits: u32) -> String {
        let (ty, limit) = (Type::int(bits), if random.bool() { self.uniform } else { self.types.len() });
        self.variable_of(random, ty, limit).map_or("zeroinitializer".into(), |index| self.values[index].clone())
    }

    /// Ends a block, and returns its successors.
    fn terminate(&mut self, block: usize, count: usize) -> Vec<usize> {
        let (next, Some(mut random)) = (block + 1, self.next()) else {
            self.lines.push(format!("br label %b{}", block + 1));
            return vec![block + 1];
        };
        let (condition, word) = (self.pick(&mut random, 1), self.pick(&mut random, 32));
        let mut later = || random.usize(next..count);
        let (ahead, further) = (later(), later());
        let (line, targets) = match random.u8(..8) {
            0..3 if block > 0 => {
                let back = if random.bool() { block } else { random.usize(1..=block) };
                self.values[FUEL] = self.emit("f", &format!("add nsw i32 {}, 1", self.values[FUEL]));
                let limit = self.emit("l", &format!("and i32 {}, 7", if random.bool() { "%n" } else { &word }));
                let mut again = self.emit("m", &format!("icmp slt i32 {}, {limit}", self.values[FUEL]));
                if random.bool() {
                    again = self.emit("c", &format!("and i1 {again}, {condition}"));
                }
                (format!("br i1 {again}, label %b{back}, label %b{next}"), vec![back, next])
            }
            3 => {
                let selector = self.emit("c", &format!("and i32 {word}, 7"));
                (
                    format!(
                        "switch i32 {selector}, label %b{next} [ i32 1, label %b{ahead} i32 2, label %b{ahead} i32 5, label %b{further} ]"
                    ),
                    vec![next, ahead, ahead, further],
                )
            }
            4 if block + 2 < count => (format!("br label %b{}", block + 2), vec![block + 2]),
            _ => (format!("br i1 {condition}, label %b{ahead}, label %b{next}"), vec![ahead, next]),
        };
        self.lines.push(line);
        targets
    }

    /// A counted loop that walks over the input.
    fn add_walk(&mut self, block: usize) -> bool {
        let Some(mut random) = self.next() else { return false };
        let Some(sum) = self.variable_of(&mut random, Type::int(32), self.types.len()).filter(|_| random.u8(..4) == 0)
        else {
            return false;
        };
        let text = include_str!("generate/walk.ll")
            .replace("$sum", &self.values[sum])
            .replace("$bound", &self.pick(&mut random, 32));
        let text = text
            .replace("$stride", &random.u8(1..9).to_string())
            .replace("$test", ["ult", "ne", "slt"][random.usize(..3)]);
        let text = text
            .replace("$extend", ["sext", "zext"][random.usize(..2)])
            .replace("$flags", ["", "nsw", "nuw nsw"][random.usize(..3)]);
        self.lines.extend(text.replace('$', &format!("b{block}")).lines().map(String::from));
        self.values[sum] = format!("%b{block}.total");
        true
    }
}

/// Drops the definitions that no instruction with an effect needs.
fn live_lines(lines: Vec<String>) -> Vec<String> {
    let defined = |line: &String| {
        line.split_once(" = ")
            .filter(|(_, text)| !text.starts_with("atomicrmw"))
            .map(|(name, _)| name.trim().to_string())
    };
    let definitions: HashMap<_, _> = lines.iter().filter_map(|line| Some((defined(line)?, line))).collect();
    let (mut pending, mut needed): (Vec<_>, _) =
        (lines.iter().filter(|line| defined(line).is_none()).collect(), HashSet::new());
    while let Some(line) = pending.pop() {
        let names = line.split([' ', ',', ')']).filter(|word| word.starts_with('%') && needed.insert(*word));
        pending.extend(names.filter_map(|name| definitions.get(name)).collect::<Vec<_>>());
    }
    lines.iter().filter(|line| defined(line).is_none_or(|name| needed.contains(&*name))).cloned().collect()
}

impl RandomProgram {
    pub fn new(seed: u64) -> RandomProgram {
        RandomProgram { seed, left_out: HashSet::new() }
    }

    pub fn without(&self, statements: Range<usize>) -> RandomProgram {
        RandomProgram { seed: self.seed, left_out: self.left_out.iter().copied().chain(statements).collect() }
    }

    pub fn statement_count(&self) -> usize {
        self.write().1
    }

    pub fn text(&self) -> String {
        self.write().0
    }

    fn write(&self) -> (String, usize) {
        let mut random = Rng::with_seed(self.seed);
        let palette: Vec<_> = [Type::int(1), Type::int(32)]
            .into_iter()
            .chain((0..random.usize(0..4)).map(|_| TYPES[random.usize(..TYPES.len())]))
            .collect();
        // One program in eight has more values than registers.
        let count = if self.seed % 8 == 7 { random.usize(60..120) } else { random.usize(6..24) };
        let types: Vec<_> = (0..count)
            .map(|index| if index == FUEL { Type::int(32) } else { palette[index % palette.len()] })
            .collect();
        let mut writer = Writer {
            program: self,
            statement: 0,
            uniform: random.usize(1..count),
            values: vec!["0".into(); count],
            types,
            lines: Vec::new(),
        };
        let (block_count, longest, mut blocks) = (random.usize(1..10), random.usize(2..16), Vec::<Block>::new());
        for index in 0..block_count {
            if index == 0 {
                (1..count).for_each(|variable| writer.initialize(variable));
            } else {
                writer.values = (0..count).map(|variable| format!("%b{index}.v{variable}")).collect();
            }
            let first = writer.values.clone();
            (0..random.usize(..longest)).for_each(|_| writer.statement());
            let has_walk = writer.add_walk(index);
            if !has_walk {
                writer.lines.extend([format!("br label %b{index}.end"), format!("b{index}.end:")]);
            }
            let targets = if index + 1 < block_count { writer.terminate(index, block_count) } else { Vec::new() };
            if targets.is_empty() {
                (0..count).for_each(|variable| writer.store(variable));
                writer.lines.push("ret void".into());
            }
            blocks.push(Block {
                lines: std::mem::take(&mut writer.lines),
                targets,
                first,
                last: writer.values.clone(),
            });
        }
        // A tight budget of registers makes even a small program spill.
        let budget =
            [r#" "amdgpu-num-vgpr"="16""#, r#" "amdgpu-num-sgpr"="40""#].get(self.seed as usize / 8 % 8).unwrap_or(&"");
        (assemble(&blocks, &writer.types).replace("$budget", budget), writer.statement)
    }
}

/// Merges each block that only the block before it leads to into that one.
fn join_straight_lines(lines: Vec<String>) -> Vec<String> {
    let (text, mut renamed, mut joined, mut current) =
        (lines.join(" \n") + " ", HashMap::new(), Vec::<String>::new(), "%b0".to_string());
    let mut is_merged = false;
    for line in lines {
        if let Some(label) = line.strip_suffix(':').map(|label| format!("%{label}")) {
            let mentions =
                [' ', ','].iter().map(|end| text.matches(&format!("label {label}{end}")).count()).sum::<usize>();
            is_merged = mentions == 1 && joined.pop_if(|last| *last == format!("br label {label}")).is_some();
            if is_merged {
                renamed.insert(label, current.clone());
                continue;
            }
            current = label;
        } else if let Some((name, entry)) = line.split_once(" = phi ").filter(|_| is_merged) {
            let value = entry.split(['[', ',']).nth(1).unwrap_or_default().trim();
            renamed.insert(name.into(), renamed.get(value).cloned().unwrap_or(value.into()));
            continue;
        }
        joined.push(line);
    }
    joined.iter().map(|line| statements::substitute(line, &mut |word| renamed.get(word).cloned())).collect()
}

/// Adds the phis and the prelude.
fn assemble(blocks: &[Block], types: &[Type]) -> String {
    let (head, start) = PRELUDE.split_once("b0:\n").unwrap_or_default();
    let mut lines: Vec<_> = start.lines().map(String::from).collect();
    for (index, block) in blocks.iter().enumerate() {
        let sources: Vec<_> = blocks
            .iter()
            .enumerate()
            .flat_map(|(from, source)| source.targets.iter().filter(|&&to| to == index).map(move |_| (from, source)))
            .collect();
        lines.extend((index > 0).then(|| format!("b{index}:")));
        for (variable, ty) in types.iter().enumerate().filter(|_| index > 0) {
            let entries: Vec<_> =
                sources.iter().map(|(from, source)| format!("[ {}, %b{from}.end ]", source.last[variable])).collect();
            let value = if entries.is_empty() {
                format!("freeze {ty} zeroinitializer")
            } else {
                format!("phi {ty} {}", entries.join(", "))
            };
            lines.push(format!("{} = {value}", block.first[variable]));
        }
        lines.extend(block.lines.iter().cloned());
    }
    let body = live_lines(join_straight_lines(lines)).join("\n");
    // What the body reads has to be written first.
    let is_needed = |line: &&str| {
        line.split_once("; for ").is_none_or(|(_, name)| {
            body.lines()
                .any(|other| other.contains(name) && !other.contains("; for ") && !other.trim_start().starts_with(name))
        })
    };
    let body = live_lines(body.lines().filter(is_needed).map(String::from).collect());
    let body: String =
        body.iter().map(|line| format!("{}{}\n", if line.ends_with(':') { "" } else { "  " }, line.trim())).collect();
    let head = if body.contains("@helper") { head } else { head.split_once("}\n").map_or(head, |(_, rest)| rest) };
    format!("target triple = \"amdgcn-amd-amdhsa\"\n{head}b0:\n{body}}}\n")
}
