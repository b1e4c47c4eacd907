; ModuleID = 'kernels.cl'
source_filename = "kernels.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@multiply.left = internal unnamed_addr addrspace(3) global [8 x [8 x float]] undef, align 4
@multiply.right = internal unnamed_addr addrspace(3) global [8 x [9 x float]] undef, align 4
@normalise.partial = internal unnamed_addr addrspace(3) global [64 x float] undef, align 4

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @multiply(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 !reqd_work_group_size !13 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 7
  %7 = lshr i32 %5, 3
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %9 = shl i32 %8, 3
  %10 = add i32 %9, %7
  %11 = icmp sgt i32 %3, 0
  %12 = mul nsw i32 %3, %10
  %13 = add i32 %12, %6
  br i1 %11, label %14, label %73

14:                                               ; preds = %4
  %15 = getelementptr inbounds nuw [8 x float], ptr addrspace(3) @multiply.left, i32 %7
  %16 = getelementptr inbounds nuw float, ptr addrspace(3) %15, i32 %6
  %17 = getelementptr inbounds nuw [9 x float], ptr addrspace(3) @multiply.right, i32 %7
  %18 = getelementptr inbounds nuw float, ptr addrspace(3) %17, i32 %6
  %19 = getelementptr inbounds nuw float, ptr addrspace(3) @multiply.right, i32 %6
  %20 = getelementptr inbounds nuw i8, ptr addrspace(3) %15, i32 4
  %21 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 36
  %22 = getelementptr inbounds nuw i8, ptr addrspace(3) %15, i32 8
  %23 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 72
  %24 = getelementptr inbounds nuw i8, ptr addrspace(3) %15, i32 12
  %25 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 108
  %26 = getelementptr inbounds nuw i8, ptr addrspace(3) %15, i32 16
  %27 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 144
  %28 = getelementptr inbounds nuw i8, ptr addrspace(3) %15, i32 20
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 180
  %30 = getelementptr inbounds nuw i8, ptr addrspace(3) %15, i32 24
  %31 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 216
  %32 = getelementptr inbounds nuw i8, ptr addrspace(3) %15, i32 28
  %33 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 252
  br label %34

34:                                               ; preds = %14, %34
  %35 = phi i32 [ 0, %14 ], [ %71, %34 ]
  %36 = phi float [ 0.000000e+00, %14 ], [ %70, %34 ]
  %37 = add i32 %13, %35
  %38 = sext i32 %37 to i64
  %39 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %38
  %40 = load float, ptr addrspace(1) %39, align 4, !tbaa !14, !amdgpu.noclobber !16
  store float %40, ptr addrspace(3) %16, align 4, !tbaa !14
  %41 = add nuw nsw i32 %35, %7
  %42 = mul nuw nsw i32 %41, %3
  %43 = add nuw nsw i32 %42, %6
  %44 = zext nneg i32 %43 to i64
  %45 = getelementptr inbounds nuw float, ptr addrspace(1) %2, i64 %44
  %46 = load float, ptr addrspace(1) %45, align 4, !tbaa !14, !amdgpu.noclobber !16
  store float %46, ptr addrspace(3) %18, align 4, !tbaa !14
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %47 = load float, ptr addrspace(3) %15, align 4, !tbaa !14
  %48 = load float, ptr addrspace(3) %19, align 4, !tbaa !14
  %49 = tail call float @llvm.fmuladd.f32(float %47, float %48, float %36)
  %50 = load float, ptr addrspace(3) %20, align 4, !tbaa !14
  %51 = load float, ptr addrspace(3) %21, align 4, !tbaa !14
  %52 = tail call float @llvm.fmuladd.f32(float %50, float %51, float %49)
  %53 = load float, ptr addrspace(3) %22, align 4, !tbaa !14
  %54 = load float, ptr addrspace(3) %23, align 4, !tbaa !14
  %55 = tail call float @llvm.fmuladd.f32(float %53, float %54, float %52)
  %56 = load float, ptr addrspace(3) %24, align 4, !tbaa !14
  %57 = load float, ptr addrspace(3) %25, align 4, !tbaa !14
  %58 = tail call float @llvm.fmuladd.f32(float %56, float %57, float %55)
  %59 = load float, ptr addrspace(3) %26, align 4, !tbaa !14
  %60 = load float, ptr addrspace(3) %27, align 4, !tbaa !14
  %61 = tail call float @llvm.fmuladd.f32(float %59, float %60, float %58)
  %62 = load float, ptr addrspace(3) %28, align 4, !tbaa !14
  %63 = load float, ptr addrspace(3) %29, align 4, !tbaa !14
  %64 = tail call float @llvm.fmuladd.f32(float %62, float %63, float %61)
  %65 = load float, ptr addrspace(3) %30, align 4, !tbaa !14
  %66 = load float, ptr addrspace(3) %31, align 4, !tbaa !14
  %67 = tail call float @llvm.fmuladd.f32(float %65, float %66, float %64)
  %68 = load float, ptr addrspace(3) %32, align 4, !tbaa !14
  %69 = load float, ptr addrspace(3) %33, align 4, !tbaa !14
  %70 = tail call float @llvm.fmuladd.f32(float %68, float %69, float %67)
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %71 = add nuw nsw i32 %35, 8
  %72 = icmp slt i32 %71, %3
  br i1 %72, label %34, label %73

73:                                               ; preds = %34, %4
  %74 = phi float [ 0.000000e+00, %4 ], [ %70, %34 ]
  %75 = sext i32 %13 to i64
  %76 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %75
  store float %74, ptr addrspace(1) %76, align 4, !tbaa !14
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @blur(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, i32 noundef %2, i32 noundef %3) local_unnamed_addr #1 !kernel_arg_addr_space !17 !kernel_arg_access_qual !10 !kernel_arg_type !18 !kernel_arg_base_type !19 !kernel_arg_type_qual !20 !reqd_work_group_size !13 {
  %5 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %6 = shl i32 %5, 6
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = add i32 %6, %7
  %9 = udiv i32 %8, %2
  %10 = mul i32 %9, %2
  %11 = sub i32 %8, %10
  %12 = add nsw i32 %9, -1
  %13 = icmp slt i32 %9, 1
  %14 = icmp sgt i32 %9, %3
  %15 = or i1 %13, %14
  %16 = mul nsw i32 %12, %2
  %17 = add nsw i32 %16, %11
  %18 = icmp slt i32 %11, 1
  %19 = icmp sgt i32 %11, %2
  %20 = or i1 %18, %19
  %21 = or i1 %20, %15
  br i1 %21, label %31, label %22

22:                                               ; preds = %4
  %23 = sext i32 %17 to i64
  %24 = getelementptr <4 x i8>, ptr addrspace(1) %1, i64 %23
  %25 = getelementptr i8, ptr addrspace(1) %24, i64 -4
  %26 = load i8, ptr addrspace(1) %25, align 4, !tbaa !21
  %27 = zext i8 %26 to i16
  %28 = getelementptr i8, ptr addrspace(1) %24, i64 -3
  %29 = load i8, ptr addrspace(1) %28, align 1, !tbaa !21
  %30 = zext i8 %29 to i16
  br label %31

31:                                               ; preds = %4, %22
  %32 = phi i32 [ 1, %22 ], [ 0, %4 ]
  %33 = phi i16 [ %30, %22 ], [ 0, %4 ]
  %34 = phi i16 [ %27, %22 ], [ 0, %4 ]
  %35 = icmp slt i32 %11, 0
  %36 = icmp sge i32 %11, %2
  %37 = or i1 %35, %36
  %38 = or i1 %37, %15
  br i1 %38, label %50, label %39

39:                                               ; preds = %31
  %40 = sext i32 %17 to i64
  %41 = getelementptr inbounds <4 x i8>, ptr addrspace(1) %1, i64 %40
  %42 = load i8, ptr addrspace(1) %41, align 4, !tbaa !21
  %43 = zext i8 %42 to i16
  %44 = add nuw nsw i16 %34, %43
  %45 = getelementptr inbounds nuw i8, ptr addrspace(1) %41, i64 1
  %46 = load i8, ptr addrspace(1) %45, align 1, !tbaa !21
  %47 = zext i8 %46 to i16
  %48 = add nuw nsw i16 %33, %47
  %49 = add nuw nsw i32 %32, 1
  br label %50

50:                                               ; preds = %39, %31
  %51 = phi i32 [ %49, %39 ], [ %32, %31 ]
  %52 = phi i16 [ %48, %39 ], [ %33, %31 ]
  %53 = phi i16 [ %44, %39 ], [ %34, %31 ]
  %54 = add nuw nsw i32 %11, 1
  %55 = icmp slt i32 %11, -1
  %56 = icmp sge i32 %54, %2
  %57 = or i1 %55, %56
  %58 = or i1 %57, %15
  br i1 %58, label %71, label %59

59:                                               ; preds = %50
  %60 = sext i32 %17 to i64
  %61 = getelementptr <4 x i8>, ptr addrspace(1) %1, i64 %60
  %62 = getelementptr i8, ptr addrspace(1) %61, i64 4
  %63 = load i8, ptr addrspace(1) %62, align 4, !tbaa !21
  %64 = zext i8 %63 to i16
  %65 = add nsw i16 %53, %64
  %66 = getelementptr i8, ptr addrspace(1) %61, i64 5
  %67 = load i8, ptr addrspace(1) %66, align 1, !tbaa !21
  %68 = zext i8 %67 to i16
  %69 = add nsw i16 %52, %68
  %70 = add nuw nsw i32 %51, 1
  br label %71

71:                                               ; preds = %59, %50
  %72 = phi i32 [ %70, %59 ], [ %51, %50 ]
  %73 = phi i16 [ %69, %59 ], [ %52, %50 ]
  %74 = phi i16 [ %65, %59 ], [ %53, %50 ]
  %75 = icmp slt i32 %9, 0
  %76 = icmp sge i32 %9, %3
  %77 = or i1 %75, %76
  %78 = mul nsw i32 %9, %2
  %79 = add nsw i32 %78, %11
  %80 = or i1 %20, %77
  br i1 %80, label %93, label %81

81:                                               ; preds = %71
  %82 = sext i32 %79 to i64
  %83 = getelementptr <4 x i8>, ptr addrspace(1) %1, i64 %82
  %84 = getelementptr i8, ptr addrspace(1) %83, i64 -4
  %85 = load i8, ptr addrspace(1) %84, align 4, !tbaa !21
  %86 = zext i8 %85 to i16
  %87 = add nsw i16 %74, %86
  %88 = getelementptr i8, ptr addrspace(1) %83, i64 -3
  %89 = load i8, ptr addrspace(1) %88, align 1, !tbaa !21
  %90 = zext i8 %89 to i16
  %91 = add nsw i16 %73, %90
  %92 = add nuw nsw i32 %72, 1
  br label %93

93:                                               ; preds = %81, %71
  %94 = phi i32 [ %92, %81 ], [ %72, %71 ]
  %95 = phi i16 [ %91, %81 ], [ %73, %71 ]
  %96 = phi i16 [ %87, %81 ], [ %74, %71 ]
  %97 = or i1 %37, %77
  br i1 %97, label %109, label %98

98:                                               ; preds = %93
  %99 = sext i32 %79 to i64
  %100 = getelementptr inbounds <4 x i8>, ptr addrspace(1) %1, i64 %99
  %101 = load i8, ptr addrspace(1) %100, align 4, !tbaa !21
  %102 = zext i8 %101 to i16
  %103 = add i16 %96, %102
  %104 = getelementptr inbounds nuw i8, ptr addrspace(1) %100, i64 1
  %105 = load i8, ptr addrspace(1) %104, align 1, !tbaa !21
  %106 = zext i8 %105 to i16
  %107 = add i16 %95, %106
  %108 = add nuw nsw i32 %94, 1
  br label %109

109:                                              ; preds = %98, %93
  %110 = phi i32 [ %108, %98 ], [ %94, %93 ]
  %111 = phi i16 [ %107, %98 ], [ %95, %93 ]
  %112 = phi i16 [ %103, %98 ], [ %96, %93 ]
  %113 = or i1 %57, %77
  br i1 %113, label %126, label %114

114:                                              ; preds = %109
  %115 = sext i32 %79 to i64
  %116 = getelementptr <4 x i8>, ptr addrspace(1) %1, i64 %115
  %117 = getelementptr i8, ptr addrspace(1) %116, i64 4
  %118 = load i8, ptr addrspace(1) %117, align 4, !tbaa !21
  %119 = zext i8 %118 to i16
  %120 = add i16 %112, %119
  %121 = getelementptr i8, ptr addrspace(1) %116, i64 5
  %122 = load i8, ptr addrspace(1) %121, align 1, !tbaa !21
  %123 = zext i8 %122 to i16
  %124 = add i16 %111, %123
  %125 = add nuw nsw i32 %110, 1
  br label %126

126:                                              ; preds = %114, %109
  %127 = phi i32 [ %125, %114 ], [ %110, %109 ]
  %128 = phi i16 [ %124, %114 ], [ %111, %109 ]
  %129 = phi i16 [ %120, %114 ], [ %112, %109 ]
  %130 = add nsw i32 %9, 1
  %131 = icmp slt i32 %9, -1
  %132 = icmp sge i32 %130, %3
  %133 = or i1 %131, %132
  %134 = mul nsw i32 %130, %2
  %135 = add nsw i32 %134, %11
  %136 = select i1 %20, i1 true, i1 %133
  br i1 %136, label %149, label %137

137:                                              ; preds = %126
  %138 = sext i32 %135 to i64
  %139 = getelementptr <4 x i8>, ptr addrspace(1) %1, i64 %138
  %140 = getelementptr i8, ptr addrspace(1) %139, i64 -4
  %141 = load i8, ptr addrspace(1) %140, align 4, !tbaa !21
  %142 = zext i8 %141 to i16
  %143 = add i16 %129, %142
  %144 = getelementptr i8, ptr addrspace(1) %139, i64 -3
  %145 = load i8, ptr addrspace(1) %144, align 1, !tbaa !21
  %146 = zext i8 %145 to i16
  %147 = add i16 %128, %146
  %148 = add nuw nsw i32 %127, 1
  br label %149

149:                                              ; preds = %137, %126
  %150 = phi i32 [ %148, %137 ], [ %127, %126 ]
  %151 = phi i16 [ %147, %137 ], [ %128, %126 ]
  %152 = phi i16 [ %143, %137 ], [ %129, %126 ]
  %153 = select i1 %37, i1 true, i1 %133
  br i1 %153, label %165, label %154

154:                                              ; preds = %149
  %155 = sext i32 %135 to i64
  %156 = getelementptr inbounds <4 x i8>, ptr addrspace(1) %1, i64 %155
  %157 = load i8, ptr addrspace(1) %156, align 4, !tbaa !21
  %158 = zext i8 %157 to i16
  %159 = add i16 %152, %158
  %160 = getelementptr inbounds nuw i8, ptr addrspace(1) %156, i64 1
  %161 = load i8, ptr addrspace(1) %160, align 1, !tbaa !21
  %162 = zext i8 %161 to i16
  %163 = add i16 %151, %162
  %164 = add nuw nsw i32 %150, 1
  br label %165

165:                                              ; preds = %154, %149
  %166 = phi i32 [ %164, %154 ], [ %150, %149 ]
  %167 = phi i16 [ %163, %154 ], [ %151, %149 ]
  %168 = phi i16 [ %159, %154 ], [ %152, %149 ]
  %169 = select i1 %57, i1 true, i1 %133
  br i1 %169, label %182, label %170

170:                                              ; preds = %165
  %171 = sext i32 %135 to i64
  %172 = getelementptr <4 x i8>, ptr addrspace(1) %1, i64 %171
  %173 = getelementptr i8, ptr addrspace(1) %172, i64 4
  %174 = load i8, ptr addrspace(1) %173, align 4, !tbaa !21
  %175 = zext i8 %174 to i16
  %176 = add i16 %168, %175
  %177 = getelementptr i8, ptr addrspace(1) %172, i64 5
  %178 = load i8, ptr addrspace(1) %177, align 1, !tbaa !21
  %179 = zext i8 %178 to i16
  %180 = add i16 %167, %179
  %181 = add nuw nsw i32 %166, 1
  br label %182

182:                                              ; preds = %170, %165
  %183 = phi i32 [ %181, %170 ], [ %166, %165 ]
  %184 = phi i16 [ %180, %170 ], [ %167, %165 ]
  %185 = phi i16 [ %176, %170 ], [ %168, %165 ]
  %186 = trunc i32 %183 to i16
  %187 = udiv i16 %185, %186
  %188 = trunc i16 %187 to i8
  %189 = trunc i32 %183 to i16
  %190 = udiv i16 %184, %189
  %191 = trunc i16 %190 to i8
  %192 = trunc nuw nsw i32 %183 to i8
  %193 = insertelement <4 x i8> <i8 poison, i8 poison, i8 poison, i8 -1>, i8 %188, i64 0
  %194 = insertelement <4 x i8> %193, i8 %191, i64 1
  %195 = insertelement <4 x i8> %194, i8 %192, i64 2
  %196 = zext i32 %8 to i64
  %197 = getelementptr inbounds nuw <4 x i8>, ptr addrspace(1) %0, i64 %196
  store <4 x i8> %195, ptr addrspace(1) %197, align 4, !tbaa !21
  ret void
}

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @normalise(ptr addrspace(1) noundef align 16 captures(none) %0, i32 noundef %1) local_unnamed_addr #0 !kernel_arg_addr_space !22 !kernel_arg_access_qual !23 !kernel_arg_type !24 !kernel_arg_base_type !25 !kernel_arg_type_qual !26 !reqd_work_group_size !13 {
  %3 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %4 = mul i32 %1, %3
  %5 = zext i32 %4 to i64
  %6 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %5
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = icmp slt i32 %7, %1
  br i1 %8, label %13, label %9

