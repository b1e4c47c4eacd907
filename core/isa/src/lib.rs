//! AMDGPU targets, the opcode table, machine instructions and assembly text.
