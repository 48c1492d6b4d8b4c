#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "app/search/observation.hpp"

namespace pulsegrid {

enum class ZapDialect {
  brp,      ///< Low and high frequency.
  presto,   ///< Centre and full width, after a B if barycentric.
  peasoup,  ///< Centre and half-width.
  birds,    ///< Centre and full width, then optionally the harmonics and two flags.
};

/// The bands in the file's order, which decides the noise that each one gets. Without a dialect the file's
/// name or contents must settle it. Lines in another frame than the series' are widened by the greatest
/// Doppler shift between the two.
std::vector<Band> read_zap_list(const std::filesystem::path& path,
                                std::optional<ZapDialect> dialect = ZapDialect::brp,
                                bool barycentric_series = false);

/// In BRP4's dialect.
void write_zap_list(const std::filesystem::path& path, std::span<const Band> bands);

}  // namespace pulsegrid
