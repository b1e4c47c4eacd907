//! What tells a runtime how to launch a kernel: HSA's descriptor, and the older header that Mesa reads.

use wavelens_isa::{Feature, Target};
use wavelens_mir::Input;

use super::Entry;
use crate::Compiler;

const USER_INPUTS: [(&str, Input); 6] = [
    ("private_segment_buffer", Input::PrivateSegmentBuffer),
    ("dispatch_ptr", Input::DispatchPointer),
    ("queue_ptr", Input::QueuePointer),
    ("kernarg_segment_ptr", Input::KernargSegmentPointer),
    ("dispatch_id", Input::DispatchId),
    ("flat_scratch_init", Input::FlatScratchInit),
];

pub fn write(out: &mut String, Entry { code, used, symbol, .. }: &Entry, argument_bytes: u32, version: u64) {
    let (target, launch, major) = (&code.target, &code.launch, code.target.major());
    let (is_architected, is_unified) = (target.has(Feature::ArchitectedFlatScratch), target.has(Feature::Gfx90aInsts));
    let (sgprs, vgprs) = launch.claimed_registers(target, used);
    directive!(out, ".section\t.rodata,\"a\",@progbits\n\t.p2align\t6, 0x0\n\t.amdhsa_kernel {symbol}");
    let sizes = [
        ("group_segment_fixed_size", used.lds_bytes),
        ("private_segment_fixed_size", used.scratch_bytes),
        ("kernarg_size", argument_bytes),
        ("user_sgpr_count", launch.user_sgprs),
    ];
    sizes.into_iter().for_each(|(name, value)| directive!(out, "\t.amdhsa_{name} {value}"));
    for (name, input) in USER_INPUTS {
        if !(is_architected && matches!(input, Input::PrivateSegmentBuffer | Input::FlatScratchInit)) {
            directive!(out, "\t.amdhsa_user_sgpr_{name} {}", launch.has(input));
        }
    }
    let fields = [
        ("user_sgpr_private_segment_size", launch.has(Input::PrivateSegmentSize), true),
        ("wavefront_size32", (!target.is_wave64()).into(), major >= 10),
        ("uses_dynamic_stack", used.has_dynamic_stack.into(), version >= 5),
        ("enable_private_segment", used.needs_scratch().into(), is_architected),
        ("system_sgpr_private_segment_wavefront_offset", used.needs_scratch().into(), !is_architected),
        ("system_sgpr_workgroup_id_x", launch.has(Input::WorkgroupIdX), true),
        ("system_sgpr_workgroup_id_y", launch.has(Input::WorkgroupIdY), true),
        ("system_sgpr_workgroup_id_z", launch.has(Input::WorkgroupIdZ), true),
        ("system_sgpr_workgroup_info", launch.has(Input::WorkgroupInfo), true),
        ("system_vgpr_workitem_id", launch.last_workitem_id(), true),
        ("next_free_vgpr", vgprs, true),
        ("next_free_sgpr", sgprs - (used.sgprs - used.numbered_sgprs).min(sgprs), true),
        ("accum_offset", used.vgprs.max(1).next_multiple_of(4), is_unified),
        ("reserve_vcc", used.uses_vcc.into(), true),
        ("reserve_flat_scratch", used.uses_flat_scratch.into(), major >= 7 && !is_architected),
        ("float_round_mode_32", 0, true),
        ("float_round_mode_16_64", 0, true),
        ("float_denorm_mode_32", launch.mode.single.bits(), true),
        ("float_denorm_mode_16_64", launch.mode.half_and_double.bits(), true),
        ("dx10_clamp", launch.mode.dx10_clamp.into(), major < 12),
        ("ieee_mode", launch.mode.ieee.into(), major < 12),
        ("fp16_overflow", 0, major >= 9),
        ("tg_split", target.has(Feature::Tgsplit).into(), is_unified),
        ("workgroup_processor_mode", (!target.has(Feature::Cumode)).into(), major >= 10),
        ("memory_ordered", 1, major >= 10),
        ("forward_progress", 1, major >= 10),
        ("shared_vgpr_count", 0, matches!(major, 10 | 11)),
        ("inst_pref_size", used.code_bytes.div_ceil(128).min(if major >= 12 { 255 } else { 63 }), major >= 11),
        ("round_robin_scheduling", 0, major >= 12),
    ];
    fields.into_iter().filter(|field| field.2).for_each(|(name, value, _)| directive!(out, "\t.amdhsa_{name} {value}"));
    directive!(out, ".end_amdhsa_kernel\n\t.text");
}

