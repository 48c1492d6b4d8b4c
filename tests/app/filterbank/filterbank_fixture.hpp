#pragma once

#include <cmath>
#include <numeric>

#include "app/filterbank/dedisperse.hpp"
#include "tests/app/filterbank/recording.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline double correlation(std::span<const float> a, std::span<const float> b) {
  const auto covariance = [count = static_cast<double>(a.size())](std::span<const float> x,
                                                                  std::span<const float> y) {
    double products = 0;
    for (std::size_t i = 0; i < x.size(); ++i) products += double{x[i]} * y[i];
    return products -
           std::accumulate(x.begin(), x.end(), 0.0) * std::accumulate(y.begin(), y.end(), 0.0) / count;
  };
  return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
}

inline std::vector<float> about_zero(std::vector<float> samples) {
  const double mean =
      std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
  for (float& sample : samples) sample = static_cast<float>(sample - mean);
  return samples;
}

/// The mean of a series over the pulses that Recording::in_pulse() describes, less its mean between them.
inline double pulse_height(const Series& series, std::size_t period, std::size_t width) {
  double sums[2]{}, counts[2]{};
  for (std::size_t i = 100; i + 500 < series.samples.size(); ++i) {
    const int on = (i - 100) % period < width ? 1 : 0;
    sums[on] += series.samples[i];
    ++counts[on];
  }
  return sums[1] / counts[1] - sums[0] / counts[0];
}

inline Series series_at(const FilterbankFile& file, const Mask& mask, double dm,
                        std::uint32_t downsampling = 1) {
  return dedisperse(file, mask, std::vector{DmTrial{dm, downsampling}})[0];
}

class WithFiles : public testing::Test {
 protected:
  [[nodiscard]] FilterbankFile open(const Recording& recording) const {
    return FilterbankFile(folder_.write("beam.fil", recording.bytes()));
  }

  ScratchFolder folder_;
};

}  // namespace pulsegrid::test
