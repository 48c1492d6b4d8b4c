#pragma once

#include <cstddef>
#include <span>

namespace pulsegrid {

/// medians[j] becomes the median of values[j .. j + window), the mean of the middle two for an even window.
/// The values must not be negative, and there must be medians.size() + window - 1 of them.
void running_median(std::span<const float> values, std::size_t window, std::span<float> medians);

}  // namespace pulsegrid
