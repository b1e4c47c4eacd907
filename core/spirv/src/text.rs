//! The text form of `llvm-spirv -to-text`: for each instruction its word count, its name and its operands.

use std::fmt::{Debug, Write};
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Decoration, LinkageType, MAGIC_NUMBER, Op, OpenclStd100Op};

use crate::module::{HEADER_WORDS, Inst, Module};
use crate::{Error, Result};

pub(crate) const OPENCL: &str = "OpenCL.std";

type Names<T> = OnceLock<FxHashMap<String, T>>;

fn look_up<T: Debug + Copy>(names: &'static Names<T>, from_number: fn(u32) -> Option<T>, name: &str) -> Option<T> {
    let all = || (0..8192).filter_map(from_number).map(|value| (format!("{value:?}"), value)).collect();
    names.get_or_init(all).get(name).copied()
}

/// What an operand is, where the text does not give it as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Number,
    String,
    Capability,
    Decoration,
    Linkage,
    Extended,
}

/// `before` holds the instruction's operands so far.
fn spelling(op: Op, before: &[u32]) -> Spelling {
    let decoration = usize::from(op == Op::MemberDecorate) + 1;
    match (op, before.len()) {
        (Op::Capability, 0) => Spelling::Capability,
        (Op::Extension | Op::SourceExtension | Op::SourceContinued | Op::ModuleProcessed, 0) => Spelling::String,
        (Op::Name | Op::String | Op::ExtInstImport | Op::TypeOpaque | Op::AsmTargetINTEL, 1) => Spelling::String,
        (Op::MemberName | Op::EntryPoint, 2) | (Op::Source, 3) => Spelling::String,
        (Op::ExtInst, 3) => Spelling::Extended,
        (Op::Decorate | Op::DecorateId | Op::DecorateString | Op::MemberDecorate, index) if index == decoration => {
            Spelling::Decoration
        }
        (Op::Decorate | Op::DecorateString | Op::MemberDecorate, index) if index > decoration => {
            match Decoration::from_u32(before[decoration]) {
                Some(Decoration::LinkageAttributes | Decoration::UserSemantic) if index == decoration + 1 => {
                    Spelling::String
                }
                Some(Decoration::LinkageAttributes) => Spelling::Linkage,
                _ => Spelling::Number,
            }
        }
        _ => Spelling::Number,
    }
}

enum Token<'a> {
    Word(&'a str),
    Quoted(String),
}

struct Reader<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Reader<'a> {
    /// Skips blanks and comments, and says whether anything is left.
    fn has_more(&mut self) -> bool {
        loop {
            let trimmed = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            self.advance(self.rest.len() - trimmed.len());
            if !self.rest.starts_with(';') {
                return !self.rest.is_empty();
            }
            self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let passed;
        (passed, self.rest) = self.rest.split_at(length);
        self.line += passed.matches('\n').count() as u32;
        passed
    }

    fn token(&mut self) -> Result<Token<'a>> {
        if !self.has_more() {
            return Err(Error::invalid(self.line, "the text ends in the middle of an instruction"));
        }
        let Some(quoted) = self.rest.strip_prefix('"') else {
            return Ok(Token::Word(self.advance(self.rest.find(char::is_whitespace).unwrap_or(self.rest.len()))));
        };
        let mut closings = quoted.match_indices('"').map(|quote| quote.0).filter(|&at| !quoted[..at].ends_with('\\'));
        let end = closings.next().ok_or_else(|| Error::invalid(self.line, "a string is not closed"))?;
        Ok(Token::Quoted(self.advance(end + 2)[1..=end].replace("\\\"", "\"")))
    }

    fn operand(&mut self, spelling: Spelling, words: &mut Vec<u32>) -> Result<()> {
        static EXTENDED: Names<OpenclStd100Op> = OnceLock::new();
        let word = match self.token()? {
            Token::Word(word) => word,
            Token::Quoted(text) => {
                let mut bytes = text.into_bytes();
                bytes.resize(bytes.len() / 4 * 4 + 4, 0);
                words.extend(bytes.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk)));
                return Ok(());
            }
        };
        let (named, expected) = match spelling {
            Spelling::Capability => (word.parse::<Capability>().ok().map(|value| value as u32), "a capability"),
            Spelling::Decoration => (word.parse::<Decoration>().ok().map(|value| value as u32), "a decoration"),
            Spelling::Linkage => {
                (word.parse::<LinkageType>().ok().map(|value| value as u32), "Import, Export or LinkOnceODR")
            }
            Spelling::Extended => {
                (look_up(&EXTENDED, OpenclStd100Op::from_u32, word).map(|value| value as u32), "an OpenCL.std function")
            }
            Spelling::String | Spelling::Number => (None, "a number of 32 bits; is the word count before it right?"),
        };
        let number = || word.parse::<u32>().ok().or(word.parse::<i32>().ok().map(i32::cast_unsigned));
        let shown: String = word.chars().take(40).collect();
        words.push(
            named.or_else(number).ok_or_else(|| Error::invalid(self.line, format!("'{shown}' is not {expected}")))?,
        );
        Ok(())
    }
}

