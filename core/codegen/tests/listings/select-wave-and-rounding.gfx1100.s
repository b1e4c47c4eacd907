fadd_v:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, exec_lo
	s_brev_b32 s1, 1
.LBB0_1:
	s_ctz_i32_b32 s2, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_readlane_b32 s3, v0, s2
	s_bitset0_b32 s0, s2
	s_cmp_lg_u32 s0, 0
	v_add_f32_e64 v1, s1, s3
	s_delay_alu instid0(VALU_DEP_1)
	v_readfirstlane_b32 s1, v1
	s_cbranch_scc1 .LBB0_1
	v_mov_b32_e32 v0, s1
	s_setpc_b64 s[30:31]
fsub_v:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, exec_lo
	s_mov_b32 s1, 0
.LBB1_1:
	s_ctz_i32_b32 s2, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_readlane_b32 s3, v0, s2
	s_bitset0_b32 s0, s2
	s_cmp_lg_u32 s0, 0
	v_sub_f32_e64 v1, s1, s3
	s_delay_alu instid0(VALU_DEP_1)
	v_readfirstlane_b32 s1, v1
	s_cbranch_scc1 .LBB1_1
	v_mov_b32_e32 v0, s1
	s_setpc_b64 s[30:31]
fmin_v:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, exec_lo
	s_mov_b32 s1, 0x7fc00000
.LBB2_1:
	s_ctz_i32_b32 s2, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_readlane_b32 s3, v0, s2
	s_bitset0_b32 s0, s2
	s_cmp_lg_u32 s0, 0
	v_min_f32_e64 v1, s1, s3
	s_delay_alu instid0(VALU_DEP_1)
	v_readfirstlane_b32 s1, v1
	s_cbranch_scc1 .LBB2_1
	v_mov_b32_e32 v0, s1
	s_setpc_b64 s[30:31]
fmax_v:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, exec_lo
	s_mov_b32 s1, 0x7fc00000
.LBB3_1:
	s_ctz_i32_b32 s2, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_readlane_b32 s3, v0, s2
	s_bitset0_b32 s0, s2
	s_cmp_lg_u32 s0, 0
	v_max_f32_e64 v1, s1, s3
	s_delay_alu instid0(VALU_DEP_1)
	v_readfirstlane_b32 s1, v1
	s_cbranch_scc1 .LBB3_1
	v_mov_b32_e32 v0, s1
	s_setpc_b64 s[30:31]
fadd_s:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s1, exec_lo
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_bcnt1_i32_b32 s1, s1
	v_cvt_f32_i32_e32 v0, s1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v0, s0, v0
	v_readfirstlane_b32 s0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, s0
	s_setpc_b64 s[30:31]
fsub_s:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s1, exec_lo
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_bcnt1_i32_b32 s1, s1
	v_cvt_f32_i32_e32 v0, s1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e64 v0, -s0, v0
	v_readfirstlane_b32 s0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, s0
	s_setpc_b64 s[30:31]
shuffle:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_lshlrev_b32_e32 v1, 2, v1
	ds_bpermute_b32 v0, v1, v0
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
near:
	v_cvt_f16_f32_e64 v0.l, v0
two:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 3, 1), 1
	v_cvt_f16_f32_e64 v1.h, v1
	v_cvt_f16_f32_e64 v1.l, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, v1
dbl:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 3, 1), 1
	v_cvt_f32_f64_e32 v0, v[0:1]
	s_delay_alu instid0(VALU_DEP_1)
	v_add_f32_e32 v0, v0, v2
w:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b32 vcc_lo, -1
	s_clause 0x1
	scratch_store_b32 off, v0, s32
	scratch_store_b32 off, v1, s32 offset:4
	s_mov_b32 exec_lo, -1
	v_dual_cndmask_b32 v0, 5, v0 :: v_dual_cndmask_b32 v1, 3, v1
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_dpp v0, v1 quad_perm:[1,0,0,0] row_mask:0x1 bank_mask:0x1
	s_xor_b32 exec_lo, vcc_lo, -1
	s_clause 0x1
	scratch_load_b32 v0, off, s32
	scratch_load_b32 v1, off, s32 offset:4
	s_mov_b32 exec_lo, vcc_lo
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
c:
	v_dual_mov_b32 v3, v2 :: v_dual_mov_b32 v2, v1
	v_mov_b32_e32 v1, 7
	s_mov_b32 s1, w@abs32@hi
	s_mov_b32 s0, w@abs32@lo
	s_mov_b32 s32, 0
	s_swappc_b64 s[30:31], s[0:1]
	global_store_b32 v[2:3], v0, off
	s_endpgm
relocated:
	v_mov_b32_e32 v0, offset@abs32@lo
warm:
	s_wqm_b32 exec_lo, exec_lo
	image_sample off, v[0:1], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D
	s_endpgm
masked:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_load_b32 v0, v[0:1], off
	v_mov_b32_e32 v1, v3
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
flag_on_stack:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	scratch_load_u8 v2, off, s32
	s_waitcnt vmcnt(0)
	v_and_b32_e32 v2, 1, v2
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_eq_u32_e32 vcc_lo, 1, v2
	v_cndmask_b32_e32 v0, v1, v0, vcc_lo
	s_setpc_b64 s[30:31]
