// Undoing an orbit by resampling, exactly as app/search/demodulation.cpp does.

typedef struct {
  float sample_time_s;
  float sample_rate_hz;
  float angular_rate;
  float phase_rad;
  float radius_lt_s;
  float start_delay;
  float cubic_weight;
  int length;
} Demodulation;

__constant float2 sine_table[TABLE_STEPS + 1] = {SINE_TABLE};

INLINE float table_sine(float angle, float cubic_weight) {
  const float turns = INVERSE_TWO_PI * angle;
  const float turn = turns - floor(turns);
  // Products with powers of two are exact, so fusing these changes nothing.
  const int node = (int)mad(turn, (float)TABLE_STEPS, 0.5f);
  const float d = TWO_PI * mad((float)node, -1.0f / TABLE_STEPS, turn);
  const float q = d * (0.5f * d);
  const float2 entry = sine_table[node];
  return entry.x + (d - d * q * cubic_weight) * entry.y - q * entry.x;
}

// The input sample that the demodulated sample i is taken from.
INLINE int source_index(const Demodulation orbit, int i) {
  const float index = (float)i;
  const float sine = table_sine(orbit.angular_rate * (index * orbit.sample_time_s) + orbit.phase_rad,
                                orbit.cubic_weight);
  const float delay = orbit.radius_lt_s * sine * orbit.sample_rate_hz - orbit.start_delay;
  // Adding a half in float32 could round; doubling cannot.
  const float position = fmin(fmax(index - delay, 0.0f), SAMPLES - 1.0f);
  const int nearest = ((int)(position + position) + 1) >> 1;
#if SAMPLES > FIRST_WIDE_SAMPLE
  const int wide = i - convert_int_rte(clamp(delay, -MAX_DELAY, MAX_DELAY));
  return clamp(i < FIRST_WIDE_SAMPLE ? nearest : wide, 0, SAMPLES - 1);
#else
  return nearest;
#endif
}
