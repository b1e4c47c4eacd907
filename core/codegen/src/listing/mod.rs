//! The assembly file for a module, in llc's layout.

/// Appends a line that starts with a tab.
macro_rules! directive {
    ($out:expr, $($format:tt)*) => {
        $crate::listing::line($out, format_args!($($format)*))
    };
}

mod config;
mod data;
mod descriptor;
mod function;
mod metadata;
mod pal;

use std::fmt::{Arguments, Write};

use wavelens_ir::{self as ir, Global, Linkage, Visibility};
use wavelens_isa::{Feature, Os, Target};

use crate::{Code, Compiled, Compiler, Resources};

fn line(out: &mut String, text: Arguments) {
    out.push('\t');
    // Writing to a string cannot fail.
    let _ = out.write_fmt(text);
    out.push('\n');
}

/// A function that compiled, with its needs as they stand once the whole module is known.
struct Entry<'a> {
    source: &'a ir::Function,
    code: &'a Code,
    used: Resources,
    symbol: String,
}

/// A global's name as the assembler needs it.
pub(crate) fn symbol(global: &Global) -> String {
    let name = format!("{}{}", if global.linkage == Linkage::Private { ".L" } else { "" }, global.name);
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
    match name.bytes().next() {
        Some(b'0'..=b'9') if is_plain => format!("__unnamed_{name}"),
        _ if is_plain => name,
        _ => format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")),
    }
}

fn declare(out: &mut String, global: &Global, symbol: &str) {
    match global.visibility {
        Visibility::Hidden => directive!(out, ".hidden\t{symbol}"),
        Visibility::Protected => directive!(out, ".protected\t{symbol}"),
        Visibility::Default => {}
    }
    match global.linkage {
        Linkage::Private | Linkage::Internal => {}
        Linkage::External | Linkage::Appending => directive!(out, ".globl\t{symbol}"),
        _ => directive!(out, ".weak\t{symbol}"),
    }
}

fn target_id(target: &Target) -> String {
    let triple = match target.os {
        Os::Unknown => "amdgcn---",
        Os::AmdHsa => "amdgcn-amd-amdhsa-",
        Os::AmdPal => "amdgcn-amd-amdpal-",
        Os::Mesa3d => "amdgcn-mesa-mesa3d-",
    };
    let setting = |name, support, state: Option<bool>| match state.filter(|_| target.has(support)) {
        Some(on) => format!(":{name}{}", if on { '+' } else { '-' }),
        None => String::new(),
    };
    let (sramecc, xnack) = (
        setting("sramecc", Feature::SrameccSupport, target.sramecc),
        setting("xnack", Feature::XnackSupport, target.xnack),
    );
    format!("{triple}-{}{sramecc}{xnack}", target.name())
}

impl Compiler<'_> {
    /// The functions that failed are left out. `explain` adds each reason as a comment.
    pub fn listing(&self, compiled: &[Compiled], explain: bool) -> String {
        let codes = || compiled.iter().filter_map(|one| Some((&self.module[one.id], one.code.as_deref().ok()?)));
        // An unknown callee may be any function of the module.
        let mut any_callee = Resources::default();
        codes()
            .filter(|(_, code)| !code.function.convention.is_entry())
            .for_each(|(_, code)| any_callee.include(&code.resources));
        let needs = |code: &Code| {
            let mut used = code.resources.clone();
            if used.has_indirect_call {
                used.include(&any_callee);
                used.total(&code.target, &code.launch.limits);
            }
            used
        };
        let entries: Vec<Entry> = codes()
            .map(|(source, code)| Entry {
                source,
                code,
                used: needs(code),
                symbol: symbol(&self.module[source.global]),
            })
            .collect();

        let (target, out) = (
            &self.target,
            &mut String::with_capacity(
                1024 + entries.iter().map(|entry| 4096 + 8 * entry.used.code_bytes as usize).sum::<usize>(),
            ),
        );
        if matches!(target.os, Os::AmdHsa | Os::AmdPal) {
            directive!(out, ".amdgcn_target \"{}\"", target_id(target));
        }
        if target.os == Os::AmdHsa {
            directive!(out, ".amdhsa_code_object_version {}", self.code_object_version());
        }
        self.module.assembly.iter().for_each(|text| directive!(out, "{text}"));
        entries.iter().for_each(|entry| self.write_function(out, entry, explain));
        pad_code_end(out, target);
        data::write(out, self.module);
        directive!(out, ".section\t\".note.GNU-stack\",\"\",@progbits");
        // The assembler would hold this line to the triple's vendor, which Mesa's users spell in several ways.
        if !matches!(target.os, Os::AmdHsa | Os::Mesa3d) {
            directive!(out, ".amd_amdgpu_isa \"{}\"", target_id(target));
        }
        match target.os {
            Os::AmdHsa => self.write_metadata(out, &entries),
            Os::AmdPal => pal::write(out, &entries),
            _ => {}
        }
        std::mem::take(out)
    }

    fn code_object_version(&self) -> u64 {
        self.module.flag("amdhsa_code_object_version").map_or(6, |version| version / 100)
    }
}

/// The instruction prefetcher reads past the last function.
fn pad_code_end(out: &mut String, target: &Target) {
    const CODE_END: u32 = 0xbf9f_0000;
    const NOP: u32 = 0xbf80_0000;
    let (align, count, filler) = match target.major() {
        _ if !matches!(target.os, Os::AmdHsa | Os::AmdPal) => return,
        11.. => (7, 96, CODE_END),
        10 => (6, 48, CODE_END),
        _ if target.has(Feature::Gfx90aInsts) => (6, 256, NOP),
        _ => return,
    };
    directive!(out, ".text\n\t.p2alignl {align}, {filler}\n\t.fill {count}, 4, {filler}");
}
