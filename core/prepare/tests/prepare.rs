use wavelens_ir::{Function, Module, Value, parse, verify, verify_function};
use wavelens_isa::{Os, Target};
use wavelens_prepare::{Context, ModuleLds, Options, prepare};

const CASES: &str = include_str!("cases.ll");

/// Checks the function after every pass.
fn prepare_all(module: &Module) -> Vec<Function> {
    let target = &Target::named("gfx1100").unwrap().with_os(Os::AmdHsa);
    let context = Context { module, lds: &ModuleLds::new(module), target, options: Options::default() };
    let check = &mut |pass, function: &Function| assert_eq!(verify_function(module, function), Ok(()), "after {pass}");
    module
        .definitions()
        .filter_map(|function| prepare(context, function, check).ok())
        .map(|done| done.function)
        .collect()
}

/// A line for each instruction, with values and blocks named by their positions.
fn shape(f: &Function) -> Vec<String> {
    let value = |value: &Value| match *value {
        Value::Inst(id) => format!("%{}", f.all_insts().position(|other| other == id).unwrap()),
        Value::Const(id) => format!("{:?}", f.constants[id].kind),
        other => format!("{other:?}"),
    };
    let line = |id| {
        let inst: &wavelens_ir::Inst = &f[id];
        let blocks = inst.blocks().iter().map(|&block| f.blocks().position(|other| other == block));
        let mut parts: Vec<_> = inst.operands().iter().map(value).collect();
        if inst.op == wavelens_ir::Opcode::Phi {
            parts = blocks.zip(parts).map(|entry| format!("{entry:?}")).collect();
            parts.sort();
        } else {
            parts.extend(blocks.map(|block| format!("{block:?}")));
        }
        format!("{:?} {:?} {parts:?}", inst.op, inst.intrinsic())
    };
    f.all_insts().map(line).collect()
}

#[test]
fn functions_come_out_as_from_llc() {
    let (ours, theirs) = (prepare_all(&parse(CASES).unwrap()), parse(include_str!("cases.gfx1100.ll")).unwrap());
    assert_eq!(ours.len(), theirs.definitions().count());
    for (ours, theirs) in ours.iter().zip(theirs.definitions()) {
        assert_eq!(shape(ours), shape(theirs), "{}", ours.name);
    }
}

/// Replaces, drops or repeats a few words or lines.
fn mutate(source: &str, random: &mut fastrand::Rng) -> String {
    let mut pieces: Vec<_> =
        source.split_inclusive(if random.u8(..4) == 0 { &['\n'][..] } else { &[' ', '\n'] }).collect();
    for _ in 0..random.usize(1..3) {
        let (place, other) = (random.usize(..pieces.len()), pieces[random.usize(..pieces.len())]);
        let alike: Vec<_> =
            pieces.iter().copied().filter(|piece| piece.bytes().next() == pieces[place].bytes().next()).collect();
        match random.u8(..8) {
            0 => _ = pieces.remove(place),
            1 => pieces.insert(place, other),
            2 => {
                pieces[place] =
                    ["0 ", "-1, ", "poison, ", "4294967296 ", "i1 ", "i128 ", "<2 x i8> "][random.usize(..7)]
            }
            _ => pieces[place] = alike[random.usize(..alike.len())],
        }
    }
    pieces.concat()
}

#[test]
fn mutated_ir_is_refused_or_stays_valid() {
    let functions = CASES.split_inclusive("\n}\n").chain([include_str!("../../ir/tests/syntax.ll")]);
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    let rounds = std::env::var("MUTATIONS").map_or(300, |count| count.parse().unwrap());
    for mutant in
        functions.flat_map(|source| std::iter::repeat_n(source, rounds)).map(|source| mutate(source, &mut random))
    {
        let work =
            || parse(&mutant).ok().filter(|module| verify(module).is_ok()).map(|module| prepare_all(&module).len());
        accepted += std::panic::catch_unwind(work).unwrap_or_else(|_| panic!("{mutant}")).unwrap_or(0);
    }
    assert!(accepted > rounds, "only {accepted} mutants reached the passes");
}
