#pragma once

#include <cstdint>

#include "app/search/candidates.hpp"

namespace pulsegrid {

/// A cheap test that no hit can fail. Each power becomes one byte, its *grade*: the whole number nearest to
/// power * scale, at most 255. Only where a level's grades add up to its mark is the true sum worth taking.
/// kernels/harmonics.cl declares the same layout.
struct Screen {
  float scale = 0;
  PerLevel<std::int32_t> marks{};  ///< At most 255, so a saturated grade or sum always passes.
  PerLevel<Floor> floors{};
};

Screen make_screen(const PerLevel<Floor>& floors);

}  // namespace pulsegrid
