; 63 62 61 60
define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-features"="+wavefrontsize64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = sub i32 63, %id
  %r = call i32 @llvm.amdgcn.wave.shuffle(i32 %id, i32 %lane)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %at
  ret void
}
