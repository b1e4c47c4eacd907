BB0:
	s_mov_b32 s0, 4                                             ; be800084
BB1:
	v_add_f32_e32 v1, v0, v1                                    ; 02020300
	s_add_i32 s0, s0, -1                                        ; 8100c100
	s_cbranch_scc1 BB1                                          ; bf85fffd
	s_endpgm                                                    ; bf810000

/* constant data */
[000000] 00000000 3f800000
