; Wholly uniform float work: conversions, rounding, half
; packing and a float branch.

define amdgpu_cs void @main(<4 x i32> inreg %cb, ptr addrspace(1) inreg %out, i32 inreg %group) {
entry:
  %p = call <2 x float> @llvm.amdgcn.s.buffer.load.v2f32(<4 x i32> %cb, i32 0, i32 0)
  %scale = extractelement <2 x float> %p, i32 0
  %cutoff = extractelement <2 x float> %p, i32 1
  %g = uitofp i32 %group to float
  %d = call float @llvm.fma.f32(float %g, float %scale, float 0.5)
  %lo = call float @llvm.floor.f32(float %d)
  %hi = call float @llvm.ceil.f32(float %d)
  %visible = fcmp olt float %d, %cutoff
  br i1 %visible, label %write, label %end

write:
  %t = fsub float %d, %lo
  %capped = call float @llvm.minnum.f32(float %hi, float 12.0)
  %level = fptosi float %capped to i32
  %h = fptrunc float %t to half
  %hh = fmul half %h, %h
  %back = fpext half %hh to float
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %back, float %lo)
  %bits = bitcast <2 x half> %pair to i32
  %rec.0 = insertelement <2 x i32> poison, i32 %level, i32 0
  %rec = insertelement <2 x i32> %rec.0, i32 %bits, i32 1
  %q = getelementptr inbounds <2 x i32>, ptr addrspace(1) %out, i32 %group
  store <2 x i32> %rec, ptr addrspace(1) %q, align 8
  br label %end

end:
  ret void
}

declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float)
declare <2 x float> @llvm.amdgcn.s.buffer.load.v2f32(<4 x i32>, i32, i32)
declare float @llvm.ceil.f32(float)
declare float @llvm.floor.f32(float)
declare float @llvm.fma.f32(float, float, float)
declare float @llvm.minnum.f32(float, float)
