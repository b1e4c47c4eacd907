fn_i32_f32:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cvt_f32_i32_e32 v0, v0
	s_setpc_b64 s[30:31]
ps_s_i32_f32:
	s_cvt_f32_i32 s0, s0
	s_delay_alu instid0(SALU_CYCLE_3)
	v_mov_b32_e32 v0, s0
kernel_u32_f32:
	s_clause 0x1
	s_load_b32 s2, s[4:5], 0x2c
	s_load_b64 s[0:1], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	s_cvt_f32_u32 s2, s2
	s_delay_alu instid0(SALU_CYCLE_3)
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s2
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
ps_v_byte2_f32:
	v_cvt_f32_ubyte2_e32 v0, v0
fn_i16_f16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cvt_f16_i16_e32 v0.l, v0.l
	s_setpc_b64 s[30:31]
fn_u32_f64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cvt_f64_u32_e32 v[0:1], v0
	s_setpc_b64 s[30:31]
fn_u64_f32:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_clz_i32_u32_e32 v2, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_min_u32_e32 v2, 32, v2
	v_lshlrev_b64 v[0:1], v2, v[0:1]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_min_u32_e32 v0, 1, v0
	v_or_b32_e32 v0, v1, v0
	v_sub_nc_u32_e32 v1, 32, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cvt_f32_u32_e32 v0, v0
	v_ldexp_f32 v0, v0, v1
	s_setpc_b64 s[30:31]
ps_v_i64_f64:
	v_cvt_f64_i32_e32 v[1:2], v1
	v_cvt_f64_u32_e32 v[3:4], v0
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_ldexp_f64 v[0:1], v[1:2], 32
	v_add_f64 v[0:1], v[0:1], v[3:4]
ps_sv_i1_f32:
	v_cmp_lt_u32_e32 vcc_lo, s0, v0
	v_cndmask_b32_e64 v0, 0, 1.0, vcc_lo
