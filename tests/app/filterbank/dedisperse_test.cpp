#include <algorithm>

#include "app/filterbank/sub_bands.hpp"
#include "tests/app/filterbank/filterbank_fixture.hpp"

namespace pulsegrid::test {
namespace {

using Dedispersion = WithFiles;

TEST_F(Dedispersion, ParkesRecordingsUnpackAlikeAtEveryDepth) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto first_spectra = [](const char* name) {
    const FilterbankFile file(shared_folder() / "telescope-data" / name);
    std::string buffer;
    std::vector<float> values(1000 * file.channels());
    for (std::size_t i = 0; i < 1000; ++i)
      file.unpack(file.read(i, 1, buffer), std::span(values).subspan(i * file.channels()));
    return values;
  };
  const auto eight_bits = first_spectra("parkes_8bit_1.fil");
  EXPECT_NEAR(correlation(first_spectra("parkes_1bit.fil"), eight_bits), 0.787, 0.0006);
  EXPECT_NEAR(correlation(first_spectra("parkes_2bit.fil"), eight_bits), 0.928, 0.0006);
  EXPECT_NEAR(correlation(first_spectra("parkes_4bit.fil"), eight_bits), 0.976, 0.0006);
}

TEST_F(Dedispersion, EveryDepthAndLayoutKeepsThePulse) {
  // What theory leaves of a weak signal's amplitude after rounding.
  const std::pair<Recording, double> layouts[] = {{{.bits = 1}, 0.798},
                                                  {{.bits = 2, .rising = true}, 0.94},
                                                  {{.bits = 4}, 0.99},
                                                  {{.channels = 50, .bits = 8}, 1},
                                                  {{.bits = 8, .ifs = 2}, std::sqrt(2)},
                                                  {{.bits = 16, .rising = true, .with_table = true}, 1},
                                                  {{.ifs = 4}, std::sqrt(2)}};
  for (auto layout : layouts) {
    Recording& recording = layout.first;
    recording.signal = [&](int time, int channel) {
      return recording.in_pulse(time, channel, 120, 200, 40) ? 0.25 : 0;
    };
    const FilterbankFile file = open(recording);
    const Mask mask = make_mask(file);
    EXPECT_EQ(mask.masked_fraction(file.spectra()), 0) << recording.bits;
    EXPECT_NEAR(pulse_height(series_at(file, mask, 120), 200, 40) / (0.25 * std::sqrt(recording.channels)),
                layout.second, 0.05)
        << recording.bits << " bits, " << recording.ifs << " IFs";
  }
}

TEST_F(Dedispersion, NoChannelStraysFarFromItsExactDelay) {
  const Recording recording{.channels = 256, .spectra = 256};
  const FilterbankFile file = open(recording);
  const SubBands sub_bands(file, make_mask(file, Masking::only_dead_channels), 1);
  std::vector<double> dms(40);
  for (std::size_t i = 0; i < dms.size(); ++i) dms[i] = 1.37 * static_cast<double>(i * i);
  constexpr std::size_t stride = 3 * SubBandSums::tile;
  const SubBandSums sums(sub_bands, dms, stride);
  std::vector<std::int8_t> window(256 * stride);
  std::vector<std::int16_t> scratch, series(dms.size() * SubBandSums::tile);
  double squares = 0;
  for (int channel = 0; channel < 256; ++channel) {
    for (std::size_t i = 0; i < dms.size(); ++i) {
      if (channel % 8 != static_cast<int>(i % 8)) continue;
      const double delay = recording.delay(dms[i], channel);
      std::int8_t& impulse = window[channel * stride + 10 + static_cast<std::size_t>(delay)];
      impulse = 1;
      sums.add(window.data(), SubBandSums::tile, 1, scratch, series);
      impulse = 0;
      const std::int16_t* const start = &series[i * SubBandSums::tile];
      const double error =
          static_cast<double>(std::find(start, start + 20, 1) - start) - 10 + delay - std::floor(delay);
      ASSERT_LT(std::abs(error), 1.5) << "channel " << channel << ", DM " << dms[i];
      squares += error * error;
    }
  }
  EXPECT_LT(std::sqrt(squares / (256 * 5)), 0.45);
}

TEST_F(Dedispersion, APulseIsAsHighAsDirectSummationMakesIt) {
  Recording recording{.channels = 128, .spectra = 70'000, .bits = 8};
  recording.signal = [&](int time, int channel) {
    return recording.in_pulse(time, channel, 333, 50, 8) ? 0.3 : 0;
  };
  const FilterbankFile file = open(recording);
  const std::string stored = recording.samples();
  Series direct{.samples = std::vector<float>(70'000)};
  for (int channel = 0; channel < 128; ++channel) {
    const auto delay = static_cast<std::size_t>(std::lround(recording.delay(333, channel)));
    for (std::size_t time = 0; time + delay < 70'000; ++time) {
      direct.samples[time] +=
          static_cast<float>(static_cast<std::uint8_t>(stored[(time + delay) * 128 + channel])) /
          (12 * std::sqrt(128.0F));
    }
  }
  const Mask mask = make_mask(file);
  EXPECT_NEAR(pulse_height(series_at(file, mask, 333), 50, 6) / pulse_height(direct, 50, 6), 1, 0.04);
  const Series halved = series_at(file, mask, 333, 2);
  EXPECT_EQ(halved.samples.size(), 35'000U);
  EXPECT_NEAR(pulse_height(halved, 25, 3) / pulse_height(direct, 50, 6), std::sqrt(2), 0.1);
}

TEST_F(Dedispersion, RoundingLosesUnderHalfAPercentOfThePower) {
  const Recording recording;
  const FilterbankFile file = open(recording);
  std::vector<float> exact, spectrum(64);
  std::string buffer;
  for (std::size_t time = 0; time < file.spectra(); ++time) {
    file.unpack(file.read(time, 1, buffer), spectrum);
    exact.push_back(std::reduce(spectrum.begin(), spectrum.end()));
  }
  const auto path = dedisperse_to_files(file, make_mask(file), std::vector{DmTrial{}}, folder_.path())[0];
  const double kept = std::pow(correlation(read_series(path).samples, exact), 2);
  RecordProperty("power_kept", std::to_string(kept));
  EXPECT_GT(kept, 0.995);
  EXPECT_LT(std::filesystem::file_size(path), exact.size() + 300);
}

TEST_F(Dedispersion, BytesDependOnNeitherTheGroupNorTheThreads) {
  Recording recording{.channels = 16, .spectra = 140'000, .bits = 8};
  // It outgrows 8 bits only in a later block.
  recording.signal = [&](int time, int channel) {
    return time > 100'000 && recording.in_pulse(time, channel, 40, 500, 5) ? 8 : 0;
  };
  const FilterbankFile file = open(recording);
  const Mask mask = make_mask(file, Masking::only_dead_channels);
  const auto plan = plan_dms(file, {.max_dm = 800, .step = 20});
  const auto path = dedisperse_to_files(file, mask, plan, folder_.path(), {.threads = 3})[2];
  ASSERT_EQ(path.filename(), "beam_DM0040.0000.tim");
  const Series together = read_series(path);
  dedisperse_to_files(file, mask, std::span(plan).subspan(2, 1), folder_.path(), {.threads = 1});
  EXPECT_EQ(read_series(path).digest, together.digest);
  std::vector<float> expected = series_at(file, mask, 40).samples;
  for (float& sample : expected) sample = 8 * sample + 32768;
  EXPECT_TRUE(together.samples == about_zero(expected));
}

TEST_F(Dedispersion, AStopLeavesNoFiles) {
  const FilterbankFile file = open({.spectra = 1024});
  error_message(ExitCode::interrupted, [&] {
    dedisperse_to_files(file, make_mask(file), plan_dms(file), folder_.path(),
                        {.should_stop = [] { return true; }});
  });
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
}

TEST_F(Dedispersion, ThePlanWidensNoPulseByMoreThanAQuarter) {
  const Recording recording{.channels = 256, .spectra = 1 << 20, .sample_time_s = 64e-6, .bits = 8};
  const auto path = folder_.write("sparse.fil", recording.header());
  std::filesystem::resize_file(path, recording.header().size() + (256 << 20));
  const FilterbankFile file(path);
  const auto plan = plan_dms(file);
  EXPECT_EQ(plan.front(), DmTrial{});
  EXPECT_EQ(plan.back(), (DmTrial{1000, 16}));
  for (std::size_t i = 1; i < plan.size(); ++i) {
    const double width =
        std::hypot(100 / 64.0, plan[i - 1].downsampling, recording.delay(plan[i - 1].dm, 255) / 255);
    const double widening =
        std::hypot(width, recording.delay((plan[i].dm - plan[i - 1].dm) / 2, 255)) / width;
    ASSERT_LT(widening, 1.2501) << plan[i].dm;
    ASSERT_TRUE(widening > 1.2 || i + 1 == plan.size()) << plan[i].dm;
  }
  EXPECT_THAT(plan_dms(file, {.min_dm = 10, .max_dm = 10.2, .step = 0.1}),
              ElementsAre(DmTrial{0}, DmTrial{10}, DmTrial{10.1}, DmTrial{10.2}));
}

TEST_F(Dedispersion, WhatCannotBeDoneIsRefused) {
  const Recording recording{.spectra = 300};
  const FilterbankFile file = open(recording);
  EXPECT_LE(recording.delay(plan_dms(file).back().dm, 63), 150);
  EXPECT_THAT(error_message(ExitCode::bad_input, [&] { plan_dms(file, {.max_dm = 900}); }),
              HasSubstr("recording lasts 0.3 s"));
  const auto complaint = [&](const std::string& bytes) {
    return error_message(ExitCode::bad_input,
                         [&] { make_mask(FilterbankFile(folder_.write("bad.fil", bytes))); });
  };
  EXPECT_THAT(complaint(recording.bytes() + "abc"), HasSubstr("take 76800 bytes, but 76803 follow"));
  EXPECT_THAT(complaint(recording.header() + std::string(76800, '\0')),
              HasSubstr("bad.fil: every channel is constant"));
}

}  // namespace
}  // namespace pulsegrid::test
