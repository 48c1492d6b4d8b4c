#pragma once

#include <string>

#include "app/tool/report/portrait.hpp"

namespace pulsegrid {

/// As SVG.
struct PortraitPlots {
  std::string profile;
  std::string with_orbit;
  std::string without_orbit;
  std::string dispersion;
  std::string spectrum;
};

PortraitPlots draw_plots(const Portrait& portrait, const SearchDone& search);

}  // namespace pulsegrid
