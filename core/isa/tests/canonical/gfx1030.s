; As llvm-mc 22 prints them, with single spaces.
buffer_atomic_add v1, v0, s[8:11], 0 idxen
buffer_atomic_umax v1, v0, s[0:3], 0 offen glc
buffer_gl0_inv
buffer_gl1_inv
buffer_load_dword v0, off, s[0:3], s32 glc dlc
buffer_load_dword v0, off, s[0:3], s33 offset:28
buffer_load_dword v0, v0, s[0:3], 0 offen
buffer_load_dword v0, v0, s[0:3], 0 offen glc dlc
buffer_load_dword v1, v0, s[0:3], 0 idxen
buffer_load_dword v1, v0, s[0:3], s9 offen glc
buffer_load_dword v40, off, s[0:3], s32
buffer_load_dwordx2 v[0:1], off, s[0:3], s4 offset:8
buffer_load_dwordx4 v[0:3], v0, s[0:3], 0 offen offset:48 glc
buffer_load_dwordx4 v[0:3], v4, s[0:3], 0 idxen
buffer_load_format_xyzw v[1:4], v1, s[4:7], 0 idxen
buffer_load_ubyte v0, v0, s[0:3], 0 offen
buffer_load_ubyte v0, v0, s[0:3], 0 offen offset:77
buffer_load_ubyte v9, off, s[0:3], 0
buffer_load_ushort v10, v9, s[0:3], 0 offen
buffer_store_byte v8, v9, s[0:3], 0 offen
buffer_store_dword v0, off, s[0:3], 0 offset:16
buffer_store_dword v0, off, s[4:7], s8 glc slc
buffer_store_dword v0, v1, s[8:11], 0 idxen
buffer_store_dword v1, off, s[4:7], s8 offset:8 glc slc
buffer_store_dword v1, v0, s[0:3], 0 offen
buffer_store_dword v2, v0, s[0:3], 0 offen offset:4
buffer_store_dword v2, v[0:1], s[0:3], 0 idxen offen
buffer_store_dword v40, off, s[0:3], s32
buffer_store_dwordx3 v[1:3], v0, s[12:15], 0 offen slc
buffer_store_dwordx4 v[0:3], v4, s[0:3], 0 idxen
buffer_store_dwordx4 v[0:3], v4, s[0:3], s4 offen glc
buffer_store_dwordx4 v[1:4], v0, s[4:7], s0 idxen offset:16 glc
buffer_store_dwordx4 v[3:6], v0, s[4:7], s0 idxen glc
buffer_store_short v1, v0, s[0:3], 0 offen offset:18
buffer_store_short v5, off, s[0:3], 0
ds_add_rtn_f32 v0, v0, v1
ds_add_rtn_u32 v0, v0, v1
ds_add_u32 v2, v3
ds_add_u64 v4, v[2:3]
ds_bpermute_b32 v0, v1, v0
ds_cmpst_rtn_b32 v0, v0, v1, v2
ds_inc_rtn_u32 v0, v0, v1
ds_min_rtn_i32 v0, v0, v1 offset:64
ds_or_b32 v0, v1
ds_read2_b32 v[0:1], v0 offset1:7
ds_read2_b32 v[1:2], v1 offset0:1 offset1:2
ds_read2_b64 v[19:22], v14 offset1:8
ds_read2_b64 v[27:30], v14 offset0:17 offset1:25
ds_read_b128 v[0:3], v0
ds_read_b128 v[16:19], v24 offset:16
ds_read_b32 v0, v0
ds_read_b32 v3, v3 offset:512
ds_read_b64 v[1:2], v3
ds_read_i16 v0, v0 offset:1000
ds_read_u8 v14, v6
ds_read_u8 v6, v0 offset:255
ds_swizzle_b32 v0, v0 offset:swizzle(QUAD_PERM,3,2,1,0)
ds_write2_b32 v0, v1, v2 offset1:1
ds_write2_b32 v5, v3, v4 offset0:2 offset1:3
ds_write2st64_b32 v0, v1, v2 offset1:8
ds_write_b128 v11, v[12:15]
ds_write_b32 v0, v1
ds_write_b32 v8, v10 offset:256
ds_write_b64 v16, v[19:20]
ds_write_b8 v0, v6 offset:256
ds_write_b8 v1, v0
ds_wrxchg_rtn_b64 v[0:1], v0, v[1:2]
exp mrt0 v4, v4, v1, v1 compr
exp mrt1 v0, v0, off, off done compr vm
exp mrtz v0, v4, v1, off vm
exp mrtz v2, off, off, off
exp null off, off, off, off done vm
exp pos0 v8, v7, v5, v6 done
flat_atomic_add v0, v[0:1], v2 glc
flat_load_dword v0, v[0:1]
flat_load_dwordx2 v[0:1], v[0:1] offset:2040
flat_load_sbyte v0, v[0:1]
flat_store_dword v[0:1], v2
flat_store_dwordx4 v[4:5], v[0:3]
flat_store_short v[0:1], v2
global_atomic_add v0, v1, s[2:3]
global_atomic_add v0, v[0:1], v2, off glc
global_atomic_add v2, v3, s[0:1] offset:128
global_atomic_add_x2 v2, v[0:1], s[8:9]
global_atomic_add_x2 v[0:1], v[0:1], v[2:3], off glc
global_atomic_cmpswap v0, v[0:1], v[3:4], off glc
global_atomic_cmpswap v3, v[0:1], v[3:4], off offset:40 glc
global_atomic_or v5, v5, v7, s[0:1] glc
global_atomic_sub v1, v5, s[0:1] offset:192
global_atomic_swap v0, v[0:1], v2, off glc
global_atomic_umax v2, v3, s[0:1] offset:256
global_atomic_umax_x2 v2, v[0:1], s[8:9] offset:8
global_atomic_xor v4, v0, s[0:1] offset:160
global_load_dword v0, v[0:1], off glc dlc
global_load_dword v3, v[0:1], off
global_load_dword v4, v[0:1], off offset:40
global_load_dwordx2 v[0:1], v2, s[2:3] glc dlc
global_load_dwordx2 v[0:1], v[0:1], off
global_load_dwordx2 v[24:25], v[8:9], off offset:8
global_load_dwordx3 v[0:2], v[0:1], off
global_load_dwordx4 v[0:3], v[4:5], off
global_load_dwordx4 v[4:7], v[4:5], off offset:16
global_load_short_d16_hi v2, v[0:1], off
global_load_sshort v0, v0, s[0:1]
global_load_ubyte v0, v[0:1], off
global_load_ubyte v3, v[0:1], off offset:1
global_load_ushort v0, v2, s[2:3]
global_load_ushort v9, v[0:1], off offset:1
global_store_byte v0, v1, s[0:1]
global_store_byte v[0:1], v2, off offset:33
global_store_dword v0, v1, s[0:1]
global_store_dword v[0:1], v3, off offset:4
global_store_dwordx2 v2, v[0:1], s[0:1]
global_store_dwordx2 v[14:15], v[18:19], off offset:8
global_store_dwordx3 v3, v[0:2], s[4:5]
global_store_dwordx4 v8, v[0:3], s[0:1] offset:16
global_store_dwordx4 v8, v[4:7], s[0:1]
global_store_dwordx4 v[16:17], v[0:3], off glc slc
global_store_short v0, v1, s[0:1]
global_store_short v[2:3], v9, off offset:1
global_store_short_d16_hi v[0:1], v2, off
image_gather4_c_lz v[0:3], v[3:5], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D
image_load v[2:5], [v14, v11], s[8:15] dmask:0xf dim:SQ_RSRC_IMG_2D unorm
image_sample v[0:3], v[2:3], s[4:11], s[0:3] dmask:0xf dim:SQ_RSRC_IMG_2D
image_sample_b v1, v[8:10], s[12:19], s[20:23] dmask:0x1 dim:SQ_RSRC_IMG_2D
image_sample_d v0, [v3, v5, v5, v4, v0, v1, v7], s[4:11], s[20:23] dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY
image_sample_l v2, v[0:3], s[0:7], s[20:23] dmask:0x1 dim:SQ_RSRC_IMG_3D
image_sample_lz v[0:1], v[0:1], s[0:7], s[8:11] dmask:0x3 dim:SQ_RSRC_IMG_2D
image_store v[2:5], v[18:19], s[16:23] dmask:0xf dim:SQ_RSRC_IMG_2D unorm
s_add_i32 s2, s2, -1
s_add_u32 s0, s0, s1
s_addc_u32 s0, s0, 0
s_addk_i32 s32, 0x200
s_and_b32 s0, s2, 31
s_and_b64 s[0:1], s[0:1], s[2:3]
s_and_saveexec_b32 s4, vcc_lo
s_andn2_b32 exec_lo, exec_lo, s0
s_andn2_saveexec_b32 s0, s0
s_ashr_i32 s1, s0, 31
s_ashr_i64 s[2:3], s[2:3], s4
s_barrier
s_bcnt1_i32_b32 s0, s0
s_bcnt1_i32_b64 s0, s[0:1]
s_bfe_i32 s0, s0, 0xb0005
s_bfe_u32 s0, s0, 0x70009
s_bfm_b32 s0, s0, s1
s_bitcmp0_b32 s0, 4
s_bitset1_b32 s3, 31
s_brev_b32 s0, s0
s_buffer_load_dword s0, s[0:3], 0x104
s_buffer_load_dwordx2 s[0:1], s[0:3], 0x0
s_buffer_load_dwordx4 s[0:3], s[0:3], 0x20
s_buffer_load_dwordx8 s[0:7], s[8:11], 0x0
s_clause 0x1
s_cmov_b32 exec_lo, -1
s_cmp_eq_u32 s2, 9
s_cmp_eq_u64 s[8:9], 0
s_cmp_ge_i32 s2, s3
s_cmp_ge_u32 s0, s1
s_cmp_gt_i32 s2, 0
s_cmp_gt_u32 s6, 7
s_cmp_lg_u32 s0, 0
s_cmp_lg_u64 s[0:1], 0
s_cmp_lt_i32 s0, 6
s_cmp_lt_u32 s6, 6
s_cmpk_lt_u32 s1, 0x1388
s_cselect_b32 s0, 0xffffffc0, 0
s_denorm_mode 15
s_endpgm
s_ff1_i32_b32 s3, s6
s_getpc_b64 s[0:1]
s_inst_prefetch 0x1
s_load_dword s2, s[4:5], 0x2c
s_load_dwordx16 s[8:23], s[0:1], 0x0
s_load_dwordx2 s[0:1], s[4:5], 0x24
s_load_dwordx4 s[0:3], s[4:5], 0x24
s_load_dwordx8 s[8:15], s[4:5], 0x44
s_lshl2_add_u32 s7, s6, -4
s_lshl_b32 s0, s0, s1
s_lshl_b64 s[0:1], s[0:1], s2
s_lshr_b32 s0, s0, 16
s_lshr_b64 s[0:1], s[4:5], s0
s_max_i32 s0, s6, 1
s_min_u32 s1, s6, 4
s_mov_b32 s0, exec_lo
s_mov_b64 s[2:3], -1
s_movk_i32 s4, 0x8000
s_mul_hi_u32 s3, s2, s3
s_mul_i32 s0, s1, s0
s_nand_b32 s0, s0, s1
s_nop 1
s_nor_b32 s16, s2, s3
s_or_b32 s0, vcc_lo, s0
s_or_saveexec_b32 s5, s5
s_orn2_b32 s0, vcc_lo, exec_lo
s_orn2_b64 s[0:1], s[0:1], s[2:3]
s_pack_ll_b32_b16 s0, s0, s1
s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)
s_setpc_b64 s[30:31]
s_setprio 3
s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s12
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 3
s_sext_i32_i16 s0, s0
s_sext_i32_i8 s7, s7
s_sub_i32 s0, 0, s0
s_swappc_b64 s[30:31], s[4:5]
s_waitcnt lgkmcnt(0)
s_waitcnt_vscnt null, 0x0
s_wqm_b32 exec_lo, exec_lo
s_xor_b32 s0, exec_lo, s0
s_xor_saveexec_b32 s16, -1
v_add3_u32 v0, v0, v1, v2
v_add_co_ci_u32_e32 v4, vcc_lo, v5, v8, vcc_lo
v_add_co_ci_u32_e64 v0, null, 0, v2, vcc_lo
v_add_co_u32 v4, vcc_lo, v15, v5
v_add_f16_e32 v0, v0, v1
v_add_f16_e64 v0, s0, s1
v_add_f32_e32 v0, v0, v1
v_add_f32_e32 v3, v4, v2
v_add_f32_e64 v0, s0, s1
v_add_f32_e64 v0, v0, v1 clamp
v_add_f64 v[0:1], v[0:1], v[3:4]
v_add_lshl_u32 v1, v0, v2, 2
v_add_nc_u16 v0, v0, v1
v_add_nc_u32_dpp v0, v0, v1 row_shl:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
v_add_nc_u32_e32 v0, -1, v0
v_add_nc_u32_e64 v0, v0, s4
v_add_nc_u32_e64 v0, v0, v1 clamp
v_add_nc_u32_sdwa v14, v14, v11 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
v_alignbit_b32 v0, v0, v1, v2
v_and_b32_e32 v0, 1, v0
v_and_b32_e64 v0, v31, s4
v_and_b32_sdwa v7, v3, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
v_and_or_b32 v0, v0, v1, v2
v_ashrrev_i16 v0, 3, v0
v_ashrrev_i32_e32 v0, 31, v0
v_ashrrev_i32_e64 v1, s9, v1
v_ashrrev_i64 v[6:7], v6, v[0:1]
v_bcnt_u32_b32 v0, v12, 0
v_bfe_i32 v0, v0, 0, 12
v_bfe_u32 v0, v0, v1, v2
v_bfi_b32 v0, 0x7fff, v0, v1
v_bfrev_b32_e32 v0, v0
v_ceil_f32_e32 v1, s2
v_cmp_eq_f32_e64 s8, v3, v7
v_cmp_eq_u16_sdwa s3, v14, v12 src0_sel:BYTE_0 src1_sel:DWORD
v_cmp_eq_u32_e32 vcc_lo, v3, v4
v_cmp_eq_u32_e64 s4, v1, v3
v_cmp_eq_u32_sdwa s6, v4, v8 src0_sel:WORD_0 src1_sel:DWORD
v_cmp_ge_f32_e32 vcc_lo, 4.0, v4
v_cmp_ge_f32_e64 s0, |v2|, 0.5
v_cmp_ge_u64_e32 vcc_lo, s[4:5], v[5:6]
v_cmp_gt_f32_e32 vcc_lo, 0xf800000, v0
v_cmp_gt_f32_e64 s1, 0xc2fc0000, s0
v_cmp_gt_f64_e32 vcc_lo, 0x10000000, v[2:3]
v_cmp_gt_u16_e32 vcc_lo, v0, v1
v_cmp_gt_u16_e64 s14, 4, v10
v_cmp_le_u32_sdwa s14, s4, v10 src0_sel:DWORD src1_sel:WORD_0
v_cmp_lt_f32_e32 vcc_lo, 1.0, v0
v_cmp_lt_f32_e64 s0, 0, v0
v_cmp_lt_i32_e32 vcc_lo, 5, v0
v_cmp_lt_i32_e64 s0, 9, v1
v_cmp_lt_u16_e32 vcc_lo, 0x3fff, v6
v_cmp_lt_u32_e32 vcc_lo, 0x1387, v1
v_cmp_lt_u32_e64 s5, v0, v1
v_cmp_lt_u64_e32 vcc_lo, 1, v[7:8]
v_cmp_lt_u64_e64 s0, s[2:3], v[7:8]
v_cmp_ne_u16_sdwa s2, v13, v2 src0_sel:BYTE_0 src1_sel:DWORD
v_cmp_ne_u32_sdwa s5, v8, v4 src0_sel:DWORD src1_sel:WORD_0
v_cmp_ne_u64_e32 vcc_lo, 0, v[4:5]
v_cmp_nge_f32_e32 vcc_lo, 0x3ea8f5c3, v0
v_cmp_u_f16_sdwa s2, v13, v13 src0_sel:WORD_1 src1_sel:WORD_1
v_cmpx_ge_f64_e32 0, v[12:13]
v_cmpx_gt_i32_e32 4, v5
v_cmpx_gt_i32_e64 s2, v0
v_cmpx_gt_u32_e32 32, v0
v_cmpx_gt_u32_e64 s0, v0
v_cmpx_le_i32_e64 v1, v3
v_cmpx_ne_u16_e32 0, v3
v_cmpx_nlt_f32_e32 v2, v1
v_cndmask_b32_e32 v0, 0, v0, vcc_lo
v_cndmask_b32_e64 v0, 0, 1, vcc_lo
v_cos_f16_e32 v0, v0
v_cos_f32_e32 v0, v0
v_cubeid_f32 v2, v0, v1, v2
v_cubema_f32 v3, v0, v1, v2
v_cubesc_f32 v4, v0, v1, v2
v_cubetc_f32 v5, v0, v1, v2
v_cvt_f16_f32_e32 v0, v0
v_cvt_f16_i16_e32 v0, v0
v_cvt_f32_f16_e32 v0, v0
v_cvt_f32_f64_e32 v0, s[2:3]
v_cvt_f32_i32_e32 v0, v0
v_cvt_f32_i32_sdwa v4, sext(v0) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0
v_cvt_f32_u32_e32 v1, s2
v_cvt_f32_u32_sdwa v13, v5 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0
v_cvt_f32_ubyte0_e32 v1, v1
v_cvt_f32_ubyte1_e32 v11, v10
v_cvt_f32_ubyte2_e32 v0, v0
v_cvt_f32_ubyte3_e32 v10, v10
v_cvt_f64_f32_e32 v[0:1], v0
v_cvt_f64_i32_e32 v[1:2], v1
v_cvt_f64_u32_e32 v[0:1], v0
v_cvt_i32_f32_e32 v3, v3
v_cvt_i32_f32_sdwa v3, v3 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:DWORD
v_cvt_i32_f64_e32 v4, v[4:5]
v_cvt_pk_u16_u32 v1, v1, v2
v_cvt_pknorm_i16_f32 v0, v1, v0
v_cvt_pknorm_u16_f32 v0, v0, v3
v_cvt_pkrtz_f16_f32_e32 v0, s0, v0
v_cvt_pkrtz_f16_f32_e64 v0, s0, s1
v_cvt_u32_f32_e32 v2, v2
v_cvt_u32_f64_e32 v11, v[14:15]
v_div_fixup_f16 v0, v2, v1, v0
v_div_fixup_f32 v0, v2, v1, v0
v_div_fixup_f64 v[0:1], v[4:5], v[2:3], v[0:1]
v_div_fmas_f32 v2, v2, v3, v5
v_div_fmas_f64 v[4:5], v[4:5], v[6:7], v[8:9]
v_div_scale_f32 v2, null, v1, v1, v0
v_div_scale_f64 v[4:5], null, v[2:3], v[2:3], v[0:1]
v_exp_f32_e32 v0, v0
v_exp_f32_e64 v3, v3 clamp
v_ffbh_i32_e32 v23, v7
v_ffbh_u32_e32 v2, v1
v_ffbl_b32_e32 v15, v11
v_floor_f16_e32 v0, v0
v_floor_f32_e32 v0, v0
v_floor_f64_e32 v[0:1], v[0:1]
v_fma_f16 v0, v0, v1, v2
v_fma_f32 v0, v0, v1, 0.5 clamp
v_fma_f32 v4, -v2, v3, 1.0
v_fma_f64 v[0:1], v[0:1], v[2:3], -v[4:5]
v_fma_mix_f32 v4, -v1, v3, v0 op_sel_hi:[1,0,1]
v_fmaak_f32 v2, s0, v2, 0x43000000
v_fmac_f32_e32 v3, v4, v2
v_fmac_f32_e64 v3, s5, s5
v_fmamk_f32 v4, v5, 0x4f800000, v4
v_fract_f32_e32 v0, v0
v_fract_f64_e32 v[0:1], s[2:3]
v_frexp_exp_i32_f32_e32 v0, v0
v_frexp_exp_i32_f64_e32 v0, v[0:1]
v_frexp_mant_f32_e32 v0, v0
v_interp_p1_f32_e32 v3, v0, attr0.x
v_interp_p1ll_f16 v0, v0, attr1.x high
v_interp_p1ll_f16 v2, v0, attr1.x
v_interp_p2_f16 v0, v1, attr1.x, v0 high
v_interp_p2_f16 v2, v1, attr1.x, v2
v_interp_p2_f32_e32 v3, v1, attr0.x
v_ldexp_f16_e32 v0, v0, v1
v_ldexp_f32 v0, v0, v1
v_ldexp_f64 v[0:1], v[1:2], 32
v_log_f32_e32 v0, v0
v_lshl_add_u32 v0, v0, 3, v1
v_lshl_or_b32 v0, v0, 12, v1
v_lshlrev_b16 v3, 8, v3
v_lshlrev_b32_e32 v3, 16, v2
v_lshlrev_b32_e64 v0, s5, v0
v_lshlrev_b32_sdwa v11, v6, v10 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:WORD_0
v_lshlrev_b64 v[0:1], v2, v[0:1]
v_lshrrev_b16 v0, v1, v0
v_lshrrev_b32_e32 v0, 1, v0
v_lshrrev_b32_e64 v0, v0, s0
v_lshrrev_b32_sdwa v2, v5, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:DWORD
v_lshrrev_b64 v[0:1], v0, s[0:1]
v_mad_i32_i24 v10, s16, v10, v20
v_mad_i64_i32 v[0:1], null, 0x5a82799a, v5, s[2:3]
v_mad_u16 v0, v0, v1, v2
v_mad_u32_u24 v2, s0, v2, s1
v_mad_u64_u32 v[0:1], null, s1, v0, s[0:1]
v_max3_f32 v0, v0, v1, v2
v_max3_u16 v11, v12, v15, v19
v_max_f16_e32 v0, s0, v0
v_max_f16_sdwa v2, v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_1
v_max_f32_e32 v1, v1, v1
v_max_f32_e64 v0, s2, s2
v_max_f64 v[2:3], v[2:3], v[2:3]
v_max_i32_e32 v2, v2, v1
v_max_u16 v13, v18, v19
v_max_u32_e32 v3, v4, v2
v_mbcnt_hi_u32_b32 v0, -1, v0
v_mbcnt_lo_u32_b32 v0, s0, 0
v_med3_f32 v0, s0, v0, v1
v_med3_i32 v1, v1, s4, 0x7fff
v_med3_u16 v14, v18, v19, v20
v_med3_u32 v4, s8, 1, 64
v_min3_u16 v9, v13, v9, v15
v_min_f32_e32 v0, v0, v1
v_min_f32_e64 v0, s0, s1
v_min_i32_e32 v3, 13, v1
v_min_u16 v3, 0xff, v3
v_min_u32_e32 v2, 32, v2
v_mov_b32_e32 v0, 42
v_mov_b32_dpp v1, v0 quad_perm:[3,2,1,0] row_mask:0xf bank_mask:0xf bound_ctrl:1
v_mov_b32_e32 v0, 0
v_mul_f16_e32 v0, 0x34cd, v0
v_mul_f16_e64 v0, -|v0|, v1
v_mul_f32_e32 v0, 0x40400000, v1
v_mul_f32_e64 v0, 0x40400000, s1
v_mul_f32_e64 v0, v1, v2 clamp
v_mul_f64 v[0:1], v[0:1], 4.0
v_mul_hi_i32_i24_e32 v4, v4, v4
v_mul_hi_u32 v3, v2, v3
v_mul_hi_u32_u24_e32 v5, 23, v6
v_mul_i32_i24_e32 v15, s23, v15
v_mul_i32_i24_sdwa v19, s7, v8 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_0
v_mul_lo_u16 v0, v0, v1
v_mul_lo_u32 v3, v3, v2
v_mul_u32_u24_e32 v0, 3, v4
v_mul_u32_u24_sdwa v6, v6, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
v_not_b32_e32 v0, v0
v_not_b32_e32 v2, v2
v_or3_b32 v0, s0, v3, v2
v_or_b32_e32 v0, v1, v0
v_or_b32_sdwa v2, v2, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:DWORD
v_pack_b32_f16 v0, v0, v1
v_perm_b32 v0, 0, v0, 0x10203
v_pk_add_f16 v1, 0x4200, v0 op_sel_hi:[0,1]
v_pk_add_i16 v0, s0, v0 clamp
v_pk_add_u16 v0, v0, v1
v_pk_ashrrev_i16 v0, v0, s0
v_pk_fma_f16 v1, v14, v1, v15
v_pk_lshlrev_b16 v0, 0x90002, v0
v_pk_lshrrev_b16 v3, 8, v4 op_sel_hi:[0,1]
v_pk_mad_u16 v4, v5, v8, v6 op_sel_hi:[0,1,1]
v_pk_max_f16 v1, v1, 0
v_pk_max_u16 v0, v0, v1
v_pk_min_f16 v1, 0x4600, v1 op_sel_hi:[0,1]
v_pk_mul_f16 v1, v13, 0.5 op_sel_hi:[1,0]
v_pk_mul_lo_u16 v1, s2, s3
v_pk_sub_i16 v0, v0, 3 op_sel_hi:[1,0]
v_rcp_f16_e32 v0, v0
v_rcp_f32_e32 v0, v2
v_rcp_f32_e64 v3, |v3|
v_rcp_f64_e32 v[6:7], v[4:5]
v_rcp_iflag_f32_e32 v2, v2
v_readfirstlane_b32 s0, v1
v_readlane_b32 s0, v0, s0
v_rndne_f32_e32 v0, v0
v_rndne_f64_e32 v[4:5], v[4:5]
v_rsq_f32_e32 v0, v0
v_rsq_f64_e32 v[0:1], v[0:1]
v_sin_f32_e32 v0, v0
v_sqrt_f16_e32 v0, v0
v_sqrt_f32_e32 v1, v0
v_sub_co_ci_u32_e64 v12, null, 0, v3, vcc_lo
v_sub_co_u32 v11, vcc_lo, 0, v2
v_sub_f16_e32 v0, s0, v0
v_sub_f32_dpp v2, v0, v1 quad_perm:[1,1,1,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
v_sub_f32_e32 v0, s0, v0
v_sub_f32_e64 v2, s1, s0
v_sub_nc_i32 v2, v0, v1 clamp
v_sub_nc_u16 v0, 0x3e8, v0
v_sub_nc_u16 v0, v0, v1 clamp
v_sub_nc_u32_e32 v1, 32, v2
v_sub_nc_u32_e64 v0, v0, v5
v_sub_nc_u32_sdwa v0, sext(v0), v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
v_subrev_co_ci_u32_e64 v4, null, 0, v4, s4
v_subrev_f32_e32 v0, s0, v0
v_subrev_nc_u32_dpp v0, v0, v0 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
v_subrev_nc_u32_e32 v0, 64, v0
v_subrev_nc_u32_e64 v2, 0x80, v4 clamp
v_swap_b32 v0, v3
v_trunc_f32_e32 v1, v0
v_trunc_f32_e64 v0, -v0
v_trunc_f64_e32 v[10:11], v[10:11]
v_writelane_b32 v0, 9, 5
v_xad_u32 v14, v19, v22, v11
v_xnor_b32_e32 v0, s0, v0
v_xor3_b32 v0, v0, v1, v2
v_xor_b32_e32 v0, 0x8000, v0
v_xor_b32_sdwa v5, sext(v0), v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