9:                                                ; preds = %13, %2
  %10 = phi float [ 0.000000e+00, %2 ], [ %28, %13 ]
  %11 = getelementptr inbounds nuw float, ptr addrspace(3) @normalise.partial, i32 %7
  store float %10, ptr addrspace(3) %11, align 4, !tbaa !14
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %12 = icmp samesign ult i32 %7, 32
  br i1 %12, label %38, label %43

13:                                               ; preds = %2, %13
  %14 = phi float [ %28, %13 ], [ 0.000000e+00, %2 ]
  %15 = phi i32 [ %29, %13 ], [ %7, %2 ]
  %16 = zext nneg i32 %15 to i64
  %17 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %6, i64 %16
  %18 = load <4 x float>, ptr addrspace(1) %17, align 16, !tbaa !21, !amdgpu.noclobber !16
  %19 = extractelement <4 x float> %18, i64 0
  %20 = tail call float @llvm.exp.f32(float %19)
  %21 = extractelement <4 x float> %18, i64 1
  %22 = tail call float @llvm.fmuladd.f32(float %21, float %21, float %20)
  %23 = extractelement <4 x float> %18, i64 2
  %24 = extractelement <4 x float> %18, i64 3
  %25 = tail call float @llvm.fabs.f32(float %24)
  %26 = tail call float @llvm.maxnum.f32(float %23, float %25)
  %27 = fadd float %22, %26
  %28 = fadd float %14, %27
  %29 = add nuw nsw i32 %15, 64
  %30 = icmp slt i32 %29, %1
  br i1 %30, label %13, label %9

31:                                               ; preds = %78
  %32 = load float, ptr addrspace(3) @normalise.partial, align 4, !tbaa !14
  %33 = fadd float %32, 0x3EB0C6F7A0000000
  %34 = tail call float @llvm.sqrt.f32(float %33), !fpmath !27
  %35 = fdiv float 1.000000e+00, %34, !fpmath !28
  %36 = insertelement <4 x float> poison, float %35, i64 0
  %37 = shufflevector <4 x float> %36, <4 x float> poison, <4 x i32> zeroinitializer
  br label %79

38:                                               ; preds = %9
  %39 = getelementptr inbounds nuw i8, ptr addrspace(3) %11, i32 128
  %40 = load float, ptr addrspace(3) %39, align 4, !tbaa !14
  %41 = load float, ptr addrspace(3) %11, align 4, !tbaa !14
  %42 = fadd float %40, %41
  store float %42, ptr addrspace(3) %11, align 4, !tbaa !14
  br label %43

43:                                               ; preds = %38, %9
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %44 = icmp samesign ult i32 %7, 16
  br i1 %44, label %45, label %50

45:                                               ; preds = %43
  %46 = getelementptr inbounds nuw i8, ptr addrspace(3) %11, i32 64
  %47 = load float, ptr addrspace(3) %46, align 4, !tbaa !14
  %48 = load float, ptr addrspace(3) %11, align 4, !tbaa !14
  %49 = fadd float %47, %48
  store float %49, ptr addrspace(3) %11, align 4, !tbaa !14
  br label %50

50:                                               ; preds = %45, %43
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %51 = icmp samesign ult i32 %7, 8
  br i1 %51, label %52, label %57

52:                                               ; preds = %50
  %53 = getelementptr inbounds nuw i8, ptr addrspace(3) %11, i32 32
  %54 = load float, ptr addrspace(3) %53, align 4, !tbaa !14
  %55 = load float, ptr addrspace(3) %11, align 4, !tbaa !14
  %56 = fadd float %54, %55
  store float %56, ptr addrspace(3) %11, align 4, !tbaa !14
  br label %57

57:                                               ; preds = %52, %50
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %58 = icmp samesign ult i32 %7, 4
  br i1 %58, label %59, label %64

59:                                               ; preds = %57
  %60 = getelementptr inbounds nuw i8, ptr addrspace(3) %11, i32 16
  %61 = load float, ptr addrspace(3) %60, align 4, !tbaa !14
  %62 = load float, ptr addrspace(3) %11, align 4, !tbaa !14
  %63 = fadd float %61, %62
  store float %63, ptr addrspace(3) %11, align 4, !tbaa !14
  br label %64

64:                                               ; preds = %59, %57
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %65 = icmp samesign ult i32 %7, 2
  br i1 %65, label %66, label %71

66:                                               ; preds = %64
  %67 = getelementptr inbounds nuw i8, ptr addrspace(3) %11, i32 8
  %68 = load float, ptr addrspace(3) %67, align 4, !tbaa !14
  %69 = load float, ptr addrspace(3) %11, align 4, !tbaa !14
  %70 = fadd float %68, %69
  store float %70, ptr addrspace(3) %11, align 4, !tbaa !14
  br label %71

71:                                               ; preds = %66, %64
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %72 = icmp eq i32 %7, 0
  br i1 %72, label %73, label %78

73:                                               ; preds = %71
  %74 = load <2 x float>, ptr addrspace(3) %11, align 4, !tbaa !14
  %75 = extractelement <2 x float> %74, i64 0
  %76 = extractelement <2 x float> %74, i64 1
  %77 = fadd float %76, %75
  store float %77, ptr addrspace(3) %11, align 4, !tbaa !14
  br label %78

78:                                               ; preds = %73, %71
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %8, label %31, label %87

79:                                               ; preds = %31, %79
  %80 = phi i32 [ %7, %31 ], [ %85, %79 ]
  %81 = zext nneg i32 %80 to i64
  %82 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %6, i64 %81
  %83 = load <4 x float>, ptr addrspace(1) %82, align 16, !tbaa !21
  %84 = fmul <4 x float> %37, %83
  store <4 x float> %84, ptr addrspace(1) %82, align 16, !tbaa !21
  %85 = add nuw nsw i32 %80, 64
  %86 = icmp slt i32 %85, %1
  br i1 %86, label %79, label %87

87:                                               ; preds = %79, %78
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @sparse_product(ptr addrspace(1) noundef writeonly align 8 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, ptr addrspace(1) noundef readonly align 8 captures(none) %3, ptr addrspace(1) noundef readonly align 8 captures(none) %4) local_unnamed_addr #2 !kernel_arg_addr_space !29 !kernel_arg_access_qual !30 !kernel_arg_type !31 !kernel_arg_base_type !31 !kernel_arg_type_qual !32 !reqd_work_group_size !13 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %10
  %12 = load i32, ptr addrspace(1) %11, align 4, !tbaa !5, !amdgpu.noclobber !16
  %13 = add i32 %9, 1
  %14 = zext i32 %13 to i64
  %15 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %14
  %16 = load i32, ptr addrspace(1) %15, align 4, !tbaa !5, !amdgpu.noclobber !16
  %17 = icmp slt i32 %12, %16
  br i1 %17, label %22, label %18

18:                                               ; preds = %22, %5
  %19 = phi double [ 0.000000e+00, %5 ], [ %34, %22 ]
  %20 = phi double [ 0.000000e+00, %5 ], [ %35, %22 ]
  %21 = fcmp oeq double %20, 0.000000e+00
  br i1 %21, label %41, label %38

22:                                               ; preds = %5, %22
  %23 = phi i32 [ %36, %22 ], [ %12, %5 ]
  %24 = phi double [ %35, %22 ], [ 0.000000e+00, %5 ]
  %25 = phi double [ %34, %22 ], [ 0.000000e+00, %5 ]
  %26 = sext i32 %23 to i64
  %27 = getelementptr inbounds double, ptr addrspace(1) %3, i64 %26
  %28 = load double, ptr addrspace(1) %27, align 8, !tbaa !33, !amdgpu.noclobber !16
  %29 = getelementptr inbounds i32, ptr addrspace(1) %2, i64 %26
  %30 = load i32, ptr addrspace(1) %29, align 4, !tbaa !5, !amdgpu.noclobber !16
  %31 = sext i32 %30 to i64
  %32 = getelementptr inbounds double, ptr addrspace(1) %4, i64 %31
  %33 = load double, ptr addrspace(1) %32, align 8, !tbaa !33, !amdgpu.noclobber !16
  %34 = tail call double @llvm.fmuladd.f64(double %28, double %33, double %25)
  %35 = fadd double %24, %28
  %36 = add nsw i32 %23, 1
  %37 = icmp slt i32 %36, %16
  br i1 %37, label %22, label %18

38:                                               ; preds = %18
  %39 = tail call double @llvm.sqrt.f64(double %20)
  %40 = fdiv double %19, %39
  br label %41

41:                                               ; preds = %18, %38
  %42 = phi double [ %40, %38 ], [ 0.000000e+00, %18 ]
  %43 = getelementptr inbounds nuw double, ptr addrspace(1) %0, i64 %10
  store double %42, ptr addrspace(1) %43, align 8, !tbaa !33
  ret void
}

; Function Attrs: nofree norecurse nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @count_words(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 1 captures(none) %1, i32 noundef %2) local_unnamed_addr #3 !kernel_arg_addr_space !35 !kernel_arg_access_qual !36 !kernel_arg_type !37 !kernel_arg_base_type !37 !kernel_arg_type_qual !38 !reqd_work_group_size !13 {
  %4 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = shl i32 %4, 11
  %7 = shl nuw nsw i32 %5, 5
  %8 = add i32 %6, %7
  %9 = add i32 %8, 32
  %10 = tail call i32 @llvm.umin.i32(i32 %2, i32 %9)
  %11 = icmp ult i32 %8, %10
  br i1 %11, label %12, label %38

12:                                               ; preds = %3, %35
  %13 = phi i32 [ %34, %35 ], [ 5381, %3 ]
  %14 = phi i32 [ %36, %35 ], [ %8, %3 ]
  %15 = zext i32 %14 to i64
  %16 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %15
  %17 = load i8, ptr addrspace(1) %16, align 1, !tbaa !21
  switch i8 %17, label %24 [
    i8 32, label %18
    i8 10, label %18
    i8 35, label %32
    i8 45, label %23
  ]

18:                                               ; preds = %12, %12
  %19 = urem i32 %13, 1021
  %20 = zext nneg i32 %19 to i64
  %21 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %20
  %22 = atomicrmw add ptr addrspace(1) %21, i32 1 syncscope("agent-one-as") monotonic, align 4, !amdgpu.no.fine.grained.memory !16, !amdgpu.no.remote.memory !16
  br label %32

23:                                               ; preds = %12
  br label %32

24:                                               ; preds = %12
  %25 = zext i8 %17 to i32
  %26 = mul i32 %13, 33
  %27 = add i8 %17, -65
  %28 = icmp ult i8 %27, 26
  %29 = add nuw nsw i32 %25, 32
  %30 = select i1 %28, i32 %29, i32 %25
  %31 = xor i32 %30, %26
  br label %32

