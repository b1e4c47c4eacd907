; amdgcn-amd-amdpal gfx1100 gfx1201
define float @fadd_v(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fadd(float %x, i32 1)
  ret float %r
}

define float @fsub_v(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fsub(float %x, i32 1)
  ret float %r
}

define float @fmin_v(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fmin(float %x, i32 1)
  ret float %r
}

define float @fmax_v(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fmax(float %x, i32 1)
  ret float %r
}

define float @fadd_s(float inreg %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fadd(float %x, i32 1)
  ret float %r
}

define float @fsub_s(float inreg %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fsub(float %x, i32 1)
  ret float %r
}

define float @shuffle(float %x, i32 %i) {
  %r = call float @llvm.amdgcn.wave.shuffle(float %x, i32 %i)
  ret float %r
}

define amdgpu_gs half @near(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.tonearest")
  ret half %r
}

define amdgpu_gs <2 x half> @two(<2 x float> %x) {
  %r = call <2 x half> @llvm.fptrunc.round.v2f16.v2f32(<2 x float> %x, metadata !"round.downward")
  ret <2 x half> %r
}

define amdgpu_gs float @dbl(double %x, float %y) {
  %r = call float @llvm.fptrunc.round.f32.f64(double %x, metadata !"round.downward")
  %t = fadd float %r, %y
  ret float %t
}

define amdgpu_gfx_whole_wave i32 @w(i1 %active, i32 %a, i32 %b) {
  %x = select i1 %active, i32 %a, i32 5
  %y = select i1 %active, i32 %b, i32 3
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %y, i32 1, i32 1, i32 1, i1 false)
  ret i32 %r
}

define amdgpu_cs void @c(i32 %x, ptr addrspace(1) %p) {
  %r = call i32(ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @w, i32 %x, i32 7)
  store i32 %r, ptr addrspace(1) %p
  ret void
}

define amdgpu_ps float @relocated() {
  %r = call i32 @llvm.amdgcn.reloc.constant(metadata !0)
  %f = bitcast i32 %r to float
  ret float %f
}

define amdgpu_ps void @warm(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, float %t) {
  call void @llvm.amdgcn.image.sample.2d.nortn(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

define <2 x i32> @masked(ptr addrspace(1) %p, <2 x i32> %other) {
  %r = call <2 x i32> @llvm.masked.load(ptr addrspace(1) align 4 %p, <2 x i1> <i1 true, i1 false>, <2 x i32> %other)
  ret <2 x i32> %r
}

!0 = !{!"offset"}
define amdgpu_gfx float @flag_on_stack(i1 %b, float %x, float %y) {
  %r = select i1 %b, float %x, float %y
  ret float %r
}
