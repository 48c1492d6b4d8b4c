// The simple kernels around clFFT's transform. They take one template at a time.

// A work-group demodulates GROUP_SIZE * PLAIN_TURNS samples, and adds them up.
KERNEL resample(__global const float* series, __global const Demodulation* orbits, __global float* padded,
                __global float* partial_sums) {
  __local float sums[GROUP_SIZE];
  const Demodulation orbit = orbits[template_index()];
  float sum = 0;
  for (int turn = 0; turn < PLAIN_TURNS; ++turn) {
    const int i = (group_index() * PLAIN_TURNS + turn) * GROUP_SIZE + local_index();
    if (i <= orbit.length) padded[i] = series[source_index(orbit, i)];
    if (i < orbit.length) sum += padded[i];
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

// Each work-group also leaves its terms of the bin that the receipt checks.
KERNEL pad(__global const float* mean, __global const Demodulation* orbits, __global float* padded,
           __global float4* partial_terms, __global Receipt* receipts) {
  __local float4 sums[GROUP_SIZE];
  const Demodulation orbit = orbits[template_index()];
  const int i = (int)get_global_id(0);
  if (i == orbit.length / 2) {
    const SpotCheck none = {0, 0, 0};
    open_receipt(receipts + template_index(), orbit.angular_rate, orbit.start_delay, padded[i]);
    receipts[template_index()].column_sum = none;
  }
  const float value = i < orbit.length ? padded[i] - *mean : 0.0f;
  if (i < PADDED) padded[i] = value;
  const float4 terms = group_sums(fourier_term(value, (ulong)i * scattered(HARMONIC_END) % PADDED, PADDED), sums);
  if (local_index() == 0) partial_terms[group_index()] = terms;
}

KERNEL take_power(__global const float2* bins, __global float* power, __global const float4* partial_terms,
                  __global Receipt* receipts) {
  __local float4 sums[GROUP_SIZE];
  const int bin = (int)get_global_id(0);
  if (bin <= HARMONIC_END) power[bin] = bin == 0 ? 0.0f : dot(bins[bin], bins[bin]);

  float4 terms = 0;
  const int parts = group_index() == 0 ? (PADDED + GROUP_SIZE - 1) / GROUP_SIZE : 0;
  for (int part = local_index(); part < parts; part += GROUP_SIZE) terms += partial_terms[part];
  terms = group_sums(terms, sums);
  if (scattered(HARMONIC_END) == 0) terms.xy = 0;
  if (bin == 0) expect_amplitude(receipts + template_index(), scattered(HARMONIC_END), terms);
}

KERNEL sum_harmonics(__global const float* power, __global HitList* list, __global Receipt* receipts) {
  if (local_index() == 0) sign_receipt(receipts + template_index(), power);
  sum_exactly(power, (uint)get_global_id(0), list);
}
