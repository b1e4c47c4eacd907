; amdgcn gfx1150
; Cross-lane operations.

define i32 @fn_readfirstlane(i32 %a) {
  %r = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
  ret i32 %r
}

define amdgpu_ps float @ps_v_readfirstlane(i32 %a) {
  %r = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_ps float @ps_sv_readlane(i32 inreg %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.readlane.i32(i32 %b, i32 %a)
  %bits = bitcast i32 %r to float
  ret float %bits
}

define i32 @fn_writelane(i32 %a) {
  %r = call i32 @llvm.amdgcn.writelane.i32(i32 9, i32 5, i32 %a)
  ret i32 %r
}

define amdgpu_ps <2 x float> @ps_v_ballot(float %a) {
  %t = fcmp ogt float %a, 0.0
  %r = call i64 @llvm.amdgcn.ballot.i64(i1 %t)
  %bits = bitcast i64 %r to <2 x float>
  ret <2 x float> %bits
}

define i32 @fn_swizzle(i32 %a) {
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 %a, i32 32795)
  ret i32 %r
}

define amdgpu_ps float @ps_v_dpp_add(i32 %a, i32 %b) {
  %t = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %a, i32 257, i32 15, i32 15, i1 true)
  %r = add i32 %t, %b
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_ps float @ps_sv_dpp_mul_sgpr(float inreg %a, float %b) {
  %t = call float @llvm.amdgcn.update.dpp.f32(float 0.0, float %b, i32 27, i32 15, i32 15, i1 true)
  %r = fmul float %t, %a
  ret float %r
}

define amdgpu_kernel void @kernel_bpermute(ptr addrspace(1) %out, i32 %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %a, i32 %id)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i64 @llvm.amdgcn.ballot.i64(i1)
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)
declare i32 @llvm.amdgcn.ds.swizzle(i32, i32)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
declare i32 @llvm.amdgcn.readlane.i32(i32, i32)
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.writelane.i32(i32, i32, i32)
