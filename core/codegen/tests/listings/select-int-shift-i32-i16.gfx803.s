fn_shl:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_lshlrev_b32_e32 v0, v1, v0
	s_setpc_b64 s[30:31]
ps_s_shl:
	s_lshl_b32 s0, s0, s1
ps_sv_lshr:
	v_lshrrev_b32_e64 v0, v0, s0
kernel_ashr_31:
	s_load_dword s2, s[4:5], 0x2c
	s_load_dwordx2 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_ashr_i32 s2, s2, 31
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	v_mov_b32_e32 v2, s2
	flat_store_dword v[0:1], v2
	s_endpgm
fn_shl_masked_amount:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_lshlrev_b32_e32 v0, v1, v0
	s_setpc_b64 s[30:31]
ps_v_shl_or:
	v_lshlrev_b32_e32 v0, 12, v0
	v_or_b32_e32 v0, v0, v1
fn_shl_i16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_lshlrev_b16_e32 v0, v1, v0
	s_setpc_b64 s[30:31]
ps_s_ashr_i16:
	s_and_b32 s1, 0xffff, s1
	s_sext_i32_i16 s0, s0
	s_ashr_i32 s0, s0, s1
	v_mov_b32_e32 v2, s0
	flat_store_short v[0:1], v2
	s_endpgm
