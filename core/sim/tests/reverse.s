; Reverses each run of 64 words in a buffer.
reverse:
  s_load_b64 s[0:1], s[0:1], 0
  v_lshl_add_u32 v1, s2, 6, v0
  v_lshlrev_b32 v1, 2, v1
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_load_b32 v2, v1, s[0:1]
  s_waitcnt vmcnt(0)
  ds_store_b32 v0, v2
  s_waitcnt lgkmcnt(0)
  s_barrier
  v_sub_nc_u32 v0, 252, v0
  ds_load_b32 v2, v0
  s_waitcnt lgkmcnt(0)
  global_store_b32 v1, v2, s[0:1]
  s_endpgm
.rodata
.amdhsa_kernel reverse
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_wavefront_size32 1
  .amdhsa_next_free_vgpr 3
  .amdhsa_next_free_sgpr 3
.end_amdhsa_kernel
