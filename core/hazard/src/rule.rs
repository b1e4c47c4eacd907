//! Every rule: its id, its chips and its words. The passes, the checker and the rule reference all read this table.

use wavelens_isa::Feature::*;
use wavelens_isa::{InstructionSet, PROCESSORS, Processor, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Counter,
    WaitStates,
    Pattern,
    Priority,
    Sgpr,
    /// Changes how fast the code runs, never what it computes.
    Hint,
    /// Reported faults that LLVM 22 does not know. They are warnings, and nothing is inserted for them.
    Newer,
    /// Instructions that do more than any rule asks.
    Surplus,
}

impl Family {
    pub const ALL: [Family; 8] = {
        use Family::*;
        [Counter, WaitStates, Pattern, Priority, Sgpr, Hint, Newer, Surplus]
    };

    pub fn title(self) -> &'static str {
        [
            "Counters",
            "Wait states",
            "Patterns",
            "Export priority",
            "SGPR reads on GFX12",
            "Hints",
            "Newer than LLVM 22",
            "More than is needed",
        ][self as usize]
    }
}

struct Definition {
    family: Family,
    applies: fn(&Target) -> bool,
    /// Id, trigger, remedy, explanation and source. In the trigger `<p ...>`, `<c ...>` and `<r ...>` stand
    /// for the producer, the consumer and the register, and hold the words to use when there is no particular one.
    words: [&'static str; 5],
}

macro_rules! rules {
    ($($family:ident { $($variant:ident $id:literal |$t:pat_param| $applies:expr,
        $trigger:literal $remedy:literal $why:literal $source:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule { $($(#[doc = $id] $variant,)*)* }

        impl Rule {
            pub const ALL: &[Rule] = &[$($(Rule::$variant,)*)*];
        }

        static DEFINITIONS: &[Definition] = &[$($(Definition {
            family: Family::$family,
            applies: |$t| $applies,
            words: [$id, $trigger, $remedy, $why, $source],
        },)*)*];
    };
}

include!("rule/table.rs");

impl Rule {
    fn words(self, line: usize) -> &'static str {
        DEFINITIONS[self as usize].words[line]
    }

    pub fn id(self) -> &'static str {
        self.words(0)
    }

    pub fn named(id: &str) -> Option<Rule> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    pub fn family(self) -> Family {
        DEFINITIONS[self as usize].family
    }

    pub fn applies(self, target: &Target) -> bool {
        (DEFINITIONS[self as usize].applies)(target)
    }

    /// Whether the chip has it in either size of wave.
    pub fn is_on(self, chip: &'static Processor) -> bool {
        let target = Target::new(chip);
        self.applies(&target) || self.applies(&target.with(Wave64, true))
    }

    /// The chips that have it: whole generations by their name, and others one by one.
    pub fn chips(self) -> String {
        let mut names = Vec::new();
        for chips in PROCESSORS.chunk_by(|a, b| a.generation == b.generation) {
            let own = chips.iter().filter(|chip| self.is_on(chip));
            match own.clone().count() == chips.len() {
                true => names.push(format!("GFX{}", chips[0].generation as u8)),
                false => names.extend(own.filter(|chip| !chip.is_generic()).map(|chip| chip.name.into())),
            }
        }
        if PROCESSORS.iter().all(|chip| self.is_on(chip)) { "All targets".into() } else { names.join(", ") }
    }

    /// What sets it off, in general words.
    pub fn trigger(self) -> String {
        self.trigger_with(&mut |_| None)
    }

    /// `name` gives the producer (`p`), the consumer (`c`) or the register (`r`) of a particular case.
    pub(crate) fn trigger_with(self, name: &mut dyn FnMut(char) -> Option<String>) -> String {
        let mut pieces = self.words(1).split('<');
        let mut text = String::with_capacity(256) + pieces.next().unwrap_or_default();
        for (slot, rest) in pieces.filter_map(|piece| piece.split_once('>')) {
            let named = slot.chars().next().and_then(&mut *name);
            text += named.as_deref().unwrap_or(&slot[2..]);
            match rest.strip_prefix(" that ").filter(|_| named.is_some()) {
                Some(rest) => text.extend([", which ", rest]),
                None => text += rest,
            }
        }
        text
    }

    pub fn remedy(self) -> &'static str {
        self.words(2)
    }

    /// Why the hardware needs it, in whole sentences.
    pub fn explanation(self) -> &'static str {
        self.words(3)
    }

    /// Where LLVM has it.
    pub fn source(self) -> &'static str {
        self.words(4)
    }
}

/// The rules of one target.
#[derive(Clone, Copy)]
pub(crate) struct Rules(u128, u8);

impl Rules {
    pub fn of(target: &Target) -> Rules {
        let rules = Rule::ALL.iter().filter(|rule| rule.applies(target));
        rules.fold(Rules(0, 0), |all, &rule| Rules(all.0 | 1 << rule as u8, all.1 | 1 << rule.family() as u8))
    }

    #[inline]
    pub fn has(self, rule: Rule) -> bool {
        self.0 >> rule as u8 & 1 != 0
    }

    pub fn has_any(self, family: Family) -> bool {
        self.1 >> family as u8 & 1 != 0
    }
}
