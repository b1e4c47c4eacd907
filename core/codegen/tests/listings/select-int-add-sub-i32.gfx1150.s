fn_add:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_add_nc_u32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_s_add:
	s_add_i32 s0, s0, s1
ps_sv_sub:
	v_sub_nc_u32_e32 v0, s0, v0
kernel_add_literal:
	s_clause 0x1
	s_load_b32 s2, s[4:5], 0x2c
	s_load_b64 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_add_i32 s2, s2, 0x11170
	s_delay_alu instid0(SALU_CYCLE_1)
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s2
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
ps_v_add_minus64:
	v_subrev_nc_u32_e32 v0, 64, v0
fn_sub_from_64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_sub_nc_u32_e32 v0, 64, v0
	s_setpc_b64 s[30:31]
fn_add3:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_add3_u32 v0, v0, v1, v2
	s_setpc_b64 s[30:31]
ps_v_shl_add:
	v_lshl_add_u32 v0, v0, 3, v1
ps_s_neg:
	s_sub_i32 s0, 0, s0
