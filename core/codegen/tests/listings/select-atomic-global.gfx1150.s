fn_add_agent:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_atomic_add_u32 v0, v[0:1], v2, off glc
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
kernel_add_uniform:
	s_mov_b32 s0, exec_lo
	s_mov_b32 s1, exec_lo
	v_mbcnt_lo_u32_b32 v0, s0, 0
	s_delay_alu instid0(VALU_DEP_1)
	v_cmpx_eq_u32_e32 0, v0
	s_cbranch_execz .LBB1_2
	s_clause 0x1
	s_load_b32 s1, s[4:5], 0x2c
	s_load_b64 s[2:3], s[4:5], 0x24
	s_bcnt1_i32_b32 s0, s0
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s0, s1, s0
	s_delay_alu instid0(SALU_CYCLE_1)
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s0
	global_atomic_add_u32 v0, v1, s[2:3]
.LBB1_2:
	s_endpgm
fn_xchg_system:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	global_atomic_swap_b32 v0, v[0:1], v2, off glc
	s_waitcnt vmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	s_setpc_b64 s[30:31]
ps_v_umax_offset:
	global_load_b32 v4, v[0:1], off offset:40
	s_mov_b32 s0, 0
.LBB3_1:
	s_waitcnt vmcnt(0)
	v_max_u32_e32 v3, v4, v2
	global_atomic_cmpswap_b32 v3, v[0:1], v[3:4], off offset:40 glc
	s_waitcnt vmcnt(0)
	v_cmp_eq_u32_e32 vcc_lo, v3, v4
	v_mov_b32_e32 v4, v3
	s_or_b32 s0, vcc_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_not1_b32 exec_lo, exec_lo, s0
	s_cbranch_execnz .LBB3_1
	s_endpgm
fn_add_i64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_atomic_add_u64 v[0:1], v[0:1], v[2:3], off glc
	s_waitcnt vmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	s_setpc_b64 s[30:31]
fn_cmpxchg:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v4, v2
	s_waitcnt_vscnt null, 0x0
	global_atomic_cmpswap_b32 v0, v[0:1], v[3:4], off glc
	s_waitcnt vmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
	s_setpc_b64 s[30:31]
fn_fadd:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_load_b32 v3, v[0:1], off
	s_mov_b32 s0, 0
.LBB6_1:
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v4, v3
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_4) | instid1(SALU_CYCLE_1)
	v_add_f32_e32 v3, v4, v2
	global_atomic_cmpswap_b32 v3, v[0:1], v[3:4], off glc
	s_waitcnt vmcnt(0)
	v_cmp_eq_u32_e32 vcc_lo, v3, v4
	s_or_b32 s0, vcc_lo, s0
	s_and_not1_b32 exec_lo, exec_lo, s0
	s_cbranch_execnz .LBB6_1
	s_or_b32 exec_lo, exec_lo, s0
	v_mov_b32_e32 v0, v3
	s_setpc_b64 s[30:31]
fn_flat_add:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_atomic_add_u32 v0, v[0:1], v2 glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]
