//! Prints each function after every pass that changes it, to set beside `llc -print-after-all`.
//!
//! Usage: `passes FILE TRIPLE CPU`

use std::error::Error;
use wavelens_ir::{parse, print_function, verify_function};
use wavelens_isa::{Target, Triple};
use wavelens_prepare::{Context, ModuleLds, Options, prepare};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, triple, cpu] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: passes FILE TRIPLE CPU".into());
    };
    let module = parse(&std::fs::read_to_string(file)?)?;
    let target = &Target::named(cpu)?.with_os(Triple::parse(triple)?.os);
    let context = Context { module: &module, lds: &ModuleLds::new(&module), target, options: Options::default() };
    for function in module.definitions() {
        let mut last = String::new();
        let prepared = prepare(context, function, &mut |pass, function| {
            let text = print_function(&module, function);
            if text != last {
                println!("; *** IR Dump After ({pass}) ***\n{text}");
                if let Err(error) = verify_function(&module, function) {
                    eprintln!("{}: invalid after {pass}: {error}", function.name);
                }
                last = text;
            }
        });
        if let Err(error) = prepared {
            eprintln!("{}: {}", function.name, error.message);
        }
    }
    Ok(())
}
