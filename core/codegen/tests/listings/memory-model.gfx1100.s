workgroup:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_load_b32 v3, v[0:1] glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl0_inv
	s_waitcnt_vscnt null, 0x0
	flat_store_b32 v[0:1], v3
	s_waitcnt lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	flat_atomic_swap_b32 v2, v[0:1], v2 glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl0_inv
	buffer_gl0_inv
	flat_atomic_swap_b32 v[0:1], v2
	s_waitcnt lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	buffer_gl0_inv
	flat_load_b32 v0, v[0:1] glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl0_inv
	s_setpc_b64 s[30:31]
agent:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_load_b32 v3, v[0:1] glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	s_waitcnt_vscnt null, 0x0
	flat_store_b32 v[0:1], v3
	s_waitcnt lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	flat_atomic_swap_b32 v2, v[0:1], v2 glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	buffer_gl1_inv
	buffer_gl0_inv
	flat_atomic_swap_b32 v[0:1], v2
	s_waitcnt lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	buffer_gl1_inv
	buffer_gl0_inv
	flat_load_b32 v0, v[0:1] glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	s_setpc_b64 s[30:31]
system:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_load_b32 v3, v[0:1] glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	s_waitcnt_vscnt null, 0x0
	flat_store_b32 v[0:1], v3
	s_waitcnt lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	flat_atomic_swap_b32 v2, v[0:1], v2 glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	buffer_gl1_inv
	buffer_gl0_inv
	flat_atomic_swap_b32 v[0:1], v2
	s_waitcnt lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	buffer_gl1_inv
	buffer_gl0_inv
	flat_load_b32 v0, v[0:1] glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	s_setpc_b64 s[30:31]
volatile_and_streaming:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_load_b32 v2, v[0:1] glc dlc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	flat_load_b32 v2, v[0:1] glc dlc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	flat_store_b32 v[0:1], v2 dlc
	s_waitcnt_vscnt null, 0x0
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
