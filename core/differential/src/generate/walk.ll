br label %$.start
$.start:
%$.low = and i32 $bound, 7
%$.count = add nuw nsw i32 %$.low, 1
br label %$.walk
$.walk:
%$.index = phi i32 [ 0, %$.start ], [ %$.next, %$.walk ]
%$.sum = phi i32 [ $sum, %$.start ], [ %$.total, %$.walk ]
%$.scaled = mul $flags i32 %$.index, $stride
%$.place = add $flags i32 %$.scaled, %$.low
%$.wide = $extend i32 %$.place to i64
%$.address = getelementptr inbounds i32, ptr addrspace(1) %row, i64 %$.wide
%$.word = load i32, ptr addrspace(1) %$.address
%$.after = getelementptr inbounds i8, ptr addrspace(1) %$.address, i64 8
%$.other = load i32, ptr addrspace(1) %$.after
%$.mixed = xor i32 %$.word, %$.sum
%$.both = sub i32 %$.mixed, %$.other
%$.total = add i32 %$.both, %$.place
%$.next = add $flags i32 %$.index, 1
%$.again = icmp $test i32 %$.next, %$.count
br i1 %$.again, label %$.walk, label %$.end
$.end:
