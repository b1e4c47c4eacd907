; Hand-written, with mistakes. Press Fix, below.
main:
  global_load_b32 v4, v[0:1], off
  global_load_b32 v5, v[0:1], off offset:4
  s_waitcnt vmcnt(1)
  v_rcp_f32 v4, v4
  v_mul_f32 v2, v2, v4
  v_mul_f32 v3, v3, v5
  exp mrt0 v2, v3, v2, v3 done
  s_endpgm
