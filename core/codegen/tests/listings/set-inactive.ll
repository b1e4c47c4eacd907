; amdgcn gfx900 gfx1100
; Scalar and constant sources of `set.inactive`, which becomes a select with a mask as one more scalar source.

define amdgpu_cs void @both_scalar(ptr addrspace(1) %out, i32 inreg %active, i32 inreg %inactive) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %active, i32 %inactive)
  %kept = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %all)
  store i32 %kept, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @scalar_and_literal(ptr addrspace(1) %out, i32 inreg %active) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %active, i32 1000)
  %kept = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %all)
  store i32 %kept, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @scalar_and_zero(ptr addrspace(1) %out, i32 inreg %active) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %active, i32 0)
  %kept = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %all)
  store i32 %kept, ptr addrspace(1) %out
  ret void
}
