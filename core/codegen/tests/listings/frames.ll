; amdgcn-amd-amdhsa gfx900 gfx1100
; Stack frames, callee-saved registers and calls.

declare hidden i32 @elsewhere(i32) #0

define i32 @leaf_with_array(i32 %value) #0 {
  %array = alloca [40 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 30
  store volatile i32 %value, ptr addrspace(5) %slot
  %first = load volatile i32, ptr addrspace(5) %array
  ret i32 %first
}

define i32 @keeps_argument(i32 %x) #0 {
  %y = call i32 @elsewhere(i32 %x)
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @tail_call(i32 %x) #0 {
  %y = tail call i32 @elsewhere(i32 %x)
  ret i32 %y
}

attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
