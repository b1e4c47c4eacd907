; y = a * x + y. GFX12 gives each kind of memory operation
; its own counter.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(ptr addrspace(1) %y, ptr addrspace(1) %x, float %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %px = getelementptr float, ptr addrspace(1) %x, i32 %id
  %py = getelementptr float, ptr addrspace(1) %y, i32 %id
  %vx = load float, ptr addrspace(1) %px
  %vy = load float, ptr addrspace(1) %py
  %sum = call float @llvm.fma.f32(float %a, float %vx, float %vy)
  store float %sum, ptr addrspace(1) %py
  ret void
}
