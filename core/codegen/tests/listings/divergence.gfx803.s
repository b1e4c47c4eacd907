either:
	v_mov_b32_e32 v2, v0
	v_cmp_nlt_f32_e32 vcc, v2, v1
	s_and_saveexec_b64 s[0:1], vcc
	s_xor_b64 s[0:1], exec, s[0:1]
	s_cbranch_execnz .LBB0_3
	s_andn2_saveexec_b64 s[0:1], s[0:1]
	s_cbranch_execnz .LBB0_4
.LBB0_2:
	s_or_b64 exec, exec, s[0:1]
	s_branch .LBB0_5
.LBB0_3:
	v_mul_f32_e32 v0, 0x40400000, v1
	s_andn2_saveexec_b64 s[0:1], s[0:1]
	s_cbranch_execz .LBB0_2
.LBB0_4:
	v_rcp_f32_e32 v0, v2
	s_or_b64 exec, exec, s[0:1]
	s_branch .LBB0_5
.LBB0_5:
halve_until_small:
	s_mov_b64 s[0:1], 0
.LBB1_1:
	v_mul_f32_e32 v0, 0.5, v0
	v_cmp_nlt_f32_e32 vcc, 1.0, v0
	s_or_b64 s[0:1], vcc, s[0:1]
	s_andn2_b64 exec, exec, s[0:1]
	s_cbranch_execnz .LBB1_1
	s_or_b64 exec, exec, s[0:1]
store_if:
	v_cmp_lt_i32_e32 vcc, 0, v1
	s_and_saveexec_b64 s[0:1], vcc
	s_mov_b32 m0, -1
	ds_write_b32 v0, v1
	s_endpgm
