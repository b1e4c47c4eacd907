; amdgcn gfx803 gfx1150
; Bit-field extraction and masks.

define i32 @fn_ubfe(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_sbfe_const(i32 inreg %a) {
  %r = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 5, i32 11)
  ret i32 %r
}

define amdgpu_ps float @ps_v_shift_mask(i32 %a) {
  %t = lshr i32 %a, 9
  %r = and i32 %t, 127
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_ps i32 @ps_s_shift_mask(i32 inreg %a) {
  %t = lshr i32 %a, 9
  %r = and i32 %t, 127
  ret i32 %r
}

define i32 @fn_sign_extend_12(i32 %a) {
  %t = shl i32 %a, 20
  %r = ashr i32 %t, 20
  ret i32 %r
}

define amdgpu_kernel void @kernel_sign_extend_12(ptr addrspace(1) %out, i32 %a) {
  %t = shl i32 %a, 20
  %r = ashr i32 %t, 20
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps i32 @ps_s_make_mask(i32 inreg %a, i32 inreg %b) {
  %t = shl i32 1, %a
  %u = add i32 %t, -1
  %r = shl i32 %u, %b
  ret i32 %r
}

define i32 @fn_low_bits(i32 %a, i32 %b) {
  %t = shl i32 1, %b
  %u = add i32 %t, -1
  %r = and i32 %a, %u
  ret i32 %r
}

declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
