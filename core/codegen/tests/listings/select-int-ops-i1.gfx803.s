fn_and:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
kernel_and:
	s_load_dword s2, s[4:5], 0x2c
	s_load_dwordx2 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_lshr_b32 s3, s2, 8
	s_and_b32 s2, s2, s3
	s_and_b32 s2, s2, 1
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	v_mov_b32_e32 v2, s2
	flat_store_byte v[0:1], v2
	s_endpgm
fn_not:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v0, 1, v0
	v_cmp_ne_u32_e32 vcc, 1, v0
	v_cndmask_b32_e64 v0, 0, 1, vcc
	s_setpc_b64 s[30:31]
fn_add:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_xor_b32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_v_or_of_compares:
	v_cmp_eq_u32_e32 vcc, 3, v0
	v_cmp_lt_i32_e64 s[0:1], 9, v1
	s_or_b64 s[0:1], vcc, s[0:1]
	v_cndmask_b32_e64 v0, 0, 1, s[0:1]
ps_s_or_of_compares:
	s_cmp_eq_u32 s0, 3
	s_cselect_b64 s[2:3], -1, 0
	s_cmp_gt_i32 s1, 9
	s_cselect_b64 s[0:1], -1, 0
	s_or_b64 s[0:1], s[2:3], s[0:1]
	v_cndmask_b32_e64 v0, 0, 1, s[0:1]
	v_readfirstlane_b32 s0, v0
ps_sv_xor_sext:
	s_cmp_lg_u32 s0, 0
	s_cselect_b64 s[0:1], -1, 0
	v_cmp_gt_f32_e32 vcc, 1.0, v0
	s_xor_b64 s[0:1], s[0:1], vcc
	v_cndmask_b32_e64 v0, 0, -1, s[0:1]
fn_select:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v0, 1, v0
	v_cmp_eq_u32_e32 vcc, 1, v0
	v_cndmask_b32_e32 v0, v2, v1, vcc
	s_setpc_b64 s[30:31]
