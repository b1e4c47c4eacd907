; A matrix multiply takes many cycles, and nothing in the
; hardware holds back the instruction that reads its
; result.
tile:
  v_mov_b32 v2, 1.0
  v_mfma_f32_16x16x4f32 a[0:3], v2, v3, a[0:3]
  v_accvgpr_read_b32 v4, a0
  global_store_dword v[0:1], v4, off
  s_endpgm
