//! Turns the difference between a function and its changed form into edits of the text that it was read from.

use rustc_hash::FxHashMap;
use wavelens_isa::{
    Assembly, Function, Inst, Item, Listed, Place, Printer, StatementKind, Target, Value, Wait, op, read_inst,
};

use super::{Edit, Unfixed};
use crate::sort::sort_by_rank;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    Instead,
    After,
}

/// One instruction to write beside a statement or in its place. An empty text in its place deletes it.
#[derive(Clone)]
pub struct Change {
    statement: u32,
    side: Side,
    text: String,
}

impl Change {
    fn is_beside(&self, other: &Change) -> bool {
        (self.statement, self.side) == (other.statement, other.side)
    }
}

pub struct Source<'a> {
    /// Each with its line ending.
    lines: Vec<&'a str>,
}

/// What to write at one place of one line.
#[derive(Clone)]
struct Patch {
    place: Place,
    side: Side,
    texts: Vec<String>,
}

fn by_line(patches: &[Patch]) -> impl Iterator<Item = (u32, &[Patch])> {
    patches.chunk_by(|first, second| first.place.line == second.place.line).map(|line| (line[0].place.line, line))
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Source<'a> {
        Source { lines: text.split_inclusive('\n').collect() }
    }

    /// Whether a compiler's inline assembly starts within a few waits and nops after this line.
    pub fn is_by_inline_assembly(&self, line: u32) -> bool {
        let mut following = self.lines.iter().skip(line as usize).take(8).map(|text| text.trim_start());
        following
            .find(|text| !text.starts_with("s_wait") && !text.starts_with("s_nop"))
            .is_some_and(|text| text.starts_with(";;#ASMSTART"))
    }

    /// The lines that take the place of one. An instruction that is inserted takes the indent of its neighbour.
    fn rewrite(&self, line: u32, patches: &[Patch]) -> Vec<String> {
        let text = self.lines.get(line as usize - 1).map_or("", |text| text.trim_end_matches(['\r', '\n']));
        let is_indented = text.starts_with([' ', '\t']);
        let indent = if is_indented { &text[..text.len() - text.trim_start().len()] } else { "" };
        let (mut lines, mut after, mut current, mut copied) = (Vec::new(), Vec::new(), String::new(), 0);
        let mut is_deleted = false;
        for Patch { place: Place { column, length, .. }, side, texts } in patches {
            let start = text.floor_char_boundary(column.saturating_sub(1) as usize).max(copied);
            let has_label = !text[..start].trim().is_empty();
            let indent = if !is_indented
                && (has_label || text[start..].split(';').next().is_some_and(|rest| rest.trim_end().ends_with(':')))
            {
                "\t"
            } else {
                indent
            };
            let indented = texts.iter().map(|text| format!("{indent}{text}"));
            match side {
                Side::Before if has_label => {
                    // A branch to the label must reach the new instructions too.
                    lines.push((std::mem::take(&mut current) + &text[copied..start]).trim_end().to_owned());
                    lines.extend(indented);
                    (current, copied) = (indent.to_owned(), start);
                }
                Side::Before => lines.extend(indented),
                Side::After => after.extend(indented),
                Side::Instead => {
                    current.extend([&text[copied..start], &texts[0]]);
                    copied = text.floor_char_boundary(start + *length as usize);
                    is_deleted = texts[0].is_empty();
                }
            }
        }
        current += &text[copied..];
        lines.extend((!is_deleted || !current.trim().is_empty()).then_some(current));
        lines.append(&mut after);
        lines
    }

    /// The changes in the order of the text that they edit. Those that no edit can make are returned apart.
    fn plan(&self, assembly: &Assembly, changes: &[Change]) -> (Vec<Patch>, Vec<Unfixed>) {
        let (mut patches, mut unfixed) = (Vec::new(), Vec::new());
        for group in changes.chunk_by(Change::is_beside) {
            let (statement, side) = (group[0].statement, group[0].side);
            let texts: Vec<String> = group.iter().map(|change| change.text.clone()).collect();
            let Some(place) = self.written_place(assembly, statement, side) else {
                let what = if side == Side::Instead { "be rewritten as" } else { "have next to it" };
                let message = format!(
                    "an instruction from a macro or an included file must {what} `{}`; expand it with `wavelens fmt` first",
                    texts.join("`, `")
                );
                unfixed.push(Unfixed { place: assembly.statements[statement as usize].place, message });
                continue;
            };
            patches.push(Patch { place, side, texts });
        }
        sort_by_rank(&mut patches, |patch| patch.place.column << 2 | patch.side as u32);
        sort_by_rank(&mut patches, |patch| patch.place.line);
        // Each expansion of a line may ask for something else, and the line gets all of it.
        patches.dedup_by(|new, known| {
            if (new.place.line, new.place.column, new.side) != (known.place.line, known.place.column, known.side) {
                return false;
            }
            match stricter_wait(&known.texts[0], &new.texts[0], &assembly.target) {
                Some(both) if known.texts[1..] == new.texts[1..] => known.texts[0] = both,
                _ if known.texts.windows(new.texts.len()).any(|window| window == new.texts) => {}
                _ => known.texts.append(&mut new.texts),
            }
            true
        });
        (patches, unfixed)
    }

    /// Where to edit for a statement. At the edge of a macro call that is the call; within it, the macro's body.
    fn written_place(&self, assembly: &Assembly, statement: u32, side: Side) -> Option<Place> {
        let place = assembly.statements[statement as usize].place;
        if !place.expanded && place.written_on != 0 {
            return Some(place);
        }
        let neighbour = if side == Side::Before { statement.checked_sub(1) } else { Some(statement + 1) };
        let is_edge = neighbour
            .and_then(|index| assembly.statements.get(index as usize))
            .is_none_or(|other| other.place.line != place.line);
        let call = self.lines.get(place.line as usize - 1)?.trim_start();
        if side != Side::Instead
            && is_edge
            && place.written_on != place.line
            && (!call.starts_with('.') || call.starts_with(".include"))
        {
            return Some(place);
        }
        let body = self.lines.get((place.written_on as usize).checked_sub(1)?).filter(|_| side != Side::Instead)?;
        let has_label = body
            .split([';', '/'])
            .next()
            .and_then(|code| code.split_whitespace().next())
            .is_some_and(|word| word.contains(':'));
        (!has_label).then_some(Place { line: place.written_on, column: 1, ..place })
    }

    fn edits(&self, assembly: &Assembly, changes: &[Change]) -> Vec<Edit> {
        let (lines, unfixed) = self.plan(assembly, changes);
        let edit = |(line, changes)| {
            let mut insert = self.rewrite(line, changes);
            let old = self.lines.get(line as usize - 1).map(|text| text.trim_end_matches(['\r', '\n']));
            let is_kept = insert.pop_if(|last| Some(last.as_str()) == old).is_some();
            Edit { line, remove: u32::from(!is_kept), insert }
        };
        by_line(&lines).filter(|_| unfixed.is_empty()).map(edit).collect()
    }

    pub fn apply(&self, assembly: &Assembly, changes: Vec<Change>) -> (String, Vec<Unfixed>) {
        let (changed, unfixed) = self.plan(assembly, &changes);
        let newline = if self.lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let (mut out, mut changed) = (String::new(), by_line(&changed).peekable());
        for (&text, line) in self.lines.iter().zip(1..) {
            let Some((_, changes)) = changed.next_if(|next| next.0 == line) else {
                out += text;
                continue;
            };
            let lines = self.rewrite(line, changes);
            out += &lines.join(newline);
            out += if lines.is_empty() { "" } else { &text[text.trim_end_matches(['\r', '\n']).len()..] };
        }
        (out, unfixed)
    }
}

