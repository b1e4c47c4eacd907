; amdgcn gfx1030 gfx1100
; Whole-quad and whole-wave code, kills and demotes.

define amdgpu_ps <4 x float> @dependent_samples(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %v = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %colour = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %colour
}

define amdgpu_ps void @alpha_test(float %alpha, float %cut) {
  %keep = fcmp oge float %alpha, %cut
  call void @llvm.amdgcn.kill(i1 %keep)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %alpha, float %alpha, float %cut, float %cut, i1 true, i1 true)
  ret void
}

define amdgpu_ps float @demote_then_sample(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %w) {
  %keep = fcmp ogt float %w, %u
  call void @llvm.amdgcn.wqm.demote(i1 %keep)
  %v = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %v
}

define amdgpu_cs float @all_lanes(i32 %x) {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %doubled = mul i32 %filled, %filled
  %whole = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %doubled)
  %r = bitcast i32 %whole to float
  ret float %r
}
