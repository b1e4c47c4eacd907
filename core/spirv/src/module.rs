//! A module as a list of instructions, and its binary form.

use spirv::{MAGIC_NUMBER, Op};

use crate::{Error, Result};

/// The highest id bound that the specification allows.
pub const MAX_BOUND: u32 = 4_194_303;
pub(crate) const HEADER_WORDS: usize = 5;

pub(crate) type Id = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    /// As in the binary, header included.
    pub(crate) words: Vec<u32>,
    /// For each instruction: its operation, where its first word is, and its line.
    pub(crate) starts: Vec<(Op, usize, u32)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Inst<'a> {
    pub op: Op,
    pub words: &'a [u32],
    pub line: u32,
}

impl<'a> Inst<'a> {
    pub fn invalid<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error::invalid(self.line, message))
    }

    pub fn unsupported<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        Err(Error { line: self.line, message: format!("{what} is not supported"), is_unsupported: true })
    }

    pub fn name(&self) -> String {
        format!("Op{:?}", self.op)
    }

    pub fn word(&self, index: usize) -> Result<u32> {
        self.words.get(index).copied().map_or_else(|| self.invalid(format!("{} has too few operands", self.name())), Ok)
    }

    pub fn from(&self, index: usize) -> &'a [u32] {
        self.words.get(index..).unwrap_or_default()
    }

    /// The string that starts at an operand, and the index of the operand after it.
    pub fn string(&self, index: usize) -> Result<(String, usize)> {
        let bytes: Vec<u8> =
            self.from(index).iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
        let end = index + bytes.len() / 4 + 1;
        if end > self.words.len() {
            return self.invalid(format!("a string of {} does not end", self.name()));
        }
        Ok((String::from_utf8_lossy(&bytes).into(), end))
    }
}

/// Whether the bytes start as a binary module does, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

impl Module {
    pub fn from_binary(bytes: &[u8]) -> Result<Module> {
        let (chunks, rest) = bytes.as_chunks::<4>();
        if !is_binary(bytes) || chunks.len() < HEADER_WORDS || !rest.is_empty() {
            return Err(Error::invalid(1, "this is not a SPIR-V binary: it must be a header and whole 32-bit words"));
        }
        let read = if chunks[0] == MAGIC_NUMBER.to_le_bytes() { u32::from_le_bytes } else { u32::from_be_bytes };
        let mut module = Module { words: chunks.iter().map(|&chunk| read(chunk)).collect(), starts: Vec::new() };
        let mut at = HEADER_WORDS;
        while let Some(&first) = module.words.get(at) {
            let (count, line) = ((first >> 16) as usize, module.starts.len() as u32 + 2);
            let unknown = || Error::invalid(line, format!("word {at} has the unknown opcode {}", first & 0xffff));
            module.starts.push((Op::from_u32(first & 0xffff).ok_or_else(unknown)?, at, line));
            if count == 0 || at + count > module.words.len() {
                return Err(Error::invalid(
                    line,
                    format!("the instruction at word {at} claims {count} words; the module is cut short or damaged"),
                ));
            }
            at += count;
        }
        Ok(module)
    }

    /// Takes either form.
    pub fn read(bytes: &[u8]) -> Result<Module> {
        match std::str::from_utf8(bytes) {
            Ok(text) if !is_binary(bytes) => Module::from_text(text),
            _ => Module::from_binary(bytes),
        }
    }

    pub fn to_binary(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    pub(crate) fn bound(&self) -> u32 {
        self.words.get(3).copied().unwrap_or(0)
    }

    pub(crate) fn insts(&self) -> impl Iterator<Item = Inst<'_>> {
        self.starts.iter().map(|&(op, at, line)| Inst {
            op,
            words: &self.words[at + 1..at + (self.words[at] >> 16) as usize],
            line,
        })
    }
}
