#define NEAR(a, b) if (!(fabs((a) - (b)) < 0.01f)) result = __LINE__

kernel void k(global uint *out) {
  uint id = get_global_id(0), result = id + 1000;
  float x = id * 0.125f - 8.0625f, y = id * 0.25f + 1;
  float3 u = (float3)(x, y, 1), v = (float3)(2, x, y);
  NEAR(sqrt(y) * sqrt(y), y);
  NEAR(rsqrt(y) * native_sqrt(y), 1.0f);
  NEAR(exp2(log2(y)), y);
  NEAR(native_sin(x) * native_sin(x) + native_cos(x) * native_cos(x), 1.0f);
  NEAR(ceil(x) - floor(x), 1.0f);
  NEAR(mix(x, y, 0.25f), 0.75f * x + 0.25f * y);
  NEAR(clamp(x, -1.0f, 1.0f), x < -1 ? -1 : x > 1 ? 1 : x);
  NEAR(sign(x) * fabs(x), x);
  NEAR(step(0.0f, x), x < 0 ? 0.0f : 1.0f);
  NEAR(smoothstep(0.0f, 64.0f, y), y * y * (3 - y / 32) / 4096);
  NEAR(radians(degrees(x)), x);
  NEAR(ldexp(x, 3), x * 8);
  NEAR(dot(u, v), 2 * x + x * y + y);
  NEAR(cross(u, v).z, x * x - 2 * y);
  NEAR(length(normalize(u)), 1.0f);
  NEAR((float)convert_int_rtp(x), ceil(x));
  NEAR((float)signbit(x), x < 0 ? 1.0f : 0.0f);
  float whole, part = fract(x, &whole);
  NEAR(whole + part, x);
  out[id] = result;
}
