//! The YAML that describes each kernel and its arguments to an HSA runtime.

use std::fmt::{Display, Write};

use wavelens_ir::{MetadataNode, address_space};
use wavelens_isa::{Convention, Feature, Os};
use wavelens_mir::Input;

use super::{Entry, target_id};
use crate::Compiler;

/// The hidden arguments from code object 5 on: name, offset, size, and the attribute that drops it. A name that ends
/// in `_` stands for three, one per dimension.
const HIDDEN: [(&str, u32, u32, &str); 10] = [
    ("block_count_", 0, 4, ""),
    ("group_size_", 12, 2, ""),
    ("remainder_", 18, 2, ""),
    ("global_offset_", 40, 8, ""),
    ("grid_dims", 64, 2, ""),
    ("hostcall_buffer", 80, 8, "amdgpu-no-hostcall-ptr"),
    ("multigrid_sync_arg", 88, 8, "amdgpu-no-multigrid-sync-arg"),
    ("heap_v1", 96, 8, "amdgpu-no-heap-ptr"),
    ("default_queue", 104, 8, "amdgpu-no-default-queue"),
    ("completion_action", 112, 8, "amdgpu-no-completion-action"),
];
const OLD_HIDDEN: [(&str, u32, u32, &str); 5] = [
    ("global_offset_", 0, 8, ""),
    ("hostcall_buffer", 24, 8, "amdgpu-no-hostcall-ptr"),
    ("default_queue", 32, 8, "amdgpu-no-default-queue"),
    ("completion_action", 40, 8, "amdgpu-no-completion-action"),
    ("multigrid_sync_arg", 48, 8, "amdgpu-no-multigrid-sync-arg"),
];

/// Text as YAML needs it, so that it is read as text.
pub fn quoted(text: &str) -> String {
    let is_word = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    let is_keyword = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    if is_word && !is_keyword { text.into() } else { format!("!str '{}'", text.replace('\'', "''").replace('\n', " ")) }
}

/// One element of a list of maps.
struct Map<'a> {
    out: &'a mut String,
    indent: usize,
    is_started: bool,
}

impl Map<'_> {
    fn set(&mut self, key: &str, value: &dyn Display) {
        let lead = if std::mem::replace(&mut self.is_started, true) { "  " } else { "- " };
        let _ = writeln!(
            self.out,
            "{:indent$}{lead}.{key}:{:pad$} {value}",
            "",
            "",
            indent = self.indent,
            pad = 14usize.saturating_sub(key.len())
        );
    }
}