32:                                               ; preds = %24, %23, %18, %12
  %33 = phi i32 [ 1, %12 ], [ 4, %23 ], [ 0, %24 ], [ 0, %18 ]
  %34 = phi i32 [ %13, %12 ], [ %13, %23 ], [ %31, %24 ], [ 5381, %18 ]
  switch i32 %33, label %38 [
    i32 0, label %35
    i32 4, label %35
  ]

35:                                               ; preds = %32, %32
  %36 = add nuw i32 %14, 1
  %37 = icmp ult i32 %36, %10
  br i1 %37, label %12, label %38

38:                                               ; preds = %32, %35, %3
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @stream_cipher(ptr addrspace(1) noundef align 4 captures(none) %0) local_unnamed_addr #1 !kernel_arg_addr_space !39 !kernel_arg_access_qual !40 !kernel_arg_type !41 !kernel_arg_base_type !41 !kernel_arg_type_qual !42 !reqd_work_group_size !13 {
  %2 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %4 = shl i32 %2, 10
  %5 = shl nuw nsw i32 %3, 4
  %6 = add i32 %4, %5
  %7 = zext i32 %6 to i64
  %8 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %7
  %9 = load i32, ptr addrspace(1) %8, align 4, !tbaa !5, !amdgpu.noclobber !16
  %10 = or disjoint i32 %6, 1
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %11
  %13 = load i32, ptr addrspace(1) %12, align 4, !tbaa !5, !amdgpu.noclobber !16
  %14 = or disjoint i32 %6, 2
  %15 = zext i32 %14 to i64
  %16 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %15
  %17 = load i32, ptr addrspace(1) %16, align 4, !tbaa !5, !amdgpu.noclobber !16
  %18 = or disjoint i32 %6, 3
  %19 = zext i32 %18 to i64
  %20 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %19
  %21 = load i32, ptr addrspace(1) %20, align 4, !tbaa !5, !amdgpu.noclobber !16
  %22 = or disjoint i32 %6, 4
  %23 = zext i32 %22 to i64
  %24 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %23
  %25 = load i32, ptr addrspace(1) %24, align 4, !tbaa !5, !amdgpu.noclobber !16
  %26 = or disjoint i32 %6, 5
  %27 = zext i32 %26 to i64
  %28 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %27
  %29 = load i32, ptr addrspace(1) %28, align 4, !tbaa !5, !amdgpu.noclobber !16
  %30 = or disjoint i32 %6, 6
  %31 = zext i32 %30 to i64
  %32 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %31
  %33 = load i32, ptr addrspace(1) %32, align 4, !tbaa !5, !amdgpu.noclobber !16
  %34 = or disjoint i32 %6, 7
  %35 = zext i32 %34 to i64
  %36 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %35
  %37 = load i32, ptr addrspace(1) %36, align 4, !tbaa !5, !amdgpu.noclobber !16
  %38 = or disjoint i32 %6, 8
  %39 = zext i32 %38 to i64
  %40 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %39
  %41 = load i32, ptr addrspace(1) %40, align 4, !tbaa !5, !amdgpu.noclobber !16
  %42 = or disjoint i32 %6, 9
  %43 = zext i32 %42 to i64
  %44 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %43
  %45 = load i32, ptr addrspace(1) %44, align 4, !tbaa !5, !amdgpu.noclobber !16
  %46 = or disjoint i32 %6, 10
  %47 = zext i32 %46 to i64
  %48 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %47
  %49 = load i32, ptr addrspace(1) %48, align 4, !tbaa !5, !amdgpu.noclobber !16
  %50 = or disjoint i32 %6, 11
  %51 = zext i32 %50 to i64
  %52 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %51
  %53 = load i32, ptr addrspace(1) %52, align 4, !tbaa !5, !amdgpu.noclobber !16
  %54 = or disjoint i32 %6, 12
  %55 = zext i32 %54 to i64
  %56 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %55
  %57 = load i32, ptr addrspace(1) %56, align 4, !tbaa !5, !amdgpu.noclobber !16
  %58 = or disjoint i32 %6, 13
  %59 = zext i32 %58 to i64
  %60 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %59
  %61 = load i32, ptr addrspace(1) %60, align 4, !tbaa !5, !amdgpu.noclobber !16
  %62 = or disjoint i32 %6, 14
  %63 = zext i32 %62 to i64
  %64 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %63
  %65 = load i32, ptr addrspace(1) %64, align 4, !tbaa !5, !amdgpu.noclobber !16
  %66 = or disjoint i32 %6, 15
  %67 = zext i32 %66 to i64
  %68 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %67
  %69 = load i32, ptr addrspace(1) %68, align 4, !tbaa !5, !amdgpu.noclobber !16
  %70 = add i32 %25, %9
  %71 = xor i32 %57, %70
  %72 = tail call i32 @llvm.fshl.i32(i32 %71, i32 %71, i32 16)
  %73 = add i32 %41, %72
  %74 = xor i32 %25, %73
  %75 = tail call i32 @llvm.fshl.i32(i32 %74, i32 %74, i32 12)
  %76 = add i32 %70, %75
  %77 = xor i32 %72, %76
  %78 = tail call i32 @llvm.fshl.i32(i32 %77, i32 %77, i32 8)
  %79 = add i32 %73, %78
  %80 = xor i32 %75, %79
  %81 = tail call i32 @llvm.fshl.i32(i32 %80, i32 %80, i32 7)
  %82 = add i32 %29, %13
  %83 = xor i32 %61, %82
  %84 = tail call i32 @llvm.fshl.i32(i32 %83, i32 %83, i32 16)
  %85 = add i32 %45, %84
  %86 = xor i32 %29, %85
  %87 = tail call i32 @llvm.fshl.i32(i32 %86, i32 %86, i32 12)
  %88 = add i32 %82, %87
  %89 = xor i32 %84, %88
  %90 = tail call i32 @llvm.fshl.i32(i32 %89, i32 %89, i32 8)
  %91 = add i32 %85, %90
  %92 = xor i32 %87, %91
  %93 = tail call i32 @llvm.fshl.i32(i32 %92, i32 %92, i32 7)
  %94 = add i32 %33, %17
  %95 = xor i32 %65, %94
  %96 = tail call i32 @llvm.fshl.i32(i32 %95, i32 %95, i32 16)
  %97 = add i32 %49, %96
  %98 = xor i32 %33, %97
  %99 = tail call i32 @llvm.fshl.i32(i32 %98, i32 %98, i32 12)
  %100 = add i32 %94, %99
  %101 = xor i32 %96, %100
  %102 = tail call i32 @llvm.fshl.i32(i32 %101, i32 %101, i32 8)
  %103 = add i32 %97, %102
  %104 = xor i32 %99, %103
  %105 = tail call i32 @llvm.fshl.i32(i32 %104, i32 %104, i32 7)
  %106 = add i32 %37, %21
  %107 = xor i32 %69, %106
  %108 = tail call i32 @llvm.fshl.i32(i32 %107, i32 %107, i32 16)
  %109 = add i32 %53, %108
  %110 = xor i32 %37, %109
  %111 = tail call i32 @llvm.fshl.i32(i32 %110, i32 %110, i32 12)
  %112 = add i32 %106, %111
  %113 = xor i32 %108, %112
  %114 = tail call i32 @llvm.fshl.i32(i32 %113, i32 %113, i32 8)
  %115 = add i32 %109, %114
  %116 = xor i32 %111, %115
  %117 = tail call i32 @llvm.fshl.i32(i32 %116, i32 %116, i32 7)
  %118 = add i32 %93, %76
  %119 = xor i32 %114, %118
  %120 = tail call i32 @llvm.fshl.i32(i32 %119, i32 %119, i32 16)
  %121 = add i32 %103, %120
  %122 = xor i32 %93, %121
  %123 = tail call i32 @llvm.fshl.i32(i32 %122, i32 %122, i32 12)
  %124 = add i32 %118, %123
  %125 = xor i32 %120, %124
  %126 = tail call i32 @llvm.fshl.i32(i32 %125, i32 %125, i32 8)
  %127 = add i32 %121, %126
  %128 = xor i32 %123, %127
  %129 = tail call i32 @llvm.fshl.i32(i32 %128, i32 %128, i32 7)
  %130 = add i32 %105, %88
  %131 = xor i32 %78, %130
  %132 = tail call i32 @llvm.fshl.i32(i32 %131, i32 %131, i32 16)
  %133 = add i32 %115, %132
  %134 = xor i32 %105, %133
  %135 = tail call i32 @llvm.fshl.i32(i32 %134, i32 %134, i32 12)
  %136 = add i32 %130, %135
  %137 = xor i32 %132, %136
  %138 = tail call i32 @llvm.fshl.i32(i32 %137, i32 %137, i32 8)
  %139 = add i32 %133, %138
  %140 = xor i32 %135, %139
  %141 = tail call i32 @llvm.fshl.i32(i32 %140, i32 %140, i32 7)
  %142 = add i32 %117, %100
  %143 = xor i32 %90, %142
  %144 = tail call i32 @llvm.fshl.i32(i32 %143, i32 %143, i32 16)
  %145 = add i32 %79, %144
  %146 = xor i32 %117, %145
  %147 = tail call i32 @llvm.fshl.i32(i32 %146, i32 %146, i32 12)
  %148 = add i32 %142, %147
  %149 = xor i32 %144, %148
  %150 = tail call i32 @llvm.fshl.i32(i32 %149, i32 %149, i32 8)
  %151 = add i32 %145, %150
  %152 = xor i32 %147, %151
  %153 = tail call i32 @llvm.fshl.i32(i32 %152, i32 %152, i32 7)
  %154 = add i32 %81, %112
  %155 = xor i32 %102, %154
  %156 = tail call i32 @llvm.fshl.i32(i32 %155, i32 %155, i32 16)
  %157 = add i32 %91, %156
  %158 = xor i32 %81, %157
  %159 = tail call i32 @llvm.fshl.i32(i32 %158, i32 %158, i32 12)
  %160 = add i32 %154, %159
  %161 = xor i32 %156, %160
  %162 = tail call i32 @llvm.fshl.i32(i32 %161, i32 %161, i32 8)
  %163 = add i32 %157, %162
  %164 = xor i32 %159, %163
  %165 = tail call i32 @llvm.fshl.i32(i32 %164, i32 %164, i32 7)
  %166 = add i32 %165, %124
  %167 = xor i32 %138, %166
  %168 = tail call i32 @llvm.fshl.i32(i32 %167, i32 %167, i32 16)
  %169 = add i32 %151, %168
  %170 = xor i32 %165, %169
  %171 = tail call i32 @llvm.fshl.i32(i32 %170, i32 %170, i32 12)
  %172 = add i32 %166, %171
  %173 = xor i32 %168, %172
  %174 = tail call i32 @llvm.fshl.i32(i32 %173, i32 %173, i32 8)
  %175 = add i32 %169, %174
  %176 = xor i32 %171, %175
  %177 = tail call i32 @llvm.fshl.i32(i32 %176, i32 %176, i32 7)
  %178 = add i32 %129, %136
  %179 = xor i32 %150, %178
  %180 = tail call i32 @llvm.fshl.i32(i32 %179, i32 %179, i32 16)
  %181 = add i32 %163, %180
  %182 = xor i32 %129, %181
  %183 = tail call i32 @llvm.fshl.i32(i32 %182, i32 %182, i32 12)
  %184 = add i32 %178, %183
  %185 = xor i32 %180, %184
  %186 = tail call i32 @llvm.fshl.i32(i32 %185, i32 %185, i32 8)
  %187 = add i32 %181, %186
  %188 = xor i32 %183, %187
  %189 = tail call i32 @llvm.fshl.i32(i32 %188, i32 %188, i32 7)
  %190 = add i32 %141, %148
  %191 = xor i32 %162, %190
  %192 = tail call i32 @llvm.fshl.i32(i32 %191, i32 %191, i32 16)
  %193 = add i32 %127, %192
  %194 = xor i32 %141, %193
  %195 = tail call i32 @llvm.fshl.i32(i32 %194, i32 %194, i32 12)
  %196 = add i32 %190, %195
  %197 = xor i32 %192, %196
  %198 = tail call i32 @llvm.fshl.i32(i32 %197, i32 %197, i32 8)
  %199 = add i32 %193, %198
  %200 = xor i32 %195, %199
  %201 = tail call i32 @llvm.fshl.i32(i32 %200, i32 %200, i32 7)
  %202 = add i32 %153, %160
  %203 = xor i32 %126, %202
  %204 = tail call i32 @llvm.fshl.i32(i32 %203, i32 %203, i32 16)
  %205 = add i32 %139, %204
  %206 = xor i32 %153, %205
  %207 = tail call i32 @llvm.fshl.i32(i32 %206, i32 %206, i32 12)
  %208 = add i32 %202, %207
  %209 = xor i32 %204, %208
  %210 = tail call i32 @llvm.fshl.i32(i32 %209, i32 %209, i32 8)
  %211 = add i32 %205, %210
  %212 = xor i32 %207, %211
  %213 = tail call i32 @llvm.fshl.i32(i32 %212, i32 %212, i32 7)
  %214 = add i32 %189, %172
  %215 = xor i32 %210, %214
  %216 = tail call i32 @llvm.fshl.i32(i32 %215, i32 %215, i32 16)
  %217 = add i32 %199, %216
  %218 = xor i32 %189, %217
  %219 = tail call i32 @llvm.fshl.i32(i32 %218, i32 %218, i32 12)
  %220 = add i32 %214, %219
  %221 = xor i32 %216, %220
  %222 = tail call i32 @llvm.fshl.i32(i32 %221, i32 %221, i32 8)
  %223 = add i32 %217, %222
  %224 = xor i32 %219, %223
  %225 = tail call i32 @llvm.fshl.i32(i32 %224, i32 %224, i32 7)
  %226 = add i32 %201, %184
  %227 = xor i32 %174, %226
  %228 = tail call i32 @llvm.fshl.i32(i32 %227, i32 %227, i32 16)
  %229 = add i32 %211, %228
  %230 = xor i32 %201, %229
  %231 = tail call i32 @llvm.fshl.i32(i32 %230, i32 %230, i32 12)
  %232 = add i32 %226, %231
  %233 = xor i32 %228, %232
  %234 = tail call i32 @llvm.fshl.i32(i32 %233, i32 %233, i32 8)
  %235 = add i32 %229, %234
  %236 = xor i32 %231, %235
  %237 = tail call i32 @llvm.fshl.i32(i32 %236, i32 %236, i32 7)
  %238 = add i32 %213, %196
  %239 = xor i32 %186, %238
  %240 = tail call i32 @llvm.fshl.i32(i32 %239, i32 %239, i32 16)
  %241 = add i32 %175, %240
  %242 = xor i32 %213, %241
  %243 = tail call i32 @llvm.fshl.i32(i32 %242, i32 %242, i32 12)
  %244 = add i32 %238, %243
  %245 = xor i32 %240, %244
  %246 = tail call i32 @llvm.fshl.i32(i32 %245, i32 %245, i32 8)
  %247 = add i32 %241, %246
  %248 = xor i32 %243, %247
  %249 = tail call i32 @llvm.fshl.i32(i32 %248, i32 %248, i32 7)
  %250 = add i32 %177, %208
  %251 = xor i32 %198, %250
  %252 = tail call i32 @llvm.fshl.i32(i32 %251, i32 %251, i32 16)
  %253 = add i32 %187, %252
  %254 = xor i32 %177, %253
  %255 = tail call i32 @llvm.fshl.i32(i32 %254, i32 %254, i32 12)
  %256 = add i32 %250, %255
  %257 = xor i32 %252, %256
  %258 = tail call i32 @llvm.fshl.i32(i32 %257, i32 %257, i32 8)
  %259 = add i32 %253, %258
  %260 = xor i32 %255, %259
  %261 = tail call i32 @llvm.fshl.i32(i32 %260, i32 %260, i32 7)
  %262 = load i32, ptr addrspace(1) %8, align 4, !tbaa !5
  %263 = add i32 %262, %220
  store i32 %263, ptr addrspace(1) %8, align 4, !tbaa !5
  %264 = load i32, ptr addrspace(1) %12, align 4, !tbaa !5
  %265 = add i32 %264, %232
  store i32 %265, ptr addrspace(1) %12, align 4, !tbaa !5
  %266 = load i32, ptr addrspace(1) %16, align 4, !tbaa !5
  %267 = add i32 %266, %244
  store i32 %267, ptr addrspace(1) %16, align 4, !tbaa !5
  %268 = load i32, ptr addrspace(1) %20, align 4, !tbaa !5
  %269 = add i32 %268, %256
  store i32 %269, ptr addrspace(1) %20, align 4, !tbaa !5
  %270 = load i32, ptr addrspace(1) %24, align 4, !tbaa !5
  %271 = add i32 %270, %261
  store i32 %271, ptr addrspace(1) %24, align 4, !tbaa !5
  %272 = load i32, ptr addrspace(1) %28, align 4, !tbaa !5
  %273 = add i32 %272, %225
  store i32 %273, ptr addrspace(1) %28, align 4, !tbaa !5
  %274 = load i32, ptr addrspace(1) %32, align 4, !tbaa !5
  %275 = add i32 %274, %237
  store i32 %275, ptr addrspace(1) %32, align 4, !tbaa !5
  %276 = load i32, ptr addrspace(1) %36, align 4, !tbaa !5
  %277 = add i32 %276, %249
  store i32 %277, ptr addrspace(1) %36, align 4, !tbaa !5
  %278 = load i32, ptr addrspace(1) %40, align 4, !tbaa !5
  %279 = add i32 %278, %247
  store i32 %279, ptr addrspace(1) %40, align 4, !tbaa !5
  %280 = load i32, ptr addrspace(1) %44, align 4, !tbaa !5
  %281 = add i32 %280, %259
  store i32 %281, ptr addrspace(1) %44, align 4, !tbaa !5
  %282 = load i32, ptr addrspace(1) %48, align 4, !tbaa !5
  %283 = add i32 %282, %223
  store i32 %283, ptr addrspace(1) %48, align 4, !tbaa !5
  %284 = load i32, ptr addrspace(1) %52, align 4, !tbaa !5
  %285 = add i32 %284, %235
  store i32 %285, ptr addrspace(1) %52, align 4, !tbaa !5
  %286 = load i32, ptr addrspace(1) %56, align 4, !tbaa !5
  %287 = add i32 %286, %234
  store i32 %287, ptr addrspace(1) %56, align 4, !tbaa !5
  %288 = load i32, ptr addrspace(1) %60, align 4, !tbaa !5
  %289 = add i32 %288, %246
  store i32 %289, ptr addrspace(1) %60, align 4, !tbaa !5
  %290 = load i32, ptr addrspace(1) %64, align 4, !tbaa !5
  %291 = add i32 %290, %258
  store i32 %291, ptr addrspace(1) %64, align 4, !tbaa !5
  %292 = load i32, ptr addrspace(1) %68, align 4, !tbaa !5
  %293 = add i32 %292, %222
  store i32 %293, ptr addrspace(1) %68, align 4, !tbaa !5
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @wide_mix(ptr addrspace(1) noundef align 8 captures(none) %0, i64 noundef %1) local_unnamed_addr #1 !kernel_arg_addr_space !22 !kernel_arg_access_qual !23 !kernel_arg_type !43 !kernel_arg_base_type !43 !kernel_arg_type_qual !26 !reqd_work_group_size !13 {
  %3 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %4 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %5 = shl i32 %3, 6
  %6 = add i32 %5, %4
  %7 = zext i32 %6 to i64
  %8 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %7
  %9 = load i64, ptr addrspace(1) %8, align 8, !tbaa !44, !amdgpu.noclobber !16
  %10 = shl i32 %3, 6
  %11 = add i32 %10, 64
  %12 = add i32 %11, %4
  %13 = zext i32 %12 to i64
  %14 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %13
  %15 = load i64, ptr addrspace(1) %14, align 8, !tbaa !44, !amdgpu.noclobber !16
  %16 = shl i32 %3, 6
  %17 = add i32 %16, 128
  %18 = add i32 %17, %4
  %19 = zext i32 %18 to i64
  %20 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %19
  %21 = load i64, ptr addrspace(1) %20, align 8, !tbaa !44, !amdgpu.noclobber !16
  %22 = shl i32 %3, 6
  %23 = add i32 %22, 192
  %24 = add i32 %23, %4
  %25 = zext i32 %24 to i64
  %26 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %25
  %27 = load i64, ptr addrspace(1) %26, align 8, !tbaa !44, !amdgpu.noclobber !16
  %28 = shl i32 %3, 6
  %29 = add i32 %28, 256
  %30 = add i32 %29, %4
  %31 = zext i32 %30 to i64
  %32 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %31
  %33 = load i64, ptr addrspace(1) %32, align 8, !tbaa !44, !amdgpu.noclobber !16
  %34 = shl i32 %3, 6
  %35 = add i32 %34, 320
  %36 = add i32 %35, %4
  %37 = zext i32 %36 to i64
  %38 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %37
  %39 = load i64, ptr addrspace(1) %38, align 8, !tbaa !44, !amdgpu.noclobber !16
  %40 = shl i32 %3, 6
  %41 = add i32 %40, 384
  %42 = add i32 %41, %4
  %43 = zext i32 %42 to i64
  %44 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %43
  %45 = load i64, ptr addrspace(1) %44, align 8, !tbaa !44, !amdgpu.noclobber !16
  %46 = shl i32 %3, 6
  %47 = add i32 %46, 448
  %48 = add i32 %47, %4
  %49 = zext i32 %48 to i64
  %50 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %49
  %51 = load i64, ptr addrspace(1) %50, align 8, !tbaa !44, !amdgpu.noclobber !16
  %52 = shl i32 %3, 6
  %53 = add i32 %52, 512
  %54 = add i32 %53, %4
  %55 = zext i32 %54 to i64
  %56 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %55
  %57 = load i64, ptr addrspace(1) %56, align 8, !tbaa !44, !amdgpu.noclobber !16
  %58 = shl i32 %3, 6
  %59 = add i32 %58, 576
  %60 = add i32 %59, %4
  %61 = zext i32 %60 to i64
  %62 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %61
  %63 = load i64, ptr addrspace(1) %62, align 8, !tbaa !44, !amdgpu.noclobber !16
  %64 = shl i32 %3, 6
  %65 = add i32 %64, 640
  %66 = add i32 %65, %4
  %67 = zext i32 %66 to i64
  %68 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %67
  %69 = load i64, ptr addrspace(1) %68, align 8, !tbaa !44, !amdgpu.noclobber !16
  %70 = shl i32 %3, 6
  %71 = add i32 %70, 704
  %72 = add i32 %71, %4
  %73 = zext i32 %72 to i64
  %74 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %73
  %75 = load i64, ptr addrspace(1) %74, align 8, !tbaa !44, !amdgpu.noclobber !16
  %76 = shl i32 %3, 6
  %77 = add i32 %76, 768
  %78 = add i32 %77, %4
  %79 = zext i32 %78 to i64
  %80 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %79
  %81 = load i64, ptr addrspace(1) %80, align 8, !tbaa !44, !amdgpu.noclobber !16
  %82 = shl i32 %3, 6
  %83 = add i32 %82, 832
  %84 = add i32 %83, %4
  %85 = zext i32 %84 to i64
  %86 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %85
  %87 = load i64, ptr addrspace(1) %86, align 8, !tbaa !44, !amdgpu.noclobber !16
  %88 = shl i32 %3, 6
  %89 = add i32 %88, 896
  %90 = add i32 %89, %4
  %91 = zext i32 %90 to i64
  %92 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %91
  %93 = load i64, ptr addrspace(1) %92, align 8, !tbaa !44, !amdgpu.noclobber !16
  %94 = shl i32 %3, 6
  %95 = add i32 %94, 960
  %96 = add i32 %95, %4
  %97 = zext i32 %96 to i64
  %98 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %97
  %99 = load i64, ptr addrspace(1) %98, align 8, !tbaa !44, !amdgpu.noclobber !16
  %100 = shl i32 %3, 6
  %101 = add i32 %100, 1024
  %102 = add i32 %101, %4
  %103 = zext i32 %102 to i64
  %104 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %103
  %105 = load i64, ptr addrspace(1) %104, align 8, !tbaa !44, !amdgpu.noclobber !16
  %106 = shl i32 %3, 6
  %107 = add i32 %106, 1088
  %108 = add i32 %107, %4
  %109 = zext i32 %108 to i64
  %110 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %109
  %111 = load i64, ptr addrspace(1) %110, align 8, !tbaa !44, !amdgpu.noclobber !16
  %112 = shl i32 %3, 6
  %113 = add i32 %112, 1152
  %114 = add i32 %113, %4
  %115 = zext i32 %114 to i64
  %116 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %115
  %117 = load i64, ptr addrspace(1) %116, align 8, !tbaa !44, !amdgpu.noclobber !16
  %118 = shl i32 %3, 6
  %119 = add i32 %118, 1216
  %120 = add i32 %119, %4
  %121 = zext i32 %120 to i64
  %122 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %121
  %123 = load i64, ptr addrspace(1) %122, align 8, !tbaa !44, !amdgpu.noclobber !16
  %124 = shl i32 %3, 6
  %125 = add i32 %124, 1280
  %126 = add i32 %125, %4
  %127 = zext i32 %126 to i64
  %128 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %127
  %129 = load i64, ptr addrspace(1) %128, align 8, !tbaa !44, !amdgpu.noclobber !16
  %130 = shl i32 %3, 6
  %131 = add i32 %130, 1344
  %132 = add i32 %131, %4
  %133 = zext i32 %132 to i64
  %134 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %133
  %135 = load i64, ptr addrspace(1) %134, align 8, !tbaa !44, !amdgpu.noclobber !16
  %136 = shl i32 %3, 6
  %137 = add i32 %136, 1408
  %138 = add i32 %137, %4
  %139 = zext i32 %138 to i64
  %140 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %139
  %141 = load i64, ptr addrspace(1) %140, align 8, !tbaa !44, !amdgpu.noclobber !16
  %142 = shl i32 %3, 6
  %143 = add i32 %142, 1472
  %144 = add i32 %143, %4
  %145 = zext i32 %144 to i64
  %146 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %145
  %147 = load i64, ptr addrspace(1) %146, align 8, !tbaa !44, !amdgpu.noclobber !16
  %148 = shl i32 %3, 6
  %149 = add i32 %148, 1536
  %150 = add i32 %149, %4
  %151 = zext i32 %150 to i64
  %152 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %151
  %153 = load i64, ptr addrspace(1) %152, align 8, !tbaa !44, !amdgpu.noclobber !16
  %154 = shl i32 %3, 6
  %155 = add i32 %154, 1600
  %156 = add i32 %155, %4
  %157 = zext i32 %156 to i64
  %158 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %157
  %159 = load i64, ptr addrspace(1) %158, align 8, !tbaa !44, !amdgpu.noclobber !16
  %160 = shl i32 %3, 6
  %161 = add i32 %160, 1664
  %162 = add i32 %161, %4
  %163 = zext i32 %162 to i64
  %164 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %163
  %165 = load i64, ptr addrspace(1) %164, align 8, !tbaa !44, !amdgpu.noclobber !16
  %166 = shl i32 %3, 6
  %167 = add i32 %166, 1728
  %168 = add i32 %167, %4
  %169 = zext i32 %168 to i64
  %170 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %169
  %171 = load i64, ptr addrspace(1) %170, align 8, !tbaa !44, !amdgpu.noclobber !16
  %172 = shl i32 %3, 6
  %173 = add i32 %172, 1792
  %174 = add i32 %173, %4
  %175 = zext i32 %174 to i64
  %176 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %175
  %177 = load i64, ptr addrspace(1) %176, align 8, !tbaa !44, !amdgpu.noclobber !16
  %178 = shl i32 %3, 6
  %179 = add i32 %178, 1856
  %180 = add i32 %179, %4
  %181 = zext i32 %180 to i64
  %182 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %181
  %183 = load i64, ptr addrspace(1) %182, align 8, !tbaa !44, !amdgpu.noclobber !16
  %184 = shl i32 %3, 6
  %185 = add i32 %184, 1920
  %186 = add i32 %185, %4
  %187 = zext i32 %186 to i64
  %188 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %187
  %189 = load i64, ptr addrspace(1) %188, align 8, !tbaa !44, !amdgpu.noclobber !16
  %190 = shl i32 %3, 6
  %191 = add i32 %190, 1984
  %192 = add i32 %191, %4
  %193 = zext i32 %192 to i64
  %194 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %193
  %195 = load i64, ptr addrspace(1) %194, align 8, !tbaa !44, !amdgpu.noclobber !16
  %196 = shl i32 %3, 6
  %197 = add i32 %196, 2048
  %198 = add i32 %197, %4
  %199 = zext i32 %198 to i64
  %200 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %199
  %201 = load i64, ptr addrspace(1) %200, align 8, !tbaa !44, !amdgpu.noclobber !16
  %202 = shl i32 %3, 6
  %203 = add i32 %202, 2112
  %204 = add i32 %203, %4
  %205 = zext i32 %204 to i64
  %206 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %205
  %207 = load i64, ptr addrspace(1) %206, align 8, !tbaa !44, !amdgpu.noclobber !16
  %208 = shl i32 %3, 6
  %209 = add i32 %208, 2176
  %210 = add i32 %209, %4
  %211 = zext i32 %210 to i64
  %212 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %211
  %213 = load i64, ptr addrspace(1) %212, align 8, !tbaa !44, !amdgpu.noclobber !16
  %214 = shl i32 %3, 6
  %215 = add i32 %214, 2240
  %216 = add i32 %215, %4
  %217 = zext i32 %216 to i64
  %218 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %217
  %219 = load i64, ptr addrspace(1) %218, align 8, !tbaa !44, !amdgpu.noclobber !16
  %220 = shl i32 %3, 6
  %221 = add i32 %220, 2304
  %222 = add i32 %221, %4
  %223 = zext i32 %222 to i64
  %224 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %223
  %225 = load i64, ptr addrspace(1) %224, align 8, !tbaa !44, !amdgpu.noclobber !16
  %226 = shl i32 %3, 6
  %227 = add i32 %226, 2368
  %228 = add i32 %227, %4
  %229 = zext i32 %228 to i64
  %230 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %229
  %231 = load i64, ptr addrspace(1) %230, align 8, !tbaa !44, !amdgpu.noclobber !16
  %232 = shl i32 %3, 6
  %233 = add i32 %232, 2432
  %234 = add i32 %233, %4
  %235 = zext i32 %234 to i64
  %236 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %235
  %237 = load i64, ptr addrspace(1) %236, align 8, !tbaa !44, !amdgpu.noclobber !16
  %238 = shl i32 %3, 6
  %239 = add i32 %238, 2496
  %240 = add i32 %239, %4
  %241 = zext i32 %240 to i64
  %242 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %241
  %243 = load i64, ptr addrspace(1) %242, align 8, !tbaa !44, !amdgpu.noclobber !16
  %244 = tail call i64 @llvm.fshl.i64(i64 %51, i64 %51, i64 1)
  %245 = xor i64 %123, -1
  %246 = and i64 %244, %245
  %247 = xor i64 %246, %9
  %248 = tail call i64 @llvm.fshl.i64(i64 %57, i64 %57, i64 2)
  %249 = xor i64 %129, -1
  %250 = and i64 %248, %249
  %251 = xor i64 %250, %15
  %252 = tail call i64 @llvm.fshl.i64(i64 %63, i64 %63, i64 3)
  %253 = xor i64 %135, -1
  %254 = and i64 %252, %253
  %255 = xor i64 %254, %21
  %256 = tail call i64 @llvm.fshl.i64(i64 %69, i64 %69, i64 4)
  %257 = xor i64 %141, -1
  %258 = and i64 %256, %257
  %259 = xor i64 %258, %27
  %260 = tail call i64 @llvm.fshl.i64(i64 %75, i64 %75, i64 5)
  %261 = xor i64 %147, -1
  %262 = and i64 %260, %261
  %263 = xor i64 %262, %33
  %264 = tail call i64 @llvm.fshl.i64(i64 %81, i64 %81, i64 6)
  %265 = xor i64 %153, -1
  %266 = and i64 %264, %265
  %267 = xor i64 %266, %39
  %268 = tail call i64 @llvm.fshl.i64(i64 %87, i64 %87, i64 7)
  %269 = xor i64 %159, -1
  %270 = and i64 %268, %269
  %271 = xor i64 %270, %45
  %272 = tail call i64 @llvm.fshl.i64(i64 %93, i64 %93, i64 8)
  %273 = xor i64 %165, -1
  %274 = and i64 %272, %273
  %275 = xor i64 %274, %51
  %276 = tail call i64 @llvm.fshl.i64(i64 %99, i64 %99, i64 9)
  %277 = xor i64 %171, -1
  %278 = and i64 %276, %277
  %279 = xor i64 %278, %57
  %280 = tail call i64 @llvm.fshl.i64(i64 %105, i64 %105, i64 10)
  %281 = xor i64 %177, -1
  %282 = and i64 %280, %281
  %283 = xor i64 %282, %63
  %284 = tail call i64 @llvm.fshl.i64(i64 %111, i64 %111, i64 11)
  %285 = xor i64 %183, -1
  %286 = and i64 %284, %285
  %287 = xor i64 %286, %69
  %288 = tail call i64 @llvm.fshl.i64(i64 %117, i64 %117, i64 12)
  %289 = xor i64 %189, -1
  %290 = and i64 %288, %289
  %291 = xor i64 %290, %75
  %292 = tail call i64 @llvm.fshl.i64(i64 %123, i64 %123, i64 13)
  %293 = xor i64 %195, -1
  %294 = and i64 %292, %293
  %295 = xor i64 %294, %81
  %296 = tail call i64 @llvm.fshl.i64(i64 %129, i64 %129, i64 14)
  %297 = xor i64 %201, -1
  %298 = and i64 %296, %297
  %299 = xor i64 %298, %87
  %300 = tail call i64 @llvm.fshl.i64(i64 %135, i64 %135, i64 15)
  %301 = xor i64 %207, -1
  %302 = and i64 %300, %301
  %303 = xor i64 %302, %93
  %304 = tail call i64 @llvm.fshl.i64(i64 %141, i64 %141, i64 16)
  %305 = xor i64 %213, -1
  %306 = and i64 %304, %305
  %307 = xor i64 %306, %99
  %308 = tail call i64 @llvm.fshl.i64(i64 %147, i64 %147, i64 17)
  %309 = xor i64 %219, -1
  %310 = and i64 %308, %309
  %311 = xor i64 %310, %105
  %312 = tail call i64 @llvm.fshl.i64(i64 %153, i64 %153, i64 18)
  %313 = xor i64 %225, -1
  %314 = and i64 %312, %313
  %315 = xor i64 %314, %111
  %316 = tail call i64 @llvm.fshl.i64(i64 %159, i64 %159, i64 19)
  %317 = xor i64 %231, -1
  %318 = and i64 %316, %317
  %319 = xor i64 %318, %117
  %320 = tail call i64 @llvm.fshl.i64(i64 %165, i64 %165, i64 20)
  %321 = xor i64 %237, -1
  %322 = and i64 %320, %321
  %323 = xor i64 %322, %123
  %324 = tail call i64 @llvm.fshl.i64(i64 %171, i64 %171, i64 21)
  %325 = xor i64 %243, -1
  %326 = and i64 %324, %325
  %327 = xor i64 %326, %129
  %328 = tail call i64 @llvm.fshl.i64(i64 %177, i64 %177, i64 22)
  %329 = xor i64 %247, -1
  %330 = and i64 %328, %329
  %331 = xor i64 %330, %135
  %332 = tail call i64 @llvm.fshl.i64(i64 %183, i64 %183, i64 23)
  %333 = xor i64 %251, -1
  %334 = and i64 %332, %333
  %335 = xor i64 %334, %141
  %336 = tail call i64 @llvm.fshl.i64(i64 %189, i64 %189, i64 24)
  %337 = xor i64 %255, -1
  %338 = and i64 %336, %337
  %339 = xor i64 %338, %147
  %340 = tail call i64 @llvm.fshl.i64(i64 %195, i64 %195, i64 25)
  %341 = xor i64 %259, -1
  %342 = and i64 %340, %341
  %343 = xor i64 %342, %153
  %344 = tail call i64 @llvm.fshl.i64(i64 %201, i64 %201, i64 26)
  %345 = xor i64 %263, -1
  %346 = and i64 %344, %345
  %347 = xor i64 %346, %159
  %348 = tail call i64 @llvm.fshl.i64(i64 %207, i64 %207, i64 27)
  %349 = xor i64 %267, -1
  %350 = and i64 %348, %349
  %351 = xor i64 %350, %165
  %352 = tail call i64 @llvm.fshl.i64(i64 %213, i64 %213, i64 28)
  %353 = xor i64 %271, -1
  %354 = and i64 %352, %353
  %355 = xor i64 %354, %171
  %356 = tail call i64 @llvm.fshl.i64(i64 %219, i64 %219, i64 29)
  %357 = xor i64 %275, -1
  %358 = and i64 %356, %357
  %359 = xor i64 %358, %177
  %360 = tail call i64 @llvm.fshl.i64(i64 %225, i64 %225, i64 30)
  %361 = xor i64 %279, -1
  %362 = and i64 %360, %361
  %363 = xor i64 %362, %183
  %364 = tail call i64 @llvm.fshl.i64(i64 %231, i64 %231, i64 31)
  %365 = xor i64 %283, -1
  %366 = and i64 %364, %365
  %367 = xor i64 %366, %189
  %368 = tail call i64 @llvm.fshl.i64(i64 %237, i64 %237, i64 32)
  %369 = xor i64 %287, -1
  %370 = and i64 %368, %369
  %371 = xor i64 %370, %195
  %372 = tail call i64 @llvm.fshl.i64(i64 %243, i64 %243, i64 33)
  %373 = xor i64 %291, -1
  %374 = and i64 %372, %373
  %375 = xor i64 %374, %201
  %376 = tail call i64 @llvm.fshl.i64(i64 %247, i64 %247, i64 34)
  %377 = xor i64 %295, -1
  %378 = and i64 %376, %377
  %379 = xor i64 %378, %207
  %380 = tail call i64 @llvm.fshl.i64(i64 %251, i64 %251, i64 35)
  %381 = xor i64 %299, -1
  %382 = and i64 %380, %381
  %383 = xor i64 %382, %213
  %384 = tail call i64 @llvm.fshl.i64(i64 %255, i64 %255, i64 36)
  %385 = xor i64 %303, -1
  %386 = and i64 %384, %385
  %387 = xor i64 %386, %219
  %388 = tail call i64 @llvm.fshl.i64(i64 %259, i64 %259, i64 37)
  %389 = xor i64 %307, -1
  %390 = and i64 %388, %389
  %391 = xor i64 %390, %225
  %392 = tail call i64 @llvm.fshl.i64(i64 %263, i64 %263, i64 38)
  %393 = xor i64 %311, -1
  %394 = and i64 %392, %393
  %395 = xor i64 %394, %231
  %396 = tail call i64 @llvm.fshl.i64(i64 %267, i64 %267, i64 39)
  %397 = xor i64 %315, -1
  %398 = and i64 %396, %397
  %399 = xor i64 %398, %237
  %400 = tail call i64 @llvm.fshl.i64(i64 %271, i64 %271, i64 40)
  %401 = xor i64 %319, -1
  %402 = and i64 %400, %401
  %403 = xor i64 %402, %243
  %404 = tail call i64 @llvm.fshl.i64(i64 %275, i64 %275, i64 41)
  %405 = xor i64 %323, -1
  %406 = and i64 %404, %405
  %407 = xor i64 %406, %247
  %408 = tail call i64 @llvm.fshl.i64(i64 %279, i64 %279, i64 42)
  %409 = xor i64 %327, -1
  %410 = and i64 %408, %409
  %411 = xor i64 %410, %251
  %412 = tail call i64 @llvm.fshl.i64(i64 %283, i64 %283, i64 43)
  %413 = xor i64 %331, -1
  %414 = and i64 %412, %413
  %415 = xor i64 %414, %255
  %416 = tail call i64 @llvm.fshl.i64(i64 %287, i64 %287, i64 44)
  %417 = xor i64 %335, -1
  %418 = and i64 %416, %417
  %419 = xor i64 %418, %259
  %420 = tail call i64 @llvm.fshl.i64(i64 %291, i64 %291, i64 45)
  %421 = xor i64 %339, -1
  %422 = and i64 %420, %421
  %423 = xor i64 %422, %263
  %424 = tail call i64 @llvm.fshl.i64(i64 %295, i64 %295, i64 46)
  %425 = xor i64 %343, -1
  %426 = and i64 %424, %425
  %427 = xor i64 %426, %267
  %428 = tail call i64 @llvm.fshl.i64(i64 %299, i64 %299, i64 47)
  %429 = xor i64 %347, -1
  %430 = and i64 %428, %429
  %431 = xor i64 %430, %271
  %432 = tail call i64 @llvm.fshl.i64(i64 %303, i64 %303, i64 48)
  %433 = xor i64 %351, -1
  %434 = and i64 %432, %433
  %435 = xor i64 %434, %275
  %436 = tail call i64 @llvm.fshl.i64(i64 %307, i64 %307, i64 49)
  %437 = xor i64 %355, -1
  %438 = and i64 %436, %437
  %439 = xor i64 %438, %279
  %440 = tail call i64 @llvm.fshl.i64(i64 %311, i64 %311, i64 50)
  %441 = xor i64 %359, -1
  %442 = and i64 %440, %441
  %443 = xor i64 %442, %283
  %444 = tail call i64 @llvm.fshl.i64(i64 %315, i64 %315, i64 51)
  %445 = xor i64 %363, -1
  %446 = and i64 %444, %445
  %447 = xor i64 %446, %287
  %448 = tail call i64 @llvm.fshl.i64(i64 %319, i64 %319, i64 52)
  %449 = xor i64 %367, -1
  %450 = and i64 %448, %449
  %451 = xor i64 %450, %291
  %452 = tail call i64 @llvm.fshl.i64(i64 %323, i64 %323, i64 53)
  %453 = xor i64 %371, -1
  %454 = and i64 %452, %453
  %455 = xor i64 %454, %295
  %456 = tail call i64 @llvm.fshl.i64(i64 %327, i64 %327, i64 54)
  %457 = xor i64 %375, -1
  %458 = and i64 %456, %457
  %459 = xor i64 %458, %299
  %460 = tail call i64 @llvm.fshl.i64(i64 %331, i64 %331, i64 55)
  %461 = xor i64 %379, -1
  %462 = and i64 %460, %461
  %463 = xor i64 %462, %303
  %464 = tail call i64 @llvm.fshl.i64(i64 %335, i64 %335, i64 56)
  %465 = xor i64 %383, -1
  %466 = and i64 %464, %465
  %467 = xor i64 %466, %307
  %468 = tail call i64 @llvm.fshl.i64(i64 %339, i64 %339, i64 57)
  %469 = xor i64 %387, -1
  %470 = and i64 %468, %469
  %471 = xor i64 %470, %311
  %472 = tail call i64 @llvm.fshl.i64(i64 %343, i64 %343, i64 58)
  %473 = xor i64 %391, -1
  %474 = and i64 %472, %473
  %475 = xor i64 %474, %315
  %476 = tail call i64 @llvm.fshl.i64(i64 %347, i64 %347, i64 59)
  %477 = xor i64 %395, -1
  %478 = and i64 %476, %477
  %479 = xor i64 %478, %319
  %480 = tail call i64 @llvm.fshl.i64(i64 %351, i64 %351, i64 60)
  %481 = xor i64 %399, -1
  %482 = and i64 %480, %481
  %483 = xor i64 %482, %323
  %484 = add i64 %407, %1
  store i64 %484, ptr addrspace(1) %8, align 8, !tbaa !44
  %485 = add i64 %411, %1
  store i64 %485, ptr addrspace(1) %14, align 8, !tbaa !44
  %486 = add i64 %415, %1
  store i64 %486, ptr addrspace(1) %20, align 8, !tbaa !44
  %487 = add i64 %419, %1
  store i64 %487, ptr addrspace(1) %26, align 8, !tbaa !44
  %488 = add i64 %423, %1
  store i64 %488, ptr addrspace(1) %32, align 8, !tbaa !44
  %489 = add i64 %427, %1
  store i64 %489, ptr addrspace(1) %38, align 8, !tbaa !44
  %490 = add i64 %431, %1
  store i64 %490, ptr addrspace(1) %44, align 8, !tbaa !44
  %491 = add i64 %435, %1
  store i64 %491, ptr addrspace(1) %50, align 8, !tbaa !44
  %492 = add i64 %439, %1
  store i64 %492, ptr addrspace(1) %56, align 8, !tbaa !44
  %493 = add i64 %443, %1
  store i64 %493, ptr addrspace(1) %62, align 8, !tbaa !44
  %494 = add i64 %447, %1
  store i64 %494, ptr addrspace(1) %68, align 8, !tbaa !44
  %495 = add i64 %451, %1
  store i64 %495, ptr addrspace(1) %74, align 8, !tbaa !44
  %496 = add i64 %455, %1
  store i64 %496, ptr addrspace(1) %80, align 8, !tbaa !44
  %497 = add i64 %459, %1
  store i64 %497, ptr addrspace(1) %86, align 8, !tbaa !44
  %498 = add i64 %463, %1
  store i64 %498, ptr addrspace(1) %92, align 8, !tbaa !44
  %499 = add i64 %467, %1
  store i64 %499, ptr addrspace(1) %98, align 8, !tbaa !44
  %500 = add i64 %471, %1
  store i64 %500, ptr addrspace(1) %104, align 8, !tbaa !44
  %501 = add i64 %475, %1
  store i64 %501, ptr addrspace(1) %110, align 8, !tbaa !44
  %502 = add i64 %479, %1
  store i64 %502, ptr addrspace(1) %116, align 8, !tbaa !44
  %503 = add i64 %483, %1
  store i64 %503, ptr addrspace(1) %122, align 8, !tbaa !44
  %504 = add i64 %327, %1
  store i64 %504, ptr addrspace(1) %128, align 8, !tbaa !44
  %505 = add i64 %331, %1
  store i64 %505, ptr addrspace(1) %134, align 8, !tbaa !44
  %506 = add i64 %335, %1
  store i64 %506, ptr addrspace(1) %140, align 8, !tbaa !44
  %507 = add i64 %339, %1
  store i64 %507, ptr addrspace(1) %146, align 8, !tbaa !44
  %508 = add i64 %343, %1
  store i64 %508, ptr addrspace(1) %152, align 8, !tbaa !44
  %509 = add i64 %347, %1
  store i64 %509, ptr addrspace(1) %158, align 8, !tbaa !44
  %510 = add i64 %351, %1
  store i64 %510, ptr addrspace(1) %164, align 8, !tbaa !44
  %511 = add i64 %355, %1
  store i64 %511, ptr addrspace(1) %170, align 8, !tbaa !44
  %512 = add i64 %359, %1
  store i64 %512, ptr addrspace(1) %176, align 8, !tbaa !44
  %513 = add i64 %363, %1
  store i64 %513, ptr addrspace(1) %182, align 8, !tbaa !44
  %514 = add i64 %367, %1
  store i64 %514, ptr addrspace(1) %188, align 8, !tbaa !44
  %515 = add i64 %371, %1
  store i64 %515, ptr addrspace(1) %194, align 8, !tbaa !44
  %516 = add i64 %375, %1
  store i64 %516, ptr addrspace(1) %200, align 8, !tbaa !44
  %517 = add i64 %379, %1
  store i64 %517, ptr addrspace(1) %206, align 8, !tbaa !44
  %518 = add i64 %383, %1
  store i64 %518, ptr addrspace(1) %212, align 8, !tbaa !44
  %519 = add i64 %387, %1
  store i64 %519, ptr addrspace(1) %218, align 8, !tbaa !44
  %520 = add i64 %391, %1
  store i64 %520, ptr addrspace(1) %224, align 8, !tbaa !44
  %521 = add i64 %395, %1
  store i64 %521, ptr addrspace(1) %230, align 8, !tbaa !44
  %522 = add i64 %399, %1
  store i64 %522, ptr addrspace(1) %236, align 8, !tbaa !44
  %523 = add i64 %403, %1
  store i64 %523, ptr addrspace(1) %242, align 8, !tbaa !44
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @half_dots(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, i32 noundef %3, float noundef %4) local_unnamed_addr #2 !kernel_arg_addr_space !46 !kernel_arg_access_qual !30 !kernel_arg_type !47 !kernel_arg_base_type !48 !kernel_arg_type_qual !49 !reqd_work_group_size !13 {
  %6 = icmp sgt i32 %3, 0
  br i1 %6, label %12, label %7

