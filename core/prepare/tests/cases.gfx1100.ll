; ModuleID = 'cases.ll'
source_filename = "cases.ll"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @arguments_and_merged_accesses(ptr addrspace(1) %out, ptr addrspace(1) %in, i16 %a, i8 %b) #0 {
  %arguments_and_merged_accesses.kernarg.segment = call nonnull align 16 dereferenceable(280) ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %out.kernarg.offset1 = bitcast ptr addrspace(4) %arguments_and_merged_accesses.kernarg.segment to ptr addrspace(4), !amdgpu.uniform !0
  %1 = load <2 x i64>, ptr addrspace(4) %out.kernarg.offset1, align 16, !invariant.load !0
  %out.load2 = extractelement <2 x i64> %1, i32 0
  %2 = inttoptr i64 %out.load2 to ptr addrspace(1)
  %in.load3 = extractelement <2 x i64> %1, i32 1
  %3 = inttoptr i64 %in.load3 to ptr addrspace(1), !amdgpu.uniform !0
  %a.kernarg.offset.align.down = getelementptr inbounds i8, ptr addrspace(4) %arguments_and_merged_accesses.kernarg.segment, i64 16, !amdgpu.uniform !0
  %4 = load i32, ptr addrspace(4) %a.kernarg.offset.align.down, align 16, !invariant.load !0
  %5 = trunc i32 %4 to i16
  %6 = lshr i32 %4, 16
  %7 = trunc i32 %6 to i8
  %8 = load <2 x i32>, ptr addrspace(1) %3, align 4, !amdgpu.noclobber !0
  %x4 = extractelement <2 x i32> %8, i32 0
  %y5 = extractelement <2 x i32> %8, i32 1
  %wide.a = zext i16 %5 to i32
  %wide.b = sext i8 %7 to i32
  %p = add i32 %x4, %wide.a
  %q = add i32 %y5, %wide.b
  %9 = insertelement <2 x i32> poison, i32 %p, i32 0
  %10 = insertelement <2 x i32> %9, i32 %q, i32 1
  store <2 x i32> %10, ptr addrspace(1) %2, align 4
  ret void
}

define i32 @division(i32 %a, i32 %b, i16 %c, i16 %d) #0 {
  %1 = ashr i32 %a, 31
  %2 = ashr i32 %b, 31
  %3 = xor i32 %1, %2
  %4 = add i32 %a, %1
  %5 = add i32 %b, %2
  %6 = xor i32 %4, %1
  %7 = xor i32 %5, %2
  %8 = uitofp i32 %7 to float
  %9 = call fast float @llvm.amdgcn.rcp.f32(float %8)
  %10 = fmul fast float %9, 0x41EFFFFFC0000000
  %11 = fptoui float %10 to i32
  %12 = sub i32 0, %7
  %13 = mul i32 %12, %11
  %14 = zext i32 %11 to i64
  %15 = zext i32 %13 to i64
  %16 = mul i64 %14, %15
  %17 = lshr i64 %16, 32
  %18 = trunc i64 %17 to i32
  %19 = add i32 %11, %18
  %20 = zext i32 %6 to i64
  %21 = zext i32 %19 to i64
  %22 = mul i64 %20, %21
  %23 = lshr i64 %22, 32
  %24 = trunc i64 %23 to i32
  %25 = mul i32 %24, %7
  %26 = sub i32 %6, %25
  %27 = icmp uge i32 %26, %7
  %28 = add i32 %24, 1
  %29 = select i1 %27, i32 %28, i32 %24
  %30 = sub i32 %26, %7
  %31 = select i1 %27, i32 %30, i32 %26
  %32 = icmp uge i32 %31, %7
  %33 = add i32 %29, 1
  %34 = select i1 %32, i32 %33, i32 %29
  %35 = xor i32 %34, %3
  %36 = sub i32 %35, %3
  %37 = zext i16 %c to i32
  %38 = zext i16 %d to i32
  %39 = uitofp i32 %37 to float
  %40 = uitofp i32 %38 to float
  %41 = call fast float @llvm.amdgcn.rcp.f32(float %40)
  %42 = fmul fast float %39, %41
  %43 = call fast float @llvm.trunc.f32(float %42)
  %44 = fneg fast float %43
  %45 = call fast float @llvm.fma.f32(float %44, float %40, float %39)
  %46 = fptoui float %43 to i32
  %47 = call fast float @llvm.fabs.f32(float %45)
  %48 = fcmp fast oge float %47, %40
  %49 = select i1 %48, i32 1, i32 0
  %50 = add i32 %46, %49
  %51 = mul i32 %50, %38
  %52 = sub i32 %37, %51
  %53 = and i32 %52, 65535
  %54 = trunc i32 %53 to i16
  %wide = zext i16 %54 to i32
  %sum = add i32 %36, %wide
  ret i32 %sum
}

