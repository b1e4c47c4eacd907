workgroup:
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	flat_load_b32 v3, v[0:1] scope:SCOPE_SE
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_SE
	s_wait_loadcnt 0x0
	s_wait_storecnt 0x0
	flat_store_b32 v[0:1], v3 scope:SCOPE_SE
	s_wait_storecnt_dscnt 0x0
	flat_atomic_swap_b32 v2, v[0:1], v2 th:TH_ATOMIC_RETURN scope:SCOPE_SE
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_SE
	s_wait_loadcnt 0x0
	global_inv scope:SCOPE_SE
	s_wait_loadcnt 0x0
	flat_atomic_swap_b32 v[0:1], v2 scope:SCOPE_SE
	s_wait_storecnt_dscnt 0x0
	global_inv scope:SCOPE_SE
	s_wait_loadcnt 0x0
	flat_load_b32 v0, v[0:1] scope:SCOPE_SE
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_SE
	s_setpc_b64 s[30:31]
agent:
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	flat_load_b32 v3, v[0:1] scope:SCOPE_DEV
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_DEV
	s_wait_loadcnt 0x0
	s_wait_storecnt 0x0
	flat_store_b32 v[0:1], v3 scope:SCOPE_DEV
	s_wait_storecnt_dscnt 0x0
	flat_atomic_swap_b32 v2, v[0:1], v2 th:TH_ATOMIC_RETURN scope:SCOPE_DEV
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_DEV
	s_wait_loadcnt 0x0
	global_inv scope:SCOPE_DEV
	s_wait_loadcnt 0x0
	flat_atomic_swap_b32 v[0:1], v2 scope:SCOPE_DEV
	s_wait_storecnt_dscnt 0x0
	global_inv scope:SCOPE_DEV
	s_wait_loadcnt 0x0
	flat_load_b32 v0, v[0:1] scope:SCOPE_DEV
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_DEV
	s_setpc_b64 s[30:31]
system:
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	flat_load_b32 v3, v[0:1] scope:SCOPE_SYS
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_SYS
	global_wb scope:SCOPE_SYS
	s_wait_loadcnt 0x0
	s_wait_storecnt 0x0
	flat_store_b32 v[0:1], v3 scope:SCOPE_SYS
	global_wb scope:SCOPE_SYS
	s_wait_storecnt_dscnt 0x0
	flat_atomic_swap_b32 v2, v[0:1], v2 th:TH_ATOMIC_RETURN scope:SCOPE_SYS
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_SYS
	s_wait_loadcnt 0x0
	global_inv scope:SCOPE_SYS
	global_wb scope:SCOPE_SYS
	s_wait_loadcnt 0x0
	s_wait_storecnt 0x0
	flat_atomic_swap_b32 v[0:1], v2 scope:SCOPE_SYS
	s_wait_storecnt_dscnt 0x0
	global_inv scope:SCOPE_SYS
	global_wb scope:SCOPE_SYS
	s_wait_loadcnt 0x0
	s_wait_storecnt 0x0
	flat_load_b32 v0, v[0:1] scope:SCOPE_SYS
	s_wait_loadcnt_dscnt 0x0
	global_inv scope:SCOPE_SYS
	s_setpc_b64 s[30:31]
volatile_and_streaming:
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	flat_load_b32 v2, v[0:1] scope:SCOPE_SYS
	s_wait_loadcnt_dscnt 0x0
	flat_load_b32 v2, v[0:1] scope:SCOPE_SYS
	s_wait_storecnt 0x0
	s_wait_loadcnt_dscnt 0x0
	flat_store_b32 v[0:1], v2 scope:SCOPE_SYS
	s_wait_storecnt_dscnt 0x0
	s_setpc_b64 s[30:31]
