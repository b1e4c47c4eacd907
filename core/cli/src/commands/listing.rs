//! The arguments and the reading that the commands on assembly share.

use crate::io::{self, Input};
use crate::outcome::Failure;
use std::path::{Path, PathBuf};
use wavelens_explorer::isa::{Assembly, Feature, ReadError, Target, read_assembly, target_named_in};
use wavelens_explorer::{language, protocol::state::Language};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The processor, such as gfx1100 or gfx90a:xnack- [default: the listing's .amdgcn_target]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    /// Features to switch, such as -xnack
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    mattr: Option<String>,
    /// Take waves to have 64 lanes, even where the listing does not show it
    #[arg(long)]
    wave64: bool,
    /// A folder in which to look for .include files, after the listing's own
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// Assembly, or `-` for standard input
    file: PathBuf,
}

impl Args {
    pub fn open(&self) -> Result<(Input, Target), Failure> {
        let input = Input::read(&self.file)?;
        let mut target = match &self.mcpu {
            Some(name) => Target::named(name).map_err(Failure::new)?,
            None => target_named_in(&input.text)
                .ok_or_else(|| format!("{} has no .amdgcn_target that names a processor; give --mcpu", input.name))?,
        };
        target.apply_attributes(self.mattr.as_deref().unwrap_or_default()).map_err(Failure::new)?;
        if self.wave64 {
            target.set(Feature::Wave64, true);
        }
        Ok((input, target))
    }

    /// The input, and the functions in it.
    pub fn read(&self) -> Result<(Input, Assembly), Failure> {
        let (input, target) = self.open()?;
        let assembly = read_assembly(&input.text, &target, Some(&|name| self.include(name)));
        if !assembly.errors.is_empty() {
            input.refuse_if_mistaken()?;
        }
        if !assembly.errors.is_empty() && language::detect(&input.text) != Language::Assembly {
            return Err(Failure::new(format!(
                "{} is not assembly; `wavelens llc` makes assembly of LLVM IR",
                input.name
            )));
        }
        if assembly.functions.is_empty() && assembly.errors.is_empty() {
            return Err(Failure::new(format!("{} has no instructions", input.name)));
        }
        Ok((input, assembly))
    }

    /// The text of an included file.
    pub fn include(&self, name: &str) -> Result<String, String> {
        let folders = self.file.parent().into_iter().chain(self.include.iter().map(PathBuf::as_path));
        let path = folders.chain([Path::new(".")]).map(|folder| folder.join(name)).find(|path| path.is_file());
        let path = path.ok_or_else(|| format!("can't find '{name}'; name its folder with -I"))?;
        Input::read(&path).map(|input| input.text).map_err(|_| format!("can't read {} as text", path.display()))
    }
}

pub fn report_unread(input: &Input, errors: &[ReadError]) -> Result<(), Failure> {
    if !errors.is_empty() {
        input.refuse_if_mistaken()?;
    }
    io::eprint(&errors.iter().map(|error| format!("{}:{error}\n", input.name)).collect::<String>());
    Ok(())
}
