; -6 127 15 -128
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %past = getelementptr i8, ptr addrspace(1) %out, i32 64
  %zero = load volatile i8, ptr addrspace(1) %past
  %three = add i8 %zero, 3
  %a = call i8 @llvm.sdiv.fix(i8 -4, i8 %three, i32 2)
  %b = call i8 @llvm.smul.fix.sat(i8 100, i8 %three, i32 1)
  %c = call i8 @llvm.clmul(i8 5, i8 %three)
  %d = call i8 @llvm.sdiv.fix.sat(i8 -100, i8 %three, i32 4)
  %v0 = insertelement <4 x i8> poison, i8 %a, i32 0
  %v1 = insertelement <4 x i8> %v0, i8 %b, i32 1
  %v2 = insertelement <4 x i8> %v1, i8 %c, i32 2
  %v3 = insertelement <4 x i8> %v2, i8 %d, i32 3
  %wide = sext <4 x i8> %v3 to <4 x i32>
  store <4 x i32> %wide, ptr addrspace(1) %out
  ret void
}
