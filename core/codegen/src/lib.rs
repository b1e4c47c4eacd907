//! The compiler pipeline, from LLVM IR to a listing.
