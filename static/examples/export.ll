; A pixel shader: load a brightness, scale a colour by it,
; and export the result. Edit it, or paste your own.

define amdgpu_ps void @main(ptr addrspace(1) %light,
                            float %r, float %g, float %b) {
  %level = load float, ptr addrspace(1) %light
  %red = fmul float %r, %level
  %green = fmul float %g, %level
  %blue = fmul float %b, %level
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15,
      float %red, float %green, float %blue, float 1.0,
      i1 true, i1 true)
  ret void
}
