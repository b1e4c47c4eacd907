; amdgcn gfx700 gfx900 gfx1030 gfx1100 gfx1201
; Cache bits, waits, write-backs and invalidations, by ordering and scope.

define i32 @workgroup(ptr %p, i32 %x) {
  %seen = load atomic i32, ptr %p syncscope("workgroup") acquire, align 4
  store atomic i32 %seen, ptr %p syncscope("workgroup") release, align 4
  %old = atomicrmw xchg ptr %p, i32 %x syncscope("workgroup") seq_cst
  fence syncscope("workgroup") acquire
  %unused = atomicrmw xchg ptr %p, i32 %old syncscope("workgroup") acq_rel
  fence syncscope("workgroup") release
  %last = load atomic i32, ptr %p syncscope("workgroup") seq_cst, align 4
  ret i32 %last
}

define i32 @agent(ptr %p, i32 %x) {
  %seen = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store atomic i32 %seen, ptr %p syncscope("agent") release, align 4
  %old = atomicrmw xchg ptr %p, i32 %x syncscope("agent") seq_cst
  fence syncscope("agent") acquire
  %unused = atomicrmw xchg ptr %p, i32 %old syncscope("agent") acq_rel
  fence syncscope("agent") release
  %last = load atomic i32, ptr %p syncscope("agent") seq_cst, align 4
  ret i32 %last
}

define i32 @system(ptr %p, i32 %x) {
  %seen = load atomic i32, ptr %p acquire, align 4
  store atomic i32 %seen, ptr %p release, align 4
  %old = atomicrmw xchg ptr %p, i32 %x seq_cst
  fence acquire
  %unused = atomicrmw xchg ptr %p, i32 %old acq_rel
  fence release
  %last = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %last
}

define void @volatile_and_streaming(ptr %p) {
  %x = load volatile i32, ptr %p
  store i32 %x, ptr %p, !nontemporal !0
  %y = load volatile i32, ptr %p
  store volatile i32 %y, ptr %p
  ret void
}

!0 = !{i32 1}
