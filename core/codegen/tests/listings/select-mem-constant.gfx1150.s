ps_s_i32:
	s_load_b32 s0, s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
kernel_i32:
	s_load_b128 s[0:3], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_load_b32 s2, s[2:3], 0x0
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s2
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
fn_i32:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_load_b32 v0, v[0:1], off
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
ps_s_offset_1024:
	s_load_b64 s[0:1], s[0:1], 0x400
	s_waitcnt lgkmcnt(0)
ps_s_sgpr_offset:
	s_load_b32 s0, s[0:1], s2 offset:0x0
	s_waitcnt lgkmcnt(0)
ps_s_zext_i8_aligned:
	s_load_b32 s0, s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s0, s0, 0xff
ps_s_sext_i16:
	v_mov_b32_e32 v0, 0
	global_load_i16 v0, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s0, v0
kernel_v8i32:
	s_load_b128 s[8:11], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_load_b256 s[0:7], s[10:11], 0x0
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v8, 0 :: v_dual_mov_b32 v1, s5
	v_dual_mov_b32 v0, s4 :: v_dual_mov_b32 v3, s7
	v_dual_mov_b32 v2, s6 :: v_dual_mov_b32 v5, s1
	v_dual_mov_b32 v4, s0 :: v_dual_mov_b32 v7, s3
	v_mov_b32_e32 v6, s2
	s_clause 0x1
	global_store_b128 v8, v[0:3], s[8:9] offset:16
	global_store_b128 v8, v[4:7], s[8:9]
	s_endpgm
ps_sv_divergent_index:
	v_ashrrev_i32_e32 v1, 31, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	v_add_co_u32 v0, vcc_lo, s0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s1, v1, vcc_lo
	global_load_b32 v0, v[0:1], off
	s_waitcnt vmcnt(0)
