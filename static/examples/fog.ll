; Squared exponential fog blended into a colour.

define amdgpu_ps void @main(<4 x i32> inreg %cb, float %r, float %g, float %b, float %w) {
  %p = call <4 x float> @llvm.amdgcn.s.buffer.load.v4f32(<4 x i32> %cb, i32 64, i32 0)
  %fr = extractelement <4 x float> %p, i32 0
  %fg = extractelement <4 x float> %p, i32 1
  %fb = extractelement <4 x float> %p, i32 2
  %density = extractelement <4 x float> %p, i32 3
  %z = call float @llvm.amdgcn.rcp.f32(float %w)
  %d = fmul float %z, %density
  %dd = fmul float %d, %d
  %e = fmul float %dd, 0xBFF7154760000000
  %raw = call float @llvm.amdgcn.exp2.f32(float %e)
  %f = call float @llvm.amdgcn.fmed3.f32(float %raw, float 0.0, float 1.0)
  %dr = fsub float %r, %fr
  %dg = fsub float %g, %fg
  %db = fsub float %b, %fb
  %out.r = call float @llvm.fma.f32(float %dr, float %f, float %fr)
  %out.g = call float @llvm.fma.f32(float %dg, float %f, float %fg)
  %out.b = call float @llvm.fma.f32(float %db, float %f, float %fb)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %out.r, float %out.g, float %out.b, float %f, i1 true, i1 true)
  ret void
}

declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare float @llvm.amdgcn.exp2.f32(float)
declare float @llvm.amdgcn.fmed3.f32(float, float, float)
declare float @llvm.amdgcn.rcp.f32(float)
declare <4 x float> @llvm.amdgcn.s.buffer.load.v4f32(<4 x i32>, i32, i32)
declare float @llvm.fma.f32(float, float, float)
