// Three samples of the whitened series, at 1, 2 and 3 times `place`, straight from its spectrum. Each
// work-group leaves its share of them, and of the sum of the terms' squares, for the host to add up.

INLINE float2 complex_product(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

KERNEL inverse_samples(__global const float2* bins, uint place, int groups, __global float4* shares) {
  __local float4 sums[GROUP_SIZE];
  const int stride = groups * GROUP_SIZE;
  int bin = FIRST_BIN + (int)get_global_id(0);
  uint step = (ulong)bin * place % PADDED;
  const uint step_growth = (ulong)stride * place % PADDED;
  float4 mine = 0;
  for (; bin < BINS - FIRST_BIN; bin += stride, step = (step + step_growth) % PADDED) {
    const float2 root = root_of_unity(step, PADDED);
    const float2 value = bins[bin] * (2.0f / PADDED);
    const float2 once = complex_product(value, root);
    const float2 twice = complex_product(once, root);
    mine += (float4)(once.x, twice.x, complex_product(twice, root).x, dot(value, value));
  }
  mine = group_sums(mine, sums);
  if (local_index() == 0) shares[group_index()] = mine;
}
