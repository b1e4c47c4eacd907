strict_constants:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_add_f32_e64 v0, 0x30800000, 1.0
	s_setpc_b64 s[30:31]
strict_is_not_fused:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f32_e32 v1, v0, v1
	s_delay_alu instid0(VALU_DEP_1)
	v_add_f32_e32 v0, v1, v0
	s_setpc_b64 s[30:31]
strict_in_a_mode:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f32_e32 v1, 1.0, v0
	s_round_mode 0xf
	s_delay_alu instid0(VALU_DEP_1)
	v_add_f32_e32 v0, v1, v0
	s_round_mode 0x0
	s_setpc_b64 s[30:31]
copy_fat:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_dual_mov_b32 v4, s21 :: v_dual_mov_b32 v5, s16
	s_mov_b32 s7, s20
	s_mov_b32 s6, s19
	s_mov_b32 s5, s18
	s_mov_b32 s4, s17
	buffer_load_b128 v[0:3], v4, s[4:7], 0 offen
	s_waitcnt vmcnt(0)
	buffer_store_b128 v[0:3], v5, s[0:3], 0 offen
	buffer_load_b128 v[0:3], v4, s[4:7], 0 offen offset:16
	s_waitcnt vmcnt(0)
	buffer_store_b128 v[0:3], v5, s[0:3], 0 offen offset:16
	s_setpc_b64 s[30:31]
launder_fat:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v0, s16
	buffer_load_b32 v0, v0, s[0:3], 0 offen
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
choice_of_constraints:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32 v0, v0
	s_setpc_b64 s[30:31]
displaced:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, table@rel32@lo+12
	s_addc_u32 s1, s1, table@rel32@hi+20
	s_delay_alu instid0(SALU_CYCLE_1)
	v_dual_mov_b32 v0, s0 :: v_dual_mov_b32 v1, s1
	s_setpc_b64 s[30:31]
is_multiple:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, 0xcccccccd
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[1:2], null, v0, s0, 0x19999999
	v_cmp_gt_u32_e32 vcc_lo, 0x33333333, v1
	v_cndmask_b32_e64 v0, 0, 1, vcc_lo
	s_setpc_b64 s[30:31]
exact:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_ashrrev_i32_e32 v0, 2, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_mul_lo_u32 v0, 0xaaaaaaab, v0
	s_setpc_b64 s[30:31]
tenth:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_hi_u32 v2, 0xcccccccd, v0
	v_mov_b32_e32 v3, 0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[4:5], null, 0xcccccccd, v1, v[2:3]
	v_mov_b32_e32 v2, v4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[6:7], null, 0xcccccccc, v0, v[2:3]
	v_add_co_u32 v2, s0, v5, v7
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v3, null, 0, 0, s0
	v_mad_u64_u32 v[4:5], null, 0xcccccccc, v1, v[2:3]
	s_delay_alu instid0(VALU_DEP_1)
	v_alignbit_b32 v0, v5, v4, 3
	v_lshrrev_b32_e32 v1, 3, v5
	s_setpc_b64 s[30:31]
relu:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_max_f32_e32 v0, v0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_max_f32_e32 v0, 0, v0
	s_setpc_b64 s[30:31]
dot:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_dot2acc_f32_f16 v2, v0, v1
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, v2
	s_setpc_b64 s[30:31]
table:
