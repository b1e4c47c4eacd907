define internal i32 @helper(i32 %a, i1 %p, <3 x float> %v) noinline {
entry:
  br i1 %p, label %then, label %done
then:
  %b = mul i32 %a, %a
  br label %done
done:
  %r = phi i32 [ %a, %entry ], [ %b, %then ]
  ret i32 %r
}
@table = internal addrspace(4) constant [4 x i32] [i32 3, i32 -1, i32 65536, i32 77]
@lds = internal addrspace(3) global [80 x [64 x i8]] poison, align 32

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) "amdgpu-flat-work-group-size"="1,128"$budget {
b0:
  %array = alloca [8 x i32], addrspace(5)
  %frame = alloca [64 x i8], align 32, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [48 x i8], ptr addrspace(1) %in, i32 %id
  %own = getelementptr [4096 x i8], ptr addrspace(1) %out, i32 %id
  %shared = getelementptr [4096 x i8], ptr addrspace(1) %out, i32 80
  %local = getelementptr [64 x i8], ptr addrspace(3) @lds, i32 %id
  store <8 x i32> splat (i32 5), ptr addrspace(5) %array, align 4 ; for %array
  store <16 x i32> splat (i32 305419896), ptr addrspace(5) %frame, align 32 ; for %frame
  store <16 x i32> splat (i32 -19088744), ptr addrspace(3) %local, align 32 ; for %local
