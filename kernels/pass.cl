// What the passes of the transform share. A pass transforms sequences of LENGTH points, TILE of them in a
// work-group and each with THREADS work-items. EARLIER is the product of the earlier passes' lengths.

// Real and imaginary parts cross local memory in turn if there is no room for both.
#if SPLIT_EXCHANGE
typedef float Exchanged;
#else
typedef float2 Exchanged;
#endif

// exp(-2 pi i step / steps), for step < steps / radix. Native sines are too coarse on some devices, and so
// small an angle needs no more than a short Taylor series.
INLINE float2 twiddle(int step, int steps, int radix) {
  if (radix < 6) return (float2)(cospi(step * (2.0f / steps)), -sinpi(step * (2.0f / steps)));
  const float x = step * (-2 * M_PI_F / steps);
  const float y = x * x;
  float cosine = radix < 16 ? mad(y, mad(y, -1.0f / 3628800, 1.0f / 40320), -1.0f / 720) : -1.0f / 720;
  float sine = radix < 16 ? mad(y, 1.0f / 362880, -1.0f / 5040) : -1.0f / 5040;
  cosine = mad(y, mad(y, mad(y, cosine, 1.0f / 24), -0.5f), 1.0f);
  sine = mad(x * y, mad(y, mad(y, sine, 1.0f / 120), -1.0f / 6), x);
  return (float2)(cosine, sine);
}

// Whether first + offset < limit, for a frequency `first` of the last stage's first output and a constant
// offset. For most offsets that is known when compiling.
INLINE bool is_below(int first, int offset, int limit) {
  return offset < limit && (offset + LENGTH / LAST_RADIX <= limit || first + offset < limit);
}

#define GATHERS (SEARCHING && EARLIER == 1)

// The mean is known only after the first pass, so the second takes it out.
#define SUBTRACTS_MEAN (SEARCHING && EARLIER == COLUMN_LENGTH)
#define COLUMN_STEP (ROW_LENGTH / LENGTH)  // Between the points of the second pass's sequences.

INLINE __global const MeanShare* mean_share(__global const MeanShare* shares, int row) {
  return shares + slot_index() * ROWS + row;
}

#define RUN_STAGES(sequence, member) \
  float re[REGISTERS];               \
  float im[REGISTERS];               \
  stage_0(sequence, exchange + SEQUENCE_STEP * (member), re, im)
