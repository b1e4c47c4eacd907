; amdgcn gfx803 gfx1150
; Constant (address space 4) loads, scalar and vector.

define amdgpu_ps i32 @ps_s_i32(ptr addrspace(4) inreg %a) {
  %r = load i32, ptr addrspace(4) %a
  ret i32 %r
}

define amdgpu_kernel void @kernel_i32(ptr addrspace(1) %out, ptr addrspace(4) %a) {
  %r = load i32, ptr addrspace(4) %a
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define i32 @fn_i32(ptr addrspace(4) %a) {
  %r = load i32, ptr addrspace(4) %a
  ret i32 %r
}

define amdgpu_ps i64 @ps_s_offset_1024(ptr addrspace(4) inreg %a) {
  %p = getelementptr inbounds i8, ptr addrspace(4) %a, i64 1024
  %r = load i64, ptr addrspace(4) %p
  ret i64 %r
}

define amdgpu_ps i32 @ps_s_sgpr_offset(ptr addrspace(4) inreg %a, i32 inreg %b) {
  %o = zext i32 %b to i64
  %p = getelementptr inbounds i8, ptr addrspace(4) %a, i64 %o
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_zext_i8_aligned(ptr addrspace(4) inreg %a) {
  %t = load i8, ptr addrspace(4) %a, align 4
  %r = zext i8 %t to i32
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_sext_i16(ptr addrspace(4) inreg %a) {
  %t = load i16, ptr addrspace(4) %a
  %r = sext i16 %t to i32
  ret i32 %r
}

define amdgpu_kernel void @kernel_v8i32(ptr addrspace(1) %out, ptr addrspace(4) %a) {
  %r = load <8 x i32>, ptr addrspace(4) %a
  store <8 x i32> %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @ps_sv_divergent_index(ptr addrspace(4) inreg %a, i32 %b) {
  %p = getelementptr inbounds float, ptr addrspace(4) %a, i32 %b
  %r = load float, ptr addrspace(4) %p
  ret float %r
}
