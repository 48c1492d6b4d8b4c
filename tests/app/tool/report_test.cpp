#include <complex>
#include <map>
#include <numbers>
#include <regex>

#include "app/fold/refinement.hpp"
#include "common/text.hpp"
#include "tests/app/tool/tool_fixture.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr long double turn_rad = 2 * std::numbers::pi_v<long double>;
constexpr long double day_s = 86'400;
constexpr long double first_mjd = 60000.25;

/// The ELL1 timing model of a circular orbit, written from its definition and not from the search's.
struct TimingModel {
  long double f0 = 0;
  long double pb_days = 1;
  long double a1 = 0;
  long double tasc = 0;

  [[nodiscard]] double turns_at(long double arrival_s) const {
    const long double since_node_s = (first_mjd - tasc) * day_s;
    long double emission_s = arrival_s;
    for (int step = 0; step < 3; ++step) {
      emission_s =
          arrival_s -
          a1 * std::sin(static_cast<double>(turn_rad * (since_node_s + emission_s) / (pb_days * day_s)));
    }
    return static_cast<double>(std::fmod(f0 * emission_s, 1));
  }
};

class Report : public ToolTest {
 protected:
  TimingModel read_par() {
    std::map<std::string, long double, std::less<>> values;
    const std::string text = scratch_.read("pulsegrid-out/candidate-1.par");
    for (const auto line : split_lines(text)) {
      if (const auto words = split_words(line); words.size() == 2) {
        values.emplace(words[0], std::strtold(std::string(words[1]).c_str(), nullptr));
      }
    }
    return {values.at("F0"), values.at("PB"), values.at("A1"), values.at("TASC")};
  }

  static double power_of(std::span<const float> samples, const TimingModel& model) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      sum += 1.0 * samples[i] *
             std::polar(
                 1.0, static_cast<double>(turn_rad) * model.turns_at(static_cast<double>(i) * sample_time_s));
    }
    return std::norm(sum) / static_cast<double>(samples.size());
  }

  std::string page() { return scratch_.read("pulsegrid-out/report.html"); }
};

TEST_F(Report, ItsParFileAndCommandFoldABinaryMadeByTheTimingModel) {
  const TimingModel truth{.f0 = 91.37, .pb_days = 700 / day_s, .a1 = 0.13, .tasc = first_mjd + 0.0021L};
  auto samples = simulate_series({1U << 18, sample_time_s, 3, {.power = 0}});
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] += 0.1F * static_cast<float>(
                             std::cos(turn_rad * truth.turns_at(static_cast<double>(i) * sample_time_s)));
  }
  write_series(scratch_ / "binary.tim", {.sample_time_s = sample_time_s, .start_mjd = first_mjd}, samples);
  tool({"bank", "--for", "binary.tim", "-f", "100", "--out", "orbits.bank"});
  search({"binary.tim", "--bank", "orbits.bank", "-P", "2"});
  tool({"report", "--top", "1"});

  TimingModel found = read_par();
  const double true_power = power_of(samples, truth);
  EXPECT_GT(power_of(samples, found), 0.98 * true_power);

  std::smatch flags;
  const std::string html = page();
  ASSERT_TRUE(std::regex_search(
      html, flags, std::regex(R"(prepfold -f (\S+) .* -pb (\S+) -x (\S+) -To (\S+) -e 0 -w 0 -topo)")));
  EXPECT_GT(power_of(samples, {std::stold(flags[1]), std::stold(flags[2]) / day_s, std::stold(flags[3]),
                               std::stold(flags[4])}),
            0.98 * true_power);

  found.a1 = -found.a1;
  EXPECT_LT(power_of(samples, found), 0.1 * true_power);
}

TEST_F(Report, AnIsolatedPulsarGetsNoOrbitAndItsTrueFrequency) {
  search({write_pulsars({{311.2345, no_orbit, 500}})});
  tool({"report"});
  const auto par = scratch_.read("pulsegrid-out/candidate-1.par");
  EXPECT_THAT(par, Not(HasSubstr("BINARY")));
  EXPECT_NEAR(std::stod(par.substr(par.find("F0") + 2)), 311.2345, 0.001);
}

TEST_F(Report, IsSelfContainedAndKeepsAFileNameAsText) {
  search({write_pulsars({{31.7, no_orbit, 200}}, 1, 1U << 15, "<img src=x>.tim")});
  tool({"report"});
  EXPECT_THAT(page(), HasSubstr("&lt;img src=x&gt;.tim"));
  for (const char* outside : {"<img", "<script", "<link", "http:", "https:", "url("})
    EXPECT_THAT(page(), Not(HasSubstr(outside)));
}

TEST_F(Report, FoldsAFilterbankAndQuotesItsName) {
  SKIP_WITHOUT_SHARED_FOLDER();
  std::filesystem::create_symlink(telescope_file("tutorial.fil"), scratch_ / "a $(b).fil");
  search({"a $(b).fil", "--dm-max", "60"});
  tool({"report", "--top", "1"});
  EXPECT_THAT(page(), HasSubstr("-topo &apos;" + scratch_ / "a $(b).fil&apos;"));
  const auto par = scratch_.read("pulsegrid-out/candidate-1.par");
  EXPECT_NEAR(std::stod(par.substr(par.find("F0") + 2)), 4, 0.0005);
}

TEST_F(Report, NamesWhatIsWrongWithItsFolder) {
  EXPECT_THAT(run(scratch_.path(), {"pulsegrid", "report", "."}).errors, HasSubstr("no search.json"));
  scratch_.write("search.json", R"({"format": 2})");
  EXPECT_THAT(run(scratch_.path(), {"pulsegrid", "report", "."}).errors, HasSubstr("format is 2"));
  scratch_.write("search.json", R"({"format": 1, "sear)");
  EXPECT_EQ(run(scratch_.path(), {"pulsegrid", "report", "."}).status.code,
            static_cast<int>(ExitCode::bad_input));
}

TEST(Refinement, ClimbsFromANearbyTemplateToTheTruePower) {
  const SimulatedPulsar pulsar{.frequency_hz = 150.2, .orbit = {700, 0.12F, 2}, .power = 100, .width = 1};
  std::vector<float> samples(1U << 18);
  inject_pulsar(samples, 1e-3, pulsar, 1.0 / static_cast<double>(samples.size()));
  const Refinement refined = refine({samples, 1e-3}, {150.2015, {700, 0.123F, 2.01F}}, 1);
  EXPECT_NEAR(refined.power, 100, 0.5);
  EXPECT_LT(refined.power_without_orbit, 20);
}

}  // namespace
}  // namespace pulsegrid::test
