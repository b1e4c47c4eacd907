//! Instruction selection: prepared IR to machine IR.
