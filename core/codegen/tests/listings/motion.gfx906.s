one_zero_for_the_sum_and_the_address:
	v_mov_b32_e32 v3, 0
	s_mov_b64 s[2:3], 0
	v_mov_b32_e32 v4, v3
.LBB0_1:
	v_lshlrev_b64 v[5:6], 2, v[2:3]
	v_add_u32_e32 v2, 64, v2
	v_add_co_u32_e32 v5, vcc, v0, v5
	v_addc_co_u32_e32 v6, vcc, v1, v6, vcc
	global_load_dword v5, v[5:6], off
	v_cmp_le_u32_e32 vcc, s0, v2
	s_or_b64 s[2:3], vcc, s[2:3]
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v4, v4, v5
	s_andn2_b64 exec, exec, s[2:3]
	s_cbranch_execnz .LBB0_1
	s_or_b64 exec, exec, s[2:3]
	v_mov_b32_e32 v0, v4
sign_of_both_paths:
	s_cmp_lt_i32 s2, 1
	v_ashrrev_i32_e32 v1, 31, v0
	s_cbranch_scc1 .LBB1_2
	v_lshrrev_b32_e32 v2, 28, v1
	v_add_u32_e32 v2, v0, v2
	v_ashrrev_i32_e32 v2, 4, v2
	v_mov_b32_e32 v3, 0
	global_store_dword v3, v2, s[0:1]
	s_waitcnt vmcnt(0)
.LBB1_2:
	v_mov_b32_e32 v2, 0
	global_store_dwordx2 v2, v[0:1], s[0:1]
	s_endpgm
byte_switch:
	global_load_ubyte v2, v[0:1], off
	s_waitcnt vmcnt(0)
	v_cmp_eq_u16_e32 vcc, 35, v2
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execz .LBB2_2
	v_mov_b32_e32 v2, 0
	global_store_byte v[0:1], v2, off
.LBB2_2:
	s_endpgm