7:                                                ; preds = %5
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %9 = shl i32 %8, 6
  %10 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %11 = add i32 %9, %10
  br label %57

12:                                               ; preds = %5
  %13 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %14 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %15 = shl i32 %14, 6
  %16 = add i32 %15, %13
  br label %17

17:                                               ; preds = %12, %17
  %18 = phi <2 x half> [ zeroinitializer, %12 ], [ %50, %17 ]
  %19 = phi i32 [ 0, %12 ], [ %39, %17 ]
  %20 = phi i32 [ 0, %12 ], [ %51, %17 ]
  %21 = shl nsw i32 %20, 6
  %22 = add nuw i32 %21, %13
  %23 = zext i32 %22 to i64
  %24 = getelementptr inbounds nuw <4 x i8>, ptr addrspace(1) %2, i64 %23
  %25 = load i8, ptr addrspace(1) %24, align 4, !tbaa !21
  %26 = sext i8 %25 to i32
  %27 = getelementptr inbounds nuw i8, ptr addrspace(1) %24, i64 1
  %28 = load i8, ptr addrspace(1) %27, align 1, !tbaa !21
  %29 = sext i8 %28 to i32
  %30 = mul nsw i32 %26, %29
  %31 = getelementptr inbounds nuw i8, ptr addrspace(1) %24, i64 2
  %32 = load i8, ptr addrspace(1) %31, align 2, !tbaa !21
  %33 = sext i8 %32 to i32
  %34 = getelementptr inbounds nuw i8, ptr addrspace(1) %24, i64 3
  %35 = load i8, ptr addrspace(1) %34, align 1, !tbaa !21
  %36 = sext i8 %35 to i32
  %37 = mul nsw i32 %33, %36
  %38 = add i32 %37, %19
  %39 = add i32 %38, %30
  %40 = add i32 %16, %20
  %41 = zext i32 %40 to i64
  %42 = getelementptr inbounds nuw <2 x half>, ptr addrspace(1) %1, i64 %41
  %43 = load <2 x half>, ptr addrspace(1) %42, align 4, !tbaa !21, !amdgpu.noclobber !16
  %44 = sitofp i8 %25 to half
  %45 = insertelement <2 x half> poison, half %44, i64 0
  %46 = sitofp i8 %28 to float
  %47 = fmul float %4, %46
  %48 = fptrunc float %47 to half
  %49 = insertelement <2 x half> %45, half %48, i64 1
  %50 = tail call <2 x half> @llvm.fmuladd.v2f16(<2 x half> %43, <2 x half> %49, <2 x half> %18)
  %51 = add nuw nsw i32 %20, 1
  %52 = icmp eq i32 %51, %3
  br i1 %52, label %53, label %17

