#include "app/tool/report/timing.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "common/shell_word.hpp"

namespace pulsegrid {
namespace {

constexpr double seconds_per_day = 86'400;

double angular_rate(const Orbit& orbit) { return 2 * std::numbers::pi / orbit.period_s; }

/// A template advances pulses where timing software delays them, hence the half turn. The second term is the
/// first sample's own delay.
long double ascending_node_mjd(const Portrait& portrait) {
  const Orbit& orbit = portrait.refined.ephemeris.orbit;
  const double after_start_s = (std::numbers::pi - orbit.phase_rad) / angular_rate(orbit) +
                               orbit.radius_lt_s * std::sin(orbit.phase_rad);
  return portrait.header.start_mjd + after_start_s / seconds_per_day;
}

/// From SIGPROC's packed digits: -84743.7 is -08:47:43.700.
std::string sexagesimal(double packed) {
  const double digits = std::abs(packed);
  return fmt::format("{}{:02.0f}:{:02.0f}:{:06.3f}", packed < 0 ? "-" : "", std::floor(digits / 1e4),
                     std::fmod(std::floor(digits / 100), 100), std::min(std::fmod(digits, 100), 59.999));
}

std::string pulsar_name(const SeriesHeader& header) {
  if (!header.has_position) return "J0000+0000";
  return fmt::format("J{:04.0f}{}{:04.0f}", std::floor(header.right_ascension / 100),
                     header.declination < 0 ? '-' : '+', std::floor(std::abs(header.declination) / 100));
}

}  // namespace

std::string par_file(const Portrait& portrait) {
  const SeriesHeader& header = portrait.header;
  const auto& [frequency_hz, orbit] = portrait.refined.ephemeris;
  std::string text;
  const auto add = [&](std::string_view name, std::string_view value) {
    text += fmt::format("{:<9}{}\n", name, value);
  };
  if (!header.barycentric)
    text += "# The series was not barycentred: these values are the telescope's, not the barycentre's.\n";
  if (!header.has_position) text += "# The series gives no position.\n";
  if (!header.has_dispersion_measure) text += "# The series gives no DM.\n";
  add("PSRJ", pulsar_name(header));
  add("RAJ", sexagesimal(header.has_position ? header.right_ascension : 0));
  add("DECJ", sexagesimal(header.has_position ? header.declination : 0));
  add("F0", fmt::format("{:.12f}", frequency_hz));
  add("PEPOCH", fmt::format("{:.13f}", header.start_mjd));
  add("DM", fmt::format("{:.4f}", header.dispersion_measure));
  if (orbit.radius_lt_s > 0) {
    add("BINARY", "ELL1");
    add("PB", fmt::format("{:.15f}", orbit.period_s / seconds_per_day));
    add("A1", fmt::format("{:.9f}", orbit.radius_lt_s));
    add("TASC", fmt::format("{:.13f}", ascending_node_mjd(portrait)));
    add("EPS1", "0");
    add("EPS2", "0");
  }
  add("UNITS", "TDB");
  return text;
}

FoldCommand prepfold_command(const Portrait& portrait) {
  const auto& [frequency_hz, orbit] = portrait.refined.ephemeris;
  FoldCommand fold{
      fmt::format("prepfold -f {:.12f} -dm {:.4f}", frequency_hz, portrait.header.dispersion_measure)};
  if (orbit.radius_lt_s > 0) {
    fold.command += fmt::format(" -bin -pb {:.6f} -x {:.9f} -To {:.12f} -e 0 -w 0", orbit.period_s,
                                orbit.radius_lt_s, ascending_node_mjd(portrait));
  }
  const bool is_readable = portrait.is_from_filterbank || portrait.found.file.ends_with(".dat");
  if (!portrait.header.barycentric && !portrait.found.file.ends_with(".dat")) fold.command += " -topo";
  fold.command += " " + (is_readable ? shell_word(portrait.found.file) : "DATA");
  if (!is_readable) fold.caveat = "For DATA, give the filterbank or .dat that this series came from. ";
  const double error_turns = frequency_hz * orbit.radius_lt_s * orbit.radius_lt_s * angular_rate(orbit) / 2;
  if (error_turns > 0.05) {
    fold.caveat += fmt::format(
        "These options take the orbit at arrival time, which here misplaces pulses by up to {:.2f} turns; "
        "the .par file is exact.",
        error_turns);
  }
  return fold;
}

}  // namespace pulsegrid