define float @approximate_quotient(float %a, float %b) #0 {
  %1 = call { float, i32 } @llvm.frexp.f32.i32(float %b)
  %2 = extractvalue { float, i32 } %1, 0
  %3 = extractvalue { float, i32 } %1, 1
  %4 = call float @llvm.amdgcn.rcp.f32(float %2)
  %5 = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  %6 = extractvalue { float, i32 } %5, 0
  %7 = extractvalue { float, i32 } %5, 1
  %8 = fmul float %6, %4
  %9 = sub i32 %7, %3
  %q = call float @llvm.ldexp.f32.i32(float %8, i32 %9)
  ret float %q
}

define float @split_addresses(ptr addrspace(1) %p, i32 %i, i32 %stride) #0 {
  %1 = sext i32 %i to i64
  %2 = getelementptr float, ptr addrspace(1) %p, i64 %1
  %first2 = getelementptr i8, ptr addrspace(1) %2, i64 12
  %3 = sext i32 %stride to i64
  %4 = shl i64 %3, 2
  %second = getelementptr i8, ptr addrspace(1) %2, i64 %4
  %a = load float, ptr addrspace(1) %first2, align 4
  %b = load float, ptr addrspace(1) %second, align 4
  %ab = fadd float %a, %b
  ret float %ab
}

define float @array_in_registers(i32 %i, float %x) #0 {
  %1 = insertelement <4 x float> splat (float 1.000000e+00), float %x, i32 0
  %2 = extractelement <4 x float> %1, i32 %i
  ret float %2
}

define i8 @emulated_atomic(ptr addrspace(1) %p, i8 %v) #0 {
  %AlignedAddr = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %p, i64 -4)
  %1 = ptrtoint ptr addrspace(1) %p to i64
  %PtrLSB = and i64 %1, 3
  %2 = shl i64 %PtrLSB, 3
  %ShiftAmt = trunc i64 %2 to i32
  %Mask = shl i32 255, %ShiftAmt
  %Inv_Mask = xor i32 %Mask, -1
  %3 = zext i8 %v to i32
  %ValOperand_Shifted = shl i32 %3, %ShiftAmt
  %4 = load i32, ptr addrspace(1) %AlignedAddr, align 4
  br label %atomicrmw.start, !amdgpu.uniform !0

atomicrmw.start:                                  ; preds = %atomicrmw.start, %0
  %phi.broken = phi i32 [ %9, %atomicrmw.start ], [ 0, %0 ]
  %loaded = phi i32 [ %4, %0 ], [ %newloaded, %atomicrmw.start ]
  %new = add i32 %loaded, %ValOperand_Shifted
  %5 = and i32 %new, %Mask
  %6 = and i32 %loaded, %Inv_Mask
  %7 = or i32 %6, %5
  %8 = cmpxchg ptr addrspace(1) %AlignedAddr, i32 %loaded, i32 %7 syncscope("agent") monotonic monotonic, align 4
  %success = extractvalue { i32, i1 } %8, 1
  %newloaded = extractvalue { i32, i1 } %8, 0
  %9 = call i32 @llvm.amdgcn.if.break.i32(i1 %success, i32 %phi.broken)
  %10 = call i1 @llvm.amdgcn.loop.i32(i32 %9)
  br i1 %10, label %atomicrmw.end, label %atomicrmw.start

