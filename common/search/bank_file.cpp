#include "common/search/bank_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "common/blaming.hpp"
#include "common/files.hpp"
#include "common/search/number_table.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::array<std::string_view, 3> bank_columns{"period", "radius", "phase"};
constexpr std::array<std::string_view, 3> omega_columns{"angular velocity", "radius", "phase"};
constexpr std::array<std::string_view, 2> eccentric_columns{"longitude of periastron", "eccentricity"};
constexpr double radians_per_turn = 2 * std::numbers::pi;

using BankRow = std::array<double, 3>;

/// No binary pulsar goes round within a second, or faster than light.
bool is_credible(double period_s, double radius_lt_s) {
  return period_s >= 1 && radians_per_turn * radius_lt_s < period_s;
}

std::optional<BankLayout> layout_shown_by(std::span<const double> row) {
  if (row[1] == 0) return std::nullopt;  // The first column then means nothing.
  if (!is_credible(radians_per_turn / row[0], row[1]) || row[0] <= 0) return BankLayout::brp;
  if (!is_credible(row[0], row[1])) return BankLayout::omega;
  return std::nullopt;
}

std::optional<BankLayout> layout_named_by(std::string_view heading) {
  const auto words = split_words(heading, " \t,;\"#%\xEF\xBB\xBF");
  const auto starts = [&](const char* name) { return !words.empty() && words[0].starts_with(name); };
  if (starts("omega") || starts("angular")) return BankLayout::omega;
  if (starts("period") || starts("p_orb")) return BankLayout::brp;
  return std::nullopt;
}

void require_circular(std::span<const double> row, std::optional<BankLayout> layout) {
  if (row.size() == 3) return;
  if (row.size() == 4 || layout == BankLayout::brp) {
    throw Error(ExitCode::bad_input, "expected 3 columns ({}) but found {}",
                fmt::join(layout == BankLayout::omega ? omega_columns : bank_columns, ", "),
                row.size() == 4 ? "4" : "5 or more");
  }
  if (row[4] != 0) {
    throw Error(ExitCode::bad_input,
                "the template is eccentric (e = {}), but only circular orbits can be searched", row[4]);
  }
  if (row[3] != 0) {
    throw Error(ExitCode::bad_input,
                "a longitude of periastron of {} leaves a circular orbit's phase in doubt; give only the "
                "first 3 columns",
                row[3]);
  }
}

Orbit orbit_of(const BankRow& row, BankLayout layout) {
  if (layout == BankLayout::brp) return make_orbit(row[0], row[1], row[2]);
  // Generators append a template for isolated pulsars, whose period is of no account.
  if (row[0] == 0 && row[1] == 0) return no_orbit;
  require_within("the angular velocity in rad/s", row[0], 1e-29, radians_per_turn);
  return make_orbit(radians_per_turn / row[0], row[1], row[2]);
}

/// Simulations of short series may have periods a little under a second, but not under a tenth.
void refuse_angular_velocity(std::span<const double> row) {
  if (layout_shown_by(row) != BankLayout::omega || (row[0] > 0.1 && radians_per_turn * row[1] < row[0]))
    return;
  throw Error(ExitCode::bad_input,
              "{} is no period in seconds, but could be an angular velocity; `pulsegrid prepare --bank FILE "
              "--bank-layout omega --out DIR` writes such a bank in BRP4's layout",
              row[0]);
}

}  // namespace

Orbit make_orbit(double period_s, double radius_lt_s, double phase_rad) {
  require_within("the period in seconds", period_s, 1e-6, 1e30F);
  require_within("the radius in light-seconds", radius_lt_s, 0, 1e6);
  require_within("the phase in radians", phase_rad, -1e6, 1e6);
  const Orbit orbit{static_cast<float>(period_s), static_cast<float>(radius_lt_s),
                    static_cast<float>(phase_rad)};
  // Of the rounded values, as those are what is searched and written.
  if (const double speed = radians_per_turn * orbit.radius_lt_s / orbit.period_s; speed >= 1) {
    throw Error(
        ExitCode::bad_input,
        "an orbit of {} light-seconds in {} s is faster than light ({:.3g} c); the columns are period, "
        "radius and phase",
        radius_lt_s, period_s, speed);
  }
  return orbit;
}

std::vector<Orbit> read_bank(const std::filesystem::path& path, std::optional<BankLayout> layout) {
  std::vector<Orbit> bank;
  std::vector<BankRow> waiting;  // For a row that settles the layout.
  std::optional<BankLayout> headed;
  const auto convert_waiting = [&] {
    for (const BankRow& row : waiting) bank.push_back(orbit_of(row, *layout));
    waiting.clear();
  };
  const TableFormat format{.columns = layout == BankLayout::omega ? omega_columns : bank_columns,
                           .max_rows = max_templates,
                           .optional_columns = eccentric_columns,
                           .use_heading = [&](std::string_view heading) {
                             if (const auto named = layout_named_by(heading)) headed = named;
                           }};
  read_number_table(path, format, [&](std::span<const double> row) {
    if (!layout) layout = layout_shown_by(row);
    if (layout == BankLayout::brp) refuse_angular_velocity(row);
    require_circular(row, layout);
    waiting.push_back({row[0], row[1], row[2]});
    if (layout) convert_waiting();
  });
  if (!waiting.empty()) {
    const bool all_isolated = std::ranges::all_of(waiting, [](const BankRow& row) { return row[1] == 0; });
    layout = all_isolated ? (waiting[0][0] < 1 ? BankLayout::omega : BankLayout::brp) : headed;
    if (!layout) {
      throw Error(
          ExitCode::usage,
          "{}: its first column could be periods or angular velocities; give --bank-layout brp or omega",
          path.string());
    }
    blaming(path, convert_waiting);
  }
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
