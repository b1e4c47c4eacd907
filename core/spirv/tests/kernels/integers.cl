#define SAME(a, b) if ((a) != (b)) result = __LINE__

kernel void k(global uint *out) {
  uint id = get_global_id(0), result = id + 1000;
  uint a = id * 0x9e3779b9u, b = (id + 7) * 0x85ebca6bu;
  int sa = a, sb = b;
  SAME(id, get_group_id(0) * get_local_size(0) + get_local_id(0));
  SAME(get_num_groups(0) * 64, get_global_size(0));
  SAME(get_local_linear_id(), id % 64);
  SAME(min(sa, sb), sa < sb ? sa : sb);
  SAME(clamp(a, 1000u, 0x7000000u), a < 1000 ? 1000 : a > 0x7000000 ? 0x7000000 : a);
  SAME(mul_hi(sa, sb), (int)((long)sa * sb >> 32));
  SAME(hadd(a, b), (uint)(((ulong)a + b) >> 1));
  SAME(rhadd(sa, sb), (int)(((long)sa + sb + 1) >> 1));
  SAME(abs_diff(a, b), a > b ? a - b : b - a);
  SAME(rotate(a, 5u), a << 5 | a >> 27);
  SAME(popcount(a) + popcount(~a), 32);
  SAME(clz(1u << id % 32), 31 - id % 32);
  SAME(mad24(id, 3u, a), id * 3 + a);
  SAME(upsample((ushort)a, (ushort)b), a << 16 | b & 0xffff);
  SAME(bitselect(a, b, 0xffu), a & ~0xffu | b & 0xff);
  SAME(convert_uchar_sat((int)id * 4 - 100), (int)id < 25 ? 0 : id > 88 ? 255 : id * 4 - 100);
  SAME(convert_short_sat(sa), sa < -32768 ? -32768 : sa > 32767 ? 32767 : sa);
  int4 picked = select((int4)(1), (int4)(2), (int4)(sa, -1, 1, 0));
  SAME(picked.x + picked.y + picked.z + picked.w, sa < 0 ? 6 : 5);
  SAME(any((int2)(sa, sb)), (sa | sb) < 0);
  out[id] = result;
}
