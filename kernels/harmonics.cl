// Exact harmonic sums, and the list of those that could become candidates. app/search/harmonics.hpp,
// candidates.hpp and screen.hpp explain these names.

#define LEVELS 5

typedef struct {
  float sum;
  uint bin;
  uint level;
  uint orbit;
} Hit;

typedef struct {
  float sum;
  uint bin;
} Floor;

typedef struct {
  float scale;
  int marks[LEVELS];
  Floor floors[LEVELS];
} Screen;

// The host uploads this before each round of templates, and reads back the count and the hits.
typedef struct {
  Screen screen;
  uint round;
  uint count;  // Above HIT_CAPACITY if hits were dropped.
  uint checksum;
  Hit hits[HIT_CAPACITY];
} HitList;

INLINE int level_of(int sixteenths) {
  return sixteenths % 2 ? 4 : sixteenths % 4 ? 3 : sixteenths % 8 ? 2 : sixteenths % 16 ? 1 : 0;
}

INLINE uint harmonic_bin(uint i, int sixteenths) { return (i * sixteenths + 8) >> 4; }

INLINE float power_at(__global const float* restrict power, uint bin) {
  return power[bin % POWER_ROWS * POWER_PITCH + bin / POWER_ROWS];
}

// One work-item of each work-group of a template's last kernel calls this.
INLINE void sign_receipt(__global Receipt* receipt, __global const float* restrict power) {
  atomic_inc(&receipt->groups_done);
  if (group_index() == 0) receipt->amplitude.found = sqrt(power_at(power, min(receipt->bin, HARMONIC_END - 1u)));
}

INLINE void sum_exactly(__global const float* restrict power, uint i, __global HitList* list) {
  if (i < FIRST_BIN || i >= HARMONIC_END) return;
  float added[LEVELS] = {0, 0, 0, 0, 0};
#pragma unroll
  for (int sixteenths = 1; sixteenths <= 16; ++sixteenths) {
    added[level_of(sixteenths)] += power_at(power, harmonic_bin(i, sixteenths));
  }
  float sum = 0;
#pragma unroll
  for (int level = 0; level < LEVELS; ++level) {
    sum += added[level];
    const Floor least = list->screen.floors[level];
    const Hit hit = {sum, harmonic_bin(i, 16 >> level), level, template_index()};
    const bool admitted = sum == least.sum ? hit.bin >= least.bin : !(sum < least.sum);
    if (admitted && hit.bin >= FIRST_BIN && hit.bin < FUNDAMENTAL_END) {
      const uint place = atomic_inc(&list->count);
      if (place >= HIT_CAPACITY) continue;
      list->hits[place] = hit;
      atomic_add(&list->checksum, as_uint(sum) + 8191 * hit.bin + 31 * hit.orbit + level);
    }
  }
}
