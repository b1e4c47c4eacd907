both_scalar:
	v_mov_b32_e32 v3, s0
	s_or_saveexec_b64 s[2:3], -1
	v_mov_b32_e32 v2, s1
	v_cndmask_b32_e64 v2, v2, v3, s[2:3]
	s_mov_b64 exec, s[2:3]
	v_mov_b32_e32 v3, v2
	global_store_dword v[0:1], v3, off
	s_endpgm
scalar_and_literal:
	v_mov_b32_e32 v3, s0
	s_or_saveexec_b64 s[0:1], -1
	v_mov_b32_e32 v2, 0x3e8
	v_cndmask_b32_e64 v2, v2, v3, s[0:1]
	s_mov_b64 exec, s[0:1]
	v_mov_b32_e32 v3, v2
	global_store_dword v[0:1], v3, off
	s_endpgm
scalar_and_zero:
	v_mov_b32_e32 v3, s0
	s_or_saveexec_b64 s[0:1], -1
	v_cndmask_b32_e64 v2, 0, v3, s[0:1]
	s_mov_b64 exec, s[0:1]
	v_mov_b32_e32 v3, v2
	global_store_dword v[0:1], v3, off
	s_endpgm