pub struct Editor<'a> {
    source: &'a Source<'a>,
    assembly: &'a Assembly,
    printer: Printer<'a>,
    /// In the order of the code, each with the id of the item that it writes.
    changes: Vec<(u32, Change)>,
    by_item: FxHashMap<u32, usize>,
    /// Branches give their targets as offsets, so an edit moves them all.
    has_offsets: bool,
}

impl<'a> Editor<'a> {
    pub fn new(
        source: &'a Source,
        assembly: &'a Assembly,
        listed: &'a Listed,
        changed: &Function,
        first_added: u32,
    ) -> Editor<'a> {
        let printer = Printer::new(&listed.target, &listed.function);
        let offsets = new_offsets(listed, changed);
        let mut changes = Vec::new();
        let mut push = |id, statement, side, text| changes.push((id, Change { statement, side, text }));
        for (index, (old, new)) in listed.function.blocks.iter().zip(&changed.blocks).enumerate() {
            let (mut originals, mut last) = (old.items.iter().peekable(), None);
            let mut added: Vec<&Item> = Vec::new();
            for item in new.items.iter().map(Some).chain([None]) {
                if let Some(item) = item.filter(|item| item.id >= first_added) {
                    added.push(item);
                    continue;
                }
                let first = originals.peek().map(|original| original.origin);
                let (statement, side) = match (first, last) {
                    (Some(next), _) => (next, Side::Before),
                    (None, Some(last)) => (last, Side::After),
                    (None, None) if added.is_empty() => break,
                    (None, None) => empty_block_place(assembly, listed, index),
                };
                added.drain(..).for_each(|item| push(item.id, statement, side, printer.text(&item.inst)));
                while let Some(removed) = originals.next_if(|original| Some(original.id) != item.map(|item| item.id)) {
                    push(removed.id, removed.origin, Side::Instead, String::new());
                }
                let (Some(item), Some(original)) = (item, originals.next()) else { break };
                last = Some(item.origin);
                if let Some(&offset) = offsets.get(&item.id) {
                    push(item.id, item.origin, Side::Instead, printer.text(&Inst::with_imm(item.inst.op, offset)));
                } else if item.inst != original.inst {
                    push(item.id, item.origin, Side::Instead, printer.text(&item.inst));
                }
            }
        }
        let by_item = changes.iter().enumerate().map(|(index, change)| (change.0, index)).collect();
        Editor { source, assembly, printer, changes, by_item, has_offsets: !listed.offset_branches.is_empty() }
    }

    pub fn into_changes(self) -> impl Iterator<Item = Change> + use<> {
        self.changes.into_iter().map(|change| change.1)
    }

    fn changes_of(&self, items: &[u32]) -> Vec<Change> {
        let mut indices: Vec<usize> = items.iter().filter_map(|item| self.by_item.get(item).copied()).collect();
        sort_by_rank(&mut indices, |&index| index as u32);
        indices.dedup();
        indices.into_iter().map(|index| self.changes[index].1.clone()).collect()
    }

    /// The edits that write these items of the changed function, unless they would need others with them.
    pub fn edits_for(&self, items: &[u32]) -> Vec<Edit> {
        let changes = self.changes_of(items);
        let is_entangled = |change: &Change| change.side != Side::Instead && self.is_within_sequence(change.statement);
        if changes.iter().any(is_entangled) { Vec::new() } else { self.source.edits(self.assembly, &changes) }
    }

    /// Whether inserting at a statement also moves a branch, a clause's end or an address.
    fn is_within_sequence(&self, statement: u32) -> bool {
        let start = self.changes.partition_point(|change| change.1.statement + 64 < statement);
        let mut near =
            self.changes[start..].iter().map(|change| &change.1).take_while(|change| change.statement < statement + 12);
        let follows = |change: &Change| {
            change.text.is_empty() || change.text.starts_with("s_clause") || change.text.contains('@')
        };
        self.has_offsets || near.any(|change| change.side == Side::Instead && follows(change))
    }

    /// What those edits do, in words.
    pub fn describe(&self, items: &[u32]) -> Option<String> {
        let changes = self.changes_of(items);
        let groups = changes.chunk_by(Change::is_beside);
        let describe = |group: &[Change]| {
            let texts: Vec<&str> = group.iter().map(|change| change.text.as_str()).collect();
            let (texts, line) = (texts.join("`, `"), self.assembly.statements[group[0].statement as usize].place.line);
            match group[0].side {
                Side::Before => format!("insert `{texts}` before line {line}"),
                Side::After => format!("insert `{texts}` after line {line}"),
                Side::Instead => format!("change line {line} to `{texts}`"),
            }
        };
        Some(groups.map(describe).collect::<Vec<_>>().join(", and ")).filter(|text| !text.is_empty())
    }

    /// The edits that write other instructions, or none, in the place of one.
    pub fn replace(&self, item: &Item, insts: &[Inst]) -> Vec<Edit> {
        let change = |side, text| Change { statement: item.origin, side, text };
        let (last, others) = insts.split_last().map_or((None, insts), |(last, others)| (Some(last), others));
        let mut changes: Vec<Change> =
            others.iter().map(|inst| change(Side::Before, self.printer.text(inst))).collect();
        if last != Some(&item.inst) {
            changes.push(change(Side::Instead, last.map_or_else(String::new, |inst| self.printer.text(inst))));
        }
        if self.has_offsets && insts.len() != 1 { Vec::new() } else { self.source.edits(self.assembly, &changes) }
    }
}

