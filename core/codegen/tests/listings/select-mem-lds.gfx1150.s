fn_load:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	ds_load_b32 v0, v0
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
kernel_load:
	s_load_b32 s0, s[4:5], 0x2c
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v0, s0
	s_load_b64 s[0:1], s[4:5], 0x24
	ds_load_b32 v0, v0
	s_waitcnt lgkmcnt(0)
	global_store_b32 v1, v0, s[0:1]
	s_endpgm
ps_v_load_offset_sext:
	ds_load_i16 v0, v0 offset:1000
	s_waitcnt lgkmcnt(0)
fn_load_pair:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	ds_load_2addr_b32 v[0:1], v0 offset1:7
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
fn_load_v4f32:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	ds_load_b128 v[0:3], v0
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
fn_store_i64_align4:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	ds_store_2addr_b32 v0, v1, v2 offset1:1
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
ps_sv_store_i8:
	v_mov_b32_e32 v1, s0
	ds_store_b8 v1, v0
	s_endpgm
fn_store_pair_stride64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	ds_store_2addr_stride64_b32 v0, v1, v2 offset1:8
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
kernel_variable:
	s_load_b128 s[0:3], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v1, s3 :: v_dual_and_b32 v0, 0x3ff, v0
	s_lshl_b32 s2, s2, 2
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v0, 2, v0
	v_mov_b32_e32 v2, s2
	ds_store_b32 v0, v1
	ds_load_b32 v0, v2
	v_mov_b32_e32 v1, 0
	s_waitcnt lgkmcnt(0)
	global_store_b32 v1, v0, s[0:1]
	s_endpgm
