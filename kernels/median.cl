// Flattens a spectrum by the exact running median of its power. A work-item has one window, and the windows
// of a work-group differ in fewer than GROUP_SIZE members. So all their medians lie in a narrow band of
// ranks among the bins that they cover: the group finds that band by bisection and sorts it, and each
// work-item counts its way through it.

#define WINDOWS (BINS - WINDOW + 1)
#define COVERED (WINDOW + GROUP_SIZE - 1)
#define LOWER_MIDDLE ((WINDOW - 1) / 2)
// Bisection stops within this many ranks of either end of the band.
#define SLACK (GROUP_SIZE / 4)
#define BAND_CAPACITY (GROUP_SIZE + 1 + 2 * SLACK)
#define POSITION_BITS 18

// Keys order like the powers, and no two are equal.
INLINE ulong key_at(__global const float* power, int first, int position) {
  return (ulong)(as_uint(power[min(first + position, BINS - 1)]) & INT_MAX) << POSITION_BITS | position;
}
INLINE int position_of(ulong key) { return (int)key & ((1 << POSITION_BITS) - 1); }
INLINE float power_of(ulong key) { return as_float((uint)(key >> POSITION_BITS)); }

// A key that has from `least` to least + SLACK keys below it.
INLINE ulong find_bound(__global const float* power, int first, int least, __local int* count) {
  ulong bound = 0;
  int below = 0;
  for (ulong step = 1UL << (30 + POSITION_BITS); below < least; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_index() == 0) *count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int mine = 0;
    for (int at = local_index(); at < COVERED; at += GROUP_SIZE) mine += key_at(power, first, at) < bound + step;
    atomic_add(count, mine);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (*count <= least + SLACK) bound += step, below = *count;
  }
  return bound;
}

KERNEL flatten(__global const float* restrict power, __global float2* restrict bins, __global int* noiseless) {
  __local ulong band[BAND_CAPACITY];
  __local ulong sorted[BAND_CAPACITY];
  __local int change[GROUP_SIZE];  // In the count below the band, from each window to the next.
  __local int count, band_size, below_in_first;
  const int me = local_index();
  const int first = group_index() * GROUP_SIZE;

  if (me == 0) band_size = below_in_first = 0;
  const ulong low = find_bound(power, first, LOWER_MIDDLE - SLACK, &count);
  const ulong high = find_bound(power, first, min(LOWER_MIDDLE + GROUP_SIZE + 1, COVERED), &count);
  barrier(CLK_LOCAL_MEM_FENCE);
  int below = 0;
  for (int at = me; at < COVERED; at += GROUP_SIZE) {
    const ulong key = key_at(power, first, at);
    below += key < low && at < WINDOW;
    if (key >= low && key < high) band[atomic_inc(&band_size)] = key;
  }
  atomic_add(&below_in_first, below);
  change[me] = (key_at(power, first, min(me + WINDOW, COVERED - 1)) < low) - (key_at(power, first, me) < low);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int at = me; at < band_size; at += GROUP_SIZE) {
    int rank = 0;
    for (int other = 0; other < band_size; ++other) rank += band[other] < band[at];
    sorted[rank] = band[at];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  int rank = below_in_first;
  for (int earlier = 0; earlier < me; ++earlier) rank += change[earlier];
  ulong lower = 0, upper = 0;
  for (int at = 0; rank <= WINDOW / 2; ++at) {
    upper = sorted[at];
    if (rank == LOWER_MIDDLE) lower = upper;
    rank += (uint)(position_of(upper) - me) < WINDOW;
  }
  const float median = 0.5f * (power_of(lower) + power_of(upper));
  if (first + me < WINDOWS) {
    if (!isnormal(median)) *noiseless = 1;
    bins[first + me + FIRST_BIN] *= sqrt(M_LN2_F / median);
  }
}
