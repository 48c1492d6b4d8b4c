#pragma once

#include <filesystem>
#include <vector>

#include "app/search/observation.hpp"

namespace pulsegrid {

/// The bands in the file's order, which decides the noise that each one gets.
std::vector<Band> read_zap_list(const std::filesystem::path& path);

}  // namespace pulsegrid
