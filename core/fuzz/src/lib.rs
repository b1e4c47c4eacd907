//! What the fuzz targets do with their bytes. Each panics on a fault. `docs/architecture.md` says how to run them.

mod mutate;

pub use mutate::mutate;

use wavelens_explorer::codegen::{Compiler, Options};
use wavelens_explorer::ir::{parse, verify, verify_function};
use wavelens_explorer::isa::{PROCESSORS, Target, read_assembly};
use wavelens_explorer::protocol::link;
use wavelens_explorer::protocol::state::{Job, Language};
use wavelens_explorer::{Explorer, godbolt, hazard};
use wavelens_lit::filecheck;
use wavelens_prepare::{Context, ModuleLds, prepare};
use wavelens_spirv::Module;

/// The first byte picks the processor. What `fix` mends must pass `check`.
pub fn assembly(bytes: &[u8]) {
    let Some((&chip, text)) = bytes.split_first() else { return };
    let (target, text) =
        (Target::new(&PROCESSORS[usize::from(chip) % PROCESSORS.len()]), String::from_utf8_lossy(text));
    let mut assembly = read_assembly(&text, &target, None);
    hazard::check(&text, &mut assembly);
    let (fixed, unfixed) = hazard::fix(&text, &mut assembly, chip >= 128);
    if assembly.errors.is_empty() && unfixed.is_empty() {
        let mut again = read_assembly(&fixed, &target, None);
        assert!(again.errors.is_empty() && hazard::check(&fixed, &mut again).errors() == 0, "{fixed}");
    }
}

/// The text is both the check file and the input.
pub fn filecheck(bytes: &[u8]) {
    let (text, options) =
        (String::from_utf8_lossy(bytes), filecheck::Options::parse(&["checks".into()]).unwrap_or_default());
    if let Ok(checks) = filecheck::check(&text, &text, &options) {
        assert!(checks.iter().all(|check| check.line as usize <= text.lines().count()));
    }
}

/// A module must come back from its text form as it was, and is then translated and compiled.
pub fn spirv(bytes: &[u8]) {
    if let Ok(module) = Module::read(bytes) {
        assert_eq!(Module::from_text(&module.to_text()).map(|again| again.to_binary()), Ok(module.to_binary()));
        let job = Job::new(&module.to_text(), "gfx1100", "gfx1100");
        Explorer::default().compare(&Job { language: Some(Language::Spirv), ..job });
    }
}

/// A link that opens must open the same after it is shared again. The text is also tried as a draft.
pub fn link(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = godbolt::import(&text);
    for state in link::decode(&text).into_iter().chain(link::from_text(&text)) {
        assert_eq!(link::encode(&state).and_then(|shared| link::decode(&shared)), Ok(state));
    }
}

/// Valid IR must stay valid through every pass before selection, and then give code or an error that is not an internal
/// one. The length picks the processor and the options.
pub fn ir(bytes: &[u8]) {
    let Some(module) = parse(&String::from_utf8_lossy(bytes)).ok().filter(|module| verify(module).is_ok()) else {
        return;
    };
    let target = &Target::new(&PROCESSORS[bytes.len() % PROCESSORS.len()]);
    let context = Context { module: &module, lds: &ModuleLds::new(&module), target, options: Default::default() };
    for function in module.definitions() {
        let _ = prepare(context, function, &mut |pass, function| {
            assert_eq!(verify_function(&module, function), Ok(()), "after {pass}")
        });
    }
    let options = Options {
        opt_level: if bytes.len().is_multiple_of(11) { 0 } else { 2 },
        global_isel: bytes.len().is_multiple_of(7),
        ..Options::default()
    };
    let compiler = Compiler::new(&module, *target, options);
    let compiled = compiler.compile();
    for error in compiled.iter().filter_map(|function| function.code.as_ref().err()) {
        assert!(!error.message.starts_with("internal error"), "{}", error.message);
    }
    compiler.listing(&compiled, true);
}
