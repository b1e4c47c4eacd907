; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 < %s | FileCheck -check-prefixes=CHECK,GFX1100 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1150 < %s | FileCheck -check-prefixes=CHECK,GFX1150 %s

; CHECK-LABEL: depth:
; GFX1100-NOT: s_setprio
; GFX1150: s_setprio 2
; CHECK: exp mrtz v{{[0-9]+}}, off, off, off done
; GFX1150-NEXT: s_setprio 0
; GFX1150-COUNT-2: s_nop 0
; CHECK-NEXT: s_endpgm
define amdgpu_ps void @depth(float %z) {
  call void @llvm.amdgcn.exp.f32(i32 8, i32 1, float %z, float poison, float poison, float poison, i1 true, i1 false)
  ret void
}
