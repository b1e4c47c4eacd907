; amdgcn gfx942
define void @mfma_f32_16x16x16f16(<4 x half> %a0, <4 x half> %a1, <4 x float> %a2, ptr addrspace(1) %o) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a0, <4 x half> %a1, <4 x float> %a2, i32 0, i32 0, i32 0)
  store <4 x float> %r, ptr addrspace(1) %o
  ret void
}

define void @smfmac_f32_16x16x32_f16(<4 x half> %a0, <8 x half> %a1, <4 x float> %a2, i32 %a3, ptr addrspace(1) %o) {
  %r = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> %a0, <8 x half> %a1, <4 x float> %a2, i32 %a3, i32 0, i32 0)
  store <4 x float> %r, ptr addrspace(1) %o
  ret void
}

define void @raw_buffer_load_lds(<4 x i32> inreg %a0, ptr addrspace(3) %a1, i32 %a3, i32 %a4, ptr addrspace(1) %o) {
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %a0, ptr addrspace(3) %a1, i32 4, i32 %a3, i32 %a4, i32 4, i32 4)
  ret void
}

define void @cvt_f32_fp8(i32 %a0, ptr addrspace(1) %o) {
  %r = call float @llvm.amdgcn.cvt.f32.fp8(i32 %a0, i32 1)
  store float %r, ptr addrspace(1) %o
  ret void
}

