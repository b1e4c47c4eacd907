; Alpha test: sample, kill the lanes below a reference,
; export.

define amdgpu_ps void @main(<8 x i32> inreg %img, <4 x i32> inreg %smp, float inreg %ref, float %u, float %v) {
  %t = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float %u, float %v, <8 x i32> %img, <4 x i32> %smp, i1 false, i32 0, i32 0)
  %r = extractelement <4 x float> %t, i32 0
  %g = extractelement <4 x float> %t, i32 1
  %b = extractelement <4 x float> %t, i32 2
  %a = extractelement <4 x float> %t, i32 3
  %keep = fcmp oge float %a, %ref
  call void @llvm.amdgcn.kill(i1 %keep)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %r, float %g, float %b, float %a, i1 true, i1 true)
  ret void
}

declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32, float, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare void @llvm.amdgcn.kill(i1)