53:                                               ; preds = %17
  %54 = tail call i32 @llvm.smax.i32(i32 %39, i32 -128)
  %55 = tail call i32 @llvm.smin.i32(i32 %54, i32 127)
  %56 = sitofp i32 %55 to half
  br label %57

57:                                               ; preds = %7, %53
  %58 = phi i32 [ %11, %7 ], [ %16, %53 ]
  %59 = phi half [ 0xH0000, %7 ], [ %56, %53 ]
  %60 = phi <2 x half> [ zeroinitializer, %7 ], [ %50, %53 ]
  %61 = insertelement <2 x half> poison, half %59, i64 0
  %62 = shufflevector <2 x half> %61, <2 x half> poison, <2 x i32> zeroinitializer
  %63 = fadd <2 x half> %60, %62
  %64 = zext i32 %58 to i64
  %65 = getelementptr inbounds nuw <2 x half>, ptr addrspace(1) %0, i64 %64
  store <2 x half> %63, ptr addrspace(1) %65, align 4, !tbaa !21
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @march(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #2 !kernel_arg_addr_space !35 !kernel_arg_access_qual !36 !kernel_arg_type !50 !kernel_arg_base_type !50 !kernel_arg_type_qual !38 !reqd_work_group_size !13 {
  %4 = icmp sgt i32 %2, 0
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = uitofp nneg i32 %5 to float
  br label %7

7:                                                ; preds = %68, %3
  %8 = phi i32 [ 0, %3 ], [ %70, %68 ]
  %9 = phi float [ 0.000000e+00, %3 ], [ %69, %68 ]
  br i1 %4, label %13, label %10

10:                                               ; preds = %13, %7
  %11 = phi float [ 1.000000e+09, %7 ], [ %20, %13 ]
  %12 = fcmp uge float %11, 0x3F847AE140000000
  br i1 %12, label %23, label %72

13:                                               ; preds = %7, %13
  %14 = phi i32 [ %21, %13 ], [ 0, %7 ]
  %15 = phi float [ %20, %13 ], [ 1.000000e+09, %7 ]
  %16 = mul nuw nsw i32 %14, 3
  %17 = zext nneg i32 %16 to i64
  %18 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %17
  %19 = tail call fastcc float @distance_to(float noundef %6, float noundef %9, ptr addrspace(1) noundef %18) #12
  %20 = tail call float @llvm.minnum.f32(float %15, float %19)
  %21 = add nuw nsw i32 %14, 1
  %22 = icmp eq i32 %21, %2
  br i1 %22, label %10, label %13

23:                                               ; preds = %10
  %24 = fadd float %9, %11
  br i1 %4, label %25, label %35

25:                                               ; preds = %23, %25
  %26 = phi i32 [ %33, %25 ], [ 0, %23 ]
  %27 = phi float [ %32, %25 ], [ 1.000000e+09, %23 ]
  %28 = mul nuw nsw i32 %26, 3
  %29 = zext nneg i32 %28 to i64
  %30 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %29
  %31 = tail call fastcc float @distance_to(float noundef %6, float noundef %24, ptr addrspace(1) noundef %30) #12
  %32 = tail call float @llvm.minnum.f32(float %27, float %31)
  %33 = add nuw nsw i32 %26, 1
  %34 = icmp eq i32 %33, %2
  br i1 %34, label %35, label %25

35:                                               ; preds = %25, %23
  %36 = phi float [ 1.000000e+09, %23 ], [ %32, %25 ]
  %37 = fcmp uge float %36, 0x3F847AE140000000
  br i1 %37, label %38, label %72

38:                                               ; preds = %35
  %39 = fadd float %24, %36
  br i1 %4, label %40, label %50

40:                                               ; preds = %38, %40
  %41 = phi i32 [ %48, %40 ], [ 0, %38 ]
  %42 = phi float [ %47, %40 ], [ 1.000000e+09, %38 ]
  %43 = mul nuw nsw i32 %41, 3
  %44 = zext nneg i32 %43 to i64
  %45 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %44
  %46 = tail call fastcc float @distance_to(float noundef %6, float noundef %39, ptr addrspace(1) noundef %45) #12
  %47 = tail call float @llvm.minnum.f32(float %42, float %46)
  %48 = add nuw nsw i32 %41, 1
  %49 = icmp eq i32 %48, %2
  br i1 %49, label %50, label %40

50:                                               ; preds = %40, %38
  %51 = phi float [ 1.000000e+09, %38 ], [ %47, %40 ]
  %52 = fcmp uge float %51, 0x3F847AE140000000
  br i1 %52, label %53, label %72

53:                                               ; preds = %50
  %54 = fadd float %39, %51
  br i1 %4, label %55, label %65

55:                                               ; preds = %53, %55
  %56 = phi i32 [ %63, %55 ], [ 0, %53 ]
  %57 = phi float [ %62, %55 ], [ 1.000000e+09, %53 ]
  %58 = mul nuw nsw i32 %56, 3
  %59 = zext nneg i32 %58 to i64
  %60 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %59
  %61 = tail call fastcc float @distance_to(float noundef %6, float noundef %54, ptr addrspace(1) noundef %60) #12
  %62 = tail call float @llvm.minnum.f32(float %57, float %61)
  %63 = add nuw nsw i32 %56, 1
  %64 = icmp eq i32 %63, %2
  br i1 %64, label %65, label %55

65:                                               ; preds = %55, %53
  %66 = phi float [ 1.000000e+09, %53 ], [ %62, %55 ]
  %67 = fcmp uge float %66, 0x3F847AE140000000
  br i1 %67, label %68, label %72

68:                                               ; preds = %65
  %69 = fadd float %54, %66
  %70 = add nuw nsw i32 %8, 4
  %71 = icmp eq i32 %70, 32
  br i1 %71, label %72, label %7

72:                                               ; preds = %68, %65, %50, %35, %10
  %73 = phi float [ %69, %68 ], [ %9, %10 ], [ %24, %35 ], [ %54, %65 ], [ %39, %50 ]
  %74 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %75 = shl i32 %74, 6
  %76 = add i32 %75, %5
  %77 = zext i32 %76 to i64
  %78 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %77
  store float %73, ptr addrspace(1) %78, align 4, !tbaa !14
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @sort_each(ptr addrspace(1) noundef align 8 captures(none) %0, i32 noundef %1, i64 noundef %2) local_unnamed_addr #2 !kernel_arg_addr_space !51 !kernel_arg_access_qual !36 !kernel_arg_type !52 !kernel_arg_base_type !52 !kernel_arg_type_qual !53 !reqd_work_group_size !13 {
  %4 = alloca [24 x i64], align 8, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %4) #12
  %5 = icmp sgt i32 %1, 0
  br i1 %5, label %6, label %49

