fn_sqrt:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f32_e32 v1, 0x4f800000, v0
	v_cmp_gt_f32_e32 vcc_lo, 0xf800000, v0
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e32 v0, v0, v1, vcc_lo
	v_sqrt_f32_e32 v1, v0
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_add_nc_u32_e32 v2, -1, v1
	v_add_nc_u32_e32 v3, 1, v1
	v_fma_f32 v4, -v2, v1, v0
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_fma_f32 v5, -v3, v1, v0
	v_cmp_ge_f32_e64 s0, 0, v4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v1, v1, v2, s0
	v_cmp_lt_f32_e64 s0, 0, v5
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v1, v1, v3, s0
	v_mul_f32_e32 v2, 0x37800000, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_cndmask_b32_e32 v1, v1, v2, vcc_lo
	v_cmp_class_f32_e64 vcc_lo, v0, 0x260
	v_cndmask_b32_e32 v0, v1, v0, vcc_lo
	s_setpc_b64 s[30:31]
ps_v_sqrt_afn:
	v_sqrt_f32_e32 v0, v0
fn_exp2:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_gt_f32_e32 vcc_lo, 0xc2fc0000, v0
	v_cndmask_b32_e64 v2, 0, 0x42800000, vcc_lo
	v_cndmask_b32_e64 v1, 0, 0xffffffc0, vcc_lo
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_f32_e32 v0, v0, v2
	v_exp_f32_e32 v0, v0
	s_delay_alu instid0(TRANS32_DEP_1)
	v_ldexp_f32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_s_exp2:
	s_cmp_lt_f32 s0, 0xc2fc0000
	s_cselect_b32 s1, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_cndmask_b32_e64 v1, 0, 0x42800000, s1
	v_cndmask_b32_e64 v0, 1.0, 0x1f800000, s1
	v_add_f32_e32 v1, s0, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(TRANS32_DEP_1)
	v_exp_f32_e32 v1, v1
	v_mul_f32_e32 v0, v1, v0
ps_v_log2:
	v_cmp_gt_f32_e32 vcc_lo, 0x800000, v0
	v_cndmask_b32_e64 v2, 0, 32, vcc_lo
	v_cndmask_b32_e64 v1, 0, 0x42000000, vcc_lo
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_ldexp_f32 v0, v0, v2
	v_log_f32_e32 v0, v0
	s_delay_alu instid0(TRANS32_DEP_1)
	v_sub_f32_e32 v0, v0, v1
fn_exp_afn:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_add_f32_e32 v1, 0x42800000, v0
	v_cmp_gt_f32_e32 vcc_lo, 0xc2aeac50, v0
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e32 v0, v0, v1, vcc_lo
	v_mul_f32_e32 v0, 0x3fb8aa3b, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(TRANS32_DEP_1)
	v_exp_f32_e32 v0, v0
	v_mul_f32_e32 v1, 0x114b4ea4, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_cndmask_b32_e32 v0, v0, v1, vcc_lo
	s_setpc_b64 s[30:31]
kernel_sin:
	s_clause 0x1
	s_load_b32 s2, s[4:5], 0x2c
	s_load_b64 s[0:1], s[4:5], 0x24
	v_mov_b32_e32 v1, 0
	s_waitcnt lgkmcnt(0)
	s_mul_f32 s2, s2, 0.15915494
	s_delay_alu instid0(SALU_CYCLE_3)
	v_sin_f32_e32 v0, s2
	global_store_b32 v1, v0, s[0:1]
	s_endpgm
fn_cos_f16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f16_e32 v0.l, 0.15915494, v0.l
	s_delay_alu instid0(VALU_DEP_1)
	v_cos_f16_e32 v0.l, v0.l
	s_setpc_b64 s[30:31]
