; RUN: llc -a < %s | FileCheck -check-prefixes=ALL,A %s
; RUN: llc -b < %s | FileCheck -check-prefixes=ALL,B,SPARE %s

; Written by hand:
; ALL-LABEL: {{^}}f:
; ALL: old
define void @f() {
  ret void
}

define void @g(i32 %x,
               i32 %y) {
; A-LABEL: g:
; A-NEXT: old
;
; This stays.
  ret void
}
