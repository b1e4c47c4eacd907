
count.o:	file format elf64-amdgpu

Disassembly of section .text:

0000000000000000 <count>:
	s_mov_b32 s0, 4                                            // 000000000000: BE800084
	v_add_f32_e32 v1, v0, v1                                   // 000000000004: 02020300
	s_add_i32 s0, s0, -1                                       // 000000000008: 8100C100
	s_cbranch_scc1 65533                                       // 00000000000C: BF85FFFD <count+0x4>
	s_endpgm                                                   // 000000000010: BF810000
