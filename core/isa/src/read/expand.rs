//! Runs the assembler's directives: symbols, conditions, macros, repeats and includes.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::{Cursor, Fault, Read, fault, shortened};
use super::instruction::{self, Context};
use super::lines::{self, Line, Remark};
use super::macros::{self, Bindings, Macro};
use super::{
    Includer, MAX_EXPANDED_BYTES, MAX_NESTING, MAX_STATEMENTS, Place, Program, ReadError, Statement, StatementKind,
    Symbols, target_named_in,
};
use crate::{Encoding, Function, Inst, Item, Target, op};

pub fn read(text: &str, target: &Target, include: Option<Includer>) -> Program {
    let mut target = *target;
    if let Some(named) = target_named_in(text).filter(|named| named.processor == target.processor) {
        target.xnack = target.xnack.or(named.xnack);
        target.sramecc = target.sramecc.or(named.sramecc);
    }
    let symbols = Symbols::predefined(&target);
    let (statements, insts, errors) = Default::default();
    let mut expander = Expander {
        program: Program { target, statements, insts, names: Function::default(), symbols, errors },
        include,
        macros: FxHashMap::default(),
        labels: FxHashSet::default(),
        conditions: Vec::new(),
        expansions: 0,
        budget: MAX_EXPANDED_BYTES,
        depth: 0,
        flow: Flow::Next,
    };
    expander.run_file(text, None);
    if let Some(condition) = expander.conditions.pop() {
        expander.report(condition.place, "this .if has no .endif".into());
    }
    expander.program
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    LeaveMacro,
    /// A limit was passed, or `.end` was met.
    Stop,
}

struct Condition {
    place: Place,
    is_active: bool,
    /// No later branch may be taken.
    is_settled: bool,
}

struct Expander<'a> {
    program: Program,
    include: Option<Includer<'a>>,
    macros: FxHashMap<String, Rc<Macro>>,
    labels: FxHashSet<String>,
    conditions: Vec<Condition>,
    expansions: usize,
    /// How many more bytes expansion may produce.
    budget: usize,
    depth: usize,
    flow: Flow,
}

/// What an expansion or a line costs beyond its text, so that empty ones run out too.
const OVERHEAD: usize = 24;

