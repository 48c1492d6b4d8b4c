// Puts the grades in the order of their bins, and pools them: cell c is the highest grade of the POOL_WINDOW
// bins from POOL_STEP * c on. A work-group turns a block of POOL_COLUMNS columns and POOL_CELLS cells.

#define COLUMN_CELLS (POWER_ROWS / POOL_STEP)
#define BLOCKS_DOWN ((COLUMN_CELLS + POOL_CELLS - 1) / POOL_CELLS)
#define WORDS_ACROSS (POOL_COLUMNS / 4)
#define WORDS_DOWN (POOL_CELLS / 4)
#define ROWS_READ (3 * POOL_STEP + POOL_WINDOW)

// Four neighbouring columns, `down` rows below `top`. A window that runs off the last row goes on at the top of
// the next column.
INLINE uchar4 grades_at(__global const uchar4* top, int top_row, int down) {
  const bool wraps = (POWER_ROWS % (4 * POOL_STEP) != 0 || down >= 4 * POOL_STEP) && top_row + down >= POWER_ROWS;
  __global const uchar4* const at = top + (wraps ? down - POWER_ROWS : down) * (POWER_PITCH / 4);
  const uchar4 four = at[0];
  return wraps ? (uchar4)(four.yzw, at[1].x) : four;
}

KERNEL pool(__global const uchar* restrict all_grades, __global uchar* restrict all_cells) {
  __local uchar4 block[POOL_COLUMNS][WORDS_DOWN + 1];
  __global const uchar* const grades = all_grades + slot_index() * (POWER_ROWS * POWER_PITCH);
  __global uchar* const cells = all_cells + slot_index() * CELL_PITCH;
  const int first_cell = group_index() % BLOCKS_DOWN * POOL_CELLS;
  const int first_column = group_index() / BLOCKS_DOWN * POOL_COLUMNS;

#pragma unroll
  for (int turn = 0; turn < WORDS_ACROSS * WORDS_DOWN; turn += GROUP_SIZE) {
    const int across = (turn + local_index()) % WORDS_ACROSS * 4;
    const int down = (turn + local_index()) / WORDS_ACROSS;
    const int first_row = (first_cell + 4 * down) * POOL_STEP;
    if (first_row >= POWER_ROWS || first_column + across >= POWER_COLUMNS) continue;
    __global const uchar4* const top = (__global const uchar4*)(grades + first_row * POWER_PITCH + first_column + across);
    uchar4 read[ROWS_READ];
#pragma unroll
    for (int row = 0; row < ROWS_READ; ++row) read[row] = grades_at(top, first_row, row);
    uchar4 highest[4];
#pragma unroll
    for (int cell = 0; cell < 4; ++cell) {
      highest[cell] = read[cell * POOL_STEP];
#pragma unroll
      for (int row = 1; row < POOL_WINDOW; ++row) highest[cell] = max(highest[cell], read[cell * POOL_STEP + row]);
    }
    block[across + 0][down] = (uchar4)(highest[0].x, highest[1].x, highest[2].x, highest[3].x);
    block[across + 1][down] = (uchar4)(highest[0].y, highest[1].y, highest[2].y, highest[3].y);
    block[across + 2][down] = (uchar4)(highest[0].z, highest[1].z, highest[2].z, highest[3].z);
    block[across + 3][down] = (uchar4)(highest[0].w, highest[1].w, highest[2].w, highest[3].w);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#if COLUMN_CELLS % 4 == 0
  typedef uchar4 Piece;
#else
  typedef uchar Piece;
#endif
  const int piece_cells = sizeof(Piece);
#pragma unroll
  for (int turn = 0; turn < POOL_COLUMNS * POOL_CELLS / piece_cells; turn += GROUP_SIZE) {
    const int piece = (turn + local_index()) % (POOL_CELLS / piece_cells);
    const int across = (turn + local_index()) / (POOL_CELLS / piece_cells);
    if (first_cell + piece * piece_cells < COLUMN_CELLS && first_column + across < POWER_COLUMNS) {
      ((__global Piece*)(cells + (first_column + across) * COLUMN_CELLS + first_cell))[piece] =
          ((__local const Piece*)block[across])[piece];
    }
  }
}
