; amdgcn gfx803 gfx1150
; Raw, structured and scalar buffer accesses.

define amdgpu_ps float @ps_sv_raw_load(ptr addrspace(8) inreg %a, i32 %b) {
  %r = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %a, i32 %b, i32 0, i32 0)
  ret float %r
}

define amdgpu_ps <4 x float> @ps_sv_raw_load_offset_glc(ptr addrspace(8) inreg %a, i32 %b) {
  %o = add nuw i32 %b, 48
  %r = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %a, i32 %o, i32 0, i32 1)
  ret <4 x float> %r
}

define amdgpu_ps <2 x float> @ps_s_raw_load_soffset(ptr addrspace(8) inreg %a, i32 inreg %b) {
  %r = call <2 x float> @llvm.amdgcn.raw.ptr.buffer.load.v2f32(ptr addrspace(8) %a, i32 8, i32 %b, i32 0)
  ret <2 x float> %r
}

define amdgpu_ps float @ps_sv_raw_load_u8(ptr addrspace(8) inreg %a, i32 %b) {
  %t = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %a, i32 %b, i32 0, i32 0)
  %r = zext i8 %t to i32
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_ps void @ps_sv_struct_store(ptr addrspace(8) inreg %a, i32 %b, i32 %c, float %d) {
  call void @llvm.amdgcn.struct.ptr.buffer.store.f32(float %d, ptr addrspace(8) %a, i32 %b, i32 %c, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @kernel_raw_store(ptr addrspace(8) %a, i32 %b) {
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %b, ptr addrspace(8) %a, i32 16, i32 0, i32 0)
  ret void
}

define amdgpu_ps i32 @ps_s_scalar_load(<4 x i32> inreg %a) {
  %r = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %a, i32 260, i32 0)
  ret i32 %r
}

define amdgpu_ps float @ps_sv_atomic_umax(ptr addrspace(8) inreg %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.umax.i32(i32 %c, ptr addrspace(8) %a, i32 %b, i32 0, i32 0)
  %bits = bitcast i32 %r to float
  ret float %bits
}

declare i32 @llvm.amdgcn.raw.ptr.buffer.atomic.umax.i32(i32, ptr addrspace(8), i32, i32, i32)
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8), i32, i32, i32)
declare i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8), i32, i32, i32)
declare <2 x float> @llvm.amdgcn.raw.ptr.buffer.load.v2f32(ptr addrspace(8), i32, i32, i32)
declare <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8), i32, i32, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8), i32, i32, i32)
declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)
declare void @llvm.amdgcn.struct.ptr.buffer.store.f32(float, ptr addrspace(8), i32, i32, i32, i32)
