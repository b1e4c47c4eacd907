//! The flags of `llvm-spirv`, as the command line and a RUN line give them.

use wavelens_isa::{Feature, Target};
use wavelens_spirv::{Device, Error, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Binary,
    Text,
    Ir,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translator {
    pub input: String,
    pub output: String,
    form: Form,
    target: Option<Target>,
}

/// These change nothing in what is read or written here.
const IGNORED: [&str; 5] =
    ["spirv-allow-unknown-intrinsics", "spirv-target-env", "spirv-ext", "spirv-max-version", "spirv-text"];

impl Translator {
    /// Without `-o`, the result goes to standard output.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let (mut input, mut output, mut form, mut target) = (None, "-", None, None);
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-');
            let (name, given) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value = || given.or_else(|| words.next()).ok_or_else(|| format!("-{name} needs a value"));
            match name {
                _ if flag.is_empty() || flag == word => {
                    if let Some(first) = input.replace(word) {
                        return Err(format!("'{first}' and '{word}' are two inputs; llvm-spirv takes one"));
                    }
                }
                "to-binary" => form = Some(Form::Binary),
                "to-text" => form = Some(Form::Text),
                "r" => form = Some(Form::Ir),
                "o" => output = value()?,
                "spirv-amdgcn-offload-arch" => {
                    target = Some(Target::named(value()?).map_err(|error| error.to_string())?)
                }
                _ if IGNORED.contains(&name) => {}
                _ => return Err(format!("-{name} is not a flag of llvm-spirv that wavelens has")),
            }
        }
        let form = form.ok_or("give -r, -to-binary or -to-text; wavelens does not make SPIR-V of LLVM IR")?;
        Ok(Self { input: input.unwrap_or("-").into(), output: output.into(), form, target })
    }

    /// The input may be in either form.
    pub fn run(&self, bytes: &[u8]) -> Result<Vec<u8>, Error> {
        let module = Module::read(bytes)?;
        Ok(match self.form {
            Form::Binary => module.to_binary(),
            Form::Text => module.to_text().into(),
            Form::Ir => to_ir(&module, self.target.as_ref())?.into(),
        })
    }
}

pub(crate) fn to_ir(module: &Module, target: Option<&Target>) -> Result<String, Error> {
    let has = |name: &str| Feature::named(name).zip(target).is_some_and(|(feature, target)| target.has(feature));
    module.to_ir(target.map(|target| Device { name: target.name(), has: &has }).as_ref())
}