6:                                                ; preds = %3
  %7 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %8 = shl i32 %7, 6
  %9 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %10 = add i32 %8, %9
  %11 = mul i32 %10, 24
  br label %18

12:                                               ; preds = %35
  %13 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %14 = shl i32 %13, 6
  %15 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %16 = add i32 %14, %15
  %17 = mul i32 %16, 24
  br label %40

18:                                               ; preds = %6, %35
  %19 = phi i32 [ 0, %6 ], [ %38, %35 ]
  %20 = add i32 %19, %11
  %21 = zext i32 %20 to i64
  %22 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %21
  %23 = load i64, ptr addrspace(1) %22, align 8, !tbaa !44, !amdgpu.noclobber !16
  %24 = srem i64 %23, %2
  %25 = icmp eq i32 %19, 0
  br i1 %25, label %35, label %26

26:                                               ; preds = %18, %32
  %27 = phi i32 [ %33, %32 ], [ %19, %18 ]
  %28 = getelementptr i64, ptr addrspace(5) %4, i32 %27
  %29 = getelementptr i8, ptr addrspace(5) %28, i32 -8
  %30 = load i64, ptr addrspace(5) %29, align 8, !tbaa !44
  %31 = icmp sgt i64 %30, %24
  br i1 %31, label %32, label %35

