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

// The next pass waits for this kernel, whose few work-groups spend their time waiting for memory.
#define LOADS_AT_ONCE 32

INLINE float column_sum_at(__global const float2* column_sums, int column) {
  const float sum = column_sums[min(column, ROW_LENGTH - 1)].x;
  return column < ROW_LENGTH ? sum : 0.0f;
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
  const float2 growth = root_of_unity((ulong)GROUP_SIZE * frequency % ROW_LENGTH, ROW_LENGTH);
  float4 terms = 0;
  for (int first = local_index(); first < ROW_LENGTH; first += LOADS_AT_ONCE * GROUP_SIZE) {
    float2 root = root_of_unity((ulong)first * frequency % ROW_LENGTH, ROW_LENGTH);
#pragma unroll
    for (int turn = 0; turn < LOADS_AT_ONCE; ++turn) {
      const int column = first + turn * GROUP_SIZE;
      const int samples = column < ROW_LENGTH ? length / ROW_LENGTH + (column < length % ROW_LENGTH) : 0;
      const float mean_sum = average * samples;
      const float value = column_sum_at(column_sums, column) - mean_sum;
      terms += (float4)(value * root, value * value + mean_sum * mean_sum, 0.0f);
      root = root.x * growth + root.y * (float2)(-growth.y, growth.x);
    }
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
  for (int first = me; first < ROW_LENGTH && group_index() != 1; first += LOADS_AT_ONCE * GROUP_SIZE) {
#pragma unroll
    for (int turn = 0; turn < LOADS_AT_ONCE; ++turn) sum += column_sum_at(column_sums, first + turn * GROUP_SIZE);
  }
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
