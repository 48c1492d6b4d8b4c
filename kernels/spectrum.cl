// The spectrum between the passes has a row of ROW_PITCH points for each frequency of the first pass up to
// its middle. The series is real, so the other rows would mirror these.
#define ROW_LENGTH (PADDED / COLUMN_LENGTH)
#define ROWS (COLUMN_LENGTH / 2 + 1)

INLINE __global float2* spectrum_row(__global float2* spectra, int row) {
  return spectra + slot_index() * (ROWS * ROW_PITCH) + row * ROW_PITCH;
}

// What subtracting the mean from the samples does to a row: columns before `long_columns` have one sample
// more than the others. See mean.cl.
typedef struct {
  float2 in_long;
  float2 in_short;
  int long_columns;
  int unused;
} MeanShare;
