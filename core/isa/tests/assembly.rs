use fastrand::Rng;
use wavelens_isa::{BlockId, Convention, Printer, Program, Target, Value, read_assembly};

/// The name less its extension, and the text.
fn files(folder: &str) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(format!("tests/{folder}")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), std::fs::read_to_string(path).unwrap()))
        .collect();
    files.sort();
    files
}

fn formatted(text: &str, target: &Target) -> Result<String, String> {
    let program = Program::read(text, target, None);
    program.errors.first().map_or_else(|| Ok(program.format().trim().into()), |error| Err(error.to_string()))
}

fn gfx900() -> Target {
    Target::named("gfx900").unwrap()
}

#[test]
fn instructions_print_as_llvm_mc_prints_them() {
    for (cpu, text) in files("canonical") {
        let target = Target::named(&cpu).unwrap();
        for line in text.lines().skip(1) {
            let (mnemonic, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
            let respelled = mnemonic.trim_end_matches("_e32").to_uppercase() + &rest.replace(", ", ",");
            assert_eq!(formatted(&respelled, &target).as_deref(), Ok(line), "{cpu}");
        }
    }
}

#[test]
fn every_style_of_listing_gives_the_same_loop() {
    for (style, text) in files("listings") {
        let assembly = read_assembly(&text, &gfx900(), None);
        assert_eq!((&assembly.errors[..], assembly.functions.len()), (&[][..], 1), "{style}");
        let function = &assembly.functions[0].function;
        let (body, printer) = (&function.blocks[1].items, Printer::new(&assembly.target, function));
        assert_eq!(printer.text(&body[0].inst), "v_add_f32_e32 v1, v0, v1", "{style}");
        assert_eq!(
            (function.items().count(), body[2].inst.operands[0].value),
            (5, Value::Block(BlockId(1))),
            "{style}"
        );
    }
}

#[test]
fn a_branch_to_the_end_stays_in_its_function() {
    let text = "a:\n s_branch .Lend\n.Lend:\n.Lfunc_end0:\nb:\n s_setpc_b64 s[30:31]\n";
    let functions = read_assembly(text, &gfx900(), None).functions;
    assert_eq!(functions.iter().map(|listed| listed.function.blocks.len()).collect::<Vec<_>>(), [2, 1]);
    assert_eq!(functions[1].function.convention, Convention::Callable);
}

#[test]
fn faults_and_limits_are_named_at_their_place() {
    for (text, expected) in [
        ("s_nop 0\n  v_frobnicate v0", "2:3: error: 'v_frobnicate' is not an instruction"),
        ("ds_load_b32 v0, v1", "gfx900 has no ds_load_b32; it has ds_read_b32"),
        ("v_mov_b32 v256, 0", "1:11:"),
        (".macro again\nagain\n.endm\nagain", "64"),
        (".rept 99999999999\ns_nop 0\n.endr", "1:7: error: the count must be"),
        (".include \"other.s\"", "1:1:"),
    ] {
        let message = formatted(text, &gfx900()).unwrap_err();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

/// `SEEDS=200000 cargo test` tries more.
#[test]
fn damaged_lines_are_refused_or_print_stably() {
    let pieces = [
        "[",
        "]",
        ":",
        ",",
        "-",
        "|",
        "(",
        ")",
        "0x",
        "99999999999",
        "v",
        "s",
        " ",
        "\\",
        "é",
        "\"",
        ".",
        "1e9",
        "<<",
        "/0",
        "\n",
    ];
    let mut sources = files("canonical");
    sources.extend(files("listings").into_iter().map(|(_, text)| ("gfx900".into(), text.replace('\n', "\r"))));
    for seed in 0..std::env::var("SEEDS").map_or(20_000, |count| count.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let (cpu, lines) = random.choice(&sources).unwrap();
        let start = lines[..lines.floor_char_boundary(random.usize(..lines.len()))]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let (target, mut text) =
            (Target::named(cpu).unwrap(), lines[start..].lines().next().unwrap().replace('\r', "\n"));
        for _ in 0..random.u8(1..3) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            text.replace_range(at..text.floor_char_boundary(at + random.usize(0..3)), random.choice(pieces).unwrap());
        }
        if read_assembly(&text, &target, None).errors.is_empty() && !text.contains('\n') {
            let once = formatted(&text, &target).unwrap();
            assert_eq!(formatted(&once, &target).as_ref(), Ok(&once), "seed {seed} on {cpu}: {text}");
        }
    }
}
