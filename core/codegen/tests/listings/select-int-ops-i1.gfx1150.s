fn_and:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
kernel_and:
	s_clause 0x1
	s_load_b32 s2, s[4:5], 0x2c
	s_load_b64 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_lshr_b32 s3, s2, 8
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b32 s2, s2, s3
	s_and_b32 s2, s2, 1
	s_delay_alu instid0(SALU_CYCLE_1)
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s2
	global_store_b8 v0, v1, s[0:1]
	s_endpgm
fn_not:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v0, 1, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_ne_u32_e32 vcc_lo, 1, v0
	v_cndmask_b32_e64 v0, 0, 1, vcc_lo
	s_setpc_b64 s[30:31]
fn_add:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_xor_b32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_v_or_of_compares:
	v_cmp_eq_u32_e32 vcc_lo, 3, v0
	v_cmp_lt_i32_e64 s0, 9, v1
	s_or_b32 s0, vcc_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1)
	v_cndmask_b32_e64 v0, 0, 1, s0
ps_s_or_of_compares:
	s_cmp_eq_u32 s0, 3
	s_cselect_b32 s0, -1, 0
	s_cmp_gt_i32 s1, 9
	s_cselect_b32 s1, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_or_b32 s0, s0, s1
	v_cndmask_b32_e64 v0, 0, 1, s0
	s_delay_alu instid0(VALU_DEP_1)
	v_readfirstlane_b32 s0, v0
ps_sv_xor_sext:
	v_cmp_gt_f32_e32 vcc_lo, 1.0, v0
	s_cmp_lg_u32 s0, 0
	s_cselect_b32 s0, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_xor_b32 s0, s0, vcc_lo
	v_cndmask_b32_e64 v0, 0, -1, s0
fn_select:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v0, 1, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_eq_u32_e32 vcc_lo, 1, v0
	v_cndmask_b16 v0.l, v2.l, v1.l, vcc_lo
	s_setpc_b64 s[30:31]
