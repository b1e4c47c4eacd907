use super::{listing, llc};
use crate::io::{self, Input};
use crate::outcome::{Failure, Outcome, Verdict};
use std::path::PathBuf;
use wavelens_explorer::codegen::Compiler;
use wavelens_explorer::isa::{Assembly, Os, Target, read_assembly};
use wavelens_explorer::language;
use wavelens_explorer::protocol::state::Language;
use wavelens_explorer::sim::{self, Argument, Finding, Launch, LaunchError, Location, Program};

/// Run a kernel in the simulator, and report stale reads and accesses out of range
#[derive(clap::Args)]
#[command(after_help = "Example:
  wavelens run --mcpu=gfx1100 --kernel=scale --groups=2 --group-size=64 \\
      --arg=inout:data.bin --arg=f32:0.5 --arg=u32:100 scale.ll")]
pub struct Args {
    /// The kernel's name [default: the only kernel]
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The number of workgroups
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = dimensions)]
    groups: [u32; 3],
    /// The number of work-items in each
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "64", value_parser = dimensions)]
    group_size: [u32; 3],
    /// The next argument: in:PATH, inout:PATH (written back), or a number such as u32:100, i64:-1 or f32:0.5
    #[arg(long = "arg", value_name = "KIND:VALUE", value_parser = argument)]
    arguments: Vec<Given>,
    /// Bytes of LDS beyond those that the kernel declares
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    dynamic_lds: u32,
    /// Stop after this many instructions, counted over all waves
    #[arg(long, value_name = "COUNT", default_value_t = 20_000_000)]
    max_steps: u64,
    #[command(flatten)]
    listing: listing::Args,
}

#[derive(Clone)]
enum Given {
    File { path: PathBuf, is_written_back: bool },
    Number(Vec<u8>),
}

fn dimensions(text: &str) -> Result<[u32; 3], String> {
    match text.split(',').map(|size| size.parse().ok().filter(|&size| size > 0)).collect::<Option<Vec<u32>>>() {
        Some(sizes) if sizes.len() <= 3 => Ok(std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1))),
        _ => Err("expected one to three positive numbers, such as 8,8".into()),
    }
}

fn argument(text: &str) -> Result<Given, String> {
    let (kind, value) = text.split_once(':').unwrap_or((text, ""));
    let bytes = match kind {
        "in" | "inout" => return Ok(Given::File { path: value.into(), is_written_back: kind == "inout" }),
        "f32" => value.parse().ok().map(|number: f32| number.to_le_bytes().to_vec()),
        "f64" => value.parse().ok().map(|number: f64| number.to_le_bytes().to_vec()),
        "u8" | "u16" | "u32" | "u64" | "i8" | "i16" | "i32" | "i64" => {
            let bits: usize = kind[1..].parse().unwrap_or(64);
            let least = if kind.starts_with('i') { -(1 << (bits - 1)) } else { 0 };
            let number =
                value.strip_prefix("0x").map_or_else(|| value.parse(), |digits| i128::from_str_radix(digits, 16));
            number
                .ok()
                .filter(|number| (least..least + (1 << bits)).contains(number))
                .map(|number| number.to_le_bytes()[..bits / 8].to_vec())
        }
        _ => return Err("the kinds are in, inout, u8 to u64, i8 to i64, f32 and f64".into()),
    };
    bytes.map(Given::Number).ok_or_else(|| format!("'{value}' is not a number of type {kind}"))
}

fn only_kernel(assembly: &Assembly) -> Result<&str, Failure> {
    let directives = assembly.statements.iter().filter_map(|statement| statement.directive());
    match directives
        .filter(|directive| directive.0 == ".amdhsa_kernel")
        .map(|directive| directive.1)
        .collect::<Vec<_>>()[..]
    {
        [only] => Ok(only),
        [] => Err(Failure::new("there is no kernel with an .amdhsa_kernel descriptor")),
        ref several => Err(Failure::new(format!("choose one of {} with --kernel", several.join(", ")))),
    }
}

fn describe(input: &Input, assembly: &Assembly, finding: &Finding) -> String {
    let program = Program::of(assembly, finding.at.function as usize);
    let place =
        |at: Location| format!("{}:{}", input.name, program.item(at).map_or(0, |item| assembly.place_of(item).line));
    let mut text = format!("{}: {}\n", finding.kind.name(), finding.message);
    for (role, at) in [("at", Some(finding.at)), ("after", finding.cause)] {
        text.extend(at.map(|at| format!("  {role} {}: {}\n", place(at), program.text(at))));
    }
    text
}

/// The listing of some IR. Errors are printed.
fn compile(input: &Input, target: Target) -> Result<Option<String>, Failure> {
    let Some(module) = llc::read_module(input)? else { return Ok(None) };
    let (listing, errors) = Compiler::new(&module, target, Default::default()).assembly(false);
    Ok((!llc::Places::of(input).report(&errors)).then_some(listing))
}

pub fn run(args: Args) -> Outcome {
    let (mut input, mut target) = args.listing.open()?;
    if language::detect(&input.text) == Language::Ir {
        target = target.with_os(Os::AmdHsa);
        let Some(text) = compile(&input, target)? else { return Ok(Verdict::Finding) };
        input = Input { name: format!("{} (compiled)", input.name), text };
    }
    let assembly = read_assembly(&input.text, &target, Some(&|name| args.listing.include(name)));
    listing::report_unread(&input, &assembly.errors)?;
    if !assembly.errors.is_empty() {
        return Ok(Verdict::Finding);
    }
    let read = |given: &Given| match given {
        Given::File { path, .. } => io::read_bytes(path).map(Argument::Buffer),
        Given::Number(bytes) => Ok(Argument::Value(bytes.clone())),
    };
    let mut arguments = args.arguments.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let kernel = args.kernel.as_deref().map_or_else(|| only_kernel(&assembly), Ok)?;
    let launch = Launch {
        kernel,
        groups: args.groups,
        group_size: args.group_size,
        dynamic_lds_bytes: args.dynamic_lds,
        max_steps: args.max_steps,
    };
    match sim::launch(&assembly, &launch, &mut arguments) {
        Err(LaunchError::Refused(why)) => Err(Failure::new(format!("{}: {why}", input.name))),
        Err(LaunchError::Found(finding)) => io::print(describe(&input, &assembly, &finding)).map(|()| Verdict::Finding),
        Ok(steps) => {
            for pair in args.arguments.iter().zip(&arguments) {
                if let (Given::File { path, is_written_back: true }, Argument::Buffer(bytes)) = pair {
                    io::write(path, bytes)?;
                }
            }
            io::print(format!("{kernel} ran {steps} instructions with no finding\n")).map(|()| Verdict::Success)
        }
    }
}
