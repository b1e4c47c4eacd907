; Exports separated by a buffer load and followed by a
; buffer store.

define amdgpu_ps void @main(ptr addrspace(8) inreg %buf, i32 %pixel, float %c) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %c, float %c, float %c, float 1.0, i1 false, i1 true)
  %off = shl i32 %pixel, 2
  %old = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %buf, i32 %off, i32 0, i32 0)
  %delta = fsub float %c, %old
  call void @llvm.amdgcn.exp.f32(i32 1, i32 1, float %delta, float poison, float poison, float poison, i1 true, i1 true)
  call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %c, ptr addrspace(8) %buf, i32 %off, i32 0, i32 0)
  ret void
}

declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8), i32, i32, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.f32(float, ptr addrspace(8), i32, i32, i32)
