; An export in each trip of a divergent loop, and a final
; one after it.

define amdgpu_ps void @main(float %start, float %limit) {
entry:
  br label %loop

loop:
  %x = phi float [ %start, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.exp.f32(i32 1, i32 1, float %x, float poison, float poison, float poison, i1 false, i1 false)
  %next = call float @llvm.fma.f32(float %x, float 1.5, float 1.0)
  %more = fcmp olt float %next, %limit
  br i1 %more, label %loop, label %end

end:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 3, float %next, float %limit, float poison, float poison, i1 true, i1 true)
  ret void
}

declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare float @llvm.fma.f32(float, float, float)