impl Compiler<'_> {
    /// Where the hidden arguments start, and their size.
    fn hidden_arguments(&self, Entry { source, code, .. }: &Entry) -> (u32, u32) {
        let is_hsa = self.target.os == Os::AmdHsa;
        let usual = if !is_hsa {
            16
        } else if self.code_object_version() >= 5 {
            256
        } else {
            56
        };
        let size = if source.attributes.has("amdgpu-no-implicitarg-ptr") {
            0
        } else {
            source.attributes.int("amdgpu-implicitarg-num-bytes").unwrap_or(usual)
        };
        (
            code.launch.arguments.size.next_multiple_of(if is_hsa && size > 0 { 8 } else { 4 }) as u32,
            size.min(4096) as u32,
        )
    }

    pub(super) fn argument_bytes(&self, entry: &Entry) -> u32 {
        let (start, size) = self.hidden_arguments(entry);
        start.saturating_add(size)
    }

    pub(super) fn write_metadata(&self, out: &mut String, entries: &[Entry]) {
        let mut kernels = entries.iter().filter(|entry| entry.code.launch.convention == Convention::Kernel).peekable();
        out.extend([
            "\t.amdgpu_metadata\n---\namdhsa.kernels:",
            if kernels.peek().is_some() { "\n" } else { "  []\n" },
        ]);
        kernels.for_each(|kernel| self.write_kernel(out, kernel));
        let minor = if self.code_object_version() >= 5 { 2 } else { 1 };
        let _ = writeln!(
            out,
            "amdhsa.target:   '{}'\namdhsa.version:\n  - 1\n  - {minor}\n...\n\n\t.end_amdgpu_metadata",
            target_id(&self.target)
        );
    }

    fn write_kernel(&self, out: &mut String, entry: &Entry) {
        let Entry { source, code, used, .. } = entry;
        let (target, launch) = (&code.target, &code.launch);
        let mut arguments = String::new();
        self.write_arguments(&mut arguments, entry);
        out.extend(["  - .args:", if arguments.is_empty() { "           []\n" } else { "\n" }, &arguments]);
        let map = &mut Map { out, indent: 2, is_started: true };
        map.set("name", &quoted(&source.name));
        map.set("symbol", &quoted(&format!("{}.kd", source.name)));
        let figures = [
            ("agpr_count", used.agprs, target.has(Feature::MaiInsts)),
            ("group_segment_fixed_size", used.lds_bytes, true),
            (
                "kernarg_segment_align",
                launch.arguments.align.max(if self.hidden_arguments(entry).1 > 0 { 8 } else { 4 }) as u32,
                true,
            ),
            ("kernarg_segment_size", self.argument_bytes(entry), true),
            ("max_flat_workgroup_size", launch.limits.workgroup_size.1, true),
            ("private_segment_fixed_size", used.scratch_bytes, true),
            ("sgpr_count", used.sgprs, true),
            ("sgpr_spill_count", used.sgpr_spills, true),
            ("uniform_work_group_size", 1, source.attributes.text("uniform-work-group-size") == Some("true")),
            ("vgpr_count", used.vector_registers(target), true),
            ("vgpr_spill_count", used.vgpr_spills, true),
            ("wavefront_size", target.wave_size(), true),
            ("workgroup_processor_mode", (!target.has(Feature::Cumode)).into(), target.major() >= 10),
        ];
        figures.into_iter().filter(|figure| figure.2).for_each(|(key, value, _)| map.set(key, &value));
        map.set("uses_dynamic_stack", &used.has_dynamic_stack);
        if let Some([x, y, z]) = launch.required_group_size {
            map.set("reqd_workgroup_size", &format_args!("[{x}, {y}, {z}]"));
        }
        if let Some(version) = self.module.named_metadata("opencl.ocl.version").first().map(|&id| &self.module[id]) {
            map.set("language", &"OpenCL C");
            map.set(
                "language_version",
                &format_args!("[{}, {}]", version.int(0).unwrap_or(1), version.int(1).unwrap_or(0)),
            );
        }
    }

    fn write_arguments(&self, out: &mut String, entry: &Entry) {
        let Entry { source, code, .. } = entry;
        let launch = &code.launch;
        for (index, (param, offset)) in source.params.iter().zip(&launch.arguments.offsets).enumerate() {
            let stated = |list| {
                source.metadata(list).map(|id| &self.module[id]).and_then(|node: &MetadataNode| node.string(index))
            };
            let (map, by_reference) = (&mut Map { out, indent: 6, is_started: false }, param.attributes.ty("byref"));
            let space = param.ty.address_space().filter(|_| by_reference.is_none() && !param.ty.is_vector());
            let name = stated("kernel_arg_name")
                .or(Some(&*param.name).filter(|name| !name.is_empty() && name.parse::<u32>().is_err()));
            name.into_iter().for_each(|name| map.set("name", &quoted(name)));
            map.set("offset", offset);
            map.set("size", &self.module.types.size(by_reference.unwrap_or(param.ty)));
            stated("kernel_arg_type").into_iter().for_each(|name| map.set("type_name", &quoted(name)));
            let kind = match (stated("kernel_arg_base_type").unwrap_or_default(), space) {
                ("sampler_t", _) => "sampler",
                ("queue_t", _) => "queue",
                (base, _) if base.starts_with("image") && base.ends_with("_t") => "image",
                (_, Some(address_space::LOCAL)) => "dynamic_shared_pointer",
                (_, Some(_)) => "global_buffer",
                (_, None) => "by_value",
            };
            map.set("value_kind", &kind);
            let spaces = ["generic", "global", "region", "local", "constant", "private"];
            space
                .and_then(|space| spaces.get(usize::from(space)))
                .into_iter()
                .for_each(|name| map.set("address_space", name));
            if space == Some(address_space::LOCAL) {
                map.set("pointee_align", &param.attributes.int("align").unwrap_or(1));
            }
            for (attribute, access) in [("readonly", "read_only"), ("writeonly", "write_only")] {
                if param.attributes.has("noalias") && param.attributes.has(attribute) {
                    map.set("actual_access", &access);
                }
            }
            let qualifiers = stated("kernel_arg_type_qual").unwrap_or_default().split_whitespace();
            qualifiers
                .filter(|word| ["const", "restrict", "volatile", "pipe"].contains(word))
                .for_each(|word| map.set(&format!("is_{word}"), &true));
        }

        let (start, total) = self.hidden_arguments(entry);
        let is_new = self.code_object_version() >= 5;
        let takes_lds = source.params.iter().any(|param| param.ty.address_space() == Some(address_space::LOCAL));
        let has_apertures = code.target.major() >= 9;
        let conditional = [
            ("dynamic_lds_size", 120, 4, launch.uses_dynamic_lds || takes_lds),
            ("private_base", 192, 4, !has_apertures),
            ("shared_base", 196, 4, !has_apertures),
            ("queue_ptr", 200, 8, launch.has(Input::QueuePointer) != 0),
        ];
        let usual = if is_new { &HIDDEN[..] } else { &OLD_HIDDEN }
            .iter()
            .map(|&(name, at, size, off)| (name, at, size, !source.attributes.has(off)));
        for (name, at, size, _) in usual
            .chain(conditional.into_iter().filter(|_| is_new))
            .filter(|&(_, at, size, is_on)| is_on && at + size <= total)
        {
            for (index, axis) in (0..).zip(if name.ends_with('_') { &["x", "y", "z"][..] } else { &[""] }) {
                let map = &mut Map { out, indent: 6, is_started: false };
                map.set("offset", &(u64::from(start) + u64::from(at + index * size)));
                map.set("size", &size);
                map.set("value_kind", &format_args!("hidden_{name}{axis}"));
            }
        }
    }
}
