; amdgcn gfx803 gfx1150
; Global and flat read-modify-write atomics with scopes.

define i32 @fn_add_agent(ptr addrspace(1) %a, i32 %b) {
  %r = atomicrmw add ptr addrspace(1) %a, i32 %b syncscope("agent") monotonic
  ret i32 %r
}

define amdgpu_kernel void @kernel_add_uniform(ptr addrspace(1) %a, i32 %b) {
  %t = atomicrmw add ptr addrspace(1) %a, i32 %b syncscope("agent") monotonic
  ret void
}

define i32 @fn_xchg_system(ptr addrspace(1) %a, i32 %b) {
  %r = atomicrmw xchg ptr addrspace(1) %a, i32 %b seq_cst
  ret i32 %r
}

define amdgpu_ps void @ps_v_umax_offset(ptr addrspace(1) %a, i32 %b) {
  %p = getelementptr inbounds i32, ptr addrspace(1) %a, i64 10
  %t = atomicrmw umax ptr addrspace(1) %p, i32 %b syncscope("workgroup") release
  ret void
}

define i64 @fn_add_i64(ptr addrspace(1) %a, i64 %b) {
  %r = atomicrmw add ptr addrspace(1) %a, i64 %b syncscope("agent") acquire
  ret i64 %r
}

define i32 @fn_cmpxchg(ptr addrspace(1) %a, i32 %b, i32 %c) {
  %p = cmpxchg ptr addrspace(1) %a, i32 %b, i32 %c syncscope("agent") acq_rel monotonic
  %r = extractvalue { i32, i1 } %p, 0
  ret i32 %r
}

define float @fn_fadd(ptr addrspace(1) %a, float %b) {
  %r = atomicrmw fadd ptr addrspace(1) %a, float %b syncscope("agent") monotonic
  ret float %r
}

define i32 @fn_flat_add(ptr %a, i32 %b) {
  %r = atomicrmw add ptr %a, i32 %b syncscope("wavefront") monotonic
  ret i32 %r
}
