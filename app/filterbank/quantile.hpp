#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace pulsegrid {

/// The value that this fraction of the others lie below; 0 if there are none.
inline float quantile_of(std::vector<float> values, double fraction = 0.5) {
  if (values.empty()) return 0;
  const auto place = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

/// Of value(0) to value(count - 1).
template <typename Value>
float quantile_over(std::size_t count, Value value, double fraction = 0.5) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = value(i);
  return quantile_of(std::move(values), fraction);
}

}  // namespace pulsegrid
