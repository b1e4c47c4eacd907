fn_minnum:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f32_e32 v1, 1.0, v1
	v_mul_f32_e32 v0, 1.0, v0
	v_min_f32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_v_minnum:
	v_min_f32_e32 v0, v0, v1
ps_s_minnum:
	v_mov_b32_e32 v0, s1
	v_min_f32_e32 v0, s0, v0
kernel_maxnum_1:
	s_load_dword s2, s[4:5], 0x2c
	s_load_dwordx2 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	v_mul_f32_e64 v0, 1.0, s2
	v_max_f32_e32 v2, 1.0, v0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	flat_store_dword v[0:1], v2
	s_endpgm
ps_v_max3:
	v_max3_f32 v0, v0, v1, v2
ps_v_clamp_2_4:
	v_max_f32_e32 v0, 2.0, v0
	v_min_f32_e32 v0, 4.0, v0
ps_sv_med3:
	v_med3_f32 v0, s0, v0, v1
fn_minimum:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_min_f32_e32 v2, v0, v1
	v_mov_b32_e32 v3, 0x7fc00000
	v_cmp_o_f32_e32 vcc, v0, v1
	v_cndmask_b32_e32 v0, v3, v2, vcc
	s_setpc_b64 s[30:31]
fn_maxnum_f64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_max_f64 v[2:3], v[2:3], v[2:3]
	v_max_f64 v[0:1], v[0:1], v[0:1]
	v_max_f64 v[0:1], v[0:1], v[2:3]
	s_setpc_b64 s[30:31]
