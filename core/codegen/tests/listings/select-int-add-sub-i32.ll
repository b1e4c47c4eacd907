; amdgcn gfx803 gfx1150
; 32-bit add and subtract with registers, inline constants and literals.

define i32 @fn_add(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_add(i32 inreg %a, i32 inreg %b) {
  %r = add i32 %a, %b
  ret i32 %r
}

define amdgpu_ps float @ps_sv_sub(i32 inreg %a, i32 %b) {
  %r = sub i32 %a, %b
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_kernel void @kernel_add_literal(ptr addrspace(1) %out, i32 %a) {
  %r = add i32 %a, 70000
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @ps_v_add_minus64(i32 %a) {
  %r = add i32 %a, -64
  %bits = bitcast i32 %r to float
  ret float %bits
}

define i32 @fn_sub_from_64(i32 %a) {
  %r = sub i32 64, %a
  ret i32 %r
}

define i32 @fn_add3(i32 %a, i32 %b, i32 %c) {
  %t = add i32 %a, %b
  %r = add i32 %t, %c
  ret i32 %r
}

define amdgpu_ps float @ps_v_shl_add(i32 %a, i32 %b) {
  %t = shl i32 %a, 3
  %r = add i32 %t, %b
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_ps i32 @ps_s_neg(i32 inreg %a) {
  %r = sub i32 0, %a
  ret i32 %r
}
