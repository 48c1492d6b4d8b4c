#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "common/search/orbit.hpp"

namespace pulsegrid {

inline constexpr std::size_t max_templates = 50'000'000;

/// An orbit that is impossible, or beyond float32's reach, is bad input.
Orbit make_orbit(double period_s, double radius_lt_s, double phase_rad);

/// What the first column holds: BRP4's period, or the angular velocity that peasoup's banks give.
enum class BankLayout { brp, omega };

/// Without a layout the contents must settle it; a bank that could be either is refused.
std::vector<Orbit> read_bank(const std::filesystem::path& path,
                             std::optional<BankLayout> layout = BankLayout::brp);

/// In BRP4's layout.
void write_bank(const std::filesystem::path& path, std::span<const Orbit> bank);

}  // namespace pulsegrid
