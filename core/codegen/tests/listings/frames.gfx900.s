leaf_with_array:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	buffer_store_dword v0, off, s[0:3], s32 offset:120
	s_waitcnt vmcnt(0)
	buffer_load_dword v0, off, s[0:3], s32 glc
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
keeps_argument:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, s33
	s_mov_b32 s33, s32
	s_or_saveexec_b64 s[6:7], -1
	buffer_store_dword v41, off, s[0:3], s33 offset:4
	s_mov_b64 exec, s[6:7]
	v_writelane_b32 v41, s4, 2
	s_addk_i32 s32, 0x400
	v_writelane_b32 v41, s30, 0
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, elsewhere@rel32@lo+4
	s_addc_u32 s5, s5, elsewhere@rel32@hi+12
	buffer_store_dword v40, off, s[0:3], s33
	v_writelane_b32 v41, s31, 1
	v_mov_b32_e32 v40, v0
	s_swappc_b64 s[30:31], s[4:5]
	v_add_u32_e32 v0, v40, v0
	buffer_load_dword v40, off, s[0:3], s33
	v_readlane_b32 s31, v41, 1
	v_readlane_b32 s30, v41, 0
	s_mov_b32 s32, s33
	v_readlane_b32 s4, v41, 2
	s_or_saveexec_b64 s[6:7], -1
	buffer_load_dword v41, off, s[0:3], s33 offset:4
	s_mov_b64 exec, s[6:7]
	s_mov_b32 s33, s4
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
tail_call:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, elsewhere@rel32@lo+4
	s_addc_u32 s5, s5, elsewhere@rel32@hi+12
	s_setpc_b64 s[4:5]
