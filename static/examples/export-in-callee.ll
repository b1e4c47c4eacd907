; The colour export lives in an amdgpu_gfx epilogue
; function.

define amdgpu_gfx void @write_colour(float %r, float %g, float %b, float %a) noinline {
  %pr = fmul float %r, %a
  %pg = fmul float %g, %a
  %pb = fmul float %b, %a
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %pr, float %pg, float %pb, float %a, i1 true, i1 true)
  ret void
}

define amdgpu_ps void @main(float %u, float %v) {
  %b = fmul float %u, %v
  call amdgpu_gfx void @write_colour(float %u, float %v, float %b, float 0.75)
  ret void
}

declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
