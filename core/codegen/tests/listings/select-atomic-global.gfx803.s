fn_add_agent:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_atomic_add v0, v[0:1], v2 glc
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
kernel_add_uniform:
	s_mov_b64 s[0:1], exec
	v_mbcnt_lo_u32_b32 v0, s0, 0
	v_mbcnt_hi_u32_b32 v0, s1, v0
	v_cmp_eq_u32_e32 vcc, 0, v0
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .LBB1_2
	s_load_dword s6, s[4:5], 0x2c
	s_load_dwordx2 s[2:3], s[4:5], 0x24
	s_bcnt1_i32_b64 s0, s[0:1]
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s0, s6, s0
	v_mov_b32_e32 v0, s2
	v_mov_b32_e32 v1, s3
	v_mov_b32_e32 v2, s0
	flat_atomic_add v[0:1], v2
.LBB1_2:
	s_endpgm
fn_xchg_system:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_atomic_swap v0, v[0:1], v2 glc
	s_waitcnt vmcnt(0)
	buffer_wbinvl1_vol
	s_setpc_b64 s[30:31]
ps_v_umax_offset:
	v_add_u32_e32 v0, vcc, 40, v0
	v_addc_u32_e32 v1, vcc, 0, v1, vcc
	flat_load_dword v4, v[0:1]
	s_mov_b64 s[0:1], 0
.LBB3_1:
	s_waitcnt vmcnt(0)
	v_max_u32_e32 v3, v4, v2
	flat_atomic_cmpswap v3, v[0:1], v[3:4] glc
	s_waitcnt vmcnt(0)
	v_cmp_eq_u32_e32 vcc, v3, v4
	s_or_b64 s[0:1], vcc, s[0:1]
	v_mov_b32_e32 v4, v3
	s_andn2_b64 exec, exec, s[0:1]
	s_cbranch_execnz .LBB3_1
	s_endpgm
fn_add_i64:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_atomic_add_x2 v[0:1], v[0:1], v[2:3] glc
	s_waitcnt vmcnt(0)
	buffer_wbinvl1_vol
	s_setpc_b64 s[30:31]
fn_cmpxchg:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v4, v2
	flat_atomic_cmpswap v0, v[0:1], v[3:4] glc
	s_waitcnt vmcnt(0)
	buffer_wbinvl1_vol
	s_setpc_b64 s[30:31]
fn_fadd:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_load_dword v3, v[0:1]
	s_mov_b64 s[4:5], 0
.LBB6_1:
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v4, v3
	v_add_f32_e32 v3, v4, v2
	flat_atomic_cmpswap v3, v[0:1], v[3:4] glc
	s_waitcnt vmcnt(0)
	v_cmp_eq_u32_e32 vcc, v3, v4
	s_or_b64 s[4:5], vcc, s[4:5]
	s_andn2_b64 exec, exec, s[4:5]
	s_cbranch_execnz .LBB6_1
	s_or_b64 exec, exec, s[4:5]
	v_mov_b32_e32 v0, v3
	s_setpc_b64 s[30:31]
fn_flat_add:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	flat_atomic_add v0, v[0:1], v2 glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]
