//! The pipeline metadata that PAL reads.

use std::fmt::Write;

use super::Entry;
use super::config::{SPI_PS_INPUT_ADDR, SPI_PS_INPUT_ENA, extra_lds, stage};
use super::metadata::quoted;

const COMPUTE_DISPATCH_INITIATOR: u32 = 0xb800;
const SPI_PS_IN_CONTROL: u32 = 0x2_86d8;
const VGT_SHADER_STAGES_EN: u32 = 0x2_8b54;
/// The bit of the first two that asks for 32 lanes.
const WAVE32: u32 = 1 << 15;

pub fn write(out: &mut String, entries: &[Entry]) {
    let (mut stages, mut registers, mut functions) = (String::new(), String::new(), String::new());
    let mut wave32_stages: u32 = 0;
    // A pipeline has one shader per stage: the last in the module.
    for name in ["cs", "es", "gs", "hs", "ls", "ps", "vs"] {
        let is_stage =
            |entry: &&Entry| entry.code.launch.convention.is_entry() && stage(entry.code.launch.convention).0 == name;
        let Some(entry @ Entry { code, used, source, .. }) = entries.iter().rfind(is_stage) else { continue };
        let (target, launch) = (&code.target, &code.launch);
        let (sgprs, vgprs) = launch.claimed_registers(target, used);
        let _ = writeln!(
            stages,
            "      .{name}:\n        .entry_point:    _amdgpu_{name}_main\n        .entry_point_symbol: {}",
            quoted(&source.name)
        );
        let figures = [
            ("scratch_memory_size", used.scratch_bytes.next_multiple_of(16)),
            ("sgpr_count", sgprs),
            ("vgpr_count", vgprs),
        ];
        figures.into_iter().for_each(|(key, value)| _ = writeln!(stages, "        .{key}: {value:#x}"));

        let (first, upper) = (stage(launch.convention).1, name.to_uppercase());
        let title = |index| {
            if name == "cs" {
                format!("COMPUTE_PGM_RSRC{index}")
            } else {
                format!("SPI_SHADER_PGM_RSRC{index}_{upper}")
            }
        };
        let second = match launch.is_compute() {
            true => launch.second_resource_word(target, used),
            false => u32::from(used.needs_scratch()) | code.ps_inputs.map_or(0, |_| extra_lds(entry)),
        };
        let mut settings =
            vec![(first, title(1), launch.first_resource_word(target, used)), (first + 4, title(2), second)];
        match name {
            _ if target.is_wave64() => {}
            "cs" => settings.push((COMPUTE_DISPATCH_INITIATOR, "COMPUTE_DISPATCH_INITIATOR".into(), WAVE32)),
            "ps" => settings.push((SPI_PS_IN_CONTROL, "SPI_PS_IN_CONTROL".into(), WAVE32)),
            _ => {
                wave32_stages |=
                    ["hs", "gs", "vs"].iter().position(|&other| other == name).map_or(0, |index| 1 << (21 + index))
            }
        }
        if let Some((enabled, allocated)) = code.ps_inputs {
            settings.extend([
                (SPI_PS_INPUT_ENA, "SPI_PS_INPUT_ENA".into(), enabled),
                (SPI_PS_INPUT_ADDR, "SPI_PS_INPUT_ADDR".into(), allocated),
            ]);
        }
        settings.into_iter().for_each(|(address, title, value)| {
            _ = writeln!(registers, "      '{:#x} ({title})': {value:#x}", address / 4)
        });
    }
    if wave32_stages != 0 {
        let _ =
            writeln!(registers, "      '{:#x} (VGT_SHADER_STAGES_EN)': {wave32_stages:#x}", VGT_SHADER_STAGES_EN / 4);
    }
    for Entry { used, source, .. } in entries.iter().filter(|entry| !entry.code.launch.convention.is_entry()) {
        let _ = writeln!(functions, "      {}:", quoted(&source.name));
        let figures = [
            ("backend_stack_size", used.scratch_bytes),
            ("lds_size", used.lds_bytes),
            ("sgpr_count", used.sgprs.max(1)),
            ("stack_frame_size_in_bytes", used.scratch_bytes),
            ("vgpr_count", used.vgprs.max(1)),
        ];
        figures.into_iter().for_each(|(key, value)| _ = writeln!(functions, "        .{key}: {value:#x}"));
    }
    out.push_str("\t.amdgpu_pal_metadata\n---\namdpal.pipelines:\n  - .registers:");
    out.extend([if registers.is_empty() { " {}\n" } else { "\n" }, &registers]);
    for (key, body) in
        [("hardware_stages", stages), ("shader_functions", functions)].iter().filter(|(_, body)| !body.is_empty())
    {
        out.extend(["    .", key, ":\n", body]);
    }
    out.push_str("...\n\t.end_amdgpu_pal_metadata\n");
}
