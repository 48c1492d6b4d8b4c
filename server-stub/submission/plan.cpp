#include "server-stub/submission/plan.hpp"

#include <bit>
#include <cmath>

#include "common/error.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::uint64_t max_bundle_bytes = 256 << 20;
/// A series' work units are queued in one transaction, and each slice is a file.
constexpr double max_slices = 8192;

std::size_t count_slices(double operations, double target_operations, std::size_t templates) {
  auto slices =
      static_cast<std::size_t>(std::clamp(std::round(operations / target_operations), 1.0, max_slices));
  slices = std::max(slices, (templates + max_slice_templates - 1) / max_slice_templates);
  // Each count stores the bank once more, so series of similar lengths share one: it has three binary digits.
  const std::size_t step = std::max<std::size_t>(1, std::bit_floor(slices) / 4);
  return std::min((slices + step - 1) / step * step, templates);
}

}  // namespace

double operations_per_template(const CheckedSeries& series) {
  return series.facts.needs.operations / static_cast<double>(series.facts.needs.templates);
}

std::vector<SeriesBundle> plan_bundles(std::span<const CheckedSeries* const> series, std::size_t templates,
                                       const TaskSize& size) {
  const double target_operations = size.minutes * 60 * size.host_gflops * 1e9;
  std::vector<SeriesBundle> bundles;
  std::size_t work_units = 0;
  double bundled_operations = 0;
  std::uint64_t bundled_bytes = 0;
  for (const auto* next : series) {
    const double operations = operations_per_template(*next) * static_cast<double>(templates);
    const auto slices = count_slices(operations, target_operations, templates);
    bundled_operations += operations;
    bundled_bytes += next->file.bytes;
    if (bundles.empty() || slices > 1 || bundles.back().slices > 1 ||
        std::ssize(bundles.back().series) >= size.max_series || bundled_operations > target_operations ||
        bundled_bytes > max_bundle_bytes) {
      bundles.push_back({.slices = slices});
      work_units += slices;
      bundled_operations = operations;
      bundled_bytes = next->file.bytes;
    }
    bundles.back().series.push_back(next);
  }
  if (work_units > max_submitted_work_units) {
    throw Error(ExitCode::bad_input,
                "this would make {} work units, and the limit is {}; raise --task-minutes", work_units,
                max_submitted_work_units);
  }
  return bundles;
}

std::span<const Orbit> slice_of(std::span<const Orbit> bank, std::size_t slice, std::size_t slices) {
  const auto first = bank.size() * slice / slices;
  return bank.subspan(first, bank.size() * (slice + 1) / slices - first);
}

}  // namespace pulsegrid::server
