#include "app/run/backends.hpp"
#include "app/transform/fused_plan.hpp"
#include "tests/app/backends/backend_fixture.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(FusedBackend, TakesThreePassesOnASmallDevice) {
  constexpr GroupLimits small{.work_items = 8, .local_bytes = 1024};
  const Trial trial = make_trial();
  const Shape shape = trial.observation().shape;
  ASSERT_EQ(
      plan_transform(static_cast<int>(shape.padded), static_cast<int>(shape.samples), small).passes.size(),
      3U);
  const auto backend = opencl::make_fused_backend({.index = chosen_device(),
                                                   .local_memory_bytes = small.local_bytes,
                                                   .work_group_size = small.work_items});
  EXPECT_TRUE(matches_reference(*backend, trial));
}

TEST(FusedBackend, RunsInTheMemoryThatItAsksForWithTheSameBits) {
  const Trial trial = make_trial();
  const auto need = opencl::fused_memory_need(trial.observation().shape);
  const auto tight = opencl::make_fused_backend({.index = chosen_device(), .memory_bytes = need.total_bytes});
  EXPECT_EQ(search(*tight, trial), search(*backend_named("opencl"), trial));
}

TEST(FusedBackend, SaysHowMuchMemoryItLacks) {
  const auto backend = opencl::make_fused_backend({.index = chosen_device(), .memory_bytes = 1'000'000});
  EXPECT_THAT(error_message(ExitCode::out_of_memory, [&] { search(*backend, make_trial()); }),
              testing::ContainsRegex("needs [0-9]+ MB on the device.* allows 1 MB"));
}

TEST(ClfftBackend, CountsTheMemoryThatClfftTakesForItself) {
  // Our own buffers take 12 MB, and clFFT's at least 8 more.
  Trial trial = make_trial({.samples = 1 << 17}, 1);
  trial.settings.padding = 8;
  const auto backend = opencl::make_clfft_backend({.index = chosen_device(), .memory_bytes = 16'000'000}, 1);
  EXPECT_THAT(error_message(ExitCode::out_of_memory, [&] { backend->load(trial.observation()); }),
              testing::ContainsRegex("needs 2[0-9] MB on the device"));
}

TEST(ClfftBackend, LeavesOnlyTooLongASeriesToTheCpu) {
  Trial trial = make_trial({.samples = 1'700'000, .sample_time_s = 64e-6}, 1);
  trial.settings = {.padding = 10, .window_bins = 10'000};
  EXPECT_THAT([&] { backend_named("clfft")->load(trial.observation()); },
              testing::ThrowsMessage<UnsupportedShape>(HasSubstr("clFFT cannot do 17006112 points")));

  const auto backend = make_backend({.backend = "clfft", .device = chosen_device()});
  const auto rows = search(*backend, trial);
  EXPECT_THAT(backend->description(), StartsWith("cpu"));
  ASSERT_FALSE(rows.empty());
  EXPECT_NEAR(rows[0].frequency_hz, SimulatedPulsar{}.frequency_hz, 0.005);

  EXPECT_TRUE(matches_reference(*backend, make_trial()));
  EXPECT_THAT(backend->description(), StartsWith("clfft"));
}

}  // namespace
}  // namespace pulsegrid::test
