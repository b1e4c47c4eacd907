//! Looks operations up in the tables that `build.rs` makes of `opcodes/*.txt`.

use std::fmt;

use crate::constant::Type;
use crate::inst::Encoding;
use crate::opcode::{Accepts, Class, Format, Implicit, Op, OpInfo, OperandSpec, Role};
use crate::target::Target;
use crate::{Feature, InstructionSet};

/// Every operation, named by its GFX11 mnemonic or else by its newest.
pub mod op {
    use crate::Op;
    include!(concat!(env!("OUT_DIR"), "/constants.rs"));
}

/// An offset into `LETTERS` and, in the low byte, a length. Unlike a pointer it needs no relocation at start-up.
#[derive(Clone, Copy)]
struct Name(u32);

impl Name {
    fn text(self) -> &'static str {
        &LETTERS[self.0 as usize >> 8..][..self.0 as usize & 255]
    }
}

struct Entry {
    name: Name,

    twin: u16,
    forms: u16,
    form_count: u8,
}

struct Form {
    sets_and_encodings: u32,
    mnemonic: Name,
}

struct Spelling {
    name: Name,
    op: Op,
    sets: u32,
}

include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// The encodings that an operation has on one target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encodings(u8);

impl Encodings {
    #[inline]
    pub fn has(self, encoding: Encoding) -> bool {
        self.0 >> encoding as u8 & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

fn set_of(target: &Target) -> u32 {
    1 << match target.processor.instruction_set {
        // Scalar float is what RDNA 3.5 adds, so `-mattr=-salu-float` takes it away.
        InstructionSet::Gfx1150 if !target.has(Feature::SaluFloat) => InstructionSet::Gfx1100,
        set => set,
    } as u32
}

impl Op {
    pub const COUNT: usize = OP_COUNT;

    pub fn all() -> impl Iterator<Item = Op> {
        (0..OP_COUNT as u16).map(Op)
    }

    #[inline]
    fn entry(self) -> &'static Entry {
        &ENTRIES[usize::from(self.0)]
    }

    #[inline]
    fn form(self, target: &Target) -> Option<&'static Form> {
        let entry = self.entry();
        let forms = &FORMS[usize::from(entry.forms)..][..usize::from(entry.form_count)];
        forms.iter().find(|form| form.sets_and_encodings >> 8 & set_of(target) != 0)
    }

    #[inline]
    pub fn info(self) -> &'static OpInfo {
        // Every pass asks this of every instruction. Both lengths are powers of two, so no bounds are checked.
        &INFOS[usize::from(INFO_OF[usize::from(self.0) % INFO_OF.len()]) % INFOS.len()]
    }

    #[inline]
    pub fn format(self) -> Format {
        self.info().format
    }

    /// Whether it has any of these classes.
    #[inline]
    pub fn is(self, class: Class) -> bool {
        self.info().class.intersects(class)
    }

    /// The name of its constant in [`op`], in lower case.
    pub fn name(self) -> &'static str {
        self.entry().name.text()
    }

    /// The inverse of [`Op::name`].
    pub fn named(name: &str) -> Option<Op> {
        ENTRIES.binary_search_by(|entry| entry.name.text().cmp(name)).ok().map(|index| Op(index as u16))
    }

    /// What the target's assembler calls it, without an encoding suffix.
    pub fn mnemonic(self, target: &Target) -> &'static str {
        self.form(target).map_or(self.entry().name, |form| form.mnemonic).text()
    }

    /// The operation that a mnemonic, or an alias of one, means on this target.
    pub fn spelled(mnemonic: &str, target: &Target) -> Option<Op> {
        spellings(mnemonic).find(|spelling| spelling.sets & set_of(target) != 0).map(|spelling| spelling.op)
    }

    /// The operations that a mnemonic means on any target.
    pub fn spelled_anywhere(mnemonic: &str) -> impl Iterator<Item = Op> {
        spellings(mnemonic).map(|spelling| spelling.op)
    }

    #[inline]
    pub fn encodings(self, target: &Target) -> Encodings {
        Encodings(self.form(target).map_or(0, |form| form.sets_and_encodings as u8))
    }

    #[inline]
    pub fn has_encoding(self, encoding: Encoding, target: &Target) -> bool {
        self.encodings(target).has(encoding)
    }

    /// Whether the target has it as an instruction of its own, not only as half of a VOPD pair.
    #[inline]
    pub fn exists(self, target: &Target) -> bool {
        let encodings = self.encodings(target);
        encodings.has(Encoding::Native) || encodings.has(Encoding::Vop3)
    }

    /// The operation that gives the same result with the first two sources swapped: itself if it commutes. A target
    /// need not have it.
    #[inline]
    pub fn commuted(self) -> Option<Op> {
        Some(Op(self.entry().twin)).filter(|twin| twin.0 != u16::MAX)
    }
}

fn spellings(mnemonic: &str) -> impl Iterator<Item = &'static Spelling> {
    let first = SPELLINGS.partition_point(|spelling| spelling.name.text() < mnemonic);
    SPELLINGS[first..].iter().take_while(move |spelling| spelling.name.text() == mnemonic)
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
