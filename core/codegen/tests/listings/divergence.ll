; amdgcn gfx803 gfx1100
; EXEC around branches and loops, the order of their blocks, and the skips that are not worth keeping.

define amdgpu_ps float @either(float %a, float %b) {
  %less = fcmp olt float %a, %b
  br i1 %less, label %then, label %else
then:
  %x = call float @llvm.amdgcn.rcp.f32(float %a)
  br label %end
else:
  %y = fmul float %b, 3.0
  br label %end
end:
  %r = phi float [ %x, %then ], [ %y, %else ]
  ret float %r
}

define amdgpu_ps float @halve_until_small(float %start) {
entry:
  br label %loop
loop:
  %x = phi float [ %start, %entry ], [ %half, %loop ]
  %half = fmul float %x, 0.5
  %large = fcmp ogt float %half, 1.0
  br i1 %large, label %loop, label %end
end:
  ret float %half
}

define amdgpu_cs void @store_if(ptr addrspace(3) %p, i32 %x) {
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %write, label %end
write:
  store i32 %x, ptr addrspace(3) %p
  br label %end
end:
  ret void
}
