; Much of the syntax in one module: it is printed and read again, and it is the seed of the mutations.
target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, [2 x half] }
%packed = type <{ i8, i64 }>

@table = internal addrspace(4) constant [2 x %pair] [%pair { i32 -1, [2 x half] [half 0xH3C00, half 1.5] }, %pair zeroinitializer], align 8
@"quoted name" = addrspace(1) global [3 x i8] c"a\0A\00"
@inner = addrspace(1) global ptr addrspace(4) getelementptr inbounds (i8, ptr addrspace(4) @table, i64 4)
@shared = internal addrspace(3) global [64 x float] poison

declare i32 @outside(i32 noundef, ptr) #0

define amdgpu_kernel void @kernel(ptr addrspace(1) noalias %out, <3 x i16> %v, i128 %wide, i32 %0) #1 {
entry:
  %slot = alloca %packed, align 8, addrspace(5)
  %id = tail call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
  %1 = add nuw nsw i32 %id, %0
  %lanes = shufflevector <3 x i16> %v, <3 x i16> splat (i16 7), <4 x i32> <i32 0, i32 5, i32 poison, i32 2>
  %lane = extractelement <4 x i16> %lanes, i32 %id
  %field = getelementptr inbounds nuw %packed, ptr addrspace(5) %slot, i32 0, i32 1
  %low = trunc nuw i128 %wide to i64
  store volatile i64 %low, ptr addrspace(5) %field, align 1
  switch i16 %lane, label %loop [ i16 1, label %done
                                  i16 -2, label %"odd block" ]
"odd block":
  %old = atomicrmw fadd ptr addrspace(3) @shared, float 0x3FB99999A0000000 syncscope("workgroup") acq_rel
  %swap = cmpxchg weak ptr addrspace(1) %out, i32 %1, i32 0 seq_cst monotonic, align 4
  %won = extractvalue { i32, i1 } %swap, 1
  fence syncscope("agent-one-as") release
  br i1 %won, label %loop, label %done
loop:
  %sum = phi float [ 0.0, %entry ], [ %old, %"odd block" ], [ %next, %loop ]
  %at = getelementptr [64 x float], ptr addrspace(3) @shared, i32 0, i32 %1
  %word = load float, ptr addrspace(3) %at, !tbaa !0
  %part = fdiv arcp float %word, 3.0
  %next = call fast float @llvm.fma.f32(float %part, float %sum, float -1.0e+00)
  %again = fcmp olt float %next, 1.0e2
  br i1 %again, label %loop, label %done
done:
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %got = call i32 @outside(i32 noundef %1, ptr %flat)
  %moved = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,v"(i32 %got)
  %quotient = sdiv exact i32 %moved, %0
  store i32 %quotient, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind memory(argmem: read) }
attributes #1 = { "amdgpu-flat-work-group-size"="1,64" }

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = distinct !{!"root"}
