; 1100 1001 1100 1003
; The even lanes read their idle neighbours, whose registers survive the call.
define amdgpu_gfx_whole_wave i32 @neighbour(i1 %active, i32 %x) {
  %own = select i1 %active, i32 %x, i32 100
  %other = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %own, i32 177, i32 15, i32 15, i1 false)
  ret i32 %other
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %end, label %call
call:
  %r = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @neighbour, i32 %id)
  br label %end
end:
  %v = phi i32 [ %id, %entry ], [ %r, %call ]
  %sum = add i32 %v, 1000
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
