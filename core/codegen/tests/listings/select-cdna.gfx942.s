mfma_f32_16x16x16f16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_accvgpr_write_b32 a0, v4
	v_accvgpr_write_b32 a1, v5
	v_accvgpr_write_b32 a2, v6
	v_accvgpr_write_b32 a3, v7
	s_nop 1
	v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]
	s_nop 6
	global_store_dwordx4 v[8:9], a[0:3], off
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
smfmac_f32_16x16x32_f16:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_smfmac_f32_16x16x32_f16 v[6:9], v[0:1], v[2:5], v10
	v_mov_b32_e32 v13, v12
	v_mov_b32_e32 v12, v11
	s_nop 4
	global_store_dwordx4 v[12:13], v[6:9], off
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
raw_buffer_load_lds:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_readfirstlane_b32 s6, v0
	s_mov_b64 s[4:5], exec
	s_mov_b32 m0, s6
.LBB2_1:
	v_readfirstlane_b32 s6, v2
	s_nop 1
	v_cmp_eq_u32_e32 vcc, s6, v2
	s_and_saveexec_b64 vcc, vcc
	s_nop 0
	buffer_load_dword v1, s[0:3], s6 offen offset:4 lds
	s_xor_b64 exec, exec, vcc
	s_cbranch_execnz .LBB2_1
	s_mov_b64 exec, s[4:5]
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
cvt_f32_fp8:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cvt_f32_fp8_sdwa v0, v0 src0_sel:BYTE_1
	v_mov_b32_e32 v3, v2
	v_mov_b32_e32 v2, v1
	global_store_dword v[2:3], v0, off
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
