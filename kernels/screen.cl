// Bounds the harmonic sums of SPAN neighbouring values of i from above, by adding up pooled grades, and takes
// exact sums only for the few spans that pass. A work-item screens SCREEN_TURNS spans.

#define GROUP_SPANS (GROUP_SIZE * SCREEN_TURNS)

KERNEL screen(__global const uchar* restrict all_cells, __global const float* restrict all_power,
              __global HitList* list) {
  __local ushort survivors[GROUP_SPANS];
  __local uint survivor_count;
  if (local_index() == 0) survivor_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint first_i = group_index() * (GROUP_SPANS * SPAN);
  __global const uchar* const cells = all_cells + slot_index() * CELL_PITCH;
  int sums[SCREEN_TURNS];
  int excess[SCREEN_TURNS];
#pragma unroll
  for (int turn = 0; turn < SCREEN_TURNS; ++turn) sums[turn] = 0, excess[turn] = -1;

#pragma unroll
  for (int level = 0; level < LEVELS; ++level) {
#pragma unroll
    for (int sixteenths = 1; sixteenths <= 16; ++sixteenths) {
      if (level_of(sixteenths) != level) continue;
      __global const uchar* const cell = cells + harmonic_bin(first_i + local_index() * SPAN, sixteenths) / POOL_STEP;
#pragma unroll
      for (int turn = 0; turn < SCREEN_TURNS; ++turn) {
        sums[turn] += cell[turn * (GROUP_SIZE * SPAN / POOL_STEP / 16) * sixteenths];
      }
    }
    const int mark = harmonic_bin(first_i, 16 >> level) < FUNDAMENTAL_END ? list->screen.marks[level] : SHRT_MAX;
#pragma unroll
    for (int turn = 0; turn < SCREEN_TURNS; ++turn) excess[turn] = max(excess[turn], sums[turn] - mark);
  }
#pragma unroll
  for (int turn = 0; turn < SCREEN_TURNS; ++turn) {
    if (excess[turn] >= 0) survivors[atomic_inc(&survivor_count)] = turn * GROUP_SIZE + local_index();
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  __global const float* const power = all_power + slot_index() * (POWER_ROWS * POWER_PITCH);
  for (uint task = local_index(); task < survivor_count * SPAN; task += GROUP_SIZE) {
    sum_exactly(power, first_i + survivors[task / SPAN] * SPAN + task % SPAN, list);
  }
}
