; amdgcn gfx803 gfx1150
; Integer comparisons at 16, 32 and 64 bits.

define i32 @fn_eq(i32 %a, i32 %b) {
  %t = icmp eq i32 %a, %b
  %r = zext i1 %t to i32
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_eq(i32 inreg %a, i32 inreg %b) {
  %t = icmp eq i32 %a, %b
  %r = zext i1 %t to i32
  ret i32 %r
}

define amdgpu_ps float @ps_v_ult_literal(i32 %a) {
  %t = icmp ult i32 %a, 1000
  %r = sext i1 %t to i32
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_kernel void @kernel_sge(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %t = icmp sge i32 %a, %b
  %r = sext i1 %t to i32
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define i1 @fn_ugt_i16(i16 %a, i16 %b) {
  %r = icmp ugt i16 %a, %b
  ret i1 %r
}

define i32 @fn_slt_i64(i64 %a, i64 %b) {
  %t = icmp slt i64 %a, %b
  %r = zext i1 %t to i32
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_slt_i64(i64 inreg %a, i64 inreg %b) {
  %t = icmp slt i64 %a, %b
  %r = zext i1 %t to i32
  ret i32 %r
}

define amdgpu_ps i32 @ps_s_ne_zero_i64(i64 inreg %a) {
  %t = icmp ne i64 %a, 0
  %r = zext i1 %t to i32
  ret i32 %r
}

define amdgpu_ps float @ps_sv_bit_test(i32 inreg %a, i32 %b) {
  %x = and i32 %a, 16
  %t = icmp eq i32 %x, 0
  %r = select i1 %t, i32 %b, i32 0
  %bits = bitcast i32 %r to float
  ret float %bits
}
