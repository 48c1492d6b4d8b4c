// The steps of whitening other than the transform and the median. The way back to a series is the forward
// transform too: that of a spectrum's real part less its imaginary part gives the series in the same form
// (the Hartley transform is its own inverse).

typedef struct {
  uint bin;
  float re;
  float im;
} ZappedBin;

INLINE float hartley_at(__global const float2* bins, int i) {
  return i < BINS ? bins[i].x - bins[i].y : bins[PADDED - i].x + bins[PADDED - i].y;
}

KERNEL pad(__global const float* series, __global float* padded) {
  const int i = (int)get_global_id(0);
  if (i < PADDED) padded[i] = i < SAMPLES ? series[i] : 0.0f;
}

KERNEL take_power(__global const float2* bins, __global float* power) {
  const int bin = (int)get_global_id(0);
  if (bin < BINS) power[bin] = bin == 0 ? 0.0f : bins[bin].x * bins[bin].x + bins[bin].y * bins[bin].y;
}

KERNEL zap(__global const ZappedBin* zapped, int count, __global float2* bins) {
  const int i = (int)get_global_id(0);
  if (i < count) bins[zapped[i].bin] = (float2)(zapped[i].re, zapped[i].im);
}

KERNEL unfold(__global const float2* bins, __global float* unfolded) {
  const int i = (int)get_global_id(0);
  const int bin = min(i, PADDED - i);
  if (i < PADDED) unfolded[i] = bin < FIRST_BIN || bin >= BINS - FIRST_BIN ? 0.0f : hartley_at(bins, i);
}

// The series is also divided by sqrt(PADDED), so that a power is just |X|^2.
KERNEL take_series(__global const float2* bins, __global float* series) {
  const int i = (int)get_global_id(0);
  if (i < SAMPLES) series[i] = hartley_at(bins, i) * (1.0f / PADDED);
}
