//! One function of the listing, with the figures that follow it.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use wavelens_hazard::Narrator;
use wavelens_isa::{Convention, Feature, Os, Printer, op};

use super::{Entry, config, declare, descriptor};
use crate::branches::target_of;
use crate::output::Printed;
use crate::{Code, Compat, Compiler};

const COMMENT_COLUMN: usize = 40;

/// Pads the last line and adds a comment.
fn comment(out: &mut String, text: &str) {
    let line = &out[out.rfind('\n').map_or(0, |end| end + 1)..];
    let width = line.trim_start_matches('\t').len();
    out.extend(std::iter::repeat_n(' ', COMMENT_COLUMN.saturating_sub(width).max(1)));
    out.extend(["; ", text]);
}

impl Compiler<'_> {
    pub(super) fn write_function(&self, out: &mut String, entry: &Entry, explain: bool) {
        let Entry { code, symbol, .. } = entry;
        let (global, convention) = (&self.module[entry.source.global], code.function.convention);
        if matches!(self.target.os, Os::Unknown | Os::Mesa3d) {
            config::write(out, entry);
        }
        match &global.section {
            Some(section) => directive!(out, ".section\t\"{}\",\"ax\",@progbits", section.escape_debug()),
            None => directive!(out, ".text"),
        }
        declare(out, global, symbol);
        let align = global.align.unwrap_or(1).ilog2().max(if convention.is_entry() { 8 } else { 2 });
        directive!(out, ".p2align\t{align}\n\t.type\t{symbol},@function");
        if self.target.os == Os::Mesa3d && convention == Convention::Kernel {
            directive!(out, ".amdgpu_hsa_kernel {symbol}");
        }
        out.extend([symbol, ":"]);
        comment(out, &format!("@{}\n; convention: {}\n", global.name.escape_debug(), convention.name()));
        if code.printed.as_ref().map_or_else(|| flat_is_global(code), |printed| printed.flat_is_global) {
            out.push_str("; flat: global\n");
        }
        if self.target.os == Os::Mesa3d && convention == Convention::Kernel {
            self.write_kernel_code(out, entry);
        }
        match &code.printed {
            Some(printed) => out.push_str(&printed.blocks),
            None => self.write_blocks(out, code, explain),
        }
        if self.target.os == Os::AmdHsa && convention == Convention::Kernel {
            descriptor::write(out, entry, self.argument_bytes(entry), self.code_object_version());
        }
        let end =
            format!(".Lfunc_end{}", code.function.blocks[0].label.trim_start_matches(".LBB").trim_end_matches("_0"));
        let _ = writeln!(out, "{end}:\n\t.size\t{symbol}, {end}-{symbol}\n{:COMMENT_COLUMN$}; -- End function", "");
        write_figures(out, entry);
    }

    /// The code with text in place of its instructions.
    pub(crate) fn printed(&self, mut code: Code, explain: bool) -> Code {
        let mut blocks = String::with_capacity(8 * code.resources.code_bytes as usize);
        self.write_blocks(&mut blocks, &code, explain);
        blocks.shrink_to_fit();
        let printed = Some(Printed { blocks, flat_is_global: flat_is_global(&code) });
        code.function.blocks.truncate(1);
        code.function.blocks[0].items = Vec::new();
        Code { printed, spans: Vec::new(), reasons: Vec::new(), remarks: Vec::new(), ..code }
    }

    fn write_blocks(&self, out: &mut String, code: &Code, explain: bool) {
        let function = &code.function;
        let printer = Printer {
            export_comma: self.options.compat.contains(Compat::EXPORT_COMMA),
            ..Printer::new(&code.target, function)
        };
        let mut reasons: FxHashMap<u32, String> = FxHashMap::default();
        if explain {
            let narrator = Narrator::new(function, &code.target);
            for reason in &code.reasons {
                let text = reasons.entry(reason.item).or_default();
                text.extend([if text.is_empty() { "" } else { " " }, &narrator.text(reason)]);
            }
        }
        let mut is_target = vec![false; function.blocks.len()];
        function.items().filter_map(target_of).for_each(|block| is_target[block.0 as usize] = true);
        for ((block, remarks), is_target) in function.blocks.iter().zip(&code.remarks).zip(is_target) {
            if remarks.align_log2 > 0 {
                directive!(out, ".p2align\t{}", remarks.align_log2);
            }
            match block.label.split_once('_') {
                Some((_, number)) if !is_target && !number.contains('_') => out.extend(["; %bb.", number, ":"]),
                _ => out.extend([&block.label, ":"]),
            }
            for (index, text) in remarks.comments.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "\n" });
                comment(out, text);
            }
            out.push('\n');
            let mut is_inline = false;
            for item in &block.items {
                is_inline &= item.inst.op != op::ASM_END;
                if is_inline {
                    continue;
                }
                out.push('\t');
                printer.print(out, &item.inst);
                is_inline = item.inst.op == op::ASM_START;
                match item.comment.map(|text| function.symbols[text.0 as usize].as_str()) {
                    Some(text) if is_inline => out.extend(["\n\t", text]),
                    Some(text) => comment(out, text),
                    None => {}
                }
                reasons.get(&item.id).into_iter().for_each(|text| comment(out, text));
                out.push('\n');
            }
        }
    }
}

