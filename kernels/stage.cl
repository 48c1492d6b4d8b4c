// One stage of a pass, by decimation in time. The host appends this file once for each stage, the last
// first, to the pass's own file, which supplies Sequence, load() or gather(), and store().
//
// Before the stage a sequence holds KEPT frequencies of RADIX * REMAINING interleaved subsequences; after it,
// KEPT * OUTPUTS frequencies of REMAINING. Butterfly b makes those of kept frequency b % KEPT in subsequence
// b / KEPT. A real first stage keeps only FIRST_OUTPUTS of its frequencies, as the rest mirror them.

#define BUTTERFLIES (KEPT * REMAINING)
#define TURNS ((BUTTERFLIES + THREADS - 1) / THREADS)
#define NEXT_KEPT (KEPT * OUTPUTS)
#define NEXT_REMAINING (REMAINING / NEXT_RADIX)
#define NEXT_BUTTERFLIES (NEXT_KEPT * NEXT_REMAINING)

// clang-format off
#define EACH_BUTTERFLY(count)                                                     \
  _Pragma("unroll") for (int turn = 0; turn < (count + THREADS - 1) / THREADS; ++turn) \
    for (int b = sequence.thread + turn * THREADS, once = 1; once; once = 0)      \
      if (THREADS * (turn + 1) <= count || b < count)

#define PUT(value)                                                                           \
  EACH_BUTTERFLY(BUTTERFLIES) {                                                              \
    __local Exchanged* const to = exchange + ELEMENT_STEP * (b % KEPT + PITCH * (b / KEPT)); \
    _Pragma("unroll") for (int q = 0, at = turn * RADIX; q < OUTPUTS; ++q, ++at)             \
      to[ELEMENT_STEP * KEPT * q] = value;                                                   \
  }                                                                                          \
  barrier(CLK_LOCAL_MEM_FENCE);

#define TAKE(assignment)                                                                                 \
  EACH_BUTTERFLY(NEXT_BUTTERFLIES) {                                                                     \
    __local const Exchanged* const from = exchange + ELEMENT_STEP * (b % NEXT_KEPT + PITCH * (b / NEXT_KEPT)); \
    _Pragma("unroll") for (int m = 0, at = turn * NEXT_RADIX; m < NEXT_RADIX; ++m, ++at) {               \
      const Exchanged value = from[ELEMENT_STEP * PITCH * NEXT_REMAINING * m];                           \
      assignment;                                                                                        \
    }                                                                                                    \
  }

// clang-format on

INLINE void STAGE(const Sequence sequence, __local Exchanged* exchange, float* re, float* im) {
#if IS_FIRST && GATHERS
  EACH_BUTTERFLY(BUTTERFLIES) gather(sequence, b, re + turn * RADIX);
#elif IS_FIRST
  EACH_BUTTERFLY(BUTTERFLIES) {
#pragma unroll
    for (int m = 0; m < RADIX; ++m) {
      const float2 value = load(sequence, b, REMAINING * m);
      re[turn * RADIX + m] = value.x;
      im[turn * RADIX + m] = value.y;
    }
  }
#endif

#if IS_FIRST && SUBTRACTS_MEAN
  // The test always passes. It keeps compilers from holding back half of the loads above until this one
  // has arrived, which would cost a quarter of the pass.
  const MeanShare mean = *sequence.mean;
  if (mean.long_columns >= 0) {
    EACH_BUTTERFLY(BUTTERFLIES) {
      const int long_after = mean.long_columns - sequence.column - COLUMN_STEP * b;
#pragma unroll
      for (int m = 0; m < RADIX; ++m) {
        const float2 share = COLUMN_STEP * REMAINING * m < long_after ? mean.in_long : mean.in_short;
        re[turn * RADIX + m] -= share.x;
        im[turn * RADIX + m] -= share.y;
      }
    }
  }
#endif

  EACH_BUTTERFLY(BUTTERFLIES) {
    const int frequency = b % KEPT % FIRST_OUTPUTS + FIRST_RADIX * (b % KEPT / FIRST_OUTPUTS);
    const float2 w = twiddle(sequence.frequency + EARLIER * frequency, EARLIER * (LENGTH / REMAINING), RADIX);
    BUTTERFLY(re + turn * RADIX, im + turn * RADIX, w.x, w.y);
#if IS_LAST
#pragma unroll
    for (int q = 0; q < OUTPUTS; ++q) {
      store(sequence, frequency, LENGTH / RADIX * q, (float2)(re[turn * RADIX + q], im[turn * RADIX + q]));
    }
#endif
  }

#if !IS_LAST
#if !IS_FIRST || (GATHERS && GATHERS_THROUGH_LOCAL)
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
#if SPLIT_EXCHANGE
  PUT(re[at])
  TAKE(re[at] = value)
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(im[at])
  TAKE(im[at] = value)
#else
  PUT((float2)(re[at], im[at]))
  TAKE(re[at] = value.x; im[at] = value.y)
#endif
  NEXT_STAGE(sequence, exchange, re, im);
#endif
}
