#include "app/io/series_file.hpp"

#include <zlib.h>

#include <cmath>
#include <numeric>

#include "tests/app/support/raw_series.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string gzipped(const ScratchFolder& folder, const std::string& bytes) {
  gzFile file = gzopen((folder / "scratch.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return folder.read("scratch.gz");
}

TEST(SeriesFile, EightBitSamplesAreSignedAndDividedByTheScale) {
  const ScratchFolder folder;
  const auto bytes = RawSeries{.samples = 256}.header() + "\x01\x7F\x80\xFE" + std::string(252, '\0');
  const Series series = read_series(folder.write("a.binary", bytes));
  ASSERT_EQ(series.samples.size(), 256U);
  EXPECT_THAT(std::vector(series.samples.begin(), series.samples.begin() + 4),
              ElementsAre(0.25, 31.75, -32, -0.5));
  EXPECT_DOUBLE_EQ(series.header.sample_time_s, 500e-6);
  EXPECT_EQ(series.header.source, "J0000");
}

TEST(SeriesFile, FourBitSamplesStartInTheHighHalfWhateverTheName) {
  const ScratchFolder folder;
  const auto bytes = RawSeries{.samples = 257}.header() + "\x1F" + std::string(127, '\0') + "\x84";
  for (const char* name : {"a.bin4", "a.bin4.gz", "logical_name"}) {
    const auto samples = read_series(folder.write(name, bytes)).samples;
    ASSERT_EQ(samples.size(), 257U);
    EXPECT_THAT((std::vector{samples[0], samples[1], samples[256]}), ElementsAre(0.25, 3.75, 2));
  }
}

TEST(SeriesFile, TheDigestFollowsTheContentsNotTheCompression) {
  const ScratchFolder folder;
  std::string bytes = RawSeries{}.of_noise();
  const Series plain = read_series(folder.write("a.binary", bytes));
  const Series packed = read_series(folder.write("b.binary", gzipped(folder, bytes)));
  EXPECT_EQ(packed.samples, plain.samples);
  EXPECT_EQ(packed.digest, plain.digest);
  bytes.back() ^= 1;
  EXPECT_NE(read_series(folder.write("a.binary", bytes)).digest, plain.digest);
  EXPECT_NE(read_series(folder.write("a.binary", RawSeries{.sample_time_us = 501}.of_noise())).digest,
            plain.digest);
}

TEST(SeriesFile, ADamagedGzipStreamIsBadInput) {
  const ScratchFolder folder;
  const auto complaint = [&](const std::string& bytes) {
    return error_message(ExitCode::bad_input, [&] { read_series(folder.write("a.binary", bytes)); });
  };
  std::string packed = gzipped(folder, RawSeries{}.of_noise());
  for (const std::size_t lost : {1, 8, 2000}) {
    EXPECT_THAT(complaint(packed.substr(0, packed.size() - lost)), HasSubstr("a.binary: truncated"));
  }
  packed[packed.size() / 2] ^= 1;
  EXPECT_THAT(complaint(packed), testing::ContainsRegex("a.binary: .* gzip stream"));
}

TEST(SeriesFile, WhatIsWrittenReadsBackWithinHalfALevel) {
  const ScratchFolder folder;
  std::vector<float> samples(1001);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<float>(std::sin(i));
  for (const auto& [name, zero_level] : {std::pair("a.binary", 0.0), std::pair("a.bin4", 7.5)}) {
    write_series(folder / name, {.sample_time_s = 1e-4, .dispersion_measure = 26.5}, samples);
    const Series series = read_series(folder / name);
    EXPECT_EQ(series.header.dispersion_measure, 26.5);
    ASSERT_EQ(series.samples.size(), samples.size());
    const double level = 1 / series.header.scale;
    const double mean = std::reduce(samples.begin(), samples.end(), 0.0) / 1001;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      ASSERT_NEAR(series.samples[i] - zero_level * level, samples[i] - mean, 0.5001 * level) << name << i;
    }
  }
}

}  // namespace
}  // namespace pulsegrid::test
