#include "app/opencl/audit/whitening_audit.hpp"

#include <algorithm>
#include <numbers>

#include "app/opencl/audit/fourier_sum.hpp"
#include "app/search/running_median.hpp"

namespace pulsegrid::opencl {

WhiteningAudit::WhiteningAudit(const Observation& observation, cl::CommandQueue queue, cl::Buffer spectrum)
    : observation_(observation), queue_(std::move(queue)), spectrum_(std::move(spectrum)) {}

void WhiteningAudit::read_raw_bins() {
  // The strongest of a few bins shows an error best.
  const Shape& shape = observation_.shape;
  const std::uint32_t kept = shape.bins() - 2 * shape.half_window();
  const std::uint32_t choices = std::min(64U, kept);
  const std::uint32_t first = (kept - choices) / 7 * 3;
  std::vector<Bin> bins(shape.window + choices - 1);
  queue_.enqueueReadBuffer(spectrum_, CL_TRUE, first * sizeof(Bin), bins.size() * sizeof(Bin), bins.data());

  std::vector<float> power(bins.size());
  std::ranges::transform(bins, power.begin(),
                         [](Bin x) { return x.real() * x.real() + x.imag() * x.imag(); });
  if (first == 0) power[0] = 0;
  if (!std::ranges::all_of(power, [](float each) { return std::isfinite(each); })) {
    throw wrong_answer("the spectrum of the series is not finite");
  }
  const auto centres = std::span(power).subspan(shape.half_window(), choices);
  const auto chosen = static_cast<std::uint32_t>(std::ranges::max_element(centres) - centres.begin());
  running_median(std::span(power).subspan(chosen, shape.window), shape.window, {&median_, 1});
  raw_ = bins[chosen + shape.half_window()];
  bin_ = first + chosen + shape.half_window();
}

void WhiteningAudit::check_transform() const {
  const auto expected = fourier_sum(observation_.samples, bin_, observation_.shape.padded);
  // Samples are below 2. Rounding errors add up like noise, but those of a strong line or offset in step.
  const double samples = observation_.shape.samples;
  const double slack = 2e-4 * std::abs(expected) + 1e-5 * std::sqrt(samples) + 1e-7 * samples;
  require_close("an amplitude of the series' spectrum", std::abs(raw_), std::abs(expected), slack);
}

void WhiteningAudit::check_flattened() const {
  const auto& zapped = observation_.zapped;
  if (!zapped.empty()) check_bin("a zapped bin", zapped[0].bin, {zapped[0].real, zapped[0].imaginary});
  if (std::ranges::binary_search(zapped, bin_, {}, &ZappedBin::bin)) return;
  check_bin("a whitened bin", bin_, raw_ * std::sqrt(std::numbers::ln2_v<float> / median_));
}

void WhiteningAudit::check_bin(std::string_view what, std::uint32_t bin, Bin expected) const {
  Bin found;
  queue_.enqueueReadBuffer(spectrum_, CL_TRUE, bin * sizeof(Bin), sizeof found, &found);
  require_close(what, {.expected = std::abs(expected), .found = std::abs(found)});
}

void WhiteningAudit::check_series(const cl::Buffer& inverse_shares, std::span<const float> series) const {
  std::array<std::array<float, 4>, inverse_groups> shares{};
  queue_.enqueueReadBuffer(inverse_shares, CL_TRUE, 0, sizeof shares, shares.data());
  std::array<float, 4> sums{};
  for (const auto& share : shares) std::ranges::transform(sums, share, sums.begin(), std::plus{});
  for (std::size_t i = 0; i < 3; ++i) {
    require_close(
        "a sample of the whitened series",
        {.expected = sums[i], .found = series[(i + 1) * sample_place()], .size = std::sqrt(sums[3])});
  }
}

}  // namespace pulsegrid::opencl
