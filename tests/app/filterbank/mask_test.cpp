#include <algorithm>

#include "tests/app/filterbank/filterbank_fixture.hpp"

namespace pulsegrid::test {
namespace {

using Masks = WithFiles;

TEST_F(Masks, BadChannelsAreLeftOut) {
  const FilterbankFile file = open({.signal = [](int time, int channel) -> double {
    if (channel == 3 || (time == 1000 && channel == 9)) return NAN;
    if (channel == 20) return 0.5 * std::sin(0.31 * time);
    return channel == 41 ? 6 * std::sin(1e-3 * time * time) : 0;
  }});
  const Mask mask = make_mask(file);
  std::vector<int> bad;
  for (int channel = 0; channel < 64; ++channel) {
    if (mask.channels[channel].deviation == 0) bad.push_back(channel);
  }
  EXPECT_THAT(bad, ElementsAre(3, 20, 41));
  EXPECT_LT(std::ranges::max(series_at(file, mask, 0).samples), 5);
  EXPECT_EQ(make_mask(file, Masking::only_dead_channels).bad_channels(), 1U);
}

TEST_F(Masks, AFileWithNoGoodChannelIsRefused) {
  const FilterbankFile file = open({.channels = 16, .signal = [](int time, int channel) {
                                      return std::sin(0.17 * (channel + 1) * time);
                                    }});
  EXPECT_THAT(error_message(ExitCode::bad_input, [&] { make_mask(file); }),
              HasSubstr("spoils every channel"));
}

TEST_F(Masks, BurstsOfAnyWidthGoAndLittleElse) {
  const FilterbankFile file =
      open({.spectra = 65536, .signal = [](int time, int channel) {
              for (const int start : {700, 4321, 5000, 13007, 22222, 23100, 40404, 51000, 60606}) {
                if (time >= start && time < start + 3) return 20.0;
              }
              if (time >= 30000 && time < 30400) return 0.4;
              if (time >= 45000 && time < 45020) return -3.0;
              return time >= 8192 && time < 10240 && channel >= 30 && channel < 34 ? 5.0 : 0.0;
            }});
  const Mask mask = make_mask(file);
  EXPECT_EQ(mask.bad_channels(), 0U);
  EXPECT_THAT(mask.stretches[9000 / mask.stretch_spectra].channels, ElementsAre(30, 31, 32, 33));
  EXPECT_LT(mask.masked_fraction(file.spectra()), 0.015);
  const auto samples = about_zero(series_at(file, mask, 0).samples);
  EXPECT_LT(std::ranges::max(samples), 6.5);
  EXPECT_GT(std::ranges::min(samples), -6.5);
  EXPECT_NEAR(std::reduce(&samples[30000], &samples[30400]) / 400, 0, 0.3);
  EXPECT_NEAR(std::reduce(&samples[8192], &samples[10240]) / 2048, 0, 0.1);
}

TEST_F(Masks, ABrightPulsarIsNotEaten) {
  struct Pulsar {
    double dm;
    int period, width;
    double height;
    int channels = 64;
  };
  for (const Pulsar& pulsar : {Pulsar{0, 700, 10, 5},
                               {3, 227, 7, 0.7},
                               {3, 2500, 40, 2},
                               {30, 6, 1, 3},
                               {26, 714, 8, 0.4},
                               {200, 1500, 30, 8},
                               {10, 300, 12, 2, 12}}) {
    SCOPED_TRACE(pulsar.period);
    Recording recording{.spectra = 32768};
    recording.signal = [&](int time, int channel) {
      if (time == 20'050 && pulsar.dm == 0) return 15.0;
      return channel < pulsar.channels &&
                     recording.in_pulse(time, channel, pulsar.dm, pulsar.period, pulsar.width)
                 ? pulsar.height
                 : 0;
    };
    const FilterbankFile file = open(recording);
    const auto height = [&](const Mask& mask) {
      return pulse_height(series_at(file, mask, pulsar.dm), pulsar.period, pulsar.width);
    };
    const Mask mask = make_mask(file);
    EXPECT_GT(height(mask), 0.99 * height(make_mask(file, Masking::only_dead_channels)));
    EXPECT_EQ(mask.bursts.size(), pulsar.dm == 0 ? 1U : 0U);
  }
}

TEST_F(Masks, TheTutorialsPulsesAreNoBursts) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const FilterbankFile file(shared_folder() / "telescope-data/tutorial.fil");
  EXPECT_EQ(make_mask(file).masked_fraction(file.spectra()), 0);
}

}  // namespace
}  // namespace pulsegrid::test
