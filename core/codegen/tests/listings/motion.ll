; amdgcn gfx906 gfx1100
; Work that moves between blocks: out of loops, up from two paths, and down to its only user.

define amdgpu_ps float @one_zero_for_the_sum_and_the_address(ptr addrspace(1) %p, i32 %first, i32 inreg %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %wide = zext i32 %i to i64
  %at = getelementptr float, ptr addrspace(1) %p, i64 %wide
  %x = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %x
  %next = add i32 %i, 64
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret float %more
}

define amdgpu_ps void @sign_of_both_paths(ptr addrspace(1) inreg %p, i32 %i, i32 inreg %flag) {
entry:
  %wanted = icmp sgt i32 %flag, 0
  br i1 %wanted, label %divide, label %done
divide:
  %quotient = sdiv i32 %i, 16
  store volatile i32 %quotient, ptr addrspace(1) %p
  br label %done
done:
  %wide = sext i32 %i to i64
  store i64 %wide, ptr addrspace(1) %p
  ret void
}

define amdgpu_ps void @byte_switch(ptr addrspace(1) %p) {
entry:
  %letter = load i8, ptr addrspace(1) %p
  switch i8 %letter, label %done [ i8 35, label %mark ]
mark:
  store i8 0, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
