//! What the fuzz targets do with their bytes. Each panics on a fault.
//!
//! ```sh
//! cargo fuzz run --fuzz-dir core/fuzz --features libfuzzer --sanitizer none assembly
//! ```

use wavelens_ir::{parse, verify, verify_function};
use wavelens_isa::{PROCESSORS, Target, read_assembly};
use wavelens_lit::filecheck::{self, Options};
use wavelens_prepare::{Context, ModuleLds, prepare};
use wavelens_spirv::Module;

/// The first byte picks the processor. What `fix` mends must pass `check`.
pub fn assembly(bytes: &[u8]) {
    let Some((&chip, text)) = bytes.split_first() else { return };
    let (target, text) =
        (Target::new(&PROCESSORS[usize::from(chip) % PROCESSORS.len()]), String::from_utf8_lossy(text));
    let mut assembly = read_assembly(&text, &target, None);
    wavelens_hazard::check(&text, &mut assembly);
    let (fixed, unfixed) = wavelens_hazard::fix(&text, &mut assembly, chip >= 128);
    if assembly.errors.is_empty() && unfixed.is_empty() {
        let mut again = read_assembly(&fixed, &target, None);
        assert!(again.errors.is_empty() && wavelens_hazard::check(&fixed, &mut again).errors() == 0, "{fixed}");
    }
}

/// The text is both the check file and the input.
pub fn filecheck(bytes: &[u8]) {
    let (text, options) = (String::from_utf8_lossy(bytes), Options::parse(&["checks".into()]).unwrap_or_default());
    if let Ok(checks) = filecheck::check(&text, &text, &options) {
        assert!(checks.iter().all(|check| check.line as usize <= text.lines().count()));
    }
}

/// A module must come back from its text form as it was.
pub fn spirv(bytes: &[u8]) {
    if let Ok(module) = Module::read(bytes) {
        assert_eq!(Module::from_text(&module.to_text()).map(|again| again.to_binary()), Ok(module.to_binary()));
        let _ = module.validate();
    }
}

/// Valid IR must stay valid through every pass before selection. The length picks the processor.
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
}
