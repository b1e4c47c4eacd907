before_a_store:
	s_cbranch_execnz .LBB0_2
	s_load_dwordx2 s[0:1], s[4:5], 0x24
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v1, 1
	s_waitcnt lgkmcnt(0)
	global_store_dword v0, v1, s[0:1]
	s_waitcnt vmcnt(0)
.LBB0_2:
	s_endpgm
alone:
	s_endpgm
