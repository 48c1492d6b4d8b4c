#include "app/search/shape.hpp"

#include "tests/app/support/dice.hpp"
#include "tests/app/support/reference.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

TEST(Shape, TheLengthIsTheNextEvenOneWithNoFactorAboveSeven) {
  for (std::size_t wanted = 1; wanted < 3000; ++wanted) {
    ASSERT_EQ(transform_length(wanted), reference::transform_length(wanted)) << wanted;
  }
  Dice dice(1);
  for (int i = 0; i < 100; ++i) {
    const auto wanted = static_cast<std::size_t>(dice.log_between(3000, max_padded_length));
    ASSERT_EQ(transform_length(wanted), reference::transform_length(wanted)) << wanted;
  }
}

TEST(Shape, OfAnAreciboWorkUnit) {
  // 400 Hz x 823.8787 s is bin 329,551.49; sixteen times that is still below the last whitened bin.
  EXPECT_THAT(make_shape(1 << 22, 65.476e-6, {.max_frequency_hz = 400, .padding = 3}),
              FieldsAre(4'194'304, 12'582'912, 1000, 329'551, 5'272'824));
}

TEST(Shape, PaddingRoundsToTheNearestSample) {
  EXPECT_EQ(make_shape(1000, 1e-3, {.padding = 1.0004, .window_bins = 10}).padded, 1000U);
  EXPECT_EQ(make_shape(1000, 1e-3, {.padding = 1.0006, .window_bins = 10}).padded, 1008U);
}

TEST(Shape, TheSearchStopsHalfAWindowShortOfEitherEnd) {
  const Shape shape = make_shape(4096, 1e-3, {.max_frequency_hz = 1000, .window_bins = 101});
  EXPECT_EQ(shape.half_window(), 51U);
  EXPECT_EQ(shape.fundamental_end, 2049U - 51);
  EXPECT_EQ(shape.harmonic_end, 2049U - 51);
  EXPECT_FALSE(make_shape(4096, 1e-3, {.max_frequency_hz = 12, .window_bins = 101}).has_bins_to_search());
}

TEST(Shape, WhatLiesBeyondTheLimitsIsRefused) {
  const auto refusal = [](std::uint64_t samples, const SearchSettings& settings) {
    return error_message(ExitCode::bad_input, [&] { make_shape(samples, 1e-4, settings); });
  };
  EXPECT_EQ(make_shape(max_samples, 1e-4, {.padding = 4}).padded, max_padded_length);
  EXPECT_THAT(refusal(max_samples, {.padding = 4.01}), HasSubstr("lower -P"));
  EXPECT_THAT(refusal(max_samples + 1, {}), HasSubstr("sample count"));
  EXPECT_THAT(refusal(min_samples - 1, {.window_bins = 10}), HasSubstr("sample count"));
  EXPECT_NO_THROW(make_shape(4096, 1e-4, {.window_bins = 2048}));
  EXPECT_THAT(refusal(4096, {.window_bins = 2049}), HasSubstr("lower -B"));
}

}  // namespace
}  // namespace pulsegrid::test
