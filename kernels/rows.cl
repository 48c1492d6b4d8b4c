// The last pass. The line of frequency k1 gives the bins k1 + EARLIER * k2, and where those lie past the middle
// of the spectrum, the bins that mirror them. When searching it keeps only each bin's power and grade, at
// [k1][k2] for k2 < POWER_COLUMNS; otherwise it writes the spectrum in order.

#define LINES_IN_ROW (ROW_LENGTH / LENGTH)
#define LINES (ROWS * LINES_IN_ROW)

typedef struct {
  int thread;
  int frequency;
  int column;
  bool exists;
  bool has_mirror;  // Rows 0 and COLUMN_LENGTH / 2 are their own mirrors.
  __global const float2* points;
  __global const MeanShare* mean;
#if SEARCHING
  __global float* power;
  __global uchar* grades;
  float grade_scale;
#else
  __global float2* bins;
#endif
} Sequence;

INLINE float2 load(const Sequence sequence, int first, int offset) {
  return (sequence.points + first)[offset];
}

#if SEARCHING
INLINE void store(const Sequence sequence, int first, int offset, float2 value) {
  const float power = mad(value.x, value.x, value.y * value.y);
  // Adding 2^23 leaves the nearest whole number in the lowest bits.
  const uchar grade = (uchar)as_uint(fmin(mad(power, sequence.grade_scale, 0x1p23f), 0x1p23f + 255));
  if (sequence.exists && is_below(first, offset, POWER_COLUMNS)) {
    const int at = sequence.frequency * POWER_PITCH + first;
    (sequence.power + at)[offset] = power;
    (sequence.grades + at)[offset] = grade;
  }
  if (sequence.has_mirror && !is_below(first, offset, LENGTH - POWER_COLUMNS)) {
    const int at = (EARLIER - sequence.frequency) * POWER_PITCH - first;
    (sequence.power + at)[LENGTH - 1 - offset] = power;
    (sequence.grades + at)[LENGTH - 1 - offset] = grade;
  }
}
#else
INLINE void store(const Sequence sequence, int first, int offset, float2 value) {
  const int bin = sequence.frequency + EARLIER * (first + offset);
  if (sequence.exists && bin <= PADDED / 2) sequence.bins[bin] = value;
  if (sequence.has_mirror && bin > PADDED / 2) sequence.bins[PADDED - bin] = (float2)(value.x, -value.y);
}
#endif

INLINE void stage_0(const Sequence sequence, __local Exchanged* exchange, float* re, float* im);

KERNEL rows(__global float2* restrict spectra, __global const MeanShare* restrict shares,
#if SEARCHING
            __global float* restrict power, __global uchar* restrict grades,
            __global const float* restrict grade_scale  // The start of a HitList.
#else
            __global float2* restrict bins
#endif
) {
  __local Exchanged exchange[EXCHANGE_SIZE];
  const int member = local_index() / THREADS;
  const int line = min(group_index() * TILE + member, LINES - 1);
  const int row = line / LINES_IN_ROW;
  Sequence sequence;
  sequence.thread = local_index() % THREADS;
  sequence.frequency = row + COLUMN_LENGTH * (line % LINES_IN_ROW);
  sequence.column = 0;
  sequence.exists = LINES % TILE == 0 || group_index() * TILE + member < LINES;
  sequence.has_mirror = sequence.exists && row != 0 && 2 * row != COLUMN_LENGTH;
  sequence.points = spectrum_row(spectra, row) + line % LINES_IN_ROW * LENGTH;
  sequence.mean = mean_share(shares, row);
#if SEARCHING
  sequence.power = power + slot_index() * (EARLIER * POWER_PITCH);
  sequence.grades = grades + slot_index() * (EARLIER * POWER_PITCH);
  sequence.grade_scale = *grade_scale;
#else
  sequence.bins = bins;
#endif
  RUN_STAGES(sequence, member);
}
