#include "app/search/screen.hpp"

#include <algorithm>
#include <cmath>

namespace pulsegrid {

Screen make_screen(const PerLevel<Floor>& floors) {
  // A byte spans the highest floor, unless a bright pulsar has raised that so far that grades would be too
  // coarse for the lowest.
  const auto [lowest, highest] = std::ranges::minmax(floors, {}, &Floor::sum);
  const float span = std::max(1.0F, std::min(highest.sum, 4 * lowest.sum));
  Screen screen{.scale = 255 / span, .floors = floors};
  for (int level = 0; level < level_count; ++level) {
    constexpr double float_slack = 1 - 1e-4;
    const double lost_to_rounding = 0.5 * harmonics_at(level);
    const double mark = std::ceil(float_slack * floors[level].sum * screen.scale - lost_to_rounding);
    screen.marks[level] = static_cast<std::int32_t>(std::clamp(mark, 0.0, 255.0));
  }
  return screen;
}

}  // namespace pulsegrid
