#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "common/orbit.hpp"

namespace pulsegrid {

inline constexpr std::size_t max_templates = 50'000'000;

/// An orbit that is impossible, or beyond float32's reach, is bad input.
Orbit make_orbit(double period_s, double radius_lt_s, double phase_rad);

std::vector<Orbit> read_bank(const std::filesystem::path& path);
void write_bank(const std::filesystem::path& path, std::span<const Orbit> bank);

}  // namespace pulsegrid
