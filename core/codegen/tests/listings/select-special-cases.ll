; amdgcn-amd-amdhsa gfx1100
define float @strict_constants() strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float 1.0, float 0x3E10000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret float %r
}

define float @strict_is_not_fused(float %a, float %b) strictfp {
  %r = call contract float @llvm.experimental.constrained.fmul(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %s = call contract float @llvm.experimental.constrained.fadd(float %r, float %a, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret float %s
}

define float @strict_in_a_mode(float %a) strictfp {
  %r = call float @llvm.experimental.constrained.fmul(float %a, float 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 0)
  %s = call float @llvm.experimental.constrained.fadd(float %r, float %a, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 1)
  ret float %s
}

define void @copy_fat(ptr addrspace(7) inreg %a, ptr addrspace(7) inreg %b) {
  call void @llvm.memcpy(ptr addrspace(7) %a, ptr addrspace(7) %b, i32 32, i1 false)
  ret void
}

define i32 @launder_fat(ptr addrspace(7) inreg %a) {
  %p = call ptr addrspace(7) @llvm.launder.invariant.group(ptr addrspace(7) %a)
  %v = load i32, ptr addrspace(7) %p
  ret i32 %v
}

define i32 @choice_of_constraints(i32 %x) {
  %r = call i32 asm "v_mov_b32 $0, $1", "=v,vi"(i32 %x)
  ret i32 %r
}

@table = internal addrspace(4) constant [4 x i32] zeroinitializer
define ptr addrspace(4) @displaced() {
  ret ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 8)
}

define i1 @is_multiple(i32 %a) {
  %r = srem i32 %a, 5
  %t = icmp eq i32 %r, 0
  ret i1 %t
}

define i32 @exact(i32 %a) {
  %r = sdiv exact i32 %a, 12
  ret i32 %r
}

define i64 @tenth(i64 %a) {
  %r = udiv i64 %a, 10
  ret i64 %r
}

define float @relu(float %a) {
  %t = fcmp ogt float %a, 0.0
  %r = select i1 %t, float %a, float 0.0
  ret float %r
}

define float @dot(<2 x half> %a, <2 x half> %b, float %c) {
  %r = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %c, i1 false)
  ret float %r
}

