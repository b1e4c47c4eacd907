//! Turns `opcodes/*.txt` into the `op::*` constants and their tables. `opcodes/README.md` describes the rows.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::{env, fs, path::Path};

const FILES: [&str; 5] = ["pseudo", "scalar", "vector", "compare", "memory"];
const SETS: [&str; 18] = [
    "600", "700", "803", "900", "904", "906", "908", "90a", "942", "950", "1010", "1011", "1013", "1030", "1100",
    "1150", "1170", "1200",
];

/// A list without repeats, which hands out indices.
#[derive(Default)]
struct Pool(Vec<String>, BTreeMap<String, usize>);

impl Pool {
    fn add(&mut self, text: String) -> usize {
        *self.1.entry(text.clone()).or_insert_with(|| {
            self.0.push(text);
            self.0.len() - 1
        })
    }
}

/// A run of chips with the same encodings and names.
struct Form<'a> {
    sets: u32,
    encodings: u8,
    mnemonic: &'a str,
    aliases: Vec<&'a str>,
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn flags<'a>(kind: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names = names.into_iter().map(|name| format!(".union({kind}::{})", name.to_uppercase()));
    format!("{kind}::empty(){}", names.collect::<String>())
}

fn operand(word: &str) -> String {
    let bare = word.trim_end_matches(['~', '-', '?']);
    let (rest, ty) = bare.split_once('.').unwrap_or((bare, "i32"));
    let (role, shape) = rest.split_once(':').unwrap_or((rest, if rest.starts_with("mask") { "s" } else { "c" }));
    let width = shape.trim_start_matches(char::is_alphabetic).parse().unwrap_or(0);
    let accepts = shape.chars().chain(word[bare.len()..].chars()).filter_map(|letter| match letter {
        's' => Some("sgpr"),
        'v' => Some("vgpr"),
        'a' => Some("agpr"),
        'c' => Some("constant"),
        '-' => Some("off"),
        '?' => Some("absent"),
        '~' => Some("float_modifiers"),
        _ => None,
    });
    let role = match role {
        "maskout" => "MaskOut".into(),
        "maskin" => "MaskIn".into(),
        "offset" => "ScalarOffset".into(),
        "hex" => "Hex16".into(),
        "gpridx" => "GprIndexMode".into(),
        "target" => "ExportTarget".into(),
        "slot" => "InterpSlot".into(),
        other => capitalised(other),
    };
    let ty = ty.strip_prefix("v2").map_or_else(|| capitalised(ty), |element| format!("V2{}", capitalised(element)));
    let accepts = flags("Accepts", accepts);
    format!("OperandSpec {{ role: Role::{role}, accepts: {accepts}, ty: Type::{ty}, width: {width} }}")
}

fn info(format: &str, operands: &str, classes: &str) -> String {
    let unit = match format {
        "pseudo" => None,
        "smem" | "ds" | "export" | "ldsdir" => Some(format),
        _ if format.starts_with("sop") => Some("salu"),
        _ if format.starts_with('v') => Some("valu"),
        _ => Some("vmem"),
    };
    let words = || classes.split_whitespace();
    let class = flags("Class", words().filter(|word| !word.contains('=') && *word != "commutes").chain(unit));
    let [reads, writes] = ["reads=", "writes="]
        .map(|key| flags("Implicit", words().filter_map(|word| word.strip_prefix(key)).flat_map(|l| l.split(','))));
    let format = capitalised(format);
    format!(
        "OpInfo {{ format: Format::{format}, class: {class}, operands: {operands}, reads: {reads}, writes: {writes} }}"
    )
}

fn form<'a>(name: &'a str, text: &'a str) -> Form<'a> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (first, last) = words[0].split_once('-').unwrap_or((words[0], words[0]));
    let [first, last] = [first, last].map(|set| SETS.iter().position(|known| *known == set).expect(name));
    let encodings = words[1].split(',').map(|encoding| match encoding {
        "plain" | "e32" => 1,
        "vop3" | "e64" => 2,
        "dpp" => 4,
        "e64_dpp" => 8,
        "sdwa" => 16,
        "dual" => 32,
        _ => panic!("{name}: unknown encoding {encoding}"),
    });
    Form {
        sets: (first..=last).map(|set| 1 << set).sum(),
        encodings: encodings.sum(),
        mnemonic: words.iter().find_map(|word| word.strip_prefix('=')).unwrap_or(name),
        aliases: words.iter().filter_map(|word| word.strip_prefix('~')).collect(),
    }
}

