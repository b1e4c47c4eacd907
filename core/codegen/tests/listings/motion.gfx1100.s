one_zero_for_the_sum_and_the_address:
	v_mov_b32_e32 v3, 0
	s_mov_b32 s1, 0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v4, v3
.LBB0_1:
	v_lshlrev_b64 v[5:6], 2, v[2:3]
	v_add_nc_u32_e32 v2, 64, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v5, vcc_lo, v0, v5
	v_add_co_ci_u32_e64 v6, null, v1, v6, vcc_lo
	s_delay_alu instid0(VALU_DEP_3)
	v_cmp_le_u32_e32 vcc_lo, s0, v2
	global_load_b32 v5, v[5:6], off
	s_or_b32 s1, vcc_lo, s1
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v4, v4, v5
	s_and_not1_b32 exec_lo, exec_lo, s1
	s_cbranch_execnz .LBB0_1
	s_or_b32 exec_lo, exec_lo, s1
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, v4
sign_of_both_paths:
	v_ashrrev_i32_e32 v1, 31, v0
	s_cmp_lt_i32 s2, 1
	s_cbranch_scc1 .LBB1_2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshrrev_b32_e32 v2, 28, v1
	v_dual_mov_b32 v3, 0 :: v_dual_add_nc_u32 v2, v0, v2
	s_delay_alu instid0(VALU_DEP_1)
	v_ashrrev_i32_e32 v2, 4, v2
	global_store_b32 v3, v2, s[0:1] dlc
	s_waitcnt_vscnt null, 0x0
.LBB1_2:
	v_mov_b32_e32 v2, 0
	global_store_b64 v2, v[0:1], s[0:1]
	s_endpgm
byte_switch:
	global_load_d16_u8 v2, v[0:1], off
	s_mov_b32 s0, exec_lo
	s_waitcnt vmcnt(0)
	v_cmpx_eq_u16_e32 35, v2.l
	s_cbranch_execz .LBB2_2
	v_mov_b16_e32 v2.l, 0
	global_store_b8 v[0:1], v2, off
.LBB2_2:
	s_endpgm
