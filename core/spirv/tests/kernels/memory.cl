#define SAME(a, b) if ((a) != (b)) result = __LINE__

typedef struct { uchar tag; uint items[4]; } Record;
constant uint primes[4] = {2, 3, 5, 7};

__attribute__((noinline)) uint pick(const Record *record, uint index) {
  switch (record->tag) {
    case 0: case 3: return record->items[index];
    case 1: return record->items[index] + 1;
    default: return record->items[3 - index];
  }
}

kernel void k(global uint *out) {
  local uint shared[64], total;
  uint id = get_global_id(0), lane = get_local_id(0), result = id + 1000;
  shared[lane] = id;
  if (lane == 0) total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  SAME(shared[63 - lane], id ^ 63);
  SAME(vload4(lane / 4, shared).z, id & ~3u | 2);
  atomic_add(&total, lane);
  barrier(CLK_LOCAL_MEM_FENCE);
  SAME(total, 63 * 32);
  Record record = {id % 4};
  for (uint i = 0; i < 4; i++) record.items[i] = primes[i] * id;
  SAME(pick(&record, 1), id % 4 == 1 ? 3 * id + 1 : id % 4 == 2 ? 5 * id : 3 * id);
  atomic_xchg(&out[id], 5);
  SAME(atomic_cmpxchg(&out[id], 5, 6), 5);
  SAME(atomic_inc(&out[id]), 6);
  out[id] = result;
}
