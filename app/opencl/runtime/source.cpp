#include "app/opencl/runtime/source.hpp"

#include "app/opencl/hit_list.hpp"
#include "app/search/demodulation.hpp"
#include "embedded/demodulation_cl.hpp"
#include "embedded/harmonics_cl.hpp"
#include "embedded/prelude_cl.hpp"
#include "embedded/receipt_cl.hpp"

namespace pulsegrid::opencl {

Source::Source(int group_size) : group_size_(group_size) {
  define("GROUP_SIZE", group_size);
  add(embedded::prelude_cl);
}

Source& Source::add(std::string_view text) {
  text_.append(text).push_back('\n');
  return *this;
}

Source& Source::add_demodulation(const Shape& shape) {
  std::string table;
  for (int node = 0; node <= table_steps; ++node) {
    table += fmt::format("(float2)({:a}f, {:a}f), ", sine_table().sine[node], sine_table().cosine[node]);
  }
  return define("SAMPLES", shape.samples)
      .define("SINE_TABLE", table)
      .define("TABLE_STEPS", table_steps)
      .define("TWO_PI", table_two_pi)
      .define("INVERSE_TWO_PI", 1 / table_two_pi)
      .define("FIRST_WIDE_SAMPLE", first_wide_sample)
      .define("MAX_DELAY", max_delay_samples)
      .add(embedded::demodulation_cl);
}

Source& Source::add_harmonics(const Shape& shape, int rows, int pitch) {
  return define("FIRST_BIN", shape.half_window())
      .define("FUNDAMENTAL_END", shape.fundamental_end)
      .define("HARMONIC_END", shape.harmonic_end)
      .define("POWER_ROWS", rows)
      .define("POWER_PITCH", pitch)
      .define("HIT_CAPACITY", hit_capacity)
      .add(embedded::receipt_cl)
      .add(embedded::harmonics_cl);
}

}  // namespace pulsegrid::opencl