/// One instruction that waits for all that two do, if there is one.
fn stricter_wait(first: &str, second: &str, target: &Target) -> Option<String> {
    let mut names = Function::default();
    let [first, second] = [first, second].map(|text| Wait::of(&read_inst(text, target, &mut names).ok()?, target));
    let [both] = &first?.and(second?).instructions(target)[..] else { return None };
    Some(Printer::new(target, &names).text(both))
}

/// Where the instructions of a block that has none go: before the label that starts the next block.
fn empty_block_place(assembly: &Assembly, listed: &Listed, block: usize) -> (u32, Side) {
    let blocks = &listed.function.blocks;
    let Some(next) = blocks[block..].iter().flat_map(|block| &block.items).next() else {
        let labels = assembly
            .statements
            .iter()
            .enumerate()
            .skip(listed.function.items().last().map_or(0, |item| item.origin as usize));
        let mut labels = labels.filter(
            |(_, statement)| matches!(&statement.kind, StatementKind::Label(name) if *name == blocks[block].label),
        );
        return (labels.next().map_or(0, |label| label.0 as u32), Side::After);
    };
    let above = assembly.statements[..next.origin as usize].iter().enumerate().rev();
    let above = above.take_while(|(_, statement)| !matches!(statement.kind, StatementKind::Inst(_)));
    let wanted = &blocks[block + 1].label;
    let mut labels =
        above.filter(|(_, statement)| matches!(&statement.kind, StatementKind::Label(name) if name == wanted));
    (labels.next().map_or(next.origin, |label| label.0 as u32), Side::Before)
}

/// The branches that are written with a word offset which the change makes wrong, by item, with the right one.
fn new_offsets(listed: &Listed, changed: &Function) -> FxHashMap<u32, i64> {
    let offsets = |function: &Function| {
        let (mut starts, mut branches, mut address) = (Vec::new(), Vec::new(), 0);
        for block in &function.blocks {
            starts.push(address);
            for item in &block.items {
                address += i64::from(item.inst.size(&listed.target));
                if let Some(Value::Block(to)) = item.inst.operands.first().map(|operand| operand.value)
                    && item.inst.op != op::META
                    && listed.offset_branches.binary_search(&item.origin).is_ok()
                {
                    branches.push((item.id, to, address));
                }
            }
        }
        branches.into_iter().map(move |(id, to, from)| (id, (starts[to.0 as usize] - from) / 4))
    };
    if listed.offset_branches.is_empty() {
        return FxHashMap::default();
    }
    offsets(changed).zip(offsets(&listed.function)).filter(|(new, old)| new != old).map(|pair| pair.0).collect()
}
