; amdgcn gfx803 gfx1150
; Boolean logic, extension and selection.

define i1 @fn_and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define amdgpu_kernel void @kernel_and(ptr addrspace(1) %out, i1 %a, i1 %b) {
  %r = and i1 %a, %b
  store i1 %r, ptr addrspace(1) %out
  ret void
}

define i1 @fn_not(i1 %a) {
  %r = xor i1 %a, true
  ret i1 %r
}

define i1 @fn_add(i1 %a, i1 %b) {
  %r = add i1 %a, %b
  ret i1 %r
}

define amdgpu_ps float @ps_v_or_of_compares(i32 %a, i32 %b) {
  %x = icmp eq i32 %a, 3
  %y = icmp sgt i32 %b, 9
  %t = or i1 %x, %y
  %r = zext i1 %t to i32
  %bits = bitcast i32 %r to float
  ret float %bits
}

define amdgpu_ps i32 @ps_s_or_of_compares(i32 inreg %a, i32 inreg %b) {
  %x = icmp eq i32 %a, 3
  %y = icmp sgt i32 %b, 9
  %t = or i1 %x, %y
  %r = zext i1 %t to i32
  ret i32 %r
}

define amdgpu_ps float @ps_sv_xor_sext(i32 inreg %a, float %b) {
  %x = icmp ne i32 %a, 0
  %y = fcmp olt float %b, 1.0
  %t = xor i1 %x, %y
  %r = sext i1 %t to i32
  %bits = bitcast i32 %r to float
  ret float %bits
}

define i1 @fn_select(i1 %a, i1 %b, i1 %c) {
  %r = select i1 %a, i1 %b, i1 %c
  ret i1 %r
}