impl Module {
    pub fn from_text(text: &str) -> Result<Module> {
        static OPERATIONS: Names<Op> = OnceLock::new();
        let (mut reader, mut module) = (Reader { rest: text, line: 1 }, Module::default());
        let has_header = (0..HEADER_WORDS).all(|_| reader.operand(Spelling::Number, &mut module.words).is_ok());
        if !has_header || module.words.len() != HEADER_WORDS || module.words[0] != MAGIC_NUMBER {
            return Err(Error::invalid(
                reader.line,
                format!("SPIR-V text starts with five numbers, of which the first is {MAGIC_NUMBER}"),
            ));
        }
        while reader.has_more() {
            let (line, at) = (reader.line, module.words.len());
            let (Token::Word(count), Token::Word(name)) = (reader.token()?, reader.token()?) else {
                return Err(Error::invalid(line, "expected a word count and an instruction's name"));
            };
            let (Ok(count @ 1..), Some(op)) = (count.parse::<u16>(), look_up(&OPERATIONS, Op::from_u32, name)) else {
                let found: String = format!("{count} {name}").chars().take(40).collect();
                return Err(Error::invalid(
                    line,
                    format!("expected a word count and an instruction's name, found '{found}'"),
                ));
            };
            module.starts.push((op, at, line));
            module.words.push(u32::from(count) << 16 | op as u32);
            while module.words.len() < at + usize::from(count) {
                reader.operand(spelling(op, &module.words[at + 1..]), &mut module.words)?;
            }
            if module.words.len() > at + usize::from(count) {
                return Err(Error::invalid(line, format!("{name} has {} words, not {count}", module.words.len() - at)));
            }
        }
        Ok(module)
    }

    /// One line for the header, then one for each instruction.
    pub fn to_text(&self) -> String {
        let header: Vec<String> = self.words.iter().take(HEADER_WORDS).map(u32::to_string).collect();
        let (mut out, mut opencl_sets) = (header.join(" "), FxHashSet::default());
        for inst in self.insts() {
            if inst.op == Op::ExtInstImport && inst.string(1).is_ok_and(|name| name.0 == OPENCL) {
                opencl_sets.insert(inst.words[0]);
            }
            let _ = write!(out, "\n{} {:?}", inst.words.len() + 1, inst.op);
            let mut index = 0;
            while index < inst.words.len() {
                let is_opencl = inst.words.get(2).is_some_and(|set| opencl_sets.contains(set));
                let (text, next) =
                    spelled(inst, index, is_opencl).unwrap_or_else(|| (inst.words[index].to_string(), index + 1));
                out.extend([" ", &text]);
                index = next;
            }
        }
        out + "\n"
    }
}

/// An operand that has a name or is a string, and the index of the next.
fn spelled(inst: Inst, index: usize, is_opencl: bool) -> Option<(String, usize)> {
    let word = inst.words[index];
    let name = match spelling(inst.op, &inst.words[..index]) {
        Spelling::String => {
            // A string that would not read back as it is stays numbers.
            let is_plain = |text: &str| !text.ends_with('\\') && !text.contains(['\u{fffd}', '\n']);
            let (text, next) = inst.string(index).ok().filter(|string| is_plain(&string.0))?;
            let is_padded = inst.words[next - 1] >> (text.len() % 4 * 8) == 0;
            return is_padded.then(|| (format!("\"{}\"", text.replace('"', "\\\"")), next));
        }
        Spelling::Capability => format!("{:?}", Capability::from_u32(word)?),
        Spelling::Decoration => format!("{:?}", Decoration::from_u32(word)?),
        Spelling::Linkage if index + 1 == inst.words.len() => format!("{:?}", LinkageType::from_u32(word)?),
        Spelling::Extended if is_opencl => format!("{:?}", OpenclStd100Op::from_u32(word)?),
        _ => return None,
    };
    Some((name, index + 1))
}
