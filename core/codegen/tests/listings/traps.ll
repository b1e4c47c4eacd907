; amdgcn gfx900 gfx1100
; Without a handler a trap ends the wave, but only if some lane reaches it.

define amdgpu_kernel void @before_a_store(ptr addrspace(1) %out) {
  call void @llvm.trap()
  store volatile i32 1, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @alone() {
  call void @llvm.trap()
  unreachable
}
