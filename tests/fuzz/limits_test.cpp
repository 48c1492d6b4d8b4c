// Input past each stated limit, given to the real programs under a cap on memory. Times are printed, not
// judged.

#include <cmath>
#include <fstream>

#include "app/io/sigproc.hpp"
#include "common/search/bank_file.hpp"
#include "common/stopwatch.hpp"
#include "tests/app/filterbank/recording.hpp"
#include "tests/app/support/raw_series.hpp"
#include "tests/fuzz/seeds.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

constexpr std::uint64_t longest_series = 1 << 26;

class PastALimit : public testing::Test {
 protected:
  PastALimit() {
    folder_.write("good.binary", RawSeries{}.of_noise());
    folder_.write("good.bank", "1000 0 0\n");
  }

  /// `command` is a line for the shell, and starts with one of our programs.
  void expect_refusal(const std::string& command, const std::string& cause) const {
#ifdef PULSEGRID_SANITIZED
    const std::string cap;  // A sanitizer reserves terabytes of addresses.
#else
    const std::string cap = "ulimit -v 976562; ";  // 1 GB, in KiB.
#endif
    const Stopwatch stopwatch;
    const auto ended =
        run_and_capture({.arguments = {"/bin/sh", "-c", cap + "exec \"$0\"/" + command, program("")},
                         .folder = folder_.path()},
                        std::chrono::minutes(5));
    fmt::print("{:.3f} s, {:.3f} s of CPU: {}\n", stopwatch.elapsed_s(), ended.status.cpu_time_s, command);
    EXPECT_THAT(ended.status.code, testing::AnyOf(2, 3)) << command << ": " << ended.status.describe();
    EXPECT_THAT(ended.errors, testing::ContainsRegex(cause)) << command;
  }

  /// By the app, the tool and the server alike.
  void expect_refused_search(const std::string& series, const std::string& bank, const std::string& flags,
                             const std::string& cause) const {
    if (!std::filesystem::exists(folder_ / "project"))
      run(folder_.path(), {"pulsegrid-server", "init", "project", "--url", "http://127.0.0.1:0/"});
    const auto zap = flags.starts_with("--zap") ? "-l" + flags.substr(5) : flags;
    expect_refusal(fmt::format("pulsegrid-app --backend cpu -i {} -t {} {} -o out", series, bank, zap),
                   cause);
    expect_refusal(fmt::format("pulsegrid search --backend cpu {} --bank {} {}", series, bank, flags), cause);
    expect_refusal(fmt::format("pulsegrid-server submit project {} --bank {} {}", series, bank, flags),
                   cause);
  }

  void expect_refused_series(const std::string& series, const std::string& cause) const {
    expect_refused_search(series, "good.bank", "", cause);
  }

  /// `start`, and then zeros that take no room on the disk.
  std::string with_zeros(const std::string& name, const std::string& start, std::uint64_t zeros) const {
    std::filesystem::resize_file(folder_.write(name, start), start.size() + zeros);
    return name;
  }

  std::string repeating(const std::string& name, const std::string& start, const std::string& piece,
                        std::size_t count) const {
    std::string block;
    for (int i = 0; i < 1000; ++i) block += piece;
    std::ofstream file(folder_ / name, std::ios::binary);
    file << start;
    for (std::size_t done = 0; done < count; done += 1000) file << block;
    return name;
  }

  /// `start`, and then 8 GB of zeros in 8 MB.
  std::string bomb(const std::string& name, const std::string& start) const {
    const auto megabyte = fuzz::gzipped(folder_.path(), std::string(1 << 20, '\0'));
    return repeating(name, fuzz::gzipped(folder_.path(), start), megabyte, 8000);
  }

  static std::string tim_header(double sample_time_s = 1e-3) {
    return format_tim_header({.sample_time_s = sample_time_s}, 32);
  }
  static std::string inf_of(std::uint64_t samples) {
    return fmt::format("Number of bins in the time series = {}\nWidth of each time series bin = 1e-3\n",
                       samples);
  }

  ScratchFolder folder_;
};

TEST_F(PastALimit, AGzipBomb) {
  expect_refused_series(bomb("bomb.binary", RawSeries{.samples = longest_series}.header()), "but at least");
  expect_refused_series(bomb("bomb.tim", tim_header()), "more than 67108864 samples");
  folder_.write("bomb.inf", inf_of(longest_series));
  expect_refused_series(bomb("bomb.dat", ""), "says 67108864 samples");
  expect_refusal("pulsegrid prepare --out made " + bomb("bomb.fil", Recording{}.header()), "run gunzip");
  expect_refused_search("good.binary", bomb("bomb.bank", ""), "", "not plain text");
}

