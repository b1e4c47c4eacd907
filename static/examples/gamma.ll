; Gamma correction: three independent log, multiply, exp2
; chains.

define amdgpu_ps void @main(float inreg %gamma, float %r, float %g, float %b, float %a) {
  %p = call float @llvm.amdgcn.rcp.f32(float %gamma)
  %lr = call float @llvm.amdgcn.log.f32(float %r)
  %lg = call float @llvm.amdgcn.log.f32(float %g)
  %lb = call float @llvm.amdgcn.log.f32(float %b)
  %mr = fmul float %lr, %p
  %mg = fmul float %lg, %p
  %mb = fmul float %lb, %p
  %er = call float @llvm.amdgcn.exp2.f32(float %mr)
  %eg = call float @llvm.amdgcn.exp2.f32(float %mg)
  %eb = call float @llvm.amdgcn.exp2.f32(float %mb)
  %rg = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %er, float %eg)
  %ba = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %eb, float %a)
  %lo = bitcast <2 x half> %rg to i32
  %hi = bitcast <2 x half> %ba to i32
  call void @llvm.amdgcn.exp.i32(i32 0, i32 3, i32 %lo, i32 %hi, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}

declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float)
declare void @llvm.amdgcn.exp.i32(i32, i32, i32, i32, i32, i32, i1, i1)
declare float @llvm.amdgcn.exp2.f32(float)
declare float @llvm.amdgcn.log.f32(float)
declare float @llvm.amdgcn.rcp.f32(float)
