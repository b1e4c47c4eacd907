; 1377713242 -534783081 -248153667
; The amount is taken modulo a width for which there is no division. llc 22 cannot compile this.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %past = getelementptr i8, ptr addrspace(1) %out, i32 64
  %zero = load volatile i96, ptr addrspace(1) %past
  %amount = add i96 %zero, 1208925819614629174718521
  %r = call i96 @llvm.fshl.i96(i96 5634002667681019488868617129, i96 4678756540634756729860957620, i96 %amount)
  store i96 %r, ptr addrspace(1) %out
  ret void
}
