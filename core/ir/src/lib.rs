//! LLVM IR: types, parser, verifier and printer.
