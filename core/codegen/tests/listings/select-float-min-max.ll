; amdgcn gfx803 gfx1150
; Float min, max, three-operand forms and med3.

define float @fn_minnum(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

define amdgpu_ps float @ps_v_minnum(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

define amdgpu_ps float @ps_s_minnum(float inreg %a, float inreg %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

define amdgpu_kernel void @kernel_maxnum_1(ptr addrspace(1) %out, float %a) {
  %r = call float @llvm.maxnum.f32(float %a, float 1.0)
  store float %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @ps_v_max3(float %a, float %b, float %c) {
  %t = call float @llvm.maxnum.f32(float %a, float %b)
  %r = call float @llvm.maxnum.f32(float %t, float %c)
  ret float %r
}

define amdgpu_ps float @ps_v_clamp_2_4(float %a) {
  %t = call float @llvm.maxnum.f32(float %a, float 2.0)
  %r = call float @llvm.minnum.f32(float %t, float 4.0)
  ret float %r
}

define amdgpu_ps float @ps_sv_med3(float inreg %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float %c)
  ret float %r
}

define float @fn_minimum(float %a, float %b) {
  %r = call float @llvm.minimum.f32(float %a, float %b)
  ret float %r
}

define double @fn_maxnum_f64(double %a, double %b) {
  %r = call double @llvm.maxnum.f64(double %a, double %b)
  ret double %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
declare float @llvm.maxnum.f32(float, float)
declare double @llvm.maxnum.f64(double, double)
declare float @llvm.minimum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
