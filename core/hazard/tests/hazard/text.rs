//! `fix` and `check` on listings as people have them.

use crate::{check, fix, target};

#[test]
fn layout_comments_and_line_endings_stay() {
    let text = "top:\tDS_LOAD_B32 v1, v0 // get\r\n\r\nnext:\tV_MOV_B32 v2, v1 ; use";
    let fixed = "top:\tDS_LOAD_B32 v1, v0 // get\r\n\r\nnext:\r\n\ts_waitcnt lgkmcnt(0)\r\n\tV_MOV_B32 v2, v1 ; use";
    assert_eq!(fix(text, &target("gfx1100"), false), fixed);
}

#[test]
fn a_macro_is_mended_at_its_call_or_in_its_body() {
    let get = ".macro get to\n  ds_read_b32 v1, v0\n  v_mov_b32 \\to, v1\n.endm\nget v2\nget v3\n";
    assert_eq!(fix(get, &target("gfx900"), false), get.replace("  v_mov", "  s_waitcnt lgkmcnt(0)\n  v_mov"));
    let report = check(get, &target("gfx900"));
    assert_eq!(
        report.diagnostics.iter().map(|it| (it.place.line, it.place.written_on)).collect::<Vec<_>>(),
        [(5, 3), (6, 3)]
    );
    let copy = ".macro copy\nv_mov_b32 v2, v1\n.endm\nds_read_b32 v1, v0\ncopy\ncopy\n";
    assert_eq!(fix(copy, &target("gfx900"), false), copy.replacen("copy\ncopy", "s_waitcnt lgkmcnt(0)\ncopy\ncopy", 1));
}

#[test]
fn expansions_that_need_different_counts_get_the_strictest() {
    let text = ".macro copy from\ns_mov_b32 s0, 0\nv_mov_b32 v9, \\from\n.endm\nds_read_b32 v1, v0\nds_read_b32 v2, v0\ncopy v1\ncopy v2\n";
    let fixed = fix(text, &target("gfx900"), false);
    assert_eq!(fixed, text.replace("v_mov", "s_waitcnt lgkmcnt(0)\nv_mov"));
}

#[test]
fn word_offsets_follow_their_targets() {
    let text = "s_cbranch_scc1 3\nds_read_b32 v1, v0\nv_mov_b32 v2, v1\ns_endpgm\n";
    let fixed = "s_cbranch_scc1 4\nds_read_b32 v1, v0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1\ns_endpgm\n";
    assert_eq!(fix(text, &target("gfx900"), false), fixed);
}

#[test]
fn a_computed_jump_to_a_label_is_followed_and_kept_whole() {
    let jump = "s_getpc_b64 s[2:3]\ns_add_i32 s4, far, 4\ns_add_u32 s2, s2, s4\ns_addc_u32 s3, s3, 0\ns_setpc_b64 s[2:3]\nfar:\n";
    let loads = "buffer_load_dword v1, v0, s[8:11], 0, offen, offset:4\ns_load_dword s4, s[0:1], 0\n";
    let text = format!("{loads}{jump}v_accvgpr_write a0, v1\ns_endpgm\n");
    let fixed = format!("{loads}s_waitcnt lgkmcnt(0)\n{jump}s_waitcnt vmcnt(0)\nv_accvgpr_write a0, v1\ns_endpgm\n");
    assert_eq!(fix(&text, &target("gfx942"), false), fixed);
}

#[test]
fn a_wait_ends_the_clause_that_it_falls_in() {
    let loads = "global_load_b32 v1, v0, s[0:1]\nglobal_load_b32 v2, v0, s[0:1]\n";
    let last = "global_load_b32 v3, v1, s[0:1]\n";
    assert_eq!(
        fix(&format!("s_clause 0x2\n{loads}{last}"), &target("gfx1100"), false),
        format!("s_clause 0x1\n{loads}s_waitcnt vmcnt(1)\n{last}")
    );
}

#[test]
fn a_fault_names_its_producer_path_and_remedy() {
    let text =
        "global_load_b32 v2, v[0:1], off\ns_cbranch_scc1 skip\ns_waitcnt vmcnt(0)\nskip:\nv_add_f32 v3, v2, v3\n";
    let fault = check(text, &target("gfx1100")).diagnostics.remove(0);
    assert_eq!(fault.message, "v_add_f32 reads v2, which global_load_b32 on line 1 may still be loading");
    assert_eq!(fault.notes[0], "This happens when the branch on line 2 is taken.");
    assert_eq!(fault.notes[2], "Remedy: insert `s_waitcnt vmcnt(0)` before line 5.");
}

#[test]
fn a_count_is_capped_by_its_counter() {
    let loads: String = (1..=20).map(|index| format!("ds_read_b32 v{index}, v0\n")).collect();
    assert!(fix(&format!("{loads}v_mov_b32 v0, v1\n"), &target("gfx900"), false).contains("lgkmcnt(14)"));
}
