#include <cmath>

#include "tests/app/program/app_fixture.hpp"
#include "tests/app/support/raw_series.hpp"

namespace pulsegrid::test {
namespace {

using testing::ContainsRegex;

class BadInput : public AppFixture {
 protected:
  BadInput() {
    write_inputs(1, 2);
    flags_.checkpoint = "saved";
  }

  void expect_refusal(int exit_code, const std::string& pattern) const {
    SCOPED_TRACE(pattern);
    const CapturedRun ended = finish();
    EXPECT_EQ(ended.status.describe(), fmt::format("exit code {}", exit_code));
    EXPECT_THAT(ended.errors, ContainsRegex(pattern));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 3) << "it wrote a file";
  }

  void expect_bad_file(const std::string& name, const std::string& contents, const std::string& cause) const {
    folder_.write(name, contents);
    expect_refusal(3, name + ": " + cause);
  }
};

TEST_F(BadInput, ATruncatedSeries) {
  const std::string whole = RawSeries{}.of_noise();
  expect_bad_file("0.binary", "", "truncated header: 0 of its 1168 bytes");
  expect_bad_file("0.binary", whole.substr(0, 1000), "truncated header: 1000 of");
  expect_bad_file("0.binary", whole.substr(0, whole.size() - 1), "truncated: .*4096 bytes, but 4095 follow");
}

TEST_F(BadInput, AnAbsurdHeader) {
  const std::pair<RawSeries, const char*> headers[] = {
      {{.samples = 0}, "sample count .* not 0"},
      {{.samples = 4'000'000'000}, "sample count .* not 4000000000"},
      {{.sample_time_us = -64}, "sample time .* not -64"},
      {{.sample_time_us = NAN}, "sample time .* not nan"},
      {{.scale = 0}, "scale .* not 0"},
      {{.scale = INFINITY}, "scale .* not inf"},
      {{.samples = 2048}, "2048 samples .* but at least"}};
  for (const auto& [series, cause] : headers) {
    expect_bad_file("0.binary", series.header() + RawSeries{}.of_noise().substr(1168),
                    std::string("the header's ") + cause);
  }
}

TEST_F(BadInput, AConstantSeries) {
  expect_bad_file("0.binary", RawSeries{}.header() + std::string(4096, '\0'), "the series is constant");
  expect_bad_file("0.binary", RawSeries{}.header() + std::string(4096, '\x08'), ".* every sample is 2");
}

TEST_F(BadInput, ASeriesWithoutNoise) {
  std::string square_wave;
  for (int i = 0; i < 2048; ++i) square_wave += "\x01\xFF";
  flags_.settings.padding = 1;
  expect_bad_file("0.binary", RawSeries{}.header() + square_wave, ".* no noise");
}

TEST_F(BadInput, AnEmptyBank) {
  expect_bad_file("orbits.bank", "", "the bank is empty");
  expect_bad_file("orbits.bank", "# Nothing yet\n\n", "the bank is empty");
}

TEST_F(BadInput, ANumberThatIsNotFinite) {
  expect_bad_file("mains.zap", "49 51\n99 inf\n", "line 2: the high frequency \"inf\" is not a finite");
  expect_bad_file("orbits.bank", "NaN 0.1 1\n", "line 1: the period \"NaN\" is not a finite");
  expect_bad_file("orbits.bank", "600 0.1 1\n\n600 nan 1\n", "line 3: the radius \"nan\" is not a finite");
}

TEST_F(BadInput, AnImpossibleOrbit) {
  expect_bad_file("orbits.bank", "600 0.1 1\n600 96 1\n", "line 2: .* faster than light");
  expect_bad_file("orbits.bank", "0 0 0\n", "line 1: the period .* not 0");
  expect_bad_file("orbits.bank", "600 -1 0\n", "line 1: the radius .* not -1");
}

TEST_F(BadInput, AnImpossibleBand) {
  expect_bad_file("mains.zap", "50 0.1\n", "line 1: .* not centre and width");
  expect_bad_file("mains.zap", "-1 1\n", "line 1: .* negative");
}

TEST_F(BadInput, AWindowWiderThanTheSpectrum) {
  flags_.settings.window_bins = 10'000;
  expect_bad_file("0.binary", RawSeries{}.of_noise(),
                  "the median window of 10000 bins .* 6145 bins; lower -B");
}

TEST_F(BadInput, AMissingFile) {
  for (std::string* name : {&flags_.zap_list, &flags_.bank, &flags_.inputs[0]}) {
    name->insert(0, "absent-");
    expect_refusal(3, *name + ": cannot open: No such file");
  }
}

TEST_F(BadInput, ABadHeaderInALaterSeriesStopsTheRunBeforeAnyWork) {
  flags_.inputs.push_back(flags_.bank);
  flags_.outputs.emplace_back("1.cand");
  expect_refusal(3, "orbits.bank: truncated header");
}

TEST_F(BadInput, AnOutputThatCannotOrMustNotBeWritten) {
  flags_.outputs = {"absent/0.cand"};
  expect_refusal(4, "absent/0.cand: cannot write: No such file");
  flags_.outputs = {"./0.binary"};
  expect_refusal(2, "0.binary: writing it would replace");
  flags_.outputs = {"saved"};
  expect_refusal(2, "saved: writing it would replace");
}

TEST_F(BadInput, AWrongCommandLine) {
  flags_.outputs.clear();
  expect_refusal(2, "each -i needs its own -o");
  flags_.settings.padding = 11;
  expect_refusal(2, "--padding: must be from 1 to 10, not 11");
}

}  // namespace
}  // namespace pulsegrid::test
