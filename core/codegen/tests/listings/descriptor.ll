; amdgcn-amd-amdhsa gfx700 gfx90a gfx1100 gfx1201
; The kernel descriptor, with LDS and scratch memory.

@tile = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @k(i32 %x) {
  %private = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(3) @tile
  store volatile i32 0, ptr addrspace(5) %private
  ret void
}
