fn_load:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 m0, -1
	ds_read_b32 v0, v0
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
kernel_load:
	s_load_dword s2, s[4:5], 0x2c
	s_load_dwordx2 s[0:1], s[4:5], 0x24
	s_mov_b32 m0, -1
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v0, s2
	ds_read_b32 v2, v0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	s_waitcnt lgkmcnt(0)
	flat_store_dword v[0:1], v2
	s_endpgm
ps_v_load_offset_sext:
	s_mov_b32 m0, -1
	ds_read_i16 v0, v0 offset:1000
	s_waitcnt lgkmcnt(0)
fn_load_pair:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 m0, -1
	ds_read2_b32 v[0:1], v0 offset1:7
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
fn_load_v4f32:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 m0, -1
	ds_read_b128 v[0:3], v0
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
fn_store_i64_align4:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 m0, -1
	ds_write2_b32 v0, v1, v2 offset1:1
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
ps_sv_store_i8:
	v_mov_b32_e32 v1, s0
	s_mov_b32 m0, -1
	ds_write_b8 v1, v0
	s_endpgm
fn_store_pair_stride64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 m0, -1
	ds_write2st64_b32 v0, v1, v2 offset1:8
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
kernel_variable:
	s_load_dwordx4 s[0:3], s[4:5], 0x24
	v_lshlrev_b32_e32 v0, 2, v0
	s_mov_b32 m0, -1
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v1, s3
	s_lshl_b32 s2, s2, 2
	ds_write_b32 v0, v1
	v_mov_b32_e32 v0, s2
	ds_read_b32 v2, v0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	s_waitcnt lgkmcnt(0)
	flat_store_dword v[0:1], v2
	s_endpgm
