//! A third opinion on a random kernel: LLVM's `lli` runs it on this machine, one work-item after another.

use crate::compile::run_tool;
use crate::generate::{OUTPUT_BYTES, WORK_ITEMS};

/// What makes a kernel a function of the host. All address spaces become one.
const REWRITES: [(&str, &str); 9] = [
    ("target triple = \"amdgcn-amd-amdhsa\"", ""),
    ("amdgpu_kernel", ""),
    (", addrspace(5)", ""),
    (" addrspace(1)", ""),
    (" addrspace(3)", ""),
    (" addrspace(4)", ""),
    (" addrspace(5)", ""),
    ("addrspacecast", "bitcast"),
    ("call i32 @llvm.amdgcn.workitem.id.x()", "load i32, ptr @item"),
];

/// The output buffer; `None` if the kernel needs a GPU.
pub(crate) fn run(lli: &str, source: &str, input: &[u8], number: u32) -> Option<Vec<u8>> {
    let kernel = REWRITES.iter().fold(source.to_owned(), |text, (from, to)| text.replace(from, to));
    let (size, bytes) = (input.len(), input.iter().map(|byte| format!("\\{byte:02x}")).collect::<String>());
    let driver = format!(
        r#"@item = global i32 0
        @input = global [{size} x i8] c"{bytes}", align 64
        @output = global [{OUTPUT_BYTES} x i8] zeroinitializer, align 64
        declare i64 @write(i32, ptr, i64)
        define i32 @main() {{
          br label %next
        next:
          call void @k(ptr @output, ptr @input, i32 {number})
          %done = load i32, ptr @item
          %count = add i32 %done, 1
          store i32 %count, ptr @item
          %more = icmp ult i32 %count, {WORK_ITEMS}
          br i1 %more, label %next, label %end
        end:
          call i64 @write(i32 1, ptr @output, i64 {OUTPUT_BYTES})
          ret i32 0
        }}"#
    );
    run_tool(lli, &["-O0".into()], &(kernel + &driver)).ok()?
}
