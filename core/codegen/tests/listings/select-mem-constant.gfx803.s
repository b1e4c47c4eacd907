ps_s_i32:
	s_load_dword s0, s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
kernel_i32:
	s_load_dwordx4 s[0:3], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_load_dword s2, s[2:3], 0x0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v2, s2
	flat_store_dword v[0:1], v2
	s_endpgm
fn_i32:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_load_dword v0, v[0:1]
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
ps_s_offset_1024:
	s_load_dwordx2 s[0:1], s[0:1], 0x400
	s_waitcnt lgkmcnt(0)
ps_s_sgpr_offset:
	s_load_dword s0, s[0:1], s2
	s_waitcnt lgkmcnt(0)
ps_s_zext_i8_aligned:
	s_load_dword s0, s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s0, s0, 0xff
ps_s_sext_i16:
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	flat_load_sshort v0, v[0:1]
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s0, v0
kernel_v8i32:
	s_load_dwordx4 s[8:11], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_load_dwordx8 s[0:7], s[10:11], 0x0
	s_add_u32 s10, s8, 16
	s_addc_u32 s11, s9, 0
	v_mov_b32_e32 v6, s10
	v_mov_b32_e32 v7, s11
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v0, s4
	v_mov_b32_e32 v1, s5
	v_mov_b32_e32 v2, s6
	v_mov_b32_e32 v3, s7
	flat_store_dwordx4 v[6:7], v[0:3]
	v_mov_b32_e32 v4, s0
	v_mov_b32_e32 v0, s8
	v_mov_b32_e32 v5, s1
	v_mov_b32_e32 v6, s2
	v_mov_b32_e32 v7, s3
	v_mov_b32_e32 v1, s9
	flat_store_dwordx4 v[0:1], v[4:7]
	s_endpgm
ps_sv_divergent_index:
	v_ashrrev_i32_e32 v1, 31, v0
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	v_mov_b32_e32 v2, s1
	v_add_u32_e32 v0, vcc, s0, v0
	v_addc_u32_e32 v1, vcc, v2, v1, vcc
	flat_load_dword v0, v[0:1]
	s_waitcnt vmcnt(0)
