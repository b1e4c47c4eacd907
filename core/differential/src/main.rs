use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;
use wavelens_differential::{RandomProgram, Reference, Setup, Verdict, compare_functions, compare_kernel, reduce};

/// Runs our code and llc's on the same inputs: for the functions of some files, or else for random kernels
#[derive(Parser)]
struct Args {
    /// The processors to compile for; random kernels take them in turn
    #[arg(long, value_delimiter = ',', default_value = "gfx1100,gfx1150,gfx803,gfx906,gfx942,gfx1030,gfx1201")]
    mcpu: Vec<String>,
    /// Another flag; those that choose a level or a selector go to wavelens alone
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    /// The llc to compare with, or `none` for our own code at -O0
    #[arg(long, default_value = "llc-22")]
    llc: String,
    /// The seed of the first random kernel
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// The number of random kernels
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// A folder in which to save each failing random kernel, reduced
    #[arg(long)]
    save: Option<PathBuf>,
    /// Only print the first random kernel
    #[arg(long)]
    print: bool,
    /// Also say why a comparison was undecided
    #[arg(short)]
    verbose: bool,
    /// IR files. The comments `; triple: ...` and `; targets: ...` in them are obeyed
    files: Vec<PathBuf>,
}

#[derive(Default)]
struct Tally([usize; 4]);

impl Args {
    fn setup(&self, triple: &str, cpu: &str) -> Setup {
        let flags = [format!("-mtriple={triple}"), format!("-mcpu={cpu}")]
            .into_iter()
            .chain(self.flag.iter().cloned())
            .collect();
        Setup {
            flags,
            reference: if self.llc == "none" {
                Reference::Unoptimized
            } else {
                Reference::Llc(self.llc.clone(), Vec::new())
            },
        }
    }

    fn count(&self, tally: &mut Tally, name: &str, verdict: &Verdict) {
        let (index, label, why) = match verdict {
            Verdict::Agrees => (0, "", ""),
            Verdict::Undecided(why) => (1, "undecided", &**why),
            Verdict::Refused(why) => (2, "refused", &**why),
            Verdict::Wrong(why) => (3, "WRONG", &**why),
        };
        tally.0[index] += 1;
        if index > usize::from(!self.verbose) {
            println!("{name}: {label}: {why}");
        }
    }
}

fn main() -> std::io::Result<ExitCode> {
    let (args, mut tally) = (Args::parse(), Tally::default());
    if args.print {
        print!("{}", RandomProgram::new(args.first).text());
        return Ok(ExitCode::SUCCESS);
    }
    for path in &args.files {
        let source = std::fs::read_to_string(path)?;
        let header =
            |name| source.lines().find_map(|line| line.strip_prefix("; ")?.strip_prefix(name)?.strip_prefix(": "));
        let triple = header("triple").unwrap_or(if source.contains("amdgcn-amd-amdhsa") {
            "amdgcn-amd-amdhsa"
        } else {
            "amdgcn"
        });
        for cpu in args.mcpu.iter().filter(|cpu| header("targets").is_none_or(|targets| targets.contains(*cpu))) {
            for (function, verdict) in compare_functions(&source, &args.setup(triple, cpu)) {
                args.count(&mut tally, &format!("{} {cpu} {function}", path.display()), &verdict);
            }
        }
    }
    for seed in (args.first..args.first + args.count).filter(|_| args.files.is_empty()) {
        let (program, cpu) = (RandomProgram::new(seed), &args.mcpu[seed as usize % args.mcpu.len()]);
        let setup = args.setup("amdgcn-amd-amdhsa", cpu);
        let verdict = compare_kernel(&program.text(), seed, &setup);
        args.count(&mut tally, &format!("seed {seed} {cpu}"), &verdict);
        if let (Some(folder), Verdict::Refused(_) | Verdict::Wrong(_)) = (&args.save, verdict) {
            let text = reduce(program, &setup).text();
            std::fs::write(
                folder.join(format!("{seed}.ll")),
                format!("; {}: {:?}\n{text}", setup.flags.join(" "), compare_kernel(&text, seed, &setup)),
            )?;
        }
    }
    let [agreeing, undecided, refused, wrong] = tally.0;
    println!("{agreeing} agree, {undecided} undecided, {refused} refused, {wrong} wrong");
    Ok(ExitCode::from(u8::from(refused + wrong > 0)))
}
