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
#endif
} Sequence;

INLINE float2 load(const Sequence sequence, int first, int offset) {
  const int i = sequence.column + ROW_LENGTH * first + ROW_LENGTH * offset;
#if SEARCHING
  const float sample = sequence.series[source_index(sequence.orbit, i)];
  return (float2)(i < sequence.orbit.length ? sample : 0.0f, 0.0f);
#else
  return (float2)(sequence.series[min(i, PADDED - 1)], 0.0f);
#endif
}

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
  const int member = local_index() % TILE;
  Sequence sequence;
  sequence.thread = local_index() / TILE;
  sequence.frequency = 0;
  sequence.column = group_index() * TILE + member;
  sequence.series = series;
  sequence.spectrum = spectrum_row(spectra, 0) + sequence.column;
#if SEARCHING
  sequence.orbit = orbits[template_index()];
#endif
  RUN_STAGES(sequence, member);
}
