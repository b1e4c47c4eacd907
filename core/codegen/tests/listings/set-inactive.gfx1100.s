both_scalar:
	s_or_saveexec_b32 s2, -1
	v_mov_b32_e32 v2, s1
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v2, v2, s0, s2
	s_mov_b32 exec_lo, s2
	v_mov_b32_e32 v3, v2
	global_store_b32 v[0:1], v3, off
	s_endpgm
scalar_and_literal:
	s_or_saveexec_b32 s1, -1
	v_mov_b32_e32 v2, 0x3e8
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v2, v2, s0, s1
	s_mov_b32 exec_lo, s1
	v_mov_b32_e32 v3, v2
	global_store_b32 v[0:1], v3, off
	s_endpgm
scalar_and_zero:
	s_or_saveexec_b32 s1, -1
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v2, 0, s0, s1
	s_mov_b32 exec_lo, s1
	v_mov_b32_e32 v3, v2
	global_store_b32 v[0:1], v3, off
	s_endpgm
