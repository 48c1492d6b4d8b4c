// The first pass. The padded series is a matrix with rows of ROW_LENGTH samples, and this transforms its
// columns. When searching it demodulates the samples as it gathers them, and never touches the padding.

typedef struct {
  int thread;
  int frequency;
  int column;
  __global const float* series;
  __global float2* spectrum;
#if SEARCHING
  Demodulation orbit;
  __local float* sources;
#endif
} Sequence;

#if SEARCHING
#define INPUT_STEP (PADDED / FIRST_RADIX)
#define GATHERS_THROUGH_LOCAL (LIVE_INPUTS > 24)
#define SOURCES_HELD (EXCHANGE_SIZE * (int)(sizeof(Exchanged) / sizeof(float)) / GROUP_SIZE)

INLINE float sample_at(const Sequence sequence, int first, int m, int source) {
  const float sample = sequence.series[source];
  return INPUT_STEP * m < sequence.orbit.length - first ? sample : 0.0f;
}

// The inputs of a first butterfly. Demodulating many of them in straight code would take more registers than
// the transform, so then a loop leaves their sources in local memory, which is not yet in use.
INLINE void gather(const Sequence sequence, int butterfly, float* samples) {
  const int first = sequence.column + ROW_LENGTH * butterfly;
#if !GATHERS_THROUGH_LOCAL
#pragma unroll
  for (int m = 0; m < LIVE_INPUTS; ++m) {
    samples[m] = sample_at(sequence, first, m, source_index(sequence.orbit, first + INPUT_STEP * m));
  }
#else
#pragma unroll
  for (int done = 0; done < LIVE_INPUTS; done += SOURCES_HELD) {
#pragma unroll 4
    for (int m = done; m < LIVE_INPUTS && m < done + SOURCES_HELD; ++m) {
      sequence.sources[GROUP_SIZE * (m - done)] = as_float(source_index(sequence.orbit, first + INPUT_STEP * m));
    }
#pragma unroll
    for (int held = 0; held < SOURCES_HELD; ++held) {
      const int m = done + held;
      if (m < LIVE_INPUTS) samples[m] = sample_at(sequence, first, m, as_int(sequence.sources[GROUP_SIZE * held]));
    }
  }
#endif
}
#else
INLINE float2 load(const Sequence sequence, int first, int offset) {
  return (float2)(sequence.series[min(sequence.column + ROW_LENGTH * (first + offset), PADDED - 1)], 0.0f);
}
#endif

// Columns past the last fall in the spare end of each row.
INLINE void store(const Sequence sequence, int first, int offset, float2 value) {
  const bool mirror_is_kept = 2 * (first % FIRST_RADIX) % FIRST_RADIX == 0;
  if (is_below(first, offset, ROWS)) {
    (sequence.spectrum + first * ROW_PITCH)[offset * ROW_PITCH] = value;
  } else if (!mirror_is_kept) {
    (sequence.spectrum - first * ROW_PITCH)[(LENGTH - offset) * ROW_PITCH] = (float2)(value.x, -value.y);
  }
}

INLINE void stage_0(const Sequence sequence, __local Exchanged* exchange, float* re, float* im);

KERNEL columns(__global const float* restrict series, __global float2* restrict spectra
#if SEARCHING
               , __global const Demodulation* restrict orbits
#endif
) {
  __local Exchanged exchange[EXCHANGE_SIZE];
  const int member = local_index() % TILE;
  Sequence sequence;
  sequence.thread = local_index() / TILE;
  sequence.frequency = 0;
  sequence.column = group_index() * TILE + member;
  sequence.series = series;
  sequence.spectrum = spectrum_row(spectra, 0) + sequence.column;
#if SEARCHING
  sequence.orbit = orbits[template_index()];
  sequence.sources = (__local float*)exchange + local_index();
#endif
  RUN_STAGES(sequence, member);
}
