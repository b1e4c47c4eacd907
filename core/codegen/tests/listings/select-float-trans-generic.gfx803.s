fn_sqrt:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, 0xf800000
	v_mul_f32_e32 v1, 0x4f800000, v0
	v_cmp_gt_f32_e32 vcc, s4, v0
	v_cndmask_b32_e32 v0, v0, v1, vcc
	v_sqrt_f32_e32 v1, v0
	v_add_u32_e64 v2, s[4:5], -1, v1
	v_fma_f32 v3, -v2, v1, v0
	v_cmp_ge_f32_e64 s[4:5], 0, v3
	v_cndmask_b32_e64 v2, v1, v2, s[4:5]
	v_add_u32_e64 v3, s[4:5], 1, v1
	v_fma_f32 v1, -v3, v1, v0
	v_cmp_lt_f32_e64 s[4:5], 0, v1
	v_cndmask_b32_e64 v1, v2, v3, s[4:5]
	v_mul_f32_e32 v2, 0x37800000, v1
	v_cndmask_b32_e32 v1, v1, v2, vcc
	v_mov_b32_e32 v2, 0x260
	v_cmp_class_f32_e32 vcc, v0, v2
	v_cndmask_b32_e32 v0, v1, v0, vcc
	s_setpc_b64 s[30:31]
ps_v_sqrt_afn:
	v_sqrt_f32_e32 v0, v0
fn_exp2:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, 0xc2fc0000
	v_cmp_gt_f32_e32 vcc, s4, v0
	v_mov_b32_e32 v2, 0x42800000
	v_cndmask_b32_e32 v2, 0, v2, vcc
	v_add_f32_e32 v0, v0, v2
	v_exp_f32_e32 v0, v0
	v_not_b32_e32 v1, 63
	v_cndmask_b32_e32 v1, 0, v1, vcc
	v_ldexp_f32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_s_exp2:
	v_mov_b32_e32 v0, 0xc2fc0000
	v_mov_b32_e32 v1, 0x42800000
	v_cmp_lt_f32_e32 vcc, s0, v0
	v_cndmask_b32_e32 v0, 0, v1, vcc
	v_add_f32_e32 v0, s0, v0
	v_exp_f32_e32 v0, v0
	s_and_b64 s[0:1], vcc, exec
	s_cselect_b32 s0, 0xffffffc0, 0
	v_ldexp_f32 v0, v0, s0
ps_v_log2:
	s_mov_b32 s0, 0x800000
	v_cmp_gt_f32_e32 vcc, s0, v0
	v_cndmask_b32_e64 v2, 0, 32, vcc
	v_ldexp_f32 v0, v0, v2
	v_log_f32_e32 v0, v0
	v_mov_b32_e32 v1, 0x42000000
	v_cndmask_b32_e32 v1, 0, v1, vcc
	v_sub_f32_e32 v0, v0, v1
fn_exp_afn:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, 0xc2aeac50
	v_add_f32_e32 v1, 0x42800000, v0
	v_cmp_gt_f32_e32 vcc, s4, v0
	v_cndmask_b32_e32 v0, v0, v1, vcc
	v_mul_f32_e32 v0, 0x3fb8aa3b, v0
	v_exp_f32_e32 v0, v0
	v_mul_f32_e32 v1, 0x114b4ea4, v0
	v_cndmask_b32_e32 v0, v0, v1, vcc
	s_setpc_b64 s[30:31]
kernel_sin:
	s_load_dword s2, s[4:5], 0x2c
	s_load_dwordx2 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	v_mul_f32_e64 v0, s2, 0.15915494
	v_fract_f32_e32 v0, v0
	v_sin_f32_e32 v2, v0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, s1
	flat_store_dword v[0:1], v2
	s_endpgm
fn_cos_f16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f16_e32 v0, 0.15915494, v0
	v_fract_f16_e32 v0, v0
	v_cos_f16_e32 v0, v0
	s_setpc_b64 s[30:31]