atomicrmw.end:                                    ; preds = %atomicrmw.start
  %newloaded.lcssa = phi i32 [ %newloaded, %atomicrmw.start ]
  %.lcssa = phi i32 [ %9, %atomicrmw.start ]
  call void @llvm.amdgcn.end.cf.i32(i32 %.lcssa)
  %shifted = lshr i32 %newloaded.lcssa, %ShiftAmt
  %extracted = trunc i32 %shifted to i8
  ret i8 %extracted
}

define i32 @atomic_of_one_lane(ptr addrspace(3) inreg %p, i32 %v) #0 {
  %1 = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  br label %ComputeLoop, !amdgpu.uniform !0

2:                                                ; preds = %ComputeEnd
  %3 = atomicrmw add ptr addrspace(3) %p, i32 %.lcssa syncscope("workgroup") monotonic, align 4
  br label %4, !amdgpu.uniform !0

4:                                                ; preds = %2, %ComputeEnd
  %5 = phi i32 [ poison, %ComputeEnd ], [ %3, %2 ]
  call void @llvm.amdgcn.end.cf.i32(i32 %20)
  %6 = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = add i32 %6, %.lcssa2
  ret i32 %7

ComputeLoop:                                      ; preds = %ComputeLoop, %0
  %Accumulator = phi i32 [ 0, %0 ], [ %11, %ComputeLoop ]
  %OldValuePhi = phi i32 [ poison, %0 ], [ %10, %ComputeLoop ]
  %ActiveBits = phi i32 [ %1, %0 ], [ %14, %ComputeLoop ]
  %8 = call i32 @llvm.cttz.i32(i32 %ActiveBits, i1 true)
  %9 = call i32 @llvm.amdgcn.readlane.i32(i32 %v, i32 %8)
  %10 = call i32 @llvm.amdgcn.writelane.i32(i32 %Accumulator, i32 %8, i32 %OldValuePhi)
  %11 = add i32 %Accumulator, %9
  %12 = shl i32 1, %8
  %13 = xor i32 %12, -1
  %14 = and i32 %ActiveBits, %13
  %15 = icmp eq i32 %14, 0
  br i1 %15, label %ComputeEnd, label %ComputeLoop, !amdgpu.uniform !0

ComputeEnd:                                       ; preds = %ComputeLoop
  %.lcssa2 = phi i32 [ %10, %ComputeLoop ]
  %.lcssa = phi i32 [ %11, %ComputeLoop ]
  %16 = call i32 @llvm.amdgcn.mbcnt.lo(i32 %1, i32 0)
  %17 = icmp eq i32 %16, 0
  %18 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %17)
  %19 = extractvalue { i1, i32 } %18, 0
  %20 = extractvalue { i1, i32 } %18, 1
  br i1 %19, label %2, label %4
}

define float @induction_variables(ptr addrspace(1) %p, i32 %n, float %a, float %b) #0 {
entry:
  %invariant = fmul float %a, %b
  br label %loop, !amdgpu.uniform !0

loop:                                             ; preds = %loop, %entry
  %phi.broken = phi i32 [ %0, %loop ], [ 0, %entry ]
  %lsr.iv1 = phi i32 [ %n, %entry ], [ %lsr.iv.next, %loop ]
  %lsr.iv = phi ptr addrspace(1) [ %p, %entry ], [ %scevgep, %loop ]
  %sum = phi float [ 0.000000e+00, %entry ], [ %total, %loop ]
  %word = load float, ptr addrspace(1) %lsr.iv, align 4
  %total = call float @llvm.fma.f32(float %word, float %invariant, float %sum)
  %scevgep = getelementptr i8, ptr addrspace(1) %lsr.iv, i64 4
  %lsr.iv.next = add i32 %lsr.iv1, -1
  %done = icmp eq i32 %lsr.iv.next, 0
  %0 = call i32 @llvm.amdgcn.if.break.i32(i1 %done, i32 %phi.broken)
  %1 = call i1 @llvm.amdgcn.loop.i32(i32 %0)
  br i1 %1, label %exit, label %loop

exit:                                             ; preds = %loop
  %total.lcssa = phi float [ %total, %loop ]
  %.lcssa = phi i32 [ %0, %loop ]
  call void @llvm.amdgcn.end.cf.i32(i32 %.lcssa)
  ret float %total.lcssa
}

