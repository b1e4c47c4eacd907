ps_sv_raw_load:
	buffer_load_dword v0, v0, s[0:3], 0 offen
	s_waitcnt vmcnt(0)
ps_sv_raw_load_offset_glc:
	buffer_load_dwordx4 v[0:3], v0, s[0:3], 0 offen offset:48 glc
	s_waitcnt vmcnt(0)
ps_s_raw_load_soffset:
	buffer_load_dwordx2 v[0:1], off, s[0:3], s4 offset:8
	s_waitcnt vmcnt(0)
ps_sv_raw_load_u8:
	buffer_load_ubyte v0, v0, s[0:3], 0 offen
	s_waitcnt vmcnt(0)
ps_sv_struct_store:
	buffer_store_dword v2, v[0:1], s[0:3], 0 idxen offen
	s_endpgm
kernel_raw_store:
	s_load_dword s6, s[4:5], 0x34
	s_load_dwordx4 s[0:3], s[4:5], 0x24
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v0, s6
	buffer_store_dword v0, off, s[0:3], 0 offset:16
	s_endpgm
ps_s_scalar_load:
	s_buffer_load_dword s0, s[0:3], 0x104
	s_waitcnt lgkmcnt(0)
ps_sv_atomic_umax:
	buffer_atomic_umax v1, v0, s[0:3], 0 offen glc
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v0, v1
