#include "app/search/running_median.hpp"

#include "tests/app/support/dice.hpp"
#include "tests/app/support/reference.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

/// `value_at` gives the value at each index.
void expect_brute_force_medians(const std::function<double(std::size_t)>& value_at) {
  const std::pair<std::size_t, std::size_t> windows_and_counts[] = {{1, 50},      {2, 2500},    {3, 1025},
                                                                    {64, 1024},   {65, 3000},   {501, 4100},
                                                                    {1000, 8100}, {20'000, 70}, {777, 1}};
  for (const auto& [window, count] : windows_and_counts) {
    std::vector<float> values(count + window - 1);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(value_at(i));
    std::vector<float> medians(count);
    running_median(values, window, medians);

    const std::vector<double> exact(values.begin(), values.end());
    for (std::size_t j = 0; j < count; ++j) {
      ASSERT_EQ(medians[j], static_cast<float>(reference::median(std::span(exact).subspan(j, window))))
          << "window " << window << " at " << j;
    }
  }
}

TEST(RunningMedian, OfValuesOfEveryMagnitude) {
  Dice dice(1);
  expect_brute_force_medians([&](std::size_t) { return dice.log_between(1e-20, 1e20); });
}

TEST(RunningMedian, OfTiesAndZeros) {
  Dice dice(2);
  expect_brute_force_medians([&](std::size_t) { return dice.below(3); });
  expect_brute_force_medians([](std::size_t) { return 7; });
}

TEST(RunningMedian, OfSlopesAndCliffs) {
  expect_brute_force_medians([](std::size_t i) { return i % 1500; });
  expect_brute_force_medians([](std::size_t i) { return 100'000 - i; });
}

}  // namespace
}  // namespace pulsegrid::test
