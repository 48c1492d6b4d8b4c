#include "tests/app/filterbank/filterbank_fixture.hpp"

namespace pulsegrid::test {
namespace {

std::vector<float> ramp(int levels) {
  std::vector<float> samples(512);
  for (int i = 0; i < 512; ++i) samples[i] = static_cast<float>(i * 131 % levels);
  return samples;
}

class SeriesFormats : public WithFiles {
 protected:
  [[nodiscard]] Series read_tim(int bits, const std::string& samples, const std::string& entries = "") const {
    const auto header = sigproc_header(sigproc_entry("nbits", bits) + sigproc_entry("tsamp", 1e-3) + entries);
    return read_series(folder_.write("logical_name", header + samples));
  }

  [[nodiscard]] Series read_dat(const std::string& inf) const {
    folder_.write("a.inf", inf);
    return read_series(folder_.write("a.dat", pack_samples(ramp(4), 32)));
  }

  [[nodiscard]] std::string edited(const std::string& from, const std::string& to) const {
    std::string text = inf_;
    for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size()))
      text.replace(at, from.size(), to);
    return text;
  }

  std::string inf_ = R"( Data file name without suffix          =  a
 Telescope used                         =  Parkes
 Object being observed                  =  DM=5 test
 J2000 Right Ascension (hh:mm:ss.ssss)  =  05:34:31.9700
 J2000 Declination     (dd:mm:ss.ssss)  =  -00:30:52.1000
 Epoch of observation (MJD)             =  55000.123456789012345
 Barycentered?           (1=yes, 0=no)  =  1
 Number of bins in the time series      =  512
 Width of each time series bin (sec)    =  6.4e-05
 Any breaks in the data? (1=yes, 0=no)  =  0
 Dispersion measure (cm-3 pc)           =  56.77
 Central freq of low channel (Mhz)      =  1200
 Number of channels                     =  101
 Channel bandwidth (Mhz)                =  2
 Any additional notes:
    Number of channels = 7 before averaging
)";
};

TEST_F(SeriesFormats, ATimOfAnyDepthIsKnownByItsContents) {
  for (const int bits : {1, 2, 4, 8, 16, 32}) {
    const auto stored = ramp(1 << std::min(bits, 16));
    EXPECT_EQ(read_tim(bits, pack_samples(stored, bits)).samples, about_zero(stored)) << bits;
  }
}

TEST_F(SeriesFormats, TheSamplesSettleADisputedSign) {
  const auto second = [&](char flag, char a, char b) {
    std::string bytes;
    while (bytes.size() < 512) bytes += {a, b};
    return read_tim(8, bytes, sigproc_entry("signed", flag)).samples[1];
  };
  EXPECT_EQ(second(0, 2, '\xFE'), (254 - 2) / 2);
  EXPECT_EQ(second(-1, 126, '\x82'), (-126 - 126) / 2);
  EXPECT_EQ(second(1, 2, '\xFE'), (-2 - 2) / 2);
  EXPECT_EQ(second(1, 126, '\x82'), (130 - 126) / 2);
}

TEST_F(SeriesFormats, ABadTimIsRefusedWithTheCause) {
  const auto complaint = [&](const std::string& entries, const std::string& more = "") {
    return error_message(ExitCode::bad_input,
                         [&] { std::ignore = read_tim(32, pack_samples(ramp(9), 32) + more, entries); });
  };
  EXPECT_THAT(complaint(sigproc_entry("nsamples", 600)),
              HasSubstr("logical_name: the header's nsamples is 600, but the file holds 512"));
  EXPECT_THAT(complaint("", "x"), HasSubstr("2048 bytes, but 2049 follow"));
  EXPECT_THAT(complaint("", pack_samples({NAN}, 32)), HasSubstr("sample 512 is nan"));
  EXPECT_THAT(complaint(sigproc_entry("tstart", double{NAN})), HasSubstr("start (MJD)"));
  EXPECT_THAT(complaint(sigproc_entry("colour", 1)), HasSubstr("unknown keyword \"colour\""));
}

TEST_F(SeriesFormats, AnInfReadsTheSameHoweverItIsSaved) {
  const Series clean = read_dat(inf_);
  EXPECT_THAT(clean.header,
              FieldsAre(512, 6.4e-5, 1, 55000.123456789012345L, 1400, testing::DoubleEq(53431.97),
                        testing::DoubleEq(-3052.1), 56.77, "DM=5 test", "Parkes", true, true, true));
  for (const auto& text :
       {edited("\n", "\r\n"), edited("\n", "\r"), edited("\n", " \n\n"), edited("  =  ", "\t=\t"),
        "\uFEFFBeam 3\n" + inf_, edited("\n ", "\n"), edited("Mhz", "MHz")}) {
    EXPECT_EQ(read_dat(text).digest, clean.digest) << text;
  }
  EXPECT_NE(read_dat(edited("56.77", "56.78")).digest, clean.digest);
}

