#include "common/bank_file.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/number_table.hpp"

namespace pulsegrid {
namespace {

constexpr std::array<std::string_view, 3> bank_columns{"period", "radius", "phase"};

}  // namespace

Orbit make_orbit(double period_s, double radius_lt_s, double phase_rad) {
  require_within("the period in seconds", period_s, 1e-6, 1e30);
  require_within("the radius in light-seconds", radius_lt_s, 0, 1e6);
  require_within("the phase in radians", phase_rad, -1e6, 1e6);
  if (const double speed = 2 * std::numbers::pi * radius_lt_s / period_s; speed >= 1) {
    throw Error(
        ExitCode::bad_input,
        "an orbit of {} light-seconds in {} s is faster than light ({:.3g} c); the columns are period, "
        "radius and phase",
        radius_lt_s, period_s, speed);
  }
  return {static_cast<float>(period_s), static_cast<float>(radius_lt_s), static_cast<float>(phase_rad)};
}

std::vector<Orbit> read_bank(const std::filesystem::path& path) {
  std::vector<Orbit> bank;
  read_number_table(path, {bank_columns, max_templates},
                    [&](std::span<const double> row) { bank.push_back(make_orbit(row[0], row[1], row[2])); });
  if (bank.empty())
    throw Error(ExitCode::bad_input, "{}: the bank is empty: it has no templates", path.string());
  return bank;
}

void write_bank(const std::filesystem::path& path, std::span<const Orbit> bank) {
  std::string text;
  for (const Orbit& orbit : bank) {
    text += fmt::format("{:.12f} {:.12f} {:.12f}\n", orbit.period_s, orbit.radius_lt_s, orbit.phase_rad);
  }
  write_file_atomically(path, text);
}

}  // namespace pulsegrid
