either:
	v_mov_b32_e32 v2, v0
	s_mov_b32 s0, exec_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_cmpx_nlt_f32_e32 v2, v1
	s_xor_b32 s0, exec_lo, s0
	s_cbranch_execnz .LBB0_3
	s_and_not1_saveexec_b32 s0, s0
	s_cbranch_execnz .LBB0_4
.LBB0_2:
	s_or_b32 exec_lo, exec_lo, s0
	s_branch .LBB0_5
.LBB0_3:
	v_mul_f32_e32 v0, 0x40400000, v1
	s_and_not1_saveexec_b32 s0, s0
	s_cbranch_execz .LBB0_2
.LBB0_4:
	v_rcp_f32_e32 v0, v2
	s_or_b32 exec_lo, exec_lo, s0
	s_branch .LBB0_5
.LBB0_5:
halve_until_small:
	s_mov_b32 s0, 0
.LBB1_1:
	v_mul_f32_e32 v0, 0.5, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_cmp_nlt_f32_e32 vcc_lo, 1.0, v0
	s_or_b32 s0, vcc_lo, s0
	s_and_not1_b32 exec_lo, exec_lo, s0
	s_cbranch_execnz .LBB1_1
	s_or_b32 exec_lo, exec_lo, s0
store_if:
	s_mov_b32 s0, exec_lo
	v_cmpx_lt_i32_e32 0, v1
	ds_store_b32 v0, v1
	s_endpgm
