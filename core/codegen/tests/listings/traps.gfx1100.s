before_a_store:
	s_cbranch_execnz .LBB0_2
	s_load_b64 s[0:1], s[4:5], 0x24
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 1
	s_waitcnt lgkmcnt(0)
	global_store_b32 v0, v1, s[0:1] dlc
	s_waitcnt_vscnt null, 0x0
.LBB0_2:
	s_endpgm
alone:
	s_endpgm
