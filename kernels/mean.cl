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

// A column's sum, straight from the series.
INLINE float4 column_terms(__global const float* series, const Demodulation orbit, int column) {
  float4 terms = 0;
  for (int i = column + ROW_LENGTH * local_index(); i < orbit.length; i += ROW_LENGTH * GROUP_SIZE) {
    const float sample = series[source_index(orbit, i)];
    terms += (float4)(sample, 0.0f, sample * sample, 0.0f);
  }
  return terms;
}

// Bin COLUMN_LENGTH * frequency of the whole transform, straight from the columns' sums.
INLINE float4 row_terms(__global const float2* column_sums, int length, float average, uint frequency) {
  uint step = (ulong)local_index() * frequency % ROW_LENGTH;
  const uint step_growth = (ulong)GROUP_SIZE * frequency % ROW_LENGTH;
  float4 terms = 0;
#pragma unroll 4
  for (int column = local_index(); column < ROW_LENGTH; column += GROUP_SIZE) {
    const float mean_sum = average * (length / ROW_LENGTH + (column < length % ROW_LENGTH));
    terms += fourier_term(column_sums[column].x - mean_sum, step, ROW_LENGTH);
    terms.z += mean_sum * mean_sum;
    step = (step + step_growth) % ROW_LENGTH;
  }
  return terms;
}

// Work-group 0 finds the mean. Beside it, 1 checks a column and 2 foretells a bin, for the receipt.
KERNEL mean(__global float2* restrict spectra, __global const Demodulation* restrict orbits,
            __global MeanShare* restrict shares, __global const float* restrict series, __global Receipt* receipts) {
  __local float sums[GROUP_SIZE];
  __local float4 check_sums[GROUP_SIZE];
  const int me = local_index();
  const Demodulation orbit = orbits[template_index()];
  const int length = orbit.length;
  __global const float2* const column_sums = spectrum_row(spectra, 0);
  float sum = 0;
#pragma unroll 16
  for (int column = me; column < ROW_LENGTH; column += GROUP_SIZE) sum += column_sums[column].x;
  const float average = group_sum(sum, sums) / max(length, 1);

  const int column = scattered(ROW_LENGTH);
  const uint frequency = scattered((HARMONIC_END - 1) / COLUMN_LENGTH + 1);
  float4 terms = 0;
  if (group_index() == 0) {
    for (int row = me; row < ROWS; row += GROUP_SIZE) {
      const MeanShare share = {average * dirichlet(row, length / ROW_LENGTH + 1),
                               average * dirichlet(row, length / ROW_LENGTH), length % ROW_LENGTH, 0};
      shares[slot_index() * ROWS + row] = share;
    }
  } else {
    terms = group_index() == 1 ? column_terms(series, orbit, column) : row_terms(column_sums, length, average, frequency);
  }
  terms = group_sums(terms, check_sums);

  __global Receipt* const receipt = receipts + template_index();
  if (me == 0 && group_index() == 1) {
    open_receipt(receipt, orbit.angular_rate, orbit.start_delay, series[source_index(orbit, length / 2)]);
    const SpotCheck check = {terms.x, column_sums[column].x, sqrt(terms.z)};
    receipt->column_sum = check;
  }
  if (me == 0 && group_index() == 2) expect_amplitude(receipt, COLUMN_LENGTH * frequency, terms);
}
