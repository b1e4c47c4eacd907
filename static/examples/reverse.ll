; Reverses 256 values through the work-group's shared
; memory (LDS).
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @reverse(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %mine = load i32, ptr addrspace(1) %p
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %mine, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = sub i32 255, %id
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %theirs = load i32, ptr addrspace(3) %other
  store i32 %theirs, ptr addrspace(1) %p
  ret void
}
