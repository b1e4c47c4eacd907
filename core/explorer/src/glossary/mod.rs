//! What an instruction does and what its packed operands mean, from three tables of plain text.

use crate::align::operation;
use wavelens_isa::{Class, Op};
use wavelens_protocol::listing::Term;

const OPERATIONS: &str = include_str!("operations.txt");
const WORDS: &str = include_str!("words.txt");
const OPERANDS: &str = include_str!("operands.txt");

fn entries(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = table.lines().filter(|row| !row.starts_with('#')).filter_map(|row| row.split_once(": "));
    rows.flat_map(|(names, meaning)| names.split(' ').map(move |name| (name, meaning)))
}

fn purpose(op: Op) -> Option<&'static str> {
    let whole = op.name();
    let stem = whole.split_once('_').map_or(whole, |(_, stem)| stem);
    let stem = stem.strip_prefix("pk_").or(stem.strip_prefix("s_")).unwrap_or(stem);
    let starts =
        |text: &str, name: &str| text.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'));
    let reach = |name: &str| {
        [whole, stem].iter().find(|text| starts(text, name)).map(|text| whole.len() - text.len() + name.len())
    };
    let found = entries(OPERATIONS).filter_map(|(name, meaning)| Some(((reach(name)?, name.len()), meaning)));
    found.max_by_key(|(reach, _)| *reach).map(|(_, meaning)| meaning)
}

fn unit(op: Op) -> Option<&'static str> {
    let units = [
        (Class::TRANS, "The transcendental unit, for each lane"),
        (Class::MFMA | Class::WMMA, "The matrix unit"),
        (Class::VALU, "The vector ALU, for each lane"),
        (Class::SMEM, "Scalar memory, once for the wave"),
        (Class::VMEM, "Vector memory, for each lane"),
        (Class::DS | Class::LDSDIR, "LDS, the work-group's shared memory"),
    ];
    let is_arithmetic = op.is(Class::SALU) && op.format() != wavelens_isa::Format::Sopp && !op.is(Class::WAIT);
    let found = units.into_iter().find(|(class, _)| op.is(*class)).map(|(_, unit)| unit);
    found.or(is_arithmetic.then_some("The scalar ALU, once for the wave"))
}

fn mnemonic(spelling: &str) -> Option<Term> {
    let op = operation(&spelling.replace("v_dual_", "v_"))?;
    let mut meaning = purpose(op)?.to_owned();
    let words = || op.name().split('_').chain(spelling.rsplit('_').take(1));
    for (_, detail) in entries(WORDS).filter(|(word, _)| words().any(|part| part == *word)) {
        meaning.extend(["; ", detail]);
    }
    meaning.push('.');
    meaning.extend(unit(op).into_iter().flat_map(|unit| [" ", unit, "."]));
    Some(Term::new(spelling, meaning))
}

fn operand(word: &str) -> Option<Term> {
    let (head, argument) = word.trim_end_matches(')').split_once(['(', ':']).unwrap_or((word, ""));
    let fill = |(name, meaning): (&str, &str)| match name.strip_suffix('#') {
        Some(stem) => {
            let number = head.strip_prefix(stem).or(argument.strip_prefix(stem))?;
            number.parse::<u8>().is_ok().then(|| meaning.replace("{}", number))
        }
        None => (name == head || name == argument).then(|| meaning.replace("{}", argument)),
    };
    entries(OPERANDS).find_map(fill).map(|meaning| Term::new(word, meaning + "."))
}

/// `text` is an instruction as the printer writes it.
pub(crate) fn describe(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for half in text.split(';').next().unwrap_or_default().split(" :: ") {
        let mut words = half.split([' ', ',']).filter(|word| !word.is_empty());
        for term in words.next().and_then(mnemonic).into_iter().chain(words.filter_map(operand)) {
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
    }
    if text.contains(" :: ") {
        terms.push(Term::new("::", "The two instructions issue together, as one VOPD pair."));
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_has_a_purpose() {
        let real = Op::all().filter(|op| op.format() != wavelens_isa::Format::Pseudo);
        assert_eq!(real.filter(|&op| purpose(op).is_none()).map(Op::name).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn packed_operands_are_decoded() {
        let meanings = |text| describe(text).into_iter().map(|term| term.meaning).collect::<Vec<_>>().join(" ");
        assert!(meanings("s_waitcnt vmcnt(2)").contains("At most 2 vector memory"));
        assert!(meanings("s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1)").contains("is 3 back. The second"));
        assert!(meanings("exp mrt1 v0, off, off, off done").contains("render target 1"));
        assert!(meanings("v_exp_f32_e32 v0, v1").starts_with("2 to the power"));
        assert!(meanings("v_dual_mul_f32 v0, v1, v2 :: v_dual_mov_b32 v3, 0").contains("Copies a value"));
    }
}
