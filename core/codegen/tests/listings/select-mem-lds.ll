; amdgcn gfx803 gfx1150
; LDS (address space 3) loads and stores.

@tile = internal addrspace(3) global [64 x float] poison, align 16

define i32 @fn_load(ptr addrspace(3) %a) {
  %r = load i32, ptr addrspace(3) %a
  ret i32 %r
}

define amdgpu_kernel void @kernel_load(ptr addrspace(1) %out, ptr addrspace(3) %a) {
  %r = load i32, ptr addrspace(3) %a
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @ps_v_load_offset_sext(ptr addrspace(3) %a) {
  %p = getelementptr inbounds i16, ptr addrspace(3) %a, i32 500
  %t = load i16, ptr addrspace(3) %p
  %r = sext i16 %t to i32
  %bits = bitcast i32 %r to float
  ret float %bits
}

define float @fn_load_pair(ptr addrspace(3) %a) {
  %p = getelementptr inbounds float, ptr addrspace(3) %a, i32 7
  %x = load float, ptr addrspace(3) %a
  %y = load float, ptr addrspace(3) %p
  %r = fadd float %x, %y
  ret float %r
}

define <4 x float> @fn_load_v4f32(ptr addrspace(3) %a) {
  %r = load <4 x float>, ptr addrspace(3) %a, align 16
  ret <4 x float> %r
}

define void @fn_store_i64_align4(ptr addrspace(3) %a, i64 %b) {
  store i64 %b, ptr addrspace(3) %a, align 4
  ret void
}

define amdgpu_ps void @ps_sv_store_i8(ptr addrspace(3) inreg %a, i8 %b) {
  store i8 %b, ptr addrspace(3) %a
  ret void
}

define void @fn_store_pair_stride64(ptr addrspace(3) %a, i32 %b, i32 %c) {
  %p = getelementptr inbounds i32, ptr addrspace(3) %a, i32 512
  store i32 %b, ptr addrspace(3) %a
  store i32 %c, ptr addrspace(3) %p
  ret void
}

define amdgpu_kernel void @kernel_variable(ptr addrspace(1) %out, i32 %a, float %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %id
  store float %b, ptr addrspace(3) %p
  %q = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %a
  %r = load float, ptr addrspace(3) %q
  store float %r, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
