dependent_samples:
	s_mov_b32 s12, exec_lo
	s_wqm_b32 exec_lo, exec_lo
	image_sample v0, v0, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D
	s_and_b32 exec_lo, exec_lo, s12
	s_waitcnt vmcnt(0)
	image_sample v[0:3], v0, s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_1D
	s_waitcnt vmcnt(0)
alpha_test:
	v_cmp_ge_f32_e32 vcc_lo, v0, v1
	s_mov_b32 s0, exec_lo
	s_and_not1_b32 s1, exec_lo, vcc_lo
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_not1_b32 s0, s0, s1
	s_cbranch_scc0 .LBB1_2
	s_and_b32 exec_lo, exec_lo, s0
	exp mrt0 v0, v0, v1, v1 done
	s_endpgm
.LBB1_2:
	s_mov_b32 exec_lo, 0
	exp mrt0 off, off, off, off done
	s_endpgm
demote_then_sample:
	s_mov_b32 s12, exec_lo
	s_wqm_b32 exec_lo, exec_lo
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	s_and_b32 exec_lo, exec_lo, s12
	v_cmp_gt_f32_e32 vcc_lo, v1, v0
	s_and_not1_b32 s13, exec_lo, vcc_lo
	s_and_not1_b32 s12, s12, s13
	s_cbranch_scc0 .LBB2_2
	s_and_b32 exec_lo, exec_lo, s12
	image_sample v0, v0, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D
	s_waitcnt vmcnt(0)
	s_branch .LBB2_3
.LBB2_2:
	s_mov_b32 exec_lo, 0
	exp mrt0 off, off, off, off done
	s_endpgm
.LBB2_3:
all_lanes:
	s_or_saveexec_b32 s0, -1
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v1, 0, v0, s0
	v_mul_lo_u32 v1, v1, v1
	s_mov_b32 exec_lo, s0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v0, v1
