; A uniform counter differs between lanes once they leave its loop in different rounds.
define i32 @counter_after_divergent_loop(i32 %limit) {
entry:
  %bound = and i32 %limit, 7
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %again = icmp slt i32 %next, %bound
  %wrapped = mul i32 %next, %next
  br i1 %again, label %loop, label %done
done:
  ret i32 %wrapped
}

; Only a 64-bit read gives an aperture's high half.
define ptr @flat_address_of_lds(ptr addrspace(3) %p) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %flat
}

; An SDWA select between the two halves of one register is no move.
define half @element_of_three(<3 x half> %vector, i32 %index) {
  %lane = urem i32 %index, 3
  %element = extractelement <3 x half> %vector, i32 %lane
  ret half %element
}

; Two comparisons of one bit cannot both become that bit's test.
define <2 x float> @both_tests_of_a_bit(i32 inreg %index, float %x) {
  %lane = and i32 %index, 1
  %vector = insertelement <2 x float> zeroinitializer, float %x, i32 %lane
  ret <2 x float> %vector
}
