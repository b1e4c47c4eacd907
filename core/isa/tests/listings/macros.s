.set base, 0
sum = base + 1
.macro step to, from=base
  V_ADD_F32 v[\to], v[\from], v[\to]
.endm
/* Counts down
   from four. */
count:
.irp times, 4
  s_mov_b32 s[base], \times
.endr
1:
.rept 1
  step sum
.endr
.if sum > base
  s_add_i32 s0, s0, -1
.else
  s_nop 0
.endif
  s_cbranch_scc1 1b
  s_endpgm