32:                                               ; preds = %26
  store i64 %30, ptr addrspace(5) %28, align 8, !tbaa !44
  %33 = add nsw i32 %27, -1
  %34 = icmp sgt i32 %27, 1
  br i1 %34, label %26, label %35

35:                                               ; preds = %32, %26, %18
  %36 = phi i32 [ 0, %18 ], [ 0, %32 ], [ %27, %26 ]
  %37 = getelementptr inbounds i64, ptr addrspace(5) %4, i32 %36
  store i64 %24, ptr addrspace(5) %37, align 8, !tbaa !44
  %38 = add nuw nsw i32 %19, 1
  %39 = icmp eq i32 %38, %1
  br i1 %39, label %12, label %18

40:                                               ; preds = %12, %40
  %41 = phi i32 [ 0, %12 ], [ %47, %40 ]
  %42 = getelementptr inbounds nuw i64, ptr addrspace(5) %4, i32 %41
  %43 = load i64, ptr addrspace(5) %42, align 8, !tbaa !44
  %44 = add i32 %41, %17
  %45 = zext i32 %44 to i64
  %46 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %45
  store i64 %43, ptr addrspace(1) %46, align 8, !tbaa !44
  %47 = add nuw nsw i32 %41, 1
  %48 = icmp eq i32 %47, %1
  br i1 %48, label %49, label %40

49:                                               ; preds = %40, %3
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %4) #12
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)
define protected amdgpu_kernel void @diffuse(ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noalias noundef readonly align 4 captures(none) %1, i32 noundef %2, i32 noundef %3, float noundef %4) local_unnamed_addr #4 !kernel_arg_addr_space !54 !kernel_arg_access_qual !30 !kernel_arg_type !55 !kernel_arg_base_type !55 !kernel_arg_type_qual !56 !reqd_work_group_size !13 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !57)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !60)
  %6 = icmp sgt i32 %3, 1
  br i1 %6, label %7, label %55

7:                                                ; preds = %5
  %8 = icmp sgt i32 %2, 2
  %9 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %10 = shl i32 %9, 6
  %11 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %12 = add i32 %10, %11
  %13 = mul nsw i32 %2, %2
  %14 = add nsw i32 %2, -2
  br label %15

15:                                               ; preds = %7, %19
  %16 = phi i32 [ 1, %7 ], [ %20, %19 ]
  br i1 %8, label %17, label %19

17:                                               ; preds = %15
  %18 = mul nuw nsw i32 %16, %2
  br label %22

19:                                               ; preds = %22, %15
  %20 = add nuw nsw i32 %16, 1
  %21 = icmp eq i32 %20, %3
  br i1 %21, label %55, label %15

22:                                               ; preds = %17, %22
  %23 = phi i32 [ 1, %17 ], [ %53, %22 ]
  %24 = add nuw nsw i32 %23, %18
  %25 = mul nuw nsw i32 %24, %2
  %26 = add i32 %12, %25
  %27 = sext i32 %26 to i64
  %28 = getelementptr float, ptr addrspace(1) %1, i64 %27
  %29 = getelementptr i8, ptr addrspace(1) %28, i64 -4
  %30 = load float, ptr addrspace(1) %29, align 4, !tbaa !14, !alias.scope !60, !noalias !57
  %31 = getelementptr i8, ptr addrspace(1) %28, i64 4
  %32 = load float, ptr addrspace(1) %31, align 4, !tbaa !14, !alias.scope !60, !noalias !57
  %33 = fadd float %30, %32
  %34 = sub nsw i32 %26, %2
  %35 = sext i32 %34 to i64
  %36 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %35
  %37 = load float, ptr addrspace(1) %36, align 4, !tbaa !14, !alias.scope !60, !noalias !57, !amdgpu.noclobber !16
  %38 = fadd float %33, %37
  %39 = add nsw i32 %26, %2
  %40 = sext i32 %39 to i64
  %41 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %40
  %42 = load float, ptr addrspace(1) %41, align 4, !tbaa !14, !alias.scope !60, !noalias !57, !amdgpu.noclobber !16
  %43 = fadd float %38, %42
  %44 = sub nsw i32 %26, %13
  %45 = sext i32 %44 to i64
  %46 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %45
  %47 = load float, ptr addrspace(1) %46, align 4, !tbaa !14, !alias.scope !60, !noalias !57, !amdgpu.noclobber !16
  %48 = fadd float %43, %47
  %49 = load float, ptr addrspace(1) %28, align 4, !tbaa !14, !alias.scope !60, !noalias !57, !amdgpu.noclobber !16
  %50 = tail call float @llvm.fmuladd.f32(float %49, float -5.000000e+00, float %48)
  %51 = tail call float @llvm.fmuladd.f32(float %4, float %50, float %49)
  %52 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %27
  store float %51, ptr addrspace(1) %52, align 4, !tbaa !14, !alias.scope !57, !noalias !60
  %53 = add nuw nsw i32 %23, 1
  %54 = icmp eq i32 %23, %14
  br i1 %54, label %19, label %22

