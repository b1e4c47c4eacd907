// Everyday compute kernels. kernels.ll is made from them by
//   clang-22 -cl-std=CL2.0 -target amdgcn-amd-amdhsa -nogpulib -O2 -mllvm -amdgpu-internalize-symbols -S -emit-llvm kernels.cl

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define KERNEL kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define ITEM (GROUP * 64 + LANE)
#define UNROLL _Pragma("unroll")

static void meet(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

KERNEL multiply(global float *c, global const float *a, global const float *b, int n) {
  local float left[8][8], right[8][9];
  int x = LANE & 7, y = LANE >> 3, row = GROUP * 8 + y;
  float sum = 0;
  for (int tile = 0; tile < n; tile += 8) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + x];
    meet();
    UNROLL for (int k = 0; k < 8; k++) sum += left[y][k] * right[k][x];
    meet();
  }
  c[row * n + x] = sum;
}

KERNEL blur(global uchar4 *out, global const uchar4 *in, int width, int height) {
  int x = ITEM % width, y = ITEM / width;
  uint red = 0, green = 0, count = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height) {
        uchar4 pixel = in[(y + dy) * width + x + dx];
        red += pixel.x, green += pixel.y, count++;
      }
  out[ITEM] = (uchar4)(red / count, green / count, count, 255);
}

KERNEL normalise(global float4 *rows, int length) {
  local float partial[64];
  global float4 *row = rows + GROUP * length;
  float sum = 0;
  for (int i = LANE; i < length; i += 64) {
    float4 v = row[i];
    sum += __builtin_expf(v.x) + v.y * v.y + __builtin_fmaxf(v.z, __builtin_fabsf(v.w));
  }
  partial[LANE] = sum;
  for (int step = 32; step > 0; step >>= 1) {
    meet();
    if (LANE < step) partial[LANE] += partial[LANE + step];
  }
  meet();
  float scale = 1 / __builtin_sqrtf(partial[0] + 1e-6f);
  for (int i = LANE; i < length; i += 64) row[i] *= scale;
}

KERNEL sparse_product(global double *y, global const int *starts, global const int *columns,
                      global const double *values, global const double *x) {
  double sum = 0, weight = 0;
  for (int i = starts[ITEM]; i < starts[ITEM + 1]; i++) sum += values[i] * x[columns[i]], weight += values[i];
  y[ITEM] = weight == 0 ? 0 : sum / __builtin_sqrt(weight);
}

KERNEL count_words(global uint *bins, global const uchar *text, uint length) {
  uint hash = 5381;
  for (uint i = ITEM * 32; i < length && i < ITEM * 32 + 32; i++) {
    uchar letter = text[i];
    switch (letter) {
    case ' ': case '\n': __atomic_fetch_add(&bins[hash % 1021], 1, __ATOMIC_RELAXED); hash = 5381; break;
    case '#': return;
    case '-': continue;
    default: hash = hash * 33 ^ (letter >= 'A' && letter <= 'Z' ? letter + 32 : letter);
    }
  }
}

#define TURN(x, by) ((x) << (by) | (x) >> (8 * sizeof(x) - (by)))
#define QUARTER(a, b, c, d) \
  a += b, d = TURN(d ^ a, 16), c += d, b = TURN(b ^ c, 12), a += b, d = TURN(d ^ a, 8), c += d, b = TURN(b ^ c, 7)

KERNEL stream_cipher(global uint *blocks) {
  uint s[16];
  UNROLL for (int i = 0; i < 16; i++) s[i] = blocks[ITEM * 16 + i];
  UNROLL for (int round = 0; round < 2; round++) {
    UNROLL for (int i = 0; i < 4; i++) QUARTER(s[i], s[4 + i], s[8 + i], s[12 + i]);
    UNROLL for (int i = 0; i < 4; i++) QUARTER(s[i], s[4 + (i + 1) % 4], s[8 + (i + 2) % 4], s[12 + (i + 3) % 4]);
  }
  UNROLL for (int i = 0; i < 16; i++) blocks[ITEM * 16 + i] += s[i];
}

KERNEL wide_mix(global ulong *words, ulong key) {
  ulong s[40];
  UNROLL for (int i = 0; i < 40; i++) s[i] = words[i * 64 + ITEM];
  UNROLL for (int i = 0; i < 60; i++) s[i % 40] ^= TURN(s[(i + 7) % 40], 1 + i) & ~s[(i + 19) % 40];
  UNROLL for (int i = 0; i < 40; i++) words[i * 64 + ITEM] = s[i] + key;
}

KERNEL half_dots(global half2 *out, global const half2 *a, global const char4 *b, int n, float scale) {
  half2 sum = 0;
  int exact = 0;
  for (int i = 0; i < n; i++) {
    char4 q = b[i * 64 + LANE];
    exact += q.x * q.y + q.z * q.w;
    sum += a[ITEM + i] * (half2)((half)q.x, (half)(q.y * scale));
  }
  out[ITEM] = sum + (half)(exact < -128 ? -128 : exact > 127 ? 127 : exact);
}

static __attribute__((noinline)) float distance_to(float x, float y, global const float *shape) {
  float dx = x - shape[0], dy = y - shape[1];
  return __builtin_sqrtf(dx * dx + dy * dy) - shape[2];
}

KERNEL march(global float *depths, global const float *shapes, int count) {
  float travelled = 0;
  for (int step = 0; step < 32; step++) {
    float nearest = 1e9f;
    for (int i = 0; i < count; i++) nearest = __builtin_fminf(nearest, distance_to(LANE, travelled, shapes + 3 * i));
    if (nearest < 0.01f) break;
    travelled += nearest;
  }
  depths[ITEM] = travelled;
}

KERNEL sort_each(global long *lists, int length, long modulus) {
  long kept[24];
  for (int i = 0; i < length; i++) {
    long value = lists[ITEM * 24 + i] % modulus;
    int place = i;
    for (; place > 0 && kept[place - 1] > value; place--) kept[place] = kept[place - 1];
    kept[place] = value;
  }
  for (int i = 0; i < length; i++) lists[ITEM * 24 + i] = kept[i];
}

KERNEL diffuse(global float *restrict next, global const float *restrict now, int width, int depth, float rate) {
  for (int z = 1; z < depth; z++)
    for (int y = 1; y < width - 1; y++) {
      int at = (z * width + y) * width + ITEM;
      float around = now[at - 1] + now[at + 1] + now[at - width] + now[at + width] + now[at - width * width];
      next[at] = now[at] + rate * (around - 5 * now[at]);
    }
}

KERNEL mix_words(global ulong *words) {
  ulong w[12];
  for (int i = 0; i < 12; i++) w[i] = words[ITEM * 12 + i];
#pragma unroll
  for (int step = 0; step < 48; step++) {
    int at = step % 12, by = step * 7 % 63 + 1;
    ulong mixed = w[at] ^ (w[(at + 5) % 12] & ~w[(at + 8) % 12]);
    w[at] = (mixed << by | mixed >> (64 - by)) + w[(at + 1) % 12];
  }
  for (int i = 0; i < 12; i++) words[ITEM * 12 + i] = w[i];
}
