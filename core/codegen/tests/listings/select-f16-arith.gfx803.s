fn_add:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_add_f16_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_s_add:
	v_mov_b32_e32 v0, s1
	v_add_f16_e32 v0, s0, v0
kernel_add:
	s_load_dword s2, s[4:5], 0x2c
	s_load_dwordx2 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_lshr_b32 s3, s2, 16
	v_mov_b32_e32 v0, s3
	v_add_f16_e32 v2, s2, v0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	flat_store_short v[0:1], v2
	s_endpgm
ps_sv_sub:
	v_sub_f16_e32 v0, s0, v0
ps_v_mul_2:
	v_add_f16_e32 v0, v0, v0
fn_mul_literal:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f16_e32 v0, 0x34cd, v0
	s_setpc_b64 s[30:31]
fn_fma:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_fma_f16 v0, v0, v1, v2
	s_setpc_b64 s[30:31]
ps_s_fma:
	v_mov_b32_e32 v0, s1
	v_mov_b32_e32 v1, s2
	v_fma_f16 v0, s0, v0, v1
fn_div:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cvt_f32_f16_e32 v2, v1
	v_cvt_f32_f16_e32 v3, v0
	v_rcp_f32_e32 v4, v2
	v_mul_f32_e32 v5, v3, v4
	v_mad_f32 v6, -v2, v5, v3
	v_mac_f32_e32 v5, v6, v4
	v_mad_f32 v2, -v2, v5, v3
	v_mul_f32_e32 v2, v2, v4
	v_and_b32_e32 v2, 0xff800000, v2
	v_add_f32_e32 v2, v2, v5
	v_cvt_f16_f32_e32 v2, v2
	v_div_fixup_f16 v0, v2, v1, v0
	s_setpc_b64 s[30:31]
