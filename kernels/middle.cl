// The middle pass, for lengths too great for two. Each row of the first pass is itself a matrix with lines of
// LINE_LENGTH points, and this transforms its columns in place.

#define LINE_LENGTH (ROW_LENGTH / LENGTH)
#define TILES_IN_ROW ((LINE_LENGTH + TILE - 1) / TILE)

typedef struct {
  int thread;
  int frequency;
  int column;
  __global float2* points;
  __global const MeanShare* mean;
} Sequence;

INLINE bool exists(const Sequence sequence) { return LINE_LENGTH % TILE == 0 || sequence.column < LINE_LENGTH; }

INLINE float2 load(const Sequence sequence, int first, int offset) {
  return exists(sequence) ? (sequence.points + LINE_LENGTH * first)[LINE_LENGTH * offset] : (float2)(0);
}

INLINE void store(const Sequence sequence, int first, int offset, float2 value) {
  if (exists(sequence)) (sequence.points + LINE_LENGTH * first)[LINE_LENGTH * offset] = value;
}

INLINE void stage_0(const Sequence sequence, __local Exchanged* exchange, float* re, float* im);

KERNEL middle(__global float2* spectra, __global const MeanShare* restrict shares) {
  __local Exchanged exchange[EXCHANGE_SIZE];
  const int member = local_index() % TILE;
  const int row = group_index() / TILES_IN_ROW;
  const int column = group_index() % TILES_IN_ROW * TILE + member;
  const Sequence sequence = {local_index() / TILE, row, column, spectrum_row(spectra, row) + column,
                             mean_share(shares, row)};
  RUN_STAGES(sequence, member);
}
