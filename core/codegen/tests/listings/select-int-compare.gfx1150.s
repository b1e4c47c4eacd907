fn_eq:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_eq_u32_e32 vcc_lo, v0, v1
	v_cndmask_b32_e64 v0, 0, 1, vcc_lo
	s_setpc_b64 s[30:31]
ps_s_eq:
	s_cmp_eq_u32 s0, s1
	s_cselect_b32 s0, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v0, 0, 1, s0
	v_readfirstlane_b32 s0, v0
ps_v_ult_literal:
	v_cmp_gt_u32_e32 vcc_lo, 0x3e8, v0
	v_cndmask_b32_e64 v0, 0, -1, vcc_lo
kernel_sge:
	s_load_b128 s[0:3], s[4:5], 0x24
	v_mov_b32_e32 v0, 0
	s_waitcnt lgkmcnt(0)
	s_cmp_ge_i32 s2, s3
	s_cselect_b32 s2, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1)
	v_cndmask_b32_e64 v1, 0, -1, s2
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
fn_ugt_i16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_gt_u16_e32 vcc_lo, v0.l, v1.l
	v_cndmask_b32_e64 v0, 0, 1, vcc_lo
	s_setpc_b64 s[30:31]
fn_slt_i64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_lt_i64_e32 vcc_lo, v[0:1], v[2:3]
	v_cndmask_b32_e64 v0, 0, 1, vcc_lo
	s_setpc_b64 s[30:31]
ps_s_slt_i64:
	v_cmp_lt_i64_e64 s0, s[0:1], s[2:3]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v0, 0, 1, s0
	v_readfirstlane_b32 s0, v0
ps_s_ne_zero_i64:
	s_cmp_lg_u64 s[0:1], 0
	s_cselect_b32 s0, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v0, 0, 1, s0
	v_readfirstlane_b32 s0, v0
ps_sv_bit_test:
	s_bitcmp0_b32 s0, 4
	s_cselect_b32 vcc_lo, -1, 0
	v_cndmask_b32_e32 v0, 0, v0, vcc_lo
