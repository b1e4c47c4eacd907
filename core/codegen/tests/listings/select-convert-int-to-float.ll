; amdgcn gfx803 gfx1150
; Integer to float conversions.

define float @fn_i32_f32(i32 %a) {
  %r = sitofp i32 %a to float
  ret float %r
}

define amdgpu_ps float @ps_s_i32_f32(i32 inreg %a) {
  %r = sitofp i32 %a to float
  ret float %r
}

define amdgpu_kernel void @kernel_u32_f32(ptr addrspace(1) %out, i32 %a) {
  %r = uitofp i32 %a to float
  store float %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @ps_v_byte2_f32(i32 %a) {
  %t = lshr i32 %a, 16
  %u = and i32 %t, 255
  %r = uitofp i32 %u to float
  ret float %r
}

define half @fn_i16_f16(i16 %a) {
  %r = sitofp i16 %a to half
  ret half %r
}

define double @fn_u32_f64(i32 %a) {
  %r = uitofp i32 %a to double
  ret double %r
}

define float @fn_u64_f32(i64 %a) {
  %r = uitofp i64 %a to float
  ret float %r
}

define amdgpu_ps <2 x float> @ps_v_i64_f64(i64 %a) {
  %r = sitofp i64 %a to double
  %bits = bitcast double %r to <2 x float>
  ret <2 x float> %bits
}

define amdgpu_ps float @ps_sv_i1_f32(i32 inreg %a, i32 %b) {
  %t = icmp ult i32 %a, %b
  %r = uitofp i1 %t to float
  ret float %r
}