impl Expander<'_> {
    fn report(&mut self, place: Place, message: String) {
        // Every round of a repeat would say the same.
        let recent = self.program.errors.iter().rev().take(16);
        if !recent.clone().any(|error| error.place == place && error.message == message) {
            self.program.errors.push(ReadError { place, message });
        }
    }

    fn stop<T>(&mut self, message: String) -> Read<T> {
        self.flow = Flow::Stop;
        fault(0, message)
    }

    fn push(&mut self, place: Place, kind: StatementKind) {
        self.program.statements.push(Statement { place, kind });
    }

    fn push_inst(&mut self, place: Place, inst: Inst) {
        let item = Item::new(inst, self.program.statements.len() as u32);
        self.push(place, StatementKind::Inst(self.program.insts.len() as u32));
        self.program.insts.push(item);
    }

    fn run_file(&mut self, text: &str, included_at: Option<Place>) {
        let (mut lines, unclosed) = lines::split(text);
        match included_at {
            Some(place) => lines.iter_mut().for_each(|line| line.place = Place { written_on: 0, ..place }),
            None => self.program.insts.reserve(lines.len()),
        }
        self.run(&lines);
        if let Some(place) = unclosed {
            self.report(included_at.unwrap_or(place), "this comment or metadata block never ends".into());
        }
    }

    fn run(&mut self, mut lines: &[Line]) {
        while let Some(line) = lines.split_off_first().filter(|_| self.flow == Flow::Next) {
            let done = match self.program.statements.len() + self.program.errors.len() {
                MAX_STATEMENTS.. => self.stop(format!("this listing has more than {MAX_STATEMENTS} statements")),
                _ => self.line(line, &mut lines),
            };
            if let Err(Fault { at, message }) = done {
                let mut place = line.place;
                let mut message = message;
                if !place.expanded && place.written_on == place.line {
                    (place.column, place.length) = (place.column + at as u32, place.length.saturating_sub(at as u32));
                } else {
                    message += &format!(" (in '{}')", shortened(&line.code));
                }
                self.report(place, message);
            }
        }
    }

    /// A directive with a body takes it from `following`.
    fn line(&mut self, line: &Line, following: &mut &[Line]) -> Read<()> {
        let (mut cursor, mut place) = (Cursor::new(&line.code), line.place);
        if !line.is_metadata && self.condition(cursor, place)? || self.conditions.last().is_some_and(|c| !c.is_active) {
            return Ok(());
        }
        if line.is_metadata {
            self.push(place, StatementKind::Directive(line.code.to_string()));
            return Ok(());
        }
        while let Some(name) = label(&mut cursor) {
            let is_new = name.starts_with(|c: char| c.is_ascii_digit()) || self.labels.insert(name.into());
            self.push(place, StatementKind::Label(name.into()));
            // Disassemblers number the labels of each function afresh.
            if !is_new && !line.code.starts_with(['"', 'B', 'l']) {
                self.report(place, format!("the label '{}' is already defined", shortened(name)));
            }
        }
        if !place.expanded && place.written_on == place.line {
            (place.column, place.length) = (place.column + cursor.at as u32, cursor.rest().len() as u32);
        }
        match line.remark {
            Some(Remark::Note(note)) => self.push(place, StatementKind::Note(note)),
            Some(Remark::ReturnToEpilog) if line.code.is_empty() => {
                self.push_inst(place, Inst::new(op::RETURN_TO_EPILOG, Encoding::Native, []));
            }
            _ => {}
        }
        if cursor.is_done() { Ok(()) } else { self.statement(cursor, place, following) }
    }

    fn statement(&mut self, start: Cursor, place: Place, following: &mut &[Line]) -> Read<()> {
        let mut cursor = start;
        let name = cursor.word();
        if !name.is_empty() && cursor.eat(b'=') {
            return self.assign(name, cursor, start, place);
        }
        if let Some(called) = self.macros.get(name).cloned() {
            let mut bindings = called.bind(cursor)?;
            for (_, value) in &mut bindings {
                if let Some(number) = value.strip_prefix('%').and_then(|text| self.program.symbols.evaluate(text)) {
                    *value = number.to_string();
                }
            }
            let conditions = self.conditions.len();
            let done = self.expand(&called.body, &bindings, Some(place));
            if self.flow == Flow::LeaveMacro {
                self.flow = Flow::Next;
                self.conditions.truncate(conditions);
            }
            return done;
        }
        if name.starts_with('.') {
            return self.directive(&name.to_ascii_lowercase(), cursor, start, place, following);
        }
        let Program { target, symbols, names, .. } = &mut self.program;
        let inst = instruction::read(start.rest(), &mut Context { target, symbols, names });
        self.push_inst(place, inst.map_err(|fault| Fault { at: fault.at + start.at, ..fault })?);
        Ok(())
    }

    fn assign(&mut self, name: &str, mut cursor: Cursor, start: Cursor, place: Place) -> Read<()> {
        self.program.symbols.define(name, &mut cursor)?;
        self.push(place, StatementKind::Directive(format!("\t{}", start.rest())));
        if cursor.is_done() { Ok(()) } else { cursor.expected("the end of the line") }
    }

    fn directive(
        &mut self,
        name: &str,
        mut cursor: Cursor,
        start: Cursor,
        place: Place,
        following: &mut &[Line],
    ) -> Read<()> {
        match name {
            ".set" | ".equ" | ".equiv" => {
                let symbol = if cursor.peek() == b'"' { cursor.quoted()? } else { cursor.word() };
                cursor.expect(b',')?;
                self.assign(symbol, cursor, start, place)?;
            }
            ".macro" => {
                let body = take_body(following, &[".macro"], &[".endm", ".endmacro"])?;
                let name = cursor.word();
                self.spend(body.iter().map(|line| line.code.len() + OVERHEAD).sum())?;
                self.macros.insert(name.into(), Rc::new(Macro::define(cursor, body)?));
            }
            ".purgem" => _ = self.macros.remove(cursor.word()),
            ".rept" | ".rep" | ".irp" | ".irpc" => {
                let body = take_body(following, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"])?;
                self.repeat(name, cursor, body)?;
            }
            ".include" => {
                let path = cursor.quoted()?;
                let Some(include) = self.include else { return fault(0, ".include works only on the command line") };
                let text = include(path).or_else(|message| fault(0, message))?;
                self.spend(text.len() + 1024 * OVERHEAD)?;
                self.nested(|expander| expander.run_file(&text, Some(place)))?;
            }
            ".exitm" if self.depth > 0 => self.flow = Flow::LeaveMacro,
            ".end" => self.flow = Flow::Stop,
            ".altmacro" | ".noaltmacro" => {}
            ".error" | ".err" | ".abort" => {
                return fault(0, format!("the listing stops here: {}", shortened(start.rest())));
            }
            ".endm" | ".endmacro" | ".endr" | ".exitm" => return fault(0, format!("{name} ends nothing here")),
            _ => self.push(place, StatementKind::Directive(format!("\t{}", start.rest()))),
        }
        Ok(())
    }

    fn repeat(&mut self, kind: &str, mut cursor: Cursor, body: &[Line]) -> Read<()> {
        if kind.starts_with(".rep") {
            let count = self.program.symbols.within(&mut cursor, 0..=MAX_STATEMENTS as i64, "the count")?;
            return (0..count).try_for_each(|_| self.expand(body, &Vec::new(), None));
        }
        let name = cursor.word();
        cursor.eat(b',');
        let mut values = Vec::new();
        while !cursor.is_done() {
            let value = macros::argument(&mut cursor);
            if kind == ".irpc" {
                values.extend(value.split_inclusive(|_| true))
            } else {
                values.push(value)
            }
            cursor.eat(b',');
        }
        values.into_iter().try_for_each(|value| self.expand(body, &vec![(name, value.into())], None))
    }

    fn spend(&mut self, bytes: usize) -> Read<()> {
        match self.budget.checked_sub(bytes) {
            Some(left) => self.budget = left,
            None => {
                return self.stop(format!("macros and repeats expand to more than {} MB", MAX_EXPANDED_BYTES >> 20));
            }
        }
        Ok(())
    }

    fn nested(&mut self, run: impl FnOnce(&mut Self)) -> Read<()> {
        if self.depth >= MAX_NESTING {
            return self.stop(format!("macros, repeats and includes nest more than {MAX_NESTING} deep"));
        }
        self.depth += 1;
        run(self);
        self.depth -= 1;
        Ok(())
    }

    /// The statements of a macro take the place of its `call`; those of a repeat keep their own.
    fn expand(&mut self, body: &[Line], bindings: &Bindings, call: Option<Place>) -> Read<()> {
        if self.flow != Flow::Next {
            return Ok(());
        }
        self.spend(OVERHEAD)?;
        let mut lines = Vec::with_capacity(body.len());
        for line in body {
            let code = macros::substitute(&line.code, bindings, self.expansions, self.budget);
            self.spend(code.as_ref().map_or(usize::MAX, |code| code.len() + OVERHEAD))?;
            let place = Place { written_on: line.place.written_on, expanded: true, ..call.unwrap_or(line.place) };
            lines.push(Line { code: code.unwrap_or_default().into(), place, ..*line });
        }
        self.expansions += usize::from(call.is_some());
        self.nested(|expander| expander.run(&lines))
    }

    /// Whether the line is `.if` or one of its kin, which count even in a branch that is not taken.
    fn condition(&mut self, mut cursor: Cursor, place: Place) -> Read<bool> {
        if cursor.peek() != b'.' {
            return Ok(false);
        }
        let name = cursor.word().to_ascii_lowercase();
        let test = match name.as_str() {
            ".endif" => return self.conditions.pop().map_or(fault(0, ".endif has no .if"), |_| Ok(true)),
            ".else" | ".elseif" => &name[".else".len()..],
            _ if name.starts_with(".if") && cursor.peek() != b':' => {
                let is_settled = self.conditions.last().is_some_and(|outer| !outer.is_active);
                self.conditions.push(Condition { place, is_active: false, is_settled });
                &name[1..]
            }
            _ => return Ok(false),
        };
        let Some(mut condition) = self.conditions.pop() else { return fault(0, format!("{name} has no .if")) };
        let holds = if condition.is_settled { Ok(false) } else { self.holds(test, cursor) };
        condition.is_active = matches!(holds, Ok(true));
        condition.is_settled |= condition.is_active;
        self.conditions.push(condition);
        holds.map(|_| true)
    }

    fn holds(&self, test: &str, mut cursor: Cursor) -> Read<bool> {
        let symbols = &self.program.symbols;
        let is_defined = symbols.is_defined(cursor.peek_word()) || self.labels.contains(cursor.peek_word());
        let are_equal = cursor.rest().split_once(',').is_some_and(|(left, right)| left.trim() == right.trim());
        Ok(match test {
            "" => true,
            "ifdef" => is_defined,
            "ifndef" | "ifnotdef" => !is_defined,
            "ifb" => cursor.is_done(),
            "ifnb" => !cursor.is_done(),
            "ifc" | "ifeqs" => are_equal,
            "ifnc" | "ifnes" => !are_equal,
            "if" | "ifne" => symbols.known(&mut cursor)? != 0,
            "ifeq" => symbols.known(&mut cursor)? == 0,
            "ifgt" => symbols.known(&mut cursor)? > 0,
            "ifge" => symbols.known(&mut cursor)? >= 0,
            "iflt" => symbols.known(&mut cursor)? < 0,
            "ifle" => symbols.known(&mut cursor)? <= 0,
            _ => return fault(0, format!("'.{}' is not a known condition", shortened(test))),
        })
    }
}

fn label<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let mut after = *cursor;
    let name = if after.peek() == b'"' { after.quoted().ok()? } else { after.word() };
    if name.is_empty() || after.rest().starts_with("::") || !after.eat(b':') {
        return None;
    }
    *cursor = after;
    Some(name)
}

/// Takes the lines up to the matching end, and that line too. Without one it takes everything.
fn take_body<'a, 'b>(lines: &mut &'a [Line<'b>], openers: &[&str], closers: &[&str]) -> Read<&'a [Line<'b>]> {
    let mut depth = 1;
    let end = lines.iter().position(|line| {
        let word = Cursor::new(&line.code).word();
        let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        depth += i32::from(is_among(openers)) - i32::from(is_among(closers));
        depth == 0
    });
    let all = std::mem::take(lines);
    let Some(end) = end else { return fault(0, format!("this has no {}", closers[0])) };
    *lines = &all[end + 1..];
    Ok(&all[..end])
}
