#include "app/opencl/audit/receipts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pulsegrid::opencl {
namespace {

/// A hundred times what rounding does, and still less than would set two results apart.
constexpr double rounding_share = 2e-4;

float middle_sample(const Demodulation& orbit, std::span<const float> series) {
  const double nearest = std::floor(source_position(orbit, orbit.length / 2) + 0.5);
  return series[static_cast<std::size_t>(std::clamp(nearest, 0.0, static_cast<double>(series.size() - 1)))];
}

}  // namespace

Error wrong_answer(std::string_view what) {
  return {ExitCode::device_failed, "the device gave a wrong answer: {}", what};
}

void require_close(std::string_view what, double found, double expected, double slack) {
  if (std::abs(found - expected) <= slack && std::isfinite(slack)) return;
  throw wrong_answer(fmt::format("{} is {:.6g} and should be {:.6g}, off by {:.3g}%", what, found, expected,
                                 100 * std::abs((found - expected) / (expected != 0 ? expected : found))));
}

void require_close(std::string_view what, const SpotCheck& check) {
  require_close(what, check.found, check.expected, rounding_share * std::hypot(check.size, check.expected));
}

void check_receipt(const Receipt& receipt, const Demodulation& orbit, std::span<const float> series,
                   std::size_t groups) {
  require_close("the count of a template's finished work-groups", receipt.groups_done,
                static_cast<double>(groups), 0);
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  if (receipt.orbit_print != bits(orbit.angular_rate) + bits(orbit.start_delay)) {
    throw wrong_answer("it searched another orbit than it was given");
  }
  require_close("a demodulated sample", receipt.middle_sample, middle_sample(orbit, series), 0);
  require_close("a sum from the transform's first pass", receipt.column_sum);
  require_close("a bin's amplitude", receipt.amplitude);
  if (receipt.wrong_cells != 0) {
    throw wrong_answer(fmt::format("{} grades do not match their powers", receipt.wrong_cells));
  }
}

}  // namespace pulsegrid::opencl
