; As llvm-mc 22 prints them, with single spaces.
ds_add_u64 v2, v[4:5]
ds_read2_b32 v[12:13], v10 offset1:8
ds_read2_b32 v[4:5], v1 offset0:64 offset1:65
ds_read2_b64 v[20:23], v17 offset1:8
ds_read2_b64 v[28:31], v17 offset0:17 offset1:25
ds_read_b128 v[14:17], v9
ds_read_b128 v[18:21], v9 offset:16
ds_read_b32 v4, v4 offset:512
ds_read_b32 v5, v5
ds_read_b64 v[4:5], v3
ds_read_u8 v14, v6
ds_read_u8 v5, v0 offset:255
ds_write2_b32 v0, v11, v9 offset0:64 offset1:130
ds_write2_b32 v1, v7, v6 offset1:1
ds_write2st64_b32 v8, v10, v9 offset1:2
ds_write_b128 v5, v[14:17]
ds_write_b32 v0, v25
ds_write_b32 v9, v5 offset:256
ds_write_b64 v15, v[24:25]
ds_write_b8 v0, v5 offset:256
ds_write_b8 v3, v13
flat_load_dword v10, v[0:1]
global_atomic_add v2, v3, s[4:5] offset:128
global_atomic_add v3, v2, s[4:5]
global_atomic_add_x2 v2, v[0:1], s[4:5]
global_atomic_or v5, v8, v7, s[4:5] sc0
global_atomic_sub v1, v4, s[4:5] offset:192
global_atomic_umax v1, v0, s[4:5] offset:256
global_atomic_umax_x2 v0, v[2:3], s[4:5] offset:8
global_atomic_xor v2, v0, s[4:5] offset:160
global_load_dword v10, v[4:5], off
global_load_dword v4, v4, s[8:9] offset:4
global_load_dwordx2 v[14:15], v[4:5], off offset:8
global_load_dwordx2 v[58:59], v[6:7], off
global_load_dwordx3 v[0:2], v[0:1], off
global_load_dwordx4 v[0:3], v[12:13], off
global_load_dwordx4 v[4:7], v[12:13], off offset:16
global_load_sshort v27, v[6:7], off
global_load_ubyte v1, v4, s[12:13] offset:31
global_load_ubyte v3, v1, s[6:7]
global_load_ushort v6, v[4:5], off
global_load_ushort v8, v[2:3], off offset:1
global_store_byte v1, v13, s[4:5]
global_store_dword v[0:1], v3, off offset:4
global_store_dword v[2:3], v6, off
global_store_dwordx2 v[0:1], v[14:15], off offset:8
global_store_dwordx2 v[30:31], v[54:55], off
global_store_dwordx4 v[2:3], v[12:15], off nt
global_store_dwordx4 v[4:5], v[0:3], off
global_store_dwordx4 v[4:5], v[0:3], off offset:16
global_store_short v[4:5], v3, off
global_store_short v[4:5], v8, off offset:1
s_add_i32 s14, s2, 2
s_add_u32 s16, s20, s16
s_addc_u32 s17, s21, s17
s_addk_i32 s8, 0x400
s_and_b32 s0, s0, 15
s_and_b64 s[2:3], vcc, exec
s_and_saveexec_b64 s[4:5], vcc
s_andn2_b64 exec, exec, s[24:25]
s_andn2_saveexec_b64 s[2:3], s[2:3]
s_ashr_i32 s3, s2, 31
s_bcnt1_i32_b64 s0, s[0:1]
s_bfe_i32 s15, s1, 0x80010
s_brev_b32 s1, 8
s_cmp_eq_u32 s24, 0
s_cmp_eq_u64 s[8:9], 0
s_cmp_ge_u32 s10, s3
s_cmp_gt_u32 s2, 7
s_cmp_lg_u32 s0, 0
s_cmp_lt_i32 s3, 1
s_cmp_lt_u32 s2, 6
s_cselect_b32 s2, 0xffffffc0, 0
s_cselect_b64 s[12:13], -1, 0
s_endpgm
s_ff1_i32_b64 s0, s[2:3]
s_getpc_b64 s[16:17]
s_load_dword s3, s[0:1], 0x18
s_load_dwordx16 s[0:15], s[24:25], 0x0
s_load_dwordx2 s[8:9], s[0:1], 0x10
s_load_dwordx4 s[4:7], s[0:1], 0x0
s_lshl2_add_u32 s1, s1, -4
s_lshl_b32 s33, s30, 1
s_lshl_b64 s[16:17], s[2:3], 2
s_lshr_b32 s0, s0, 3
s_max_i32 s7, s6, 1
s_min_u32 s8, s6, 4
s_mov_b32 s0, 0xc2fc0000
s_mov_b64 vcc, s[0:1]
s_movk_i32 s0, 0xff
s_mul_hi_u32 s0, s3, 0x51eb851f
s_mul_i32 s31, s2, s30
s_mulk_i32 s12, 0x50
s_nop 1
s_nor_b64 s[18:19], s[6:7], s[0:1]
s_or_b32 s7, s7, s10
s_or_b64 exec, exec, s[14:15]
s_or_saveexec_b64 s[2:3], s[2:3]
s_orn2_b64 s[0:1], vcc, exec
s_setpc_b64 s[30:31]
s_sext_i32_i8 s18, s0
s_sub_i32 s3, -2, s4
s_swappc_b64 s[30:31], s[16:17]
s_waitcnt lgkmcnt(0)
s_xor_b64 s[2:3], s[6:7], s[4:5]
s_xor_saveexec_b64 s[0:1], -1
scratch_load_dword v0, off, s33
scratch_load_dword v0, off, s33 offset:28
scratch_load_dwordx2 v[0:1], off, s33 offset:8
scratch_load_dwordx2 v[2:3], off, s33
scratch_load_ubyte v10, off, off
scratch_load_ubyte v4, v1, off offset:4
scratch_load_ushort v10, v9, off
scratch_store_byte v9, v8, off
scratch_store_dword off, v0, s33
scratch_store_dword off, v6, s33 offset:24
scratch_store_dwordx2 off, v[0:1], s33
scratch_store_dwordx2 off, v[2:3], s33 offset:8
scratch_store_dwordx4 off, v[6:9], off
scratch_store_short off, v5, off
v_add3_u32 v20, v23, v3, v20
v_add_co_u32_e32 v10, vcc, v12, v10
v_add_f16_e32 v7, 1.0, v7
v_add_f32_e32 v7, v13, v7
v_add_f32_e64 v12, |v12|, s8
v_add_f64 v[6:7], v[6:7], s[2:3]
v_add_u16_e32 v6, 40, v4
v_add_u16_sdwa v3, v4, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
v_add_u32_e32 v0, s3, v0
v_add_u32_e64 v0, v0, s0
v_add_u32_sdwa v20, v7, v28 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:WORD_0
v_addc_co_u32_e32 v1, vcc, 0, v11, vcc
v_addc_co_u32_e64 v14, s[0:1], 0, v14, s[0:1]
v_alignbit_b32 v20, v0, v0, 6
v_and_b32_e32 v7, 0xff, v4
v_and_b32_e64 v0, v31, s0
v_and_b32_sdwa v10, v2, s0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
v_and_or_b32 v9, v9, s7, v0
v_ashrrev_i32_e32 v4, v5, v4
v_ashrrev_i32_e64 v1, s10, v1
v_ashrrev_i64 v[14:15], v4, v[6:7]
v_bcnt_u32_b32 v0, v12, 0
v_bfe_i32 v4, v11, 12, 11
v_bfe_u32 v7, v10, 0, s0
v_bfi_b32 v70, v69, 0, v77
v_bfrev_b32_e32 v2, v2
v_ceil_f32_e32 v24, v22
v_cmp_eq_f32_e64 s[14:15], v4, v7
v_cmp_eq_u16_sdwa s[8:9], v13, v12 src0_sel:BYTE_0 src1_sel:DWORD
v_cmp_eq_u32_e32 vcc, 0, v19
v_cmp_eq_u32_e64 s[0:1], 0, v0
v_cmp_eq_u32_sdwa s[0:1], s8, v8 src0_sel:DWORD src1_sel:BYTE_0
v_cmp_ge_f32_e32 vcc, 4.0, v7
v_cmp_ge_f32_e64 s[0:1], 0, v15
v_cmp_ge_f64_e32 vcc, 0, v[12:13]
v_cmp_ge_u64_e32 vcc, s[12:13], v[8:9]
v_cmp_gt_f32_e32 vcc, s0, v13
v_cmp_gt_f32_e64 s[0:1], s0, v14
v_cmp_gt_f64_e32 vcc, s[0:1], v[6:7]
v_cmp_gt_u16_e32 vcc, s0, v12
v_cmp_gt_u16_e64 s[14:15], 4, v10
v_cmp_le_u32_sdwa s[14:15], s16, v10 src0_sel:DWORD src1_sel:WORD_0
v_cmp_lt_f32_e32 vcc, v22, v1
v_cmp_lt_f32_e64 s[0:1], 0, v16
v_cmp_lt_i32_e32 vcc, 4, v5
v_cmp_lt_i32_e64 s[16:17], v5, v6
v_cmp_lt_u16_e32 vcc, s25, v6
v_cmp_lt_u32_e32 vcc, v5, v4
v_cmp_lt_u32_e64 s[2:3], v0, v1
v_cmp_lt_u64_e32 vcc, 1, v[8:9]
v_cmp_ne_u16_sdwa s[0:1], v13, v2 src0_sel:BYTE_0 src1_sel:DWORD
v_cmp_ne_u32_sdwa s[2:3], v6, v7 src0_sel:WORD_1 src1_sel:DWORD
v_cmp_ne_u64_e32 vcc, 0, v[6:7]
v_cmp_u_f16_sdwa s[6:7], v7, v7 src0_sel:WORD_1 src1_sel:WORD_1
v_cndmask_b32_e32 v7, 0, v8, vcc
v_cndmask_b32_e64 v8, 0, v8, s[0:1]
v_cos_f32_e32 v14, v10
v_cvt_f16_f32_e32 v0, v0
v_cvt_f32_f16_e32 v5, v6
v_cvt_f32_f64_e32 v2, v[6:7]
v_cvt_f32_i32_e32 v10, v10
v_cvt_f32_i32_sdwa v5, sext(v7) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0
v_cvt_f32_u32_e32 v6, s3
v_cvt_f32_u32_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0
v_cvt_f32_ubyte0_e32 v0, v0
v_cvt_f32_ubyte1_e32 v11, v10
v_cvt_f32_ubyte2_e32 v8, v10
v_cvt_f32_ubyte3_e32 v9, v10
v_cvt_f64_f32_e32 v[16:17], v22
v_cvt_f64_i32_e32 v[0:1], v15
v_cvt_f64_u32_e32 v[6:7], v14
v_cvt_i32_f32_e32 v7, v2
v_cvt_i32_f32_sdwa v5, v5 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:DWORD
v_cvt_i32_f64_e32 v8, v[8:9]
v_cvt_u32_f32_e32 v18, v18
v_cvt_u32_f64_e32 v11, v[0:1]
v_div_fixup_f16 v5, v5, v7, v6
v_div_fixup_f32 v8, v13, v8, v10
v_div_fixup_f64 v[8:9], v[10:11], v[6:7], v[8:9]
v_div_fmas_f32 v12, v12, v14, v19
v_div_fmas_f64 v[10:11], v[10:11], v[12:13], v[16:17]
v_div_scale_f32 v12, s[0:1], v7, v7, v11
v_div_scale_f64 v[10:11], s[6:7], v[6:7], v[6:7], v[8:9]
v_exp_f32_e32 v7, v7
v_ffbh_i32_e32 v4, v15
v_ffbh_u32_e32 v13, v5
v_ffbl_b32_e32 v14, v5
v_floor_f32_e32 v2, v0
v_floor_f64_e32 v[0:1], v[6:7]
v_fma_f32 v18, -v12, v14, 1.0
v_fma_f64 v[14:15], -v[10:11], v[12:13], 0.5
v_fma_mix_f32 v12, v12, v4, 0 op_sel_hi:[0,1,0]
v_fmac_f32_e32 v14, v18, v14
v_fmac_f32_e64 v15, s9, s9
v_fmac_f64_e32 v[12:13], v[12:13], v[14:15]
v_fmamk_f32 v6, v7, 0x3f317218, v6
v_frexp_exp_i32_f32_e32 v7, v18
v_frexp_mant_f32_e32 v0, v18
v_ldexp_f32 v7, v7, s2
v_ldexp_f64 v[6:7], v[6:7], v10
v_log_f32_e32 v7, v7
v_lshl_add_u32 v12, v14, 2, v14
v_lshl_add_u64 v[4:5], s[8:9], 0, v[2:3]
v_lshl_or_b32 v0, s2, 6, v0
v_lshlrev_b16_e32 v5, 8, v5
v_lshlrev_b32_e32 v1, 3, v0
v_lshlrev_b32_e64 v2, s2, v2
v_lshlrev_b32_sdwa v11, v6, v10 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:WORD_0
v_lshlrev_b64 v[2:3], 2, v[0:1]
v_lshrrev_b16_e32 v5, 8, v4
v_lshrrev_b32_e32 v6, 24, v4
v_lshrrev_b32_e64 v5, s3, v5
v_lshrrev_b32_sdwa v8, v10, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
v_lshrrev_b64 v[8:9], s4, v[0:1]
v_mad_i32_i24 v10, s15, v10, v20
v_mad_i64_i32 v[0:1], s[0:1], v5, s0, v[0:1]
v_mad_u32_u24 v7, v0, 40, v2
v_mad_u64_u32 v[8:9], s[6:7], v6, s1, 0
v_max3_u16 v10, v10, v13, v16
v_max_f16_e32 v6, v4, v4
v_max_f16_sdwa v4, v4, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_1
v_max_f32_e32 v10, v10, v10
v_max_i32_e32 v7, -1, v7
v_max_u16_e32 v11, v26, v27
v_max_u16_sdwa v10, v15, v10 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:DWORD
v_max_u32_e32 v3, v3, v10
v_mbcnt_hi_u32_b32 v2, exec_hi, v2
v_mbcnt_lo_u32_b32 v2, exec_lo, 0
v_med3_f32 v4, v4, s1, v7
v_med3_i32 v9, v7, 0, 63
v_med3_u16 v18, v32, v33, v7
v_med3_u32 v7, s10, 1, 64
v_min3_u16 v10, v10, v11, v17
v_min_f32_e32 v10, 0x3fc00000, v10
v_min_i32_e32 v1, 13, v1
v_min_u16_e32 v4, 0xff, v6
v_min_u16_sdwa v3, v3, s0 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:DWORD
v_min_u32_e32 v7, 63, v7
v_mov_b32_e32 v1, 0
v_mov_b64_e32 v[0:1], s[6:7]
v_mul_f16_e32 v4, v4, v5
v_mul_f32_e32 v13, 0xbe1ba5e3, v6
v_mul_f32_e64 v0, v0, s4
v_mul_f64 v[12:13], v[6:7], v[10:11]
v_mul_hi_i32_i24_e32 v1, v0, v0
v_mul_hi_u32 v10, v10, s0
v_mul_hi_u32_u24_e32 v9, 23, v8
v_mul_i32_i24_e32 v9, 0x16bc, v27
v_mul_i32_i24_sdwa v18, s3, v9 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_0
v_mul_lo_u16_e32 v7, 12, v7
v_mul_lo_u16_sdwa v7, v6, s0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:DWORD
v_mul_lo_u32 v5, v5, s3
v_mul_u32_u24_e32 v2, 0x3fd, v2
v_mul_u32_u24_sdwa v6, v6, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
v_not_b32_e32 v0, v0
v_or3_b32 v0, s0, v5, v4
v_or_b32_e32 v3, v4, v3
v_or_b32_sdwa v2, v2, v5 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:DWORD
v_perm_b32 v5, v5, v7, s1
v_pk_add_f16 v1, v0, s0 op_sel_hi:[1,0]
v_pk_add_f32 v[14:15], v[14:15], v[28:29]
v_pk_add_u16 v2, v2, s2 op_sel_hi:[1,0]
v_pk_fma_f16 v0, v19, v0, v13
v_pk_lshrrev_b16 v6, 8, v2 op_sel_hi:[0,1]
v_pk_mad_u16 v5, v6, v5, v7 op_sel_hi:[0,1,1]
v_pk_max_f16 v1, v1, 0
v_pk_min_f16 v1, v1, s1 op_sel_hi:[1,0]
v_pk_mul_f16 v0, v14, 0.5 op_sel_hi:[1,0]
v_pk_mul_f32 v[16:17], v[16:17], v[22:23] op_sel_hi:[1,0]
v_pk_mul_lo_u16 v2, v7, v2 op_sel_hi:[0,1]
v_rcp_f32_e32 v14, v12
v_rcp_f64_e32 v[12:13], v[10:11]
v_rcp_iflag_f32_e32 v3, v3
v_readfirstlane_b32 s11, v7
v_readlane_b32 s31, v8, 1
v_rndne_f32_e32 v13, v11
v_rndne_f64_e32 v[8:9], v[8:9]
v_rsq_f32_e32 v8, v4
v_rsq_f64_e32 v[10:11], v[6:7]
v_sin_f32_e32 v10, v10
v_sqrt_f32_e32 v13, v8
v_sub_co_u32_e32 v8, vcc, v8, v30
v_sub_co_u32_e64 v13, s[0:1], v16, v18
v_sub_f32_e32 v7, 1.0, v7
v_sub_u16_e32 v6, v6, v7
v_sub_u16_sdwa v8, v1, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:WORD_1
v_sub_u32_e32 v0, v0, v7
v_sub_u32_e64 v2, v1, s0 clamp
v_sub_u32_e64 v2, v2, v5
v_sub_u32_sdwa v19, v31, v29 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:WORD_0
v_subb_co_u32_e32 v9, vcc, v6, v30, vcc
v_subb_co_u32_e64 v12, s[0:1], v13, v9, vcc
v_subbrev_co_u32_e32 v1, vcc, 0, v1, vcc
v_subbrev_co_u32_e64 v12, s[0:1], 0, v12, s[0:1]
v_subrev_f32_e32 v18, s16, v12
v_subrev_u32_e32 v3, s2, v2
v_trunc_f32_e32 v23, v22
v_trunc_f64_e32 v[8:9], v[10:11]
v_writelane_b32 v8, s30, 0
v_xad_u32 v12, v12, v17, v10
v_xor_b32_e32 v7, 0xff, v6
v_xor_b32_sdwa v14, sext(v7), sext(v1) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:BYTE_0
