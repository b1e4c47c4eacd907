//! Changes to a text that leave much of it readable, so that they reach the code behind a reader.

use fastrand::Rng;

const NUMBERS: [&str; 16] =
    ["0", "1", "-1", "2", "3", "5", "7", "16", "31", "32", "64", "255", "4096", "65536", "2147483647", "-2147483648"];
const TYPES: [&str; 22] = [
    "i1",
    "i3",
    "i8",
    "i16",
    "i24",
    "i32",
    "i48",
    "i64",
    "i65",
    "i128",
    "half",
    "bfloat",
    "float",
    "double",
    "<1 x i32>",
    "<3 x i8>",
    "<2 x i1>",
    "<3 x half>",
    "<2 x i16>",
    "<5 x float>",
    "<2 x i64>",
    "<33 x i32>",
];
const KINDRED: [&[&str]; 6] = [
    &["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem"],
    &["fadd", "fsub", "fmul", "fdiv", "frem"],
    &["amdgpu_ps", "amdgpu_cs", "amdgpu_vs", "amdgpu_kernel", "amdgpu_gfx", "fastcc", "amdgpu_cs_chain"],
    &["poison", "undef", "zeroinitializer", "null"],
    &["inreg", "signext", "zeroext", ""],
    &["(", "'", "!", "%", "é", "\n", "&", "\"", "\\", "{{", "[[", "\u{a0}"],
];

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || "_%@.".contains(c)
}

/// Words, and each other character by itself.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

fn kindred<'a>(word: &str, all: &[&'a str], random: &mut Rng) -> &'a str {
    let same_start: Vec<_> = all.iter().copied().filter(|other| other.chars().next() == word.chars().next()).collect();
    let choices: &[&str] = match KINDRED.iter().find(|group| group.contains(&word)) {
        Some(group) => group,
        None if TYPES.contains(&word) => &TYPES,
        None if word.starts_with(|c: char| c.is_ascii_digit()) => &NUMBERS,
        None if word.starts_with('%') && random.u8(..4) == 0 => KINDRED[3],
        None if word.starts_with('%') && random.u8(..4) == 0 => &NUMBERS,
        None => &same_start,
    };
    choices[random.usize(..choices.len())]
}

pub fn mutate(text: &str, random: &mut Rng) -> String {
    let is_by_lines = random.u8(..4) == 0;
    let mut parts = if is_by_lines { text.split_inclusive('\n').collect() } else { tokens(text) };
    let words: Vec<_> = (0..parts.len()).filter(|&at| is_by_lines || parts[at].starts_with(is_word)).collect();
    let (Some(&at), Some(&other)) = (random.choice(&words), random.choice(&words)) else { return text.into() };
    let old = parts[at];
    match random.u8(..if is_by_lines { 3 } else { 16 }) {
        0 => drop(parts.remove(at)),
        1 => parts.insert(other, old),
        2 => parts.swap(at, other),
        3 => parts[at] = KINDRED[5][random.usize(..KINDRED[5].len())],
        4..10 => parts[at] = kindred(old, &parts, random),
        // Changed everywhere, a type or an address space still agrees with itself.
        _ => {
            let old = (0..8).map(|_| parts[words[random.usize(..words.len())]]).find(|word| TYPES.contains(word));
            let old = old.unwrap_or(parts[at]);
            let new = kindred(old, &parts, random);
            parts.iter_mut().filter(|part| **part == old).for_each(|part| *part = new);
        }
    }
    parts.concat()
}