TEST_F(SeriesFormats, ABadInfIsRefusedWithTheCause) {
  const auto complaint = [&](const char* pattern, const char* replacement) {
    return error_message(ExitCode::bad_input, [&] { std::ignore = read_dat(edited(pattern, replacement)); });
  };
  EXPECT_THAT(complaint("512", "1024"),
              HasSubstr("a.inf says 1024 samples (4096 bytes), but the file holds 512"));
  EXPECT_THAT(complaint("56.77", "56,77"), HasSubstr("decimal point"));
  EXPECT_THAT(complaint("6.4e-05", "nan"), HasSubstr("line 9"));
  EXPECT_THAT(complaint("Width", "Breadth"), HasSubstr("no line \"Width of each"));
}

TEST_F(SeriesFormats, PaddingBecomesTheMeanOfTheRecordedSamples) {
  const auto samples =
      read_dat(edited("=  0\n",
                      "=  1\n On/Off bin pair #  1 = 0 , 99\n On/Off bin pair #  2 = 200 , 399\n"
                      " On/Off bin pair #  3 = 511 , 511\n"))
          .samples;
  EXPECT_THAT(
      (std::vector{samples[99], samples[100], samples[199], samples[200], samples[400], samples[511]}),
      ElementsAre(-0.5, 0, 0, -1.5, 0, 0));
}

TEST_F(SeriesFormats, ACompactTimTakesTheFewestBitsThatKeepTheNoise) {
  const std::string noise = Recording{.channels = 1, .spectra = 100'000}.samples();
  const std::vector<float> clean = read_tim(32, noise).samples;
  for (const auto& [spike, bytes] : {std::pair(0.0F, 1U), {300.0F, 1U}, {5e3F, 2U}, {1e7F, 4U}}) {
    auto samples = clean;
    samples.back() += spike;
    write_compact_series(folder_ / "a.tim", {.sample_time_s = 1e-3}, samples);
    EXPECT_EQ(std::filesystem::file_size(folder_ / "a.tim") / samples.size(), bytes) << spike;
    const auto kept = read_series(folder_ / "a.tim").samples;
    EXPECT_GT(std::pow(correlation(std::span(kept).first(99'999), std::span(clean).first(99'999)), 2), 0.998);
  }
}

TEST_F(SeriesFormats, PrepareWritesWhatTheAppReads) {
  const Series dat = read_dat(inf_);
  folder_.write("beam.fil", Recording{.spectra = 1024}.bytes());
  folder_.write("site.birds", "60 0.5 2 1 1\n");
  folder_.write("orbits.txt", "0.006283185307179587 0.5 1\n");
  const CapturedRun ended =
      run(folder_.path(), {"pulsegrid", "prepare", "beam.fil", "a.dat", "--dm-max", "20", "--dm-step", "10",
                           "--bank", "orbits.txt", "--out", "out", "--json"});
  ASSERT_TRUE(ended.status.succeeded()) << ended.errors;
  EXPECT_THAT(
      ended.output,
      HasSubstr(R"({"file":"out/beam_DM0020.0000.tim","input":"beam.fil","dm":20.0,"samples":1024,)"));
  EXPECT_TRUE(read_series_header(folder_ / "out/beam_DM0000.0000.tim").has_dispersion_measure);
  const Series tim = read_series(folder_ / "out/a.tim");
  EXPECT_NEAR(correlation(tim.samples, dat.samples), 1, 1e-6);
  EXPECT_TRUE(tim.header.barycentric);
  EXPECT_EQ(tim.header.declination, dat.header.declination);
  EXPECT_EQ(folder_.read("out/orbits.brp.bank"), "1000.000000000000 0.500000000000 1.000000000000\n");

  EXPECT_TRUE(run(folder_.path(), {"pulsegrid", "prepare", "--zap", "site.birds", "--out", "out"})
                  .status.succeeded());
  EXPECT_THAT(folder_.read("out/site.brp.zap"),
              testing::MatchesRegex("59.7438.* 60.2561.*\n119.487.* 120.512.*\n"));
  EXPECT_TRUE(
      run(folder_.path(), {"pulsegrid", "prepare", "a.inf", "--float32", "--out", "out"}).status.succeeded());
  EXPECT_EQ(read_series(folder_ / "out/a.tim").samples, dat.samples);
  const CapturedRun clash =
      run(folder_.path(), {"pulsegrid", "prepare", "a.dat", "out/a.tim", "--out", "out"});
  EXPECT_EQ(clash.status.code, 2);
  EXPECT_THAT(clash.errors, HasSubstr("would both be out/a.tim"));
}

}  // namespace
}  // namespace pulsegrid::test