55:                                               ; preds = %19, %5
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @mix_words(ptr addrspace(1) noundef align 8 captures(none) %0) local_unnamed_addr #1 !kernel_arg_addr_space !39 !kernel_arg_access_qual !40 !kernel_arg_type !62 !kernel_arg_base_type !62 !kernel_arg_type_qual !42 !reqd_work_group_size !13 {
  %2 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %3 = shl i32 %2, 6
  %4 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %5 = add i32 %3, %4
  %6 = mul i32 %5, 12
  %7 = zext i32 %6 to i64
  %8 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %7
  %9 = load i64, ptr addrspace(1) %8, align 8, !tbaa !44, !amdgpu.noclobber !16
  %10 = or disjoint i32 %6, 1
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %11
  %13 = load i64, ptr addrspace(1) %12, align 8, !tbaa !44, !amdgpu.noclobber !16
  %14 = or disjoint i32 %6, 2
  %15 = zext i32 %14 to i64
  %16 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %15
  %17 = load i64, ptr addrspace(1) %16, align 8, !tbaa !44, !amdgpu.noclobber !16
  %18 = or disjoint i32 %6, 3
  %19 = zext i32 %18 to i64
  %20 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %19
  %21 = load i64, ptr addrspace(1) %20, align 8, !tbaa !44, !amdgpu.noclobber !16
  %22 = add i32 %6, 4
  %23 = zext i32 %22 to i64
  %24 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %23
  %25 = load i64, ptr addrspace(1) %24, align 8, !tbaa !44, !amdgpu.noclobber !16
  %26 = add i32 %6, 5
  %27 = zext i32 %26 to i64
  %28 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %27
  %29 = load i64, ptr addrspace(1) %28, align 8, !tbaa !44, !amdgpu.noclobber !16
  %30 = add i32 %6, 6
  %31 = zext i32 %30 to i64
  %32 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %31
  %33 = load i64, ptr addrspace(1) %32, align 8, !tbaa !44, !amdgpu.noclobber !16
  %34 = add i32 %6, 7
  %35 = zext i32 %34 to i64
  %36 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %35
  %37 = load i64, ptr addrspace(1) %36, align 8, !tbaa !44, !amdgpu.noclobber !16
  %38 = add i32 %6, 8
  %39 = zext i32 %38 to i64
  %40 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %39
  %41 = load i64, ptr addrspace(1) %40, align 8, !tbaa !44, !amdgpu.noclobber !16
  %42 = add i32 %6, 9
  %43 = zext i32 %42 to i64
  %44 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %43
  %45 = load i64, ptr addrspace(1) %44, align 8, !tbaa !44, !amdgpu.noclobber !16
  %46 = add i32 %6, 10
  %47 = zext i32 %46 to i64
  %48 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %47
  %49 = load i64, ptr addrspace(1) %48, align 8, !tbaa !44, !amdgpu.noclobber !16
  %50 = add i32 %6, 11
  %51 = zext i32 %50 to i64
  %52 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %51
  %53 = load i64, ptr addrspace(1) %52, align 8, !tbaa !44, !amdgpu.noclobber !16
  %54 = xor i64 %41, -1
  %55 = and i64 %29, %54
  %56 = xor i64 %55, %9
  %57 = tail call i64 @llvm.fshl.i64(i64 %56, i64 %56, i64 1)
  %58 = add i64 %57, %13
  %59 = xor i64 %45, -1
  %60 = and i64 %33, %59
  %61 = xor i64 %60, %13
  %62 = tail call i64 @llvm.fshl.i64(i64 %61, i64 %61, i64 8)
  %63 = add i64 %62, %17
  %64 = xor i64 %49, -1
  %65 = and i64 %37, %64
  %66 = xor i64 %65, %17
  %67 = tail call i64 @llvm.fshl.i64(i64 %66, i64 %66, i64 15)
  %68 = add i64 %67, %21
  %69 = xor i64 %53, -1
  %70 = and i64 %41, %69
  %71 = xor i64 %70, %21
  %72 = tail call i64 @llvm.fshl.i64(i64 %71, i64 %71, i64 22)
  %73 = add i64 %72, %25
  %74 = xor i64 %58, -1
  %75 = and i64 %45, %74
  %76 = xor i64 %75, %25
  %77 = tail call i64 @llvm.fshl.i64(i64 %76, i64 %76, i64 29)
  %78 = add i64 %77, %29
  %79 = xor i64 %63, -1
  %80 = and i64 %49, %79
  %81 = xor i64 %80, %29
  %82 = tail call i64 @llvm.fshl.i64(i64 %81, i64 %81, i64 36)
  %83 = add i64 %82, %33
  %84 = xor i64 %68, -1
  %85 = and i64 %53, %84
  %86 = xor i64 %85, %33
  %87 = tail call i64 @llvm.fshl.i64(i64 %86, i64 %86, i64 43)
  %88 = add i64 %87, %37
  %89 = xor i64 %73, -1
  %90 = and i64 %58, %89
  %91 = xor i64 %90, %37
  %92 = tail call i64 @llvm.fshl.i64(i64 %91, i64 %91, i64 50)
  %93 = add i64 %92, %41
  %94 = xor i64 %78, -1
  %95 = and i64 %63, %94
  %96 = xor i64 %95, %41
  %97 = tail call i64 @llvm.fshl.i64(i64 %96, i64 %96, i64 57)
  %98 = add i64 %97, %45
  %99 = xor i64 %83, -1
  %100 = and i64 %68, %99
  %101 = xor i64 %100, %45
  %102 = tail call i64 @llvm.fshl.i64(i64 %101, i64 %101, i64 1)
  %103 = add i64 %102, %49
  %104 = xor i64 %88, -1
  %105 = and i64 %73, %104
  %106 = xor i64 %105, %49
  %107 = tail call i64 @llvm.fshl.i64(i64 %106, i64 %106, i64 8)
  %108 = add i64 %107, %53
  %109 = xor i64 %93, -1
  %110 = and i64 %78, %109
  %111 = xor i64 %110, %53
  %112 = tail call i64 @llvm.fshl.i64(i64 %111, i64 %111, i64 15)
  %113 = add i64 %112, %58
  %114 = xor i64 %98, -1
  %115 = and i64 %83, %114
  %116 = xor i64 %115, %58
  %117 = tail call i64 @llvm.fshl.i64(i64 %116, i64 %116, i64 22)
  %118 = add i64 %117, %63
  %119 = xor i64 %103, -1
  %120 = and i64 %88, %119
  %121 = xor i64 %120, %63
  %122 = tail call i64 @llvm.fshl.i64(i64 %121, i64 %121, i64 29)
  %123 = add i64 %122, %68
  %124 = xor i64 %108, -1
  %125 = and i64 %93, %124
  %126 = xor i64 %125, %68
  %127 = tail call i64 @llvm.fshl.i64(i64 %126, i64 %126, i64 36)
  %128 = add i64 %127, %73
  %129 = xor i64 %113, -1
  %130 = and i64 %98, %129
  %131 = xor i64 %130, %73
  %132 = tail call i64 @llvm.fshl.i64(i64 %131, i64 %131, i64 43)
  %133 = add i64 %132, %78
  %134 = xor i64 %118, -1
  %135 = and i64 %103, %134
  %136 = xor i64 %135, %78
  %137 = tail call i64 @llvm.fshl.i64(i64 %136, i64 %136, i64 50)
  %138 = add i64 %137, %83
  %139 = xor i64 %123, -1
  %140 = and i64 %108, %139
  %141 = xor i64 %140, %83
  %142 = tail call i64 @llvm.fshl.i64(i64 %141, i64 %141, i64 57)
  %143 = add i64 %142, %88
  %144 = xor i64 %128, -1
  %145 = and i64 %113, %144
  %146 = xor i64 %145, %88
  %147 = tail call i64 @llvm.fshl.i64(i64 %146, i64 %146, i64 1)
  %148 = add i64 %147, %93
  %149 = xor i64 %133, -1
  %150 = and i64 %118, %149
  %151 = xor i64 %150, %93
  %152 = tail call i64 @llvm.fshl.i64(i64 %151, i64 %151, i64 8)
  %153 = add i64 %152, %98
  %154 = xor i64 %138, -1
  %155 = and i64 %123, %154
  %156 = xor i64 %155, %98
  %157 = tail call i64 @llvm.fshl.i64(i64 %156, i64 %156, i64 15)
  %158 = add i64 %157, %103
  %159 = xor i64 %143, -1
  %160 = and i64 %128, %159
  %161 = xor i64 %160, %103
  %162 = tail call i64 @llvm.fshl.i64(i64 %161, i64 %161, i64 22)
  %163 = add i64 %162, %108
  %164 = xor i64 %148, -1
  %165 = and i64 %133, %164
  %166 = xor i64 %165, %108
  %167 = tail call i64 @llvm.fshl.i64(i64 %166, i64 %166, i64 29)
  %168 = add i64 %167, %113
  %169 = xor i64 %153, -1
  %170 = and i64 %138, %169
  %171 = xor i64 %170, %113
  %172 = tail call i64 @llvm.fshl.i64(i64 %171, i64 %171, i64 36)
  %173 = add i64 %172, %118
  %174 = xor i64 %158, -1
  %175 = and i64 %143, %174
  %176 = xor i64 %175, %118
  %177 = tail call i64 @llvm.fshl.i64(i64 %176, i64 %176, i64 43)
  %178 = add i64 %177, %123
  %179 = xor i64 %163, -1
  %180 = and i64 %148, %179
  %181 = xor i64 %180, %123
  %182 = tail call i64 @llvm.fshl.i64(i64 %181, i64 %181, i64 50)
  %183 = add i64 %182, %128
  %184 = xor i64 %168, -1
  %185 = and i64 %153, %184
  %186 = xor i64 %185, %128
  %187 = tail call i64 @llvm.fshl.i64(i64 %186, i64 %186, i64 57)
  %188 = add i64 %187, %133
  %189 = xor i64 %173, -1
  %190 = and i64 %158, %189
  %191 = xor i64 %190, %133
  %192 = tail call i64 @llvm.fshl.i64(i64 %191, i64 %191, i64 1)
  %193 = add i64 %192, %138
  %194 = xor i64 %178, -1
  %195 = and i64 %163, %194
  %196 = xor i64 %195, %138
  %197 = tail call i64 @llvm.fshl.i64(i64 %196, i64 %196, i64 8)
  %198 = add i64 %197, %143
  %199 = xor i64 %183, -1
  %200 = and i64 %168, %199
  %201 = xor i64 %200, %143
  %202 = tail call i64 @llvm.fshl.i64(i64 %201, i64 %201, i64 15)
  %203 = add i64 %202, %148
  %204 = xor i64 %188, -1
  %205 = and i64 %173, %204
  %206 = xor i64 %205, %148
  %207 = tail call i64 @llvm.fshl.i64(i64 %206, i64 %206, i64 22)
  %208 = add i64 %207, %153
  %209 = xor i64 %193, -1
  %210 = and i64 %178, %209
  %211 = xor i64 %210, %153
  %212 = tail call i64 @llvm.fshl.i64(i64 %211, i64 %211, i64 29)
  %213 = add i64 %212, %158
  %214 = xor i64 %198, -1
  %215 = and i64 %183, %214
  %216 = xor i64 %215, %158
  %217 = tail call i64 @llvm.fshl.i64(i64 %216, i64 %216, i64 36)
  %218 = add i64 %217, %163
  %219 = xor i64 %203, -1
  %220 = and i64 %188, %219
  %221 = xor i64 %220, %163
  %222 = tail call i64 @llvm.fshl.i64(i64 %221, i64 %221, i64 43)
  %223 = add i64 %222, %168
  %224 = xor i64 %208, -1
  %225 = and i64 %193, %224
  %226 = xor i64 %225, %168
  %227 = tail call i64 @llvm.fshl.i64(i64 %226, i64 %226, i64 50)
  %228 = add i64 %227, %173
  %229 = xor i64 %213, -1
  %230 = and i64 %198, %229
  %231 = xor i64 %230, %173
  %232 = tail call i64 @llvm.fshl.i64(i64 %231, i64 %231, i64 57)
  %233 = add i64 %232, %178
  %234 = xor i64 %218, -1
  %235 = and i64 %203, %234
  %236 = xor i64 %235, %178
  %237 = tail call i64 @llvm.fshl.i64(i64 %236, i64 %236, i64 1)
  %238 = add i64 %237, %183
  %239 = xor i64 %223, -1
  %240 = and i64 %208, %239
  %241 = xor i64 %240, %183
  %242 = tail call i64 @llvm.fshl.i64(i64 %241, i64 %241, i64 8)
  %243 = add i64 %242, %188
  %244 = xor i64 %228, -1
  %245 = and i64 %213, %244
  %246 = xor i64 %245, %188
  %247 = tail call i64 @llvm.fshl.i64(i64 %246, i64 %246, i64 15)
  %248 = add i64 %247, %193
  %249 = xor i64 %233, -1
  %250 = and i64 %218, %249
  %251 = xor i64 %250, %193
  %252 = tail call i64 @llvm.fshl.i64(i64 %251, i64 %251, i64 22)
  %253 = add i64 %252, %198
  %254 = xor i64 %238, -1
  %255 = and i64 %223, %254
  %256 = xor i64 %255, %198
  %257 = tail call i64 @llvm.fshl.i64(i64 %256, i64 %256, i64 29)
  %258 = add i64 %257, %203
  %259 = xor i64 %243, -1
  %260 = and i64 %228, %259
  %261 = xor i64 %260, %203
  %262 = tail call i64 @llvm.fshl.i64(i64 %261, i64 %261, i64 36)
  %263 = add i64 %262, %208
  %264 = xor i64 %248, -1
  %265 = and i64 %233, %264
  %266 = xor i64 %265, %208
  %267 = tail call i64 @llvm.fshl.i64(i64 %266, i64 %266, i64 43)
  %268 = add i64 %267, %213
  %269 = xor i64 %253, -1
  %270 = and i64 %238, %269
  %271 = xor i64 %270, %213
  %272 = tail call i64 @llvm.fshl.i64(i64 %271, i64 %271, i64 50)
  %273 = add i64 %272, %218
  %274 = xor i64 %258, -1
  %275 = and i64 %243, %274
  %276 = xor i64 %275, %218
  %277 = tail call i64 @llvm.fshl.i64(i64 %276, i64 %276, i64 57)
  %278 = add i64 %277, %223
  %279 = xor i64 %263, -1
  %280 = and i64 %248, %279
  %281 = xor i64 %280, %223
  %282 = tail call i64 @llvm.fshl.i64(i64 %281, i64 %281, i64 1)
  %283 = add i64 %282, %228
  %284 = xor i64 %268, -1
  %285 = and i64 %253, %284
  %286 = xor i64 %285, %228
  %287 = tail call i64 @llvm.fshl.i64(i64 %286, i64 %286, i64 8)
  %288 = add i64 %287, %233
  %289 = xor i64 %273, -1
  %290 = and i64 %258, %289
  %291 = xor i64 %290, %233
  %292 = tail call i64 @llvm.fshl.i64(i64 %291, i64 %291, i64 15)
  %293 = add i64 %292, %238
  store i64 %238, ptr addrspace(1) %8, align 8, !tbaa !44
  store i64 %243, ptr addrspace(1) %12, align 8, !tbaa !44
  store i64 %248, ptr addrspace(1) %16, align 8, !tbaa !44
  store i64 %253, ptr addrspace(1) %20, align 8, !tbaa !44
  store i64 %258, ptr addrspace(1) %24, align 8, !tbaa !44
  store i64 %263, ptr addrspace(1) %28, align 8, !tbaa !44
  store i64 %268, ptr addrspace(1) %32, align 8, !tbaa !44
  store i64 %273, ptr addrspace(1) %36, align 8, !tbaa !44
  store i64 %278, ptr addrspace(1) %40, align 8, !tbaa !44
  store i64 %283, ptr addrspace(1) %44, align 8, !tbaa !44
  store i64 %288, ptr addrspace(1) %48, align 8, !tbaa !44
  store i64 %293, ptr addrspace(1) %52, align 8, !tbaa !44
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #6

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #6

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #7

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #5

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.exp.f32(float) #7

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fabs.f32(float) #7

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #7

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.sqrt.f32(float) #7

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #7

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.sqrt.f64(double) #7

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x half> @llvm.fmuladd.v2f16(<2 x half>, <2 x half>, <2 x half>) #7

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read)
define internal fastcc float @distance_to(float noundef %0, float noundef %1, ptr addrspace(1) noundef readonly captures(none) %2) unnamed_addr #9 {
  %4 = load float, ptr addrspace(1) %2, align 4, !tbaa !14
  %5 = fsub float %0, %4
  %6 = getelementptr inbounds nuw i8, ptr addrspace(1) %2, i64 4
  %7 = load float, ptr addrspace(1) %6, align 4, !tbaa !14
  %8 = fsub float %1, %7
  %9 = fmul float %8, %8
  %10 = tail call float @llvm.fmuladd.f32(float %5, float %5, float %9)
  %11 = tail call float @llvm.sqrt.f32(float %10), !fpmath !27
  %12 = getelementptr inbounds nuw i8, ptr addrspace(1) %2, i64 8
  %13 = load float, ptr addrspace(1) %12, align 4, !tbaa !14
  %14 = fsub float %11, %13
  ret float %14
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.minnum.f32(float, float) #7

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fshl.i32(i32, i32, i32) #10

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #10

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #10

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #11

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32) #10

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.fshl.i64(i64, i64, i64) #10

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #2 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { nofree norecurse nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #5 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #9 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #10 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #11 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #12 = { nounwind }

!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 2, i32 0}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{i32 1, i32 1, i32 1, i32 0}
!10 = !{!"none", !"none", !"none", !"none"}
!11 = !{!"float*", !"float*", !"float*", !"int"}
!12 = !{!"", !"const", !"const", !""}
!13 = !{i32 64, i32 1, i32 1}
!14 = !{!15, !15, i64 0}
!15 = !{!"float", !7, i64 0}
!16 = !{}
!17 = !{i32 1, i32 1, i32 0, i32 0}
!18 = !{!"uchar4*", !"uchar4*", !"int", !"int"}
!19 = !{!"uchar __attribute__((ext_vector_type(4)))*", !"uchar __attribute__((ext_vector_type(4)))*", !"int", !"int"}
!20 = !{!"", !"const", !"", !""}
!21 = !{!7, !7, i64 0}
!22 = !{i32 1, i32 0}
!23 = !{!"none", !"none"}
!24 = !{!"float4*", !"int"}
!25 = !{!"float __attribute__((ext_vector_type(4)))*", !"int"}
!26 = !{!"", !""}
!27 = !{float 3.000000e+00}
!28 = !{float 2.500000e+00}
!29 = !{i32 1, i32 1, i32 1, i32 1, i32 1}
!30 = !{!"none", !"none", !"none", !"none", !"none"}
!31 = !{!"double*", !"int*", !"int*", !"double*", !"double*"}
!32 = !{!"", !"const", !"const", !"const", !"const"}
!33 = !{!34, !34, i64 0}
!34 = !{!"double", !7, i64 0}
!35 = !{i32 1, i32 1, i32 0}
!36 = !{!"none", !"none", !"none"}
!37 = !{!"uint*", !"uchar*", !"uint"}
!38 = !{!"", !"const", !""}
!39 = !{i32 1}
!40 = !{!"none"}
!41 = !{!"uint*"}
!42 = !{!""}
!43 = !{!"ulong*", !"ulong"}
!44 = !{!45, !45, i64 0}
!45 = !{!"long", !7, i64 0}
!46 = !{i32 1, i32 1, i32 1, i32 0, i32 0}
!47 = !{!"half2*", !"half2*", !"char4*", !"int", !"float"}
!48 = !{!"half __attribute__((ext_vector_type(2)))*", !"half __attribute__((ext_vector_type(2)))*", !"char __attribute__((ext_vector_type(4)))*", !"int", !"float"}
!49 = !{!"", !"const", !"const", !"", !""}
!50 = !{!"float*", !"float*", !"int"}
!51 = !{i32 1, i32 0, i32 0}
!52 = !{!"long*", !"int", !"long"}
!53 = !{!"", !"", !""}
!54 = !{i32 1, i32 1, i32 0, i32 0, i32 0}
!55 = !{!"float*", !"float*", !"int", !"int", !"float"}
!56 = !{!"restrict", !"restrict const", !"", !"", !""}
!57 = !{!58}
!58 = distinct !{!58, !59, !"__clang_ocl_kern_imp_diffuse: argument 0"}
!59 = distinct !{!59, !"__clang_ocl_kern_imp_diffuse"}
!60 = !{!61}
!61 = distinct !{!61, !59, !"__clang_ocl_kern_imp_diffuse: argument 1"}
!62 = !{!"ulong*"}
