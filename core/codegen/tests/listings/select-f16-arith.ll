; amdgcn gfx803
; Half arithmetic with registers and constants.

define half @fn_add(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}

define amdgpu_ps half @ps_s_add(half inreg %a, half inreg %b) {
  %r = fadd half %a, %b
  ret half %r
}

define amdgpu_kernel void @kernel_add(ptr addrspace(1) %out, half %a, half %b) {
  %r = fadd half %a, %b
  store half %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps half @ps_sv_sub(half inreg %a, half %b) {
  %r = fsub half %a, %b
  ret half %r
}

define amdgpu_ps half @ps_v_mul_2(half %a) {
  %r = fmul half %a, 2.0
  ret half %r
}

define half @fn_mul_literal(half %a) {
  %r = fmul half %a, 0xH34CD
  ret half %r
}

define half @fn_fma(half %a, half %b, half %c) {
  %r = call half @llvm.fma.f16(half %a, half %b, half %c)
  ret half %r
}

define amdgpu_ps half @ps_s_fma(half inreg %a, half inreg %b, half inreg %c) {
  %r = call half @llvm.fma.f16(half %a, half %b, half %c)
  ret half %r
}

define half @fn_div(half %a, half %b) {
  %r = fdiv half %a, %b
  ret half %r
}

declare half @llvm.fma.f16(half, half, half)
