fn_eq:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_eq_u32_e32 vcc, v0, v1
	v_cndmask_b32_e64 v0, 0, 1, vcc
	s_setpc_b64 s[30:31]
ps_s_eq:
	s_cmp_eq_u32 s0, s1
	s_cselect_b64 s[0:1], -1, 0
	v_cndmask_b32_e64 v0, 0, 1, s[0:1]
	v_readfirstlane_b32 s0, v0
ps_v_ult_literal:
	s_movk_i32 s0, 0x3e8
	v_cmp_gt_u32_e32 vcc, s0, v0
	v_cndmask_b32_e64 v0, 0, -1, vcc
kernel_sge:
	s_load_dwordx4 s[0:3], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_cmp_ge_i32 s2, s3
	s_cselect_b64 s[2:3], -1, 0
	v_mov_b32_e32 v0, s0
	v_cndmask_b32_e64 v2, 0, -1, s[2:3]
	v_mov_b32_e32 v1, s1
	flat_store_dword v[0:1], v2
	s_endpgm
fn_ugt_i16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_gt_u16_e32 vcc, v0, v1
	v_cndmask_b32_e64 v0, 0, 1, vcc
	s_setpc_b64 s[30:31]
fn_slt_i64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_lt_i64_e32 vcc, v[0:1], v[2:3]
	v_cndmask_b32_e64 v0, 0, 1, vcc
	s_setpc_b64 s[30:31]
ps_s_slt_i64:
	v_mov_b32_e32 v0, s2
	v_mov_b32_e32 v1, s3
	v_cmp_lt_i64_e32 vcc, s[0:1], v[0:1]
	v_cndmask_b32_e64 v0, 0, 1, vcc
	v_readfirstlane_b32 s0, v0
ps_s_ne_zero_i64:
	s_cmp_lg_u64 s[0:1], 0
	s_cselect_b64 s[0:1], -1, 0
	v_cndmask_b32_e64 v0, 0, 1, s[0:1]
	v_readfirstlane_b32 s0, v0
ps_sv_bit_test:
	s_bitcmp0_b32 s0, 4
	s_cselect_b64 vcc, -1, 0
	v_cndmask_b32_e32 v0, 0, v0, vcc
