leaf_with_array:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	scratch_store_b32 off, v0, s32 offset:120 dlc
	s_waitcnt_vscnt null, 0x0
	scratch_load_b32 v0, off, s32 glc dlc
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
keeps_argument:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, s33
	s_mov_b32 s33, s32
	s_or_saveexec_b32 s1, -1
	scratch_store_b32 off, v41, s33 offset:4
	s_mov_b32 exec_lo, s1
	v_writelane_b32 v41, s0, 2
	s_add_i32 s32, s32, 16
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, elsewhere@rel32@lo+4
	s_addc_u32 s1, s1, elsewhere@rel32@hi+12
	scratch_store_b32 off, v40, s33
	v_mov_b32_e32 v40, v0
	v_writelane_b32 v41, s30, 0
	v_writelane_b32 v41, s31, 1
	s_swappc_b64 s[30:31], s[0:1]
	s_delay_alu instid0(VALU_DEP_3)
	v_add_nc_u32_e32 v0, v40, v0
	scratch_load_b32 v40, off, s33
	v_readlane_b32 s31, v41, 1
	v_readlane_b32 s30, v41, 0
	s_mov_b32 s32, s33
	v_readlane_b32 s0, v41, 2
	s_or_saveexec_b32 s1, -1
	scratch_load_b32 v41, off, s33 offset:4
	s_mov_b32 exec_lo, s1
	s_mov_b32 s33, s0
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
tail_call:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, elsewhere@rel32@lo+4
	s_addc_u32 s1, s1, elsewhere@rel32@hi+12
	s_delay_alu instid0(SALU_CYCLE_1)
	s_setpc_b64 s[0:1]
