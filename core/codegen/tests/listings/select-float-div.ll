; amdgcn gfx803 gfx1150
; Float division at several accuracies.

define float @fn_div(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

define amdgpu_kernel void @kernel_div(ptr addrspace(1) %out, float %a, float %b) {
  %r = fdiv float %a, %b
  store float %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @ps_v_div_fast(float %a, float %b) {
  %r = fdiv fast float %a, %b
  ret float %r
}

define amdgpu_ps float @ps_s_div_fast(float inreg %a, float inreg %b) {
  %r = fdiv fast float %a, %b
  ret float %r
}

define float @fn_reciprocal_afn(float %a) {
  %r = fdiv afn float 1.0, %a
  ret float %r
}

define amdgpu_ps float @ps_v_div_by_4(float %a) {
  %r = fdiv float %a, 4.0
  ret float %r
}

define float @fn_div_flushed(float %a, float %b) #0 {
  %r = fdiv float %a, %b
  ret float %r
}

define double @fn_div_f64(double %a, double %b) {
  %r = fdiv double %a, %b
  ret double %r
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
