; One function for each group of passes. `cases.gfx1100.ll` is what llc 22 hands to its selector:
;
;   llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -stop-before=amdgpu-isel cases.ll -o - |
;     sed -n '/^\.\.\./q; s/^  //p' > cases.gfx1100.ll

define amdgpu_kernel void @arguments_and_merged_accesses(ptr addrspace(1) %out, ptr addrspace(1) %in, i16 %a, i8 %b) {
  %second = getelementptr inbounds i32, ptr addrspace(1) %in, i64 1
  %y = load i32, ptr addrspace(1) %second
  %x = load i32, ptr addrspace(1) %in
  %wide.a = zext i16 %a to i32
  %wide.b = sext i8 %b to i32
  %p = add i32 %x, %wide.a
  %q = add i32 %y, %wide.b
  %next = getelementptr inbounds i32, ptr addrspace(1) %out, i64 1
  store i32 %p, ptr addrspace(1) %out
  store i32 %q, ptr addrspace(1) %next
  ret void
}

define i32 @division(i32 %a, i32 %b, i16 %c, i16 %d) {
  %q = sdiv i32 %a, %b
  %r = urem i16 %c, %d
  %wide = zext i16 %r to i32
  %sum = add i32 %q, %wide
  ret i32 %sum
}

define float @approximate_quotient(float %a, float %b) {
  %q = fdiv float %a, %b, !fpmath !{float 2.5}
  ret float %q
}

define float @split_addresses(ptr addrspace(1) %p, i32 %i, i32 %stride) {
  %j = add nsw i32 %i, 3
  %first = getelementptr inbounds float, ptr addrspace(1) %p, i32 %j
  %k = add nsw i32 %i, %stride
  %second = getelementptr float, ptr addrspace(1) %p, i32 %k
  %a = load float, ptr addrspace(1) %first
  %b = load float, ptr addrspace(1) %second
  %ab = fadd float %a, %b
  ret float %ab
}

define float @array_in_registers(i32 %i, float %x) {
  %array = alloca [4 x float], addrspace(5)
  store <4 x float> splat (float 1.0), ptr addrspace(5) %array, align 4
  store float %x, ptr addrspace(5) %array
  %place = getelementptr [4 x float], ptr addrspace(5) %array, i32 0, i32 %i
  %element = load float, ptr addrspace(5) %place
  ret float %element
}

define i8 @emulated_atomic(ptr addrspace(1) %p, i8 %v) {
  %old = atomicrmw add ptr addrspace(1) %p, i8 %v syncscope("agent") monotonic
  ret i8 %old
}

define i32 @atomic_of_one_lane(ptr addrspace(3) inreg %p, i32 %v) {
  %old = atomicrmw add ptr addrspace(3) %p, i32 %v syncscope("workgroup") monotonic
  ret i32 %old
}

define float @induction_variables(ptr addrspace(1) %p, i32 %n, float %a, float %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %invariant = fmul float %a, %b
  %place = getelementptr inbounds float, ptr addrspace(1) %p, i32 %i
  %word = load float, ptr addrspace(1) %place
  %total = call float @llvm.fma.f32(float %word, float %invariant, float %sum)
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %total
}

define i32 @divergent_switch(i32 %selector, i32 %x) {
entry:
  %only.needed.once = mul i32 %x, %x
  switch i32 %selector, label %done [ i32 1, label %one
                                      i32 7, label %seven ]
one:
  ret i32 %only.needed.once
seven:
  %shifted = shl i32 %x, 7
  br label %done
done:
  %result = phi i32 [ %x, %entry ], [ %shifted, %seven ]
  ret i32 %result
}

define void @loop_with_two_exits(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  br label %loop
loop:
  %word = load volatile i32, ptr addrspace(1) %p
  %is.zero = icmp eq i32 %word, 0
  br i1 %is.zero, label %found, label %latch
latch:
  %is.small = icmp ult i32 %word, 9
  br i1 %is.small, label %loop, label %exit
found:
  store i32 1, ptr addrspace(1) %q
  br label %exit
exit:
  ret void
}

define void @irreducible(i1 %start, ptr addrspace(1) %p) {
entry:
  br i1 %start, label %left, label %right
left:
  store volatile i32 1, ptr addrspace(1) %p
  br label %right
right:
  %word = load volatile i32, ptr addrspace(1) %p
  %again = icmp eq i32 %word, 0
  br i1 %again, label %left, label %exit
exit:
  ret void
}
