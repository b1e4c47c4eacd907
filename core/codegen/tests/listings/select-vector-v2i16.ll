; amdgcn gfx1150
; Packed 16-bit integer operations.

define <2 x i16> @fn_add(<2 x i16> %a, <2 x i16> %b) {
  %r = add <2 x i16> %a, %b
  ret <2 x i16> %r
}

define amdgpu_ps float @ps_s_add(<2 x i16> inreg %a, <2 x i16> inreg %b) {
  %r = add <2 x i16> %a, %b
  %bits = bitcast <2 x i16> %r to float
  ret float %bits
}

define amdgpu_ps float @ps_v_sub_splat(<2 x i16> %a) {
  %r = sub <2 x i16> %a, splat (i16 3)
  %bits = bitcast <2 x i16> %r to float
  ret float %bits
}

define amdgpu_kernel void @kernel_mul(ptr addrspace(1) %out, <2 x i16> %a, <2 x i16> %b) {
  %r = mul <2 x i16> %a, %b
  store <2 x i16> %r, ptr addrspace(1) %out
  ret void
}

define <2 x i16> @fn_shl_const(<2 x i16> %a) {
  %r = shl <2 x i16> %a, <i16 2, i16 9>
  ret <2 x i16> %r
}

define amdgpu_ps float @ps_sv_ashr(<2 x i16> inreg %a, <2 x i16> %b) {
  %r = ashr <2 x i16> %a, %b
  %bits = bitcast <2 x i16> %r to float
  ret float %bits
}

define <2 x i16> @fn_umax(<2 x i16> %a, <2 x i16> %b) {
  %r = call <2 x i16> @llvm.umax.v2i16(<2 x i16> %a, <2 x i16> %b)
  ret <2 x i16> %r
}

define <2 x i16> @fn_build(i16 %a, i16 %b) {
  %r.0 = insertelement <2 x i16> poison, i16 %a, i32 0
  %r = insertelement <2 x i16> %r.0, i16 %b, i32 1
  ret <2 x i16> %r
}

define amdgpu_ps float @ps_s_build(i16 inreg %a, i16 inreg %b) {
  %r.0 = insertelement <2 x i16> poison, i16 %a, i32 0
  %r = insertelement <2 x i16> %r.0, i16 %b, i32 1
  %bits = bitcast <2 x i16> %r to float
  ret float %bits
}

declare <2 x i16> @llvm.umax.v2i16(<2 x i16>, <2 x i16>)
