// The simple kernels around clFFT's transform. They take one template at a time.

// A work-group demodulates GROUP_SIZE * PLAIN_TURNS samples, and adds them up.
KERNEL resample(__global const float* series, __global const Demodulation* orbits, __global float* padded,
                __global float* partial_sums) {
  __local float sums[GROUP_SIZE];
  const Demodulation orbit = orbits[template_index()];
  float sum = 0;
  for (int turn = 0; turn < PLAIN_TURNS; ++turn) {
    const int i = (group_index() * PLAIN_TURNS + turn) * GROUP_SIZE + local_index();
    if (i < orbit.length) sum += padded[i] = series[source_index(orbit, i)];
  }
  sum = group_sum(sum, sums);
  if (local_index() == 0) partial_sums[group_index()] = sum;
}

KERNEL find_mean(__global const float* partial_sums, __global const Demodulation* orbits, __global float* mean) {
  __local float sums[GROUP_SIZE];
  float sum = 0;
  for (int i = local_index(); i < PARTIAL_SUMS; i += GROUP_SIZE) sum += partial_sums[i];
  sum = group_sum(sum, sums);
  if (local_index() == 0) *mean = sum / max(orbits[template_index()].length, 1);
}

KERNEL pad(__global const float* mean, __global const Demodulation* orbits, __global float* padded) {
  const int i = (int)get_global_id(0);
  if (i < PADDED) padded[i] = i < orbits[template_index()].length ? padded[i] - *mean : 0.0f;
}

KERNEL take_power(__global const float2* bins, __global float* power) {
  const int bin = (int)get_global_id(0);
  if (bin <= HARMONIC_END) power[bin] = bin == 0 ? 0.0f : dot(bins[bin], bins[bin]);
}

KERNEL sum_harmonics(__global const float* power, __global HitList* list) {
  sum_exactly(power, (uint)get_global_id(0), list);
}