TEST_F(PastALimit, ASeries) {
  const auto brp = [&](const RawSeries& series) {
    return with_zeros("long.binary", series.header(), series.samples);
  };
  expect_refused_series(brp({.samples = longest_series + 1}), "not 67108865");
  expect_refused_series(brp({.samples = 255}), "not 255");
  expect_refused_search(brp({.samples = longest_series}), "good.bank", "-P 4.1",
                        "exceed the limit of 268435456");
  expect_refused_series(with_zeros("long.tim", tim_header(), 4 * longest_series + 4), "more than 67108864");
  expect_refused_series(with_zeros("slow.tim", tim_header(1001), 4096), "sample time");
  expect_refused_series(with_zeros("fast.tim", tim_header(9e-10), 4096), "sample time");
  with_zeros("long.inf", inf_of(1024), 1 << 20);
  expect_refused_series(with_zeros("long.dat", "", 4096), "limit of 1048576 bytes");
}

TEST_F(PastALimit, TheLastSampleOfTheLongestSeries) {
  with_zeros("nan.tim", tim_header(), 4 * longest_series - 4);
  std::ofstream(folder_ / "nan.tim", std::ios::app) << pack_samples({NAN}, 32);
  expect_refused_series("nan.tim", "sample 67108863 is nan");
}

TEST_F(PastALimit, AFilterbank) {
  const auto expect_refused = [&](const Recording& recording, std::uint64_t bytes, const std::string& flags,
                                  const std::string& cause) {
    with_zeros("beam.fil", recording.header(), bytes);
    expect_refusal("pulsegrid prepare --out made beam.fil " + flags, cause);
    expect_refusal("pulsegrid search --backend cpu --bank good.bank beam.fil " + flags, cause);
  };
  expect_refused({.channels = 65537, .bits = 8}, 65537 << 10, "", "nchans .* not 65537");
  expect_refused({.bits = 8, .ifs = 17}, 17 << 20, "", "nifs .* not 17");
  expect_refused({.channels = 8, .bits = 1}, (1ULL << 32) + 1, "", "spectra .* not 4294967297");
  expect_refused({.channels = 8, .bits = 1}, 255, "", "spectra .* not 255");
  expect_refused({.bits = 8}, 1ULL << 30, "--dm-max 10000", "9999");
  expect_refused({.bits = 8}, 1ULL << 30, "--dm-max 100 --dm-step 0.0001", "100000");
}

TEST_F(PastALimit, ABank) {
  const auto expect_refused = [&](const std::string& bank, const std::string& cause) {
    expect_refused_search("good.binary", bank, "", cause);
  };
  expect_refused(repeating("long.bank", "1 0 0\n", "1 0 0\n", max_templates), "more than 50000000 rows");
  expect_refused(repeating("wide.bank", "", "1 ", 1'000'000), "longer than 65536 bytes");
  expect_refused(with_zeros("far.bank", "1e9 1000001 0\n", 0), "radius .* not 1000001");
}

TEST_F(PastALimit, AZapList) {
  const auto expect_refused = [&](const std::string& list, const std::string& cause) {
    expect_refused_search("good.binary", "good.bank", "--zap " + list, cause);
  };
  expect_refused(repeating("long.zap", "50 51\n", "50 51\n", 1'000'000), "more than 1000000 rows");
  expect_refused(repeating("thick.zap", "", "0 1000\n", 1000), "more than 4 times");
  expect_refusal("pulsegrid prepare --out made --zap " + with_zeros("hum.birds", "50 0.1 1e18\n", 0),
                 "more than 1000000 bands");
}

TEST_F(PastALimit, AResult) {
  expect_refusal("pulsegrid compare long.cand " + with_zeros("long.cand", "", 1ULL << 32),
                 "limit of 1048576");
  expect_refusal("pulsegrid compare many.cand " + repeating("many.cand", "", "1 1 0 0 5 5 1\n", 1000),
                 "more than 100 candidates");
}

TEST_F(PastALimit, ABankThatIsAskedFor) {
  const std::pair<const char*, const char*> requests[] = {{"--duration 3000 --min-orbit 600", "templates"},
                                                          {"--duration 1e6 --min-orbit 600", "orbits"},
                                                          {"--duration 100 --min-orbit 0.5", "period"},
                                                          {"--duration 100 --mismatch 0.61", "mismatch"},
                                                          {"--duration 100 --coverage 0.9999", "coverage"}};
  for (const auto& [flags, cause] : requests)
    expect_refusal(fmt::format("pulsegrid bank -o new {}", flags), cause);
}

}  // namespace
}  // namespace pulsegrid::test
