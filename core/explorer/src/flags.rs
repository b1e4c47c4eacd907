//! The flags of `llc`, as the command line, a RUN line and a column of the page all give them.

use wavelens_codegen::{Compat, Options};
use wavelens_ir::Module;
use wavelens_isa::{Os, Target, TargetError, Triple};
use wavelens_protocol::state::Column;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub options: Options,
    pub triple: Option<Triple>,
    pub cpu: Option<String>,
    /// Every `-mattr`, joined by commas.
    pub attributes: String,
    pub input: Option<String>,
    pub output: Option<String>,
    pub explain: bool,
    pub print_after_all: bool,
}

const WITH_VALUE: [&str; 9] =
    ["mtriple", "march", "mcpu", "mattr", "o", "O", "compat", "filetype", "global-isel-abort"];

fn switch(name: &str, value: Option<&str>) -> Result<bool, String> {
    match value {
        None | Some("1" | "true" | "True" | "TRUE") => Ok(true),
        Some("0" | "false" | "False" | "FALSE") => Ok(false),
        Some(other) => Err(format!("-{name} takes 0 or 1, not '{other}'")),
    }
}

impl Flags {
    /// A flag has one dash or two, and its value follows `=` or a space.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let (mut flags, mut words) = (Self::default(), words.into_iter());
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-');
            if flag.is_empty() || flag == word {
                if let Some(first) = flags.input.replace(word.into()) {
                    return Err(format!("'{first}' and '{word}' are two inputs; llc takes one"));
                }
                continue;
            }
            let (name, value) = match flag.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None if flag.len() == 2 && flag.starts_with('O') => ("O", Some(&flag[1..])),
                None if WITH_VALUE.contains(&flag) => {
                    (flag, Some(words.next().ok_or(format!("-{flag} needs a value"))?))
                }
                None => (flag, None),
            };
            flags.set(name, value)?;
        }
        Ok(flags)
    }

    pub fn of_column(column: &Column) -> Result<Self, String> {
        Ok(Self { cpu: Some(column.cpu.clone()), ..Self::parse(column.flags.split_whitespace())? })
    }

    fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), String> {
        let (options, text) = (&mut self.options, value.unwrap_or_default());
        match name {
            "mtriple" => {
                self.triple = Some(Triple::parse(text).map_err(|error| error.to_string())?);
                if text.starts_with("amdgpu") {
                    options.compat |= Compat::EXPORT_COMMA;
                }
            }
            "march" if matches!(text, "amdgcn" | "amdgpu") => {}
            "march" => return Err(format!("-march={text} is not supported; this back end is for amdgcn")),
            "mcpu" => self.cpu = Some(text.into()),
            "mattr" => self.attributes.extend([text, ","]),
            "o" => self.output = Some(text.into()),
            "O" => options.opt_level = text.parse().ok().filter(|level| *level <= 3).ok_or("-O takes 0, 1, 2 or 3")?,
            "compat" => {
                for switch in text.split(',') {
                    let known = || Compat::NAMES.map(|(name, _)| name).join(", ");
                    options.compat |= Compat::named(switch)
                        .ok_or_else(|| format!("--compat has no '{switch}'; it has {}", known()))?;
                }
            }
            "filetype" if text == "asm" => {}
            "filetype" => return Err("only -filetype=asm is supported; llvm-mc makes an object of the listing".into()),
            // There is no falling back to the other selector, so there is nothing to choose.
            "global-isel-abort" => {}
            "global-isel" => options.global_isel = switch(name, value)?,
            "new-reg-bank-select" => options.new_reg_bank_select = switch(name, value)?,
            "amdgpu-enable-vopd" => options.vopd = switch(name, value)?,
            "amdgpu-enable-delay-alu" => options.delay_alu = switch(name, value)?,
            "verify-machineinstrs" => options.verify = switch(name, value)?,
            "print-after-all" => self.print_after_all = switch(name, value)?,
            "explain" => self.explain = switch(name, value)?,
            _ => return Err(format!("-{name} is not a flag that wavelens has")),
        }
        Ok(())
    }

    /// What the flags leave open comes from the module. Each unknown feature is passed over with a warning, as in llc.
    pub fn target(&self, module: Option<&Module>) -> Result<(Target, Vec<String>), String> {
        let message = |error: TargetError| error.to_string();
        let stated = module.and_then(|module| module.triple.as_deref()).filter(|triple| !triple.is_empty());
        let triple = match (self.triple, stated) {
            (Some(triple), _) => triple,
            (None, Some(text)) => Triple::parse(text).map_err(|error| format!("{error} with -mtriple"))?,
            (None, None) => Triple::default(),
        };
        let oldest = if triple.os == Os::AmdHsa { "gfx700" } else { "gfx600" };
        let named = self.cpu.as_deref().or(triple.processor.map(|processor| processor.name));
        let cpu = named.or_else(|| module.and_then(declared_cpu)).unwrap_or(oldest);
        let mut target = Target::named(cpu).map_err(message)?.with_os(triple.os);
        let mut warnings = Vec::new();
        for attribute in self.attributes.split(',') {
            match target.apply_attributes(attribute) {
                Err(unknown @ TargetError::UnknownFeature(_)) => warnings.push(format!("{unknown}, and is ignored")),
                other => other.map_err(message)?,
            }
        }
        Ok((target, warnings))
    }
}

/// The processor that the module's functions were made for.
pub(crate) fn declared_cpu(module: &Module) -> Option<&str> {
    module.definitions().find_map(|function| function.attributes.text("target-cpu"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use wavelens_isa::Feature;

    fn parse(line: &str) -> Result<Flags, String> {
        Flags::parse(line.split(' '))
    }

    #[test]
    fn llcs_spellings_are_equal() {
        let flags = parse("-mcpu=gfx1100 -O1 -global-isel -o=out.s -amdgpu-enable-vopd=0 -").unwrap();
        assert_eq!(
            parse("- --mcpu gfx1100 -O=1 --global-isel=true -o out.s --amdgpu-enable-vopd=false"),
            Ok(flags.clone())
        );
        assert_eq!((flags.options.opt_level, flags.options.global_isel, flags.options.vopd), (1, true, false));
    }

    #[test]
    fn a_triple_may_name_the_processor() {
        let flags = parse("-mtriple=amdgpu11.50-amd-amdpal -mattr=+nonsense -mattr=+wavefrontsize64").unwrap();
        let (target, warnings) = flags.target(None).unwrap();
        assert_eq!((target.name(), target.os, target.has(Feature::Wave64)), ("gfx1150", Os::AmdPal, true));
        assert!(flags.options.compat.contains(Compat::EXPORT_COMMA) && warnings[0].contains("nonsense"));
    }

    #[test]
    fn a_wrong_flag_is_named() {
        for (line, named) in [("-frobnicate", "-frobnicate"), ("-mcpu", "-mcpu"), ("-O7", "-O"), ("a.ll b.ll", "b.ll")]
        {
            assert!(parse(line).unwrap_err().contains(named), "{line}");
        }
    }
}
