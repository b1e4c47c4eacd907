fn_add:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_pk_add_u16 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_s_add:
	v_pk_add_u16 v0, s0, s1
ps_v_sub_splat:
	v_pk_sub_i16 v0, v0, 3 op_sel_hi:[1,0]
kernel_mul:
	s_load_b128 s[0:3], s[4:5], 0x24
	v_mov_b32_e32 v0, 0
	s_waitcnt lgkmcnt(0)
	v_pk_mul_lo_u16 v1, s2, s3
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
fn_shl_const:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_pk_lshlrev_b16 v0, 0x90002, v0
	s_setpc_b64 s[30:31]
ps_sv_ashr:
	v_pk_ashrrev_i16 v0, v0, s0
fn_umax:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_pk_max_u16 v0, v0, v1
	s_setpc_b64 s[30:31]
fn_build:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b16_e32 v0.h, v1.l
	s_setpc_b64 s[30:31]
ps_s_build:
	s_pack_ll_b32_b16 s0, s0, s1
	s_delay_alu instid0(SALU_CYCLE_1)
	v_mov_b32_e32 v0, s0
