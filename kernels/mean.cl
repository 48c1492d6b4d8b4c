// Row 0 of the first pass holds the sums of the columns. This adds them up, in a fixed order, and works out
// each row's transform of a column that holds the mean wherever the series has samples.

// The sum of exp(-2 pi i row j / COLUMN_LENGTH) over j < count.
INLINE float2 dirichlet(int row, int count) {
  if (row == 0) return (float2)((float)count, 0.0f);
  const float step = 1.0f / COLUMN_LENGTH;
  const int end = row * count % (2 * COLUMN_LENGTH);
  const float size = sinpi(end * step) / sinpi(row * step);
  return size * (float2)(cospi((row - end) * step), sinpi((row - end) * step));
}

KERNEL mean(__global float2* restrict spectra, __global const Demodulation* restrict orbits,
            __global MeanShare* restrict shares) {
  __local float sums[GROUP_SIZE];
  const int me = local_index();
  __global const float2* const column_sums = spectrum_row(spectra, 0);
  float sum = 0;
#pragma unroll 16
  for (int column = me; column < ROW_LENGTH; column += GROUP_SIZE) sum += column_sums[column].x;

  const int length = orbits[template_index()].length;
  const float average = group_sum(sum, sums) / max(length, 1);
  for (int row = me; row < ROWS; row += GROUP_SIZE) {
    const MeanShare share = {average * dirichlet(row, length / ROW_LENGTH + 1),
                             average * dirichlet(row, length / ROW_LENGTH), length % ROW_LENGTH, 0};
    shares[slot_index() * ROWS + row] = share;
  }
}