define i32 @divergent_switch(i32 %selector, i32 %x) #0 {
entry:
  br label %NodeBlock, !amdgpu.uniform !0

NodeBlock:                                        ; preds = %entry
  %Pivot = icmp sge i32 %selector, 7
  %0 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %Pivot)
  %1 = extractvalue { i1, i32 } %0, 0
  %2 = extractvalue { i1, i32 } %0, 1
  br i1 %1, label %LeafBlock1, label %Flow4

LeafBlock1:                                       ; preds = %NodeBlock
  %SwitchLeaf2 = icmp eq i32 %selector, 7
  %3 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %SwitchLeaf2)
  %4 = extractvalue { i1, i32 } %3, 0
  %5 = extractvalue { i1, i32 } %3, 1
  br i1 %4, label %seven, label %Flow

Flow4:                                            ; preds = %Flow, %NodeBlock
  %6 = phi i32 [ %13, %Flow ], [ poison, %NodeBlock ]
  %7 = call { i1, i32 } @llvm.amdgcn.else.i32.i32(i32 %2)
  %8 = extractvalue { i1, i32 } %7, 0
  %9 = extractvalue { i1, i32 } %7, 1
  br i1 %8, label %LeafBlock, label %UnifiedReturnBlock

LeafBlock:                                        ; preds = %Flow4
  %SwitchLeaf = icmp eq i32 %selector, 1
  %10 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %SwitchLeaf)
  %11 = extractvalue { i1, i32 } %10, 0
  %12 = extractvalue { i1, i32 } %10, 1
  br i1 %11, label %one, label %Flow3

one:                                              ; preds = %LeafBlock
  %only.needed.once = mul i32 %x, %x
  br label %Flow3, !amdgpu.uniform !0

seven:                                            ; preds = %LeafBlock1
  %shifted = shl i32 %x, 7
  br label %Flow, !amdgpu.uniform !0

Flow:                                             ; preds = %seven, %LeafBlock1
  %13 = phi i32 [ %shifted, %seven ], [ %x, %LeafBlock1 ]
  call void @llvm.amdgcn.end.cf.i32(i32 %5)
  br label %Flow4, !amdgpu.uniform !0

Flow3:                                            ; preds = %one, %LeafBlock
  %14 = phi i32 [ %only.needed.once, %one ], [ %x, %LeafBlock ]
  call void @llvm.amdgcn.end.cf.i32(i32 %12)
  br label %UnifiedReturnBlock, !amdgpu.uniform !0

UnifiedReturnBlock:                               ; preds = %Flow4, %Flow3
  %UnifiedRetVal = phi i32 [ %6, %Flow4 ], [ %14, %Flow3 ]
  call void @llvm.amdgcn.end.cf.i32(i32 %9)
  ret i32 %UnifiedRetVal
}

define void @loop_with_two_exits(ptr addrspace(1) %p, ptr addrspace(1) %q) #0 {
entry:
  br label %loop, !amdgpu.uniform !0

loop:                                             ; preds = %Flow, %entry
  %phi.broken = phi i32 [ %5, %Flow ], [ 0, %entry ]
  %word = load volatile i32, ptr addrspace(1) %p, align 4
  %is.zero = icmp ne i32 %word, 0
  %0 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %is.zero)
  %1 = extractvalue { i1, i32 } %0, 0
  %2 = extractvalue { i1, i32 } %0, 1
  br i1 %1, label %latch, label %Flow

latch:                                            ; preds = %loop
  %is.small = icmp uge i32 %word, 9
  br label %Flow, !amdgpu.uniform !0

found:                                            ; preds = %loop.exit.guard
  store i32 1, ptr addrspace(1) %q, align 4
  br label %exit, !amdgpu.uniform !0

exit:                                             ; preds = %found, %loop.exit.guard
  call void @llvm.amdgcn.end.cf.i32(i32 %9)
  ret void

Flow:                                             ; preds = %latch, %loop
  %3 = phi i1 [ false, %latch ], [ true, %loop ]
  %4 = phi i1 [ %is.small, %latch ], [ true, %loop ]
  call void @llvm.amdgcn.end.cf.i32(i32 %2)
  %5 = call i32 @llvm.amdgcn.if.break.i32(i1 %4, i32 %phi.broken)
  %6 = call i1 @llvm.amdgcn.loop.i32(i32 %5)
  br i1 %6, label %loop.exit.guard, label %loop