/// The fields of the two resource registers: name, first bit and width.
const RESOURCE_FIELDS: [(&str, u32, u32); 22] = [
    ("granulated_workitem_vgpr_count", 0, 6),
    ("granulated_wavefront_sgpr_count", 6, 4),
    ("priority", 10, 2),
    ("float_mode", 12, 8),
    ("priv", 20, 1),
    ("enable_dx10_clamp", 21, 1),
    ("debug_mode", 22, 1),
    ("enable_ieee_mode", 23, 1),
    ("enable_wgp_mode", 29, 1),
    ("enable_mem_ordered", 30, 1),
    ("enable_fwd_progress", 31, 1),
    ("enable_sgpr_private_segment_wave_byte_offset", 32, 1),
    ("user_sgpr_count", 33, 5),
    ("enable_trap_handler", 38, 1),
    ("enable_sgpr_workgroup_id_x", 39, 1),
    ("enable_sgpr_workgroup_id_y", 40, 1),
    ("enable_sgpr_workgroup_id_z", 41, 1),
    ("enable_sgpr_workgroup_info", 42, 1),
    ("enable_vgpr_workitem_id", 43, 2),
    ("enable_exception_msb", 45, 2),
    ("granulated_lds_size", 47, 9),
    ("enable_exception", 56, 7),
];

/// The three numbers in a name such as `gfx90a`.
fn machine_version(target: &Target) -> [u32; 3] {
    let mut digits = target
        .name()
        .bytes()
        .rev()
        .map(|digit| char::from(digit).to_digit(16).filter(|_| !target.processor.is_generic()));
    let (stepping, minor) = (digits.next().flatten(), digits.next().flatten());
    [target.major().into(), minor.unwrap_or(0), stepping.unwrap_or(0)]
}

impl Compiler<'_> {
    pub(super) fn write_kernel_code(&self, out: &mut String, entry: &Entry) {
        let Entry { code, used, .. } = entry;
        let (target, launch) = (&code.target, &code.launch);
        let words = u64::from(launch.second_resource_word(target, used)) << 32
            | u64::from(launch.first_resource_word(target, used));
        let [major, minor, stepping] = machine_version(target);
        let header = [
            ("amd_code_version_major", 1),
            ("amd_code_version_minor", 2),
            ("amd_machine_kind", 1),
            ("amd_machine_version_major", major),
            ("amd_machine_version_minor", minor),
            ("amd_machine_version_stepping", stepping),
            ("kernel_code_entry_byte_offset", 256),
            ("kernel_code_prefetch_byte_size", 0),
        ];
        let resources =
            RESOURCE_FIELDS.map(|(name, first, width)| (name, (words >> first) as u32 & ((1 << width) - 1)));
        directive!(out, ".amd_kernel_code_t");
        header.into_iter().chain(resources).for_each(|(name, value)| directive!(out, "\t{name} = {value}"));
        USER_INPUTS
            .into_iter()
            .for_each(|(name, input)| directive!(out, "\tenable_sgpr_{name} = {}", launch.has(input)));
        let fields = [
            ("enable_sgpr_private_segment_size", 0),
            ("enable_sgpr_grid_workgroup_count_x", 0),
            ("enable_sgpr_grid_workgroup_count_y", 0),
            ("enable_sgpr_grid_workgroup_count_z", 0),
            ("enable_wavefront_size32", (!target.is_wave64()).into()),
            ("enable_ordered_append_gds", 0),
            ("private_element_size", 1),
            ("is_ptr64", 1),
            ("is_dynamic_callstack", (used.has_dynamic_stack || used.has_recursion).into()),
            ("is_debug_enabled", 0),
            ("is_xnack_enabled", target.may_replay().into()),
            ("workitem_private_segment_byte_size", used.scratch_bytes),
            ("workgroup_group_segment_byte_size", used.lds_bytes),
            ("gds_segment_byte_size", 0),
            ("kernarg_segment_byte_size", self.argument_bytes(entry)),
            ("workgroup_fbarrier_count", 0),
            ("wavefront_sgpr_count", used.sgprs),
            ("workitem_vgpr_count", used.vgprs),
            ("reserved_vgpr_first", 0),
            ("reserved_vgpr_count", 0),
            ("reserved_sgpr_first", 0),
            ("reserved_sgpr_count", 0),
            ("debug_wavefront_private_segment_offset_sgpr", 0),
            ("debug_private_segment_buffer_sgpr", 0),
            ("kernarg_segment_alignment", launch.arguments.align.max(16).ilog2()),
            ("group_segment_alignment", 4),
            ("private_segment_alignment", 4),
            ("wavefront_size", target.wave_size().ilog2()),
        ];
        fields.into_iter().for_each(|(name, value)| directive!(out, "\t{name} = {value}"));
        directive!(out, "\tcall_convention = -1\n\t\truntime_loader_kernel_symbol = 0\n\t.end_amd_kernel_code_t");
    }
}
