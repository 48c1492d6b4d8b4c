#include "server-stub/views/page/plots.hpp"

#include <fmt/core.h>

#include "common/plot/plot.hpp"

namespace pulsegrid::server::views {

const char* kind_of(const Candidate& candidate) {
  if (!candidate.is_significant) return "weak";
  return candidate.flags.empty() ? "significant" : "flagged";
}

std::string plot_candidates(std::span<const BatchCandidate> candidates) {
  constexpr std::size_t numbered = 3;
  std::vector<double> frequencies;
  std::vector<double> sigmas{0, 2 * significant_sigmas};
  for (const auto& candidate : candidates) {
    frequencies.push_back(candidate.found.frequency_hz);
    sigmas.push_back(candidate.found.significance);
  }
  plot::Plot figure("The candidates' significance against their spin frequency",
                    plot::axis_around("Spin frequency (Hz)", frequencies, plot::Scale::logarithmic),
                    plot::axis_around("Significance (sigma)", sigmas));
  for (std::size_t i = candidates.size(); i-- > 0;) {
    const Candidate& found = candidates[i].found;
    const plot::Point point{found.frequency_hz, found.significance};
    figure.dot(point, kind_of(found),
               fmt::format("{:.4f} Hz, {:.1f} sigma, DM {:.1f}", point.x, point.y, found.dispersion_measure));
    if (i < numbered && found.is_significant) figure.label(point, fmt::format("#{}", i + 1));
  }
  return figure.svg();
}

std::string plot_throughput(const Throughput& throughput) {
  const std::size_t spans = throughput.valid.size();
  std::vector<double> heights{0, 4};  // Any lower, and the ticks would count parts of tasks.
  for (std::size_t i = 0; i < spans; ++i) heights.push_back(throughput.valid[i] + throughput.failed[i]);
  const bool by_hour = throughput.span_s == hour_s;
  plot::Plot figure("Valid and failed tasks over time",
                    {by_hour ? "Hours from now" : "Minutes from now", -static_cast<double>(spans), 0},
                    plot::axis_around(by_hour ? "Tasks an hour" : "Tasks a minute", heights));
  for (std::size_t i = 0; i < spans; ++i) {
    constexpr double width = 0.8;
    const double middle = 0.5 - static_cast<double>(spans - i);
    const double valid = throughput.valid[i];
    const double failed = throughput.failed[i];
    const auto note = fmt::format("{} valid, {} failed", valid, failed);
    if (failed > 0) figure.bar({middle, valid + failed}, width, "failed", note);
    figure.bar({middle, valid}, width, "valid", note);
  }
  return figure.svg();
}

}  // namespace pulsegrid::server::views
