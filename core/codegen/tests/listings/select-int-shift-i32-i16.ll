; amdgcn gfx803 gfx1150
; 32-bit and 16-bit shifts.

define i32 @fn_shl(i32 %a, i32 %b) {
  %r = shl i32 %a, %b
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_shl(i32 inreg %a, i32 inreg %b) {
  %r = shl i32 %a, %b
  ret i32 %r
}

define amdgpu_ps float @ps_sv_lshr(i32 inreg %a, i32 %b) {
  %r = lshr i32 %a, %b
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_kernel void @kernel_ashr_31(ptr addrspace(1) %out, i32 %a) {
  %r = ashr i32 %a, 31
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define i32 @fn_shl_masked_amount(i32 %a, i32 %b) {
  %t = and i32 %b, 31
  %r = shl i32 %a, %t
  ret i32 %r
}

define amdgpu_ps float @ps_v_shl_or(i32 %a, i32 %b) {
  %t = shl i32 %a, 12
  %r = or i32 %t, %b
  %bits = bitcast i32 %r to float
  ret float %bits
}

define i16 @fn_shl_i16(i16 %a, i16 %b) {
  %r = shl i16 %a, %b
  ret i16 %r
}

define amdgpu_ps void @ps_s_ashr_i16(i16 inreg %a, i16 inreg %b, ptr addrspace(1) %out) {
  %r = ashr i16 %a, %b
  store i16 %r, ptr addrspace(1) %out
  ret void
}