loop.exit.guard:                                  ; preds = %Flow
  %.lcssa1 = phi i1 [ %3, %Flow ]
  %.lcssa = phi i32 [ %5, %Flow ]
  call void @llvm.amdgcn.end.cf.i32(i32 %.lcssa)
  %7 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %.lcssa1)
  %8 = extractvalue { i1, i32 } %7, 0
  %9 = extractvalue { i1, i32 } %7, 1
  br i1 %8, label %found, label %exit
}

define void @irreducible(i1 %start, ptr addrspace(1) %p) #0 {
entry:
  %start.inv = xor i1 %start, true
  br label %irr.guard, !amdgpu.uniform !0

Flow:                                             ; preds = %right, %irr.guard
  %0 = phi i1 [ %again, %right ], [ true, %irr.guard ]
  call void @llvm.amdgcn.end.cf.i32(i32 %9)
  %1 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %0)
  %2 = extractvalue { i1, i32 } %1, 0
  %3 = extractvalue { i1, i32 } %1, 1
  br i1 %2, label %left, label %Flow1

left:                                             ; preds = %Flow
  store volatile i32 1, ptr addrspace(1) %p, align 4
  br label %Flow1, !amdgpu.uniform !0

right:                                            ; preds = %irr.guard
  %word = load volatile i32, ptr addrspace(1) %p, align 4
  %again = icmp eq i32 %word, 0
  br label %Flow, !amdgpu.uniform !0

Flow1:                                            ; preds = %left, %Flow
  %4 = phi i1 [ false, %left ], [ true, %Flow ]
  call void @llvm.amdgcn.end.cf.i32(i32 %3)
  %5 = call i32 @llvm.amdgcn.if.break.i32(i1 %4, i32 %phi.broken)
  %6 = call i1 @llvm.amdgcn.loop.i32(i32 %5)
  br i1 %6, label %exit, label %irr.guard

exit:                                             ; preds = %Flow1
  %.lcssa = phi i32 [ %5, %Flow1 ]
  call void @llvm.amdgcn.end.cf.i32(i32 %.lcssa)
  ret void

irr.guard:                                        ; preds = %Flow1, %entry
  %phi.broken = phi i32 [ %5, %Flow1 ], [ 0, %entry ]
  %Guard.right = phi i1 [ %start.inv, %entry ], [ true, %Flow1 ]
  %7 = call { i1, i32 } @llvm.amdgcn.if.i32(i1 %Guard.right)
  %8 = extractvalue { i1, i32 } %7, 0
  %9 = extractvalue { i1, i32 } %7, 1
  br i1 %8, label %right, label %Flow
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fma.f32(float, float, float) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.rcp.f32(float) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.trunc.f32(float) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fabs.f32(float) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { float, i32 } @llvm.frexp.f32.i32(float) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.ldexp.f32.i32(float, i32) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1), i64) #2

; Function Attrs: convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.ballot.i32(i1) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.cttz.i32(i32, i1 immarg) #5

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readlane.i32(i32, i32) #6

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.writelane.i32(i32, i32, i32) #6

; Function Attrs: convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr() #5

; Function Attrs: nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.if.break.i32(i1, i32) #7

; Function Attrs: nocallback nofree nounwind willreturn
declare i1 @llvm.amdgcn.loop.i32(i32) #8

; Function Attrs: nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.end.cf.i32(i32) #8

; Function Attrs: nocallback nofree nounwind willreturn
declare { i1, i32 } @llvm.amdgcn.if.i32(i1) #8

; Function Attrs: nocallback nofree nounwind willreturn
declare { i1, i32 } @llvm.amdgcn.else.i32.i32(i32) #8

attributes #0 = { "target-cpu"="gfx1100" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) "target-cpu"="gfx1100" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { convergent nocallback nofree nounwind willreturn memory(none) }
attributes #7 = { nocallback nofree nounwind willreturn memory(none) }
attributes #8 = { nocallback nofree nounwind willreturn }

!0 = !{}