fn main() {
    println!("cargo::rerun-if-changed=opcodes");
    let text = FILES.map(|file| fs::read_to_string(format!("opcodes/{file}.txt")).expect(file)).concat();
    let mut rows = BTreeMap::new();
    for line in text.lines() {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let (name, format) = cells[0].split_once(' ').expect(line);
        let forms: Vec<Form> = cells[3].split(';').map(|text| form(name, text)).collect();
        assert!(rows.insert(name, (format, cells[1], cells[2], forms)).is_none(), "{name} has two rows");
    }
    let names: Vec<&str> = rows.keys().copied().collect();

    // Each spelling, with the chips on which it names an operation.
    let mut spellings: BTreeMap<(&str, usize), u32> = BTreeMap::new();
    for (op, (name, (.., forms))) in rows.iter().enumerate() {
        spellings.entry((name, op)).or_default();
        for form in forms {
            for spelling in form.aliases.iter().chain([&form.mnemonic]) {
                *spellings.entry((spelling, op)).or_default() |= form.sets;
            }
        }
    }
    let mut letters = String::new();
    let mut places = BTreeMap::new();
    for word in spellings.keys().map(|key| key.0).collect::<BTreeSet<_>>() {
        places.insert(word, format!("Name({})", letters.len() << 8 | word.len()));
        letters += word;
    }

    let (mut constants, mut entries, mut all_forms) = (String::new(), String::new(), Vec::new());
    let mut info_of = Vec::new();
    let (mut specs, mut signatures, mut infos) = (Pool::default(), Pool::default(), Pool::default());
    for (op, (name, (format, operands, classes, forms))) in rows.iter().enumerate() {
        writeln!(constants, "pub const {}: Op = Op({op});", name.to_uppercase()).unwrap();
        let operands: String = operands.split_whitespace().map(|w| format!("O{},", specs.add(operand(w)))).collect();
        info_of.push(infos.add(info(format, &format!("S{}", signatures.add(operands)), classes)));
        let twin = classes.split_whitespace().find_map(|word| match word {
            "commutes" => Some(op),
            _ => word.strip_prefix("swap=").map(|twin| names.binary_search(&twin).expect(name)),
        });
        let (twin, first, count, place) = (twin.unwrap_or(0xffff), all_forms.len(), forms.len(), &places[name]);
        writeln!(entries, "Entry {{ name: {place}, twin: {twin}, forms: {first}, form_count: {count} }},").unwrap();
        all_forms.extend(forms.iter().map(|form| {
            let packed = form.sets << 8 | u32::from(form.encodings);
            format!("Form {{ sets_and_encodings: {packed}, mnemonic: {} }},\n", places[form.mnemonic])
        }));
    }

    let mut table = format!("static LETTERS: &str = {letters:?};\n");
    for (index, spec) in specs.0.iter().enumerate() {
        writeln!(table, "const O{index}: OperandSpec = {spec};").unwrap();
    }
    for (index, signature) in signatures.0.iter().enumerate() {
        writeln!(table, "const S{index}: &[OperandSpec] = &[{signature}];").unwrap();
    }
    let spellings: Vec<String> = spellings
        .iter()
        .map(|((word, op), sets)| format!("Spelling {{ name: {}, op: Op({op}), sets: {sets} }},\n", places[word]))
        .collect();
    info_of.resize(info_of.len().next_power_of_two(), 0);
    infos.0.resize(infos.0.len().next_power_of_two(), infos.0[0].clone());
    writeln!(table, "static INFO_OF: [u16; {}] = {info_of:?};", info_of.len()).unwrap();
    writeln!(table, "static INFOS: [OpInfo; {}] = [{}];", infos.0.len(), infos.0.join(",\n")).unwrap();
    writeln!(table, "const OP_COUNT: usize = {};\nstatic ENTRIES: [Entry; OP_COUNT] = [{entries}];", rows.len())
        .unwrap();
    writeln!(table, "static FORMS: [Form; {}] = [{}];", all_forms.len(), all_forms.concat()).unwrap();
    writeln!(table, "static SPELLINGS: [Spelling; {}] = [{}];", spellings.len(), spellings.concat()).unwrap();

    let folder = env::var("OUT_DIR").unwrap();
    fs::write(Path::new(&folder).join("constants.rs"), constants).unwrap();
    fs::write(Path::new(&folder).join("table.rs"), table).unwrap();
}
