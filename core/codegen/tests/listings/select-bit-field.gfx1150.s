fn_ubfe:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_bfe_u32 v0, v0, v1, v2
	s_setpc_b64 s[30:31]
ps_s_sbfe_const:
	s_bfe_i32 s0, s0, 0xb0005
ps_v_shift_mask:
	v_bfe_u32 v0, v0, 9, 7
ps_s_shift_mask:
	s_bfe_u32 s0, s0, 0x70009
fn_sign_extend_12:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_bfe_i32 v0, v0, 0, 12
	s_setpc_b64 s[30:31]
kernel_sign_extend_12:
	s_clause 0x1
	s_load_b32 s2, s[4:5], 0x2c
	s_load_b64 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_bfe_i32 s2, s2, 0xc0000
	s_delay_alu instid0(SALU_CYCLE_1)
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s2
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
ps_s_make_mask:
	s_bfm_b32 s0, s0, s1
fn_low_bits:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_bfe_u32 v0, v0, 0, v1
	s_setpc_b64 s[30:31]
