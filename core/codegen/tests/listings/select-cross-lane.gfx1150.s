fn_readfirstlane:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_readfirstlane_b32 s0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, s0
	s_setpc_b64 s[30:31]
ps_v_readfirstlane:
	v_readfirstlane_b32 s0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, s0
ps_sv_readlane:
	v_readlane_b32 s0, v0, s0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, s0
fn_writelane:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_writelane_b32 v0, 9, 5
	s_setpc_b64 s[30:31]
ps_v_ballot:
	v_cmp_lt_f32_e64 s0, 0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v0, s0
fn_swizzle:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	ds_swizzle_b32 v0, v0 offset:swizzle(QUAD_PERM,3,2,1,0)
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
ps_v_dpp_add:
	v_add_nc_u32_dpp v0, v0, v1 row_shl:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
ps_sv_dpp_mul_sgpr:
	v_mov_b32_e32 v1, 0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mov_b32_dpp v1, v0 quad_perm:[3,2,1,0] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_mul_f32_e32 v0, s0, v1
kernel_bpermute:
	s_load_b32 s0, s[4:5], 0x2c
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v1, s0 :: v_dual_and_b32 v0, 0x3ff, v0
	s_load_b64 s[0:1], s[4:5], 0x24
	ds_bpermute_b32 v0, v1, v0
	v_mov_b32_e32 v1, 0
	s_waitcnt lgkmcnt(0)
	global_store_b32 v1, v0, s[0:1]
	s_endpgm
