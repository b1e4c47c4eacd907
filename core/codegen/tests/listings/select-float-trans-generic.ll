; amdgcn gfx803 gfx1150
; Generic math intrinsics that need expansion.

define float @fn_sqrt(float %a) {
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}

define amdgpu_ps float @ps_v_sqrt_afn(float %a) {
  %r = call afn float @llvm.sqrt.f32(float %a)
  ret float %r
}

define float @fn_exp2(float %a) {
  %r = call float @llvm.exp2.f32(float %a)
  ret float %r
}

define amdgpu_ps float @ps_s_exp2(float inreg %a) {
  %r = call float @llvm.exp2.f32(float %a)
  ret float %r
}

define amdgpu_ps float @ps_v_log2(float %a) {
  %r = call float @llvm.log2.f32(float %a)
  ret float %r
}

define float @fn_exp_afn(float %a) {
  %r = call afn float @llvm.exp.f32(float %a)
  ret float %r
}

define amdgpu_kernel void @kernel_sin(ptr addrspace(1) %out, float %a) {
  %r = call float @llvm.sin.f32(float %a)
  store float %r, ptr addrspace(1) %out
  ret void
}

define half @fn_cos_f16(half %a) {
  %r = call half @llvm.cos.f16(half %a)
  ret half %r
}

declare half @llvm.cos.f16(half)
declare float @llvm.exp.f32(float)
declare float @llvm.exp2.f32(float)
declare float @llvm.log2.f32(float)
declare float @llvm.sin.f32(float)
declare float @llvm.sqrt.f32(float)
