// Bounds the harmonic sums of SPAN neighbouring values of i from above, by adding up pooled grades, and takes
// exact sums only for the few spans that pass. A work-item screens SCREEN_TURNS spans.

#define GROUP_SPANS (GROUP_SIZE * SCREEN_TURNS)

// Whether a cell, which differs from one work-item to the next, is the highest grade of its powers.
INLINE bool cell_is_right(__global const uchar* cells, __global const float* power, float scale) {
  const uint cell = (local_index() * 40503u + scattered(HARMONIC_END)) % HARMONIC_END / POOL_STEP;
  if (cell * POOL_STEP + POOL_WINDOW > HARMONIC_END) return true;
  float highest = 0;
#pragma unroll
  for (int bin = 0; bin < POOL_WINDOW; ++bin) highest = fmax(highest, power_at(power, cell * POOL_STEP + bin));
  return fabs(fmin(highest * scale, 255.0f) - cells[cell]) < 0.501f;
}

KERNEL screen(__global const uchar* restrict all_cells, __global const float* restrict all_power,
              __global HitList* list, __global Receipt* receipts) {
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
      const uint i = first_i + local_index() * SPAN;
      __global const uchar* const cell = cells + harmonic_bin(i, sixteenths) / POOL_STEP;
#pragma unroll
      for (int turn = 0; turn < SCREEN_TURNS; ++turn) {
        // In all but tiny work-groups the turns are a constant number of cells apart.
        const int ahead = turn * GROUP_SIZE * SPAN;
        sums[turn] += ahead % (16 * POOL_STEP) == 0 ? cell[ahead / (16 * POOL_STEP) * sixteenths]
                                                    : cells[harmonic_bin(i + ahead, sixteenths) / POOL_STEP];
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
  __global Receipt* const receipt = receipts + template_index();
  if (local_index() == 0) sign_receipt(receipt, power);
  if (group_index() == 0 && !cell_is_right(cells, power, list->screen.scale)) atomic_inc(&receipt->wrong_cells);
  for (uint task = local_index(); task < survivor_count * SPAN; task += GROUP_SIZE) {
    sum_exactly(power, first_i + survivors[task / SPAN] * SPAN + task % SPAN, list);
  }
}
