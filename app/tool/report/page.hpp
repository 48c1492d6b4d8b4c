#pragma once

#include <span>
#include <string>

#include "app/tool/report/portrait.hpp"

namespace pulsegrid {

std::string par_file_name(std::size_t rank);

/// One HTML page that needs no other file.
std::string report_page(const Findings& findings, std::span<const Portrait> portraits);

}  // namespace pulsegrid
