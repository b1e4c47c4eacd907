; 1117 7 1117 7
define i32 @sum(i32 %count, ...) noinline {
  %list = alloca ptr, addrspace(5)
  %copy = alloca ptr, addrspace(5)
  call void @llvm.va_start(ptr addrspace(5) %list)
  %a = va_arg ptr addrspace(5) %list, i16
  call void @llvm.va_copy(ptr addrspace(5) %copy, ptr addrspace(5) %list)
  %b = va_arg ptr addrspace(5) %copy, double
  %c = va_arg ptr addrspace(5) %copy, i32
  call void @llvm.va_end(ptr addrspace(5) %list)
  %wide = zext i16 %a to i32
  %whole = fptosi double %b to i32
  %ab = add i32 %wide, %whole
  %abc = add i32 %ab, %c
  %all = add i32 %abc, %count
  ret i32 %all
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %r = call i32 (i32, ...) @sum(i32 7, i16 10, double 100.5, i32 1000)
  %first = insertelement <2 x i32> <i32 0, i32 7>, i32 %r, i32 0
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 8 %out, <2 x i32> %first, i32 2, i1 false)
  ret void
}