/// Whether it has flat accesses for want of global ones, and all go to global memory.
fn flat_is_global(code: &Code) -> bool {
    let mut flat = code.function.items().filter(|item| item.inst.op.format() == wavelens_isa::Format::Flat).peekable();
    matches!(code.target.major(), 7 | 8)
        && flat.peek().is_some()
        && flat.all(|item| item.memory.spaces == wavelens_isa::Spaces::GLOBAL)
}

fn write_figures(out: &mut String, Entry { code, used, symbol, .. }: &Entry) {
    let (target, launch) = (&code.target, &code.launch);
    let symbols = [
        ("num_vgpr", used.vgprs),
        ("num_agpr", used.agprs),
        ("numbered_sgpr", used.numbered_sgprs),
        ("private_seg_size", used.scratch_bytes),
        ("uses_vcc", used.uses_vcc.into()),
        ("uses_flat_scratch", used.uses_flat_scratch.into()),
        ("has_dyn_sized_stack", used.has_dynamic_stack.into()),
        ("has_recursion", used.has_recursion.into()),
        ("has_indirect_call", used.has_indirect_call.into()),
    ];
    for (name, value) in symbols.into_iter().filter(|_| !symbol.starts_with('"')) {
        directive!(out, ".set {symbol}.{name}, {value}");
    }
    let (is_entry, has_agprs) = (launch.convention.is_entry(), target.has(Feature::MaiInsts));
    directive!(
        out,
        ".section\t.AMDGPU.csdata,\"\",@progbits\n; {} info:",
        if is_entry { "Kernel" } else { "Function" }
    );
    let (blocks, claimed, word) = (
        launch.register_blocks(target, used),
        launch.claimed_registers(target, used),
        launch.second_resource_word(target, used),
    );
    let figures = [
        ("codeLenInByte =", used.code_bytes, true),
        ("TotalNumSgprs:", used.sgprs, true),
        ("NumVgprs:", used.vgprs, true),
        ("NumAgprs:", used.agprs, has_agprs),
        ("TotalNumVgprs:", used.vector_registers(target), has_agprs),
        ("ScratchSize:", used.scratch_bytes, true),
        ("MemoryBound:", launch.limits.memory_bound.into(), true),
        ("FloatMode:", launch.float_mode(), is_entry),
        ("IeeeMode:", launch.mode.ieee.into(), is_entry),
        ("LDSByteSize:", used.lds_bytes, is_entry),
        ("SGPRBlocks:", blocks.0, is_entry),
        ("VGPRBlocks:", blocks.1, is_entry),
        ("NumSGPRsForWavesPerEU:", claimed.0, is_entry),
        ("NumVGPRsForWavesPerEU:", claimed.1, is_entry),
        ("Occupancy:", used.occupancy, is_entry),
        ("WaveLimiterHint :", launch.limits.wave_limiter.into(), is_entry),
        ("COMPUTE_PGM_RSRC2:SCRATCH_EN:", word & 1, is_entry),
        ("COMPUTE_PGM_RSRC2:USER_SGPR:", word >> 1 & 31, is_entry),
        ("COMPUTE_PGM_RSRC2:TRAP_HANDLER:", word >> 6 & 1, is_entry),
        ("COMPUTE_PGM_RSRC2:TGID_X_EN:", word >> 7 & 1, is_entry),
        ("COMPUTE_PGM_RSRC2:TGID_Y_EN:", word >> 8 & 1, is_entry),
        ("COMPUTE_PGM_RSRC2:TGID_Z_EN:", word >> 9 & 1, is_entry),
        ("COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT:", word >> 11 & 3, is_entry),
    ];
    for (name, value, _) in figures.into_iter().filter(|figure| figure.2) {
        let unit = if name == "LDSByteSize:" { " bytes/workgroup (compile time only)" } else { "" };
        let _ = writeln!(out, "; {name} {value}{unit}");
    }
}
